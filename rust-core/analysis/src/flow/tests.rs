use linesman_csharp::{Kind, Node};

use super::{Start, Step};
use crate::Analyzer;
use crate::testing::project;

/// Asks about the body of a method, where `named` finds the first call or variable of a name.
fn ask<T>(
    body: &str,
    question: impl for<'a> Fn(&Analyzer<'a>, &dyn Fn(&str) -> Node<'a>) -> T,
) -> T {
    let project =
        project(&[("Assets/A.cs", &format!("class A {{ void M(bool a, bool b) {{ {body} }} }}"))]);
    let program = project.program();
    let nodes = || program.files().flat_map(|it| program.roots(it)).flat_map(Node::descendants);
    let named = |name: &str| nodes().find(|it| it.name() == name).expect(name);
    question(&project.analyzer(), &named)
}

fn guards(body: &str) -> String {
    ask(body, |cx, named| {
        let guards = cx.guards(named("Here")).into_iter().rev();
        let texts =
            guards.map(|it| format!("{}{}", if it.holds { "" } else { "!" }, it.condition.text()));
        Vec::from_iter(texts).join(", ")
    })
}

#[test]
fn guards_come_from_branches_operators_and_early_exits() {
    for (body, expected) in [
        ("if (a && !b) Here();", "a, !b"),
        ("if (a && !b) { } else Here();", "!a && !b"),
        ("x = c || Here();", "!c"),
        ("x = d ? 1 : Here();", "!d"),
        ("x ??= Here();", "!x"),
        ("e?.G(Here());", "e"),
        (
            "while (f) { if (g || h) continue; else if (i) { G(); break; } Here(); }",
            "f, !g, !h, !i",
        ),
        ("switch (j) { case 1: case 2: Here(); break; }", "j"),
        ("x = j switch { 1 when k => Here(), _ => 0 };", "k, j"),
        ("if (k) G(); if (l) { } else throw null; Here();", "l"),
        ("if (a) goto end; Here(); end: G();", "!a"),
        ("if (a) G(() => Here());", ""),
        ("while (a) { if (b) return; } Here();", ""),
        ("if (b) try { if (a) return; } finally { Here(); }", "b"),
    ] {
        assert_eq!(guards(body), expected, "{body}");
    }
}

#[test]
fn null_tests_are_read_in_every_spelling() {
    for (body, expected) in [
        ("if (null != x) Here();", Some(false)),
        ("if (null != x) { } else Here();", Some(true)),
        ("if (!(x is null)) Here();", Some(false)),
        ("if (x is not { }) Here();", Some(true)),
        ("if (x is { Length: 1 }) Here();", None),
        ("y = x ?? Here();", Some(true)),
    ] {
        let is_null =
            ask(body, |cx, named| Some(cx.null_outcome(cx.guards(named("Here"))[0])?.is_null));
        assert_eq!(is_null, expected, "{body}");
    }
}

fn can_skip_close(body: &str) -> bool {
    ask(body, |cx, named| {
        let closes = |step: Step<'_>| step.node().is_some_and(|it| it.name() == "Close");
        cx.path_after(named("Open"), |step| step == Step::Return, closes).is_some()
    })
}

#[test]
fn paths_follow_every_kind_of_statement() {
    for body in [
        "Open(); if (a) Close(); else { Close(); return; }",
        "Open(); try { if (a) return; throw null; } finally { Close(); }",
        "while (a) { Open(); try { continue; } finally { Close(); } }",
        "Open(); while (true) { if (a) { Close(); break; } }",
        "Open(); do { Close(); } while (a);",
        "Open(); switch (n) { case 1: case 2: goto default; default: Close(); break; }",
        "if (a) return; Open(); using (b) lock (c) Close();",
        "Open(); try { goto end; } finally { Close(); } end: return;",
        "Open(); x = a ? Close() : throw null;",
    ] {
        assert!(!can_skip_close(body), "{body}");
    }
    for body in [
        "Open(); if (a) return; Close();",
        "Open(); if (a) yield break; Close();",
        "Open(); foreach (var c in d) Close();",
        "Open(); for (; a; Close()) break;",
        "Open(); switch (n) { case 1: Close(); break; }",
        "try { Open(); F(); Close(); } catch { }",
        "Open(); F(() => Close());",
        "Open(); x = a && Close();",
        "Open(); x?.Close();",
        "Open(); goto end; Close(); end: return;",
    ] {
        assert!(can_skip_close(body), "{body}");
    }
}

#[test]
fn a_path_does_not_contradict_its_own_tests() {
    for body in [
        "if (a) Open(); if (a) Close();",
        "if (n > 1) Open(); if (1 >= n) return; Close();",
        "bool done = false; if (a) { Open(); done = true; } if (done) Close();",
        "if (x != null) Open(); x?.Close();",
    ] {
        assert!(!can_skip_close(body), "{body}");
    }
    for body in ["if (a) Open(); a = b; if (a) Close();", "while (F()) Open(); if (F()) Close();"] {
        assert!(can_skip_close(body), "{body}");
    }
}

#[test]
fn order_is_certain_or_possible() {
    for (body, always, may) in [
        ("First(); Second();", true, true),
        ("Second(First());", true, true),
        ("if (a) First(); Second();", false, true),
        ("if (a) First(); else Second();", false, false),
        ("if (a) { First(); return; } Second();", false, false),
        ("if (a && First()) Second();", true, true),
        ("try { First(); } catch { } Second();", false, true),
        ("while (a) { Second(); First(); }", false, true),
        ("First(); G(() => Second());", false, false),
    ] {
        let order = ask(body, |cx, named| {
            let (first, second) = (named("First"), named("Second"));
            (cx.always_before(first, second), cx.may_follow(first, second))
        });
        assert_eq!(order, (always, may), "{body}");
    }
}

#[test]
fn frames_pass_only_at_a_pause_that_lies_on_the_way() {
    for (body, expected) in [
        ("First(); yield return null; Second();", true),
        ("First(); while (a) { Second(); await G(); }", true),
        ("while (a) { First(); Second(); await G(); }", false),
        ("First(); if (a) { await G(); return; } Second();", false),
        ("await G(); First(); Second();", false),
    ] {
        let pauses =
            ask(body, |cx, named| cx.pause_between(named("First"), named("Second")).is_some());
        assert_eq!(pauses, expected, "{body}");
    }
}

#[test]
fn code_behind_a_jump_or_an_endless_loop_is_unreachable() {
    for (body, expected) in [
        ("return; Here();", true),
        ("while (true) G(); Here();", true),
        ("if (a) return; else throw null; Here();", true),
        ("while (true) if (a) break; Here();", false),
        ("try { G(); return; } catch { } Here();", false),
        ("goto end; end: Here();", false),
    ] {
        assert_eq!(ask(body, |cx, named| cx.is_unreachable(named("Here"))), expected, "{body}");
    }
}

#[test]
fn of_a_huge_function_nothing_is_known() {
    let nested =
        (0..30).fold("G();".to_owned(), |inner, _| format!("try {{ G(); }} finally {{ {inner} }}"));
    for filler in ["if (a) G();".repeat(10_000), nested] {
        ask(&format!("First(); {filler} Here();"), |cx, named| {
            let here = named("Here");
            assert!(!cx.always_before(named("First"), here) && !cx.is_unreachable(here));
            assert!(!cx.always_reaches(Start::Entry(named("M")), |_| true, |_| false));
            assert!(cx.guards(here).iter().map(|it| it.condition.kind()).eq([Kind::Method]));
        });
    }
}
