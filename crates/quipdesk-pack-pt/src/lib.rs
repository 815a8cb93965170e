//! Portuguese language data. `NOTICE.md` gives its sources and their licences.

use include_bytes_aligned::include_bytes_aligned;

/// Lexicon, frequencies, sounds, vectors and tagger.
pub static LANGUAGE: &[u8] = include_bytes_aligned!(16, "../language.bin");
/// The classifier that tells grim stories from harmless ones.
pub static SENSITIVITY: &[u8] = include_bytes_aligned!(16, "../sensitivity.bin");
/// Slurs, profanity and accusations.
pub static TABOO: &str = include_str!("../taboo.txt");
