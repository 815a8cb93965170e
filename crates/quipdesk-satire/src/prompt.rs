//! The text that models are trained on and later continue. A trained model depends on every byte.

use quipdesk_lang::{Case, Lang, first_words};

/// The house writer drifts off a story that is told at greater length than this.
pub(crate) const SENTENCE_WORDS: usize = 40;
/// For text with few spaces.
const SENTENCE_BYTES: usize = 600;
/// Ends each of the house writer's lines.
pub(crate) const LINE_END: &str = "\n";

/// What the house writer's lines follow.
pub(crate) fn news(premise: &str, background: Option<&str>) -> String {
    let line = |label, text| {
        let words = first_words(text, SENTENCE_WORDS);
        format!("{label}: {}\n", &words[..words.floor_char_boundary(SENTENCE_BYTES)])
    };
    line("News", premise) + &background.map(|text| line("Background", text)).unwrap_or_default()
}

/// What stands before one line: the word that it is to use, if there is one.
pub(crate) fn cue(angle: Option<&str>) -> String {
    angle.map_or_else(|| ">".into(), |angle| format!("{angle} >"))
}

/// A whole line, as it follows its cue.
pub(crate) fn line(headline: &str) -> String {
    format!(" {headline}{LINE_END}")
}

/// What an encoder reads. The instruction lets T5 start from what it knows of summarising.
pub(crate) fn source(context: &str) -> String {
    format!("summarize: {}", one_line(context))
}

/// A headline as models learn it. Sentence case takes fewer tokens, and shows which words are names.
pub(crate) fn plain_case(headline: &str) -> String {
    let straight = one_line(headline).replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    Lang::En.language().recase(&straight, Case::Sentence)
}

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_format_that_trained_models_expect_stays_as_it_is() {
        let text = news("Fares rise", Some("Trains are late.")) + &cue(Some("café")) + &line("Hm");
        assert_eq!(text, "News: Fares rise\nBackground: Trains are late.\ncafé > Hm\n");
        assert_eq!(news("Fares rise", None) + &cue(None), "News: Fares rise\n>");
        assert_eq!(source("Fares\n rise"), "summarize: Fares rise");
    }

    #[test]
    fn title_case_is_undone_except_for_names() {
        let headline = "Mayor Of London Says He’s Still Thinking";
        assert_eq!(plain_case(headline), "Mayor of London says he's still thinking");
    }
}
