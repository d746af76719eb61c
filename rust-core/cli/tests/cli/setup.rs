//! `doctor`, `uninstall` and `completions`.

use std::path::Path;

use linesman_schema::CheckStatus::{self, Failed, Off, Warning};
use linesman_schema::{Check, Diagnosis, Uninstalled};

use super::*;

/// The exit code, and the check of that name.
fn examine(mut command: Command, name: &str) -> (i32, Check) {
    command.args(["doctor", "--format", "json"]);
    let run = Run::of(command);
    let diagnosis: Diagnosis = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(diagnosis.healthy, run.code == 0);
    (run.code, diagnosis.checks.into_iter().find(|check| check.name == name).unwrap())
}

fn status(game: &Game, name: &str) -> (i32, CheckStatus) {
    let (code, check) = examine(game.command(&[]), name);
    (code, check.status)
}

#[test]
fn a_project_with_nothing_set_up_is_healthy_and_is_not_written_to() {
    let game = Game::new();
    let statuses = ["project", "git", "model", "hook"].map(|name| status(&game, name));
    assert_eq!(statuses, [CheckStatus::Ok, Off, Off, Off].map(|status| (0, status)));
    assert!(game.run(&["doctor"]).stdout.contains("model    off      No model is chosen."));
    assert!(!game.files.at("Library").exists());
}

#[test]
fn what_hides_code_or_assets_is_a_warning_and_bad_settings_a_failure() {
    for (path, text, expected) in [
        ("ProjectSettings/EditorSettings.asset", "\0\0binary", (0, Warning)),
        (
            "ProjectSettings/EditorSettings.asset",
            "  m_SerializationMode: 2\r\n",
            (0, CheckStatus::Ok),
        ),
        ("Packages/manifest.json", "{}", (0, Warning)),
        ("linesman.toml", "rules = 3", (1, Failed)),
        ("linesman.baseline", "<<<<<<< HEAD", (1, Failed)),
    ] {
        assert_eq!(status(&Game::new().with(path, text), "project"), expected, "{path}");
    }
}

#[test]
fn the_editor_is_the_one_that_batch_mode_would_start() {
    let game = Game::new();
    game.home.write("2022.3.62f2/Unity", "");
    game.home.write("6000.0.1f1/Unity", "");
    for (program, expected, words) in [
        ("2022.3.62f2/Unity", (0, CheckStatus::Ok), "as Unity 2022.3.62f2"),
        ("6000.0.1f1/Unity", (0, Off), "needs Unity 2022.3.62f2"),
        ("gone/Unity", (1, Failed), "does not exist"),
    ] {
        let mut command = game.command(&[]);
        command.env("LINESMAN_UNITY", game.home.at(program));
        let (code, check) = examine(command, "unity");
        assert!((code, check.status) == expected && check.message.contains(words), "{check:?}");
    }
}

#[test]
fn a_missing_git_or_a_hook_without_its_command_line_fails() {
    let game = Game::new().committed();
    assert_eq!([status(&game, "git"), status(&game, "hook")], [(0, CheckStatus::Ok), (0, Off)]);
    game.run(&["hook", "install"]);
    assert_eq!(status(&game, "hook"), (0, CheckStatus::Ok));
    game.git(&["config", "--unset", "linesman.cli"]);
    assert_eq!(status(&game, "hook"), (1, Failed));

    let mut without_git = game.command(&[]);
    without_git.env("PATH", game.home.at("nothing"));
    let (code, check) = examine(without_git, "git");
    assert!(code == 1 && check.message.contains("not on PATH"), "{check:?}");
}

#[test]
fn uninstalling_leaves_the_team_s_files_and_on_request_nothing_personal() {
    let game =
        Game::strict().with_faults(&["Assets/A.cs"]).with("Library/Unity.db", "").committed();
    for arguments in [&["review"][..], &["snapshot"], &["baseline"], &["hook", "install"]] {
        assert_eq!(game.run(arguments).code, 0, "{arguments:?}");
    }
    game.run(&["model", "set", "language=French"]);

    let outcome: Uninstalled = game.json(&["uninstall"]);
    assert_eq!((outcome.removed.len(), outcome.personal.len()), (4, 2), "{outcome:?}");
    let exists = |path: &str| game.files.at(path).exists();
    let own = ["Library/Linesman", "UserSettings/Linesman.snapshot", ".git/hooks/pre-commit"];
    assert_eq!(own.map(exists), [false; 3]);
    assert_eq!(["linesman.toml", "linesman.baseline", "Library/Unity.db"].map(exists), [true; 3]);
    assert!(!game.files.read(".git/config").contains("linesman"));

    assert_eq!(game.json::<Uninstalled>(&["uninstall", "--personal"]).removed, outcome.personal);
    assert!(!outcome.personal.iter().any(|path| Path::new(path).exists()));
}

#[test]
fn a_hook_that_the_team_shares_is_one_of_its_settings() {
    let game = Game::new().committed();
    game.git(&["config", "core.hooksPath", ".githooks"]);
    game.run(&["hook", "install"]);
    let hook = game.files.read(".githooks/pre-commit");
    game.json::<Uninstalled>(&["uninstall"]);
    assert_eq!(game.files.read(".githooks/pre-commit"), hook);
    assert!(!game.files.read(".git/config").contains("linesman"));
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_the_removal_to_the_user_s_own_files() {
    for (link, target) in [("Library", "Work"), ("Library/Linesman", "Work/Linesman")] {
        let game = Game::new().with("Work/Linesman/notes.txt", "mine");
        std::fs::create_dir_all(game.files.at(link).parent().unwrap()).unwrap();
        game.files.link(link, target);
        game.json::<Uninstalled>(&["uninstall"]);
        assert_eq!(game.files.read("Work/Linesman/notes.txt"), "mine");
    }
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Game::new().run(&["completions", shell]);
        assert!(run.code == 0 && run.stdout.contains("no-cache"), "{shell}: {}", run.stderr);
    }
}
