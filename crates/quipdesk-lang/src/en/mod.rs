//! English.

mod agreement;
mod spelling;

use crate::{Inflection, Language, Morph, Pos, Word, grammar::Grammar, rewrite::Piece};

const CLITICS: [&str; 6] = ["s", "re", "ve", "ll", "d", "m"];
const MINOR_WORDS: [&str; 18] = [
    "a", "an", "and", "as", "at", "but", "by", "for", "from", "in", "n", "nor", "of", "on", "or",
    "the", "to", "with",
];

pub(crate) fn language() -> Language {
    Language::new(quipdesk_pack_en::LANGUAGE, &English)
}

struct English;

impl Grammar for English {
    fn clitic_start(&self, word: &str) -> Option<usize> {
        let (host, clitic) = word.rsplit_once(['\'', '’'])?;
        let start = if clitic.eq_ignore_ascii_case("t") {
            host.strip_suffix(['n', 'N'])?.len()
        } else {
            CLITICS.iter().any(|known| clitic.eq_ignore_ascii_case(known)).then_some(host.len())?
        };
        (start > 0).then_some(start)
    }

    fn expected_inflection(&self, before: &[Word]) -> Option<Inflection> {
        let last = before.iter().rfind(|word| word.tag != Pos::Adv && word.lemma != "not");
        match last.map(|word| (word.lemma.as_str(), word.tag)) {
            None | Some(("be" | "have" | "get", _) | (_, Pos::Det)) => Some(Inflection::Participle),
            Some(("to", _) | (_, Pos::Aux)) => Some(Inflection::Infinitive),
            _ => Some(Inflection::Past),
        }
    }

    fn pronounce(&self, language: &Language, form: &str) -> String {
        spelling::pronounce(language, form)
    }

    fn repair(&self, language: &Language, pieces: &mut [Piece], at: usize, old: Morph) {
        agreement::repair(language, pieces, at, old);
    }

    fn is_minor(&self, form: &str) -> bool {
        MINOR_WORDS.contains(&form)
    }

    fn is_always_capital(&self, form: &str) -> bool {
        form == "i"
    }

    fn joins_names(&self, form: &str) -> bool {
        matches!(form, "of" | "de" | "da" | "van" | "von" | "bin")
    }
}
