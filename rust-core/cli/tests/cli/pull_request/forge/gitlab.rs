//! GitLab's rules, from its documentation.

use serde_json::{Value, json};

use super::{Call, JOB_TOKEN, Post, REPOSITORY, REVIEWER, Reply, State, TOKEN, git, text};
use crate::Game;

const PROJECT: u64 = 42;
const PIPELINE: u64 = 900;

pub(super) fn answer(call: &Call, state: &mut State, origin: &Game) -> Reply {
    let route: Vec<_> = call.path.strip_prefix("/api/v4/").unwrap().split('/').collect();
    let (method, body) = (call.method.as_str(), &call.body);
    let may_job_read = matches!((method, &route[..]), ("GET", [_, _, "merge_requests", _]));
    if call.header("private-token") != TOKEN
        && !(may_job_read && call.header("job-token") == JOB_TOKEN)
    {
        return Reply::error(401, "401 Unauthorized");
    }
    if state.is_read_only && method != "GET" {
        return Reply::new(403, json!({"error": "insufficient_scope"}));
    }
    assert!(!text(&body["body"]).lines().any(|line| line.starts_with("/m")), "a quick action");
    let names = [PROJECT.to_string(), REPOSITORY.replace('/', "%2F")];
    let route = match &route[..] {
        ["user"] => return Reply::new(200, json!({ "id": REVIEWER })),
        ["projects", project, rest @ ..] if names.iter().any(|it| it == project) => rest,
        _ => return Reply::error(404, "404 Project Not Found"),
    };
    match (method, route) {
        ("GET", ["repository", "commits", sha, "statuses"]) => {
            let latest = state.statuses.iter().rfind(|[commit, ..]| commit == sha);
            call.page(Vec::from_iter(latest.map(|[_, status, description]| {
                json!({"name": "linesman", "status": status, "description": description, "pipeline_id": PIPELINE})
            })))
        }
        ("GET", ["repository", "commits", sha]) => {
            let parents = origin.git_says(&["log", "-1", "--format=%P", sha]);
            Reply::new(200, json!({"id": sha, "parent_ids": Vec::from_iter(parents.split(' '))}))
        }
        // Of the repeated parameter, the query keeps the last.
        ("GET", ["repository", "merge_base"]) => {
            Reply::new(200, json!({"id": git::merge_base(origin, &call.query["refs[]"])}))
        }
        ("POST", ["statuses", sha]) => {
            let status = text(&body["state"]);
            assert!(["pending", "running", "success", "failed", "canceled"].contains(&&*status));
            let is_external = state
                .pipeline
                .as_ref()
                .is_some_and(|it| it.is_null() || it["source"] == "external");
            assert!(body["name"] == "linesman" && (body["pipeline_id"] == PIPELINE) != is_external);
            state.links.push(text(&body["target_url"]));
            state.statuses.push([sha.to_string(), status, text(&body["description"])]);
            Reply::new(201, json!({}))
        }
        (_, ["merge_requests", number, rest @ ..])
            if let Ok(number) = number.parse()
                && state.pulls.contains_key(&number) =>
        {
            merge_request(call, (number, rest), state, origin)
        }
        _ => Reply::error(404, "404 Not found"),
    }
}

fn merge_request(
    call: &Call,
    (number, route): (u64, &[&str]),
    state: &mut State,
    origin: &Game,
) -> Reply {
    let (pull, body) = (state.pulls[&number].clone(), &call.body);
    let diff_refs = || {
        let (base, start) =
            (git::merge_base(origin, &pull.head), origin.git_says(&["rev-parse", "main"]));
        json!({"base_sha": base, "start_sha": start, "head_sha": pull.head})
    };
    let post = Post {
        pull: number,
        author: REVIEWER,
        body: text(&body["body"]).trim().into(),
        ..Post::default()
    };
    let id = |id: &str| id.trim_start_matches('d').parse::<usize>().unwrap();
    match (call.method.as_str(), route) {
        ("GET", []) => {
            let pipeline = json!({"id": PIPELINE, "project_id": PROJECT, "sha": pull.head, "ref": format!("refs/merge-requests/{number}/head")});
            let request = json!({
                "title": "Make doors open", "description": "They were stuck.", "sha": pull.head,
                "state": if pull.is_open { "opened" } else { "merged" },
                "source_branch": "topic", "source_project_id": PROJECT,
                "target_branch": "main", "target_project_id": PROJECT,
                "diff_refs": diff_refs(), "head_pipeline": state.pipeline.clone().unwrap_or(pipeline),
            });
            return Reply::new(200, request);
        }
        ("GET", ["discussions"]) => {
            let discussions = state.posts_on(number).map(|(id, post)| {
                let note = json!({"id": id, "body": post.body, "author": {"id": post.author}});
                json!({"id": format!("d{id}"), "notes": [note]})
            });
            return call.page(discussions.collect());
        }
        ("GET", ["approvals"]) => {
            let by = state.approved.get(&number).map(|_| json!({"user": {"id": REVIEWER}}));
            return Reply::new(200, json!({"approved_by": Vec::from_iter(by)}));
        }
        ("POST", ["discussions"]) => {
            let position = &body["position"];
            let has_refs =
                diff_refs().as_object().unwrap().iter().all(|(key, sha)| position[key] == *sha);
            if !has_refs || !is_in_diff(position, state, origin) {
                return Reply::error(
                    400,
                    "400 Bad request - Note {:line_code=>[\"must be a valid line code\"]}",
                );
            }
            let last = position["new_line"].as_u64().unwrap();
            let above = post
                .body
                .split_once("```suggestion:-")
                .map(|it| it.1.split_once("+0\n").unwrap().0);
            let lines = (last - above.map_or(0, |it| it.parse::<u64>().unwrap()), last);
            state.posts.push(Post { path: Some(text(&position["new_path"])), lines, ..post });
        }
        ("POST", ["notes"]) => state.posts.push(post),
        ("PUT", ["notes", note]) => state.posts[id(note)].body = post.body,
        ("PUT", ["discussions", thread]) if body["resolved"] == true => {
            state.posts[id(thread)].state = "resolved".into();
        }
        ("POST", ["approve"]) if body["sha"] != pull.head => {
            return Reply::error(409, "SHA does not match");
        }
        ("POST", ["approve"]) if pull.author == REVIEWER || !state.approved.insert(number) => {
            return Reply::error(401, "401 Unauthorized");
        }
        ("POST", ["approve"]) => {}
        ("POST", ["unapprove"]) if state.approved.remove(&number) => {}
        _ => return Reply::error(404, "404 Not found"),
    }
    Reply::new(201, json!({}))
}

/// An added line has a new number only, and an unchanged one both.
fn is_in_diff(position: &Value, state: &State, origin: &Game) -> bool {
    let [head, old_path, path] = ["head_sha", "old_path", "new_path"].map(|it| text(&position[it]));
    let line = (position["old_line"].as_u64(), position["new_line"].as_u64());
    position["position_type"] == "text"
        && !state.collapsed.contains(&path.as_str())
        && git::hunks(origin, &head, Some(&old_path), &path).concat().contains(&line)
}
