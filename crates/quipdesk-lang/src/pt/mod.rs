//! Portuguese, of Portugal and Brazil.

mod agreement;
mod spelling;

use crate::{Inflection, Language, Morph, Pos, Word, grammar::Grammar, rewrite::Piece};

#[rustfmt::skip]
const MINOR_WORDS: [&str; 34] = [
    "a", "à", "ao", "aos", "as", "às", "com", "da", "das", "de", "do", "dos", "e", "em", "lhe", "me",
    "na", "nas", "no", "nos", "num", "numa", "o", "os", "ou", "para", "pela", "pelo", "por", "que",
    "se", "sem", "um", "uma",
];

pub(crate) fn language() -> Language {
    Language::new(quipdesk_pack_pt::LANGUAGE, &Portuguese)
}

struct Portuguese;

impl Grammar for Portuguese {
    /// An infinitive drops its "r" before "-lo": "fazê-lo".
    fn unbound(&self, form: &str, next: &str) -> Option<String> {
        ["lo", "la", "los", "las"].iter().find(|clitic| next.eq_ignore_ascii_case(clitic))?;
        let endings = [('á', "ar"), ('ê', "er"), ('i', "ir"), ('í', "ir"), ('ô', "ôr")];
        endings
            .iter()
            .find_map(|&(vowel, ending)| Some([form.strip_suffix(vowel)?, ending].concat()))
    }

    fn expected_inflection(&self, before: &[Word]) -> Option<Inflection> {
        match before.iter().rfind(|word| !matches!(word.tag, Pos::Adv | Pos::Pron)) {
            Some(word) if matches!(word.form.as_str(), "se" | "quando") => {
                Some(Inflection::FutureSubjunctive)
            }
            _ => Some(Inflection::Infinitive),
        }
    }

    fn pronounce(&self, _: &Language, form: &str) -> String {
        spelling::pronounce(form)
    }

    fn repair(&self, language: &Language, pieces: &mut [Piece], at: usize, old: Morph) {
        agreement::repair(language, pieces, at, old);
    }

    fn is_minor(&self, form: &str) -> bool {
        MINOR_WORDS.contains(&form)
    }

    fn joins_names(&self, form: &str) -> bool {
        matches!(form, "de" | "da" | "do" | "das" | "dos")
    }
}
