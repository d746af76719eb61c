//! The GUIDs that a project's own assets had once, as its history shows.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use linesman_schema::{Change, Result, Source};
use linesman_unity::assets::Guid;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Checkout;
use super::command::records;
use super::objects::Objects;
use super::parents::heads;
use super::tree::fields;
use crate::assets::apart;
use crate::{Root, Store, WorkingTree, paths};

const CACHE_KEY: &str = "deleted";
/// The GUID is on a `.meta` file's second line.
const HEADER_BYTES: u64 = 256;

/// Reads nothing until it is asked.
pub struct History {
    root: Root,
    change: Option<Change>,
    is_cached: bool,
    deleted: OnceLock<FormerPaths>,
}

/// None for an asset that may have moved into a package or a submodule.
type FormerPaths = BTreeMap<Guid, Option<String>>;

/// A `.meta` file's blob, and the asset's entry in [`FormerPaths`].
type Deletion<'a> = (&'a str, Option<String>);

#[derive(Default, Serialize, Deserialize)]
struct Cached {
    /// The commits whose history has been read.
    tips: Vec<String>,
    deleted: FormerPaths,
}

impl History {
    pub fn new(root: &Root, change: Option<&Change>, is_cached: bool) -> Arc<Self> {
        let (root, change) = (root.clone(), change.cloned());
        Arc::new(Self { root, change, is_cached, deleted: OnceLock::new() })
    }

    pub(crate) fn former_path(&self, guid: Guid) -> Option<String> {
        let read = || {
            let deleted = apart(|| self.read());
            deleted.inspect_err(|error| tracing::info!(%error, "no history")).unwrap_or_default()
        };
        self.deleted.get_or_init(read).get(&guid)?.clone()
    }

    fn read(&self) -> Result<FormerPaths> {
        let Some(checkout) = Checkout::around(&self.root.path) else { return Ok(BTreeMap::new()) };
        let tips = match &self.change {
            Some(Change::Proposed(proposal)) => vec![proposal.head.clone()],
            _ => heads(&checkout.git)?.commits,
        };
        let Some(head) = tips.first().cloned() else { return Ok(BTreeMap::new()) };
        let store = self.is_cached.then(|| Store::open(&self.root, "history").ok()).flatten();
        let cached = store.as_ref().and_then(|it| postcard::from_bytes(&it.get(CACHE_KEY)?).ok());
        let mut cached: Cached = cached.unwrap_or_default();
        if cached.tips != tips {
            let log = checkout.log(&tips, &cached.tips)?;
            cached.deleted.extend(checkout.guids_in(checkout.deletions(&log)));
            cached.tips = tips;
            if let Some((store, bytes)) = store.zip(postcard::to_stdvec(&cached).ok()) {
                _ = store.put(CACHE_KEY, &bytes);
            }
        }
        // A change has an old side to show what it deletes.
        if self.change.is_none() {
            cached.deleted.extend(checkout.deleted_on_disk(&head)?);
        }
        Ok(cached.deleted)
    }
}

impl Checkout {
    /// What happened to `.meta` files and dependencies since the `known` commits, newest first.
    fn log(&self, tips: &[String], known: &[String]) -> Result<String> {
        let log = "--no-literal-pathspecs log -z --raw --no-abbrev --no-renames --no-relative \
                   --full-history --no-show-signature --ignore-missing --format=%H";
        let mut command = self.git.command();
        command.current_dir(&self.root).args(log.split_whitespace());
        command.args(tips).arg("--not").args(known);
        self.git.finish(command.args(["--", "Assets/*.meta", "Packages", ":(top).gitmodules"]))
    }

    fn deletions<'a>(&self, log: &'a str) -> Vec<Deletion<'a>> {
        let (mut commits, mut parts) = (Vec::<Vec<_>>::new(), records(log));
        while let Some(part) = parts.next() {
            match (part.trim_start().strip_prefix(':'), commits.last_mut()) {
                (Some(change), Some(commit)) => commit.extend(parts.next().map(|it| (change, it))),
                _ => commits.push(Vec::new()),
            }
        }
        let (assets, mut deletions) = (self.in_repository("Assets"), Vec::new());
        for commit in commits {
            let keeps_dependencies = commit.iter().all(|(_, path)| paths::is_within(path, &assets));
            let deleted = commit.into_iter().filter(|(change, _)| change.ends_with('D'));
            deletions.extend(deleted.filter_map(|(change, path)| {
                let asset = self.in_project(path.strip_suffix(".meta")?);
                Some((change.split(' ').nth(2)?, keeps_dependencies.then_some(asset)))
            }));
        }
        deletions
    }

    fn deleted_on_disk(&self, commit: &str) -> Result<Vec<(Guid, Option<String>)>> {
        let assets = self.in_repository("Assets");
        let tree =
            self.git.run(&["--literal-pathspecs", "ls-tree", "-r", "-z", commit, &assets])?;
        let disk = WorkingTree::new(&self.git.top);
        let deleted = records(&tree).filter_map(fields).filter_map(|([.., blob], path)| {
            let asset = path.strip_suffix(".meta").filter(|_| disk.info(path).is_err())?;
            Some((blob, Some(self.in_project(asset))))
        });
        Ok(self.guids_in(deleted.collect()))
    }

    /// Oldest first, so that an asset's last deletion is the one that counts.
    fn guids_in(&self, deletions: Vec<Deletion<'_>>) -> Vec<(Guid, Option<String>)> {
        let objects = Objects::new(&self.git);
        let read = |(blob, path): Deletion<'_>| {
            let header = objects.read(blob, HEADER_BYTES).ok()?;
            let header = String::from_utf8_lossy(&header);
            Some((header.lines().find_map(|it| Guid::parse(it.strip_prefix("guid: ")?))?, path))
        };
        deletions.into_par_iter().rev().filter_map(read).collect()
    }
}
