//! A finding under the source that it is about.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use linesman_schema::{Finding, Report, ReviewedText, Safety, Severity};

use crate::arguments::ReviewOptions;
use crate::output::plain;

pub(super) struct Findings<'a> {
    /// The way from the current folder to the report's root, so that a terminal can open the paths.
    prefix: String,
    texts: HashMap<&'a String, &'a ReviewedText>,
    /// The fingerprints of the findings that fail the gate.
    failing: HashSet<&'a String>,
    base: Option<&'a str>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(report: &'a Report, options: &'a ReviewOptions) -> Self {
        let root = Path::new(&report.root);
        let texts = report.texts.iter().map(|text| (&text.path, text)).collect();
        let below_here = std::env::current_dir().ok().and_then(|here| root.strip_prefix(here).ok());
        let folders = below_here.into_iter().flatten().map(|name| name.to_string_lossy() + "/");
        let failing = report.gate.failures.iter().flat_map(|failure| &failure.findings).collect();
        Self { prefix: folders.collect(), texts, failing, base: options.base.as_deref() }
    }

    pub(super) fn path(&self, path: &str) -> String {
        plain(&[&self.prefix, path].concat())
    }

    pub(super) fn render(&self, finding: &Finding) -> String {
        let level = match finding.severity {
            Severity::Blocker => Level::ERROR,
            Severity::Major => Level::WARNING,
            Severity::Minor => Level::INFO,
            Severity::Praise => Level::NOTE,
        };
        let title =
            level.with_name(finding.severity.as_str()).primary_title(plain(&finding.message));
        let mut group = Group::with_title(title.id(&finding.rule));
        let path = self.path(&finding.path);
        group = match self.texts.get(&finding.path).and_then(|text| excerpt(text, finding)) {
            Some((source, span)) => {
                let snippet = Snippet::source(source).line_start(finding.line as usize).path(path);
                group.element(snippet.fold(false).annotation(AnnotationKind::Primary.span(span)))
            }
            None => {
                let origin = Origin::path(path).line(finding.line as usize);
                group.element(origin.char_column(finding.column as usize))
            }
        };
        let evidence = finding.evidence.iter().map(|evidence| {
            let place = format!("{}:{}", self.path(&evidence.path), evidence.line);
            ("evidence", format!("{} ({place})", plain(&evidence.note)))
        });
        let help = (!finding.suggestion.is_empty()).then(|| ("help", plain(&finding.suggestion)));
        let fix = finding.fix.as_ref().map(|fix| match fix.safety {
            Safety::Safe => ("safe fix", plain(&fix.title)),
            Safety::Review => ("fix to review", plain(&fix.title)),
        });
        let footers = evidence.chain(help).chain(fix).chain([self.identity(finding)]);
        let footers = footers.map(|(label, text)| Level::NOTE.with_name(label).message(text));
        Renderer::styled().render(&[group.elements(footers)]) + "\n\n"
    }

    /// The fingerprint, in the command that a user may want to give it to.
    fn identity(&self, finding: &Finding) -> (&'static str, String) {
        let fingerprint = plain(&finding.fingerprint);
        if finding.accepted {
            ("accepted, to undo", format!("linesman baseline --revoke {fingerprint}"))
        } else if self.failing.contains(&finding.fingerprint) {
            let base = self.base.map(|base| format!(" --base {}", plain(base))).unwrap_or_default();
            ("to accept it", format!("linesman baseline --accept {fingerprint}{base}"))
        } else {
            ("fingerprint", fingerprint)
        }
    }
}

/// The finding's lines, safe to print, and where it lies in them. None for lines as long as those
/// of a minified script.
fn excerpt(text: &ReviewedText, finding: &Finding) -> Option<(String, Range<usize>)> {
    let (mut source, mut span) = (String::new(), 0..0);
    for number in finding.marked_lines() {
        let line = text.line(number).filter(|line| !line.is_cut)?;
        let printed_up_to = |column| plain(&line.text[..line.offset(column)]).len();
        if number == finding.line {
            span.start = printed_up_to(finding.column);
        } else {
            source.push('\n');
        }
        let end = if number == finding.end_line { finding.end_column } else { u32::MAX };
        span.end = source.len() + printed_up_to(end);
        source += &plain(&line.text);
    }
    Some((source, span))
}
