//! The shapes that a repository can have.

use std::fs;

use linesman_schema::Verdict;

use super::*;

fn commit_in(game: &Game, folder: &str) {
    game.git(&["-C", folder, "add", "--all"]);
    game.git(&["-C", folder, "commit", "--message", "Save"]);
}

/// A game with a submodule at `Assets/Kit`, whose `Panel` is a component with an old fault.
fn with_submodule() -> Game {
    let game = Game::new().with("Assets/Kit/Panel.cs", faulty("Panel"));
    game.git(&["init", "Assets/Kit"]);
    commit_in(&game, "Assets/Kit");
    game.committed()
}

#[test]
fn projects_below_the_top_are_reviewed_alone_or_together() {
    let game =
        Game::of(&[("Client/Assets/Old.cs", &faulty("Old")), ("Tools/Server/Assets/a.txt", "")]);
    let game = game.committed().with_faults(&["Client/Assets/A.cs", "Tools/Server/Assets/B.cs"]);
    let report = game.all_staged();
    assert_eq!(faults(&report), ["Client/Assets/A.cs:7", "Tools/Server/Assets/B.cs:7"]);
    assert_eq!(statuses(&report)[1], ("Tools/Server/Assets/B.cs", FileStatus::Added));
    assert_eq!(
        statuses(&game.change(&["--staged", "Client"])),
        [("Assets/A.cs", FileStatus::Added)]
    );
}

#[test]
fn a_linked_worktree_has_its_own_change() {
    let game = Game::new().committed();
    game.git(&["worktree", "add", ".trees/second"]);
    game.files.write(".trees/second/Assets/A.cs", faulty("A"));
    game.git(&["-C", ".trees/second", "add", "--all"]);
    assert_eq!(faults(&game.change(&["--staged", ".trees/second"])), ["Assets/A.cs:7"]);
    assert_eq!(statuses(&game.change(&["--staged"])), []);
}

#[test]
fn a_submodule_is_read_at_the_commit_that_is_recorded() {
    let game = with_submodule();
    game.files.write("Assets/Kit/New.cs", faulty("New"));
    assert_eq!(faults(&game.change(&["--changed"])), ["Assets/Kit/New.cs:7"]);
    commit_in(&game, "Assets/Kit");
    assert_eq!(statuses(&game.change(&["--staged"])), []);
    assert_eq!(faults(&game.all_staged()), ["Assets/Kit/New.cs:7"]);
}

#[test]
fn a_submodules_own_hook_reviews_its_own_index_as_part_of_the_project() {
    let game = with_submodule().with("linesman.toml", format!("rules.{TAG_RULE} = 'blocker'"));
    game.files.write("Assets/Door.cs", clean("Door"));
    game.run(&["hook", "install", "Assets/Kit"]);
    game.files.write("Assets/Kit/New.cs", faulty("New") + &null_unsafe("User", "Door"));
    game.git(&["-C", "Assets/Kit", "add", "--all"]);
    let commit = Run::of(game.git_command(&["-C", "Assets/Kit", "commit", "--message", "Try"]));
    assert!(commit.code == 1 && commit.stderr.contains(NULL_RULE), "{}", commit.stderr);
    game.files.write("Assets/Kit/New.cs", clean("New"));
    commit_in(&game, "Assets/Kit");
}

#[test]
fn changed_files_beside_the_projects_are_accounted_for() {
    let game = Game::of(&[("Client/Assets/A.cs", &clean("A"))]).committed();
    let report = game.with("Server/B.cs", faulty("B")).with("README.md", "Hello").all_staged();
    assert_noted(&report, "Left out 1 script that Unity does not compile");
    let change = report.change.unwrap();
    assert_eq!((change.unchecked_files, change.approvable), (1, false));
}

#[test]
fn a_submodule_that_cannot_be_read_is_never_taken_for_deleted() {
    let game = with_submodule().with("Assets/A.cs", null_unsafe("A", "Panel"));
    game.git(&["add", "Assets/A.cs"]);
    game.git(&["update-index", "--cacheinfo", &format!("160000,{},Assets/Kit", "1".repeat(40))]);
    let from_disk = game.change(&["--staged"]);
    assert_eq!(places(&from_disk, NULL_RULE), ["Assets/A.cs:1"]);

    fs::rename(game.files.at("Assets/Kit"), game.home.at("Kit")).unwrap();
    fs::create_dir(game.files.at("Assets/Kit")).unwrap();
    let unknown = game.change(&["--staged"]);
    assert_eq!(places(&unknown, NULL_RULE), NONE);
    for report in [from_disk, unknown, game.change(&["--changed"])] {
        assert_eq!(statuses(&report), [("Assets/A.cs", FileStatus::Added)]);
        assert_eq!(report.not_reviewed[0].path, "Assets/Kit");
        assert_ne!(report.verdict, Verdict::Approve);
    }
}

#[test]
fn a_shallow_clone_reviews_its_index_and_says_how_to_find_a_base() {
    let game = Game::new().committed();
    game.git(&["branch", "old"]);
    game.files.write("Assets/Old.cs", faulty("Old"));
    game.commit_all();
    let origin = format!("file://{}", game.files.at("").display());
    game.git(&["clone", "--depth=1", "--no-single-branch", &origin, ".clone"]);
    game.files.write(".clone/Assets/A.cs", faulty("A"));
    assert_eq!(faults(&game.change(&["--changed", ".clone"])), ["Assets/A.cs:7"]);
    for base in ["origin/old", "HEAD~1"] {
        let error = game.error(&["review", ".clone", "--base", base]);
        assert!(error.hint.unwrap().contains("git fetch --unshallow"), "{base}");
    }
}

#[test]
fn a_script_whose_old_blob_is_missing_is_not_reviewed_rather_than_all_new() {
    let game = Game::new().with_faults(&["Assets/A.cs"]).committed();
    let id = Run::of(game.git_command(&["rev-parse", "HEAD:Assets/A.cs"])).stdout;
    game.edit("Assets/A.cs", "Touch", "Hit");
    game.git(&["add", "--all"]);
    let object = game.files.at(&format!(".git/objects/{}/{}", &id[..2], id[2..].trim()));
    fs::rename(object, game.home.at("object")).unwrap();
    let report = game.change(&["--staged"]);
    assert_eq!((faults(&report).len(), report.verdict), (0, Verdict::Comment));
    assert!(report.not_reviewed[0].reason.contains("this clone lacks its content"));
}

#[test]
fn a_missing_git_or_repository_is_named() {
    assert!(
        Game::new().error(&["review", "--staged"]).message.ends_with("is not in a git repository.")
    );
    let game = Game::new().committed();
    let mut review = game.command(&["review", "--changed"]);
    review.env("PATH", game.home.at(""));
    let run = Run::of(review);
    assert!(run.code == 2 && run.stderr.contains("`git` is not on PATH"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn no_command_in_the_repositorys_config_is_run() {
    let game = Game::new()
        .with("Assets/A.cs", clean("A"))
        .with(".gitattributes", "* filter=f diff=d")
        .committed();
    let command = format!("touch '{}'; cat", game.home.at("ran").display());
    for key in ["core.fsmonitor", "filter.f.clean", "diff.d.textconv", "diff.external"] {
        game.git(&["config", key, &command]);
    }
    game.git(&["config", "filter.f.required", "true"]);
    game.edit("Assets/A.cs", "Touch", "Knock");
    for flag in ["--staged", "--changed", "--base=main"] {
        game.review(&[flag]);
    }
    assert!(!game.home.at("ran").exists());
    game.git(&["ls-files", "--modified"]);
    assert!(game.home.at("ran").exists());
}

#[cfg(unix)]
#[test]
fn a_change_behind_a_link_is_seen_under_the_links_name() {
    let game = Game::of(&[("Game/Assets/a.txt", ""), ("Shared/Old.cs", &faulty("Old"))]);
    std::os::unix::fs::symlink("../../Shared", game.files.at("Game/Assets/Shared")).unwrap();
    let game = game.committed().with("Shared/New.cs", faulty("New"));
    assert_eq!(faults(&game.all_staged()), ["Assets/Shared/New.cs:7"]);
}
