//! The bounds that keep a broken or hostile input from taking the machine.

use std::io::{self, Read};

pub(crate) const MIB: usize = 1 << 20;

pub(crate) const STORY_BYTES: usize = MIB;
pub(crate) const LINE_BYTES: usize = 4 * MIB;
pub(crate) const PAGE_BYTES: usize = 16 * MIB;
pub(crate) const DOCUMENT_BYTES: usize = 64 * MIB;
pub(crate) const WORKBOOK_BYTES: usize = 256 * MIB;
pub(crate) const GZIP_RATIO: u64 = 100;
pub(crate) const COLUMNS: usize = 1_000;
pub(crate) const FEED_ITEMS: usize = 50_000;
pub(crate) const HTML_TAGS: usize = 500_000;
pub(crate) const NESTING: usize = 256;
pub(crate) const REDIRECTS: u32 = 10;
pub(crate) const FETCH_SECONDS: u64 = 30;

/// A bound that the input went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// The length of one story.
    #[error("the story is longer than {} MiB", STORY_BYTES / MIB)]
    Story,
    /// The length of one line, CSV row or JSON item.
    #[error("reading stopped at a line or row longer than {} MiB", LINE_BYTES / MIB)]
    Line,
    /// The size of an article page.
    #[error("the page is larger than {} MiB", PAGE_BYTES / MIB)]
    Page,
    /// The size of a download, or of a file that has to be read whole.
    #[error("larger than {} MiB; a local CSV or JSON Lines file may be any size", DOCUMENT_BYTES / MIB)]
    Document,
    /// The growth of compressed data.
    #[error("unpacks to more than {} MiB and {GZIP_RATIO} times its size", DOCUMENT_BYTES / MIB)]
    Gzip,
    /// The contents of a workbook.
    #[error("the workbook holds more than {} MiB; save the sheet as CSV", WORKBOOK_BYTES / MIB)]
    Workbook,
    /// The width of a table.
    #[error("more than {COLUMNS} columns")]
    Columns,
    /// The length of a feed.
    #[error("the feed has more than {FEED_ITEMS} items")]
    FeedItems,
    /// The amount of markup in a page or story.
    #[error("more than {HTML_TAGS} HTML tags")]
    Tags,
    /// The depth of HTML elements.
    #[error("HTML nested more than {NESTING} levels deep")]
    Nesting,
    /// The length of a chain of redirects.
    #[error("more than {REDIRECTS} redirects")]
    Redirects,
    /// The time a download may take.
    #[error("no complete answer within {FETCH_SECONDS} seconds")]
    Time,
}

impl Limit {
    /// Fails with this limit if `amount` is above `most`.
    pub(crate) fn check(self, amount: usize, most: usize) -> Result<(), Self> {
        if amount > most { Err(self) } else { Ok(()) }
    }

    /// Reads to the end, or fails with this limit once there are more than `most` bytes.
    pub(crate) fn read(self, reader: impl Read, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        reader.take(most as u64 + 1).read_to_end(&mut bytes)?;
        self.check(bytes.len(), most)?;
        Ok(bytes)
    }
}

impl From<Limit> for io::Error {
    fn from(limit: Limit) -> Self {
        Self::other(limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cause;

    #[test]
    fn reads_up_to_the_limit_and_no_further() {
        assert_eq!(Limit::Page.read(&b"abc"[..], 3).unwrap(), b"abc");
        let endless = Limit::Page.read(io::repeat(b'a'), 3).unwrap_err();
        assert!(matches!(endless.into(), Cause::Limit(Limit::Page)));
    }
}
