//! One page that needs nothing else. The review is in it as data, which its script shows as text,
//! and only as much at a time as is on screen.

mod source;

use std::collections::BTreeMap;
use std::path::Path;

use linesman_schema::{Finding, Report};
use linesman_secrets::mask_secrets;
use serde_json::{Value, json};

use self::source::Source;
use crate::inert::is_terminal_command;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = concat!(include_str!("page.css"), include_str!("findings.css"));
const SCRIPT: &str = include_str!("page.js");

pub fn review(report: &Report) -> String {
    // The data goes in last, so that nothing in it is taken for a slot.
    PAGE.replacen("/* page.css */", STYLE, 1).replacen("/* page.js */", SCRIPT, 1).replacen(
        "\"review\": null",
        &format!("\"review\": {}", inert(&data(report))),
        1,
    )
}

/// JSON that can neither close its element nor give a terminal or a CI runner a command.
fn inert(data: &Value) -> String {
    let mut json = String::new();
    for character in data.to_string().chars() {
        if matches!(character, '<' | '#') || is_terminal_command(character) {
            json += &format!("\\u{:04x}", u32::from(character));
        } else {
            json.push(character);
        }
    }
    json
}

fn data(report: &Report) -> Value {
    let root = Path::new(&report.root);
    let (mut by_file, mut rules) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for finding in &report.findings {
        by_file.entry(&finding.path).or_default().push(finding);
        let explanation = || linesman_rules::find(&finding.rule).map(|it| it.info().explanation);
        rules.entry(&finding.rule).or_insert_with(explanation);
    }
    let hashes: BTreeMap<_, _> = report.texts.iter().map(|it| (&it.path, it)).collect();
    let mut files = Vec::from_iter(by_file);
    // A report has its most serious findings first.
    files.sort_by_key(|(_, findings)| findings[0].severity);
    let files = files.into_iter().map(|(path, mut findings)| {
        findings.sort_by_key(|it| (it.line, it.column));
        let text = hashes.get(path).and_then(|reviewed| source::text(root, reviewed));
        let masked = text.as_deref().map(mask_secrets);
        let source = text.as_deref().zip(masked.as_deref()).map(|it| Source::new(path, it.0, it.1));
        json!({
            "path": path,
            "lines": source.as_ref().map(|it| it.excerpts(&findings)),
            "findings": findings.iter().map(|it| finding(it, source.as_ref())).collect::<Value>(),
        })
    });
    json!({
        "name": root.file_name().unwrap_or_default().to_string_lossy(),
        "version": env!("CARGO_PKG_VERSION"),
        "verdict": report.verdict,
        "summary": report.summary,
        "against": report.change.as_ref().map(|it| &it.against),
        "model": report.model.name,
        "failures": report.gate.failures.iter().map(|it| &*it.message).collect::<Value>(),
        "warnings": report.gate.warnings.iter().map(|it| &*it.message).collect::<Value>(),
        "skipped": report.not_reviewed,
        "notes": report.notes,
        "rules": rules,
        "files": files.collect::<Value>(),
    })
}

fn finding(finding: &Finding, source: Option<&Source<'_>>) -> Value {
    let fix = finding.fix.as_ref().map(|fix| {
        let diff = source.and_then(|it| it.diff(&fix.edits)).unwrap_or_default();
        json!({"title": fix.title, "safety": fix.safety, "diff": diff})
    });
    json!({
        "rule": finding.rule,
        "source": finding.source,
        "severity": finding.severity,
        "category": finding.category,
        "line": finding.line,
        "marks": source.and_then(|it| it.marks(finding)).unwrap_or_default(),
        "symbol": finding.symbol,
        "message": finding.message,
        "suggestion": finding.suggestion,
        "evidence": finding.evidence,
        "fix": fix,
        "fingerprint": finding.fingerprint,
        "accepted": finding.accepted,
    })
}
