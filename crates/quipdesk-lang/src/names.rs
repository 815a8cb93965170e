//! Finds the names in a sentence.

use std::ops::Range;

use crate::{Language, Pos, Sentence, capitalise};

impl Language {
    /// The runs of words that are names, each whole: "Taylor Swift", "Banco de Portugal".
    pub fn names(&self, sentence: &Sentence) -> Vec<Range<usize>> {
        let words = &sentence.words;
        let is_capitalised =
            |word: usize| sentence.written(word..word + 1).starts_with(char::is_uppercase);
        let mut names: Vec<Range<usize>> = Vec::new();
        for index in (0..words.len()).filter(|&index| words[index].tag == Pos::Propn) {
            match names.last_mut() {
                Some(name) if name.end == index => name.end += 1,
                Some(name)
                    if name.end + 1 == index
                        && self.grammar().joins_names(&words[name.end].form) =>
                {
                    name.end += 2;
                }
                // The treebanks tag the "New" of "New York" as an adjective.
                _ if index > 1
                    && words[index - 1].tag == Pos::Adj
                    && is_capitalised(index - 1)
                    && !is_capitalised(index - 2) =>
                {
                    names.push(index - 1..index + 1);
                }
                _ => names.push(index..index + 1),
            }
        }
        names
    }

    /// Whether a sentence may name anyone. It errs towards yes: a capitalised word that is also a
    /// name counts, however it was tagged.
    pub fn may_name(&self, sentence: &Sentence) -> bool {
        sentence.words.iter().any(|word| {
            let is_capitalised = sentence.text[word.span.clone()].starts_with(char::is_uppercase);
            let doubles_as_name = || self.vectors().row(&capitalise(&word.form)).is_some();
            word.tag == Pos::Propn || (is_capitalised && word.tag.is_content() && doubles_as_name())
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::Lang;

    #[test]
    fn keeps_names_whole() {
        let english = Lang::En.language();
        let sentence = english.analyse("Fans of Taylor Swift flood into New York");
        let names: Vec<_> =
            english.names(&sentence).into_iter().map(|name| sentence.written(name)).collect();
        assert_eq!(names, ["Taylor Swift", "New York"]);
    }
}
