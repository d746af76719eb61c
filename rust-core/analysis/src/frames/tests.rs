use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use linesman_csharp::{LazyScript, Script};
use linesman_unity::{Layout, Project};

use super::*;
use crate::Analysis;
use crate::testing::{probes, project};

const HEAD: &str = "using System.Collections; using System.Collections.Generic; using UnityEngine;
    class A : MonoBehaviour { Transform target; bool on, done; float timer; int score, shown;
    List<int> items; Dictionary<int, int> table; static int Probe() => 0;\n";

fn describe(chain: Option<FramePath<'_>>) -> String {
    let Some(chain) = chain else { return String::new() };
    let root = if chain.root.kind().is_loop() { "loop" } else { chain.root.name() };
    let steps: Vec<_> = [root].into_iter().chain(chain.calls.iter().map(|it| it.text())).collect();
    steps.join(" > ") + &chain.condition.map_or(String::new(), |it| format!(" if {}", it.text()))
}

/// The chain to the call of `Probe` in a component with these members, or an empty string.
fn chain(members: &str) -> String {
    let project = project(&[("Assets/A.cs", &format!("{HEAD}{members}\n}}"))]);
    let code = project.analyzer();
    let probes = probes(&project);
    assert!(!probes.is_empty() && !probes[0].has_syntax_error(), "{members}");
    describe(probes.into_iter().find_map(|probe| code.per_frame(probe)))
}

#[track_caller]
fn assert_bodies(expected: &str, bodies: &[&str]) {
    for body in bodies {
        assert_eq!(chain(&format!("void Update() {{\n{body}\n}}")), expected, "{body}");
    }
}

#[test]
fn roots_are_repeating_messages_and_endless_loops_that_wait_one_frame() {
    let coroutine = |body: &str| chain(&format!("IEnumerator Run() {{ {body} }}"));
    assert_eq!(chain("void FixedUpdate() { Probe(); }"), "FixedUpdate");
    assert_eq!(chain("void Start() { Probe(); }"), "");
    assert_eq!(chain("class Plain { void Update() { Probe(); } }"), "");
    assert_eq!(coroutine("if (on) while (true) { Probe(); yield return null; }"), "loop");
    assert_eq!(coroutine("for (;;) { yield return new WaitForEndOfFrame(); Probe(); }"), "loop");
    assert_eq!(coroutine("while (true) { Probe(); yield return new WaitForSeconds(1); }"), "");
    assert_eq!(coroutine("while (true) { Probe(); while (on) yield return null; }"), "");
    assert_eq!(coroutine("while (timer < 1) { Probe(); yield return null; }"), "");
    assert_eq!(coroutine("Probe(); while (true) yield return null;"), "");
    let awaited =
        "async void Run() { while (true) { Probe(); await Awaitable.NextFrameAsync(); } }";
    assert_eq!(chain(awaited), "loop");
}

#[test]
fn edges_are_calls_accessors_constructors_and_local_functions() {
    let cases = [
        ("void Update() { B(); } void B() { C(); B(); } void C() { B(); Probe(); }", "B() > C()"),
        ("void Update() { B(); C(); } void B() { C(); } void C() { Probe(); }", "C()"),
        ("void Update() { score = P; } int P => Probe();", "P"),
        ("void Update() { P += 1; } int P { get => 0; set { Probe(); } }", "P"),
        ("void Update() { new B(); } class B { public B() { Probe(); } }", "new B()"),
        ("void Update() { B b = new(); } class B { public B() { Probe(); } }", "new()"),
        ("void Update() { L(); void L() { Probe(); } }", "L()"),
        ("void Update() { items.ForEach(_ => Probe()); }", "_ => Probe()"),
        ("void Update() { tick?.Invoke(); } System.Action tick = () => Probe();", ".Invoke()"),
        ("void Update() { SendMessage(\"B\"); } void B() { Probe(); }", "SendMessage(\"B\")"),
    ];
    for (members, calls) in cases {
        assert_eq!(chain(members), format!("Update > {calls}"));
    }
    for members in [
        "void Update() { score = P; } int P { get => 0; set { Probe(); } }",
        "void Update() { P = 1; } int P { get => Probe(); set {} }",
        "void Update() { B(1); } void B(int n) {} void B() { Probe(); }",
        "void Update() { Invoke(nameof(B), 1); System.Action b = B; } void B() { Probe(); }",
        "void Update() { System.Action later = () => Probe(); }",
        "void B() { C(); } void C() { B(); Probe(); }",
    ] {
        assert_eq!(chain(members), "", "{members}");
    }
}

#[test]
fn dispatch_reaches_only_the_classes_that_the_receiver_can_be() {
    let types = "interface I { void Tick(); } class Base : I { public virtual void Tick() {} }
        class Left : Base { public override void Tick() { Probe(); } }
        class Right : Base { public void Again() { base.Tick(); } }";
    let through =
        |ty: &str, call: &str| chain(&format!("{ty} it; void Update() {{ it.{call}; }} {types}"));
    assert_eq!(through("I", "Tick()"), "Update > it.Tick()");
    assert_eq!(through("Base", "Tick()"), "Update > it.Tick()");
    assert_eq!(through("Right", "Tick()"), "");
    assert_eq!(through("Right", "Again()"), "");
    let explicit = "I it; void Update() { it.Tick(); }
        interface I { void Tick(); } class B : I { void I.Tick() { Probe(); } }";
    assert_eq!(chain(explicit), "Update > it.Tick()");
}

#[test]
fn steady_guards_keep_the_chain() {
    assert_bodies(
        "Update",
        &[
            "if (target == null) return; Probe();",
            "if (!target || on) return; Probe();",
            "if (target != null && enabled) Probe();",
            "if (Input.GetKeyDown(KeyCode.A)) return; Probe();",
            "if (target == null) target = transform; Probe();",
            "for (int i = 0; i < items.Count; i++) Probe();",
            "foreach (var item in items) Probe();",
            "#if !UNITY_EDITOR\nProbe();\n#endif",
        ],
    );
}

#[test]
fn rare_guards_end_the_chain() {
    assert_bodies(
        "",
        &[
            "if (target == null) Probe();",
            "if (!target) Probe();",
            "if (target != null) return; Probe();",
            "items ??= new List<int>(Probe());",
            "if (!table.TryGetValue(1, out var found)) table.Add(1, Probe());",
            "if (Input.GetKeyDown(KeyCode.A) || Input.GetMouseButtonUp(0)) Probe();",
            "bool fire = Input.GetButtonDown(\"Fire\"); if (fire == false) return; Probe();",
            "timer -= Time.deltaTime; if (timer <= 0) Probe();",
            "if (Time.time < timer) return; Probe();",
            "if (on) { if (Time.time < timer) return; } Probe();",
            "if (++score % 30 == 0) Probe();",
            "if (!done) { done = true; Probe(); }",
            "if (done) return; Probe(); done = true;",
            "if (score != shown) Probe(); shown = score;",
            "while (items.Count > 0) { Probe(); items.RemoveAt(0); }",
            "foreach (var item in items) Probe(); items.Clear();",
            "if (target != null) { Probe(); target = null; }",
            "Probe(); enabled = false;",
            "if (score < 0) { Probe(); Destroy(gameObject); }",
            "if (on) { Probe(); Debug.LogError(1); }",
            "try {} catch { Probe(); }",
            "Debug.Assert(on, \"\" + Probe());",
            "if (Application.isEditor || Debug.isDebugBuild) Probe();",
            "if (!Application.isPlaying) Probe();",
            "#if UNITY_EDITOR || DEVELOPMENT_BUILD\nProbe();\n#endif",
        ],
    );
    assert_eq!(chain("void Update() { if (!done) B(); } void B() { Probe(); done = true; }"), "");
    let stripped = "void Update() { B(Probe()); }
        [System.Diagnostics.Conditional(\"TRACE\")] void B(int n) { Probe(); }";
    assert_eq!(chain(stripped), "");
    let wrapped = "void Update() { if (Fired) Probe(); } bool Fired => Input.anyKeyDown;";
    assert_eq!(chain(wrapped), "");
}

#[test]
fn names_say_nothing_of_a_flag_but_its_writes_do() {
    let past =
        |exit: &str, more: &str| chain(&format!("void Update() {{ {exit} Probe(); }} {more}"));
    assert_eq!(past("if (force)", "bool force;"), "Update if force");
    assert_eq!(past("if (!on) return;", "void Start() { on = true; }"), "Update");
    assert_eq!(past("if (!on) return;", "void Show(bool it) { on = it; }"), "Update if on");
    assert_eq!(past("if (!on) return;", ""), "Update if on");
    assert_eq!(past("if (!target) return;", "void Drop() { target = null; }"), "Update if target");
}

#[test]
fn the_engines_frame_events_are_roots_and_a_wrapper_has_its_own_conditions() {
    let handler = "void Start() { Application.onBeforeRender += B; } void B() { Probe(); }";
    assert_eq!(chain(handler), "onBeforeRender");
    let wrapper = "void Update() { Once(() => Probe()); }
        void Once(System.Action work) { if (!done) work(); done = true; }";
    assert_eq!(chain(wrapper), "");
}

#[test]
fn an_unread_condition_is_named_and_a_longer_steady_chain_wins() {
    assert_bodies("Update if on", &["if (on) Probe();"]);
    assert_bodies("Update if score", &["switch (score) { case 1: Probe(); break; }"]);
    let both = "void Update() { if (on) C(); B(); } void B() { C(); } void C() { Probe(); }";
    assert_eq!(chain(both), "Update > B() > C()");
}

#[test]
fn a_root_of_one_timing_is_found_through_any_guard() {
    let members = "void FixedUpdate() { if (!target) B(); } void B() { Probe(); } }";
    let project = project(&[("Assets/A.cs", &format!("{HEAD}{members}"))]);
    let (code, probe) = (project.analyzer(), probes(&project)[0]);
    assert_eq!(describe(code.runs_from(probe, Timing::PhysicsStep)), "FixedUpdate > B()");
    assert!(code.runs_from(probe, Timing::Frame).is_none());
    assert!(code.per_frame(probe).is_none());
}

#[test]
fn answers_do_not_depend_on_the_order_of_questions() {
    let members = "void Update() { if (on) B(); } void B() { Probe(); C(); }
        void C() { Probe(); B(); if (on) D(); } void D() { Probe(); C(); } }";
    let answers = |order: [usize; 3]| {
        let project = project(&[("Assets/A.cs", &format!("{HEAD}{members}"))]);
        let (code, probes) = (project.analyzer(), probes(&project));
        let mut answers = order.map(|at| (at, describe(code.per_frame(probes[at]))));
        answers.sort();
        answers.map(|(_, answer)| answer)
    };
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        assert_eq!(answers(order), ["Update > B() if on", "Update > B() > C() if on", ""]);
    }
}

#[test]
fn a_chain_may_be_of_any_length() {
    let calls: String = (0..2000).map(|n| format!("void M{n}() {{ M{}(); }}\n", n + 1)).collect();
    let found = chain(&format!("void Update() {{ M0(); }} {calls} void M2000() {{ Probe(); }}"));
    assert_eq!(found.matches('>').count(), 2001);
}

#[test]
fn only_scripts_that_mention_a_caller_are_loaded() {
    let eager = project(&[
        ("Assets/Util.cs", "class Util { public static void Aim() { Probe(); } }"),
        (
            "Assets/Gun.cs",
            "class Gun : UnityEngine.MonoBehaviour { void Update() { Util.Aim(); } }",
        ),
        ("Assets/Door.cs", "class Door : UnityEngine.MonoBehaviour { void Update() {} }"),
    ]);
    let loads = Arc::new(AtomicUsize::new(0));
    let files = eager.program().files().map(|id| {
        let (loads, bytes) = (Arc::clone(&loads), eager.program().script(id).unwrap().to_bytes());
        let mut file = eager.program().file(id).clone();
        file.script = Arc::new(LazyScript::new(move || {
            loads.fetch_add(1, Ordering::Relaxed);
            Script::from_bytes(&bytes).map(Arc::new)
        }));
        file
    });
    let lazy = Analysis::new(Project::new(Layout::new([]), files.collect()));
    let probe = lazy.program().node(probes(&eager)[0].id()).unwrap();
    let chain = lazy.analyzer().every_frame(probe);
    assert_eq!(describe(chain), "Update > Util.Aim()");
    assert_eq!(loads.load(Ordering::Relaxed), 2);
}
