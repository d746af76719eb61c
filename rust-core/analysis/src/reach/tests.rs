use super::*;
use crate::Analysis;
use crate::testing::{probes, project};

const USINGS: &str = "using System; using UnityEngine; using static Marks;\n";

fn guid(path: &str) -> String {
    format!(
        "{:032x}",
        path.bytes().fold(1u128 << 120, |all, it| all.wrapping_mul(131) + u128::from(it))
    )
}

/// An asset with one object that refers to these files, and has those that are scripts.
fn holding(paths: &[&str]) -> String {
    let field = |path: &&str| {
        let key = if path.ends_with(".cs") { "m_Script" } else { "item" };
        format!("  {key}: {{fileID: 1, guid: {}, type: 3}}\n", guid(path))
    };
    format!("--- !u!114 &1\nMonoBehaviour:\n{}", String::from_iter(paths.iter().map(field)))
}

/// A game whose one scene has the component `Hero` and refers to `Enemy.prefab`.
fn game(hero: &str, more: &[(&str, &str)]) -> Analysis {
    let list = "--- !u!1045 &1\nEditorBuildSettings:\n  m_Scenes:\n  - enabled: 1\n    path: Assets/Level.unity\n";
    let mut files = std::collections::BTreeMap::from([
        ("ProjectSettings/ProjectVersion.txt".to_owned(), "m_EditorVersion: 6000.0.1f1".to_owned()),
        ("ProjectSettings/EditorBuildSettings.asset".into(), list.into()),
        ("Assets/Level.unity".into(), holding(&["Assets/Hero.cs", "Assets/Enemy.prefab"])),
        ("Assets/Hero.cs".into(), format!("class Hero : MonoBehaviour {{ {hero} }}")),
        ("Assets/Marks.cs".into(), "static class Marks { public static int Probe() => 0; }".into()),
    ]);
    files.extend(more.iter().map(|&(path, text)| (path.into(), text.into())));
    for (path, text) in files.clone() {
        if path.ends_with(".cs") {
            files.insert(path.clone(), format!("{USINGS}{text}"));
        }
        if path.starts_with("Assets/") && !path.ends_with(".meta") {
            files.entry(format!("{path}.meta")).or_insert(format!("guid: {}\n", guid(&path)));
        }
    }
    project(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))))
}

fn describe(reach: Reach<'_>) -> String {
    let Reach::Reached(hops) = reach else { return format!("{reach:?}") };
    let words = hops.iter().map(|hop| match hop {
        Hop::Root(asset, _) | Hop::Reference(_, asset) => asset.name(),
        Hop::Holder(_, class) | Hop::Creation(_, class) => class.name(),
        Hop::Entry(function, _) => function.name(),
        Hop::Call(edge) => edge.site.text(),
    });
    Vec::from_iter(words).join(" > ")
}

fn reach(hero: &str, more: &[(&str, &str)]) -> String {
    let project = game(hero, more);
    describe(project.analyzer().reach(probes(&project)[0]))
}

const ENEMY: (&str, &str) =
    ("Assets/Enemy.cs", "class Enemy : MonoBehaviour { void Update() { Probe(); } }");

#[test]
fn the_path_runs_from_the_build_through_assets_and_calls() {
    assert_eq!(
        reach("void Start() { B(); } void B() { Probe(); }", &[]),
        "Level.unity > Hero > Start > B()"
    );
    let prefab = holding(&["Assets/Enemy.cs"]);
    assert_eq!(
        reach("", &[ENEMY, ("Assets/Enemy.prefab", &prefab)]),
        "Level.unity > Enemy.prefab > Enemy > Update"
    );
    let added = "void Start() { gameObject.AddComponent<Enemy>(); }";
    assert_eq!(reach(added, &[ENEMY]), "Level.unity > Hero > Start > Enemy > Update");
    let on_load = "class Boot { [RuntimeInitializeOnLoadMethod] static void Run() { Probe(); } }";
    assert_eq!(reach("", &[("Assets/Boot.cs", on_load)]), "Run");
    let library = "public class Kit { public void Use() { Probe(); } }";
    assert_eq!(
        reach("", &[("Assets/Kit/package.json", "{}"), ("Assets/Kit/Kit.cs", library)]),
        "Use"
    );
}

#[test]
fn each_kind_of_root_brings_its_assets() {
    let (prefab, own) = (holding(&["Assets/Enemy.cs"]), guid("Assets/Bat.prefab"));
    let group =
        format!("--- !u!114 &1\nMonoBehaviour:\n  m_SerializeEntries:\n  - m_GUID: {own}\n");
    let bundle = format!("guid: {own}\nPrefabImporter:\n  assetBundleName: bats\n");
    let preloaded = holding(&["Assets/Bat.prefab"]);
    for root in [
        ("Assets/Group.asset", group.as_str()),
        ("Assets/Bat.prefab.meta", &bundle),
        ("ProjectSettings/ProjectSettings.asset", &preloaded),
    ] {
        assert_eq!(
            reach("", &[ENEMY, ("Assets/Bat.prefab", &prefab), root]),
            "Bat.prefab > Enemy > Update"
        );
    }
    assert_eq!(
        reach("", &[ENEMY, ("Assets/Resources/Bat.prefab", &prefab)]),
        "Bat.prefab > Enemy > Update"
    );
    let profile = "--- !u!114 &1\nMonoBehaviour:\n  m_PlatformBuildProfile: 1\n  m_Scenes:\n  - m_path: Assets/Web.unity\n";
    let files = [ENEMY, ("Assets/Web.unity", &prefab), ("Assets/Web.asset", profile)];
    assert_eq!(reach("", &files), "Web.unity > Enemy > Update");
}

#[test]
fn what_nothing_leads_to_is_unreached() {
    let sandbox = holding(&["Assets/Enemy.cs"]);
    assert_eq!(reach("", &[ENEMY, ("Assets/Sandbox.unity", &sandbox)]), "Unreached");
    assert_eq!(reach("void Start() { GetComponent<Enemy>(); }", &[ENEMY]), "Unreached");
    assert_eq!(reach("void M() { gameObject.AddComponent<Enemy>(); }", &[ENEMY]), "Unreached");
    assert_eq!(reach("public void B() { Probe(); C(); } void C() { B(); }", &[]), "Unreached");
    let absent =
        ("Assets/Enemy.cs", "class Enemy : MonoBehaviour { public void Hit() { Probe(); } }");
    assert_eq!(reach("Enemy it; void Start() { it.Hit(); }", &[absent]), "Unreached");
    assert_eq!(reach("void OnValidate() { B(); } void B() { Probe(); }", &[]), "EditorOnly");

    let project = game("", &[("Assets/Sandbox.unity", &sandbox)]);
    let scene = project.assets().get("Assets/Sandbox.unity").unwrap();
    assert!(project.analyzer().asset_reach(scene).is_unreached());
}

#[test]
fn what_cannot_be_seen_through_is_unknown() {
    for hero in [
        "[Inject] void B() { Probe(); }",
        "void Start() { GetType().GetMethod(\"B\"); } void B() { Probe(); }",
        "string what; void Start() { Invoke(what, 1); } void B() { Probe(); }",
        "void Start() { FromADll.Find().B(); } public void B() { Probe(); }",
        "public int Saved => Probe();",
    ] {
        assert_eq!(reach(hero, &[]), "Unknown", "{hero}");
    }
    let browser = ("Assets/Plugins/Page.jslib", "SendMessage('Hero', 'Resume');");
    assert_eq!(reach("public void Resume() { Probe(); }", &[browser]), "Unknown");
    assert_eq!(reach("void Start() { Container.Bind<Enemy>(); }", &[ENEMY]), "Unknown");
    let found = (
        "Assets/Cheat.cs",
        "interface ICheat { void Use(); } class Fly : ICheat { public Fly() { Probe(); } public void Use() {} }",
    );
    assert_eq!(reach("void Start() { print(typeof(ICheat)); }", &[found]), "Unknown");
    for gap in [
        (
            "ProjectSettings/EditorBuildSettings.asset",
            "--- !u!1045 &1\nEditorBuildSettings:\n  m_Scenes: []\n",
        ),
        ("Assets/Enemy.prefab", "version https://git-lfs.github.com/spec/v1"),
    ] {
        assert_eq!(reach("", &[ENEMY, gap]), "Unknown", "{}", gap.0);
    }
    let bare = ("Assets/Level.unity", "--- !u!1 &1\nGameObject:\n  m_Name: Main Camera\n");
    assert_eq!(reach("", &[ENEMY, bare]), "Unreached");
    assert_eq!(reach("", &[ENEMY, bare, ("Assets/Unlisted.unity", bare.1)]), "Unknown");
}
