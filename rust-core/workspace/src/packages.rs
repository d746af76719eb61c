//! The packages that a project takes from folders on disk.

use std::collections::BTreeMap;
use std::path::Path;

use linesman_schema::Source;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{paths, read_text};

pub(crate) const MANIFEST: &str = "Packages/manifest.json";
const LOCK: &str = "Packages/packages-lock.json";
pub(crate) const PACKAGE_CACHE: &str = "Library/PackageCache";
pub(crate) const CACHE_IS_REBUILT: &str = "Unity rebuilds its package cache";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    dependencies: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Lock {
    dependencies: BTreeMap<String, IgnoredAny>,
}

pub(crate) struct LocalPackage {
    pub name: String,
    /// Relative to the project's root, and often outside it.
    pub folder: String,
}

/// The manifest's `file:` packages. Tarballs are left to the package cache, where Unity unpacks them.
pub(crate) fn local_packages(root: &Path, source: &dyn Source) -> Vec<LocalPackage> {
    let folders = local_references(source).into_iter().filter(|(_, path)| !path.ends_with(".tgz"));
    let local = |(name, path): (String, String)| {
        let folder = paths::resolve(&root.join("Packages"), &path);
        LocalPackage { name, folder: paths::relative(root, &folder) }
    };
    folders.map(local).collect()
}

/// What follows `file:` in the manifest, by package. A relative path starts in `Packages`.
pub fn local_references(source: &dyn Source) -> BTreeMap<String, String> {
    let manifest = read_text(source, MANIFEST).ok();
    let manifest: Option<Manifest> = manifest.and_then(|text| serde_json::from_str(&text).ok());
    let local = |(name, version): (String, String)| {
        Some((name, version.strip_prefix("file:")?.replace('\\', "/")))
    };
    manifest.unwrap_or_default().dependencies.into_iter().filter_map(local).collect()
}

impl LocalPackage {
    /// False for a submodule that was never checked out, or a folder that is no package at all.
    pub(crate) fn exists(&self, source: &dyn Source) -> bool {
        source.info(&paths::join(&self.folder, "package.json")).is_ok()
    }
}

/// Whether `path` lies in one of the local packages of the project at `root`.
pub(crate) fn is_in_local_package(root: &Path, path: &Path) -> bool {
    let source = crate::WorkingTree::new(root);
    local_packages(root, &source).iter().any(|package| {
        path.starts_with(paths::resolve(root, &package.folder)) && package.exists(&source)
    })
}

/// Whether `path` lies in a package that Unity has downloaded, for whichever project.
pub(crate) fn is_in_package_cache(path: &Path) -> bool {
    path.ancestors().any(|folder| folder.ends_with(PACKAGE_CACHE))
}

/// True only if the project certainly neither has the package nor gets it through another.
pub fn lacks_package(source: &dyn Source, name: &str) -> bool {
    let listed = |path| {
        let list: Option<Lock> = serde_json::from_str(&read_text(source, path).ok()?).ok();
        Some(list?.dependencies)
    };
    let (Some(wanted), locked) = (listed(MANIFEST), listed(LOCK).unwrap_or_default()) else {
        return false;
    };
    // The lock file lists what packages need too, but only for those that Unity has resolved.
    let is_resolved = |it: &String| locked.contains_key(it) || it.starts_with("com.unity.modules.");
    let is_embedded = source.info(&format!("Packages/{name}/package.json")).is_ok();
    wanted.keys().all(is_resolved) && !locked.contains_key(name) && !is_embedded
}
