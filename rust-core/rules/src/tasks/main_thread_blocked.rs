use linesman_analysis::code_of;
use linesman_csharp::Modifiers;
use linesman_unity::Timing;

use super::errors::is_task;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "main-thread-blocked",
    title: "Main thread is blocked",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `Thread.Sleep`, an empty loop on `isDone`, and `Wait` or `Result` on an unfinished task stop
        the main thread, and the game with it.
        If the task is an async method that has to come back to the main thread, each waits for
        the other and the game freezes for good.

        Scope: The finding is minor when the wait will end and is not part of a frame's work.",
    flagged_example: "
        void Start() { Load().Wait(); }
        async System.Threading.Tasks.Task Load() { await System.Threading.Tasks.Task.Delay(100); }",
    clean_example: "
        async void Start() { await Load(); }
        async System.Threading.Tasks.Task Load() { await System.Threading.Tasks.Task.Delay(100); }",
    check: on!(check),
};

fn check<'a>(
    cx: &Context<'a>,
    MemberAccess { node: access, receiver, .. }: MemberAccess<'a>,
) -> Option<Fault<'a>> {
    let task = match access.name() {
        "Sleep" if cx.refers_to(access, "System.Threading.Thread.Sleep") => None,
        "isDone" | "IsDone" | "IsCompleted" if is_spun_on(access) => None,
        "Wait" if access.invocation()?.arguments().next().is_none() => {
            Some(unfinished_task(cx, receiver)?)
        }
        "Result" => Some(unfinished_task(cx, receiver)?),
        "GetResult" => Some(unfinished_task(
            cx,
            Some(receiver).filter(|it| it.name() == "GetAwaiter")?.receiver()?,
        )?),
        _ => return None,
    };
    if !cx.is_game_code(access) {
        return None;
    }
    let path = cx.on_main_thread(access)?;
    let origin = path.origin();
    let whole = access.invocation().unwrap_or(access);
    let evidence = format!("`{}` runs on the main thread.", origin.name());
    if let Some(pause) = task.and_then(|it| resumption(cx, it)) {
        let message = format!(
            "`{}` blocks the main thread, which the task needs in order to finish: the game can freeze for good.",
            excerpt(whole)
        );
        let fault = Fault::new(whole, message, "Await the task.")
            .with_evidence(origin, evidence)
            .with_calls(&path);
        return Some(fault.with_evidence(pause, "This goes on only when the main thread is free."));
    }
    let timing = cx.message_of(origin).map(|it| it.timing);
    // Shutting down has to wait, and a method that is not async may have finished already.
    if timing == Some(Timing::Teardown)
        || task.is_some_and(|it| it.name() == "FromResult" || cx.callee(it).is_some())
    {
        return None;
    }
    let message = format!(
        "`{}` stops the main thread, and the game with it, until it is done.",
        excerpt(whole)
    );
    let fault = Fault::new(whole, message, "Wait with `await`, or with `yield` in a coroutine.")
        .with_evidence(origin, evidence)
        .with_calls(&path);
    Some(if cx.every_frame(whole).is_some() { fault } else { fault.lowered_to(Severity::Minor) })
}

/// For `while (!work.isDone) { }`.
fn is_spun_on(flag: Node<'_>) -> bool {
    let test =
        flag.parent().filter(|it| it.operator() == Operator::Not && it.role() == Role::Condition);
    let body = test.and_then(Node::parent).filter(|it| it.is(Kind::While)).and_then(Node::body);
    body.is_some_and(|it| {
        it.is(Kind::Empty) || it.is(Kind::Block) && it.statements().next().is_none()
    })
}

/// The call that made this task, if nothing can have waited for it since.
fn unfinished_task<'a>(cx: &Context<'a>, task: Node<'a>) -> Option<Node<'a>> {
    if !is_task(&cx.type_of(task)) {
        return None;
    }
    let call = match cx.symbol(task) {
        Symbol::Local(local)
            if task.is(Kind::Name) && cx.local_uses(local).first() == Some(&task) =>
        {
            local.value()?
        }
        _ => task,
    };
    call.is(Kind::Invocation).then_some(call)
}

/// The `await` after which the called method needs the thread that called it.
fn resumption<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let function = cx.callee(call).filter(|it| it.modifiers().contains(Modifiers::ASYNC))?;
    code_of(function).find(|it| it.is(Kind::Await)).filter(|&it| !cx.leaves_main_thread(it))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!(
            "using System.Collections; using System.Threading; using System.Threading.Tasks; using UnityEngine;
            class Subject : MonoBehaviour {{ async Task<int> Load() {{ await Task.Yield(); return 1; }} {code} }}"
        )
    }

    #[test]
    fn each_way_of_blocking_is_found() {
        for code in [
            "void Start() { var load = Resources.LoadAsync(name); while (![|load.isDone|]) { } }",
            "void Update() { [|Thread.Sleep(9)|]; }",
            "void Start() { Read(); } int Read() { var task = Load(); return [|task.Result|]; }",
            "void OnDestroy() { [|Load().GetAwaiter().GetResult()|]; }",
        ] {
            flagged(&RULE, &case(code));
        }
    }

    #[test]
    fn finished_tasks_and_workers_are_clean() {
        for code in [
            "IEnumerator Start() { var task = Load(); while (!task.IsCompleted) yield return null; print(task.Result); }",
            "void Start() { Task.Run(() => Thread.Sleep(9)); new Thread(Work).Start(); } void Work() { Load().Wait(); }",
            "async void Start() { await Awaitable.BackgroundThreadAsync(); Thread.Sleep(9); }",
            "void Start() { Load().ContinueWith(done => print(done.Result)); }",
        ] {
            clean(&RULE, &case(code));
        }
    }
}
