//! Times the jobs that quipdesk is compared with other tools on.

use std::{hint::black_box, time::Instant};

use anyhow::Result;
use clap::ValueEnum;
use quipdesk::{Desk, Story, WordplayOptions};

#[derive(Clone, Copy, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Job {
    /// One headline through the whole default pipeline, warm
    Wordplay,
}

pub fn run(job: Job) -> Result<()> {
    let seconds = match job {
        Job::Wordplay => wordplay()?,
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
