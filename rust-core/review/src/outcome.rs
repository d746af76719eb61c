//! What a review has learnt so far, and the report that it ends in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Instant;

use linesman_csharp::Script;
use linesman_rules::{Checked, CheckedAsset};
use linesman_schema::{
    ChangeSummary, ContentHash, Finding, GateNote, LineIndex, ModelReport, NotReviewed, Report,
    ReviewedText, SCHEMA_VERSION, Severity, Span, Stats, TraceStep,
};
use linesman_unity::Project;
use linesman_workspace::{Discovery, paths};
use serde::{Deserialize, Serialize};

use crate::coverage::{Exclusion, Role};
use crate::project::Checks;
use crate::{gate, wording};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub findings: Vec<Finding>,
    pub change: Option<ChangeSummary>,
    pub scripts: Vec<(String, ScriptSummary)>,
    /// The YAML assets that were checked, and any other file that was named or has findings. Only
    /// one with findings on its lines has a hash.
    pub assets: BTreeMap<String, Option<ContentHash>>,
    /// The textures, metas, folders and such that were checked too. A report does not list them.
    pub other_files: Vec<String>,
    pub not_reviewed: Vec<NotReviewed>,
    /// Scripts outside the scope whose types are missing from the index.
    pub not_indexed: Vec<NotReviewed>,
    pub not_fixed: Vec<String>,
    /// One entry for each script.
    pub excluded: Vec<Exclusion>,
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

pub(crate) struct ScriptOutcome {
    pub findings: Vec<Finding>,
    shared: Vec<String>,
    summary: ScriptSummary,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ScriptSummary {
    lines: u32,
    pub suppressed: u32,
    /// Only for a script with findings.
    pub content_hash: Option<ContentHash>,
    /// Sorted, each once.
    pub syntax_error_lines: Vec<u32>,
    pub first_uncompiled_line: Option<u32>,
}

impl ScriptOutcome {
    pub(crate) fn new(script: &Script, checked: Checked) -> Self {
        let text = script.text();
        let index = LineIndex::new(text);
        let line_of = |span: &Span| index.line_of(span.start);
        let mut syntax_error_lines: Vec<_> = script.syntax_errors().iter().map(line_of).collect();
        syntax_error_lines.sort_unstable();
        syntax_error_lines.dedup();
        let ends_with_empty_line = text.is_empty() || text.ends_with(['\r', '\n']);
        let summary = ScriptSummary {
            lines: index.line_count() - u32::from(ends_with_empty_line),
            suppressed: checked.suppressed,
            content_hash: (!checked.findings.is_empty()).then(|| ContentHash::of(text)),
            syntax_error_lines,
            first_uncompiled_line: script.uncompiled().next().as_ref().map(line_of),
        };
        Self { findings: checked.findings, shared: checked.shared, summary }
    }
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

    pub(crate) fn add_checks(&mut self, checks: Checks) {
        for (path, checked) in checks {
            match checked {
                Ok(script) => self.add_script(path, script),
                Err(reason) => self.skip(path, reason, &Role::Found),
            }
        }
    }

    fn add_script(&mut self, path: String, script: ScriptOutcome) {
        tracing::debug!(?path, findings = script.findings.len(), "checked a script");
        self.add_findings(script.findings, &script.shared);
        self.scripts.push((path, script.summary));
    }

    pub(crate) fn add_asset(&mut self, file: CheckedAsset) {
        let so_far = self.findings.len();
        self.add_findings(file.checked.findings, &file.checked.shared);
        if self.findings.len() > so_far && !paths::is_script(&file.path) {
            let content_hash = self.assets.entry(file.path).or_default();
            *content_hash = file.content_hash.or(content_hash.take());
        }
    }

    fn add_findings(&mut self, findings: Vec<Finding>, shared: &[String]) {
        self.findings.extend(findings.into_iter().filter(|finding| {
            !shared.contains(&finding.fingerprint)
                || self.shared_causes.insert(finding.fingerprint.clone())
        }));
    }

    /// Gives the findings and the evidence that lie in assets their objects.
    pub(crate) fn name_objects(&mut self, project: &Project) {
        for finding in &mut self.findings {
            finding.object = project.object_at(&finding.path, finding.line);
            for evidence in &mut finding.evidence {
                evidence.object = project.object_at(&evidence.path, evidence.line);
            }
        }
    }

    /// The scripts, then the assets.
    pub(crate) fn reviewed(&self) -> impl Iterator<Item = &str> {
        self.scripts.iter().map(|(path, _)| path).chain(self.assets.keys()).map(String::as_str)
    }

    pub(crate) fn skip(&mut self, path: String, reason: String, role: &Role) {
        tracing::info!(?path, ?reason, "skipped");
        let list = if role.is_reviewed() { &mut self.not_reviewed } else { &mut self.not_indexed };
        list.push(NotReviewed { path, reason });
    }

    pub(crate) fn count_if_excluded(&mut self, role: &Role) {
        if let Role::Excluded(exclusion) = role {
            self.excluded.push(exclusion.clone());
        }
    }

    /// Takes in the outcome of the project at `root`.
    pub(crate) fn add(&mut self, mut part: Self, root: &Path, found: &Discovery) {
        if root != found.base {
            part.rebase(root, &found.base);
        }
        if found.scopes.len() > 1 {
            // Packages beside one project may be reviewed as part of another.
            part.excluded.retain(|it| *it != Exclusion::OutsideRoot);
        }
        self.findings.extend(part.findings);
        self.scripts.extend(part.scripts);
        self.assets.extend(part.assets);
        if let Some(change) = part.change {
            let whole = self.change.get_or_insert_default();
            whole.against = change.against;
            whole.changed_code_lines += change.changed_code_lines;
            whole.files.extend(change.files);
            whole.files.sort_by(|a, b| a.path.cmp(&b.path));
        }
        self.not_reviewed.extend(part.not_reviewed);
        self.not_indexed.extend(part.not_indexed);
        self.not_fixed.extend(part.not_fixed);
        self.excluded.extend(part.excluded);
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
        let skipped = self.not_reviewed.iter_mut().chain(&mut self.not_indexed);
        let changed = self.change.iter_mut().flat_map(|change| &mut change.files);
        let all = in_findings
            .chain(changed.flat_map(|file| file.old_path.iter_mut().chain([&mut file.path])))
            .chain(self.scripts.iter_mut().map(|(path, _)| path))
            .chain(skipped.map(|file| &mut file.path));
        all.for_each(|path| *path = rebased(path));

        let assets = std::mem::take(&mut self.assets).into_iter();
        self.assets.extend(assets.map(|(path, content_hash)| (rebased(&path), content_hash)));
        for exclusion in &mut self.excluded {
            if let Exclusion::Vendored(library) = exclusion {
                *library = rebased(library);
            }
        }
        let project = rebased("");
        let details = self.trace.iter_mut().map(|step| &mut step.detail);
        let limits = self.gate_failures.iter_mut().chain(&mut self.gate_warnings);
        let details = details.chain(limits.map(|note| &mut note.message));
        for text in self.notes.iter_mut().chain(&mut self.not_fixed).chain(details) {
            *text = format!("{project}: {text}");
        }
    }

    pub(crate) fn into_report(mut self, found: &Discovery, started: Instant) -> Report {
        self.not_reviewed.extend_from_slice(&found.unreadable);
        self.not_reviewed.sort_by(|a, b| a.path.cmp(&b.path));
        self.scripts.sort_by(|a, b| a.0.cmp(&b.0));
        self.findings.sort_by(|a, b| order(a).cmp(&order(b)));
        // A package that is named along with the package around it is reviewed in both.
        self.not_reviewed.dedup();
        self.scripts.dedup_by(|a, b| a.0 == b.0);
        self.findings.dedup_by(|a, b| order(a) == order(b));

        let summaries = || self.scripts.iter().map(|(_, summary)| summary);
        let stats = Stats {
            scripts: self.scripts.len() as u32,
            assets: self.assets.len() as u32,
            lines: summaries().map(|summary| summary.lines).sum(),
            excluded: self.excluded.len() as u32,
            suppressed: summaries().map(|summary| summary.suppressed).sum(),
            accepted: self.accepted as u32,
            fixed: self.fixed as u32,
            ms: started.elapsed().as_millis() as u32,
        };
        let hashes = self.scripts.iter().map(|(path, summary)| (path, &summary.content_hash));
        let texts = hashes.chain(&self.assets).filter_map(|(path, content_hash)| {
            Some(ReviewedText { path: path.clone(), content_hash: content_hash.clone()? })
        });
        let gate = gate::judge(&self);
        let has_problem =
            self.findings.iter().any(|it| it.severity != Severity::Praise && !it.accepted);
        Report {
            schema: SCHEMA_VERSION,
            root: found.base.to_string_lossy().into_owned(),
            verdict: gate::verdict(&gate, has_problem),
            has_problem,
            summary: wording::summary(&self),
            notes: wording::notes(&self, found.stray_scripts),
            texts: texts.collect(),
            reviewed: self.reviewed().map(String::from).collect(),
            findings: self.findings,
            improved: Vec::new(),
            change: self.change,
            gate,
            model: ModelReport::default(),
            not_reviewed: self.not_reviewed,
            stats,
            trace: self.trace,
        }
    }
}

fn order(finding: &Finding) -> impl Ord {
    let Finding { severity, path, line, column, rule, message, .. } = finding;
    (severity, path, line, column, rule, message)
}
