//! Adds documents to an index, each once.

use rustc_hash::FxHashMap;
use tantivy::indexer::{LogMergePolicy, UserOperation};
use tantivy::{TantivyError, Term};

use super::Index;
use super::layout::{CONTENT, KEY, row_bytes};
use crate::document::digest;
use crate::{Document, Error, IndexError};

/// As many as one thread of reading can keep busy.
const THREADS: usize = 2;
const MEMORY_BYTES: usize = 300 << 20;
/// Handing over passages one at a time would wake the indexing thread for each.
const BATCH: usize = 32;
/// Bounds the work that a kill can undo, and the memory of passages that wait to be indexed.
const BYTES_PER_COMMIT: usize = 256 << 20;
/// Larger segments are never merged, which keeps time linear and memory flat.
const LARGEST_MERGED_SEGMENT: usize = 100_000;

/// What adding a document did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addition {
    /// It was not there before.
    New,
    /// It took the place of one with the same id and title.
    Replaced,
    /// It was there already.
    Known,
}

/// Adds to an [`Index`]. If it never reaches [`finish`](Self::finish), the index keeps the whole
/// documents of its last commit. After an error it is of no further use.
pub struct IndexWriter<'a> {
    index: &'a Index,
    writer: tantivy::IndexWriter,
    /// The content of each document, by key.
    contents: FxHashMap<u64, u64>,
    batch: Vec<UserOperation>,
    /// In bytes.
    uncommitted: usize,
}

impl<'a> IndexWriter<'a> {
    pub(super) fn new(index: &'a Index) -> Result<Self, IndexError> {
        let writer = index.engine.writer_with_num_threads(THREADS, MEMORY_BYTES)?;
        let mut merging = LogMergePolicy::default();
        merging.set_max_docs_before_merge(LARGEST_MERGED_SEGMENT);
        writer.set_merge_policy(Box::new(merging));
        // Clears away what a killed writer left.
        writer.garbage_collect_files().wait()?;

        index.reader.reload()?;
        let mut contents = FxHashMap::default();
        for segment in index.reader.searcher().segment_readers() {
            let columns = segment.fast_fields();
            let (keys, digests) = (columns.u64(KEY)?, columns.u64(CONTENT)?);
            let pair = |passage| keys.first(passage).zip(digests.first(passage));
            contents.extend(segment.doc_ids_alive().filter_map(pair));
        }
        Ok(Self { index, writer, contents, batch: Vec::new(), uncommitted: 0 })
    }

    /// Adds a document, unless the index has it.
    pub fn add(&mut self, document: Document) -> Result<Addition, Error> {
        // Two files may well both number their rows from 1, so the id alone is not enough.
        let key = digest([&document.id, &document.title]);
        let content = document.digest() ^ document.kind as u64;
        let layout = &self.index.layout;
        let addition = match self.contents.insert(key, content) {
            Some(known) if known == content => return Ok(Addition::Known),
            Some(_) => {
                self.batch.push(UserOperation::Delete(Term::from_field_u64(layout.key, key)));
                Addition::Replaced
            }
            None => Addition::New,
        };
        for passage in document.into_passages() {
            let mut row = layout.write(&passage);
            row.add_u64(layout.key, key);
            row.add_u64(layout.content, content);
            self.batch.push(UserOperation::Add(row));
            self.uncommitted += row_bytes(&passage);
        }
        if self.uncommitted >= BYTES_PER_COMMIT {
            self.commit()?;
        } else if self.batch.len() >= BATCH {
            self.hand_over()?;
        }
        Ok(addition)
    }

    /// Commits what was added, and makes it searchable.
    pub fn finish(mut self) -> Result<(), Error> {
        self.commit()?;
        let merged = self.writer.wait_merging_threads();
        merged.and_then(|()| self.index.reader.reload()).map_err(Error::index(&self.index.folder))
    }

    fn hand_over(&mut self) -> Result<(), Error> {
        self.writer.run(self.batch.drain(..)).map(drop).map_err(|stopped| {
            // That says only that a thread has stopped. Joining the threads says why.
            let cause = self.writer.prepare_commit().err().unwrap_or(stopped);
            self.give_up(cause)
        })
    }

    fn commit(&mut self) -> Result<(), Error> {
        if std::mem::take(&mut self.uncommitted) > 0 {
            self.hand_over()?;
            self.writer.commit().map_err(|cause| self.give_up(cause))?;
        }
        Ok(())
    }

    /// Frees the space that the uncommitted work took, since a full disk is the likely cause.
    /// tantivy does not wait for its second thread once the first has failed, so that one's files
    /// may stay until the next writer clears them.
    fn give_up(&mut self, cause: TantivyError) -> Error {
        _ = self.writer.rollback().and_then(|_| self.writer.garbage_collect_files().wait());
        Error::index(&self.index.folder)(cause)
    }
}
