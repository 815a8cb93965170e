//! Builds the data that the binary embeds.

pub mod bank;
pub mod language;

use std::process::Command;

use anyhow::Result;
use quipdesk_lang::Lang;

use crate::{paths, python};

/// Each step embeds the one before it, so each gets a fresh build of this program.
pub fn rebuild(langs: &[Lang]) -> Result<()> {
    for step in ["language", "bank", "fit"] {
        for lang in langs {
            let arguments = ["xtask", step, "--lang", &lang.to_string()];
            python::succeed(
                Command::new(env!("CARGO")).current_dir(paths::root()).args(arguments),
            )?;
        }
    }
    Ok(())
}
