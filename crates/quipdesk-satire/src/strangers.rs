//! Keeps real people who are not in a story out of its satire.
//!
//! No list holds everyone, so every unknown name counts as a person's.

use std::sync::LazyLock;

use quipdesk_lang::{Lang, Pos, Reading, Sentence, plain_words};
use rustc_hash::FxHashSet;

/// A word rarer than this may be in the lexicon and still be better known as a name.
const EVERYDAY_ZIPF: f32 = 2.5;

/// The exceptions to what capitals and the lexicon say, in lower case.
struct Names {
    /// Places, days, bodies and the like.
    things: FxHashSet<&'static str>,
    /// Well-known names that are also everyday words.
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
    known: FxHashSet<String>,
}

impl Cast {
    /// Everyone in a story, its context and what the editor asked for.
    pub fn new<'a>(lang: Lang, texts: impl IntoIterator<Item = &'a str>) -> Self {
        // "Plans may trump costs" brings in neither May nor Trump.
        let words = texts.into_iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let is_name = |word: &&str| word.contains(char::is_uppercase);
        let is_namesake = |word: &&str| Names::of(lang).people.contains(word);
        let known = words.filter(|word| is_name(word) || !is_namesake(word));
        Self { lang, known: known.map(str::to_lowercase).collect() }
    }

    /// Adds words that the editor typed, in whatever case.
    pub fn invite(&mut self, text: &str) {
        self.known.extend(plain_words(text));
    }

    /// The first word of a line that may name someone else.
    pub fn stranger<'a>(&self, line: &'a Sentence) -> Option<&'a str> {
        let (language, names) = (self.lang.language(), Names::of(self.lang));
        let written = |index: usize| &line.text[line.words[index].span.clone()];
        let is_capitalised = |index: &usize| written(*index).starts_with(char::is_uppercase);
        let long = || (1..line.words.len()).filter(|&index| written(index).len() > 3);
        let is_title_case = 2 * long().filter(is_capitalised).count() > long().count();
        let is_stranger = |&index: &usize| {
            let form = line.words[index].form.as_str();
            let is_known = |word: &str| self.known.contains(word) || names.things.contains(word);
            let is_cast = is_known(form)
                || form.strip_suffix('s').is_some_and(is_known)
                || plain_words(form).all(|part| part.len() == 1 || is_known(&part));
            let opens = index == 0 || line.words[index - 1].tag == Pos::Punct;
            let is_common = |word: Reading| {
                word.tag != Pos::Propn
                    && language.zipf(form).max(language.zipf(&word.lemma)) >= EVERYDAY_ZIPF
            };
            let is_everyday = language.readings(form).next().is_some_and(is_common)
                && !names.people.contains(form);
            !(is_cast || is_everyday && (opens || is_title_case))
        };
        (0..line.words.len()).filter(is_capitalised).find(is_stranger).map(written)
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
            ("Zblorf demands answers", Some("Zblorf")),
        ] {
            assert_eq!(stranger(Lang::En, story, line).as_deref(), found, "{line}");
        }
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
