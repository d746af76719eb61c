//! Which commits a change is compared with.

use std::fs;

use linesman_schema::{Error, ErrorCode, Result};

use super::command::Git;

pub(super) struct Parents {
    /// None before the first commit, and several during a merge.
    pub commits: Vec<String>,
    pub in_words: String,
}

/// The parents that a commit made now would have.
pub(super) fn heads(git: &Git) -> Result<Parents> {
    let (is_born, said) =
        git.ask(&["rev-parse", "--git-path", "MERGE_HEAD", "--verify", "--quiet", "HEAD"])?;
    let Some((merge_file, head)) = said.rsplit_once('\n').filter(|_| is_born) else {
        return Ok(Parents { commits: Vec::new(), in_words: "an empty repository".to_owned() });
    };
    let merged = fs::read_to_string(git.top.join(merge_file));
    let merged = merged.unwrap_or_else(|_| git.merging().join("\n"));
    let is_id = |line: &&str| !line.is_empty() && line.bytes().all(|it| it.is_ascii_hexdigit());
    let merged: Vec<_> = merged.lines().filter(is_id).filter(|it| *it != head).collect();
    let mut in_words = format!("HEAD ({})", short(head));
    for commit in &merged {
        in_words += &format!(" and the commit being merged ({})", short(commit));
    }
    Ok(Parents { commits: [head].into_iter().chain(merged).map(String::from).collect(), in_words })
}

/// The commit where the current work parted from `base`, which the user calls `revision`.
pub(super) fn merge_base(git: &Git, base: &str, revision: &str) -> Result<Parents> {
    let heads = heads(git)?.commits;
    let mut arguments = vec!["merge-base", base];
    arguments.extend(heads.iter().map(String::as_str));
    if !heads.is_empty()
        && let (true, commit) = git.ask(&arguments)?
    {
        let in_words = format!("the merge base with {revision} ({})", short(&commit));
        return Ok(Parents { commits: vec![commit], in_words });
    }
    let error =
        Error::new(ErrorCode::Git, format!("HEAD and {revision} have no commit in common."));
    Err(error.with_hint(if is_shallow(git)? {
        DEEPEN
    } else {
        "Name the branch that it came from."
    }))
}

pub(super) fn given_base(git: &Git, merge_base: &str) -> Result<Parents> {
    let commit = commit_named(git, merge_base)?;
    Ok(Parents { in_words: format!("the merge base ({})", short(&commit)), commits: vec![commit] })
}

const DEEPEN: &str = "This clone is shallow. Run `git fetch --unshallow`, or clone with the whole \
                      history (`fetch-depth: 0` in GitHub Actions, `GIT_DEPTH: 0` in GitLab CI).";

pub(super) fn commit_named(git: &Git, revision: &str) -> Result<String> {
    // No revision starts with a dash, so none is ever taken for an option.
    if !revision.starts_with(['-', '^'])
        && !revision.contains('\0')
        && let Ok((true, commit)) =
            git.ask(&["rev-parse", "--verify", "--quiet", &format!("{revision}^{{commit}}")])
    {
        return Ok(commit);
    }
    let hint = "Name a branch, tag or commit. A remote's branch is written `origin/main`, and may \
                need fetching first.";
    let hint = if is_shallow(git)? { format!("{hint} {DEEPEN}") } else { hint.to_owned() };
    Err(Error::new(ErrorCode::Git, format!("Git knows no commit `{revision}`.")).with_hint(hint))
}

pub(super) fn is_shallow(git: &Git) -> Result<bool> {
    Ok(git.ask(&["rev-parse", "--is-shallow-repository"])?.1 == "true")
}

pub(super) fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}
