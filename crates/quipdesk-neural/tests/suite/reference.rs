//! Agreement with PyTorch, whose results `tools/references.py` stored.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use quipdesk_neural::train::{Example, Method, Rates, Settings, Trainer};
use quipdesk_neural::{
    Adapter, Beam, Checkpoint, Compute, EntityTagger, Generator, LengthPenalty, Limits, ModelStore,
    PairScorer, SentenceEncoder,
};
use serde::Deserialize;

use crate::{WRITERS, fixture, tiny};

/// The length of a tensor, then four signed sums of its values.
type Sketch = [f64; 5];

#[derive(Deserialize)]
struct Reference {
    version: u32,
    sentences: Vec<String>,
    pairs: Vec<(String, String)>,
    embeddings: Option<Vec<Vec<f32>>>,
    entities: Option<Vec<Vec<Name>>>,
    scores: Option<Vec<f32>>,
    writer: Option<Writer>,
    training: Option<Training>,
}

#[derive(Debug, Deserialize)]
struct Name(usize, usize, String, f32);

#[derive(Deserialize)]
struct Writer {
    prompt: Vec<u32>,
    logits: Vec<Sketch>,
    passage: String,
    surprise: f32,
    greedy: Vec<u32>,
    beam: Vec<Vec<u32>>,
}

#[derive(Deserialize)]
struct Training {
    full: Gradients,
    lora: Option<Gradients>,
    descent: Option<Vec<f32>>,
}

#[derive(Deserialize)]
struct Gradients {
    loss: f32,
    tensors: BTreeMap<String, Sketch>,
}

/// How far `values` are from the tensor that was sketched. The sums estimate the true distance.
fn distance(values: &[f32], sketch: &Sketch) -> f64 {
    let mut own = [0.0; 5];
    for (index, &value) in values.iter().enumerate() {
        let mixed = (index as u32).wrapping_mul(2_654_435_761);
        let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(739_982_445);
        own[0] += f64::from(value).powi(2);
        own[1 + (mixed >> 29) as usize % 4] +=
            f64::from(if mixed >> 31 == 0 { value } else { -value });
    }
    own[0] = own[0].sqrt();
    own.iter().zip(sketch).map(|(own, theirs)| (own - theirs).powi(2)).sum::<f64>().sqrt()
}

/// Prints the worst of `errors`, and fails if any is over `limit` or not a number.
fn within(what: &str, limit: f64, errors: impl IntoIterator<Item = impl Into<f64>>) -> Result<()> {
    let errors = errors.into_iter().map(|error| error.into().abs());
    let worst = errors.max_by(f64::total_cmp).context("nothing was compared")?;
    println!("  {what}: {worst:.1e}");
    ensure!(worst <= limit, "{what} is {worst:.1e}, over {limit:.0e}");
    Ok(())
}

impl Reference {
    fn read(path: &Path) -> Result<Self> {
        let reference: Self = serde_json::from_slice(&std::fs::read(path)?)?;
        ensure!(reference.version == 1, "unknown version of {}", path.display());
        Ok(reference)
    }

    fn sentences(&self) -> Vec<&str> {
        self.sentences.iter().map(String::as_str).collect()
    }

    /// Everything that the reference holds, up to the rounding of `f32`.
    fn check_exact(&self, checkpoint: &Checkpoint) -> Result<()> {
        self.check_encoder(checkpoint, 1e-5, 1e-3)?;
        if let Some(writer) = &self.writer {
            let generator = Generator::load(checkpoint)?;
            self.check_writer(writer, &generator)?;
            self.check_perplexity(writer, &generator, 1e-4)?;
        }
        if let Some(training) = &self.training {
            self.check_gradients(checkpoint, FULL, &training.full, 1e-3)?;
        }
        Ok(())
    }

    /// The precision that users get: cosines above 0.999, and perplexity within 1%.
    fn check_reduced(&self, checkpoint: &Checkpoint) -> Result<()> {
        self.check_encoder(checkpoint, 1e-3, 0.1)?;
        match &self.writer {
            Some(writer) => self.check_perplexity(writer, &Generator::load(checkpoint)?, 0.01),
            None => Ok(()),
        }
    }

    fn check_encoder(
        &self,
        checkpoint: &Checkpoint,
        cosine_gap: f64,
        score_gap: f64,
    ) -> Result<()> {
        if let Some(expected) = &self.embeddings {
            let vectors = SentenceEncoder::load(checkpoint)?.embed(&self.sentences())?;
            let gap = |(a, b): (&Vec<f32>, &Vec<f32>)| {
                1.0 - a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>()
            };
            within("1 - cosine", cosine_gap, vectors.iter().zip(expected).map(gap))?;
        }
        if let Some(expected) = &self.scores {
            let pairs: Vec<_> = self.pairs.iter().map(|(a, b)| (&**a, &**b)).collect();
            let scores = PairScorer::load(checkpoint)?.score(&pairs)?;
            within("score error", score_gap, scores.iter().zip(expected).map(|(a, b)| a - b))?;
        }
        if let Some(expected) = &self.entities {
            let found = EntityTagger::load(checkpoint)?.tag(&self.sentences())?;
            let (found, expected) = (found.concat(), expected.iter().flatten());
            let names = found.iter().map(|entity| (entity.bytes.clone(), &entity.kind));
            ensure!(names.eq(expected.clone().map(|name| (name.0..name.1, &name.2))), "{found:?}");
            let errors =
                found.iter().zip(expected).map(|(entity, name)| entity.confidence - name.3);
            within("confidence error", score_gap, errors)?;
        }
        Ok(())
    }

    fn check_writer(&self, expected: &Writer, generator: &Generator) -> Result<()> {
        let (text, target) = &self.pairs[0];
        let prompt = generator.prompt(text, "")?;
        assert_eq!(prompt.tokens, expected.prompt);
        let logits = generator.logits(&prompt, &generator.tokenize(target)?)?;
        assert_eq!(logits.len(), expected.logits.len());
        let errors = logits
            .iter()
            .zip(&expected.logits)
            .map(|(row, sketch)| distance(row, sketch) / sketch[0]);
        within("relative error of logits", 1e-4, errors)?;

        let limits = Limits { min_tokens: 4, max_tokens: 16, ..Limits::default() };
        assert_eq!(
            generator.greedy(&generator.prompt(text, " Old")?, &limits)?.tokens,
            expected.greedy
        );
        let limits = Limits { block_trigrams: generator.has_encoder(), ..limits };
        let beam = Beam { width: 3, length_penalty: LengthPenalty::Power(1.5), limits };
        let texts: Vec<_> =
            generator.beam(&prompt, &beam)?.into_iter().map(|text| text.tokens).collect();
        assert_eq!(texts, expected.beam);
        Ok(())
    }

    fn check_perplexity(&self, expected: &Writer, generator: &Generator, limit: f64) -> Result<()> {
        let prompt = generator.prompt(&self.pairs[0].0, "")?;
        let tokens = generator.log_probabilities(&prompt, &[&expected.passage])?.concat();
        let surprise = -tokens.iter().sum::<f32>() / tokens.len() as f32;
        within("relative change in perplexity", limit, [(surprise - expected.surprise).exp_m1()])
    }

    fn trainer<'a>(
        &self,
        checkpoint: &'a Checkpoint,
        method: Method,
    ) -> Result<(Trainer<'a>, Vec<Example>)> {
        let settings = Settings {
            method,
            rates: Rates::uniform(2e-3),
            epsilon: 1e-6,
            weight_decay: 0.5,
            label_smoothing: 0.1,
            ..Settings::default()
        };
        let trainer = Trainer::new(checkpoint, settings)?;
        let examples =
            self.pairs.iter().zip([0.25, 1.0]).map(|((first, second), score)| match self.writer {
                Some(_) => trainer.example(first, second),
                None => trainer.scored_example(first, Some(second), score),
            });
        let examples = examples.collect::<Result<_, _>>()?;
        Ok((trainer, examples))
    }

    fn check_gradients(
        &self,
        checkpoint: &Checkpoint,
        method: Method,
        expected: &Gradients,
        limit: f64,
    ) -> Result<()> {
        let (trainer, examples) = self.trainer(checkpoint, method)?;
        let actual = trainer.gradients(&examples.iter().collect::<Vec<_>>())?;
        within("relative error of the loss", limit, [actual.loss / expected.loss - 1.0])?;
        // Which name a shared table goes by depends on the file it came from.
        let shared = |name: &str| name.replace("decoder.embed_tokens", "shared");
        let actual: BTreeMap<_, _> =
            actual.tensors.iter().map(|(name, x)| (shared(name), x)).collect();
        assert_eq!(Vec::from_iter(actual.keys()), Vec::from_iter(expected.tensors.keys()));
        // Some gradients, such as that of a key's bias, are zero but for rounding.
        let floor = 1e-3 * expected.tensors.values().map(|sketch| sketch[0]).fold(0.0, f64::max);
        let pairs = actual.values().zip(expected.tensors.values());
        let errors = pairs.map(|(values, sketch)| distance(values, sketch) / sketch[0].max(floor));
        within("relative error of gradients", limit, errors)
    }
}

const FULL: Method = Method::Full { untie_embeddings: false };

fn for_each_tiny(check: impl Fn(&str, &Reference) -> Result<()>) -> Result<()> {
    WRITERS.iter().chain(&["bert", "bert-tagger"]).try_for_each(|&name| {
        println!("{name}");
        check(name, &Reference::read(&fixture(&format!("tiny/{name}/reference.json")))?)
            .context(name)
    })
}

#[test]
fn fused_operations_agree_with_pytorch() -> Result<()> {
    for_each_tiny(|name, reference| reference.check_exact(&tiny(name)))
}

#[test]
fn the_gpu_operations_agree_with_pytorch_on_the_cpu() -> Result<()> {
    for_each_tiny(|name, reference| {
        reference.check_exact(&tiny(name).with_compute(Compute::Reference))
    })
}

#[test]
fn lora_gradients_agree_with_peft() -> Result<()> {
    for_each_tiny(|name, reference| {
        let Some(expected) = reference.training.as_ref().and_then(|t| t.lora.as_ref()) else {
            return Ok(());
        };
        let adapter = Adapter::open(&fixture(&format!("tiny/{name}/adapter")))?;
        for (compute, limit) in
            [(Compute::Exact, 2e-3), (Compute::Reference, 2e-3), (Compute::Bf16, 0.5)]
        {
            let checkpoint = tiny(name).with_adapter(adapter.clone())?.with_compute(compute);
            reference.check_gradients(
                &checkpoint,
                Method::Lora { rank: 3, alpha: 5.0 },
                expected,
                limit,
            )?;
        }
        Ok(())
    })
}

#[test]
fn adamw_descends_as_pytorch_does() -> Result<()> {
    for_each_tiny(|name, reference| {
        let Some(expected) = reference.training.as_ref().and_then(|t| t.descent.as_ref()) else {
            return Ok(());
        };
        let checkpoint = tiny(name);
        let (mut trainer, examples) = reference.trainer(&checkpoint, FULL)?;
        let batch: Vec<_> = examples.iter().collect();
        let errors = expected.iter().map(|loss| Ok(trainer.step(&batch)? / loss - 1.0));
        within("relative error of losses", 2e-4, errors.collect::<Result<Vec<_>>>()?)
    })
}

#[test]
fn reduced_precision_stays_close() -> Result<()> {
    for_each_tiny(|name, reference| {
        reference.check_reduced(&tiny(name).with_compute(Compute::Auto))
    })
}

fn check_real(name: &str) -> Result<()> {
    let file = format!("real/{}.json", name.rsplit('/').next().unwrap_or(name));
    let (reference, store) = (Reference::read(&fixture(&file))?, ModelStore::from_env()?);
    println!("\n{name} in f32");
    reference.check_exact(&store.open(name, |_| {})?.with_compute(Compute::Exact))?;
    println!("{name} as it runs by default");
    reference.check_reduced(&store.open(name, |_| {})?)
}

macro_rules! real_models {
    ($($test:ident: $name:literal,)+) => {$(
        #[test]
        #[ignore = "needs a real model"]
        fn $test() -> anyhow::Result<()> {
            super::check_real($name)
        }
    )+};
}

/// One small model for each architecture, and for BERT each task, as CI runs them.
mod small {
    real_models! {
        bert_encoder: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        bert_scorer: "cross-encoder/ms-marco-MiniLM-L6-v2",
        bert_tagger: "dslim/bert-base-NER",
        t5: "google-t5/t5-small",
        bart: "facebook/bart-base",
        gpt2: "openai-community/gpt2",
        llama: "HuggingFaceTB/SmolLM2-135M-Instruct",
    }
}

mod large {
    real_models! {
        bert: "google-bert/bert-base-multilingual-cased",
        flan_t5: "google/flan-t5-base",
        bart: "facebook/bart-large-cnn",
        llama: "HuggingFaceTB/SmolLM2-360M-Instruct",
    }
}
