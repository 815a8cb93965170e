//! One language: its tables and rules behind a single set of questions.

use std::collections::BTreeMap;

use rkyv::{Archive, Serialize};

use crate::{
    Morph, Pos, Reading, Region, Sentence, Sound, VectorTable, Vectors, Word,
    grammar::Grammar,
    lexicon::{ArchivedEdit, Paradigms, WordMap},
    pack::{Format, Pack},
    tagger::{self, TAGS},
    token,
};

/// The contents of a language pack.
#[derive(Archive, Serialize)]
pub(crate) struct Tables {
    pub analyses: Paradigms,
    pub inflections: Paradigms,
    /// Zipf frequencies, in tenths.
    pub frequencies: WordMap,
    /// The same for languages that could be mistaken for this one, by name.
    pub lookalikes: Vec<(String, WordMap)>,
    /// Each word's place in `phones`: its start times 256, plus its length.
    pub sounds: WordMap,
    pub phones: Vec<u8>,
    /// Into American spellings, and into European ones.
    pub spellings: [BTreeMap<String, String>; 2],
    pub vectors: VectorTable,
    pub tagger: Vec<[i8; TAGS]>,
}

impl Format for Tables {
    const MAGIC: &[u8; 12] = b"quipdesk-lng";
    const VERSION: u32 = 1;
}

/// Everything quipdesk knows about a language's words. Get one from [`crate::Lang::language`].
///
/// Methods that take a `form` or a `lemma` expect lower case.
pub struct Language {
    pub(crate) tables: Pack<Tables>,
    grammar: &'static dyn Grammar,
}

impl Language {
    pub(crate) fn new(pack: &'static [u8], grammar: &'static dyn Grammar) -> Self {
        Self { tables: Pack::embedded(pack), grammar }
    }

    pub(crate) fn grammar(&self) -> &dyn Grammar {
        self.grammar
    }

    /// Splits text into words and reads each in its context.
    pub fn analyse(&self, text: &str) -> Sentence {
        let spans = token::spans(text, self.grammar);
        let tokens: Vec<&str> = spans.iter().map(|span| &text[span.clone()]).collect();
        let mut words: Vec<Word> = Vec::with_capacity(spans.len());
        for (index, (span, tag)) in spans.into_iter().zip(self.tag(&tokens)).enumerate() {
            let form = token::fold(tokens[index]);
            let next = tokens.get(index + 1).filter(|_| text[span.end..].starts_with('-'));
            let unbound = next.and_then(|next| self.grammar.unbound(&form, next));
            let tag = if unbound.is_some() { Pos::Verb } else { tag };
            let Reading { lemma, morph, .. } =
                self.read(unbound.as_ref().unwrap_or(&form), tag, &words);
            words.push(Word { span, form, lemma, tag, morph });
        }
        Sentence { text: text.to_owned(), words }
    }

    /// The part of speech of each token of an already split sentence.
    pub fn tag(&self, tokens: &[&str]) -> Vec<Pos> {
        tagger::tag(tokens, &self.tables)
    }

    /// The likeliest reading of a form as the given part of speech, guessed if it is not listed.
    pub fn read(&self, form: &str, tag: Pos, before: &[Word]) -> Reading {
        let analyses = &self.tables.analyses;
        let class = match tag {
            Pos::Propn => Pos::Noun,
            other => other,
        };
        let listed = || analyses.listed(form).iter();
        let of_class =
            |edit: &&ArchivedEdit| edit.tag == class || (edit.tag.is_verbal() && tag.is_verbal());
        let expected = self.grammar.expected_inflection(before);
        let edit = listed()
            .find(|edit| {
                edit.tag == Pos::Propn && tag == Pos::Propn && edit.morph != Morph::default()
            })
            .or_else(|| {
                listed().filter(of_class).find(|edit| Some(edit.morph.inflection) == expected)
            })
            .or_else(|| listed().find(of_class))
            .or_else(|| analyses.guessed(form).find(|edit| edit.tag == class));
        Reading {
            lemma: edit
                .filter(|_| tag != Pos::Propn)
                .map_or_else(|| form.to_owned(), |edit| edit.apply(form)),
            tag,
            morph: edit.map_or_else(Morph::default, |edit| edit.morph),
        }
    }

    /// Every reading that the lexicon lists for a form, likeliest first.
    pub fn readings(&self, form: &str) -> impl Iterator<Item = Reading> {
        let edits = self.tables.analyses.listed(form).iter();
        edits.map(|edit| Reading { lemma: edit.apply(form), tag: edit.tag, morph: edit.morph })
    }

    /// Every form that the lexicon lists for a lemma, commonest first.
    pub fn forms(&self, lemma: &str, tag: Pos) -> impl Iterator<Item = (String, Morph)> {
        let edits = self.tables.inflections.listed(lemma).iter();
        edits.filter(move |edit| edit.tag == tag).map(|edit| (edit.apply(lemma), edit.morph))
    }

    /// The form of a lemma that agrees with `target`. An unlisted lemma inflects like those that
    /// end the same way.
    pub fn inflect(&self, lemma: &str, tag: Pos, target: Morph) -> Option<(String, Morph)> {
        let inflections = &self.tables.inflections;
        let listed = inflections.listed(lemma);
        let fits = |edit: &&ArchivedEdit| edit.tag == tag && edit.morph.agrees(target);
        let edit = if listed.iter().any(|edit| edit.tag == tag) {
            let exact = listed.iter().filter(fits).find(|edit| edit.morph == target);
            exact.or_else(|| listed.iter().find(fits))
        } else {
            inflections.guessed(lemma).find(fits)
        };
        edit.map(|edit| (edit.apply(lemma), edit.morph))
    }

    /// How common a form is on the Zipf scale: 7 for "the", 3 for once in a million words, and 0
    /// for a form too rare to be listed.
    pub fn zipf(&self, form: &str) -> f32 {
        self.tables.frequencies.get(form).map_or(0.0, |tenths| tenths as f32 / 10.0)
    }

    /// How a form is pronounced.
    pub fn sound(&self, form: &str) -> Sound {
        self.listed_sound(form).unwrap_or_else(|| Sound::parse(&self.grammar.pronounce(self, form)))
    }

    pub(crate) fn listed_sound(&self, form: &str) -> Option<Sound> {
        let place = self.tables.sounds.get(form)? as usize;
        Some(Sound::from_phones(&self.tables.phones[place / 256..][..place % 256]))
    }

    /// A region's own spelling of a form, if it has one.
    pub(crate) fn spelling(&self, form: &str, region: Region) -> Option<&str> {
        self.tables.spellings[usize::from(region.is_european())]
            .get(form)
            .map(|local| local.as_str())
    }

    /// The pack's word vectors.
    pub fn vectors(&self) -> &Vectors {
        &self.tables.vectors
    }

    /// The row of a form out of context, or else of its likeliest lemma that has one.
    pub fn row(&self, vectors: &Vectors, form: &str) -> Option<u32> {
        vectors
            .row(form)
            .or_else(|| self.readings(form).find_map(|reading| vectors.row(&reading.lemma)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Gender, Inflection, Lang, Number, Person};

    fn plural() -> Morph {
        Morph { number: Number::Plural, ..Morph::default() }
    }

    #[test]
    fn inflects_listed_and_unlisted_words() {
        let past = Morph {
            number: Number::Singular,
            person: Person::Third,
            inflection: Inflection::Past,
            ..Morph::default()
        };
        for (lang, lemma, tag, target, form) in [
            (Lang::En, "mouse", Pos::Noun, plural(), "mice"),
            (Lang::En, "blorch", Pos::Noun, plural(), "blorches"),
            (Lang::En, "go", Pos::Verb, past, "went"),
            (Lang::Pt, "cão", Pos::Noun, plural(), "cães"),
            (Lang::Pt, "fazer", Pos::Verb, past, "fez"),
            (Lang::Pt, "zaptar", Pos::Verb, past, "zaptou"),
            (Lang::Pt, "novo", Pos::Adj, Morph { gender: Gender::Feminine, ..plural() }, "novas"),
        ] {
            assert_eq!(lang.language().inflect(lemma, tag, target).unwrap().0, form);
        }
    }

    #[test]
    fn analyses_both_portuguese_spellings_and_altered_hosts() {
        let portuguese = Lang::Pt.language();
        for form in ["económicas", "econômicas"] {
            assert_eq!(portuguese.readings(form).next().unwrap().morph.gender, Gender::Feminine);
        }
        assert_eq!(portuguese.analyse("Vamos fazê-lo").words[1].lemma, "fazer");
    }

    #[test]
    fn each_pack_has_fifty_thousand_vectors() {
        assert!(Lang::ALL.iter().all(|lang| lang.language().vectors().len() >= 50_000));
    }
}
