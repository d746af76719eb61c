use linesman_csharp::{Member, Modifiers};
use linesman_unity::{Timing, builds};

use crate::patch::indentation_at;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "base-message-skipped",
    title: "The base class's message no longer runs",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Unity calls one method for each message: that of the most derived class. A subclass that
        declares its own `Awake` switches off the base class's, and the compiler says nothing if
        that one is private.

        Scope: An override of a setup or teardown message that leaves out its `base` call is a minor
        finding, since it may be meant, and so is a method with a comment about its base, or
        one whose base sets no field of the object. Writing
        `new` marks a replacement as deliberate.",
    flagged_example: "
        class Unit : MonoBehaviour
        {
            protected Rigidbody body;
            protected virtual void Awake() { body = GetComponent<Rigidbody>(); }
        }

        class Tank : Unit
        {
            void Awake() { name = \"Tank\"; }
        }",
    clean_example: "
        class Unit : MonoBehaviour
        {
            protected Rigidbody body;
            protected virtual void Awake() { body = GetComponent<Rigidbody>(); }
        }

        class Tank : Unit
        {
            protected override void Awake() { base.Awake(); name = \"Tank\"; }
        }",
    check: Check::Nodes(&[Kind::Method], check),
};

fn check<'a>(cx: &Context<'a>, declaration: Node<'a>) -> Option<Fault<'a>> {
    let (name, owner) = (declaration.name(), cx.program().enclosing_type(declaration)?);
    let base_class = owner.base_class().filter(|base| base.library_index().is_none())?;
    let message = cx.project.messages_of(owner).find(|message| message.name == name)?;
    let is_override = declaration.modifiers().contains(Modifiers::OVERRIDE);
    if is_override && !matches!(message.timing, Timing::Setup | Timing::Teardown)
        || declaration.modifiers().contains(Modifiers::NEW)
        || is_empty(declaration.body()?) && is_override
        || owner.declarations().flat_map(Node::descendants).any(|it| is_base_call(it, name))
    {
        return None;
    }
    let receives =
        |method: &Member<'a>| !method.is_static() && cx.project.message(*method).is_some();
    let method = cx.member(declaration).filter(receives)?;
    let hidden = base_class.all_members_named(name).find(receives)?;
    let mut versions = hidden.declarations();
    let base = versions.find(|it| it.configuration().intersects(declaration.configuration()))?;
    let lost = lost_work(cx, base, declaration);
    let first = *lost.first()?;
    // Other work, such as a singleton's, is often left out on purpose or done in another way.
    let is_field = |it: &&Node<'a>| cx.storage(**it).is_some_and(|field| !field.is_static());
    let unset = lost.iter().find(is_field).copied();
    let text = match is_override {
        true => format!("`{method}` does not call `base.{name}`, so `{hidden}` never runs for it."),
        false => format!("`{method}` hides `{hidden}`, which Unity then no longer calls."),
    };
    let advice = match (is_override, is_overridable(hidden)) {
        (true, _) => format!("Call `base.{name}`, unless it is left out on purpose."),
        (_, true) => format!("Make this an `override` that calls `base.{name}`."),
        _ => format!("Make `{hidden}` `protected virtual`, and this an `override` that calls it."),
    };
    let fault = Fault::new(declaration.name_node()?, text, advice)
        .with_evidence(unset.unwrap_or(first), "This is skipped.")
        .with_fix(call_base(declaration, method, hidden));
    let is_for_debugging =
        message.timing == Timing::Editor || !base.builds().intersects(builds::RELEASE_PLAYERS);
    if speaks_of_base(declaration) {
        return Some(
            fault.lowered_by_guess(
                declaration,
                "A comment speaks of the base, so this may be meant.",
            ),
        );
    }
    let is_mild = is_override || is_for_debugging || unset.is_none();
    Some(if is_mild { fault.lowered_to(Severity::Minor) } else { fault })
}

fn speaks_of_base(declaration: Node<'_>) -> bool {
    let script = declaration.script();
    let siblings = declaration.parent().into_iter().flat_map(Node::children);
    let previous = siblings.take_while(|&it| it != declaration).last().unwrap_or(declaration);
    let around = Span::new(previous.span().end, declaration.span().end);
    let comments = script.comments().iter().filter(|it| it.overlaps(around));
    let mut words =
        comments.flat_map(|it| script.text()[it.range()].split(|c: char| !c.is_alphanumeric()));
    words.any(|word| word.eq_ignore_ascii_case("base"))
}

fn is_base_call(node: Node<'_>, name: &str) -> bool {
    node.is(Kind::MemberAccess)
        && node.name() == name
        && node.target().is_some_and(|it| it.is(Kind::Base))
}

/// What the base method calls or sets, and its replacement does not.
fn lost_work<'a>(cx: &Context<'a>, base: Node<'a>, replacement: Node<'a>) -> Vec<Node<'a>> {
    let effects = |method: Node<'a>| {
        let code = method.body().into_iter().flat_map(Node::descendants);
        let effects = code.filter(|it| {
            it.is_written()
                || it.is(Kind::Invocation)
                    && (it.role() == Role::Body
                        || it.parent().is_some_and(|it| it.is(Kind::ExpressionStatement)))
        });
        // Nothing reads the fields of an object that is being destroyed.
        let is_last_write = |it: Node<'a>| {
            method.name() == "OnDestroy"
                && it.receiver().is_none()
                && it.parent().is_some_and(|it| it.operator() == Operator::Assign)
                && cx.storage(it).is_some_and(|it| !it.is_static())
        };
        effects
            .filter(|&it| !matches!(cx.symbol(it), Symbol::Local(_)) && !is_last_write(it))
            .collect::<Vec<_>>()
    };
    let kept = effects(replacement);
    let is_logging =
        |call| cx.call(call).and_then(|it| it.owner()).is_some_and(|it| it.is("UnityEngine.Debug"));
    let work = effects(base)
        .into_iter()
        .filter(|&it| !is_logging(it) && !calls_empty_hook(cx, it, replacement));
    work.filter(|effect| kept.iter().all(|it| it.name() != effect.name())).collect()
}

/// Whether the call runs a method that is empty for the class at `site`.
fn calls_empty_hook<'a>(cx: &Context<'a>, call: Node<'a>, site: Node<'a>) -> bool {
    let class = cx.program().enclosing_type(site).filter(|_| call.receiver().is_none());
    let hook = class.and_then(|class| class.all_members_named(call.name()).next());
    call.is(Kind::Invocation) && hook.and_then(|hook| hook.function()?.body()).is_some_and(is_empty)
}

fn is_empty(body: Node<'_>) -> bool {
    body.is(Kind::Block) && body.statements().next().is_none()
}

fn is_overridable(method: Member<'_>) -> bool {
    let modifiers = method.modifiers();
    modifiers.intersects(Modifiers::VIRTUAL | Modifiers::OVERRIDE)
        && !modifiers.contains(Modifiers::SEALED)
}

fn call_base<'a>(declaration: Node<'a>, method: Member<'a>, hidden: Member<'a>) -> Option<Patch> {
    let body = declaration.body().filter(|body| body.is(Kind::Block))?;
    let is_plain =
        method.ty().is("void") && hidden.ty().is("void") && method.has_same_signature(hidden);
    // A statement under `#if` is no place for a call that every build needs.
    let first = body.statements().next().filter(|it| is_plain && it.builds() == body.builds())?;
    let text = declaration.script().text();
    let mut patch = Patch::new(Safety::Review, "Call the base method");
    if !method.modifiers().contains(Modifiers::OVERRIDE) {
        let access = match hidden.modifiers() & Modifiers::ACCESS {
            Modifiers::PUBLIC => "public",
            Modifiers::PROTECTED => "protected",
            _ => return None,
        };
        let has_only_access = Modifiers::ACCESS.contains(declaration.modifiers());
        if !is_overridable(hidden) || !has_only_access || declaration.attributes().next().is_some()
        {
            return None;
        }
        let head = Span::new(declaration.span().start, declaration.written_type()?.span().start);
        patch = patch.replace(head, format!("{access} override "));
    }
    let arguments: Vec<_> = declaration.parameters().map(Node::name).collect();
    let call = format!("base.{}({});", method.name(), arguments.join(", "));
    let opening = body.span().start + 1;
    let has_own_line =
        text[opening as usize..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
    let separator = match has_own_line {
        true => format!("\n{}", indentation_at(text, first.span().start)),
        false => " ".to_owned(),
    };
    Some(patch.insert(opening, separator + &call))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn family(base: &str, derived: &str) -> String {
        format!(
            "class A : MonoBehaviour {{ protected int hp; protected void Init() {{ hp--; }} {base} }}\n\
             class Between : A {{}}\nclass B : Between {{\n{derived} }}"
        )
    }

    const VIRTUAL: &str = "protected virtual void Awake() { hp = 1; }";

    #[test]
    fn a_private_message_is_hidden_without_a_warning() {
        let found = flagged(&RULE, &family("void Update() { hp++; }", "void [|Update|]() {}"));
        assert_eq!((found[0].severity, found[0].evidence.len()), (Severity::Major, 1));
        assert!(found[0].fix.is_none());
    }

    #[test]
    fn hiding_what_only_the_editor_runs_is_minor() {
        let base = "\n#if UNITY_EDITOR\nvoid OnGUI() { Init(); }\n#endif\n";
        assert_eq!(
            flagged(&RULE, &family(base, "void [|OnGUI|]() {}"))[0].severity,
            Severity::Minor
        );
    }

    #[test]
    fn a_virtual_message_is_overridden_and_called() {
        fixed(
            &RULE,
            Safety::Review,
            &family(VIRTUAL, "private void [|Awake|]() { Init(); }"),
            &family(VIRTUAL, "protected override void Awake() { base.Awake(); Init(); }"),
        );
    }

    #[test]
    fn an_override_without_the_call_is_minor() {
        let before = family(VIRTUAL, "protected override void [|Awake|]() {\n  Init();\n}");
        let after =
            family(VIRTUAL, "protected override void Awake() {\n  base.Awake();\n  Init();\n}");
        fixed(&RULE, Safety::Review, &before, &after);
        assert_eq!(flagged(&RULE, &before)[0].severity, Severity::Minor);
    }

    #[test]
    fn a_comment_about_the_base_only_lowers_the_finding() {
        for (comment, severity) in
            [("The base would reset it.", Severity::Minor), ("Load the database.", Severity::Major)]
        {
            let derived = format!("// {comment}\nvoid [|Awake|]() {{ Init(); }}");
            assert_eq!(flagged(&RULE, &family(VIRTUAL, &derived))[0].severity, severity);
        }
    }

    #[test]
    fn deliberate_replacements_are_left_alone() {
        for derived in [
            "new void Awake() { Init(); }",
            "protected override void Awake() {}",
            "protected override void Awake() { hp = 2; }",
            "protected override void Awake() { Later(); } void Later() { base.Awake(); }",
        ] {
            clean(&RULE, &family(VIRTUAL, derived));
        }
    }

    #[test]
    fn nothing_is_reported_when_no_work_is_lost() {
        for (base, derived) in [
            ("void Start() {}", "void Start() { Init(); }"),
            ("void Start() { Debug.Log(1); }", "void Start() { Init(); }"),
            ("void Start() { Init(); }", "void Start() { Init(); hp = 2; }"),
            ("void Start() { Begin(); } protected virtual void Begin() {}", "void Start() {}"),
            ("void Tick() { hp++; }", "void Tick() { Init(); }"),
            ("public virtual void Update() { hp++; }", "public override void Update() { Init(); }"),
        ] {
            clean(&RULE, &family(base, derived));
        }
    }
}
