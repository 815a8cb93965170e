//! Times the jobs that quipdesk is compared with other tools on.

use std::{hint::black_box, time::Instant};

use anyhow::Result;
use clap::{
    ValueEnum,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use quipdesk::{Desk, Story, WordplayOptions};

use crate::neural;

#[derive(Clone, Copy, strum::Display)]
pub enum Job {
    #[strum(to_string = "wordplay")]
    Wordplay,
    #[strum(transparent)]
    Neural(neural::Job),
}

pub fn job_parser() -> impl TypedValueParser<Value = Job> {
    let wordplay = PossibleValue::new("wordplay")
        .help("One headline through the whole default pipeline, warm");
    let neural = neural::Job::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    PossibleValuesParser::new([wordplay].into_iter().chain(neural))
        .map(|name| neural::Job::from_str(&name, false).map_or(Job::Wordplay, Job::Neural))
}

pub fn run(job: Job) -> Result<()> {
    let seconds = match job {
        Job::Wordplay => wordplay()?,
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
    let mut times = Vec::new();
    for _ in 0..101 {
        let start = Instant::now();
        black_box(desk.wordplay(black_box(&story), &options)?);
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}
