//! The paper's sensitivity analysis: change a context a little, and see how its first line moves.

mod changes;
mod movement;
mod negation;
mod template;

pub use movement::{Distance, Summary, Tally};
use quipdesk_core::{Report, Story, Style, Swap};
use quipdesk_ingest::story_from_text;
use quipdesk_lang::Lang;
use serde::Serialize;
use strum::{Display, EnumString, VariantArray};
pub use template::SyntaxError;

use self::{changes::Context, template::Template};
use crate::{Error, Result};

/// A kind of change to a context.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    Serialize,
    VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    /// Another of the `[makes/disputes]` alternatives that the context itself offers.
    Alternative,
    /// A name replaced by another of its kind.
    Entity,
    /// An adjective reversed or dropped.
    Adjective,
    /// A negation added or taken away.
    Negation,
}

/// Which changes to try.
#[derive(Clone, Copy, Debug)]
pub struct Plan<'a> {
    /// If empty, a context's alternatives or, where it has none, the other kinds. Brackets are plain
    /// text in a plan that leaves out [`Change::Alternative`].
    pub changes: &'a [Change],
    /// The most variants of each automatic kind. The earliest in the context are taken.
    pub most: usize,
}

/// A changed context, and what became of the line.
#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    /// The kind of change.
    pub change: Change,
    /// What was changed. Either side may be empty.
    pub swaps: Vec<Swap>,
    /// The whole context, as changed.
    pub context: String,
    /// Its first line, unless it was withheld or no line passed.
    pub line: Option<String>,
    /// Why no joke was made.
    pub withheld: Option<String>,
    /// From the unchanged context's line, if both have one.
    pub distance: Option<Distance>,
}

impl Variant {
    fn new<'a>(
        change: Change,
        swaps: impl IntoIterator<Item = [&'a str; 2]>,
        context: String,
    ) -> Self {
        let swaps = swaps.into_iter().map(|[from, to]| Swap { from: from.into(), to: to.into() });
        Self { change, swaps: swaps.collect(), context, line: None, withheld: None, distance: None }
    }
}

/// The outcome for one story. This is also the JSON Lines format.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Probe {
    /// The story's identifier.
    pub id: Option<String>,
    /// The story's address.
    pub url: Option<String>,
    /// The story's headline, as given.
    pub headline: String,
    /// The story's language, unless it failed before that was known.
    pub lang: Option<Lang>,
    /// Why the story was not probed.
    pub withheld: Option<String>,
    /// Why a person should look before a line is published.
    pub caution: Option<String>,
    /// The kind of joke that its lines are.
    pub style: Option<Style>,
    /// Why the story failed.
    pub error: Option<String>,
    /// The unchanged context, which has the first alternative of each bracket.
    pub context: String,
    /// Its first line, unless none passed.
    pub line: Option<String>,
    /// Each change that was tried.
    pub variants: Vec<Variant>,
    /// The variants, by kind.
    pub summary: Summary,
}

impl Probe {
    /// A probe of a story that says nothing yet.
    pub fn new(story: &Story) -> Self {
        let Report { id, url, headline, .. } = Report::new(story);
        Self { id, url, headline, style: Some(Style::Satire), ..Self::default() }
    }

    /// Has `write` report on the unchanged story, and then on each variant.
    pub fn run<E: From<Error>>(
        story: &Story,
        plan: Plan,
        mut write: impl FnMut(&Story) -> Result<Report, E>,
    ) -> Result<Self, E> {
        let shape = Shape::of(story);
        let text = shape.text(story);
        let template = if plan.changes.is_empty() || plan.changes.contains(&Change::Alternative) {
            Template::parse(&text).map_err(Error::from)?
        } else {
            Template::literal(&text)
        };
        let mut report_on = |context: &str| write(&shape.story(context)?);
        let first = |report: &Report| report.suggestions.first().map(|line| line.text.clone());

        let context = template.first();
        let unchanged = report_on(&context)?;
        let (line, Report { lang, withheld, caution, .. }) = (first(&unchanged), unchanged);
        let mut probe = Self { lang, withheld, caution, context, line, ..Self::new(story) };
        let Some(lang) = lang.filter(|_| probe.withheld.is_none()) else { return Ok(probe) };

        for variant in plan.variants(&template, lang) {
            let report = report_on(&variant.context)?;
            let line = first(&report);
            let lines = probe.line.as_deref().zip(line.as_deref());
            let distance = lines.map(|lines| Distance::between(lang, lines.into()));
            probe.variants.push(Variant { line, distance, withheld: report.withheld, ..variant });
        }
        probe.summary.add(&probe.variants);
        Ok(probe)
    }
}

impl Plan<'_> {
    fn variants(self, template: &Template, lang: Lang) -> Vec<Variant> {
        let changes = match self.changes {
            [] if template.others().next().is_some() => &[Change::Alternative],
            [] => Change::VARIANTS,
            changes => changes,
        };
        let text = template.first();
        let context = Context::new(&text, lang);
        let of_kind = |&change| -> Vec<Variant> {
            match change {
                Change::Alternative => {
                    template.others().map(|it| Variant::new(change, it.swaps, it.text)).collect()
                }
                Change::Entity => context.entities().take(self.most).collect(),
                Change::Adjective => context.adjectives().take(self.most).collect(),
                Change::Negation => context.negations().take(self.most).collect(),
            }
        };
        Change::VARIANTS.iter().filter(|it| changes.contains(it)).flat_map(of_kind).collect()
    }
}

/// How a story is written as one text, and read back once that has changed.
#[derive(Clone, Copy)]
enum Shape {
    /// The headline is the first line.
    Titled,
    /// The headline only repeats the body's first sentence, so it must change with it.
    Untitled,
}

impl Shape {
    fn of(story: &Story) -> Self {
        let repeats = story_from_text(&story.body).is_ok_and(|it| it.headline == story.headline);
        if repeats { Self::Untitled } else { Self::Titled }
    }

    fn text(self, story: &Story) -> String {
        match self {
            Self::Titled => format!("{}\n{}", story.headline, story.body).trim_end().into(),
            Self::Untitled => story.body.clone(),
        }
    }

    fn story(self, text: &str) -> Result<Story> {
        let (headline, body) = match self {
            Self::Titled => text.split_once('\n').unwrap_or((text, "")),
            Self::Untitled => (text, text),
        };
        Ok(Story { body: body.into(), ..story_from_text(headline)? })
    }
}
