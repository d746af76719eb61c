use linesman_csharp::Modifiers;

use super::loops::{counters, goes_on_after};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "captured-loop-variable",
    title: "A stored lambda captures the counter of a for loop",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        All passes of a `for` loop share one counter. A lambda that is kept for later, such as a
        button's listener, reads it when it runs, and by then it holds its last value. So every
        button acts like one past the last.

        A lambda that runs within its own pass, as LINQ's and `List.Find`'s do, is not reported.",
    flagged_example: "
        void Wire(List<Action> actions)
        {
            for (int i = 0; i < 3; i++) actions.Add(() => print(i));
        }",
    clean_example: "
        void Wire(List<Action> actions)
        {
            for (int i = 0; i < 3; i++)
            {
                int slot = i;
                actions.Add(() => print(slot));
            }
        }",
    check: Check::Nodes(&[Kind::Lambda], check),
};

/// How the names of methods that keep a callback begin, where there is no source to read.
const KEEPERS: [&str; 14] = [
    "Add",
    "Insert",
    "Enqueue",
    "Push",
    "Register",
    "Subscribe",
    "OnComplete",
    "AppendCallback",
    "ContinueWith",
    "QueueUserWorkItem",
    "StartNew",
    "BeginInvoke",
    "DelayedCall",
    "AppendAction",
];
const MAX_HANDOVERS: usize = 3;

fn check<'a>(cx: &Context<'a>, lambda: Node<'a>) -> Option<Fault<'a>> {
    let (repeat, used) = lambda.parent()?.loops().find_map(|repeat| {
        let mut uses = counters(repeat).flat_map(|counter| {
            let is_stepped = repeat
                .children_in(Role::Update)
                .any(|it| cx.names_in(it, counter.name()).any(Node::is_written));
            let names = cx.names_in(lambda, counter.name());
            names.filter(move |&it| is_stepped && cx.symbol(it) == Symbol::Local(counter))
        });
        Some((repeat, uses.next()?))
    })?;
    let waits = repeat.body()?.own_descendants().any(|it| {
        matches!(it.kind(), Kind::Yield | Kind::Await) || matches!(it.name(), "Wait" | "Join")
    });
    if waits || !is_kept(cx, lambda, MAX_HANDOVERS) || !goes_on_after(repeat, lambda) {
        return None;
    }
    let name = used.name();
    let message = format!(
        "This lambda runs after the loop has moved on, and then sees the last value of `{name}`."
    );
    Some(Fault::new(
        used,
        message,
        format!("Copy `{name}` to a local inside the loop, and use the copy."),
    ))
}

/// Whether a delegate is put where it outlives the current pass or call.
fn is_kept<'a>(cx: &Context<'a>, value: Node<'a>, handovers: usize) -> bool {
    let (Some(parent), Some(handovers)) = (value.parent(), handovers.checked_sub(1)) else {
        return false;
    };
    let any_use_keeps =
        |local| cx.local_uses(local).into_iter().any(|it| is_kept(cx, it, handovers));
    match parent.kind() {
        Kind::Assignment if value.role() == Role::Right => {
            parent.left().is_some_and(|it| !matches!(cx.symbol(it), Symbol::Local(_)))
        }
        Kind::Declarator => any_use_keeps(parent),
        Kind::Cast | Kind::Conditional => is_kept(cx, parent, handovers + 1),
        Kind::Argument => {
            let Some(call) = parent.parent() else { return false };
            let resolved = cx.call(call);
            let source = resolved.as_ref().and_then(|it| {
                let name = it.parameter_name(parent)?;
                let function = it.method()?.function()?;
                Some((function, function.parameters().find(|it| it.name() == name)?))
            });
            match source {
                Some((function, parameter)) => {
                    let is_deferred = function.is_iterator()
                        && cx.type_of(call).is("System.Collections.IEnumerator")
                        || function.modifiers().contains(Modifiers::ASYNC);
                    is_deferred
                        || any_use_keeps(parameter)
                        || cx.local_uses(parameter).into_iter().any(|it| {
                            it.function()
                                .is_some_and(|it| it.is(Kind::Lambda) && is_kept(cx, it, handovers))
                        })
                }
                None if call.is(Kind::New) => {
                    let ty = cx.type_of(call);
                    ty.is("System.Threading.Thread")
                        || ty.derives_from("UnityEngine.UIElements.VisualElement")
                        || ty.is_kind(linesman_csharp::TypeKind::Delegate)
                            && is_kept(cx, call, handovers + 1)
                }
                None => {
                    call.name() != "AddOrUpdate"
                        && KEEPERS.iter().any(|start| call.name().starts_with(start))
                        || cx.refers_to(call, "System.Threading.Tasks.Task.Run")
                }
            }
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn lambdas_that_outlive_their_pass() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "for (int k = 0; k < n; k++) GetComponent<UnityEngine.UI.Button>().onClick.AddListener(() => print([|k|] + k));",
                "for (int k = 0; k < n; k++) Application.quitting += delegate { print([|k|]); };",
                "var later = new Action[n]; for (int k = 0; k < n; k++) { Action act = () => print([|k|]); later[k] = act; }",
            ],
        );
        flagged(
            &RULE,
            "Action done; void Then(Action act) { done += act; } void M() { for (int k = 0; k < 3; k++) Then(() => print([|k|])); }",
        );
    }

    #[test]
    fn lambdas_that_run_at_once() {
        each_clean(
            &RULE,
            &[
                "for (int k = 0; k < n; k++) all.AddRange(row.Where(x => x == k));",
                "for (int k = 0; k < n; k++) { Action act = () => print(k); act(); }",
                "for (int k = 0; k < n; k++) if (a) { Application.quitting += () => print(k); break; }",
                "foreach (int k in all) Application.quitting += () => print(k);",
            ],
        );
        clean(
            &RULE,
            "void AddNow(Action act) => act(); void M() { for (int k = 0; k < 3; k++) AddNow(() => print(k)); }",
        );
    }
}
