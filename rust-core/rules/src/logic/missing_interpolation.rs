use crate::prelude::*;
use linesman_analysis::{Follow, Use, UseKind};
use linesman_csharp::Modifiers;
use linesman_unity::Traits;

pub(super) static RULE: Rule = Rule {
    id: "missing-interpolation",
    title: "A string has {name} but no $",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        Without a `$` before the quote, `\"Hit {target}\"` is shown as it is written, braces and all.

        Scope: It is reported only when every name in braces is a variable or member in scope. Templates
        that are filled in later, format strings and regular expressions are left alone.",
    flagged_example: "void Report(int score) => Debug.Log(\"Score: {score}\");",
    clean_example: "void Report(int score) => Debug.Log($\"Score: {score}\");",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, literal: StringLiteral<'a>) -> Option<Fault<'a>> {
    let text = literal.text();
    if !text.contains('{')
        || text.starts_with("\"\"\"")
        || ["\n", "{{", "${"].iter().any(|it| text.contains(it))
    {
        return None;
    }
    let holes: Vec<_> = text.split('{').skip(1).map(hole).collect::<Option<_>>()?;
    let scope = literal.function().and(literal.member_declaration())?;
    let is_in_scope = |&name: &&str| {
        let declares = |it: Node<'a>| {
            it.name() == name
                && it.span().start < literal.span().start
                && cx.symbol(it) == Symbol::Local(it)
        };
        let class = cx.program().enclosing_type(literal.node);
        matches!(name, "nameof" | "this")
            || class.is_some_and(|it| it.all_members_named(name).next().is_some())
            || scope.descendants().any(declares)
    };
    let follow = |text: Node<'a>| match text
        .parent_view::<Binary>()
        .filter(|it| it.operator == Operator::Add)
    {
        Some(sum) => Follow::Into(vec![sum.node]),
        None => Follow::On,
    };
    if !holes.iter().all(is_in_scope)
        || cx.trace_uses(literal.node, follow).iter().any(|it| may_be_template(cx, it))
    {
        return None;
    }
    let first = crate::fault::shortened(text.split(['{', '}']).nth(1)?);
    let message = format!("The string has no `$`, so `{{{first}}}` is not replaced by its value.");
    let is_balanced = text.matches('}').count() == holes.len();
    let patch = is_balanced
        .then(|| Patch::new(Safety::Review, "Add `$`").insert(literal.span().start, "$"));
    Some(Fault::new(literal, message, "Put a `$` before the opening quote.").with_fix(patch))
}

/// Whether a use may search the text for its braces, or fill them in.
fn may_be_template<'a>(cx: &Context<'a>, used: &Use<'a>) -> bool {
    match used.kind {
        UseKind::Held(variable) => variable.modifiers().contains(Modifiers::CONST),
        UseKind::Argument(call) if cx.call(call).is_none() => {
            used.node.parent().is_some_and(|it| it.next_sibling().is_some())
        }
        UseKind::Argument(call) => {
            let shows = cx.has_trait(call, Traits::LOGS | Traits::SENDS_TEXT)
                || cx.type_of(call).derives_from("System.Exception");
            !shows && !cx.type_of(call).is("void") || cx.has_trait(call, Traits::KEEPS)
        }
        UseKind::Operand => used
            .node
            .parent()
            .is_some_and(|it| it.null_test().is_none() && !it.is(Kind::ExpressionStatement)),
        UseKind::Stored(_) | UseKind::Returned(_) => false,
        _ => true,
    }
}

/// The first name of an expression such as `hit.point:F1}`, given the text after a `{`.
fn hole(rest: &str) -> Option<&str> {
    let code = rest.split_once('}')?.0.split(':').next()?;
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let name = code
        .split(|it| !is_word(it))
        .next()
        .filter(|it| it.starts_with(|it: char| !it.is_ascii_digit()))?;
    code.chars().all(|it| is_word(it) || ".()[]?".contains(it)).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn names_in_scope() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "print($\"a {i}\" + [|\" at {target.position:F1}\"|]);",
                "s = [|\"{health} of {n}\"|];",
                "throw new Exception([|\"No {nameof(s)}\"|]);",
            ],
        );
        each_clean(
            &RULE,
            &[
                "print(\"{0} {other} { i }\"); print(\"{score}\");",
                "s = s.Replace(\"{health}\", \"1\");",
                "var line = \"Hi {name}\"; print(line.Replace(\"{name}\", name));",
                "a = s == \"{n}\"; const string Key = \"{n}\";",
            ],
        );
    }
}
