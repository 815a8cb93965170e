//! The contexts retrieved so far, kept so that an interrupted run can go on.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Synthetic};

const VERSION: u32 = 1;

/// An article's place in the input, and its synthetic documents.
pub(super) type Entry = (usize, Vec<Synthetic>);

/// A file with an entry a line, named after everything that the entries depend on.
pub(super) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens a journal and returns what it holds.
    pub fn open(folder: &Path, fingerprint: u64) -> Result<(Self, Vec<Entry>), Error> {
        let path = folder.join(format!("{fingerprint:016x}.v{VERSION}.jsonl"));
        let opened = fs::create_dir_all(folder).and_then(|()| recover(&path));
        let (file, entries) = opened.map_err(Error::file(&path))?;
        Ok((Self { path, file }, entries))
    }

    pub fn append(&mut self, entry: &Entry) -> Result<(), Error> {
        let line = serde_json::to_string(entry).map_err(io::Error::from);
        line.and_then(|line| self.file.write_all((line + "\n").as_bytes()))
            .map_err(Error::file(&self.path))
    }

    pub fn remove(self) -> Result<(), Error> {
        drop(self.file);
        fs::remove_file(&self.path).map_err(Error::file(&self.path))
    }
}

/// Reads the whole lines, and cuts off one that a kill left half written.
fn recover(path: &Path) -> io::Result<(File, Vec<Entry>)> {
    // Not for appending, since Windows cannot shorten a file that is opened so.
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.try_lock().map_err(|error| match error {
        fs::TryLockError::WouldBlock => {
            io::Error::other("another process is building this data set")
        }
        fs::TryLockError::Error(error) => error,
    })?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    file.set_len(whole as u64)?;
    file.seek(SeekFrom::End(0))?;
    let lines = bytes[..whole].split(|&byte| byte == b'\n');
    Ok((file, lines.flat_map(serde_json::from_slice).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_opens_whole() {
        let (folder, saved) =
            (tempfile::tempdir().unwrap(), include_str!("../../fixtures/journal-1.jsonl"));
        fs::write(folder.path().join("0000000000000007.v1.jsonl"), saved).unwrap();
        let (_, entries) = Journal::open(folder.path(), 7).unwrap();
        let [(0, _), (1, found)] = &entries[..] else { panic!("{entries:?}") };
        let Synthetic { text, parts } = &found[0];
        assert_eq!(
            &text[parts[0].bytes.clone()],
            "NASA said that its Moon landing faces a new delay."
        );
        assert_eq!(parts[0].url.as_deref(), Some("https://example.org/moon"));
    }

    #[test]
    fn a_torn_line_is_lost_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Journal::open(folder.path(), 7).unwrap();
        let entry = |article| (article, vec![Synthetic { text: "Pão.".into(), parts: Vec::new() }]);
        let (mut journal, _) = open();
        journal.append(&entry(0)).unwrap();
        journal.file.write_all(b"[1,[{\"te").unwrap();
        assert!(Journal::open(folder.path(), 7).is_err());
        drop(journal);
        open().0.append(&entry(2)).unwrap();
        assert_eq!(open().1, [entry(0), entry(2)]);
    }
}
