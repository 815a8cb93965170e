//! Times the neural engine and checks it against PyTorch. Both live in its own crate, where they
//! build without the rest of the workspace.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::{paths, python::succeed};

#[derive(Clone, Copy, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Job {
    /// 1,000 sentences through multilingual MiniLM-L12
    Embed,
    /// 32 candidates from one prompt, by SmolLM2-360M
    Sample,
    /// A beam of 5 over one document, by t5-small
    Beam,
    /// One LoRA step on SmolLM2-360M
    Train,
}

/// The median seconds of `job`, on two threads unless `THREADS` gives another number.
pub fn bench(job: Job) -> Result<f64> {
    let output = cargo("run")
        .args(["--example", "bench", "--", &job.to_string()])
        .env("RAYON_NUM_THREADS", std::env::var_os("THREADS").unwrap_or_else(|| "2".into()))
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(output.status.success(), "the {job} benchmark ended with {}", output.status);
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    report["seconds"].as_f64().context("the benchmark reported no time")
}

/// Compares every real model with its stored PyTorch results, fetching those that are not cached.
pub fn verify() -> Result<()> {
    let one_at_a_time = ["--ignored", "--nocapture", "--test-threads=1"];
    succeed(cargo("test").args(["--test", "suite", "--"]).args(one_at_a_time))
}

fn cargo(command: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(paths::root());
    cargo.args([command, "--release", "--quiet", "--package", "quipdesk-neural"]);
    cargo
}
