use linesman_csharp::TypeKind;

use super::bypass::{
    Bypass, Rewrite, braces_for_if, is_engine_object, parentheses_for_conditional, repeatability,
    token_between,
};
use super::hazard::Hazard;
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

        An object that was just created, found or tested with `!= null` is not reported. The finding
        is minor when nothing shows that the object is destroyed or that using it would throw.",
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
    is_harmful: reaches_the_engine,
    rewrite,
    consequence: "`?.` uses it all the same",
    advice: "Test `{} != null` instead.",
};

/// A destroyed script's own members still run, but not those that it has from the engine.
fn reaches_the_engine<'a>(cx: &Context<'a>, access: Node<'a>, _: Hazard<'a>) -> bool {
    let first =
        access.value().and_then(|it| it.descendants().find(|it| it.is(Kind::MemberBinding)));
    let owner = first.and_then(|it| cx.symbol(it).members().first().map(|member| member.owner()));
    access.target().is_some_and(|target| is_engine_object(cx, target))
        || owner.is_some_and(|owner| owner.namespace() == "UnityEngine")
}

fn rewrite<'a>(cx: &Context<'a>, access: Node<'a>, target: Node<'a>) -> Option<Rewrite> {
    let safety = repeatability(cx, target)?;
    let (name, value, parent) = (target.text(), access.value()?, access.parent()?);
    let head = Span::new(access.span().start, token_between(target, "?", value)?.end);
    if parent.is(Kind::ExpressionStatement) {
        let test = (head, format!("if ({name} != null) {name}"));
        return Some(Rewrite::new(safety, parent, braces_for_if(parent), test));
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
    Some(Rewrite::new(Safety::Review, access, (open, &format!(" : null{close}")), choice))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const ENEMY: &str = "class Enemy : MonoBehaviour { public void Hit() {} }";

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
            "void M(Light lamp) { [|lamp?.gameObject.SetActive(true)|]; }",
            "void M(Light lamp) { if (lamp != null) lamp.gameObject.SetActive(true); }",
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
            "string M(Light a) => [|a?.name|] ?? \"none\";",
            "string M(Light a) => (a != null ? a.name : null) ?? \"none\";",
        );
        for unfixable in
            ["float? M(Light a) => [|a?.range|];", "void M(Animator a) => [|a?.Play(0)|];"]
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
        assert_eq!(flagged(&RULE, before)[0].evidence[1].note, "The same here.");
    }

    #[test]
    fn a_use_that_is_likely_to_throw_is_major() {
        for members in [
            "GameObject target; void M() { [|target?.SetActive(true)|]; }",
            "[SerializeField] Material skin; void M() { [|skin?.SetFloat(0, 1)|]; }",
            "void M() { [|GetComponent<Animator>()?.Play(0)|]; }",
            "void M() { var a = GetComponent<Animator>(); [|a?.Play(0)|]; }",
            "Animator a; Animator Anim => a; void M() { [|Anim?.Play(0)|]; }",
            "Enemy e; void M() { [|e?.gameObject.SetActive(true)|]; }",
            "Enemy e; void Kill() { Destroy(e.gameObject); } void M() { [|e?.Hit()|]; }",
            "Animator a; IEnumerator M() { if (a == null) yield break; yield return null; [|a?.Play(0)|]; }",
            "Animator a; void M() { if (a is null) return; [|a?.Play(0)|]; }",
        ] {
            graded(Severity::Major, members);
        }
    }

    #[test]
    fn a_use_that_may_well_be_harmless_is_minor() {
        for members in [
            "[SerializeField] Enemy e; void M() { [|e?.Hit()|]; }",
            "Enemy e; void Kill() { Destroy(e); e = null; } void M() { [|e?.Hit()|]; }",
            "Material skin; void M() { [|skin?.SetFloat(0, 1)|]; }",
            "void M(Animator a) { [|a?.Play(0)|]; }",
            "List<Animator> all; void M() { foreach (var a in all) [|a?.Play(0)|]; }",
            "IEnumerator M() { var g = new GameObject(); yield return null; [|g?.SetActive(true)|]; }",
            "Animator Get() => Get(); void M() { [|Get()?.Play(0)|]; }",
        ] {
            graded(Severity::Minor, members);
        }
    }

    #[test]
    fn an_object_that_is_alive_or_really_null_is_left_alone() {
        for members in [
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
            bool IsOn() => [|bulb?.enabled|] == true; }";
        assert_eq!(flagged(&RULE, code)[0].severity, Severity::Minor);
    }
}
