//! A saved copy of a project's text files, which stands in for the last commit where there is no git.

mod file;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use linesman_schema::{
    Cancel, Entry, EntryKind, Error, ErrorCode, FileInfo, Result, SnapshotInfo, Source,
};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use self::file::{Index, Reader, Record, Writer};
use crate::inventory::code_folders;
use crate::packages::PACKAGE_CACHE;
use crate::walk::Walk;
use crate::{Root, RootKind, Scope, WorkingTree, digest, paths, unreadable};

/// A larger file is known by its size and its start alone.
const MAX_STORED_BYTES: u64 = 256 * 1024 * 1024;
/// A NUL among this many first bytes marks a binary file.
const SNIFFED_BYTES: usize = 8000;

pub struct Snapshot {
    root: PathBuf,
    path: PathBuf,
    reader: Reader,
    index: Index,
}

impl Snapshot {
    /// Replaces the project's snapshot with its files as they are now.
    pub fn save(root: &Root, cancel: &Cancel) -> Result<()> {
        let path = place(root)?;
        let unwritable = |error: io::Error| {
            Error::new(ErrorCode::Unwritable, format!("Cannot write {}: {error}.", path.display()))
        };
        let disk = WorkingTree::new(&root.path);
        let writer = Writer::create(path.parent().unwrap_or(&path)).map_err(unwritable)?;
        let records = files_of(root, &disk, cancel)?.into_par_iter().map(|file| {
            cancel.check()?;
            let (mut record, bytes) =
                Record::of(&disk, &file).map_err(|it| unreadable(&file, &it))?;
            if record.size <= MAX_STORED_BYTES && (paths::is_script(&file) || is_text(&bytes)) {
                record.offset = Some(writer.append(&bytes).map_err(unwritable)?);
            }
            Ok((file, record))
        });
        let index = records.collect::<Result<_>>()?;
        writer.finish(&index, &path).map_err(unwritable)
    }

    /// None if none was saved, or if it is of no use.
    pub fn describe(root: &Root) -> Option<SnapshotInfo> {
        let Self { path, index, .. } = Self::open(root).ok()?;
        let age = fs::metadata(&path).and_then(|it| it.modified()).ok()?.elapsed();
        Some(SnapshotInfo {
            path: path.to_string_lossy().into_owned(),
            files: index.len() as u32,
            age_seconds: age.unwrap_or_default().as_secs(),
        })
    }

    pub(crate) fn open(root: &Root) -> Result<Self> {
        let path = place(root)?;
        let (reader, index) = Reader::open(&path).map_err(|error| {
            let cause = if error.kind() == ErrorKind::NotFound {
                let root = root.path.display();
                let message =
                    format!("{root} has no git repository and no snapshot to compare with.");
                Error::new(ErrorCode::NotFound, message)
            } else {
                unreadable(path.display(), &error)
            };
            cause.with_hint(
                "Run `linesman snapshot` while the project is as it was last checked in.",
            )
        })?;
        Ok(Self { root: root.path.clone(), path, reader, index })
    }

    /// The files that were added, altered or deleted since.
    pub(crate) fn changed_files(
        &self,
        root: &Root,
        now: &dyn Source,
        cancel: &Cancel,
    ) -> Result<Vec<String>> {
        let mut files = BTreeSet::from_iter(files_of(root, now, cancel)?);
        files.extend(self.index.keys().cloned());
        let is_kept = |path: &String| {
            let (saved, info) = (self.index.get(path)?, now.info(path).ok()?);
            let has_same_bytes =
                || Record::of(now, path).is_ok_and(|(it, _)| it.hash == saved.hash);
            let has_same_stamp = saved.stamp.is_some() && saved.stamp == info.stamp;
            Some(saved.size == info.size && (has_same_stamp || has_same_bytes()))
        };
        let changed =
            files.into_par_iter().filter(|it| !cancel.is_cancelled() && is_kept(it) != Some(true));
        let changed = changed.collect();
        cancel.check().map(|()| changed)
    }

    fn record(&self, path: &str) -> io::Result<&Record> {
        self.index.get(path).ok_or(ErrorKind::NotFound.into())
    }
}

impl Record {
    fn of(source: &dyn Source, path: &str) -> io::Result<(Self, Vec<u8>)> {
        let FileInfo { size, stamp } = source.info(path)?;
        let bytes = source.read(path, MAX_STORED_BYTES)?;
        Ok((Self { size, stamp, hash: xxh3_64(&bytes), offset: None }, bytes))
    }
}

impl Source for Snapshot {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let entry = |(name, record): (&str, Option<&Record>)| Entry {
            name: name.to_owned(),
            kind: if record.is_some() { EntryKind::File } else { EntryKind::Folder },
        };
        let entries: Vec<_> = paths::children(&self.index, folder).into_iter().map(entry).collect();
        if entries.is_empty() { Err(ErrorKind::NotFound.into()) } else { Ok(entries) }
    }

    fn real_folder(&self, folder: &str) -> io::Result<PathBuf> {
        Ok(paths::resolve(&self.root, folder))
    }

    fn info(&self, path: &str) -> io::Result<FileInfo> {
        self.record(path).map(|record| FileInfo { size: record.size, stamp: Some(record.hash) })
    }

    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let offset = self.record(path)?.offset;
        let offset = offset.ok_or_else(|| io::Error::other("snapshots hold text files only"))?;
        self.reader.read(offset, limit)
    }
}

/// `UserSettings` is personal, left out of version control, and kept when `Library` is deleted.
pub fn place(root: &Root) -> Result<PathBuf> {
    if root.kind == RootKind::Project {
        return Ok(root.path.join("UserSettings").join("Linesman.snapshot"));
    }
    let system = etcetera::base_strategy::choose_native_strategy().map_err(|error| {
        Error::new(ErrorCode::NotFound, format!("There is no place for a snapshot: {error}."))
    })?;
    let name = format!("{:016x}.snapshot", digest(&root.path));
    Ok(system.data_dir().join("linesman").join(name))
}

fn files_of(root: &Root, source: &dyn Source, cancel: &Cancel) -> Result<Vec<String>> {
    let whole = Scope { root: root.clone(), files: BTreeSet::new(), folders: BTreeSet::new() };
    let mut folders = code_folders(&whole, source, &mut Vec::new());
    folders.retain(|folder| folder != PACKAGE_CACHE);
    let stop_at_projects = root.kind != RootKind::Project;
    Ok(Walk { source, wanted: &|_| true, stop_at_projects, cancel }.run(&folders)?.files)
}

fn is_text(bytes: &[u8]) -> bool {
    !bytes.iter().take(SNIFFED_BYTES).any(|&byte| byte == 0)
}
