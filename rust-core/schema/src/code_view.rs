//! Code as a front end shows it: coloured lines and diffs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ContentHash, Edit};

/// A file as it is now, cut into lines for display.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SourceView {
    pub path: String,
    pub content_hash: ContentHash,
    /// The number of the first of `lines`.
    pub first_line: u32,
    /// Of the whole file.
    pub line_count: u32,
    /// All of a script. Of any other file at most 5,000, each cut off after 2,000 bytes.
    pub lines: Vec<SourceLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SourceLine {
    /// Without its line ending.
    pub text: String,
    /// In order and not overlapping. Text between tokens is plain.
    pub tokens: Vec<Token>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Token {
    pub kind: TokenKind,
    pub column: u32,
    pub end_column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TokenKind {
    Keyword,
    Type,
    Method,
    String,
    Number,
    Comment,
    Directive,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Preview {
    pub files: Vec<FileDiff>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FileDiff {
    pub path: String,
    pub lines: Vec<DiffLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DiffLine {
    pub change: LineChange,
    /// In the new text for an added line, else in the old.
    pub line: u32,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LineChange {
    Kept,
    Removed,
    Added,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Applied {
    pub paths: Vec<String>,
    /// Sent as `apply_edits`, these restore the files, unless they have changed again.
    pub undo: Vec<Edit>,
    /// How many of the fixes in `apply_fixes` were left out.
    #[serde(default)]
    pub left_out: u32,
}
