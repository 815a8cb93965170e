//! Finds the headlines in whatever a chat model wraps them in.

use super::prompt::MECHANISMS;
use crate::prompt::one_line;

const THOUGHT_TAGS: [[&str; 2]; 3] =
    [["<think>", "</think>"], ["<thinking>", "</thinking>"], ["[THINK]", "[/THINK]"]];
const QUOTES: [[char; 2]; 5] = [['"', '"'], ['“', '”'], ['\'', '\''], ['‘', '’'], ['«', '»']];
/// What sets a note apart from the quoted or bold line before it.
const ASIDES: [&str; 4] = [" - ", " – ", " — ", " ("];
/// How a model opens a remark to its user, in lower case.
const CHATTER: [&str; 20] = [
    "sure,",
    "sure!",
    "okay,",
    "certainly",
    "here are",
    "here is",
    "here's",
    "i ",
    "i'",
    "sorry,",
    "as an ai",
    "note:",
    "let me know",
    "claro",
    "aqui est",
    "espero ",
    "desculp",
    "lamento",
    "não posso",
    "nota:",
];

/// What a model said after any thinking aloud. Some templates put the opening tag in the prompt.
pub fn without_thoughts(content: &str) -> &str {
    THOUGHT_TAGS.iter().fold(content, |text, [open, close]| {
        let said = text.rsplit_once(close).map_or(text, |(_, said)| said);
        said.split_once(open).map_or(said, |(said, _)| said)
    })
}

/// The headlines in an answer. If it `is_cut` short, its last line is unfinished.
pub fn headlines(answer: &str, is_cut: bool) -> Vec<String> {
    let whole = if is_cut { answer.rsplit_once('\n').map_or("", |it| it.0) } else { answer };
    // Where there is a list, whatever stands around it or hangs from it is comment.
    let kinds: [fn(&str) -> Option<&str>; 3] = [numbered, bulleted, unmarked];
    let of_kind = |kind: fn(&str) -> Option<&str>| -> Vec<String> {
        let lines = whole.lines().map(str::trim).filter_map(kind).map(bare);
        lines.filter(|line| could_be_headline(line)).collect()
    };
    kinds.into_iter().map(of_kind).find(|lines| !lines.is_empty()).unwrap_or_default()
}

fn numbered(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['#', '*', ' ']);
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks = [". ", ") ", " - ", ".** "];
    let item = marks.iter().find_map(|mark| rest.strip_prefix(mark));
    item.filter(|_| (1..=2).contains(&(line.len() - rest.len())))
}

fn bulleted(line: &str) -> Option<&str> {
    ["- ", "* ", "• ", "– ", "> "].iter().find_map(|mark| line.strip_prefix(mark))
}

fn unmarked(line: &str) -> Option<&str> {
    let lower = line.to_lowercase().replace('’', "'");
    let is_chatter = CHATTER.iter().any(|opening| lower.starts_with(opening));
    let is_markup = line.starts_with(['#', '{', '<']) || line.starts_with("```");
    let is_item = numbered(line).or_else(|| bulleted(line)).is_some();
    (!(is_chatter || is_markup || is_item)).then_some(line)
}

/// A line without its emphasis, label, note and quotes.
fn bare(line: &str) -> String {
    let line = one_line(line);
    let noted = |aside| line.strip_prefix("**")?.split_once(&format!("**{aside}"));
    let bold = ASIDES.iter().find_map(noted).map(|it| it.0).filter(|it| !is_label(it));
    let plain = bold.unwrap_or(&line).replace("**", "").replace('`', "");
    let words: Vec<_> = plain.split(' ').map(|word| word.trim_matches(['*', '_'])).collect();
    unquoted(unlabelled(&words.join(" ")).trim().trim_end_matches(',')).trim().into()
}

fn unlabelled(line: &str) -> &str {
    let before = [": ", " - ", " – ", " — ", ") "].iter().filter_map(|mark| line.split_once(mark));
    let after = ASIDES.iter().filter_map(|mark| line.rsplit_once(mark));
    let mut splits = before.chain(after.map(|(rest, label)| (label, rest)));
    splits.find(|(label, _)| is_label(label)).map_or(line, |(_, rest)| rest)
}

fn is_label(text: &str) -> bool {
    let text = text.trim_matches(|c: char| !c.is_alphabetic());
    let mut labels = MECHANISMS.iter().map(|&(name, _)| name).chain(["headline", "manchete"]);
    labels.any(|label| text.eq_ignore_ascii_case(label))
}

/// Quotes stay unless they hold the whole line: `"Fine," says man about "plan"` keeps its own.
fn unquoted(line: &str) -> &str {
    let inside = |&[open, close]: &[char; 2]| {
        let rest = line.strip_prefix(open)?;
        let noted = ASIDES.iter().find_map(|aside| rest.split_once(&format!("{close}{aside}")));
        let inner = noted.map(|it| it.0).or(rest.trim_end_matches('.').strip_suffix(close))?;
        let closes = inner.find(&format!("{close} ")).unwrap_or(inner.len());
        let reopens = inner.find(&format!(" {open}"));
        reopens.is_none_or(|reopens| reopens < closes).then_some(inner)
    };
    QUOTES.iter().find_map(inside).unwrap_or(line)
}

/// A link can only have come from instructions hidden in the story.
fn could_be_headline(line: &str) -> bool {
    line.contains(char::is_alphabetic)
        && !line.ends_with(':')
        && !line.contains("://")
        && !line.contains("www.")
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn every_wrapping_gives_the_same_lines() {
        for answer in [
            "Café is shut\nOwl's plan fails",
            "Sure! Eight jokes.\n\n1. Café is shut\n   - It is ironic.\n2) Owl's plan fails\n\nEnjoy them all",
            "Here are two\r\n- \"Café is shut\"\r\n* 'Owl's plan fails'.",
            "## Lines\n**1.** *Café is shut*\n**2. “Owl's plan fails”**",
            "1. **Understatement:** Café is shut\n2. Owl's plan fails (false analogy)",
            "1. **Café is shut** – it mocks cafés\n2. «Owl's plan fails» (owls are wise)",
            "```json\n[\n  \"Café is shut\",\n  \"Owl's plan fails\"\n]\n```",
            "<think>\n1. A first try\n</think>\nCafé is shut\nOwl's plan fails\nLet me know!",
            "1. A first try</think>Os títulos:\nCafé is shut\nOwl's plan fails\nSee www.example.com",
        ] {
            let lines = headlines(without_thoughts(answer), false);
            assert_eq!(lines, ["Café is shut", "Owl's plan fails"], "{answer}");
        }
    }

    #[test]
    fn a_headlines_own_numbers_quotes_and_labels_stay() {
        for line in [
            "3 in 4 owls unsure",
            "2.5 million owls unsure",
            "2024 - the year of the owl",
            "Report: owls unsure (again)",
            "\"Fine,\" says owl about \"plan\"",
            "'We tried,' says owl",
        ] {
            assert_eq!(headlines(line, false), [line]);
            assert_eq!(headlines(&format!("1. {line}"), false), [line]);
        }
    }

    #[test]
    fn unfinished_lines_thoughts_and_refusals_are_not_headlines() {
        assert_eq!(headlines("1. Café is shut\n2. Owl's pl", true), ["Café is shut"]);
        assert!(headlines("1. Café is sh", true).is_empty());
        assert!(headlines("I’m sorry, but I can't help with that.", false).is_empty());
        assert_eq!(without_thoughts("<think>\n1. Café is shut\n"), "");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_answer_gives_trimmed_single_lines(answer in "(\\PC|[\"“”*_ \n(-]|1\\. |\\*\\*|ã){0,40}", is_cut: bool) {
            for line in headlines(without_thoughts(&answer), is_cut) {
                prop_assert!(!line.is_empty() && line == line.trim() && !line.contains('\n'));
            }
        }
    }
}
