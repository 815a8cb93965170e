//! Keeps real people who are not in a story out of its satire.
//!
//! No list holds everyone, so every unknown name counts as a person's.

use std::sync::LazyLock;

use quipdesk_lang::{Lang, Pos, Reading, Sentence, plain_words};
use rustc_hash::{FxHashMap, FxHashSet};

/// A word rarer than this may be in the lexicon and still be better known as a name.
const EVERYDAY_ZIPF: f32 = 2.5;

/// The exceptions to what capitals and the lexicon say, in lower case.
struct Names {
    /// Places, days, bodies and the like.
    things: FxHashSet<&'static str>,
    /// Names that are also everyday words, or that would be known without their capital.
    people: FxHashSet<&'static str>,
}

impl Names {
    fn of(lang: Lang) -> &'static Self {
        static EN: LazyLock<Names> =
            LazyLock::new(|| Names::parse(quipdesk_pack_satire_judge::NAMES_EN));
        static PT: LazyLock<Names> =
            LazyLock::new(|| Names::parse(quipdesk_pack_satire_judge::NAMES_PT));
        match lang {
            Lang::En => &EN,
            Lang::Pt => &PT,
        }
    }

    /// Reads lines of `things: word word ...` and `people: word word ...`.
    fn parse(list: &'static str) -> Self {
        let words = |kind| {
            let lines = list.lines().filter_map(|line| line.strip_prefix(kind));
            lines.flat_map(str::split_whitespace).collect()
        };
        Self { things: words("things:"), people: words("people:") }
    }
}

/// The words that a line may use as names.
pub(crate) struct Cast {
    lang: Lang,
    /// Each word in lower case, and whether it may stand for a person.
    known: FxHashMap<String, bool>,
}

impl Cast {
    /// Everyone in a story and its context.
    pub fn new<'a>(lang: Lang, texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut known = FxHashMap::default();
        for text in texts {
            // "Plans may trump costs" does not bring in Trump, unless it was typed with no capitals.
            let is_cased = text.contains(char::is_uppercase);
            for word in text.split(|c: char| !c.is_alphanumeric()) {
                let may_name = !(is_cased && Names::of(lang).people.contains(word));
                *known.entry(word.to_lowercase()).or_default() |= may_name;
            }
        }
        Self { lang, known }
    }

    /// Adds words that the editor typed, in whatever case.
    pub fn invite(&mut self, text: &str) {
        self.known.extend(plain_words(text).map(|word| (word, true)));
    }

    /// Lets no word stand for a person any more.
    pub fn dismiss_people(&mut self) {
        self.known.values_mut().for_each(|may_name| *may_name = false);
    }

    /// The first word of a line that may name someone else.
    pub fn stranger<'a>(&self, line: &'a Sentence) -> Option<&'a str> {
        let written = |index: usize| line.written(index..index + 1);
        let is_capitalised = |index: usize| written(index).starts_with(char::is_uppercase);
        let long = || (1..line.words.len()).filter(|&index| written(index).len() > 3);
        let is_title_case = 2 * long().filter(|&at| is_capitalised(at)).count() > long().count();
        let is_stranger = |&index: &usize| {
            let form = line.words[index].form.as_str();
            if !is_capitalised(index) {
                // It will get its capital when the line is printed.
                return Names::of(self.lang).people.contains(form) && !self.has(form, false);
            }
            let has_capital_anyway =
                is_title_case || index == 0 || line.words[index - 1].tag == Pos::Punct;
            !(self.has(form, true) || has_capital_anyway && self.is_everyday(form))
        };
        (0..line.words.len()).find(is_stranger).map(written)
    }

    fn has(&self, form: &str, as_name: bool) -> bool {
        let has = |word: &str| {
            Names::of(self.lang).things.contains(word)
                || self.known.get(word).is_some_and(|&may_name| may_name || !as_name)
        };
        form.strip_suffix('s').is_some_and(has)
            || plain_words(form).all(|part| part.len() == 1 || has(&part))
    }

    fn is_everyday(&self, form: &str) -> bool {
        let language = self.lang.language();
        let is_common = |word: Reading| {
            word.tag != Pos::Propn
                && language.zipf(form).max(language.zipf(&word.lemma)) >= EVERYDAY_ZIPF
        };
        language.readings(form).next().is_some_and(is_common)
            && !Names::of(self.lang).people.contains(form)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stranger(lang: Lang, story: &str, line: &str) -> Option<String> {
        Cast::new(lang, [story]).stranger(&lang.language().analyse(line)).map(String::from)
    }

    #[test]
    fn only_the_storys_own_people_may_be_named() {
        let story = "Angela Merkel says plans may trump costs";
        for (line, found) in [
            ("Merkel's plan baffles France by Tuesday", None),
            ("Voters Ask Merkel To Repeat The Question", None),
            ("Report: Nobody in U.S. has read it", None),
            ("Merkel blames Obama", Some("Obama")),
            ("Obama blames Merkel", Some("Obama")),
            ("Trump takes credit for plan", Some("Trump")),
            ("Merkel Asks Taylor Swift For Help With Costs", Some("Taylor")),
            ("Merkel asks Baker for help", Some("Baker")),
            ("Merkel blames obama", Some("obama")),
            ("Merkel blames musk", Some("musk")),
            ("Merkel hopes costs trump plans", None),
            ("Zblorf demands answers", Some("Zblorf")),
        ] {
            assert_eq!(stranger(Lang::En, story, line).as_deref(), found, "{line}");
        }
    }

    #[test]
    fn a_story_typed_without_capitals_still_names_its_people() {
        assert_eq!(stranger(Lang::En, "trump visits paris", "Paris hides from Trump"), None);
    }

    #[test]
    fn portuguese_has_its_own_places_and_namesakes() {
        let story = "Preço do pão sobe";
        for line in ["Padeiros de Lisboa pedem desculpa", "Família troca carro por carcaça"] {
            assert_eq!(stranger(Lang::Pt, story, line), None, "{line}");
        }
        assert_eq!(stranger(Lang::Pt, story, "Lula promete pão").as_deref(), Some("Lula"));
    }
}
