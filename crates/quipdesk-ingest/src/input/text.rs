//! Turns bytes into text.

use std::io::{self, BufRead, BufReader};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Bytes, Lines};
use crate::{Cause, Limit};

/// The detector is slow, and sure of itself long before this much non-ASCII text.
const DETECTION_BYTES: usize = 32 << 10;

/// A stream of UTF-8.
pub(crate) struct Text {
    /// The beginning of the stream, which reading will yield again.
    pub head: String,
    stream: Bytes,
}

impl Text {
    /// Decodes by the byte-order mark, or else by the detector's guess.
    pub fn decode(bytes: Bytes) -> io::Result<Self> {
        let sample = Encoding::ascii_valid_up_to(&bytes.head) + DETECTION_BYTES;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes.head[..sample.min(bytes.head.len())], false);
        // The domain tips a short text towards Western European encodings.
        let encoding = detector.guess(Some(b"pt"), Utf8Detection::Allow);
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .bom_override(true)
            .strip_bom(true)
            .build(bytes.into_reader());
        let stream = Bytes::new(decoder)?;
        Ok(Self { head: String::from_utf8_lossy(&stream.head).into_owned(), stream })
    }

    pub fn into_reader(self) -> impl BufRead + Send + 'static {
        BufReader::new(self.stream.into_reader())
    }

    pub fn lines(self) -> Lines {
        Lines::new(self.into_reader())
    }

    /// The whole text, or `limit` if it is longer than `most` bytes.
    pub fn read(self, limit: Limit, most: usize) -> Result<String, Cause> {
        let bytes = limit.read(self.stream.into_reader(), most)?;
        String::from_utf8(bytes).map_err(|error| Cause::malformed("text", error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_excel_and_notepad_save() {
        let text = "São João: “preço” sobe 5 €";
        let marked = format!("\u{feff}{text}");
        let saved = [
            text.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
        ];
        for bytes in saved {
            let bytes = Bytes::new(io::Cursor::new(bytes)).unwrap();
            assert_eq!(Text::decode(bytes).unwrap().head, text);
        }
    }
}
