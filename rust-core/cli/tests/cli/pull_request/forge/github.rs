//! GitHub's rules, beyond those that its description can state.

use serde_json::{Value, json};

use super::openapi::Operation;
use super::{Call, Post, REPOSITORY, REVIEWER, Reply, State, TOKEN, git, text};
use crate::Game;

const MAX_BODY: usize = 65_536;

pub(super) fn answer(call: &Call, state: &mut State, origin: &Game) -> Reply {
    let path = call.path.strip_prefix("/api/v3").unwrap();
    let operation = Operation::of(call, path);
    assert!(!call.header("user-agent").is_empty());
    assert_eq!(call.header("x-github-api-version"), "2022-11-28");
    if call.header("authorization") != format!("Bearer {TOKEN}") {
        return Reply::error(401, "Bad credentials");
    }
    if state.is_read_only && call.method != "GET" || state.is_app && path == "/user" {
        return Reply::error(403, "Resource not accessible by integration");
    }
    if path == "/user" {
        return Reply::new(200, operation.example(&[("/id", json!(REVIEWER))]));
    }
    let route = path.strip_prefix(&format!("/repos/{REPOSITORY}/")).unwrap_or("/");
    let route: Vec<_> = route.split('/').collect();
    let (body, number) = (&call.body, route[1].parse().unwrap_or_default());
    if route[0].is_empty() || route[0] == "pulls" && !state.pulls.contains_key(&number) {
        return Reply::error(404, "Not Found");
    }
    if text(&body["body"]).chars().count() > MAX_BODY {
        return invalid("Body is too long (maximum is 65536 characters)");
    }
    let listed = |(id, post): (usize, &Post)| {
        let kind = if state.is_app && post.author == REVIEWER { "Bot" } else { "User" };
        let mut values = vec![
            ("/id", json!(id)),
            ("/body", json!(post.body)),
            ("/user/id", json!(post.author)),
            ("/user/type", json!(kind)),
            ("/commit_id", json!(post.commit)),
        ];
        values.extend(post.path.is_none().then(|| ("/state", json!(post.state))));
        operation.example(&values)
    };
    match operation.id() {
        "pulls/get" => {
            let pull = &state.pulls[&number];
            let values = [
                ("/title", json!("Make doors open")),
                ("/body", json!("They were stuck.")),
                ("/state", json!(if pull.is_open { "open" } else { "closed" })),
                ("/head/sha", json!(pull.head)),
                ("/base/ref", json!("main")),
            ];
            return Reply::new(200, operation.example(&values));
        }
        "repos/compare-commits-with-basehead" => {
            let base = git::merge_base(origin, route[1].split_once("...").unwrap().1);
            return Reply::new(200, operation.example(&[("/merge_base_commit/sha", json!(base))]));
        }
        id @ ("pulls/list-reviews" | "pulls/list-review-comments") => {
            let posts = state.posts_on(number);
            let posts = posts.filter(|(_, it)| it.path.is_none() == (id == "pulls/list-reviews"));
            return call.page(posts.map(listed).collect());
        }
        "repos/list-commit-statuses-for-ref" => {
            let statuses = state.statuses.iter().rev().filter(|[commit, ..]| commit == route[1]);
            let statuses = statuses.map(|[_, state, description]| {
                let context = ("/context", json!("linesman"));
                operation.example(&[
                    context,
                    ("/state", json!(state)),
                    ("/description", json!(description)),
                ])
            });
            return call.page(statuses.collect());
        }
        "pulls/create-review" => return review(body, number, state, origin),
        "pulls/update-review" => {
            state.posts[route[3].parse::<usize>().unwrap()].body =
                text(&body["body"]).trim().into();
        }
        "pulls/dismiss-review" => {
            let review = &mut state.posts[route[3].parse::<usize>().unwrap()];
            assert!(["APPROVED", "CHANGES_REQUESTED"].contains(&review.state.as_str()));
            review.state = "DISMISSED".into();
        }
        "repos/create-commit-status" => {
            assert!(text(&body["description"]).len() <= 140 && body["context"] == "linesman");
            state.links.push(text(&body["target_url"]));
            state.statuses.push([
                route[1].into(),
                text(&body["state"]),
                text(&body["description"]),
            ]);
        }
        other => panic!("{other} is not expected"),
    }
    Reply::new(200, json!({}))
}

fn review(body: &Value, pull: u64, state: &mut State, origin: &Game) -> Reply {
    let commit = text(&body["commit_id"]);
    let verdict = match body["event"].as_str().expect("a review that is not left pending") {
        "APPROVE" => "APPROVED",
        "REQUEST_CHANGES" => "CHANGES_REQUESTED",
        _ => "COMMENTED",
    };
    assert!(!commit.is_empty() && !text(&body["body"]).is_empty());
    if verdict != "COMMENTED" && state.pulls[&pull].author == REVIEWER {
        return invalid("Review Can not request changes on your own pull request");
    }
    let post = |json: &Value| {
        let body = text(&json["body"]).trim().into();
        Post { pull, author: REVIEWER, body, commit: commit.clone(), ..Post::default() }
    };
    let mut posts = vec![Post { state: verdict.into(), ..post(body) }];
    for comment in body["comments"].as_array().unwrap() {
        let (path, last) = (text(&comment["path"]), comment["line"].as_u64().unwrap());
        let first =
            comment["start_line"].as_u64().inspect(|first| assert!(*first < last)).unwrap_or(last);
        assert_eq!(comment["side"], "RIGHT");
        let holds = |hunk: &Vec<git::Line>| {
            [first, last].iter().all(|&line| hunk.iter().any(|it| it.1 == Some(line)))
        };
        if state.collapsed.contains(&path.as_str())
            || !git::hunks(origin, &commit, None, &path).iter().any(holds)
        {
            return invalid("Line could not be resolved");
        }
        posts.push(Post { path: Some(path), lines: (first, last), ..post(comment) });
    }
    state.posts.extend(posts);
    Reply::new(200, json!({}))
}

fn invalid(why: &str) -> Reply {
    Reply::new(422, json!({"message": "Unprocessable Entity", "errors": [why]}))
}
