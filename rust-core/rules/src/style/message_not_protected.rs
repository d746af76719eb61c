use linesman_csharp::Modifiers;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "message-not-protected",
    title: "Unity message that is not protected",
    category: Category::Design,
    severity: Severity::Minor,
    default: false,
    aliases: &["UNT0021"],
    fix: Some(Safety::Review),
    explanation: "
        A subclass can declare a message that its base class keeps private, and the compiler says
        nothing: Unity then calls only the subclass's. If the message is `protected`, the compiler
        warns of the hiding and the subclass can call it. A public message invites calls from other
        scripts.

        Scope: Sealed classes and overrides are not reported.",
    flagged_example: r#"
        void Awake() { name = "Door"; }"#,
    clean_example: r#"
        protected void Awake() { name = "Door"; }"#,
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, declaration: MethodDeclaration<'a>) -> Option<Fault<'a>> {
    let modifiers = declaration.modifiers();
    if modifiers.intersects(Modifiers::PROTECTED | Modifiers::OVERRIDE | Modifiers::STATIC) {
        return None;
    }
    let method = cx.member(declaration.node)?;
    cx.project.message(method)?;
    if method.owner().modifiers().contains(Modifiers::SEALED) || cx.overrides_or_implements(method)
    {
        return None;
    }
    let access = if method.is_private() {
        "private, so a subclass can hide it unawares"
    } else {
        "open to other scripts, though only Unity should call it"
    };
    let message = format!("`{}` is {access}.", method.name());
    // Narrowing it could break a caller, an override or a listener in an asset.
    let patch = method.is_private().then(|| protect(declaration)).flatten();
    Some(
        Fault::new(declaration.identifier, message, "Make it `protected`, or seal the class.")
            .with_fix(patch),
    )
}

fn protect(method: MethodDeclaration<'_>) -> Option<Patch> {
    let patch = Patch::new(Safety::Review, "Make it protected");
    let ty = method.return_type.span().start;
    match method.modifiers() {
        Modifiers::PRIVATE => {
            let start = method.script().text()[..ty as usize].rfind("private")?;
            Some(patch.replace(Span::from(start..start + "private".len()), "protected"))
        }
        others => others.is_empty().then(|| patch.insert(ty, "protected ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_private_message_is_fixed_and_a_public_one_only_reported() {
        fixed(
            &RULE,
            Safety::Review,
            "private void [|Start|]() {} [Obsolete] void [|Update|]() {}",
            "protected void Start() {} [Obsolete] protected void Update() {}",
        );
        assert_eq!(flagged(&RULE, "public virtual void [|Awake|]() {}")[0].fix, None);
    }

    #[test]
    fn what_cannot_or_need_not_be_protected_is_left_alone() {
        clean(&RULE, "sealed class Door : MonoBehaviour { void Start() {} }");
        clean(
            &RULE,
            "interface ITick { void Update(); } class Door : MonoBehaviour, ITick { public void Update() {} void Open() {} }",
        );
    }
}
