use crate::prelude::*;
use linesman_csharp::{Member, Modifiers};

pub(super) static RULE: Rule = Rule {
    id: "discarded-result",
    title: "The result of a call with no effect is thrown away",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `name.Trim()`, `Mathf.Clamp(x, 0, 1)`, `Vector3.Lerp(a, b, t)` and LINQ's `OrderBy` change
        nothing: they return a new value. As a statement of their own they do no work, and the
        variable keeps what it had. An exception that is made without `throw` is lost in the same way.

        Calls with `ref` or `out` arguments, and calls that are there to throw, are not reported.",
    flagged_example: "
        float health;
        void Heal() { Mathf.Clamp(health, 0, 100); }",
    clean_example: "
        float health;
        void Heal() { health = Mathf.Clamp(health, 0, 100); }",
    check: Check::Nodes(&[Kind::ExpressionStatement], check),
};

/// No method of these that returns a value changes anything.
const PURE_TYPES: [&str; 19] = [
    "System.String",
    "System.Math",
    "System.MathF",
    "System.DateTime",
    "System.DateTimeOffset",
    "System.TimeSpan",
    "System.Linq.Enumerable",
    "System.IO.Path",
    "UnityEngine.Mathf",
    "UnityEngine.Vector2",
    "UnityEngine.Vector3",
    "UnityEngine.Vector4",
    "UnityEngine.Vector2Int",
    "UnityEngine.Vector3Int",
    "UnityEngine.Quaternion",
    "UnityEngine.Color",
    "UnityEngine.Matrix4x4",
    "UnityEngine.Rect",
    "Unity.Mathematics.math",
];
const PURE_METHODS: [&str; 8] = [
    "UnityEngine.Transform.TransformPoint",
    "UnityEngine.Transform.TransformDirection",
    "UnityEngine.Transform.InverseTransformPoint",
    "UnityEngine.Transform.InverseTransformDirection",
    "System.Text.RegularExpressions.Regex.Replace",
    "System.Collections.Generic.List.Contains",
    "System.Collections.Generic.List.ToArray",
    "System.Object.Equals",
];
/// These run a query, whose lambdas may have effects, or are called to see whether they throw.
const RUN_FOR_EFFECT: [&str; 19] = [
    "ToList",
    "ToArray",
    "ToDictionary",
    "Count",
    "Any",
    "All",
    "First",
    "FirstOrDefault",
    "Last",
    "LastOrDefault",
    "Single",
    "Aggregate",
    "Sum",
    "Parse",
    "ParseExact",
    "Intern",
    "GetFullPath",
    "GetTempFileName",
    "GetHashCode",
];

fn check<'a>(cx: &Context<'a>, statement: Node<'a>) -> Option<Fault<'a>> {
    let value = statement.value()?;
    if value.is(Kind::New) && cx.type_of(value).derives_from("System.Exception") {
        let patch = Patch::new(Safety::Review, "Throw it").insert(statement.span().start, "throw ");
        let message = "This exception is made and never thrown, so the code goes on.";
        return Some(Fault::new(value, message, "Put `throw` before it.").with_fix(patch));
    }
    let call = value.value().filter(|_| value.is(Kind::ConditionalAccess)).unwrap_or(value);
    let writes = |it: Node<'a>| it.modifiers().intersects(Modifiers::REF | Modifiers::OUT);
    if !call.is(Kind::Invocation) || call.receiver().is_none() || call.arguments().any(writes) {
        return None;
    }
    let symbol = cx.symbol(call);
    let method =
        *symbol.members().first().filter(|_| symbol.members().iter().all(|&it| is_pure(it)))?;
    let is_on_a_list = || {
        call.arguments().count() == 0
            && call
                .receiver()
                .is_some_and(|it| cx.type_of(it).is("System.Collections.Generic.List"))
    };
    let is_expected_to_throw = statement.ancestors().take(3).any(|it| {
        matches!(it.kind(), Kind::Try)
            && statement.next_sibling().is_none()
            && RUN_FOR_EFFECT.contains(&call.name())
            || it.is(Kind::Lambda)
                && it.ancestors().nth(1).is_some_and(|it| it.name().contains("Throw"))
    });
    if RUN_FOR_EFFECT.contains(&method.name()) && !is_on_a_list() && !ends_a_sort(call)
        || is_expected_to_throw
    {
        return None;
    }
    let message = format!(
        "`{}` changes nothing, and the value that it returns is thrown away.",
        method.name()
    );
    let fault = Fault::new(value, message, "Assign the result, or remove the call.");
    let subject = call.receiver().filter(|_| !method.is_static()).or(call.argument(0));
    let is_assignable = |&it: &Node<'a>| {
        let is_variable = match cx.symbol(it) {
            Symbol::Local(local) => !local.is(Kind::Foreach) && cx.constant(it).is_none(),
            Symbol::Member(field) => {
                field.kind() == linesman_csharp::MemberKind::Field
                    && !field.modifiers().intersects(Modifiers::READONLY | Modifiers::CONST)
            }
            _ => false,
        };
        it.is(Kind::Name) && is_variable && cx.type_of(it) == cx.type_of(call)
    };
    Some(fault.with_fix(subject.filter(is_assignable).map(|it| {
        Patch::new(Safety::Review, format!("Assign it to `{}`", it.text()))
            .insert(statement.span().start, format!("{} = ", it.text()))
    })))
}

fn is_pure(method: Member<'_>) -> bool {
    let owner = method.owner();
    owner.in_library().is_some()
        && !method.ty().is("void")
        && (PURE_TYPES.iter().any(|it| owner.is(it)) || PURE_METHODS.iter().any(|it| method.is(it)))
}

/// `items.OrderBy(…).ToList()` looks as if it sorted in place.
fn ends_a_sort(call: Node<'_>) -> bool {
    let starts = ["OrderBy", "ThenBy", "Distinct", "Concat", "Append", "Reverse"];
    matches!(call.name(), "ToList" | "ToArray")
        && call.receiver().is_some_and(|it| {
            it.is(Kind::Invocation) && starts.iter().any(|start| it.name().starts_with(start))
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn results_that_are_lost() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "[|all.OrderBy(x => x)|];",
                "[|all.OrderBy(x => x).ToList()|];",
                "[|row.Append(1)|];",
                "[|row.Reverse()|];",
                "[|Vector3.Lerp(target.position, Vector3.zero, f)|];",
                "[|s?.Trim()|];",
            ],
        );
        fixed(
            &RULE,
            Safety::Review,
            &in_method("[|s.Replace('a', 'b')|];"),
            &in_method("s = s.Replace('a', 'b');"),
        );
    }

    #[test]
    fn calls_with_effects() {
        each_clean(
            &RULE,
            &[
                "all.Reverse(); all.Remove(1); _ = s.Trim();",
                "Mathf.SmoothDamp(0, 1, ref f, 1); var v = Vector3.one; v.Normalize();",
                "all.Select(x => health++).ToList();",
                "try { DateTime.Parse(s); } catch { Act(); }",
            ],
        );
        clean(
            &RULE,
            "static class E { public static string Shout(this string s) { Debug.Log(s); return s; } static void M() { \"a\".Shout(); } }",
        );
    }

    #[test]
    fn an_exception_needs_its_throw() {
        each_flagged(&RULE, Severity::Major, &["if (a) [|new ArgumentException(s)|];"]);
        each_clean(&RULE, &["new GameObject(s);"]);
    }
}
