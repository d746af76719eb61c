use crate::prelude::*;
use linesman_analysis::LooseBound;
use linesman_csharp::Guard;
use linesman_unity::Traits;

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

        Scope: Only an index that is really used to read, write or remove an item is reported: the size is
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
    check: on!(check),
};

const LISTS: [&str; 4] = [
    "System.Collections.Generic.IList",
    "System.Collections.Generic.IReadOnlyList",
    "Unity.Collections.NativeArray",
    "string",
];

fn check<'a>(cx: &Context<'a>, index: Argument<'a>) -> Option<Fault<'a>> {
    let access = Some(index.owner)
        .filter(|&it| it.is(Kind::ElementAccess) || cx.has_trait(it, Traits::INDEXES))?;
    let (bound, items) = (cx.loose_bound(index.value)?, access.receiver()?);
    let ty = cx.type_of(items);
    let counts_from_zero = access.is(Kind::Invocation)
        || ty.as_array().is_some()
        || LISTS.iter().any(|it| ty.derives_from(it));
    if !counts_from_zero
        || ty.is("System.Text.RegularExpressions.GroupCollection")
        || !cx.is_steady(items)
    {
        return None;
    }
    let fault = |bound: Node<'a>| {
        let message = format!(
            "`{}` lets `{}` go one past the last item, which throws.",
            excerpt(bound),
            excerpt(access)
        );
        Fault::new(bound, message, "Tighten the bound by one.")
            .with_evidence(access, "The index is used here.")
    };
    match bound {
        LooseBound::Value(size) if access.contains(size) && cx.measured(size).is_some() => {
            let message = format!("`{}` is one past the last item, and throws.", excerpt(access));
            Some(Fault::new(
                access,
                message,
                format!("The last item is at `{} - 1`.", excerpt(size)),
            ))
        }
        LooseBound::Value(value) => Some(fault(value)),
        LooseBound::Test(guard) if is_meant_as_bound(cx, index, guard) => {
            // A test inside the loop may keep its last pass away from the item.
            let is_inner = |it: &Guard<'a>| {
                let is_flag = it.condition.is(Kind::Name) || cx.sum(index.value).offset > 0;
                is_flag && it.owner != guard.owner && guard.owner.contains(it.owner)
            };
            let fault = fault(guard.condition)
                .with_fix(guard.condition.view().and_then(|it| tightened(cx, it)));
            let may_be_spared =
                guard.owner.kind().is_loop() && cx.guards(access).iter().any(is_inner);
            Some(if may_be_spared { fault.lowered_to(Severity::Minor) } else { fault })
        }
        LooseBound::Test(_) => None,
    }
}

fn is_meant_as_bound<'a>(cx: &Context<'a>, index: Argument<'a>, guard: Guard<'a>) -> bool {
    let sum = cx.sum(index.value);
    if sum.base.is_some() {
        // A loop that steps by hand reads records whose length it knows.
        return sum.offset <= 0 || !guard.owner.is(Kind::While);
    }
    // `Length > 0` asks whether there is anything. A test under which later items are read too
    // tells two lengths apart.
    let same_items = |it: &ElementAccess<'a>| {
        index.owner.receiver().is_some_and(|own| own.is_same_code(it.receiver))
    };
    let mut others =
        guard.owner.views::<ElementAccess>().filter(same_items).map(|it| cx.sum(it.index));
    let asks_for_any = sum.offset == 1 && guard.condition.children().any(|it| it.text() == "0");
    !asks_for_any
        && !others.any(|it| it.base.is_none() && it.offset > sum.offset)
        && cx.guards(index.owner).iter().any(|it| it.condition == guard.condition)
}

fn tightened<'a>(cx: &Context<'a>, test: Binary<'a>) -> Option<Patch> {
    let meant = match (
        test.operator,
        cx.measured(test.right).is_some(),
        cx.measured(test.left).is_some(),
    ) {
        (Operator::LessOrEqual, true, _) => "<",
        (Operator::Greater, true, _) => ">=",
        (Operator::GreaterOrEqual, _, true) => ">",
        (Operator::Less, _, true) => "<=",
        _ => return None,
    };
    let gap = Span::new(test.left.span().end, test.right.span().start);
    let text = test.script().text()[gap.range()].replacen(test.operator.token(), meant, 1);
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
