//! The words that carry a text's meaning.

use std::collections::BTreeSet;

use quipdesk_lang::{Direction, Language, Pos, Sentence, Word};

/// A word commoner than this, such as "get" or "new", says nothing of a subject.
const COMMONEST_ZIPF: f32 = 5.75;

/// A content word.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// As written if it is a name, and otherwise in lower case.
    pub text: String,
    /// The same for every inflection, whatever the word was tagged as.
    pub key: String,
    pub is_nominal: bool,
    pub zipf: f32,
    row: Option<u32>,
}

/// A text's content words, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms(pub Vec<Term>);

impl Terms {
    pub fn of(language: &Language, text: &str) -> Self {
        Self::in_sentence(language, &language.analyse(text))
    }

    pub fn in_sentence(language: &Language, sentence: &Sentence) -> Self {
        let term = |word: &Word| {
            let written = &sentence.text[word.span.clone()];
            let is_name = word.tag == Pos::Propn || written.chars().skip(1).any(char::is_uppercase);
            let likeliest = language.readings(&word.form).next();
            Term {
                text: if is_name { written } else { &word.form }.to_owned(),
                key: likeliest.map_or_else(|| word.form.clone(), |reading| reading.lemma),
                is_nominal: word.tag.is_nominal(),
                zipf: language.zipf(&word.form),
                row: language.vectors().row_of(word),
            }
        };
        let is_content = |word: &&Word| word.tag.is_content() && word.form.chars().count() > 1;
        let terms = sentence.words.iter().filter(is_content).map(term);
        Self(terms.filter(|term| term.zipf <= COMMONEST_ZIPF).collect())
    }

    pub fn keys(&self) -> BTreeSet<&str> {
        self.0.iter().map(|term| term.key.as_str()).collect()
    }

    pub fn has(&self, term: &Term) -> bool {
        self.0.iter().any(|own| own.key == term.key)
    }

    /// Its words that `other` lacks.
    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().filter(|term| !other.has(term)).cloned().collect())
    }

    /// How many different words the two have in common.
    pub fn shared(&self, other: &Self) -> usize {
        self.keys().intersection(&other.keys()).count()
    }

    /// The Jaccard index of the two.
    pub fn overlap(&self, other: &Self) -> f32 {
        self.shared(other) as f32 / self.keys().union(&other.keys()).count().max(1) as f32
    }

    /// What a joke could be about, likeliest first: nouns and names before the rest, and the rare
    /// before the common.
    pub fn subjects(&self) -> Vec<&Term> {
        let mut seen = BTreeSet::new();
        let mut subjects: Vec<_> = self.0.iter().filter(|term| seen.insert(&term.key)).collect();
        subjects.sort_by(|a, b| b.is_nominal.cmp(&a.is_nominal).then(a.zipf.total_cmp(&b.zipf)));
        subjects
    }

    /// Where the words point together, the rarer counting for more.
    pub fn direction(&self, language: &Language) -> Direction {
        let rows = self.0.iter().filter_map(|term| Some((term.row?, 7.0 - term.zipf.max(2.0))));
        language.vectors().blend(rows)
    }
}

#[cfg(test)]
mod tests {
    use quipdesk_lang::Lang;

    use super::*;

    #[test]
    fn inflections_count_as_one_word() {
        let [a, b] = ["Airline raises its fees", "A fee is raised for the pilots"]
            .map(|text| Terms::of(Lang::En.language(), text));
        assert_eq!((a.shared(&b), a.overlap(&b)), (2, 0.5));
    }

    #[test]
    fn rare_nouns_are_the_first_subjects() {
        let terms = Terms::of(Lang::En.language(), "Town welcomes flamingos, and the town cheers");
        let subjects: Vec<_> = terms.subjects().iter().map(|term| &*term.text).collect();
        assert_eq!((subjects[0], subjects[subjects.len() - 1]), ("flamingos", "welcomes"));
        assert_eq!(subjects.iter().filter(|&&word| word == "town").count(), 1);
    }
}
