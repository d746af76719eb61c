use super::static_field::kept_in_static_field;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "wait-created-each-time",
    title: "Constant wait created each time",
    category: Category::Performance,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0038"],
    fix: Some(Safety::Review),
    explanation: "
        `yield return new WaitForSeconds(1)` allocates a small object each time that it runs. A wait
        of constant length can be made once and kept. It matters only in coroutines that run very
        often.

        A `WaitForSecondsRealtime` remembers when it is due, so two coroutines must not share one,
        and it has no automatic fix.",
    flagged_example: "
        IEnumerator Blink()
        {
            while (true) yield return new WaitForSeconds(0.5f);
        }",
    clean_example: "
        static readonly WaitForSeconds Pause = new WaitForSeconds(0.5f);
        IEnumerator Blink()
        {
            while (true) yield return Pause;
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, statement: YieldReturn<'a>) -> Option<Fault<'a>> {
    let wait = statement.value.view::<New>()?.node;
    let (length, ty) = (wait.argument(0)?, cx.type_of(wait));
    let seconds = cx.constant(length)?.as_number()?;
    let is_stateless = ty.is("UnityEngine.WaitForSeconds");
    if !is_stateless && !ty.is("UnityEngine.WaitForSecondsRealtime") {
        return None;
    }
    let message = format!("`{}` allocates the same wait each time.", excerpt(wait));
    let fault = Fault::new(wait, message, "Make it once and keep it.");
    // A named constant may be a local one, which a field cannot see.
    if !is_stateless || !length.kind().is_literal() {
        return Some(fault);
    }
    let name = format!("Wait{}Ms", (seconds * 1000.0).round());
    Some(fault.with_fix(kept_in_static_field(
        cx,
        wait,
        &name,
        wait.written_type()?.text(),
        wait.text(),
    )))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn equal_waits_share_one_field() {
        let code =
            |wait| format!("IEnumerator M() {{ yield return {wait}; yield return {wait}; }}");
        let field = "private static readonly WaitForSeconds Wait1500Ms = new WaitForSeconds(1.5f);";
        fixed(
            &RULE,
            Safety::Review,
            &code("[|new WaitForSeconds(1.5f)|]"),
            &format!("{field}\n{}", code("Wait1500Ms")),
        );
    }

    #[test]
    fn a_wait_with_state_is_not_shared_and_a_varying_one_not_reported() {
        let found =
            flagged(&RULE, "IEnumerator M() { yield return [|new WaitForSecondsRealtime(1)|]; }");
        assert_eq!(found[0].fix, None);
        clean(&RULE, "IEnumerator M(float time) { yield return new WaitForSeconds(time); }");
    }
}
