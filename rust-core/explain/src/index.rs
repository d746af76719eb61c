//! A project, with whose each script is and which tests it has.

use std::path::Path;

use linesman_csharp::FileId;
use linesman_review::{OpenProject, on_workers};
use linesman_schema::{Cancel, FrameOwner, RelatedTest, RelatedTests, Result};

use crate::code::Code;
use crate::related::{all_tests, related_to};

/// Paths are relative to the project's root, and spelt exactly.
pub struct ProjectIndex(Code);

impl ProjectIndex {
    pub fn of(root: &Path, cancel: &Cancel) -> Result<Self> {
        Code::load(root, cancel).map(Self)
    }

    pub fn open(&self) -> &OpenProject {
        &self.0.open
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        self.0.file(path)
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        Some(self.0.program().script(self.file(path)?)?.text())
    }

    pub fn owner(&self, path: &str) -> Option<FrameOwner> {
        self.file(path).map(|file| self.0.owner(file))
    }

    /// The script that a path, perhaps from another machine, stands for.
    pub fn script_ending(&self, path: &str) -> Option<&str> {
        self.0.file_ending(path).map(|file| self.0.path(file))
    }

    pub fn tests(&self) -> Result<Vec<RelatedTest>> {
        on_workers(|| Ok(all_tests(&self.0)))
    }

    pub fn related_tests(&self, paths: &[String], cancel: &Cancel) -> Result<RelatedTests> {
        related_to(paths, &self.0, cancel)
    }
}
