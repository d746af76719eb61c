use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ContentHash;

/// One fault. Lines and columns start at 1, columns count UTF-16 units, and the end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub rule: String,
    pub source: FindingSource,
    pub severity: Severity,
    pub category: Category,
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    /// The member or type around the fault, such as `Enemy.OnEnable`.
    pub symbol: String,
    /// Only in a scene, a prefab or another asset with objects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<AssetObject>,
    /// A few words for a list row, the same for every finding of a rule.
    pub title: String,
    pub message: String,
    pub suggestion: String,
    pub evidence: Vec<Evidence>,
    pub fix: Option<Fix>,
    /// Names the finding across moved lines and renamed files.
    pub fingerprint: String,
    /// In the baseline, so it counts for neither the gate nor the verdict.
    pub accepted: bool,
}

impl Finding {
    /// The lines to underline. A long finding is shown by its first.
    pub fn marked_lines(&self) -> RangeInclusive<u32> {
        const MAX_LINES: u32 = 4;
        let is_short = (self.line..self.line + MAX_LINES).contains(&self.end_line);
        self.line..=if is_short { self.end_line } else { self.line }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FindingSource {
    Rule,
    Model,
}

/// Sorts with the most serious first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Blocker,
    Major,
    Minor,
    Praise,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Blocker => "blocker",
            Self::Major => "major",
            Self::Minor => "minor",
            Self::Praise => "praise",
        }
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    Correctness,
    Performance,
    Security,
    Design,
    Style,
}

impl Category {
    pub const ALL: [Self; 5] =
        [Self::Correctness, Self::Performance, Self::Security, Self::Design, Self::Style];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Correctness => "correctness",
            Self::Performance => "performance",
            Self::Security => "security",
            Self::Design => "design",
            Self::Style => "style",
        }
    }
}

/// Another place that shows why the finding holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    pub path: String,
    pub line: u32,
    pub note: String,
    /// Only in a scene, a prefab or another asset with objects.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<AssetObject>,
}

/// What a line of an asset is about, as the Editor shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AssetObject {
    /// A GameObject's place in the hierarchy, such as `Door/Handle`. Any other object's name.
    pub path: String,
    /// Of the asset. Null if it has no `.meta` file.
    pub guid: Option<String>,
    /// Of that GameObject or other object, in decimal. Inside a prefab instance it is the instance's
    /// id XOR the object's id in its prefab, without the sign bit.
    pub file_id: String,
    /// The class of the component, or of an object that is no GameObject.
    pub component: Option<String>,
    /// As a property path, such as `waves.Array.data[2].size`.
    pub field: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fix {
    pub safety: Safety,
    /// What the fix does, as an order: "Use CompareTag".
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// May be applied unattended.
    Safe,
    /// A person has to accept it.
    Review,
}

/// Replaces a range of a file with `text`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    pub path: String,
    /// The file's text when it was reviewed. The edit is refused for any other.
    pub content_hash: ContentHash,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub text: String,
}
