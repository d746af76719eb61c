use crate::prelude::*;
use linesman_csharp::{MemberKind, Modifiers};

pub(super) static RULE: Rule = Rule {
    id: "parameter-never-stored",
    title: "A parameter that was meant for a field is dropped",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `speed = this.speed;` copies the wrong way: it overwrites the parameter, and the field keeps
        its old value. A constructor that never reads a parameter named like one of its fields, and
        a setter that assigns without reading `value`, lose the caller's value in the same way.",
    flagged_example: "
        float _speed;
        void SetSpeed(float speed) { speed = _speed; }",
    clean_example: "
        float _speed;
        void SetSpeed(float speed) { _speed = speed; }",
    check: on!(check, value_ignored),
};

fn check<'a>(cx: &Context<'a>, parameter: Parameter<'a>) -> Option<Fault<'a>> {
    let (parameter, function) = (parameter.node, parameter.parent_view::<Function>()?);
    if !matches!(function.kind(), Kind::Method | Kind::Constructor)
        || function.body.size() == 1
        || parameter.modifiers().intersects(Modifiers::REF | Modifiers::OUT)
        || function.script().has_conditions_in(function.span())
    {
        return None;
    }
    let mut uses = cx.names_in(function.node, parameter.name()).filter(|it| it.is(Kind::Name));
    match (uses.next(), uses.next()) {
        (Some(only), None) => copied_backwards(cx, only),
        (None, _) if function.is(Kind::Constructor) => left_out(cx, parameter, function.body),
        _ => None,
    }
}

/// `m_Speed`, `_speed` and `Speed` are all `speed`.
fn plain(name: &str) -> String {
    name.strip_prefix("m_").unwrap_or(name).replace('_', "").to_lowercase()
}

fn copied_backwards<'a>(cx: &Context<'a>, parameter: Node<'a>) -> Option<Fault<'a>> {
    let assignment = parameter
        .parent()
        .filter(|it| it.operator() == Operator::Assign && parameter.is_written())?;
    let source =
        assignment.right().filter(|it| it.receiver().is_none_or(|it| it.is(Kind::This)))?;
    let is_data = matches!(cx.member(source)?.kind(), MemberKind::Field | MemberKind::Property);
    if !is_data
        || !assignment.parent()?.is(Kind::ExpressionStatement)
        || cx.constant(source).is_some()
    {
        return None;
    }
    let (name, field) = (parameter.text(), excerpt(source));
    let message = format!(
        "The parameter `{name}` is overwritten and never read, and `{field}` stays as it was."
    );
    Some(Fault::new(assignment, message, format!("Turn it around: `{field} = {name}`.")))
}

fn left_out<'a>(cx: &Context<'a>, parameter: Node<'a>, body: Node<'a>) -> Option<Fault<'a>> {
    let (class, name) = (cx.program().enclosing_type(parameter)?, plain(parameter.name()));
    let is_storage = |kind| matches!(kind, MemberKind::Field | MemberKind::Property);
    let field = class
        .members()
        .find(|it| is_storage(it.kind()) && !it.is_static() && plain(it.name()) == name)?;
    if field.ty() != cx.type_of(parameter) {
        return None;
    }
    let message = format!(
        "The parameter `{}` is never read, so `{}` does not get its value.",
        parameter.name(),
        field.name()
    );
    let fault =
        Fault::new(parameter, message, format!("Assign it to `{}`, or remove it.", field.name()));
    let is_set_otherwise = cx.names_in(body, field.name()).any(Node::is_written);
    Some(if is_set_otherwise { fault.lowered_to(Severity::Minor) } else { fault })
}

fn value_ignored<'a>(cx: &Context<'a>, setter: Function<'a>) -> Option<Fault<'a>> {
    let body = Some(setter.body).filter(|_| setter.is(Kind::Accessor) && setter.name() == "set")?;
    let mut writes = body.descendants().filter(|it| it.operator() == Operator::Assign);
    if cx.names_in(body, "value").next().is_some()
        || setter.script().has_conditions_in(setter.span())
    {
        return None;
    }
    let property = setter.parent()?;
    let getter = property.children_of(Kind::Accessor).find(|it| it.name() == "get")?;
    let is_read_back = |write: &Node<'a>| {
        write.left().is_some_and(|it| cx.names_in(getter, it.name()).next().is_some())
    };
    let write = writes.find(is_read_back)?;
    let message = format!(
        "The setter of `{}` never reads `value`, so what is assigned to it is lost.",
        property.name()
    );
    Some(Fault::new(write, message, "Store `value`."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn values_that_are_lost() {
        flagged(&RULE, "class A { int hp; public A(int hp) { [|hp = this.hp|]; } }");
        flagged(
            &RULE,
            "class A { int m_Hp, mana; public A([|int hp|], int mana) { this.mana = mana; } }",
        );
        flagged(&RULE, "int hp; int Hp { get => hp; set { [|hp = Hp|]; } }");
    }

    #[test]
    fn values_that_are_used_or_not_meant_to_be() {
        for case in [
            "int hp; void Read(out int to) { to = hp; }",
            "int hp; void M(int n) { if (n < 0) n = hp; print(n); }",
            "class A { int hp; A(int hp, int n) { this.hp = hp + n; } A(int hp) : this(hp: hp, n: 0) { Debug.Log(1); } }",
            "bool dirty; int Hp { get => 1; set { dirty = true; } }",
        ] {
            clean(&RULE, case);
        }
    }
}
