use linesman_analysis::is_on_self;
use linesman_csharp::{Member, MemberKind};

use super::routine::makes_enumerator;
use crate::patch::indentation_at;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "ineffective-stop-coroutine",
    title: "StopCoroutine stops nothing",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `StopCoroutine` needs the very thing that identifies the running coroutine: the `Coroutine`
        that `StartCoroutine` returned, the same enumerator, or the name if it was started by name.
        Calling the method again makes a new enumerator that is not running, so the coroutine
        carries on. A handle that is still null throws a `NullReferenceException`.",
    flagged_example: "
        void Show() { StartCoroutine(Blink()); }
        void Hide() { StopCoroutine(Blink()); }
        IEnumerator Blink() { yield return new WaitForSeconds(1); }",
    clean_example: "
        Coroutine blinking;
        void Show() { blinking = StartCoroutine(Blink()); }
        void Hide() { if (blinking != null) StopCoroutine(blinking); }
        IEnumerator Blink() { yield return new WaitForSeconds(1); }",
    check: Check::Nodes(&[Kind::Invocation], check),
};

const START: &str = "UnityEngine.MonoBehaviour.StartCoroutine";
const STOP: &str = "UnityEngine.MonoBehaviour.StopCoroutine";
const KEEP_HANDLE: &str = "Keep the `Coroutine` that `StartCoroutine` returns, and stop that.";

fn check<'a>(cx: &Context<'a>, stop: Node<'a>) -> Option<Fault<'a>> {
    if !cx.refers_to(stop, STOP) {
        return None;
    }
    let argument = stop.argument(0)?;
    let Some(fault) =
        new_enumerator(cx, stop, argument).or_else(|| name_of_unnamed(cx, stop, argument))
    else {
        return null_handle(cx, stop, argument);
    };
    // A component's coroutines end with it anyway.
    let is_moot = is_on_self(stop) && stop.function()?.name() == "OnDestroy";
    Some(if is_moot { fault.lowered_to(Severity::Minor) } else { fault })
}

fn new_enumerator<'a>(cx: &Context<'a>, stop: Node<'a>, argument: Node<'a>) -> Option<Fault<'a>> {
    let call = cx.local_origin(argument);
    // An enumerator that has another use may have been started.
    if call != argument
        && cx.uses_of_value(call).iter().any(|it| it.node != call && it.node != argument)
    {
        return None;
    }
    if !makes_enumerator(cx, call) {
        return None;
    }
    let message = format!(
        "`{}` makes a new enumerator, which is not the one that is running, so nothing is stopped.",
        excerpt(call)
    );
    Some(with_starts(cx, Fault::new(stop, message, KEEP_HANDLE), stop, call.name()))
}

fn name_of_unnamed<'a>(cx: &Context<'a>, stop: Node<'a>, argument: Node<'a>) -> Option<Fault<'a>> {
    let constant = cx.known_value(argument)?;
    let name = constant.as_str()?;
    let is_stopped =
        |it: Node<'a>| it.ancestors().any(|it| it.is(Kind::Invocation) && cx.refers_to(it, STOP));
    let may_start_by_name = |it: Node<'a>| it.invocation().is_none() && !is_stopped(it);
    let has_computed_name = |start: Node<'a>| {
        start.argument(0).is_some_and(|it| cx.type_of(it).is("string") && cx.constant(it).is_none())
    };
    if starts_of(cx, stop, name).is_empty()
        || starts_around(cx, stop).any(has_computed_name)
        || cx.mentions(name).any(may_start_by_name)
    {
        return None;
    }
    let message = format!(
        "A name stops only coroutines that were started by name, and `{name}` is started by calling it."
    );
    Some(with_starts(cx, Fault::new(stop, message, KEEP_HANDLE), stop, name))
}

fn null_handle<'a>(cx: &Context<'a>, stop: Node<'a>, handle: Node<'a>) -> Option<Fault<'a>> {
    let is_private_field = |it: &Member<'a>| it.kind() == MemberKind::Field && it.is_private();
    let field = cx.member(handle).filter(is_private_field)?;
    let declaration = field.declaration()?;
    let is_null = |it: Node<'a>| it.is(Kind::Null);
    if field.ty().is("string")
        || !declaration.value().is_none_or(is_null)
        || field.owner().has_syntax_error()
    {
        return None;
    }
    let mut stores = cx.references(field);
    stores.retain(|it| it.is_written() && !it.parent().and_then(Node::right).is_some_and(is_null));
    let name = field.name();
    if stores.is_empty() {
        let message = format!("`{name}` is never given a coroutine, so this cannot stop one.");
        let suggestion = format!("Assign the result of `StartCoroutine` to `{name}`.");
        let fault = Fault::new(stop, message, suggestion);
        return Some(fault.with_evidence(declaration, "It is always null."));
    }
    let function = stop.function()?;
    let comes_later =
        |it: &Node<'a>| it.function() == Some(function) && cx.always_before(stop, *it);
    let is_caught = stop.ancestors().any(|it| it.is(Kind::Try));
    if !stores.iter().all(comes_later) || !cx.guards(stop).is_empty() || is_caught {
        return None;
    }
    let message = format!(
        "`{name}` is set only after this call, so it is null here and `StopCoroutine` throws."
    );
    let fault = Fault::new(stop, message, format!("Test `{name} != null` first."));
    let patch = Patch::new(Safety::Review, "Test for null");
    let fix = stop_if_set(patch, stop, handle.text());
    Some(fault.with_evidence(stores[0], "It is first set here.").with_fix(fix))
}

fn starts_around<'a>(cx: &Context<'a>, stop: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let code = stop.type_declaration().into_iter().flat_map(Node::descendants);
    code.filter(|&it| it.is(Kind::Invocation) && cx.refers_to(it, START))
}

/// The class's `StartCoroutine(routine(...))` calls.
fn starts_of<'a>(cx: &Context<'a>, stop: Node<'a>, routine: &str) -> Vec<Node<'a>> {
    let is_routine = |it: Node<'a>| it.is(Kind::Invocation) && it.name() == routine;
    starts_around(cx, stop).filter(|it| it.argument(0).is_some_and(is_routine)).collect()
}

fn with_starts<'a>(cx: &Context<'a>, fault: Fault<'a>, stop: Node<'a>, routine: &str) -> Fault<'a> {
    let starts = starts_of(cx, stop, routine);
    let fault = fault.with_fix(keep_handle(cx, stop, &starts, routine));
    starts.into_iter().fold(fault, |fault, it| fault.with_evidence(it, "It is started here."))
}

fn keep_handle<'a>(
    cx: &Context<'a>,
    stop: Node<'a>,
    starts: &[Node<'a>],
    routine: &str,
) -> Option<Patch> {
    let is_on_this = |it: &Node<'a>| it.receiver().is_none_or(|it| it.is(Kind::This));
    if !starts.iter().chain([&stop]).all(is_on_this) {
        return None;
    }
    let mut patch = Patch::new(Safety::Review, "Keep the coroutine and stop that");
    let stored_in = |start: &Node<'a>| {
        let target = start.parent().filter(|it| it.is(Kind::Assignment))?.left()?;
        cx.member(target).filter(|_| is_on_this(&target)).map(Member::name)
    };
    if let Some(field) = stored_in(starts.first()?) {
        let is_only_handle = starts.iter().all(|it| stored_in(it) == Some(field));
        return stop_if_set(patch, stop, field).filter(|_| is_only_handle);
    }
    let class = stop.type_declaration()?;
    let mut letters = routine.chars();
    let field = format!("{}{}Handle", letters.next()?.to_lowercase(), letters.as_str());
    if cx.program().file(stop.file()).outline.may_mention(&field) {
        return None;
    }
    for &start in starts {
        start.parent().filter(|it| it.is(Kind::ExpressionStatement))?;
        patch = patch.replace(start.span(), format!("{field} = {}", start.text()));
    }
    // After the brace, no comment or directive is parted from its member.
    let text = stop.script().text();
    let header_end =
        class.children().take_while(|it| it.member_declaration().is_none()).last()?.span().end;
    let brace = header_end + text[header_end as usize..].find('{')? as u32;
    let margin = indentation_at(text, stop.member_declaration()?.span().start);
    let qualifier = if text.contains("using UnityEngine;") { "" } else { "UnityEngine." };
    let declaration = format!("\n{margin}private {qualifier}Coroutine {field};");
    stop_if_set(patch.insert(brace + 1, declaration), stop, &field)
}

/// Only in a block, where the new `if` cannot take another's `else`.
fn stop_if_set(patch: Patch, stop: Node<'_>, handle: &str) -> Option<Patch> {
    stop.parent().filter(|it| it.is(Kind::ExpressionStatement) && it.role() == Role::Item)?;
    let callee = stop.target().filter(|it| !it.is(Kind::MemberBinding))?.text();
    Some(patch.replace(stop.span(), format!("if ({handle} != null) {callee}({handle})")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn with_fade(code: &str) -> String {
        format!("{code}\nIEnumerator Fade() {{ yield return null; }}")
    }

    #[test]
    fn every_stop_comes_to_share_one_handle() {
        let before = "void A() { StartCoroutine(Fade()); }\n\
            void B() { [|StopCoroutine(Fade())|]; }\n\
            void C() { [|StopCoroutine(nameof(Fade))|]; }";
        let after = "private Coroutine fadeHandle;\n\
            void A() { fadeHandle = StartCoroutine(Fade()); }\n\
            void B() { if (fadeHandle != null) StopCoroutine(fadeHandle); }\n\
            void C() { if (fadeHandle != null) StopCoroutine(fadeHandle); }";
        fixed(&RULE, Safety::Review, &with_fade(before), &with_fade(after));
    }

    #[test]
    fn other_spellings_are_found() {
        for code in [
            "void M() { StartCoroutine(\"Fade\"); [|StopCoroutine(Fade())|]; }",
            "void M() { StartCoroutine(Fade()); [|StopCoroutine(\"Fade\")|]; }",
            "void M(Subject other) { var fade = other.Fade(); [|other.StopCoroutine(fade)|]; }",
            "Coroutine it; void M() { if (it != null) [|StopCoroutine(it)|]; it = null; StartCoroutine(Fade()); }",
        ] {
            flagged(&RULE, &with_fade(code));
        }
    }

    #[test]
    fn a_handle_that_is_stopped_before_it_is_set_gets_a_test() {
        let code = |stop| {
            with_fade(&format!("Coroutine it; void M() {{ {stop}; it = StartCoroutine(Fade()); }}"))
        };
        let after = code("if (it != null) StopCoroutine(it)");
        fixed(&RULE, Safety::Review, &code("[|StopCoroutine(it)|]"), &after);
    }

    #[test]
    fn stops_that_match_their_start_are_clean() {
        for code in [
            "void M() { var fade = Fade(); StartCoroutine(fade); StopCoroutine(fade); }",
            "void M() { StartCoroutine(Fade()); StartCoroutine(nameof(Fade)); StopCoroutine(\"Fade\"); }",
            "void M(string what) { StartCoroutine(Fade()); StartCoroutine(what); StopCoroutine(\"Fade\"); }",
            "Coroutine it; void OnEnable() { it = StartCoroutine(Fade()); } void OnDisable() { StopCoroutine(it); }",
            "Coroutine it; bool on; void M() { if (on) StopCoroutine(it); it = StartCoroutine(Fade()); on = true; }",
            "IEnumerator kept; IEnumerator Current() => kept; void M() { StopCoroutine(Current()); }",
            "public Coroutine it; void M() { StopCoroutine(it); }",
            "new void StopCoroutine(IEnumerator it) {} void M() { StopCoroutine(Fade()); }",
        ] {
            clean(&RULE, &with_fade(code));
        }
    }

    #[test]
    fn stopping_nothing_on_destruction_is_minor() {
        let code =
            "void OnDestroy() { [|StopCoroutine(Blink())|]; } IEnumerator Blink() { yield break; }";
        assert_eq!(flagged(&RULE, code)[0].severity, Severity::Minor);
    }
}
