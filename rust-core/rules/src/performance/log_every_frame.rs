use linesman_unity::Traits;

use crate::call_evidence::how_often;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "log-every-frame",
    title: "Log message on every frame",
    category: Category::Performance,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `Debug.Log` also runs in a release player. Each call builds its text, by default takes a
        stack trace, and writes to the log file. On every frame that costs time, fills the disk and
        buries the messages that matter.

        Scope: A call behind any condition, in `#if UNITY_EDITOR` or `DEVELOPMENT_BUILD`, or in a
        `[Conditional]` method is not reported. A bare value that an update method logs after an
        early `return` is minor.",
    flagged_example: "
        void Update() { Debug.Log(transform.position); }",
    clean_example: "
        void Update()
        {
        #if UNITY_EDITOR
            Debug.Log(transform.position);
        #endif
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, Invocation { node: call, .. }: Invocation<'a>) -> Option<Fault<'a>> {
    if !cx.has_trait(call, Traits::LOGS) {
        return None;
    }
    // The call of a warning counts as rare in itself, so the question is about its statement.
    let statement = call.parent().filter(|it| it.is(Kind::ExpressionStatement));
    let trace = || {
        let statement = statement.filter(|&it| is_trace(cx, it))?;
        cx.per_frame(statement).filter(|it| it.calls.is_empty())
    };
    let chain = cx.every_frame(statement.unwrap_or(call)).or_else(trace)?;
    let message = format!(
        "`{}` writes to the log {}, in release players too.",
        excerpt(call),
        how_often(&chain)
    );
    let suggestion = "Remove it, or log only when the value changes.";
    Some(Fault::new(call, message, suggestion).with_cost_chain(&chain))
}

/// A bare number that is logged at the top level of a method was put there to watch it change.
fn is_trace<'a>(cx: &Context<'a>, statement: Node<'a>) -> bool {
    let logged = statement.value().and_then(|call| call.argument(0));
    statement.parent() == statement.function().and_then(Node::body)
        && logged.is_some_and(|it| cx.type_of(it).is_value_type() && cx.constant(it).is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn every_form_of_logging_is_found_through_calls() {
        flagged(
            &RULE,
            r#"void Update() { [|print(1)|]; Report(); } void Report() { [|Debug.LogWarning("Slow")|]; }"#,
        );
        flagged(&RULE, r#"void FixedUpdate() => [|Debug.LogFormat("{0}", 1)|];"#);
    }

    #[test]
    fn a_number_that_is_traced_past_an_early_return_is_minor() {
        let code = "public float left; void Update() { if (left < 1) return; [|print(left)|]; }";
        assert_eq!(flagged(&RULE, code)[0].severity, Severity::Minor);
        clean(&RULE, r#"public float left; void Update() { if (left < 1) return; print("Hit"); }"#);
    }

    #[test]
    fn guarded_logging_is_left_alone() {
        clean(&RULE, "bool verbose; void Update() { if (verbose) Debug.Log(1); }");
        clean(
            &RULE,
            "void Update() { try { Mathf.Log(2); } catch (Exception e) { Debug.LogError(e); } }",
        );
        clean(&RULE, "void Update() {\n#if DEVELOPMENT_BUILD\nDebug.Log(1);\n#endif\n}");
        clean(
            &RULE,
            r#"void Update() { Trace(); } [System.Diagnostics.Conditional("TRACE")] void Trace() { Debug.Log(1); }"#,
        );
    }

    #[test]
    fn the_text_of_the_message_is_no_second_finding() {
        clean(
            crate::find("garbage-every-frame").unwrap(),
            r#"void Update() { Debug.Log("At " + Time.time); }"#,
        );
    }

    #[test]
    fn the_name_of_the_class_changes_nothing() {
        let code = "class DrawTest2 : MonoBehaviour { void Update() { [|Debug.Log(name)|]; } }";
        assert_eq!(flagged(&RULE, code)[0].severity, Severity::Major);
    }
}
