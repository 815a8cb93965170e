//! The Jaccard index of one set of words with each of many.

use std::collections::{HashMap, HashSet};

pub type Words = HashSet<String>;

/// Sets of words, filed under each word.
#[derive(Default)]
pub struct Overlaps {
    holders: HashMap<String, Vec<usize>>,
    sizes: Vec<u32>,
}

impl FromIterator<Words> for Overlaps {
    fn from_iter<I: IntoIterator<Item = Words>>(sets: I) -> Self {
        let mut overlaps = Self::default();
        for (at, set) in sets.into_iter().enumerate() {
            overlaps.sizes.push(set.len() as u32);
            set.into_iter().for_each(|word| overlaps.holders.entry(word).or_default().push(at));
        }
        overlaps
    }
}

impl Overlaps {
    /// An index for each set, in their order.
    pub fn jaccards(&self, words: &Words) -> Vec<f64> {
        let mut shared = vec![0; self.sizes.len()];
        let holders = words.iter().filter_map(|word| self.holders.get(word));
        holders.flatten().for_each(|&at| shared[at] += 1);
        let jaccard = |(&shared, size): (&u32, &u32)| {
            f64::from(shared) / f64::from((size + words.len() as u32 - shared).max(1))
        };
        shared.iter().zip(&self.sizes).map(jaccard).collect()
    }
}
