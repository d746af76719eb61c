//! Changes to settings and assets that break a name in an untouched script.

use linesman_schema::Severity;

use super::*;

const USES: &str = r#"other.CompareTag("Old");
    Input.GetAxis("Old");
    UnityEngine.SceneManagement.SceneManager.LoadScene("Old");
    other.GetComponent<Animator>().SetTrigger("Old");
    Resources.Load("Old");"#;

/// The rule that each file concerns, in the order of [`USES`], with its path and its object.
const FILES: [(&str, &str, &str); 4] = [
    ("undefined-tag", "ProjectSettings/TagManager.asset", "TagManager:\n  tags:\n  - Old"),
    (
        "undefined-input-axis",
        "ProjectSettings/InputManager.asset",
        "InputManager:\n  m_Axes:\n  - m_Name: Old",
    ),
    (
        "scene-not-in-build",
        "ProjectSettings/EditorBuildSettings.asset",
        "EditorBuildSettings:\n  m_Scenes:\n  - enabled: 1\n    path: Assets/Old.unity",
    ),
    (
        "missing-animator-parameter",
        "Assets/Hero.controller",
        "AnimatorController:\n  m_AnimatorParameters:\n  - m_Name: Old\n    m_Type: 9",
    ),
];

#[test]
fn a_staged_rename_is_reported_on_the_script_that_uses_the_old_name() {
    let yaml = |object: &str| format!("%YAML 1.1\n--- !u!1 &1\n{object}\n");
    let hero = component("Hero", USES).replace("Touch", "OnParticleCollision");
    let game = Game::new().with("Assets/Hero.cs", hero);
    let game = FILES.iter().fold(game, |game, (_, path, object)| game.with(path, yaml(object)));
    let game = game.with("Assets/Resources/Old.txt", "text").committed();
    let assert_breaks = |rule: &str, line: usize| {
        let report = game.review(&["--staged"]);
        assert_eq!(places(&report, rule), [format!("Assets/Hero.cs:{line}")], "{rule}");
        let in_script = report.findings.iter().filter(|it| it.path == "Assets/Hero.cs");
        let is_fatal = !matches!(rule, "undefined-tag" | "missing-animator-parameter");
        let severity = if is_fatal { Severity::Blocker } else { Severity::Major };
        assert_eq!(Vec::from_iter(in_script.map(|it| it.severity)), [severity], "{rule}");
        game.commit_all();
    };

    for (line, (rule, path, object)) in (7..).zip(FILES) {
        game.files.write(path, yaml(&object.replace("Old", "New")));
        game.git(&["add", path]);
        assert_breaks(rule, line);
    }
    game.git(&["mv", "Assets/Resources/Old.txt", "Assets/Resources/New.txt"]);
    assert_breaks("missing-resource", 11);
}
