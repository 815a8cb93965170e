//! The headlines that a site has already run.

use quipdesk_ingest::Source;
use quipdesk_lang::Lang;
use rustc_hash::FxHashMap;

use crate::{Result, terms::Terms, train::read_headlines};

/// The Jaccard index of content words from which a reader would notice the likeness.
const CLOSE: f32 = 0.5;

/// A site's own headlines, to warn of a line that repeats one.
#[derive(Default)]
pub struct Archive {
    /// Each with its number of different content words.
    headlines: Vec<(String, usize)>,
    /// The headlines that use each word.
    uses: FxHashMap<String, Vec<u32>>,
}

impl Archive {
    /// Reads a list of headlines, or a table with a column of them.
    pub fn read(source: &Source) -> Result<Self> {
        Ok(read_headlines(source)?.into_iter().collect())
    }

    /// The headline most like a line, if any is close.
    pub(crate) fn closest(&self, line: &Terms) -> Option<&str> {
        let keys = line.keys();
        let mut shared = FxHashMap::<u32, usize>::default();
        for &index in keys.iter().filter_map(|&key| self.uses.get(key)).flatten() {
            *shared.entry(index).or_default() += 1;
        }
        let overlaps = shared.into_iter().map(|(index, shared)| {
            let (headline, own) = &self.headlines[index as usize];
            (shared as f32 / (own + keys.len() - shared) as f32, headline.as_str())
        });
        let close = overlaps.filter(|&(overlap, _)| overlap >= CLOSE);
        close.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1))).map(|(_, headline)| headline)
    }
}

impl FromIterator<String> for Archive {
    fn from_iter<I: IntoIterator<Item = String>>(headlines: I) -> Self {
        let mut archive = Self::default();
        for (index, headline) in (0..).zip(headlines) {
            let lang = quipdesk_lang::detect(&headline).unwrap_or(Lang::En);
            let terms = Terms::of(lang.language(), &headline);
            let keys = terms.keys();
            keys.iter().for_each(|&key| archive.uses.entry(key.into()).or_default().push(index));
            archive.headlines.push((headline, keys.len()));
        }
        archive
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_closest_headline_and_none_for_a_fresh_line() {
        let run = ["Council Hails Pothole As Lake", "Council Hails Potholes As Urban Lakes"];
        let archive: Archive = run.map(String::from).into_iter().collect();
        let closest = |line| archive.closest(&Terms::of(Lang::En.language(), line));
        assert_eq!(closest("Mayor hails pothole as urban lake"), Some(run[1]));
        assert_eq!(closest("Council loses pothole in the post"), None);
    }
}
