use heck::ToSnakeCase;
use linesman_unity::Traits;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "integer-division-as-float",
    title: "Integer division loses a fraction that was wanted",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Dividing two integers drops the fraction before the result becomes a `float`. So `health /
        maxHealth` is 0 until health is full, `1 / 2` is 0, and `Mathf.CeilToInt(count / size)` has
        nothing left to round.

        Scope: It is reported when the result is a ratio of two variables, a share of 100 or 255, a
        constant, or is rounded. Grid maths, with `i % width` near `i / width`, is not. A size that by
        its names is only scaled down is minor.",
    flagged_example: "float Fraction(int health, int maxHealth) => health / maxHealth;",
    clean_example: "float Fraction(int health, int maxHealth) => (float)health / maxHealth;",
    check: on!(check),
};

const ROUNDINGS: [&str; 5] = ["Ceil", "CeilToInt", "Ceiling", "Round", "RoundToInt"];

fn check<'a>(cx: &Context<'a>, division: Binary<'a>) -> Option<Fault<'a>> {
    let Binary { node: division, left: top, operator, right: bottom } = division;
    if operator != Operator::Divide || bottom.is(Kind::Real) || !cx.type_of(division).is_integer() {
        return None;
    }
    let [dividend, divisor] = [top, bottom].map(|it| cx.constant(it).and_then(|it| it.as_int()));
    let is_exact =
        dividend.zip(divisor).is_some_and(|(top, bottom)| top.checked_rem(bottom) == Some(0));
    let whole = whole_term(cx, division)?;
    let call = whole.parent().filter(|it| it.is(Kind::Argument)).and_then(Node::parent);
    let callee = call.filter(|&it| cx.has_trait(it, Traits::PURE)).map_or("", Node::name);
    let is_rounded = ROUNDINGS.contains(&callee) && whole == division;
    if is_exact
        || divisor == Some(1)
        || top.is(Kind::Cast) && top.value().is_some_and(|it| cx.type_of(it).is_floating_point())
        || callee.starts_with("Floor")
        || callee.to_lowercase().starts_with("trunc")
        || !is_rounded && !is_used_as_float(cx, whole)
        || is_grid_maths(division)
    {
        return None;
    }
    let is_zero = dividend
        .zip(divisor)
        .is_some_and(|(top, bottom)| top.unsigned_abs() < bottom.unsigned_abs());
    if !is_rounded && !is_zero && divisor.is_some_and(|it| matches!(it, 2 | 4)) {
        return None;
    }
    let message = match (is_zero, is_rounded) {
        (true, _) => format!("`{}` divides integers, so it is 0.", excerpt(division)),
        (_, true) => format!(
            "`{}` divides integers, so `{callee}` has no fraction left to round.",
            excerpt(division)
        ),
        _ => format!(
            "`{}` divides integers, so its fraction is lost before it becomes a float.",
            excerpt(division)
        ),
    };
    let patch = Patch::new(Safety::Review, "Divide as floats");
    let patch = match [bottom, top]
        .into_iter()
        .find(|it| it.text().bytes().all(|it| it.is_ascii_digit()))
    {
        Some(literal) => patch.insert(literal.span().end, "f"),
        None => patch.insert(division.span().start, "(float)"),
    };
    let fault = Fault::new(division, message, "Make one side a float.").with_fix(patch);
    // Whole rows times their height, or pixels less a position.
    let is_count = whole
        .parent()
        .is_some_and(|it| it.is(Kind::Binary) && it.children().all(|it| !it.kind().is_literal()));
    let is_fixed = dividend.is_some() && divisor.is_some();
    let is_ratio = !is_count
        && divisor.is_none()
        && (dividend == Some(1) || whole == division && !call.is_some_and(|it| it.is(Kind::New)));
    let is_share = matches!(divisor, Some(100 | 255)) && !top.is(Kind::Binary) && whole == division;
    if is_fixed || is_rounded || is_share || is_ratio && !is_scaled_down(top, bottom) {
        return Some(fault);
    }
    let note = "By its names, this scales down a large number, and loses little.";
    is_ratio.then(|| fault.lowered_by_guess(division, note))
}

/// By its names, the quotient is a large whole number, such as pixels or ticks, and no fraction of one.
fn is_scaled_down(top: Node<'_>, bottom: Node<'_>) -> bool {
    let has_word = |it: Node<'_>, words: &[&str]| {
        it.name().to_snake_case().split('_').any(|it| words.contains(&it))
    };
    let is_size = |it| has_word(it, &["width", "height"]);
    is_size(top) && !is_size(bottom)
        || has_word(bottom, &["per", "divisor", "factor", "scale", "step"])
}

/// The integer expression that the division is a part of. None where it is scaled back, as in
/// `x / step * step`, which snaps on purpose.
fn whole_term<'a>(cx: &Context<'a>, division: Node<'a>) -> Option<Node<'a>> {
    let mut whole = division;
    while let Some(parent) = whole.parent() {
        let goes_on =
            matches!(parent.operator(), Operator::Multiply | Operator::Add | Operator::Subtract)
                && matches!(parent.kind(), Kind::Binary | Kind::Prefix);
        if goes_on
            && parent.operator() == Operator::Multiply
            && parent
                .children()
                .any(|it| division.right().is_some_and(|bottom| bottom.is_same_code(it)))
        {
            return None;
        }
        if !goes_on || !cx.type_of(parent).is_integer() {
            break;
        }
        whole = parent;
    }
    Some(whole)
}

fn is_used_as_float<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    match value.parent() {
        Some(parent) if parent.is(Kind::Binary) => {
            !parent.operator().is_comparison() && cx.type_of(parent).is_floating_point()
                || parent.children().any(|it| it.is(Kind::Real))
        }
        _ => cx.expected_type(value).is_floating_point(),
    }
}

/// Whether a remainder by the same divisor, or of the same dividend, is taken in the same member.
fn is_grid_maths(division: Node<'_>) -> bool {
    let mut code = division.member_declaration().into_iter().flat_map(Node::descendants);
    code.any(|it| {
        it.operator() == Operator::Remainder
            && it.children().zip(division.children()).any(|(own, other)| own.is_same_code(other))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn fractions_that_are_lost() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "f = [|i / n|];",
                "f *= [|1 / 2|];",
                "f = (float)([|i / all.Count|]);",
                "f = Mathf.Lerp(0, 1, [|i / n|]);",
                "f = [|i / n|] * 100f;",
                "i = Mathf.CeilToInt([|n / 2|]);",
                "var red = new Color([|i / 255|], 0, 0);",
                "if ([|i / n|] < 0.5f) Act();",
            ],
        );
        each_clean(&RULE, &["f = i / 3;", "f = i / n * f;"]);
        fixed(
            &RULE,
            Safety::Review,
            &in_method("f = [|(i + 1) / n|];"),
            &in_method("f = (float)(i + 1) / n;"),
        );
    }

    #[test]
    fn whole_numbers_on_purpose() {
        each_clean(
            &RULE,
            &[
                "i = i / n; f = i / f; f = (float)i / n; f = 360 / 4;",
                "var cell = new Vector2(i % n, i / n);",
                "f = i / n * n; f = Screen.width / 2; f = Mathf.Floor(i / n); f = (int)(i / n);",
                "i = Mathf.Max(i / n, 1); print(i / n);",
            ],
        );
    }

    #[test]
    fn a_cast_that_drops_the_fraction_shows_that_none_is_wanted() {
        each_clean(&RULE, &["f = Mathf.Round((int)(f * 4) / 2);"]);
    }

    #[test]
    fn a_size_that_is_scaled_down_is_minor_and_an_aspect_ratio_is_not() {
        each_flagged(
            &RULE,
            Severity::Minor,
            &["f = [|Screen.width / n|];", "int perBeat = n; f = [|i / perBeat|];"],
        );
        each_flagged(&RULE, Severity::Major, &["f = [|Screen.width / Screen.height|];"]);
    }
}
