//! A project's latest fix, kept beside its scratch copy, and the lock of the job that works on it.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use linesman_schema::{Error, ErrorCode, Result};
use linesman_workspace::{staging, unreadable, unwritable};

use super::record::Record;
use super::scratch::Scratch;

const RECORD: &str = "fix.json";
const LOCK: &str = "fix.lock";
/// A job that was just cancelled, or a look at the fix, holds the lock for a moment.
const LOCK_TRIES: u32 = 40;
const LOCK_PAUSE: Duration = Duration::from_millis(50);

/// Keeps other jobs out until it is dropped, or its process dies.
pub(super) struct Store {
    home: PathBuf,
    _lock: File,
}

impl Store {
    pub(super) fn claim(scratch: &Scratch) -> Result<Self> {
        let (home, path) = (scratch.home().to_owned(), scratch.home().join(LOCK));
        let mut options = File::options();
        options.read(true).append(true).create(true);
        let lock = fs::create_dir_all(&home).and_then(|()| options.open(&path));
        let lock = lock.map_err(|error| unwritable(&path, &error))?;
        for _ in 0..LOCK_TRIES {
            if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(Self { home, _lock: lock });
            }
            thread::sleep(LOCK_PAUSE);
        }
        Err(Error::new(ErrorCode::AlreadyExists, "A fix of this project is already running.")
            .with_hint("Wait for it to end, or cancel it."))
    }

    /// Also tells whether a job is working on it.
    pub(super) fn peek(scratch: &Scratch) -> Result<(Option<Record>, bool)> {
        let lock = File::open(scratch.home().join(LOCK));
        let is_taken = |it: &File| matches!(it.try_lock_shared(), Err(TryLockError::WouldBlock));
        let is_claimed = lock.as_ref().is_ok_and(is_taken);
        Ok((read(scratch.home())?, is_claimed))
    }

    pub(super) fn load(&self) -> Result<Option<Record>> {
        read(&self.home)
    }

    /// Whole or not at all.
    pub(super) fn save(&self, record: &Record) -> Result<()> {
        let path = self.home.join(RECORD);
        let write = || staging::write(&path, &serde_json::to_vec(record)?);
        write().map_err(|error| unwritable(&path, &error))
    }
}

/// A record that another version wrote in another shape counts as none.
fn read(home: &Path) -> Result<Option<Record>> {
    let path = home.join(RECORD);
    match fs::read(&path) {
        Ok(bytes) => Ok(serde_json::from_slice(&bytes).ok()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(path.display(), &error)),
    }
}
