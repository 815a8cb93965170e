//! A seeded split that keeps alike headlines on one side.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::document::digest;
use crate::terms::{TermSet, jaccard, term_set};

const TEST_SHARE: f32 = 0.15;
/// Headlines that share this much of their terms are near-duplicates.
const ALIKE: f32 = 0.6;

/// A side of the split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// 85% of the headlines.
    Train,
    /// The other 15%.
    Test,
}

/// The side of each headline. It depends on the seed, and not on the order of the headlines.
pub fn split(headlines: &[&str], seed: u64) -> Vec<Split> {
    let mut groups = groups(headlines);
    let lot = |&member: &usize| digest([&seed.to_le_bytes()[..], headlines[member].as_bytes()]);
    groups.sort_by_cached_key(|group| group.iter().map(lot).min());
    let mut sides = vec![Split::Train; headlines.len()];
    let mut room = (TEST_SHARE * headlines.len() as f32).round() as usize;
    for group in groups {
        if let Some(left) = room.checked_sub(group.len()) {
            room = left;
            group.into_iter().for_each(|member| sides[member] = Split::Test);
        }
    }
    sides
}

/// Sets of headlines that a chain of near-duplicates connects.
fn groups(headlines: &[&str]) -> Vec<Vec<usize>> {
    let sets: Vec<TermSet> = headlines.iter().map(|headline| term_set(headline)).collect();
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    sets.iter().flatten().for_each(|term| *counts.entry(term).or_default() += 1);

    let mut parents: Vec<usize> = (0..sets.len()).collect();
    let mut holders: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (headline, set) in sets.iter().enumerate() {
        for term in telling_terms(set, &counts) {
            let earlier = holders.entry(term).or_default();
            for &other in earlier.iter() {
                let [ours, theirs] = [headline, other].map(|member| root(&mut parents, member));
                if ours != theirs && jaccard(set, &sets[other]) >= ALIKE {
                    parents[ours] = theirs;
                }
            }
            earlier.push(headline);
        }
    }
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for headline in 0..sets.len() {
        groups.entry(root(&mut parents, headline)).or_default().push(headline);
    }
    groups.into_values().collect()
}

/// The rarest terms: so many that two near-duplicates must have one of them in common. Comparing
/// only such headlines misses none and spares comparing every pair.
fn telling_terms<'a>(set: &'a TermSet, counts: &FxHashMap<&str, usize>) -> Vec<&'a str> {
    let mut terms: Vec<&str> = set.iter().map(String::as_str).collect();
    terms.sort_by_key(|&term| (counts[term], term));
    terms.truncate(set.len() + 1 - (ALIKE * set.len() as f32) as usize);
    if terms.is_empty() { vec![""] } else { terms }
}

fn root(parents: &mut [usize], mut member: usize) -> usize {
    while parents[member] != member {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    member
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_duplicates_never_part() {
        let variants = |n| {
            let headline = format!("Mayor{n} Bans p{n} From q{n} Square");
            [
                format!("REPORT: {headline}!"),
                headline.to_uppercase().replace("BANS", "BAN"),
                headline,
            ]
        };
        let headlines: Vec<String> = (0..40).flat_map(variants).collect();
        let headlines: Vec<&str> = headlines.iter().map(String::as_str).collect();
        for seed in 0..5 {
            let sides = split(&headlines, seed);
            assert_eq!(sides.iter().filter(|&&side| side == Split::Test).count(), 18);
            assert!(sides.chunks(3).all(|sides| sides.iter().all(|&side| side == sides[0])));
            assert_ne!(sides, split(&headlines, seed + 1));
        }
    }

    #[test]
    fn the_order_of_the_input_changes_nothing() {
        let headlines: Vec<String> = (0..50).map(|n| format!("a{n} b{n}")).collect();
        let forwards: Vec<&str> = headlines.iter().map(String::as_str).collect();
        let backwards: Vec<&str> = forwards.iter().rev().copied().collect();
        assert!(split(&forwards, 7).iter().eq(split(&backwards, 7).iter().rev()));
    }

    #[test]
    fn headlines_with_no_terms_stay_together() {
        assert_eq!(groups(&["It Is What It Is", "Pão", "it is what it is"]).len(), 2);
    }
}
