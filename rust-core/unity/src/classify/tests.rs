use super::FileClass::{self, Generated, Team, Test, ThirdParty};
use crate::testing::project;

const GAME: [(&str, &str); 4] = [
    (
        "ProjectSettings/ProjectSettings.asset",
        "PlayerSettings:\n  companyName: Lantern Works\n  productName: Mirror Maze",
    ),
    ("Assets/Scripts/Moth.cs", "namespace Night { class Moth {} }"),
    ("Assets/Scripts/Lamp.cs", "public class Lamp {}"),
    ("Assets/Scripts/Wick.cs", "class Wick {}"),
];
const MIT: &str = "Copyright (c) 2019 Jo Vance\nTo any person obtaining this software";
const STORE: &str = "guid: 1\nlicenseType: Store";

/// The class of the first file, in a game that has these too.
#[track_caller]
fn check(expected: FileClass, files: &[(&str, &str)]) {
    let project = project(&[files, &GAME].concat());
    let (program, path) = (project.program(), files[0].0);
    let script = program.files().find(|&file| program.file(file).path == path);
    let class = script.map_or_else(|| project.path_class(path), |file| project.file_class(file));
    assert_eq!(class, expected, "{files:?}");
}

#[test]
fn places_that_say_what_they_are() {
    for path in [
        "Assets/Third Party/Water/Wave.cs",
        "Assets/Art/3rd-party/Tree.prefab",
        "Assets/Scripts/iTween.cs",
        "Assets/Mirror/Core/NetworkIdentity.cs",
        "Assets/Samples/Input System/1.7.0/Rebind.cs",
        "Packages/com.cysharp.unitask/Runtime/UniTask.cs",
        "Packages/com.unity.postprocessing/Bloom.cs",
        "Library/PackageCache/org.a.b@1/B.cs",
    ] {
        check(ThirdParty, &[(path, "")]);
    }
    for path in [
        "Assets/Puzzles/Mirror/Beam.cs",
        "Assets/Plugins/Scripts/MonoSingleton.cs",
        "Assets/Scripts/Vendor/Shop.cs",
        "Assets/Scripts/ThirdPartyLogin/Button.cs",
        "Assets/Samples/Drums/Loop.cs",
        "Assets/Net/NetworkIdentity.cs",
    ] {
        check(Team, &[(path, "")]);
    }
}

#[test]
fn a_library_is_the_teams_at_home() {
    let settings =
        (GAME[0].0, "PlayerSettings:\n  companyName: Unity Technologies\n  productName: Mirror");
    for path in ["Assets/Mirror/Core/NetworkIdentity.cs", "Packages/com.unity.bloom/Bloom.cs"] {
        assert_eq!(project(&[settings, (path, "")]).path_class(path), Team, "{path}");
    }
}

#[test]
fn an_embedded_package_is_third_party_if_someone_else_published_it() {
    for (class, json) in [
        (
            ThirdParty,
            r#"{"name": "org.tinkerer.bar", "repository": {"url": "https://example.org/bar"}}"#,
        ),
        (Team, r#"{"name": "com.lanternworks.bar", "repository": "https://example.org/bar"}"#),
        (
            Team,
            r#"{"name": "io.lw.bar", "author": "Lantern Works Ltd", "homepage": "https://example.org"}"#,
        ),
        (Team, r#"{"name": "com.studio.bar", "author": {"name": "Kim"}, "documentationUrl": ""}"#),
    ] {
        check(
            class,
            &[("Packages/Bar/Bar.cs", "class Bar {}"), ("Packages/Bar/package.json", json)],
        );
    }
}

#[test]
fn a_licence_or_manual_marks_a_folder_unless_the_team_may_be_its_author() {
    let queue = ("Assets/Queue/Heap.cs", "class Heap {}");
    let licence = ("Assets/Queue/LICENSE.txt", MIT);
    check(ThirdParty, &[queue, licence]);
    check(ThirdParty, &[("Assets/Queue/Demo.unity", ""), queue, licence]);
    check(ThirdParty, &[queue, ("Assets/Queue/Documentation.pdf", "")]);
    check(Team, &[queue, ("Assets/Queue/Design document.pdf", "")]);
    check(Team, &[queue, (licence.0, "This Font Software is by Jo Vance, 2019")]);
    check(Team, &[queue, licence, ("LICENSE", MIT)]);
    check(Team, &[queue, ("Assets/LICENSE", MIT)]);
    check(Team, &[(queue.0, "namespace Night.Queues { class Heap {} }"), licence]);
    let most_of_the_game = ["A", "B", "C"].map(|name| format!("Assets/Queue/{name}.cs"));
    let most_of_the_game = most_of_the_game.each_ref().map(|path| (path.as_str(), ""));
    check(Team, &[&[queue, licence][..], &most_of_the_game].concat());
}

#[test]
fn a_copyright_line_counts_among_dependencies_or_in_its_holders_folder() {
    let signed = "// Copyright (c) 2020 Bonesmith Inc.\nnamespace Bones { class Rig {} }";
    check(ThirdParty, &[("Assets/Bonesmith/Rig.cs", signed)]);
    check(ThirdParty, &[("Assets/Plugins/Rig.cs", signed)]);
    check(Team, &[("Assets/Animation/Rig.cs", signed)]);
    check(Team, &[("Assets/Plugins/Rig.cs", "// © Lantern Works\nclass Rig {}")]);
}

#[test]
fn the_asset_store_marks_its_scripts_but_not_copies_or_neighbours() {
    let origin = "guid: 1\nAssetOrigin:\n  assetPath: Assets/Pack/Spin.cs\n";
    let pack = [("Assets/Pack/Spin.cs", ""), ("Assets/Pack/Spin.cs.meta", origin)];
    check(ThirdParty, &pack);
    check(Team, &[("Assets/Pack/Mine.cs", ""), pack[0], pack[1]]);
    check(Team, &[("Assets/MySpin.cs", ""), ("Assets/MySpin.cs.meta", origin)]);
}

#[test]
fn a_publishers_mark_on_several_scripts_holds_for_their_namespace() {
    let code = "namespace Night.Words { partial class Table {} }";
    let names = [
        "Assets/Plugins/W/More/D.cs",
        "Assets/Plugins/W/A.cs",
        "Assets/Plugins/W/B.cs",
        "Assets/Plugins/W/C.cs",
    ];
    let metas = names.map(|name| format!("{name}.meta"));
    for (marked, class) in [(3, ThirdParty), (2, Team)] {
        let metas = metas[1..=marked].iter().map(|path| (path.as_str(), STORE));
        check(class, &Vec::from_iter(names.map(|name| (name, code)).into_iter().chain(metas)));
    }
}

#[test]
fn a_script_that_uses_the_teams_types_is_the_teams() {
    let path = "Assets/ThirdParty/Ads.cs";
    check(Team, &[(path, "class Ads { Lamp lamp; }")]);
    check(ThirdParty, &[(path, "class Ads { int Lamp; int Twice => Lamp * 2; }")]);
}

#[test]
fn tests_and_generated_scripts() {
    check(Generated, &[("Assets/Form.Designer.cs", "")]);
    check(Generated, &[("Assets/Input.cs", "// <auto-generated/>")]);
    check(Team, &[("Assets/LevelDesigner.cs", "// This code was generated with Copilot.")]);
    check(Test, &[("Assets/Editor/A.cs", "using NUnit.Framework; class A { [Test] void M() {} }")]);
    check(Team, &[("Assets/Tests/HitTest.cs", "using NUnit.Framework; class HitTest {}")]);
    let assembly = r#"{"name": "Checks", "optionalUnityReferences": ["TestAssemblies"]}"#;
    check(Test, &[("Assets/Checks/Fake.cs", ""), ("Assets/Checks/Checks.asmdef", assembly)]);
}
