//! Scenes, prefabs and `.meta` files under review.

use linesman_schema::Severity;

use super::*;

const DANGLING: &str = "dangling-reference";
const SCRIPT: &str = "Assets/Mover.cs";
const PREFAB: &str = "Assets/敌 人.prefab";

fn meta(number: u32) -> String {
    format!("fileFormatVersion: 2\nguid: a{number:031}\n")
}

/// With the script of that GUID on line 7.
fn prefab(script: u32) -> String {
    format!(
        "--- !u!1 &1\r\nGameObject:\r\n  m_Name: Boss\r\n--- !u!114 &2\r\nMonoBehaviour:\r\n  \
         m_GameObject: {{fileID: 1}}\r\n  m_Script: {{fileID: 11500000, guid: a{script:031}, type: 3}}\r\n"
    )
}

impl Game {
    fn with_asset(self, path: &str, text: &str, guid: u32) -> Self {
        self.with(path, text).with(&format!("{path}.meta"), meta(guid))
    }

    fn with_boss() -> Self {
        let game = Self::new().with_asset("Assets/readme.txt", "", 0);
        game.with_asset(SCRIPT, &component("Mover", ""), 1).with_asset(PREFAB, &prefab(1), 2)
    }

    fn staged(&self) -> Report {
        self.git(&["add", "--all"]);
        self.change(&["--staged"])
    }
}

#[test]
fn a_project_a_folder_and_a_named_asset_are_checked() {
    let game = Game::with_boss()
        .with(PREFAB, prefab(9))
        .with_asset("Assets/ThirdParty/Tree.prefab", &prefab(9), 3)
        .with_asset("Assets/Light.asset", "\0", 4);
    let report = game.review(&[]);
    assert_eq!(places(&report, DANGLING), [format!("{PREFAB}:7")]);
    assert_eq!(report.summary, "1 major in 1 script and 1 asset.");
    assert_eq!(report.findings[0].symbol, "Boss");
    assert_noted(&report, "Left out 1 asset");

    assert_eq!(game.review(&["Assets/ThirdParty"]).findings.len(), 2);
    assert_eq!(game.review(&[PREFAB]).findings, report.findings);
    assert!(game.run(&["review", PREFAB]).stdout.contains("7 |   m_Script: {fileID: 11500000"));
    assert_eq!(
        game.review(&["Assets/Light.asset"]).not_reviewed[0].reason,
        "it is not saved as text"
    );
    assert_eq!(game.review(&[SCRIPT]).stats.assets, 0);
}

#[test]
fn a_changed_guid_blocks_and_a_move_with_the_meta_file_does_not() {
    let game = Game::with_boss().with_asset("Assets/Old.prefab", &prefab(9), 3).committed();
    for (from, to) in [(SCRIPT, "Assets/Walker.cs"), ("Assets/Old.prefab", "Assets/New.prefab")] {
        game.git(&["mv", from, to]);
        game.git(&["mv", &format!("{from}.meta"), &format!("{to}.meta")]);
    }
    assert_eq!(game.staged().findings, []);
    game.commit_all();

    game.files.write("Assets/Walker.cs.meta", meta(5));
    let report = game.staged();
    assert_eq!(places(&report, "changed-guid"), ["Assets/Walker.cs.meta:2"]);
    let [finding] = &report.findings[..] else { panic!("{:#?}", report.findings) };
    assert_eq!((finding.severity, &*finding.evidence[0].path), (Severity::Blocker, PREFAB));

    game.files.write(PREFAB, prefab(5));
    assert_eq!(game.staged().findings, []);
}

#[test]
fn a_deleted_script_is_reported_in_the_untouched_prefab() {
    let manifest = r#"{ "dependencies": { "com.unity.ugui": "2.0.0" } }"#;
    let game = Game::with_boss().with("Packages/manifest.json", manifest).committed();
    game.git(&["rm", SCRIPT, "Assets/Mover.cs.meta"]);
    let report = game.staged();
    assert_eq!(places(&report, DANGLING), [format!("{PREFAB}:7")]);
    assert!(!report.gate.passed);
}

#[test]
fn a_library_update_is_reported_where_it_breaks_the_teams_own_assets() {
    let game = Game::with_boss()
        .with_asset("Assets/ThirdParty/Spin.cs", &component("Spin", ""), 3)
        .with(PREFAB, prefab(3))
        .committed();
    game.files.write("Assets/ThirdParty/Spin.cs.meta", meta(4));
    assert_eq!(places(&game.staged(), "changed-guid"), ["Assets/ThirdParty/Spin.cs.meta:2"]);
}

#[test]
fn the_faults_of_an_asset_whose_old_version_is_unknown_are_not_taken_for_new() {
    let pointer = "version https://git-lfs.github.com/spec/v1\n";
    let game = Game::with_boss().with(PREFAB, pointer).committed().with(PREFAB, prefab(9));
    let report = game.staged();
    assert_eq!((report.findings.len(), &*report.not_reviewed[0].path), (0, PREFAB));
}

#[test]
fn a_named_script_is_checked_for_its_meta_file() {
    let game = Game::with_boss().with("Assets/Door.cs", component("Door", ""));
    assert_eq!(places(&game.review(&["Assets/Door.cs"]), "missing-meta"), ["Assets/Door.cs:1"]);
    assert_eq!(places(&game.review(&[SCRIPT]), "missing-meta"), [""; 0]);
}
