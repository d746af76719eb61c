//! A file that git runs before a commit, and adding the review to it.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use linesman_workspace::paths;

use super::files::{Mode, is_executable, replace};
use super::script::{self, NEW_HOOK, RUN_PREVIOUS};

/// Whom a hook serves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    ThisClone,
    /// It is in the working tree, where it can be committed.
    Team,
    /// It is outside the repository, where others may use it too.
    ManyRepositories,
}

pub(super) struct Place {
    pub path: PathBuf,
    pub audience: Audience,
    /// Husky runs its hooks with `sh`, executable or not.
    is_husky: bool,
    git_folder: PathBuf,
}

impl Place {
    pub(super) fn new(name: &str, hooks: &Path, working_tree: &Path, git_folder: PathBuf) -> Self {
        // Husky 9 rewrites `.husky/_` on every install. The team's own hooks are beside it.
        let is_husky = hooks.ends_with("_") && hooks.join("h").is_file();
        let folder = hooks.parent().filter(|_| is_husky).unwrap_or(hooks);
        let audience = if folder.starts_with(&git_folder) {
            Audience::ThisClone
        } else if folder.starts_with(working_tree) {
            Audience::Team
        } else {
            Audience::ManyRepositories
        };
        Self { path: folder.join(name), audience, is_husky, git_folder }
    }

    /// Where a hook that cannot be edited is moved to.
    pub(super) fn previous(&self) -> PathBuf {
        self.path.with_extension("before-linesman")
    }

    pub(super) fn runs_review(&self) -> bool {
        self.is_active() && self.other_commands().is_some()
    }

    /// The hook without the review. None if the review is not in it.
    pub(super) fn other_commands(&self) -> Option<Vec<u8>> {
        script::without_review(&fs::read(&self.path).ok()?)
    }

    fn is_active(&self) -> bool {
        self.is_husky || is_executable(&self.path)
    }

    pub(super) fn add_review(&self) -> io::Result<()> {
        let with_review =
            |text: &[u8]| script::with_review(text, self.audience == Audience::ManyRepositories);
        let ours = |text: &str| with_review(text.as_bytes()).expect("ours are shell scripts");
        if let Some(script) = self.other_commands().and_then(|others| with_review(&others)) {
            let mode = if self.is_active() { Mode::Kept } else { Mode::Executable };
            replace(&paths::real(&self.path)?, &script, mode)?;
        } else if !exists(&self.path) {
            replace(&self.path, &ours(NEW_HOOK), Mode::Executable)?;
        } else if self.is_active()
            && !self.path.is_symlink()
            && let Some(script) = with_review(&fs::read(&self.path)?)
        {
            replace(&self.path, &script, Mode::Kept)?;
        } else {
            self.wrap_previous(&ours(&self.wrapper()))?;
        }
        self.update_users(|users, this| _ = users.insert(this)).map(|_| ())
    }

    /// The hook that runs [`Self::previous`].
    fn wrapper(&self) -> String {
        let name = self.path.file_name().unwrap_or_default();
        RUN_PREVIOUS.replace("pre-commit", &name.to_string_lossy())
    }

    fn wrap_previous(&self, wrapper: &[u8]) -> io::Result<()> {
        let previous = self.previous();
        if exists(&previous) {
            let message = format!("{} is in the way", previous.display());
            return Err(io::Error::new(ErrorKind::AlreadyExists, message));
        }
        fs::rename(&self.path, &previous)?;
        replace(&self.path, wrapper, Mode::Executable)
            .inspect_err(|_| _ = fs::rename(&previous, &self.path))
    }

    /// Leaves the review in a hook that another repository still needs it in.
    pub(super) fn remove_review(&self) -> io::Result<()> {
        let Some(others) = self.other_commands() else { return Ok(()) };
        if self.update_users(|users, this| _ = users.remove(&this))? > 0 {
            return Ok(());
        }
        let is_wrapper = script::is(&others, &self.wrapper());
        if is_wrapper && exists(&self.previous()) {
            fs::rename(self.previous(), &self.path)
        } else if is_wrapper || script::is(&others, NEW_HOOK) {
            fs::remove_file(&self.path)
        } else {
            replace(&paths::real(&self.path)?, &others, Mode::Kept)
        }
    }

    /// Changes the list of repositories that share the review in this hook, and counts them.
    fn update_users(&self, change: fn(&mut BTreeSet<String>, String)) -> io::Result<usize> {
        if self.audience != Audience::ManyRepositories {
            return Ok(0);
        }
        let list = self.path.with_file_name(".linesman-repositories");
        let text = if list.exists() { fs::read_to_string(&list)? } else { String::new() };
        let still_there = text.lines().filter(|line| Path::new(line).exists());
        let mut users = still_there.map(String::from).collect();
        change(&mut users, self.git_folder.display().to_string());
        if !users.is_empty() {
            fs::write(&list, users.iter().map(|user| format!("{user}\n")).collect::<String>())?;
        } else if list.exists() {
            fs::remove_file(&list)?;
        }
        Ok(users.len())
    }
}

/// A broken link counts.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
