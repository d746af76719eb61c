use linesman_analysis::{EdgeKind, code_of};
use linesman_csharp::{MemberKind, Modifiers, TypeKind};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "managed-code-in-burst",
    title: "Burst code uses managed objects",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Burst compiles only code on unmanaged data. A class object or an array, a `catch`, or a static
        field that can change makes it fail with an error, and the Editor then runs the slow managed
        version. `static readonly` data, exceptions that are thrown and `[BurstDiscard]` methods are fine.",
    flagged_example: "
        [Unity.Burst.BurstCompile]
        struct Blur : Unity.Jobs.IJob
        {
            static float radius;
            public float result;
            public void Execute() { result = radius * 2; }
        }",
    clean_example: "
        [Unity.Burst.BurstCompile]
        struct Blur : Unity.Jobs.IJob
        {
            public float radius, result;
            public void Execute() { result = radius * 2; }
        }",
    check: on!(check),
};

fn check<'a>(
    cx: &Context<'a>,
    MethodDeclaration { node: method, .. }: MethodDeclaration<'a>,
) -> Option<Fault<'a>> {
    let holder = method.parent()?;
    let is_job = || {
        method.name() == "Execute"
            && holder.is(Kind::Struct)
            && holder.children_in(Role::Base).any(|it| it.name().starts_with("IJob"))
            && is_marked(holder, "BurstCompile")
    };
    if !is_job() && !is_marked(method, "BurstCompile") {
        return None;
    }
    let is_compiled = |node: Node<'a>| {
        let is_conditional =
            |it: Node<'a>| is_marked(it, "BurstDiscard") || is_marked(it, "Conditional");
        node.enclosing::<Throw>().is_none() && !cx.callee(node).is_some_and(is_conditional)
    };
    let path = cx.search_callees(code_of(method), EdgeKind::DIRECT, is_compiled, |it| {
        offence(cx, it).is_some()
    })?;
    let message = format!("Burst cannot compile `{}`: {}.", method.name(), offence(cx, path.end)?);
    Some(Fault::along(
        &path,
        message,
        "Use structs and native containers, and pass data in through fields.",
    ))
}

fn is_marked(declaration: Node<'_>, attribute: &str) -> bool {
    declaration.attributes().any(|it| it.name().trim_end_matches("Attribute") == attribute)
}

fn offence<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<String> {
    let is_managed = match node.kind() {
        Kind::Catch => return Some("it reaches a `catch`".into()),
        Kind::New => cx.type_of(node).is_kind(TypeKind::Class),
        // An array that only fills `params` or a span may never be allocated.
        Kind::NewArray => node.parent().is_some_and(|it| !it.is(Kind::Argument)),
        _ => false,
    };
    if is_managed {
        return Some(format!("`{}` makes a managed object", excerpt(node)));
    }
    let field = cx
        .used_member(node)
        .filter(|it| it.kind() == MemberKind::Field && it.declaration().is_some())?;
    let ty = field.ty();
    if !field.is_static() && (ty.is_kind(TypeKind::Class) || ty.as_array().is_some()) {
        return Some(format!("`{field}` holds a managed object"));
    }
    let is_mutable = field.is_static()
        && field.owner().kind() != TypeKind::Enum
        && !field.modifiers().intersects(Modifiers::READONLY | Modifiers::CONST);
    is_mutable.then(|| format!("`{field}` is a static that is not `readonly`"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!(
            "using System; using Unity.Burst; using Unity.Jobs;
            [BurstCompile] struct Work : IJob {{ {code} }}"
        )
    }

    #[test]
    fn managed_code_is_found_through_calls() {
        for code in [
            "public int[] all; public void Execute() { [|all|][0] = 1; }",
            "public void Execute() { Step(); } void Step() { var all = [|new int[4]|]; }",
            "public void Execute() { var all = [|new System.Collections.Generic.List<int>()|]; }",
        ] {
            flagged(&RULE, &case(code));
        }
    }

    #[test]
    fn what_burst_supports_is_clean() {
        for code in [
            "static readonly int[] Table = { 1 }; int sum; public void Execute() { sum = Table[0]; }",
            "public void Execute() { throw new InvalidOperationException(); }",
            "static int runs; public void Execute() { Count(); } [BurstDiscard] void Count() { runs++; }",
            "public void Execute() { } public void Prepare() { var all = new int[4]; }",
        ] {
            clean(&RULE, &case(code));
        }
    }
}
