//! Finds whole words and phrases, whatever their capitals, accents and punctuation.

use quipdesk_ingest::fold;

/// A text's words, folded, with a space on both sides of each.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let folded: String = fold(text).collect();
        let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self(words.fold(" ".into(), |all, word| all + word + " "))
    }

    pub fn is_empty(&self) -> bool {
        self.0 == " "
    }

    pub fn contain(&self, phrase: &str) -> bool {
        self.0.contains(&Self::of(phrase).0)
    }

    pub fn end_with(&self, phrase: &str) -> bool {
        self.0.ends_with(&Self::of(phrase).0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_whole_words_in_any_spelling() {
        let words = Words::of("ELEIÇÕES: São-Paulo's warning");
        let found = ["eleicoes", "São Paulo", "war", "paulo eleições"].map(|p| words.contain(p));
        assert_eq!(found, [true, true, false, false]);
    }
}
