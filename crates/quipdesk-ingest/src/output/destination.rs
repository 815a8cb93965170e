//! Standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::{Cause, Error, Source};

/// Where results go. Dropping it without [`finish`](Self::finish) leaves the old file as it was.
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    /// The draft being written and the path it will take.
    pending: Option<(NamedTempFile, PathBuf)>,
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
        Self { name, writer: BufWriter::new(Box::new(writer)), pending: None }
    }

    fn draft(path: &Path, inputs: &[Source]) -> Result<Self, Cause> {
        let name = path.display().to_string();
        let existing = fs::metadata(path).ok();
        if let Some(metadata) = &existing {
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
        let folder = target.parent().unwrap_or(&target);
        // Unlike a temporary file, this one gets the permissions of any new file.
        let draft = tempfile::Builder::new()
            .prefix(".quipdesk-")
            .make_in(folder, |p| File::create_new(p))?;
        if let Some(metadata) = existing {
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        let file = draft.as_file().try_clone()?;
        Ok(Self { pending: Some((draft, target)), ..Self::direct(name, file) })
    }

    fn commit(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        if let Some((draft, target)) = self.pending.take() {
            draft.as_file().sync_all()?;
            draft.persist(target)?;
        }
        Ok(())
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
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

#[cfg(test)]
mod tests {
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
