use linesman_csharp::TypeDef;
use linesman_unity::Timing;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "required-component-not-declared",
    title: "Component relied on without `[RequireComponent]`",
    category: Category::Design,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0039"],
    fix: None,
    explanation: "
        A script that takes another component from its own object, and never tests the result, fails
        on any object that lacks it. With `[RequireComponent]`, Unity adds that component along with
        the script and refuses to remove it.

        Scope: Lookups in `Reset` and `OnValidate` only fill in defaults, and are not reported.",
    flagged_example: "
        class Thruster : MonoBehaviour
        {
            void Start() { GetComponent<Rigidbody>().WakeUp(); }
        }",
    clean_example: "
        [RequireComponent(typeof(Rigidbody))]
        class Thruster : MonoBehaviour
        {
            void Start() { GetComponent<Rigidbody>().WakeUp(); }
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, declaration: ClassDeclaration<'a>) -> Option<Fault<'a>> {
    let class = cx.program().enclosing_type(declaration.node)?;
    if !class.derives_from("UnityEngine.MonoBehaviour") || class.has_unknown_base() {
        return None;
    }
    let lookups = declaration
        .descendants()
        .filter(|it| it.is(Kind::Invocation) && it.name() == "GetComponent");
    let own = lookups
        .filter(|&it| it.type_declaration() == Some(declaration.node) && is_on_own_object(cx, it));
    let mut known = required_by(cx, class);
    let mut missing = Vec::new();
    for lookup in own {
        let Some(sought) = cx.type_of(lookup).definition() else { continue };
        let can_be_required =
            sought.derives_from("UnityEngine.Component") && !sought.is("UnityEngine.Transform");
        if can_be_required
            && !known.iter().any(|it| it.is_subtype_of(sought))
            && is_relied_on(cx, lookup)
        {
            known.push(sought);
            missing.push((lookup, sought.name()));
        }
    }
    let (&(first, _), others) = missing.split_first()?;
    let names: Vec<_> = missing.iter().map(|it| it.1).collect();
    let message = format!(
        "`{}` relies on `{}`, and nothing makes sure that its object has that.",
        class.name(),
        names.join("` and `")
    );
    let attributes: Vec<_> =
        names.iter().map(|it| format!("RequireComponent(typeof({it}))")).collect();
    let fault =
        Fault::new(first, message, format!("Add `[{}]` to the class.", attributes.join(", ")));
    Some(others.iter().fold(fault, |fault, &(it, name)| {
        fault.with_evidence(it, format!("This relies on `{name}`."))
    }))
}

fn is_on_own_object<'a>(cx: &Context<'a>, lookup: Node<'a>) -> bool {
    let mut receivers = std::iter::successors(lookup.receiver(), |it| it.receiver());
    receivers.all(|it| it.is(Kind::This) || cx.refers_to(it, "UnityEngine.Component.gameObject"))
}

/// The class itself, and what it or a base class requires.
fn required_by<'a>(cx: &Context<'a>, class: TypeDef<'a>) -> Vec<TypeDef<'a>> {
    let attributes =
        class.self_and_base_classes().flat_map(TypeDef::declarations).flat_map(Node::attributes);
    let arguments = attributes
        .filter(|&it| cx.project.is_attribute(it, "UnityEngine.RequireComponent"))
        .flat_map(Node::arguments);
    let required = arguments.filter_map(|it| cx.type_of(it.value()?.written_type()?).definition());
    required.chain([class]).collect()
}

fn is_relied_on<'a>(cx: &Context<'a>, lookup: Node<'a>) -> bool {
    let message = cx.program().enclosing_member(lookup).and_then(|it| cx.project.message(it));
    let uses = lookup.assigned_to().map_or_else(|| vec![lookup], |holder| cx.mentions_of(holder));
    message.is_none_or(|it| it.timing != Timing::Editor)
        && !uses.into_iter().any(|it| cx.is_null_tested(it))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_class_gets_one_finding_for_all_that_it_relies_on() {
        let found = flagged(
            &RULE,
            "Light lamp; void Awake() { lamp = [|GetComponent<Light>()|]; GetComponent<Light>().range = 1; gameObject.GetComponent<Camera>().Render(); }",
        );
        assert!(
            found[0]
                .suggestion
                .contains("[RequireComponent(typeof(Light)), RequireComponent(typeof(Camera))]")
        );
    }

    #[test]
    fn what_is_required_optional_or_elsewhere_is_left_alone() {
        clean(
            &RULE,
            "[RequireComponent(typeof(Light), typeof(BoxCollider))] class A : MonoBehaviour {}
            class B : A { void Start() { GetComponent<Collider>().enabled = false; } }",
        );
        clean(
            &RULE,
            "Light lamp; void Awake() { lamp = GetComponent<Light>(); } void Start() { if (lamp) lamp.range = 1; }",
        );
        clean(&RULE, "Light lamp; void Reset() { lamp = GetComponent<Light>(); }");
        clean(
            &RULE,
            "void M<T>(Collider other) { GetComponent<T>(); other.GetComponent<Light>(); GetComponent<IDisposable>(); }",
        );
    }
}
