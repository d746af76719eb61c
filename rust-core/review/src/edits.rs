//! Edits that a person has chosen: previewing them, applying them and taking them back.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use linesman_rules::{apply_edits, suppression_edit};
use linesman_schema::protocol::{Applied, DiffLine, FileDiff, LineChange, Preview, Suppression};
use linesman_schema::{ContentHash, Edit, Error, ErrorCode, Fix, LineIndex, Result};
use linesman_workspace::settings::finding_id;
use linesman_workspace::{TextFile, paths};
use similar::{ChangeTag, DiffTag, TextDiff};

const CONTEXT_LINES: usize = 2;

/// A script as it is on disk, and the text that edits give it.
pub struct Patched {
    pub file: TextFile,
    pub text: String,
}

pub fn preview(root: &Path, edits: &[Edit]) -> Result<Preview> {
    Ok(Preview { files: patched(root, edits)?.iter().map(Patched::file_diff).collect() })
}

/// Changes every file or none.
pub fn apply(root: &Path, edits: &[Edit]) -> Result<Applied> {
    write(&patched(root, edits)?)
}

/// Takes each fix whole, unless it overlaps an earlier one.
pub fn apply_fixes(root: &Path, fixes: &[Fix]) -> Result<Applied> {
    let (mut taken, mut left_out) = (BTreeMap::<_, Vec<&Edit>>::new(), 0);
    for fix in fixes {
        let earlier = |edit: &Edit| taken.get(&edit.path).map_or(&[][..], Vec::as_slice);
        // Two fixes may both add the same `using`.
        let new: Vec<_> = fix.edits.iter().filter(|edit| !earlier(edit).contains(edit)).collect();
        if new.iter().any(|edit| earlier(edit).iter().any(|other| collide(edit, other))) {
            left_out += 1;
            continue;
        }
        new.into_iter().for_each(|edit| taken.entry(edit.path.clone()).or_default().push(edit));
    }
    let edits: Vec<_> = taken.into_values().flatten().cloned().collect();
    Ok(Applied { left_out, ..apply(root, &edits)? })
}

/// Two insertions at one place count too, since each may declare the same member.
fn collide(a: &Edit, b: &Edit) -> bool {
    let [a, b] = [a, b].map(|edit| (edit.line, edit.column)..(edit.end_line, edit.end_column));
    a.start == b.start || a.start < b.end && b.start < a.end
}

/// Writes the comments that silence the rules. Changes every file or none.
pub fn suppress(root: &Path, suppressions: &[Suppression]) -> Result<Applied> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for suppression in suppressions {
        by_file.entry(&suppression.path).or_default().push(suppression);
    }
    let change = |(path, suppressions): (&String, Vec<&Suppression>)| {
        let places = suppressions.iter().map(|it| Ok((it.line, finding_id(&it.rule)?)));
        let places = places.collect::<Result<BTreeSet<_>>>()?;
        let file = open_script(root, path)?;
        check_unchanged(&file, suppressions.iter().map(|it| &it.content_hash))?;
        let comment = |(line, rule)| suppression_edit(path, file.text(), rule, line);
        let edits = places.into_iter().map(comment).collect::<Result<Vec<_>>>()?;
        Ok(Patched { text: apply_edits(file.text(), &edits)?, file })
    };
    write(&by_file.into_iter().map(change).collect::<Result<Vec<_>>>()?)
}

fn write(changes: &[Patched]) -> Result<Applied> {
    let texts: Vec<_> = changes.iter().map(|it| (&it.file, it.text.as_str())).collect();
    TextFile::replace_all(&texts)?;
    Ok(Applied {
        paths: changes.iter().map(|change| change.file.path().to_owned()).collect(),
        undo: changes.iter().flat_map(Patched::undo).collect(),
        left_out: 0,
    })
}

pub(crate) fn check_unchanged<'a>(
    file: &TextFile,
    reviewed: impl IntoIterator<Item = &'a ContentHash>,
) -> Result<()> {
    let now = ContentHash::of(file.text());
    if reviewed.into_iter().all(|hash| *hash == now) { Ok(()) } else { Err(file.changed()) }
}

fn open_script(root: &Path, path: &str) -> Result<TextFile> {
    if !paths::is_script(path) {
        return Err(Error::new(ErrorCode::BadRequest, format!("{path} is not a C# script.")));
    }
    TextFile::open(root, path)
}

/// Writes nothing.
pub fn patched(root: &Path, edits: &[Edit]) -> Result<Vec<Patched>> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for edit in edits {
        by_file.entry(&edit.path).or_default().push(edit.clone());
    }
    let change = |(path, edits): (&String, Vec<Edit>)| {
        let file = open_script(root, path)?;
        check_unchanged(&file, edits.iter().map(|edit| &edit.content_hash))?;
        Ok(Patched { text: apply_edits(file.text(), &edits)?, file })
    };
    by_file.into_iter().map(change).collect()
}

impl Patched {
    fn diff(&self) -> TextDiff<'_, '_, str> {
        // Past the timeout the diff is still right, only not the shortest.
        let mut config = TextDiff::configure();
        config.timeout(Duration::from_secs(1)).diff_lines(self.file.text(), self.text.as_str())
    }

    pub fn unified_diff(&self) -> String {
        let [old, new] = ["a", "b"].map(|side| format!("{side}/{}", self.file.path()));
        self.diff().unified_diff().header(&old, &new).to_string()
    }

    pub fn file_diff(&self) -> FileDiff {
        let diff = self.diff();
        let hunks = diff.grouped_ops(CONTEXT_LINES);
        let lines = hunks.iter().flatten().flat_map(|op| diff.iter_changes(op)).map(|line| {
            let index = line.old_index().or(line.new_index()).unwrap_or_default();
            DiffLine {
                change: match line.tag() {
                    ChangeTag::Equal => LineChange::Kept,
                    ChangeTag::Delete => LineChange::Removed,
                    ChangeTag::Insert => LineChange::Added,
                },
                line: index as u32 + 1,
                text: line.value().trim_end_matches(['\r', '\n']).to_owned(),
            }
        });
        FileDiff { path: self.file.path().to_owned(), lines: lines.collect() }
    }

    /// One edit that puts back the lines from the first change to the last.
    fn undo(&self) -> Option<Edit> {
        let diff = self.diff();
        let kept = |op: Option<&similar::DiffOp>| {
            op.filter(|op| op.tag() == DiffTag::Equal).map_or(0, |op| op.old_range().len())
        };
        let (before, after) = (kept(diff.ops().first()), kept(diff.ops().last()));
        let old_text = self.file.text();
        if old_text == self.text {
            return None;
        }
        let (old, new) = (LineIndex::new(old_text), LineIndex::new(&self.text));
        let bytes = |index: &LineIndex<'_>, text: &str, lines: Range<usize>| {
            let start =
                |line| index.line(line as u32 + 1).map_or(text.len(), |it| it.start as usize);
            start(lines.start)..start(lines.end)
        };
        let replaced = bytes(&new, &self.text, before..diff.new_len() - after);
        let [start, end] = [replaced.start, replaced.end].map(|at| new.position(at as u32));
        Some(Edit {
            path: self.file.path().to_owned(),
            content_hash: ContentHash::of(&self.text),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            text: old_text[bytes(&old, old_text, before..diff.old_len() - after)].to_owned(),
        })
    }
}
