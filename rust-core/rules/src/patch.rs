//! The edits that a rule proposes for the file it checks.

use linesman_csharp::{Kind, Node, Role};
use linesman_schema::{ContentHash, Edit, Fix, LineIndex, Safety, Span};

use crate::fault::Site;

/// New text uses `\n`, which becomes the file's own line ending.
#[must_use]
pub(crate) struct Patch {
    safety: Safety,
    title: String,
    edits: Vec<(Span, String)>,
}

impl Patch {
    pub(crate) fn new(safety: Safety, title: impl Into<String>) -> Self {
        Self { safety, title: title.into(), edits: Vec::new() }
    }

    pub(crate) fn replace(mut self, span: Span, text: impl Into<String>) -> Self {
        self.edits.push((span, text.into()));
        self
    }

    pub(crate) fn insert(self, offset: u32, text: impl Into<String>) -> Self {
        self.replace(Span::empty(offset), text)
    }

    /// Removes the node, and its lines if it has them to itself.
    pub(crate) fn delete(self, node: Node<'_>) -> Self {
        self.replace(with_own_lines(node.script().text(), node.span()), "")
    }

    /// Declares a member at the top of the type that holds `site`.
    pub(crate) fn add_member(self, site: Node<'_>, code: &str) -> Option<Self> {
        let indent = indentation_at(site.script().text(), site.member_declaration()?.span().start);
        let offset = after_opening_brace(site.type_declaration()?)?;
        Some(self.insert(offset, format!("\n{indent}{code}")))
    }

    /// No rule has to watch for these: a patch that would lose a directive or repeat a secret is
    /// withheld, and one that would lose a comment is never safe.
    pub(crate) fn into_fix(self, site: &Site<'_>, lines: &LineIndex<'_>) -> Option<Fix> {
        let Site { path, text, script, .. } = *site;
        let loses = |trivia: &[Span]| {
            let is_erased = |it: &&Span| self.edits.iter().any(|(span, _)| span.overlaps(**it));
            let is_rewritten =
                |it: &Span| self.edits.iter().any(|(_, new)| new.contains(&text[it.range()]));
            !trivia.iter().filter(is_erased).all(is_rewritten)
        };
        let quotes_secret =
            self.edits.iter().any(|(_, new)| !linesman_secrets::secret_spans(new).is_empty());
        // Edits that all lie after a directive's `#` and within its line only reword it.
        let rewords = |directives: &[Span]| {
            let is_inside = |span: Span| {
                directives.iter().any(|it| it.start < span.start && span.end <= it.end)
            };
            self.edits.iter().all(|(span, _)| is_inside(*span))
        };
        if quotes_secret
            || script.is_some_and(|it| loses(it.directives()) && !rewords(it.directives()))
        {
            return None;
        }
        let loses_comment = script.is_some_and(|it| loses(it.comments()));
        let safety = if loses_comment { Safety::Review } else { self.safety };
        let content_hash = ContentHash::of(text);
        let edits = self.edits.iter().map(|(span, new)| {
            let (start, end) = (lines.position(span.start), lines.position(span.end));
            Edit {
                path: path.into(),
                content_hash: content_hash.clone(),
                line: start.line,
                column: start.column,
                end_line: end.line,
                end_column: end.column,
                text: new.replace("\r\n", "\n").replace('\n', line_ending(text)),
            }
        });
        Some(Fix { safety, title: self.title.clone(), edits: edits.collect() })
    }
}

fn after_opening_brace(class: Node<'_>) -> Option<u32> {
    let header = class.children().filter(|it| {
        matches!(it.role(), Role::Name | Role::Base)
            || matches!(it.kind(), Kind::TypeParameter | Kind::Constraint)
    });
    let (script, end) = (class.script(), header.last()?.span().end);
    let braces = script.text()[end as usize..].match_indices('{').map(|(at, _)| end + at as u32);
    let is_code = |&at: &u32| !script.comments().iter().any(|it| it.start <= at && at < it.end);
    braces.into_iter().find(is_code).map(|at| at + 1)
}

pub fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// The white space at the start of the line that holds this offset.
pub(crate) fn indentation_at(text: &str, offset: u32) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Widens a span to whole lines if nothing else is on them, else over the spaces after it.
pub(crate) fn with_own_lines(text: &str, span: Span) -> Span {
    let start = line_start(text, span.start);
    let after = text[span.end as usize..].trim_start_matches([' ', '\t']);
    let next_line = ["\r\n", "\n", "\r"].iter().find_map(|ending| after.strip_prefix(ending));
    match next_line.filter(|_| text[start..span.start as usize].trim().is_empty()) {
        Some(rest) => Span::from(start..text.len() - rest.len()),
        None => Span::new(span.start, (text.len() - after.len()) as u32),
    }
}

fn line_start(text: &str, offset: u32) -> usize {
    text[..offset as usize].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}
