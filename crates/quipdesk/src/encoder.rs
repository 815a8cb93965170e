//! A sentence encoder for wordplay, which keeps each bank's embeddings on disk.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{Path, PathBuf},
};

use quipdesk_lang::{VectorTable, pack::Pack};
use quipdesk_neural::{Checkpoint, SentenceEncoder};
use quipdesk_wordplay::{Encoder, EncoderError};

use crate::Error;

pub(crate) struct CachedEncoder {
    model: SentenceEncoder,
    model_folder: PathBuf,
    cache: PathBuf,
}

impl CachedEncoder {
    pub fn load(checkpoint: &Checkpoint, cache: PathBuf) -> Result<Self, Error> {
        Ok(Self {
            model: SentenceEncoder::load(checkpoint)?,
            model_folder: checkpoint.folder().to_owned(),
            cache,
        })
    }

    fn embed_and_save(
        &self,
        texts: &[&str],
        path: &Path,
    ) -> Result<Pack<VectorTable>, EncoderError> {
        let mut table = VectorTable::default();
        self.encode(texts)?.iter().for_each(|vector| table.push("", vector));
        let pack = Pack::new(&table);
        pack.save(path).map_err(|error| format!("{}: {error}", self.cache.display()))?;
        Ok(pack)
    }
}

impl Encoder for CachedEncoder {
    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncoderError> {
        Ok(self.model.embed(texts)?)
    }

    /// Fresh embeddings are read back from their stored form, so that a first run matches the next.
    fn encode_bank(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncoderError> {
        let path = self.cache.join(cache_name(&self.model_folder, texts)?);
        let stored =
            Pack::<VectorTable>::open(&path).ok().filter(|stored| stored.len() == texts.len());
        let vectors = stored.map_or_else(|| self.embed_and_save(texts, &path), Ok)?;
        Ok((0..texts.len() as u32).map(|row| vectors.sum([(row, 1.0)])).collect())
    }
}

/// Changes with the texts, and with any file of the model.
fn cache_name(model_folder: &Path, texts: &[&str]) -> io::Result<String> {
    let files = fs::read_dir(model_folder.canonicalize()?)?.map(|entry| {
        let path = entry?.path();
        Ok((fs::metadata(&path)?.modified()?, path))
    });
    let mut files = files.collect::<io::Result<Vec<_>>>()?;
    files.sort();
    let mut hasher = DefaultHasher::new();
    (files, texts).hash(&mut hasher);
    Ok(format!("{:016x}.vectors", hasher.finish()))
}
