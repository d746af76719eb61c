//! A package's files, in memory.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use walkdir::WalkDir;
use xshell::Shell;

use super::platform::BINARIES;
use super::{Platform, SOURCE, meta};

/// Bytes by path, with `/`. As in git, a folder exists only by holding a file.
pub(crate) struct Contents(BTreeMap<String, Vec<u8>>);

impl Contents {
    /// The package's source, less any binaries that were built in place.
    pub(crate) fn read(sh: &Shell) -> Result<Self> {
        let mut source = Self::of_folder(&sh.current_dir().join(SOURCE))?;
        source.0.retain(|path, _| !is_built(path));
        Ok(source)
    }

    /// A finished package, from its tarball or its folder.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let read =
            || if path.is_dir() { Self::of_folder(path) } else { Self::unpack(&fs::read(path)?) };
        read().with_context(|| format!("cannot read the package {}", path.display()))
    }

    /// Less hidden files, such as `.git` and `.DS_Store`.
    fn of_folder(root: &Path) -> Result<Self> {
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(root) {
            let entry = entry?;
            let path = entry.path().strip_prefix(root)?.to_string_lossy().replace('\\', "/");
            if entry.file_type().is_file() && !path.split('/').any(|name| name.starts_with('.')) {
                files.insert(path, fs::read(entry.path())?);
            }
        }
        Ok(Self(files))
    }

    pub(super) fn unpack(tarball: &[u8]) -> Result<Self> {
        let mut files = BTreeMap::new();
        for entry in tar::Archive::new(GzDecoder::new(tarball)).entries()? {
            let mut entry = entry?;
            if entry.header().entry_type().is_file() {
                let name = String::from_utf8(entry.path_bytes().into_owned())?;
                let path = name.strip_prefix(TOP_FOLDER).filter(|path| !path.contains(".."));
                let path = path.with_context(|| format!("{name} is outside {TOP_FOLDER}"))?;
                entry.read_to_end(files.entry(path.trim_start_matches('/').into()).or_default())?;
            }
        }
        Ok(Self(files))
    }

    pub(crate) fn write(&self, sh: &Shell, folder: &Path) -> Result<()> {
        Ok(self.files().try_for_each(|(path, bytes)| sh.write_file(folder.join(path), bytes))?)
    }

    /// Each file is a new one, since the old command line may be running.
    pub(super) fn write_binaries(&self, sh: &Shell, folder: &Path) -> Result<()> {
        for (path, bytes) in self.files().filter(|(path, _)| is_built(path)) {
            sh.remove_path(folder.join(path))?;
            sh.write_file(folder.join(path), bytes)?;
        }
        Ok(())
    }

    #[cfg(test)]
    pub(super) fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self(files.into_iter().map(|(path, text)| (path.into(), text.into())).collect())
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    pub(super) fn bytes(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(Vec::as_slice)
    }

    /// Those that it has a library for.
    pub(super) fn platforms(&self) -> impl Iterator<Item = Platform> {
        Platform::all().filter(|platform| self.0.contains_key(&platform.library_path()))
    }

    pub(super) fn text(&self, path: &str) -> Option<Cow<'_, str>> {
        self.0.get(path).map(|bytes| String::from_utf8_lossy(bytes))
    }

    /// The path and text of each file that Unity imports and whose name ends so.
    pub(super) fn ending_in(&self, end: &str) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        self.files()
            .filter(move |(path, _)| path.ends_with(end) && is_imported(path))
            .map(|(path, bytes)| (path, String::from_utf8_lossy(bytes)))
    }

    /// The files and folders that need a meta.
    pub(super) fn assets(&self) -> BTreeSet<&str> {
        let files = self.0.keys().filter(|path| !path.ends_with(".meta"));
        files.flat_map(|path| with_folders(path)).filter(|path| is_imported(path)).collect()
    }

    pub(super) fn has_meta(&self, asset: &str) -> bool {
        self.0.contains_key(&meta::path_for(asset))
    }

    /// The path and text of a new meta for each asset without one.
    pub(crate) fn missing_metas(&self) -> Result<Vec<(String, String)>> {
        self.new_metas(self.assets())
    }

    /// Adds a file, with metas for it and for the folders that it brings into being.
    pub(super) fn add(&mut self, path: &str, bytes: Vec<u8>) -> Result<()> {
        let existing = self.assets();
        let is_new = |path: &&str| is_imported(path) && !existing.contains(path);
        let new: Vec<_> = with_folders(path).filter(is_new).collect();
        self.0.insert(path.to_owned(), bytes);
        let metas = self.new_metas(new)?;
        self.0.extend(metas.into_iter().map(|(path, text)| (path, text.into_bytes())));
        Ok(())
    }

    fn new_metas<'a>(
        &self,
        assets: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<(String, String)>> {
        let taken = self.ending_in(".meta").filter_map(|(_, text)| meta::guid_in(&text)).collect();
        let without_meta = assets.into_iter().filter(|asset| !self.has_meta(asset));
        without_meta
            .map(|asset| {
                let text = meta::text_for(asset, !self.0.contains_key(asset), &taken)
                    .with_context(|| format!("cannot write a meta for {asset}"))?;
                Ok((meta::path_for(asset), text))
            })
            .collect()
    }
}

fn is_built(path: &str) -> bool {
    path.starts_with(BINARIES)
}

/// `a`, `a/b` and `a/b/c` for `a/b/c`.
fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at]).chain([path])
}

/// Unity passes over a name that ends in `~`, such as `Samples~`.
fn is_imported(path: &str) -> bool {
    !path.split('/').any(|name| name.ends_with('~'))
}

/// Unity wants a tarball to hold this one folder.
pub(super) const TOP_FOLDER: &str = "package/";
