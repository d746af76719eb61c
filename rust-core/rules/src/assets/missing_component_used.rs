use linesman_csharp::{TypeDef, TypeKind};
use linesman_unity::assets::Object;

use super::may_be_added;
use super::start_up::{distinct_causes, has_only_engine_attributes, own_field, running_components};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "missing-component-used",
    title: "Missing component that the script relies on",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A script gets a component from its own GameObject and uses it without a test as soon as the
        object is loaded, but the saved object has no such component. That throws, and the rest of
        the method never runs. `[RequireComponent]` does not mend objects that were saved before it.
        Add the component to the object, or test the result.

        Scope: Only the certain case is reported, as for `empty-reference-used`. A type that any
        script adds at run time is left alone.",
    flagged_example: "
        //- Assets/Ball.cs
        class Ball : MonoBehaviour { void Start() { GetComponent<Rigidbody>().mass = 2; } }
        //- Assets/Level.unity
        Ball:
          Ball:",
    clean_example: "
        //- Assets/Ball.cs
        class Ball : MonoBehaviour { void Start() { GetComponent<Rigidbody>().mass = 2; } }
        //- Assets/Level.unity
        Ball:
          Rigidbody:
          Ball:",
    check: Check::Assets(check),
};

fn check<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let components = running_components(cx, asset, |used| looked_up(cx, used));
    let faults = components.into_iter().filter_map(|(component, needs)| {
        let mut missing = needs.into_iter().filter(|&(ty, _)| lacks(cx, component, ty));
        let (ty, used) = missing.find(|&(ty, _)| !may_be_added(cx, ty))?;
        let what = format!("{} has no `{}`", component.path(), ty.name());
        let suggestion = "Add the component, or use `TryGetComponent` if it is optional.";
        used.fault(cx, (component, component.line()), ty.name(), &what, suggestion)
    });
    distinct_causes(faults)
}

/// The `T`, if the expression can only be this object's `GetComponent<T>()`, or else null.
fn looked_up<'a>(cx: &Context<'a>, used: Node<'a>) -> Option<TypeDef<'a>> {
    let value = cx.local_origin(used);
    let call = if value.is(Kind::Invocation) { value } else { only_value(cx, value)? };
    let is_lookup = ["UnityEngine.Component.GetComponent", "UnityEngine.GameObject.GetComponent"]
        .iter()
        .any(|name| cx.refers_to(call, name));
    let is_own = call.is(Kind::Invocation)
        && is_lookup
        && call.receiver().is_none_or(|it| cx.is_own_object(it));
    cx.type_of(is_own.then(|| call.type_arguments().next())??).definition()
}

fn only_value<'a>(cx: &Context<'a>, variable: Node<'a>) -> Option<Node<'a>> {
    let field = own_field(cx, variable)?;
    let is_set_in_code_only = field.is_private()
        && has_only_engine_attributes(cx, field)
        && cx.project.is_serialized(field) == Some(false);
    let value = is_set_in_code_only.then(|| cx.sole_origin(variable))??;
    own_field(cx, value.parent()?.left()?).map(|_| value)
}

fn lacks<'a>(cx: &Context<'a>, component: Object<'a>, ty: TypeDef<'a>) -> bool {
    let script = cx.program().find_type("UnityEngine.MonoBehaviour");
    let may_be_script = ty.kind() == TypeKind::Interface
        || ty.has_unknown_base()
        || script.is_none_or(|it| ty.is_subtype_of(it) || it.is_subtype_of(ty));
    let is_other = |other: &Object<'a>| match cx.project.class_of(*other) {
        Some(class) if !class.has_unknown_base() => !class.is_subtype_of(ty),
        _ => other.type_name() == "MonoBehaviour" && !may_be_script,
    };
    component.components().is_some_and(|all| all.iter().all(is_other))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const CACHED: &str = "Collider shape; void Awake() { shape = GetComponent<Collider>(); }
        void Update() { shape.isTrigger = true; }";
    const BARE: &str = "Ball:\n  Subject:";

    fn case(script: &str, scene: &str) -> String {
        format!("//- Assets/Subject.cs\n{script}\n//- Assets/Level.unity\n{scene}")
    }

    #[test]
    fn a_lookup_is_followed_through_a_variable() {
        let local = "void Start() { var shape = gameObject.GetComponent<Collider>(); shape.isTrigger = true; }";
        for script in [CACHED, local] {
            let found = flagged_files(&RULE, &case(script, BARE), &["Assets/Level.unity"]);
            assert!(found[0].message.starts_with("Ball has no `Collider`"));
        }
    }

    #[test]
    fn an_instance_may_add_or_remove_the_component() {
        let prefab = "\n//- Assets/Ball.prefab\nBall:\n  Subject:";
        let added = format!("A = Assets/Ball.prefab:\nA>Ball:\n  BoxCollider:{prefab}");
        clean(&RULE, &case(CACHED, &added));
        let removed =
            format!("A = Assets/Ball.prefab:\n  Ball:BoxCollider: removed{prefab}\n  BoxCollider:");
        flagged_files(&RULE, &case(CACHED, &removed), &["Assets/Level.unity"]);
    }

    #[test]
    fn what_may_be_there_or_is_tested_is_left_alone() {
        for script in [
            &format!("{CACHED} void Build(GameObject it) {{ it.AddComponent<BoxCollider>(); }}"),
            &format!(
                "{CACHED} void Ensure<T>() where T : Component {{ gameObject.AddComponent<T>(); }} void OnEnable() {{ Ensure<Collider>(); }}"
            ),
            &format!("{CACHED} public void Use(Collider other) {{ shape = other; }}"),
            "void Start() { var shape = GetComponent<Collider>(); if (shape) shape.isTrigger = true; }",
            "void Start() { transform.parent.GetComponent<Collider>().isTrigger = true; }",
            "void Start() { GetComponentInChildren<Collider>().isTrigger = true; }",
        ] {
            clean(&RULE, &case(script, BARE));
        }
        let by_contract = "interface IHit { void Hit(); }
            class Subject : MonoBehaviour { void Start() { GetComponent<IHit>().Hit(); } }";
        clean(&RULE, &case(by_contract, &format!("{BARE}\n  InAPackage.cs:")));
    }
}
