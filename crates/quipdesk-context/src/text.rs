//! Lengths of text, and datelines.

/// About as many tokens as BERT cuts a text into: one for a mark or a word, two for a long word.
pub fn estimate_tokens(text: &str) -> usize {
    const LONG_WORD: usize = 10;
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let marks = text.matches(|c: char| !c.is_alphanumeric() && !c.is_whitespace());
    words.map(|word| 1 + word.len() / LONG_WORD).sum::<usize>() + marks.count()
}

/// A lede without its `PARIS, TX—` or `LONDON (Reuters) -`, which says only where it was filed.
pub(crate) fn without_dateline(lede: &str) -> &str {
    const FEWEST_LEDE_WORDS: usize = 8;
    const MOST_PLACE_WORDS: usize = 6;
    let dashes = ["—", " – ", " - ", "--"].into_iter().filter_map(|dash| lede.split_once(dash));
    let Some((place, rest)) = dashes.min_by_key(|(place, _)| place.len()) else { return lede };
    let words: Vec<&str> = place.split_whitespace().collect();
    let is_shouted = |word: &&str| word.starts_with('(') || !word.contains(char::is_lowercase);
    let is_dateline = words.first().is_some_and(is_shouted)
        && words.len() <= MOST_PLACE_WORDS
        && !words.iter().any(|word| word.starts_with(char::is_lowercase))
        && rest.split_whitespace().count() >= FEWEST_LEDE_WORDS;
    // An agency's name may follow the place.
    if is_dateline { without_dateline(rest.trim_start()) } else { lede }
}

#[cfg(test)]
mod tests {
    use quipdesk_lang::{Lang, sentences};

    use super::*;

    #[test]
    fn abbreviations_do_not_end_a_sentence() {
        let english = sentences(Lang::En, "Mr. Lee left the U.S. on Monday. He paid $3.50.\nBye");
        assert!(english.eq(["Mr. Lee left the U.S. on Monday.", "He paid $3.50.", "Bye"]));
        assert_eq!(sentences(Lang::Pt, "O Dr. João chegou. Já é tarde.").count(), 2);
    }

    #[test]
    fn only_a_dateline_is_dropped() {
        let lede = "Saying it was time, the mayor banned all pigeons on Monday.";
        for dateline in ["ST. PAUL, MN—", "LONDON (Reuters) - ", "AUSTIN – (Satire News) – "]
        {
            assert_eq!(without_dateline(&format!("{dateline}{lede}")), lede);
        }
        for text in ["NASA - what next?", &format!("NASA says no—{lede}")] {
            assert_eq!(without_dateline(text), text);
        }
    }
}
