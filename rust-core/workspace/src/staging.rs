//! Writing a file under a temporary name, and then giving it its own in one step.
//!
//! tempfile's `persist` calls Windows itself, and so fails past 260 characters and while another
//! program has the old file open. The standard library's rename does neither.

use std::fs;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use linesman_schema::Result;
use tempfile::{NamedTempFile, TempPath};

use crate::packages::{CACHE_IS_REBUILT, is_in_package_cache};
use crate::unwritable;

const PREFIX: &str = ".linesman-";
const RANDOM_CHARACTERS: usize = 6;
/// No write takes this long, so an older file is one that a killed process left.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// A new, private file in `folder`, under a name that Unity does not import.
pub fn create(folder: &Path) -> io::Result<NamedTempFile> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    tempfile::Builder::new()
        .prefix(PREFIX)
        .rand_bytes(RANDOM_CHARACTERS)
        .make_in(folder, |path| options.open(path))
}

/// Deletes the temporary files in `folder` that a killed process has left.
pub(crate) fn remove_abandoned(folder: &Path) {
    let is_ours =
        |name: &str| name.strip_prefix(PREFIX).is_some_and(|it| it.len() == RANDOM_CHARACTERS);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_str().is_some_and(is_ours) && age() > Some(ABANDONED_AFTER) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// A reader sees the old file or the new one, whole.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut staged = create(path.parent().unwrap_or(path))?;
    staged.write_all(bytes)?;
    commit(staged.into_temp_path(), path)
}

/// A file with the usual permissions, where there is none yet. A failure leaves no part of it.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_in_package_cache(path) {
        return Err(io::Error::other(CACHE_IS_REBUILT));
    }
    let written = File::create_new(path)?.write_all(bytes);
    written.inspect_err(|_| _ = fs::remove_file(path))
}

/// Replaces whatever is at `path`. On failure the staged file is deleted.
pub fn commit(mut staged: TempPath, path: &Path) -> io::Result<()> {
    fs::rename(&staged, path)?;
    staged.disable_cleanup(true);
    Ok(())
}

/// Gives those that existed. A link is deleted, not followed.
pub fn delete(mut paths: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    paths.retain(|path| path.symlink_metadata().is_ok());
    let remove =
        |path: &Path| if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    for path in &paths {
        remove(path).map_err(|error| unwritable(path, &error))?;
    }
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Tree;

    #[test]
    fn a_file_that_is_deep_and_open_is_replaced_and_a_failure_leaves_nothing() {
        let path = format!("{}A.cs", "a long folder name/".repeat(15));
        let tree = Tree::new(&[(&path, "old")]);
        let (file, folder) = (tree.at(&path), tree.at(&path).with_file_name(""));
        let _reader = File::open(&file).unwrap();
        let mut staged = create(&folder).unwrap();
        staged.write_all(b"new").unwrap();
        commit(staged.into_temp_path(), &file).unwrap();
        assert_eq!(tree.read(&path), "new");

        commit(create(&folder).unwrap().into_temp_path(), &folder.join("gone/A.cs")).unwrap_err();
        assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
    }
}
