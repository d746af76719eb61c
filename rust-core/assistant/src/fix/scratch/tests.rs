use linesman_workspace::testing::Tree;

use super::*;

const GAME: &str = "repo/游戏 1";

fn project(files: &[(&str, &str)]) -> (Tree, Scratch) {
    let tree = Tree::new(&[]);
    for (path, text) in files {
        tree.write(&format!("{GAME}/{path}"), text);
    }
    let scratch = Scratch::at(&tree.at(GAME), tree.at("home"));
    (tree, scratch)
}

fn sync(scratch: &Scratch, patched: &[(&str, &str)]) -> u64 {
    let patched = patched.iter().map(|&(path, text)| (path.to_owned(), text.into()));
    scratch.sync(&patched.collect(), &Cancel::default()).unwrap()
}

/// Each file of the copy as `path=text`.
fn contents(scratch: &Scratch) -> Vec<String> {
    let entries = WalkDir::new(scratch.folder()).sort_by_file_name().into_iter().flatten();
    let describe = |entry: DirEntry| {
        let path = paths::relative(&scratch.project(), entry.path());
        format!("{path}={}", fs::read_to_string(entry.path()).unwrap())
    };
    entries.filter(|entry| !entry.file_type().is_dir()).map(describe).collect()
}

#[test]
fn the_cost_is_that_of_what_is_copied_and_writes_nothing() {
    let (_tree, scratch) = project(&[
        ("Assets/A.cs", "a"),
        ("Assets/Library/b.png", "bb"),
        ("TestData/c", "ccc"),
        ("Library/db", "large"),
        ("Library/Linesman/facts", "ours"),
        ("Temp/UnityLockfile", ""),
        (".git/HEAD", "x"),
        (".env", "x"),
    ]);
    let cost = scratch.cost(&Cancel::default()).unwrap();
    assert_eq!((cost.files, cost.bytes, cost.library_bytes), (3, 6, 5));
    assert!(!scratch.home().exists());
    sync(&scratch, &[]);
    assert_eq!(contents(&scratch), ["Assets/A.cs=a", "Assets/Library/b.png=bb", "TestData/c=ccc"]);
}

#[test]
fn a_copy_in_any_state_is_mended_and_keeps_its_library() {
    let files = [("Assets/A.cs", "a"), ("Assets/B.cs", "b"), ("Assets/c.png", "whole")];
    let (tree, scratch) = project(&files);
    let hash = sync(&scratch, &[("Assets/A.cs", "patched")]);
    assert_eq!(contents(&scratch)[0], "Assets/A.cs=patched");
    assert_eq!(tree.read(&format!("{GAME}/Assets/A.cs")), "a");

    let date = || scratch.project().join("Assets/B.cs").metadata().unwrap().modified().unwrap();
    let before = date();
    for path in ["Assets/c.png", "Assets/Left/Over.cs", "Library/db"] {
        tree.write(&format!("home/copy/游戏 1/{path}"), "other");
    }
    assert_eq!((sync(&scratch, &[]), date()), (hash, before));
    let expected = ["Assets/A.cs=a", "Assets/B.cs=b", "Assets/c.png=whole", "Library/db=other"];
    assert_eq!(contents(&scratch), expected);

    fs::remove_file(tree.at(&format!("{GAME}/Assets/B.cs"))).unwrap();
    tree.write(&format!("{GAME}/Assets/B.cs/D.cs"), "d");
    assert_ne!(sync(&scratch, &[]), hash);
    assert_eq!(contents(&scratch)[1], "Assets/B.cs/D.cs=d");
}

#[test]
fn a_patch_reaches_the_copy_however_its_folder_is_spelt_or_is_an_error() {
    let (tree, _) = project(&[("Assets/A.cs", "a"), ("Temp/B.cs", "b")]);
    let scratch = Scratch::at(&tree.at(GAME), tree.at("repo").join("../home"));
    sync(&scratch, &[("Assets/A.cs", "patched")]);
    assert_eq!(contents(&scratch), ["Assets/A.cs=patched"]);
    let uncopied = BTreeMap::from([("Temp/B.cs".to_owned(), Vec::new())]);
    assert_eq!(scratch.sync(&uncopied, &Cancel::default()).unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn local_packages_are_where_the_manifest_looks_for_them() {
    let manifest = r#"{"dependencies": {"kit": "file:../../../kit", "art": "file:../../art.tgz",
        "no.package": "file:../../../private"}}"#;
    let (_tree, scratch) = project(&[
        ("Packages/manifest.json", manifest),
        ("../../kit/package.json", "{}"),
        ("../art.tgz", "tar"),
        ("../../private/diary", "x"),
    ]);
    sync(&scratch, &[]);
    assert_eq!(contents(&scratch)[..2], ["../../kit/package.json={}", "../art.tgz=tar"]);
    assert_eq!(contents(&scratch).len(), 3);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link_in_either_tree() {
    let (tree, scratch) = project(&[("Assets/A.cs", "a"), ("../shared/S.cs", "s")]);
    tree.link(&format!("{GAME}/Assets/Shared"), "repo/shared");
    tree.link(&format!("{GAME}/Assets/Loop"), GAME);
    sync(&scratch, &[("Assets/Shared/S.cs", "patched")]);
    assert_eq!(contents(&scratch), ["Assets/A.cs=a", "Assets/Shared/S.cs=patched"]);

    fs::remove_dir_all(scratch.project().join("Assets/Shared")).unwrap();
    tree.link("home/copy/游戏 1/Assets/Shared", "repo/shared");
    tree.link("home/copy/游戏 1/Library", "repo/shared");
    sync(&scratch, &[("Assets/Shared/S.cs", "again")]);
    assert_eq!(contents(&scratch), ["Assets/A.cs=a", "Assets/Shared/S.cs=again"]);
    assert_eq!(tree.read("repo/shared/S.cs"), "s");
}
