use linesman_analysis::EdgeKind;
use linesman_csharp::{Modifiers, TypeDef};

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "engine-call-in-constructor",
    title: "Engine is called while Unity constructs the object",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Unity runs the constructors and field initializers of components, ScriptableObjects and
        serialized classes while it loads them, often on another thread. Most of the engine throws a
        `UnityException` there, and the fields that come after are left unset.

        Scope: The finding is minor for a static, which fails only if loading is the first use of its class.",
    flagged_example: "
        int ground = LayerMask.GetMask(\"Ground\");",
    clean_example: "
        int ground;
        void Awake() { ground = LayerMask.GetMask(\"Ground\"); }",
    check: Check::Nodes(&[Kind::Declarator, Kind::Constructor, Kind::Property], check),
};

fn check<'a>(cx: &Context<'a>, declaration: Node<'a>) -> Option<Fault<'a>> {
    let code = match declaration.kind() {
        Kind::Constructor if declaration.parameters().next().is_none() => declaration.body()?,
        Kind::Declarator if !declaration.parent()?.is(Kind::Field) => return None,
        _ => declaration.value().filter(|it| !it.kind().is_literal() && !it.is(Kind::Lambda))?,
    };
    let class = cx.program().enclosing_type(declaration)?;
    let is_static = declaration.modifiers().contains(Modifiers::STATIC);
    let is_object = class.derives_from("UnityEngine.MonoBehaviour")
        || class.derives_from("UnityEngine.ScriptableObject");
    let is_loaded_first = || {
        class
            .declarations()
            .flat_map(Node::attributes)
            .any(|it| it.name().starts_with("InitializeOnLoad"))
    };
    if !cx.project.serializes_fields_of(class) || is_static && (!is_object || is_loaded_first()) {
        return None;
    }
    let is_refused = |it| cx.used_member(it).is_some_and(|it| cx.needs_main_thread(it));
    let is_open = |it| cx.guards(it).is_empty();
    let path = cx.search_callees(code.own_descendants(), EdgeKind::CERTAIN, is_open, is_refused)?;
    if !is_object && !is_stored_in_field(cx, class) {
        return None;
    }
    let message = format!(
        "`{}` runs while Unity constructs `{}`, where the engine throws instead of answering.",
        excerpt(path.end),
        class.name()
    );
    let suggestion = match (is_object, class.derives_from("UnityEngine.MonoBehaviour")) {
        (_, true) => "Move it to `Awake`.",
        (true, _) => "Move it to `OnEnable`.",
        _ => "Move it to a method that the owner calls from `Awake`.",
    };
    let fault = Fault::along(&path, message, suggestion);
    Some(if is_static { fault.lowered_to(Severity::Minor) } else { fault })
}

/// Whether a Unity object has a serialized field of this class.
fn is_stored_in_field<'a>(cx: &Context<'a>, class: TypeDef<'a>) -> bool {
    let written = cx.mentions(class.name()).filter(|it| it.function().is_none());
    written.filter_map(|it| cx.program().enclosing_member(it)).any(|field| {
        field.owner().derives_from("UnityEngine.Object")
            && cx.project.is_serialized(field) == Some(true)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn initializers_constructors_and_their_calls_are_checked() {
        for code in [
            "float born = [|Time.time|];",
            "MaterialPropertyBlock block = [|new MaterialPropertyBlock()|];",
            r#"Subject() { Load(); } void Load() { [|PlayerPrefs.GetInt("a")|]; }"#,
            "[Serializable] class Loot { public float roll = [|Random.value|]; } class Chest : MonoBehaviour { public Loot loot; }",
        ] {
            flagged(&RULE, code);
        }
    }

    #[test]
    fn what_needs_no_engine_or_runs_later_is_clean() {
        for code in [
            r#"int id = Animator.StringToHash("a"), tint = Shader.PropertyToID("b"); float root = Mathf.Sqrt(2);"#,
            "Vector3 up = Vector3.up; LayerMask mask = 1; Subject() { Debug.Log(1); }",
            "Rect all = new Rect(0, 0, Screen.width, Screen.height); Vector3 down = Physics.gravity;",
            "float Now => Time.time; Func<float> now = () => Time.time;",
            "[Serializable] class Loot { public float roll = Random.value; }",
        ] {
            clean(&RULE, code);
        }
    }
}
