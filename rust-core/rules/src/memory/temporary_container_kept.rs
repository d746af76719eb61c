use crate::prelude::*;
use linesman_analysis::Step;
use linesman_unity::{Timing, Traits};

pub(super) static RULE: Rule = Rule {
    id: "temporary-container-kept",
    title: "Temporary native container is kept too long",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Memory from `Allocator.Temp` is taken back at the end of the frame, and cannot be given to a job.
        Memory from `Allocator.TempJob` must be disposed within four frames. A container that lives
        longer needs `Allocator.Persistent`.",
    flagged_example: "
        Unity.Collections.NativeArray<int> cells;
        void Awake() { cells = new(64, Unity.Collections.Allocator.Temp); }
        void OnDestroy() { cells.Dispose(); }",
    clean_example: "
        Unity.Collections.NativeArray<int> cells;
        void Awake() { cells = new(64, Unity.Collections.Allocator.Persistent); }
        void OnDestroy() { cells.Dispose(); }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, argument: Argument<'a>) -> Option<Fault<'a>> {
    let Argument { value: allocator, owner: made, .. } = argument;
    let is_for_frame = cx.refers_to(allocator, "Unity.Collections.Allocator.Temp");
    if !is_for_frame && !cx.refers_to(allocator, "Unity.Collections.Allocator.TempJob")
        || !cx.type_of(made).derives_from("System.IDisposable")
    {
        return None;
    }
    let (variable, uses) = (made.assigned_to()?, cx.local_copies(made));
    let in_job = || uses.iter().copied().find(|&it| is_for_frame && is_given_to_job(cx, it));
    let (reason, place, better) = if let Some(used) = use_in_later_message(cx, made, variable) {
        ("is kept in a field for later frames", used, "Persistent")
    } else if let Some(used) = use_after_pause(cx, made, &uses, is_for_frame) {
        ("is used after frames have passed", used, "Persistent")
    } else {
        ("is given to a job", in_job()?, "TempJob")
    };
    let limit = if is_for_frame { "lasts one frame on one thread" } else { "lasts four frames" };
    let message = format!("`Allocator.{}` {limit}, but this container {reason}.", allocator.name());
    let fix = Patch::new(Safety::Review, format!("Use Allocator.{better}"))
        .replace(allocator.name_node()?.span(), better);
    let fault =
        Fault::new(allocator, message, format!("Use `Allocator.{better}`, and dispose it."));
    Some(fault.with_evidence(place, "It is used here.").with_fix(fix))
}

/// For a field that is filled as the object is set up, its use in `Update` or the like.
fn use_in_later_message<'a>(
    cx: &Context<'a>,
    made: Node<'a>,
    variable: Node<'a>,
) -> Option<Node<'a>> {
    let timing = |node: Node<'a>| Some(cx.message_of(node.function()?)?.timing);
    timing(made).filter(|&it| it == Timing::Setup)?;
    let uses = cx.references(cx.storage(variable)?);
    let is_disposal =
        |it: Node<'a>| it.parent().and_then(Node::invocation).is_some_and(|it| cx.releases(it));
    // One that is renewed or disposed in a frame's work may be short-lived after all.
    let is_renewed = uses.iter().any(|&it| {
        it.is_written() && it.function() != made.function()
            || is_disposal(it) && timing(it) != Some(Timing::Teardown)
    });
    uses.into_iter().find(|&it| !is_renewed && timing(it).is_some_and(|it| it != Timing::Setup))
}

fn use_after_pause<'a>(
    cx: &Context<'a>,
    made: Node<'a>,
    uses: &[Node<'a>],
    is_for_frame: bool,
) -> Option<Node<'a>> {
    let is_long = |pause: Node<'a>| {
        pause.descendants().any(|it| {
            cx.has_trait(it, Traits::WAITS_TIME)
                || it.is(Kind::New) && cx.type_of(it).is("UnityEngine.WaitForSeconds")
        })
    };
    let is_renewed = |step| step == Step::Run(made);
    let pause = cx
        .path_after(
            made,
            |it| it.is_pause() && (is_for_frame || it.node().is_some_and(is_long)),
            is_renewed,
        )?
        .end()?;
    cx.path_after(pause, |it| it.node().is_some_and(|it| uses.contains(&it)), is_renewed)?.end()
}

fn is_given_to_job<'a>(cx: &Context<'a>, container: Node<'a>) -> bool {
    let field = container.assigned_to().and_then(|it| cx.member(it));
    let schedules =
        |step: Step<'a>| step.node().is_some_and(|it| it.name().starts_with("Schedule"));
    field.is_some_and(|it| it.owner().interfaces().any(|it| it.name().starts_with("IJob")))
        && cx.path_after(container, schedules, |_| false).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!(
            "using System.Collections; using Unity.Collections; using Unity.Jobs; using UnityEngine;
            struct Sum : IJob {{ public NativeArray<int> data; public void Execute() {{ }} }}
            class Subject : MonoBehaviour {{ {code} }}"
        )
    }

    #[test]
    fn pauses_and_jobs_outlast_it() {
        for code in [
            "IEnumerator M() { var it = new NativeArray<int>(8, [|Allocator.Temp|]); yield return null; it[0] = 1; }",
            "IEnumerator M() { var it = new NativeArray<int>(8, [|Allocator.TempJob|]); yield return new WaitForSeconds(1); it.Dispose(); }",
            "void M() { var it = new NativeArray<int>(8, [|Allocator.Temp|]); new Sum { data = it }.Schedule(); }",
        ] {
            flagged(&RULE, &case(code));
        }
    }

    #[test]
    fn use_within_the_limit_is_clean() {
        for code in [
            "IEnumerator M() { var it = new NativeArray<int>(8, Allocator.Temp); it[0] = 1; yield return null; }",
            "IEnumerator M() { var it = new NativeArray<int>(8, Allocator.TempJob); yield return null; it.Dispose(); }",
            "NativeArray<int> it; void Update() { it = new(8, Allocator.TempJob); } void LateUpdate() { it.Dispose(); }",
            "void M() { new Sum { data = new NativeArray<int>(8, Allocator.Temp) }.Execute(); }",
        ] {
            clean(&RULE, &case(code));
        }
    }
}
