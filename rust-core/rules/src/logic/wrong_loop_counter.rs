use linesman_analysis::Comparison;

use super::conditions::counters;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "wrong-loop-counter",
    title: "A for loop tests or steps the wrong way",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        An inner loop that was copied from the outer one still tests or increments the outer
        counter, or a countdown still has `i++`. The loop then ends at the wrong time, runs past its
        collection, or never ends.",
    flagged_example: "
        void Clear(int[,] grid, int size)
        {
            for (int x = 0; x < size; x++)
                for (int y = 0; y < size; x++) grid[x, y] = 0;
        }",
    clean_example: "
        void Clear(int[,] grid, int size)
        {
            for (int x = 0; x < size; x++)
                for (int y = 0; y < size; y++) grid[x, y] = 0;
        }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, repeat: For<'a>) -> Option<Fault<'a>> {
    let (counter, condition) = (counters(repeat.node).next()?, repeat.condition?);
    let (name, body, mut steps) = (counter.name(), repeat.body, repeat.updates());
    let step =
        steps.next().filter(|_| steps.next().is_none() && counters(repeat.node).count() == 1)?;
    let stepped = step.children().next()?;
    let changes = |name| {
        [condition, body].into_iter().flat_map(|it| cx.names_in(it, name)).any(Node::is_written)
    };
    if changes(name) {
        return None;
    }
    let is_outer =
        |it: Node<'a>| repeat.loops().flat_map(counters).any(|outer| outer.name() == it.text());
    let own_test = Comparison::readings(condition, true).find(|it| it.subject.text() == name);
    if stepped.text() != name {
        let message = format!(
            "The loop tests `{name}` but steps `{}`, so `{name}` never changes.",
            excerpt(stepped)
        );
        let is_copy = is_outer(stepped)
            && own_test.is_some_and(|it| cx.names_in(it.bound, stepped.name()).next().is_none());
        return is_copy.then(|| Fault::new(step, message, format!("Step `{name}`.")));
    }
    let Some(test) = own_test else {
        let tested = condition.left().filter(|&it| {
            condition.operator().is_comparison()
                && is_outer(it)
                && !changes(it.name())
                && cx.names_in(condition, name).next().is_none()
        })?;
        let message = format!(
            "The loop steps `{name}` but tests `{}`, which it never changes.",
            tested.text()
        );
        return Some(Fault::new(condition, message, format!("Test `{name}`.")));
    };
    let moves_away = test.is_upper_bound() && step.operator() == Operator::Decrement
        || test.is_lower_bound() && step.operator() == Operator::Increment;
    // An unsigned counter can be meant to wrap around.
    let message = format!(
        "`{}` moves `{name}` away from its limit, so the loop runs either never or far too long.",
        excerpt(step)
    );
    (moves_away && cx.type_of(counter).is("int") && !changes(test.bound.name()))
        .then(|| Fault::new(step, message, "Turn the step or the comparison around."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn heads_that_do_not_fit_together() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "for (int x = 0; x < n; x++) for (int y = 0; [|x < n|]; y++) Act();",
                "for (int k = n - 1; k >= 0; [|k++|]) Act();",
                "for (int k = 0; n > k; [|--k|]) Act();",
            ],
        );
        each_clean(
            &RULE,
            &[
                "for (int x = 0; x < n; x++) for (int y = 0; x < n; y++) x++;",
                "for (int x = 0; x < n; x++) for (int y = 0; x > y; y++) Act();",
                "for (int x = 0; x < n; x++) for (int end = x + 4; x < end; x++) Act();",
                "for (uint u = 5; u < 9; u--) Act();",
            ],
        );
    }
}
