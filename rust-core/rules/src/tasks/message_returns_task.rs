use linesman_analysis::EdgeKind;
use linesman_csharp::Modifiers;

use super::errors::handles_errors;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "message-returns-task",
    title: "Message returns a Task that Unity drops",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Unity ignores what a message such as `Start` returns. If it is declared `async Task`, an
        exception in it stays in that task: the method stops halfway and nothing appears in the
        Console. Exceptions of an `async void` message are logged.

        Scope: A dropped `UniTask` reports its exception only when it is garbage collected, which is
        a minor finding.",
    flagged_example: "
        async System.Threading.Tasks.Task Start() { await System.Threading.Tasks.Task.Yield(); }",
    clean_example: "
        async void Start() { await System.Threading.Tasks.Task.Yield(); }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, declaration: MethodDeclaration<'a>) -> Option<Fault<'a>> {
    let MethodDeclaration { node: method, return_type: returned, identifier, .. } = declaration;
    if !method.modifiers().contains(Modifiers::ASYNC) {
        return None;
    }
    let (meant, when, severity) = match cx.type_of(returned).definition()?.full_name() {
        "System.Threading.Tasks.Task" => ("void", "never logged", Severity::Major),
        "Cysharp.Threading.Tasks.UniTask" => {
            ("UniTaskVoid", "logged late or never", Severity::Minor)
        }
        _ => return None,
    };
    cx.message_of(method).filter(|_| !handles_errors(method))?;
    let member = cx.member(method)?;
    // Code that awaits it has its own use for the task.
    if cx.overrides_or_implements(member) || !cx.calls_to(method, EdgeKind::PLAIN).is_empty() {
        return None;
    }
    let fits = returned.type_arguments().next().is_none() && member.overrides().is_empty();
    let fix = fits.then(|| {
        let qualifier = returned.text().strip_suffix("UniTask").unwrap_or_default();
        Patch::new(Safety::Review, format!("Make it async {meant}"))
            .replace(returned.span(), format!("{qualifier}{meant}"))
    });
    let message =
        format!("Unity drops the task of `{}`, so an exception in it is {when}.", method.name());
    let fault = Fault::new(identifier, message, format!("Declare it `async {meant}`."));
    Some(fault.with_fix(fix).lowered_to(severity))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!(
            "using System.Threading.Tasks; using UnityEngine; class Subject : MonoBehaviour {{ {code} }}"
        )
    }

    #[test]
    fn it_becomes_async_void() {
        let before = "async Task [|Awake|]() { await Task.Yield(); }";
        let after = "async void Awake() { await Task.Yield(); }";
        fixed(&RULE, Safety::Review, &case(before), &case(after));
    }

    #[test]
    fn an_exception_that_is_seen_is_clean() {
        for code in [
            "async Awaitable Start() { await Task.Yield(); }",
            "async Task Start() { try { await Task.Yield(); } catch { print(1); } }",
            "async Task Load() { await Task.Yield(); }",
        ] {
            clean(&RULE, &case(code));
        }
    }

    #[test]
    fn a_dropped_uni_task_is_minor() {
        let found = flagged(&RULE, "async Cysharp.Threading.Tasks.UniTask [|Start|]() {}");
        assert_eq!(found[0].severity, Severity::Minor);
    }
}
