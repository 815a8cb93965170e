//! The one path from a story to its report, which every front end takes.

use std::{path::PathBuf, sync::OnceLock};

use quipdesk_core::{Assignment, Brief, Report, Sensitivity, Story, Suggestion, Writer, shortlist};
use quipdesk_lang::{Lang, VectorTable, pack::Pack, vector_file};
use quipdesk_wordplay::{Bank, Embeddings, Encoder, Expression, Method, Select, Wordplay};

use crate::{Error, expressions::in_language, home};

/// What a desk works with. The default needs no files.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Expressions to use in place of the built-in bank.
    pub expressions: Option<Vec<Expression>>,
    /// Expressions to use as well.
    pub added_expressions: Vec<Expression>,
    /// A GloVe, word2vec or fastText file for the paper's methods.
    pub vectors: Option<PathBuf>,
    /// Where converted files are kept. By default `QUIPDESK_HOME`, or the platform's data folder.
    pub home: Option<PathBuf>,
}

impl Setup {
    pub(crate) fn home(&self) -> Result<PathBuf, Error> {
        self.home.clone().map_or_else(home::default_home, Ok)
    }
}

/// What to write for one story.
#[derive(Clone, Debug, Default)]
pub struct WordplayOptions {
    /// How many lines, for whom, and within what limits.
    pub brief: Brief,
    /// How lines are found.
    pub method: Method,
    /// How the paper's adaptations are ordered.
    pub select: Select,
    /// Bend this one expression instead of searching the bank.
    pub expression: Option<String>,
}

impl WordplayOptions {
    /// Options as a user gave them. Refuses those that would silently do nothing.
    pub fn checked(
        brief: Brief,
        method: Method,
        select: Option<Select>,
        expression: Option<String>,
    ) -> Result<Self, Error> {
        if expression.as_deref().map(Expression::new).transpose()?.is_some() && !method.bends() {
            return Err(Error::CannotBend(method));
        }
        if select.is_some() && !method.adapts() {
            return Err(Error::NothingToSelect);
        }
        Ok(Self { brief, method, select: select.unwrap_or_default(), expression })
    }
}

/// Turns stories into headlines. Each language is made ready when its first story arrives.
#[derive(Default)]
pub struct Desk {
    pub(crate) setup: Setup,
    #[cfg(feature = "context")]
    pub(crate) context: crate::context::State,
    vectors: Option<Pack<VectorTable>>,
    encoder: Option<Box<dyn Encoder>>,
    /// The banks that differ from the built-in ones.
    banks: [OnceLock<Bank>; Lang::ALL.len()],
    embeddings: [Embeddings; Lang::ALL.len()],
}

impl Desk {
    /// A desk with the user's own expressions or vectors.
    pub fn new(setup: Setup) -> Result<Self, Error> {
        let vectors = match &setup.vectors {
            Some(file) => Some(vector_file::open(file, &setup.home()?.join("vectors"))?),
            None => None,
        };
        Ok(Self { setup, vectors, ..Self::default() })
    }

    /// Gives the desk a BERT model for [`Method::Encoder`] and [`Select::Encoder`].
    #[cfg(feature = "neural")]
    pub fn with_encoder(self, model: &quipdesk_neural::Checkpoint) -> Result<Self, Error> {
        let encoder =
            crate::encoder::CachedEncoder::load(model, self.setup.home()?.join("embeddings"))?;
        Ok(Self { encoder: Some(Box::new(encoder)), embeddings: Default::default(), ..self })
    }

    /// Writes wordplay for a story. One that must not be joked about is no error: its report says
    /// why it was withheld.
    pub fn wordplay(&self, story: &Story, options: &WordplayOptions) -> Result<Report, Error> {
        let assignment = Assignment::new(story, &options.brief)?;
        let lang = assignment.locale.lang;
        let chosen = options.expression.as_deref().map(Expression::new).transpose()?;
        if chosen.as_ref().is_some_and(|expression| !expression.could_be(lang)) {
            return Err(Error::NoExpressions(lang));
        }
        let chosen = chosen.map(|expression| Bank::new(lang, [&expression]));
        let bank = chosen.as_ref().map_or_else(|| self.bank(lang), Ok)?;
        let writer = Wordplay {
            bank,
            method: options.method,
            select: options.select,
            must_bend: chosen.is_some(),
            vectors: self.vectors.as_deref(),
            encoder: self.encoder.as_deref(),
            embeddings: chosen.is_none().then(|| &self.embeddings[lang as usize]),
        };
        let report = cleared(&assignment);
        if report.withheld.is_some() {
            return Ok(report);
        }
        Ok(Report { suggestions: written(&assignment, &writer)?, ..report })
    }

    fn bank(&self, lang: Lang) -> Result<&Bank, Error> {
        let Setup { expressions, added_expressions, .. } = &self.setup;
        if expressions.is_none() && added_expressions.is_empty() {
            return Ok(Bank::built_in(lang));
        }
        let bank = self.banks[lang as usize].get_or_init(|| {
            let own = expressions
                .iter()
                .chain([added_expressions])
                .flat_map(|list| in_language(list, lang));
            if expressions.is_some() {
                Bank::new(lang, own)
            } else {
                Bank::built_in(lang).extended(own)
            }
        });
        if bank.is_empty() { Err(Error::NoExpressions(lang)) } else { Ok(bank) }
    }
}

/// A report that says only whether the story may be joked about.
pub(crate) fn cleared(assignment: &Assignment) -> Report {
    let report = Report { lang: Some(assignment.locale.lang), ..Report::new(assignment.story) };
    match Sensitivity::of(assignment) {
        Sensitivity::Grim(reason) if !assignment.brief.allow_sensitive => {
            Report { withheld: Some(reason), ..report }
        }
        Sensitivity::Grim(reason) | Sensitivity::Borderline(reason) => {
            Report { caution: Some(reason), ..report }
        }
        Sensitivity::Harmless => report,
    }
}

/// The stages that every style shares: write, screen and choose.
pub(crate) fn written<W: Writer>(
    assignment: &Assignment,
    writer: &W,
) -> Result<Vec<Suggestion>, Error>
where
    Error: From<W::Error>,
{
    let lines = shortlist(assignment, writer.write(assignment)?);
    // Staying silent is what a threshold is for.
    if lines.is_empty() && assignment.brief.min_score == 0.0 {
        Err(Error::NoLine)
    } else {
        Ok(lines)
    }
}
