//! The content that a review of a pull request needs, and that a clone may lack.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Seek, Write};
use std::process::Stdio;

use linesman_schema::{Proposal, Result};
use linesman_unity::assets::{MAX_ASSET_BYTES, is_baked};

use super::command::records;
use super::objects::Objects;
use super::repository::FETCH;
use super::tree::fields;
use super::{Remote, Repository};
use crate::lfs::MAX_POINTER_BYTES;
use crate::{LfsPointer, LfsStore, is_reviewable, unwritable};

impl Repository {
    /// Fetches the files that a partial clone has left out, if they change or a review reads them.
    /// Gives the text files that are in LFS and not in its store.
    pub fn fetch_files(
        &self,
        remote: &Remote,
        proposal: &Proposal,
    ) -> Result<BTreeSet<LfsPointer>> {
        let [head, old, mut base] = [
            self.blobs(&proposal.head)?,
            self.blobs(&proposal.merge_base)?,
            self.blobs(&proposal.base)?,
        ];
        base.retain(|path, _| crate::is_policy(path));
        let wanted = [&head, &old, &base].into_iter().flatten();
        let wanted =
            wanted.filter(|(path, _)| is_reviewable(path) || head.get(*path) != old.get(*path));
        let wanted: BTreeSet<_> = wanted.map(|(_, blob)| blob.as_str()).collect();
        let sizes = self.sizes(&wanted)?;
        let missing: Vec<_> = sizes.lines().filter_map(|it| it.strip_suffix(" missing")).collect();
        if !missing.is_empty() {
            let mut command = self.online_command(remote);
            // Having a commit says nothing of having its files, so there is nothing to negotiate.
            command.args(["-c", "fetch.negotiationAlgorithm=noop"]).args(FETCH);
            command.args(["--stdin", &remote.url]).stdin(input(missing)?);
            self.git.finish(&mut command)?;
        }

        let (sizes, objects) = (self.sizes(&wanted)?, Objects::new(&self.git));
        let pointer = |line: &str| {
            let (blob, size) = line.split_once(' ')?;
            size.parse().ok().filter(|&size: &u64| size < MAX_POINTER_BYTES)?;
            Some((
                blob.to_owned(),
                LfsPointer::parse(&objects.read(blob, MAX_POINTER_BYTES).ok()?)?,
            ))
        };
        let pointers: BTreeMap<_, _> = sizes.lines().filter_map(pointer).collect();
        let store = self.lfs_store()?;
        let mut lacking = BTreeSet::new();
        for files in [&head, &old, &base] {
            let is_text = |path: &str| {
                let meta = files.get(&format!("{path}.meta"));
                let meta = meta.and_then(|blob| objects.read(blob, MAX_POINTER_BYTES).ok());
                !meta.is_some_and(|meta| is_baked(path, &String::from_utf8_lossy(&meta)))
            };
            lacking.extend(files.iter().filter_map(|(path, blob)| {
                let pointer = pointers.get(blob).filter(|it| it.size <= MAX_ASSET_BYTES)?;
                let is_wanted =
                    is_reviewable(path) && store.find(pointer).is_none() && is_text(path);
                is_wanted.then(|| pointer.clone())
            }));
        }
        Ok(lacking)
    }

    pub fn lfs_store(&self) -> Result<LfsStore> {
        LfsStore::of(&self.git)
    }

    /// By path.
    fn blobs(&self, commit: &str) -> Result<BTreeMap<String, String>> {
        let tree = self.git.run(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let files = records(&tree).filter_map(fields).filter(|([_, kind, _], _)| *kind == "blob");
        Ok(files.map(|([.., blob], path)| (path.to_owned(), blob.to_owned())).collect())
    }

    /// A line for each: its id, and its size or "missing".
    fn sizes(&self, blobs: &BTreeSet<&str>) -> Result<String> {
        let mut command = self.git.command();
        command.args(["cat-file", "--batch-check=%(objectname) %(objectsize)"]);
        self.git.finish(command.stdin(input(blobs.iter().copied())?))
    }
}

/// A file, since a pipe would fill up while nobody reads the output.
fn input<'a>(lines: impl IntoIterator<Item = &'a str>) -> Result<Stdio> {
    let text: String = lines.into_iter().flat_map(|line| [line, "\n"]).collect();
    let write = || {
        let mut file = tempfile::tempfile()?;
        file.write_all(text.as_bytes())?;
        file.rewind().map(|()| file.into())
    };
    write().map_err(|error| unwritable(&std::env::temp_dir(), &error))
}
