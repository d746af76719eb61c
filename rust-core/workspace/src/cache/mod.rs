//! A store of records that outlives the process. It only ever saves time: whatever goes wrong in
//! here is a miss.
//!
//! A review adds at most one pack, holding what it had to work out. It looks up every script of the
//! project, so the records that it did not use are dead, and packs that are mostly dead are folded
//! into the new one. A review of a change sees other versions of the scripts, and drops nothing.

mod folder;
mod last;
mod pack;
mod store;

use std::cmp::Reverse;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use self::folder::CacheFolder;
pub use self::folder::cache_folder;
pub use self::folder::user_folder;
pub use self::last::LastResult;
use self::pack::{Blob, Pack, PackWriter};
pub use self::store::Store;

const MAX_PACKS: usize = 8;
/// Dead bytes that a pack may hold beyond its live ones, so that an undone edit is still a hit.
const SLACK_BYTES: u64 = 256 * 1024;
/// About what a record takes in an index.
const INDEX_ENTRY_BYTES: u64 = 32;

type Index = Vec<(u64, Value)>;

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
enum Value {
    Number(u64),
    Parts { head: Blob, body: Blob },
}

struct Record {
    /// A position in `Cache::packs`.
    pack: usize,
    value: Value,
    is_used: AtomicBool,
}

pub(crate) struct Cache {
    folder: CacheFolder,
    /// With their sizes, the largest first.
    packs: Vec<(Arc<Pack>, u64)>,
    records: FxHashMap<u64, Record>,
    writer: OnceLock<io::Result<PackWriter>>,
    added: Mutex<Index>,
}

/// A record's head or body, which stays on disk until it is wanted.
pub(crate) struct Part {
    pack: Arc<Pack>,
    blob: Blob,
}

impl Part {
    pub(crate) fn read(&self) -> Option<Vec<u8>> {
        self.pack.read(self.blob)
    }
}

impl Cache {
    /// Sees only the records that were written with the same `format`.
    pub(crate) fn open(folder: &Path, format: u64) -> io::Result<Self> {
        let folder = CacheFolder::open(folder, format)?;
        let mut opened: Vec<_> = folder.packs().iter().filter_map(|path| open_pack(path)).collect();
        opened.sort_by_key(|&(_, size, _)| Reverse(size));
        let mut records = FxHashMap::default();
        let mut packs = Vec::new();
        for (position, (pack, size, index)) in opened.into_iter().enumerate() {
            records.reserve(index.len());
            for (key, value) in index {
                let record = Record { pack: position, value, is_used: AtomicBool::new(false) };
                records.entry(key).or_insert(record);
            }
            packs.push((Arc::new(pack), size));
        }
        Ok(Self { folder, packs, records, writer: OnceLock::new(), added: Mutex::default() })
    }

    pub(crate) fn number(&self, key: u64) -> Option<u64> {
        match self.lookup(key)?.value {
            Value::Number(number) => Some(number),
            Value::Parts { .. } => None,
        }
    }

    pub(crate) fn parts(&self, key: u64) -> Option<[Part; 2]> {
        let record = self.lookup(key)?;
        let Value::Parts { head, body } = record.value else { return None };
        let pack = &self.packs[record.pack].0;
        Some([head, body].map(|blob| Part { pack: Arc::clone(pack), blob }))
    }

    fn lookup(&self, key: u64) -> Option<&Record> {
        self.records.get(&key).inspect(|record| record.is_used.store(true, Ordering::Relaxed))
    }

    pub(crate) fn add_number(&self, key: u64, number: u64) {
        self.add(key, Value::Number(number));
    }

    pub(crate) fn add_parts(&self, key: u64, head: &[u8], body: &[u8]) -> Option<Part> {
        let writer = self.writer().as_ref().ok()?;
        let (head, body) = (writer.append(head).ok()?, writer.append(body).ok()?);
        self.add(key, Value::Parts { head, body });
        Some(Part { pack: Arc::clone(&writer.pack), blob: body })
    }

    fn add(&self, key: u64, value: Value) {
        self.added.lock().unwrap_or_else(PoisonError::into_inner).push((key, value));
    }

    fn writer(&self) -> &io::Result<PackWriter> {
        self.writer.get_or_init(|| PackWriter::create(&self.folder.path, &self.folder.prefix))
    }

    /// Saves what was added. If the review `is_complete`, also drops what it did not use.
    pub(crate) fn save(mut self, is_complete: bool) -> io::Result<()> {
        let folded = self.packs_to_fold(is_complete);
        let is_kept = |record: &Record| !is_complete || record.is_used.load(Ordering::Relaxed);
        let moved = self.records.iter().filter(|(_, it)| folded.contains(&it.pack) && is_kept(it));
        for (&key, record) in moved {
            if let Value::Number(number) = record.value {
                self.add_number(key, number);
            } else if let Some([head, body]) = self.parts(key)
                && let Some((head, body)) = head.read().zip(body.read())
            {
                self.add_parts(key, &head, &body);
            }
        }
        let added = std::mem::take(self.added.get_mut().unwrap_or_else(PoisonError::into_inner));
        if !added.is_empty() {
            self.writer();
        }
        if let Some(writer) = self.writer.take() {
            writer?.finish(&postcard::to_stdvec(&added).map_err(io::Error::other)?)?;
        }
        for position in folded {
            self.packs[position].0.delete();
        }
        Ok(())
    }

    /// Counts every record as used, unless there are more than this.
    pub(crate) fn keep_all_up_to(&self, records: usize) {
        if self.records.len() <= records {
            self.records.values().for_each(|record| record.is_used.store(true, Ordering::Relaxed));
        }
    }

    fn used(&self) -> impl Iterator<Item = (&u64, &Record)> {
        self.records.iter().filter(|(_, record)| record.is_used.load(Ordering::Relaxed))
    }

    pub(crate) fn is_bloated(&self) -> bool {
        let size: u64 = self.packs.iter().map(|(_, size)| size).sum();
        size > 4 * (self.live_bytes().iter().sum::<u64>() + SLACK_BYTES)
    }

    /// For each pack.
    fn live_bytes(&self) -> Vec<u64> {
        let mut live = vec![0; self.packs.len()];
        for (_, record) in self.used() {
            live[record.pack] += INDEX_ENTRY_BYTES;
            if let Value::Parts { head, body } = record.value {
                live[record.pack] += head.length + body.length;
            }
        }
        live
    }

    fn packs_to_fold(&self, is_complete: bool) -> Vec<usize> {
        let live = self.live_bytes();
        let is_mostly_dead =
            |pack: usize| is_complete && self.packs[pack].1 > 2 * live[pack] + SLACK_BYTES;
        let is_surplus = |pack: usize| self.packs.len() >= MAX_PACKS && pack >= MAX_PACKS / 2;
        (0..self.packs.len()).filter(|&pack| is_mostly_dead(pack) || is_surplus(pack)).collect()
    }
}

fn open_pack(path: &Path) -> Option<(Pack, u64, Index)> {
    let opened = Pack::open(path).ok();
    let opened = opened
        .and_then(|(pack, size, index)| Some((pack, size, postcard::from_bytes(&index).ok()?)));
    if opened.is_none() {
        _ = std::fs::remove_file(path);
    }
    opened
}

#[cfg(test)]
mod tests;
