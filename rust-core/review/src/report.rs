//! The report that a review ends in.

use std::time::Instant;

use linesman_schema::{
    ChangeSummary, Finding, ModelReport, Report, ReviewedText, SCHEMA_VERSION, Stats,
};
use linesman_workspace::Discovery;

use crate::account::{Gap, Status};
use crate::gate::Conclusion;
use crate::outcome::Outcome;
use crate::wording;

impl Outcome {
    pub(crate) fn into_report(mut self, found: &Discovery, started: Instant) -> Report {
        for folder in &found.unreadable {
            self.account.add_gap(&folder.path, Gap::Unread(folder.reason.clone()));
        }
        self.findings.sort_by(|a, b| order(a).cmp(&order(b)));
        // A package that is named along with the package around it is reviewed in both.
        self.findings.dedup_by(|a, b| order(a) == order(b));

        let account = &self.account;
        let stats = Stats {
            scripts: account.listed(true).count() as u32,
            assets: account.listed(false).count() as u32,
            lines: account.files.values().map(|file| file.lines).sum(),
            excluded: account.exclusions().count() as u32,
            suppressed: account.files.values().map(|file| file.suppressed).sum(),
            accepted: self.accepted as u32,
            fixed: self.fixed as u32,
            ms: started.elapsed().as_millis() as u32,
        };
        let texts = account.reviewed().filter_map(|path| {
            let content_hash = account.files[path].content_hash.clone()?;
            Some(ReviewedText { path: path.to_owned(), content_hash, excerpt: Vec::new() })
        });
        let Conclusion { gate, verdict, has_problem, summary, approvable } = Conclusion::of(&self);
        let unchecked_files = account.with_status(&Status::Unchecked).count() as u32;
        // Those that a change touches are in the account.
        let stray_scripts = if self.change.is_some() { 0 } else { found.stray_scripts };
        Report {
            schema: SCHEMA_VERSION,
            root: found.base.to_string_lossy().into_owned(),
            root_in_repository: linesman_workspace::path_in_repository(&found.base),
            verdict,
            has_problem,
            summary,
            notes: wording::notes(&self, stray_scripts),
            texts: texts.collect(),
            reviewed: account.reviewed().map(String::from).collect(),
            not_reviewed: account.not_reviewed(),
            findings: self.findings,
            improved: Vec::new(),
            change: self.change.map(|it| ChangeSummary { unchecked_files, approvable, ..it }),
            gate,
            model: ModelReport::default(),
            stats,
            trace: self.trace,
        }
    }
}

fn order(finding: &Finding) -> impl Ord {
    let Finding { severity, path, line, column, rule, message, .. } = finding;
    (severity, path, line, column, rule, message)
}
