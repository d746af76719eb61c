use linesman_csharp::{Guard, GuardKind};

use super::conditions::{is_steady, measured, negated, readings};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "off-by-one-bound",
    title: "A bound lets an index go one past the end",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        The last index of a collection is its `Length` or `Count` minus one. `i <= items.Length`, a
        check that only rejects `i > items.Count`, a countdown from `Length` and `Clamp(i, 0,
        items.Length)` all let the size itself through, and indexing with it throws.

        Only an index that is really used to read, write or remove an item is reported: the size is
        a valid place to insert.",
    flagged_example: "
        void Show(string[] lines)
        {
            for (int i = 0; i <= lines.Length; i++) print(lines[i]);
        }",
    clean_example: "
        void Show(string[] lines)
        {
            for (int i = 0; i < lines.Length; i++) print(lines[i]);
        }",
    check: Check::Nodes(&[Kind::ElementAccess, Kind::Invocation], check),
};

const INDEXING_METHODS: [&str; 4] = ["GetChild", "RemoveAt", "ElementAt", "GetArrayElementAtIndex"];
const GROWING_METHODS: [&str; 4] = ["Add", "Insert", "Resize", "Ensure"];

/// `base + offset`. A constant has no base.
#[derive(Clone, Copy)]
struct Sum<'a> {
    base: Option<Node<'a>>,
    offset: i64,
}

impl<'a> Sum<'a> {
    fn of(cx: &Context<'a>, value: Node<'a>) -> Self {
        let number = |it: Node<'a>| {
            it.is(Kind::Integer)
                .then(|| i32::try_from(cx.constant(it)?.as_int()?).ok())
                .flatten()
                .map(i64::from)
        };
        let term = value.right().filter(|_| value.is(Kind::Binary)).and_then(number);
        match (value.operator(), term, number(value)) {
            (.., Some(offset)) => Self { base: None, offset },
            (Operator::Add, Some(offset), _) => Self { base: value.left(), offset },
            (Operator::Subtract, Some(term), _) => Self { base: value.left(), offset: -term },
            _ => Self { base: Some(value), offset: 0 },
        }
    }

    fn has_base_of(self, other: Self) -> bool {
        match (self.base, other.base) {
            (Some(own), Some(other)) => own.is_same_code(other),
            (own, other) => own == other,
        }
    }
}

/// One index of one use of a collection.
struct Access<'c, 'a> {
    cx: &'c Context<'a>,
    node: Node<'a>,
    items: Node<'a>,
    dimension: usize,
    index: Sum<'a>,
}

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    if node.is(Kind::Invocation) && !INDEXING_METHODS.contains(&node.name()) {
        return None;
    }
    let items = node.receiver()?;
    let fault = node.arguments().enumerate().find_map(|(dimension, argument)| {
        let access = Access { cx, node, items, dimension, index: Sum::of(cx, argument.value()?) };
        let guards = node.guards();
        access
            .at_size()
            .or_else(|| access.loose_test(&guards))
            .or_else(|| access.loose_value(&guards))
    })?;
    let ty = cx.type_of(items);
    let lists = ["System.Collections.Generic.IList", "System.Collections.Generic.IReadOnlyList"];
    let counts_from_zero = ty.as_array().is_some()
        || ty.is("string")
        || ty.is("Unity.Collections.NativeArray")
        || lists.iter().any(|it| ty.derives_from(it))
        || node.is(Kind::Invocation)
            && cx.member(node).is_some_and(|it| it.owner().in_library().is_some());
    let never_throws = ty.is("System.Text.RegularExpressions.GroupCollection");
    (counts_from_zero && !never_throws && is_steady(items)).then_some(fault)
}

impl<'a> Access<'_, 'a> {
    /// How far a value is above the collection's size.
    fn above_size(&self, value: Node<'a>) -> Option<i64> {
        let sum = Sum::of(self.cx, value);
        let base = sum.base?;
        let size = match base.kind() {
            Kind::Name => self.alias(base)?,
            _ => base,
        };
        let is_right_dimension = match size.argument(0) {
            Some(dimension) => dimension.text().parse() == Ok(self.dimension),
            None => self.node.arguments().count() == 1,
        };
        (measured(size)?.is_same_code(self.items) && is_right_dimension).then_some(sum.offset)
    }

    /// The size that a local was set to once, while the collection has not grown.
    fn alias(&self, name: Node<'a>) -> Option<Node<'a>> {
        let Symbol::Local(local) = self.cx.symbol(name) else { return None };
        let size = local
            .value()
            .filter(|&it| measured(it).is_some_and(|it| it.is_same_code(self.items)))?;
        (self.cx.sole_value(name) == Some(size) && !self.may_grow(size)).then_some(size)
    }

    fn may_grow(&self, since: Node<'a>) -> bool {
        let grows = |it: &Node<'a>| match it.kind() {
            Kind::Invocation => {
                GROWING_METHODS.iter().any(|start| it.name().starts_with(start))
                    && it.descendants().any(|it| it.is_same_code(self.items))
                    && !it.contains(self.node)
                    || it.receiver().is_none()
                        && it.span().end < self.node.span().start
                        && self
                            .cx
                            .member(*it)
                            .is_some_and(|it| it.declaration().is_some() && it.ty().is("void"))
                        && self.cx.member(self.items).is_some()
                    || matches!(it.name(), "Instantiate" | "SetParent")
            }
            _ => it.is_same_code(self.items) || measured(*it).is_some(),
        };
        since.effects_until(self.node).is_none_or(|all| all.iter().any(grows))
    }

    fn is_index_changed(&self, since: Node<'a>) -> bool {
        self.index.base.is_some_and(|it| self.cx.may_change_by(it, since, self.node, |_| false))
    }

    fn at_size(&self) -> Option<Fault<'a>> {
        let size = self.index.base.filter(|&it| measured(it).is_some())?;
        (self.above_size(size)? + self.index.offset == 0).then(|| {
            let message =
                format!("`{}` is one past the last item, and throws.", excerpt(self.node));
            Fault::new(self.node, message, format!("The last item is at `{} - 1`.", excerpt(size)))
        })
    }

    /// How far past the last item a comparison with this outcome lets the index go.
    fn excess(&self, test: Node<'a>, holds: bool) -> Option<i64> {
        readings(test)?.into_iter().find_map(|(value, operator, limit)| {
            let value = Some(Sum::of(self.cx, value)).filter(|it| it.has_base_of(self.index))?;
            let slack = match if holds { operator } else { negated(operator) } {
                Operator::Less => 0,
                Operator::LessOrEqual => 1,
                Operator::Equal if value.base.is_none() => 1,
                _ => return None,
            };
            Some(self.above_size(limit)? + slack + self.index.offset - value.offset)
        })
    }

    /// Whether a guard other than a test against zero speaks of the index or of the size.
    fn is_limited_by(&self, guard: &Guard<'a>) -> bool {
        let is_floor =
            readings(guard.condition).into_iter().flatten().any(|(_, operator, limit)| {
                let operator = if guard.holds { operator } else { negated(operator) };
                matches!(limit.text(), "0" | "-1")
                    && matches!(
                        operator,
                        Operator::Greater | Operator::GreaterOrEqual | Operator::NotEqual
                    )
            });
        // `index != current` keeps out one value, which is not the size.
        let is_other_value = guard.holds
            && guard.condition.operator() == Operator::NotEqual
            && guard
                .condition
                .children()
                .all(|it| it.is(Kind::Name) && self.above_size(it).is_none());
        let subject = self.index.base.unwrap_or(self.items);
        let mut mentions = guard.condition.descendants().filter(|it| it.is_same_code(subject));
        !is_floor
            && !is_other_value
            && mentions.any(|it| {
                let around = it.ancestors().take_while(|&it| guard.condition.contains(it));
                !around.into_iter().any(|it| it.is(Kind::ElementAccess) || it.null_test().is_some())
            })
    }

    fn loose_test(&self, guards: &[Guard<'a>]) -> Option<Fault<'a>> {
        let tests =
            guards.iter().filter(|it| matches!(it.kind, GuardKind::Branch | GuardKind::EarlyExit));
        let bounds = tests.filter_map(|it| Some((self.excess(it.condition, it.holds)?, it)));
        let (excess, guard) = bounds.min_by_key(|it| it.0)?;
        let test = guard.condition;
        let is_hand_stepped = guard.owner.is(Kind::While) && self.index.offset > 0;
        let takes_strides = is_hand_stepped
            || guard.owner.children_in(Role::Update).any(|it| it.is(Kind::Assignment));
        // `Length > 0` asks whether there is anything, not how much.
        let asks_for_any = self.index.base.is_none()
            && self.index.offset == 1
            && test.children().any(|it| it.text() == "0");
        if excess != 1
            || takes_strides
            || asks_for_any
            || self.is_passed_under(guard)
            || guards.iter().any(|it| {
                it.condition != test
                    && self.is_limited_by(it)
                    && self.excess(it.condition, it.holds).is_none()
            })
            || self.is_index_changed(test)
            || self.may_grow(test)
        {
            return None;
        }
        let fault = self.fault(test).with_fix(tightened(test));
        // A flag inside the loop may keep its last pass away from the item, and any test may keep
        // it from looking ahead.
        let is_flag = |it: &Guard<'a>| {
            (it.condition.is(Kind::Name) || self.index.offset > 0 && it.owner != guard.owner)
                && guard.owner.contains(it.owner)
        };
        let may_be_spared = guard.owner.kind().is_loop() && guards.iter().any(is_flag);
        Some(if may_be_spared { fault.lowered_to(Severity::Minor) } else { fault })
    }

    /// Whether later items are read under the same test, which then tells two lengths apart and is
    /// no bound.
    fn is_passed_under(&self, guard: &Guard<'a>) -> bool {
        let accesses = guard.owner.descendants().filter(|it| it.is(Kind::ElementAccess));
        let own = accesses.filter(|it| it.receiver().is_some_and(|it| it.is_same_code(self.items)));
        let mut indices = own.filter_map(|it| Some(Sum::of(self.cx, it.argument(0)?)));
        self.index.base.is_none()
            && indices.any(|it| it.base.is_none() && it.offset > self.index.offset)
    }

    /// The index was last set by a countdown's start, a clamp, or a wrap-around.
    fn loose_value(&self, guards: &[Guard<'a>]) -> Option<Fault<'a>> {
        let index = self.index.base?;
        let function = self.node.function()?;
        let origin = match index.kind() {
            Kind::Name => {
                let mut earlier = self.cx.names_before(self.node, function, index.name()).take(8);
                let write = earlier.find(|it| {
                    it.is_written() && it.parent().is_some_and(|it| it.role() != Role::Update)
                });
                match (write, self.cx.symbol(index)) {
                    (Some(write), _) => {
                        write.parent().filter(|it| it.operator() == Operator::Assign)?
                    }
                    (None, Symbol::Local(local)) if local.is(Kind::Declarator) => local,
                    _ => return None,
                }
            }
            Kind::Invocation => index,
            _ => return None,
        };
        let value = if origin == index { index } else { origin.right().or(origin.value())? };
        let limit = match value.name() {
            "Clamp" => value.argument(2).and_then(|it| self.above_size(it)),
            "Min" => value.arguments().find_map(|it| self.above_size(it.value()?)),
            "Range" | "Next" => {
                value.arguments().last().and_then(|it| Some(self.above_size(it.value()?)? - 1))
            }
            _ if origin.whole_declaration().role() == Role::Initializer => self.above_size(value),
            _ => None,
        };
        let (place, excess) = match limit {
            Some(limit) => (value, limit + self.index.offset + 1),
            None => {
                let branch = origin.ancestors().take(3).find(|it| it.role() == Role::Then)?;
                let test = branch.parent()?.condition().filter(|_| !branch.contains(self.node))?;
                (test, self.excess(test, false)?)
            }
        };
        let is_loop_start = origin.whole_declaration().role() == Role::Initializer;
        let is_current = match origin.statement().filter(|_| origin != index) {
            Some(start) if is_loop_start => {
                let body = start.parent()?.body()?;
                !self.is_index_changed(body) && start.parent()?.condition().is_some_and(is_steady)
            }
            _ => origin == index || place.always_runs_before(self.node),
        };
        let is_limited = guards.iter().any(|it| self.is_limited_by(it));
        (excess == 1 && is_current && !is_limited && (origin == index || !self.may_grow(place)))
            .then(|| self.fault(place))
    }

    fn fault(&self, bound: Node<'a>) -> Fault<'a> {
        let message = format!(
            "`{}` lets `{}` go one past the last item, which throws.",
            excerpt(bound),
            excerpt(self.node)
        );
        Fault::new(bound, message, "Tighten the bound by one.")
            .with_evidence(self.node, "The index is used here.")
    }
}

fn tightened(test: Node<'_>) -> Option<Patch> {
    let (left, right) = (test.left()?, test.right()?);
    let meant = match (test.operator(), measured(right).is_some(), measured(left).is_some()) {
        (Operator::LessOrEqual, true, _) => "<",
        (Operator::Greater, true, _) => ">=",
        (Operator::GreaterOrEqual, _, true) => ">",
        (Operator::Less, _, true) => "<=",
        _ => return None,
    };
    let gap = Span::new(left.span().end, right.span().start);
    let text = test.script().text()[gap.range()].replacen(test.operator().token(), meant, 1);
    Some(Patch::new(Safety::Review, format!("Use `{meant}`")).replace(gap, text))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn bounds_that_let_the_size_through() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "if (i < 0 || [|i > all.Count|]) return; print(all[i]); all.RemoveAt(i);",
                "if ([|row.Length >= i|]) n = row[i];",
                "int size = row.Length; for (int k = 0; [|k <= size|]; k++) n = row[k];",
                "for (int k = 0; [|k < row.Length|]; k++) n = row[k + 1];",
                "for (int k = [|all.Count|]; k >= 0; k--) all.RemoveAt(k);",
                "if ([|row.Length >= 2|]) n = row[2];",
                "n = [|row[row.Length]|];",
                "i = [|Mathf.Clamp(i, 0, row.Length)|]; n = row[i];",
                "n = row[[|Random.Range(0, row.Length + 1)|]];",
                "i++; if ([|i > row.Length|]) i = 0; n = row[i];",
                "if ([|i <= target.childCount|]) target.GetChild(i);",
                "var grid = new int[2, 3]; if ([|i <= grid.GetLength(1)|]) n = grid[0, i];",
            ],
        );
        let [before, after] = ["[|i > s.Length|]", "i >= s.Length"]
            .map(|it| in_method(&format!("if ({it}) return; print(s[i]);")));
        fixed(&RULE, Safety::Review, &before, &after);
    }

    #[test]
    fn bounds_that_hold() {
        each_clean(
            &RULE,
            &[
                "if (i <= all.Count) all.Insert(i, 0);",
                "while (i < row.Length) { n = row[i + 1]; i += 2; }",
                "for (int k = 1; k <= row.Length; k++) n = row[k - 1];",
                "for (int k = 0; k <= row.Length - 1; k++) n = row[k];",
                "for (int k = 0; k <= s.Length; k++) if (k == s.Length || s[k] == ' ') Act();",
                "for (int k = 0; k < row.Length; k += 2) n = row[k + 1];",
                "for (int k = row.Length; k-- > 0;) n = row[k];",
                "for (int k = row.Length; k > 0; k--) n = row[k - 1];",
                "if (i > all.Count) return; if (i == all.Count) all.Add(0); all[i] = 1;",
                "if (i <= row.Length) { i--; n = row[i]; }",
                "int size = all.Count; all.Add(1); n = all[size];",
                "var map = new Dictionary<int, int>(); map[map.Count] = 1;",
                "n = row[Random.Range(0, row.Length)]; if (row.Length > 2) n = row[2];",
            ],
        );
    }

    #[test]
    fn a_test_that_is_not_meant_as_the_bound_is_spared() {
        each_clean(&RULE, &["if (row.Length > 1) n = row[1] + row[2] + row[3];"]);
        let ahead = "for (int k = 0; [|k < row.Length|]; k++) if (n == 7) n = row[k + 1];";
        each_flagged(&RULE, Severity::Minor, &[ahead]);
    }

    #[test]
    fn a_test_for_a_change_is_no_bound() {
        each_flagged(
            &RULE,
            Severity::Major,
            &["if ([|i <= row.Length|] && i != health) n = row[i];"],
        );
    }
}
