use linesman_csharp::{Member, Modifiers, TypeDef};

use crate::patch::with_own_lines;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "empty-update-message",
    title: "Empty per-frame message",
    category: Category::Performance,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0001"],
    fix: Some(Safety::Safe),
    explanation: "
        Unity calls `Update` and the other per-frame messages on every component that declares them,
        even when the body is empty. Each call crosses from the engine into C#, which adds up over
        many objects.

        Scope: One empty method costs too little to notice, so the rule is off by default. A method
        that is virtual, that overrides or hides another, that other code or an asset
        calls, or whose body is under `#if` is not reported.",
    flagged_example: "void Update() { }",
    clean_example: "void Update() { transform.Rotate(0, 90 * Time.deltaTime, 0); }",
    check: Check::Nodes(&[Kind::Method], check),
};

/// Others change what Unity does just by existing, as `OnAnimatorMove` turns root motion off.
const INERT_WHEN_EMPTY: [&str; 8] = [
    "Update",
    "LateUpdate",
    "FixedUpdate",
    "OnGUI",
    "OnCollisionStay",
    "OnCollisionStay2D",
    "OnTriggerStay",
    "OnTriggerStay2D",
];

fn check<'a>(cx: &Context<'a>, declaration: Node<'a>) -> Option<Fault<'a>> {
    let body = declaration.body().filter(|it| it.is(Kind::Block))?;
    let is_empty = body.children().all(|it| it.is(Kind::Empty));
    if !is_empty
        || !INERT_WHEN_EMPTY.contains(&declaration.name())
        || declaration.script().has_conditions_in(declaration.span())
        || declaration.attributes().next().is_some()
    {
        return None;
    }
    let method = cx.member(declaration)?;
    let is_component = method.owner().derives_from("UnityEngine.MonoBehaviour");
    if !is_component || cx.project.message(method).is_none() || has_a_purpose(cx, method) {
        return None;
    }
    let name = method.name();
    let message = format!("`{name}` is empty, but Unity still spends time calling it.");
    let removed = with_own_lines(declaration.script().text(), with_documentation(declaration));
    // Code that is not at hand may call a visible method, and a string may name any.
    let is_unnamed = method.is_private()
        && !method.owner().files().any(|file| cx.has_uncompiled_mention(file, name))
        && !cx.mentions(name).any(|it| it.is(Kind::String));
    let safety = if is_unnamed { Safety::Safe } else { Safety::Review };
    let patch = Patch::new(safety, format!("Remove `{name}`")).replace(removed, "");
    let fault = Fault::new(declaration, message, "Remove the method.");
    Some(fault.spanning(declaration.name_node()?.span()).with_fix(patch))
}

fn has_a_purpose<'a>(cx: &Context<'a>, method: Member<'a>) -> bool {
    let (class, name) = (method.owner(), method.name());
    let open = Modifiers::VIRTUAL | Modifiers::OVERRIDE | Modifiers::NEW | Modifiers::PARTIAL;
    // A base class or an interface in a DLL may declare it too.
    let has_unknown_parent = || {
        let parents = class.declarations().flat_map(|it| it.children_in(Role::Base));
        parents.into_iter().any(|parent| !cx.type_of(parent).is_known())
    };
    let mut parents = class.self_and_base_classes().skip(1).chain(class.interfaces());
    method.modifiers().intersects(open)
        || class.has_unknown_base()
        || !method.is_private() && (has_unknown_parent() || is_a_base_class(class))
        || gives_a_needed_checkbox(method)
        || parents.any(|parent| parent.members_named(name).next().is_some())
        || !cx.references(method).is_empty()
        || is_called_by_asset(cx, method)
}

/// The Editor offers a private `Update` neither to a UnityEvent nor to an animation event, so the
/// commonest case reads no asset.
fn is_called_by_asset(cx: &Context<'_>, method: Member<'_>) -> bool {
    let can_be_chosen = !method.is_private() || method.name() != "Update";
    can_be_chosen && cx.assets().naming_method(method.name()).next().is_some()
}

/// Its visible method makes the compiler warn a subclass that declares the same message.
fn is_a_base_class(class: TypeDef<'_>) -> bool {
    class.modifiers().contains(Modifiers::ABSTRACT) || class.subtypes().next().is_some()
}

/// The Inspector shows a component's `enabled` box only if it has a message that the box affects.
fn gives_a_needed_checkbox(method: Member<'_>) -> bool {
    let class = method.owner();
    let affected =
        ["Start", "Update", "LateUpdate", "FixedUpdate", "OnGUI", "OnEnable", "OnDisable"];
    let mut messages = affected.iter().flat_map(|name| class.all_members_named(name));
    let mut code = class.declarations().flat_map(Node::descendants);
    let is_own_state = |it: Node<'_>| {
        matches!(it.text(), "enabled" | "this.enabled" | "isActiveAndEnabled")
            && it.role() != Role::Name
    };
    messages.all(|it| it == method) && code.any(is_own_state)
}

/// XML documentation that stayed behind would pass to the next member.
fn with_documentation(declaration: Node<'_>) -> Span {
    let (script, mut span) = (declaration.script(), declaration.span());
    for comment in script.comments().iter().rev().filter(|it| it.end <= declaration.span().start) {
        let gap = &script.text()[comment.end as usize..span.start as usize];
        if !script.text()[comment.range()].starts_with("///") || !gap.trim().is_empty() {
            break;
        }
        span.start = comment.start;
    }
    span
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_method_is_removed_safely_unless_its_comments_go_too() {
        let before = "int a;\nvoid [|Update|]()\n{\n\n}\nvoid [|OnGUI|]() { }\nint b;";
        fixed(&RULE, Safety::Safe, before, "int a;\nint b;");
        let documented = "/// <summary>Moves.</summary>\nvoid [|FixedUpdate|]() { }\nint b;";
        fixed(&RULE, Safety::Review, documented, "int b;");
        fixed(&RULE, Safety::Review, "void [|Update|]() { /* Move(); */ }\nint b;", "int b;");
    }

    #[test]
    fn a_method_that_unseen_code_may_call_is_removed_under_review() {
        fixed(&RULE, Safety::Review, "public void [|Update|]() { }\nint b;", "int b;");
        for caller in
            [r#"void M() { Invoke("Update", 1); }"#, "#if X\nvoid M() { Update(); }\n#endif"]
        {
            fixed(&RULE, Safety::Review, &format!("void [|Update|]() {{ }}\n{caller}"), caller);
        }
    }

    #[test]
    fn a_method_with_a_purpose_is_left_alone() {
        clean(&RULE, "protected virtual void Update() { }");
        clean(&RULE, "void Update() { } void Start() { Update(); }");
        clean(&RULE, "void Update()\n{\n#if CHEATS\nprint(1);\n#endif\n}");
        clean(&RULE, "void OnAnimatorMove() { } void Start() { }");
        clean(
            &RULE,
            "class Mover : MonoBehaviour { void Update() { print(1); } }
            class Statue : Mover { void Update() { } }",
        );
        clean(
            &RULE,
            "interface ITicks { void Update(); }
            class A : MonoBehaviour, ITicks { public void Update() { } }
            class B : MonoBehaviour, IUnknown { public void Update() { } }",
        );
        clean(&RULE, "abstract class Driver : MonoBehaviour { public void Update() { } }");
        clean(&RULE, "void Update() { } void OnMouseDown() { if (enabled) print(1); }");
        clean(
            &RULE,
            "//- Assets/Subject.cs
            void LateUpdate() { }
            //- Assets/Walk.anim
            AnimationClip:
              m_Events:
              - functionName: LateUpdate",
        );
        clean(&RULE, "class Plain { void Update() { } }");
    }
}
