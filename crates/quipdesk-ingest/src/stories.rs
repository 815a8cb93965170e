//! Reads many stories.

use quipdesk_core::Story;

use crate::clean::{Article, Outlet, WrittenDate, normalize};
use crate::formats::{Content, Entries, Entry, sample};
use crate::{Cause, DateOrder, Error, Progress, Source, TableSpec};

/// What spreadsheets and data frames write for "no value".
const BLANKS: [&str; 9] = ["NA", "N/A", "n/a", "#N/A", "#REF!", "#VALUE!", "NaN", "null", "NULL"];
const DATE_FIELD: usize = 3;

/// How to read a source of stories.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The column that holds the headline, if it has none of the usual names.
    pub column: Option<String>,
    /// How to read `01/02/2024`. By default the other dates in the file decide.
    pub date_order: Option<DateOrder>,
}

/// One row of the input, good or bad.
#[derive(Debug)]
pub struct Row {
    /// The line or sheet row on which it starts, counted from 1.
    pub line: u64,
    /// The row as the user wrote it, a cell for each of [`Stories::columns`].
    pub cells: Vec<String>,
    /// The story, or why there is none. The rows after a bad one are still read.
    pub story: Result<Story, Error>,
    /// Something to tell the user although the story is good. Given once a source.
    pub warning: Option<Error>,
}

/// The rows of a source, in order. Text, CSV, TSV and JSON Lines are read as they are needed.
pub struct Stories {
    origin: String,
    entries: Entries,
    progress: Progress,
    date_order: Option<DateOrder>,
    warned: bool,
    names_column: bool,
    keeps_titles: bool,
}

/// Opens a source of stories in any of the known formats.
pub fn read_stories(source: &Source, options: &ReadOptions) -> Result<Stories, Error> {
    Content::open(source)
        .and_then(|(content, progress)| Stories::new(source, content, progress, options))
        .map_err(|cause| cause.within(source))
}

/// Opens a source of documents: stories whose headline is their title as it was given, or empty.
pub fn read_documents(source: &Source, options: &ReadOptions) -> Result<Stories, Error> {
    Ok(Stories { keeps_titles: true, ..read_stories(source, options)? })
}

fn spec(column: Option<&str>) -> TableSpec {
    let headlines = ["title", "manchete", "título", "headlines", "titles", "manchetes", "títulos"];
    let texts = [
        "body",
        "texto",
        "corpo",
        "content",
        "conteúdo",
        "content text",
        "content html",
        "article",
        "article body",
        "full text",
        "artigo",
        "story",
        "notícia",
        "matéria",
        "paragraphs",
    ];
    let dates = [
        "data",
        "published",
        "published at",
        "date published",
        "publication date",
        "pub date",
        "publish date",
        "published date",
        "data de publicação",
        "publicado",
        "publicado em",
        "created at",
        "timestamp",
        "datetime",
    ];
    match column {
        Some(column) => TableSpec::new(column, &[]).requiring_header(),
        None => TableSpec::new("headline", &headlines).requiring_one_of(2),
    }
    .field("text", &texts)
    .field("summary", &["description", "resumo", "descrição", "lede", "lead", "abstract"])
    .field("date", &dates)
    .field("url", &["link", "ligação", "endereço", "permalink", "web url"])
    .field("id", &["guid", "identificador"])
    .field("source", &["outlet", "publisher", "publication", "fonte", "jornal", "veículo"])
}

impl Stories {
    pub(crate) fn new(
        source: &Source,
        content: Content,
        progress: Progress,
        options: &ReadOptions,
    ) -> Result<Self, Cause> {
        let mut entries = content.entries(&spec(options.column.as_deref()))?;
        let top = sample(entries.rows.by_ref(), Entry::size);
        let date_order = options.date_order.or_else(|| proven_order(&top));
        entries.rows = Box::new(top.into_iter().chain(entries.rows));
        let origin = source.to_string();
        Ok(Self {
            origin,
            entries,
            progress,
            date_order,
            warned: false,
            names_column: options.column.is_some(),
            keeps_titles: false,
        })
    }

    /// The user's own columns. Plain text, feeds and pages have none.
    pub fn columns(&self) -> &[String] {
        &self.entries.columns
    }

    /// The separator of a CSV or TSV input. Writing with it suits the user's spreadsheet.
    pub fn delimiter(&self) -> Option<u8> {
        self.entries.delimiter
    }

    /// A handle for a progress bar.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// The story in these values, and the warning that its date deserves.
    fn story(&mut self, values: &[String]) -> Result<(Story, Option<Cause>), Cause> {
        let [headline, text, summary, date, url, id, name] = std::array::from_fn(|field| {
            Some(values[field].trim()).filter(|value| !BLANKS.contains(value)).unwrap_or_default()
        });
        let (outlet, body) = (Outlet { name, url }, body(text, summary));
        // `--column` may name the column that holds the text.
        let headline = if self.names_column && headline == text { "" } else { headline };
        let Article { headline, body } = if self.keeps_titles {
            Article::as_titled(headline, &body)?
        } else {
            Article::new(headline, &body, outlet)?
        };

        let written = WrittenDate::parse(date);
        let day = written.and_then(|written| written.resolve(self.date_order));
        let warn = !self.warned && day.is_none() && written.is_some_and(WrittenDate::is_ambiguous);
        self.warned |= warn;

        let optional = |value| Some(normalize(value)).filter(|value| !value.is_empty());
        let story = Story { id: optional(id), url: optional(url), headline, body, date: day };
        Ok((story, warn.then(|| Cause::AmbiguousDate(date.into()))))
    }
}

impl Iterator for Stories {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let Entry { line, cells, values } = self.entries.rows.next()?;
        let (story, warning) = match values.and_then(|values| self.story(&values)) {
            Ok((story, warning)) => (Ok(story), warning.map(|cause| cause.at(&self.origin, line))),
            Err(cause) => (Err(cause.at(&self.origin, line)), None),
        };
        Some(Row { line, cells, story, warning })
    }
}

/// The order that some of the dates prove and none contradicts.
fn proven_order(entries: &[Entry]) -> Option<DateOrder> {
    let dates = entries.iter().flat_map(|entry| &entry.values).map(|values| &values[DATE_FIELD]);
    let mut orders = dates.filter_map(|date| WrittenDate::parse(date)?.order());
    orders.next().filter(|&first| orders.all(|order| order == first))
}

/// The text, or the summary where there is none. NewsAPI cuts its text short with a note such as
/// `[+2219 chars]`, and then the two together say more than either.
fn body(text: &str, summary: &str) -> String {
    let cut = text.strip_suffix(" chars]").and_then(|text| text.rsplit_once("[+"));
    match cut {
        Some((opening, _)) => {
            let repeats = opening.starts_with(&summary[..summary.floor_char_boundary(40)]);
            if repeats { opening.into() } else { format!("{summary}\n\n{opening}") }
        }
        None if text.is_empty() => summary.into(),
        None => text.into(),
    }
}
