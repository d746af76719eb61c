//! What a model said about a pull request's earlier pushes. It is kept by each member's text and
//! not by commit, so it outlives a rebase or a force push.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use linesman_schema::{ContentHash, Finding};
use serde::{Deserialize, Serialize};

use super::chunk::Chunk;
use crate::code::Shown;

/// The members that were reviewed, with their findings, whose lines count from the member's first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReviewedMembers(BTreeMap<String, Vec<Finding>>);

impl ReviewedMembers {
    /// A member that is forgotten is only reviewed again.
    pub fn truncate(&mut self, length: usize) {
        self.0 = std::mem::take(&mut self.0).into_iter().take(length).collect();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }
}

/// Sorts one project's changed members into those that were reviewed and those to ask about.
pub(super) struct MemberCache<'a> {
    earlier: &'a ReviewedMembers,
    /// The model and how it is used. Another one's word does not count.
    reviewer: String,
    occurrences: HashMap<String, u32>,
    /// The keys of the members to ask about, by path and first line.
    asked: HashMap<(String, u32), String>,
    pub members: ReviewedMembers,
    /// Those of the members that were reviewed, where they are now.
    pub findings: Vec<Finding>,
}

impl<'a> MemberCache<'a> {
    pub(super) fn new(earlier: &'a ReviewedMembers, reviewer: String) -> Self {
        let (occurrences, asked, members, findings) = Default::default();
        Self { earlier, reviewer, occurrences, asked, members, findings }
    }

    /// Whether the member was reviewed just as it is. If so, its findings are taken over.
    pub(super) fn take_over(&mut self, file: &Shown, lines: &RangeInclusive<u32>) -> bool {
        let text: Vec<_> = lines.clone().map(|line| file.line(line)).collect();
        let text = text.join("\n");
        // The last member holds its type's closing braces, until another is added after it.
        let text = text.trim_end_matches(|it: char| it == '}' || it.is_whitespace());
        let identity = format!("{} {} {text}", self.reviewer, file.path);
        let occurrence = self.occurrences.entry(identity.clone()).or_default();
        *occurrence += 1;
        let key = ContentHash::of(&format!("{occurrence} {identity}")).as_str().to_owned();
        let Some(findings) = self.earlier.0.get(&key) else {
            self.asked.insert((file.path.clone(), *lines.start()), key);
            return false;
        };
        self.findings.extend(findings.iter().map(|finding| Finding {
            path: file.path.clone(),
            line: finding.line.saturating_add(*lines.start()),
            end_line: finding.end_line.saturating_add(*lines.start()),
            ..finding.clone()
        }));
        self.members.0.insert(key, findings.clone());
        true
    }

    /// What to keep of a chunk that was reviewed whole. Fixes and evidence would go stale.
    pub(super) fn record(&self, chunk: &Chunk<'_>, findings: &[Finding]) -> ReviewedMembers {
        let members = chunk.lines.iter().filter_map(|lines| {
            let key = self.asked.get(&(chunk.assignment.path.clone(), *lines.start()))?;
            let own = findings.iter().filter(|it| lines.contains(&it.line)).map(|it| Finding {
                path: String::new(),
                line: it.line - lines.start(),
                end_line: it.end_line.saturating_sub(*lines.start()),
                evidence: Vec::new(),
                fix: None,
                ..it.clone()
            });
            Some((key.clone(), own.collect()))
        });
        ReviewedMembers(members.collect())
    }
}
