//! Lays out a post: the line, the headline that it plays on, and the link.

use unicode_segmentation::UnicodeSegmentation;

/// The longest line, in characters. It leaves room for a link on every service.
pub(crate) const LONGEST_LINE: usize = 200;

/// Fullwidth signs count too: Mastodon takes `＃` for a hashtag.
const SIGILS: [char; 4] = ['@', '#', '＠', '＃'];
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// The fullest post that `fits`. The headline gives way first, a word at a time, then the line.
/// The link always ends the text.
pub(crate) fn compose(
    line: &str,
    headline: &str,
    link: &str,
    fits: impl Fn(&str) -> bool,
) -> Option<String> {
    let (line, headline) = (defuse(line), defuse(headline));
    let with_headline = shortenings(&headline).map(|cut| format!("{line}\n\n{cut}\n{link}"));
    let without = shortenings(&line).map(|cut| format!("{cut}\n\n{link}"));
    with_headline.chain(without).find(|text| fits(text))
}

/// The length that readers see, which is what both services limit.
pub(crate) fn graphemes(text: &str) -> usize {
    text.graphemes(true).count()
}

/// The text, and then the same with one word less each time.
fn shortenings(text: &str) -> impl Iterator<Item = String> {
    let cuts = text.rmatch_indices(' ').map(|(at, _)| text[..at].trim_end_matches([',', ':', ';']));
    std::iter::once(text.into()).chain(cuts.map(|kept| format!("{kept}…")))
}

/// Parts `@` and `#` from the word after them, invisibly, so that they mention and tag nobody.
fn defuse(text: &str) -> String {
    let mut defused = String::with_capacity(text.len());
    for c in text.chars() {
        if defused.ends_with(SIGILS) && !c.is_whitespace() {
            defused.push(ZERO_WIDTH_SPACE);
        }
        defused.push(c);
    }
    defused
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_give_way_and_the_link_never_does() {
        let within = |most| {
            compose("Pão pão 👩‍🚀", "Preços, afinal, sobem", "L", |text| {
                graphemes(text) <= most
            })
        };
        assert_eq!(within(34).unwrap(), "Pão pão 👩‍🚀\n\nPreços, afinal, sobem\nL");
        assert_eq!(within(33).unwrap(), "Pão pão 👩‍🚀\n\nPreços, afinal…\nL");
        assert_eq!(within(19).unwrap(), "Pão pão 👩‍🚀\n\nL");
        assert_eq!(within(10).unwrap(), "Pão…\n\nL");
        assert_eq!(within(6), None);
    }

    #[test]
    fn nobody_is_mentioned_or_tagged() {
        let shown = defuse("@ana@example.org, ＃pão ##1 @ 5").replace(ZERO_WIDTH_SPACE, "|");
        assert_eq!(shown, "@|ana@|example.org, ＃|pão #|#|1 @ 5");
    }
}
