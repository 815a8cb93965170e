//! What satirical lines are chosen by. `NOTICE.md` says how each file was made.

use include_bytes_aligned::include_bytes_aligned;

/// The judge's weights.
pub static WEIGHTS: &str = include_str!("../weights.json");
/// Hashes of known satirical headlines, the writer's training lines among them.
pub static SEEN: &[u8] = include_bytes_aligned!(16, "../seen.bin");
/// The capitalised words of English that are, or are not, a person's name.
pub static NAMES_EN: &str = include_str!("../names-en.txt");
/// The same for Portuguese.
pub static NAMES_PT: &str = include_str!("../names-pt.txt");
