//! From a source to text: opening, counting, decompressing, decoding and splitting into lines.

mod bytes;
mod lines;
mod source;
mod text;

pub use bytes::Progress;
pub(crate) use bytes::{Bytes, open};
pub(crate) use lines::{Lines, is_blank};
pub use source::Source;
pub(crate) use text::Text;
