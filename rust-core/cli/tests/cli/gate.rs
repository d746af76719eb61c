use linesman_schema::{ErrorCode, GateNote, Verdict};

use super::*;

fn rules_of(notes: &[GateNote]) -> Vec<&str> {
    notes.iter().map(|note| note.rule.as_str()).collect()
}

fn with_majors(game: Game, folder: &str, numbers: std::ops::Range<u32>) -> Game {
    numbers.fold(game, |game, number| {
        let script = format!(
            "class M{number} : UnityEngine.MonoBehaviour {{ void Start() {{ Fade(); }} \
             System.Collections.IEnumerator Fade() {{ yield return null; }} }}"
        );
        game.with(&format!("{folder}/M{number}.cs"), script)
    })
}

#[test]
fn the_sixth_major_fails_the_gate_and_the_failure_names_all_six() {
    let game = with_majors(Game::new(), "Assets", 0..5);
    assert_eq!(game.run(&["review", "--gate"]).code, 0);

    let game = with_majors(game, "Assets", 5..6);
    assert_eq!(game.run(&["review", "--gate"]).code, 1);
    let report = game.review(&[]);
    let [failure] = report.gate.failures.as_slice() else { panic!("{:?}", report.gate) };
    assert_eq!(failure.rule, "max-majors");
    assert_eq!(
        failure.message,
        "6 major findings, over the limit of 5: coroutine-never-started (6)."
    );
    let fingerprints = report.findings.iter().map(|finding| &finding.fingerprint);
    assert!(fingerprints.eq(&failure.findings));

    for limit in ["6", "'off'"] {
        game.files.write("linesman.toml", format!("gate.max_majors = {limit}"));
        assert!(game.review(&[]).gate.passed, "{limit}");
    }
}

#[test]
fn performance_findings_count_only_as_blockers_or_when_the_team_says_so() {
    let game = Game::new().with_faults(&["Assets/A.cs"]);
    for (level, gate, failures) in [
        ("major", "max_majors = 0", &[][..]),
        ("major", "max_majors = 0\ncount_performance = true", &["max-majors"]),
        ("blocker", "", &["no-blockers"]),
        ("blocker", "max_blockers = 'off'", &[]),
    ] {
        game.files.write("linesman.toml", format!("rules.{TAG_RULE} = '{level}'\n[gate]\n{gate}"));
        assert_eq!(rules_of(&game.review(&[]).gate.failures), failures, "{level} {gate}");
    }
}

#[test]
fn each_project_of_a_review_has_its_own_gate() {
    let game = Game::of(&[(".git/HEAD", ""), ("strict/linesman.toml", "gate.max_majors = 2")]);
    let game = with_majors(with_majors(game, "strict/Assets", 0..3), "lax/Assets", 3..8);
    let failures = game.review(&[]).gate.failures;
    assert_eq!(rules_of(&failures), ["max-majors"]);
    assert!(failures[0].message.starts_with("strict: 3 major findings"), "{failures:?}");

    game.files.write("lax/linesman.toml", "\ngate.max_majors = 'many'");
    let error = game.error(&["review"]);
    assert_eq!(error.code, ErrorCode::BadSettings);
    assert!(error.message.starts_with("lax/linesman.toml:2: "), "{error}");
}

#[test]
fn coverage_passes_only_with_a_report_that_reaches_the_minimum() {
    let game = Game::new().with("linesman.toml", "gate.min_coverage = 80").committed();
    let failure = |arguments| game.review(arguments).gate.failures.pop().map(|it| it.message);
    assert!(failure(&[]).unwrap().contains("Summary.xml cannot be read: it does not exist"));
    assert!(failure(&["--staged"]).is_some());

    let cover = |lines: u32| {
        let counts = format!("<Coveredlines>{lines}</Coveredlines><Coverablelines>10000");
        let xml = format!("<CoverageReport><Summary>{counts}</Coverablelines></Summary>");
        game.files.write("CodeCoverage/Report/Summary.xml", xml + "</CoverageReport>");
    };
    cover(8000);
    assert_eq!([failure(&[]), failure(&["--staged"])], [None, None]);
    cover(7999);
    assert!(failure(&[]).unwrap().starts_with("Line coverage is 79.9% (7999 of 10000 lines"));

    game.files.write("linesman.toml", "[gate]\nmin_coverage = 80\ncoverage_on_commit = false");
    game.git(&["add", "linesman.toml"]);
    assert!(failure(&[]).is_some() && failure(&["--staged"]).is_none());
}

#[test]
fn a_protected_file_may_not_be_added_changed_deleted_or_renamed_away() {
    let game = Game::of(&[
        ("game/linesman.toml", "gate.protected = ['/Keys/', '!Notes.txt']"),
        ("game/ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.62f2\n"),
        ("game/Assets/A.cs", "class A {}"),
        ("game/Keys/Release.keystore", "the release key"),
    ]);
    let game = game.committed();
    assert!(game.review(&[]).gate.passed);
    let assert_staged = |words: Option<&str>| {
        game.git(&["add", "--all"]);
        let failures = game.review(&["--staged"]).gate.failures;
        assert_eq!(rules_of(&failures), Vec::from_iter(words.map(|_| "protected-files")));
        assert!(words.is_none_or(|words| failures[0].message.contains(words)), "{failures:?}");
        game.git(&["reset", "--hard"]);
    };
    game.files.write("game/Keys/Notes.txt", "");
    assert_staged(None);
    game.files.write("game/Keys/Debug.keystore", "");
    assert_staged(Some("Keys/Debug.keystore (added)"));
    game.files.write("game/Keys/Release.keystore", "another key");
    assert_staged(Some("Keys/Release.keystore."));
    game.git(&["rm", "game/Keys/Release.keystore"]);
    assert_staged(Some("Keys/Release.keystore (deleted)"));
    game.git(&["mv", "game/Keys/Release.keystore", "game/Open.keystore"]);
    assert_staged(Some("Keys/Release.keystore (renamed to Open.keystore)"));
}

#[test]
fn a_change_of_over_800_lines_warns_and_passes() {
    let game = Game::new().committed();
    let stage = |lines: u32| {
        let classes: String = (0..lines).map(|number| format!("class C{number} {{}}\n")).collect();
        game.files.write("Assets/Many.cs", classes);
        game.git(&["add", "--all"]);
        game.review(&["--staged"])
    };
    assert_eq!(stage(800).gate.warnings, []);
    let report = stage(801);
    assert_eq!(rules_of(&report.gate.warnings), ["large-change"]);
    assert_eq!((report.gate.passed, report.verdict), (true, Verdict::Comment));

    game.files.write("linesman.toml", "gate.warn_changed_lines = 'off'");
    assert_eq!(stage(801).gate.warnings, []);
}
