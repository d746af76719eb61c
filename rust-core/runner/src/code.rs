//! What a project's code is at one moment, so that two moments can be compared.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::time::SystemTime;

use linesman_schema::{Cancel, Result};
use linesman_workspace::{Inventory, Origin, Root, RootKind, Scope, WorkingTree, paths};
use walkdir::WalkDir;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

const PACKAGE_MANIFEST: &str = "Packages/manifest.json";

/// Hashes of contents, by path.
pub(crate) type Hashes = BTreeMap<String, String>;

pub(crate) struct Code {
    /// The scripts and assembly definitions.
    pub files: Hashes,
    /// The files of each assembly, by its name.
    pub assemblies: BTreeMap<String, Vec<String>>,
    /// Also covers the assets and the list of packages, which can change a test's result as well.
    pub hash: String,
}

impl Code {
    pub(crate) fn read(root: &Path, cancel: &Cancel) -> Result<Self> {
        let scope = Scope {
            root: Root { path: root.to_owned(), kind: RootKind::Project },
            files: BTreeSet::new(),
            folders: BTreeSet::new(),
        };
        let Inventory { scripts, layout, .. } =
            Inventory::take(&scope, &WorkingTree::new(root), cancel)?;
        let mut assemblies = BTreeMap::<_, Vec<_>>::new();
        for script in scripts {
            if script.origin == Origin::Own {
                let assembly = layout.assembly(layout.assembly_of(&script.path));
                let definition = || assembly.definition.iter().cloned().collect();
                assemblies
                    .entry(assembly.name.clone())
                    .or_insert_with(definition)
                    .push(script.path);
            }
        }
        let mut files = Hashes::new();
        for path in assemblies.values().flatten() {
            cancel.check()?;
            files.extend(hash_of(&paths::resolve(root, path)).map(|hash| (path.clone(), hash)));
        }

        let mut hasher = Xxh3Default::new();
        let manifest = hash_of(&root.join(PACKAGE_MANIFEST));
        hasher.update(format!("{files:?} {manifest:?}").as_bytes());
        // Assets are too large to read, and importing them makes Unity write `.meta` files.
        let is_asset =
            |path: &Path| !paths::is_script(path) && path.extension().is_none_or(|it| it != "meta");
        for (path, stamp) in stamps(&root.join("Assets")).filter(|(path, _)| is_asset(path)) {
            cancel.check()?;
            hasher.update(format!("{} {stamp:?}", paths::relative(root, &path)).as_bytes());
        }
        Ok(Self { files, assemblies, hash: format!("{:016x}", hasher.digest()) })
    }

    /// Edited, new or gone.
    pub(crate) fn changed_since(&self, earlier: &Hashes) -> Vec<String> {
        let all: BTreeSet<_> = self.files.keys().chain(earlier.keys()).collect();
        all.into_iter().filter(|it| self.files.get(*it) != earlier.get(*it)).cloned().collect()
    }
}

pub(crate) fn hash_of(path: &Path) -> Option<String> {
    path.is_file().then(|| fs::read(path).ok())?.map(|bytes| format!("{:016x}", xxh3_64(&bytes)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub bytes: u64,
    pub modified: Option<SystemTime>,
}

/// Of a file, or of all in a folder, in a fixed order.
pub(crate) fn stamps(path: &Path) -> impl Iterator<Item = (std::path::PathBuf, Stamp)> + use<> {
    WalkDir::new(path).sort_by_file_name().into_iter().flatten().filter_map(|entry| {
        let metadata = fs::metadata(entry.path()).ok().filter(fs::Metadata::is_file)?;
        let stamp = Stamp { bytes: metadata.len(), modified: metadata.modified().ok() };
        Some((entry.into_path(), stamp))
    })
}
