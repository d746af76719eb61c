//! The review of a pull request, or of a merge request as GitLab calls it.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ApiKey, Explanation, ModelUse, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ForgeKind {
    Github,
    Gitlab,
}

impl ForgeKind {
    pub const ALL: [Self; 2] = [Self::Github, Self::Gitlab];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Github => "github",
            Self::Gitlab => "gitlab",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Github => "GitHub",
            Self::Gitlab => "GitLab",
        }
    }
}

/// A forge, and our account on it. The token goes to these addresses and no other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ForgeAccess {
    pub kind: ForgeKind,
    /// Its web address. Null means github.com or gitlab.com.
    pub url: Option<String>,
    /// Null means the usual one for `url`.
    pub api_url: Option<String>,
    pub token: Option<ApiKey>,
    /// GitLab CI's own, which can only read. It is used for want of `token`.
    pub job_token: Option<ApiKey>,
    /// A PEM file of the authorities that vouch for a self-hosted forge.
    #[serde(default)]
    pub certificates: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PullReviewRequest {
    pub forge: ForgeAccess,
    /// `OWNER/NAME`, or a GitLab project's whole path.
    pub repository: String,
    /// Null only with a `candidate`.
    #[serde(default)]
    pub number: Option<u64>,
    /// Is reviewed in place of the pull request, unless it is that one's head.
    #[serde(default)]
    pub candidate: Option<Candidate>,
    /// The CI job's page, which the status links to.
    #[serde(default)]
    pub job_url: Option<String>,
    /// A folder in a clone of the repository. Missing commits are fetched, and nothing else changes.
    pub directory: PathBuf,
    /// `directory` is Linesman's own: it is cloned into, overwritten and deleted as needed.
    #[serde(default)]
    pub owns_directory: bool,
    /// NUnit XML and Editor logs to explain in the summary.
    #[serde(default)]
    pub test_results: Vec<PathBuf>,
    #[serde(default)]
    pub model: ModelUse,
    /// Ask the model about the whole change, and not only what is new since it was last asked.
    #[serde(default)]
    pub afresh: bool,
    #[serde(default)]
    pub dry_run: bool,
}

/// A commit that is to be merged: one of a merge queue, or the tip of a branch.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    pub commit: String,
    /// A pull request's own takes its place.
    pub base_branch: String,
    /// What a merge queue has put it on top of. Null compares it with its merge base.
    #[serde(default)]
    pub parent: Option<String>,
}

impl Candidate {
    /// From the payload of GitHub's `merge_group` event, as a job or a webhook gets it.
    pub fn of_merge_group<'a>(field: impl Fn(&str) -> Option<&'a str>) -> Option<Self> {
        Some(Self {
            commit: field("head_sha")?.to_owned(),
            base_branch: field("base_ref")?.strip_prefix("refs/heads/")?.to_owned(),
            parent: Some(field("base_sha")?.to_owned()),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PullReview {
    pub schema: u32,
    pub delivery: Delivery,
    /// The commit that was reviewed.
    pub head: String,
    /// Null for a closed pull request.
    pub review: Option<Report>,
    /// Null unless test results were given and could be read.
    pub tests: Option<Explanation>,
    /// In Markdown.
    pub summary: String,
    /// Those that were not on the pull request yet.
    pub comments: Vec<InlineComment>,
    /// What the forge refused, and what was done instead.
    pub notes: Vec<String>,
    /// GitLab has no pipeline for the commit yet, so the status is still to be set.
    #[serde(default)]
    pub awaits_pipeline: bool,
}

/// What became of a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Delivery {
    /// The pull request shows it, even if it did so already.
    Posted,
    DryRun,
    /// The token may not post.
    ReadOnly,
    /// A newer push came during the review, so nothing was posted.
    Superseded,
    Closed,
    /// A candidate was reviewed, by the rules alone. On GitHub it has the status.
    NoPullRequest,
}

/// A comment on lines of the new side of a diff.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct InlineComment {
    /// From the git root.
    pub path: String,
    /// The same, unless the file was renamed.
    pub old_path: String,
    pub line: u32,
    pub end_line: u32,
    /// Where `end_line` was before the change. Null if the change adds it.
    pub old_end_line: Option<u32>,
    /// In Markdown.
    pub body: String,
}
