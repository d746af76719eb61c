//! SARIF 2.1.0, for code scanning and for editors.

use std::collections::BTreeMap;
use std::io;

use flate2::Compression;
use flate2::read::GzEncoder;
use linesman_schema::{Category, Edit, Finding, Fix, Report, RuleInfo, Severity};
use linesman_secrets::mask_secrets;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::RepositoryPaths;
use crate::problems::problems;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
/// GitHub refuses a whole file that has more of either.
const MAX_RESULTS: usize = 25_000;
const MAX_COMPRESSED_BYTES: usize = 10_000_000;
const MAX_EVIDENCE: usize = 100;
const NOT_IN_A_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `catalog` describes the built-in rules.
pub fn review(report: &Report, catalog: &[RuleInfo]) -> Value {
    fitted(MAX_COMPRESSED_BYTES, MAX_RESULTS.min(report.findings.len()), |most| {
        log(report, catalog, most)
    })
}

/// The log with as many results as leave it small enough.
fn fitted(
    max_compressed_bytes: usize,
    mut max_results: usize,
    write: impl Fn(usize) -> Value,
) -> Value {
    loop {
        let log = write(max_results);
        let printed = format!("{log:#}");
        let fits = |bytes: usize| bytes <= max_compressed_bytes;
        if max_results == 0 || fits(printed.len()) || fits(compressed_size(&printed)) {
            return log;
        }
        max_results = max_results * 3 / 4;
    }
}

/// At the weakest level, since the uploader chooses its own.
fn compressed_size(text: &str) -> usize {
    let mut compressed = GzEncoder::new(text.as_bytes(), Compression::fast());
    io::copy(&mut compressed, &mut io::sink()).expect("memory can be read") as usize
}

fn log(report: &Report, catalog: &[RuleInfo], max_results: usize) -> Value {
    let paths = &RepositoryPaths::new(&report.root_in_repository);
    let mut problems: Vec<_> = problems(report).collect();
    let left_out = problems.drain(max_results.min(problems.len())..).len();
    // The most serious finding of each rule describes it.
    let rules: BTreeMap<_, _> = problems.iter().rev().map(|&(it, _)| (&it.rule, it)).collect();
    let results = problems.iter().map(|(finding, fingerprint)| result(finding, fingerprint, paths));
    let driver = json!({
        "name": "Linesman",
        "semanticVersion": env!("CARGO_PKG_VERSION"),
        "rules": rules.into_values().map(|it| rule(it, catalog)).collect::<Value>(),
    });
    let notifications = notifications(report, left_out, paths);
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "columnKind": "utf16CodeUnits",
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
            "results": results.collect::<Value>(),
            "properties": {"verdict": report.verdict, "summary": report.summary},
        }],
    })
}

/// A model's kinds of finding have no page of their own.
fn rule(finding: &Finding, catalog: &[RuleInfo]) -> Value {
    let info = catalog.iter().find(|rule| rule.id == finding.rule);
    let explanation = info.as_ref().map_or(&finding.title, |it| &it.explanation);
    let mut rule = json!({
        "id": finding.rule,
        "shortDescription": {"text": literal(&finding.title)},
        "fullDescription": {"text": literal(explanation.split("\n\n").next().unwrap_or_default())},
        "help": {"text": explanation},
        "defaultConfiguration": {"level": level(finding.severity)},
        "properties": {"tags": [finding.category]},
    });
    if let Some(it) = &info {
        let [flagged, clean] = [&it.flagged_example, &it.clean_example].map(|it| it.trim_end());
        rule["help"]["markdown"] = format!(
            "{explanation}\n\nFlagged:\n\n```csharp\n{flagged}\n```\n\nClean:\n\n```csharp\n{clean}\n```"
        )
        .into();
    }
    if finding.category == Category::Security {
        // GitHub reads these as critical, high and medium.
        rule["properties"]["security-severity"] = match finding.severity {
            Severity::Blocker => "9.5",
            Severity::Major => "8.0",
            Severity::Minor | Severity::Praise => "5.0",
        }
        .into();
    }
    rule
}

fn result(finding: &Finding, fingerprint: &str, paths: &RepositoryPaths) -> Value {
    let Finding { line, column, end_line, end_column, .. } = *finding;
    let mut location = location(&finding.path, paths);
    location["physicalLocation"]["region"] = region([line, column, end_line, end_column]);
    if !finding.symbol.is_empty() {
        location["logicalLocations"] = json!([{"fullyQualifiedName": finding.symbol}]);
    }
    let (mut lines, mut related) = (vec![unlinked(&finding.message)], Vec::new());
    for (id, evidence) in (1..).zip(finding.evidence.iter().take(MAX_EVIDENCE)) {
        // GitHub shows a related location only if the message links to it.
        let label = literal(&evidence.note).replace('\\', r"\\").replace('[', r"\[");
        lines.push(format!("[{}]({id})", label.replace(']', r"\]")));
        let mut place = self::location(&evidence.path, paths);
        place["physicalLocation"]["region"] = json!({"startLine": evidence.line.max(1)});
        (place["id"], place["message"]) = (id.into(), json!({"text": unlinked(&evidence.note)}));
        related.push(place);
    }
    lines.push(unlinked(&finding.suggestion));
    let accepted = json!({"kind": "external", "justification": "Accepted in linesman.baseline"});
    json!({
        "ruleId": finding.rule,
        "level": level(finding.severity),
        "message": {"text": lines.join("\n").trim_end()},
        "locations": [location],
        "relatedLocations": related,
        // GitHub matches alerts by the second alone.
        "partialFingerprints": {"linesman/v1": fingerprint, "primaryLocationLineHash": fingerprint},
        "suppressions": Vec::from_iter(finding.accepted.then_some(accepted)),
        "fixes": Vec::from_iter(finding.fix.as_ref().and_then(|it| fix(it, paths))),
        "properties": {"severity": finding.severity, "source": finding.source},
    })
}

/// None if it would repeat a secret.
fn fix(fix: &Fix, paths: &RepositoryPaths) -> Option<Value> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for Edit { path, line, column, end_line, end_column, text, .. } in &fix.edits {
        let text = Some(text).filter(|&it| mask_secrets(it) == *it)?;
        let deleted = region([*line, *column, *end_line, *end_column]);
        let replacement = json!({"deletedRegion": deleted, "insertedContent": {"text": text}});
        by_file.entry(path).or_default().push(replacement);
    }
    let changes = by_file.into_iter().map(|(path, replacements)| {
        json!({"artifactLocation": artifact(path, paths), "replacements": replacements})
    });
    Some(json!({
        "description": {"text": unlinked(&fix.title)},
        "artifactChanges": changes.collect::<Value>(),
        "properties": {"safety": fix.safety},
    }))
}

/// The gate, and whatever the results do not cover.
fn notifications(report: &Report, left_out: usize, paths: &RepositoryPaths) -> Value {
    let note = |level, text: &str| json!({"level": level, "message": {"text": unlinked(text)}});
    let failures = report.gate.failures.iter().map(|it| note("error", &it.message));
    let warnings = report.gate.warnings.iter().map(|it| note("warning", &it.message));
    let cut = format!("The {left_out} least serious findings are left out.");
    let skipped = report.not_reviewed.iter().map(|file| {
        let mut note = note("warning", &format!("Not reviewed: {}.", file.reason));
        note["locations"] = json!([location(&file.path, paths)]);
        note
    });
    let notes = report.notes.iter().map(|it| note("note", it));
    let cut = (left_out > 0).then(|| note("warning", &cut));
    failures.chain(warnings).chain(cut).chain(skipped).chain(notes).collect()
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Blocker => "error",
        Severity::Major => "warning",
        Severity::Minor | Severity::Praise => "note",
    }
}

fn location(path: &str, paths: &RepositoryPaths) -> Value {
    json!({"physicalLocation": {"artifactLocation": artifact(path, paths)}})
}

fn artifact(path: &str, paths: &RepositoryPaths) -> Value {
    let uri = utf8_percent_encode(&paths.of(path), NOT_IN_A_URI).to_string();
    json!({"uri": uri, "uriBaseId": "%SRCROOT%"})
}

fn region(ends: [u32; 4]) -> Value {
    let [line, column, end_line, end_column] = ends.map(|it| it.max(1));
    json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column})
}

/// A single brace starts a placeholder (section 3.11.5).
fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// Even plain text may hold a link (section 3.11.6).
fn unlinked(text: &str) -> String {
    literal(text).replace("](", "] (")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_left_out_until_the_compressed_log_fits() {
        let repeated = fitted(2_000, 1_000, |most| json!(vec!["the same"; most]));
        assert_eq!(repeated.as_array().unwrap().len(), 1_000);
        let varied = fitted(2_000, 1_000, |most| (0..most as u64).map(|it| it.pow(6)).collect());
        assert!(compressed_size(&format!("{varied:#}")) <= 2_000);
        assert!((100..1_000).contains(&varied.as_array().unwrap().len()));
    }
}
