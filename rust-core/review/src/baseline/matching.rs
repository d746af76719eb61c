//! Which findings a baseline stands for.

use std::collections::HashMap;
use std::io::ErrorKind;

use linesman_schema::{
    BaselineEntry, Category, ContentHash, Finding, FindingSource, LineIndex, Source,
};
use linesman_workspace::baseline::Baseline;
use linesman_workspace::{paths, read_text};

use crate::shape::{code_of, names_in, shape};

/// Marks the accepted findings, and gives the entries that are left. An entry accepts one finding:
/// the one in its own file, or else one elsewhere if `may_have_moved` says so. A copy has the same
/// fingerprint, and is not accepted.
pub(super) fn mark<'e>(
    findings: &mut [Finding],
    entries: &'e [BaselineEntry],
    may_have_moved: impl Fn(&BaselineEntry, &Finding) -> bool,
) -> Vec<&'e BaselineEntry> {
    let mut unused = HashMap::<&str, Vec<&BaselineEntry>>::new();
    for entry in entries {
        unused.entry(&entry.fingerprint).or_default().push(entry);
    }
    for is_own_file in [true, false] {
        for finding in findings.iter_mut().filter(|finding| !finding.accepted) {
            let Some(candidates) = unused.get_mut(finding.fingerprint.as_str()) else { continue };
            let fits = |entry: &&BaselineEntry| {
                if is_own_file {
                    entry.path == finding.path
                } else {
                    may_have_moved(entry, finding)
                }
            };
            if let Some(at) = candidates.iter().position(fits) {
                candidates.swap_remove(at);
                finding.accepted = true;
            }
        }
    }
    let mut unused = Vec::from_iter(unused.into_values().flatten());
    unused.sort();
    unused
}

/// A fingerprint changes with any name in or around the faulty code. So an entry whose own finding
/// is gone accepts one of the same rule and shape, first in the same member and then in one that
/// was renamed.
pub(super) fn mark_renamed(
    findings: &mut [Finding],
    mut unused: Vec<&BaselineEntry>,
    baseline: &Baseline,
    source: &dyn Source,
) {
    let member = |symbol: &str| symbol.rsplit('.').next().map(str::to_owned);
    for is_same_symbol in [true, false] {
        for finding in findings.iter_mut().filter(|it| !it.accepted && is_in_code(it)) {
            let is_near = |entry: &BaselineEntry| match entry.path == finding.path {
                _ if entry.rule != finding.rule => false,
                true => !is_same_symbol || entry.symbol == finding.symbol,
                // A class is renamed with its file.
                false => {
                    !is_same_symbol
                        && member(&entry.symbol) == member(&finding.symbol)
                        && is_gone(source, &entry.path)
                }
            };
            let near = Vec::from_iter((0..unused.len()).filter(|&at| is_near(unused[at])));
            let text = near.first().and_then(|_| read_text(source, &finding.path).ok());
            let Some(text) = text else { continue };
            let own_shape = shape_of(finding, &text);
            let fits = |entry: &BaselineEntry| match baseline.shapes.get(&entry.fingerprint) {
                Some(shape) => Some(shape) == own_shape.as_ref(),
                // Another secret in the same place must not pass for a rename.
                None if finding.category == Category::Security => false,
                None => {
                    let is_kept = |name: &str| names_in(&text).any(|it| it == name);
                    entry.symbol == finding.symbol || !names_in(&entry.symbol).all(is_kept)
                }
            };
            if let Some(at) = near.into_iter().find(|&at| fits(unused[at])) {
                unused.remove(at);
                finding.accepted = true;
            }
        }
    }
}

/// Each finding's fingerprint, with the shape that a baseline keeps for it.
pub(super) fn shapes(findings: &[Finding], source: &dyn Source) -> Vec<(String, String)> {
    let in_code = Vec::from_iter(findings.iter().filter(|it| is_in_code(it)));
    let shapes = in_code.chunk_by(|a, b| a.path == b.path).flat_map(|in_file| {
        let text = read_text(source, &in_file[0].path).unwrap_or_default();
        in_file.iter().filter_map(move |it| Some((it.fingerprint.clone(), shape_of(it, &text)?)))
    });
    shapes.collect()
}

fn is_in_code(finding: &Finding) -> bool {
    finding.source == FindingSource::Rule && paths::is_script(&finding.path)
}

fn shape_of(finding: &Finding, text: &str) -> Option<String> {
    let code = code_of(finding, text, &LineIndex::new(text))?;
    Some(ContentHash::of(&shape(code, |_, _| false)).as_str().to_owned())
}

/// Goes by the listing, since a disk that ignores case still finds a file by its old name.
pub(super) fn is_gone(source: &dyn Source, path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    match source.list(folder) {
        Ok(entries) => entries.iter().all(|entry| entry.name != name),
        Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
    }
}
