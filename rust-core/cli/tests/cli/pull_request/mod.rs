//! `linesman pr` and the webhooks, with real repositories behind loopback forges.

mod content;
mod faults;
mod forge;
mod model;
mod pipelines;
mod policy;
mod posting;
mod pushes;
#[cfg(target_os = "linux")]
mod templates;
mod webhooks;

use std::sync::Arc;

use linesman_schema::{Delivery, ForgeKind, PullReview};
use serde_json::json;

use self::forge::{AUTHOR, Forge, JOB_TOKEN, Post, Pull, REPOSITORY, REVIEWER, Reply, TOKEN};
use super::*;

const NUMBER: u64 = 12;
const DOOR: &str = "Assets/Door.cs";

/// A repository on a forge, with the branch `topic` checked out.
struct Studio {
    origin: Arc<Game>,
    forge: Forge,
}

/// A CI job with a fresh, shallow clone of one branch.
struct Runner<'a> {
    clone: Game,
    studio: &'a Studio,
}

fn on_both_forges(base: impl Fn() -> Game, test: impl Fn(&Studio)) {
    for kind in ForgeKind::ALL {
        println!("on {}", kind.name());
        test(&Studio::new(kind, base()));
    }
}

impl Studio {
    fn new(kind: ForgeKind, base: Game) -> Self {
        let origin = Arc::new(base.committed());
        origin.git(&["switch", "--create", "topic"]);
        Self { forge: Forge::start(kind, &origin), origin }
    }

    fn is_github(&self) -> bool {
        self.forge.kind == ForgeKind::Github
    }

    /// Commits the files, and gives the commit.
    fn commit(&self, files: &[(&str, &str)]) -> String {
        files.iter().for_each(|(path, text)| self.origin.files.write(path, text));
        self.origin.commit_all();
        self.origin.git_says(&["rev-parse", "HEAD"])
    }

    fn push(&self, files: &[(&str, &str)]) -> String {
        let head = self.commit(files);
        self.point(NUMBER, &head);
        head
    }

    /// Opens the pull request, or moves its head.
    fn point(&self, number: u64, head: &str) {
        let new = Pull { head: String::new(), author: AUTHOR, is_open: true };
        self.forge.state().pulls.entry(number).or_insert(new).head = head.to_owned();
    }

    fn advance_main(&self, files: &[(&str, &str)]) {
        self.origin.git(&["switch", "main"]);
        self.commit(files);
        self.origin.git(&["switch", "topic"]);
    }

    fn runner_on(&self, branch: &str) -> Runner<'_> {
        let (clone, origin) = (Game::of(&[]), self.origin.files.at(""));
        let origin = origin.to_str().unwrap();
        clone.git(&["clone", "--no-local", "--depth=1", "--branch", branch, origin, "."]);
        // As `actions/checkout` leaves it.
        let header = format!("http.{}/.extraHeader", self.forge.url);
        clone.git(&["config", &header, "Authorization: Basic c3RhbGU="]);
        Runner { clone, studio: self }
    }

    fn runner(&self) -> Runner<'_> {
        self.runner_on("topic")
    }

    #[track_caller]
    fn review(&self, arguments: &[&str]) -> PullReview {
        result_of(self.runner().command(arguments))
    }

    fn ours(&self) -> Vec<Post> {
        self.forge.state().posts.iter().filter(|it| it.author == REVIEWER).cloned().collect()
    }

    #[track_caller]
    fn summary(&self) -> String {
        let mut all =
            self.ours().into_iter().filter(|it| it.body.starts_with("<!-- linesman summary"));
        let (summary, second) = (all.next().unwrap(), all.next());
        assert!(second.is_none(), "{second:?}");
        summary.body
    }

    #[track_caller]
    fn assert_summary_has(&self, parts: &[&str]) {
        let summary = self.summary();
        parts.iter().for_each(|part| assert!(summary.contains(part), "{part} in {summary}"));
    }

    fn comments(&self) -> Vec<Post> {
        self.ours().into_iter().filter(|it| it.path.is_some()).collect()
    }

    /// As `path:line`.
    fn commented(&self) -> Vec<String> {
        self.comments()
            .into_iter()
            .map(|it| format!("{}:{}", it.path.unwrap(), it.lines.1))
            .collect()
    }

    /// The states of GitHub's reviews.
    fn reviews(&self) -> Vec<String> {
        self.ours().into_iter().filter(|it| it.path.is_none()).map(|it| it.state).collect()
    }

    fn is_approved(&self) -> bool {
        let latest = self.reviews().into_iter().rfind(|it| it != "COMMENTED");
        latest.is_some_and(|it| it == "APPROVED") || self.forge.state().approved.contains(&NUMBER)
    }

    #[track_caller]
    fn has_passed(&self) -> bool {
        let state = self.forge.state();
        let [commit, status, _] = state.statuses.last().unwrap();
        assert_eq!(*commit, state.pulls[&NUMBER].head);
        status == "success"
    }
}

impl Runner<'_> {
    /// `linesman pr`, with only what the forge's CI gives a job.
    fn command(&self, arguments: &[&str]) -> Command {
        let (url, home) = (&self.studio.forge.url, &self.clone.home);
        let mut command = self.clone.command(&[&["pr"], arguments].concat());
        if self.studio.is_github() {
            home.write("event.json", json!({"pull_request": {"number": NUMBER}}).to_string());
            command.env("GITHUB_EVENT_PATH", home.at("event.json"));
            command.env("GITHUB_STEP_SUMMARY", home.at("summary.md"));
            command.env("GITHUB_SERVER_URL", url).env("GITHUB_API_URL", format!("{url}/api/v3"));
            command.envs([
                ("GITHUB_ACTIONS", "true"),
                ("GITHUB_REPOSITORY", REPOSITORY),
                ("GITHUB_TOKEN", TOKEN),
            ]);
        } else {
            command.env("CI_SERVER_URL", url).env("CI_API_V4_URL", format!("{url}/api/v4"));
            command.env("CI_MERGE_REQUEST_IID", NUMBER.to_string());
            command.env("CI_MERGE_REQUEST_PROJECT_PATH", REPOSITORY);
            command.envs([
                ("GITLAB_CI", "true"),
                ("CI_JOB_TOKEN", JOB_TOKEN),
                ("LINESMAN_GITLAB_TOKEN", TOKEN),
            ]);
        }
        command
    }
}

/// Checks that the exit code is the gate's.
#[track_caller]
fn result_of(mut command: Command) -> PullReview {
    command.args(["--format", "json"]);
    let run = Run::of(command);
    assert!(run.code < 2, "{}{}", run.stdout, run.stderr);
    let result: PullReview = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(run.code == 1, result.review.as_ref().is_some_and(|it| !it.gate.passed));
    result
}
