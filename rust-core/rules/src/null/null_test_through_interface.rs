use linesman_analysis::{Lifetime, is_in_scene};
use linesman_csharp::{TypeDef, TypeKind};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "null-test-through-interface",
    title: "Null test through an interface misses a destroyed component",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Unity's test for a destroyed object is an operator of `UnityEngine.Object`. Through an interface
        or `object`, `== null` and `?.` compare the bare reference, so a component that was destroyed
        since it was stored passes for a live one.

        Scope: A field is reported when all that it can hold is components of other objects, and code
        destroys one of those or the game is not at hand.",
    flagged_example: "
        interface ITarget { void Hit(); }
        class Crate : MonoBehaviour, ITarget { public void Hit() { gameObject.SetActive(false); } }
        class Turret : MonoBehaviour
        {
            public ITarget target;
            void Update() { if (target != null) target.Hit(); }
        }",
    clean_example: "
        interface ITarget { void Hit(); }
        class Crate : MonoBehaviour, ITarget { public void Hit() { gameObject.SetActive(false); } }
        class Turret : MonoBehaviour
        {
            public ITarget target;
            void Update() { if (target as Object != null) target.Hit(); }
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, declarator: Declarator<'a>) -> Option<Fault<'a>> {
    let field = declarator.is_field().then(|| cx.member(declarator.node))??;
    let ty = field.ty();
    let mut classes = match ty.definition().filter(|it| it.assembly().is_some()) {
        Some(contract) if ty.is_kind(TypeKind::Interface) => Vec::from_iter(contract.subtypes()),
        _ => ty.is("object").then(Vec::new)?,
    };
    classes.retain(|it| it.kind() != TypeKind::Interface);
    let is_component = |class: &TypeDef<'a>| is_in_scene(&class.as_type());
    if !classes.iter().all(is_component) || !cx.is_game_code(declarator.node) {
        return None;
    }
    let uses = cx.references(field);
    let values = uses.iter().filter_map(|it| it.assigned_value()).filter(|it| !it.is(Kind::Null));
    let values = Vec::from_iter(values);
    if ty.is("object") {
        let types = values.iter().map(|&it| cx.type_of(it).definition().filter(is_component));
        classes = types.collect::<Option<_>>()?;
    }
    let asks_unity = |it: &Node<'a>| {
        it.parent().is_some_and(|it| it.is(Kind::As) || it.is(Kind::Cast) || it.name() == "Equals")
    };
    if values.iter().any(|&it| cx.is_own_part(it)) || uses.iter().any(asks_unity) {
        return None;
    }
    let tests = uses.iter().filter(|&&it| {
        declarator.type_declaration() == it.type_declaration() && !cx.is_just_assigned(it)
    });
    let mut tests = tests.filter_map(|&it| {
        it.parent().filter(|test| {
            test.null_test().is_some()
                || test.is(Kind::ConditionalAccess) && it.role() == Role::Target
        })
    });
    let (first, name) = (tests.next()?, field.name());
    let mut lifetimes = classes.into_iter().map(|class| cx.lifetime(class));
    let lifetime = lifetimes.find(|it| matches!(it, Lifetime::Destroyed(_) | Lifetime::Unknown))?;
    let message = format!(
        "`{name}` holds a component as `{ty}`, so this test takes a destroyed one for alive."
    );
    let suggestion = format!("Test `{name} as UnityEngine.Object` instead.");
    let fault = Fault::new(first, message, suggestion).with_lifetime(lifetime);
    Some(tests.fold(fault, |fault, it| fault.with_evidence(it, "The same here.")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!(
            "interface IHit {{ void Hit(); }} interface IAny {{ }}
            class Crate : MonoBehaviour, IHit, IAny {{ public void Hit() {{ }} }} class Plain : IAny {{ }}
            class Subject : MonoBehaviour {{ {code} }}"
        )
    }

    #[test]
    fn a_stored_component_is_reported_once() {
        for code in [
            "IHit it; void M() { [|it?.Hit()|]; if (it == null) return; }",
            "object it; void Set(Crate crate) { it = crate; } bool M() => [|it != null|];",
        ] {
            flagged(&RULE, &case(code));
        }
    }

    #[test]
    fn what_may_be_no_component_or_ends_with_its_holder_is_clean() {
        for code in [
            "IAny it; bool M() => it != null;",
            "bool M(IHit it) => it != null;",
            "IHit it; bool M(GameObject seen) { it = seen.GetComponent<IHit>(); return it != null; }",
            "object it; void Set(string text) { it = text; } bool M() => it != null;",
            "IHit it; void Awake() { it = GetComponent<IHit>(); } bool M() => it != null;",
            "IHit it; bool M() => it != null && !it.Equals(null);",
        ] {
            clean(&RULE, &case(code));
        }
    }
}
