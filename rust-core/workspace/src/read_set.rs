//! The read set of a review. A review is a function of what it read, so its result holds for as
//! long as every read gives the same.

use std::hash::Hash;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use linesman_schema::{Cancel, Entry, FileInfo, Source};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{digest, paths};

/// A source that records each read.
pub struct Recording {
    source: Arc<dyn Source>,
    reads: Mutex<Vec<Read>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Read {
    path: String,
    query: Query,
    digest: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Query {
    List,
    RealFolder,
    /// Stands for the size and the bytes too.
    Stamp,
    Size,
    Bytes {
        limit: u64,
    },
}

impl Recording {
    pub fn new(source: Arc<dyn Source>) -> Self {
        Self { source, reads: Mutex::default() }
    }

    /// Each once, and those most likely to change first. A file that changed during the review has
    /// two, which cannot both hold.
    pub(crate) fn take_reads(&self) -> Vec<Read> {
        let mut reads =
            std::mem::take(&mut *self.reads.lock().unwrap_or_else(PoisonError::into_inner));
        reads.par_sort_unstable();
        reads.dedup();
        let (scripts, others): (Vec<_>, Vec<_>) =
            reads.into_iter().partition(|it| paths::is_script(&it.path));
        scripts.into_iter().chain(others).collect()
    }

    pub(crate) fn still_gives(&self, reads: &[Read], cancel: &Cancel) -> bool {
        reads.par_iter().all(|Read { path, query, digest }| {
            let now = match *query {
                Query::List => listing_digest(&self.source.list(path)),
                Query::RealFolder => result_digest(self.source.real_folder(path).as_ref()),
                Query::Stamp => result_digest(self.source.stamp(path).as_ref()),
                Query::Size => result_digest(self.source.info(path).as_ref().map(|it| it.size)),
                Query::Bytes { limit } => result_digest(self.source.read(path, limit).as_ref()),
            };
            now == *digest && !cancel.is_cancelled()
        })
    }

    fn note(&self, path: &str, query: Query, digest: u64) {
        let read = Read { path: path.to_owned(), query, digest };
        self.reads.lock().unwrap_or_else(PoisonError::into_inner).push(read);
    }
}

impl Source for Recording {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let entries = self.source.list(folder);
        self.note(folder, Query::List, listing_digest(&entries));
        entries
    }

    fn real_folder(&self, folder: &str) -> io::Result<PathBuf> {
        let real = self.source.real_folder(folder);
        self.note(folder, Query::RealFolder, result_digest(real.as_ref()));
        real
    }

    fn info(&self, path: &str) -> io::Result<FileInfo> {
        let info = self.source.info(path);
        match info.as_ref().ok().and_then(|it| it.stamp) {
            stamp @ Some(_) => self.note(path, Query::Stamp, result_digest(Ok(stamp))),
            None => self.note(path, Query::Size, result_digest(info.as_ref().map(|it| it.size))),
        }
        info
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        // The stamp is taken before the bytes: after an edit in between, it is never seen again.
        let is_stamped = matches!(self.stamp(path), Ok(Some(_)));
        let bytes = self.source.read(path, limit);
        if !is_stamped || bytes.is_err() {
            self.note(path, Query::Bytes { limit }, result_digest(bytes.as_ref()));
        }
        bytes
    }
}

fn result_digest(result: Result<impl Hash, &io::Error>) -> u64 {
    digest(result.map_err(ToString::to_string))
}

/// The same in any order.
fn listing_digest(entries: &io::Result<Vec<Entry>>) -> u64 {
    result_digest(entries.as_ref().map(|it| it.iter().map(digest).fold(0, u64::wrapping_add)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::WorkingTree;
    use crate::stamped::Stamped;
    use crate::testing::Tree;

    fn holds_after(is_stamped: bool, (path, text): (&str, &str)) -> bool {
        let tree = Tree::new(&[("A/read", "one"), ("A/sized", "one"), ("A/listed", "one")]);
        let disk = WorkingTree::new(tree.at(""));
        let recording = Recording::new(if is_stamped {
            Arc::new(Stamped::new(tree.at("")))
        } else {
            Arc::new(disk)
        });
        recording.list("A").unwrap();
        recording.read("A/read", 99).unwrap();
        recording.info("A/sized").unwrap();
        recording.read("absent", 99).unwrap_err();
        recording.list("B").unwrap_err();
        let reads = recording.take_reads();
        tree.write(path, text);
        recording.still_gives(&reads, &Cancel::default())
    }

    #[test]
    fn a_read_set_holds_until_something_in_it_changes() {
        for is_stamped in [false, true] {
            for unseen in [("A/listed", "other"), ("elsewhere", "")] {
                assert!(holds_after(is_stamped, unseen), "{unseen:?}");
            }
            let seen = [
                ("A/read", "two"),
                ("A/sized", "three"),
                ("A/new", ""),
                ("absent", ""),
                ("B/x", ""),
            ];
            for change in seen {
                assert!(!holds_after(is_stamped, change), "{change:?}");
            }
        }
    }

    #[test]
    fn a_file_that_changed_between_two_reads_never_holds() {
        let tree = Tree::new(&[("A.cs", "one")]);
        let recording = Recording::new(Arc::new(WorkingTree::new(tree.at(""))));
        recording.read("A.cs", 99).unwrap();
        tree.write("A.cs", "two");
        recording.read("A.cs", 99).unwrap();
        assert!(!recording.still_gives(&recording.take_reads(), &Cancel::default()));
    }
}
