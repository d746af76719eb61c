//! A pull request is judged by its base branch, and cannot reach beyond its repository.

use super::*;

#[test]
fn a_pull_request_cannot_loosen_its_own_gate() {
    let studio = Studio::new(ForgeKind::Github, Game::strict());
    studio.origin.files.write(DOOR, faulty("Door"));
    assert_eq!(studio.origin.run(&["baseline"]).code, 0);
    let silence = format!("[*]\ndotnet_diagnostic.{TAG_RULE}.severity = none\n");
    let settings = "exclude = ['Assets']\ngate.max_blockers = 'off'";
    studio.push(&[("linesman.toml", settings), ("Assets/.editorconfig", &silence)]);
    assert!(!studio.review(&[]).review.unwrap().gate.passed);
    for file in ["linesman.toml", "linesman.baseline", "Assets/.editorconfig"] {
        studio.assert_summary_has(&[&format!(
            "The change to {file} takes effect once it is merged."
        )]);
    }
}

#[test]
fn settings_that_the_base_branch_lacks_are_not_taken_from_the_disk() {
    let studio = Studio::new(ForgeKind::Github, Game::new());
    studio.push(&[(DOOR, &faulty("Door")), ("linesman.toml", "exclude = ['Assets']")]);
    assert_eq!(places(&studio.review(&[]).review.unwrap(), TAG_RULE), ["Assets/Door.cs:7"]);
}

#[test]
fn the_base_branch_judges_as_it_is_now_and_its_own_faults_are_not_reported() {
    on_both_forges(Game::new, |studio| {
        studio.push(&[(DOOR, &faulty("Door"))]);
        let strict = format!("rules.{TAG_RULE} = 'blocker'");
        studio.advance_main(&[("linesman.toml", &strict), ("Assets/Other.cs", &faulty("Other"))]);
        let report = result_of(studio.runner_on("main").command(&[])).review.unwrap();
        assert_eq!(places(&report, TAG_RULE), ["Assets/Door.cs:7"]);
        assert!(!report.gate.passed);
    });
}

#[test]
fn a_project_that_the_checkout_lacks_is_no_all_clear() {
    let version = "m_EditorVersion: 2022.3.62f2\n";
    let base =
        Game::of(&[("A/ProjectSettings/ProjectVersion.txt", version), ("A/Assets/a.txt", "")]);
    let studio = Studio::new(ForgeKind::Github, base);
    studio.push(&[
        ("B/ProjectSettings/ProjectVersion.txt", version),
        ("B/Assets/Door.cs", &faulty("Door")),
    ]);
    result_of(studio.runner_on("main").command(&[]));
    studio.assert_summary_has(&[
        "with comments",
        "B/Assets/Door.cs",
        "in no project of this checkout",
    ]);
    studio.review(&[]);
    assert_eq!(studio.commented(), ["B/Assets/Door.cs:7"]);
}

#[test]
fn a_package_outside_the_repository_is_not_read() {
    let secret = "public class Secret : UnityEngine.MonoBehaviour { }";
    let outside =
        Tree::new(&[("package.json", r#"{"name": "com.secret"}"#), ("Secret.cs", secret)]);
    outside.write("Secret.asmdef", r#"{"name": "Secret"}"#);
    let manifest =
        json!({"dependencies": {"com.secret": format!("file:{}", outside.at("").display())}});
    let studio = Studio::new(ForgeKind::Github, Game::new());
    studio.push(&[
        ("Packages/manifest.json", &manifest.to_string()),
        (DOOR, &null_unsafe("Door", "Secret")),
    ]);
    assert_eq!(places(&studio.origin.review(&["--base", "main"]), NULL_RULE).len(), 1);
    assert_eq!(places(&studio.review(&[]).review.unwrap(), NULL_RULE).len(), 0);
}
