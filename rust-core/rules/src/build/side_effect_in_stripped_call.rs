use linesman_csharp::{Builds, Member, MemberKind, Modifiers};
use linesman_unity::Traits;
use linesman_unity::builds::{OTHER_PLAYER, RELEASE_PLAYERS};

use super::players::is_shipped;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "side-effect-in-stripped-call",
    title: "Side effect in a call that release builds leave out",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        The compiler removes a call to `Debug.Assert`, to Unity's `Assert` class or to any other
        `[Conditional]` method together with its arguments. Whatever those arguments change then
        happens in the Editor and not in a release build.

        Do the work in a statement of its own, and pass the result.",
    flagged_example: "
        List<int> ids;
        void Drop(int id)
        {
            Debug.Assert(ids.Remove(id));
        }",
    clean_example: "
        List<int> ids;
        void Drop(int id)
        {
            var result = ids.Remove(id);
            Debug.Assert(result);
        }",
    check: Check::Nodes(&[Kind::Invocation], check),
};

const CONDITIONAL: &str = "System.Diagnostics.ConditionalAttribute";

fn check<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Fault<'a>> {
    // Such a method returns nothing, so its call is a whole statement or body.
    if call.role() != Role::Body && !call.parent()?.is(Kind::ExpressionStatement) {
        return None;
    }
    let parts = || call.arguments().flat_map(Node::own_descendants);
    parts().find(|it| it.is(Kind::Invocation) || it.is_written())?;
    if !may_be_conditional(cx, call) || !is_stripped(cx, call) || !is_shipped(cx, call) {
        return None;
    }
    if call.member_declaration().is_some_and(|it| cx.attribute(it, CONDITIONAL).is_some()) {
        return None;
    }
    let effect = parts().find(|&it| has_effect(cx, it))?;
    let message = format!(
        "Release builds leave out `{}` with its arguments, so `{}` never runs in them.",
        excerpt(call.target()?),
        excerpt(effect)
    );
    let suggestion = "Move it to a statement of its own, and pass the result.";
    Some(Fault::new(effect, message, suggestion).with_fix(hoist(call, effect)))
}

fn may_be_conditional(cx: &Context<'_>, call: Node<'_>) -> bool {
    let program = cx.program();
    let declares = |file| program.file(file).outline.may_mention(call.name());
    cx.project.traits_named(call.name()).contains(Traits::STRIPPED)
        || program.files_mentioning("Conditional").any(declares)
}

fn is_stripped<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let symbol = cx.symbol(call);
    let Some(&method) = symbol.members().first() else { return false };
    let owner = method.owner();
    let symbols: Vec<String> = match owner.full_name() {
        "System.Diagnostics.Debug" => vec!["DEBUG".into()],
        _ if cx.has_trait(call, Traits::STRIPPED) => vec!["UNITY_ASSERTIONS".into()],
        _ => {
            let attributes = method.declaration().into_iter().flat_map(Node::attributes);
            let conditions = attributes.filter(|&it| cx.type_of(it).is(CONDITIONAL));
            conditions
                .filter_map(|it| Some(cx.constant(it.argument(0)?)?.as_str()?.into()))
                .collect()
        }
    };
    let defines = &cx.project.assembly_of(call.file()).defines;
    let keeping = symbols.iter().fold(Builds::NONE, |all, it| all | defines.defining(it));
    let script = call.script();
    let is_defined_here =
        script.directives().iter().map(|it| &script.text()[it.range()]).any(|line| {
            line.contains("define") && symbols.iter().any(|it| line.contains(it.as_str()))
        });
    !symbols.is_empty()
        && !is_defined_here
        && !(call.builds() & RELEASE_PLAYERS & !keeping & !OTHER_PLAYER).is_empty()
}

fn has_effect<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let is_existing = |it: Node<'a>| {
        matches!(it.kind(), Kind::Name | Kind::MemberAccess | Kind::ElementAccess)
            && it.text() != "_"
    };
    match node.kind() {
        Kind::Assignment => node.parent().is_some_and(|it| !it.is(Kind::Initializer)),
        Kind::Prefix | Kind::Postfix => node.value().is_some_and(Node::is_written),
        Kind::Invocation => {
            let mut outputs = node.arguments().filter(|it| it.modifiers().contains(Modifiers::OUT));
            outputs.any(|it| it.value().is_some_and(is_existing))
                || cx.has_trait(node, Traits::MUTATES)
                || cx.member(node).is_some_and(|method| changes_state(cx, method))
        }
        _ => false,
    }
}

/// Whether a method's own body writes a field, other than to fill a cache.
fn changes_state<'a>(cx: &Context<'a>, method: Member<'a>) -> bool {
    let is_field = |it: Node<'a>| {
        it.receiver().is_none_or(|it| it.is(Kind::This))
            && cx.member(it).is_some_and(|it| it.kind() == MemberKind::Field)
    };
    let is_lazy = |it: Node<'a>| {
        it.parent().is_some_and(|it| {
            it.operator() == Operator::Coalesce
                || it.parent().is_some_and(|it| it.is(Kind::Initializer))
        }) || cx.guards(it).iter().any(|guard| {
            guard.null_test().is_some_and(|it| it.is_null)
                || guard.condition.name() == "TryGetValue" && !guard.holds
        })
    };
    method.function().into_iter().flat_map(Node::own_descendants).any(|it| {
        let changes = it.is_written() && is_field(it)
            || cx.has_trait(it, Traits::MUTATES) && it.receiver().is_some_and(is_field);
        changes && !is_lazy(it)
    })
}

/// Only for a whole first argument, so that the order of evaluation stays.
fn hoist(call: Node<'_>, effect: Node<'_>) -> Option<Patch> {
    let statement =
        call.statement().filter(|it| it.role() == Role::Item && it.value() == Some(call))?;
    let is_taken = call.member_declaration()?.descendants().any(|it| it.text() == "result");
    if call.argument(0) != Some(effect) || is_taken {
        return None;
    }
    let start = statement.span().start;
    let indentation = crate::patch::indentation_at(call.script().text(), start);
    let patch = Patch::new(Safety::Review, "Move it out of the call");
    Some(
        patch
            .insert(start, format!("var result = {};\n{indentation}", effect.text()))
            .replace(effect.span(), "result"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn writes_outputs_and_changing_methods_are_effects() {
        flagged(
            &RULE,
            r#"int count; Rigidbody body;
            bool Spend() { count--; return true; }
            [System.Diagnostics.Conditional("UNITY_EDITOR")] void Trace(int n) {}
            void A() { UnityEngine.Assertions.Assert.IsTrue([|TryGetComponent(out body)|]); }
            void B() { Debug.Assert([|Spend()|], "broke"); }
            void C() { Trace([|count++|]); }"#,
        );
    }

    #[test]
    fn pure_arguments_and_calls_that_stay_are_left_alone() {
        clean(
            &RULE,
            r#"List<int> ids; Dictionary<int, int> map; string text;
            string Text() { if (text == null) text = "a"; return text; }
            void M() {
                Debug.Assert(ids.Contains(1) && map.TryGetValue(1, out _), Text().Remove(1));
                Debug.Log(ids.Remove(1));
            #if UNITY_EDITOR
                Debug.Assert(ids.Remove(2));
            #endif
            }"#,
        );
        clean(
            &RULE,
            "#define UNITY_ASSERTIONS\nusing UnityEngine;\nclass A { int n; void M() { Debug.Assert(n++ > 0); } }",
        );
    }
}
