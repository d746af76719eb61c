use std::process::Stdio;

use linesman_schema::{ErrorCode, RuleList, Verdict};

use super::*;

#[test]
fn text_shows_the_source_then_the_verdict_without_colour_or_progress_in_a_pipe() {
    let run = Game::new().with_faults(&["Assets/A.cs"]).run(&["review"]);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    let snippet = [
        " --> Assets/A.cs:7:13",
        "  |",
        r#"7 |         if (other.tag == "Player") Destroy(other);"#,
        "  |             ^^^^^^^^^^^^^^^^^^^^^",
    ];
    let lines: Vec<_> = run.stdout.lines().collect();
    assert!(lines[0].starts_with("minor[tag-compared-as-string]: "), "{}", run.stdout);
    assert_eq!(lines[1..5], snippet);
    assert!(lines[lines.len() - 2].starts_with("COMMENT  1 minor in 1 script."));
    assert_eq!(lines[lines.len() - 1], "1 finding has a safe fix: add --fix to apply it.");
}

#[test]
fn a_finding_in_a_minified_script_is_shown_by_its_place_alone() {
    let minified = faulty("A").replace('\n', " ") + &"/**/".repeat(1000);
    let text = Game::new().with("Assets/A.cs", minified).run(&["review"]).stdout;
    assert!(text.contains("--> Assets/A.cs:1:") && !text.contains("Destroy"), "{text}");
}

#[test]
fn a_blocker_fails_the_gate_but_changes_the_exit_code_only_when_asked() {
    let game = Game::new().with_faults(&["Assets/A.cs"]);
    assert_eq!(game.run(&["review", "--gate", "--no-model"]).code, 0);

    game.files.write("linesman.toml", format!("[rules]\n{TAG_RULE} = 'blocker'"));
    assert_eq!(game.review(&[]).verdict, Verdict::RequestChanges);
    let run = game.run(&["review", "--gate"]);
    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("gate failed: 1 blocker: tag-compared-as-string (1)."));
}

#[test]
fn findings_come_most_serious_first_and_suppressed_ones_are_counted() {
    let game = Game::new()
        .with_faults(&["Assets/B.cs", "Assets/A.cs"])
        .with("Assets/C.cs", format!("// linesman-ignore-file {TAG_RULE}\n{}", faulty("C")))
        .with(
            "Assets/Z.cs",
            "class Z : UnityEngine.MonoBehaviour { void Start() { Destroy(transform); } }",
        );
    let report = game.review(&[]);
    let paths: Vec<_> = report.findings.iter().map(|finding| &finding.path).collect();
    assert_eq!(paths, ["Assets/Z.cs", "Assets/A.cs", "Assets/B.cs"]);
    assert_eq!(report.summary, "1 major, 2 minor in 4 scripts.");
    assert_eq!((report.stats.suppressed, report.stats.lines), (1, 29));
}

#[test]
fn errors_are_json_on_standard_output_or_text_on_standard_error() {
    let game = Game::new();
    for (arguments, code) in [
        (["review", "Gone.cs"], ErrorCode::NotFound),
        (["review", "Assets/readme.txt"], ErrorCode::BadRequest),
        (["review", "--select=nothing"], ErrorCode::UnknownRule),
        (["review", "--wrong"], ErrorCode::BadRequest),
        (["rules", "nothing"], ErrorCode::UnknownRule),
        (["init", "Gone"], ErrorCode::NotFound),
    ] {
        assert_eq!(game.error(&arguments).code, code, "{arguments:?}");
        let run = game.run(&arguments);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.starts_with("error: "), "{}", run.stderr);
    }
}

#[test]
fn rules_are_listed_and_explained_by_id_or_alias() {
    let game = Game::new();
    let list: RuleList =
        serde_json::from_str(&game.run(&["rules", "--format", "json"]).stdout).unwrap();
    let table = game.run(&["rules"]).stdout;
    assert!(list.rules.iter().all(|rule| table.contains(&rule.id)));

    let rule = list.rules.iter().find(|rule| rule.id == TAG_RULE).unwrap();
    let page = game.run(&["rules", &rule.aliases[0]]).stdout;
    assert!(page.starts_with(TAG_RULE) && page.contains(rule.explanation.trim()), "{page}");
    assert!(rule.scope.contains("the fix") && !rule.explanation.contains("Scope"), "{rule:?}");
    assert!(page.contains(&format!("\n\nScope\n{}\n\n", rule.scope)), "{page}");
}

#[test]
fn verbose_logs_go_to_standard_error_and_leave_the_json_whole() {
    let run = Game::new().with_faults(&["Assets/A.cs"]).run(&["review", "-v", "--format=json"]);
    assert!(run.stderr.contains(r#"step="check""#), "{}", run.stderr);
    assert_eq!(serde_json::from_str::<Report>(&run.stdout).unwrap().stats.scripts, 1);
}

#[test]
fn a_closed_pipe_is_silent_and_keeps_the_exit_code() {
    let game = Game::new().with_faults(&["Assets/A.cs"]);
    game.files.write("linesman.toml", format!("[rules]\n{TAG_RULE} = 'blocker'"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = game.command(&["review", "--gate"]);
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), vec![]));
}

#[test]
fn control_characters_from_a_repository_are_shown_and_never_sent() {
    let name = if cfg!(unix) { "\x1b[2J\u{9b}\r" } else { "\u{9b}" };
    let script = faulty("A").replace("Player", "\x1b[2J\u{9b}\u{202e}\x07");
    let game = Game::new().with(&format!("Assets/A{name}.cs"), script);
    game.files.write(&format!("Assets/B{name}.cs"), b"\0");
    let printed = |arguments: &[&str]| {
        let output = game.command(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let text = printed(&["review", "-vv"]);
    assert!(text.contains(r#""\u{1b}[2J\u{9b}\u{202e}\u{7}""#), "{text}");
    let json = printed(&["review", "--format", "json"]);
    let usage = printed(&["review", &format!("--{name}")]);
    game.files.write("linesman.toml", r#""\u001b[2J" = 1"#);
    for output in [text, json, usage, printed(&["review"])] {
        for raw in ["\x1b[2J", "\u{9b}", "\u{202e}", "\x07", "\r"] {
            assert!(!output.contains(raw), "{output:?}");
        }
    }
}

#[test]
fn a_secret_is_in_no_output_whichever_rule_quotes_its_line() {
    let secret: String = "N0tR3aLm4dEuP7".chars().cycle().take(36).collect();
    let statement = format!(r#"if (other.tag == "ghp_{secret}") Destroy(other);"#);
    let game = Game::new().with("Assets/A.cs", component("A", &statement));
    for format in ["text", "json"] {
        let output = game.run(&["review", "--format", format]).stdout;
        assert!(output.contains("secret-in-script") && output.contains(TAG_RULE), "{output}");
        assert!(!output.contains(&secret[..8]), "{output}");
    }
}
