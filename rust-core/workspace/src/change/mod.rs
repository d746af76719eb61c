//! The two sides of a change, from git or from a saved snapshot, and the files that differ.

mod renames;

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use linesman_schema::{Cancel, Change, Error, ErrorCode, FileStatus, Proposal, Result, Source};
use rayon::prelude::*;

use crate::git::{Checkout, Trees, checked_out};
use crate::overlay::Overlay;
use crate::snapshot::Snapshot;
use crate::{Root, RootKind, WithUnsaved, byte_limit, paths, within_limit};

/// What Unity writes beside `Assets`. It is no part of a change, even if git is not told to ignore it.
const UNITY_OUTPUT: [&str; 5] = ["Library", "Logs", "Temp", "UserSettings", "obj"];

/// Compares projects, asking each repository only once.
pub struct Comparer<'a> {
    change: &'a Change,
    /// Where the user is.
    directory: &'a Path,
    repositories: Vec<Trees>,
}

pub struct Comparison {
    /// The old side, in words.
    pub against: String,
    /// The old side's commit, if it is one.
    pub commit: Option<String>,
    pub new: Arc<dyn Source>,
    /// Several during a merge, and never none.
    pub olds: Vec<OldSide>,
    /// The branch that the change is meant for, if one is named.
    pub base_branch: Option<Arc<dyn Source>>,
    /// The submodules that changed, and whose files cannot be compared.
    pub unknown_submodules: BTreeSet<String>,
}

impl Comparison {
    fn without_git(against: &str, new: Arc<dyn Source>, old: OldSide) -> Self {
        let (against, unknown_submodules) = (against.to_owned(), BTreeSet::new());
        Self { against, commit: None, new, olds: vec![old], base_branch: None, unknown_submodules }
    }
}

pub struct OldSide {
    pub source: Arc<dyn Source>,
    /// Sorted by path.
    pub differences: Vec<Difference>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub path: String,
    /// Only for a renamed file.
    pub old_path: Option<String>,
    pub status: FileStatus,
}

impl Difference {
    /// The file's path on the old side, if it is there.
    pub fn before(&self) -> Option<&str> {
        (self.status != FileStatus::Added).then(|| self.old_path.as_deref().unwrap_or(&self.path))
    }

    /// The file's path on the new side, if it is there.
    pub fn after(&self) -> Option<&str> {
        (self.status != FileStatus::Deleted).then_some(&self.path)
    }
}

impl<'a> Comparer<'a> {
    pub fn new(change: &'a Change, directory: &'a Path) -> Self {
        Self { change, directory, repositories: Vec::new() }
    }

    /// `unsaved` texts count as being on disk, so a staged change is without them.
    pub fn compare(
        &mut self,
        root: &Root,
        unsaved: BTreeMap<String, String>,
        cancel: &Cancel,
    ) -> Result<Comparison> {
        let mut doubtful: Vec<_> = unsaved.keys().cloned().collect();
        let saved = checked_out(&root.path)?;
        let mut new: Arc<dyn Source> = Arc::new(WithUnsaved::new(Arc::clone(&saved), unsaved));
        if *self.change == Change::Unsaved {
            let old = OldSide::new(&new, saved, Vec::new(), doubtful);
            return Ok(Comparison::without_git("the saved files", new, old));
        }
        let checkout = match self.change {
            Change::Proposed(proposal) => Checkout::of_proposal(proposal, &root.path),
            _ => Checkout::seen_from(self.directory, &root.path),
        };
        let Some(checkout) = checkout else {
            if *self.change != Change::Changed {
                return Err(no_repository(&root.path));
            }
            let snapshot = Snapshot::open(root)?;
            let changed = snapshot.changed_files(root, new.as_ref(), cancel)?;
            let old = OldSide::new(&new, Arc::new(snapshot), changed, Vec::new());
            return Ok(Comparison::without_git("the saved snapshot", new, old));
        };
        let known = self.repositories.iter().position(|trees| checkout.is_part_of(trees));
        if known.is_none() {
            self.repositories.push(checkout.trees(self.change)?);
        }
        let trees = &self.repositories[known.unwrap_or(self.repositories.len() - 1)];
        if matches!(self.change, Change::Staged | Change::Proposed(_)) {
            (new, doubtful) = (checkout.new_side(trees), Vec::new());
        }
        let is_output = |path: &String| {
            root.kind == RootKind::Project
                && UNITY_OUTPUT.iter().any(|it| paths::is_within(path, it))
        };
        let (mut olds, mut unknown_submodules) = (Vec::new(), BTreeSet::new());
        for mut parent in checkout.parents(trees) {
            cancel.check()?;
            unknown_submodules.extend(parent.unknown_submodules);
            parent.unstaged.retain(|path| !is_output(path));
            parent.unstaged.extend_from_slice(&doubtful);
            olds.push(OldSide::new(&new, parent.source, parent.changed, parent.unstaged));
        }
        let (against, commit) = (trees.against.clone(), trees.commit.clone());
        let base_branch = checkout.base_branch(trees);
        Ok(Comparison { against, commit, new, olds, base_branch, unknown_submodules })
    }
}

impl OldSide {
    /// The `doubtful` files are changed only if their bytes say so.
    fn new(
        new: &Arc<dyn Source>,
        earlier: Arc<dyn Source>,
        mut changed: Vec<String>,
        doubtful: Vec<String>,
    ) -> Self {
        let differs = |path: &String| !is_same_file(new.as_ref(), earlier.as_ref(), path);
        changed.par_extend(doubtful.into_par_iter().filter(differs));
        let [before, after] = [&earlier, new].map(|source| {
            let files = changed.iter().map(String::as_str);
            files.filter(|path| exists(source.as_ref(), path)).collect::<BTreeSet<_>>()
        });
        let (deleted, added) = (&before - &after, &after - &before);
        let renames = renames::find((earlier.as_ref(), &deleted), (new.as_ref(), &added));
        let renamed: BTreeSet<_> = renames.values().collect();
        let difference = |&path: &&str| {
            let old_path = renames.get(path).map(|&old| old.to_owned());
            let status = match (before.contains(path), after.contains(path)) {
                _ if old_path.is_some() => FileStatus::Renamed,
                (true, true) => FileStatus::Modified,
                (true, false) => FileStatus::Deleted,
                (false, _) => FileStatus::Added,
            };
            Difference { path: path.to_owned(), old_path, status }
        };
        let all = || before.union(&after);
        let differences = all().filter(|path| !renamed.contains(path)).map(difference).collect();
        // So whatever version control does not hold, such as ignored plug-ins, is on both sides.
        let replaced = all().map(|&path| (path.to_owned(), before.contains(path))).collect();
        let source = Arc::new(Overlay { lower: Arc::clone(new), upper: earlier, replaced });
        Self { source, differences }
    }
}

/// A file whose name is not Unicode cannot be opened by the name that we have for it.
fn exists(source: &dyn Source, path: &str) -> bool {
    let is_absent = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory);
    path.contains(char::REPLACEMENT_CHARACTER)
        || !source.stamp(path).is_err_and(|error| is_absent(error.kind()))
}

/// Whether both hold the same bytes at `path`, line endings aside, since git may convert those.
pub fn is_same_file(first: &dyn Source, second: &dyn Source, path: &str) -> bool {
    let read = |source: &dyn Source| {
        let mut bytes = within_limit(byte_limit(path), |limit| source.read(path, limit)).ok()?;
        bytes.retain(|&byte| byte != b'\r');
        Some(bytes)
    };
    read(first).is_some_and(|bytes| Some(bytes) == read(second))
}

/// The project at `root` as git's index holds it.
pub fn staged_files(root: &Path) -> Result<Arc<dyn Source>> {
    Checkout::around(root).ok_or_else(|| no_repository(root))?.index()
}

/// The project at `root` as one of a pull request's commits holds it.
pub fn proposed_files(proposal: &Proposal, commit: &str, root: &Path) -> Result<Arc<dyn Source>> {
    Checkout::of_proposal(proposal, root).ok_or_else(|| no_repository(root))?.commit(commit)
}

pub fn has_git(root: &Path) -> bool {
    Checkout::around(root).is_some()
}

fn no_repository(root: &Path) -> Error {
    Error::new(ErrorCode::Git, format!("{} is not in a git repository.", root.display())).with_hint(
        "Without git, run `linesman snapshot` now and `linesman review --changed` after your edits.",
    )
}
