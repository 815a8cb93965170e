//! What a rater said of an item.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::{Design, Error, Form, ItemId, Question};

/// One rater's answers for one item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rating {
    /// The rater's name.
    pub rater: String,
    /// Whether the rater is a model, which a report then says.
    pub is_by_model: bool,
    /// The item.
    pub item: ItemId,
    /// A value for each of the form's questions, as it was given.
    pub answers: Vec<u8>,
}

impl Design {
    /// The items that have fewer raters than were asked for.
    pub fn unfinished(&self, ratings: &[Rating]) -> BTreeSet<ItemId> {
        let counts = ratings.iter().counts_by(|rating| rating.item);
        let is_short = |item: &ItemId| counts.get(item).is_none_or(|&count| count < self.raters);
        self.items.keys().copied().filter(is_short).collect()
    }

    /// Says how far the rating has got, and whether models did any of it.
    pub fn progress(&self, ratings: &[Rating]) -> String {
        let (form, items, count) = (self.form, self.items.len(), ratings.len());
        let raters = ratings.iter().unique_by(|rating| &rating.rater).count();
        let labelled = match ratings.iter().filter(|rating| rating.is_by_model).count() {
            0 => String::new(),
            all if all == count => ", all model-labelled".into(),
            some => format!(", {some} of them model-labelled"),
        };
        let unfinished = match self.unfinished(ratings).len() {
            0 => String::new(),
            short => format!(" Items that still lack raters: {short}."),
        };
        format!(
            "Form: {form}. Items: {items}. Raters: {raters}. Ratings: {count}{labelled}.{unfinished}"
        )
    }
}

impl Form {
    /// Refuses anything but one of the choices for each question.
    pub(crate) fn check(self, answers: &[u8]) -> Result<(), Error> {
        let questions = self.questions();
        if answers.len() != questions.len() {
            return Err(Error::AnswerCount(questions.len()));
        }
        let wrong = questions.iter().zip(answers).find(|(q, answer)| !q.scale().contains(answer));
        wrong.map_or(Ok(()), |(question, answer)| Err(question.off_scale(answer.to_string())))
    }

    /// What an answer counts as. A rater who finds a line incoherent cannot also find it funny.
    pub(crate) fn counted(self, answers: &[u8], question: usize) -> u8 {
        let Question { needs, lowest, .. } = &self.questions()[question];
        let is_void = needs.as_ref().is_some_and(|needed| answers[self.position(needed)] == 0);
        if is_void { *lowest } else { answers[question] }
    }
}

impl Question {
    /// Reads a cell as people and data frames write it: `2`, `2.0`, `yes`, `TRUE`, `não`.
    pub(crate) fn parse(&'static self, cell: &str) -> Result<u8, Error> {
        let value = match cell.to_lowercase().as_str() {
            "yes" | "true" | "sim" | "verdadeiro" if self.scale() == (0..=1) => Some(1.0),
            "no" | "false" | "não" | "falso" if self.scale() == (0..=1) => Some(0.0),
            number => number.replace(',', ".").parse().ok(),
        };
        let choice = self.scale().find(|&choice| Some(f64::from(choice)) == value);
        choice.ok_or_else(|| self.off_scale(cell.into()))
    }

    fn off_scale(&'static self, given: String) -> Error {
        Error::OffScale { question: &self.name, scale: self.scale(), given }
    }
}
