//! What only the meeting of two branches breaks.

use super::*;

/// Commits `theirs` on the branch `b`, and `ours` on `main`.
fn branched(game: Game, theirs: impl Fn(&Game), ours: impl Fn(&Game)) -> Game {
    game.git(&["switch", "--create", "b"]);
    theirs(&game);
    game.commit_all();
    game.git(&["switch", "main"]);
    ours(&game);
    game.commit_all();
    game
}

/// Merges each branch into the other, which must come to the same.
fn blockers_of_merge(game: &Game) -> Vec<String> {
    let [one, other] = [["main", "b"], ["b", "main"]].map(|[ours, theirs]| {
        game.git(&["switch", ours]);
        game.git(&["merge", "--no-commit", theirs]);
        let report = game.change(&["--staged"]);
        game.git(&["merge", "--abort"]);
        Vec::from_iter(blockers(&report).into_iter().map(String::from))
    });
    assert_eq!(one, other);
    one
}

fn add_fast_prefab(game: &Game) {
    add_asset(game, "Assets/Fast.prefab", &game.files.read(PREFAB).replace("speed: 2", "speed: 9"));
}

#[test]
fn a_field_that_one_branch_renames_and_the_other_stores_is_lost() {
    let rename =
        |game: &Game| [ENEMY, PREFAB, SCENE].iter().for_each(|it| game.edit(it, "speed", "pace"));
    let game = branched(sample().committed(), add_fast_prefab, rename);
    assert_eq!(blockers_of_merge(&game), [LOST_VALUE]);
}

#[test]
fn what_one_branch_lost_by_itself_is_reported_only_if_the_merge_loses_more() {
    let rename = |game: &Game| game.edit(ENEMY, "speed", "pace");
    let unrelated = |game: &Game| {
        game.edit(SCENE, "m_Name: Gate", "m_Name: Door");
        game.rename(PREFAB, "Assets/Enemy.prefab");
        game.rename(&format!("{PREFAB}.meta"), "Assets/Enemy.prefab.meta");
    };
    assert_eq!(blockers_of_merge(&branched(sample().committed(), unrelated, rename)), NONE);
    let game = branched(sample().committed(), add_fast_prefab, rename);
    assert_eq!(blockers_of_merge(&game), [LOST_VALUE]);
}

#[test]
fn a_script_that_one_branch_deletes_and_the_other_attaches_is_missing() {
    let (game, spin) = (sample(), "Assets/Spin.cs");
    add_asset(&game, spin, "public class Spin : UnityEngine.MonoBehaviour { }");
    let attach = |game: &Game| {
        let prefab = game.files.read(PREFAB).replace(&guid_of(game, ENEMY), &guid_of(game, spin));
        add_asset(game, "Assets/Resources/Spin.prefab", &prefab);
    };
    let delete = |game: &Game| [spin, "Assets/Spin.cs.meta"].iter().for_each(|it| game.delete(it));
    assert_eq!(blockers_of_merge(&branched(game.committed(), attach, delete)), [DANGLING]);
}

#[test]
fn the_hook_stops_a_merge_without_conflicts_for_what_the_merge_breaks() {
    let copy = |game: &Game| {
        add_asset(game, "Assets/Two.unity", &game.files.read(SCENE));
        let guid = guid_of(game, "Assets/Two.unity");
        let entry =
            format!("m_Scenes:\n  - enabled: 1\n    path: Assets/Two.unity\n    guid: {guid}");
        game.edit("ProjectSettings/EditorBuildSettings.asset", "m_Scenes:", &entry);
    };
    let rename = |game: &Game| {
        game.edit("Assets/Scripts/Gate.cs", "void Open", "void Raise");
        game.edit(SCENE, "m_MethodName: Open", "m_MethodName: Raise");
    };
    let game = branched(sample().committed(), copy, rename);
    game.run(&["hook", "install"]);
    let merge = Run::of(game.git_command(&["merge", "--no-edit", "b"]));
    assert!(merge.code == 1 && merge.stderr.contains(LISTENER), "{}", merge.stderr);
    game.edit("Assets/Two.unity", "m_MethodName: Open", "m_MethodName: Raise");
    game.commit_all();
}

#[test]
fn the_hook_lets_a_merge_bring_in_what_its_branch_already_had() {
    let add = |name: &'static str| {
        move |game: &Game| game.files.write(&format!("Assets/{name}.cs"), faulty(name))
    };
    let game = branched(Game::strict().committed(), add("Theirs"), add("Ours"));
    game.run(&["hook", "install"]);
    let merge = Run::of(game.git_command(&["merge", "--no-edit", "b"]));
    assert!(
        merge.code == 0 && merge.stderr.contains("No new problems in the merge."),
        "{}",
        merge.stderr
    );
}
