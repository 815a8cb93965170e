//! Compares a headline with expressions, by whichever of the paper's measures is asked for.

use std::sync::OnceLock;

use quipdesk_lang::{Direction, Vectors, plain_words};

use super::Surface;
use crate::{Bank, Error, Method, Select, candidate::best};

/// Whatever stopped an [`Encoder`].
pub type EncoderError = Box<dyn std::error::Error + Send + Sync>;

/// A model that turns a whole sentence into one vector, as BERT does in the paper.
pub trait Encoder: Send + Sync {
    /// A vector for each text, which does not depend on the other texts.
    fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncoderError>;

    /// The same for all the expressions of a bank, which are worth keeping between runs.
    fn encode_bank(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncoderError> {
        self.encode(texts)
    }
}

/// The bank's expressions as vectors, made when first needed.
#[derive(Default)]
pub struct Embeddings {
    mean: OnceLock<Vec<Direction>>,
    weighted: OnceLock<Vec<Direction>>,
    encoded: OnceLock<Vec<Direction>>,
}

pub(crate) struct Similarity<'a> {
    pub bank: &'a Bank,
    pub vectors: &'a Vectors,
    pub encoder: Option<&'a dyn Encoder>,
    pub embeddings: &'a Embeddings,
}

impl Similarity<'_> {
    /// The bank's entries by their similarity to the headline, closest first.
    pub fn rank(&self, method: Method, headline: &str) -> Result<Vec<(usize, f32)>, Error> {
        let surface = |measure| {
            let sharing = self.bank.contents.index.rank(measure, headline, usize::MAX);
            // With no word in common everything ties at zero, and the paper takes the first.
            Ok(if sharing.is_empty() {
                (0..self.bank.len()).map(|entry| (entry, 0.0)).collect()
            } else {
                sharing
            })
        };
        let texts = || (0..self.bank.len()).map(|entry| self.bank.text(entry));
        let (story, entries) = match method {
            Method::Jaccard => return surface(Surface::Jaccard),
            Method::Count => return surface(Surface::Count),
            Method::Tfidf => return surface(Surface::Tfidf),
            Method::Encoder => (
                self.encode(&[headline])?.remove(0),
                self.encoded_bank(&texts().collect::<Vec<_>>())?,
            ),
            _ => {
                let by_idf = method == Method::VectorsTfidf;
                let cache = if by_idf { &self.embeddings.weighted } else { &self.embeddings.mean };
                (
                    self.mean(headline, by_idf),
                    cache.get_or_init(|| texts().map(|text| self.mean(text, by_idf)).collect()),
                )
            }
        };
        let cosines = entries.iter().map(|entry| entry.cosine(&story)).enumerate();
        Ok(best(usize::MAX, cosines.filter(|&(_, cosine)| cosine > 0.0)))
    }

    /// The similarity of each line to the headline.
    pub fn compare(
        &self,
        select: Select,
        headline: &str,
        lines: &[String],
    ) -> Result<Vec<f32>, Error> {
        let texts: Vec<&str> =
            [headline].into_iter().chain(lines.iter().map(String::as_str)).collect();
        let directions = match select {
            Select::Tfidf => return Ok(self.bank.contents.index.compare(headline, lines)),
            Select::Vectors => texts.iter().map(|text| self.mean(text, false)).collect(),
            Select::Encoder => self.encode(&texts)?,
        };
        Ok(directions[1..].iter().map(|line| line.cosine(&directions[0])).collect())
    }

    /// The average of a text's word vectors.
    fn mean(&self, text: &str, by_idf: bool) -> Direction {
        self.vectors.blend(plain_words(text).filter_map(|word| {
            let row = self.bank.lang.language().row(self.vectors, &word)?;
            Some((
                row,
                self.vectors.length(row)
                    * if by_idf { self.bank.contents.index.idf(&word) } else { 1.0 },
            ))
        }))
    }

    fn encode(&self, texts: &[&str]) -> Result<Vec<Direction>, Error> {
        directions(self.encoder.ok_or(Error::NoEncoder)?.encode(texts))
    }

    fn encoded_bank(&self, texts: &[&str]) -> Result<&Vec<Direction>, Error> {
        if let Some(encoded) = self.embeddings.encoded.get() {
            return Ok(encoded);
        }
        let encoded = directions(self.encoder.ok_or(Error::NoEncoder)?.encode_bank(texts))?;
        Ok(self.embeddings.encoded.get_or_init(|| encoded))
    }
}

fn directions(encoded: Result<Vec<Vec<f32>>, EncoderError>) -> Result<Vec<Direction>, Error> {
    Ok(encoded.map_err(Error::Encoder)?.iter().map(|vector| Direction::of(vector)).collect())
}
