//! Where quipdesk keeps what it makes.

use std::{env, path::PathBuf};

use etcetera::BaseStrategy;

use crate::Error;

/// `QUIPDESK_HOME`, or else a folder in the platform's place for application data.
pub fn default_home() -> Result<PathBuf, Error> {
    match env::var_os("QUIPDESK_HOME").filter(|home| !home.is_empty()) {
        Some(home) => Ok(home.into()),
        None => Ok(etcetera::base_strategy::choose_native_strategy()
            .or(Err(Error::NoHome))?
            .data_dir()
            .join("quipdesk")),
    }
}
