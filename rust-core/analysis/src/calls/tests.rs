use super::*;
use crate::Analysis;
use crate::testing::{probes, project};

const HEAD: &str = "using System; using System.Collections; using System.Collections.Generic;
    using System.Threading.Tasks; using UnityEngine; using UnityEngine.Events;
    class A : MonoBehaviour { List<int> items; static int Probe() => 0;\n";

/// A prefab whose `died` event calls `Mourn`, and a clip with an event for `Step`.
const ASSETS: [(&str, &str); 3] = [
    ("Assets/A.cs.meta", "guid: 000000000000000000000000000000a1"),
    (
        "Assets/A.prefab",
        "--- !u!114 &2\nMonoBehaviour:
  m_Script: {fileID: 11500000, guid: 000000000000000000000000000000a1, type: 3}
  died:\n    m_PersistentCalls:\n      m_Calls:\n      - m_Target: {fileID: 2}
        m_MethodName: Mourn\n        m_Mode: 1\n        m_CallState: 2\n",
    ),
    ("Assets/Walk.anim", "--- !u!74 &1\nAnimationClip:\n  m_Events:\n  - functionName: Step\n"),
];

fn component(members: &str) -> Analysis {
    let script = format!("{HEAD}{members}\n}}");
    let project = project(&[&[("Assets/A.cs", script.as_str())], &ASSETS[..]].concat());
    assert!(!probes(&project)[0].script().syntax_errors().iter().any(|_| true), "{members}");
    project
}

/// The edges into the function around `Probe`, each of which must also be found from its site.
fn edges(members: &str) -> String {
    let project = component(members);
    let (cx, function) = (project.analyzer(), function_around(probes(&project)[0]).unwrap());
    let edges = cx.calls_to(function, EdgeKind::all());
    for edge in &edges {
        assert!(cx.calls_from(edge.caller().unwrap(), edge.kind).contains(edge), "{edge:?}");
    }
    let kind = |edge: &Edge<'_>| edge.kind.iter_names().next().unwrap().0;
    Vec::from_iter(edges.iter().map(|it| format!("{} {}", kind(it), it.site.text()))).join(", ")
}

#[test]
fn plain_edges_tell_certain_calls_from_possible_ones() {
    for (members, expected) in [
        ("void M() { B(); } void B() { Probe(); }", "DIRECT B()"),
        ("void M() { P = P; } int P { get => 0; set { Probe(); } }", "DIRECT P"),
        ("void M() { new B(); } class B { int n = Probe(); }", "DIRECT new B()"),
        ("class B { public B() { Probe(); } } class C : B { C() : base() {} }", "DIRECT : base()"),
        ("void M() { E += M; } event Action E { add { Probe(); } remove {} }", "DIRECT E"),
        (
            "void M() { StartCoroutine(B()); } IEnumerator B() { yield return Probe(); }",
            "COROUTINE B()",
        ),
        (
            "void M(I it) { it.B(); } interface I { void B(); } class C : I { void I.B() { Probe(); } }",
            "VIRTUAL it.B()",
        ),
        ("string M() => nameof(P); int P => Probe();", ""),
    ] {
        assert_eq!(edges(members), expected, "{members}");
    }
}

#[test]
fn a_function_value_is_followed_to_where_it_runs() {
    let with_handler = |members| edges(&format!("void B() {{ Probe(); }} {members}"));
    for (members, expected) in [
        ("void M() { Run(B); } void Run(Action it) { it(); }", "DELEGATE B"),
        ("void M() { Task.Run(new Action(B)); }", "THREAD B"),
        ("void M() { Run(B); } void Run(Action it) { Task.Run(it); }", "THREAD B"),
        ("void M() { Application.quitting += B; Application.quitting -= B; }", "CALLBACK B"),
        ("event Action E; void M() { E += B; var copy = E; copy(); }", "CALLBACK B, EVENT copy()"),
        (
            "UnityEvent e; void M() { e.AddListener(B); e.Invoke(); }",
            "CALLBACK B, EVENT e.Invoke()",
        ),
        (
            "Action kept; void M() { Keep(B); kept?.Invoke(); } void Keep(Action it) { kept = it; }",
            "CALLBACK B, EVENT .Invoke()",
        ),
        (
            "void M() { Run(B); } async void Run(Action it) { await Task.Yield(); it(); }",
            "CALLBACK B, EVENT it()",
        ),
        ("void M() { Invoke(nameof(B), 1); }", "NAMED Invoke(nameof(B), 1)"),
        (
            "void M() { Tell(\"B\"); } void Tell(string it) { SendMessage(it); }",
            "NAMED SendMessage(it)",
        ),
        ("class C : MonoBehaviour { void M() { Invoke(\"B\", 1); } }", ""),
    ] {
        assert_eq!(with_handler(members), expected, "{members}");
    }
    assert_eq!(edges("void M() { items.ForEach(_ => Probe()); }"), "DELEGATE _ => Probe()");
}

#[test]
fn assets_give_listeners_and_animation_events() {
    let members =
        "public UnityEvent died; void M() { died.Invoke(); } public void Mourn() { Probe(); }";
    assert_eq!(edges(members), "LISTENER died.Invoke()");
    for (name, path) in [("Mourn", "Assets/A.prefab"), ("Step", "Assets/Walk.anim")] {
        let project = component(&format!("public void {name}() {{ Probe(); }}"));
        let entry = project.analyzer().entries(probes(&project)[0].function().unwrap()).next();
        let (Some(Entry::Listener(asset, _)) | Some(Entry::AnimationEvent(asset, _))) = entry
        else {
            panic!("{entry:?}");
        };
        assert_eq!(asset.path(), path);
    }
}

#[test]
fn callers_are_all_known_only_if_nothing_else_can_run_the_function() {
    let count = |members: &str| {
        let project = component(members);
        let function = probes(&project)[0].function().unwrap();
        project.analyzer().all_calls_to(function).map(|edges| edges.len())
    };
    assert_eq!(count("public void B() { Probe(); } void M() { B(); B(); }"), Some(2));
    for members in [
        "void Start() { Probe(); }",
        "public void Mourn() { Probe(); }",
        "[Inject] void B() { Probe(); }",
        "public override string ToString() => \"\" + Probe();",
        "void B() { Probe(); } Action M() => B;",
        "void B() { Probe(); } object M() => GetType().GetMethod(\"B\");",
        "public void B() { Probe(); } void M(FromADll it) { it.Find().B(); }",
        "void B() { Probe(); } void M() {\n#if NEVER\nB();\n#endif\n}",
    ] {
        assert_eq!(count(members), None, "{members}");
    }
}

#[test]
fn searches_have_no_depth_and_end_in_cycles() {
    let calls: String =
        (0..300).map(|n| format!("void M{n}() {{ M0(); M{}(); }}\n", n + 1)).collect();
    let project =
        component(&format!("void Start() {{ M0(); }} {calls} void M300() {{ Probe(); }}"));
    let (cx, probe) = (project.analyzer(), probes(&project)[0]);
    let back = cx.at_start_up(probe).unwrap();
    assert_eq!((back.origin().name(), back.edges.len()), ("Start", 301));
    let forth =
        cx.search_callees(code_of(back.origin()), EdgeKind::CERTAIN, |_| true, |it| it == probe);
    assert_eq!(forth.unwrap().edges, back.edges);
    assert_eq!(cx.functions_reaching(probe, EdgeKind::DIRECT, |_| true).len(), 302);
    assert!(
        cx.search_callers(probe, EdgeKind::all(), |it| it.name() != "M7", |it| it == back.origin())
            .is_none()
    );
}

#[test]
fn threads_spread_over_calls() {
    let threads = |members: &str| {
        let project = component(&format!("void B() {{ Probe(); }} {members}"));
        let (cx, probe) = (project.analyzer(), probes(&project)[0]);
        (cx.on_main_thread(probe).is_some(), cx.off_main_thread(probe).is_some())
    };
    assert_eq!(threads("void Start() { B(); }"), (true, false));
    assert_eq!(threads("void Start() { Task.Run(() => B()); }"), (false, true));
    assert_eq!(threads("void OnAudioFilterRead(float[] a, int n) { B(); }"), (false, true));
    let left = "async void Start() { await Task.Delay(1).ConfigureAwait(false); B(); }";
    assert_eq!(threads(left), (false, true));
    assert_eq!(threads("void M() { B(); }"), (false, false));
}
