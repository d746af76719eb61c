//! Where a project's cache is, and keeping that place tidy.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;

use super::pack::EXTENSION;
use crate::{Root, RootKind, digest};

/// After this, a file of another version or of a process that died is taken to be abandoned.
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);
/// Nobody deletes a package's cache along with the package, so it expires.
pub(super) const EXPIRES_AFTER: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(super) struct CacheFolder {
    pub path: PathBuf,
    /// Starts the name of every pack that this version can read.
    pub prefix: String,
}

/// Where the facts of `root` are kept. A lone script has no use for a cache.
pub fn cache_folder(root: &Root) -> Option<PathBuf> {
    match root.kind {
        RootKind::Project => Some(root.path.join("Library").join("Linesman").join("facts")),
        RootKind::Package | RootKind::Folder => {
            Some(shared_folder()?.join(format!("{:016x}", digest(&root.path))))
        }
        RootKind::Lone => None,
    }
}

fn shared_folder() -> Option<PathBuf> {
    Some(user_folder()?.join("facts"))
}

pub fn user_folder() -> Option<PathBuf> {
    let system = etcetera::base_strategy::choose_native_strategy().ok()?;
    Some(system.cache_dir().join("linesman"))
}

impl CacheFolder {
    pub(super) fn open(path: &Path, format: u64) -> io::Result<Self> {
        // The folder itself may have been made on the way to one inside it.
        let ignore_file = path.join(".gitignore");
        if !ignore_file.is_file() {
            fs::create_dir_all(path)?;
            fs::write(ignore_file, "*\n")?;
            if let Some(shared) = shared_folder().filter(|shared| path.starts_with(shared)) {
                for expired in entries(&shared).filter(|other| is_older(other, EXPIRES_AFTER)) {
                    _ = fs::remove_dir_all(expired);
                }
            }
        }
        // Tied to this very folder, so that a repository cannot ship facts that hide its faults.
        let prefix = format!("{:016x}-", digest((format, folder_identity(path)?)));
        Ok(Self { path: path.to_owned(), prefix })
    }

    /// Lists this version's packs, and deletes what is abandoned on the way.
    pub(super) fn packs(&self) -> Vec<PathBuf> {
        let mut packs = Vec::new();
        for path in entries(&self.path).filter(|path| path.is_file()) {
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            let Some((stem, extension)) = name.split_once('.') else { continue };
            let has_prefix = stem.split_once('-').is_some_and(|(prefix, _)| {
                prefix.len() == 16 && prefix.bytes().all(|byte| byte.is_ascii_hexdigit())
            });
            if extension == EXTENSION && stem.starts_with(&self.prefix) {
                packs.push(path);
            } else if has_prefix
                && [EXTENSION, "tmp"].contains(&extension)
                && is_older(&path, ABANDONED_AFTER)
            {
                _ = fs::remove_file(path);
            }
        }
        packs
    }
}

#[cfg(not(windows))]
fn folder_identity(path: &Path) -> io::Result<u64> {
    Ok(digest(crate::working_tree::identity(&fs::metadata(path)?)))
}

/// Its number on the disk. Wine and some shares move a folder's creation time with each new file.
#[cfg(windows)]
fn folder_identity(path: &Path) -> io::Result<u64> {
    Ok(digest(same_file::Handle::from_path(path)?))
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub(super) fn is_older(path: &Path, age: Duration) -> bool {
    let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
    modified.is_ok_and(|modified| modified.elapsed().is_ok_and(|elapsed| elapsed > age))
}
