use crate::prelude::*;
use linesman_csharp::MemberKind;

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

        Scope: A property whose setter does work, such as one that clamps or refreshes, is assigned to
        itself on purpose and is not reported.",
    flagged_example: "
        float speed;
        void SetSpeed(float speed) { speed = speed; }",
    clean_example: "
        float speed;
        void SetSpeed(float speed) { this.speed = speed; }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, assignment: Assignment<'a>) -> Option<Fault<'a>> {
    let Assignment { left, right, .. } = assignment;
    if !assignment.is_plain()
        || assignment.parent()?.is(Kind::Initializer)
        || !cx.is_same_variable(left, right)
        || !cx.is_steady(right)
    {
        return None;
    }
    let is_item = || {
        left.view::<ElementAccess>().is_some_and(|it| cx.type_of(it.receiver).as_array().is_some())
    };
    let field = match cx.symbol(left) {
        Symbol::Local(_) => {
            cx.program().enclosing_type(left)?.all_members_named(left.name()).next()
        }
        Symbol::Member(member) if member.kind() == MemberKind::Field => None,
        _ if cx.storage(left).is_some() || is_item() => None,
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
