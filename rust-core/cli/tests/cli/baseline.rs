use std::fs;

use linesman_schema::{BaselineFile, BaselineUpdate, ErrorCode, Verdict};

use super::*;

const FILE: &str = "linesman.baseline";

impl Game {
    fn baseline(&self, arguments: &[&str]) -> Vec<BaselineFile> {
        self.json::<BaselineUpdate>(&[&["baseline"], arguments].concat()).files
    }

    /// The findings accepted, added, removed and unchecked.
    fn record(&self) -> [u32; 4] {
        let BaselineFile { accepted, added, removed, unchecked, .. } = self.baseline(&[]).remove(0);
        [accepted, added, removed, unchecked]
    }

    fn reported(&self, arguments: &[&str]) -> Vec<String> {
        places(&self.review(arguments), TAG_RULE)
    }
}

/// Those of the first `linesman baseline` command that a review offers.
fn printed_arguments(printed: &str) -> Vec<&str> {
    let command = printed.lines().find_map(|line| line.split_once("linesman baseline "));
    command.unwrap().1.split(' ').collect()
}

#[test]
fn an_old_project_adopts_the_gate_and_only_new_findings_fail_it() {
    let game = Game::strict().with_faults(&["Assets/B.cs", "Assets/A.cs"]);
    assert_eq!(game.run(&["review", "--gate"]).code, 1);
    assert_eq!(game.record(), [2, 2, 0, 0]);
    let text = game.files.read(FILE);
    let starts = text.lines().skip(3).step_by(2).map(|line| line.split(TAG_RULE).next().unwrap());
    assert!(starts.eq([r#"["Assets/A.cs","C1.Touch",""#, r#"["Assets/B.cs","C0.Touch",""#]));

    for (arguments, shown) in [(&[][..], 0), (&["--include-accepted"], 2)] {
        let report = game.review(arguments);
        assert_eq!((report.verdict, report.has_problem), (Verdict::Approve, false));
        assert_eq!((report.findings.len(), report.stats.accepted), (shown, 2));
        assert!(report.findings.iter().all(|finding| finding.accepted));
    }
    game.files.write("Assets/New.cs", faulty("New"));
    assert_eq!(game.reported(&[]), ["Assets/New.cs:7"]);
    assert_eq!(game.run(&["review", "--gate"]).code, 1);
}

#[test]
fn an_accepted_finding_survives_moved_lines_and_renames_but_a_copy_is_reported() {
    let game = Game::new().with("Assets/M.cs", faulty("M"));
    game.record();
    game.files.write("Assets/A copy.cs", faulty("M"));
    for arguments in [&[][..], &["Assets/A copy.cs"]] {
        assert_eq!(game.reported(arguments), ["Assets/A copy.cs:7"]);
    }
    fs::remove_file(game.files.at("Assets/A copy.cs")).unwrap();
    fs::remove_file(game.files.at("Assets/M.cs")).unwrap();
    game.files.write("Assets/敌人/Moved.cs", format!("// A heading\n\n{}", faulty("M")));
    for arguments in [&[][..], &["Assets/敌人/Moved.cs"]] {
        assert_eq!(game.reported(arguments), [""; 0]);
    }
    let game = game.committed().with("Assets/Copy.cs", faulty("M"));
    game.git(&["add", "--all"]);
    assert_eq!(game.reported(&["--staged"]), ["Assets/Copy.cs:7"]);
    assert_eq!(game.reported(&[]).len(), 1);
}

#[test]
fn an_accepted_finding_survives_new_names_and_another_fault_in_its_place_does_not() {
    let script = format!("namespace Game {{ {} }}", faulty("Door"));
    for has_shapes in [true, false] {
        let game = Game::new().with("Assets/Door.cs", &script);
        game.record();
        let text = game.files.read(FILE);
        let as_first_released = text.split_inclusive('\n').filter(|it| !it.starts_with("#~"));
        game.files.write(FILE, if has_shapes { text.clone() } else { as_first_released.collect() });
        let mut script = script.clone();
        for (old, new) in
            [("namespace Game", "namespace Studio.Game"), ("other", "hit"), ("Touch", "Enter")]
        {
            script = script.replace(old, new);
            game.files.write("Assets/Door.cs", &script);
            assert_eq!(game.reported(&[]), [""; 0], "{new}");
        }
        game.record();
        game.files.write("Assets/Door.cs", script.replace("Player", "Finish"));
        assert_eq!(game.reported(&[]), ["Assets/Door.cs:7"]);

        fs::remove_file(game.files.at("Assets/Door.cs")).unwrap();
        game.files.write("Assets/Gate.cs", script.replace("Door", "Gate"));
        assert_eq!(game.reported(&[]), [""; 0]);
    }
}

#[test]
fn a_baseline_whose_lines_end_in_cr_is_read_and_stays_so() {
    let game = Game::new().with_faults(&["Assets/A.cs"]);
    game.record();
    game.files.write(FILE, game.files.read(FILE).replace('\n', "\r"));
    assert_eq!(game.reported(&[]), [""; 0]);
    let game = game.with("Assets/B.cs", faulty("B"));
    assert_eq!(game.record(), [2, 1, 0, 0]);
    assert!(!game.files.read(FILE).contains('\n'));
}

#[test]
fn the_same_fault_again_in_one_method_is_reported() {
    let statement = r#"if (other.tag == "Player") Destroy(other);"#;
    let game = Game::new().with("Assets/A.cs", component("A", statement));
    game.record();
    game.files.write("Assets/A.cs", component("A", &format!("{statement}\n{statement}")));
    assert_eq!(game.reported(&[]), ["Assets/A.cs:8"]);
}

#[test]
fn recording_again_drops_what_was_fixed_and_keeps_what_it_could_not_check() {
    let names = ["Fixed", "Deleted", "Excluded", "Broken", "Binary", "Submodule/A", "Same"];
    let paths = names.map(|name| format!("Assets/{name}.cs"));
    let game = Game::new().with_faults(&paths.each_ref().map(String::as_str));
    assert_eq!(game.record(), [7, 7, 0, 0]);

    game.files.write("linesman.toml", format!("rules.{TAG_RULE} = 'off'"));
    assert_eq!(game.record(), [7, 0, 0, 7]);

    game.files.write("linesman.toml", "exclude = ['Excluded.cs']");
    game.files.write("Assets/Fixed.cs", clean("C0"));
    game.files
        .write("Assets/Broken.cs", component("C3", "var x = c is var (d, e) || f is A.B<C>[] g;"));
    game.files.write("Assets/Binary.cs", "\0");
    for path in ["Assets/Deleted.cs", "Assets/Submodule/A.cs"] {
        fs::remove_file(game.files.at(path)).unwrap();
    }
    assert_eq!(game.record(), [5, 0, 2, 4]);
    let text = game.files.read(FILE);
    assert!(!text.contains("Fixed.cs") && !text.contains("Deleted.cs"), "{text}");
}

#[test]
fn one_finding_is_accepted_with_the_printed_command_and_taken_back() {
    let game = Game::strict().with_faults(&["Assets/A.cs", "Assets/B.cs"]);
    let printed = game.run(&["review"]).stdout;
    let arguments = printed_arguments(&printed);
    assert_eq!(game.baseline(&arguments)[0].added, 1);
    assert_eq!(game.baseline(&arguments)[0].added, 0);
    assert_eq!(game.reported(&[]), ["Assets/B.cs:7"]);

    let before = game.files.read(FILE);
    for option in ["--accept", "--revoke"] {
        let error = game.error(&["baseline", option, arguments[1], option, "0123"]);
        assert_eq!(error.code, ErrorCode::NotFound);
        assert_eq!(game.files.read(FILE), before);
    }
    assert_eq!(game.baseline(&["--revoke", arguments[1]])[0].removed, 1);
    assert_eq!(game.reported(&[]).len(), 2);
}

#[test]
fn a_staged_finding_can_be_accepted_and_counts_once_the_baseline_is_staged_too() {
    let game = Game::strict().committed().with("Assets/A.cs", faulty("A"));
    game.git(&["add", "--all"]);
    game.files.write("Assets/A.cs", clean("A"));
    let fingerprint = game.review(&["--staged"]).findings.remove(0).fingerprint;
    game.baseline(&["--accept", &fingerprint]);

    let report = game.review(&["--staged"]);
    assert!(!report.gate.passed);
    assert_noted(&report, "linesman.baseline has changes that are not staged");
    game.git(&["add", FILE]);
    let report = game.review(&["--staged"]);
    assert!(report.gate.passed && report.notes.iter().all(|note| !note.contains(FILE)));
}

#[test]
fn findings_on_assets_are_accepted_and_one_of_a_change_outlives_recording() {
    let guid = |digit: &str| digit.repeat(32);
    let meta = |digit| format!("fileFormatVersion: 2\nguid: {}\n", guid(digit));
    let prefab = format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &1\nGameObject:\n  m_Name: Hero\n\
         --- !u!212 &2\nSpriteRenderer:\n  m_GameObject: {{fileID: 1}}\n  \
         m_Sprite: {{fileID: 21300000, guid: {}, type: 3}}\n",
        guid("a")
    );
    let game = Game::of(&[
        ("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.62f2\n"),
        ("linesman.toml", "rules.dangling-reference = 'off'"),
        ("Assets/Hero.png", "pixels"),
        ("Assets/Hero.png.meta", &meta("a")),
        ("Assets/Hero.prefab", &prefab),
        ("Assets/Hero.prefab.meta", &meta("b")),
        ("Assets/Lost.png.meta", &meta("c")),
    ]);
    assert_eq!(game.record(), [1, 1, 0, 0]);
    assert_eq!(game.review(&[]).findings, []);

    let game = game.committed().with("Assets/Hero.png.meta", meta("d"));
    let printed = game.run(&["review", "--base", "main"]).stdout;
    assert!(printed.contains("blocker[changed-guid]"), "{printed}");
    assert_eq!(game.baseline(&printed_arguments(&printed))[0].added, 1);

    game.files.write("Assets/Lost.png", "pixels");
    assert_eq!(game.record(), [1, 0, 1, 1]);
    let report = game.review(&["--changed"]);
    assert_eq!((report.gate.passed, report.stats.accepted), (true, 1));
}

#[test]
fn fixing_leaves_accepted_findings_alone_unless_they_are_included() {
    let game = Game::new().with("Assets/Old.cs", faulty("Old"));
    game.record();
    game.files.write("Assets/New.cs", faulty("New"));
    game.review(&["--fix"]);
    assert_eq!(game.files.read("Assets/Old.cs"), faulty("Old"));
    assert_eq!(game.files.read("Assets/New.cs"), clean("New"));
    game.review(&["--fix", "--include-accepted"]);
    assert_eq!(game.files.read("Assets/Old.cs"), clean("Old"));
}

#[test]
fn two_branches_that_accept_different_findings_merge() {
    let game = Game::new().with("Assets/M.cs", faulty("M"));
    game.record();
    let game = game.committed();
    for name in ["A", "Z"] {
        game.git(&["switch", "--create", name, "main"]);
        game.files.write(&format!("Assets/{name}.cs"), faulty(name));
        game.record();
        game.commit_all();
    }
    game.git(&["merge", "--no-edit", "A"]);
    let report = game.review(&[]);
    assert_eq!((report.findings.len(), report.stats.accepted), (0, 3));
}

#[test]
fn a_baseline_keeps_its_bom_and_line_ends_and_a_broken_one_is_never_overwritten() {
    let game = Game::new().with_faults(&["Assets/A.cs"]);
    game.record();
    let windows = format!("\u{feff}{}", game.files.read(FILE).replace('\n', "\r\n"));
    game.files.write(FILE, &windows);
    assert_eq!(game.reported(&[]), [""; 0]);
    game.files.write("Assets/B.cs", faulty("B"));
    game.record();
    assert!(game.files.read(FILE).starts_with(&windows));

    let conflicted = windows + "=======\r\n";
    game.files.write(FILE, &conflicted);
    for command in ["review", "baseline"] {
        let error = game.error(&[command]);
        assert_eq!(error.code, ErrorCode::BadBaseline);
        assert!(error.message.contains("linesman.baseline:6: A merge conflict"), "{error}");
    }
    assert_eq!(game.files.read(FILE), conflicted);
}

#[test]
fn each_project_has_its_own_baseline() {
    let game = Game::of(&[(".git/HEAD", "")]);
    let game = game.with("one/Assets/A.cs", faulty("A")).with("two/Assets/A.cs", faulty("A"));
    assert_eq!(game.baseline(&["one"]).len(), 1);
    assert_eq!(game.reported(&[]), ["two/Assets/A.cs:7"]);

    game.baseline(&["--accept", &game.review(&[]).findings[0].fingerprint]);
    assert_eq!(game.reported(&[]), [""; 0]);
    assert_eq!(game.files.read("one/linesman.baseline"), game.files.read("two/linesman.baseline"));
}
