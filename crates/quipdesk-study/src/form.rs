//! The kinds of survey, and what each asks.

use std::{collections::HashMap, ops::RangeInclusive, sync::LazyLock};

use quipdesk_lang::Lang;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

use crate::Against;

static QUESTIONS: LazyLock<HashMap<Form, Vec<Question>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/forms.toml")).expect("the embedded forms are valid")
});

/// A set of questions, and the tables that are made of the answers.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Deserialize,
    Serialize,
    Display,
    EnumString,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Form {
    /// Would an editor print it? Sound, related, funny and usable.
    Judging,
    /// TECo's first study: relatedness and funniness on four points.
    TecoRecommendation,
    /// TECo's second: syntax, relatedness, novelty and funniness on three.
    TecoAdaptation,
    /// The satire paper's: coherent, Onion-like and funny, with no story shown.
    Satire,
    /// The satire paper's check of its top five documents.
    Retrieval,
    /// Which of two systems' first lines is better?
    Pairwise,
}

/// One question, answered with a whole number.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// Its column in a sheet.
    pub name: String,
    /// What the rater is asked.
    pub ask: Wording,
    /// How to decide a doubtful case.
    pub hint: Option<Wording>,
    /// The value of the first choice.
    pub lowest: u8,
    /// What each value means.
    pub choices: Vec<Wording>,
    /// The question to which a "no" makes this answer count as the lowest.
    pub needs: Option<String>,
    /// Whether the choices are in no order.
    #[serde(default)]
    pub is_nominal: bool,
}

/// A phrase in each language.
#[derive(Debug, Deserialize, Serialize)]
pub struct Wording {
    en: String,
    pt: String,
}

impl Form {
    /// What is asked of each item, in the order of a rating's answers.
    pub fn questions(self) -> &'static [Question] {
        &QUESTIONS[&self]
    }

    /// What a line is shown with.
    pub fn against(self) -> Against {
        if self == Self::Satire { Against::Nothing } else { Against::Story }
    }

    /// How many rated each item in the study that the form comes from.
    pub(crate) fn usual_raters(self) -> usize {
        match self {
            Self::Judging => 1,
            Self::Satire | Self::Retrieval | Self::Pairwise => 3,
            Self::TecoRecommendation => 4,
            Self::TecoAdaptation => 5,
        }
    }

    /// How many of a system's lines for a story are rated.
    pub(crate) fn usual_top(self) -> usize {
        if matches!(self, Self::Judging | Self::Retrieval) { 5 } else { 1 }
    }

    /// The place of a question's answer.
    ///
    /// # Panics
    ///
    /// If the form has no such question.
    pub(crate) fn position(self, name: &str) -> usize {
        self.questions().iter().position(|asked| asked.name == name).expect("the form asks this")
    }
}

impl Question {
    /// The values that it can be answered with.
    pub fn scale(&self) -> RangeInclusive<u8> {
        self.lowest..=self.lowest + self.choices.len() as u8 - 1
    }
}

impl Wording {
    /// The phrase in one language.
    pub fn text(&self, lang: Lang) -> &str {
        match lang {
            Lang::En => &self.en,
            Lang::Pt => &self.pt,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_has_questions_that_can_be_answered() {
        for &form in <Form as VariantArray>::VARIANTS {
            for question in form.questions() {
                assert!(question.scale().len() >= 2, "{form}: {}", question.name);
                let needed = question.needs.iter().map(|name| form.position(name));
                needed.for_each(|at| assert_eq!(form.questions()[at].scale(), 0..=1));
            }
        }
    }
}
