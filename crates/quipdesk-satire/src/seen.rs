//! Knows a headline again, or one that differs by a word, without holding any text.

use std::collections::BTreeSet;

use quipdesk_lang::{
    Lang,
    pack::{Format, Pack},
    plain_words,
};
use rayon::prelude::*;
use twox_hash::XxHash3_64;

/// A word commoner than this can be added or dropped without making a new headline.
const COMMONEST_ZIPF: f32 = 6.0;
/// A headline with fewer telling words than this is known only by all of them.
const FEWEST_FOR_NEAR_COPY: usize = 6;

/// Hashes of a set of headlines.
#[derive(rkyv::Archive, rkyv::Serialize)]
pub struct Seen {
    /// In order.
    hashes: Vec<u32>,
}

impl Format for Seen {
    const MAGIC: &[u8; 12] = b"quipdesk-see";
    const VERSION: u32 = 1;
}

impl Seen {
    /// Remembers these English headlines.
    pub fn of(headlines: &[&str]) -> Pack<Self> {
        let mut hashes: Vec<u32> =
            headlines.par_iter().flat_map_iter(|text| hashes(text)).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Pack::new(&Self { hashes })
    }
}

impl ArchivedSeen {
    /// Whether a line has the telling words of a known headline, but for one added, dropped or
    /// changed.
    pub(crate) fn has(&self, line: &str) -> bool {
        hashes(line).into_iter().any(|hash| self.hashes.binary_search(&hash.into()).is_ok())
    }
}

/// Of all the telling words together, and of all but each one.
fn hashes(headline: &str) -> Vec<u32> {
    let is_telling = |word: &String| Lang::En.language().zipf(word) <= COMMONEST_ZIPF;
    let words: BTreeSet<String> =
        plain_words(headline).filter(|word| word.len() > 1).filter(is_telling).collect();
    let each: Vec<u32> = words.iter().map(|w| XxHash3_64::oneshot(w.as_bytes()) as u32).collect();
    let all = each.iter().fold(0, |all, word| all ^ word);
    let left_out = each.iter().filter(|_| each.len() >= FEWEST_FOR_NEAR_COPY);
    left_out.map(|word| all ^ word).chain((!each.is_empty()).then_some(all)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_a_headline_through_case_order_and_one_changed_word() {
        let seen = Seen::of(&["Council hails pothole as bold urban lake", "Cat ignores sofa"]);
        for (line, is_known) in [
            ("COUNCIL HAILS THE POTHOLE AS A BOLD URBAN LAKE!", true),
            ("Mayor hails pothole as bold urban lake", true),
            ("Council hails pothole as urban lake", true),
            ("Mayor hails puddle as bold urban lake", false),
            ("The cat ignores a sofa", true),
            ("Dog ignores sofa", false),
            ("", false),
        ] {
            assert_eq!(seen.has(line), is_known, "{line}");
        }
    }
}
