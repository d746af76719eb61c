use linesman_unity::Timing;

use super::steps::frame_chain;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "fixed-delta-time-in-update",
    title: "Physics step's duration used on every frame",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0004"],
    fix: Some(Safety::Review),
    explanation: "
        `Time.fixedDeltaTime` is the length of a physics step, the same on every frame. A timer or a
        movement that `Update` advances by it runs at the speed of the frame rate. `Time.deltaTime`
        is the length of the frame.

        Scope: Code that sets the step, compares with it, divides by it or steps physics by hand is left
        alone. The finding is minor unless the value is plainly added up or moves a transform.",
    flagged_example: "
        float age;
        void Update() { age += Time.fixedDeltaTime; }",
    clean_example: "
        float age;
        void Update() { age += Time.deltaTime; }",
    check: on!(check),
};

const STEP: &str = "UnityEngine.Time.fixedDeltaTime";

fn check<'a>(
    cx: &Context<'a>,
    MemberAccess { node: read, .. }: MemberAccess<'a>,
) -> Option<Fault<'a>> {
    if !cx.refers_to(read, STEP) {
        return None;
    }
    let function = read.function()?;
    let product = read
        .ancestors()
        .take_while(|it| it.is(Kind::Binary) && it.operator() == Operator::Multiply)
        .last()
        .unwrap_or(read);
    let user = product.parent()?;
    let is_added =
        user.is(Kind::Assignment) && matches!(user.operator(), Operator::Add | Operator::Subtract);
    if product == read && !is_added && !user.is(Kind::Declarator) {
        return None;
    }
    // In `Update` itself no condition makes the step the right duration.
    let message = cx.message_of(function);
    let chain = match message {
        Some(message) if message.timing == Timing::Frame => cx.runs_from(read, Timing::Frame),
        _ => frame_chain(cx, read),
    }?;
    let waits_for_physics = chain.root.descendants().any(|it| it.name() == "WaitForFixedUpdate");
    if waits_for_physics
        || read.loops().any(|it| !it.is(Kind::Foreach) && it != chain.root)
        || works_with_steps(cx, function)
    {
        return None;
    }
    let moves = read.ancestors().any(|it| {
        matches!(it.kind(), Kind::Invocation | Kind::Assignment)
            && super::steps::Step::at(cx, it).is_some()
    });
    let message =
        "`Time.fixedDeltaTime` is not the length of a frame, so this follows the frame rate.";
    let patch = Patch::new(Safety::Review, "Use Time.deltaTime")
        .replace(read.name_node()?.span(), "deltaTime");
    let fault =
        Fault::new(read, message, "Use `Time.deltaTime`.").with_chain(&chain).with_fix(patch);
    Some(if is_added || moves { fault } else { fault.lowered_to(Severity::Minor) })
}

fn works_with_steps<'a>(cx: &Context<'a>, function: Node<'a>) -> bool {
    let is_measure = |step: Node<'a>| {
        step.is_written()
            || step.parent().is_some_and(|it| {
                it.operator().is_comparison()
                    || it.operator() == Operator::Divide && step.role() == Role::Right
            })
    };
    function.descendants().any(|it| {
        it.name() == "Simulate"
            || it.is(Kind::MemberAccess) && cx.refers_to(it, STEP) && is_measure(it)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_read_in_frame_code_becomes_delta_time() {
        fixed(
            &RULE,
            Safety::Review,
            "void Update() { var t = [|Time.fixedDeltaTime|]; Go(); } void Go() { transform.Rotate(0, 9 * [|Time.fixedDeltaTime|], 0); }",
            "void Update() { var t = Time.deltaTime; Go(); } void Go() { transform.Rotate(0, 9 * Time.deltaTime, 0); }",
        );
    }

    #[test]
    fn writes_accumulators_and_physics_steps_are_left_alone() {
        for body in [
            "Time.fixedDeltaTime = 0.02f * Time.timeScale;",
            "owed += Time.deltaTime; if (owed >= Time.fixedDeltaTime) owed -= Time.fixedDeltaTime;",
            "print(owed / Time.fixedDeltaTime);",
            "for (int i = 0; i < 9; i++) owed += Time.fixedDeltaTime;",
        ] {
            clean(&RULE, &format!("float owed; void Update() {{ {body} }}"));
        }
        clean(&RULE, "float age; void FixedUpdate() { age += Time.fixedDeltaTime; }");
    }
}
