//! GitHub's and GitLab's APIs, as far as a review needs them.
//!
//! Neither forge can make a post idempotent. So each of our bodies starts with a hidden marker,
//! and publishing adds only what the [`History`] lacks.

mod api;
mod github;
mod gitlab;
mod lfs;
mod site;

use linesman_schema::{Cancel, ForgeKind, InlineComment, Verdict};

pub use crate::api::{ForgeError, Result, wait};
pub use crate::lfs::{LfsObject, download_lfs};
pub use crate::site::Site;

/// How each of our bodies starts.
pub const MARKER: &str = "<!-- linesman";
pub const SUMMARY_MARKER: &str = "<!-- linesman summary";
/// GitHub's limit. GitLab's is higher.
pub const MAX_BODY_CHARACTERS: usize = 65_536;
/// No CI job may have this name: GitLab would take the status for a retry of the job.
const STATUS_NAME: &str = "linesman";

/// One pull request on a forge.
pub trait Forge {
    fn pull_request(&self) -> Result<PullRequest>;

    /// For a clone that lacks the history to find it.
    fn merge_base(&self, pull: &PullRequest, base: &str) -> Result<String>;

    fn history(&self) -> Result<History>;

    /// Gives a note for each thing that the forge would not take.
    fn publish(&self, pull: &PullRequest, history: &History, draft: &Draft) -> Result<Vec<String>>;

    /// Does nothing if the commit has this status already. False if it cannot have one yet.
    fn set_status(&self, pull: &PullRequest, status: &Status) -> Result<bool>;
}

/// Makes no request.
pub fn connect(site: &Site, number: u64, cancel: &Cancel) -> Result<Box<dyn Forge>> {
    let api = api::Api::new(site, cancel)?;
    Ok(match site.kind {
        ForgeKind::Github => Box::new(github::Github::new(api, &site.repository, number)),
        ForgeKind::Gitlab => Box::new(gitlab::Gitlab::new(api, &site.repository, number)),
    })
}

pub struct PullRequest {
    pub title: String,
    pub description: String,
    pub is_open: bool,
    pub head: String,
    pub base_branch: String,
    gitlab: Option<gitlab::Details>,
}

impl PullRequest {
    /// Stands in for one that does not exist. It can be given a status, and no posts.
    pub fn of_commit(head: &str, base_branch: &str) -> Self {
        let (head, base_branch) = (head.to_owned(), base_branch.to_owned());
        let (title, description) = Default::default();
        Self { title, description, is_open: true, head, base_branch, gitlab: None }
    }
}

/// What our own account has posted. Anyone can write a marker, so no one else's counts.
#[derive(Default)]
pub struct History {
    pub summary: Option<Posted>,
    pub comments: Vec<Posted>,
    /// Only GitHub has reviews that request changes.
    latest_verdict: Option<github::Review>,
}

pub struct Posted {
    pub id: String,
    pub body: String,
}

impl Posted {
    /// Forges trim what they store.
    fn differs_from(&self, body: &str) -> bool {
        self.body.trim() != body.trim()
    }
}

pub struct Draft<'a> {
    /// None if the review failed: an approval is then withdrawn, and a request for changes stays.
    pub verdict: Option<Verdict>,
    /// Those that are not on the pull request yet.
    pub comments: &'a [InlineComment],
    /// Writes the summary, given the indexes of the comments that the forge has refused.
    pub summary: &'a dyn Fn(&[usize]) -> String,
    /// The body of a later review, since the first one holds the summary.
    pub follow_up: &'a str,
    /// The ids of the comments whose findings are gone.
    pub settled: Vec<&'a str>,
}

pub struct Status {
    pub state: State,
    pub description: String,
    /// Where the review can be read.
    pub url: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Passed,
    Failed,
    /// The review could not be made.
    Broken,
}

fn refused_comments(error: &ForgeError) -> String {
    format!("Findings that the forge would not place in the diff are in the summary. {error}")
}
