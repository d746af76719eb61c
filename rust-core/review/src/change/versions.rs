//! The project before and after a change, and the two versions of each file that differs.

use std::collections::BTreeMap;

use linesman_workspace::{Difference, paths};
use rayon::prelude::*;

use super::lines::LineDiff;
use crate::loaded::Loaded;

pub(super) struct Versions<'a> {
    pub old: &'a Loaded,
    pub new: &'a Loaded,
    /// By the path of the difference.
    pub files: BTreeMap<&'a str, FileVersions<'a>>,
}

pub(super) struct FileVersions<'a> {
    pub difference: &'a Difference,
    /// For a script.
    pub lines: Option<LineDiff>,
}

impl<'a> Versions<'a> {
    pub(super) fn new(old: &'a Loaded, new: &'a Loaded, differences: &'a [Difference]) -> Self {
        let files = differences.par_iter().map(|difference| {
            let diff =
                || LineDiff::new(old.text_of(difference.before()), new.text_of(difference.after()));
            let lines = paths::is_script(&difference.path).then(diff);
            (difference.path.as_str(), FileVersions { difference, lines })
        });
        Self { old, new, files: files.collect() }
    }

    /// If not, both sides are the same to every rule.
    pub(super) fn touches_project(&self) -> bool {
        let differences = self.files.values().map(|file| file.difference);
        let mut paths = differences.flat_map(|it| it.old_path.iter().chain([&it.path]));
        // Rules also read the root's `.gitignore` and `.gitmodules`.
        paths.any(|it| it.starts_with(".git") || self.new.touches(it) || self.old.touches(it))
    }

    /// Where a file of the new side was on the old, if it was there.
    pub(super) fn old_path<'p>(&'p self, path: &'p str) -> Option<&'p str> {
        self.files.get(path).map_or(Some(path), |file| file.difference.before())
    }

    /// Old paths by new.
    pub(super) fn renames(&self) -> BTreeMap<String, String> {
        let differences = self.files.values().map(|file| file.difference);
        differences.filter_map(|it| Some((it.path.clone(), it.old_path.clone()?))).collect()
    }

    /// The paths in another parent of a merge, by those in this one.
    pub(super) fn renames_since(&self, other: &Self) -> BTreeMap<String, String> {
        let paths = self.files.keys().chain(other.files.keys());
        let pairs = paths.filter_map(|path| self.old_path(path).zip(other.old_path(path)));
        pairs.filter(|(own, other)| own != other).map(|(a, b)| (a.into(), b.into())).collect()
    }
}
