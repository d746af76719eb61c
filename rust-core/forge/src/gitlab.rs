//! GitLab: a thread for each comment, and then a note for the summary.

use std::cell::OnceCell;

use linesman_schema::{InlineComment, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::api::{Api, ForgeError, Result};
use crate::{
    Draft, Forge, History, MARKER, Posted, PullRequest, STATUS_NAME, SUMMARY_MARKER, State, Status,
    refused_comments,
};

pub(crate) struct Gitlab {
    api: Api,
    project: String,
    merge_request: String,
    user: OnceCell<u64>,
}

#[derive(Deserialize)]
struct MergeRequest {
    title: String,
    description: Option<String>,
    state: String,
    sha: String,
    target_branch: String,
    target_project_id: u64,
    /// Null once the fork is deleted.
    source_project_id: Option<u64>,
    source_branch: String,
    /// Those of the latest version of the diff.
    diff_refs: Option<DiffRefs>,
    /// After a push it is still the last commit's, until GitLab has made the next.
    head_pipeline: Option<Pipeline>,
    /// It is `preparing` until a new request has its first pipeline.
    detailed_merge_status: Option<String>,
}

pub(crate) struct Details {
    diff: DiffRefs,
    latest_pipeline: Option<Pipeline>,
    /// The one that a status would start.
    new_pipeline: Pipeline,
    is_preparing: bool,
}

#[derive(Default, Deserialize)]
struct DiffRefs {
    base_sha: String,
    start_sha: String,
    head_sha: String,
}

#[derive(Deserialize)]
struct Pipeline {
    /// None has GitLab make one.
    id: Option<u64>,
    project_id: u64,
    sha: String,
    r#ref: String,
    source: Option<String>,
}

#[derive(Deserialize)]
struct Commit {
    id: String,
    #[serde(default)]
    parent_ids: Vec<String>,
}

#[derive(Deserialize)]
struct User {
    id: u64,
}

#[derive(Deserialize)]
struct Discussion {
    id: String,
    notes: Vec<Note>,
}

#[derive(Deserialize)]
struct Note {
    id: u64,
    body: String,
    author: User,
}

impl Gitlab {
    pub(crate) fn new(api: Api, repository: &str, number: u64) -> Self {
        let project = format!("/projects/{}", repository.replace('/', "%2F"));
        let merge_request = format!("{project}/merge_requests/{number}");
        Self { api, project, merge_request, user: OnceCell::new() }
    }

    fn route(&self, rest: &str) -> String {
        format!("{}/{rest}", self.merge_request)
    }

    fn user(&self) -> Result<u64> {
        if let Some(known) = self.user.get() {
            return Ok(*known);
        }
        let User { id } = self.api.get("/user")?;
        Ok(*self.user.get_or_init(|| id))
    }

    /// Where the status goes. None while the project's own pipeline is still to come: one that a
    /// status starts would let the request be merged without it, and be outranked by it later.
    fn pipeline<'a>(&self, head: &str, details: &'a Details) -> Result<Option<&'a Pipeline>> {
        let Some(latest) = &details.latest_pipeline else {
            return Ok((!details.is_preparing).then_some(&details.new_pipeline));
        };
        // A merged result, or a merge train's, is a commit of its own.
        let is_merge =
            latest.r#ref.starts_with("refs/merge-requests/") && !latest.r#ref.ends_with("/head");
        let merges_head = || {
            let route =
                format!("/projects/{}/repository/commits/{}", latest.project_id, latest.sha);
            self.api.get(&route).map(|it: Commit| it.parent_ids.iter().any(|it| it == head))
        };
        if latest.sha == head || is_merge && merges_head()? {
            return Ok(Some(latest));
        }
        Ok((latest.source.as_deref() == Some("external")).then_some(&details.new_pipeline))
    }

    /// The REST API cannot request changes: the status and the open threads hold a merge up.
    fn set_approval(&self, pull: &PullRequest, approves: bool) -> Result<()> {
        let (approvals, user): (Value, _) = (self.api.get(&self.route("approvals"))?, self.user()?);
        let mut approvers = approvals["approved_by"].as_array().into_iter().flatten();
        match (approves, approvers.any(|it| it["user"]["id"] == user)) {
            (true, false) => self.api.post(&self.route("approve"), &json!({"sha": pull.head})),
            (false, true) => self.api.post(&self.route("unapprove"), &json!({})),
            _ => Ok(()),
        }
    }
}

impl Forge for Gitlab {
    fn pull_request(&self) -> Result<PullRequest> {
        let request: MergeRequest = self.api.get(&self.merge_request)?;
        let (head, is_open) = (request.sha, request.state == "opened");
        let diff = request.diff_refs.unwrap_or_default();
        if is_open && diff.head_sha != head {
            return Err(ForgeError::transient("GitLab is still preparing the diff.".into()));
        }
        let new_pipeline = Pipeline {
            id: None,
            project_id: request.source_project_id.unwrap_or(request.target_project_id),
            sha: head.clone(),
            r#ref: request.source_branch,
            source: None,
        };
        let is_preparing = request.detailed_merge_status.is_some_and(|it| it == "preparing");
        Ok(PullRequest {
            title: request.title,
            description: request.description.unwrap_or_default(),
            is_open,
            head,
            base_branch: request.target_branch,
            gitlab: Some(Details {
                diff,
                latest_pipeline: request.head_pipeline,
                new_pipeline,
                is_preparing,
            }),
        })
    }

    fn merge_base(&self, pull: &PullRequest, base: &str) -> Result<String> {
        if let Some(details) = &pull.gitlab {
            return Ok(details.diff.base_sha.clone());
        }
        let route =
            format!("{}/repository/merge_base?refs[]={base}&refs[]={}", self.project, pull.head);
        Ok(self.api.get::<Commit>(&route)?.id)
    }

    fn history(&self) -> Result<History> {
        let (user, mut history) = (self.user()?, History::default());
        for Discussion { id, notes } in self.api.list(&self.route("discussions"))? {
            let is_ours = |note: &Note| note.author.id == user && note.body.starts_with(MARKER);
            match notes.into_iter().next().filter(is_ours) {
                Some(Note { id, body, .. }) if body.starts_with(SUMMARY_MARKER) => {
                    history.summary.get_or_insert(Posted { id: id.to_string(), body });
                }
                Some(Note { body, .. }) => history.comments.push(Posted { id, body }),
                None => {}
            }
        }
        Ok(history)
    }

    fn publish(&self, pull: &PullRequest, history: &History, draft: &Draft) -> Result<Vec<String>> {
        let (mut refused, mut notes) = (Vec::new(), Vec::new());
        for (at, comment) in draft.comments.iter().enumerate() {
            match self.api.post(&self.route("discussions"), &thread(comment, &details(pull).diff)) {
                Err(error) if error.status == Some(400) => {
                    notes.extend(refused.is_empty().then(|| refused_comments(&error)));
                    refused.push(at);
                }
                posted => posted?,
            }
        }
        let mut optional = |what: &str, result: Result<()>| match result {
            Err(error) if error.is_refusal() => {
                notes.push(format!("{what} {error}"));
                Ok(())
            }
            result => result,
        };
        for id in &draft.settled {
            let resolved =
                self.api.put(&self.route(&format!("discussions/{id}")), &json!({"resolved": true}));
            optional("A thread stays open.", resolved)?;
        }
        let body = (draft.summary)(&refused);
        match &history.summary {
            None => self.api.post(&self.route("notes"), &json!({"body": body}))?,
            Some(old) if old.differs_from(&body) => {
                self.api.put(&self.route(&format!("notes/{}", old.id)), &json!({"body": body}))?;
            }
            Some(_) => {}
        }
        let approves = draft.verdict == Some(Verdict::Approve);
        optional("The approval is as it was.", self.set_approval(pull, approves))?;
        Ok(notes)
    }

    fn set_status(&self, pull: &PullRequest, status: &Status) -> Result<bool> {
        // With no merge request, the job that has asked is the gate.
        let Some(details) = &pull.gitlab else { return Ok(true) };
        let Some(Pipeline { id, project_id, sha, r#ref, .. }) =
            self.pipeline(&pull.head, details)?
        else {
            return Ok(false);
        };
        let Status { state, description, url } = status;
        let state = if *state == State::Passed { "success" } else { "failed" };
        let latest: Vec<Value> =
            self.api.list(&format!("/projects/{project_id}/repository/commits/{sha}/statuses"))?;
        let is_same = |it: &Value| {
            (it["name"] == STATUS_NAME
                && it["status"] == state
                && it["description"] == *description)
                && id.is_none_or(|id| it["pipeline_id"] == id)
        };
        if latest.iter().any(is_same) {
            return Ok(true);
        }
        let mut status = json!({
            "state": state,
            "name": STATUS_NAME,
            "description": description,
            "target_url": url,
            "ref": r#ref,
        });
        if let Some(id) = id {
            status["pipeline_id"] = json!(id);
        }
        self.api.post(&format!("/projects/{project_id}/statuses/{sha}"), &status).map(|()| true)
    }
}

fn details(pull: &PullRequest) -> &Details {
    pull.gitlab.as_ref().expect("it came from GitLab")
}

/// A thread is on one line. Its suggestion reaches up from there.
fn thread(comment: &InlineComment, diff: &DiffRefs) -> Value {
    let mut position = json!({
        "position_type": "text",
        "base_sha": diff.base_sha,
        "start_sha": diff.start_sha,
        "head_sha": diff.head_sha,
        "old_path": comment.old_path,
        "new_path": comment.path,
        "new_line": comment.end_line,
    });
    if let Some(line) = comment.old_end_line {
        position["old_line"] = json!(line);
    }
    json!({"body": comment.body, "position": position})
}
