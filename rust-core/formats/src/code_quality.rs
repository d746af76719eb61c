//! GitLab's Code Quality report.

use linesman_schema::{Report, Severity};
use serde_json::{Value, json};

use crate::RepositoryPaths;
use crate::problems::problems;

/// The format has only findings, so a file that was not reviewed is one too.
pub fn review(report: &Report) -> Value {
    let paths = RepositoryPaths::new(&report.root_in_repository);
    let entry = |check: &str, severity: &str, text: &str, id: &str, path: &str, line: u32| {
        json!({
            "check_name": check,
            "severity": severity,
            "description": text.trim_end(),
            "fingerprint": id,
            "location": {"path": paths.of(path), "lines": {"begin": line.max(1)}},
        })
    };
    let open = problems(report).filter(|(finding, _)| !finding.accepted).map(|(it, id)| {
        let severity = match it.severity {
            Severity::Blocker => "blocker",
            Severity::Major => "major",
            Severity::Minor | Severity::Praise => "minor",
        };
        let text = format!("{} {}", it.message, it.suggestion);
        entry(&it.rule, severity, &text, &id, &it.path, it.line)
    });
    let skipped = report.not_reviewed.iter().map(|it| {
        let (text, id) = (
            format!("Not reviewed: {}.", it.reason),
            format!("not-reviewed:{}", paths.of(&it.path)),
        );
        entry("not-reviewed", "info", &text, &id, &it.path, 1)
    });
    open.chain(skipped).collect()
}
