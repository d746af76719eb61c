use crate::prelude::*;
use linesman_analysis::{EdgeKind, Start, Step};

pub(super) static RULE: Rule = Rule {
    id: "endless-recursion",
    title: "A member calls itself on every path",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A property that reads or sets itself instead of its field, or a method that passes its own
        arguments to itself, never returns. The stack overflows, which can take the Editor down with
        it. Usually the field, another overload or `base.` was meant. An `operator ==` that starts with
        `a == null` calls itself too.",
    flagged_example: "
        int health;
        public int Health => Health;",
    clean_example: "
        int health;
        public int Health => health;",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, function: Function<'a>) -> Option<Fault<'a>> {
    if function.is(Kind::OperatorDeclaration) {
        return compares_by_itself(cx, function);
    }
    let declaration = function
        .member_declaration()
        .filter(|it| matches!(it.kind(), Kind::Method | Kind::Property))?;
    let class = declaration.parent()?.name();
    let is_own =
        |it: &Node<'a>| it.receiver().is_none_or(|it| it.is(Kind::This) || it.name() == class);
    let runs_itself = |mention: Node<'a>| {
        let site = mention.invocation().filter(|_| function.is(Kind::Method)).unwrap_or(mention);
        let is_same =
            cx.calls_at(site, EdgeKind::PLAIN).iter().any(|it| it.callee == function.node);
        let fits = !function.is(Kind::Method) || repeats_arguments(cx, function.node, site);
        (is_same && fits && !only_names(cx, mention)).then_some(site)
    };
    let calls = Vec::from_iter(
        cx.names_in(function.body, declaration.name()).filter(is_own).filter_map(runs_itself),
    );
    let &call =
        calls.iter().find(|&&it| it.function() == Some(function.node) && !cx.is_unreachable(it))?;
    let is_getter =
        function.is(Kind::Property) || function.is(Kind::Accessor) && function.name() == "get";
    let recurses = |step: Step<'a>| {
        step.node().is_some_and(|it| calls.contains(&it)) || is_getter && step == Step::Throw
    };
    // An `async` method that waits first is a loop.
    if function.is_iterator()
        || function.script().has_conditions_in(function.span())
        || !cx.always_reaches(Start::Entry(function.node), recurses, Step::is_pause)
    {
        return None;
    }
    let message =
        format!("`{}` calls itself on every path, until the stack overflows.", declaration.name());
    let suggestion = match function.kind() {
        Kind::Method => "Call the overload or the `base.` method that was meant.",
        _ => "Use the field behind the property.",
    };
    Some(Fault::new(call, message, suggestion))
}

fn compares_by_itself<'a>(cx: &Context<'a>, operator: Function<'a>) -> Option<Fault<'a>> {
    let member = cx
        .program()
        .enclosing_member(operator.node)
        .filter(|it| matches!(it.name(), "==" | "!="))?;
    let ty = member.owner().as_type();
    let is_own = |it: Node<'a>| it.is(Kind::Null) || cx.type_of(it) == ty;
    let test = operator
        .body
        .own_views::<Binary>()
        .find(|it| it.operator.token() == member.name() && it.children().all(is_own))?;
    let is_only_one = member.owner().members_named(member.name()).count() == 1;
    (is_only_one
        && member.parameters().all(|it| it.ty == ty)
        && !ty.is_value_type()
        && cx.guards(test.node).is_empty())
    .then(|| {
        let message = format!(
            "`{}` calls this same operator, until the stack overflows.",
            excerpt(test.node)
        );
        Fault::new(test, message, "Use `ReferenceEquals` or `is null`.")
    })
}

/// In another object's initializer, or as the type in `Color Color => Color.red`.
fn only_names<'a>(cx: &Context<'a>, mention: Node<'a>) -> bool {
    let is_initialized = mention.ancestors().nth(1).is_some_and(|it| it.is(Kind::Initializer));
    let accessed = mention.parent().filter(|it| it.is(Kind::MemberAccess));
    let is_static = |it| cx.symbol(it).members().iter().all(|member| member.is_static());
    is_initialized && mention.is_written() || accessed.is_some_and(is_static)
}

/// An argument of another or an unknown type may pick an overload that we cannot see.
fn repeats_arguments<'a>(cx: &Context<'a>, method: Node<'a>, call: Node<'a>) -> bool {
    let same_type = |(argument, parameter): (Node<'a>, Node<'a>)| {
        argument.name().is_empty()
            && argument.value().is_some_and(|it| {
                it.text() == parameter.name() || cx.type_of(it) == cx.type_of(parameter)
            })
    };
    let is_plain = method.children_of(Kind::ExplicitInterface).next().is_none();
    is_plain
        && call.is(Kind::Invocation)
        && cx.member(call).is_some()
        && call.arguments().count() == method.parameters().count()
        && call.type_arguments().map(Node::text).eq(method
            .children_of(Kind::TypeParameter)
            .map(Node::text)
            .take(call.type_arguments().count()))
        && call.arguments().zip(method.parameters()).all(same_type)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn members_that_never_return() {
        for case in [
            "int hp; int Hp { get { return hp; } set { [|Hp|] = value; } }",
            "int Hp { get { if ([|Hp|] < 0) return 0; return 1; } }",
            "void Hit(int n) { print(n); [|this.Hit(n)|]; }",
            "class A { public virtual void M() { } } class B : A { public override void M() { [|M()|]; } }",
        ] {
            flagged(&RULE, case);
        }
    }

    #[test]
    fn overloads_bases_and_ways_out() {
        for case in [
            "void Hit(int n) { Hit((float)n); } void Hit(float n) { }",
            "void Hit(int n) { if (n > 0) Hit(n - 1); }",
            "bool Has(Transform t) => t != null && Has(t.parent);",
            "int hp; int Hp { get => hp; set { if (Hp != value) hp = value; } }",
            "Color Color => Color.red;",
            "string Label => nameof(Label);",
            "IEnumerator Tick() { yield return null; StartCoroutine(Tick()); }",
            "async void Tick() { await System.Threading.Tasks.Task.Delay(1); Tick(); }",
            "class A : IDisposable { void IDisposable.Dispose() => Dispose(); public void Dispose() { } }",
            "class A { public virtual void M() { } } class B : A { public override void M() { base.M(); } }",
        ] {
            clean(&RULE, case);
        }
    }

    #[test]
    fn an_equality_operator_cannot_use_itself() {
        let class = |test: &str| {
            format!(
                "class Id {{ int n; public static bool operator ==(Id a, Id b) => {test} || a.n == b.n; }}"
            )
        };
        flagged(&RULE, &class("[|a == null|]"));
        clean(&RULE, &class("(object)a == null"));
    }
}
