use super::conditions::counters;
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

        Scope: A loop that removes or replaces that item on each pass is not reported.",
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
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, repeat: Loop<'a>) -> Option<Fault<'a>> {
    let (variable, size, items) = match repeat.view::<Foreach>() {
        Some(each) => (repeat.node, None, each.collection),
        None => {
            let counter = counters(repeat.node).next()?;
            let mut head = repeat.condition?.descendants().chain(counter.descendants());
            head.find_map(|it| Some((counter, Some(it), cx.measured(it)?)))?
        }
    };
    let (name, body) = (variable.name(), repeat.body);
    if name.trim_matches('_').is_empty() || repeat.script().has_conditions_in(body.span()) {
        return None;
    }
    let uses = cx
        .names_in(body, items.name())
        .filter(|it| it.is_same_code(items))
        .filter_map(Node::parent);
    // Any other use of the collection may be what moves it on.
    let accesses = uses.filter(|&it| cx.measured(it).is_none()).map(Node::view::<ElementAccess>);
    let accesses: Vec<_> = accesses.collect::<Option<_>>()?;
    let &access = accesses.first()?;
    if cx.names_in(body, name).next().is_some() {
        return (accesses.len() == 1 && access.index.is(Kind::Integer))
            .then(|| summed_again(cx, access))?;
    }
    let is_outer = |index: Node<'a>| {
        let mut outer = repeat.loops().flat_map(counters).map(Node::name);
        outer.any(|it| it == index.text()) && !cx.names_in(body, index.name()).any(Node::is_written)
    };
    let is_stuck = |it: &ElementAccess<'a>| {
        it.arguments().count() == 1 && (it.index.is(Kind::Integer) || is_outer(it.index))
    };
    let may_shrink =
        size.zip(repeat.condition).is_some_and(|(size, next)| !cx.stays_same(size, body, next));
    if !accesses.iter().all(is_stuck) || may_shrink {
        return None;
    }
    let message =
        format!("The loop never uses `{name}`, so every pass works on `{}`.", excerpt(access.node));
    let suggestion =
        if size.is_some() { format!("Index with `{name}`.") } else { format!("Use `{name}`.") };
    Some(Fault::new(access, message, suggestion))
}

/// For `total += items[0].weight`, directly or through a local, in a loop over `items`.
fn summed_again<'a>(cx: &Context<'a>, access: ElementAccess<'a>) -> Option<Fault<'a>> {
    let is_summed = |value: Node<'a>| {
        value.parent_view::<Assignment>().is_some_and(|sum| {
            sum.right == value
                && sum.operator == Operator::Add
                && sum.left.is(Kind::Name)
                && !cx.type_of(sum.left).is("string")
        })
    };
    let value =
        access.ancestors().take_while(|it| it.is(Kind::MemberAccess)).last().unwrap_or(access.node);
    cx.local_copies(value).into_iter().any(is_summed).then(|| {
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
