use std::fs;

use super::*;

#[test]
fn fixes_are_applied_and_what_is_left_is_reported() {
    let game = Game::new().with("Assets/A.cs", faulty("A")).with("Assets/Old/B.cs", faulty("B"));
    game.files.write("linesman.toml", "exclude = ['Old/']");
    let report = game.review(&["--fix"]);
    assert_eq!(report.summary, "No problems found in 1 script. 1 fix applied.");
    assert_eq!(game.files.read("Assets/A.cs"), clean("A"));
    assert_eq!(game.files.read("Assets/Old/B.cs"), faulty("B"));
    assert_eq!(game.review(&["--fix"]).stats.fixed, 0);
}

#[test]
fn overlapping_fixes_take_a_round_each() {
    let nested = r#"enabled = (other.tag == "Player" ? other : gameObject).tag == "Finish";"#;
    let game = Game::new().with("Assets/A.cs", component("A", nested));
    let report = game.review(&["--fix"]);
    assert_eq!((report.stats.fixed, report.findings), (2, vec![]));
    let text = game.files.read("Assets/A.cs");
    assert!(
        text.contains(r#"(other.CompareTag("Player") ? other : gameObject).CompareTag("Finish");"#),
        "{text}"
    );
}

#[test]
fn a_file_that_is_refused_keeps_its_bytes_and_its_findings_and_stops_no_other() {
    let mangled = [b"\xef\xbb\xbf".as_slice(), faulty("M").as_bytes(), b"// caf\xe9"].concat();
    let game = Game::new().with_faults(&["Assets/Free.cs", "Assets/Locked.cs"]);
    game.files.write("Assets/Mangled.cs", &mangled);
    let locked = game.files.at("Assets/Locked.cs");
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();

    let report = game.review(&["--fix"]);
    assert_eq!(places(&report, TAG_RULE), ["Assets/Locked.cs:7", "Assets/Mangled.cs:7"]);
    assert!(report.summary.ends_with("1 fix applied. 2 files could not be fixed."));
    assert_noted(&report, "Assets/Locked.cs was not changed: it is read-only.");
    assert_noted(&report, "Assets/Mangled.cs was not changed: some of its bytes");
    assert_eq!(game.files.read("Assets/Locked.cs"), faulty("C1"));
    assert_eq!(fs::read(game.files.at("Assets/Mangled.cs")).unwrap(), mangled);
}
