use linesman_unity::Traits;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "hit-count-ignored",
    title: "Whole buffer read after a non-allocating query",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        A non-allocating physics query fills the start of its buffer and returns how many hits it
        wrote. The rest keeps the hits of earlier queries. Code that reads on past the count acts on
        objects that are no longer there.

        Scope: A buffer that is new or that the class clears, and the overloads that take a list, are fine.",
    flagged_example: "
        readonly Collider[] near = new Collider[8];
        void Blast()
        {
            int count = Physics.OverlapSphereNonAlloc(transform.position, 5, near);
            for (int i = 0; i < near.Length; i++) Destroy(near[i]);
        }",
    clean_example: "
        readonly Collider[] near = new Collider[8];
        void Blast()
        {
            int count = Physics.OverlapSphereNonAlloc(transform.position, 5, near);
            for (int i = 0; i < count; i++) Destroy(near[i]);
        }",
    check: on!(check),
};

fn check<'a>(
    cx: &Context<'a>,
    Invocation { node: query, .. }: Invocation<'a>,
) -> Option<Fault<'a>> {
    let buffer = buffer_of(cx, query)?;
    let user = query.parent()?;
    let count = match user.kind() {
        Kind::Declarator => user.name_node(),
        Kind::Assignment => user.left().filter(|it| it.text() != "_"),
        _ => None,
    };
    let has_count = |code: Node<'a>| {
        count.is_some_and(|count| code.descendants().any(|it| it.name() == count.name()))
    };
    let is_dropped =
        user.is(Kind::ExpressionStatement) || user.is(Kind::Assignment) && count.is_none();
    let later = cx.names_after(query, query.function()?, buffer.name());
    let stale = later
        .filter(|&it| cx.is_same_variable(it, buffer) && cx.may_follow(query, it))
        .find_map(|read| {
            let parent = read.parent()?;
            match parent.kind() {
                Kind::Foreach => (!has_count(parent)).then_some(read),
                Kind::MemberAccess if parent.name() == "Length" => {
                    let repeat =
                        parent.parent().filter(|it| it.role() == Role::Condition)?.parent()?;
                    (repeat.is(Kind::For) && !has_count(repeat)).then_some(parent)
                }
                Kind::ElementAccess if is_dropped => Some(parent),
                _ => None,
            }
        })?;
    if is_fresh(cx, buffer, query) {
        return None;
    }
    let message = format!(
        "`{}` is read past the hits of this query, where older ones remain.",
        excerpt(buffer)
    );
    let fault = Fault::new(stale, message, "Read only as many entries as the query returns.");
    let count = count.filter(|_| {
        stale.name() == "Length"
            && user.statement().and_then(Node::parent).is_some_and(|it| it.contains(stale))
    });
    let patch = count
        .map(|it| Patch::new(Safety::Review, "Stop at the count").replace(stale.span(), it.text()));
    Some(fault.with_evidence(query, "This returns the number of hits.").with_fix(patch))
}

fn buffer_of<'a>(cx: &Context<'a>, query: Node<'a>) -> Option<Node<'a>> {
    if !cx.has_trait(query, Traits::FILLS_BUFFER) {
        return None;
    }
    query.arguments().filter_map(Node::value).find(|&it| cx.type_of(it).as_array().is_some())
}

/// Whether the buffer may be empty each time: made for the query, or given to code that may clear it.
fn is_fresh<'a>(cx: &Context<'a>, buffer: Node<'a>, query: Node<'a>) -> bool {
    let uses = match cx.symbol(buffer) {
        Symbol::Member(field) => cx.references(field),
        Symbol::Local(local) if query.loops().any(|it| !it.contains(local)) => cx.local_uses(local),
        _ => return true,
    };
    uses.into_iter().any(|it| {
        let call = it.ancestors().nth(1).filter(|it| it.is(Kind::Invocation));
        it.is_written() && it.function() == query.function()
            || it.parent().is_some_and(|it| it.is(Kind::ElementAccess) && it.is_written())
            || call.is_some_and(|it| {
                matches!(it.name(), "Clear" | "Fill")
                    || cx.member(it).is_none_or(|it| it.declaration().is_some())
            })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(body: &str) -> String {
        let body = body.replace("QUERY", "Physics.RaycastNonAlloc(new Ray(), hits)");
        format!("RaycastHit[] hits = new RaycastHit[4]; void M() {{ {body} }}")
    }

    #[test]
    fn a_loop_over_the_whole_buffer_or_a_blind_read_is_found() {
        flagged(&RULE, &case("if (QUERY > 0) foreach (var hit in [|hits|]) print(hit);"));
        flagged(&RULE, &case("QUERY; print([|hits[0]|]);"));
    }

    #[test]
    fn counted_cleared_and_new_buffers_are_left_alone() {
        for body in [
            "if (QUERY > 0) print(hits[0]);",
            "int n = QUERY; for (int i = 0; i < hits.Length; i++) { if (i >= n) break; }",
            "Array.Clear(hits, 0, 4); QUERY; foreach (var hit in hits) print(hit);",
            "var hits = new RaycastHit[4]; QUERY; foreach (var hit in hits) print(hit);",
        ] {
            clean(&RULE, &case(body));
        }
    }
}
