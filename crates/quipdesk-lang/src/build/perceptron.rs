//! Trains the tagger as an averaged perceptron, on a treebank and on headline-like copies of it.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use crate::{
    Pos, capitalise,
    language::ArchivedTables,
    tagger::{self, BUCKETS, Clues, TAGS},
};

const EPOCHS: usize = 14;
/// How far the right tag must lead before a token stops teaching.
const MARGIN: i32 = 12;

/// A sentence's tokens, each with its part of speech.
pub type TaggedSentence = Vec<(String, Pos)>;

pub(super) fn train(treebank: &[TaggedSentence], tables: &ArchivedTables) -> Vec<[i8; TAGS]> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut weights = vec![[0i32; TAGS]; BUCKETS];
    // Each update times the step it was made at, from which the average follows.
    let mut dated = vec![[0i64; TAGS]; BUCKETS];
    let mut step = 0;
    let mut order: Vec<&TaggedSentence> = treebank.iter().collect();
    for _ in 0..EPOCHS {
        order.shuffle(&mut rng);
        for sentence in &order {
            let sentence = disguised(sentence, &mut rng);
            let clues = clues(&sentence, tables, &mut rng);
            let mut tags = Vec::new();
            for &(_, gold) in &sentence {
                let rows = tagger::features(&clues, &tags);
                tags.push(tagger::best(&weights, &rows));
                step += 1;
                let votes = |tag: usize| rows.iter().map(|&row| weights[row][tag]).sum::<i32>();
                let gold = gold as usize;
                let rival = (0..TAGS)
                    .filter(|&tag| tag != gold)
                    .max_by_key(|&tag| votes(tag))
                    .unwrap_or(gold);
                if votes(gold) - votes(rival) < MARGIN {
                    for (row, (tag, change)) in
                        rows.iter().flat_map(|&row| [(row, (gold, 1)), (row, (rival, -1))])
                    {
                        weights[row][tag] += change;
                        dated[row][tag] += step * i64::from(change);
                    }
                }
            }
        }
    }
    let averaged = weights.iter().zip(&dated).map(|(weights, dated)| {
        std::array::from_fn(|tag| {
            (4.0 * (f64::from(weights[tag]) - dated[tag] as f64 / step as f64)).round() as i8
        })
    });
    averaged.collect()
}

/// The sentence as it is, or as a headline would put it: clipped, in Title Case or in CAPITALS.
fn disguised(sentence: &TaggedSentence, rng: &mut impl RngExt) -> TaggedSentence {
    let mut sentence = sentence.clone();
    if rng.random_bool(0.4) {
        sentence.pop_if(|(_, tag)| *tag == Pos::Punct);
    }
    if rng.random_bool(0.25) {
        sentence.retain(|(token, tag)| *tag != Pos::Det || token.len() > 3);
        if let Some((first, _)) = sentence.first_mut() {
            *first = capitalise(first);
        }
    }
    if rng.random_bool(0.2) {
        sentence.iter_mut().for_each(|(token, _)| *token = capitalise(token));
    }
    sentence
}

/// The lexicon holds all the treebank's words, so some are hidden to teach it about new ones.
fn clues(sentence: &TaggedSentence, tables: &ArchivedTables, rng: &mut impl RngExt) -> Vec<Clues> {
    let tokens: Vec<&str> = sentence.iter().map(|(token, _)| token.as_str()).collect();
    let clues = Clues::of_all(&tokens, tables).into_iter().zip(sentence);
    let hidden = clues.map(|(clues, (_, tag))| match rng.random_range(0..100) {
        0..2 if tag.is_content() => clues.unlisted(),
        2..25 if tag.is_content() => clues.unseen(),
        _ => clues,
    });
    hidden.collect()
}
