//! A second reviewer, who is asked after the rules: what it is told, and what it gives back.

use std::collections::HashMap;

use linesman_analysis::Analysis;
use linesman_schema::protocol::{Progress, ReviewRequest};
use linesman_schema::{
    AllowedModels, Cancel, Category, ContentHash, FileStatus, Finding, NotReviewed, Result,
    TraceStep,
};
use linesman_workspace::{Origin, WorkingTree, paths, read_text};

use crate::account::{Gap, Status};
use crate::coverage::Inclusion;
use crate::outcome::Outcome;
use crate::project::ProjectReview;
use crate::{OpenProject, baseline};

/// Is asked once for each project.
pub type Adviser<'a> = dyn Fn(&Brief<'_>) -> Result<Advice> + Sync + 'a;

pub struct Brief<'a> {
    pub open: &'a OpenProject,
    pub assignments: Vec<Assignment>,
    /// What the rules found, in the baseline or not.
    pub known: &'a [Finding],
    pub request: &'a ReviewRequest,
    pub cancel: &'a Cancel,
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

/// A script to review.
pub struct Assignment {
    pub path: String,
    pub categories: Vec<Category>,
    /// Only in a change, and not for a new script.
    pub before: Option<OldScript>,
}

pub struct OldScript {
    pub path: String,
    pub text: String,
}

#[derive(Default)]
pub struct Advice {
    pub findings: Vec<Finding>,
    /// For each script with findings.
    pub texts: HashMap<String, ContentHash>,
    /// The path of each finding that a comment silences.
    pub suppressed: Vec<String>,
    pub not_reviewed: Vec<NotReviewed>,
    pub notes: Vec<String>,
    pub trace: Vec<TraceStep>,
}

/// What the rules leave behind for the adviser.
pub(crate) struct Checked {
    pub project: Analysis,
    pub findings: Vec<Finding>,
}

pub(crate) fn consult(
    adviser: &Adviser<'_>,
    review: &ProjectReview<'_>,
    checked: Checked,
    outcome: &mut Outcome,
) -> Result<()> {
    let mut open = OpenProject::of(review, checked.project);
    // A restriction holds from the moment that it is saved, or proposed.
    let newer = if review.is_staged() {
        Some(linesman_settings::load(&WorkingTree::new(&open.root.path))?)
    } else if review.has_base_branch() {
        Some(linesman_settings::load(review.source.as_ref())?)
    } else {
        None
    };
    if let Some(newer) = newer {
        let policy = &mut open.settings.model;
        policy.allow = AllowedModels::max(policy.allow, newer.model.allow);
        policy.never_send.extend(newer.model.never_send);
    }
    let scripts = outcome.account.with_status(&Status::Checked).filter(|it| paths::is_script(it));
    let scripts = scripts.filter_map(|path| assignment(review, path, outcome));
    let advice = adviser(&Brief {
        open: &open,
        assignments: scripts.collect(),
        known: &checked.findings,
        request: review.job.request,
        cancel: review.job.cancel,
        progress: review.job.progress,
    })?;

    let change = outcome.change.clone();
    let mut own = Outcome { findings: advice.findings, change, ..Outcome::default() };
    baseline::apply(review, &mut own)?;
    outcome.findings.extend(own.findings);
    outcome.accepted += own.accepted;
    for (path, script) in &mut outcome.account.files {
        script.content_hash = advice.texts.get(path).cloned().or(script.content_hash.take());
        script.suppressed += advice.suppressed.iter().filter(|it| *it == path).count() as u32;
    }
    for NotReviewed { path, reason } in advice.not_reviewed {
        outcome.account.add_gap(&path, Gap::Unread(reason));
    }
    outcome.notes.extend(advice.notes);
    outcome.trace.extend(advice.trace);
    Ok(())
}

/// None for a script that a change only affects.
fn assignment(review: &ProjectReview<'_>, path: &str, outcome: &Outcome) -> Option<Assignment> {
    let mut before = None;
    if let Some(change) = &outcome.change {
        let file = change.files.iter().find(|file| file.path == path)?;
        let old = review.comparison.as_ref()?.olds.first();
        before = old.filter(|_| file.status != FileStatus::Added).and_then(|old| {
            let path = file.old_path.as_ref().unwrap_or(&file.path).clone();
            Some(OldScript { text: read_text(old.source.as_ref(), &path).ok()?, path })
        });
    }
    let is_named = review.coverage.of(path, &Origin::by_place(path)) == Inclusion::Named;
    let is_named = is_named && outcome.change.is_none();
    let categories = review.job.selection.categories(&review.settings, is_named);
    (!categories.is_empty()).then(|| Assignment { path: path.to_owned(), categories, before })
}
