use linesman_analysis::Follow;
use linesman_unity::Timing;

use super::steps::is_mouse_delta;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "needless-delta-time",
    title: "Velocity or mouse movement multiplied by delta time",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        A velocity is already per second, and a mouse axis is already the distance moved in this
        frame. Multiplying either by `Time.deltaTime` makes it depend on the frame rate: the body is
        slower on a fast machine, and the view jumps when a frame is late.

        Remove the factor and scale the speed down to match. An acceleration that is added to a
        velocity does need it, and in a physics step it is only a constant.",
    flagged_example: r#"
        public float sensitivity;
        void Update() { transform.Rotate(0, Input.GetAxis("Mouse X") * sensitivity * Time.deltaTime, 0); }"#,
    clean_example: r#"
        public float sensitivity;
        void Update() { transform.Rotate(0, Input.GetAxis("Mouse X") * sensitivity, 0); }"#,
    check: on!(check),
};

fn check<'a>(
    cx: &Context<'a>,
    MemberAccess { node: time, .. }: MemberAccess<'a>,
) -> Option<Fault<'a>> {
    if !cx.refers_to(time, "UnityEngine.Time.deltaTime") {
        return None;
    }
    let product = time.ancestors().take_while(|&it| is_product(it)).last()?;
    let what = if has_mouse_factor(cx, product) {
        "A mouse axis is already the movement in this frame"
    } else if becomes_velocity(cx, product) {
        "A velocity is already per second"
    } else {
        return None;
    };
    let chain = cx.runs_from(time, Timing::Frame)?;
    if cx.runs_from(time, Timing::PhysicsStep).is_some() {
        return None;
    }
    let message = format!("{what}, so `Time.deltaTime` makes it depend on the frame rate.");
    let fault = Fault::new(time, message, "Remove the factor, and scale the speed down to match.");
    Some(fault.with_chain(&chain).with_fix(removal(time)))
}

fn is_product(node: Node<'_>) -> bool {
    node.is(Kind::Binary) && node.operator() == Operator::Multiply
}

fn has_mouse_factor<'a>(cx: &Context<'a>, product: Node<'a>) -> bool {
    let factors = |it: Node<'a>| {
        if is_product(it) || it.is(Kind::Prefix) {
            Follow::Into(it.children().collect())
        } else {
            Follow::On
        }
    };
    // Asking this first spares following every speed of the project.
    cx.program().file(product.file()).outline.may_mention("Input")
        && cx.trace(product, factors).iter().any(|it| is_mouse_delta(cx, it.node))
}

/// Whether the product is all of a new velocity, or one of its components.
fn becomes_velocity<'a>(cx: &Context<'a>, product: Node<'a>) -> bool {
    let vector = product.parent().filter(|it| it.is(Kind::Argument)).and_then(Node::parent);
    let value = vector.filter(|it| it.is(Kind::New)).unwrap_or(product);
    let is_velocity = |value: Node<'a>| {
        let Some(user) = value.parent() else { return false };
        let is_bodys = |it: Node<'a>| {
            matches!(it.name(), "velocity" | "linearVelocity" | "angularVelocity")
                && cx
                    .member(it)
                    .is_some_and(|it| it.owner().full_name().starts_with("UnityEngine.Rigidbody"))
        };
        user.operator() == Operator::Assign
            && value.role() == Role::Right
            && user.left().is_some_and(is_bodys)
            || user
                .parent()
                .is_some_and(|it| cx.refers_to(it, "UnityEngine.CharacterController.SimpleMove"))
    };
    cx.local_copies(value).into_iter().any(is_velocity)
}

/// None where parentheses lie between the factor and its neighbour.
fn removal(time: Node<'_>) -> Option<Patch> {
    let product = time.parent()?;
    let (left, right) = (product.left()?.span(), product.right()?.span());
    let operator = &time.script().text()[Span::new(left.end, right.start).range()];
    let span = if time.role() == Role::Right {
        Span::new(left.end, right.end)
    } else {
        Span::new(left.start, right.start)
    };
    (operator.trim() == "*")
        .then(|| Patch::new(Safety::Review, "Remove Time.deltaTime").replace(span, ""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_new_velocity_loses_the_factor() {
        fixed(
            &RULE,
            Safety::Review,
            "Rigidbody2D body; void Update() { body.velocity = new Vector2([|Time.deltaTime|] * 5, body.velocity.y); }",
            "Rigidbody2D body; void Update() { body.velocity = new Vector2(5, body.velocity.y); }",
        );
        flagged(
            &RULE,
            r#"void Update() { var x = Input.GetAxis("Mouse Y"); print(-x * [|Time.deltaTime|]); }"#,
        );
    }

    #[test]
    fn accelerations_sticks_and_physics_steps_are_left_alone() {
        clean(
            &RULE,
            r#"Rigidbody body;
            void Update() {
                body.velocity += Vector3.up * Time.deltaTime;
                body.velocity = body.velocity + Vector3.up * Time.deltaTime;
                body.velocity = Vector3.Lerp(body.velocity, Vector3.zero, 2 * Time.deltaTime);
                print(Input.GetAxis("Horizontal") * Time.deltaTime);
            }
            void FixedUpdate() { body.velocity = Vector3.up * Time.deltaTime; }"#,
        );
    }
}
