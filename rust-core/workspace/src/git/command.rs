//! Running `git` so that it writes nothing, and runs nothing that a repository's config names.

use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use linesman_schema::{Error, ErrorCode, Result};

use crate::paths;
use crate::root::git_root;

/// What git tells a hook about its repository. They are wrong for any other.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
];

#[derive(Clone)]
pub struct Git {
    /// The top of the work tree, without links.
    pub top: PathBuf,
    /// Those of [`REPOSITORY_VARIABLES`] that are meant for this repository.
    variables: Vec<(&'static str, OsString)>,
}

impl Git {
    /// The repository that holds `folder`, which is a path without links.
    pub fn around(folder: &Path) -> Option<Self> {
        let inherited = Self::of_this_process().filter(|git| folder.starts_with(&git.top));
        match (git_root(folder), inherited) {
            (Some(top), Some(git)) if git.top.starts_with(top) => Some(git),
            (Some(top), _) => Some(Self::at(top.to_owned())),
            (None, inherited) => inherited,
        }
    }

    pub(super) fn at(top: PathBuf) -> Self {
        Self { top, variables: Vec::new() }
    }

    /// A hook's relative paths start at the top of its work tree, as those of our commands do, so
    /// they hold even if the hook has changed folder.
    fn of_this_process() -> Option<Self> {
        let here = paths::real(".").ok()?;
        let top = match env::var_os("GIT_WORK_TREE") {
            Some(top) => paths::real(top).ok()?,
            None => git_root(&here).or(env::var_os("GIT_DIR").map(|_| here.as_path()))?.to_owned(),
        };
        let inherited = |name| {
            let value = env::var_os(name)?;
            let from_here = (name == "GIT_DIR").then(|| paths::real(&value).ok());
            Some((name, from_here.flatten().map_or(value, PathBuf::into_os_string)))
        };
        Some(Self {
            top,
            variables: REPOSITORY_VARIABLES.into_iter().filter_map(inherited).collect(),
        })
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new("git");
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command
            .current_dir(&self.top)
            .envs(self.variables.iter().cloned())
            .env("GIT_WORK_TREE", &self.top)
            .env("GIT_OPTIONAL_LOCKS", "0")
            // A partial clone would fetch what it lacks, through a command of its config's choosing.
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "")
            .args(["-c", "core.fsmonitor="])
            .stdin(Stdio::null());
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        self.finish(self.command().args(arguments))
    }

    /// A path that `rev-parse` gives.
    pub fn path(&self, query: &[&str]) -> Result<PathBuf> {
        let answer = self.run(&[&["rev-parse"], query].concat())?;
        Ok(paths::resolve(&self.top, answer.trim_end_matches('\n')))
    }

    /// The commits that a `git merge` is merging, if this process is one of its hooks. It writes
    /// `MERGE_HEAD` only after they have run.
    pub(super) fn merging(&self) -> Vec<String> {
        let is_hook = self.variables.iter().any(|(name, _)| *name == "GIT_INDEX_FILE");
        let names = env::vars_os().filter(|_| is_hook).filter_map(|it| it.0.into_string().ok());
        names.filter_map(|name| Some(name.strip_prefix("GITHEAD_")?.to_owned())).collect()
    }

    pub(super) fn finish(&self, command: &mut Command) -> Result<String> {
        let output = self.output(command)?;
        if output.status.success() { Ok(text(output.stdout)) } else { Err(self.failure(&output)) }
    }

    /// For a command that says "none" with exit code 1, whose output is then still given.
    pub fn ask(&self, arguments: &[&str]) -> Result<(bool, String)> {
        let output = self.output(self.command().args(arguments))?;
        match output.status.code() {
            Some(code @ (0 | 1)) => Ok((code == 0, text(output.stdout).trim_end().to_owned())),
            _ => Err(self.failure(&output)),
        }
    }

    /// For a command that reads files on disk, which git would pass through the config's filters.
    pub(super) fn run_unfiltered(&self, arguments: &[&str]) -> Result<String> {
        let (_, keys) = self.ask(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."])?;
        // `-c` cannot spell such a key.
        if let Some(key) = records(&keys).find(|key| key.contains(['=', '\u{fffd}'])) {
            let message = format!("Git's config has a filter that cannot be turned off: {key}.");
            return Err(Error::new(ErrorCode::Git, message).with_hint("Rename or remove it."));
        }
        let emptied: Vec<_> = records(&keys).map(|key| format!("{key}=")).collect();
        let options = emptied.iter().flat_map(|setting| ["-c", setting]);
        self.run(&options.chain(arguments.iter().copied()).collect::<Vec<_>>())
    }

    fn output(&self, command: &mut Command) -> Result<Output> {
        tracing::debug!(arguments = ?command.get_args(), top = ?self.top, "running git");
        command.output().map_err(|error| cannot_start(&error))
    }

    fn failure(&self, output: &Output) -> Error {
        let said = String::from_utf8_lossy(&output.stderr);
        let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
        Error::new(ErrorCode::Git, format!("Git failed in {}: {said}", self.top.display()))
    }
}

fn cannot_start(error: &io::Error) -> Error {
    if error.kind() != ErrorKind::NotFound {
        return Error::new(ErrorCode::Git, format!("Cannot run git: {error}."));
    }
    Error::new(ErrorCode::Git, "The project is in a git repository, but `git` is not on PATH.")
        .with_hint("Install git, or add its folder to PATH.")
}

fn text(output: Vec<u8>) -> String {
    String::from_utf8(output).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into())
}

/// The records of a command's `-z` output.
pub(super) fn records(output: &str) -> impl Iterator<Item = &str> {
    output.split_terminator('\0')
}
