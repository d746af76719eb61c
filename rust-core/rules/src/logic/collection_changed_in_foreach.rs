use std::iter::successors;

use linesman_csharp::{Member, MemberKind, Type};

use super::loops::goes_on_after;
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

        Nothing is reported when the loop ends right after the change, or walks a copy. A called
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
    check: Check::Nodes(&[Kind::Foreach, Kind::Invocation], check),
};

const VERSIONED: [&str; 9] = [
    "List",
    "Dictionary",
    "HashSet",
    "Queue",
    "Stack",
    "LinkedList",
    "SortedDictionary",
    "SortedList",
    "SortedSet",
];
const CHANGES: [&str; 12] = [
    "Add",
    "TryAdd",
    "Insert",
    "Remove",
    "Clear",
    "Sort",
    "Enqueue",
    "Dequeue",
    "Push",
    "Pop",
    "UnionWith",
    "ExceptWith",
];
/// These read their source as the loop goes, and make no copy of it.
const LAZY_QUERIES: [&str; 5] = ["Where", "Select", "OfType", "Cast", "Distinct"];
/// How far calls are followed.
const MAX_DEPTH: usize = 3;
const MAX_METHODS: usize = 40;

fn check<'a>(cx: &Context<'a>, repeat: Node<'a>) -> Option<Fault<'a>> {
    let (source, body) = match repeat.kind() {
        Kind::Foreach => (repeat.value()?, repeat.body()?),
        _ if repeat.name() == "ForEach" => (repeat.receiver()?, repeat.argument(0)?.body()?),
        _ => return None,
    };
    let is_view = |it: Node<'a>| {
        matches!(it.name(), "Keys" | "Values")
            || it.is(Kind::Invocation) && LAZY_QUERIES.contains(&it.name())
    };
    let items = successors(Some(source), |&it| it.receiver().filter(|_| is_view(it))).last()?;
    if !matches!(items.kind(), Kind::Name | Kind::MemberAccess) || !is_versioned(&cx.type_of(items))
    {
        return None;
    }
    // A property can hand out a copy.
    let member = cx.member(items).map(|it| stored_in(cx, it));
    let field = member.map_or(Some(None), |it| it.map(Some))?;
    let uses: Vec<_> =
        cx.names_in(body, items.name()).filter(|&it| cx.is_same_variable(it, items)).collect();
    if uses.iter().any(|it| it.is_written()) {
        return None;
    }
    let goes_on = |&it: &Node<'a>| {
        it.function() == body.function() && (!repeat.is(Kind::Foreach) || goes_on_after(repeat, it))
    };
    let suggestion = "Loop over a copy, or collect the changes and make them after the loop.";
    if let Some(change) = uses.into_iter().filter_map(change_through).find(goes_on) {
        let message = format!(
            "`{}` changes `{}` while `foreach` walks it, so the next pass throws.",
            excerpt(change),
            excerpt(items)
        );
        return Some(Fault::new(change, message, suggestion).with_evidence(source, "The loop."));
    }
    let field = field?;
    let mut calls = body.own_descendants().filter(|it| it.is(Kind::Invocation)).peekable();
    calls.peek()?;
    let changes: Vec<_> = cx.references(field).into_iter().filter_map(change_through).collect();
    changes.first()?;
    let mut search = Search {
        cx,
        changes,
        visited: Vec::new(),
        is_shared: field.is_static() || items.receiver().is_some_and(|it| is_singleton(cx, it)),
    };
    let is_own = items.receiver().is_none_or(|it| it.is(Kind::This));
    let (call, (change, is_certain)) = calls.find_map(|call| {
        Some((call, search.through(call, is_own, MAX_DEPTH)?)).filter(|_| goes_on(&call))
    })?;
    let message = format!(
        "`{}` {} `{}` while `foreach` walks it, and the next pass then throws.",
        call.name(),
        if is_certain { "changes" } else { "can change" },
        excerpt(items)
    );
    let fault = Fault::new(source, message, suggestion)
        .with_evidence(call, "The loop calls this.")
        .with_evidence(change, "It leads to this change.");
    Some(if is_certain { fault } else { fault.lowered_to(Severity::Minor) })
}

fn is_versioned(ty: &Type<'_>) -> bool {
    ty.definition().is_some_and(|it| {
        it.namespace() == "System.Collections.Generic" && VERSIONED.contains(&it.name())
    })
}

/// The field or automatic property that holds what a member gives.
fn stored_in<'a>(cx: &Context<'a>, member: Member<'a>) -> Option<Member<'a>> {
    let Some(body) = member.function().and_then(Node::body) else {
        return member.declaration().map(|_| member);
    };
    let returned = body.statements().next().and_then(Node::value).unwrap_or(body);
    cx.member(returned).filter(|it| it.kind() == MemberKind::Field && returned.is(Kind::Name))
}

/// The call or assignment that changes the collection through this mention of it.
fn change_through(mention: Node<'_>) -> Option<Node<'_>> {
    let access = mention.parent().filter(|_| mention.role() == Role::Target)?;
    match access.kind() {
        Kind::ElementAccess => access.parent().filter(|_| access.is_written()),
        _ => access
            .invocation()
            .filter(|it| CHANGES.iter().any(|start| it.name().starts_with(start))),
    }
}

fn is_singleton<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    cx.member(value).is_some_and(|it| {
        it.is_static() && it.ty().definition() == Some(it.owner())
            || it.is_static() && it.name().eq_ignore_ascii_case("instance")
    })
}

struct Search<'c, 'a> {
    cx: &'c Context<'a>,
    changes: Vec<Node<'a>>,
    visited: Vec<Member<'a>>,
    /// Whether there is only one such collection, whichever object the code runs on.
    is_shared: bool,
}

impl<'a> Search<'_, 'a> {
    /// The change that a call leads to, and whether it always does. `is_own` says that the calling
    /// code runs on the collection's owner.
    fn through(&mut self, call: Node<'a>, is_own: bool, depth: usize) -> Option<(Node<'a>, bool)> {
        let cx = self.cx;
        let method = cx.member(call).filter(|it| {
            depth > 0 && self.visited.len() < MAX_METHODS && !self.visited.contains(it)
        })?;
        self.visited.push(method);
        let function = method.function().filter(|it| !it.is_iterator())?;
        let reaches_owner = |receiver: Option<Node<'a>>| match receiver {
            Some(it) if !matches!(it.kind(), Kind::This | Kind::Base) => Err(is_singleton(cx, it)),
            _ => Ok(()),
        };
        let is_own = reaches_owner(call.receiver()).map_or_else(|is_single| is_single, |()| is_own);
        let is_certain = |node: Node<'a>| {
            let asks_collection = |it: Node<'a>| {
                it.is(Kind::Invocation)
                    && matches!(it.name(), "Contains" | "ContainsKey" | "TryGetValue")
            };
            node.loops().next().is_none()
                && node.guards().iter().all(|it| {
                    it.holds && asks_collection(it.condition)
                        || it.null_test().is_some_and(|it| !it.is_null)
                })
        };
        let is_on_ours = |change: Node<'a>| {
            let holder = change
                .left()
                .or(change.value())
                .unwrap_or(change)
                .receiver()
                .and_then(Node::receiver);
            self.is_shared || reaches_owner(holder).map_or_else(|is_single| is_single, |()| is_own)
        };
        let direct =
            self.changes.iter().find(|&&it| it.function() == Some(function) && is_on_ours(it));
        if let Some(&change) = direct {
            return Some((change, is_certain(change)));
        }
        let mut calls = function.own_descendants().filter(|it| it.is(Kind::Invocation));
        calls.find_map(|inner| {
            let (change, always) = self.through(inner, is_own, depth - 1)?;
            Some((change, always && is_certain(inner)))
        })
    }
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
