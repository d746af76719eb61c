//! GitHub. The first review's body is the summary, so one request posts all of it or nothing.

use std::cell::OnceCell;

use linesman_schema::{InlineComment, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::api::{Api, ForgeError, Result};
use crate::{
    Draft, Forge, History, MARKER, Posted, PullRequest, STATUS_NAME, SUMMARY_MARKER, State, Status,
    refused_comments,
};

const COMMENT: &str = "COMMENT";

pub(crate) struct Github {
    api: Api,
    repository: String,
    pull: String,
    /// Our account. An app's token, such as that of Actions, may not ask.
    user: OnceCell<Option<u64>>,
}

#[derive(Deserialize)]
struct Pull {
    title: String,
    body: Option<String>,
    state: String,
    head: Branch,
    base: Branch,
}

#[derive(Deserialize)]
struct Branch {
    r#ref: String,
    sha: String,
}

#[derive(Clone, Deserialize)]
struct User {
    id: u64,
    r#type: String,
}

/// Or an inline comment, which has no state.
#[derive(Clone, Deserialize)]
pub(crate) struct Review {
    id: u64,
    user: Option<User>,
    body: String,
    #[serde(default)]
    state: String,
    commit_id: Option<String>,
}

impl Review {
    fn verdict(&self) -> Option<Verdict> {
        match self.state.as_str() {
            "APPROVED" => Some(Verdict::Approve),
            "CHANGES_REQUESTED" => Some(Verdict::RequestChanges),
            _ => None,
        }
    }

    fn is_dismissed(&self) -> bool {
        self.state == "DISMISSED"
    }

    fn posted(&self) -> Posted {
        Posted { id: self.id.to_string(), body: self.body.clone() }
    }
}

impl Github {
    pub(crate) fn new(api: Api, repository: &str, number: u64) -> Self {
        let repository = format!("/repos/{repository}");
        Self {
            api,
            pull: format!("{repository}/pulls/{number}"),
            repository,
            user: OnceCell::new(),
        }
    }

    fn user(&self) -> Result<Option<u64>> {
        if let Some(known) = self.user.get() {
            return Ok(*known);
        }
        let user = match self.api.get::<User>("/user") {
            Err(error) if error.is_forbidden() => None,
            user => Some(user?.id),
        };
        Ok(*self.user.get_or_init(|| user))
    }

    fn ours(&self, list: &str) -> Result<Vec<Review>> {
        let user = self.user()?;
        let is_us = |author: &User| user.map_or(author.r#type == "Bot", |id| id == author.id);
        let mut all: Vec<Review> = self.api.list(&format!("{}/{list}", self.pull))?;
        all.retain(|it| it.body.starts_with(MARKER) && it.user.as_ref().is_some_and(is_us));
        Ok(all)
    }
}

impl Forge for Github {
    fn pull_request(&self) -> Result<PullRequest> {
        let pull: Pull = self.api.get(&self.pull)?;
        Ok(PullRequest {
            title: pull.title,
            description: pull.body.unwrap_or_default(),
            is_open: pull.state == "open",
            head: pull.head.sha,
            base_branch: pull.base.r#ref,
            gitlab: None,
        })
    }

    fn merge_base(&self, pull: &PullRequest, base: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Comparison {
            merge_base_commit: Commit,
        }
        #[derive(Deserialize)]
        struct Commit {
            sha: String,
        }
        // Only the first page carries the files.
        let route = format!("{}/compare/{base}...{}?per_page=1&page=2", self.repository, pull.head);
        Ok(self.api.get::<Comparison>(&route)?.merge_base_commit.sha)
    }

    fn history(&self) -> Result<History> {
        let reviews = self.ours("reviews")?;
        Ok(History {
            summary: reviews
                .iter()
                .find(|it| it.body.starts_with(SUMMARY_MARKER))
                .map(Review::posted),
            comments: self.ours("comments")?.iter().map(Review::posted).collect(),
            latest_verdict: reviews
                .into_iter()
                .rfind(|it| it.verdict().is_some() || it.is_dismissed()),
        })
    }

    fn publish(&self, pull: &PullRequest, history: &History, draft: &Draft) -> Result<Vec<String>> {
        let latest = history.latest_verdict.as_ref();
        let standing = latest.and_then(Review::verdict);
        let verdict = draft.verdict.or(standing.filter(|it| *it == Verdict::RequestChanges));
        let was_overruled =
            latest.is_some_and(|it| it.is_dismissed() && it.commit_id.as_ref() == Some(&pull.head));
        let mut event = match verdict {
            _ if verdict == standing || was_overruled => COMMENT,
            Some(Verdict::Approve) => "APPROVE",
            Some(Verdict::RequestChanges) => "REQUEST_CHANGES",
            Some(Verdict::Comment) | None => COMMENT,
        };
        let (mut refused, mut notes) = (Vec::new(), Vec::new());
        loop {
            let left = (0..).zip(draft.comments).filter(|(at, _)| !refused.contains(at));
            let (indexes, comments): (Vec<_>, Vec<_>) =
                left.map(|(at, it)| (at, inline(it))).unzip();
            let body = match history.summary {
                None => (draft.summary)(&refused),
                Some(_) if comments.is_empty() && event == COMMENT => break,
                Some(_) => draft.follow_up.to_owned(),
            };
            let review =
                json!({"commit_id": pull.head, "event": event, "body": body, "comments": comments});
            match self.api.post(&format!("{}/reviews", self.pull), &review) {
                Ok(()) => break,
                Err(error) if event != COMMENT && forbids_verdict(&error) => {
                    notes.push(format!("The review is only a comment. {error}"));
                    event = COMMENT;
                }
                Err(error) if error.status == Some(422) && !indexes.is_empty() => {
                    notes.extend(refused.is_empty().then(|| refused_comments(&error)));
                    refused.extend(likeliest_refused(indexes, draft.comments));
                }
                Err(error) => return Err(error),
            }
        }
        if let Some(summary) = &history.summary
            && let body = (draft.summary)(&refused)
            && summary.differs_from(&body)
        {
            self.api
                .put(&format!("{}/reviews/{}", self.pull, summary.id), &json!({"body": body}))?;
        }
        // A comment leaves an earlier verdict in force.
        if let Some(old) =
            latest.filter(|_| standing.is_some() && standing != verdict && event == COMMENT)
        {
            let route = format!("{}/reviews/{}/dismissals", self.pull, old.id);
            match self.api.put(&route, &json!({"message": "A later review replaces this one."})) {
                Err(error) if error.is_refusal() => {
                    notes.push(format!("Someone has to dismiss the earlier review. {error}"));
                }
                dismissed => dismissed?,
            }
        }
        Ok(notes)
    }

    fn set_status(&self, pull: &PullRequest, status: &Status) -> Result<bool> {
        let Status { state, description, url } = status;
        let state = match state {
            State::Passed => "success",
            State::Failed => "failure",
            State::Broken => "error",
        };
        let newest_first: Vec<Value> =
            self.api.list(&format!("{}/commits/{}/statuses", self.repository, pull.head))?;
        let ours = newest_first.iter().find(|it| it["context"] == STATUS_NAME);
        if ours.is_some_and(|it| it["state"] == state && it["description"] == *description) {
            return Ok(true);
        }
        let status = json!({"state": state, "context": STATUS_NAME, "description": description, "target_url": url});
        self.api
            .post(&format!("{}/statuses/{}", self.repository, pull.head), &status)
            .map(|()| true)
    }
}

fn inline(comment: &InlineComment) -> Value {
    let InlineComment { path, line, end_line, body, .. } = comment;
    let mut json = json!({"path": path, "line": end_line, "side": "RIGHT", "body": body});
    if line < end_line {
        json["start_line"] = json!(line);
        json["start_side"] = json!("RIGHT");
    }
    json
}

/// On one's own pull request, or where Actions may not approve.
fn forbids_verdict(error: &ForgeError) -> bool {
    let words = ["own pull request", "not permitted to approve"];
    error.status == Some(422) && words.iter().any(|it| error.to_string().contains(it))
}

/// One comment fails a whole review, and GitHub does not say which. It shows no diff of a large
/// scene, so the comments on assets go first.
fn likeliest_refused(indexes: Vec<usize>, comments: &[InlineComment]) -> Vec<usize> {
    let on_assets = indexes.iter().copied().filter(|&at| !comments[at].path.ends_with(".cs"));
    Some(Vec::from_iter(on_assets)).filter(|it| !it.is_empty()).unwrap_or(indexes)
}
