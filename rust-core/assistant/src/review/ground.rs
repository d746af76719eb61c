//! Turning a model's claims into findings, as far as the code bears them out.

use linesman_csharp::{Node, Script};
use linesman_review::{Brief, parses_as_well};
use linesman_rules::{apply_edits, line_ending};
use linesman_schema::{
    Category, ContentHash, Edit, Evidence, Finding, FindingSource, Fix, LineIndex, ModelKind,
    Position, Safety, Severity, Span,
};

use super::chunk::Chunk;
use super::merge::overlap;
use super::quote::{locate, without_numbers};
use super::reply::{Citation, Claim, Replacement};
use crate::code::{Shown, cut_short};
use crate::privacy::has_mask;
use crate::tools::Tools;

const LONGEST_TEXT: usize = 700;
const MAX_EVIDENCE: usize = 4;

pub(super) struct Ground<'a> {
    pub brief: &'a Brief<'a>,
    pub chunk: &'a Chunk<'a>,
    pub script: &'a Script,
    pub shown: &'a Shown,
    pub tools: Tools<'a>,
}

impl Ground<'_> {
    /// None if the quote is not in the chunk, or the claim is off the subject or repeats a rule.
    /// The fingerprint is left empty.
    pub(super) fn finding(&self, claim: &Claim) -> Option<Finding> {
        let span = self.locate(claim.line, &claim.quote)?;
        let mut kind = ModelKind::ALL
            .iter()
            .find(|it| it.name() == claim.kind)
            .map_or(ModelKind::OTHER, |it| it);
        let mut severity = claim.severity;
        if kind == ModelKind::PRAISE || severity == Severity::Praise {
            (kind, severity) = (ModelKind::PRAISE, Severity::Praise);
        } else if matches!(kind.category, Category::Design | Category::Style) {
            severity = Severity::Minor;
        }
        let is_praise = severity == Severity::Praise;
        let is_wanted = self.chunk.assignment.categories.contains(&kind.category);
        let is_comment = self.script.comments().iter().any(|comment| comment.contains(span));
        if !(is_wanted || is_praise && self.brief.request.focus.is_none())
            || is_comment && kind.category != Category::Style
            || !claim.message.contains(char::is_alphabetic)
        {
            return None;
        }
        let lines = LineIndex::new(self.script.text());
        let (start, end) = (lines.position(span.start), lines.position(span.end));
        let finding = Finding {
            rule: kind.id.into(),
            source: FindingSource::Model,
            severity,
            category: kind.category,
            path: self.shown.path.clone(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            symbol: self.symbol_at(span),
            object: None,
            title: kind.title.into(),
            message: sentence(&claim.message),
            suggestion: sentence(&claim.suggestion),
            evidence: self.evidence(&claim.evidence),
            fix: self.fix(&claim.edits).filter(|_| !is_praise),
            fingerprint: String::new(),
            accepted: false,
        };
        let repeats = |known: &Finding| {
            (is_praise || known.category == finding.category) && overlap(known, &finding)
        };
        (!self.brief.known.iter().any(repeats)).then_some(finding)
    }

    pub(super) fn are_all_invented(&self, claims: &[Claim]) -> bool {
        !claims.is_empty()
            && claims.iter().all(|it| locate(self.shown, it.line, &it.quote).is_none())
    }

    pub(super) fn line_at(&self, evidence: &Evidence) -> Option<String> {
        self.in_file(&evidence.path, |file| Some(file.line(evidence.line).to_owned()))
    }

    pub(super) fn replaced_by(&self, edit: &Edit) -> Option<&str> {
        let lines = LineIndex::new(self.script.text());
        let start = lines.offset(Position { line: edit.line, column: edit.column })?;
        let end = lines.offset(Position { line: edit.end_line, column: edit.end_column })?;
        self.shown.text.get(Span::new(start, end).range())
    }

    /// The citations whose quotes are really there.
    pub(super) fn evidence(&self, citations: &[Citation]) -> Vec<Evidence> {
        let checked = citations.iter().take(MAX_EVIDENCE).filter_map(|citation| {
            self.in_file(&citation.path, |file| {
                let line = file.line_of(locate(file, citation.line, &citation.quote)?.start);
                Some(Evidence {
                    path: file.path.clone(),
                    line,
                    note: sentence(&citation.note),
                    object: None,
                })
            })
        });
        checked.collect()
    }

    /// A path from a model leads only where its tools do.
    fn in_file<T>(&self, path: &str, read: impl FnOnce(&Shown) -> Option<T>) -> Option<T> {
        if path == self.shown.path { read(self.shown) } else { read(&self.tools.shown(path).ok()?) }
    }

    fn locate(&self, line: i64, quote: &str) -> Option<Span> {
        let span = locate(self.shown, line, quote)?;
        self.shown.lines_of(span).all(|line| self.chunk.holds(line)).then_some(span)
    }

    fn symbol_at(&self, span: Span) -> String {
        let program = self.brief.open.project.program();
        let nodes = program.roots(self.chunk.file).flat_map(Node::descendants);
        let around = nodes.filter(|node| node.span().contains(span));
        let innermost = around.min_by_key(|node| node.span().range().len());
        innermost.map(|node| linesman_rules::symbol_around(node, program)).unwrap_or_default()
    }

    fn fix(&self, replacements: &[Replacement]) -> Option<Fix> {
        let edits = replacements.iter().map(|Replacement { line, old, new }| {
            edit_at(self.locate(*line, old)?, new, self.script.text(), self.shown)
        });
        let edits: Vec<_> = edits.collect::<Option<_>>()?;
        let (text, project) = (self.script.text(), &self.brief.open.project);
        let fixed = apply_edits(text, &edits).ok().filter(|fixed| fixed != text)?;
        let defines = &project.assembly_of(self.chunk.file).defines;
        parses_as_well(&fixed, text, defines, self.brief.cancel).then(|| Fix {
            safety: Safety::Review,
            title: "Apply the model's change".into(),
            edits,
        })
    }
}

/// Puts a model's code in place of a span of `text`, which it saw as `shown`.
pub(crate) fn edit_at(span: Span, new: &str, text: &str, shown: &Shown) -> Option<Edit> {
    let (lines, new) = (LineIndex::new(text), without_numbers(new));
    let touches_secret = text[span.range()] != shown.text[span.range()] || has_mask(&new);
    // Such characters would make the preview differ from what the compiler reads.
    let is_deceptive = |it: char| {
        it.is_control() && !it.is_ascii_whitespace()
            || matches!(it, '\r' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let (start, end) = (lines.position(span.start), lines.position(span.end));
    (!touches_secret && !new.contains(is_deceptive)).then(|| Edit {
        path: shown.path.clone(),
        content_hash: ContentHash::of(text),
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
        text: new.trim().replace('\n', line_ending(text)),
    })
}

/// On one line, and of a length that a card can show.
pub(crate) fn sentence(text: &str) -> String {
    cut_short(&text.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_TEXT)
}
