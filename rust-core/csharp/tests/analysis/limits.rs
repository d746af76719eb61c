use std::time::Duration;

use linesman_csharp::*;
use linesman_schema::Cancel;

use crate::fixture::{parse_within, program};

#[test]
fn scripts_past_a_limit_are_refused() {
    let refusal = |text: &str, limits| parse_within(text, &limits).unwrap_err();
    let defaults = Limits::default();
    let large = refusal("class A {}", Limits { max_bytes: 9, ..defaults });
    assert_eq!(large, Refusal::TooLarge { bytes: 10, limit: 9 });
    let slow = refusal("class A {}", Limits { time: Duration::ZERO, ..defaults });
    assert_eq!(slow, Refusal::TooSlow { limit: Duration::ZERO });
    let nested = format!("x = {}1{};", "(".repeat(20_000), ")".repeat(20_000));
    assert_eq!(refusal(&nested, defaults), Refusal::TooDeep { limit: defaults.max_depth });
}

#[test]
fn a_cancelled_parse_stops() {
    let cancel = Cancel::default();
    cancel.cancel();
    let parsed =
        Script::parse("class A {}".into(), &Defines::new(Builds(1)), &Limits::default(), &cancel);
    assert_eq!(parsed.unwrap_err(), Refusal::Cancelled);
}

/// Asks everything about every node, last node first so that no answer is remembered in time to
/// keep the recursion shallow. Returns how many nodes had a type.
fn analyse(text: String) -> usize {
    let work = move || {
        let program = program([(0, text)]);
        let semantics = Semantics::new(&program);
        let nodes: Vec<_> = program.roots(FileId(0)).flat_map(Node::descendants).collect();
        let typed = nodes.into_iter().rev().filter(|&node| {
            let _ = (semantics.symbol(node), semantics.constant(node), node.always_exits());
            semantics.type_of(node).is_known()
        });
        typed.count()
    };
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(work).unwrap().join().unwrap()
}

#[test]
fn deep_long_and_circular_code_is_analysed_on_the_stated_stack() {
    let chain: String = (1..1000).map(|n| format!("var v{n} = v{};", n - 1)).collect();
    let doubling: String =
        (1..80).map(|n| format!("const string s{n} = s{0} + s{0};", n - 1)).collect();
    let bodies = [
        format!("var v0 = 1; {chain}"),
        format!("const string s0 = \"a\"; {doubling}"),
        format!("var x = this{};", ".Self".repeat(900)),
        format!("var x = 1{};", " + 1".repeat(900)),
        format!("{} return;", "if (a) return; else ".repeat(900)),
        format!("{}{}", "try { } finally {".repeat(40), "}".repeat(40)),
        format!("var x = 1{};", ".Pair()".repeat(100)),
        "var a = b; var b = a; const int c = d, d = c;".into(),
    ];
    for body in bodies {
        let pair = "static class E { public static (T, T) Pair<T>(this T it) => (it, it); }";
        assert!(analyse(format!("class A {{ A Self; void M() {{ {body} }} }} {pair}")) > 0);
    }
    let circles = "using X = A.B; class A : B { void M() { x.y = this.z; } } class B : A { } \
        class C : C.D { } class G<T> : G<G<T>> where T : G<T> { T t; void M() => t.t.M(); } \
        interface I<T> : I<I<T>> { } class H : I<int> { void M(I<H> i) => M(this); }";
    assert!(analyse(circles.into()) > 0);
}

#[test]
fn every_prefix_of_a_script_is_analysed() {
    let text = "namespace N { [A(1)] class 敌<T> : B where T : new() { int[] a = { 1 }; event E e;\n\
        #if EDITOR\nstatic implicit operator int(敌<T> x) => x?.a[0] ?? '\\'';\n#endif\n\
        void M(params T[] p) { foreach (var (k, v) in p) F($\"{k:0}é\", x => { return; }, out var y); } } }";
    let typed = text.char_indices().map(|(end, _)| analyse(text[..end].to_owned()));
    assert!(typed.sum::<usize>() > 0);
}
