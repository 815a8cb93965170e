//! Runs the Python scripts that derive tables and fit models.

use std::{env, ffi::OsStr, path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};

use crate::paths;

/// Runs a script of `xtask/python` with `QUIPDESK_PYTHON`, or else in an environment of its own.
pub fn run(script: &str, arguments: &[&dyn AsRef<OsStr>]) -> Result<()> {
    let python = env::var_os("QUIPDESK_PYTHON").map_or_else(environment, |path| Ok(path.into()))?;
    succeed(
        Command::new(python).arg(paths::root().join("xtask/python").join(script)).args(arguments),
    )
}

fn environment() -> Result<PathBuf> {
    let folder = paths::root().join("target/python");
    let (python, ready) = (folder.join("bin/python"), folder.join("ready"));
    if !ready.exists() {
        succeed(Command::new("python3").args(["-m", "venv"]).arg(&folder))?;
        let requirements = paths::root().join("xtask/python/requirements.txt");
        succeed(Command::new(&python).args(["-m", "pip", "install", "-qr"]).arg(requirements))?;
        std::fs::write(ready, "")?;
    }
    Ok(python)
}

/// Runs a command to its end, and fails if it does.
pub fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}
