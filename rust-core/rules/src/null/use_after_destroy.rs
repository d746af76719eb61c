use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "use-after-destroy",
    title: "Object is used after it is destroyed",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        An object is gone as soon as `DestroyImmediate` returns, and at the end of the frame after
        `Destroy`. From then on the engine's members of it throw a `MissingReferenceException`. Using it
        later in the same frame as `Destroy` is fine, but not after a `yield` or an `await`.",
    flagged_example: "
        void Remove(GameObject item) { DestroyImmediate(item); Debug.Log(item.name); }",
    clean_example: "
        void Remove(GameObject item) { Debug.Log(item.name); DestroyImmediate(item); }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    // Most calls are settled by this, without being resolved.
    let function = call.function()?;
    let is_used_later = |it: Node<'a>| {
        let subject = it.receiver().filter(|_| it.name() == "gameObject").unwrap_or(it);
        let later = cx.names_after(call.node, function, subject.name());
        later.filter_map(Node::parent).any(|it| it.is(Kind::MemberAccess))
            && cx.is_unity_object(subject)
    };
    let is_in_destroying_script = || {
        let outline = &cx.program().file(call.file()).outline;
        call.receiver().is_none()
            && ["Destroy", "DestroyImmediate"].iter().any(|it| outline.may_mention(it))
    };
    let mut given = call.arguments().filter_map(Node::value).chain(call.receiver());
    if !given.any(is_used_later) && !is_in_destroying_script() {
        return None;
    }
    let destruction = cx.destruction(call.node)?;
    let subject = destruction.subject();
    // The component's own coroutines end with it.
    if cx.is_own_object(subject) && !destruction.is_immediate {
        return None;
    }
    let throws = |node| cx.used_member(node).is_some_and(|it| cx.needs_live_object(it));
    let used = cx.use_after_destruction(destruction, throws)?.end()?;
    let message = format!("`{}` has been destroyed by now, so this throws.", excerpt(subject));
    let fault = Fault::new(used, message, "Use the object before it is destroyed.");
    Some(fault.with_evidence(call, "It is destroyed here."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_engine_throws_once_the_object_is_gone() {
        for code in [
            "void M(Light it) { DestroyImmediate(it.gameObject); [|it.color|] = Color.red; }",
            "void M(GameObject it, bool b) { if (b) { DestroyImmediate(it); } print([|it.name|]); }",
            "void M(GameObject it) { Drop(it); print([|it.name|]); } void Drop(GameObject g) => DestroyImmediate(g);",
            "IEnumerator M(GameObject it) { Destroy(it); yield return null; [|it.SetActive(true)|]; }",
        ] {
            flagged(&RULE, code);
        }
    }

    #[test]
    fn a_live_or_tested_object_is_clean() {
        for code in [
            "void M(GameObject it) { Destroy(it); print(it.name); }",
            "void M(GameObject it) { DestroyImmediate(it); it = new GameObject(); print(it.name); }",
            "void M(GameObject it) { DestroyImmediate(it); if (it) print(it.name); }",
            "void M(GameObject it, bool b) { if (b) DestroyImmediate(it); if (!b) print(it.name); }",
            "IEnumerator M(AudioSource it) { Destroy(it); yield return new WaitForSeconds(it.time); }",
            "GameObject it; void M() { DestroyImmediate(it); Make(); print(it.name); } void Make() { it = new GameObject(); }",
        ] {
            clean(&RULE, code);
        }
    }
}
