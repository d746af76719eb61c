use linesman_analysis::Step;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "awaitable-awaited-twice",
    title: "Awaitable is awaited twice",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Unity pools `Awaitable` objects, and takes one back as soon as it has been awaited. A second
        `await` on it may throw, never end, or wait for some unrelated work.",
    flagged_example: "
        async void Start() { var frame = Awaitable.NextFrameAsync(); await frame; await frame; }",
    clean_example: "
        async void Start() { await Awaitable.NextFrameAsync(); await Awaitable.NextFrameAsync(); }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, first: Await<'a>) -> Option<Fault<'a>> {
    let variable = Some(first.operand)
        .filter(|&it| it.is(Kind::Name) && cx.type_of(it).is("UnityEngine.Awaitable"))?;
    let place = cx.place(variable).filter(|_| cx.callee(variable).is_none())?;
    let is_again = |step: Step<'a>| {
        step.node().and_then(Node::view::<Await<'a>>).is_some_and(|it| cx.is_at(it.operand, &place))
    };
    let is_renewed = |step| matches!(step, Step::Write(target) if cx.overwrites(target, &place));
    let second = cx.path_after(first.node, is_again, is_renewed)?.end()?;
    let message =
        format!("`{}` was awaited before, and has gone back to Unity's pool.", variable.name());
    let fault = Fault::new(
        second,
        message,
        "Call the method again, or keep the result of the first `await`.",
    );
    Some(fault.with_evidence(first, "It is first awaited here."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_loop_awaits_it_again() {
        let code = "async void M(Awaitable it) { for (int i = 0; i < 2; i++) [|await it|]; }";
        flagged(&RULE, code);
    }

    #[test]
    fn a_new_one_or_another_branch_is_clean() {
        for code in [
            "async void M(Awaitable it) { await it; it = Awaitable.NextFrameAsync(); await it; }",
            "async void M(Awaitable it, bool b) { if (b) await it; else await it; }",
            "async void M(Awaitable[] all) { foreach (var it in all) await it; }",
            "async void M(System.Threading.Tasks.Task it) { await it; await it; }",
        ] {
            clean(&RULE, code);
        }
    }
}
