//! `quipdesk survey create`.

use std::collections::HashSet;

use clap::value_parser;
use quipdesk::study::{Design, Form, Offer, Plan, Store};

use crate::cli::{
    Failure,
    options::one_of,
    say,
    systems::{self, Named},
    tell, wrong_call,
};

#[derive(clap::Args)]
pub struct Args {
    /// What to call the survey. Raters never see it
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    survey: String,
    /// Each system's output: quipdesk's JSON Lines, or a table with story and line columns
    #[arg(value_name = "[NAME=]FILE", required = true)]
    files: Vec<Named>,
    /// The questions; `survey forms` shows them
    #[arg(long, default_value_t = Form::Judging, value_parser = one_of::<Form>())]
    form: Form,
    /// How many raters each item gets [default: as in the form's study]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    raters: Option<u16>,
    /// How many of a system's lines to rate for each story [default: 5 for judging and retrieval, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=100))]
    top: Option<u8>,
    /// A table's column that holds one system's lines (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    field: Vec<String>,
    /// Match stories by their id, and not by their words
    #[arg(long)]
    by_id: bool,
    /// Fixes the order of the items
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: Args, store: &Store) -> Result<(), Failure> {
    let usual = Plan::new(args.form);
    let plan = Plan {
        raters: args.raters.map_or(usual.raters, usize::from),
        top: args.top.map_or(usual.top, usize::from),
        by_id: args.by_id,
        seed: args.seed,
        ..usual
    };
    let offers = systems::read(&args.files, plan.form.against(), &args.field)?;
    let design = Design::new(&plan, &offers).map_err(wrong_call)?;
    store.create(&args.survey, &design).map_err(wrong_call)?;

    let (survey, items, raters) = (&args.survey, design.items.len(), design.raters);
    let mut summary = format!("{survey}: {items} items, raters for each: {raters}");
    for system in &design.systems {
        let (name, stories) = (&system.name, system.lines.len());
        let lines: usize = system.lines.iter().map(Vec::len).sum();
        let answered = system.lines.iter().filter(|lines| !lines.is_empty()).count();
        summary += &format!("\n  {name}: {lines} lines, for {answered} of {stories} stories");

        let own: Vec<&Offer> = offers.iter().filter(|offer| offer.system == *name).collect();
        let offered: usize = own.iter().map(|offer| offer.lines.len()).sum();
        if offered > lines {
            tell("note", format!("{name} has {} more lines, below --top", offered - lines));
        }
        let told: HashSet<_> = own
            .iter()
            .map(|offer| offer.id.as_ref().filter(|_| plan.by_id).unwrap_or(&offer.story))
            .collect();
        if told.len() < design.stories.len() {
            let advice = "if the files word a story differently, use --by-id";
            tell("warning", format!("{name} fails the stories that it has no row for; {advice}"));
        }
    }
    Ok(say(summary)?)
}
