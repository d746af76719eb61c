//! All that is found out about a pull request before anything is posted.

use linesman_assistant::explain::explain;
use linesman_assistant::review::{ModelReview, ReviewedMembers};
use linesman_review::on_workers;
use linesman_schema::protocol::ReviewRequest;
use linesman_schema::{
    Change, ExplainRequest, Explanation, ModelUse, Proposal, Report, Result, RunOutcome, Settings,
    Verdict,
};
use linesman_secrets::masked;
use linesman_workspace::{WorkingTree, discover, proposed_files};

use crate::inline::{self, Placed};
use crate::record::Record;
use crate::{Job, commits};

pub(crate) struct Assessment {
    pub head: String,
    pub report: Report,
    pub placed: Vec<Placed>,
    /// None if no model was asked.
    pub members: Option<ReviewedMembers>,
    pub tests: Option<Result<Explanation>>,
    pub may_approve: bool,
}

pub(crate) fn run(job: &Job<'_>, earlier: &Record) -> Result<Assessment> {
    let (repository, proposal) = commits::prepare(job)?;
    let request = ReviewRequest {
        directory: proposal.repository.clone(),
        change: Some(Change::Proposed(proposal.clone())),
        model: job.request.model,
        no_cache: job.request.afresh,
        ..ReviewRequest::default()
    };
    let (report, members) = review(job, &request, earlier)?;
    let changed = repository.changed_files(&proposal)?;

    let tests = (!job.request.test_results.is_empty())
        .then(|| explain_tests(job, &report, (&request, &proposal)));
    let has_passed =
        |tests: &Result<Explanation>| tests.as_ref().is_ok_and(|it| it.outcome == RunOutcome::Ok);
    let may_approve = report.verdict == Verdict::Approve
        && report.change.as_ref().is_some_and(|change| change.approvable)
        && tests.as_ref().is_none_or(has_passed)
        && in_every_project(job, (&request, &proposal), |base, _| base.gate.approve)?;
    // They are posted from here, and so before the engine masks its response.
    let (report, tests) = masked((report, tests));
    let files_url = job.site.files_url(&proposal.head);
    let diff = inline::Diff { repository: &repository, proposal: &proposal, changed: &changed };
    let placed = inline::place(&report, &diff, job.site.kind, &files_url)?;
    Ok(Assessment { head: proposal.head, report, placed, members, tests, may_approve })
}

fn review(
    job: &Job<'_>,
    request: &ReviewRequest,
    earlier: &Record,
) -> Result<(Report, Option<ReviewedMembers>)> {
    let choice = if request.model == ModelUse::Off { None } else { job.profile.choice()? };
    let Some(choice) = choice else {
        return Ok((linesman_review::review(request, job.cancel, job.progress)?, None));
    };
    let intent = format!("{}\n\n{}", job.pull.title, job.pull.description);
    let known =
        if job.request.afresh { ReviewedMembers::default() } else { earlier.members.clone() };
    let model = ModelReview::new(choice)?.of_pull_request(intent, known);
    let (report, members) = model.run_and_recall(request, job.cancel, job.progress)?;
    Ok((report, Some(members)))
}

fn explain_tests(
    job: &Job<'_>,
    report: &Report,
    change: (&ReviewRequest, &Proposal),
) -> Result<Explanation> {
    // `explain` obeys the settings on disk, which are the pull request's own.
    let has_same_policy = |base: &Settings, on_disk: Option<Settings>| {
        on_disk.is_some_and(|it| it.model == base.model)
    };
    let no_model =
        job.request.model == ModelUse::Off || !in_every_project(job, change, has_same_policy)?;
    let is_one_project = std::path::Path::new(&report.root).join("Assets").is_dir();
    let files = report.change.iter().flat_map(|change| &change.files);
    let request = ExplainRequest {
        directory: job.request.directory.clone(),
        files: job.request.test_results.clone(),
        project: is_one_project.then(|| report.root.clone().into()),
        changed: is_one_project.then(|| files.map(|file| file.path.clone()).collect()),
        no_model,
        ..ExplainRequest::default()
    };
    explain(job.profile, &request, job.cancel, job.progress)
}

/// `holds` is given each project's settings on the base branch, and those on disk.
fn in_every_project(
    job: &Job<'_>,
    (request, proposal): (&ReviewRequest, &Proposal),
    holds: fn(&Settings, Option<Settings>) -> bool,
) -> Result<bool> {
    let cancel = job.cancel;
    on_workers(|| {
        for scope in discover(request, cancel)?.scopes {
            let root = &scope.root.path;
            let base =
                linesman_settings::load(proposed_files(proposal, &proposal.base, root)?.as_ref())?;
            if !holds(&base, linesman_settings::load(&WorkingTree::new(root)).ok()) {
                return Ok(false);
            }
        }
        Ok(true)
    })
}
