//! What counts as new.

use linesman_schema::{LineRange, Severity, Verdict};

use super::*;

const EVENT_RULE: &str = "event-never-unsubscribed";
const SEARCH_RULE: &str = "scene-search-every-frame";
const TEST: &str = r#"if (other.tag == "Player") Destroy(other);"#;

/// A component whose members start on line 4.
fn class(name: &str, members: &[&str]) -> String {
    format!("using UnityEngine;\nclass {name} : MonoBehaviour\n{{\n{}\n}}\n", members.join("\n"))
}

fn game_of(classes: &[(&str, &[&str])]) -> Game {
    let add = |game: Game, (name, members): &(&str, &[&str])| {
        game.with(&format!("Assets/{name}.cs"), class(name, members))
    };
    classes.iter().fold(Game::new(), add).committed()
}

#[test]
fn only_the_new_fault_is_reported_with_the_lines_that_changed() {
    let game =
        Game::new().with_faults(&["Assets/Old.cs"]).with("Assets/A.cs", clean("A")).committed();
    game.files.write("Assets/A.cs", faulty("A"));
    let report = game.all_staged();
    assert_eq!(faults(&report), ["Assets/A.cs:7"]);
    assert_eq!(report.reviewed, ["Assets/A.cs"]);
    let change = report.change.unwrap();
    assert_eq!(change.files[0].lines, [LineRange { line: 7, end_line: 7 }]);
    assert_eq!(change.changed_code_lines, 2);
    assert!(game.run(&["review", "--staged"]).stdout.contains("1 file, 2 lines of code"));
}

#[test]
fn an_empty_change_and_one_without_code_are_approved() {
    let game = Game::new().with_faults(&["Assets/Old.cs"]).committed();
    let report = game.all_staged();
    assert_eq!((report.verdict, &*report.summary), (Verdict::Approve, "Nothing has changed."));
    game.files.write("README.md", "Hello");
    let report = game.all_staged();
    assert_eq!(
        (report.verdict, statuses(&report)),
        (Verdict::Approve, vec![("README.md", FileStatus::Added)])
    );
}

#[test]
fn deleting_an_unsubscribe_is_reported_on_the_subscribing_line() {
    let game = game_of(&[(
        "Menu",
        &[
            "void OnEnable() { Application.focusChanged += OnFocus; }",
            "protected void OnFocus(bool hasFocus) { gameObject.SetActive(hasFocus); }",
        ],
    )]);
    let part = "partial class Menu { void OnDisable() { UnityEngine.Application.focusChanged -= OnFocus; } }";
    game.edit("Assets/Menu.cs", "class", "partial class");
    game.files.write("Assets/Menu.Exit.cs", part);
    game.commit_all();
    game.delete("Assets/Menu.Exit.cs");
    let report = game.all_staged();
    assert_eq!(places(&report, EVENT_RULE), ["Assets/Menu.cs:4"]);
    assert_eq!(statuses(&report), [("Assets/Menu.Exit.cs", FileStatus::Deleted)]);
}

#[test]
fn a_new_call_from_update_is_reported_on_the_search_two_files_away() {
    let game = game_of(&[
        ("Player", &["public Radar radar;", "void Update() { transform.Rotate(0, 1, 0); }"]),
        ("Radar", &["public Map map;", "public void Sweep() { map.Locate(); }"]),
        ("Map", &[r#"public void Locate() { GameObject.Find("Boss").SetActive(true); }"#]),
    ]);
    game.edit("Assets/Player.cs", "transform.Rotate(0, 1, 0)", "radar.Sweep()");
    let report = game.all_staged();
    assert_eq!(places(&report, SEARCH_RULE), ["Assets/Map.cs:4"]);
}

#[test]
fn a_class_that_becomes_a_component_is_reported_where_it_is_used() {
    let game = Game::new()
        .with("Assets/Target.cs", "class Target : Thing { }")
        .with("Assets/Thing.cs", "class Thing { public void SendMessage(string text) { } }")
        .with("Assets/User.cs", null_unsafe("User", "Target"))
        .committed();
    game.files.write("Assets/Thing.cs", "class Thing : UnityEngine.MonoBehaviour { }");
    assert_eq!(places(&game.all_staged(), NULL_RULE), ["Assets/User.cs:1"]);
}

#[test]
fn a_publisher_that_now_outlives_the_scene_is_reported_in_its_listener() {
    let game = game_of(&[
        (
            "Clock",
            &[
                "public event System.Action Ticked;",
                "void Awake() { name = null; }",
                "void Update() { Ticked?.Invoke(); }",
            ],
        ),
        (
            "Hud",
            &[
                "void Start() { FindObjectOfType<Clock>().Ticked += Draw; }",
                "void Draw() { gameObject.SetActive(true); }",
                "void OnMouseDown() { UnityEngine.SceneManagement.SceneManager.LoadScene(0); }",
            ],
        ),
    ]);
    game.edit("Assets/Clock.cs", "name = null", "DontDestroyOnLoad(gameObject)");
    assert_eq!(places(&game.all_staged(), EVENT_RULE), ["Assets/Hud.cs:4"]);
}

#[test]
fn an_old_fault_stays_quiet_through_moves_and_renames() {
    let game =
        Game::new().with_faults(&["Assets/A.cs"]).with("Assets/B.cs", class("B", &[])).committed();
    let assert_quiet = || {
        assert_eq!(faults(&game.all_staged()), NONE);
        assert_eq!(faults(&game.review(&[])).len(), 1);
        game.commit_all();
    };
    for (old, new) in
        [("class", "\n\nclass"), ("Touch", "Hit"), ("C0", "Foe"), ("other", "hit"), (" == ", "==")]
    {
        game.edit("Assets/A.cs", old, new);
        assert_quiet();
    }
    game.rename("Assets/A.cs", "Assets/AI/Enemy.cs");
    game.edit("Assets/AI/Enemy.cs", "Foe", "Enemy");
    let file = game.all_staged().change.unwrap().files.remove(0);
    assert_eq!((file.status, file.old_path.as_deref()), (FileStatus::Renamed, Some("Assets/A.cs")));
    assert_quiet();

    game.files.write("Assets/AI/Enemy.cs", class("Enemy", &[]));
    let moved = r#"void Moved(GameObject hit) { if (hit.tag == "Player") Destroy(hit); }"#;
    game.files.write("Assets/B.cs", class("B", &[moved]));
    assert_quiet();
}

#[test]
fn an_old_fault_stays_quiet_when_its_local_has_a_namesake_in_another_method() {
    let game = game_of(&[(
        "A",
        &[
            &format!("void Touch(GameObject other) {{ {TEST} }}"),
            "void Leave(GameObject other, GameObject hit) { Destroy(other); Destroy(hit); }",
        ],
    )]);
    let renamed = format!("other) {{ {TEST}").replace("other", "hit");
    game.edit("Assets/A.cs", &format!("other) {{ {TEST}"), &renamed);
    assert_eq!(faults(&game.all_staged()), NONE);
    game.edit("Assets/A.cs", "Touch", "Enter");
    assert_eq!(faults(&game.all_staged()), NONE);
}

#[test]
fn an_old_fault_that_the_game_may_or_may_not_reach_stays_quiet() {
    let game = sample();
    let members = "void Start() { SendMessage(name); } void Die() { Fade(); } \
                   System.Collections.IEnumerator Fade() { yield return null; }";
    game.edit(ENEMY, "private bool isPaused;", &format!("private bool isPaused; {members}"));
    let game = game.committed();
    assert_eq!(places(&game.review(&[ENEMY]), "coroutine-never-started").len(), 1);
    game.edit("Assets/Scripts/Gate.cs", "4f", "5f");
    assert_eq!(game.all_staged().findings, []);
}

#[test]
fn a_rewritten_script_is_followed_by_its_guid() {
    let meta = "fileFormatVersion: 2\nguid: 0123456789abcdef0123456789abcdef\n";
    let game = Game::new().with_faults(&["Assets/A.cs"]).with("Assets/A.cs.meta", meta).committed();
    game.delete("Assets/A.cs");
    game.rename("Assets/A.cs.meta", "Assets/B.cs.meta");
    game.files.write("Assets/B.cs", class("B", &[]));
    let renamed = ["Assets/B.cs", "Assets/B.cs.meta"].map(|path| (path, FileStatus::Renamed));
    assert_eq!(statuses(&game.all_staged()), renamed);
}

#[test]
fn a_copy_of_an_old_fault_is_new_and_so_is_another_in_its_place() {
    let game = Game::new().with_faults(&["Assets/A.cs", "Assets/B.cs"]).committed();
    game.edit("Assets/A.cs", TEST, &format!("{{ {TEST} }}\n        {TEST}"));
    game.files.write("Assets/Copy.cs", faulty("Copy"));
    assert_eq!(faults(&game.all_staged()), ["Assets/A.cs:7", "Assets/Copy.cs:7"]);
    game.commit_all();
    game.edit("Assets/B.cs", "Player", "Finish");
    assert_eq!(faults(&game.all_staged()), ["Assets/B.cs:7"]);
}

#[test]
fn a_finding_that_became_more_severe_is_new_and_one_that_eased_is_not() {
    let search = r#"GameObject.Find("Boss").SetActive(true);"#;
    let [mild, severe] = ["if (transform.position.y > 1) ", ""]
        .map(|guard| format!("void Update() {{ {guard}{search} }}"));
    let game = game_of(&[("A", &[&mild])]);
    let severities = |report: Report| {
        Vec::from_iter(
            report.findings.iter().filter(|it| it.rule == SEARCH_RULE).map(|it| it.severity),
        )
    };
    assert_eq!(severities(game.review(&[])), [Severity::Minor]);
    game.edit("Assets/A.cs", &mild, &severe);
    assert_eq!(severities(game.all_staged()), [Severity::Major]);
    game.commit_all();
    game.edit("Assets/A.cs", &severe, &mild);
    assert_eq!(severities(game.all_staged()), []);
}

#[test]
fn excluded_code_and_paths_outside_the_named_one_do_not_count() {
    let game = Game::new().with_faults(&["Assets/ThirdParty/Old.cs"]).committed();
    let game = game.with_faults(&["Assets/AI/A.cs", "Assets/UI/B.cs", "Assets/ThirdParty/C.cs"]);
    let report = game.all_staged();
    assert_eq!((report.stats.excluded, report.change.unwrap().changed_code_lines), (1, 18));
    let report = game.change(&["--staged", "Assets/UI"]);
    assert_eq!(faults(&report), ["Assets/UI/B.cs:7"]);
    assert_eq!(statuses(&report), [("Assets/UI/B.cs", FileStatus::Added)]);
}
