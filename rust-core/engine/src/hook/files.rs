//! Replacing files that may be running.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use linesman_workspace::staging;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Executable,
    Kept,
}

/// Whoever is running the old file goes on with it, and nobody sees half of the new one.
pub(super) fn replace(path: &Path, bytes: &[u8], mode: Mode) -> io::Result<()> {
    let has_mode = mode == Mode::Kept || is_executable(path);
    if has_mode && fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut staged = staging::create(folder)?;
    staged.write_all(bytes)?;
    match mode {
        Mode::Kept => staged.as_file().set_permissions(fs::metadata(path)?.permissions())?,
        #[cfg(unix)]
        Mode::Executable => {
            staged
                .as_file()
                .set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        #[cfg(not(unix))]
        Mode::Executable => {}
    }
    staging::commit(staged.into_temp_path(), path)
}

pub(super) fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o100 != 0;
    #[cfg(not(unix))]
    let may_run = |_| true;
    fs::metadata(path).is_ok_and(may_run)
}
