//! Where the tasks find their inputs and put their outputs.

use std::{
    env,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use quipdesk_lang::Lang;

/// The workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// A file of the public data, which is kept outside the repository.
pub fn data(file: impl AsRef<Path>) -> PathBuf {
    let shared =
        env::var_os("QUIPDESK_SHARED").map_or_else(|| root().join("../shared"), PathBuf::from);
    shared.join("data").join(file)
}

/// A folder for a language's intermediate files.
pub fn scratch(lang: Lang) -> Result<PathBuf> {
    let folder = root().join(format!("target/packs/{lang}"));
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The crate with a language's tables.
pub fn language_pack(lang: Lang) -> PathBuf {
    root().join(format!("crates/quipdesk-pack-{lang}"))
}

/// The crate with a language's expression bank.
pub fn wordplay_pack(lang: Lang) -> PathBuf {
    root().join(format!("crates/quipdesk-pack-wordplay-{lang}"))
}

/// The text of a file, which may be gzipped.
pub fn read(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    let mut text = String::new();
    File::open(path)
        .and_then(|mut file| match path.extension() {
            Some(extension) if extension == "gz" => GzDecoder::new(file).read_to_string(&mut text),
            _ => file.read_to_string(&mut text),
        })
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text)
}

/// Writes a pack, unless it is too large to publish.
pub fn write_pack(path: &Path, bytes: &[u8]) -> Result<()> {
    anyhow::ensure!(bytes.len() < 9_800_000, "{} would take {} bytes", path.display(), bytes.len());
    eprintln!("{}: {} bytes", path.display(), bytes.len());
    Ok(fs::write(path, bytes)?)
}
