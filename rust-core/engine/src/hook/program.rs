//! The user's own copy of the command line, which outlives `Library/` and package upgrades.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use linesman_schema::{Error, ErrorCode, Result};
use linesman_workspace::{unreadable, unwritable};

use super::files::{Mode, replace};

/// Copies `cli` to its place, and gives that.
pub(super) fn install(cli: &Path) -> Result<PathBuf> {
    let bytes = fs::read(cli).map_err(|error| unreadable(cli.display(), &error))?;
    let system = etcetera::base_strategy::choose_native_strategy().map_err(|_| {
        Error::new(ErrorCode::NotFound, "There is no home folder to keep the command line in.")
    })?;
    let name = format!("linesman{EXE_SUFFIX}");
    let copy = system.data_dir().join("linesman").join("bin").join(name);
    let write = || replace(&copy, &bytes, Mode::Executable);
    // Windows will not replace a running program, but lets it be renamed.
    let written = write().or_else(|error| {
        let aside = copy.with_extension("old");
        fs::rename(&copy, &aside).map_err(|_| error)?;
        write().inspect_err(|_| _ = fs::rename(&aside, &copy))
    });
    written.map_err(|error| unwritable(&copy, &error))?;
    Ok(copy)
}
