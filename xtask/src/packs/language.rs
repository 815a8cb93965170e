//! Builds a language pack from its source packages.

use std::{fs::File, path::Path};

use anyhow::{Context, Result};
use quipdesk_lang::{
    Lang, Morph, Reading,
    build::{self, Sources},
    vector_file,
};

use crate::{paths, python, treebank};

/// Turns the source packages into plain tables, packs those, and trains the tagger.
pub fn build(lang: Lang, reuse_tables: bool) -> Result<()> {
    let folder = paths::scratch(lang)?;
    if !reuse_tables {
        python::run("derive.py", &[&lang.to_string(), &treebank::path(lang, "train"), &folder])?;
    }
    let pair = |[a, b]: [&str; 2]| Ok((a.to_owned(), b.to_owned()));
    let mut sources = Sources {
        lexicon: table(&folder.join("lexicon.tsv"), reading)?,
        frequencies: table(&folder.join("frequencies.tsv"), |[word, zipf]| {
            Ok((word.to_owned(), zipf.parse()?))
        })?,
        sounds: table(&folder.join("sounds.tsv"), pair)?,
        spellings: table(&folder.join("spellings.tsv"), pair)?,
        vectors: vector_file::read(File::open(folder.join("vectors.txt"))?)?,
        treebank: treebank::read(lang, "train")?,
        ..Sources::default()
    };
    table(&folder.join("lookalikes.tsv"), |[name, word, zipf]| {
        sources
            .lookalikes
            .entry(name.to_owned())
            .or_default()
            .push((word.to_owned(), zipf.parse()?));
        Ok(())
    })?;
    paths::write_pack(&paths::language_pack(lang).join("language.bin"), &build::pack(sources))
}

fn reading(
    [form, lemma, tag, gender, number, person, inflection]: [&str; 7],
) -> Result<(String, Reading)> {
    let morph = Morph {
        gender: gender.parse()?,
        number: number.parse()?,
        person: person.parse()?,
        inflection: inflection.parse()?,
    };
    Ok((form.to_owned(), Reading { lemma: lemma.to_owned(), tag: tag.parse()?, morph }))
}

fn table<const COLUMNS: usize, T>(
    path: &Path,
    mut parse: impl FnMut([&str; COLUMNS]) -> Result<T>,
) -> Result<Vec<T>> {
    let text = paths::read(path)?;
    let rows = text.lines().map(|line| {
        let cells =
            line.split('\t').collect::<Vec<_>>().try_into().ok().context("wrong number of cells");
        cells.and_then(&mut parse).with_context(|| format!("{}: {line:?}", path.display()))
    });
    rows.collect()
}
