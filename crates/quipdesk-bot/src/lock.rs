//! Keeps a second bot off a state folder.

use std::{
    fs::{File, TryLockError},
    path::Path,
};

use crate::Error;

const LOCK: &str = "bot.lock";

/// One bot's claim on a state folder. The system ends it if the process is killed.
pub(crate) struct Lock(File);

impl Lock {
    pub fn claim(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(LOCK);
        let file = quipdesk_store::private_file(&path).map_err(Error::io(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(Error::Running(folder.into())),
            Err(TryLockError::Error(cause)) => Err(Error::io(path)(cause)),
        }
    }
}

impl Drop for Lock {
    /// Closing is not enough while a child process that is just starting shares the file.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}
