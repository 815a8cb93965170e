//! Where input comes from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::http;

/// Where input comes from. It never shows a URL's credentials, not even through `Debug`.
#[derive(Clone, PartialEq, Eq)]
pub enum Source {
    /// A file on this machine.
    File(PathBuf),
    /// An `http` or `https` address.
    Url(String),
    /// Standard input.
    Stdin,
    /// Bytes that are already at hand, such as an upload.
    Memory {
        /// A file name, for messages and as a hint of the format.
        name: String,
        /// The contents.
        bytes: Arc<[u8]>,
    },
}

impl Source {
    /// Reads a `FILE|URL|-` argument.
    pub fn parse(argument: &str) -> Self {
        match argument {
            "-" => Self::Stdin,
            url if url.split_whitespace().next().is_some_and(http::is_url) => {
                Self::Url(url.trim().into())
            }
            path => Self::File(path.into()),
        }
    }

    /// A source that reads as a file called `name` with these contents would.
    pub fn memory(name: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self::Memory { name: name.into(), bytes: bytes.as_ref().into() }
    }

    /// The extension in lower case, looking through `.gz` and `.bz2`. Empty if there is none.
    pub(crate) fn extension(&self) -> String {
        let name = self.to_string().to_lowercase();
        let path = match self {
            Self::Url(_) => name.split(['?', '#']).next().unwrap_or_default(),
            _ => &name,
        };
        let extension =
            Path::new(path.trim_end_matches(".gz").trim_end_matches(".bz2")).extension();
        extension.unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Url(url) => f.write_str(&http::redact(url)),
            Self::Stdin => f.write_str("standard input"),
            Self::Memory { name, .. } => f.write_str(name),
        }
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_files_urls_and_standard_input_apart() {
        assert_eq!(Source::parse("-"), Source::Stdin);
        assert_eq!(Source::parse("https.txt"), Source::File("https.txt".into()));
        let url = Source::parse("https://ana:hunter2@example.com/a b");
        assert_eq!(format!("{url:?}"), "Source(https://example.com/a%20b)");
    }

    #[test]
    fn the_extension_ignores_case_gzip_and_queries() {
        assert_eq!(Source::parse("Notícias.CSV.gz").extension(), "csv");
        assert_eq!(Source::parse("https://example.com/a.tsv?v=1.2").extension(), "tsv");
        assert_eq!(Source::Stdin.extension(), "");
    }
}
