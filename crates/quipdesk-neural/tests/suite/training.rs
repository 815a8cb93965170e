//! Training runs: learning, saving, and resuming.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

use anyhow::Result;
use quipdesk_neural::train::{
    BatchSize, Example, Method, Progress, Rates, Record, Run, Schedule, Settings, Trainer,
};
use quipdesk_neural::{Adapter, Checkpoint, Compute, Generator, Limits, ModelStore, PairScorer};
use tempfile::tempdir;

use crate::{WRITERS, assert_fails, on_threads, tiny};

const FULL: Method = Method::Full { untie_embeddings: true };
const LORA: Method = Method::Lora { rank: 8, alpha: 16.0 };
const PAIRS: [(&str, &str); 5] =
    [("cat", "mew"), ("dog", "bark"), ("a cow", "low"), ("the duck", "quack"), ("owl", "who, me")];

fn settings(method: Method) -> Settings {
    Settings {
        method,
        rates: Rates::uniform(0.1),
        schedule: Schedule::InverseRoot { warmup: 40 },
        batch: BatchSize::Examples(3),
        tokens_per_pass: 10,
        ..Settings::default()
    }
}

fn examples(trainer: &Trainer) -> Vec<Example> {
    PAIRS.iter().map(|(prompt, target)| trainer.example(prompt, target).expect("it fits")).collect()
}

fn fit(
    checkpoint: &Checkpoint,
    settings: Settings,
    (steps, folder): (usize, &Path),
    report: impl FnMut(Progress) -> ControlFlow<()>,
) -> quipdesk_neural::Result<Vec<Record>> {
    let mut trainer = Trainer::new(checkpoint, settings)?;
    let examples = examples(&trainer);
    let checkpoint_every = if steps < 20 { 3 } else { steps };
    trainer.fit(
        Run { examples: &examples, validation: &examples, steps, checkpoint_every, folder },
        report,
    )
}

fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn reopen(folder: &Path) -> Result<Checkpoint> {
    Ok(ModelStore::new(folder.join("cache"), "").open(&folder.to_string_lossy(), |_| {})?)
}

#[test]
fn every_writer_learns_and_is_the_same_when_loaded_again() -> Result<()> {
    for (name, method) in WRITERS.into_iter().flat_map(|name| [(name, FULL), (name, LORA)]) {
        let folder = tempdir()?;
        let history = fit(
            &tiny(name).with_compute(Compute::Auto),
            settings(method),
            (200, folder.path()),
            go_on,
        )?;
        let learnt = history[199].validation_loss.expect("the last step is validated");
        assert!(learnt < history[0].loss - 1.0, "{name} {method:?}: {learnt}");

        let generator = Generator::load(&reopen(folder.path())?)?;
        let mut tokens = Vec::new();
        for (prompt, target) in PAIRS {
            let prompt = generator.prompt(prompt, "")?;
            tokens.extend(generator.log_probabilities(&prompt, &[target])?.concat());
            if method == FULL {
                assert_eq!(generator.greedy(&prompt, &Limits::default())?.text, target, "{name}");
            }
        }
        let loaded = -tokens.iter().sum::<f32>() / tokens.len() as f32;
        assert!((loaded - learnt).abs() < 0.01, "{name} {method:?}: {loaded} against {learnt}");
    }
    Ok(())
}

#[test]
fn bert_learns_to_score_with_a_new_classifier() -> Result<()> {
    for method in [FULL, LORA] {
        let (checkpoint, folder) = (tiny("bert"), tempdir()?);
        let mut trainer = Trainer::new(&checkpoint, settings(method))?;
        let examples =
            [trainer.scored_example("good", None, 1.0)?, trainer.scored_example("bad", None, 0.0)?];
        let run = Run {
            examples: &examples,
            validation: &[],
            steps: 80,
            checkpoint_every: 80,
            folder: folder.path(),
        };
        trainer.fit(run, go_on)?;
        let scores = PairScorer::load(&reopen(folder.path())?)?.score_texts(&["good", "bad"])?;
        assert!(scores[0] > 2.0 && scores[1] < -2.0, "{method:?}: {scores:?}");
    }
    Ok(())
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes_on_other_threads() -> Result<()> {
    for (name, method, file) in
        [("t5", FULL, "model.safetensors"), ("llama", LORA, "adapter_model.safetensors")]
    {
        let (checkpoint, whole, broken) =
            (tiny(name).with_compute(Compute::Auto), tempdir()?, tempdir()?);
        let expected =
            on_threads(1, || fit(&checkpoint, settings(method), (10, whole.path()), go_on))?;

        let die = |at: Progress| {
            if at.history.len() < 8 { go_on(at) } else { resume_unwind(Box::new(())) }
        };
        let killed = catch_unwind(AssertUnwindSafe(|| {
            fit(&checkpoint, settings(method), (10, broken.path()), die)
        }));
        assert!(killed.is_err());
        // What a kill in the middle of the next checkpoint would leave.
        let scratch = broken.path().join("training-state.safetensors.partial");
        std::fs::create_dir(&scratch)?;
        std::fs::write(scratch.join("draft"), "half")?;

        let resumed = on_threads(3, || {
            fit(&checkpoint, settings(method), (10, broken.path()), |at| {
                assert_eq!(at.resumed_after, 6);
                go_on(at)
            })
        })?;
        assert_eq!(resumed, expected);
        assert!(
            std::fs::read(broken.path().join(file))? == std::fs::read(whole.path().join(file))?
        );
        assert!(!scratch.exists());
    }
    Ok(())
}

#[test]
fn a_folder_takes_only_the_run_that_began_there() -> Result<()> {
    let (checkpoint, folder) = (tiny("gpt2"), tempdir()?);
    let again = |settings| fit(&checkpoint, settings, (5, folder.path()), go_on);
    let stopped = fit(&checkpoint, settings(LORA), (5, folder.path()), |_| {
        assert_fails(again(settings(LORA)), "another run is training");
        ControlFlow::Break(())
    })?;
    assert_eq!(stopped.len(), 1);
    assert_fails(again(Settings { seed: 1, ..settings(LORA) }), "other settings");
    assert_fails(again(settings(FULL)), "already holds another model");
    assert_eq!(again(settings(LORA))?.len(), 5);
    Ok(())
}

#[test]
fn accumulating_over_passes_gives_the_gradient_of_the_batch() -> Result<()> {
    let checkpoint = tiny("bart");
    let gradient = |tokens_per_pass| -> Result<Vec<f32>> {
        let trainer = Trainer::new(&checkpoint, Settings { tokens_per_pass, ..settings(FULL) })?;
        let gradients = trainer.gradients(&examples(&trainer).iter().collect::<Vec<_>>())?;
        Ok(gradients.tensors.into_values().flatten().collect())
    };
    assert!(gradient(1)?.iter().zip(gradient(1000)?).all(|(many, one)| (many - one).abs() < 1e-5));
    Ok(())
}

#[test]
fn an_untied_encoder_at_rate_zero_stays_as_it_was() -> Result<()> {
    let (checkpoint, folder) = (tiny("t5"), tempdir()?);
    let rates = Rates { encoder: 0.0, ..Rates::uniform(0.1) };
    fit(&checkpoint, Settings { rates, ..settings(FULL) }, (2, folder.path()), go_on)?;
    let load = |folder: &Path| {
        candle_core::safetensors::load(folder.join("model.safetensors"), &candle_core::Device::Cpu)
    };
    let values = |tensor: &candle_core::Tensor| {
        tensor.flatten_all()?.to_dtype(candle_core::DType::F32)?.to_vec1::<f32>()
    };
    let (before, after) = (load(checkpoint.folder())?, load(folder.path())?);
    assert_eq!(after.len(), before.len() + 1);
    for (name, tensor) in &after {
        let original = before.get(name).unwrap_or(&before["shared.weight"]);
        assert_eq!(values(tensor)? == values(original)?, name.starts_with("encoder."), "{name}");
    }
    Ok(())
}

#[test]
fn an_adapter_survives_rounding_and_embedding() -> Result<()> {
    let (folder, rounded) = (tempdir()?, tempdir()?);
    fit(&tiny("llama"), settings(LORA), (30, folder.path()), go_on)?;
    Adapter::open(folder.path())?.to_bf16().save(rounded.path())?;
    let read = |file| std::fs::read(rounded.path().join(file));
    let adapter =
        Adapter::from_bytes(&read("adapter_config.json")?, &read("adapter_model.safetensors")?)?;
    let weigh = |checkpoint: Checkpoint| -> Result<f32> {
        let generator = Generator::load(&checkpoint)?;
        Ok(generator.log_probabilities(&generator.prompt("dog", "")?, &["bark"])?[0].iter().sum())
    };
    let trained = weigh(reopen(folder.path())?)?;
    assert!((weigh(tiny("llama").with_adapter(adapter.clone())?)? - trained).abs() < 0.1);
    assert!(weigh(tiny("llama"))? < trained - 2.0);
    assert_fails(tiny("gpt2").with_adapter(adapter), "the adapter does not fit");
    Ok(())
}

#[test]
fn bad_training_is_refused_or_stopped() -> Result<()> {
    let (checkpoint, folder) = (tiny("gpt2"), tempdir()?);
    assert_fails(
        Trainer::new(&checkpoint, Settings { label_smoothing: 1.5, ..settings(LORA) }),
        "smoothing",
    );
    let mut trainer = Trainer::new(&checkpoint, settings(LORA))?;
    assert_fails(trainer.example(&"a ".repeat(300), "b"), "too long");
    assert_fails(trainer.step(&[]), "no examples");
    assert_fails(trainer.step(&[&trainer.scored_example("a", None, 1.0)?]), "learns from scores");
    let wild = Settings { rates: Rates::uniform(1e30), ..settings(FULL) };
    assert_fails(fit(&checkpoint, wild, (9, folder.path()), go_on), "diverged");
    Ok(())
}
