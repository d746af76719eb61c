use linesman_schema::{Category, ErrorCode};

use super::*;

const ADVICE_RULE: &str = "public-mutable-field";
const WITH_PUBLIC_FIELD: &str = "public class A : UnityEngine.MonoBehaviour { public int health; }";

#[test]
fn init_writes_settings_at_the_root_that_change_nothing_and_never_overwrites() {
    let game = Game::new().with_faults(&["Assets/AI/A.cs"]);
    let before = game.review(&[]).findings;
    assert_eq!(game.run(&["init", "Assets/AI"]).code, 0);
    assert!(game.files.read("linesman.toml").contains("[rules]"));
    assert_eq!(game.review(&[]).findings, before);

    game.files.write("linesman.toml", "# ours");
    assert_eq!(game.error(&["init"]).code, ErrorCode::AlreadyExists);
    assert_eq!(game.files.read("linesman.toml"), "# ours");
}

#[test]
fn init_at_a_git_root_writes_where_the_review_will_read() {
    let game = Game::of(&[(".git/HEAD", ""), ("game/Assets/A.cs", "")]);
    assert_eq!(game.run(&["init", "--format", "json"]).code, 0);
    assert!(game.files.at("game/linesman.toml").exists());

    game.files.write("other/Assets/B.cs", "");
    assert!(game.error(&["init"]).message.contains("several projects"));
}

#[test]
fn a_rule_that_is_off_runs_only_when_selected() {
    let game = Game::new().with_faults(&["Assets/A.cs"]);
    game.files.write("linesman.toml", format!("[rules]\n{TAG_RULE} = 'off'"));
    for (arguments, found) in [(&[][..], 0), (&["--select", TAG_RULE], 1), (&["--select=all"], 1)] {
        assert_eq!(places(&game.review(arguments), TAG_RULE).len(), found, "{arguments:?}");
    }
}

#[test]
fn only_selecting_all_adds_the_harmless_cases_of_a_rule() {
    let script = "using UnityEngine; class A : MonoBehaviour {
        [SerializeField] public int size;
        void Start() { gameObject?.SetActive(true); }
    }";
    let game = Game::new().with("Assets/A.cs", script);
    let rules = ["serialize-field-without-effect", "null-conditional-on-unity-object"];
    let found = |arguments: &[&str]| {
        let report = game.review(arguments);
        rules.map(|rule| places(&report, rule).len())
    };
    assert_eq!([found(&[]), found(&["--select", &rules.join(",")])], [[0, 0]; 2]);
    assert_eq!(found(&["--select", "all"]), [1, 1]);
}

#[test]
fn style_and_design_are_for_named_scripts_unless_someone_asks() {
    let game = Game::new().with("Assets/A.cs", WITH_PUBLIC_FIELD).with_faults(&["Assets/B.cs"]);
    let advises = |arguments: &[&str]| !places(&game.review(arguments), ADVICE_RULE).is_empty();
    assert!(advises(&["Assets/A.cs"]) && advises(&["Assets", "Assets/A.cs"]));
    assert!(!advises(&[]) && !advises(&["Assets", "Assets/B.cs"]));

    let named = game.review(&["Assets/A.cs", "--select", ADVICE_RULE]);
    let category: Category = named.findings[0].category;
    let focused = game.review(&["--focus", category.as_str()]).findings;
    assert!(focused.iter().any(|finding| finding.rule == ADVICE_RULE));
    assert!(focused.iter().all(|finding| finding.category == category));

    for is_on in [true, false] {
        game.files.write("linesman.toml", format!("categories.{} = {is_on}", category.as_str()));
        assert_eq!([advises(&[]), advises(&["Assets/A.cs"])], [is_on; 2]);
    }
    game.files.write("linesman.toml", format!("rules.{ADVICE_RULE} = 'on'"));
    assert!(advises(&[]));
}

#[test]
fn editorconfig_reaches_the_style_rules() {
    let underscored_fields = "[*.cs]
        dotnet_naming_rule.Fields.symbols = Fields
        dotnet_naming_rule.Fields.style = Underscored
        dotnet_naming_rule.Fields.severity = warning
        dotnet_naming_symbols.Fields.applicable_kinds = field
        dotnet_naming_style.Underscored.required_prefix = _
        dotnet_naming_style.Underscored.capitalization = camel_case";
    let game = Game::new().with("Assets/Door.cs", "class Door { int speed; }");
    let misnamed = || places(&game.review(&["Assets/Door.cs"]), "unconventional-name").len();
    assert_eq!(misnamed(), 0);
    game.files.write(".editorconfig", underscored_fields);
    assert_eq!(misnamed(), 1);

    game.files.write(".editorconfig", "[*.cs]\nnot a property");
    assert_noted(&game.review(&["Assets/Door.cs"]), ".editorconfig was not used: line 2");
}

#[test]
fn editorconfig_severities_apply_by_path_and_the_settings_outrank_them() {
    let scripts = ["Assets/A.cs", "Assets/Old/B.cs", "Assets/Old/Kept/C.cs"];
    let severity = |level| format!("[*.cs]\ndotnet_diagnostic.UNT0002.severity = {level}\n");
    let old = "[Assets/Old/**.cs]\ndotnet_diagnostic.UNT0002.severity = none";
    let game = Game::new()
        .with_faults(&scripts)
        .with(".editorconfig", severity("error") + old)
        .with("Assets/Old/Kept/.editorconfig", severity("suggestion"));
    let found = |arguments: &[&str]| {
        let findings = game.review(arguments).findings.into_iter().filter(|it| it.rule == TAG_RULE);
        findings.map(|it| format!("{} {}", it.path, it.severity.as_str())).collect::<Vec<_>>()
    };
    assert_eq!(found(&[]), ["Assets/A.cs minor", "Assets/Old/Kept/C.cs minor"]);
    assert_eq!(found(&["--select", "all"]), found(&[]));

    game.files.write("linesman.toml", "rules.UNT0002 = 'on'");
    assert_eq!(found(&[]), scripts.map(|path| format!("{path} minor")));
    game.files.write("linesman.toml", "categories.performance = false");
    assert_eq!(found(&[]), [""; 0]);
}

#[test]
fn an_editorconfig_severity_switches_on_a_rule_that_is_off_by_default() {
    let script = "class A : UnityEngine.MonoBehaviour { void Start() { print(1); } }";
    let game = Game::new().with("Assets/A.cs", script);
    let found = || places(&game.review(&[]), "message-not-protected").len();
    assert_eq!(found(), 0);
    game.files.write(".editorconfig", "[*.cs]\ndotnet_diagnostic.UNT0021.severity = suggestion");
    assert_eq!(found(), 1);
}
