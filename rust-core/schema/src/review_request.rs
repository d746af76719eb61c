use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Category, Change, ModelUse};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReviewRequest {
    /// Where relative `paths` start, and where the search for a project starts if there are none.
    pub directory: PathBuf,
    /// Scripts or folders. None means the whole project.
    pub paths: Vec<PathBuf>,
    /// Treat the scripts in `paths` as if found in `directory`: exclusions apply, and the style and
    /// design categories are not turned on for them. For updating part of a wider review.
    pub as_folder: bool,
    /// Rule ids or aliases to run instead of the configured ones, or `all`.
    pub select: Vec<String>,
    /// Report this category only.
    pub focus: Option<Category>,
    /// Apply the safe fixes, then report what is left.
    pub fix: bool,
    pub no_cache: bool,
    /// Text to review in place of what is on disk.
    pub unsaved: Vec<UnsavedFile>,
    /// Report only what this change introduces.
    pub change: Option<Change>,
    /// Check every file on the old side of the change too, and not only those with findings now.
    pub exhaustive: bool,
    /// Report, and fix, the findings in the baseline too.
    pub include_accepted: bool,
    pub model: ModelUse,
    /// Asks for each script with the fixes of these fingerprints applied, or with all if empty.
    pub improve: Option<Vec<String>>,
    /// Asks for the lines around each finding, in the report's `texts`.
    pub excerpts: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct UnsavedFile {
    pub path: PathBuf,
    pub text: String,
}
