//! A full-text index in a folder on this machine.

mod error;
mod folder;
mod layout;
mod writer;

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::ToSpan;
use quipdesk_ingest::unless_it_panics;
use tantivy::collector::TopDocs;
use tantivy::directory::{Directory, META_LOCK, MmapDirectory};
use tantivy::query::{BooleanQuery, TermQuery, TermSetQuery};
use tantivy::schema::IndexRecordOption;
use tantivy::{IndexReader, ReloadPolicy, Searcher, TantivyError, Term};

use crate::document::digest;
use crate::{Document, Error, Hit, Kind, Query, Source};
pub use error::IndexError;
use folder::Folder;
use layout::{CONTENT, FORMAT, Layout, TermTokenizer};
pub use writer::{Addition, IndexWriter};

/// The file that tantivy replaces, atomically, at each commit.
const MANIFEST: &str = "meta.json";
/// How many passages of each kind go on to be ranked.
const CANDIDATES: usize = 20;
/// How many times more are looked at, for ties at the last place.
const TIE_ROOM: usize = 3;
/// Scores closer than one of these differ only by rounding.
const SCORE_STEPS: f32 = 1000.0;
/// Several sources may each have an article of the same title.
const NAMESAKES: usize = 3;
/// Verifying a larger index would be felt at every start.
const VERIFIED_PASSAGES: u64 = 500_000;

/// News and reference documents, searched by BM25.
pub struct Index {
    folder: PathBuf,
    engine: tantivy::Index,
    reader: IndexReader,
    layout: Layout,
}

impl Index {
    /// Opens an index that exists, and [verifies](Self::verify) it unless it is very large.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let index = guarded(folder, || Self::load(folder))?;
        if index.passages() <= VERIFIED_PASSAGES {
            index.verify()?;
        }
        Ok(index)
    }

    /// Opens an index, or starts one in a new or empty folder.
    pub fn open_or_create(folder: &Path) -> Result<Self, Error> {
        if !Self::exists(folder)
            && let Err(cause) = create(folder)
            // Another process may have been quicker.
            && !Self::exists(folder)
        {
            return Err(Error::index(folder)(cause));
        }
        Self::open(folder)
    }

    /// Whether a folder holds an index.
    pub fn exists(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    fn load(folder: &Path) -> Result<Self, IndexError> {
        if !Self::exists(folder) {
            return Err(IndexError::Missing);
        }
        let files = Folder(MmapDirectory::open(folder).map_err(TantivyError::from)?);
        let (engine, (layout, schema)) = (tantivy::Index::open(files)?, Layout::new());
        if engine.schema() != schema {
            return Err(IndexError::OtherFormat);
        }
        engine.tokenizers().register(FORMAT, TermTokenizer::default());
        let reader = engine.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(Self { folder: folder.into(), engine, reader, layout })
    }

    /// Starts adding documents. Only one process at a time can, while any number search.
    pub fn writer(&self) -> Result<IndexWriter<'_>, Error> {
        // A merge would spread the damage, and give it a good checksum.
        self.verify()?;
        guarded(&self.folder, || IndexWriter::new(self))
    }

    /// Checks every file against its checksum.
    pub fn verify(&self) -> Result<(), Error> {
        guarded(&self.folder, || {
            let lock = self.engine.directory().acquire_lock(&META_LOCK);
            let _files_stay = lock.map_err(TantivyError::from)?;
            self.engine.validate_checksum()?.is_empty().then_some(()).ok_or(IndexError::Damaged)
        })
    }

    /// How many news items and paragraphs it holds.
    pub fn passages(&self) -> u64 {
        self.reader.searcher().num_docs()
    }

    /// Changes whenever its contents do.
    pub fn fingerprint(&self) -> u64 {
        let searcher = self.reader.searcher();
        let segments = searcher.generation().segments().iter();
        digest(segments.map(|(id, deletions)| format!("{id} {deletions:?}")))
    }

    fn find(&self, query: &Query, hits: &mut Vec<Hit>) -> tantivy::Result<()> {
        let searcher = self.reader.searcher();
        for name in query.entities.iter().map(|entity| &entity.text) {
            let titled = TermQuery::new(self.layout.about(name), IndexRecordOption::Basic);
            let openings = self.best(&searcher, &titled, NAMESAKES)?.into_iter();
            hits.extend(openings.map(|document| Hit { document, introduces: Some(name.clone()) }));
        }
        for kind in [Kind::News, Kind::Reference] {
            let terms =
                query.terms().map(|term| Term::from_field_text(self.layout.words(kind), term));
            let mut search = BooleanQuery::new_multiterms_query(terms.collect());
            if let Some(week) = query.week().filter(|_| kind == Kind::News) {
                let days = week.start().series(1.day()).take_while(|day| week.contains(day));
                let days = days.map(Some).chain([None]).map(|day| self.layout.on_day(day));
                search = BooleanQuery::intersection(vec![
                    Box::new(TermSetQuery::new(days)),
                    Box::new(search),
                ]);
            }
            hits.extend(self.best(&searcher, &search, CANDIDATES)?.into_iter().map(Hit::from));
        }
        Ok(())
    }

    fn best(
        &self,
        searcher: &Searcher,
        search: &dyn tantivy::query::Query,
        count: usize,
    ) -> tantivy::Result<Vec<Document>> {
        let top = TopDocs::with_limit(TIE_ROOM * count).order_by_score();
        let segments = searcher.segment_readers().iter();
        let contents: Vec<_> =
            segments.map(|segment| segment.fast_fields().u64(CONTENT)).collect::<Result<_, _>>()?;
        let mut best = searcher.search(search, &top)?;
        // Where a passage lies depends on which thread indexed it, so its content breaks a tie.
        best.sort_by_cached_key(|&(score, at)| {
            let content = contents[at.segment_ord as usize].first(at.doc_id);
            (Reverse((score * SCORE_STEPS) as u32), content)
        });
        best.iter().take(count).map(|&(_, at)| Ok(self.layout.read(&searcher.doc(at)?))).collect()
    }
}

impl Source for Index {
    fn name(&self) -> &str {
        "index"
    }

    fn search(&self, query: &Query, hits: &mut Vec<Hit>) -> Result<(), Error> {
        guarded(&self.folder, || Ok(self.find(query, hits)?))
    }
}

/// Reads from an index. The search library panics on some damaged files.
fn guarded<T>(folder: &Path, read: impl FnOnce() -> Result<T, IndexError>) -> Result<T, Error> {
    unless_it_panics(read).unwrap_or(Err(IndexError::Damaged)).map_err(Error::index(folder))
}

fn create(folder: &Path) -> Result<(), IndexError> {
    fs::create_dir_all(folder)?;
    // A start that was cut short leaves only hidden files.
    for file in fs::read_dir(folder)? {
        if !file?.file_name().to_string_lossy().starts_with('.') {
            return Err(IndexError::Occupied);
        }
    }
    tantivy::Index::create_in_dir(folder, Layout::new().1)?;
    Ok(())
}
