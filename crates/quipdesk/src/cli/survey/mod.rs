//! `quipdesk survey`.

mod create;

use std::{io::Write, path::PathBuf};

use anyhow::anyhow;
use quipdesk::{
    Lang, default_home,
    ingest::Output,
    study::{Error, Form, Link, Report, Store, sheet},
};

use super::{
    Failure,
    options::{OutputOptions, one_of},
    say,
    systems::{self, Named},
    tell, wrong_call,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the surveys, and how far each has got (the default)
    List,
    /// Print each form's questions, to go with a sheet
    Forms {
        /// Print only this one
        #[arg(value_parser = one_of::<Form>())]
        form: Option<Form>,
        /// en or pt
        #[arg(short, long, default_value = "en")]
        lang: Lang,
    },
    /// Build a blind survey from several systems' outputs
    Create(create::Args),
    /// Print raters' links to the page that `quipdesk serve` has for them
    Links(Links),
    /// Write the blind sheet as CSV
    Export(Export),
    /// Read filled sheets, which need only their id and answer columns
    Import(Import),
    /// Print the form's tables, with intervals and agreement
    Report {
        /// The survey's name
        survey: String,
        /// Also write the tables and their plots as one page
        #[arg(long, value_name = "FILE")]
        html: Option<PathBuf>,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// Delete a survey and its links
    Remove {
        /// The survey's name
        survey: String,
        /// Delete it although it has ratings
        #[arg(long)]
        force: bool,
    },
}

#[derive(clap::Args)]
struct Links {
    /// The survey's name
    survey: String,
    /// Raters to make links for [default: list those who have one]
    raters: Vec<String>,
    /// Where raters reach `quipdesk serve`
    #[arg(long, default_value = "http://127.0.0.1:8642")]
    url: String,
    /// Replace these raters' links, so that the old ones stop working
    #[arg(long, requires = "raters")]
    renew: bool,
}

#[derive(clap::Args)]
struct Export {
    /// The survey's name
    survey: String,
    /// Only the items that still lack raters
    #[arg(long)]
    unfinished: bool,
    /// The ratings so far, with raters' and systems' names: not for raters
    #[arg(long, conflicts_with = "unfinished")]
    ratings: bool,
    /// Write to a file, which must not exist yet
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
struct Import {
    /// The survey's name
    survey: String,
    /// Each sheet. Its rater is named by a rater column, else by RATER, else after the file
    #[arg(value_name = "[RATER=]FILE", required = true)]
    sheets: Vec<Named>,
    /// The raters are models, which the report will say
    #[arg(long)]
    model_labelled: bool,
    /// Replace answers that the same rater gave before
    #[arg(long)]
    replace: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let open =
        || Ok::<_, Failure>(Store::open(&default_home().map_err(wrong_call)?.join("surveys"))?);
    match args.action.unwrap_or(Action::List) {
        Action::List => list(&open()?),
        Action::Forms { form, lang } => forms(form, lang),
        Action::Create(args) => create::run(args, &open()?),
        Action::Links(args) => links(args, &mut open()?),
        Action::Export(args) => export(args, &open()?),
        Action::Import(args) => import(args, &mut open()?),
        Action::Report { survey, html, output } => report(&survey, html, &output, &open()?),
        Action::Remove { survey, force } => remove(&survey, force, &open()?),
    }
}

fn progress(survey: &str, store: &Store) -> Result<(), Failure> {
    Ok(say(format!("{survey}  {}", store.design(survey)?.progress(&store.ratings(survey)?)))?)
}

fn list(store: &Store) -> Result<(), Failure> {
    let names = store.names()?;
    if names.is_empty() {
        tell("note", "there are no surveys yet; `quipdesk survey create` makes one");
    }
    names.iter().try_for_each(|survey| progress(survey, store))
}

fn forms(only: Option<Form>, lang: Lang) -> Result<(), Failure> {
    let all = <Form as strum::VariantArray>::VARIANTS;
    for form in only.as_ref().map_or(all, std::slice::from_ref) {
        say(form)?;
        for question in form.questions() {
            let wording = [&question.ask].into_iter().chain(&question.hint);
            let wording: Vec<_> = wording.map(|words| words.text(lang)).collect();
            say(format!("  {}: {}", question.name, wording.join(" ")))?;
            for (value, choice) in question.scale().zip(&question.choices) {
                say(format!("    {value}  {}", choice.text(lang)))?;
            }
        }
    }
    Ok(())
}

fn links(Links { survey, raters, url, renew }: Links, store: &mut Store) -> Result<(), Failure> {
    store.invite(&survey, &raters, renew).map_err(wrong_call)?;
    let mut links = store.links(&survey)?;
    links.retain(|link| raters.is_empty() || raters.contains(&link.rater));
    if links.is_empty() {
        tell("note", "nobody has a link yet; give the raters' names after the survey's");
    }
    // A browser sends a fragment to no server, so the key stays out of logs.
    for Link { rater, key, done } in links {
        say(format!("{rater}\t{}/rate#{key}\t{done} rated", url.trim_end_matches('/')))?;
    }
    Ok(())
}

fn export(args: Export, store: &Store) -> Result<(), Failure> {
    let design = store.design(&args.survey).map_err(wrong_call)?;
    let ratings = store.ratings(&args.survey)?;
    // It could be a sheet that someone has filled in.
    if let Some(path) = args.output.as_ref().filter(|path| path.is_file()) {
        return Err(wrong_call(anyhow!("refusing to overwrite {}", path.display())));
    }
    let output = Output::open(args.output.as_deref(), &[]).map_err(wrong_call)?;
    let output = if args.ratings {
        sheet::write_ratings(output, &design, &ratings)?
    } else {
        let unfinished = design.unfinished(&ratings);
        sheet::write(output, &design, |item| !args.unfinished || unfinished.contains(&item))?
    };
    Ok(output.finish()?)
}

fn import(args: Import, store: &mut Store) -> Result<(), Failure> {
    let design = store.design(&args.survey).map_err(wrong_call)?;
    let mut ratings = Vec::new();
    for Named { name, source } in &args.sheets {
        ratings.extend(sheet::read(source, &design, name.as_deref()).map_err(wrong_call)?);
    }
    ratings.iter_mut().for_each(|rating| rating.is_by_model = args.model_labelled);
    store.import(&args.survey, &ratings, args.replace).map_err(|error| match error {
        Error::Contradiction { .. } => {
            wrong_call(anyhow!("{error}; name another rater with RATER=FILE, or use --replace"))
        }
        _ => error.into(),
    })?;
    progress(&args.survey, store)
}

fn report(
    survey: &str,
    html: Option<PathBuf>,
    output: &OutputOptions,
    store: &Store,
) -> Result<(), Failure> {
    let report =
        Report::new(survey, &store.design(survey).map_err(wrong_call)?, &store.ratings(survey)?);
    if let Some(path) = html {
        let mut page = Output::file(&path, &[]).map_err(wrong_call)?;
        page.write_all(report.html().as_bytes())?;
        page.finish()?;
    }
    systems::print(&report.to_string(), &report.tables, output, &[])
}

fn remove(survey: &str, force: bool, store: &Store) -> Result<(), Failure> {
    if !force && !store.ratings(survey)?.is_empty() {
        return Err(wrong_call(anyhow!("{survey} has ratings; --force deletes them too")));
    }
    store.remove(survey).map_err(wrong_call)
}
