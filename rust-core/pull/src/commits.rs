//! A clone that has the pull request's head, its base branch and their merge base.

use linesman_forge::{LfsObject, download_lfs};
use linesman_schema::protocol::Progress;
use linesman_schema::{ErrorCode, Proposal, Result};
use linesman_workspace::{LfsPointer, Remote, Repository, unwritable};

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
    let proposal = Proposal { repository: repository.top().to_owned(), head, merge_base, base };
    // The review lists whatever is still missing, and then approves nothing.
    if let Err(error) = fetch_files(job, repository, remote, &proposal) {
        job.cancel.check()?;
        tracing::warn!(%error, "some files were not fetched");
    }
    Ok(proposal)
}

fn fetch_files(
    job: &Job<'_>,
    repository: &Repository,
    remote: &Remote,
    proposal: &Proposal,
) -> Result<()> {
    let (pointers, store) = (repository.fetch_files(remote, proposal)?, repository.lfs_store()?);
    let objects =
        Vec::from_iter(pointers.into_iter().map(|it| LfsObject { oid: it.oid, size: it.size }));
    download_lfs(job.site, &objects, job.cancel, |LfsObject { oid, size }, content| {
        let added = store.add(&LfsPointer { oid: oid.clone(), size: *size }, content);
        added.map_err(|error| unwritable(repository.top(), &error))
    })
}
