//! The status, and the jobs and pipelines that it belongs to.

use super::*;

impl Studio {
    /// The head merged into `main`, on a branch of its own.
    pub(super) fn merged(&self, branch: &str) -> String {
        self.origin.git(&["switch", "--create", branch, "main"]);
        self.origin.git(&["merge", "--no-ff", "--no-edit", "topic"]);
        let commit = self.origin.git_says(&["rev-parse", "HEAD"]);
        self.origin.git(&["switch", "topic"]);
        commit
    }

    pub(super) fn merge_group(&self, branch: &str) -> serde_json::Value {
        let (head, base) = (self.merged(branch), self.origin.git_says(&["rev-parse", "main"]));
        json!({"head_sha": head, "base_sha": base, "base_ref": "refs/heads/main"})
    }
}

impl Runner<'_> {
    /// `linesman pr` in the pipeline that GitLab runs for a push to a branch.
    pub(super) fn in_branch_pipeline(&self, open: &str) -> Command {
        let mut command = self.command(&[]);
        command.env_remove("CI_MERGE_REQUEST_IID").env_remove("CI_MERGE_REQUEST_PROJECT_PATH");
        command.env("CI_COMMIT_SHA", self.clone.git_says(&["rev-parse", "HEAD"]));
        command.envs([
            ("CI_PROJECT_PATH", REPOSITORY),
            ("CI_COMMIT_BRANCH", "topic"),
            ("CI_DEFAULT_BRANCH", "main"),
            ("CI_OPEN_MERGE_REQUESTS", open),
        ]);
        command
    }
}

#[test]
fn a_failure_comes_before_the_review_a_pass_after_it_and_each_has_a_link() {
    on_both_forges(Game::strict, |studio| {
        let writes = || {
            let calls = std::mem::take(&mut studio.forge.state().calls);
            Vec::from_iter(calls.into_iter().filter(|it| it.starts_with('P')))
        };
        studio.push(&[(DOOR, &faulty("Door"))]);
        studio.review(&[]);
        assert!(writes()[0].contains("/statuses/"));

        studio.push(&[(DOOR, &clean("Door"))]);
        let runner = studio.runner();
        let mut job = runner.command(&[]);
        job.env("GITHUB_RUN_ID", "77").env("CI_JOB_URL", "https://ci.invalid/jobs/77");
        result_of(job);
        assert!(matches!(&writes()[..], [_, .., last] if last.contains("/statuses/")));
        let links = studio.forge.state().links.clone();
        assert!(links[0].ends_with("/12") && links[1].ends_with("s/77"), "{links:?}");
    });
}

#[test]
fn a_merge_queues_commit_is_reviewed_and_gets_the_status() {
    let studio = Studio::new(ForgeKind::Github, Game::strict());
    for (branch, text, state) in [("a", faulty("Door"), "failure"), ("b", clean("Door"), "success")]
    {
        studio.commit(&[(DOOR, &text)]);
        let (group, runner) = (studio.merge_group(branch), studio.runner_on(branch));
        let job = runner.command(&[]);
        runner.clone.home.write("event.json", json!({ "merge_group": group }).to_string());
        assert_eq!(result_of(job).delivery, Delivery::NoPullRequest);
        let [commit, status, _] = studio.forge.state().statuses.pop().unwrap();
        assert_eq!((json!(commit), &*status), (group["head_sha"].clone(), state));
        assert!(
            studio.ours().is_empty() && runner.clone.home.read("summary.md").contains("Linesman")
        );
    }
}

#[test]
fn a_branch_pipeline_is_the_gate_before_its_merge_request_exists_and_after() {
    let studio = Studio::new(ForgeKind::Gitlab, Game::strict());
    studio.push(&[(DOOR, &faulty("Door"))]);
    studio.advance_main(&[("Assets/Later.cs", &faulty("Later"))]);
    for token in [TOKEN, ""] {
        let runner = studio.runner();
        let mut job = runner.in_branch_pipeline("");
        job.env("LINESMAN_GITLAB_TOKEN", token);
        assert_eq!(places(&result_of(job).review.unwrap(), TAG_RULE), ["Assets/Door.cs:7"]);
        assert_eq!(studio.forge.state().writes(), 0);
    }
    let open = format!("{REPOSITORY}!{NUMBER},{REPOSITORY}!3");
    assert_eq!(result_of(studio.runner().in_branch_pipeline(&open)).delivery, Delivery::Posted);
    assert!(!studio.has_passed());

    // GitLab has not yet moved the merge request to the pipeline's commit.
    studio.push(&[(DOOR, &clean("Door"))]);
    studio.commit(&[(DOOR, &faulty("Door"))]);
    assert!(!result_of(studio.runner().in_branch_pipeline(&open)).review.unwrap().gate.passed);
}

#[test]
fn gitlabs_status_goes_to_the_heads_own_pipeline_or_waits_for_it() {
    let studio = Studio::new(ForgeKind::Gitlab, Game::strict());
    let (old_head, old_merge) = (studio.push(&[(DOOR, &clean("Door"))]), studio.merged("old"));
    let (head, merge) = (studio.push(&[(DOOR, &faulty("Door"))]), studio.merged("new"));
    let pipeline = |sha: &str, name: &str, source: &str| json!({"id": 900, "project_id": 42, "sha": sha, "ref": name, "source": source});
    for (latest, expected) in [
        (pipeline(&old_merge, "refs/merge-requests/12/merge", "merge_request_event"), None),
        (pipeline(&old_head, "topic", "push"), None),
        (pipeline(&merge, "refs/merge-requests/12/train", "merge_request_event"), Some(&merge)),
        // The project has no CI of its own.
        (pipeline(&old_head, "topic", "external"), Some(&head)),
        (json!(null), Some(&head)),
    ] {
        studio.forge.state().pipeline = Some(latest);
        assert_eq!(studio.review(&[]).awaits_pipeline, expected.is_none());
        let status = studio.forge.state().statuses.pop();
        assert_eq!(status.as_ref().map(|[commit, ..]| commit), expected);
    }
}

#[test]
fn a_git_that_rewrites_the_forges_address_for_ssh_still_fetches() {
    on_both_forges(Game::strict, |studio| {
        studio.push(&[(DOOR, &faulty("Door"))]);
        let runner = studio.runner();
        let address = format!("{}/", studio.forge.url);
        runner.clone.git(&["config", "url.git@forge.invalid:.insteadOf", &address]);
        assert_eq!(result_of(runner.command(&[])).delivery, Delivery::Posted);
    });
}
