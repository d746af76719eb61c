use linesman_csharp::Type;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "vector-converted-by-hand",
    title: "Vector converted component by component",
    category: Category::Style,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0034", "UNT0035"],
    fix: Some(Safety::Review),
    explanation: "
        A `Vector3` converts to a `Vector2` by dropping `z`, and a `Vector2` to a `Vector3` with a
        `z` of zero. A cast says so in fewer words, and cannot mix the components up.",
    flagged_example: "
        Vector2 Flat(Vector3 spot) => new Vector2(spot.x, spot.y);",
    clean_example: "
        Vector2 Flat(Vector3 spot) => (Vector2)spot;",
    check: on!(check),
};

const VECTOR2: &str = "UnityEngine.Vector2";
const VECTOR3: &str = "UnityEngine.Vector3";

fn check<'a>(cx: &Context<'a>, new: New<'a>) -> Option<Fault<'a>> {
    let creation = new.node;
    let source_of = |position, name| {
        let access = creation.argument(position)?.view::<MemberAccess>()?;
        (access.name() == name).then_some(access.receiver)
    };
    let (source, written) = (source_of(0, "x")?, new.created_type?);
    let is_plain = new.initializer.is_none() && creation.arguments().all(|it| it.name().is_empty());
    let is_flat = creation
        .argument(2)
        .is_none_or(|z| cx.constant(z).and_then(|it| it.as_number()) == Some(0.0));
    if !source.is_same_code(source_of(1, "y")?)
        || source.descendants().any(|it| it.is(Kind::Invocation) || it.is_written())
        || !is_plain
        || !is_flat
    {
        return None;
    }
    let (from, to) = (cx.type_of(source), cx.type_of(creation));
    let alias = if from.is(VECTOR3) && to.is(VECTOR2) {
        "UNT0034"
    } else if from.is(VECTOR2) && to.is(VECTOR3) {
        "UNT0035"
    } else {
        return None;
    };
    if chooses_overload(cx, creation, &from) {
        return None;
    }
    let cast = format!("({}){}", written.text(), source.operand_text());
    let cast = if creation.role() == Role::Target { format!("({cast})") } else { cast };
    let message = format!("`{}` is what a cast to `{to}` gives.", excerpt(creation));
    let patch = Patch::new(Safety::Review, "Use a cast").replace(creation.span(), cast);
    Some(
        Fault::new(creation, message, "Use the built-in conversion.")
            .known_as(alias)
            .with_fix(patch),
    )
}

/// Spelling the vector out is clearest where the method takes the other kind too.
fn chooses_overload<'a>(cx: &Context<'a>, creation: Node<'a>, from: &Type<'a>) -> bool {
    let takes_source = || {
        let argument = creation.parent_view::<Argument>()?;
        let call = argument.owner;
        let (method, position) =
            (cx.member(call)?, call.arguments().position(|it| it == argument.node)?);
        let mut overloads = method.owner().members_named(method.name()).filter(|&it| it != method);
        Some(overloads.any(|it| it.parameters().nth(position).is_some_and(|it| it.ty == *from)))
    };
    takes_source().unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_cast_keeps_the_expressions_type() {
        fixed(
            &RULE,
            Safety::Review,
            "float M(Vector2 v) => [|new Vector3(v.x, v.y, 0f)|].magnitude;",
            "float M(Vector2 v) => ((Vector3)v).magnitude;",
        );
    }

    #[test]
    fn other_vectors_are_left_alone() {
        for made in [
            "new Vector2(a.x, a.z)",
            "new Vector3(b.x, b.y, 1)",
            "new Vector3(a.x, a.y, 0)",
            "new Vector2(a.x, b.y)",
            "new Vector2(y: a.x, x: a.y)",
        ] {
            clean(&RULE, &format!("object M(Vector3 a, Vector2 b) => {made};"));
        }
        clean(&RULE, "void Go(Vector2 to) {} void Go(Vector3 to) => Go(new Vector2(to.x, to.y));");
    }
}
