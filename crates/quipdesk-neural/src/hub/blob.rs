//! One file of a model, as the cache holds it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use ring::digest;

pub struct Blob {
    pub name: String,
    pub url: String,
    /// Git's hash of a small file, or the SHA-256 of a large one.
    pub hash: String,
    pub size: u64,
}

impl Blob {
    /// Where the blob lies when it is whole, and until then.
    pub fn paths(&self, store: &Path) -> (PathBuf, PathBuf) {
        (store.join(&self.hash), store.join(format!("{}.incomplete", self.hash)))
    }

    pub fn bytes_in(&self, store: &Path) -> u64 {
        let (whole, partial) = self.paths(store);
        length(&whole).or_else(|| length(&partial)).unwrap_or(0).min(self.size)
    }

    pub fn matches(&self, path: &Path) -> io::Result<bool> {
        let is_sha256 = self.hash.len() == 2 * digest::SHA256_OUTPUT_LEN;
        if length(path) != Some(self.size) || !is_sha256 {
            return Ok(length(path) == Some(self.size));
        }
        let contents = crate::cpu::raw::map(&File::open(path)?, 0..self.size as usize)?;
        let digest = digest::digest(&digest::SHA256, &contents);
        Ok(digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect::<String>()
            == self.hash)
    }

    pub fn link(&self, link: &Path) -> io::Result<()> {
        // Another process may have finished first, and be loading the model through it.
        if length(link) == Some(self.size) {
            return Ok(());
        }
        let folder = link.parent().unwrap_or(link);
        fs::create_dir_all(folder)?;
        if link.symlink_metadata().is_ok() {
            fs::remove_file(link)?;
        }
        let up = "../".repeat(1 + self.name.split('/').count());
        let target = Path::new(&up).join("blobs").join(&self.hash);
        #[cfg(unix)]
        return std::os::unix::fs::symlink(target, link);
        #[cfg(not(unix))]
        return fs::hard_link(folder.join(target), link);
    }
}

pub fn length(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|file| file.len())
}
