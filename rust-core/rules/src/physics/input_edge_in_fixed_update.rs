use linesman_unity::{Timing, Traits};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "input-edge-in-fixed-update",
    title: "Button press read in a physics step",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `Input.GetKeyDown`, `GetButtonUp` and the like are true for one frame. A frame may have no
        physics step, or several, so `FixedUpdate` and `OnTriggerStay` miss some presses and see
        others twice.

        Read the press in `Update`, keep it in a field, and use it up in the next step. Held states
        such as `GetKey` and `GetAxis` are fine anywhere.

        Scope: The Input System's `wasPressedThisFrame`, `triggered` and the like are reported too,
        unless it is set to update with physics or by hand.",
    flagged_example: r#"
        Rigidbody body;
        void FixedUpdate()
        {
            if (Input.GetButtonDown("Jump")) body.AddForce(Vector3.up, ForceMode.Impulse);
        }"#,
    clean_example: r#"
        Rigidbody body;
        bool jump;
        void Update() { jump |= Input.GetButtonDown("Jump"); }
        void FixedUpdate()
        {
            if (jump) body.AddForce(Vector3.up, ForceMode.Impulse);
            jump = false;
        }"#,
    check: on!(check_call, check_property),
};

fn check_call<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    check(cx, call.node)
}

fn check_property<'a>(cx: &Context<'a>, read: MemberAccess<'a>) -> Option<Fault<'a>> {
    check(cx, read.node)
}

fn check<'a>(cx: &Context<'a>, read: Node<'a>) -> Option<Fault<'a>> {
    let edge = cx.has_trait(read, Traits::INPUT_EDGE).then(|| cx.used_member(read))??;
    let is_legacy = edge.owner().is("UnityEngine.Input");
    if !is_legacy && !edge.owner().namespace().starts_with("UnityEngine.InputSystem") {
        return None;
    }
    let chain = cx.runs_from(read, Timing::PhysicsStep)?;
    // Code that both run is usually told which of them it serves.
    if cx.runs_from(read, Timing::Frame).is_some() {
        return None;
    }
    let may_follow_physics = || {
        cx.assets().updates_input_each_frame() != Some(true)
            || cx.mentions("updateMode").any(|it| {
                it.is_written()
                    && cx.refers_to(it, "UnityEngine.InputSystem.InputSettings.updateMode")
            })
    };
    if !is_legacy && may_follow_physics() {
        return None;
    }
    let message = format!(
        "`{}` is true for one frame only, so a physics step can miss it or see it twice.",
        excerpt(read)
    );
    let suggestion = "Read it in `Update`, and keep it in a field until the next step uses it.";
    Some(Fault::new(read, message, suggestion).with_chain(&chain))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_read_is_found_behind_calls_and_guards() {
        flagged(
            &RULE,
            "bool grounded; bool Fired => [|Input.GetMouseButtonUp(0)|];
            void FixedUpdate() { if (grounded) Act(); }
            void Act() { if (Fired || [|Input.anyKeyDown|]) grounded = false; }
            void OnTriggerStay(Collider other) { if ([|Input.GetKeyDown(KeyCode.E)|]) print(other); }",
        );
    }

    #[test]
    fn the_input_system_counts_unless_it_updates_with_physics() {
        let case = |mode: u8, members: &str| {
            format!(
                "//- ProjectSettings/EditorBuildSettings.asset
                EditorBuildSettings:
                  m_configObjects:
                    com.unity.input.settings: <Assets/Input.asset>
                //- Assets/Input.asset
                InputSettings.cs:
                  m_UpdateMode: {mode}
                //- Assets/Subject.cs
                UnityEngine.InputSystem.InputAction jump; {members}
                void FixedUpdate() {{ print([|jump.WasPressedThisFrame()|]); }}"
            )
        };
        flagged(&RULE, &case(1, ""));
        clean(&RULE, &case(2, ""));
        let by_code = "void Awake() { UnityEngine.InputSystem.InputSystem.settings.updateMode++; }";
        clean(&RULE, &case(1, by_code));
    }

    #[test]
    fn held_states_and_frame_code_are_left_alone() {
        clean(&RULE, r#"void FixedUpdate() { print(Input.GetKey("a") || Input.GetButton("b")); }"#);
        clean(
            &RULE,
            r#"bool physics; void Read() { print(Input.GetKeyDown("a")); }
            void Update() { if (!physics) Read(); } void FixedUpdate() { if (physics) Read(); }"#,
        );
        clean(
            &RULE,
            r#"void FixedUpdate() { StartCoroutine(Wait()); }
            IEnumerator Wait() { while (!Input.GetKeyDown("a")) yield return null; }"#,
        );
        clean(
            &RULE,
            "static class Input { public static bool GetKeyDown(int key) => true; }
            class A : MonoBehaviour { void FixedUpdate() { Input.GetKeyDown(1); } }",
        );
    }
}
