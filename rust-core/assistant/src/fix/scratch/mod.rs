//! A reusable copy of a project in the user's cache folder, where Unity can run a patch.

mod mirror;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use linesman_schema::{Cancel, CopyCost, Error, ErrorCode, Result};
use linesman_workspace::local_references;
use linesman_workspace::user_folder;
use linesman_workspace::{WorkingTree, digest, paths, unreadable};
use walkdir::{DirEntry, WalkDir};

use self::mirror::{Mirror, Original};

/// What Unity, its builds and its IDEs write beside `Assets`.
const GENERATED: [&str; 9] = [
    "Library",
    "Temp",
    "Logs",
    "obj",
    "Build",
    "Builds",
    "UserSettings",
    "MemoryCaptures",
    "Recordings",
];
/// A guess: the time goes with the size of the assets, on top of starting Unity and its packages.
const IMPORT_START_MINUTES: u64 = 2;
const IMPORTED_BYTES_A_MINUTE: u64 = 200 << 20;

pub struct Scratch {
    root: PathBuf,
    /// Holds the copy, and beside it whatever must be out of reach of the code that runs in it.
    home: PathBuf,
    /// The folder above the project that the copy stands for, so that `file:../` leads where it did.
    base: PathBuf,
    /// Local packages, as folders or tarballs.
    packages: Vec<PathBuf>,
}

impl Scratch {
    /// Writes nothing.
    pub fn of(root: &Path) -> Result<Self> {
        let cache = user_folder()
            .ok_or_else(|| Error::new(ErrorCode::NotFound, "This user has no cache folder."))?;
        let real = paths::real(root).map_err(|error| unreadable(root.display(), &error))?;
        let home = cache.join("fix").join(format!("{:016x}", digest(&real)));
        Ok(Self::at(&real, paths::absolute(&home)?))
    }

    fn at(root: &Path, home: PathBuf) -> Self {
        let (mut base, mut packages) = (root.parent().unwrap_or(root), Vec::new());
        for reference in local_references(&WorkingTree::new(root)).into_values() {
            let package = paths::resolve(&root.join("Packages"), &reference);
            let is_tarball = reference.ends_with(".tgz") && package.is_file();
            let exists = is_tarball || package.join("package.json").is_file();
            // The first `..` only leaves `Packages`.
            let climbs = reference.split('/').filter(|part| *part == "..").count();
            let top = root.ancestors().nth(climbs.saturating_sub(1));
            // Unity finds a package with an absolute path where it is.
            if let Some(top) = top.filter(|_| exists && Path::new(&reference).is_relative()) {
                base = if base.starts_with(top) { top } else { base };
                packages.push(package);
            }
        }
        packages.retain(|package| package.starts_with(base));
        Self { root: root.to_owned(), home, base: base.to_owned(), packages }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Holds the project's copy and those of its local packages.
    pub fn folder(&self) -> PathBuf {
        self.home.join("copy")
    }

    /// The copy of the project's root.
    pub fn project(&self) -> PathBuf {
        self.copy_of(&self.root)
    }

    /// Of making the copy from nothing.
    pub fn cost(&self, cancel: &Cancel) -> Result<CopyCost> {
        let originals = self.originals(cancel)?;
        let sizes = || originals.values().filter_map(Original::size);
        let library = WalkDir::new(self.root.join("Library")).into_iter();
        let library = library.filter_entry(|it| it.depth() != 1 || it.file_name() != "Linesman");
        let library =
            library.flatten().take_while(|_| !cancel.is_cancelled()).flat_map(|it| it.metadata());
        let bytes = sizes().sum();
        Ok(CopyCost {
            folder: self.folder().display().to_string(),
            files: sizes().count() as u64,
            bytes,
            library_bytes: library.filter(fs::Metadata::is_file).map(|it| it.len()).sum(),
            import_minutes: (IMPORT_START_MINUTES + bytes / IMPORTED_BYTES_A_MINUTE) as u32,
        })
    }

    /// Makes the copy the same as the project, but for the `patched` scripts, which are given by
    /// path. It starts from any state, such as one that a kill or an earlier patch left, and keeps
    /// what Unity has imported. Gives a hash of the project's own version of all scripts.
    pub fn sync(&self, patched: &BTreeMap<String, Vec<u8>>, cancel: &Cancel) -> Result<u64> {
        let mut mirror = Mirror { originals: &self.originals(cancel)?, patched: BTreeMap::new() };
        for (path, bytes) in patched {
            // Otherwise the tests would pass judgement on the unpatched code.
            let copy = self.project().join(path);
            if !mirror.originals.contains_key(&copy) {
                return Err(Error::new(ErrorCode::NotFound, format!("{path} is not in the copy.")));
            }
            mirror.patched.insert(copy, bytes);
        }
        mirror.prune(&self.folder(), &self.project(), cancel)?;
        mirror.fill(cancel)
    }

    fn copy_of(&self, path: &Path) -> PathBuf {
        self.folder().join(path.strip_prefix(&self.base).expect("all originals are below the base"))
    }

    /// By the path of each one's copy. Links are followed, so that nothing in the copy leads back.
    fn originals(&self, cancel: &Cancel) -> Result<BTreeMap<PathBuf, Original>> {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_at_top = entry.path().parent() == Some(&self.root);
            let is_left_out = is_at_top && (name.starts_with('.') || is_generated(&name));
            entry.depth() == 0 || !is_left_out && name != ".git" && entry.path() != self.home
        };
        let mut originals = BTreeMap::new();
        for start in self.packages.iter().chain([&self.root]) {
            for entry in WalkDir::new(start).follow_links(true).into_iter().filter_entry(is_wanted)
            {
                cancel.check()?;
                match entry.and_then(|it| Ok((it.metadata()?, it.into_path()))) {
                    Ok((metadata, path)) if metadata.is_dir() || metadata.is_file() => {
                        originals.insert(self.copy_of(&path), Original { path, metadata });
                    }
                    Err(error) if is_denied(&error) => {
                        let path = error.path().unwrap_or(start).display().to_string();
                        return Err(unreadable(path, &error.into()));
                    }
                    // A socket, a broken link or a loop is of no use to Unity either.
                    _ => {}
                }
            }
        }
        Ok(originals)
    }
}

fn is_generated(name: &str) -> bool {
    GENERATED.iter().any(|it| it.eq_ignore_ascii_case(name))
}

fn is_denied(error: &walkdir::Error) -> bool {
    error.io_error().is_some_and(|it| it.kind() == std::io::ErrorKind::PermissionDenied)
}
