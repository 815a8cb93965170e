//! Measurements that need no raters. Each takes the first line of every offer, and has a row for
//! each system.

mod overlap;
mod vocabulary;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashSet},
};

use itertools::Itertools;
use quipdesk_lang::Lang;

use crate::{Cell, Error, Estimate, Offer, Rate, Row, Table, statistics::mean};
use overlap::Overlaps;
use vocabulary::{Vocabulary, words};

pub(crate) const MOST_CONTEXTS: usize = 50_000;
/// The Jaccard index from which a line is another with a word or two changed.
const NEAR_COPY: f64 = 0.6;
const LONGEST_PHRASE: usize = 4;

/// The satire paper's normalised Jaccard index: how many times more a line shares with its own
/// context than with the average one.
pub fn relevance(offers: &[Offer], lang: Lang) -> Result<Table, Error> {
    let vocabulary = Vocabulary::of(lang);
    let row = |(name, offers): (&str, Vec<&Offer>)| {
        if offers.len() > MOST_CONTEXTS {
            return Err(Error::TooManyContexts);
        }
        let contexts: Overlaps = offers.iter().map(|o| vocabulary.stems(&o.story)).collect();
        let scores = offers.iter().enumerate().filter_map(|(own, offer)| {
            let jaccards = contexts.jaccards(&vocabulary.stems(offer.lines.first()?));
            let usual = mean(jaccards.iter().copied())?;
            Some(if usual > 0.0 { jaccards[own] / usual } else { 0.0 })
        });
        let scores = scores.collect_vec();
        Ok(Row::of_system(name)
            .with("Relevance", Estimate::mean(&scores))
            .with("Lines", scores.len())
            .with("Contexts", offers.len()))
    };
    Ok(Table {
        title: "Relevance".into(),
        note: "A line's Jaccard index with its own context, over its mean with all of them: 1 is chance.",
        rows: by_system(offers).map(row).try_collect()?,
    })
}

/// How far lines are from the nearest that a model was trained on.
pub fn novelty(offers: &[Offer], training: &[Offer]) -> Table {
    let training = training.iter().flat_map(|offer| &offer.lines).map(|l| words(l)).collect_vec();
    let known: Overlaps = training.iter().map(|line| line.iter().cloned().collect()).collect();
    let copies: HashSet<_> = training.iter().collect();
    let trigrams: HashSet<_> = training.iter().flat_map(|line| line.windows(3)).collect();
    let row = |(name, lines): (&str, Vec<Vec<String>>)| {
        let jaccards = lines.iter().map(|line| known.jaccards(&line.iter().cloned().collect()));
        let nearest = jaccards.map(|all| all.into_iter().fold(0.0, f64::max)).collect_vec();
        let is_new = lines.iter().flat_map(|line| line.windows(3)).map(|t| !trigrams.contains(t));
        Row::of_system(name)
            .with("Novelty", Estimate::mean(&nearest.iter().map(|near| 1.0 - near).collect_vec()))
            .with("Copies", Rate::of(lines.iter().map(|line| copies.contains(line))))
            .with("Near copies", Rate::of(nearest.iter().map(|&near| near >= NEAR_COPY)))
            .with("New trigrams", mean(is_new.map(f64::from)).map(Cell::Share))
    };
    Table {
        title: "Novelty".into(),
        note: "1 less the Jaccard index with the nearest training line. From 0.6 that index is a near copy.",
        rows: first_lines(offers).map(row).collect(),
    }
}

/// How much lines differ from one another.
pub fn variety(offers: &[Offer]) -> Table {
    let row = |(name, lines): (&str, Vec<Vec<String>>)| {
        let grams = |size| lines.iter().flat_map(move |line| line.windows(size));
        let distinct = |distinct: usize, all: usize| {
            (all > 0).then(|| Cell::Share(distinct as f64 / all as f64))
        };
        let openings = lines.iter().counts_by(|line| line.iter().take(2).join(" "));
        let commonest = openings.into_iter().min_by_key(|(words, n)| (Reverse(*n), words.clone()));
        let (opening, hits) = commonest.unzip();
        Row::of_system(name)
            .with("Distinct lines", distinct(lines.iter().unique().count(), lines.len()))
            .with("Distinct words", distinct(grams(1).unique().count(), grams(1).count()))
            .with("Distinct pairs", distinct(grams(2).unique().count(), grams(2).count()))
            .with("Commonest opening", opening.map(Cell::Text))
            .with("Opening share", hits.map(|hits| Rate { hits, trials: lines.len() }))
    };
    Table {
        title: "Variety".into(),
        note: "The distinct shares fall as lines are added, so compare sets of the same size.",
        rows: first_lines(offers).map(row).collect(),
    }
}

/// The `count` phrases that each system leans on most.
pub fn stock_phrases(offers: &[Offer], lang: Lang, count: usize) -> Table {
    let vocabulary = Vocabulary::of(lang);
    let rows = |(name, lines): (&str, Vec<Vec<String>>)| {
        let row = |(phrase, holders): (&[String], BTreeSet<usize>)| {
            Row::of_system(name)
                .with("Phrase", Cell::Text(phrase.join(" ")))
                .with("Share", Rate { hits: holders.len(), trials: lines.len() })
        };
        commonest_phrases(&lines, &vocabulary, count).into_iter().map(row).collect_vec()
    };
    Table {
        title: "Stock phrases".into(),
        note: "The share of lines that hold each repeated phrase of two to four words.",
        rows: first_lines(offers).flat_map(rows).collect(),
    }
}

/// Each phrase with the lines that hold it. One that mostly occurs as part of a commoner one, as
/// "idea how" does of "no idea", is passed over.
fn commonest_phrases<'a>(
    lines: &'a [Vec<String>],
    vocabulary: &Vocabulary,
    count: usize,
) -> Vec<(&'a [String], BTreeSet<usize>)> {
    let mut holders = BTreeMap::<_, BTreeSet<_>>::new();
    for (at, line) in lines.iter().enumerate() {
        let phrases = (2..=LONGEST_PHRASE).flat_map(|size| line.windows(size));
        for phrase in phrases.filter(|words| !words.iter().all(|w| vocabulary.is_stop_word(w))) {
            holders.entry(phrase).or_default().insert(at);
        }
    }
    let repeated = holders.into_iter().filter(|(_, lines)| lines.len() > 1);
    let mut chosen: Vec<(&[String], BTreeSet<usize>)> = Vec::new();
    for (phrase, lines) in repeated.sorted_by_key(|(phrase, of)| Reverse((of.len(), phrase.len())))
    {
        if chosen.len() == count {
            break;
        }
        let is_echo = chosen.iter().any(|(other, theirs)| {
            phrase.iter().any(|word| other.contains(word))
                && 2 * lines.intersection(theirs).count() > lines.len()
        });
        if !is_echo {
            chosen.push((phrase, lines));
        }
    }
    chosen
}

fn by_system(offers: &[Offer]) -> impl Iterator<Item = (&str, Vec<&Offer>)> {
    let names = offers.iter().map(|offer| offer.system.as_str()).unique();
    names.map(move |name| (name, offers.iter().filter(|offer| offer.system == name).collect()))
}

/// The words of each system's first lines.
fn first_lines(offers: &[Offer]) -> impl Iterator<Item = (&str, Vec<Vec<String>>)> {
    by_system(offers).map(|(name, offers)| {
        (name, offers.iter().filter_map(|offer| Some(words(offer.lines.first()?))).collect())
    })
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::design::tests::offers;

    fn lines(lines: &[&str]) -> Vec<Offer> {
        lines.iter().flat_map(|&line| offers(&[("x", "", &[line, "a later line"])])).collect()
    }

    fn first_row(table: Table) -> Value {
        table.objects().next().unwrap()
    }

    #[test]
    fn relevance_compares_stems_and_counts_a_stranger_as_zero() {
        let offers = offers(&[
            ("x", "The banks are failing", &["A bank fails"]),
            ("x", "Rain on the farms", &["Nothing of the kind"]),
            ("x", "Cheese", &[]),
        ]);
        let row = first_row(relevance(&offers, Lang::En).unwrap());
        assert_eq!([&row["relevance"], &row["lines"]], [1.5, 2.0]);
    }

    #[test]
    fn a_copy_is_found_whatever_its_format() {
        let training = lines(&["Nation’s dogs demand answers now"]);
        let written =
            ["NATION'S DOGS DEMAND ANSWERS NOW!", "nation's cats demand answers now", "Pão"];
        let row = first_row(novelty(&lines(&written), &training));
        assert_eq!([&row["copies_hits"], &row["near_copies_hits"]], [1, 2]);
        assert_eq!(row["new_trigrams"], 2.0 / 6.0);
    }

    #[test]
    fn habits_are_named_once() {
        let offers = lines(&[
            "Area man has no idea how to stop",
            "Area Man with no idea how it ends",
            "Senate has no idea of the cost",
            "End of the road",
        ]);
        let row = first_row(variety(&offers));
        assert!(row["commonest_opening"] == "area man" && row["opening_share"] == 0.5, "{row}");
        let phrases = stock_phrases(&offers, Lang::En, 5).objects().collect_vec();
        assert_eq!(phrases.iter().map(|row| &row["phrase"]).collect_vec(), ["no idea", "area man"]);
    }
}
