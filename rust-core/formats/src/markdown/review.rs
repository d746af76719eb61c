//! The parts of a review.

use linesman_schema::count;
use linesman_schema::{Finding, FindingSource, ModelStatus, Report, Severity, Verdict};

use super::{Page, sentences};
use crate::escape::{code, prose};

const MAX_EVIDENCE: usize = 5;

/// The findings that ask for something.
pub fn problems(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(|it| it.severity != Severity::Praise)
}

impl Page<'_> {
    /// The verdict, the counts by severity and what the gate says.
    pub fn verdict(&self, report: &Report) -> String {
        let verdict = match report.verdict {
            Verdict::Approve => "no problems",
            Verdict::Comment => "the gate passed, with comments",
            Verdict::RequestChanges => "changes requested",
        };
        let failures = report.gate.failures.iter().map(|it| ("Gate failed", it));
        // The skipped files have a section, with their reasons.
        let warnings = report.gate.warnings.iter().filter(|it| it.rule != "not-reviewed");
        let notes = failures.chain(warnings.map(|it| ("Warning", it)));
        let notes = notes
            .map(|(what, it)| format!("**{what}** ({}): {}", code(&it.rule), prose(&it.message)));
        format!("## Linesman: {verdict}\n\n{}\n\n{}", prose(&report.summary), self.list(notes))
    }

    /// Each with its message, its advice and its evidence.
    pub fn findings<'f>(&self, title: &str, all: impl Iterator<Item = &'f Finding>) -> String {
        let item = |finding: &Finding| {
            let said = sentences([&finding.message, &finding.suggestion]);
            let evidence: String = self.evidence(finding).map(|it| format!("\n- {it}")).collect();
            format!("{} ({})\\\n{said}{evidence}", self.headline(finding), origin(finding))
        };
        self.section(title, all.map(item))
    }

    pub fn headline(&self, finding: &Finding) -> String {
        format!("{}, at {}", heading(finding), self.place(&finding.path, finding.line))
    }

    /// A finding on its own, beside its code. `suggestion` is the fenced block of its fix.
    pub fn comment(&self, finding: &Finding, suggestion: Option<&str>) -> String {
        let advice = match prose(&finding.suggestion) {
            advice if advice.is_empty() => advice,
            advice => advice + "\n\n",
        };
        format!(
            "{}\n\n{}\n\n{}{advice}{}{}, fingerprint {}\n",
            heading(finding),
            prose(&finding.message),
            self.list(self.evidence(finding)),
            suggestion.map(|block| format!("{block}\n")).unwrap_or_default(),
            origin(finding),
            code(&finding.fingerprint),
        )
    }

    pub fn praise(&self, report: &Report) -> String {
        let praise = report.findings.iter().filter(|it| it.severity == Severity::Praise);
        let item =
            |it: &Finding| format!("{}: {}", self.place(&it.path, it.line), prose(&it.message));
        self.section("Well done", praise.map(item))
    }

    /// What was not reviewed, and the notes.
    pub fn gaps(&self, report: &Report) -> String {
        let skipped = report.not_reviewed.iter();
        let skipped =
            skipped.map(|it| format!("{}: {}", self.place(&it.path, 0), prose(&it.reason)));
        let name = code(report.model.name.as_deref().unwrap_or_default());
        let model = match report.model.status {
            ModelStatus::Off => None,
            ModelStatus::Reviewed => Some(format!("The model {name} reviewed the code too.")),
            ModelStatus::Partial => {
                Some(format!("The model {name} reviewed only part of the code."))
            }
            ModelStatus::Failed => Some(format!("The model {name} failed, so only the rules ran.")),
        };
        let hidden = [
            (report.stats.suppressed, "Comments in the code silence"),
            (report.stats.accepted, "The baseline accepts"),
        ];
        let hidden = hidden.into_iter().filter(|(number, _)| *number > 0);
        let hidden =
            hidden.map(|(number, by)| format!("{by} {}.", count(number as usize, "finding")));
        let notes = model.into_iter().chain(hidden).chain(report.notes.iter().map(|it| prose(it)));
        self.section("Not reviewed", skipped) + &self.section("Notes", notes)
    }

    fn evidence(&self, finding: &Finding) -> impl Iterator<Item = String> {
        let evidence = finding.evidence.iter().take(MAX_EVIDENCE);
        let more = finding.evidence.len().saturating_sub(MAX_EVIDENCE);
        evidence
            .map(|it| format!("{} ({})", prose(&it.note), self.place(&it.path, it.line)))
            .chain((more > 0).then(|| format!("and {more} more")))
    }
}

fn heading(finding: &Finding) -> String {
    let accepted = if finding.accepted { ", accepted" } else { "" };
    format!("**{}{accepted}:** {}", finding.severity.as_str(), prose(&finding.title))
}

fn origin(finding: &Finding) -> String {
    match finding.source {
        FindingSource::Rule => code(&finding.rule),
        FindingSource::Model => format!("{}, from a model", code(&finding.rule)),
    }
}
