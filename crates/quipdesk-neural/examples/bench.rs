//! Times one job on a real model, and prints the median as a line of JSON.
//!
//! usage: bench embed|sample|beam|train|load [RUNS]

use std::time::Instant;

use anyhow::{Result, bail};
use quipdesk_neural::train::{Example, Method, Rates, Settings, Trainer};
use quipdesk_neural::{
    Beam, Checkpoint, Generator, Limits, ModelStore, Prompt, Sampling, SentenceEncoder, Summarizer,
};
use rand::{RngExt, SeedableRng};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const WRITER: &str = "HuggingFaceTB/SmolLM2-360M-Instruct";

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let job = arguments.next().unwrap_or_default();
    let runs = arguments.next().map_or(Ok(3), |runs| runs.parse())?;
    let seconds = match &*job {
        "embed" => embed(runs)?,
        "sample" => sample(runs)?,
        "beam" => beam(runs)?,
        "train" => train(runs)?,
        "load" => median(runs, || Ok(Generator::load(&open(WRITER)?)?))?,
        _ => bail!("usage: bench embed|sample|beam|train|load [RUNS]"),
    };
    println!("{}", serde_json::json!({ "job": job, "seconds": seconds }));
    Ok(())
}

/// 1,000 sentences of 15 tokens.
fn embed(runs: usize) -> Result<f64> {
    let encoder = SentenceEncoder::load(&open(SentenceEncoder::DEFAULT_MODEL)?)?;
    let sentences = tokens(1000, 15);
    median(runs, || Ok(encoder.embed_tokens(&sentences)?))
}

/// One prompt of 128 tokens, and 32 candidates of exactly 20 tokens from the top 50.
fn sample(runs: usize) -> Result<f64> {
    let (generator, prompt) = (Generator::load(&open(WRITER)?)?, prompt(128));
    let sampling =
        Sampling { candidates: 32, top_k: 50, limits: exactly(20), ..Sampling::default() };
    median(runs, || Ok(generator.sample(&prompt, &sampling)?))
}

/// One document of 384 tokens, and a beam of 5 for exactly 20 tokens.
fn beam(runs: usize) -> Result<f64> {
    let (generator, prompt) = (Generator::load(&open(Summarizer::DEFAULT_MODEL)?)?, prompt(384));
    let beam = Beam { width: 5, limits: exactly(20), ..Beam::default() };
    median(runs, || Ok(generator.beam(&prompt, &beam)?))
}

/// One AdamW step on 32 rows of 24 prompt and 16 target tokens, with rank 16 on every projection.
fn train(runs: usize) -> Result<f64> {
    let checkpoint = open(WRITER)?;
    let method = Method::Lora { rank: 16, alpha: 8.0 };
    let settings = Settings { method, rates: Rates::uniform(1e-5), ..Settings::default() };
    let mut trainer = Trainer::new(&checkpoint, settings)?;
    let example = |row: &Vec<u32>| Example::from_tokens(row[..24].to_vec(), row[24..].to_vec());
    let examples: Vec<Example> = tokens(32, 40).iter().map(example).collect();
    median(runs, || Ok(trainer.step(&examples.iter().collect::<Vec<_>>())?))
}

fn open(model: &str) -> Result<Checkpoint> {
    Ok(ModelStore::from_env()?.open(model, |_| {})?)
}

fn tokens(rows: usize, length: usize) -> Vec<Vec<u32>> {
    let mut rng = rand::rngs::ChaCha8Rng::seed_from_u64(0);
    (0..rows).map(|_| (0..length).map(|_| rng.random_range(1000..30000)).collect()).collect()
}

fn prompt(length: usize) -> Prompt {
    Prompt { tokens: tokens(1, length).concat(), prefix: Vec::new() }
}

fn exactly(tokens: usize) -> Limits {
    Limits { min_tokens: tokens, max_tokens: tokens, ..Limits::default() }
}

/// The median seconds of `runs` calls, after one to warm up.
fn median<T>(runs: usize, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    work()?;
    let mut seconds = Vec::new();
    for _ in 0..runs.max(1) {
        let start = Instant::now();
        let _result = std::hint::black_box(work()?);
        seconds.push(start.elapsed().as_secs_f64());
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[seconds.len() / 2])
}
