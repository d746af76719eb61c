//! GitHub's workflow commands, which its runner turns into annotations.

use linesman_schema::{Explanation, Finding, Report, RunOutcome, Severity};

use crate::RepositoryPaths;
use crate::escape::plain;

/// GitHub shows the first ten of each level, so the gate's failures come first.
pub fn review(report: &Report) -> String {
    let paths = RepositoryPaths::new(&report.root_in_repository);
    let failures = report.gate.failures.iter().map(|it| ("error", "Gate failed", it));
    let warnings = report.gate.warnings.iter().map(|it| ("warning", "Gate warning", it));
    let gate = failures.chain(warnings).map(|(level, title, note)| {
        command(level, &[("title", format!("{title}: {}", note.rule))], &[&note.message])
    });
    let open = report.findings.iter().filter(|it| !it.accepted);
    gate.chain(open.map(|it| finding(it, &paths))).collect::<String>()
        + &plain(&report.summary)
        + "\n"
}

pub fn explanation(explanation: &Explanation) -> String {
    let paths = RepositoryPaths::new(&explanation.root_in_repository);
    let located = |title: &str, path: &str, line: u32| {
        let mut properties = Vec::from_iter((!path.is_empty()).then(|| ("file", paths.of(path))));
        properties.extend((line > 0).then(|| ("line", line.to_string())));
        properties.push(("title", title.to_owned()));
        properties
    };
    let mut text = String::new();
    if explanation.outcome != RunOutcome::Ok {
        let lines = [&explanation.summary].into_iter().chain(&explanation.remedy);
        let lines: Vec<_> = lines.chain(&explanation.damage).map(String::as_str).collect();
        text += &command("error", &located("The run failed", "", 0), &lines);
    }
    for error in &explanation.compile_errors {
        let title = format!("Compile error {}", error.code);
        let lines = [&error.message, error.explanation.as_deref().unwrap_or_default()];
        text += &command("error", &located(title.trim_end(), &error.path, error.line), &lines);
    }
    for cause in &explanation.causes {
        let (path, line) = cause.place.as_ref().map_or(("", 0), |it| (&it.path, it.line));
        let advice = cause.advice.iter().flat_map(|it| [&it.root_cause, &it.suggestion]);
        let lines = cause.tests.iter().chain([&cause.explanation]).chain(advice);
        let lines: Vec<_> = lines.map(String::as_str).collect();
        text += &command("error", &located(&cause.title, path, line), &lines);
    }
    text + &plain(&explanation.summary) + "\n"
}

fn finding(finding: &Finding, paths: &RepositoryPaths) -> String {
    let level = match finding.severity {
        Severity::Blocker => "error",
        Severity::Major => "warning",
        Severity::Minor | Severity::Praise => "notice",
    };
    let mut properties = vec![
        ("file", paths.of(&finding.path)),
        ("line", finding.line.to_string()),
        ("endLine", finding.end_line.to_string()),
    ];
    // The runner drops columns that span lines.
    if finding.line == finding.end_line {
        properties.push(("col", finding.column.to_string()));
        properties.push(("endColumn", finding.end_column.to_string()));
    }
    properties.push(("title", format!("{} ({})", finding.title, finding.rule)));
    let evidence = finding.evidence.iter();
    let evidence: Vec<_> =
        evidence.map(|it| format!("{} ({}:{})", it.note, paths.of(&it.path), it.line)).collect();
    let lines = [&finding.message].into_iter().chain(&evidence).chain([&finding.suggestion]);
    command(level, &properties, &lines.map(String::as_str).collect::<Vec<_>>())
}

fn command(level: &str, properties: &[(&str, String)], paragraphs: &[&str]) -> String {
    let data = |text: &str| plain(text).replace('%', "%25");
    let properties = properties.iter().map(|(name, value)| {
        format!("{name}={}", data(value).replace(':', "%3A").replace(',', "%2C"))
    });
    let lines = paragraphs.iter().flat_map(|it| it.lines()).map(data);
    let (properties, lines) = (Vec::from_iter(properties), Vec::from_iter(lines));
    format!("::{level} {}::{}\n", properties.join(","), lines.join("%0A"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_a_property_nor_a_message_can_end_its_command() {
        let text =
            command("error", &[("file", "a,b::c\n.cs".into())], &["1%0A\n::stop::", "", "z"]);
        assert_eq!(text, "::error file=a%2Cb%3A%3Ac\\n.cs::1%250A%0A: :stop::%0Az\n");
    }
}
