//! The scripts of the GitHub Action and of the GitLab template, with a release in a folder.

use super::*;

const TOP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn gitlab_template() -> String {
    std::fs::read_to_string(format!("{TOP}/ci/gitlab.yml")).unwrap()
}

/// Holds a script that runs this build, which is quicker to pack.
fn release() -> Tree {
    let program = format!("#!/bin/sh\nexec '{}' \"$@\"", env!("CARGO_BIN_EXE_linesman"));
    let release = Tree::new(&[("linesman", &program)]);
    let pack = "chmod +x linesman && tar -czf linesman-linux-x86_64.tar.gz linesman && sha256sum *.gz > SHA256SUMS";
    assert!(
        Command::new("sh")
            .args(["-c", pack])
            .current_dir(release.at(""))
            .status()
            .unwrap()
            .success()
    );
    release
}

/// With the variables of `job`, in a checkout that belongs to another user, as in a container.
fn run_job(runner: &Runner<'_>, job: &Command, release: &Tree) -> Run {
    let (url, mut shell) =
        (format!("file://{}", release.at("").display()), runner.clone.isolated("bash"));
    shell.envs(job.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.envs(["RUNNER_TEMP", "TMPDIR"].map(|name| (name, runner.clone.home.at(""))));
    shell.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    if runner.studio.is_github() {
        shell.arg(format!("{TOP}/ci/github-action.sh")).env("INPUT_RELEASES", url);
        shell.envs([("GITHUB_ACTION_PATH", TOP), ("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")]);
        shell.envs([("INPUT_DRY_RUN", "false"), ("INPUT_TEST_RESULTS", "Test runs/*.xml\n")]);
        shell.envs([("INPUT_NUMBER", "12"), ("INPUT_DEEP", "true"), ("INPUT_AFRESH", "true")]);
        shell.envs(["GITHUB_PATH", "GITHUB_OUTPUT"].map(|name| (name, runner.clone.home.at(name))));
    } else {
        let template = gitlab_template();
        let script = template
            .split_once("  script:\n    - |\n")
            .unwrap()
            .1
            .replace("$[[ inputs.arguments ]]", "--tests */*.xml");
        shell.args(["-ec", &script]).env("LINESMAN_RELEASES", url);
        shell.env("CI_PROJECT_DIR", runner.clone.files.at(""));
    }
    Run::of(shell)
}

#[test]
fn each_job_checks_its_download_and_then_reviews() {
    on_both_forges(Game::strict, |studio| {
        studio.push(&[(DOOR, &faulty("Door"))]);
        let (runner, damaged) = (studio.runner(), release());
        damaged.write("SHA256SUMS", format!("{}  linesman-linux-x86_64.tar.gz\n", "0".repeat(64)));
        assert_ne!(run_job(&runner, &runner.command(&[]), &damaged).code, 0);
        assert!(studio.forge.state().calls.is_empty());

        let passed = "<test-run><test-case fullname='A' result='Passed'/></test-run>";
        runner.clone.files.write("Test runs/edit mode.xml", passed);
        let run = run_job(&runner, &runner.command(&[]), &release());
        assert_eq!(run.code, 1, "{}", run.stderr);
        studio.assert_summary_has(&["changes requested", "## Tests: passed"]);
        if studio.is_github() {
            let outputs = "delivery=posted\nverdict=request_changes\npassed=false\nblockers=1\nmajors=0\nminors=0\n";
            assert_eq!(runner.clone.home.read("GITHUB_OUTPUT"), outputs);
            let folder = runner.clone.home.read("GITHUB_PATH");
            assert!(std::path::Path::new(folder.trim()).join("linesman").exists());
        }
    });
}

#[test]
fn gitlabs_job_starts_no_pipeline_of_its_own_and_gates_only_what_waits_to_be_merged() {
    let template = gitlab_template();
    let keys: Vec<_> =
        template.lines().filter_map(|it| Some(it.split_once(':')?.0.trim())).collect();
    assert!(keys.contains(&"linesman-review"));
    assert!(!["linesman", "rules", "only", "workflow"].iter().any(|it| keys.contains(it)));

    let studio = Studio::new(ForgeKind::Gitlab, Game::strict());
    studio.commit(&[(DOOR, &faulty("Door"))]);
    let (runner, release) = (studio.runner(), release());
    for (name, value, code) in [
        ("CI_COMMIT_BRANCH", "topic", 1),
        ("CI_COMMIT_BRANCH", "main", 0),
        ("CI_COMMIT_BRANCH", "", 0),
        ("CI_COMMIT_REF_PROTECTED", "true", 0),
    ] {
        let run = run_job(&runner, runner.in_branch_pipeline("").env(name, value), &release);
        assert_eq!(run.code, code, "{name}={value}: {}", run.stderr);
    }
}
