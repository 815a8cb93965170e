//! The default method: gathers candidates of every kind from the whole bank, and ranks them.

use std::rc::Rc;

use quipdesk_core::Assignment;

use crate::{
    Bank, Error, Method,
    bank::ArchivedEntry,
    candidate::{Candidate, best},
    fit::{Pull, Survey},
    gist::Gist,
    keyword::Keyword,
    models::ArchivedModels,
    paper::{Adapter, Surface},
    pun, signals,
};

/// An expression's imagery belongs to the story when one of its words is this near.
pub(crate) const HOOKED: f32 = 0.55;

/// How many candidates of each kind reach the ranker for a list of five.
const UNCHANGED: usize = 100;
const PUNS: usize = 150;
/// The best-fitting entries, which the paper's methods then try to adapt.
const ADAPTED: usize = 8;

/// One story's search of a bank.
pub(crate) struct Search<'a> {
    pub survey: Survey<'a>,
    assignment: &'a Assignment<'a>,
    models: &'a ArchivedModels,
    /// `None` for an entry that the brief rules out.
    pulls: Vec<Option<Pull>>,
    bar: f32,
}

impl<'a> Search<'a> {
    pub fn new(
        bank: &'a Bank,
        models: &'a ArchivedModels,
        assignment: &'a Assignment,
    ) -> Result<Self, Error> {
        let survey = Survey::new(bank, Gist::read(assignment, models).ok_or(Error::NoUsableWord)?);
        let entries = bank.contents.entries.iter();
        let pulls: Vec<_> = entries
            .map(|entry| entry.suits(assignment).then(|| survey.pull(entry, models)))
            .collect();
        let bar = pulls.iter().flatten().map(|pull| pull.total().exp()).sum::<f32>().ln();
        // A short list has no competition, which must not make its entries look outstanding.
        Ok(Self { survey, assignment, models, pulls, bar: bar.max(models.least_bar.to_native()) })
    }

    /// The candidates of one method, or of all for [`Method::Best`], for a list `breadth` times as
    /// long as usual.
    pub fn candidates(&self, method: Method, adapter: &Adapter, breadth: usize) -> Vec<Candidate> {
        let pull = |entry: usize| self.pulls[entry].map(Pull::total);
        let entry = |entry: usize| self.survey.bank.entry(entry);
        let fitting = |count: usize, keep: &dyn Fn(&ArchivedEntry) -> bool| {
            let kept = (0..self.pulls.len()).filter(|&index| keep(entry(index)));
            best(count, kept.filter_map(|index| Some((index, pull(index)?))))
                .into_iter()
                .map(|(index, _)| index)
        };
        let unchanged = |keep| fitting(UNCHANGED * breadth, keep);
        let puns = || pun::puns(&self.survey, self.models, PUNS * breadth, pull);
        match method {
            Method::Sound => puns(),
            Method::Hook => unchanged(&|entry| self.is_hooked(entry))
                .map(|entry| Candidate::unchanged(entry, method))
                .collect(),
            Method::Meaning => {
                let means_it =
                    |entry: &ArchivedEntry| !entry.meaning.is_empty() && !self.is_hooked(entry);
                unchanged(&means_it).map(|entry| Candidate::unchanged(entry, method)).collect()
            }
            _ => {
                let fitting: Vec<usize> = unchanged(&|_| true).collect();
                let mut candidates: Vec<_> = fitting
                    .iter()
                    .map(|&index| Candidate::unchanged(index, self.link(entry(index))))
                    .collect();
                let recommended = self.survey.bank.contents.index.rank(
                    Surface::Tfidf,
                    &self.assignment.story.headline,
                    3,
                );
                let missed = recommended
                    .into_iter()
                    .map(|(entry, _)| entry)
                    .filter(|entry| pull(*entry).is_some() && !fitting.contains(entry));
                candidates.extend(missed.map(|entry| Candidate::unchanged(entry, Method::Tfidf)));
                candidates.extend(puns());
                candidates.extend(
                    self.adaptations(adapter, &fitting[..fitting.len().min(ADAPTED * breadth)]),
                );
                candidates
            }
        }
    }

    /// The paper's adaptations, given the story's subject in place of its rarest words.
    fn adaptations(&self, adapter: &Adapter, entries: &[usize]) -> Vec<Candidate> {
        let keywords: Vec<_> = self
            .survey
            .gist
            .keywords
            .iter()
            .take(3)
            .map(|keyword| Rc::new(self.whole(keyword)))
            .collect();
        let mut candidates = Vec::new();
        for (rank, &entry) in entries.iter().enumerate() {
            let slots = adapter.open_words(entry);
            candidates
                .extend(slots.iter().flat_map(|&at| adapter.substitutions(entry, at, &keywords)));
            if let [first, second, ..] = &keywords[..] {
                candidates.extend(adapter.vecdiff(entry, first, second));
            }
            // An analogy searches the whole vocabulary, so only the best entry gets one.
            candidates.extend((rank == 0).then(|| adapter.analogy(entry, &keywords[0])).flatten());
        }
        adapter.keep_recognisable(&mut candidates);
        candidates
    }

    /// A pun can play on one part of a name, but anything else needs all of it.
    fn whole(&self, keyword: &Keyword) -> Keyword {
        let (language, headline) = (self.assignment.language(), &self.assignment.headline);
        let mut names = language.names(headline).into_iter();
        let name = names.find(|name| {
            headline.words[name.clone()].iter().any(|word| word.lemma == keyword.lemma)
        });
        name.map_or_else(
            || keyword.clone(),
            |name| Keyword::new(language, headline, name, keyword.salience),
        )
    }

    fn is_hooked(&self, entry: &ArchivedEntry) -> bool {
        let mut nearest = [&entry.literal, &entry.subjects]
            .into_iter()
            .filter_map(|bag| self.survey.nearest(bag));
        nearest.any(|(_, bearing, _)| bearing.near >= HOOKED)
    }

    /// The method that best accounts for an unchanged entry.
    fn link(&self, entry: &ArchivedEntry) -> Method {
        match (self.is_hooked(entry), entry.meaning.is_empty() && entry.situations.is_empty()) {
            (true, _) => Method::Hook,
            (false, false) => Method::Meaning,
            (false, true) => Method::Vectors,
        }
    }

    pub fn signals(&self, candidate: &Candidate) -> Vec<f32> {
        let pull =
            self.pulls[candidate.entry].expect("candidates come from entries that suit the brief");
        signals::signals(&self.survey, self.models, candidate, pull, self.bar)
    }

    /// The candidates, best first, each with the chance that it is usable.
    pub fn rank(&self, candidates: Vec<Candidate>) -> Vec<(Candidate, f32)> {
        let scored = candidates.into_iter().map(|candidate| {
            let score = self.models.ranker.chance(&self.signals(&candidate));
            (candidate, score)
        });
        best(usize::MAX, scored)
    }
}
