//! The requests that change a baseline.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use linesman_schema::protocol::{Progress, ReviewRequest};
use linesman_schema::{
    BaselineAction, BaselineEntry, BaselineFile, BaselineUpdate, Cancel, Change, Error, ErrorCode,
    Result, SCHEMA_VERSION,
};
use linesman_workspace::baseline::{Draft, FILE_NAME};
use linesman_workspace::{Discovery, Scope, WorkingTree, discover, paths};

use super::matching::shapes;
use super::record::record;
use crate::job::Job;
use crate::project::ProjectReview;
use crate::selection::Selection;
use crate::{on_workers, review};

/// For the project around `root`, or each one in it.
pub fn update_baseline(
    root: &Path,
    action: &BaselineAction,
    cancel: &Cancel,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<BaselineUpdate> {
    let root = paths::absolute(root)?;
    let request = &ReviewRequest { directory: root.clone(), ..ReviewRequest::default() };
    let job = Job { request, selection: Selection::new(request)?, cancel, progress };
    let found = on_workers(|| discover(request, cancel))?;
    let files = match action {
        BaselineAction::Record => on_workers(|| {
            let open = |scope| ProjectReview::new(&job, scope, &found.base, None);
            let projects = found.scopes.iter().map(open).collect::<Result<Vec<_>>>()?;
            projects.iter().map(record).collect()
        }),
        BaselineAction::Accept { findings } => {
            accept(&job, &found, findings.iter().map(|it| at(&root, it)))
        }
        BaselineAction::FindAndAccept { fingerprints, base } => {
            accept(&job, &found, find(&job, fingerprints, base.as_deref())?)
        }
        BaselineAction::Revoke { fingerprints } => revoke(&found, fingerprints),
    }?;
    Ok(BaselineUpdate { schema: SCHEMA_VERSION, files })
}

/// An entry with the place of its file on disk.
type Located = (PathBuf, BaselineEntry);

fn at(root: &Path, entry: &BaselineEntry) -> Located {
    (paths::resolve(root, &entry.path), entry.clone())
}

fn accept(
    job: &Job<'_>,
    found: &Discovery,
    entries: impl IntoIterator<Item = Located>,
) -> Result<Vec<BaselineFile>> {
    let (mut drafts, mut scripts) = (BTreeMap::new(), BTreeSet::new());
    for (file, entry) in entries {
        let root = &owner(found, &file)?.root.path;
        let draft = match drafts.entry(root) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(unopened) => unopened.insert(Draft::open(root)?),
        };
        draft.entries.push(BaselineEntry { path: paths::relative(root, &file), ..entry });
        scripts.extend((paths::is_script(&file) && file.is_file()).then_some(file));
    }
    let shapes = shapes_in(job, scripts)?;
    drafts.values_mut().for_each(|draft| draft.shapes.extend(shapes.iter().cloned()));
    drafts.into_values().map(Draft::save).collect()
}

/// An entry does not say where its code is, so the scripts are reviewed for that.
fn shapes_in(job: &Job<'_>, scripts: BTreeSet<PathBuf>) -> Result<Vec<(String, String)>> {
    let Some(directory) = scripts.first().and_then(|it| it.parent()).map(Path::to_owned) else {
        return Ok(Vec::new());
    };
    let (paths, select) = (Vec::from_iter(scripts), vec!["all".to_owned()]);
    let request =
        ReviewRequest { directory, paths, select, include_accepted: true, ..Default::default() };
    let report = review(&request, job.cancel, job.progress)?;
    Ok(shapes(&report.findings, &WorkingTree::new(report.root)))
}

/// The project whose review reports on `file`.
fn owner<'a>(found: &'a Discovery, file: &Path) -> Result<&'a Scope> {
    let closeness = |scope: &Scope| {
        let folders = scope.folders.iter().map(|folder| paths::resolve(&scope.root.path, folder));
        folders.filter(|folder| file.starts_with(folder)).map(|it| it.components().count()).max()
    };
    let nearest = found.scopes.iter().max_by_key(|scope| closeness(scope));
    nearest.filter(|scope| found.scopes.len() == 1 || closeness(scope).is_some()).ok_or_else(|| {
        Error::new(ErrorCode::BadRequest, format!("{} is in no project.", file.display()))
    })
}

/// Looks in the changes first: they are quick, and some findings exist nowhere else.
fn find(job: &Job<'_>, fingerprints: &[String], base: Option<&str>) -> Result<Vec<Located>> {
    let start = &job.request.directory;
    let (directory, named) = match start.parent().filter(|_| start.is_file()) {
        Some(folder) => (folder, vec![start.clone()]),
        None => (start.as_path(), Vec::new()),
    };
    let since_base = base.map(|revision| Some(Change::Base { revision: revision.to_owned() }));
    let changes = since_base.into_iter().chain([Some(Change::Staged), Some(Change::Changed), None]);
    let (mut missing, mut located) = (fingerprints.to_vec(), Vec::new());
    for change in changes {
        if missing.is_empty() {
            break;
        }
        let is_a_guess = matches!(change, Some(Change::Staged | Change::Changed));
        let request = ReviewRequest {
            directory: directory.to_owned(),
            paths: named.clone(),
            select: vec!["all".to_owned()],
            include_accepted: true,
            change,
            ..ReviewRequest::default()
        };
        let report = match review(&request, job.cancel, job.progress) {
            // The project may have neither git nor a snapshot.
            Err(error) if is_a_guess && error.code != ErrorCode::Cancelled => continue,
            report => report?,
        };
        let wanted = report.findings.iter().filter(|it| missing.contains(&it.fingerprint));
        located.extend(wanted.map(|finding| at(Path::new(&report.root), &finding.into())));
        missing.retain(|wanted| located.iter().all(|(_, entry)| entry.fingerprint != *wanted));
    }
    let Some(missing) = missing.first() else { return Ok(located) };
    let hint = "Copy it from a review of the code as it is now. If that review had --base or \
                named a file, give the same here.";
    let message = format!("No finding has the fingerprint `{missing}`.");
    Err(Error::new(ErrorCode::NotFound, message).with_hint(hint))
}

fn revoke(found: &Discovery, fingerprints: &[String]) -> Result<Vec<BaselineFile>> {
    let drafts = found.scopes.iter().map(|scope| Draft::open(&scope.root.path));
    let mut drafts = drafts.collect::<Result<Vec<_>>>()?;
    let holds =
        |draft: &Draft, wanted: &String| draft.entries.iter().any(|it| it.fingerprint == *wanted);
    if let Some(unknown) = fingerprints.iter().find(|&it| !drafts.iter().any(|d| holds(d, it))) {
        let message = format!("{FILE_NAME} has no finding with the fingerprint `{unknown}`.");
        return Err(Error::new(ErrorCode::NotFound, message)
            .with_hint("`linesman review --include-accepted` shows the accepted findings."));
    }
    drafts.retain(|draft| fingerprints.iter().any(|wanted| holds(draft, wanted)));
    for draft in &mut drafts {
        draft.entries.retain(|entry| !fingerprints.contains(&entry.fingerprint));
    }
    drafts.into_iter().map(Draft::save).collect()
}
