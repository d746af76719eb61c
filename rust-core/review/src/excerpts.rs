//! The lines around a report's findings, so that whatever shows it needs no files.

use std::collections::{BTreeSet, HashMap};
use std::iter::repeat_n;
use std::path::Path;

use linesman_schema::{ContentHash, ExcerptLine, Finding, LineIndex, Report, Span};
use linesman_secrets::{MASK, mask_secrets};
use linesman_workspace::{paths, read_text};

use crate::project::ProjectReview;
use crate::source_view::tokens_on;

const LINES_BEFORE: u32 = 3;
const LINES_AFTER: u32 = 2;
/// A larger edit gets no excerpt.
const MAX_EDITED_LINES: u32 = 30;
const MAX_LINE_BYTES: usize = 500;

/// A file that has changed since it was reviewed gets none. Files are read one at a time, since
/// scenes are large.
pub(crate) fn add_to(report: &mut Report, base: &Path, projects: &[ProjectReview<'_>]) {
    let mut wanted = HashMap::<_, BTreeSet<_>>::new();
    for finding in &report.findings {
        wanted.entry(&finding.path).or_default().extend(lines_around(finding));
    }
    for reviewed in &mut report.texts {
        let Some(numbers) = wanted.get(&reviewed.path) else { continue };
        let place = paths::resolve(base, &reviewed.path);
        let read = |project: &ProjectReview<'_>| {
            let path = paths::relative(&project.scope.root.path, &place);
            let text = read_text(project.source.as_ref(), &path).ok()?;
            (ContentHash::of(&text) == reviewed.content_hash).then_some(text)
        };
        if let Some(text) = projects.iter().find_map(read) {
            reviewed.excerpt = excerpt(&text, paths::is_script(&reviewed.path), numbers);
        }
    }
}

fn lines_around(finding: &Finding) -> impl Iterator<Item = u32> {
    let edits = finding.fix.iter().flat_map(|fix| &fix.edits);
    let shown =
        edits.filter(|it| it.path == finding.path && it.end_line < it.line + MAX_EDITED_LINES);
    let ranges = shown.map(|edit| edit.line..=edit.end_line).chain([finding.marked_lines()]);
    ranges.flat_map(|lines| lines.start().saturating_sub(LINES_BEFORE)..=lines.end() + LINES_AFTER)
}

fn excerpt(text: &str, is_script: bool, numbers: &BTreeSet<u32>) -> Vec<ExcerptLine> {
    let (index, masked) = (LineIndex::new(text), mask_secrets(text));
    let tokens = if is_script { linesman_csharp::highlight(text) } else { Vec::new() };
    let line = |&number: &u32| {
        let whole = index.line(number)?;
        let length = text[whole.range()].floor_char_boundary(MAX_LINE_BYTES);
        let shown = Span::new(whole.start, whole.start + length as u32);
        // The mask has a `~` for each byte, and columns count UTF-16 units.
        let characters =
            text[shown.range()].char_indices().flat_map(|(at, character)| {
                match masked.as_bytes()[whole.start as usize + at] {
                    MASK => repeat_n(char::from(MASK), character.len_utf16()),
                    _ => repeat_n(character, 1),
                }
            });
        let tokens = tokens_on(shown, text, &tokens);
        Some(ExcerptLine { number, text: characters.collect(), is_cut: shown != whole, tokens })
    };
    numbers.iter().filter_map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_masked_in_their_columns_and_cut() {
        let text =
            format!("string password = \"密码ab12\"; int a;\r\nskipped\n{}", "é".repeat(300));
        let lines = excerpt(&text, true, &BTreeSet::from([0, 1, 3, 4]));
        assert_eq!(lines[0].text, "string password = \"~~~~~~\"; int a;");
        assert_eq!(&lines[0].text[lines[0].offset(lines[0].tokens[2].column)..], "int a;");
        let rest = lines[1..].iter().map(|line| (line.number, line.text.len(), line.is_cut));
        assert_eq!(Vec::from_iter(rest), [(3, MAX_LINE_BYTES, true)]);
    }
}
