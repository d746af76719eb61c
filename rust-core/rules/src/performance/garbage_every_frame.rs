use linesman_csharp::TypeKind;
use linesman_unity::Traits;

use super::array_copied_in_loop::COPIES;
use crate::call_evidence::how_often;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "garbage-every-frame",
    title: "Garbage on every frame",
    category: Category::Performance,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        What a frame allocates, the garbage collector must later find and free, and its work shows
        as uneven frame times. LINQ, new collections and arrays, built strings, boxed values and
        lambdas that capture variables all allocate.

        Scope: Only code that runs on every frame, behind no unknown condition, is reported, and once
        for each statement. LINQ and new collections are major, once for each method of the script
        that repeats them, and otherwise minor. Single small objects are minor, and reported only in
        scripts with an update method or a coroutine. `OnGUI` is left out, since IMGUI allocates
        whatever the script does.",
    flagged_example: "
        List<Light> lamps;
        void Update()
        {
            foreach (var lamp in lamps.Where(it => it.enabled)) lamp.range++;
        }",
    clean_example: "
        List<Light> lamps;
        void Update()
        {
            foreach (var lamp in lamps) if (lamp.enabled) lamp.range++;
        }",
    check: Check::Nodes(
        &[
            Kind::Invocation,
            Kind::New,
            Kind::NewArray,
            Kind::Binary,
            Kind::InterpolatedString,
            Kind::Lambda,
            Kind::Cast,
            Kind::Foreach,
            Kind::MemberAccess,
        ],
        check,
    ),
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Garbage {
    Linq,
    Collection,
    Text,
    Object,
    Closure,
    Box,
    Enumerator,
    Copy,
}

impl Garbage {
    /// What the code does, and what to do instead.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Linq => ("allocates for LINQ", "Write a loop, filling a list that you reuse."),
            Self::Collection => {
                ("allocates a collection", "Keep one in a field, and clear and refill it.")
            }
            Self::Text => ("builds a new string", "Build it only when its values change."),
            Self::Object => ("allocates an object", "Make it once and keep it in a field."),
            Self::Closure => (
                "allocates a delegate for what it captures",
                "Write a loop, or keep the delegate in a field.",
            ),
            Self::Copy => ("makes a new array", "Read it once, and keep it in a field."),
            Self::Box => ("boxes a value", "Keep the value in its own type."),
            Self::Enumerator => (
                "is looped over through an interface, which allocates an enumerator",
                "Loop by index, or use the collection's own type.",
            ),
        }
    }
}

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    // Small allocations are everywhere, and tracing them all would resolve most of a project's calls.
    let is_traced = |&garbage: &Garbage| is_heavy(garbage) || cx.may_have_frame_root(node.file());
    let garbage = garbage_of(cx, node).filter(is_traced)?;
    let site = if node.is(Kind::Foreach) { node.value()? } else { node };
    let chain = cx.every_frame(site).filter(|it| it.root.name() != "OnGUI")?;
    // Logging on every frame has a rule of its own.
    let is_logged =
        node.statement().and_then(Node::value).is_some_and(|it| cx.has_trait(it, Traits::LOGS));
    if is_logged
        || !is_worst_of_its_statement(cx, node, garbage)
        || continues_run(cx, node, garbage)
    {
        return None;
    }
    let (effect, suggestion) = garbage.wording();
    let message = format!("`{}` {effect} {}.", excerpt(site), how_often(&chain));
    let fault = Fault::new(site, message, suggestion).with_cost_chain(&chain);
    // A method of another script serves other callers too, so it is seldom the one to change.
    let is_serious =
        is_heavy(garbage) && chain.root.file() == node.file() && !follows_another(cx, node);
    Some(if is_serious { fault } else { fault.lowered_to(Severity::Minor) })
}

/// A method that allocates again and again has one cause, which its first statement stands for.
fn follows_another<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let code = node.function().into_iter().flat_map(Node::own_descendants);
    let mut earlier = code.take_while(|&it| Some(it) != node.statement() && it != node);
    earlier.any(|it| garbage_of(cx, it).is_some_and(is_heavy) && cx.every_frame(it).is_some())
}

/// Statements in a row that each make the same small thing are mended together.
fn continues_run<'a>(cx: &Context<'a>, node: Node<'a>, garbage: Garbage) -> bool {
    let previous = node
        .statement()
        .and_then(|own| own.parent()?.children().take_while(|&it| it != own).last());
    let plain = previous.filter(|it| it.is(Kind::ExpressionStatement) && !is_heavy(garbage));
    let mut code = plain.into_iter().flat_map(Node::own_descendants);
    let is_logged = |it| cx.has_trait(it, Traits::LOGS);
    !plain.and_then(Node::value).is_some_and(is_logged)
        && code.any(|it| garbage_of(cx, it) == Some(garbage) && cx.every_frame(it).is_some())
}

fn is_heavy(garbage: Garbage) -> bool {
    matches!(garbage, Garbage::Linq | Garbage::Collection)
}

/// The first heavy allocation, else the first of any kind. A lambda's body counts with it.
fn is_worst_of_its_statement<'a>(cx: &Context<'a>, node: Node<'a>, garbage: Garbage) -> bool {
    let is_outside =
        |it: &Node<'a>| it.kind().is_statement() || it.member_declaration() == Some(*it);
    let whole = match node.kind() {
        Kind::Foreach => node.value(),
        _ => node.self_and_ancestors().take_while(|it| !is_outside(it)).last(),
    };
    let others = whole.into_iter().flat_map(Node::own_descendants).filter(|&it| it != node);
    let is_worse = |other: Node<'a>| {
        let is_earlier = other.id() < node.id() || node.is(Kind::Foreach);
        garbage_of(cx, other)
            .is_some_and(|it| (is_heavy(it), is_earlier) > (is_heavy(garbage), false))
            && cx.every_frame(other).is_some()
    };
    !others.into_iter().any(is_worse)
}

fn garbage_of<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Garbage> {
    let when = |holds: bool, garbage| holds.then_some(garbage);
    match node.kind() {
        Kind::Invocation => garbage_of_call(cx, node),
        Kind::NewArray => Some(Garbage::Collection),
        // In a loop, it has a rule of its own.
        Kind::MemberAccess => {
            let is_copy = cx.has_trait(node, COPIES) && !node.is_written();
            when(is_copy && node.loops().next().is_none(), Garbage::Copy)
        }
        Kind::New => {
            // The collector does not free a Unity object, which is a leak and has its own rule.
            let ty = Some(cx.type_of(node))
                .filter(|it| it.is_kind(TypeKind::Class) && !cx.is_unity_object(node))?;
            let is_collection = ty.definition()?.namespace().starts_with("System.Collections");
            Some(if is_collection { Garbage::Collection } else { Garbage::Object })
        }
        Kind::InterpolatedString => when(node.children().next().is_some(), Garbage::Text),
        Kind::Binary => when(joins_text(node) && cx.constant(node).is_none(), Garbage::Text),
        Kind::Lambda => when(captures(cx, node), Garbage::Closure),
        Kind::Cast => {
            let to_object = node.written_type()?.text() == "object";
            when(to_object && cx.type_of(node.value()?).is_value_type(), Garbage::Box)
        }
        Kind::Foreach => {
            let ty = cx.type_of(node.value()?).definition()?;
            let is_standard = ty.namespace().starts_with("System.Collections");
            when(is_standard && ty.kind() == TypeKind::Interface, Garbage::Enumerator)
        }
        _ => None,
    }
}

fn garbage_of_call<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Garbage> {
    let prints_value = || {
        let ty = call.receiver().filter(|_| call.name() == "ToString").map(|it| cx.type_of(it));
        ty.is_some_and(|it| it.is_value_type() && !it.is("bool"))
    };
    if cx.has_trait(call, Traits::ALLOCATES) {
        let is_linq = cx.used_member(call)?.owner().is("System.Linq.Enumerable");
        return Some(if is_linq { Garbage::Linq } else { Garbage::Collection });
    }
    if cx.has_trait(call, COPIES) {
        return Some(Garbage::Copy);
    }
    (cx.has_trait(call, Traits::BUILDS_STRING) || prints_value()).then_some(Garbage::Text)
}

/// A run of `+` with a string literal among its operands.
fn joins_text(sum: Node<'_>) -> bool {
    let is_sum = |it: &Node<'_>| it.is(Kind::Binary) && it.operator() == Operator::Add;
    let sums = std::iter::successors(Some(sum), |it| it.left()).take_while(is_sum);
    !sum.parent().is_some_and(|it| is_sum(&it) && sum.role() == Role::Left)
        && sums.flat_map(Node::children).any(|it| it.is(Kind::String))
}

/// The compiler makes one delegate, once, for a lambda that uses nothing around it.
fn captures<'a>(cx: &Context<'a>, lambda: Node<'a>) -> bool {
    lambda.descendants().any(|it| match it.kind() {
        Kind::This | Kind::Base => true,
        Kind::Name if it.role() != Role::Name => match cx.symbol(it) {
            Symbol::Local(local) => {
                !lambda.contains(local)
                    && !local.is(Kind::LocalFunction)
                    && cx.constant(it).is_none()
            }
            Symbol::Member(member) => !member.is_static() && it.role() != Role::Left,
            _ => false,
        },
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn in_update(body: &str) -> String {
        format!(
            "List<int> all; IReadOnlyList<int> view; int score; string label; const string Unit = \"m\";
            void Update()\n{{\n{body}\n}}"
        )
    }

    #[test]
    fn linq_and_collections_are_major() {
        for body in [
            "score = [|all.Where(it => it > score).Select(it => it * 2).Sum()|];",
            "score = [|all.Count(it => it > 0)|];",
            "all = [|new List<int>()|];",
            "foreach (var it in [|all.ToArray()|]) score++;",
            "foreach (var it in [|all.Distinct()|]) score++;",
            "label = \"Top \" + [|new[] { score, 1 }|].Length;",
        ] {
            assert_eq!(flagged(&RULE, &in_update(body))[0].severity, Severity::Major, "{body}");
        }
    }

    #[test]
    fn small_objects_are_minor_and_reported_once_a_statement() {
        for body in [
            "label = [|\"Score \" + score.ToString() + Unit|];",
            "label = [|$\"{score} points\"|];",
            "label = [|string.Format(\"{0}\", score)|];",
            "label = [|score.ToString()|];",
            "var block = [|new MaterialPropertyBlock()|];",
            "int limit = 3; all.RemoveAll([|it => it > limit|]);",
            "var boxed = [|(object)score|];",
            "foreach (var it in [|view|]) score++;",
        ] {
            assert_eq!(flagged(&RULE, &in_update(body))[0].severity, Severity::Minor, "{body}");
        }
    }

    #[test]
    fn a_run_of_like_statements_is_one_finding() {
        flagged(&RULE, &in_update("label = [|$\"{score} m\"|]; name = $\"{score} s\";"));
    }

    #[test]
    fn what_allocates_nothing_is_left_alone() {
        for body in [
            "transform.position = new Vector3(score + 1, 0, Mathf.Max(1, 2));",
            "label = \"1\" + Unit; label = $\"plain\"; label = label.ToString();",
            "all.RemoveAll(it => it < 0);",
            "foreach (var it in all) score += all.Count() + all.First();",
            "Span<int> few = stackalloc int[4];",
        ] {
            clean(&RULE, &in_update(body));
        }
    }

    #[test]
    fn what_may_not_run_on_every_frame_is_left_alone() {
        for body in [
            "if (score > 9) label = \"Score \" + score;",
            "all ??= new List<int>();",
            "Debug.Assert(score > 0, \"Score \" + score);",
            "if (all == null) throw new Exception(\"No \" + label);",
        ] {
            clean(&RULE, &in_update(body));
        }
        clean(&RULE, "int score; void OnGUI() { GUILayout.Label(\"Score \" + score); }");
        clean(&RULE, "List<int> all = new List<int>(); void Start() { all = all.ToList(); }");
    }

    #[test]
    fn arrays_that_the_engine_copies_out_are_garbage() {
        flagged(&RULE, "Renderer skin; void Update() { var all = [|skin.materials|]; }");
        flagged(
            &RULE,
            "void Update() { foreach (var key in [|Enum.GetValues(typeof(KeyCode))|]) {} }",
        );
        clean(&RULE, "Renderer skin; Material[] all; void Update() { skin.materials = all; }");
    }

    #[test]
    fn a_handler_of_a_frame_event_counts() {
        let case = "static class Pads { static IList<int> all;
            static void Init() { UnityEngine.InputSystem.InputSystem.onAfterUpdate += Poll; }
            static void Poll() { foreach (var pad in [|all|]) {} } }";
        flagged(&RULE, case);
    }

    #[test]
    fn a_new_unity_object_is_left_to_the_rule_for_leaks() {
        clean(&RULE, "Mesh shape; void Update() { shape = new Mesh(); }");
    }

    #[test]
    fn a_method_has_one_major_finding() {
        let found =
            flagged(&RULE, "void Update() { var a = [|new int[2]|]; var b = [|new int[3]|]; }");
        assert_eq!((found[0].severity, found[1].severity), (Severity::Major, Severity::Minor));
    }
}
