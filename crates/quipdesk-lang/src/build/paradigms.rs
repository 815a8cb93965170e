//! Groups a list of forms into shared paradigms, and learns the usual paradigm of each ending.

use std::{cmp::Reverse, collections::BTreeMap};

use super::word_map;
use crate::{
    Morph, Pos, Reading,
    lexicon::{Edit, Paradigms, endings},
};

/// An ending must occur this often with an edit before unlisted words are given it.
const EVIDENCE: usize = 5;

/// From forms to lemmas. An ending suggests one reading for each part of speech.
pub(super) fn analyses(lexicon: &[(String, Reading)]) -> Paradigms {
    let pairs =
        lexicon.iter().map(|(form, reading)| (form.as_str(), reading.lemma.as_str(), reading));
    paradigms(pairs, |edit| (edit.tag, Morph::default()))
}

/// From lemmas to forms. An ending suggests one form for each set of features.
pub(super) fn inflections(lexicon: &[(String, Reading)]) -> Paradigms {
    let pairs =
        lexicon.iter().map(|(form, reading)| (reading.lemma.as_str(), form.as_str(), reading));
    paradigms(pairs, |edit| (edit.tag, edit.morph))
}

fn paradigms<'a>(
    pairs: impl Iterator<Item = (&'a str, &'a str, &'a Reading)>,
    slot: fn(&Edit) -> (Pos, Morph),
) -> Paradigms {
    let mut words: BTreeMap<&str, Vec<Edit>> = BTreeMap::new();
    let mut counts: BTreeMap<&str, BTreeMap<Edit, usize>> = BTreeMap::new();
    for (from, to, reading) in pairs {
        let shared: usize = from
            .chars()
            .zip(to.chars())
            .take_while(|(a, b)| a == b)
            .map(|(a, _)| a.len_utf8())
            .sum();
        let strip = from.len() - shared;
        let edit = Edit {
            strip: strip as u8,
            append: to[shared..].to_owned(),
            tag: reading.tag,
            morph: reading.morph,
        };
        if edit.tag.is_content() && edit.tag != Pos::Propn {
            for ending in endings(from).filter(|ending| ending.len() >= strip) {
                *counts.entry(ending).or_default().entry(edit.clone()).or_default() += 1;
            }
        }
        words.entry(from).or_default().push(edit);
    }

    let mut numbers: BTreeMap<Vec<Edit>, u64> = BTreeMap::new();
    let mut edits = Vec::new();
    let mut number = |paradigm: Vec<Edit>| {
        *numbers.entry(paradigm).or_insert_with_key(|paradigm| {
            edits.push(paradigm.clone());
            edits.len() as u64 - 1
        })
    };
    let words = word_map(
        words.into_iter().map(|(word, paradigm)| (word, number(in_slot_order(paradigm, slot)))),
    );
    let usual = counts.into_iter().map(|(ending, counts)| (ending, usual_edits(counts, slot)));
    let endings = word_map(
        usual.filter(|(_, edits)| !edits.is_empty()).map(|(ending, edits)| (ending, number(edits))),
    );
    Paradigms { words, endings, edits }
}

/// A long paradigm is put in a fixed order, so that regular verbs share one. Rivals for the same
/// slot stay likeliest first.
fn in_slot_order(mut paradigm: Vec<Edit>, slot: fn(&Edit) -> (Pos, Morph)) -> Vec<Edit> {
    if paradigm.len() > 16 {
        paradigm.sort_by_key(slot);
    }
    paradigm
}

fn usual_edits(counts: BTreeMap<Edit, usize>, slot: fn(&Edit) -> (Pos, Morph)) -> Vec<Edit> {
    let mut edits: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= EVIDENCE).collect();
    edits.sort_by_key(|(edit, count)| (slot(edit), Reverse(*count)));
    edits.dedup_by_key(|(edit, _)| slot(edit));
    edits.into_iter().map(|(edit, _)| edit).collect()
}
