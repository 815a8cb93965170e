//! Opens a source as a counted, decompressed stream of bytes.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bzip2::read::MultiBzDecoder;
use flate2::read::MultiGzDecoder;

use crate::limits::{DOCUMENT_BYTES, GZIP_RATIO, MIB};
use crate::{Cause, Limit, Source, http};

/// How much is looked at to recognise the encoding and the format.
const HEAD_BYTES: u64 = MIB as u64;

type Stream = Box<dyn Read + Send>;

/// How far reading has come. Clones follow the same reader, from any thread.
#[derive(Clone, Debug)]
pub struct Progress {
    read: Arc<AtomicU64>,
    total: Option<u64>,
}

impl Progress {
    /// Bytes taken from the source so far, before decompression. Up to 1 MiB ahead of the rows.
    pub fn bytes_read(&self) -> u64 {
        self.read.load(Ordering::Relaxed)
    }

    /// The size of the source, unless it is a pipe.
    pub fn total_bytes(&self) -> Option<u64> {
        self.total
    }
}

/// A stream whose beginning can be inspected before it is read.
pub(crate) struct Bytes {
    pub head: Vec<u8>,
    tail: Stream,
}

impl Bytes {
    pub fn new(mut stream: impl Read + Send + 'static) -> io::Result<Self> {
        let mut head = Vec::new();
        stream.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        // A terminal that is read again after its end waits for a second Ctrl-D.
        let ended = (head.len() as u64) < HEAD_BYTES;
        Ok(Self { head, tail: if ended { Box::new(io::empty()) } else { Box::new(stream) } })
    }

    pub fn into_reader(self) -> impl Read + Send + 'static {
        Cursor::new(self.head).chain(self.tail)
    }
}

pub(crate) fn open(source: &Source) -> Result<(Bytes, Progress), Cause> {
    let (stream, total): (Stream, _) = match source {
        Source::File(path) => {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            (Box::new(file), metadata.is_file().then_some(metadata.len()))
        }
        Source::Url(url) => in_memory(http::download(url)?),
        Source::Stdin => (Box::new(io::stdin()), None),
        Source::Memory { bytes, .. } => in_memory(Arc::clone(bytes)),
    };
    let progress = Progress { read: Arc::default(), total };
    let bytes = Bytes::new(Counted { stream, progress: progress.clone() })?;
    let (format, stream): (_, Stream) = match bytes.head[..] {
        [0x1f, 0x8b, ..] => ("gzip", Box::new(MultiGzDecoder::new(bytes.into_reader()))),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => {
            ("bzip2", Box::new(MultiBzDecoder::new(bytes.into_reader())))
        }
        _ => return Ok((bytes, progress)),
    };
    let unpacked = Unpacked { format, stream, packed: progress.clone(), unpacked: 0 };
    Ok((Bytes::new(unpacked)?, progress))
}

fn in_memory(bytes: impl AsRef<[u8]> + Send + 'static) -> (Stream, Option<u64>) {
    let total = bytes.as_ref().len() as u64;
    (Box::new(Cursor::new(bytes)), Some(total))
}

struct Counted {
    stream: Stream,
    progress: Progress,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.progress.read.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

/// Bounds growth rather than size: a large archive of real text is welcome, a bomb is not.
struct Unpacked {
    format: &'static str,
    stream: Stream,
    packed: Progress,
    unpacked: u64,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot unpack the {} data: {error}", self.format))
        })?;
        self.unpacked += count as u64;
        if self.unpacked > (GZIP_RATIO * self.packed.bytes_read()).max(DOCUMENT_BYTES as u64) {
            return Err(Limit::Gzip.into());
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use flate2::{Compression, read::GzEncoder};

    use super::*;

    fn gzip(plain: impl Read) -> Vec<u8> {
        let mut packed = Vec::new();
        GzEncoder::new(plain, Compression::default()).read_to_end(&mut packed).unwrap();
        packed
    }

    #[test]
    fn gzip_is_known_by_content_and_counted_packed() {
        let packed = gzip("pão".as_bytes());
        let (bytes, progress) = open(&Source::memory("a.txt", &packed)).unwrap();
        assert_eq!(bytes.head, "pão".as_bytes());
        assert_eq!(progress.bytes_read(), packed.len() as u64);
        assert_eq!(progress.total_bytes(), Some(packed.len() as u64));
    }

    #[test]
    fn a_gzip_bomb_is_cut_off() {
        let bomb = gzip(io::repeat(b'\n').take(MIB as u64)).repeat(100);
        let (bytes, _) = open(&Source::memory("a.gz", bomb)).unwrap();
        let error = io::copy(&mut bytes.into_reader(), &mut io::sink()).unwrap_err();
        assert!(matches!(error.into(), Cause::Limit(Limit::Gzip)));
    }
}
