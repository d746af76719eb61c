//! Which findings of the new side are old ones. An old finding matches at most one new one, so a
//! second copy of a fault is new, and only one that is no more severe than itself.

use std::collections::{HashMap, HashSet};

use linesman_csharp::{FileId, Node};
use linesman_rules::{Rule, symbol_around};
use linesman_schema::{Finding, LineIndex};
use linesman_workspace::paths;

use super::lines::LineDiff;
use crate::loaded::Loaded;
use crate::shape::{code_of, names_in, shape};

/// A file's findings on both sides of a change.
pub(super) struct FileFindings<'a> {
    pub old: Version<'a>,
    pub new: Version<'a>,
    /// Code can move only between files that changed.
    pub is_changed: bool,
    /// The old findings are those of a merge's other parent.
    pub is_other_parent: bool,
    /// For a script that changed.
    pub lines: Option<&'a LineDiff>,
}

#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    pub findings: &'a [Finding],
    /// Empty unless it is a script.
    pub text: &'a str,
    pub script: Option<FileId>,
    pub side: &'a Loaded,
}

impl<'a> Version<'a> {
    /// The names in each member, by its symbol.
    fn members(self) -> HashMap<String, HashSet<&'a str>> {
        let program = self.side.project.program();
        let roots = self.script.into_iter().flat_map(|file| program.roots(file));
        let mut members = HashMap::<_, HashSet<_>>::new();
        for member in
            roots.flat_map(Node::descendants).filter(|&it| it.member_declaration() == Some(it))
        {
            members
                .entry(symbol_around(member, program))
                .or_default()
                .extend(names_in(member.text()));
        }
        members
    }
}

struct Occurrence<'a> {
    finding: &'a Finding,
    /// A position among the files.
    file: usize,
    can_move: bool,
    is_other_parent: bool,
    is_code: bool,
    /// On the new side. None for an old line that was altered.
    line: Option<u32>,
    /// The faulty code without its spaces or, in an asset, what is said of it.
    code: String,
    /// The code, less the names that the file's other version lacks.
    shape: String,
    /// The same for the names that its member's other version lacks, after that member's symbol.
    local_shape: String,
    is_matched: bool,
}

/// A file, a line and a text.
type Key<'s> = (Option<usize>, Option<u32>, &'s str);

/// What two findings of one rule must share to be the same, from the surest to the loosest.
const KEYS: [for<'s> fn(&'s Occurrence<'_>) -> Option<Key<'s>>; 8] = [
    // First, since a copy that is pasted above a fault takes over its fingerprint.
    |it| Some((Some(it.file), Some(it.line?), &it.code)),
    |it| Some((Some(it.file), None, &it.finding.fingerprint)),
    // The method or class around it was renamed, or it moved within the file.
    |it| Some((Some(it.file), None, &it.code)),
    // Something that it names was renamed.
    |it| Some((Some(it.file), None, &it.shape)),
    |it| Some((Some(it.file), None, &it.local_shape)),
    // An asset did not change, and the code that its fault is about was renamed.
    |it| (!it.can_move && !it.is_code).then_some((Some(it.file), it.line, "")),
    |it| it.can_move.then_some((None, None, &it.finding.fingerprint)),
    |it| it.can_move.then_some((None, None, &it.code)),
];

/// For each file, and each of its findings on the new side, whether the change introduces it.
pub(super) fn introduced(files: &[FileFindings<'_>]) -> Vec<Vec<bool>> {
    let (mut olds, mut news) = (Vec::new(), Vec::new());
    for (position, file) in files.iter().enumerate() {
        let moved = |line| file.lines.map_or(Some(line), |diff| diff.kept_line(line));
        olds.extend(occurrences(position, file, file.old, file.new, moved));
        news.extend(occurrences(position, file, file.new, file.old, Some));
    }
    for key in KEYS {
        for (old, new) in pairs(&olds, &news, key) {
            (olds[old].is_matched, news[new].is_matched) = (true, true);
        }
    }
    let mut verdicts = vec![Vec::new(); files.len()];
    news.iter().for_each(|new| verdicts[new.file].push(!new.is_matched));
    verdicts
}

fn pairs(
    olds: &[Occurrence<'_>],
    news: &[Occurrence<'_>],
    key: for<'s> fn(&'s Occurrence<'_>) -> Option<Key<'s>>,
) -> Vec<(usize, usize)> {
    let unmatched = |all| {
        let all = <[Occurrence<'_>]>::iter(all).enumerate().filter(|(_, it)| !it.is_matched);
        all.filter_map(|(at, it)| Some(((&it.finding.rule, key(it)?), at, it.finding.severity)))
    };
    let mut waiting = HashMap::<_, Vec<(usize, _)>>::new();
    for (key, old, severity) in unmatched(olds) {
        waiting.entry(key).or_default().push((old, severity));
    }
    let pair = |(key, new, severity): (_, usize, _)| {
        let candidates = waiting.get_mut(&key)?;
        // The more serious of two severities is the lesser.
        let as_serious = candidates
            .iter()
            .enumerate()
            .filter(|(_, old)| old.1 <= severity && covers(&olds[old.0], news[new].finding));
        let (closest, _) = as_serious.max_by_key(|(_, old)| old.1)?;
        Some((candidates.swap_remove(closest).0, new))
    };
    unmatched(news).filter_map(pair).collect()
}

/// What a change loses, it loses in certain files. A merge may lose the same in others too.
fn covers(old: &Occurrence<'_>, new: &Finding) -> bool {
    let is_known = |path: &String| old.finding.evidence.iter().any(|it| it.path == *path);
    !old.is_other_parent
        || new.evidence.iter().all(|it| paths::is_script(&it.path) || is_known(&it.path))
        || !linesman_rules::find(&new.rule).is_some_and(Rule::needs_change)
}

fn occurrences<'a>(
    position: usize,
    file: &FileFindings<'_>,
    own: Version<'a>,
    other: Version<'_>,
    line_now: impl Fn(u32) -> Option<u32>,
) -> Vec<Occurrence<'a>> {
    if own.findings.is_empty() {
        return Vec::new();
    }
    let index = LineIndex::new(own.text);
    // In a file that did not change, the surest keys are enough.
    let (in_file, in_members): (HashSet<_>, _) = match file.is_changed {
        true => (names_in(other.text).collect(), other.members()),
        false => Default::default(),
    };
    let occurrence = |finding: &'a Finding| {
        let source = code_of(finding, own.text, &index);
        let code: String = source.unwrap_or(&finding.message).split_whitespace().collect();
        let member = in_members.get(&finding.symbol);
        let is_kept_in_member = |name: &str, follows_dot: bool| {
            member.is_some_and(|it| it.contains(name)) || follows_dot && in_file.contains(name)
        };
        let (shape, local_shape) = match source.filter(|_| file.is_changed) {
            Some(source) => (
                shape(source, |name, _| in_file.contains(name)),
                format!(
                    "{} {}",
                    member.map_or("", |_| &finding.symbol),
                    shape(source, is_kept_in_member)
                ),
            ),
            None => (code.clone(), code.clone()),
        };
        Occurrence {
            finding,
            file: position,
            can_move: file.is_changed,
            is_other_parent: file.is_other_parent,
            is_code: source.is_some(),
            line: line_now(finding.line),
            code,
            shape,
            local_shape,
            is_matched: false,
        }
    };
    own.findings.iter().map(occurrence).collect()
}
