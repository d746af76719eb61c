use linesman_csharp::{Member, MemberKind};

use super::conditions::is_steady;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "self-assignment",
    title: "A value is assigned to itself",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `speed = speed;` changes nothing. When `speed` is a parameter, the field of the same name
        was meant, and never gets its value.

        A property whose setter does work, such as one that clamps or refreshes, is assigned to
        itself on purpose and is not reported.",
    flagged_example: "
        float speed;
        void SetSpeed(float speed) { speed = speed; }",
    clean_example: "
        float speed;
        void SetSpeed(float speed) { this.speed = speed; }",
    check: Check::Nodes(&[Kind::Assignment], check),
};

fn check<'a>(cx: &Context<'a>, assignment: Node<'a>) -> Option<Fault<'a>> {
    let (left, right) = (assignment.left()?, assignment.right()?);
    if assignment.operator() != Operator::Assign
        || left.name() != right.name()
        || assignment.parent()?.is(Kind::Initializer)
        || !cx.is_same_variable(left, right)
        || !is_steady(right)
    {
        return None;
    }
    let field = match cx.symbol(left) {
        Symbol::Local(_) => {
            cx.program().enclosing_type(left)?.all_members_named(left.name()).next()
        }
        Symbol::Member(member) if only_stores(member) => None,
        _ if cx.type_of(left.receiver()?).as_array().is_some() && left.is(Kind::ElementAccess) => {
            None
        }
        _ => return None,
    };
    let message = format!("`{}` is assigned to itself, which changes nothing.", excerpt(left));
    let Some(field) = field.filter(|it| it.kind() != MemberKind::Method) else {
        return Some(Fault::new(
            assignment,
            message,
            "Assign the value that was meant, or remove this.",
        ));
    };
    let owner = if field.is_static() { field.owner().name() } else { "this" };
    let meant = format!("{owner}.{}", left.text());
    let patch =
        Patch::new(Safety::Review, format!("Assign `{meant}`")).replace(left.span(), &meant);
    Some(
        Fault::new(assignment, message, format!("Write `{meant}` for the member.")).with_fix(patch),
    )
}

/// A field, or a property with nothing in its accessors.
fn only_stores(member: Member<'_>) -> bool {
    let is_automatic = |it: Node<'_>| it.children_of(Kind::Accessor).all(|it| it.body().is_none());
    let can_be_replaced = !member.overrides().is_empty();
    member.kind() == MemberKind::Field
        || member.kind() == MemberKind::Property
            && member.declaration().is_some_and(is_automatic)
            && !can_be_replaced
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn only_plain_storage_is_reported() {
        each_flagged(
            &RULE,
            Severity::Major,
            &["[|this.health = health|];", "[|row[i] = row[i]|];", "[|i = i|];"],
        );
        each_clean(
            &RULE,
            &[
                "target.position = target.position;",
                "var other = new Subject[1]; other[0].health = health;",
                "var copy = new Vector2 { x = 1 }; float x = 0; copy = new Vector2 { x = x };",
                "row[i++] = row[i++]; i += i;",
            ],
        );
        clean(
            &RULE,
            "int n; int N { get => n; set { n = Mathf.Max(0, value); } } void M() { N = N; }",
        );
    }
}
