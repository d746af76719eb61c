//! A clone that has the pull request's head, its base branch and their merge base.

use linesman_schema::protocol::Progress;
use linesman_schema::{ErrorCode, Proposal, Result};
use linesman_workspace::{Remote, Repository};

use crate::Job;

pub(crate) fn prepare(job: &Job<'_>) -> Result<(Repository, Proposal)> {
    (job.progress)(Progress::new("Fetching commits", 0, 0));
    let folder = &job.request.directory;
    let remote = &Remote {
        url: job.site.git_url(),
        authorization: job.site.git_authorization(),
        certificates: job.site.certificates.clone(),
    };
    if !job.request.owns_directory {
        let repository = Repository::around(folder)?;
        return fetch(job, &repository, remote).map(|proposal| (repository, proposal));
    }
    let check_out = || {
        let repository = Repository::own(folder)?;
        let proposal = fetch(job, &repository, remote)?;
        repository.check_out(&proposal).map(|()| (repository, proposal))
    };
    check_out().or_else(|error: linesman_schema::Error| {
        if error.code != ErrorCode::Git {
            return Err(error);
        }
        // A git that was killed leaves its locks behind.
        tracing::warn!(%error, "cloning again");
        _ = std::fs::remove_dir_all(folder);
        check_out()
    })
}

fn fetch(job: &Job<'_>, repository: &Repository, remote: &Remote) -> Result<Proposal> {
    let (head, base) = (job.pull.head.clone(), repository.tip(remote, &job.pull.base_branch)?);
    let known = match job.candidate.and_then(|it| it.parent.clone()) {
        // Three commits are far less to fetch than the history of a game's art.
        None if repository.is_shallow()? => match job.forge.merge_base(&job.pull, &base) {
            // GitLab's job token may not ask.
            Err(error) if error.is_refusal() && !job.site.has_account() => None,
            merge_base => Some(merge_base?),
        },
        parent => parent,
    };
    let commits = Vec::from_iter([&*head, &*base].into_iter().chain(known.as_deref()));
    repository.fetch(remote, &commits)?;
    if known.is_none() && repository.is_shallow()? {
        repository.unshallow(remote, &commits)?;
    }
    let merge_base = known.map_or_else(|| repository.merge_base(&base, &head), Ok)?;
    Ok(Proposal { repository: repository.top().to_owned(), head, merge_base, base })
}
