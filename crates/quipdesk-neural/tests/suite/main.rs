//! The crate as its users see it. Tests that need real models are ignored unless asked for.

mod decoding;
mod hub;
mod loading;
mod reference;
mod training;

use std::path::{Path, PathBuf};

use quipdesk_neural::{Checkpoint, Compute};

const WRITERS: [&str; 5] = ["t5", "flan-t5", "bart", "gpt2", "llama"];

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

/// A tiny random model, in full precision.
fn tiny(name: &str) -> Checkpoint {
    let checkpoint = Checkpoint::open(fixture("tiny").join(name)).expect("the fixture opens");
    checkpoint.with_compute(Compute::Exact)
}

fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("a pool").install(work)
}

#[track_caller]
fn assert_fails<T>(result: quipdesk_neural::Result<T>, expected: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}
