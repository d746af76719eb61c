use linesman_unity::Traits;
use linesman_unity::builds::{RELEASE_PLAYERS, WEB};

use super::players::{runs_in_any_player, targeted_devices};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "unsupported-on-web",
    title: "Thread or socket in code for the Web",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A Web player runs C# on one thread and cannot open sockets. Work that is handed to a thread,
        the pool or a timer never runs, and .NET's network classes fail. All of it compiles.

        Scope: A class gets one finding. It is major in code for the Web alone, and minor in shared code
        of a project whose Player settings show a Web release.",
    flagged_example: "
        #if UNITY_WEBGL
        void Start() { System.Threading.Tasks.Task.Run(() => print(1)); }
        #endif",
    clean_example: "
        #if !UNITY_WEBGL
        void Start() { System.Threading.Tasks.Task.Run(() => print(1)); }
        #endif",
    check: Check::Nodes(&[Kind::Class], check),
};

fn check<'a>(cx: &Context<'a>, class: Node<'a>) -> Option<Fault<'a>> {
    if !class.configuration().intersects(WEB) || !has_web_target(cx, class) {
        return None;
    }
    let mut uses =
        class.descendants().filter_map(|it| Some((it, need(cx, it)?))).filter(|&(it, _)| {
            it.type_declaration() == Some(class)
                && targeted_devices(cx, it).intersects(WEB)
                && runs_in_any_player(cx, it)
        });
    let (first, (lacked, suggestion)) = uses.next()?;
    let message = format!("`{}` needs {lacked}, which a Web player does not have.", excerpt(first));
    let others = Vec::from_iter(uses.take(crate::stored_evidence::MAX_EVIDENCE));
    let fault = Fault::new(first, message, suggestion).also_at(others.iter().map(|&(it, _)| it));
    let fault = others.into_iter().fold(fault, |fault, (it, (lacked, _))| {
        fault.with_evidence(it, format!("This needs {lacked} too."))
    });
    Some(if first.builds() & RELEASE_PLAYERS == WEB {
        fault
    } else {
        fault.lowered_to(Severity::Minor)
    })
}

/// Spares the walk in most projects.
fn has_web_target(cx: &Context<'_>, class: Node<'_>) -> bool {
    class.script().has_conditions() || targeted_devices(cx, class).intersects(WEB)
}

/// What the expression needs, and what to use instead.
fn need<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<(&'static str, &'static str)> {
    if !matches!(node.kind(), Kind::Invocation | Kind::New) {
        return None;
    }
    if cx.has_trait(node, Traits::NEEDS_THREADS) {
        return Some((
            "a second thread",
            "Use a coroutine, or keep this out of Web builds with `#if`.",
        ));
    }
    (node.is(Kind::New) && cx.has_trait(node, Traits::NEEDS_SOCKETS)).then_some((
        "sockets",
        "Use `UnityWebRequest`, or the browser's WebSockets through a plugin.",
    ))
}

#[cfg(test)]
mod tests {
    use super::super::players::on_devices;
    use super::*;
    use crate::testing::*;

    #[test]
    fn shared_code_counts_once_the_project_has_a_web_release() {
        let script = "void Start() { print([|new System.Net.Sockets.TcpClient()|]);
            new System.Threading.Thread(Start); }";
        let found = flagged(&RULE, &on_devices(script));
        assert_eq!((found[0].severity, found[0].evidence.len()), (Severity::Minor, 1));
        clean(&RULE, script);
    }

    #[test]
    fn a_test_of_the_platform_is_a_guard() {
        let script =
            "void Start() { if (Application.platform == RuntimePlatform.WebGLPlayer) return;
            new System.Threading.Thread(Start); }";
        clean(&RULE, &on_devices(script));
    }
}
