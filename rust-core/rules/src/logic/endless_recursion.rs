use crate::prelude::*;
use linesman_csharp::{FlowGraph, Step};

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
    check: Check::Nodes(&[Kind::Method, Kind::Property, Kind::Accessor, Kind::OperatorDeclaration], check),
};

fn check<'a>(cx: &Context<'a>, function: Node<'a>) -> Option<Fault<'a>> {
    if function.is(Kind::OperatorDeclaration) {
        return compares_by_itself(cx, function);
    }
    let (body, declaration) = (function.body()?, function.member_declaration()?);
    let mentions = cx.names_in(body, declaration.name());
    let mut own = mentions.filter(|it| {
        it.receiver().is_none_or(|it| {
            it.is(Kind::This) || it.name() == declaration.parent().map_or("", Node::name)
        })
    });
    let first = own.next()?;
    let member = cx.program().enclosing_member(function)?;
    let runs_itself = |&mention: &Node<'a>| {
        let is_whole_write = mention.is_written()
            && mention.parent().is_some_and(|it| it.operator() == Operator::Assign);
        let fits = match (function.kind(), function.name()) {
            (Kind::Method, _) => {
                mention.invocation().is_some_and(|it| repeats_arguments(cx, function, it))
            }
            (Kind::Accessor, "get") | (Kind::Property, _) => !is_whole_write,
            _ => mention.is_written(),
        };
        fits && mention.function() == Some(function)
            && cx.member(mention) == Some(member)
            && !only_names(cx, mention)
    };
    let calls: Vec<_> = [first].into_iter().chain(own).filter(runs_itself).collect();
    let &call = calls.first()?;
    if function.is_iterator() || function.script().has_conditions_in(function.span()) {
        return None;
    }
    let recurses = |step: Step<'a>| match step {
        Step::Code(code) => calls.iter().any(|&it| {
            code.contains(it) && it.guards().iter().all(|guard| !code.contains(guard.owner))
        }),
        _ => false,
    };
    // An `async` method that waits first is a loop.
    let ends = |step: Step<'a>| {
        matches!(step, Step::Return | Step::Throw) || step.nodes().any(|it| it.is(Kind::Await))
    };
    let is_self_read =
        function.is(Kind::Property) || function.name() == "get" && function.is(Kind::Accessor);
    let graph = FlowGraph::of(function)?;
    let escapes = graph
        .path_from_entry(|step| ends(step) && !(is_self_read && step == Step::Throw), recurses);
    if escapes.is_some() || graph.path_from_entry(recurses, |_| false).is_none() {
        return None;
    }
    let message =
        format!("`{}` calls itself on every path, until the stack overflows.", member.name());
    let suggestion = match function.kind() {
        Kind::Method => "Call the overload or the `base.` method that was meant.",
        _ => "Use the field behind the property.",
    };
    Some(Fault::new(call.invocation().unwrap_or(call), message, suggestion))
}

fn compares_by_itself<'a>(cx: &Context<'a>, operator: Node<'a>) -> Option<Fault<'a>> {
    let member =
        cx.program().enclosing_member(operator).filter(|it| matches!(it.name(), "==" | "!="))?;
    let ty = member.owner().as_type();
    let is_own = |it: Node<'a>| it.is(Kind::Null) || cx.type_of(it) == ty;
    let test = operator.body()?.own_descendants().find(|it| {
        it.is(Kind::Binary) && it.operator().token() == member.name() && it.children().all(is_own)
    })?;
    let is_only_one = member.owner().members_named(member.name()).count() == 1;
    (is_only_one
        && member.parameters().all(|it| it.ty == ty)
        && !ty.is_value_type()
        && test.guards().is_empty())
    .then(|| {
        let message =
            format!("`{}` calls this same operator, until the stack overflows.", excerpt(test));
        Fault::new(test, message, "Use `ReferenceEquals` or `is null`.")
    })
}

/// In `nameof`, in another object's initializer, or as the type in `Color Color => Color.red`.
fn only_names<'a>(cx: &Context<'a>, mention: Node<'a>) -> bool {
    let is_initialized = mention.ancestors().nth(1).is_some_and(|it| it.is(Kind::Initializer));
    let accessed = mention.parent().filter(|it| it.is(Kind::MemberAccess));
    let is_static = |it| cx.symbol(it).members().iter().all(|member| member.is_static());
    cx.is_in_nameof(mention)
        || is_initialized && mention.is_written()
        || accessed.is_some_and(is_static)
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
