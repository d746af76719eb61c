//! The files of a commit, of the index or of the work tree, with those of their submodules.

use std::collections::BTreeMap;
use std::sync::Arc;

use linesman_schema::{Error, ErrorCode, Result};

use super::command::{Git, records};
use super::objects::Objects;
use crate::paths;

const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";
const MAX_LINK_BYTES: u64 = 4096;
/// The ids of the empty blob, in SHA-1 and in SHA-256.
const EMPTY_BLOBS: [&str; 2] = [
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
];

/// Paths are relative to the top of the work tree.
#[derive(Default)]
pub(super) struct Tree {
    pub nodes: BTreeMap<String, Node>,
    /// Each link, and where it leads.
    pub links: Vec<(String, String)>,
    /// Each submodule, and the commit that is recorded for it.
    pub submodules: BTreeMap<String, String>,
}

pub(super) enum Node {
    Blob(Blob),
    Link,
    /// A file that the disk has altered or lost since it was staged.
    Unstaged,
    Untracked,
    /// A submodule that is checked out, but lacks the recorded commit.
    SubmoduleOnDisk,
    AbsentSubmodule,
}

pub(super) struct Blob {
    pub id: String,
    pub objects: Arc<Objects>,
}

/// A line of `ls-tree` or `ls-files --stage`.
struct Record<'a> {
    mode: &'a str,
    id: &'a str,
    path: &'a str,
}

impl Tree {
    /// `commit` is an id that git gave.
    pub(super) fn of_commit(git: &Git, objects: &Arc<Objects>, commit: &str) -> Result<Self> {
        let output = git.run(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let listed = records(&output).filter_map(fields);
        let listed = listed.map(|([mode, _, id], path)| Record { mode, id, path });
        Ok(Self::of_records(git, objects, listed, Self::of_commit))
    }

    /// What a commit made now would hold.
    pub(super) fn of_index(git: &Git, objects: &Arc<Objects>) -> Result<Self> {
        Self::of_staged(git, objects, Self::of_commit)
    }

    pub(super) fn of_work_tree(git: &Git, objects: &Arc<Objects>) -> Result<Self> {
        let list = ["ls-files", "-z", "--modified", "--others", "--exclude-standard"];
        let (tree, unstaged) = rayon::join(
            || Self::of_staged(git, objects, |git, objects, _| Self::of_work_tree(git, objects)),
            || git.run_unfiltered(&list),
        );
        let mut tree = tree?;
        for path in records(&unstaged?) {
            let is_repository = path.ends_with('/') || tree.submodules.contains_key(path);
            if !is_repository {
                let node = tree.nodes.entry(path.to_owned());
                node.and_modify(|it| *it = Node::Unstaged).or_insert(Node::Untracked);
            }
        }
        Ok(tree)
    }

    /// The files of the index that a sparse checkout keeps off the disk.
    pub(super) fn of_skipped(git: &Git, objects: &Arc<Objects>) -> Result<Self> {
        let output = git.run(&["ls-files", "--stage", "-t", "-z"])?;
        let skipped = records(&output).filter_map(|record| fields(record.strip_prefix("S ")?));
        let absent = skipped.filter(|(_, path)| git.top.join(path).symlink_metadata().is_err());
        let listed = absent.map(|([mode, id, _], path)| Record { mode, id, path });
        Ok(Self::of_records(git, objects, listed, Self::of_commit))
    }

    /// Drops the files that `git add --intent-to-add` holds a place for, which look empty.
    pub(super) fn drop_intents_to_add(&mut self, git: &Git, last_commit: &Self) -> Result<()> {
        let is_new_and_empty = |(path, node): (&String, &Node)| {
            matches!(node, Node::Blob(blob) if EMPTY_BLOBS.contains(&&*blob.id))
                && !last_commit.nodes.contains_key(path)
        };
        if self.nodes.iter().any(is_new_and_empty) {
            let intents = git.run_unfiltered(&[
                "diff-files",
                "-z",
                "--name-only",
                "--no-ext-diff",
                "--no-textconv",
                "--ignore-submodules",
                "--ita-invisible-in-index",
                "--diff-filter=A",
            ])?;
            records(&intents).for_each(|path| _ = self.nodes.remove(path));
        }
        Ok(())
    }

    fn of_staged(git: &Git, objects: &Arc<Objects>, submodule: ReadSubmodule) -> Result<Self> {
        let output = git.run(&["ls-files", "--stage", "-z"])?;
        let listed: Vec<_> = records(&output).filter_map(fields).collect();
        let conflicts = listed.iter().copied().filter(|([_, _, stage], _)| *stage != "0");
        refuse_conflicts(conflicts.map(|(_, path)| path).collect())?;
        let listed = listed.into_iter().map(|([mode, id, _], path)| Record { mode, id, path });
        Ok(Self::of_records(git, objects, listed, submodule))
    }

    fn of_records<'a>(
        git: &Git,
        objects: &Arc<Objects>,
        listed: impl Iterator<Item = Record<'a>>,
        read_submodule: ReadSubmodule,
    ) -> Self {
        let (mut tree, mut nodes) = (Self::default(), Vec::new());
        // Git itself would refuse to check out a path that climbs.
        for Record { mode, id, path } in listed.filter(|it| !climbs(it.path)) {
            let node = match mode {
                LINK_MODE => {
                    tree.links.extend(link_target(git, objects, id, path));
                    Node::Link
                }
                SUBMODULE_MODE => {
                    tree.submodules.insert(path.to_owned(), id.to_owned());
                    match checked_out(git, path) {
                        None => Node::AbsentSubmodule,
                        Some(inner) => {
                            match read_submodule(&inner, &Objects::new(&inner).into(), id) {
                                Err(_) => Node::SubmoduleOnDisk,
                                Ok(inner) => {
                                    tree.mount(path, inner, &mut nodes);
                                    continue;
                                }
                            }
                        }
                    }
                }
                _ => Node::Blob(Blob { id: id.to_owned(), objects: Arc::clone(objects) }),
            };
            nodes.push((path.to_owned(), node));
        }
        Self { nodes: nodes.into_iter().collect(), ..tree }
    }

    fn mount(&mut self, folder: &str, inner: Self, nodes: &mut Vec<(String, Node)>) {
        let moved = |path: String| paths::join(folder, &path);
        nodes.extend(inner.nodes.into_iter().map(|(path, node)| (moved(path), node)));
        self.links.extend(inner.links.into_iter().map(|(link, to)| (moved(link), moved(to))));
        self.submodules.extend(inner.submodules.into_iter().map(|(path, id)| (moved(path), id)));
    }

    /// The submodule at or around `path` whose files git could not list.
    pub(super) fn unlisted_submodule(&self, path: &str) -> Option<&Node> {
        let around = self.submodules.keys().filter(|folder| paths::is_within(path, folder));
        around.filter_map(|folder| self.nodes.get(folder)).next()
    }
}

type ReadSubmodule = fn(&Git, &Arc<Objects>, &str) -> Result<Tree>;

pub(super) fn fields(line: &str) -> Option<([&str; 3], &str)> {
    let (head, path) = line.split_once('\t')?;
    let mut words = head.split(' ');
    Some(([words.next()?, words.next()?, words.next()?], path))
}

fn climbs(path: &str) -> bool {
    path.starts_with('/') || path.contains("..") && path.split('/').any(|name| name == "..")
}

fn checked_out(git: &Git, submodule: &str) -> Option<Git> {
    let top = paths::real(git.top.join(submodule)).ok()?;
    // A link to the repository itself would be entered for ever.
    let is_below = top.starts_with(&git.top) && top != git.top;
    (is_below && top.join(".git").exists()).then(|| Git::at(top))
}

fn link_target(git: &Git, objects: &Objects, id: &str, link: &str) -> Option<(String, String)> {
    let target = String::from_utf8(objects.read(id, MAX_LINK_BYTES).ok()?).ok()?;
    let target = paths::resolve(git.top.join(link).parent()?, &target);
    Some((link.to_owned(), paths::relative(&git.top, &target)))
}

fn refuse_conflicts(mut files: Vec<&str>) -> Result<()> {
    files.dedup();
    let message = match files.as_slice() {
        [] => return Ok(()),
        [only] => format!("{only} has an unresolved conflict."),
        [first, others @ ..] => {
            format!("{first} and {} more have unresolved conflicts.", others.len())
        }
    };
    Err(Error::new(ErrorCode::Git, message)
        .with_hint("Resolve each conflict, mark it with `git add`, and review again."))
}
