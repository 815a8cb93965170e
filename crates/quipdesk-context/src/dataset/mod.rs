//! Pairs of context and headline, for training a writer.

mod journal;
mod split;

use std::iter;
use std::path::Path;

use jiff::civil::Date;
use quipdesk_core::Story;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::document::digest;
use crate::terms::term_set;
use crate::{Context, Error, Part, Recipe, Synthetic};
use journal::Journal;
pub use split::{Split, split};

/// How a data set is made.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// How each context is composed.
    pub recipe: Recipe,
    /// Fixes the split and the sampled contexts.
    pub seed: u64,
    /// How many more contexts to draw by chance for each training headline. Repeats are dropped.
    pub samples: u64,
    /// Keep the articles for which nothing relevant was found.
    pub keep_empty: bool,
    /// Describes the sources and models. A run resumes only another with the same description.
    pub retrieval: String,
}

/// A row of a data set.
#[derive(Debug, Serialize)]
pub struct Pair<'a> {
    /// Its side.
    pub split: Split,
    /// The synthetic document.
    pub context: &'a str,
    /// The satirical headline.
    pub headline: &'a str,
    /// The article's own identifier.
    pub id: Option<&'a str>,
    /// The article's day.
    pub date: Option<Date>,
    /// Where the context came from.
    pub parts: &'a [Part],
}

/// A data set in the making. What has been [recorded](Self::record) survives an interruption.
pub struct Dataset {
    plan: Plan,
    articles: Vec<Story>,
    /// For each article that is done: its best context and then the sampled ones.
    contexts: Vec<Option<Vec<Synthetic>>>,
    journal: Journal,
}

impl Dataset {
    /// Starts on these articles, less any repeats, or resumes from a journal in `journals`.
    pub fn open(mut articles: Vec<Story>, plan: Plan, journals: &Path) -> Result<Self, Error> {
        let identity = |article: &Story| {
            digest([&article.headline, article.lede(), &format!("{:?}", article.date)])
        };
        let mut seen = FxHashSet::default();
        articles.retain(|article| seen.insert(identity(article)));
        let inputs = digest(articles.iter().map(|article| identity(article).to_le_bytes()));
        let fingerprint = digest([env!("CARGO_PKG_VERSION"), &format!("{plan:?} {inputs}")]);
        let (journal, entries) = Journal::open(journals, fingerprint)?;
        let mut contexts = vec![None; articles.len()];
        for (article, found) in entries.into_iter().filter(|(article, _)| *article < articles.len())
        {
            contexts[article] = Some(found);
        }
        Ok(Self { plan, articles, contexts, journal })
    }

    /// The articles, done or not.
    pub fn articles(&self) -> &[Story] {
        &self.articles
    }

    /// The places in [`articles`](Self::articles) of those that still need a context.
    pub fn pending(&self) -> Vec<usize> {
        (0..self.articles.len()).filter(|&article| self.contexts[article].is_none()).collect()
    }

    /// Takes an article's context. If a source failed, the next run asks for it again.
    ///
    /// # Panics
    ///
    /// If there is no such article.
    pub fn record(&mut self, article: usize, mut context: Context) -> Result<(), Error> {
        // An index that holds the satire itself would give the answer away.
        let headline = term_set(&self.articles[article].headline);
        context.documents.retain(|ranked| term_set(&ranked.document.title) != headline);

        let Plan { recipe, seed, samples, .. } = self.plan;
        let seeds = (0..samples).map(|sample| digest([seed, sample].map(u64::to_le_bytes)));
        let mut found: Vec<Synthetic> = Vec::new();
        for seed in iter::once(recipe.seed).chain(seeds.map(Some)) {
            let synthetic = context.synthetic(Recipe { seed, ..recipe });
            if !found.contains(&synthetic) {
                found.push(synthetic);
            }
        }
        let entry = (article, found);
        if context.failures.is_empty() {
            self.journal.append(&entry)?;
        }
        self.contexts[article] = Some(entry.1);
        Ok(())
    }

    /// How many of the articles that are done have no relevant document.
    pub fn without_context(&self) -> usize {
        self.contexts.iter().flatten().filter(|found| is_empty(found)).count()
    }

    /// The rows of the articles that are done, in input order.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<'_>> {
        let done = self.articles.iter().zip(&self.contexts);
        let kept: Vec<_> = (done.filter_map(|(article, found)| Some((article, found.as_ref()?))))
            .filter(|(_, found)| self.plan.keep_empty || !is_empty(found))
            .collect();
        let headlines: Vec<&str> = kept.iter().map(|(article, _)| &*article.headline).collect();
        let sides = split(&headlines, self.plan.seed);
        kept.into_iter().zip(sides).flat_map(|((article, found), split)| {
            let count = if split == Split::Train { found.len() } else { 1 };
            found.iter().take(count).map(move |synthetic| Pair {
                split,
                context: &synthetic.text,
                headline: &article.headline,
                id: article.id.as_deref(),
                date: article.date,
                parts: &synthetic.parts,
            })
        })
    }

    /// Deletes the journal, once the pairs are safely written.
    pub fn finish(self) -> Result<(), Error> {
        self.journal.remove()
    }
}

fn is_empty(found: &[Synthetic]) -> bool {
    found.iter().all(|synthetic| synthetic.parts.is_empty())
}
