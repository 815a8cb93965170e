//! The English expression bank, which is model-written, and the models that rank its lines.

use include_bytes_aligned::include_bytes_aligned;

/// The tables in `bank/`, analysed and indexed.
pub static BANK: &[u8] = include_bytes_aligned!(16, "../bank.bin");
/// The models that read a story and rank candidate lines.
pub static MODELS: &[u8] = include_bytes_aligned!(16, "../models.bin");
/// The sentences that explanations are made of.
pub static REASONS: &str = include_str!("../reasons.txt");
