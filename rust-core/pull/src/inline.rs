//! Which findings get a comment in the diff, and on which lines.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use linesman_forge::{MARKER, Posted};
use linesman_formats::markdown::{Page, problems};
use linesman_formats::{RepositoryPaths, escape};
use linesman_schema::{Finding, ForgeKind, InlineComment, Proposal, Report, Result, Safety};
use linesman_workspace::{Hunk, Repository, proposed_files};

use crate::suggestion::Suggestion;

/// More would bury the discussion, and run into the forges' limits on new content.
const MAX_COMMENTS: usize = 30;
const MAX_SUGGESTING_BYTES: u64 = 4 << 20;

pub(crate) struct Diff<'a> {
    pub repository: &'a Repository,
    pub proposal: &'a Proposal,
    /// Old paths by new.
    pub changed: &'a BTreeMap<String, String>,
}

/// A finding on a line of the diff.
pub(crate) struct Placed {
    pub finding: Finding,
    /// None past the limit, and for a second finding with the same fingerprint.
    pub comment: Option<InlineComment>,
}

pub(crate) fn is_about(comment: &Posted, fingerprint: &str) -> bool {
    comment.body.starts_with(&marker(fingerprint))
}

fn marker(fingerprint: &str) -> String {
    format!("{MARKER} finding {fingerprint} -->")
}

/// The most serious come first, as in the report.
pub(crate) fn place(
    report: &Report,
    diff: &Diff<'_>,
    forge: ForgeKind,
    files_url: &str,
) -> Result<Vec<Placed>> {
    let Diff { repository, proposal, changed } = diff;
    let (paths, page) =
        (RepositoryPaths::new(&report.root_in_repository), Page::new(&report.root_in_repository));
    let page = page.linking_to(files_url);
    let files = proposed_files(proposal, &proposal.head, &proposal.repository)?;
    let (mut hunks, mut placed, mut commented) = (HashMap::new(), Vec::new(), Vec::new());
    for finding in problems(report) {
        let Some((path, old_path)) = changed.get_key_value(&paths.of(&finding.path)) else {
            continue;
        };
        let in_file = match hunks.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(repository.hunks(proposal, path, old_path)?),
        };
        let Some(hunk) = in_file.iter().find(|hunk| hunk.holds(finding.line)) else { continue };
        let is_wanted =
            commented.len() < MAX_COMMENTS && !commented.contains(&&finding.fingerprint);
        let comment = is_wanted.then(|| {
            commented.push(&finding.fingerprint);
            let suggestion = finding.fix.as_ref().and_then(|_| {
                Suggestion::of(finding, &files.read(path, MAX_SUGGESTING_BYTES).ok()?)
            });
            let (line, end_line, fix) = fix_in(hunk, finding, suggestion, forge);
            InlineComment {
                path: path.clone(),
                old_path: old_path.clone(),
                line,
                end_line,
                old_end_line: hunk.old_line(end_line),
                body: marker(&finding.fingerprint) + "\n" + &page.comment(finding, fix.as_deref()),
            }
        });
        placed.push(Placed { finding: finding.clone(), comment });
    }
    Ok(placed)
}

/// The lines to comment on, and what to say of the fix.
fn fix_in(
    hunk: &Hunk,
    finding: &Finding,
    suggestion: Option<Suggestion>,
    forge: ForgeKind,
) -> (u32, u32, Option<String>) {
    let fitting = suggestion.filter(|it| hunk.holds(it.line) && hunk.holds(it.end_line));
    let suggested = fitting.and_then(|Suggestion { line, end_line, text }| {
        let label = match forge {
            ForgeKind::Github => "suggestion".to_owned(),
            ForgeKind::Gitlab => format!("suggestion:-{}+0", end_line - line),
        };
        Some((line, end_line, Some(escape::exact_block(&label, &text)?)))
    });
    suggested.unwrap_or_else(|| {
        let safe = finding.fix.as_ref().filter(|fix| fix.safety == Safety::Safe);
        let hint = safe.map(|fix| {
            format!("`linesman review --fix` can do it: {}.\n", escape::prose(&fix.title))
        });
        (finding.line, finding.line, hint)
    })
}
