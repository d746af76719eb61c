use linesman_analysis::{EdgeKind, Start, Step, code_of, is_on_self};
use linesman_csharp::Member;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "start-overwrites-value",
    title: "Start overwrites what the creator set",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `Instantiate` and `AddComponent` run the new object's `Awake` at once, and its `Start` only
        later. A value that the creator sets in between is lost when `Start` sets the same field.
        Set the default in `Awake`, or in the field's initializer.

        Scope: It is reported when `Start` always gives the field a constant, and the creator gives
        it something else.",
    flagged_example: "
        class Bullet : MonoBehaviour { public float speed; void Start() { speed = 5; } }
        class Gun : MonoBehaviour
        {
            public Bullet prefab;
            void OnMouseDown() { Instantiate(prefab).speed = 20; }
        }",
    clean_example: "
        class Bullet : MonoBehaviour { public float speed; void Awake() { speed = 5; } }
        class Gun : MonoBehaviour
        {
            public Bullet prefab;
            void OnMouseDown() { Instantiate(prefab).speed = 20; }
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, statement: ExpressionStatement<'a>) -> Option<Fault<'a>> {
    let action = statement.expression;
    let object = action.left().unwrap_or(action).receiver()?;
    let function = action.function()?;
    ["Instantiate", "AddComponent"].iter().find_map(|it| cx.names_in(function, it).next())?;
    let start = cx.type_of(object).definition()?.all_members_named("Start").next()?.function()?;
    cx.message_of(start)?;
    let lost = |write: Node<'a>| {
        let value =
            write.assigned_value().filter(|_| action.left() == Some(write) || is_on_self(write))?;
        let reset = reset_in(cx, start, cx.storage(write).filter(|it| !it.is_static())?)?;
        (cx.constant(value) != cx.constant(reset.assigned_value()?)).then_some(reset)
    };
    let creation = cx.just_created(object)?;
    let is_open = |node: Node<'a>| action.contains(node) || is_on_self(node);
    let code = [action.left().unwrap_or(action)];
    let path = cx.search_callees(code, EdgeKind::DIRECT, is_open, |it| lost(it).is_some())?;
    let message = format!("`Start` runs after this, and sets `{}` again.", path.end.name());
    let fault =
        Fault::new(action, message, "Set the default in `Awake`, or in the field's initializer.");
    Some(
        fault
            .with_evidence(creation, "The object is made here.")
            .with_evidence(lost(path.end)?, "`Start` overwrites it here."),
    )
}

/// The write by which `Start` always gives the field a constant, without having read it.
fn reset_in<'a>(cx: &Context<'a>, start: Node<'a>, field: Member<'a>) -> Option<Node<'a>> {
    let is_field =
        |it: Node<'a>| it.name() == field.name() && is_on_self(it) && cx.storage(it) == Some(field);
    let write = code_of(start).find(|&it| it.role() != Role::Name && is_field(it))?;
    cx.constant(write.assigned_value()?)?;
    cx.always_reaches(Start::Entry(start), |it| it == Step::Write(write), Step::is_pause)
        .then_some(write)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(start: &str, shot: &str) -> String {
        format!(
            "class Bullet : MonoBehaviour {{
                public float speed; public void Launch(float given) {{ speed = given; }} void Start() {{ {start} }} }}
            class Gun : MonoBehaviour {{ public GameObject prefab; public Bullet old;
                IEnumerator Start() {{ var it = Instantiate(prefab).GetComponent<Bullet>(); {shot} yield break; }} }}"
        )
    }

    #[test]
    fn a_value_is_lost_whether_it_is_set_or_passed() {
        flagged(&RULE, &case("speed = 5;", "[|it.speed = 20|];"));
        flagged(&RULE, &case("speed = 5;", "[|it.Launch(20)|];"));
    }

    #[test]
    fn a_value_that_stays_is_clean() {
        for (start, shot) in [
            ("speed = 5;", "it.speed = 5;"),
            ("speed = 5;", "old.speed = 20;"),
            ("speed = 5;", "yield return null; it.speed = 20;"),
            ("if (speed == 0) speed = 5;", "it.speed = 20;"),
            ("speed = speed * 2;", "it.speed = 20;"),
        ] {
            clean(&RULE, &case(start, shot));
        }
    }
}
