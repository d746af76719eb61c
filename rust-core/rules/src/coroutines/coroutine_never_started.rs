use linesman_csharp::{Modifiers, Type};

use super::routine::{is_coroutine, makes_enumerator, may_yield_at};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "coroutine-never-started",
    title: "Coroutine is called but never started",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0012"],
    fix: Some(Safety::Review),
    explanation: "
        Calling a coroutine method runs none of its code, not even the part before the first
        `yield`. The call only makes an enumerator, which has to be given to `StartCoroutine` or
        yielded from another coroutine.",
    flagged_example: "
        void Start() { Blink(); }
        IEnumerator Blink() { yield return new WaitForSeconds(1); }",
    clean_example: "
        void Start() { StartCoroutine(Blink()); }
        IEnumerator Blink() { yield return new WaitForSeconds(1); }",
    check: Check::Nodes(&[Kind::Invocation], check),
};

fn check<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Fault<'a>> {
    let is_tail = |it: &Node<'a>| {
        it.role() == Role::Value && it.parent().is_some_and(|it| it.is(Kind::ConditionalAccess))
    };
    let whole = call.self_and_ancestors().find(|it| !is_tail(it))?;
    let parent = whole.parent()?;
    let is_statement = parent.is(Kind::ExpressionStatement);
    if !is_statement && whole.role() != Role::Body || !makes_enumerator(cx, call) {
        return None;
    }
    if !is_statement && !returns_nothing(cx, parent)? {
        return None;
    }
    let name = call.name();
    let message = format!("`{name}` is a coroutine: this call runs none of its code.");
    let function = call.function()?;
    let suggestion = if is_coroutine(cx, function) {
        "Wait for it with `yield return`, or pass it to `StartCoroutine`."
    } else {
        "Pass it to a component's `StartCoroutine`."
    };
    let fix = if whole == call { start(cx, call, function) } else { None };
    let fault = Fault::new(whole, message, suggestion).with_fix(fix);
    Some(match cx.member(call).and_then(|method| method.declaration()) {
        Some(declaration) => fault.with_evidence(declaration, "The coroutine is declared here."),
        None => fault,
    })
}

/// Whether a function with an expression for its body drops that expression's value.
fn returns_nothing<'a>(cx: &Context<'a>, function: Node<'a>) -> Option<bool> {
    if !function.is(Kind::Lambda) {
        return Some(function.written_type()?.text() == "void");
    }
    let is_void = |delegate: Type<'a>| {
        let invoke = delegate.definition().and_then(|it| it.members_named("Invoke").next());
        invoke.is_some_and(|invoke| invoke.ty().is("void"))
    };
    let user = function.parent()?;
    if !user.is(Kind::Argument) {
        return Some(is_void(cx.type_of(user.left().or(user.written_type())?)));
    }
    let call = cx.call(user.parent()?)?;
    let name = call.parameter_name(user)?;
    let mut parameters = call.methods().flat_map(|it| it.parameters()).filter(|it| it.name == name);
    Some(parameters.all(|parameter| is_void(parameter.ty)))
}

fn start<'a>(cx: &Context<'a>, call: Node<'a>, function: Node<'a>) -> Option<Patch> {
    // Other schedulers run the generic enumerators.
    if !cx.type_of(call).is("System.Collections.IEnumerator") {
        return None;
    }
    let span = call.span();
    if is_coroutine(cx, function) && may_yield_at(call) {
        return Some(Patch::new(Safety::Review, "Wait for it").insert(span.start, "yield return "));
    }
    let member = cx.program().enclosing_member(call)?;
    if member.is_static()
        || function.modifiers().contains(Modifiers::STATIC)
        || !member.owner().derives_from("UnityEngine.MonoBehaviour")
        || call.member_declaration()?.value().is_some_and(|initializer| initializer.contains(call))
    {
        return None;
    }
    let patch = Patch::new(Safety::Review, "Start it");
    Some(patch.insert(span.start, "StartCoroutine(").insert(span.end, ")"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn with_fade(code: &str) -> String {
        format!("IEnumerator Fade() {{ yield return null; }}\n{code}")
    }

    #[test]
    fn a_component_starts_it() {
        for code in [
            "void M() { CALL; }",
            "void M() => CALL;",
            "void M(UnityEngine.UI.Button button) { button.onClick.AddListener(() => CALL); }",
            "Action done; void M() { done += () => CALL; }",
            "IEnumerator M() { try { CALL; } catch {} yield break; }",
        ] {
            let [before, after] = ["[|Fade()|]", "StartCoroutine(Fade())"]
                .map(|call| with_fade(&code.replace("CALL", call)));
            fixed(&RULE, Safety::Review, &before, &after);
        }
    }

    #[test]
    fn a_coroutine_waits_for_it() {
        fixed(
            &RULE,
            Safety::Review,
            &with_fade("IEnumerator M() { [|Fade()|]; yield break; }"),
            &with_fade("IEnumerator M() { yield return Fade(); yield break; }"),
        );
    }

    #[test]
    fn wrappers_contracts_and_local_functions_are_coroutines_too() {
        flagged(&RULE, &with_fade("IEnumerator Out() => Fade(); void M() { [|Out()|]; }"));
        flagged(&RULE, "void M() { [|Run()|]; IEnumerator Run() { yield break; } }");
        flagged(
            &RULE,
            "interface IStep { IEnumerator Run(); }
            class Step : IStep { public IEnumerator Run() { yield break; } void M(IStep step) { [|step.Run()|]; } }",
        );
    }

    #[test]
    fn there_is_no_fix_without_a_component_to_start_it() {
        for code in [
            "static void M(Subject it) { [|it.Fade()|]; }",
            "void M(Subject it) { [|it?.Fade()|]; }",
        ] {
            assert!(flagged(&RULE, &with_fade(code))[0].fix.is_none());
        }
    }

    #[test]
    fn an_enumerator_that_goes_somewhere_is_clean() {
        for code in [
            "IEnumerator M() { yield return Fade(); }",
            "IEnumerator kept; void M() { kept = Fade(); Fade().MoveNext(); }",
            "IEnumerator M() => Fade();",
            "Func<IEnumerator> make; void M() { make = () => Fade(); UnknownQueue.Add(() => Fade()); }",
            "IEnumerator Play() { var it = Fade(); StartCoroutine(it); return it; } void M() { Play(); }",
            "void Fade(int steps) {} void M() { Fade(1); }",
        ] {
            clean(&RULE, &with_fade(code));
        }
    }
}
