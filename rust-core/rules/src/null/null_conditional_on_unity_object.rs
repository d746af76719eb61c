use linesman_analysis::FakeNull;
use linesman_csharp::TypeKind;

use super::bypass::{
    Bypass, Rewrite, braces_for_if, is_repeatable, parentheses_for_conditional, severity_of,
    token_between,
};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "null-conditional-on-unity-object",
    title: "?. lets a destroyed object through",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0008"],
    fix: Some(Safety::Review),
    explanation: "
        A destroyed Unity object is not really null: Unity overloads `==` to say that it is. In the
        Editor, an empty serialized field and a failed `GetComponent` give such an object too, for
        the engine's own types. `?.` does not use the overload, so it goes on to use the object,
        which throws.

        Scope: The finding is major when the project shows how: code destroys the object and keeps
        the reference, or a saved object has an empty field or lacks the component. It is minor when
        code destroys other objects of the class, or when the game is not at hand. A use that does
        not reach the engine is not reported.",
    flagged_example: "
        GameObject target;
        void Hide() { target?.SetActive(false); }",
    clean_example: "
        GameObject target;
        void Hide() { if (target != null) target.SetActive(false); }",
    check: Check::Nodes(&[Kind::ConditionalAccess], |cx, access| BYPASS.check(cx, access)),
};

const BYPASS: Bypass = Bypass {
    subject: |_, access| access.target().filter(|_| access.is(Kind::ConditionalAccess)),
    harm,
    rewrite,
    consequence: "`?.` uses it all the same",
    advice: "Test `{} != null` instead.",
};

/// A destroyed script's own members still run, until they come to the engine.
fn harm<'a>(cx: &Context<'a>, access: Node<'a>, cause: FakeNull<'a>) -> Option<Severity> {
    // The next scene's instance replaces a static before it is used again.
    if matches!(cause, FakeNull::Static(..)) {
        return None;
    }
    let binding = access.value()?.descendants().find(|it| it.is(Kind::MemberBinding))?;
    let used = binding.invocation().unwrap_or(binding);
    let throws = match cx.callee(used) {
        Some(function) => {
            !cx.used_member(used)?.is_static()
                && cx.use_of_engine(linesman_analysis::code_of(function)).is_some()
        }
        None => cx.used_member(used).is_some_and(|it| cx.needs_live_object(it)),
    };
    throws.then(|| severity_of(cause))
}

fn rewrite<'a>(cx: &Context<'a>, access: Node<'a>, target: Node<'a>) -> Option<Rewrite> {
    if !is_repeatable(target) {
        return None;
    }
    let (name, value, parent) = (target.text(), access.value()?, access.parent()?);
    let head = Span::new(access.span().start, token_between(target, "?", value)?.end);
    if parent.is(Kind::ExpressionStatement) {
        let test = (head, format!("if ({name} != null) {name}"));
        return Some(Rewrite::new(parent, braces_for_if(parent), test));
    }
    // A value type would need a cast, and a body may have to stay a statement.
    let may_be_statement = matches!(access.role(), Role::Body | Role::Initializer | Role::Update)
        && value.descendants().any(|it| it.is(Kind::Invocation));
    if !cx.type_of(access).is_kind(TypeKind::Class)
        || may_be_statement
        || access.role() == Role::Target
    {
        return None;
    }
    let (open, close) = parentheses_for_conditional(access);
    let choice = (head, format!("{name} != null ? {name}"));
    Some(Rewrite::new(access, (open, &format!(" : null{close}")), choice))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const ENEMY: &str = "class Enemy : MonoBehaviour { public void Hit() {} public void Hide() { enabled = false; } }";

    #[track_caller]
    fn graded(severity: Severity, members: &str) {
        let found = flagged(&RULE, &format!("{ENEMY} class A : MonoBehaviour {{ {members} }}"));
        assert_eq!(found[0].severity, severity, "{members}");
    }

    #[test]
    fn a_statement_on_a_variable_is_fixed() {
        fixed(
            &RULE,
            Safety::Review,
            "Light lamp; void M() { [|lamp?.gameObject.SetActive(true)|]; }",
            "Light lamp; void M() { if (lamp != null) lamp.gameObject.SetActive(true); }",
        );
        fixed(
            &RULE,
            Safety::Review,
            "Animator a; void M(bool b) { if (b) [|this.a?.Play(0)|]; else return; }",
            "Animator a; void M(bool b) { if (b) { if (this.a != null) this.a.Play(0); } else return; }",
        );
    }

    #[test]
    fn properties_and_values_are_fixed_under_review() {
        fixed(
            &RULE,
            Safety::Review,
            "Animator A { get; set; } void M() { [|A?.Play(0)|]; }",
            "Animator A { get; set; } void M() { if (A != null) A.Play(0); }",
        );
        fixed(
            &RULE,
            Safety::Review,
            "Light a; string M() => [|a?.name|] ?? \"none\";",
            "Light a; string M() => (a != null ? a.name : null) ?? \"none\";",
        );
        for unfixable in
            ["Light a; float? M() => [|a?.range|];", "Animator a; void M() => [|a?.Play(0)|];"]
        {
            assert!(flagged(&RULE, unfixable)[0].fix.is_none());
        }
    }

    #[test]
    fn one_subject_is_one_finding_in_a_member() {
        let before = "Animator a, b; void M() { [|a?.Play(0)|]; [|b?.Play(0)|]; a?.Play(1); }";
        let after = "Animator a, b; void M() { if (a != null) a.Play(0); \
                     if (b != null) b.Play(0); if (a != null) a.Play(1); }";
        fixed(&RULE, Safety::Review, before, after);
        assert!(flagged(&RULE, before)[0].evidence.iter().any(|it| it.note == "The same here."));
    }

    #[test]
    fn an_object_that_code_destroys_and_keeps_is_major() {
        for members in [
            "Enemy e; void OnMouseUp() { Destroy(e.gameObject); } void Update() { [|e?.Hide()|]; }",
            "Light a; void OnMouseUp() { Destroy(a); } Light Lamp => a; void Update() { [|Lamp?.Reset()|]; }",
        ] {
            graded(Severity::Major, members);
        }
    }

    #[test]
    fn a_placeholder_is_major_if_a_saved_object_has_one_and_else_clean() {
        let case = |code: &str, saved: &str| {
            format!(
                "//- Assets/A.cs\nclass A : MonoBehaviour {{ {code} }}\n//- Assets/A.prefab\nA:\n  A:\n{saved}"
            )
        };
        let (filled, empty) = ("    lamp: <A:Light>\n  Light:", "    lamp: {fileID: 0}");
        for code in [
            "public Light lamp; void Start() { [|lamp?.Reset()|]; }",
            "void Start() { [|GetComponent<Light>()?.Reset()|]; }",
        ] {
            let found = flagged(&RULE, &case(code, empty));
            assert_eq!(found[0].severity, Severity::Major, "{code}");
            assert!(found[0].evidence.iter().any(|it| it.path == "Assets/A.prefab"));
        }
        clean(&RULE, &case("void Start() { GetComponent<Light>()?.Reset(); }", filled));
        let kept =
            flagged(&RULE, &case("public Light lamp; void Start() { [|lamp?.Reset()|]; }", filled));
        assert_eq!(kept[0].severity, Severity::Minor);
    }

    #[test]
    fn a_kept_object_of_an_unknown_game_is_minor() {
        for members in [
            "GameObject target; void M() { [|target?.SetActive(true)|]; }",
            "Enemy e; void M() { [|e?.Hide()|]; }",
            "void M(GameObject g) { var a = g.GetComponent<Animator>(); [|a?.Play(0)|]; }",
            "List<Animator> all; void M() { foreach (var a in all) [|a?.Play(0)|]; }",
            "Animator a; IEnumerator M() { if (a == null) yield break; yield return null; [|a?.Play(0)|]; }",
        ] {
            graded(Severity::Minor, members);
        }
    }

    #[test]
    fn an_object_that_is_alive_or_really_null_is_left_alone() {
        for members in [
            "Enemy e; void Kill() { Destroy(e.gameObject); } void M() { e?.Hit(); }",
            "Enemy e; void Kill() { Destroy(e); e = null; } void M() { e?.Hide(); }",
            "Enemy e; void Awake() { e = GetComponent<Enemy>(); } void M() { e?.Hide(); }",
            "Material skin; void M() { skin?.SetFloat(0, 1); }",
            "Animator Get() => Get(); void M() { Get()?.Play(0); }",
            "void M() { gameObject.AddComponent<Animator>()?.Play(0); }",
            "void M(GameObject g) { var copy = Instantiate(g); copy?.SetActive(true); }",
            "void M() { GameObject.Find(\"a\")?.SetActive(true); transform.parent?.Rotate(0, 0, 1); }",
            "void M() { GetComponent<Enemy>()?.Hit(); GetComponentInParent<Animator>()?.Play(0); }",
            "void M() { foreach (var a in GetComponents<Animator>()) a?.Play(0); }",
            "void M() { if (TryGetComponent(out Animator a)) a?.Play(0); }",
            "void M(UnknownThing t) { Animator a = t.Find(); a?.Play(0); }",
            "void M(object o) { (o as Animator)?.Play(0); }",
            "void OnTriggerEnter(Collider other) { other?.SendMessage(\"a\"); }",
            "Animator a; void M() { if (a != null) a?.Play(0); if (!a) return; a?.Play(1); }",
            "GameObject g; void M() { g = new GameObject(); g?.SetActive(true); }",
            "Animator a; Animator Live => a ? a : null; void M() { Live?.Play(0); }",
            "static Enemy e; void M() { Boss?.Hit(); } \
             static Enemy Boss { get { if (e == null) e = FindObjectOfType<Enemy>(); return e; } }",
        ] {
            clean(&RULE, &format!("{ENEMY} class A : MonoBehaviour {{ {members} }}"));
        }
    }

    #[test]
    fn other_types_are_left_alone() {
        clean(&RULE, "Action done; UnknownThing thing; void M() { done?.Invoke(); thing?.Go(); }");
        clean(&RULE, "class Camera { public void Go() {} void M(Camera other) { other?.Go(); } }");
    }

    #[test]
    fn a_required_component_is_no_placeholder() {
        let code = "[RequireComponent(typeof(Light))] class Lamp : MonoBehaviour {
            public Light bulb;
            void Awake() { GetComponent<Light>()?.Reset(); bulb = GetComponent<Light>(); }
            bool IsOn() => bulb?.enabled == true; }";
        clean(&RULE, code);
    }
}
