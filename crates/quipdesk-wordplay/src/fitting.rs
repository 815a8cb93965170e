//! What the fitting scripts need to see of the default method. Not a stable interface.

use quipdesk_core::{Assignment, Suggestion};

use crate::{Bank, Error, Method, fit::Survey, gist::Gist, paper::Adapter, search::Search, writer};
pub use crate::{
    bank::key,
    fit::FIT_FEATURES,
    gist::salience_inputs,
    models::{ArchivedModels, Models},
};

/// The story's direction, and the features of each entry's fit. Needs only the models that read a
/// story.
pub fn fits(
    bank: &Bank,
    models: &ArchivedModels,
    assignment: &Assignment,
) -> Option<(Vec<f32>, Vec<[f32; FIT_FEATURES]>)> {
    let survey = Survey::new(bank, Gist::read(assignment, models)?);
    Some((
        survey.gist.direction.values(),
        bank.contents.entries.iter().map(|entry| survey.features(entry)).collect(),
    ))
}

/// The default method's candidates, unranked, each with the ranker's inputs.
pub fn candidates(
    bank: &Bank,
    models: &ArchivedModels,
    assignment: &Assignment,
    breadth: usize,
) -> Result<Vec<(Suggestion, Vec<f32>)>, Error> {
    let search = Search::new(bank, models, assignment)?;
    let adapter = Adapter { bank, vectors: assignment.language().vectors() };
    let candidates = search.candidates(Method::Best, &adapter, breadth).into_iter();
    let described = candidates.filter_map(|candidate| {
        Some((
            writer::suggestion(bank, assignment, Some(&search.survey), &candidate, 0.0)?,
            search.signals(&candidate),
        ))
    });
    Ok(described.collect())
}

/// An entry's text, the vector rows of its four bags, and its situations.
pub type Description<'a> = (&'a str, [Vec<u32>; 4], Vec<u8>);

/// What each entry's taste is first guessed from.
pub fn descriptions(bank: &Bank) -> Vec<Description<'_>> {
    let described = bank.contents.entries.iter().map(|entry| {
        let bags = [&entry.literal, &entry.subjects, &entry.cues, &entry.gloss];
        let rows = bags
            .map(|bag| bag.terms().filter_map(|term| bank.contents.terms[term].row()).collect());
        (
            entry.sentence.text.as_str(),
            rows,
            entry.situations.iter().map(|&situation| situation as u8).collect(),
        )
    });
    described.collect()
}
