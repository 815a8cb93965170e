//! Answers kept on disk, a file each: a line of JSON and then the body.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::Error;
use crate::document::digest;

const VERSION: &str = "v1";
const KEPT: Duration = Duration::from_secs(30 * 24 * 3600);

pub(super) struct Cache {
    folder: PathBuf,
}

/// An answer, with what its server needs in order to say that it still holds.
#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    #[serde(skip)]
    pub body: Vec<u8>,
}

impl Cache {
    /// Opens the cache and clears it of old answers.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let folder = folder.join(VERSION);
        let files = fs::create_dir_all(&folder).and_then(|()| fs::read_dir(&folder));
        for file in files.map_err(Error::file(&folder))?.flatten().map(|file| file.path()) {
            if age(&file).is_some_and(|age| age > KEPT) {
                // Another process may have been quicker.
                _ = fs::remove_file(file);
            }
        }
        Ok(Self { folder })
    }

    /// An answer and its age. A damaged file is as good as none.
    pub fn get(&self, url: &Url) -> Option<(Saved, Duration)> {
        let path = self.path(url);
        let mut head = fs::read(&path).ok()?;
        let body = head.split_off(head.iter().position(|&byte| byte == b'\n')? + 1);
        Some((Saved { body, ..serde_json::from_slice(&head).ok()? }, age(&path)?))
    }

    pub fn put(&self, url: &Url, saved: &Saved) -> Result<(), Error> {
        let write = || -> io::Result<()> {
            let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
            writeln!(draft, "{}", serde_json::to_string(saved)?)?;
            draft.write_all(&saved.body)?;
            Ok(draft.into_temp_path().persist(self.path(url))?)
        };
        write().map_err(Error::file(&self.folder))
    }

    /// Named by a hash, since an address may hold a password.
    fn path(&self, url: &Url) -> PathBuf {
        self.folder.join(format!("{:016x}", digest([url.as_str()])))
    }
}

fn age(path: &Path) -> Option<Duration> {
    Some(fs::metadata(path).ok()?.modified().ok()?.elapsed().unwrap_or_default())
}
