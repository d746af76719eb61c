use linesman_analysis::{EdgeKind, code_of};
use linesman_csharp::Guard;
use linesman_unity::Traits;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "engine-call-off-main-thread",
    title: "Engine is called off the main thread",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Nearly all of Unity's API works only on the main thread. In `Task.Run`, a thread or a timer, and
        after `ConfigureAwait(false)` or a switch to the background, it throws a `UnityException`, which
        often no one sees. Maths, `Debug.Log` and plain data are safe on any thread.",
    flagged_example: "
        void Save() { System.Threading.Tasks.Task.Run(() => Debug.Log(transform.position)); }",
    clean_example: "
        void Save()
        {
            var position = transform.position;
            System.Threading.Tasks.Task.Run(() => Debug.Log(position));
        }",
    check: Check::Nodes(&[Kind::Lambda, Kind::Argument, Kind::Assignment, Kind::Await], check),
};

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let (start, code) = if node.is(Kind::Await) {
        let function = node.function().filter(|_| cx.leaves_main_thread(node))?;
        let after = code_of(function).filter(|&it| cx.always_before(node, it));
        (node, Vec::from_iter(after))
    } else {
        let work = node.value().or(node.right()).filter(|it| !it.is(Kind::Lambda));
        let work = if node.is(Kind::Lambda) { node } else { work? };
        let edge =
            is_handed_to_worker(cx, work).then(|| cx.calls_at(work, EdgeKind::THREAD))?.pop()?;
        (edge.raise?, Vec::from_iter(code_of(edge.callee)))
    };
    let work = code.first()?.function();
    // Any other `await` may be the one that returns to the main thread.
    let has_returned = |site| cx.pause_before(site).is_some_and(|it| !cx.leaves_main_thread(it));
    // Shared code has branches that only the main thread takes, such as the first use of a cache.
    let is_open = |site: Node<'a>| {
        let is_passed = |guard: &Guard<'a>| match guard.null_test() {
            _ if site.function() == work => !asks_for_thread(cx, guard.condition),
            test => test.is_some_and(|it| !it.is_null),
        };
        !has_returned(site) && cx.guards(site).iter().all(is_passed)
    };
    let path = cx.search_callees(code, EdgeKind::CERTAIN, is_open, |it| is_refused(cx, it))?;
    let message = format!(
        "`{}` works only on the main thread, and this runs it on another.",
        excerpt(path.end)
    );
    let suggestion =
        "Read what is needed beforehand, and apply the result back on the main thread.";
    let start =
        start.parent().filter(|it| it.is(Kind::Assignment) && start.is_written()).unwrap_or(start);
    let here = if start.file() == node.file() { start } else { node };
    let fault = if path.start().file() == node.file() {
        Fault::along(&path, message, suggestion)
    } else {
        let fault = Fault::new(here, message, suggestion).with_calls(&path);
        fault.with_evidence(path.end, "The engine is called here.")
    };
    Some(fault.with_evidence(start, "The main thread is left here."))
}

/// Spares resolving every argument of a project. Work that is not a lambda is taken only where the
/// statement itself starts a thread.
fn is_handed_to_worker<'a>(cx: &Context<'a>, work: Node<'a>) -> bool {
    let mut users =
        work.ancestors().take_while(|it| !it.kind().is_statement() && !it.is_function());
    work.is(Kind::Lambda)
        || users.any(|it| cx.has_trait(it.left().unwrap_or(it), Traits::RUNS_ON_WORKER))
}

fn is_refused<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    cx.used_member(node).is_some_and(|member| {
        // Setting a widget's value marks it for redrawing, through the engine.
        let owner = member.owner();
        let is_widget = matches!(owner.namespace(), "UnityEngine.UI" | "TMPro")
            && owner.derives_from("UnityEngine.Component");
        cx.needs_main_thread(member) || is_widget && node.is_written()
    })
}

/// Whether a condition depends on which thread is running.
fn asks_for_thread<'a>(cx: &Context<'a>, condition: Node<'a>) -> bool {
    let members = [
        "System.Threading.Thread.CurrentThread",
        "System.Threading.SynchronizationContext.Current",
        "System.Environment.CurrentManagedThreadId",
    ];
    let asks = |node| members.iter().any(|member| cx.refers_to(node, member));
    cx.search_callees(condition.descendants(), EdgeKind::DIRECT, |_| true, asks).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!(
            "using System; using System.Threading; using System.Threading.Tasks; using UnityEngine;
            class Subject : MonoBehaviour {{ {code} }}"
        )
    }

    #[test]
    fn each_way_off_the_main_thread_is_followed() {
        for code in [
            "void M() { new Thread(new ThreadStart(Work)).Start(); } void Work() { Step(); } void Step() { print([|Time.time|]); }",
            "void M(System.Timers.Timer timer) { timer.Elapsed += (_, e) => [|Destroy(this)|]; }",
            "void M() { Task.Run(A); } void A() => B(); void B() => C(); void C() => D(); void D() => E(); void E() => print([|name|]);",
            "void M() { Later(() => print([|name|])); } void Later(Action work) { Task.Factory.StartNew(work); }",
            "void M() { UnknownStore.Read().ContinueWith(read => { if (!read.IsFaulted) print([|name|]); }); }",
            "void M(Task task) { task.ContinueWith(_ => [|PlayerPrefs.Save()|]); }",
            "async void M() { await Task.Delay(9).ConfigureAwait(false); print([|name|]); }",
            "async void M() { await Awaitable.BackgroundThreadAsync(); [|new GameObject()|]; }",
        ] {
            flagged(&RULE, &case(code));
        }
    }

    #[test]
    fn safe_members_and_posted_work_are_clean() {
        for code in [
            "void M() { Task.Run(() => Debug.Log(Mathf.Sqrt(Vector3.up.y))); }",
            "void M(SynchronizationContext main) { Task.Run(() => main.Post(_ => print(name), null)); }",
            "Thread main; bool IsHome => Thread.CurrentThread == main; void M() { Task.Run(() => { if (IsHome) print(name); }); }",
            "async void M() { await Task.Run(() => 1); print(name); }",
            "async void M() { await Awaitable.BackgroundThreadAsync(); await Awaitable.MainThreadAsync(); print(name); }",
            "void M(Task task) { task.ContinueWith(_ => print(name), TaskScheduler.FromCurrentSynchronizationContext()); }",
        ] {
            clean(&RULE, &case(code));
        }
    }
}
