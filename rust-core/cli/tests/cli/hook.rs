use std::fs;

use linesman_schema::{ErrorCode, HookStatus};

use super::*;

const HOOK: &str = ".git/hooks/pre-commit";
const WARNING: &str = "Linesman did NOT review this commit";

impl Game {
    fn hook(&self, arguments: &[&str]) -> HookStatus {
        self.json(&[&["hook"], arguments].concat())
    }

    /// Writes `text` to a script, and tries to commit it from `folder`.
    fn try_commit(&self, folder: &str, text: &str) -> Run {
        self.files.write(&format!("{folder}/Assets/Enemy.cs"), text);
        self.git(&["-C", folder, "add", "Assets"]);
        Run::of(self.git_command(&["-C", folder, "commit", "--allow-empty", "-m", "Try"]))
    }

    #[track_caller]
    fn assert_guards(&self, folder: &str) {
        let blocked = self.try_commit(folder, &faulty("Enemy"));
        assert_eq!(blocked.code, 1, "{}", blocked.stderr);
        assert!(blocked.stderr.contains(TAG_RULE), "{}", blocked.stderr);
        let passed = self.try_commit(folder, &clean("Enemy"));
        assert_eq!(passed.code, 0, "{}", passed.stderr);
        assert_eq!(passed.stderr.matches("APPROVE").count(), 1, "{}", passed.stderr);
    }

    fn write_program(&self, path: &str, text: &str) {
        self.files.write(path, text);
        #[cfg(unix)]
        fs::set_permissions(
            self.files.at(path),
            std::os::unix::fs::PermissionsExt::from_mode(0o750),
        )
        .unwrap();
    }
}

#[test]
fn a_real_commit_is_blocked_and_passes_after_the_fix() {
    let game = Game::strict().committed();
    assert!(!game.hook(&["status"]).installed);
    let status = game.hook(&["install"]);
    assert!(status.installed);
    assert!(std::path::Path::new(status.cli.as_ref().unwrap()).starts_with(game.home.at("")));
    let script = game.files.read(HOOK);
    assert_eq!([game.hook(&["install"]), game.hook(&["status"])], [status.clone(), status]);
    assert_eq!(game.files.read(HOOK), script);
    game.assert_guards(".");

    // These stage into an index of their own.
    game.files.write("Assets/Enemy.cs", faulty("Enemy"));
    for way in ["--all", "Assets/Enemy.cs"] {
        assert_eq!(Run::of(game.git_command(&["commit", "-m", "Try", way])).code, 1, "{way}");
    }
    for _ in 0..2 {
        assert!(!game.hook(&["uninstall"]).installed);
    }
    assert!(!game.files.at(HOOK).exists() && !game.files.read(".git/config").contains("linesman"));
}

#[test]
fn a_hook_from_before_merges_were_reviewed_works_and_is_upgraded() {
    let (game, for_merges) = (Game::strict().committed(), ".git/hooks/pre-merge-commit");
    game.hook(&["install"]);
    fs::remove_file(game.files.at(for_merges)).unwrap();
    game.assert_guards(".");
    let status = game.hook(&["status"]);
    assert!(status.installed && status.notes[0].contains("Merges"), "{status:?}");
    assert!(game.hook(&["install"]).notes.is_empty() && game.files.at(for_merges).exists());
}

#[test]
fn the_command_that_the_hook_offers_fixes_the_finding_whether_the_commit_was_made_or_not() {
    for game in [Game::strict(), Game::new()] {
        let game = game.with("Assets/Enemy.cs", clean("Enemy")).committed();
        game.hook(&["install"]);
        game.files.write("Assets/Enemy.cs", faulty("Enemy"));
        let said = Run::of(game.git_command(&["commit", "--all", "-m", "Try"])).stderr;
        let command = said.split_once("run `linesman ").unwrap().1.split_once('`').unwrap().0;
        game.run(&Vec::from_iter(command.split(' ')));
        assert_eq!(game.files.read("Assets/Enemy.cs"), clean("Enemy"), "{command}");
    }
}

#[test]
fn the_pre_commit_framework_has_a_range_or_all_files_reviewed() {
    let game = Game::strict().committed().with("Assets/Enemy.cs", faulty("Enemy"));
    game.commit_all();
    game.git(&["config", "linesman.cli", env!("CARGO_BIN_EXE_linesman")]);
    let run = |from: &str, files: &[&str]| {
        let mut script = game.isolated("sh");
        script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../engine/src/hook/pre_commit.sh"));
        script.args(files).envs([("PRE_COMMIT_FROM_REF", from), ("PRE_COMMIT_TO_REF", "HEAD")]);
        Run::of(script).code
    };
    assert_eq!([run("HEAD~", &[]), run("HEAD", &[]), run("nowhere", &[])], [1, 0, 2]);
    game.files.write("Assets/Door.cs", clean("Door"));
    game.git(&["add", "--all"]);
    assert_eq!([run("", &[]), run("", &["ProjectSettings/ProjectVersion.txt"])], [0, 1]);
}

#[test]
fn the_hook_uses_no_model_unless_asked() {
    let game = Game::strict().committed();
    let cli = game.hook(&["install"]).cli.unwrap();
    fs::write(&cli, "#!/bin/sh\necho \"$@\"\n").unwrap();
    let arguments = || game.try_commit(".", &clean("Enemy")).stderr;
    assert_eq!(arguments(), "review --staged --gate --no-model\n");
    game.git(&["config", "linesman.model", "yes"]);
    assert_eq!(arguments(), "review --staged --gate\n");
}

#[test]
fn a_command_line_that_is_missing_crashes_or_gives_up_warns_and_lets_the_commit_through() {
    let game = Game::strict().committed();
    let cli = game.hook(&["install"]).cli.unwrap();
    let assert_warns = |reason: &str| {
        let run = game.try_commit(".", &faulty("Enemy"));
        assert_eq!(run.code, 0, "{}", run.stderr);
        assert!(run.stderr.contains(WARNING) && run.stderr.contains(reason), "{}", run.stderr);
    };
    game.files.write("linesman.toml", "not toml");
    game.git(&["add", "--all"]);
    assert_warns("exit code 2");
    fs::write(&cli, "#!/bin/sh\nkill -9 $$\n").unwrap();
    assert_warns("exit code");
    fs::remove_file(&cli).unwrap();
    assert_warns("not on this machine");
    let status = game.hook(&["status"]);
    assert!(!status.installed && status.notes[0].contains("install"), "{status:?}");
}

#[test]
fn an_existing_hook_still_runs_and_blocks_and_is_restored_byte_for_byte() {
    for previous in [
        "#!/bin/sh -eu\n[ \"${0##*/}\" = pre-commit ] || exit 0\nexec test ! -e veto",
        "test ! -e veto\n",
        "#!/usr/bin/env perl\nexit(-e 'veto' ? 1 : 0);\n",
        "#!/usr/bin/env perl\nsub basename { $0 =~ s{.*/}{}r }\n\
         exit(-e 'veto' && basename() eq 'pre-commit' ? 1 : 0);\n",
    ] {
        let game = Game::strict().committed();
        game.write_program(HOOK, previous);
        let permissions = || fs::metadata(game.files.at(HOOK)).unwrap().permissions();
        let listing =
            || [".git", ".git/hooks"].map(|it| game.files.at(it).read_dir().unwrap().count());
        let before = (permissions(), listing());
        game.hook(&["install"]);
        game.hook(&["install"]);
        game.assert_guards(".");
        game.files.write("veto", "");
        assert_eq!(game.try_commit(".", &clean("Enemy")).code, 1, "{previous}");

        game.hook(&["uninstall"]);
        assert_eq!(game.files.read(HOOK), previous);
        assert_eq!((permissions(), listing()), before);
    }
}

#[cfg(unix)]
#[test]
fn a_linked_hook_stays_a_link_and_one_that_was_switched_off_stays_off() {
    let game = Game::strict().committed();
    game.write_program("tools/check", "#!/bin/sh\ntest ! -e veto\n");
    game.files.link(HOOK, "tools/check");
    game.hook(&["install"]);
    game.assert_guards(".");
    game.files.write("veto", "");
    assert_eq!(game.try_commit(".", &clean("Enemy")).code, 1);
    assert!(!game.files.read("tools/check").contains("linesman"));
    game.hook(&["uninstall"]);
    assert!(game.files.at(HOOK).is_symlink());

    fs::remove_file(game.files.at(HOOK)).unwrap();
    game.files.write(HOOK, "#!/bin/sh\nexit 1\n");
    game.hook(&["install"]);
    game.assert_guards(".");
}

#[test]
fn a_tracked_hook_names_no_path_and_warns_a_teammate_who_has_not_installed() {
    let game = Game::strict().committed();
    game.git(&["config", "core.hooksPath", ".githooks"]);
    assert!(game.hook(&["install", "Assets"]).notes[0].contains("Commit"));
    game.assert_guards(".");
    assert!(!game.files.read(".githooks/pre-commit").contains(game.home.at("").to_str().unwrap()));

    game.git(&["config", "--unset", "linesman.cli"]);
    assert!(!game.hook(&["status"]).installed);
    // Unless this machine has Linesman on its PATH.
    let stderr = game.try_commit(".", &faulty("Enemy")).stderr;
    assert!(stderr.contains(WARNING) || stderr.contains(TAG_RULE), "{stderr}");
}

#[test]
fn under_husky_the_review_goes_into_the_team_s_hook() {
    let game =
        Game::strict().with(".husky/_/h", "").with(".husky/pre-commit", "true\n").committed();
    game.write_program(".husky/_/pre-commit", "#!/bin/sh\nsh -e .husky/pre-commit\n");
    game.git(&["config", "core.hooksPath", ".husky/_"]);
    assert!(game.hook(&["install"]).installed);
    assert!(game.files.read(".husky/pre-commit").contains("linesman"));
    game.assert_guards(".");
    game.hook(&["uninstall"]);
    assert_eq!(game.files.read(".husky/pre-commit"), "true\n");
}

#[test]
fn a_hook_of_many_repositories_reviews_those_that_asked_until_the_last_one_leaves() {
    let hooks = Tree::new(&[]);
    let [one, two] = [(); 2].map(|()| Game::strict().committed());
    for game in [&one, &two] {
        game.git(&["config", "core.hooksPath", hooks.at("").to_str().unwrap()]);
    }
    one.hook(&["install"]);
    one.assert_guards(".");
    let unasked = two.try_commit(".", &clean("Other"));
    assert_eq!((unasked.code, unasked.stderr.as_str()), (0, ""));

    two.hook(&["install"]);
    assert!(!one.hook(&["uninstall"]).installed);
    two.assert_guards(".");
    two.hook(&["uninstall"]);
    assert_eq!(hooks.at("").read_dir().unwrap().count(), 0);
}

#[test]
fn a_project_below_the_root_is_guarded_in_every_worktree_whatever_the_paths_are_called() {
    let odd = "小明's $game & co";
    let mut game = Game::of(&[]);
    game.home = Tree::named(odd);
    let project = format!("repo/{odd}");
    game.files.write(&format!("{project}/Assets/A.cs"), "class A {}");
    game.files.write(&format!("{project}/linesman.toml"), format!("rules.{TAG_RULE} = 'blocker'"));
    let second = format!("../second {odd}");
    for command in [&["init"][..], &["add", "."], &["commit", "-m", "Start"]] {
        game.git(&[&["-C", "repo"], command].concat());
    }
    game.git(&["-C", "repo", "worktree", "add", "--detach", &second]);
    let in_second = format!("second {odd}/{odd}");
    game.hook(&["install", &in_second]);
    game.assert_guards(&project);
    game.assert_guards(&in_second);
}

#[cfg(unix)]
#[test]
fn a_client_with_a_bare_path_is_guarded_too() {
    let game = Game::strict().committed().with("Assets/Enemy.cs", faulty("Enemy"));
    game.hook(&["install"]);
    game.git(&["add", "--all"]);
    let folders = std::env::var_os("PATH").unwrap();
    let git = std::env::split_paths(&folders).map(|it| it.join("git")).find(|it| it.is_file());
    let mut commit = game.isolated(git.unwrap());
    commit.args(["commit", "-m", "Try"]).env("PATH", game.home.at("nothing"));
    let run = Run::of(commit);
    assert!(run.code == 1 && run.stderr.contains(TAG_RULE), "{}", run.stderr);
}

#[test]
fn without_a_repository_there_is_no_hook() {
    assert_eq!(Game::new().error(&["hook", "install"]).code, ErrorCode::Git);
}
