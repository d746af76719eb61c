use linesman_analysis::Step;
use linesman_csharp::{Guard, Modifiers};

use super::progress::IdlePasses;
use super::routine::{is_coroutine, may_yield_at};
use crate::patch::indentation_at;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "endless-loop-without-yield",
    title: "Loop can freeze the game",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        A coroutine or async method runs on the main thread, and the rest of the game waits until it
        reaches a `yield` or an `await`. If a pass of its loop reaches neither, and changes nothing
        that the loop tests, the same pass repeats for ever. The game freezes, and so does the
        Editor.

        Scope: It is a blocker when a coroutine's loop has no `yield` and no way out at all.",
    flagged_example: "
        Transform target;
        IEnumerator Follow()
        {
            while (true)
            {
                if (target == null) continue;
                transform.LookAt(target);
                yield return null;
            }
        }",
    clean_example: "
        Transform target;
        IEnumerator Follow()
        {
            while (true)
            {
                if (target != null) transform.LookAt(target);
                yield return null;
            }
        }",
    check: Check::Nodes(&[Kind::While, Kind::Do, Kind::For], check),
};

const FIX_TITLE: &str = "Wait for the next frame";

fn check<'a>(cx: &Context<'a>, looping: Node<'a>) -> Option<Fault<'a>> {
    let function = looping.function()?;
    let yields = is_coroutine(cx, function);
    if !yields && !is_async_on_main_thread(cx, looping) {
        return None;
    }
    let pause = if yields { "yield" } else { "await" };
    let suggestion = format!("Make the loop `{pause}` on every pass.");
    let start = looping.span().start;
    let header = looping.text()[..(looping.body()?.span().start - start) as usize].trim_end();
    let report = |message: String| {
        Fault::new(looping, message, &suggestion)
            .spanning(Span::new(start, start + header.len() as u32))
    };
    if has_no_way_out(looping) {
        let fault =
            report(format!("This loop has no `{pause}` and no way out, so the game freezes."));
        let fix = yield_at_end(Patch::new(Safety::Review, FIX_TITLE), looping).filter(|_| yields);
        let fault = fault.with_fix(fix);
        return Some(if yields { fault } else { fault.lowered_to(Severity::Major) });
    }
    let idle = IdlePasses::of(cx, looping);
    let is_inner_loop = |step| matches!(step, Step::Loop(inner) if inner != looping);
    let (pass, severity) = match idle.pass(is_inner_loop) {
        Some(pass) => (pass, Severity::Major),
        None => (idle.pass(|_| false)?, Severity::Minor),
    };
    let causes: Vec<_> = pass.iter().filter_map(|&step| cause(step, looping)).collect();
    let when = causes.iter().map(|(_, cause)| cause.as_str()).collect::<Vec<_>>().join(" and ");
    let when = if when.is_empty() { "Once it starts".to_owned() } else { format!("When {when}") };
    let fault = report(format!(
        "{when}, this loop repeats with no `{pause}` and nothing that could change that, so the \
         game freezes."
    ));
    let fix = if yields { yield_on_each_pass(&idle, looping) } else { None };
    let fault = fault.lowered_to(severity).with_fix(fix);
    Some(
        causes
            .into_iter()
            .fold(fault, |fault, (node, cause)| fault.with_evidence(node, format!("{cause}."))),
    )
}

fn is_async_on_main_thread<'a>(cx: &Context<'a>, looping: Node<'a>) -> bool {
    looping.function().is_some_and(|it| it.modifiers().contains(Modifiers::ASYNC))
        && cx.component_around(looping).is_some()
        && cx.off_main_thread(looping).is_none()
}

/// A loop in a `try` may be meant to end by an exception.
fn has_no_way_out(looping: Node<'_>) -> bool {
    use Kind as K;
    let may_leave = |it: Node<'_>| {
        matches!(
            it.kind(),
            K::Yield | K::Await | K::Break | K::Return | K::Goto | K::Throw | K::ThrowExpression
        ) || it.kind().is_statement() && it.text().starts_with("await ")
    };
    looping.condition().is_none_or(|it| it.text() == "true")
        && may_yield_at(looping)
        && !looping.own_descendants().any(may_leave)
}

/// What has to hold for the pass to take this step.
fn cause<'a>(step: Step<'a>, looping: Node<'a>) -> Option<(Node<'a>, String)> {
    match step {
        Step::Branch(Guard { condition, holds, .. }) => {
            Some((condition, format!("`{}` is {holds}", excerpt(condition))))
        }
        Step::Loop(inner) if inner != looping => {
            inner.value().map(|source| (source, format!("`{}` is empty", excerpt(source))))
        }
        _ => None,
    }
}

fn yield_on_each_pass<'a>(idle: &IdlePasses<'_, 'a>, looping: Node<'a>) -> Option<Patch> {
    let is_skip = |it: Node<'a>| it.is(Kind::Continue) && it.loops().next() == Some(looping);
    let mut patch = Patch::new(Safety::Review, FIX_TITLE);
    for skip in looping.own_descendants().filter(|&it| is_skip(it)) {
        if idle.path_to(Step::Run(skip), |_| false).is_some() {
            let text = match skip.role() {
                Role::Item => format!("yield return null;{}continue;", separator(skip)),
                _ => "{ yield return null; continue; }".to_owned(),
            };
            patch = patch.replace(skip.span(), text);
        }
    }
    match idle.pass(|step| matches!(step, Step::Run(code) if is_skip(code))) {
        Some(_) => yield_at_end(patch, looping),
        None => Some(patch),
    }
}

fn yield_at_end(patch: Patch, looping: Node<'_>) -> Option<Patch> {
    let body = looping.body().filter(|_| may_yield_at(looping))?;
    let last = body.statements().last().filter(|_| body.is(Kind::Block));
    Some(match last {
        Some(last) => {
            patch.insert(last.span().end, format!("{}yield return null;", separator(last)))
        }
        None if body.is(Kind::Block) => patch.replace(body.span(), "{ yield return null; }"),
        None if body.is(Kind::Empty) => patch.replace(body.span(), " yield return null;"),
        None => patch.replace(body.span(), format!("{{ {} yield return null; }}", body.text())),
    })
}

/// What parts this statement from a new one beside it: a line, if it has one to itself.
fn separator(statement: Node<'_>) -> String {
    let (text, start) = (statement.script().text(), statement.span().start);
    let margin = format!("\n{}", indentation_at(text, start));
    if text[..start as usize].ends_with(&margin) { margin } else { " ".to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn coroutine(code: &str) -> String {
        format!(
            "bool on; int state; Transform target; List<int> items; void Tick() {{}}
            IEnumerator Run(float end) {{ yield return null; {code} }}"
        )
    }

    fn severity(code: &str) -> Severity {
        flagged(&RULE, &coroutine(code))[0].severity
    }

    #[test]
    fn a_loop_with_no_way_out_is_a_blocker() {
        assert_eq!(severity("[|while (true)|] { Tick(); }"), Severity::Blocker);
        assert_eq!(severity("[|for (;;)|] Tick();"), Severity::Blocker);
    }

    #[test]
    fn a_pass_that_changes_nothing_is_major() {
        for code in [
            "[|while (true)|] { if (on) { Tick(); yield return null; } }",
            "[|while (on)|] { if (Input.GetKey(KeyCode.A)) yield return null; }",
            "[|while (!on)|] { }",
            "[|while (Time.time < end)|] { Tick(); state++; }",
            "[|do|] { var gap = Vector3.Distance(target.position, Vector3.zero); if (gap < 1) yield return null; } while (true);",
        ] {
            assert_eq!(severity(code), Severity::Major, "{code}");
        }
        let code = "bool on; async void Watch() { [|while (true)|] { if (on) await Awaitable.NextFrameAsync(); } }";
        assert_eq!(flagged(&RULE, code)[0].severity, Severity::Major);
    }

    #[test]
    fn a_collection_that_may_be_empty_is_minor() {
        let code = "[|while (true)|] { foreach (var item in items) yield return null; }";
        assert_eq!(severity(code), Severity::Minor);
    }

    #[test]
    fn the_fix_yields_on_each_such_pass() {
        fixed(
            &RULE,
            Safety::Review,
            &coroutine("[|while (true)|] { if (!target) continue; if (on) yield return 1; }"),
            &coroutine(
                "while (true) { if (!target) { yield return null; continue; } \
                 if (on) yield return 1; yield return null; }",
            ),
        );
    }

    #[test]
    fn loops_that_yield_end_or_make_progress_are_clean() {
        for code in [
            "while (true) { if (on) break; if (!target) yield break; yield return null; }",
            "while (true) { if (on) yield return null; else throw new Exception(); }",
            "while (true) { Tick(); if (on) yield return null; }",
            "while (true) { if (++state % 10 == 0) yield return null; }",
            "while (true) { var roll = Random.value; if (roll < end) continue; yield return null; }",
            "while (true) { if (on) yield return 1; if (!on) yield return 2; }",
            "while (true) { switch (state) { case 0: yield return 1; break; } }",
            "while (true) { for (int i = 0; i < 3; i++) yield return null; }",
            "while (items.Count > 0) items.RemoveAt(0);",
            "while (target != null) target = target.parent;",
            "while (Time.realtimeSinceStartup < end) { }",
            "while (UnknownClock.Busy) { }",
            "var done = false; Action finish = () => done = true; while (!done) finish();",
            "for (float t = 0; t < end; t += Time.deltaTime) Tick();",
            "try { while (true) Tick(); } catch { }",
        ] {
            clean(&RULE, &coroutine(code));
        }
    }

    #[test]
    fn code_that_is_not_run_by_the_frame_is_clean() {
        clean(&RULE, "bool on; void Work() { while (true) { if (on) Work(); } }");
        clean(
            &RULE,
            "bool on; IEnumerable<int> All() { while (true) { if (on) yield return 1; } }",
        );
        clean(
            &RULE,
            "async void Work() { await Awaitable.BackgroundThreadAsync(); while (true) { } }",
        );
    }

    #[test]
    fn a_local_that_a_lambda_sets_may_change_at_any_time() {
        clean(
            &RULE,
            "IEnumerator Load() { bool isBusy = true;
            System.Threading.Tasks.Task.Run(() => isBusy = false);
            while (isBusy) {} yield break; }",
        );
    }
}
