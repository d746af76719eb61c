use std::cmp::Ordering;

use linesman_analysis::{EdgeKind, Phase, code_of, is_instance_holder, is_on_self, sole_result};
use linesman_csharp::TypeDef;
use linesman_unity::assets::Asset;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "singleton-used-before-set",
    title: "Singleton is used before it is set",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Unity runs `Awake` and `OnEnable` for one script after another, in no set order, and `Start`
        only after all of those. A script that uses another's singleton that early finds it null
        whenever it happens to go first, which can differ between the Editor and a build. Set
        singletons in `Awake` and use them from `Start`, or give the scripts an execution order.

        Scope: It is reported when both scripts start in one scene, and the singleton does not come
        from an earlier one. The finding is minor when the order is left to chance, and major when
        it is certainly wrong.",
    flagged_example: "
        //- Assets/Score.cs
        class Score : MonoBehaviour { public static Score Instance; public int points; void Start() { Instance = this; } }
        //- Assets/Coin.cs
        class Coin : MonoBehaviour { void Awake() { Score.Instance.points++; } }
        //- Assets/Level.unity
        Game:
          Score:
          Coin:",
    clean_example: "
        //- Assets/Score.cs
        class Score : MonoBehaviour { public static Score Instance; public int points; void Awake() { Instance = this; } }
        //- Assets/Coin.cs
        class Coin : MonoBehaviour { void Start() { Score.Instance.points++; } }
        //- Assets/Level.unity
        Game:
          Score:
          Coin:",
    check: on!(check),
};

/// A singleton that is only ever set as its own component starts.
struct Setter<'a> {
    write: Node<'a>,
    class: TypeDef<'a>,
    phase: Phase,
}

fn check<'a>(cx: &Context<'a>, method: MethodDeclaration<'a>) -> Option<Fault<'a>> {
    let phase = Phase::of_message(method.name())?;
    let class = cx.message_of(method.node).and(cx.program().enclosing_type(method.node))?;
    let too_early = |read: Node<'a>| {
        let setter =
            setter_of(cx, read).filter(|it| !class.is_subtype_of(it.class) && it.phase >= phase)?;
        cx.dereference(read)?;
        let order = cx.start_order((class, phase), (setter.class, setter.phase));
        let scene = (order != Ordering::Greater).then(|| shared_scene(cx, class, &setter))??;
        Some((setter, order, scene))
    };
    let is_open = |node: Node<'a>| {
        (node.is(Kind::MemberAccess) && node.invocation().is_none() || is_on_self(node))
            && cx.guards(node).is_empty()
            && cx.pause_before(node).is_none()
    };
    let is_goal = |node| too_early(node).is_some();
    let path = cx.search_callees(code_of(method.node), EdgeKind::DIRECT, is_open, is_goal)?;
    let (setter, order, scene) = too_early(path.end)?;
    let (name, own) = (excerpt(path.end), method.name());
    let theirs = format!("{}.{}", setter.class.name(), cx.triggers(setter.write).names().next()?);
    let message = match order {
        Ordering::Less => format!("`{own}` runs before `{theirs}` sets `{name}`, so this throws."),
        _ => format!(
            "Nothing makes `{theirs}` set `{name}` before this `{own}` runs, so this can throw."
        ),
    };
    let suggestion =
        "Set the singleton in `Awake` and use it from `Start`, or set an execution order.";
    let fault = Fault::along(&path, message, suggestion)
        .with_evidence(setter.write, "It is set here.")
        .with_file_evidence(scene.path(), 1, "Both start in this scene.");
    Some(if order == Ordering::Less { fault } else { fault.lowered_to(Severity::Minor) })
}

fn setter_of<'a>(cx: &Context<'a>, read: Node<'a>) -> Option<Setter<'a>> {
    let class = read.view::<MemberAccess>().filter(|it| it.role() == Role::Target)?.receiver;
    let Symbol::Type(class) = cx.symbol(class) else { return None };
    let holder = cx.member(read).filter(|&it| is_instance_holder(it))?;
    let field = cx.storage(holder.function().map_or(Some(read), sole_result)?)?;
    let writes = cx.references(field).into_iter().filter(|it| it.is_written());
    let mut writes = writes.filter(|it| !it.assigned_value().is_some_and(|it| it.is(Kind::Null)));
    let write = writes.next()?;
    // The same write appears once in each configuration.
    let is_only = writes.all(|it| (it.file(), it.span()) == (write.file(), write.span()));
    let triggers = cx.triggers(write);
    let phase = Phase::of_message(triggers.names().next()?)?;
    let is_at_start =
        triggers.are_among(if phase == Phase::Load { &["Awake", "OnEnable"] } else { &["Start"] });
    (is_only && is_at_start).then_some(Setter { write, class: class.definition()?, phase })
}

/// A scene in which an object of each class starts, with no earlier scene to set the singleton.
fn shared_scene<'a>(cx: &Context<'a>, user: TypeDef<'a>, setter: &Setter<'a>) -> Option<Asset<'a>> {
    let holding = cx.scenes_holding(setter.class);
    let is_active = |it: linesman_unity::assets::Object<'a>| {
        it.value("m_IsActive").is_none_or(|it| it.field.integer() != Some(0))
    };
    let users = cx.project.objects_of(user).into_iter();
    let mut users =
        users.filter(|it| holding.contains(&it.asset()) && it.self_and_ancestors().all(is_active));
    let may_be_set_earlier = holding.len() > 1 && cx.survives_scenes(setter.class);
    Some(users.next()?.asset()).filter(|_| !may_be_set_earlier)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(score: &str, coin: &str) -> String {
        format!(
            "//- Assets/Score.cs\n{score}\n//- Assets/Coin.cs\nclass Coin : MonoBehaviour {{ {coin} }}\n\
            //- Assets/Level.unity\nGame:\n  Score:\n  Coin:"
        )
    }

    const SCORE: &str = "class Score : MonoBehaviour {
        static Score one; public static Score Instance => one; public void Add() {} void Awake() { one = this; } }";

    #[test]
    fn severity_follows_the_execution_order() {
        let coin = "void OnEnable() { Collect(); } void Collect() { [|Score.Instance|].Add(); }";
        assert_eq!(flagged(&RULE, &case(SCORE, coin))[0].severity, Severity::Minor);
        let late = format!("[DefaultExecutionOrder(5)] {SCORE}");
        assert_eq!(flagged(&RULE, &case(&late, coin))[0].severity, Severity::Major);
        let meta = "\n//- Assets/Score.cs.meta\nguid: guid(Assets/Score.cs)\nMonoImporter:\n  executionOrder: -5";
        clean(&RULE, &(case(&late, "void Awake() { Score.Instance.Add(); }") + meta));
    }

    #[test]
    fn a_later_tested_or_lazy_use_is_clean() {
        for coin in [
            "void Start() { Score.Instance.Add(); }",
            "void Awake() { if (Score.Instance != null) Score.Instance.Add(); }",
            "void Awake() { Score.Instance?.Add(); }",
        ] {
            clean(&RULE, &case(SCORE, coin));
        }
        let lazy = SCORE.replace("=> one;", "=> one ? one : one = FindAnyObjectByType<Score>();");
        clean(&RULE, &case(&lazy, "void Awake() { Score.Instance.Add(); }"));
    }
}
