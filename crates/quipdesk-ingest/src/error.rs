//! What can go wrong, and where.

use std::{fmt, io, iter};

use crate::{Limit, printable};

/// A failure to read or write, with the place to repair: `news.csv, line 7: the story is empty`.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    /// The file or URL, without credentials. `None` for text that was passed in directly.
    pub origin: Option<String>,
    /// The line or sheet row, counted from 1.
    pub line: Option<u64>,
    /// What went wrong.
    pub cause: Cause,
}

/// What went wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The operating system refused.
    #[error(transparent)]
    Io(io::Error),
    /// The server could not be reached or did not send the document.
    #[error("cannot fetch it: {0}")]
    Fetch(String),
    /// The input is larger than anything real use needs.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The input is in none of the known formats.
    #[error("expected text, CSV, an Excel sheet, JSON, a feed or a page, but found {0}")]
    Unsupported(&'static str),
    /// The input breaks the rules of its format.
    #[error("not a valid {format}: {detail}")]
    Malformed {
        /// What it was read as.
        format: &'static str,
        /// The parser's complaint.
        detail: String,
    },
    /// A saved response holds an error in place of stories.
    #[error("the news service answered with an error: {0}")]
    Service(String),
    /// No column has one of the required field's names.
    #[error("no column is named {}; found: {}", .wanted.join(" or "), .found.join(", "))]
    NoColumn {
        /// The main names that were looked for.
        wanted: Vec<String>,
        /// The first names in the input.
        found: Vec<String>,
    },
    /// Two columns have the required field's name.
    #[error("two columns have the same name, so rename one: {0}")]
    RepeatedColumn(String),
    /// A row has no value for the required field.
    #[error("no value for {0}")]
    Missing(String),
    /// A row is wider than its header.
    #[error("{found} cells under {expected} column names; quote cells that hold the separator")]
    ExtraCells {
        /// Cells in the row.
        found: usize,
        /// Cells in the header.
        expected: usize,
    },
    /// A quoted cell runs over the rows below it.
    #[error("a quote is not closed and swallows the rows down to line {0}")]
    OpenQuote(u64),
    /// Day and month could be either way round.
    #[error("dates that may be day-first or month-first are left unknown; use YYYY-MM-DD: {0}")]
    AmbiguousDate(String),
    /// The source holds nothing, as after a failed export.
    #[error("the input is empty")]
    EmptyInput,
    /// There are no words to work with.
    #[error("the story is empty: give a headline or an article")]
    EmptyStory,
    /// An address stands where a headline should be, and was not fetched.
    #[error("expected a headline but found only a link")]
    OnlyLink,
    /// One story was asked for.
    #[error("it holds several stories; read them with --input")]
    SeveralStories,
    /// Writing would destroy an input.
    #[error("refusing to overwrite an input: {0}")]
    OverwritesInput(String),
    /// The caller's own objection to a record.
    #[error("{0}")]
    Rejected(String),
}

impl Cause {
    pub(crate) fn malformed(format: &'static str, detail: impl fmt::Display) -> Self {
        Self::Malformed { format, detail: detail.to_string() }
    }

    pub(crate) fn within(self, origin: impl fmt::Display) -> Error {
        Error { origin: Some(origin.to_string()), ..self.into() }
    }

    pub(crate) fn at(self, origin: impl fmt::Display, line: u64) -> Error {
        Error { line: Some(line), ..self.within(origin) }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        // Readers can only report a limit as an I/O error.
        error.downcast().map_or_else(Self::Io, Self::Limit)
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { origin: None, line: None, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match (&self.origin, self.line) {
            (Some(origin), Some(line)) => format!("{origin}, line {line}: "),
            (Some(origin), None) => format!("{origin}: "),
            (None, _) => String::new(),
        };
        // Causes quote the input, and messages go to a terminal.
        write!(f, "{}{}", printable(&place), printable(&self.cause.to_string()))
    }
}

/// Whether `error` comes from a reader that stopped listening, as `head` does.
///
/// Pass an `anyhow::Error` as `error.as_ref()`.
pub fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    iter::successors(Some(error), |error| error.source()).any(|error| {
        let kind = match error.downcast_ref() {
            Some(Error { cause: Cause::Io(error), .. }) => Some(error.kind()),
            _ => (error.downcast_ref().map(io::Error::kind))
                .or_else(|| error.downcast_ref().and_then(serde_json::Error::io_error_kind)),
        };
        kind == Some(io::ErrorKind::BrokenPipe)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_place_and_hides_control_codes() {
        let error = Cause::RepeatedColumn("\x1b[2Jtítulo".into()).at("a.csv", 3);
        let expected = "a.csv, line 3: two columns have the same name, so rename one: título";
        assert_eq!(error.to_string(), expected);
    }

    #[test]
    fn recognises_a_closed_pipe_however_it_is_wrapped() {
        let closed = || io::Error::from(io::ErrorKind::BrokenPipe);
        assert!(is_closed_pipe(&closed()));
        assert!(is_closed_pipe(&Cause::from(closed()).within("out")));
        assert!(is_closed_pipe(&serde_json::Error::io(closed())));
        assert!(!is_closed_pipe(&io::Error::from(io::ErrorKind::StorageFull)));
    }
}
