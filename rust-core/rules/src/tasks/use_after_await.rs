use linesman_analysis::{EdgeKind, Lifetime, Step, code_of, is_in_scene, is_on_self, is_singleton};
use linesman_unity::Traits;

use super::errors::is_caught;
use super::liveness::{advice, has_token, is_endless, may_notice_end, owner_of};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "use-after-await",
    title: "Object is used after an await without a check",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Unlike a coroutine, an async method goes on after its component is destroyed, its scene is
        unloaded or Play mode ends. The first use of the engine's members after the `await` then throws
        a `MissingReferenceException`.

        Scope: The finding is major if the method waits for a set time, and code destroys the
        component or unloads its scene. It is minor for a singleton, in a package, and for a shorter
        wait in a loop. A single wait for a frame or a load is not reported, nor is a component that
        lasts as long as the game.",
    flagged_example: "
        async void Start() { await Awaitable.WaitForSecondsAsync(2); transform.Translate(Vector3.up); }",
    clean_example: "
        async void Start()
        {
            await Awaitable.WaitForSecondsAsync(2, destroyCancellationToken);
            transform.Translate(Vector3.up);
        }",
    check: Check::Nodes(&[Kind::Method, Kind::LocalFunction, Kind::Lambda], check),
};

fn check<'a>(cx: &Context<'a>, function: Node<'a>) -> Option<Fault<'a>> {
    let class = owner_of(cx, function)?;
    let notices = |it: Node<'a>| may_notice_end(cx, it);
    let is_unwatched = |&pause: &Node<'a>| {
        !cx.leaves_main_thread(pause) && !pause.loops().any(is_endless) && !has_token(cx, pause)
    };
    let pauses =
        Vec::from_iter(code_of(function).filter(|it| it.is(Kind::Await)).filter(is_unwatched));
    let is_timed = |pause: Node<'a>| {
        let waits = |it| cx.has_trait(it, Traits::WAITS_TIME);
        cx.search_callees(pause.descendants(), EdgeKind::DIRECT, |_| true, waits).is_some()
    };
    let is_use =
        |step: Step<'a>| step.node().is_some_and(|it| needs_own_object(cx, it) && !is_caught(it));
    let is_long = |&pause: &Node<'a>| pause.loops().next().is_some() || is_timed(pause);
    let (pause, used) = pauses.iter().copied().filter(is_long).find_map(|pause| {
        // What follows another wait of the kind is found from that one.
        let is_next = |it: Node<'a>| {
            pauses.binary_search_by_key(&it.id(), |own| own.id()).is_ok()
                && is_timed(it) >= is_timed(pause)
        };
        let is_safe = |step: Step<'a>| step.node().is_some_and(|it| notices(it) || is_next(it));
        Some((pause, cx.path_after(pause, is_use, is_safe)?.end()?))
    })?;
    let around = used.self_and_ancestors().take_while(|it| !it.contains(pause));
    let used = around.filter(|&it| needs_own_object(cx, it)).last().unwrap_or(used);
    let lifetime = cx.lifetime(class);
    let is_serious = match lifetime {
        Lifetime::Lasting => return None,
        // Such a class destroys its duplicates, before they start anything.
        _ if cx.survives_scenes(class) => return None,
        Lifetime::Unknown => false,
        Lifetime::Destroyed(_) | Lifetime::Unloaded(_) => is_timed(pause) && !is_singleton(class),
    };
    let message = format!(
        "`{}` throws if this `{}` was destroyed during the `await` before it.",
        excerpt(used),
        class.name()
    );
    let fault = Fault::new(used, message, advice(cx))
        .with_evidence(pause, "The object may be destroyed while this waits.")
        .with_lifetime(lifetime);
    Some(if is_serious { fault } else { fault.lowered_to(Severity::Minor) })
}

/// Whether this uses the engine's half of the component, or of a scene object in one of its fields.
fn needs_own_object<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_own_field = |it: Node<'a>| {
        is_on_self(it)
            && cx.member(it).is_some_and(|it| !it.is_static())
            && is_in_scene(&cx.type_of(it))
    };
    let is_initialized =
        node.parent().and_then(Node::parent).is_some_and(|it| it.is(Kind::Initializer));
    cx.used_member(node).is_some_and(|it| cx.needs_live_object(it))
        && !is_initialized
        && (is_on_self(node) || node.receiver().is_some_and(is_own_field))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!(
            "using System.Threading; using System.Threading.Tasks; using UnityEngine;
            class Subject : MonoBehaviour {{ public Light lamp; bool closed; {code}
                void OnMouseDown() {{ Destroy(gameObject); }} }}"
        )
    }

    #[test]
    fn the_first_use_is_reported() {
        for code in [
            "async void M() { await Task.Delay(9); [|lamp.enabled|] = true; lamp.range = 1; }",
            "async void M() { await Task.Delay(9); [|gameObject.SetActive(false)|]; }",
            "async Task M() { for (int i = 0; i < 9; i++) { print([|name|]); await Task.Yield(); } }",
        ] {
            flagged(&RULE, &case(code));
        }
    }

    #[test]
    fn a_major_finding_shows_what_ends_the_component() {
        let wait =
            "async void Start() { await Awaitable.WaitForSecondsAsync(2); [|enabled|] = true; }";
        let found = flagged(&RULE, &case(wait));
        assert_eq!(found[0].severity, Severity::Major);
        assert!(found[0].evidence.iter().any(|it| it.note == "`Destroy(gameObject)` destroys it."));
        assert_eq!(flagged(&RULE, wait)[0].severity, Severity::Minor);
    }

    #[test]
    fn a_wait_of_one_frame_is_clean() {
        clean(&RULE, &case("async void M() { await Task.Yield(); lamp.enabled = true; }"));
    }

    #[test]
    fn a_base_class_can_keep_the_component() {
        let code = "using System.Threading.Tasks; using UnityEngine;
            class Part : MonoBehaviour { GameObject own; protected GameObject Own => own;
                protected virtual void Awake() { own = gameObject; } }
            class Kept : Part { protected override void Awake() { base.Awake(); DontDestroyOnLoad(Own); } }
            class Subject : Kept { async void Start() { await Task.Delay(9); enabled = true; } }";
        clean(&RULE, code);
    }

    #[test]
    fn an_optional_token_protects_only_if_it_is_given() {
        let wait = "Task Wait(CancellationToken stop = default) => Task.Delay(9, stop);";
        let caller = |token| {
            format!("{wait} async void Start() {{ await Wait({token}); [|lamp.enabled|] = true; }}")
        };
        assert_eq!(flagged(&RULE, &case(&caller("")))[0].severity, Severity::Major);
        flagged(&RULE, &case(&caller("CancellationToken.None")));
        clean(&RULE, &case(&caller("destroyCancellationToken")));
        let own = |token| {
            format!("async Task M(CancellationToken stop = default) {{ await Task.Delay(9, stop); [|lamp.enabled|] = true; }}
                void Start() {{ _ = M({token}); }}")
        };
        flagged(&RULE, &case(&own("")));
        clean(&RULE, &case(&own("destroyCancellationToken")));
    }

    #[test]
    fn a_method_that_notices_the_end_is_clean() {
        for code in [
            "async void M(CancellationToken stop) { await Task.Delay(9, stop); lamp.enabled = true; }",
            "async void M() { await Task.Delay(9); if (this == null) return; lamp.enabled = true; }",
            "async void M() { await Task.Delay(9); if (lamp) lamp.enabled = true; }",
            "async void M() { await Task.Delay(9); if (closed) return; lamp.enabled = true; }",
            "async void M() { lamp.enabled = true; await Task.Delay(9); closed = true; }",
            "async void Awake() { DontDestroyOnLoad(gameObject); await Task.Delay(9); lamp.enabled = true; }",
        ] {
            clean(&RULE, &case(code));
        }
    }
}
