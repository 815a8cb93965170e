//! Changes one name, adjective or negation in a context, as the paper's authors did by hand.

use std::{collections::HashSet, ops::Range};

use quipdesk_lang::{
    Direction, Lang, Pos, Replacement, Sentence, capitalise, first_words, plain_words, sentences,
};

use super::{Change, Variant, negation, template::join};

/// A writer reads no further, so a later change could not move its line.
const WORDS_READ: usize = 300;

/// A run of a sentence's words, and what takes their place.
pub(super) type Edit = (Range<usize>, String);

/// A text whose opening has been analysed.
pub(super) struct Context<'a> {
    text: &'a str,
    lang: Lang,
    /// Each with its place in the text, in bytes.
    sentences: Vec<(usize, Sentence)>,
}

impl<'a> Context<'a> {
    pub fn new(text: &'a str, lang: Lang) -> Self {
        let mut end = 0;
        let place = |sentence: &str| {
            let start = end + text[end..].find(sentence)?;
            end = start + sentence.len();
            Some((start, lang.language().analyse(sentence)))
        };
        let sentences = sentences(lang, first_words(text, WORDS_READ)).filter_map(place).collect();
        Self { text, lang, sentences }
    }

    /// Each name in turn, replaced throughout by another of its kind.
    pub fn entities(&self) -> impl Iterator<Item = Variant> {
        let names = self.sentences.iter().flat_map(|(_, sentence)| {
            let names = self.lang.language().names(sentence).into_iter();
            names.map(|words| sentence.written(words))
        });
        let is_cased = self.text.contains(char::is_uppercase);
        let names = names
            .filter(move |name| name.len() > 1 && (!is_cased || name.contains(char::is_uppercase)));
        let mut met = HashSet::new();
        // "Merkel" is the "Angela Merkel" of the sentence before.
        names.filter(move |&name| met.insert(last_word(name))).filter_map(|name| {
            let other = self.stand_in(name)?;
            let context =
                replace_word(&replace_word(self.text, name, other), last_word(name), other);
            (context != self.text).then(|| Variant::new(Change::Entity, [[name, other]], context))
        })
    }

    /// Each adjective in turn, as its opposite. One that has none is dropped, if a noun is beside it.
    pub fn adjectives(&self) -> impl Iterator<Item = Variant> {
        self.sentences.iter().flat_map(move |placed @ (_, sentence)| {
            let names = self.lang.language().names(sentence);
            let is_free = move |at: &usize| {
                sentence.words[*at].tag == Pos::Adj
                    && !sentence.is_bound(*at)
                    && !names.iter().any(|name| name.contains(at))
            };
            (0..sentence.words.len()).filter(is_free).filter_map(move |at| {
                let beside = [at.checked_sub(1), Some(at + 1)].into_iter().flatten();
                let mut beside = beside.filter_map(|at| sentence.words.get(at));
                let dropped = beside.any(|word| word.tag.is_nominal()).then(String::new);
                let other = self.opposite(sentence, at).or(dropped)?;
                Some(self.edited(Change::Adjective, placed, (at..at + 1, other)))
            })
        })
    }

    /// Each sentence in turn, negated or rid of its negation.
    pub fn negations(&self) -> impl Iterator<Item = Variant> {
        self.sentences.iter().filter_map(|placed| {
            Some(self.edited(Change::Negation, placed, negation::flip(self.lang, &placed.1)?))
        })
    }

    /// The first name that the text lacks, of the kind that is closest in meaning.
    fn stand_in(&self, name: &str) -> Option<&'static str> {
        let vectors = self.lang.language().vectors();
        let direction = |names: &str| -> Direction {
            let row = |word: &str| vectors.row(word).or_else(|| vectors.row(&word.to_lowercase()));
            vectors.blend(names.split(' ').filter_map(row).map(|row| (row, 1.0)))
        };
        let own = direction(name);
        let members = listed(self.lang, "names: ").flat_map(|kind| {
            kind.split(' ').filter(|&member| member != "|").map(move |member| (member, kind))
        });
        let scored = members.map(|(member, kind)| (direction(member).cosine(&own), kind));
        let (_, kind) = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        let taken: HashSet<_> = plain_words(self.text).collect();
        let mut stand_ins = kind.split(' ').take_while(|&member| member != "|");
        stand_ins.find(|other| !taken.contains(&other.to_lowercase()))
    }

    fn opposite(&self, sentence: &Sentence, at: usize) -> Option<String> {
        let word = &sentence.words[at];
        let of = |wanted: &str| {
            let pairs = listed(self.lang, "opposites: ").flat_map(|line| line.split(' '));
            let mut pairs =
                pairs.filter_map(|pair| pair.split_once('/')).flat_map(|(a, b)| [(a, b), (b, a)]);
            pairs.find(|&(one, _)| one == wanted).map(|(_, other)| other)
        };
        let inflected = || self.lang.language().inflect(of(&word.lemma)?, Pos::Adj, word.morph);
        of(&word.form).map(String::from).or_else(|| Some(inflected()?.0))
    }

    fn edited(&self, change: Change, (start, sentence): &(usize, Sentence), edit: Edit) -> Variant {
        let (words, new) = edit;
        let (old, from) = (sentence.written(words.clone()), sentence.words[words.start].span.start);
        let (before, after) = (&sentence.text[..from], &sentence.text[from + old.len()..]);
        let mut rest = join([new.as_str(), after]);
        if (before.is_empty() || !new.is_empty()) && old.starts_with(char::is_uppercase) {
            rest = capitalise(&rest);
        }
        let changed = self.with_article_mended(join([before, &rest]), words.start);
        let context = [&self.text[..*start], &changed, &self.text[start + sentence.text.len()..]];
        Variant::new(change, [[old, &new]], context.concat())
    }

    /// Putting a word in its own place has the grammar choose between "a" and "an" again.
    fn with_article_mended(&self, text: String, at: usize) -> String {
        let language = self.lang.language();
        let sentence = language.analyse(&text);
        match sentence.words.get(at.saturating_sub(1)..=at) {
            Some([article, word]) if article.tag == Pos::Det => {
                let same =
                    Replacement { at, text: word.form.clone(), tag: word.tag, morph: word.morph };
                language.rewrite(&sentence, &[same])
            }
            _ => text,
        }
    }
}

/// The lines of a language's word list that have this label.
fn listed(lang: Lang, label: &str) -> impl Iterator<Item = &'static str> {
    let list = match lang {
        Lang::En => include_str!("words-en.txt"),
        Lang::Pt => include_str!("words-pt.txt"),
    };
    list.lines().filter_map(move |line| line.strip_prefix(label))
}

fn last_word(name: &str) -> &str {
    name.rsplit(' ').next().unwrap_or(name)
}

/// Replaces `old` wherever it is not part of a longer word.
fn replace_word(text: &str, old: &str, new: &str) -> String {
    let (mut replaced, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(old) {
        let end = start + old.len();
        if !text[..start].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric)
        {
            replaced.extend([&text[copied..start], new]);
            copied = end;
        }
    }
    replaced + &text[copied..]
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn texts(variants: impl Iterator<Item = Variant>) -> Vec<String> {
        variants.map(|variant| variant.context).collect()
    }

    #[test]
    fn a_name_is_replaced_throughout_by_one_of_its_kind() {
        let context =
            Context::new("Angela Merkel visits Spain. Spaniards like Merkel's hat.", Lang::En);
        let expected = [
            "Smith visits Spain. Spaniards like Smith's hat.",
            "Angela Merkel visits Canada. Spaniards like Merkel's hat.",
        ];
        assert_eq!(texts(context.entities().take(2)), expected);
    }

    #[test]
    fn an_adjective_is_reversed_or_dropped_and_the_grammar_holds() {
        for (lang, text, expected) in [
            (Lang::En, "The zoo buys a cheap owl", "The zoo buys an expensive owl"),
            (Lang::En, "The zoo buys a nervous owl", "The zoo buys an owl"),
            (Lang::En, "The zoo buys the biggest owl", "The zoo buys the smallest owl"),
            (Lang::En, "Nervous owls leave the zoo", "Owls leave the zoo"),
            (Lang::Pt, "As casas estão caras", "As casas estão baratas"),
            (Lang::Pt, "Comprou uma casa amarela, ontem", "Comprou uma casa, ontem"),
        ] {
            assert_eq!(texts(Context::new(text, lang).adjectives()), [expected]);
        }
    }

    #[test]
    fn a_negation_is_added_or_taken_away() {
        for (lang, text, expected) in [
            (Lang::En, "The film makes the claim", "The film does not make the claim"),
            (Lang::En, "The owls took the bus", "The owls did not take the bus"),
            (Lang::En, "A zoo funded by us is open", "A zoo funded by us is not open"),
            (Lang::En, "The zoo has an owl", "The zoo does not have an owl"),
            (Lang::En, "The zoo has closed", "The zoo has not closed"),
            (Lang::En, "The zoo is not open", "The zoo is open"),
            (Lang::En, "The zoo won’t open", "The zoo will open"),
            (Lang::En, "Zoo to buy an owl", "Zoo not to buy an owl"),
            (Lang::Pt, "O governo aumenta os impostos", "O governo não aumenta os impostos"),
            (Lang::Pt, "O ministro se recusa a sair", "O ministro não se recusa a sair"),
            (Lang::Pt, "Não há pão", "Há pão"),
        ] {
            assert_eq!(texts(Context::new(text, lang).negations()), [expected]);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_variant_of_any_text_differs_from_it(text in "(\\PC|[ .\n]|a big |NASA |is |n't |não |to go ){0,20}") {
            for context in Lang::ALL.map(|lang| Context::new(&text, lang)) {
                for variant in context.entities().chain(context.adjectives()).chain(context.negations()) {
                    prop_assert_ne!(&variant.context, &text);
                }
            }
        }
    }
}
