//! Similarity by shared words: Jaccard, word counts and TF-IDF.

use std::collections::{BTreeMap, BTreeSet};

use quipdesk_lang::plain_words;
use rkyv::{Archive, Serialize};

use crate::candidate::best;

/// A way to compare the words of two texts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Surface {
    Jaccard,
    Count,
    Tfidf,
}

/// The words of every expression, and the expressions of every word.
#[derive(Archive, Serialize)]
pub(crate) struct TermIndex {
    /// In alphabetical order.
    words: Vec<String>,
    postings: Vec<Vec<u32>>,
    /// Each expression's words and their counts.
    documents: Vec<Vec<(u32, u8)>>,
}

fn counted(text: &str) -> BTreeMap<String, u8> {
    let mut counts = BTreeMap::new();
    for word in plain_words(text) {
        let count: &mut u8 = counts.entry(word).or_default();
        *count = count.saturating_add(1);
    }
    counts
}

impl TermIndex {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let texts: Vec<_> = texts.map(counted).collect();
        let mut postings: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
        for (document, counts) in (0..).zip(&texts) {
            counts.keys().for_each(|word| postings.entry(word).or_default().push(document));
        }
        let (words, postings): (Vec<String>, _) =
            postings.into_iter().map(|(word, list)| (word.to_owned(), list)).unzip();
        let numbered = |(word, &count): (&String, &u8)| {
            (words.partition_point(|other| other < word) as u32, count)
        };
        let documents = texts.iter().map(|counts| counts.iter().map(numbered).collect()).collect();
        Self { words, postings, documents }
    }
}

impl ArchivedTermIndex {
    fn number(&self, word: &str) -> Option<usize> {
        self.words.binary_search_by(|other| other.as_str().cmp(word)).ok()
    }

    fn frequency(&self, word: &str) -> usize {
        self.number(word).map_or(0, |word| self.postings[word].len())
    }

    /// A word's smoothed inverse document frequency among the expressions.
    pub fn idf(&self, word: &str) -> f32 {
        idf(self.frequency(word), self.documents.len()) as f32
    }

    /// The `count` expressions that are most like the headline, of those that share a word with it.
    pub fn rank(&self, measure: Surface, headline: &str, count: usize) -> Vec<(usize, f32)> {
        let query = Query::new(self, measure, headline);
        let lists = query
            .weights
            .keys()
            .filter_map(|word| self.number(word))
            .map(|word| self.postings[word].iter());
        let sharing: BTreeSet<usize> =
            lists.flatten().map(|document| document.to_native() as usize).collect();
        let scored = sharing.into_iter().map(|document| {
            let words =
                self.documents[document].iter().map(|pair| (pair.0.to_native() as usize, pair.1));
            (
                document,
                query.similarity(words.map(|(word, count)| {
                    (self.words[word].as_str(), count, self.postings[word].len())
                })),
            )
        });
        best(count, scored)
    }

    /// The TF-IDF cosine between the headline and each line.
    pub fn compare(&self, headline: &str, lines: &[String]) -> Vec<f32> {
        let query = Query::new(self, Surface::Tfidf, headline);
        let score = |line: &String| {
            query.similarity(
                counted(line)
                    .iter()
                    .map(|(word, &count)| (word.as_str(), count, self.frequency(word))),
            )
        };
        lines.iter().map(score).collect()
    }
}

fn idf(frequency: usize, documents: usize) -> f64 {
    ((1 + documents) as f64 / (1 + frequency) as f64).ln() + 1.0
}

/// A headline, weighted. As in the paper's code, it counts as one more document, and the two vector
/// measures ignore words of one letter.
struct Query {
    measure: Surface,
    documents: usize,
    weights: BTreeMap<String, f64>,
}

impl Query {
    fn new(index: &ArchivedTermIndex, measure: Surface, headline: &str) -> Self {
        let mut query =
            Self { measure, documents: index.documents.len() + 1, weights: BTreeMap::new() };
        for (word, count) in counted(headline) {
            let weight = query.weight(&word, count, index.frequency(&word) + 1);
            query.weights.extend((weight > 0.0).then_some((word, weight)));
        }
        query
    }

    fn weight(&self, word: &str, count: u8, frequency: usize) -> f64 {
        match self.measure {
            Surface::Jaccard => 1.0,
            _ if word.chars().nth(1).is_none() => 0.0,
            Surface::Count => f64::from(count),
            Surface::Tfidf => f64::from(count) * idf(frequency, self.documents),
        }
    }

    /// Takes each word of a text with its count there and its document frequency.
    fn similarity<'a>(&self, words: impl Iterator<Item = (&'a str, u8, usize)>) -> f32 {
        let (mut shared, mut theirs) = (0.0, 0.0);
        for (word, count, frequency) in words {
            let ours = self.weights.get(word);
            let weight = self.weight(word, count, frequency + usize::from(ours.is_some()));
            shared += weight * ours.unwrap_or(&0.0);
            theirs += weight * weight;
        }
        let ours: f64 = self.weights.values().map(|weight| weight * weight).sum();
        let scale = if self.measure == Surface::Jaccard {
            ours + theirs - shared
        } else {
            (ours * theirs).sqrt()
        };
        (shared / scale.max(f64::MIN_POSITIVE)) as f32
    }
}

#[cfg(test)]
mod tests {
    use quipdesk_lang::Lang;

    use super::Surface::*;
    use crate::{Bank, Expression};

    #[test]
    fn scores_follow_the_definitions_and_ties_go_to_the_first() {
        let texts = ["o pão e o vinho", "mais pão", "Mais sal!", "nada"]
            .map(|text| Expression::new(text).unwrap());
        let bank = Bank::new(Lang::Pt, &texts);
        let rank = |measure, headline| bank.contents.index.rank(measure, headline, 9);
        assert_eq!(rank(Jaccard, "O pão sobe"), [(0, 0.4), (1, 0.25)]);
        assert_eq!(rank(Count, "O pão sobe"), [(0, 0.5), (1, 0.5)]);
        // With five documents, idf is 1 + ln(6/4) for "pão", 1 + ln(6/3) for "mais", 1 + ln(6/2) else.
        let [(first, score), (second, _)] = rank(Tfidf, "O pão sobe")[..] else { panic!() };
        assert_eq!((first, second), (1, 0));
        assert!((score - 0.355_41).abs() < 1e-4, "{score}");
    }
}
