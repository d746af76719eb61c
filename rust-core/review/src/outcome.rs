//! What a review has learnt so far, and the report that it ends in.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use linesman_schema::{
    ChangeSummary, Finding, GateNote, ModelReport, Report, ReviewedText, SCHEMA_VERSION, Stats,
    TraceStep,
};
use linesman_unity::Project;
use linesman_workspace::{Discovery, paths};
use serde::{Deserialize, Serialize};

use crate::account::{Account, Gap, Status};
use crate::check::{Checks, FileCheck};
use crate::coverage::Exclusion;
use crate::gate::Conclusion;
use crate::loaded::Loaded;
use crate::{encoding, wording};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub findings: Vec<Finding>,
    pub change: Option<ChangeSummary>,
    pub account: Account,
    /// The files that a change adds or alters outside the scope. None unless a change is reviewed.
    pub elsewhere: Option<BTreeSet<String>>,
    pub is_merge: bool,
    pub not_fixed: Vec<String>,
    /// Some script had every rule turned off.
    pub lacks_rules: bool,
    /// The limits in the projects' own settings that are broken.
    pub gate_failures: Vec<GateNote>,
    pub gate_warnings: Vec<GateNote>,
    pub accepted: usize,
    pub fixed: usize,
    pub notes: Vec<String>,
    #[serde(skip)]
    pub trace: Vec<TraceStep>,
    /// A script hit a time limit, which it may not next time.
    pub ran_out_of_time: bool,
    /// The fingerprints reported so far for causes that several scripts share.
    pub shared_causes: BTreeSet<String>,
}

impl Outcome {
    pub(crate) fn record(&mut self, step: &str, detail: String, started: Instant) {
        let ms = started.elapsed().as_millis() as u32;
        tracing::info!(step, detail, ms, "finished a step");
        self.trace.push(TraceStep { step: step.to_owned(), detail, ms });
    }

    pub(crate) fn trace_old_side(&mut self, old: Self) {
        let steps = old.trace.into_iter();
        self.trace.extend(steps.map(|it| TraceStep { step: format!("{} old", it.step), ..it }));
    }

    /// The files should be in the account by now.
    pub(crate) fn add_checks(&mut self, side: &Loaded, checks: Checks) {
        for (path, FileCheck { findings, shared, suppressed, texts, failure }) in checks {
            tracing::debug!(?path, findings = findings.len(), ?failure, "checked a file");
            if let Some(reason) = failure {
                let record = self.account.file(&path);
                (record.status, record.is_listed) = (Status::Skipped, false);
                record.gaps = vec![Gap::Unread(reason)];
            } else if suppressed > 0 {
                self.account.file(&path).suppressed = suppressed;
            }
            for finding in findings {
                let cause = &finding.fingerprint;
                if shared.contains(cause) && !self.shared_causes.insert(cause.clone()) {
                    // The game may reach only some of the files that report it.
                    let is_lesser =
                        |it: &Finding| it.fingerprint == *cause && it.severity > finding.severity;
                    let Some(at) = self.findings.iter().position(is_lesser) else { continue };
                    self.findings.remove(at);
                }
                let record = self.account.file(&finding.path);
                if record.status == Status::Skipped && record.gaps.is_empty() {
                    record.status = Status::Checked;
                }
                let text = texts.iter().find(|(path, _)| *path == finding.path);
                record.content_hash = text.map(|(_, it)| it.clone());
                record.is_listed = true;
                self.findings.push(finding);
            }
        }
        encoding::withhold_guesses(side, self);
        self.name_objects(&side.project);
    }

    /// Gives the findings and the evidence that lie in assets their objects.
    fn name_objects(&mut self, project: &Project) {
        for finding in &mut self.findings {
            finding.object = project.object_at(&finding.path, finding.line);
            for evidence in &mut finding.evidence {
                evidence.object = project.object_at(&evidence.path, evidence.line);
            }
        }
    }

    /// Takes in the outcome of the project at `root`.
    pub(crate) fn add(&mut self, mut part: Self, root: &Path, found: &Discovery) {
        if root != found.base {
            part.rebase(root, &found.base);
        }
        self.findings.extend(part.findings);
        self.account.add(part.account);
        if let Some(change) = part.change {
            let whole = self.change.get_or_insert_default();
            (whole.against, whole.commit) = (change.against, change.commit);
            whole.changed_code_lines += change.changed_code_lines;
            whole.files.extend(change.files);
            whole.files.sort_by(|a, b| a.path.cmp(&b.path));
        }
        self.elsewhere =
            self.elsewhere.take().into_iter().chain(part.elsewhere).reduce(|a, b| &a & &b);
        self.not_fixed.extend(part.not_fixed);
        self.is_merge |= part.is_merge;
        self.lacks_rules |= part.lacks_rules;
        self.gate_failures.extend(part.gate_failures);
        self.gate_warnings.extend(part.gate_warnings);
        self.accepted += part.accepted;
        self.fixed += part.fixed;
        self.notes.extend(part.notes);
        self.trace.extend(part.trace);
    }

    fn rebase(&mut self, root: &Path, base: &Path) {
        let rebased = |path: &str| paths::relative(base, &paths::resolve(root, path));
        let in_findings = self.findings.iter_mut().flat_map(|finding| {
            let evidence = finding.evidence.iter_mut().map(|evidence| &mut evidence.path);
            let edits = finding.fix.iter_mut().flat_map(|fix| &mut fix.edits);
            evidence.chain(edits.map(|edit| &mut edit.path)).chain([&mut finding.path])
        });
        let changed = self.change.iter_mut().flat_map(|change| &mut change.files);
        let changed = changed.flat_map(|file| file.old_path.iter_mut().chain([&mut file.path]));
        in_findings.chain(changed).for_each(|path| *path = rebased(path));

        for (path, mut record) in std::mem::take(&mut self.account.files) {
            if let Status::LeftOut(Exclusion::Vendored(library)) = &mut record.status {
                *library = rebased(library);
            }
            self.account.files.insert(rebased(&path), record);
        }
        self.elsewhere =
            self.elsewhere.take().map(|all| all.iter().map(|it| rebased(it)).collect());
        let project = rebased("");
        let details = self.trace.iter_mut().map(|step| &mut step.detail);
        let limits = self.gate_failures.iter_mut().chain(&mut self.gate_warnings);
        let details = details.chain(limits.map(|note| &mut note.message));
        for text in self.notes.iter_mut().chain(&mut self.not_fixed).chain(details) {
            *text = format!("{project}: {text}");
        }
    }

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
