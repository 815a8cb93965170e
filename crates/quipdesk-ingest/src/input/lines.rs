//! Numbered lines of bounded length.

use std::io::{self, BufRead};
use std::mem;

use crate::Limit;
use crate::limits::LINE_BYTES;

/// Lines that end in LF, CRLF or the lone CR of Excel for Mac. It ends at its first error.
pub(crate) struct Lines {
    reader: Box<dyn BufRead + Send>,
    number: u64,
    after_cr: bool,
}

impl Lines {
    pub fn new(reader: impl BufRead + Send + 'static) -> Self {
        Self { reader: Box::new(reader), number: 0, after_cr: false }
    }

    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if mem::take(&mut self.after_cr) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..length]);
            Limit::Line.check(line.len(), LINE_BYTES)?;
            self.after_cr = buffer.get(length) == Some(&b'\r');
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }

    /// Only the lines with something on them.
    pub fn filled(self) -> impl Iterator<Item = (u64, io::Result<String>)> + Send {
        self.filter(|(_, line)| !line.as_ref().is_ok_and(|line| is_blank(line)))
    }
}

/// Whether a line holds nothing, or only the Markdown fence that came with a pasted table.
pub(crate) fn is_blank(line: &str) -> bool {
    let is_fence = |tag: &str| tag.chars().all(char::is_alphanumeric);
    line.trim().is_empty() || line.trim().strip_prefix("```").is_some_and(is_fence)
}

impl Iterator for Lines {
    type Item = (u64, io::Result<String>);

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.read_line().transpose()?;
        if line.is_err() {
            self.reader = Box::new(io::empty());
        }
        self.number += 1;
        Some((self.number, line.and_then(|line| String::from_utf8(line).map_err(io::Error::other))))
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    #[test]
    fn every_line_ending_counts_once_even_across_buffers() {
        let reader = BufReader::with_capacity(1, "a\r\n\r\né\rc\nd".as_bytes());
        let lines: Vec<_> =
            Lines::new(reader).filled().map(|(n, line)| format!("{n}{}", line.unwrap())).collect();
        assert_eq!(lines, ["1a", "3é", "4c", "5d"]);
    }

    #[test]
    fn an_endless_line_is_one_error() {
        let lines: Vec<_> = Lines::new(BufReader::new(io::repeat(b'a'))).collect();
        assert!(matches!(lines[..], [(1, Err(_))]));
    }
}
