//! Bringing a copy in line with its originals. Untrusted code has run in the copy, so no link in it
//! is ever followed.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use linesman_schema::{Cancel, Result};
use linesman_workspace::{paths, unreadable, unwritable};
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::is_generated;

pub(super) struct Original {
    pub path: PathBuf,
    pub metadata: Metadata,
}

impl Original {
    /// None for a folder.
    pub(super) fn size(&self) -> Option<u64> {
        self.metadata.is_file().then_some(self.metadata.len())
    }
}

/// Both are by the paths in the copy.
pub(super) struct Mirror<'a> {
    pub originals: &'a BTreeMap<PathBuf, Original>,
    pub patched: BTreeMap<PathBuf, &'a [u8]>,
}

impl Mirror<'_> {
    /// Deletes every link, and all that has no original and is not Unity's own.
    pub(super) fn prune(&self, folder: &Path, project: &Path, cancel: &Cancel) -> Result<()> {
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
        let is_unitys = |path: &Path| {
            let top = path.strip_prefix(project).ok().and_then(|it| it.iter().next());
            top.is_some_and(|name| is_generated(&name.to_string_lossy()))
        };
        let leads_to_an_original = |path: &Path| {
            let next = self.originals.range(path.to_owned()..).next();
            next.is_some_and(|(next, it)| {
                next.starts_with(path) && (next != path || it.size().is_none())
            })
        };
        let belongs = |entry: &DirEntry| match (entry.path(), entry.file_type()) {
            (path, kind) if kind.is_dir() => is_unitys(path) || leads_to_an_original(path),
            (path, kind) if kind.is_file() => {
                is_unitys(path) || self.originals.get(path).is_some_and(|it| it.size().is_some())
            }
            _ => false,
        };
        // Of Unity's folders, Linesman itself writes only in this one.
        let written = project.join("Library").join("Linesman");
        let is_opaque = |path: &Path| {
            is_unitys(path) && !path.starts_with(&written) && !written.starts_with(path)
        };

        let mut entries = WalkDir::new(folder).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            cancel.check()?;
            let entry = entry.map_err(|error| unwritable(folder, &error.into()))?;
            let (path, is_kept) = (entry.path(), belongs(&entry));
            if entry.file_type().is_dir() && (!is_kept || is_opaque(path)) {
                entries.skip_current_dir();
            }
            if !is_kept {
                linesman_workspace::staging::delete(vec![path.to_owned()])?;
            }
        }
        Ok(())
    }

    /// Gives a hash of the original scripts.
    pub(super) fn fill(&self, cancel: &Cancel) -> Result<u64> {
        let mut hash = 0;
        for (copy, Original { path, metadata }) in self.originals {
            cancel.check()?;
            let cannot_read = |error| unreadable(path.display(), &error);
            let written = if metadata.is_dir() {
                fs::create_dir_all(copy)
            } else if paths::is_script(path) {
                // Compared by content and dated now, or a script that is put back could pass for compiled.
                let original = fs::read(path).map_err(cannot_read)?;
                hash = xxh3_64_with_seed(&original, hash);
                let wanted = self.patched.get(copy).copied().unwrap_or(&original);
                let is_current = fs::read(copy).is_ok_and(|bytes| bytes == wanted);
                if is_current { Ok(()) } else { replace(copy, wanted).map(drop) }
            } else if fs::metadata(copy).is_ok_and(|it| is_alike(&it, metadata)) {
                Ok(())
            } else {
                let original = File::open(path).map_err(cannot_read)?;
                replace(copy, original).and_then(|file| make_alike(&file, metadata))
            };
            written.map_err(|error| unwritable(copy, &error))?;
        }
        Ok(hash)
    }
}

/// With a new file, since the old one may be read-only or a hard link.
fn replace(path: &Path, mut content: impl Read) -> io::Result<File> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
        }
        removed => removed?,
    }
    let mut file = File::create_new(path)?;
    io::copy(&mut content, &mut file)?;
    Ok(file)
}

fn is_alike(copy: &Metadata, original: &Metadata) -> bool {
    copy.len() == original.len() && copy.modified().ok() == original.modified().ok()
}

/// The date comes last, and so marks a copy as whole.
fn make_alike(copy: &File, original: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = original.permissions().mode() & 0o777 | 0o600;
        copy.set_permissions(fs::Permissions::from_mode(mode))?;
    }
    copy.set_modified(original.modified()?)
}
