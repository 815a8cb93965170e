//! Answers kept on disk, a file each: a line of JSON and then the body.
//!
//! The cache only saves time, so a file that cannot be read or written is no error.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use quipdesk_ingest::http::Validators;
use url::Url;

use crate::document::digest;

const VERSION: &str = "v1";
const KEPT: Duration = Duration::from_secs(30 * 24 * 3600);

pub(super) struct Cache {
    folder: PathBuf,
}

/// An answer, with what its server needs in order to say that it still holds.
pub(super) struct Saved {
    pub validators: Validators,
    pub body: Vec<u8>,
}

impl Cache {
    /// Opens the cache and clears it of old answers.
    pub fn open(folder: &Path) -> Self {
        let folder = folder.join(VERSION);
        for file in fs::read_dir(&folder).into_iter().flatten().flatten().map(|file| file.path()) {
            if age(&file).is_some_and(|age| age > KEPT) {
                _ = fs::remove_file(file);
            }
        }
        Self { folder }
    }

    /// An answer and its age.
    pub fn get(&self, url: &Url) -> Option<(Saved, Duration)> {
        let path = self.path(url);
        let mut head = fs::read(&path).ok()?;
        let body = head.split_off(head.iter().position(|&byte| byte == b'\n')? + 1);
        Some((Saved { validators: serde_json::from_slice(&head).ok()?, body }, age(&path)?))
    }

    pub fn put(&self, url: &Url, saved: &Saved) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        writeln!(draft, "{}", serde_json::to_string(&saved.validators)?)?;
        draft.write_all(&saved.body)?;
        Ok(draft.into_temp_path().persist(self.path(url))?)
    }

    /// Named by a hash, since an address may hold a password.
    fn path(&self, url: &Url) -> PathBuf {
        self.folder.join(format!("{:016x}", digest([url.as_str()])))
    }
}

fn age(path: &Path) -> Option<Duration> {
    Some(fs::metadata(path).ok()?.modified().ok()?.elapsed().unwrap_or_default())
}
