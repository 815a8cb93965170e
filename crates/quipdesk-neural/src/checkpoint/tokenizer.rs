//! Text to tokens and back, by the `tokenizers` crate.

use serde::Deserialize;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::processors::bert::BertProcessing;
use tokenizers::{EncodeInput, Encoding, PostProcessor, TruncationDirection, TruncationParams};

use super::{Checkpoint, TOKENIZER, TOKENIZER_CONFIG, VOCABULARY};
use crate::{Error, Result};

pub struct Tokenizer(tokenizers::Tokenizer);

fn failed(cause: tokenizers::Error) -> Error {
    Error::Tokenizer(cause.to_string())
}

impl Tokenizer {
    /// Loads the tokenizer while `load_model` runs, since either can be the slower.
    pub fn beside<T: Send>(
        checkpoint: &Checkpoint,
        load_model: impl FnOnce() -> Result<T> + Send,
    ) -> Result<(Self, T)> {
        let (tokenizer, model) = rayon::join(|| Self::load(checkpoint), load_model);
        model.and_then(|model| Ok((tokenizer?, model)))
    }

    fn load(checkpoint: &Checkpoint) -> Result<Self> {
        let path = checkpoint.folder().join(TOKENIZER);
        let mut inner = if path.exists() {
            tokenizers::Tokenizer::from_file(&path).map_err(Error::damaged(&path))?
        } else {
            word_piece(checkpoint)?
        };
        inner.with_padding(None).with_truncation(None).map_err(failed)?;
        Ok(Self(inner))
    }

    /// Cuts inputs at `limit` tokens.
    pub fn truncating(mut self, limit: Option<usize>) -> Result<Self> {
        Error::require(
            limit.is_none_or(|limit| limit > 4),
            "the model's length limit is too small",
        )?;
        let truncation =
            limit.map(|max_length| TruncationParams { max_length, ..Default::default() });
        self.0.with_truncation(truncation).map_err(failed)?;
        Ok(self)
    }

    /// A text or a pair of texts, between the special tokens that the model expects.
    pub fn encode<'a>(&self, input: impl Into<EncodeInput<'a>>) -> Result<Encoding> {
        self.0.encode(input, true).map_err(failed)
    }

    /// All of a text, in parts of at most `limit` tokens that each have their special tokens.
    pub fn parts(&self, text: &str, limit: usize) -> Result<Vec<Encoding>> {
        let special = self.0.get_post_processor().map_or(0, |adds| adds.added_tokens(false));
        let mut first = self.0.encode(text, false).map_err(failed)?;
        first.truncate(limit.saturating_sub(special), 0, TruncationDirection::Right);
        let rest = first.take_overflowing();
        let wrap = |part| self.0.post_process(part, None, true).map_err(failed);
        [first].into_iter().chain(rest).map(wrap).collect()
    }

    /// The tokens of a text, with none added.
    pub fn bare(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.0.encode_fast(text, false).map_err(failed)?.get_ids().to_vec())
    }

    pub fn decode(&self, tokens: &[u32]) -> Result<String> {
        self.0.decode(tokens, true).map_err(failed)
    }
}

/// BERT's tokenizer, for older models that come with only its vocabulary.
fn word_piece(checkpoint: &Checkpoint) -> Result<tokenizers::Tokenizer> {
    #[derive(Default, Deserialize)]
    struct Settings {
        do_lower_case: Option<bool>,
    }
    let settings: Settings = checkpoint.settings(TOKENIZER_CONFIG)?;
    let path = checkpoint.folder().join(VOCABULARY);
    let model = WordPiece::from_file(&path.to_string_lossy()).build();
    let mut tokenizer = tokenizers::Tokenizer::new(model.map_err(Error::damaged(&path))?);
    let special = |token: &str| {
        let id = tokenizer.token_to_id(token).ok_or(format!("it has no {token}"));
        id.map(|id| (token.to_owned(), id)).map_err(Error::damaged(&path))
    };
    let processor = BertProcessing::new(special("[SEP]")?, special("[CLS]")?);
    let lowercase = settings.do_lower_case.unwrap_or(true);
    tokenizer
        .with_normalizer(Some(BertNormalizer::new(true, true, None, lowercase)))
        .map_err(failed)?
        .with_pre_tokenizer(Some(BertPreTokenizer))
        .with_post_processor(Some(processor));
    Ok(tokenizer)
}
