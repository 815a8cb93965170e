//! Model folders that are unusual or broken.

use std::fs;

use anyhow::Result;
use candle_core::{Device, safetensors};
use quipdesk_neural::{Checkpoint, Compute, Generator, SentenceEncoder, Summarizer};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::{assert_fails, fixture, tiny};

/// A copy of a tiny model, with some of its configuration replaced.
fn copy(name: &str, changes: Value) -> Result<TempDir> {
    let (original, folder) = (fixture("tiny").join(name), tempdir()?);
    for file in ["model.safetensors", "tokenizer.json"] {
        fs::copy(original.join(file), folder.path().join(file))?;
    }
    let mut config: Value = serde_json::from_slice(&fs::read(original.join("config.json"))?)?;
    for (key, value) in changes.as_object().into_iter().flatten() {
        config[key] = value.clone();
    }
    fs::write(folder.path().join("config.json"), config.to_string())?;
    Ok(folder)
}

fn load(folder: &TempDir) -> quipdesk_neural::Result<Generator> {
    Generator::load(&Checkpoint::open(folder)?.with_compute(Compute::Exact))
}

#[test]
fn a_truncated_or_missing_file_is_named() -> Result<()> {
    for file in ["model.safetensors", "tokenizer.json", "config.json"] {
        let folder = copy("llama", json!({}))?;
        let path = folder.path().join(file);
        for length in [fs::metadata(&path)?.len() - 10, 0] {
            fs::File::options().write(true).open(&path)?.set_len(length)?;
            assert_fails(load(&folder), &format!("{file} is truncated or damaged: "));
        }
        fs::remove_file(path)?;
        assert_fails(load(&folder), "it has no");
    }
    Ok(())
}

#[test]
fn an_unusable_configuration_is_explained() -> Result<()> {
    for (changes, expected) in [
        (json!({"model_type": "mamba"}), "are supported): mamba"),
        (json!({"hidden_act": "mish"}), "unknown variant `mish`"),
        (json!({"intermediate_size": 41}), "should be [41, 24], not [40, 24]"),
        (json!({"num_hidden_layers": 3}), "it has no model.layers.2"),
        (json!({"num_key_value_heads": 0}), "do not divide evenly"),
        (json!({"rope_parameters": {"rope_type": "llama3"}}), "scaled rotary"),
        (json!({"eos_token_id": []}), "no token to end"),
    ] {
        assert_fails(load(&copy("llama", changes)?), expected);
    }
    Ok(())
}

#[test]
fn a_model_for_another_task_is_refused() {
    assert_fails(SentenceEncoder::load(&tiny("gpt2")), "needs a bert model");
    assert_fails(Generator::load(&tiny("bert")), "do not write text");
    assert_fails(Summarizer::load(&tiny("llama")), "t5 or bart");
}

#[test]
fn shards_load_like_one_file() -> Result<()> {
    let (whole, sharded) = (copy("t5", json!({}))?, copy("t5", json!({}))?);
    let mut index = json!({});
    for (name, tensor) in safetensors::load(whole.path().join("model.safetensors"), &Device::Cpu)? {
        index[&name] = json!(format!("model-{name}.safetensors"));
        tensor.save_safetensors(&name, sharded.path().join(format!("model-{name}.safetensors")))?;
    }
    fs::remove_file(sharded.path().join("model.safetensors"))?;
    fs::write(
        sharded.path().join("model.safetensors.index.json"),
        json!({"weight_map": index}).to_string(),
    )?;
    let (whole, sharded) = (load(&whole)?, load(&sharded)?);
    let prompt = whole.prompt("rents rose", "")?;
    assert_eq!(sharded.logits(&prompt, &[9])?, whole.logits(&prompt, &[9])?);
    Ok(())
}
