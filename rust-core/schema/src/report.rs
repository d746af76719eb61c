use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code_view::Token;
use crate::{ChangeSummary, ContentHash, Finding, ImprovedScript, LineIndex, Position};

/// The result of a review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub schema: u32,
    /// The folder that every path in the report is relative to.
    pub root: String,
    /// The way from the git repository's root to `root`. Empty at that root, and outside a repository.
    #[serde(default)]
    pub root_in_repository: String,
    pub verdict: Verdict,
    pub has_problem: bool,
    pub summary: String,
    /// The most serious first, then by path and position.
    pub findings: Vec<Finding>,
    /// Empty unless the request has `improve`.
    pub improved: Vec<ImprovedScript>,
    /// Null unless a change was reviewed.
    pub change: Option<ChangeSummary>,
    pub gate: Gate,
    pub model: ModelReport,
    /// The scripts and then the assets that the rules ran on, with or without findings. A `.meta`
    /// file, a texture or a folder is listed only if it was named or has findings.
    pub reviewed: Vec<String>,
    /// For each file with findings, the text that their positions were counted in.
    pub texts: Vec<ReviewedText>,
    /// The files that the verdict depends on, and that could not be read.
    pub not_reviewed: Vec<NotReviewed>,
    /// Gaps that are no fault: excluded code, an absent package cache.
    pub notes: Vec<String>,
    pub stats: Stats,
    pub trace: Vec<TraceStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approve,
    Comment,
    RequestChanges,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Gate {
    pub passed: bool,
    pub failures: Vec<GateNote>,
    pub warnings: Vec<GateNote>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GateNote {
    /// The gate's own rule, such as `no-blockers`.
    pub rule: String,
    pub message: String,
    /// The fingerprints of the findings that break the rule.
    pub findings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ModelReport {
    pub status: ModelStatus,
    /// The model's own name. Null if none is chosen.
    pub name: Option<String>,
    /// The pieces that the code was cut into.
    pub chunks: u32,
    /// Retries included.
    pub requests: u32,
    /// Replies that came from the cache, and cost nothing.
    pub cached_replies: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub token_budget: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ModelStatus {
    #[default]
    Off,
    Reviewed,
    Partial,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ReviewedText {
    pub path: String,
    pub content_hash: ContentHash,
    /// The lines around its findings and their fixes, in order. Only if the request has `excerpts`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excerpt: Vec<ExcerptLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ExcerptLine {
    pub number: u32,
    /// Without its line ending. A secret is overwritten with `~`, so that columns still hold.
    pub text: String,
    /// Whether the line goes on after `text`.
    pub is_cut: bool,
    pub tokens: Vec<Token>,
}

impl ReviewedText {
    pub fn line(&self, number: u32) -> Option<&ExcerptLine> {
        self.excerpt
            .binary_search_by_key(&number, |line| line.number)
            .ok()
            .map(|at| &self.excerpt[at])
    }
}

impl ExcerptLine {
    /// Where a column is in `text`. One that was cut off is at the end.
    pub fn offset(&self, column: u32) -> usize {
        let offset = LineIndex::new(&self.text).offset(Position { line: 1, column });
        offset.map_or(self.text.len(), |offset| offset as usize)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NotReviewed {
    pub path: String,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Stats {
    pub scripts: u32,
    /// Scenes, prefabs and other assets.
    #[serde(default)]
    pub assets: u32,
    /// Of the scripts.
    pub lines: u32,
    /// Scripts left out as generated, vendored or excluded by the team.
    pub excluded: u32,
    /// Findings silenced by a comment.
    pub suppressed: u32,
    /// Findings that are in the baseline.
    pub accepted: u32,
    /// Fixes that this review applied.
    pub fixed: u32,
    pub ms: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TraceStep {
    pub step: String,
    pub detail: String,
    pub ms: u32,
}
