//! A word that a line could play on.

use std::ops::Range;

use quipdesk_lang::{Case, Language, Morph, Number, Pos, Reading, Replacement, Sentence};

/// A word or whole name from the story, or a word close to one.
#[derive(Clone, Debug)]
pub(crate) struct Keyword {
    /// As it would stand in a line: in lower case, unless it is a name.
    pub text: String,
    pub lemma: String,
    pub tag: Pos,
    pub morph: Morph,
    /// Its row in the language's own vectors.
    pub row: Option<u32>,
    /// From 0 to 1, how much of the story's subject it carries.
    pub salience: f32,
    /// The story word that led to it, if it is not in the story itself.
    pub via: Option<String>,
}

impl Keyword {
    /// A word of a sentence, or a run of words that is one name.
    pub fn new(
        language: &Language,
        sentence: &Sentence,
        words: Range<usize>,
        salience: f32,
    ) -> Self {
        let (first, last) = (&sentence.words[words.start], &sentence.words[words.end - 1]);
        let written = sentence.written(words.clone());
        let is_shouted = sentence.is_shouted();
        let text = match last.tag {
            // In a headline of capitals, only a very short name can be taken for an acronym.
            Pos::Propn if is_shouted && written.chars().count() > 3 => {
                language.recase(&written.to_lowercase(), Case::Title)
            }
            Pos::Propn => written.to_owned(),
            // "AI" and "iPhone" keep their capitals even when they are read as nouns.
            _ if !is_shouted && written.chars().skip(1).any(char::is_uppercase) => {
                written.to_owned()
            }
            _ => last.form.clone(),
        };
        let number = if first.morph.number == Number::Any && last.tag == Pos::Propn {
            Number::Singular
        } else {
            first.morph.number
        };
        Self {
            lemma: if words.len() > 1 { text.to_lowercase() } else { last.lemma.clone() },
            text,
            tag: last.tag,
            morph: Morph { number, ..first.morph },
            row: language.vectors().row_of(last),
            salience,
            via: None,
        }
    }

    /// A common word that `self` brings to mind, in its likeliest reading as a content word.
    pub fn evoking(&self, language: &Language, form: &str, closeness: f32) -> Option<Self> {
        let Reading { lemma, tag, morph } =
            language.readings(form).next().filter(|reading| reading.tag.is_content())?;
        (tag != Pos::Propn && lemma != self.lemma).then(|| Self {
            row: language.row(language.vectors(), form),
            text: form.to_owned(),
            lemma,
            tag,
            morph,
            salience: self.salience * closeness,
            via: Some(self.text.clone()),
        })
    }

    /// Whether it must be written exactly as it is.
    pub fn is_name(&self) -> bool {
        self.tag == Pos::Propn || self.text.contains(char::is_uppercase)
    }

    /// The keyword inflected to stand for a word with this part of speech and these features.
    /// A noun keeps its gender, and a name its whole form; the words around them give way.
    pub fn standing_for(
        &self,
        language: &Language,
        at: usize,
        tag: Pos,
        morph: Morph,
    ) -> Option<Replacement> {
        let unchanged = || (self.text.clone(), self.morph);
        let (text, morph) = match self.tag {
            _ if self.is_name() => tag.is_nominal().then(unchanged)?,
            Pos::Noun if tag.is_nominal() => {
                let target = Morph { number: morph.number, ..self.morph };
                // Nobody writes "advices", although the lexicon can form it.
                if target.number == Number::Plural
                    && self.morph.number != Number::Plural
                    && countability(language, &self.lemma) < -1.5
                {
                    return None;
                }
                language.inflect(&self.lemma, self.tag, target).unwrap_or_else(unchanged)
            }
            own if own == tag => language.inflect(&self.lemma, tag, morph)?,
            _ => return None,
        };
        Some(Replacement { at, text, tag: self.tag, morph })
    }
}

/// How much commoner a noun's plural is than its singular, on the Zipf scale. Near 0 for things that
/// are counted, and down to -2 for those that are not.
pub(crate) fn countability(language: &Language, lemma: &str) -> f32 {
    let plural =
        language.inflect(lemma, Pos::Noun, Morph { number: Number::Plural, ..Morph::default() });
    plural
        .filter(|(plural, _)| plural != lemma)
        .map_or(-2.0, |(plural, _)| (language.zipf(&plural) - language.zipf(lemma)).max(-2.0))
}

#[cfg(test)]
mod tests {
    use quipdesk_lang::Lang;

    use super::*;

    #[test]
    fn nouns_inflect_and_names_never_do() {
        let english = Lang::En.language();
        let sentence = english.analyse("Coach praises Arne Slot");
        let plural = Morph { number: Number::Plural, ..Morph::default() };
        let standing = |words, tag| {
            Keyword::new(english, &sentence, words, 1.0).standing_for(english, 0, tag, plural)
        };
        assert_eq!(standing(0..1, Pos::Noun).unwrap().text, "coaches");
        assert_eq!(standing(2..4, Pos::Noun).unwrap().text, "Arne Slot");
        assert_eq!(standing(2..4, Pos::Verb), None);
        let shouted = english.analyse("PRAISE FOR ANGELA MERKEL");
        assert_eq!(Keyword::new(english, &shouted, 2..4, 1.0).text, "Angela Merkel");
    }
}
