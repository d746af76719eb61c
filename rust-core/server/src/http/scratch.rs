//! An empty project for one request. The caller's scripts lie over it in memory, so the engine
//! finds no file of the server's, and writes none that a caller names.

use std::collections::HashSet;
use std::path::PathBuf;

use linesman_schema::protocol::UnsavedFile;
use linesman_schema::{Error, ErrorCode, Report, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use tempfile::TempDir;

const MAX_SCRIPTS: usize = 200;
const MAX_PATH_BYTES: usize = 400;

pub(super) struct Scratch(TempDir);

impl Scratch {
    pub(super) fn new() -> Result<Self> {
        let make = || {
            let folder = TempDir::with_prefix("linesman-")?;
            // With both, it is a project's root whatever lies above it.
            for name in ["Assets", "ProjectSettings"] {
                std::fs::create_dir(folder.path().join(name))?;
            }
            Ok(Self(folder))
        };
        make().map_err(|error: std::io::Error| {
            Error::new(ErrorCode::Unwritable, format!("Cannot make a temporary folder: {error}."))
        })
    }

    pub(super) fn root(&self) -> PathBuf {
        self.0.path().to_owned()
    }

    /// The folder is about to go, and is none of the caller's business.
    pub(super) fn forget(report: &mut Report) {
        (report.root, report.root_in_repository) = (".".to_owned(), String::new());
    }
}

/// Only scripts are taken: a manifest or a settings file could name other files.
pub(super) fn scripts(files: Vec<File>) -> Result<Vec<UnsavedFile>> {
    let bad = |message| Error::new(ErrorCode::BadRequest, message);
    if files.len() > MAX_SCRIPTS {
        return Err(bad(format!("A request may hold {MAX_SCRIPTS} scripts.")));
    }
    let mut seen = HashSet::new();
    let check = |File { path, text }| {
        let path = path.replace('\\', "/");
        if !is_plain_script(&path) {
            let shown: String = path.chars().take(100).collect();
            let hint = "Give a relative path that ends in .cs, such as Assets/Enemy.cs.";
            return Err(bad(format!("{shown:?} cannot name a script.")).with_hint(hint));
        } else if !seen.insert(path.to_lowercase()) {
            return Err(bad(format!("{path:?} is given twice.")));
        }
        let text = text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text);
        Ok(UnsavedFile { path: path.into(), text })
    };
    files.into_iter().map(check).collect()
}

/// Windows drops a name's last dots and spaces, and takes a colon for a drive.
fn is_plain_script(path: &str) -> bool {
    let is_plain = |name: &str| {
        !name.is_empty()
            && !name.starts_with('.')
            && !name.ends_with(['.', ' '])
            && !name.contains(|it: char| it == ':' || it.is_control())
    };
    path.len() <= MAX_PATH_BYTES
        && path.to_lowercase().ends_with(".cs")
        && path.split('/').all(is_plain)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    /// What the result calls it. Nothing is read from there.
    pub path: String,
    pub text: String,
}
