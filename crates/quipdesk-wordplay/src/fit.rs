//! Measures how well each expression of the bank, unchanged, fits a story.

use quipdesk_lang::Direction;

use crate::{
    Bank, Situation,
    bank::{ArchivedBag, ArchivedEntry},
    gist::Gist,
    keyword::Keyword,
    models::ArchivedModels,
};

/// The number of features in a fit. Each lies between -1 and 1.
pub const FIT_FEATURES: usize = 31;

/// How one term of the bank bears on the story.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bearing {
    /// Its cosine with the closest keyword, discounted if that keyword is minor.
    pub near: f32,
    /// That keyword.
    pub keyword: u8,
    /// Its cosine with the story as a whole.
    pub central: f32,
    /// The salience of the keyword that it is, if it is one, weighted by its rarity.
    pub exact: f32,
}

/// How a bag of terms bears on the story.
#[derive(Clone, Copy, Default)]
struct Match {
    near: f32,
    /// The nearness of the best term that points to another keyword.
    second: f32,
    central: f32,
    exact: f32,
    /// The cosine of its most central term.
    peak: f32,
}

/// A story set against every term of a bank.
pub(crate) struct Survey<'a> {
    pub bank: &'a Bank,
    pub gist: Gist,
    pub bearings: Vec<Bearing>,
}

impl<'a> Survey<'a> {
    pub fn new(bank: &'a Bank, gist: Gist) -> Self {
        let vectors = bank.lang.language().vectors();
        let known = (0..).zip(&gist.keywords).filter_map(|(index, keyword)| {
            Some((index, keyword.row?, 0.5 + 0.5 * keyword.salience))
        });
        let known: Vec<(u8, Direction, f32)> =
            known.map(|(index, row, weight)| (index, vectors.direction(row), weight)).collect();
        let bearings = bank.contents.terms.iter().map(|term| {
            let mut bearing = Bearing::default();
            if let Some(row) = term.row() {
                bearing.central = vectors.cosine(row, &gist.direction);
                for (index, keyword, weight) in &known {
                    let near = weight * vectors.cosine(row, keyword);
                    if near > bearing.near {
                        (bearing.near, bearing.keyword) = (near, *index);
                    }
                }
            }
            if let Some(index) =
                gist.keywords.iter().position(|keyword| term.lemma == keyword.lemma)
            {
                let salience = gist.keywords[index].salience;
                bearing.exact = (0.3 + 0.7 * salience) * (0.3 + 0.7 * term.rarity.to_native());
                (bearing.near, bearing.keyword) =
                    (bearing.near.max(0.4 + 0.4 * salience), index as u8);
            }
            bearing
        });
        Self { bank, bearings: bearings.collect(), gist }
    }

    /// The term of a bag that is nearest to the story.
    pub fn nearest(&self, bag: &ArchivedBag) -> Option<(&'a str, Bearing, &Keyword)> {
        let term =
            bag.terms().max_by(|&a, &b| self.bearings[a].near.total_cmp(&self.bearings[b].near))?;
        let bearing = self.bearings[term];
        Some((
            &self.bank.contents.terms[term].lemma,
            bearing,
            &self.gist.keywords[usize::from(bearing.keyword)],
        ))
    }

    /// The likeliest of an entry's situations, and its chance.
    pub fn situation(&self, entry: &ArchivedEntry) -> Option<(Situation, f32)> {
        let chances = entry
            .situations
            .iter()
            .map(|&situation| (situation, self.gist.situations[situation as usize]));
        chances.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn matched(&self, bag: &ArchivedBag) -> Match {
        let (mut found, mut keyword) = (Match::default(), u8::MAX);
        for bearing in bag.terms().map(|term| &self.bearings[term]) {
            if bearing.keyword != keyword {
                found.second = found.second.max(found.near.min(bearing.near));
            }
            if bearing.near > found.near {
                (found.near, keyword) = (bearing.near, bearing.keyword);
            }
            found.central += bearing.central;
            found.exact += bearing.exact;
            found.peak = found.peak.max(bearing.central);
        }
        Match {
            central: found.central * bag.scale.to_native(),
            exact: (found.exact / 1.5).min(1.0),
            ..found
        }
    }

    pub fn features(&self, entry: &ArchivedEntry) -> [f32; FIT_FEATURES] {
        let [literal, subjects, cues, gloss] =
            [&entry.literal, &entry.subjects, &entry.cues, &entry.gloss]
                .map(|bag| self.matched(bag));
        let chance = |situation: &Situation| self.gist.situations[*situation as usize];
        let situation = self.situation(entry).map_or(0.0, |(_, chance)| chance.sqrt());
        let image = literal.near.max(subjects.near);
        [
            literal.near * literal.near,
            literal.second,
            literal.central,
            literal.exact,
            literal.peak,
            subjects.near * subjects.near,
            subjects.second,
            subjects.central,
            subjects.exact,
            subjects.peak,
            cues.near * cues.near,
            cues.second,
            cues.central,
            cues.exact,
            gloss.near * gloss.near,
            gloss.central,
            gloss.exact,
            situation,
            entry.situations.first().map_or(0.0, |first| chance(first).sqrt()),
            entry.situations.iter().map(chance).sum::<f32>().min(1.0),
            f32::from(entry.situations.is_empty()),
            f32::from(entry.tone) * self.gist.tone,
            f32::from(entry.tone),
            image * image * situation,
            image * cues.near,
            literal.near * subjects.near,
            f32::from(entry.fame) / 5.0,
            f32::from(entry.is_title),
            f32::from(entry.region.is_some()),
            entry.sentence.words.len().min(12) as f32 / 12.0,
            f32::from(entry.subjects.terms.is_empty()),
        ]
    }

    /// How strongly an editor would be drawn to an entry for this story, as a logit.
    pub fn pull(&self, entry: &ArchivedEntry, models: &ArchivedModels) -> Pull {
        let features = self.features(entry).into_iter().zip(models.fit.iter());
        let (taste, appeal) =
            models.appeal(entry.key.to_native()).map_or((0.0, 0.0), |(row, appeal)| {
                (
                    models.tastes.cosine(row, &self.gist.direction) * models.tastes.length(row),
                    appeal,
                )
            });
        Pull { described: features.map(|(x, weight)| x * weight.to_native()).sum(), taste, appeal }
    }
}

/// The parts of an entry's pull.
#[derive(Clone, Copy)]
pub(crate) struct Pull {
    /// From what the bank says of it.
    pub described: f32,
    /// From the stories that it has been picked for.
    pub taste: f32,
    /// From how often it is picked at all.
    pub appeal: f32,
}

impl Pull {
    pub fn total(self) -> f32 {
        self.described + self.taste + self.appeal
    }
}
