use super::conditions::measured;
use super::loops::counters;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "loop-ignores-index",
    title: "A loop visits the same item on every pass",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A loop that counts through a collection, but indexes it with a constant or with an outer
        loop's counter, handles one item again and again and never reaches the others. So does one that
        adds up the first item on every pass.

        A loop that removes or replaces that item on each pass is not reported.",
    flagged_example: "
        void Hide(GameObject[] all)
        {
            for (int i = 0; i < all.Length; i++) all[0].SetActive(false);
        }",
    clean_example: "
        void Hide(GameObject[] all)
        {
            for (int i = 0; i < all.Length; i++) all[i].SetActive(false);
        }",
    check: Check::Nodes(&[Kind::For, Kind::Foreach], check),
};

fn check<'a>(cx: &Context<'a>, repeat: Node<'a>) -> Option<Fault<'a>> {
    let body = repeat.body()?;
    let (variable, items) = match repeat.kind() {
        Kind::For => {
            let counter = counters(repeat).next()?;
            let head = repeat.condition()?.descendants().chain(counter.descendants());
            (counter, head.into_iter().find_map(measured)?)
        }
        _ => (repeat, repeat.value()?),
    };
    let name = variable.name();
    if name.is_empty() || name.starts_with('_') || repeat.script().has_conditions_in(body.span()) {
        return None;
    }
    if cx.names_in(body, name).next().is_some() {
        return summed_again(cx, body, items);
    }
    let is_fixed = |index: Node<'a>| {
        index.is(Kind::Integer)
            || repeat.loops().flat_map(counters).any(|it| {
                it.name() == index.text() && cx.names_in(body, it.name()).all(|it| !it.is_written())
            })
    };
    let uses = cx.names_in(body, items.name()).filter(|it| it.is_same_code(items));
    // Any other use of the collection may be what moves it on.
    let accesses = uses.filter_map(Node::parent).filter(|&it| measured(it).is_none());
    let accesses: Vec<_> = accesses.collect();
    let is_stuck = |it: &Node<'a>| {
        it.is(Kind::ElementAccess)
            && it.arguments().count() == 1
            && it.argument(0).is_some_and(is_fixed)
    };
    let may_remove = |it: Node<'a>| {
        let starts =
            ["Remove", "Destroy", "Delete", "Despawn", "Release", "Dispose", "Close", "Pop"];
        it.is(Kind::Invocation) && starts.iter().any(|start| it.name().contains(start))
    };
    let &access = accesses.first().filter(|_| accesses.iter().all(is_stuck))?;
    if cx.type_of(items).as_array().is_none() && body.descendants().any(may_remove) {
        return None;
    }
    let message =
        format!("The loop never uses `{name}`, so every pass works on `{}`.", excerpt(access));
    let suggestion = if repeat.is(Kind::For) {
        format!("Index with `{name}`.")
    } else {
        format!("Use `{name}`.")
    };
    Some(Fault::new(access, message, suggestion))
}

/// For `total += items[0].weight`, directly or through a local, in a loop over `items`.
fn summed_again<'a>(cx: &Context<'a>, body: Node<'a>, items: Node<'a>) -> Option<Fault<'a>> {
    let is_summed = |value: Node<'a>| {
        value.role() == Role::Right
            && value.parent().is_some_and(|sum| {
                sum.is(Kind::Assignment)
                    && sum.operator() == Operator::Add
                    && sum
                        .left()
                        .is_some_and(|it| it.is(Kind::Name) && !cx.type_of(it).is("string"))
            })
    };
    let uses = cx.names_in(body, items.name()).filter(|it| it.is_same_code(items));
    let accesses = Vec::from_iter(uses.filter_map(Node::parent));
    let [access] = accesses[..] else { return None };
    access.argument(0).filter(|it| access.is(Kind::ElementAccess) && it.is(Kind::Integer))?;
    let value =
        access.ancestors().take_while(|it| it.is(Kind::MemberAccess)).last().unwrap_or(access);
    let local = value.parent().filter(|it| it.is(Kind::Declarator));
    let uses = local.map_or_else(|| vec![value], |it| cx.local_uses(it));
    uses.into_iter().any(is_summed).then(|| {
        let message = format!("Every pass adds up the same `{}`.", excerpt(value));
        Fault::new(access, message, "Use the loop's current item.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn a_fixed_index_in_a_counting_loop() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "for (int x = 0; x < 3; x++) for (int y = 0; y < row.Length; y++) n += [|row[x]|];",
                "foreach (int item in all) n += [|all[0]|];",
            ],
        );
        each_clean(
            &RULE,
            &[
                "for (int k = all.Count; k > 0; k--) { n += all[0]; all.RemoveAt(0); }",
                "for (int k = 0; k < row.Length; k++) n += row[k] - row[0];",
                "for (int k = 0; k < row.Length; k++) n += row[i++];",
                "for (int k = 0; k < 3; k++) n += row[0];",
            ],
        );
    }

    #[test]
    fn a_sum_of_the_first_item_is_wrong_although_the_loop_uses_its_own() {
        each_flagged(
            &RULE,
            Severity::Major,
            &["foreach (int x in row) { int part = [|row[0]|]; n += part; print(x); }"],
        );
        each_clean(&RULE, &["foreach (int x in row) n += x - row[0];"]);
    }
}
