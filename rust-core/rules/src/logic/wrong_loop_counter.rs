use super::conditions::readings;
use super::loops::counters;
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
    check: Check::Nodes(&[Kind::For], check),
};

fn check<'a>(cx: &Context<'a>, repeat: Node<'a>) -> Option<Fault<'a>> {
    let (counter, condition) = (counters(repeat).next()?, repeat.condition()?);
    let (name, body) = (counter.name(), repeat.body()?);
    let mut steps = repeat.children_in(Role::Update);
    let step = steps.next().filter(|_| steps.next().is_none() && counters(repeat).count() == 1)?;
    let stepped = step.children().next()?;
    let changes = |name| {
        [condition, body].into_iter().flat_map(|it| cx.names_in(it, name)).any(Node::is_written)
    };
    if changes(name) {
        return None;
    }
    let is_outer =
        |it: Node<'a>| repeat.loops().flat_map(counters).any(|outer| outer.name() == it.text());
    let own_test = readings(condition)?.into_iter().find(|it| it.0.text() == name);
    if stepped.text() != name {
        let message = format!(
            "The loop tests `{name}` but steps `{}`, so `{name}` never changes.",
            excerpt(stepped)
        );
        let is_copy = is_outer(stepped)
            && own_test.is_some_and(|it| cx.names_in(it.2, stepped.name()).next().is_none());
        return is_copy.then(|| Fault::new(step, message, format!("Step `{name}`.")));
    }
    let Some((_, operator, limit)) = own_test else {
        let tested = condition.left().filter(|&it| {
            is_outer(it) && !changes(it.name()) && cx.names_in(condition, name).next().is_none()
        })?;
        let message = format!(
            "The loop steps `{name}` but tests `{}`, which it never changes.",
            tested.text()
        );
        return Some(Fault::new(condition, message, format!("Test `{name}`.")));
    };
    let moves_away = match operator {
        Operator::Less | Operator::LessOrEqual => step.operator() == Operator::Decrement,
        Operator::Greater | Operator::GreaterOrEqual => step.operator() == Operator::Increment,
        _ => false,
    };
    // An unsigned counter can be meant to wrap around.
    let message = format!(
        "`{}` moves `{name}` away from its limit, so the loop runs either never or far too long.",
        excerpt(step)
    );
    (moves_away && cx.type_of(counter).is("int") && !changes(limit.name()))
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
