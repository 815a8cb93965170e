//! Versioned binary files that are checked once and then read in place.
#![allow(unsafe_code, reason = "mapping a file, and skipping a check that has already passed")]

use std::{
    fs::{self, File},
    io::{self, Write},
    marker::PhantomData,
    ops::Deref,
    path::Path,
};

use memmap2::Mmap;
use rkyv::{
    Archive, Serialize,
    api::high::{HighSerializer, HighValidator},
    bytecheck::CheckBytes,
    rancor,
    ser::allocator::ArenaHandle,
    util::AlignedVec,
};

/// A twelve-byte name and a little-endian version, which keeps the archive after it aligned.
const HEADER: usize = 16;

/// A kind of stored file.
pub trait Format: Archive {
    /// Opens every file of this kind.
    const MAGIC: &[u8; 12];
    /// Changes whenever the layout does.
    const VERSION: u32;

    /// Checks whatever the types alone do not guarantee.
    fn is_consistent(_archived: &Self::Archived) -> bool {
        true
    }
}

/// Why a pack cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum PackError {
    /// The file cannot be opened.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is truncated, altered or of another kind.
    #[error("the file is damaged")]
    Damaged,
    /// Another release of quipdesk wrote the file.
    #[error("this quipdesk reads format version {expected}, and the file has version {found}")]
    Version {
        /// The file's version.
        found: u32,
        /// The version this build reads.
        expected: u32,
    },
}

enum Bytes {
    Embedded(&'static [u8]),
    Built(AlignedVec),
    Mapped(Mmap),
}

/// A `T` in its stored form. Dereferences to the archived value.
pub struct Pack<T> {
    bytes: Bytes,
    format: PhantomData<fn() -> T>,
}

impl<T> Pack<T> {
    /// Writes the pack to a file, which appears only once it is whole.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(self.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }

    /// The contents of the pack's file.
    pub fn as_bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Embedded(bytes) => bytes,
            Bytes::Built(bytes) => bytes,
            Bytes::Mapped(bytes) => bytes,
        }
    }
}

impl<T: Format> Pack<T>
where
    T::Archived: for<'a> CheckBytes<HighValidator<'a, rancor::Failure>>,
{
    /// Reads bytes that were compiled into the program.
    ///
    /// # Panics
    ///
    /// If they are not a current pack of this kind, aligned to 16 bytes.
    pub fn embedded(bytes: &'static [u8]) -> Self {
        Self::checked(Bytes::Embedded(bytes)).unwrap_or_else(|error| {
            panic!("rebuild the embedded {}: {error}", std::any::type_name::<T>())
        })
    }

    /// Maps a file into memory.
    pub fn open(path: &Path) -> Result<Self, PackError> {
        // SAFETY: quipdesk replaces packs by renaming and never writes to one in place.
        Self::checked(Bytes::Mapped(unsafe { Mmap::map(&File::open(path)?)? }))
    }

    /// Copies a pack from memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackError> {
        let mut aligned = AlignedVec::with_capacity(bytes.len());
        aligned.extend_from_slice(bytes);
        Self::checked(Bytes::Built(aligned))
    }

    /// Stores a value.
    ///
    /// # Panics
    ///
    /// If the value is inconsistent or takes more than 2 GB.
    pub fn new(value: &T) -> Self
    where
        T: for<'a> Serialize<HighSerializer<AlignedVec, ArenaHandle<'a>, rancor::Error>>,
    {
        let mut bytes = AlignedVec::new();
        bytes.extend_from_slice(T::MAGIC);
        bytes.extend_from_slice(&T::VERSION.to_le_bytes());
        let bytes = rkyv::api::high::to_bytes_in(value, bytes).expect("the value fits a pack");
        Self::checked(Bytes::Built(bytes)).expect("the value is consistent")
    }

    fn checked(bytes: Bytes) -> Result<Self, PackError> {
        let pack = Self { bytes, format: PhantomData };
        let version = pack.as_bytes().strip_prefix(T::MAGIC).and_then(<[u8]>::first_chunk);
        let found = u32::from_le_bytes(*version.ok_or(PackError::Damaged)?);
        if found != T::VERSION {
            return Err(PackError::Version { found, expected: T::VERSION });
        }
        match rkyv::access(&pack.as_bytes()[HEADER..]) {
            Ok(archived) if T::is_consistent(archived) => Ok(pack),
            _ => Err(PackError::Damaged),
        }
    }
}

impl<T: Format> Deref for Pack<T> {
    type Target = T::Archived;

    fn deref(&self) -> &T::Archived {
        // SAFETY: every constructor ends in `checked`, and the bytes never change.
        unsafe { rkyv::access_unchecked(&self.as_bytes()[HEADER..]) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::VectorTable;

    fn stored() -> Vec<u8> {
        let mut table = VectorTable::default();
        table.push("maçã", &[1.0, 2.0]);
        Pack::new(&table).as_bytes().to_vec()
    }

    #[test]
    fn a_newer_version_is_named() {
        let mut bytes = stored();
        bytes[12] = 9;
        let error = Pack::<VectorTable>::from_bytes(&bytes).err().unwrap();
        assert!(error.to_string().ends_with("has version 9"), "{error}");
    }

    #[test]
    fn every_truncation_is_refused() {
        let bytes = stored();
        assert_eq!(Pack::<VectorTable>::from_bytes(&bytes).unwrap().word(0), "maçã");
        for length in 0..bytes.len() {
            assert!(Pack::<VectorTable>::from_bytes(&bytes[..length]).is_err(), "{length}");
        }
    }
}
