//! What a CI job's variables say of it, and what GitHub's job is told in return.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use linesman_formats::annotations;
use linesman_schema::{ApiKey, Candidate, Delivery, ForgeKind, PullReview, Severity};
use serde_json::{Value, json};

use super::{secret, variable};
use crate::output;

#[derive(Default)]
pub(super) struct CiJob {
    pub url: Option<String>,
    pub api_url: Option<String>,
    pub certificates: Option<PathBuf>,
    pub token: Option<ApiKey>,
    pub repository: Option<String>,
    pub number: Option<u64>,
    pub candidate: Option<Candidate>,
    /// The job's own page.
    pub page: Option<String>,
}

impl CiJob {
    pub(super) fn of(kind: ForgeKind) -> Self {
        match kind {
            ForgeKind::Github => Self::of_github(),
            ForgeKind::Gitlab => Self::of_gitlab(),
        }
    }

    fn of_github() -> Self {
        let event = variable("GITHUB_EVENT_PATH").and_then(|path| fs::read(path).ok());
        let event: Value =
            event.and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
        let (url, repository) = (variable("GITHUB_SERVER_URL"), variable("GITHUB_REPOSITORY"));
        let run = url.as_ref().zip(repository.as_ref()).zip(variable("GITHUB_RUN_ID"));
        Self {
            page: run
                .map(|((url, repository), run)| format!("{url}/{repository}/actions/runs/{run}")),
            url,
            api_url: variable("GITHUB_API_URL"),
            repository,
            number: event["pull_request"]["number"].as_u64(),
            candidate: Candidate::of_merge_group(|field| event["merge_group"][field].as_str()),
            ..Self::default()
        }
    }

    fn of_gitlab() -> Self {
        // A fork's pipeline runs in the fork.
        let own = variable("CI_MERGE_REQUEST_PROJECT_PATH").or(variable("CI_PROJECT_PATH"));
        // A branch's pipeline knows only `studio/game!12,studio/game!9`, the newest first.
        let open = variable("CI_OPEN_MERGE_REQUESTS");
        let newest = open.as_ref().and_then(|it| it.split(',').next()?.split_once('!'));
        let (repository, number) = match (variable("CI_MERGE_REQUEST_IID"), newest) {
            (None, Some((repository, number))) => {
                (Some(repository.to_owned()), Some(number.to_owned()))
            }
            (number, _) => (own, number),
        };
        let tip = variable("CI_COMMIT_BRANCH")
            .and(variable("CI_COMMIT_SHA"))
            .zip(variable("CI_DEFAULT_BRANCH"));
        Self {
            url: variable("CI_SERVER_URL"),
            api_url: variable("CI_API_V4_URL"),
            certificates: variable("CI_SERVER_TLS_CA_FILE").map(PathBuf::from),
            token: secret("CI_JOB_TOKEN"),
            repository,
            number: number.and_then(|it| it.parse().ok()),
            candidate: tip.map(|(commit, base_branch)| Candidate {
                commit,
                base_branch,
                parent: None,
            }),
            page: variable("CI_JOB_URL"),
        }
    }
}

pub(crate) fn show_in_github_job(result: &PullReview) {
    if variable("GITHUB_ACTIONS").is_none() {
        return;
    }
    append("GITHUB_OUTPUT", &step_outputs(result));
    // For a fork or a merge queue, the job's own page is the only place for the review.
    if matches!(result.delivery, Delivery::ReadOnly | Delivery::NoPullRequest) {
        // The runner reads both streams, and standard output may be JSON.
        result.review.iter().for_each(|it| output::print_error(&annotations::review(it)));
        result.tests.iter().for_each(|it| output::print_error(&annotations::explanation(it)));
        append("GITHUB_STEP_SUMMARY", &result.summary);
    }
}

/// In our own words only: a line of foreign text could set another output.
fn step_outputs(result: &PullReview) -> String {
    let mut outputs = vec![("delivery", json!(result.delivery))];
    if let Some(report) = &result.review {
        let count = |severity| {
            json!(
                report.findings.iter().filter(|it| it.severity == severity && !it.accepted).count()
            )
        };
        outputs.extend([
            ("verdict", json!(report.verdict)),
            ("passed", json!(report.gate.passed)),
            ("blockers", count(Severity::Blocker)),
            ("majors", count(Severity::Major)),
            ("minors", count(Severity::Minor)),
        ]);
    }
    outputs
        .iter()
        .map(|(name, value)| format!("{name}={}\n", value.to_string().trim_matches('"')))
        .collect()
}

/// To the file that the variable names.
fn append(name: &str, text: &str) {
    if let Some(path) = variable(name)
        && let file = File::options().create(true).append(true).open(path)
        && let Err(error) = file.and_then(|mut file| file.write_all(text.as_bytes()))
    {
        output::print_error(&format!("Cannot write to {name}: {error}.\n"));
    }
}
