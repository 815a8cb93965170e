//! A greedy part-of-speech tagger: a linear model over hashed features of a word and its
//! neighbours.

use std::hash::Hasher;

use fnv::FnvHasher;
use strum::VariantArray;

use crate::{Pos, case, language::ArchivedTables, token::fold};

pub(crate) const TAGS: usize = Pos::VARIANTS.len();
pub(crate) const BUCKETS: usize = 40_009;
const FEATURES: usize = 25;

/// What the tagger knows of a token before it looks at the context.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clues {
    word: u64,
    suffixes: [u64; 4],
    shape: u64,
    /// The tags that the lexicon allows, as bits.
    class: u64,
    /// The likeliest reading's tag and features.
    usual: u64,
    is_usually_verb: bool,
    commonness: u64,
}

impl Clues {
    pub fn of_all(tokens: &[&str], tables: &ArchivedTables) -> Vec<Self> {
        let capitals_tell = !case::is_all_capitalised(tokens);
        let clues = tokens.iter().enumerate().map(|(index, token)| {
            let form = fold(token);
            let readings = tables.analyses.listed(&form);
            let suffix = |letters: usize| {
                hash(&form[form.char_indices().nth_back(letters).map_or(0, |(start, _)| start)..])
            };
            let opens =
                index == 0 || matches!(tokens[index - 1], ":" | "." | "?" | "\"" | "“" | "'" | "‘");
            Self {
                word: hash(&form),
                suffixes: std::array::from_fn(suffix),
                shape: shape(token, opens, capitals_tell),
                class: readings.iter().fold(0, |bits, edit| bits | 1 << edit.tag as u8),
                usual: readings.first().map_or(0, |edit| {
                    let morph = edit.morph;
                    u64::from_le_bytes([
                        1,
                        edit.tag as u8,
                        morph.number as u8,
                        morph.inflection as u8,
                        0,
                        0,
                        0,
                        0,
                    ])
                }),
                is_usually_verb: readings.first().is_some_and(|edit| edit.tag.is_verbal()),
                commonness: tables.frequencies.get(&form).map_or(0, |tenths| tenths / 10),
            }
        });
        clues.collect()
    }

    /// The same token as if no table had heard of it.
    pub fn unlisted(self) -> Self {
        Self { word: 0, class: 0, usual: 0, commonness: self.commonness.min(2), ..self }
    }

    /// The same token as if the treebank had not used it.
    pub fn unseen(self) -> Self {
        Self { word: 0, ..self }
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}

fn shape(token: &str, opens: bool, capitals_tell: bool) -> u64 {
    match token {
        _ if token.contains(char::is_numeric) => 1 + u64::from(token.contains(char::is_alphabetic)),
        _ if !token.contains(char::is_alphabetic) => 3,
        _ if !capitals_tell => 4,
        _ if !token.starts_with(char::is_uppercase) => 5,
        _ if case::is_acronym(token) => 6,
        _ => 7 + u64::from(opens),
    }
}

/// The rows of the weight table that apply to the next token, given the tags so far.
pub(crate) fn features(clues: &[Clues], tags: &[Pos]) -> [usize; FEATURES] {
    let at = |offset: isize| {
        let index = tags.len().checked_add_signed(offset);
        index.and_then(|index| clues.get(index)).copied().unwrap_or_default()
    };
    let tag = |back: usize| tags.len().checked_sub(back).map_or(99, |index| tags[index] as u64);
    let (before, here, after) = (at(-1), at(0), at(1));
    let verb_seen = u64::from(tags.iter().rev().take(8).any(|tag| tag.is_verbal()));
    let verb_ahead =
        u64::from(clues[tags.len() + 1..].iter().take(8).any(|later| later.is_usually_verb));
    let features: [[u64; 3]; FEATURES] = [
        [here.word, 0, 0],
        [here.suffixes[0], here.shape, 0],
        [here.suffixes[1], 0, 0],
        [here.suffixes[2], 0, 0],
        [here.suffixes[3], 0, 0],
        [here.class, here.shape, here.commonness],
        [here.class, here.usual, verb_seen],
        [here.class, tag(1), 0],
        [here.usual, tag(1), after.usual],
        [here.usual, before.usual, 0],
        [here.class, before.usual, 2 * verb_seen + verb_ahead],
        [here.class, after.class, 0],
        [here.shape, before.shape, after.shape],
        [here.shape, tag(1), u64::from(here.class == 0)],
        [tag(1), tag(2), 0],
        [here.word, tag(1), 0],
        [here.word, after.usual, 0],
        [here.word, here.shape, 0],
        [before.word, 0, 0],
        [at(-2).word, 0, 0],
        [after.word, 0, 0],
        [after.class, after.shape, 0],
        [after.suffixes[1], 0, 0],
        [at(2).class, 0, 0],
        [after.usual, at(2).usual, 0],
    ];
    std::array::from_fn(|template| {
        let mixed = features[template].iter().fold(template as u64 + 1, |state, part| {
            (state.rotate_left(29) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        });
        (mixed % BUCKETS as u64) as usize
    })
}

/// The tag that the given rows vote for.
pub(crate) fn best<W: Copy + Into<i32>>(weights: &[[W; TAGS]], rows: &[usize]) -> Pos {
    let mut votes = [0; TAGS];
    for &row in rows {
        votes.iter_mut().zip(weights[row]).for_each(|(vote, weight)| *vote += weight.into());
    }
    Pos::VARIANTS[(0..TAGS).rev().max_by_key(|&tag| votes[tag]).unwrap_or_default()]
}

pub(crate) fn tag(tokens: &[&str], tables: &ArchivedTables) -> Vec<Pos> {
    let clues = Clues::of_all(tokens, tables);
    let mut tags = Vec::with_capacity(clues.len());
    while tags.len() < clues.len() {
        tags.push(best(&tables.tagger, &features(&clues, &tags)));
    }
    tags
}

#[cfg(test)]
mod tests {
    use crate::{Lang, Pos::*};

    #[test]
    fn reads_a_word_by_its_context() {
        let english = Lang::En.language();
        assert_eq!(english.tag(&["They", "book", "a", "book"]), [Pron, Verb, Det, Noun]);
        let portuguese = Lang::Pt.language();
        assert_eq!(portuguese.tag(&["Ele", "conta", "a", "conta"]), [Pron, Verb, Det, Noun]);
    }

    #[test]
    fn capitals_on_every_word_do_not_make_names() {
        for headline in
            ["Farmers Demand Cheaper Water In Spain", "FARMERS DEMAND CHEAPER WATER IN SPAIN"]
        {
            let tokens: Vec<_> = headline.split(' ').collect();
            assert_eq!(Lang::En.language().tag(&tokens), [Noun, Verb, Adj, Noun, Adp, Propn]);
        }
    }
}
