//! One source with some of its files taken from another.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;

use linesman_schema::{Entry, EntryKind, FileInfo, Source};

use crate::paths;

pub(crate) struct Overlay {
    pub lower: Arc<dyn Source>,
    pub upper: Arc<dyn Source>,
    /// The files that `lower` has no say in, and whether `upper` has it.
    pub replaced: BTreeMap<String, bool>,
}

impl Overlay {
    fn holder(&self, path: &str) -> io::Result<&dyn Source> {
        match self.replaced.get(path) {
            None => Ok(self.lower.as_ref()),
            Some(true) => Ok(self.upper.as_ref()),
            Some(false) => Err(ErrorKind::NotFound.into()),
        }
    }
}

impl Source for Overlay {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let replaced = paths::children(&self.replaced, folder);
        let mut entries = match self.lower.list(folder) {
            Err(_) if !replaced.is_empty() => Vec::new(),
            entries => entries?,
        };
        let mut listed: BTreeMap<_, _> = entries.drain(..).map(|it| (it.name, it.kind)).collect();
        for (name, exists) in replaced {
            match exists {
                Some(true) => _ = listed.insert(name.to_owned(), EntryKind::File),
                None if self.upper.list(&paths::join(folder, name)).is_ok() => {
                    let kind = listed.entry(name.to_owned()).or_insert(EntryKind::Folder);
                    if *kind == EntryKind::File {
                        *kind = EntryKind::Folder;
                    }
                }
                Some(false) | None => _ = listed.remove(name),
            }
        }
        Ok(listed.into_iter().map(|(name, kind)| Entry { name, kind }).collect())
    }

    fn real_folder(&self, folder: &str) -> io::Result<PathBuf> {
        self.lower.real_folder(folder).or_else(|_| self.upper.real_folder(folder))
    }

    fn info(&self, path: &str) -> io::Result<FileInfo> {
        self.holder(path)?.info(path)
    }

    fn stamp(&self, path: &str) -> io::Result<Option<u64>> {
        self.holder(path)?.stamp(path)
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.holder(path)?.read(path, limit)
    }
}
