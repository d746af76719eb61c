use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Category, Safety, Severity};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RuleList {
    pub schema: u32,
    pub rules: Vec<RuleInfo>,
}

/// A rule as the user reads about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RuleInfo {
    pub id: String,
    pub category: Category,
    pub severity: Severity,
    /// Whether the rule runs without being asked for.
    pub default: bool,
    /// The ids that other analyzers give the same fault.
    pub aliases: Vec<String>,
    pub title: String,
    /// What goes wrong, why, and how to mend it: paragraphs of plain text with `code` in backticks.
    pub explanation: String,
    /// What the rule checks, exempts or lowers, in the same form. May be empty.
    #[serde(default)]
    pub scope: String,
    pub flagged_example: String,
    pub clean_example: String,
    /// The best that the rule's fixes can be, or null if it has none.
    pub fix: Option<Safety>,
}
