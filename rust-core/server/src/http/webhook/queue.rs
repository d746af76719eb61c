//! The pull requests that await a review. Each is a file from before its delivery is answered until
//! after its review is posted, and has one place however many deliveries name it.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use linesman_schema::{Cancel, Candidate, ContentHash, Error, ErrorCode, ForgeKind, Result};
use parking_lot::{Condvar, Mutex};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Pull {
    pub forge: ForgeKind,
    pub repository: String,
    /// None for a commit of a merge queue.
    pub number: Option<u64>,
    #[serde(default)]
    pub candidate: Option<Candidate>,
}

/// One try at a review.
pub(super) struct Turn {
    pub pull: Pull,
    /// The commit that the latest delivery named. Empty after a restart.
    pub announced: String,
    /// Since that delivery.
    pub earlier_turns: u32,
    pub cancel: Cancel,
}

struct Place {
    announced: String,
    turns: u32,
    due: Instant,
    /// Only during a turn.
    running: Option<Cancel>,
}

#[derive(Default)]
struct State {
    places: HashMap<Pull, Place>,
    is_closed: bool,
}

pub(super) struct Queue {
    folder: PathBuf,
    capacity: usize,
    state: Mutex<State>,
    changed: Condvar,
    /// Two servers would post each review twice.
    _lock: File,
}

impl Place {
    fn new(announced: String) -> Self {
        Self { announced, turns: 0, due: Instant::now(), running: None }
    }
}

impl Queue {
    pub(super) fn open(folder: &Path, capacity: usize) -> Result<Self> {
        let open = || -> io::Result<Self> {
            fs::create_dir_all(folder)?;
            let lock = File::create(folder.with_extension("lock"))?;
            lock.try_lock().map_err(|error| match error {
                TryLockError::WouldBlock => io::Error::other("another server is using it"),
                TryLockError::Error(error) => error,
            })?;
            let mut state = State::default();
            for entry in fs::read_dir(folder)? {
                let path = entry?.path();
                match serde_json::from_slice(&fs::read(&path)?) {
                    Ok(pull) if path == file_of(folder, &pull) => {
                        state.places.insert(pull, Place::new(String::new()));
                    }
                    // A write that was cut short, whose delivery was never accepted.
                    _ if path.extension().is_none() => fs::remove_file(path)?,
                    _ => tracing::warn!(?path, "not a queued review"),
                }
            }
            let (folder, changed) = (folder.to_owned(), Condvar::new());
            Ok(Self { folder, capacity, state: state.into(), changed, _lock: lock })
        };
        open().map_err(|error| unusable(folder, &error))
    }

    /// Returns once it is on the disk. A review of another commit is cancelled, if one is named.
    pub(super) fn add(&self, pull: Pull, commit: String) -> Result<()> {
        let mut state = self.state.lock();
        if let Some(place) = state.places.get_mut(&pull) {
            let commit = if commit.is_empty() { place.announced.clone() } else { commit };
            place.running.iter().filter(|_| place.announced != commit).for_each(Cancel::cancel);
            let due = place.due.min(Instant::now());
            *place = Place { running: place.running.take(), due, ..Place::new(commit) };
        } else if state.places.len() >= self.capacity {
            return Err(Error::new(ErrorCode::Busy, "Too many pull requests await a review."));
        } else {
            self.save(&pull).map_err(|error| unusable(&self.folder, &error))?;
            state.places.insert(pull, Place::new(commit));
        }
        self.changed.notify_all();
        Ok(())
    }

    /// Waits for a turn. A repository has one clone, and so one turn at a time. None once closed.
    pub(super) fn next(&self) -> Option<Turn> {
        let mut state = self.state.lock();
        while !state.is_closed {
            let running = state.places.iter().filter(|(_, place)| place.running.is_some());
            let busy: Vec<_> = running.map(|(it, _)| (it.forge, it.repository.clone())).collect();
            let is_free =
                |pull: &Pull| !busy.iter().any(|it| it.0 == pull.forge && it.1 == pull.repository);
            let waiting = state.places.iter_mut().filter(|(pull, _)| is_free(pull));
            match waiting.min_by_key(|(_, place)| place.due) {
                Some((pull, place)) if place.due <= Instant::now() => {
                    place.turns += 1;
                    return Some(Turn {
                        pull: pull.clone(),
                        announced: place.announced.clone(),
                        earlier_turns: place.turns - 1,
                        cancel: place.running.insert(Cancel::default()).clone(),
                    });
                }
                Some((_, &mut Place { due, .. })) => _ = self.changed.wait_until(&mut state, due),
                None => self.changed.wait(&mut state),
            }
        }
        None
    }

    /// The pull request leaves the queue, unless it is to be tried `again` or a delivery has come.
    pub(super) fn finish(&self, pull: &Pull, again: Option<Duration>) {
        let mut state = self.state.lock();
        let place = state.places.get_mut(pull).expect("it keeps its place during its turn");
        place.running = None;
        match again {
            _ if place.turns == 0 => place.due = Instant::now(),
            Some(delay) => place.due = Instant::now() + delay,
            None => {
                state.places.remove(pull);
                // At worst it is checked again after a restart.
                _ = fs::remove_file(file_of(&self.folder, pull));
            }
        }
        self.changed.notify_all();
    }

    /// Cancels the turns that are running, and waits a while for them to end.
    pub(super) fn close(&self, patience: Duration) {
        let mut state = self.state.lock();
        state.is_closed = true;
        state.places.values().flat_map(|place| &place.running).for_each(Cancel::cancel);
        self.changed.notify_all();
        let is_busy = |state: &mut State| state.places.values().any(|it| it.running.is_some());
        self.changed.wait_while_for(&mut state, is_busy, patience);
    }

    fn save(&self, pull: &Pull) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(&serde_json::to_vec(pull)?)?;
        file.as_file().sync_all()?;
        file.persist(file_of(&self.folder, pull))?;
        #[cfg(unix)]
        File::open(&self.folder)?.sync_all()?;
        Ok(())
    }
}

fn file_of(folder: &Path, Pull { forge, repository, number, candidate }: &Pull) -> PathBuf {
    let number = match candidate {
        Some(candidate) => ContentHash::of(&candidate.commit).as_str().to_owned(),
        None => number.unwrap_or_default().to_string(),
    };
    folder.join(format!(
        "{}-{}-{number}.json",
        forge.as_str(),
        ContentHash::of(repository).as_str()
    ))
}

fn unusable(folder: &Path, error: &io::Error) -> Error {
    Error::new(
        ErrorCode::Unwritable,
        format!("Cannot keep the queue in {}: {error}.", folder.display()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pull(repository: &str, number: u64) -> Pull {
        Pull {
            forge: ForgeKind::Github,
            repository: repository.into(),
            number: Some(number),
            candidate: None,
        }
    }

    #[test]
    fn a_delivery_during_a_turn_gets_a_turn_of_its_own_and_only_a_new_commit_cancels() {
        let data = tempfile::tempdir().unwrap();
        let queue = Queue::open(&data.path().join("queue"), 1).unwrap();
        queue.add(pull("a/b", 1), "old".into()).unwrap();
        let turn = queue.next().unwrap();
        for (commit, is_cancelled) in [("old", false), ("new", true)] {
            queue.add(pull("a/b", 1), commit.into()).unwrap();
            assert_eq!(turn.cancel.is_cancelled(), is_cancelled);
        }
        assert_eq!(queue.add(pull("a/b", 2), "full".into()).unwrap_err().code, ErrorCode::Busy);
        queue.finish(&turn.pull, None);
        assert_eq!(queue.next().unwrap().announced, "new");
    }

    #[test]
    fn a_repository_has_one_turn_at_a_time_and_what_is_unfinished_outlives_the_server() {
        let data = tempfile::tempdir().unwrap();
        let open = || Queue::open(&data.path().join("queue"), 9);
        let queue = open().unwrap();
        queue.add(pull("a/b", 1), String::new()).unwrap();
        let first = queue.next().unwrap();
        for waiting in [pull("a/b", 2), pull("a/c", 3)] {
            queue.add(waiting, String::new()).unwrap();
        }
        assert_eq!(queue.next().unwrap().pull.number, Some(3));
        queue.finish(&first.pull, None);
        assert!(open().is_err_and(|error| error.message.contains("another server")));
        drop(queue);
        let queue = open().unwrap();
        let mut left: Vec<_> = queue.state.lock().places.keys().flat_map(|it| it.number).collect();
        left.sort_unstable();
        assert_eq!(left, [2, 3]);
    }
}
