//! Standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::{Cause, Error, Source};

/// Where results go. Dropping it without [`finish`](Self::finish) leaves the old file as it was.
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    /// The file that `writer` fills. On Linux it has no name yet, so a kill leaves nothing behind.
    draft: Option<AtomicWriteFile>,
}

impl Output {
    /// Buffered standard output.
    pub fn stdout() -> Self {
        Self::direct("standard output".into(), io::stdout())
    }

    /// The file at `path` if there is one, or else standard output.
    pub fn open(path: Option<&Path>, inputs: &[Source]) -> Result<Self, Error> {
        path.map_or_else(|| Ok(Self::stdout()), |path| Self::file(path, inputs))
    }

    /// A file, unless it is one of the `inputs` under any name.
    pub fn file(path: &Path, inputs: &[Source]) -> Result<Self, Error> {
        Self::draft(path, inputs).map_err(|cause| cause.within(path.display()))
    }

    /// Flushes everything and, for a file, moves it into place.
    pub fn finish(mut self) -> Result<(), Error> {
        self.commit().map_err(|error| Cause::from(error).within(&self.name))
    }

    fn direct(name: String, writer: impl Write + Send + 'static) -> Self {
        Self { name, writer: BufWriter::new(Box::new(writer)), draft: None }
    }

    fn draft(path: &Path, inputs: &[Source]) -> Result<Self, Cause> {
        let name = path.display().to_string();
        if let Ok(metadata) = fs::metadata(path) {
            if let Some(input) = inputs.iter().find(|i| metadata.is_file() && is_same(i, path)) {
                return Err(Cause::OverwritesInput(input.to_string()));
            }
            // Also fails now, not after the work, for a folder or a read-only file.
            let file = File::options().write(true).open(path)?;
            if !metadata.is_file() {
                // A device or a pipe must be written to, not replaced.
                return Ok(Self::direct(name, file));
            }
        }
        // Replacing a link's target keeps the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let draft = AtomicWriteFile::open(target)?;
        let file = draft.as_file().try_clone()?;
        Ok(Self { draft: Some(draft), ..Self::direct(name, file) })
    }

    fn commit(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.draft.take().map_or(Ok(()), AtomicWriteFile::commit)
    }

    /// Serialisers pass on only an I/O error, so that has to say where it happened.
    fn locate(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", self.name))
    }
}

fn is_same(input: &Source, path: &Path) -> bool {
    let input = match input {
        // Opening a named pipe would wait for its writer.
        Source::File(input) if input.is_file() => Handle::from_path(input),
        Source::Stdin => Handle::stdin(),
        _ => return false,
    };
    input.is_ok_and(|input| Handle::from_path(path).is_ok_and(|output| output == input))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.locate(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.locate(error))
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;

    fn folder_with_file() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("news.csv");
        fs::write(&path, "old").unwrap();
        (folder, path)
    }

    #[test]
    fn the_file_changes_only_on_finish() {
        let (folder, path) = folder_with_file();
        let write = || {
            let mut output = Output::file(&path, &[]).unwrap();
            output.write_all(b"new").and_then(|()| output.flush()).unwrap();
            output
        };
        drop(write());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        write().finish().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_kill_would_leave_no_draft_behind() {
        let (folder, path) = folder_with_file();
        let _unfinished = Output::file(&path, &[]).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_disk_is_reported_with_the_files_name() {
        let mut output = Output::file("/dev/full".as_ref(), &[]).unwrap();
        let error = output.write_all(&[0; 1 << 16]).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
        assert!(error.to_string().starts_with("/dev/full: "), "{error}");
    }

    #[test]
    #[cfg(unix)]
    fn an_input_is_refused_under_any_name() {
        let (folder, path) = folder_with_file();
        let [hard, soft] = ["hard", "soft"].map(|name| folder.path().join(name));
        fs::hard_link(&path, &hard).unwrap();
        std::os::unix::fs::symlink(&path, &soft).unwrap();
        for name in [&path, &hard, &soft] {
            let error = Output::file(name, &[Source::File(path.clone())]).err().unwrap();
            assert!(matches!(error.cause, Cause::OverwritesInput(_)), "{name:?}");
        }
    }
}
