//! What one review puts on a pull request.

use super::*;

const SEARCH: &str = "using UnityEngine;\nstatic class Targets\n{\n    \
                      public static Camera Find() => Object.FindObjectOfType<Camera>();\n}\n";

#[test]
fn one_review_has_the_verdict_a_suggestion_the_gaps_and_a_status() {
    on_both_forges(
        || Game::strict().with(DOOR, clean("Door")),
        |studio| {
            let head = studio.push(&[(DOOR, &faulty("Door")), ("Assets/Blob.cs", "\0")]);
            let run = Run::of(studio.runner().command(&[]));
            assert_eq!((run.code, run.stderr.as_str()), (1, ""), "{}", run.stdout);
            assert!(run.stdout.ends_with("The review is on the pull request.\n"));

            let link = format!("blob/{head}/Assets/Door.cs#L7)");
            studio.assert_summary_has(&["## Linesman: changes requested", "1 blocker in", &link]);
            studio.assert_summary_has(&["### Not reviewed\n\n- [`Assets/Blob.cs`]"]);
            assert_eq!(studio.commented(), ["Assets/Door.cs:7"]);
            assert_eq!(applied(&faulty("Door"), &studio.comments()[0]), clean("Door"));
            assert!(!studio.has_passed());
            if studio.is_github() {
                assert_eq!(studio.reviews(), ["CHANGES_REQUESTED"]);
            }
        },
    );
}

/// What the forge makes of a file when the comment's suggestion is taken.
fn applied(text: &str, comment: &Post) -> String {
    let (_, block) = comment.body.split_once("```suggestion").expect(&comment.body);
    let new = block.split_once('\n').unwrap().1.split_once("```").unwrap().0;
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let (first, last) = (comment.lines.0 as usize, comment.lines.1 as usize);
    [&lines[..first - 1].concat(), new, &lines[last..].concat()].concat()
}

#[test]
fn a_fix_of_several_lines_is_suggested_whole() {
    let wrapped = component("Door", "if (other.tag ==\n            \"Player\") Destroy(other);");
    on_both_forges(Game::new, |studio| {
        studio.push(&[(DOOR, &wrapped)]);
        studio.review(&[]);
        assert_eq!(studio.comments()[0].lines, (7, 8));
        assert_eq!(applied(&wrapped, &studio.comments()[0]), clean("Door"));
    });
}

#[test]
fn a_finding_outside_the_diff_is_in_the_summary_and_no_request_is_refused() {
    on_both_forges(
        || Game::new().with("Assets/Targets.cs", SEARCH),
        |studio| {
            let caller =
                "class Door : UnityEngine.MonoBehaviour { void Update() { Targets.Find(); } }";
            let far_below = format!("{SEARCH}\n\n\n\n// The end\n");
            studio.advance_main(&[("Assets/Targets.cs", &far_below)]);
            studio.origin.git(&["merge", "main"]);
            studio.push(&[(DOOR, caller), ("Assets/Targets.cs", &(far_below + "// Really\n"))]);
            let result = studio.review(&[]);
            studio.assert_summary_has(&[
                "### Outside the diff",
                "[`Assets/Targets.cs:4`]",
                "every frame",
            ]);
            assert!(studio.comments().is_empty() && result.notes.is_empty(), "{:?}", result.notes);
            assert!(studio.has_passed());
        },
    );
}

#[test]
fn an_unchanged_line_of_a_renamed_file_in_a_nested_project_takes_a_comment() {
    let script = |method| {
        let body = "    {\n        FindObjectOfType<Camera>().enabled = true;\n    }\n}\n";
        format!(
            "using UnityEngine;\r\nclass Door : MonoBehaviour\r\n{{\r\n    void {method}()\r\n{body}"
        )
    };
    let version = ("Game/ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.62f2\n");
    on_both_forges(
        || Game::of(&[version, ("Game/Assets/Door.cs", &script("Open"))]),
        |studio| {
            studio.origin.git(&["rm", "Game/Assets/Door.cs"]);
            studio.push(&[(
                "Game/Assets/门 [1]/Door.cs",
                &format!("\u{feff}\n\n{}", script("Update")),
            )]);
            let result = studio.review(&[]);
            assert_eq!(studio.commented(), ["Game/Assets/门 [1]/Door.cs:8"], "{:?}", result.notes);
            assert_eq!(result.comments[0].old_end_line, Some(6));
            studio.assert_summary_has(&["/Game/Assets/%E9%97%A8%20%5B1%5D/Door.cs#L8)"]);
        },
    );
}

#[test]
fn a_dry_run_prints_what_it_would_post_and_leaves_forge_and_clone_alone() {
    on_both_forges(Game::strict, |studio| {
        studio.push(&[(DOOR, &faulty("Door"))]);
        let (url, kind) = (&studio.forge.url, studio.forge.kind.as_str());
        let named = ["12", "--repository", REPOSITORY, "--forge", kind, "--forge-url", url];
        let mut command = studio.origin.command(&[&["pr", "--dry-run"], &named[..]].concat());
        command.envs([("GITHUB_TOKEN", TOKEN), ("GITLAB_TOKEN", TOKEN)]);
        let state = || ["status", "show-ref"].map(|it| studio.origin.git_says(&[it]));
        let (before, run) = (state(), Run::of(command));
        for part in ["Comment on Assets/Door.cs:7\n", "```suggestion", "## Linesman: changes"] {
            assert!(run.stdout.contains(part), "{}{}", run.stdout, run.stderr);
        }
        assert_eq!((run.code, studio.forge.state().writes(), before), (1, 0, state()));
    });
}

#[test]
fn test_results_are_explained_in_the_same_summary_and_stand_in_the_way_of_an_approval() {
    let results = "<test-run><test-case fullname='DoorTests.Opens' result='Failed'><failure>\
                   <message>System.NullReferenceException : Nothing</message><stack-trace>\
                   at Door.Touch () [0x00000] in Assets/Door.cs:7</stack-trace></failure>\
                   </test-case></test-run>";
    let studio =
        Studio::new(ForgeKind::Github, Game::new().with("linesman.toml", "gate.approve = true"));
    studio.push(&[(DOOR, &clean("Door"))]);
    let runner = studio.runner();
    runner.clone.files.write("results.xml", results);
    result_of(runner.command(&["--tests", "results.xml"]));
    studio.assert_summary_has(&[
        "## Tests: not passed",
        "`DoorTests.Opens`",
        "[`Assets/Door.cs:7`]",
    ]);

    studio.review(&["--tests", "results.xml"]);
    studio.assert_summary_has(&["## Tests: no results\n\nresults.xml does not exist."]);
    assert!(!studio.is_approved());
}

#[test]
fn a_huge_review_keeps_within_the_limits_and_says_what_it_leaves_out() {
    let folder = "Long folder name ".repeat(8) + "end";
    let line = |it| format!("if (other.tag == \"Tag{it}\") Destroy(other);\n");
    let script = component("Door", &(0..900).map(line).collect::<String>());
    let studio = Studio::new(ForgeKind::Github, Game::new());
    studio.push(&[(&format!("Assets/{folder}/Door.cs"), &script)]);
    assert_eq!(studio.review(&[]).delivery, Delivery::Posted);
    assert_eq!(studio.comments().len(), 30);
    studio.assert_summary_has(&[
        "900 minor",
        "more, for which there is no room here.",
        "Reviewed at",
    ]);
}

#[test]
fn a_closed_pull_request_is_left_alone_and_a_job_without_one_is_told_what_to_name() {
    on_both_forges(Game::strict, |studio| {
        studio.push(&[(DOOR, &faulty("Door"))]);
        studio.forge.state().pulls.get_mut(&NUMBER).unwrap().is_open = false;
        assert_eq!(studio.review(&[]).delivery, Delivery::Closed);
        assert_eq!(studio.forge.state().writes(), 0);
    });
    assert!(Game::new().error(&["pr"]).hint.unwrap().contains("--repository"));
}

#[test]
fn no_post_repeats_a_secret() {
    on_both_forges(Game::new, |studio| {
        studio.push(&[("Assets/Net.cs", &secrets::script())]);
        secrets::assert_masked(&format!("{:?}", studio.review(&[])));
        assert!(studio.comments().len() > 7);
        secrets::assert_masked(&format!("{:?}", studio.ours()));
    });
}
