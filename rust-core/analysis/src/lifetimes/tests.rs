use super::*;
use crate::testing::{probes, project};

const BUILD: (&str, &str) = (
    "ProjectSettings/EditorBuildSettings.asset",
    "%YAML 1.1\n--- !u!1045 &1\nEditorBuildSettings:\n  m_Scenes:\n  - enabled: 1\n    path: Assets/Main.unity\n",
);

fn script(members: &str, others: &str) -> String {
    format!(
        "using UnityEngine; using UnityEngine.SceneManagement;
        class A : MonoBehaviour {{ static void Probe(object it) {{}} {members} }} {others}"
    )
}

fn lifetime(members: &str, others: &str, settings: &[(&str, &str)]) -> &'static str {
    let code = script(members, others);
    let project = project(&[&[("Assets/A.cs", code.as_str())], settings].concat());
    match project.analyzer().lifetime(project.program().find_type("A").unwrap()) {
        Lifetime::Destroyed(_) => "destroyed",
        Lifetime::Unloaded(_) => "unloaded",
        Lifetime::Lasting => "lasting",
        Lifetime::Unknown => "unknown",
    }
}

#[test]
fn what_ends_an_object_is_found_through_variables_and_wrappers() {
    for (members, others) in [
        ("void OnMouseDown() { Destroy(gameObject); }", ""),
        ("void Start() { Destroy(gameObject, 2); }", ""),
        (
            "void OnMouseDown() { Kill(gameObject); } static void Kill(GameObject it) { Destroy(it); }",
            "",
        ),
        (
            "",
            "class B : MonoBehaviour { void OnTriggerEnter(Collider c) { Destroy(c.GetComponent<A>().gameObject); } }",
        ),
    ] {
        assert_eq!(lifetime(members, others, &[]), "destroyed", "{members}{others}");
    }
}

#[test]
fn a_scene_load_ends_what_is_not_kept() {
    let load = |mode| format!("void OnMouseDown() {{ SceneManager.LoadScene(0{mode}); }}");
    assert_eq!(lifetime(&load(""), "", &[]), "unloaded");
    assert_eq!(lifetime(&load(", LoadSceneMode.Additive"), "", &[]), "unknown");
    let keep = "static A one; GameObject own;
        void Awake() { if (one) { Destroy(gameObject); return; } own = gameObject; DontDestroyOnLoad(own); }";
    assert_eq!(lifetime(&format!("{keep} {}", load("")), "", &[]), "lasting");
}

#[test]
fn an_object_that_nothing_ends_lasts_only_in_a_known_game() {
    assert_eq!(lifetime("", "", &[]), "unknown");
    assert_eq!(lifetime("", "", &[BUILD]), "lasting");
}

#[test]
fn an_object_is_held_by_what_it_is_reached_through() {
    let others = "class Clock {} class Channel : ScriptableObject {}
        class Level : MonoBehaviour { public static Level One; }
        static class Game {
            public static readonly Clock Fixed = new Clock(); public static Clock Current; static Clock lazy;
            public static Clock Lazy => lazy ??= new Clock();
            public static void Restart() { Current = new Clock(); } }";
    for (value, expected) in [
        ("Game.Fixed", Some(Holder::Persistent)),
        ("Game.Lazy", Some(Holder::Persistent)),
        ("Game.Current", Some(Holder::Shared)),
        ("channel", Some(Holder::Asset)),
        ("Level.One", Some(Holder::Scene)),
        ("Instantiate(channel)", None),
        ("GetComponent<Level>()", None),
        ("new Clock()", None),
    ] {
        let members =
            format!("public Channel channel; void Start() {{ var it = {value}; Probe(it); }}");
        let project = project(&[("Assets/A.cs", &script(&members, others))]);
        let asked = probes(&project)[0].argument(0).unwrap();
        assert_eq!(project.analyzer().holder(asked), expected, "{value}");
    }
}
