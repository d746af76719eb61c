//! `linesman.baseline`: the findings that a team has accepted.

mod format;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use linesman_schema::{BaselineEntry, BaselineFile, ErrorCode, Result, Source};

use crate::{TextFile, read_text, staging, unreadable, unwritable};

pub const FILE_NAME: &str = "linesman.baseline";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    /// Sorted.
    pub entries: Vec<BaselineEntry>,
    /// By fingerprint, a hash of the faulty code without its names. Not every entry has one.
    pub shapes: BTreeMap<String, String>,
}

/// Empty if the project at `root` has no baseline.
pub fn load(source: &dyn Source, root: &Path) -> Result<Baseline> {
    match read_text(source, FILE_NAME) {
        Ok(text) => format::parse(&text, &root.join(FILE_NAME)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Baseline::default()),
        Err(error) => Err(unreadable(FILE_NAME, &error)),
    }
}

/// A project's baseline on disk, open for changes.
pub struct Draft {
    path: PathBuf,
    file: Option<TextFile>,
    saved: Vec<BaselineEntry>,
    pub entries: Vec<BaselineEntry>,
    pub shapes: BTreeMap<String, String>,
}

impl Draft {
    pub fn open(root: &Path) -> Result<Self> {
        let file = match TextFile::open(root, FILE_NAME) {
            Err(error) if error.code == ErrorCode::NotFound => None,
            file => Some(file?),
        };
        let path = root.join(FILE_NAME);
        let Baseline { entries, shapes } =
            format::parse(file.as_ref().map_or("", TextFile::text), &path)?;
        Ok(Self { path, file, saved: entries.clone(), entries, shapes })
    }

    /// Refuses a file that someone else has changed since it was opened.
    pub fn save(mut self) -> Result<BaselineFile> {
        self.entries.sort();
        self.entries.dedup();
        let text = format::write(&self.entries, &self.shapes);
        match &self.file {
            Some(file) => {
                let line_end = ["\r\n", "\r"].into_iter().find(|it| file.text().contains(it));
                let text = text.replace('\n', line_end.unwrap_or("\n"));
                if text != file.text() {
                    TextFile::replace_all(&[(file, &text)])?;
                }
            }
            None => staging::write_new(&self.path, text.as_bytes())
                .map_err(|error| unwritable(&self.path, &error))?,
        }
        let only_in = |these: &[BaselineEntry], those: &[BaselineEntry]| {
            these.iter().filter(|entry| those.binary_search(entry).is_err()).count() as u32
        };
        Ok(BaselineFile {
            path: self.path.to_string_lossy().into_owned(),
            accepted: self.entries.len() as u32,
            added: only_in(&self.entries, &self.saved),
            removed: only_in(&self.saved, &self.entries),
            unchecked: 0,
        })
    }
}
