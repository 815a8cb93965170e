//! Times the jobs that quipdesk is compared with other tools on.

use std::{hint::black_box, time::Instant};

use anyhow::Result;
use clap::{
    ValueEnum,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use quipdesk::{
    Desk, Report, Story, WordplayOptions,
    neural::ModelStore,
    satire::{Models, SatireOptions, Satirist},
};

use crate::neural;

#[derive(Clone, Copy, strum::Display)]
pub enum Job {
    #[strum(to_string = "wordplay")]
    Wordplay,
    #[strum(to_string = "satire")]
    Satire,
    #[strum(transparent)]
    Neural(neural::Job),
}

pub fn job_parser() -> impl TypedValueParser<Value = Job> {
    let own = [
        PossibleValue::new("wordplay").help("One headline through the whole pipeline, warm"),
        PossibleValue::new("satire").help("Five finished satirical lines, warm"),
    ];
    let neural = neural::Job::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    PossibleValuesParser::new(own.into_iter().chain(neural)).map(|name| match &*name {
        "satire" => Job::Satire,
        _ => neural::Job::from_str(&name, false).map_or(Job::Wordplay, Job::Neural),
    })
}

pub fn run(job: Job) -> Result<()> {
    let seconds = match job {
        Job::Wordplay => wordplay()?,
        Job::Satire => satire()?,
        Job::Neural(job) => neural::bench(job)?,
    };
    println!(r#"{{"job": "{job}", "seconds": {seconds:.5}}}"#);
    Ok(())
}

fn wordplay() -> Result<f64> {
    let story = Story::new(
        "Bancos dizem que as condições das linhas de crédito foram definidas pelo governo",
    );
    let (desk, options) = (Desk::default(), WordplayOptions::default());
    median(101, || desk.wordplay(black_box(&story), &options))
}

fn satire() -> Result<f64> {
    let story = Story::new("City council approves plan to double parking charges near the station");
    let satirist = Satirist::load(Models::default(), &ModelStore::from_env()?, |_| ())?;
    let (desk, options) = (Desk::default(), SatireOptions::default());
    median(5, || desk.satire(&satirist, black_box(&story), &options))
}

fn median(runs: usize, job: impl Fn() -> Result<Report, quipdesk::Error>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..runs {
        let start = Instant::now();
        black_box(job()?);
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}
