//! The forge's repository: serving it, and the diffs that comments are held against.

use std::io::Write;
use std::process::Stdio;

use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{JOB_TOKEN, REPOSITORY, TOKEN};
use crate::{Game, Run};

/// A line's number on the old side and on the new.
pub(super) type Line = (Option<u64>, Option<u64>);

pub(super) fn serve(
    origin: &Game,
    method: &Method,
    (route, query): (&str, Option<&str>),
    headers: &HeaderMap,
    body: &[u8],
) -> Response {
    let header = |name| headers.get(name).map_or("", |value| value.to_str().unwrap());
    let accounts = [("x-access-token", TOKEN), ("oauth2", TOKEN), ("gitlab-ci-token", JOB_TOKEN)];
    let basic =
        |(user, token)| format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{token}")));
    let is_alone = headers.get_all("authorization").iter().count() == 1;
    if !is_alone || !accounts.map(basic).contains(&header("authorization").to_owned()) {
        return StatusCode::UNAUTHORIZED.into_response();
    }
    if let Some(route) = route.strip_prefix("/info/lfs/objects/") {
        return lfs(origin, route, [header("host"), header("authorization")], body);
    }
    let mut backend = origin.git_command(&["http-backend"]);
    backend.env("GIT_PROJECT_ROOT", origin.files.at(".git")).envs([
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("REQUEST_METHOD", method.as_str()),
        ("PATH_INFO", route),
        ("QUERY_STRING", query.unwrap_or_default()),
        ("CONTENT_TYPE", header("content-type")),
        ("HTTP_CONTENT_ENCODING", header("content-encoding")),
        ("GIT_PROTOCOL", header("git-protocol")),
    ]);
    let mut backend = backend.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    backend.stdin.take().unwrap().write_all(body).unwrap();
    let output = backend.wait_with_output().unwrap().stdout;
    let (head, body) = output.split_at(output.windows(4).position(|it| it == b"\r\n\r\n").unwrap());
    let kind =
        str::from_utf8(head).unwrap().lines().find_map(|it| it.strip_prefix("Content-Type: "));
    ([("content-type", kind.unwrap().to_owned())], body[4..].to_vec()).into_response()
}

/// As GitLab does it: each download is on the same host, with a header that the batch gives.
fn lfs(origin: &Game, route: &str, [host, authorization]: [&str; 2], body: &[u8]) -> Response {
    let stored = |oid: &str| {
        origin.files.at(&format!(".git/lfs/objects/{}/{}/{oid}", &oid[..2], &oid[2..4]))
    };
    if route != "batch" {
        return std::fs::read(stored(route)).unwrap().into_response();
    }
    let mut batch: Value = serde_json::from_slice(body).unwrap();
    assert_eq!(batch["operation"], "download");
    for object in batch["objects"].as_array_mut().unwrap() {
        let oid = object["oid"].as_str().unwrap().to_owned();
        let href = format!("http://{host}/{REPOSITORY}.git/info/lfs/objects/{oid}");
        if stored(&oid).exists() {
            object["actions"] =
                json!({"download": {"href": href, "header": {"Authorization": authorization}}});
        } else {
            object["error"] = json!({"code": 404, "message": "Object does not exist"});
        }
    }
    batch.to_string().into_response()
}

pub(super) fn merge_base(origin: &Game, head: &str) -> String {
    origin.git_says(&["merge-base", "main", head])
}

/// The hunks that the forge shows for a file, if it has the two names in this pull request.
pub(super) fn hunks(
    origin: &Game,
    head: &str,
    old_path: Option<&str>,
    path: &str,
) -> Vec<Vec<Line>> {
    let range = format!("main...{head}");
    let diff =
        Run::of(origin.git_command(&["-c", "core.quotePath=false", "diff", "-M", &range])).stdout;
    let names = format!("{} b/{path}\n", old_path.map(|it| format!("a/{it}")).unwrap_or_default());
    let is_named =
        |file: &&str| file.split_inclusive('\n').next().is_some_and(|it| it.ends_with(&names));
    let file = diff.split("diff --git ").find(is_named).unwrap_or_default();
    let hunks = file.split("\n@@ -").skip(1).map(|hunk| {
        let start = |side: &str| side.split([',', ' ']).next().unwrap().parse::<u64>().unwrap();
        let (mut old, mut new) = (start(hunk).., start(hunk.split_once('+').unwrap().1)..);
        let lines = hunk.lines().skip(1).filter(|line| !line.starts_with('\\'));
        let numbered = lines.map(|line| match &line[..1] {
            "+" => (None, new.next()),
            "-" => (old.next(), None),
            _ => (old.next(), new.next()),
        });
        numbered.collect()
    });
    hunks.collect()
}
