//! A full-text index in a folder on this machine.

mod layout;
mod writer;

use std::fs;
use std::path::{Path, PathBuf};

use jiff::ToSpan;
use tantivy::collector::TopDocs;
use tantivy::query::{BooleanQuery, TermQuery, TermSetQuery};
use tantivy::schema::IndexRecordOption;
use tantivy::{IndexReader, ReloadPolicy, Searcher, Term};

use crate::document::digest;
use crate::{Document, Error, Hit, IndexError, Kind, Query, Source};
use layout::{FORMAT, Layout, TermTokenizer};
pub use writer::{Addition, IndexWriter};

/// The file that tantivy replaces, atomically, at each commit.
const MANIFEST: &str = "meta.json";
/// How many passages of each kind go on to be ranked.
const CANDIDATES: usize = 20;
/// Several sources may each have an article of the same title.
const NAMESAKES: usize = 3;

/// News and reference documents, searched by BM25.
pub struct Index {
    folder: PathBuf,
    engine: tantivy::Index,
    reader: IndexReader,
    layout: Layout,
}

impl Index {
    /// Opens an index that exists.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        Self::load(folder).map_err(Error::index(folder))
    }

    /// Opens an index, or starts one in a new or empty folder.
    pub fn open_or_create(folder: &Path) -> Result<Self, Error> {
        if !Self::exists(folder) {
            create(folder).map_err(Error::index(folder))?;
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
        let (engine, (layout, schema)) = (tantivy::Index::open_in_dir(folder)?, Layout::new());
        if engine.schema() != schema {
            return Err(IndexError::OtherFormat);
        }
        engine.tokenizers().register(FORMAT, TermTokenizer::default());
        let reader = engine.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(Self { folder: folder.into(), engine, reader, layout })
    }

    /// Starts adding documents. Only one process at a time can, while any number search.
    pub fn writer(&self) -> Result<IndexWriter<'_>, Error> {
        IndexWriter::new(self).map_err(Error::index(&self.folder))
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
        let best = searcher.search(search, &TopDocs::with_limit(count).order_by_score())?;
        best.into_iter().map(|(_, address)| Ok(self.layout.read(&searcher.doc(address)?))).collect()
    }
}

impl Source for Index {
    fn name(&self) -> &str {
        "index"
    }

    fn search(&self, query: &Query, hits: &mut Vec<Hit>) -> Result<(), Error> {
        self.find(query, hits).map_err(Error::index(&self.folder))
    }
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
