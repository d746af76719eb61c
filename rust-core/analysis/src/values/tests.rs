use linesman_csharp::{Kind, Node};

use super::TextPart;
use crate::Analyzer;
use crate::testing::{probes, project};

/// The answer for the argument of each `Probe` among the members of a component.
fn ask<T>(members: &str, question: impl for<'a> Fn(&Analyzer<'a>, Node<'a>) -> T) -> T {
    let script = format!(
        "using System.Collections; using System.Collections.Generic; using UnityEngine;
        class A : MonoBehaviour {{ static void Probe(object it) {{ }} {members} }}"
    );
    let project = project(&[("Assets/A.cs", &script)]);
    question(&project.analyzer(), probes(&project)[0].argument(0).unwrap())
}

#[test]
fn origins_lie_behind_locals_calls_and_fields() {
    for (members, expected) in [
        ("void M() { var x = 1; x = 2; Probe(x); }", "2"),
        ("void M(bool a) { var x = 1; if (a) x = 2; Probe(a ? x : 3); }", "1, 2, 3"),
        ("void M() { var x = 1; x += 2; Probe(x); }", "x += 2"),
        ("int Same(int n) => n; void M() { Same(1); Probe(Same(2)); }", "2"),
        ("void Take(int n = 3) => Probe(n); void M() { Take(1); Take(n: 2); Take(); }", "1, 2, 3"),
        ("void OnApplicationPause(bool on) => Probe(on);", "Parameter bool on"),
        ("int f; int F => f; void Set() { f = 1; } void M() => Probe(F);", "1, Default f"),
        ("int f = 1; void M() { f = 2; Probe(f); }", "2"),
        ("int f = 1; void Set() { f = 3; } void M() { f = 2; Set(); Probe(f); }", "1, 2, 3"),
        ("[SerializeField] int f = 1; void M() => Probe(f);", "1, External f = 1"),
        ("void M(int[] all) { var x = all[0]; Probe(x); }", "Item all[0]"),
        ("void M() { var x = 1; System.Action set = () => x = 2; Probe(x); }", "1, 2"),
        ("void M() { var v = Vector3.up; v.x = 1; Probe(v); }", "Unknown v.x = 1, Vector3.up"),
        (
            "int Ping(int n) => n > 0 ? Pong(n) : 1; int Pong(int n) => Ping(n); void M() => Probe(Ping(2));",
            "1",
        ),
    ] {
        let mut origins = ask(members, |cx, value| {
            Vec::from_iter(
                cx.origins(value)
                    .iter()
                    .map(|it| format!("{:?} {}", it.kind, it.node.text()).replace("Made ", "")),
            )
        });
        origins.sort();
        origins.dedup();
        assert_eq!(origins.join(", "), expected, "{members}");
    }
}

#[test]
fn a_known_value_is_the_same_at_every_origin() {
    for (members, expected) in [
        ("static int Two() => 2; readonly int f = Two(); void M() => Probe(f);", Some(2)),
        ("int f; void Set() { f = 2; } void M() => Probe(f);", None),
        ("public int f = 2; void M() => Probe(f);", None),
    ] {
        assert_eq!(ask(members, |cx, it| cx.known_value(it)?.as_int()), expected, "{members}");
    }
}

#[test]
fn text_is_spelt_out_as_far_as_it_is_known() {
    for (members, expected) in [
        (
            r#"string Folder => "a/"; void M() { var n = "b"; Probe($"{Folder}{n}.{name}"); }"#,
            "a/b.<name>",
        ),
        (
            r#"void M() => Probe(System.IO.Path.Combine(Application.dataPath, "a" + 1));"#,
            "<Application.dataPath>/a1",
        ),
        (r#"string s; void M() { s = s + "a"; Probe(s); }"#, "<s>a"),
    ] {
        let text = ask(members, |cx, value| {
            String::from_iter(cx.text_of(value).into_iter().map(|part| match part {
                TextPart::Known(text) => text,
                TextPart::Other(node) => format!("<{}>", node.text()),
            }))
        });
        assert_eq!(text, expected);
    }
}

#[test]
fn a_value_stays_the_same_unless_something_on_the_way_can_change_it() {
    for (value, between, expected) in [
        ("n", "Hurt(); all.Add(1);", true),
        ("n", "n++;", false),
        ("health", "all.Add(1); Debug.Log(n); Ping();", true),
        ("health", "Hit();", false),
        ("Health", "Hurt();", false),
        ("health", "Unknown();", false),
        ("all", "Unknown();", true),
        ("all.Count", "Hurt(); all.Contains(1);", true),
        ("all.Count", "all.Add(1);", false),
        ("v.x", "v.Normalize();", false),
        ("health", "yield return null;", false),
    ] {
        let members = format!(
            "int health; int Health => health; List<int> all = new List<int>();
            void Hurt() {{ health--; }} void Hit() => Hurt(); void Ping() => Pong(); void Pong() => Ping();
            IEnumerator M(int n, Vector3 v) {{ Probe({value}); {between} End(); }}"
        );
        let stays = ask(&members, |cx, value| {
            let end =
                value.function().unwrap().descendants().find(|it| it.name() == "End").unwrap();
            cx.stays_same(value, value.statement().unwrap().next_sibling().unwrap(), end)
        });
        assert_eq!(stays, expected, "{value} across {between}");
    }
}

#[test]
fn null_is_followed_to_a_use_that_cannot_be_avoided() {
    for (code, expected) in [
        ("l.Add(1);", Some(("l.Add", true))),
        ("if (a) l = new List<int>(); l.Add(1);", Some(("l.Add", false))),
        ("if (a) l.Add(1);", Some(("l.Add", true))),
        ("Fill(l);", Some(("given.Add", true))),
        ("if (a) l = new List<int>(); if (b) l.Add(1);", None),
        ("if (a) l = new List<int>(); if (l != null) l.Add(1);", None),
        ("if (a) l = new List<int>(); else return; l.Add(1);", None),
        ("if (a) l = new List<int>(); else Fail(); l.Add(1);", None),
        ("Make(ref l); l.Add(1);", None),
    ] {
        let members = format!(
            "void Fill(List<int> given) => given.Add(1); void Fail() => throw new System.Exception();
            void M(bool a, bool b) {{ Probe(0); List<int> l = null; {code} }}"
        );
        let found = ask(&members, |cx, probe| {
            let local = probe.function()?.descendants().find(|it| it.is(Kind::Declarator))?;
            cx.null_dereference(local)
                .filter(|it| it.is_inevitable)
                .map(|it| (it.used.text().to_owned(), it.is_always_null))
        });
        assert_eq!(found, expected.map(|(text, always)| (text.to_owned(), always)), "{code}");
    }
}

#[test]
fn destruction_is_followed_through_wrappers_and_along_one_branch() {
    for (code, expected) in [
        ("if (a) DestroyImmediate(item);", true),
        ("Kill(item);", true),
        ("KillKept(); item = kept;", false),
        ("Destroy(item); yield return null;", true),
        ("Destroy(item);", false),
        ("Maybe(item, a);", false),
        ("DestroyImmediate(item); if (!item) yield break;", false),
        ("DestroyImmediate(item); item = new GameObject();", false),
    ] {
        let members = format!(
            "GameObject kept; void KillKept() => DestroyImmediate(kept);
            void Kill(Object it) {{ if (it) DestroyImmediate(it); }} void Maybe(Object it, bool on) {{ if (on) Kill(it); }}
            IEnumerator M(GameObject item, bool a) {{ {code} Probe(item.name); }}"
        );
        let is_found = ask(&members, |cx, used| {
            let mut destructions =
                used.function().unwrap().descendants().filter_map(|it| cx.destruction(it));
            destructions.any(|it| cx.use_after_destruction(it, |node| node == used).is_some())
        });
        assert_eq!(is_found, expected, "{code}");
    }
}

#[test]
fn an_object_is_known_alive_after_unitys_test_until_a_pause() {
    for (code, expected) in [
        ("if (it == null) yield break;", true),
        ("if (!it) it = new GameObject();", true),
        ("if (it is null) yield break;", false),
        ("if (!it) yield break; yield return null;", false),
    ] {
        let members = format!("GameObject it; IEnumerator M() {{ {code} Probe(it); }}");
        assert_eq!(ask(&members, |cx, it| cx.is_known_alive(it)), expected, "{code}");
    }
}

#[test]
fn a_value_is_followed_forwards_and_comes_out_of_the_call_that_it_went_into() {
    let members = "int kept; int Same(int n) => n; void Show() => print(kept);
        void M() { Probe(0); var x = 7; kept = Same(x); x = 8; Debug.Log(x); Debug.LogError(Same(9)); }";
    let calls = ask(members, |cx, probe| {
        let seven = probe.function().unwrap().descendants().find(|it| it.text() == "7").unwrap();
        let uses = cx.uses_of_value(seven).into_iter();
        Vec::from_iter(uses.filter_map(|it| {
            if let super::UseKind::Argument(call) = it.kind {
                Some(call.text().to_owned())
            } else {
                None
            }
        }))
    });
    assert_eq!(calls, ["print(kept)"]);
}
