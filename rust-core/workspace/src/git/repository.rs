//! Getting a pull request's commits into a clone.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use linesman_schema::{ApiKey, Error, ErrorCode, Proposal, Result};

use super::command::Git;
use super::parents::is_shallow;
use crate::{paths, unwritable};

const HEADER_VARIABLE: &str = "LINESMAN_GIT_HEADER";
pub(super) const FETCH: [&str; 5] =
    ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];

pub struct Remote {
    pub url: String,
    /// The value of the `Authorization` header.
    pub authorization: Option<ApiKey>,
    /// A PEM file of the authorities that vouch for it.
    pub certificates: Option<PathBuf>,
}

pub struct Repository {
    pub(super) git: Git,
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        let git = paths::real(folder).ok().and_then(|folder| Git::around(&folder));
        let error =
            Error::new(ErrorCode::Git, format!("{} is not in a git repository.", folder.display()));
        Ok(Self { git: git.ok_or(error.with_hint("Run this in a clone of the repository."))? })
    }

    /// Makes an empty one, unless `folder` has one. It gets no hooks from a template.
    pub fn own(folder: &Path) -> Result<Self> {
        let top = fs::create_dir_all(folder).and_then(|()| paths::real(folder));
        let git = Git::at(top.map_err(|error| unwritable(folder, &error))?);
        if !git.top.join(".git/HEAD").exists() {
            git.run(&["--git-dir=.git", "init", "--quiet", "--template="])?;
        }
        Ok(Self { git })
    }

    pub fn top(&self) -> &Path {
        &self.git.top
    }

    pub fn is_shallow(&self) -> Result<bool> {
        is_shallow(&self.git)
    }

    /// The commit that a branch of the remote is at now.
    pub fn tip(&self, remote: &Remote, branch: &str) -> Result<String> {
        let name = format!("refs/heads/{branch}");
        let listed = self.online(remote, &["ls-remote", "--heads", &remote.url, &name])?;
        let found = listed.lines().filter_map(|it| it.split_once('\t')).find(|it| it.1 == name);
        let error =
            || Error::new(ErrorCode::Git, format!("{} has no branch {branch}.", remote.url));
        Ok(found.ok_or_else(error)?.0.to_owned())
    }

    /// Fetches those that are missing, and moves no branch. A shallow clone gets no history.
    pub fn fetch(&self, remote: &Remote, commits: &[&str]) -> Result<()> {
        let mut missing = Vec::new();
        for &commit in commits {
            if commit.len() < 40 || !commit.bytes().all(|it| it.is_ascii_hexdigit()) {
                return Err(Error::new(ErrorCode::Git, format!("`{commit}` is no commit's id.")));
            }
            missing.extend(
                (!self.git.ask(&["cat-file", "-e", commit]).is_ok_and(|it| it.0)).then_some(commit),
            );
        }
        if missing.is_empty() {
            return Ok(());
        }
        let mut arguments = FETCH.to_vec();
        arguments.extend(self.is_shallow()?.then_some("--depth=1"));
        arguments.push(&remote.url);
        self.online(remote, &[arguments, missing].concat()).map(drop)
    }

    /// Gives a shallow clone the history of these commits, which it has.
    pub fn unshallow(&self, remote: &Remote, commits: &[&str]) -> Result<()> {
        self.online(remote, &[&FETCH[..], &["--unshallow", &remote.url], commits].concat())
            .map(drop)
    }

    pub fn merge_base(&self, base: &str, head: &str) -> Result<String> {
        match self.git.ask(&["merge-base", base, head])? {
            (true, commit) => Ok(commit),
            (false, _) => {
                Err(Error::new(ErrorCode::Git, "The two branches have no commit in common."))
            }
        }
    }

    /// Overwrites the work tree. No filter or hook runs, and a link becomes a plain file.
    pub fn check_out(&self, proposal: &Proposal) -> Result<()> {
        let harmless = ["-c", "core.symlinks=false", "-c", "core.hooksPath=.git/hooks"];
        // The branches tell the next fetch what it need not send.
        for command in [
            &["checkout", "--quiet", "--force", "-B", "reviewed", &proposal.head][..],
            &["update-ref", "refs/heads/base", &proposal.base],
            &["clean", "--quiet", "--force", "-d"],
        ] {
            self.git.run_unfiltered(&[&harmless, command].concat())?;
        }
        Ok(())
    }

    fn online(&self, remote: &Remote, arguments: &[&str]) -> Result<String> {
        let fetched = self.git.finish(self.online_command(remote).args(arguments));
        fetched.map_err(|error| Error { code: ErrorCode::ForgeUnavailable, ..error })
    }

    /// The token is in neither an argument nor a file, and follows no redirect.
    pub(super) fn online_command(&self, remote: &Remote) -> Command {
        let mut command = self.git.command();
        command.env("GIT_ALLOW_PROTOCOL", "https:http").env("GIT_TERMINAL_PROMPT", "0");
        for setting in [
            "http.followRedirects=false",
            "http.lowSpeedLimit=1",
            "http.lowSpeedTime=120",
            // A pack arrives whole or not at all, so a commit is never there without its files.
            "fetch.unpackLimit=1",
            "gc.autoDetach=false",
        ] {
            command.args(["-c", setting]);
        }
        // The longest `insteadOf` wins, so none of the user's can turn the address into one for SSH.
        command.args(["-c", &format!("url.{0}.insteadOf={0}", remote.url)]);
        if let Some(file) = &remote.certificates {
            command.args(["-c", &format!("http.{}.sslCAInfo={}", remote.url, file.display())]);
        }
        if let Some(authorization) = &remote.authorization {
            // The empty value drops the header that a CI checkout has left in the config.
            let key = format!("http.{}.extraHeader", remote.url);
            command.args(["-c", "credential.helper=", "-c", &format!("{key}=")]);
            command.arg(format!("--config-env={key}={HEADER_VARIABLE}"));
            command.env(HEADER_VARIABLE, format!("Authorization: {}", authorization.expose()));
        }
        command
    }
}
