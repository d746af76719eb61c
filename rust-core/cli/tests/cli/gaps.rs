//! Whatever was skipped is listed, and is never an approval.

use linesman_schema::Verdict;

use super::*;

pub(super) fn warnings(report: &Report) -> Vec<&str> {
    report.gate.warnings.iter().map(|warning| warning.rule.as_str()).collect()
}

#[test]
fn scripts_past_a_limit_or_unreadable_are_listed_and_the_rest_are_reviewed() {
    let deep = format!("class Deep {{ int x = {}1{}; }}", "(".repeat(5000), ")".repeat(5000));
    let game = Game::new()
        .with("Assets/Binary.cs", b"\0\x01\x02")
        .with("Assets/Deep.cs", deep)
        .with("Assets/Fine.cs", clean("Fine"))
        .with("Assets/Huge.cs", " ".repeat(1024 * 1024 + 1));
    let report = game.review(&["--gate"]);
    assert_eq!(report.reviewed, ["Assets/Fine.cs"]);
    assert_eq!((report.verdict, warnings(&report)), (Verdict::Comment, vec!["not-reviewed"]));
    assert_eq!(report.not_reviewed.len(), 3);
    let expected = [("Binary", "NUL bytes"), ("Deep", "levels deep"), ("Huge", "max_script_kb")];
    for (skipped, (name, words)) in report.not_reviewed.iter().zip(expected) {
        assert!(skipped.path.contains(name) && skipped.reason.contains(words), "{skipped:?}");
    }

    let out_of_scope = game.review(&["Assets/Fine.cs", "--select", TAG_RULE]);
    assert_eq!(out_of_scope.verdict, Verdict::Approve);
    assert_noted(&out_of_scope, "types in these files are unknown: Assets/Binary.cs");

    game.files.write("linesman.toml", "max_script_kb = 2000");
    assert_eq!(game.review(&[]).reviewed, ["Assets/Fine.cs", "Assets/Huge.cs"]);
}

#[test]
fn a_script_that_does_not_parse_is_reviewed_with_a_warning_that_names_the_line() {
    // It is valid, and the parser rejects it.
    let value = "c is var (d, e) || f is A.B<C>[] g";
    let unparsed = format!("class B\n{{\n    void Run() {{ var x = {value}; }}\n}}\n");
    let game = Game::new().with("Assets/B.cs", &unparsed);
    let report = game.review(&[]);
    assert_eq!((report.verdict, warnings(&report)), (Verdict::Comment, vec!["syntax-error"]));
    assert!(report.gate.warnings[0].message.starts_with("Assets/B.cs:3: "));

    game.files.write("Assets/B.cs", faulty("A") + &unparsed);
    assert_eq!(places(&game.review(&[]), TAG_RULE), ["Assets/B.cs:7"]);

    game.files.write("Assets/B.cs", unparsed.replace(value, ""));
    assert_eq!(places(&game.review(&[]), "syntax-error"), ["Assets/B.cs:3"]);
}

#[test]
fn a_half_typed_method_is_not_taken_for_one_that_does_nothing() {
    let findings_with = |teardown: &str| {
        let script = format!(
            "using UnityEngine;\nclass A : MonoBehaviour {{\n\
             void OnEnable() {{ Application.quitting += Save; }}\n\
             void Save() {{ Debug.Log(name); }}\n\
             void OnDisable() {{\n{teardown}\n}}\n}}"
        );
        let report = Game::new().with("Assets/A.cs", script).review(&[]);
        places(&report, "event-never-unsubscribed").len()
    };
    assert_eq!(findings_with(""), 1);
    assert_eq!(findings_with("if (enabled &&\nApplication.quitting -= Save;"), 0);
}

#[test]
fn code_that_no_build_compiles_and_an_absent_package_cache_are_only_notes() {
    let game = Game::new()
        .with("Assets/A.cs", format!("#if NEVER_DEFINED\n{}#endif\n", faulty("A")))
        .with("Packages/manifest.json", r#"{"dependencies": {"a.b": "file:../Gone"}}"#);
    let report = game.review(&[]);
    assert_eq!(report.verdict, Verdict::Approve);
    assert_noted(&report, "no known build compiles: Assets/A.cs:");
    assert_noted(&report, "Library/PackageCache is absent");
    assert_noted(&report, "The package a.b is not at Gone");
}

#[test]
fn no_scripts_or_no_rules_is_not_an_approval() {
    let empty = Game::new().review(&[]);
    assert_eq!((empty.verdict, warnings(&empty)), (Verdict::Comment, vec!["nothing-reviewed"]));

    let game = Game::new().with_faults(&["Assets/A.cs"]);
    let idle = game.review(&["--select", TAG_RULE, "--focus", "security"]);
    assert_eq!((idle.verdict, warnings(&idle)), (Verdict::Comment, vec!["no-rules"]));
}
