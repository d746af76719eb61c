use std::iter::successors;

use linesman_analysis::{CallPath, EdgeKind, is_instance_holder, is_on_self, sole_result};
use linesman_csharp::{Member, TypeKind};
use linesman_unity::Traits;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "collection-changed-in-foreach",
    title: "A collection is changed inside its own foreach",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Adding to a list, set or dictionary, or removing from it, while a `foreach` walks it throws
        an `InvalidOperationException` on the next pass. So does assigning through its indexer. The
        change can also be in a method that the loop calls. `List.ForEach` and a loop over `Where` or
        `Select` walk the collection itself too.

        Scope: Nothing is reported when the loop ends right after the change, or walks a copy. A called
        method that only sometimes makes the change is minor.",
    flagged_example: "
        List<GameObject> enemies = new List<GameObject>();
        void Sweep()
        {
            foreach (GameObject enemy in enemies)
                if (enemy == null) enemies.Remove(enemy);
        }",
    clean_example: "
        List<GameObject> enemies = new List<GameObject>();
        void Sweep() => enemies.RemoveAll(enemy => enemy == null);",
    check: on!(check_loop, check_call),
};

const SUGGESTION: &str = "Loop over a copy, or collect the changes and make them after the loop.";

fn check_loop<'a>(cx: &Context<'a>, repeat: Foreach<'a>) -> Option<Fault<'a>> {
    check(cx, repeat.collection, repeat.body, |node| cx.goes_on_after(repeat.node, node))
}

fn check_call<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    let action = (call.name() == "ForEach").then(|| call.argument(0)?.view::<Lambda>())??;
    check(cx, call.receiver()?, action.body, |_| true)
}

fn check<'a>(
    cx: &Context<'a>,
    source: Node<'a>,
    body: Node<'a>,
    goes_on: impl Fn(Node<'a>) -> bool,
) -> Option<Fault<'a>> {
    let items =
        successors(Some(source), |&it| it.receiver().filter(|_| cx.has_trait(it, Traits::LAZY)))
            .last()?;
    let place = cx.place(items)?;
    let is_versioned = cx.type_of(items).definition().is_some_and(|it| {
        it.namespace() == "System.Collections.Generic" && it.kind() == TypeKind::Class
    });
    // Any other property can hand out a copy.
    let field = cx.storage(cx.callee(items).and_then(sole_result).unwrap_or(items));
    let uses = Vec::from_iter(cx.names_in(body, place.name()).filter(|&it| cx.is_at(it, &place)));
    if !is_versioned
        || field.is_none() && place.local().is_none()
        || uses.iter().any(|it| it.is_written())
    {
        return None;
    }
    let goes_on = |node: Node<'a>| node.function() == body.function() && goes_on(node);
    if let Some(change) =
        uses.into_iter().filter_map(|it| change_through(cx, it)).find(|&it| goes_on(it))
    {
        let message = format!(
            "`{}` changes `{}` while `foreach` walks it, so the next pass throws.",
            excerpt(change),
            excerpt(items)
        );
        return Some(Fault::new(change, message, SUGGESTION).with_evidence(source, "The loop."));
    }
    let (path, is_certain) = change_in_calls(cx, items, field?, body, goes_on)?;
    let message = format!(
        "`{}` {} `{}` while `foreach` walks it, and the next pass then throws.",
        path.start().name(),
        if is_certain { "changes" } else { "can change" },
        excerpt(items)
    );
    let fault = Fault::new(source, message, SUGGESTION)
        .with_calls(&path)
        .with_evidence(path.end, "It leads to this change.");
    Some(if is_certain { fault } else { fault.lowered_to(Severity::Minor) })
}

/// The call or assignment that changes the collection through this mention of it.
fn change_through<'a>(cx: &Context<'a>, mention: Node<'a>) -> Option<Node<'a>> {
    let access = mention.parent().filter(|_| mention.role() == Role::Target)?;
    match access.kind() {
        Kind::ElementAccess => access.parent().filter(|_| access.is_written()),
        _ => access.invocation().filter(|&it| cx.has_trait(it, Traits::MUTATES)),
    }
}

/// The calls by which the loop's body changes the field of the same object, and whether they
/// always do.
fn change_in_calls<'a>(
    cx: &Context<'a>,
    items: Node<'a>,
    field: Member<'a>,
    body: Node<'a>,
    goes_on: impl Fn(Node<'a>) -> bool,
) -> Option<(CallPath<'a>, bool)> {
    let calls = Vec::from_iter(
        body.own_views::<Invocation>().map(|it| it.node).filter(|&it| cx.callee(it).is_some()),
    );
    let mentions =
        calls.first().map(|_| cx.references(field))?.into_iter().filter(|&it| !body.contains(it));
    let changes = Vec::from_iter(mentions.filter_map(|it| Some((change_through(cx, it)?, it))));
    changes.first()?;
    let is_on_singleton =
        |it: Node<'a>| it.receiver().and_then(|it| cx.member(it)).is_some_and(is_instance_holder);
    let is_on_ours = |path: &CallPath<'a>| {
        let mention = changes.iter().filter(|it| it.0 == path.end).map(|it| it.1);
        let steps = [items].into_iter().chain(path.edges.iter().map(|it| it.site)).chain(mention);
        field.is_static()
            || is_on_singleton(items)
            || steps.filter(|&it| !is_on_self(it)).last().is_none_or(is_on_singleton)
    };
    // Asking whether there is something to remove is no condition.
    let is_sure = |node: Node<'a>| {
        node.loops().next().is_none()
            && cx.guards(node).into_iter().all(|guard| {
                guard.holds
                    && guard.condition.receiver().is_some_and(|it| cx.member(it) == Some(field))
                    || cx.null_outcome(guard).is_some_and(|it| !it.is_null)
            })
    };
    [true, false].into_iter().find_map(|is_certain| {
        let is_open = |node: Node<'a>| match body.contains(node) {
            true => goes_on(node),
            false => {
                if is_certain {
                    is_sure(node)
                } else {
                    node.file() == body.file()
                        || changes.iter().any(|it| it.0.file() == node.file())
                }
            }
        };
        let is_change = |node| changes.iter().any(|it| it.0 == node);
        let path =
            cx.search_callees(calls.iter().copied(), EdgeKind::DIRECT, is_open, is_change)?;
        is_on_ours(&path).then_some((path, is_certain))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn changes_in_the_loop() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "foreach (int x in all) { [|all.Add(x)|]; }",
                "foreach (int x in all) { foreach (int y in row) { [|all.Remove(y)|]; break; } }",
                "var map = new Dictionary<int, int>(); foreach (int key in map.Keys) [|map[key] = 0|];",
            ],
        );
        each_clean(
            &RULE,
            &[
                "foreach (int x in all) if (x > 0) { all.Remove(x); break; }",
                "while (a) foreach (int x in all) { all.Remove(x); break; }",
                "foreach (int x in all.ToArray()) all.Remove(x);",
                "foreach (int x in row) row[0] = x;",
                "foreach (int x in all) { Action later = () => all.Remove(x); }",
            ],
        );
    }

    #[test]
    fn changes_in_called_methods() {
        flagged(
            &RULE,
            "List<int> all; void Drop(int x) => all.Remove(x); void M() { foreach (int x in [|all|]) Drop(x); }",
        );
        flagged(&RULE, "class Unit { static List<Unit> all; void Die() { Leave(); } void Leave() { all.Remove(this); }
        static void M() { foreach (Unit unit in [|all|]) unit.Die(); } }");
        clean(
            &RULE,
            "class Tree { List<Tree> children; void Clear() { foreach (Tree child in children) child.Clear(); children.Clear(); } }",
        );
        clean(
            &RULE,
            "List<int> all; List<int> All => new List<int>(all); void Drop(int x) => all.Remove(x);
        void M() { foreach (int x in All) Drop(x); }",
        );
    }

    #[test]
    fn a_lazy_query_and_for_each_walk_the_collection_itself() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "foreach (int x in all.Where(it => it > 0)) [|all.Remove(x)|];",
                "all.ForEach(x => [|all.Remove(x)|]);",
            ],
        );
        each_clean(
            &RULE,
            &[
                "foreach (int x in all.Where(it => it > 0).ToList()) all.Remove(x);",
                "all.ToList().ForEach(x => all.Remove(x));",
            ],
        );
    }
}
