//! What the tasks promise beyond agreeing with PyTorch.

use std::collections::HashSet;

use anyhow::Result;
use quipdesk_neural::{
    Beam, Completion, Compute, EntityTagger, Generator, Limits, Prompt, Sampling, SentenceEncoder,
    Summarizer,
};

use crate::{WRITERS, assert_fails, on_threads, tiny};

fn sampling(candidates: usize, seed: u64) -> Sampling {
    Sampling {
        candidates,
        seed,
        limits: Limits { max_tokens: 30, ..Limits::default() },
        ..Sampling::default()
    }
}

#[test]
fn samples_depend_on_the_seed_but_not_on_threads_or_their_number() -> Result<()> {
    for name in WRITERS {
        let generator = Generator::load(&tiny(name).with_compute(Compute::Auto))?;
        let prompt = generator.prompt("rents rose again", "")?;
        let many = on_threads(3, || generator.sample(&prompt, &sampling(12, 7)))?;
        assert_eq!(
            on_threads(1, || generator.sample(&prompt, &sampling(5, 7)))?,
            many[..5],
            "{name}"
        );
        assert_ne!(generator.sample(&prompt, &sampling(12, 8))?, many, "{name}");
        assert!(many.iter().map(|text| &text.tokens).collect::<HashSet<_>>().len() > 9, "{name}");
    }
    Ok(())
}

#[test]
fn prompts_sampled_together_get_what_they_would_alone() -> Result<()> {
    let alike =
        [("rents rose", ""), ("rents rose", ""), ("rents rose again", "so"), ("rents fell", "")];
    let one_source = [("rents", "so"), ("rents", "sad day")];
    let unrelated = [("rents", ""), ("owls", "")];
    for name in WRITERS {
        let generator = Generator::load(&tiny(name))?;
        let tokens =
            |texts: Vec<Completion>| Vec::from_iter(texts.into_iter().map(|text| text.tokens));
        for texts in [&alike[..], &one_source, &unrelated, &[]] {
            let prompts = texts.iter().map(|(text, prefix)| generator.prompt(text, prefix));
            let prompts: Vec<_> = prompts.collect::<Result<_, _>>()?;
            let together = generator.sample_each(&prompts, &sampling(3, 1))?;
            assert_eq!(together.len(), prompts.len());
            for (prompt, together) in prompts.iter().zip(together) {
                assert_eq!(
                    tokens(together),
                    tokens(generator.sample(prompt, &sampling(3, 1))?),
                    "{name}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn a_sample_has_the_log_probability_of_its_tokens() -> Result<()> {
    for name in WRITERS {
        let generator = Generator::load(&tiny(name))?;
        let prompt = generator.prompt("rents rose again", "so")?;
        for text in generator.sample(&prompt, &sampling(6, 1))? {
            assert!(text.text.starts_with("so"), "{name}: {}", text.text);
            let written = &text.tokens[prompt.prefix.len()..];
            let chosen = written.iter().copied().chain(text.ended.then_some(2));
            let each =
                generator.logits(&prompt, written)?.into_iter().zip(chosen).map(|(row, token)| {
                    row[token as usize] - row.iter().map(|logit| logit.exp()).sum::<f32>().ln()
                });
            assert!((each.sum::<f32>() - text.log_probability).abs() < 1e-3, "{name}");
        }
    }
    Ok(())
}

#[test]
fn texts_weigh_the_same_alone_and_together() -> Result<()> {
    let generator = Generator::load(&tiny("llama").with_compute(Compute::Auto))?;
    let (prompt, long) = (generator.prompt("rents", "")?, "abc ".repeat(60));
    let texts = ["rose again", "", &long, &long, "fell"];
    let together = generator.log_probabilities(&prompt, &texts)?;
    for (text, together) in texts.iter().zip(&together) {
        assert_eq!(&generator.log_probabilities(&prompt, &[text])?[0], together);
    }
    assert_eq!(together[1].len(), 1);
    Ok(())
}

#[test]
fn a_reading_has_the_states_of_each_token_whatever_is_read_beside_it() -> Result<()> {
    const WIDTH: usize = 24;
    // Together, the long ones take more than one pass.
    let long = "abc ".repeat(45);
    let texts = ["rose again", "", &long, &long, "rose"];
    for name in ["t5", "gpt2", "llama"] {
        let generator = Generator::load(&tiny(name).with_compute(Compute::Auto))?;
        let prompt = generator.prompt("rents", "")?;
        let together = on_threads(3, || generator.read(&prompt, &texts, &[0, 1]))?;
        for (text, reading) in texts.iter().zip(&together) {
            let alone = |layers| on_threads(1, || generator.read(&prompt, &[text], layers));
            assert_eq!(&alone(&[0, 1])?[0], reading, "{name}");
            assert_eq!(reading.states.len(), generator.tokenize(text)?.len(), "{name}");
            assert_eq!(reading.log_probabilities.len(), reading.states.len() + 1, "{name}");
            let later = Vec::from_iter(reading.states.iter().map(|states| &states[WIDTH..]));
            assert_eq!(alone(&[1])?[0].states, later, "{name}");
        }
        let [whole, .., start] = &together[..] else { unreachable!() };
        assert!(whole.states.starts_with(&start.states), "{name}");
        assert_ne!(whole.states[0], whole.states[1], "{name}");
        for layers in [&[2][..], &[1, 0]] {
            assert_fails(generator.read(&prompt, &texts, layers), "rising order and below 2");
        }
    }
    Ok(())
}

#[test]
fn limits_are_kept() -> Result<()> {
    let generator = Generator::load(&tiny("gpt2"))?;
    let prompt = generator.prompt("", "")?;
    // Three tokens are left to write with, and two to end with.
    let limits = Limits {
        min_tokens: 6,
        max_tokens: 12,
        block_trigrams: true,
        stop: vec![0],
        banned: (5..59).collect(),
    };
    let sampled =
        generator.sample(&prompt, &Sampling { limits: limits.clone(), ..Sampling::default() })?;
    assert!(sampled.iter().any(|text| text.ended));
    for text in [sampled, generator.beam(&prompt, &Beam { limits, ..Beam::default() })?].concat() {
        assert!((6..=12).contains(&text.tokens.len()), "{text:?}");
        assert!(text.tokens.iter().all(|token| [1, 3, 4].contains(token)), "{text:?}");
        assert_eq!(text.tokens.windows(3).collect::<HashSet<_>>().len(), text.tokens.len() - 2);
    }
    Ok(())
}

#[test]
fn writing_stops_where_positions_run_out() -> Result<()> {
    let generator = Generator::load(&tiny("gpt2"))?;
    let limits = Limits { min_tokens: 50, ..Limits::default() };
    let write =
        |length| generator.greedy(&Prompt { tokens: vec![9; length], prefix: vec![] }, &limits);
    assert_eq!(write(250)?.tokens.len(), 7);
    assert_fails(write(257), "reads 256 tokens: 257 tokens");
    Ok(())
}

#[test]
fn impossible_requests_are_refused() -> Result<()> {
    let generator = Generator::load(&tiny("llama"))?;
    let prompt = generator.prompt("rents", "")?;
    let nothing = Limits { banned: (0..59).collect(), ..Limits::default() };
    assert_fails(generator.greedy(&prompt, &nothing), "forbid every token");
    assert_fails(
        generator.sample(&prompt, &Sampling { temperature: 0.0, ..sampling(1, 0) }),
        "above zero",
    );
    assert_fails(generator.beam(&prompt, &Beam { width: 0, ..Beam::default() }), "width");
    assert_fails(generator.logits(&prompt, &[59]), "vocabulary");
    assert_fails(generator.logits(&Prompt::default(), &[]), "no tokens");
    Ok(())
}

#[test]
fn an_embedding_depends_on_neither_its_batch_nor_the_threads() -> Result<()> {
    let long = "far too long for the model ".repeat(40);
    let texts = ["Juros sobem", "", "東京", &long, "Rates rise", "Ação!"];
    for compute in [Compute::Exact, Compute::Bf16, Compute::Int8] {
        let encoder = SentenceEncoder::load(&tiny("bert").with_compute(compute))?;
        let together = on_threads(3, || encoder.embed(&texts))?;
        for (text, vector) in texts.iter().zip(&together) {
            assert_eq!(&on_threads(1, || encoder.embed(&[text]))?[0], vector, "{compute:?}");
            assert!((vector.iter().map(|x| x * x).sum::<f32>() - 1.0).abs() < 1e-5);
        }
        assert!(encoder.embed(&[])?.is_empty());
    }
    Ok(())
}

#[test]
fn entities_are_found_to_the_end_of_a_long_text() -> Result<()> {
    let text = "São Paulo recebe a visita de Tom. ".repeat(40);
    let entities = EntityTagger::load(&tiny("bert-tagger"))?.tag(&["", &text])?;
    assert!(entities[0].is_empty());
    assert!(entities[1].last().is_some_and(|entity| entity.bytes.end > text.len() - 100));
    assert!(entities[1].is_sorted_by(|a, b| a.bytes.end <= b.bytes.start));
    assert!(entities[1].iter().all(|entity| text.get(entity.bytes.clone()).is_some()));
    Ok(())
}

#[test]
fn a_summary_reads_only_what_fits() -> Result<()> {
    let summarizer = Summarizer::load(&tiny("bart"))?.with_length(8, 12);
    let long = "the bridge is shut ".repeat(30);
    let summary = summarizer.summarize(&long)?;
    assert!(!summary.is_empty());
    assert_eq!(summarizer.summarize(&format!("{long}\n\nand more"))?, summary);
    assert_fails(summarizer.summarize(" \n"), "no text");
    Ok(())
}
