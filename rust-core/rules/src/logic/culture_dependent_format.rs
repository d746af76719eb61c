use linesman_analysis::{EdgeKind, Follow, Use, UseKind, function_around};
use linesman_unity::Traits;

use super::culture::{has_fraction, is_given_a_culture, is_set_by_project, is_xml, parsed_text};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "culture-dependent-format",
    title: "A number is stored or sent in the player's culture",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        `ToString()`, `$\"{x}\"` and `\"\" + x` write 1.5 as `1,5` where the decimal mark is a comma. In
        JSON, XML, a web request or a list with commas, that breaks the format, and a file is misread on
        another device. A saved `DateTime.ToString()` has the same fault.

        Scope: It is major when the format breaks, or when the class reads numbers in a fixed culture.
        Any other file is minor. Text for people, preferences that the same device reads back and a
        project that sets an invariant culture for itself are not reported. Only the first case of a
        method is.",
    flagged_example: "
        void Save(Vector2 place) => PlayerPrefs.SetString(\"place\", $\"{place.x},{place.y}\");",
    clean_example: "
        void Save(Vector2 place) =>
            PlayerPrefs.SetString(\"place\", FormattableString.Invariant($\"{place.x},{place.y}\"));",
    check: on!(check_call, check_sum, check_interpolation),
};

const DATE: &str = "System.DateTime";

fn check_call<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    check(cx, call.node)
}

fn check_sum<'a>(cx: &Context<'a>, sum: Binary<'a>) -> Option<Fault<'a>> {
    check(cx, sum.node)
}

fn check_interpolation<'a>(cx: &Context<'a>, text: InterpolatedString<'a>) -> Option<Fault<'a>> {
    check(cx, text.node)
}

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let number = varying_number(cx, node)?;
    let harm = harm_of(cx, node)?;
    let is_stored = |it: Node<'a>| varying_number(cx, it).is_some() && harm_of(cx, it).is_some();
    // A writer of fifty settings has one fault, not fifty.
    if node.member_declaration()?.descendants().take_while(|&it| it != node).any(is_stored)
        || is_set_by_project(cx)
    {
        return None;
    }
    let effect = match cx.type_of(number).is(DATE) {
        true => "the day and the month can change places",
        false => "1.5 can be written as \"1,5\"",
    };
    let message = format!(
        "`{}` goes into {} in the device's culture, so {effect}.",
        excerpt(number),
        harm.destination
    );
    let fault = Fault::new(node, message, "Format it with `CultureInfo.InvariantCulture`.");
    Some(match harm.proof {
        Some((place, note)) => fault.with_evidence(place, note),
        None => fault.lowered_to(Severity::Minor),
    })
}

struct Harm<'a> {
    destination: &'static str,
    /// What shows that the text is misread.
    proof: Option<(Node<'a>, &'static str)>,
}

fn harm_of<'a>(cx: &Context<'a>, text: Node<'a>) -> Option<Harm<'a>> {
    let statement = text.statement().or(text.member_declaration())?;
    let literals = Vec::from_iter(statement.descendants().flat_map(fixed_parts));
    let is_json = literals.iter().any(|it| it.contains("\\\":") || it.contains("\"\":"));
    if text.ancestors().take(2).any(|it| it.name() == "Invariant")
        || !is_json && literals.iter().any(|it| is_prose(it))
    {
        return None;
    }
    let uses = cx.trace_uses(text, |it| longer_text(cx, it));
    let goes_to = |is_wanted: &dyn Fn(Node<'a>) -> bool| {
        let sinks = uses.iter().filter_map(|used: &Use<'a>| match used.kind {
            // The first argument of a method that takes several is a path or a key.
            UseKind::Argument(call)
                if call.argument(0) == Some(used.node)
                    && call.argument(1).is_some()
                    && cx.member(call).is_some_and(|it| {
                        it.is_static() && it.owner().namespace() != "UnityEngine.Networking"
                    }) =>
            {
                None
            }
            UseKind::Argument(sink) | UseKind::Stored(sink) => Some(sink),
            _ => None,
        });
        sinks.chain([text]).find(|&it| is_wanted(it))
    };
    let is_sent = |it: Node<'a>| {
        cx.has_trait(it, Traits::SENDS_TEXT) && it.receiver().is_none_or(|it| it.name() != "Out")
    };
    let is_web = |it: Node<'a>| {
        is_sent(it)
            && cx
                .used_member(it)
                .is_some_and(|it| it.owner().namespace().starts_with("UnityEngine"))
    };
    let certain = |destination, place, note| Some(Harm { destination, proof: Some((place, note)) });
    if let Some(sink) = goes_to(&is_web) {
        return certain("a web request", sink, "The text is sent here.");
    } else if let Some(sink) = goes_to(&|it| is_xml(cx, it)) {
        return certain("XML", sink, "The text ends up here.");
    } else if is_json && goes_to(&|it| cx.has_trait(it, Traits::LOGS)).is_none() {
        return certain("JSON", text, "A comma there ends the value.");
    }
    let file = goes_to(&is_sent);
    let setting = file.or_else(|| goes_to(&|it| cx.has_trait(it, Traits::STORES_ON_DEVICE)));
    let destination = if file.is_some() {
        "a file"
    } else if setting.is_some() {
        "saved preferences"
    } else {
        "stored data"
    };
    let is_table = |it: Node<'a>| it.is(Kind::ElementAccess) && it.is_written();
    setting.or_else(|| goes_to(&is_table))?;
    let mut calls = text.type_declaration()?.views::<Invocation>().map(|it| it.node);
    match (calls.find(|&it| parsed_text(cx, it).is_some() && is_given_a_culture(cx, it)), setting) {
        (Some(parse), _) => certain(destination, parse, "This reads numbers in a fixed culture."),
        (_, Some(sink)) if literals.iter().any(|it| it.contains(',')) => {
            certain(destination, sink, "The text ends up here, with commas between its values.")
        }
        // The same device reads its own preferences rightly.
        _ => file.map(|_| Harm { destination, proof: None }),
    }
}

/// Goes on from a piece of text to the texts that are built from it.
fn longer_text<'a>(cx: &Context<'a>, text: Node<'a>) -> Follow<'a> {
    let Some(user) = text.parent() else { return Follow::On };
    // A label's field leads to every other text that it is ever given.
    if text.assigned_to().is_some_and(|it| cx.storage(it).is_some()) {
        return Follow::Stop;
    }
    let is_text = |it: Node<'a>| {
        cx.type_of(it).is("string") || cx.type_of(it).is("System.Text.StringBuilder")
    };
    let call = match user.kind() {
        Kind::Binary
        | Kind::Interpolation
        | Kind::InterpolatedString
        | Kind::Initializer
        | Kind::NewArray
            if !user.operator().is_comparison() =>
        {
            return Follow::Into(vec![user]);
        }
        Kind::Assignment if user.operator() == Operator::Add && text.role() == Role::Right => {
            return Follow::Into(user.left().map(|it| cx.reads_of(it)).unwrap_or_default());
        }
        Kind::Return | Kind::Method
            if let Some(method) = function_around(text).filter(|it| it.is(Kind::Method)) =>
        {
            return Follow::Into(
                cx.calls_to(method, EdgeKind::DIRECT).iter().map(|it| it.site).collect(),
            );
        }
        Kind::MemberAccess => user.invocation(),
        Kind::Argument => user.parent(),
        Kind::ExpressionStatement => Some(text),
        _ => None,
    };
    let Some(call) = call.filter(|&it| {
        it.is(Kind::Invocation) && cx.member(it).is_some_and(|it| it.declaration().is_none())
    }) else {
        return Follow::On;
    };
    // A builder or a list holds what is added to it.
    let holder = std::iter::successors(call.receiver(), |it| {
        it.receiver().filter(|_| it.is(Kind::Invocation))
    })
    .last();
    match holder.filter(|_| {
        call.name().starts_with("Append") && is_text(call) || cx.has_trait(call, Traits::KEEPS)
    }) {
        Some(holder) if holder != text => {
            Follow::Into(cx.mentions_of(holder).into_iter().filter(|&it| it != holder).collect())
        }
        _ if is_text(call) && call != text => Follow::Into(vec![call]),
        _ => Follow::On,
    }
}

/// The text of a literal, or that around the holes of an interpolated string.
fn fixed_parts(literal: Node<'_>) -> Vec<&str> {
    let is_key = || {
        literal
            .parent_view::<Argument>()
            .is_some_and(|it| it.next_sibling().is_some() && !literal.text().contains('{'))
    };
    match literal.kind() {
        Kind::String | Kind::Char if is_key() && literal.text().len() > 4 => Vec::new(),
        Kind::String | Kind::Char | Kind::InterpolatedString if literal.text().contains("\":") => {
            vec![literal.text()]
        }
        Kind::String | Kind::Char | Kind::InterpolatedString => {
            literal.text().split(['{', '}']).step_by(2).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether there is a word beside a space, as in a message for people.
fn is_prose(text: &str) -> bool {
    let mut words = text.split(' ').rev().skip(1).map(|it| it.trim_end_matches(':'));
    text.split(' ').skip(1).any(|it| it.starts_with(char::is_alphabetic))
        || words.any(|word| word.chars().rev().take_while(|it| it.is_alphabetic()).count() > 2)
}

/// The first number that a node turns into text in the current culture.
fn varying_number<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Node<'a>> {
    formatted(cx, node).into_iter().find(|&value| match node.name() {
        "Join" => has_fraction(&cx.item_type(value)) || has_fraction(&cx.type_of(value)),
        // Any format of a date may be a fixed one.
        "ToString" if cx.type_of(value).is(DATE) => node.argument(0).is_none(),
        _ => has_fraction(&cx.type_of(value)) && cx.constant(value).is_none(),
    })
}

/// The values that a node turns into text in the current culture.
fn formatted<'a>(cx: &Context<'a>, node: Node<'a>) -> Vec<Node<'a>> {
    let has_no_decimals = |format: &str| ["0", "F0", "f0", "00", "#"].contains(&format);
    match (node.kind(), node.name()) {
        (Kind::InterpolatedString, _) => {
            let holes = node.children_of(Kind::Interpolation);
            let format = |hole: Node<'a>| hole.text().trim_end_matches('}').rsplit(':').next();
            holes
                .filter(|&it| !format(it).is_some_and(has_no_decimals))
                .filter_map(Node::value)
                .collect()
        }
        (Kind::Binary, _) if node.operator() == Operator::Add && cx.type_of(node).is("string") => {
            node.children().collect()
        }
        (
            Kind::Invocation,
            "ToString" | "Join" | "Format" | "AppendFormat" | "Append" | "Write" | "WriteLine",
        ) if !is_given_a_culture(cx, node) => {
            let values = node.arguments().filter_map(Node::value);
            match node.receiver() {
                Some(owner) if node.name() != "ToString" || owner.name() == "Convert" => {
                    let ty = cx.type_of(owner);
                    let formats = ty.is("string")
                        || ty.is("System.Text.StringBuilder")
                        || ty.is("System.Convert")
                        || ty.derives_from("System.IO.TextWriter");
                    values.filter(|_| formats).collect()
                }
                number => {
                    let is_whole = node
                        .argument(0)
                        .is_some_and(|it| has_no_decimals(it.text().trim_matches('"')));
                    number
                        .filter(|_| !is_whole && node.arguments().count() < 2)
                        .into_iter()
                        .collect()
                }
            }
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn numbers_that_break_their_format() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "string line = [|f + \",\" + f|]; System.IO.File.WriteAllText(s, line);",
                "PlayerPrefs.SetString(s, [|string.Join(\",\", new[] { f, f })|]);",
                "UnityEngine.Networking.UnityWebRequest.Get([|$\"{s}?lat={f}\"|]);",
                "s = [|\"{\\\"x\\\":\" + f|] + \"}\";",
            ],
        );
    }

    #[test]
    fn a_file_may_be_read_on_another_device() {
        each_flagged(
            &RULE,
            Severity::Minor,
            &[
                "var text = new System.Text.StringBuilder(); [|text.Append(i).Append(f)|]; System.IO.File.WriteAllText(s, text.ToString());",
                "[|new System.IO.StreamWriter(s).WriteLine(\"v {0}\", f)|];",
                "System.IO.File.WriteAllText(s, [|DateTime.Now.ToString()|]);",
            ],
        );
    }

    #[test]
    fn numbers_for_people_for_this_device_or_in_a_fixed_culture() {
        each_clean(
            &RULE,
            &[
                "print($\"{f}\"); name = f.ToString(); PlayerPrefs.SetString(s, f.ToString());",
                "System.IO.File.WriteAllText(s, f.ToString(System.Globalization.CultureInfo.InvariantCulture));",
                "System.IO.File.WriteAllText(s, $\"{f:F0}\"); System.IO.File.WriteAllText($\"{f}.txt\", s);",
                "System.IO.File.AppendAllText(s, $\"Took {f} seconds\");",
                "System.IO.File.WriteAllText(s, DateTime.Now.ToString(\"o\"));",
                "System.IO.File.AppendAllText(s, $\"{f:N2} KiB\");",
                "new System.IO.BinaryWriter(null).Write(f);",
            ],
        );
    }

    #[test]
    fn text_is_followed_into_helpers_and_out_of_them_to_a_reader_of_a_fixed_culture() {
        let reader = "float Read(string it) => float.Parse(it, System.Globalization.CultureInfo.InvariantCulture);";
        for code in [
            "void Keep(float x) => Put([|x.ToString()|]); void Put(string text) => PlayerPrefs.SetString(name, text);",
            "Dictionary<string, string> table; void Keep(float x) { table[name] = Text(x); } string Text(float x) => [|x.ToString()|];",
        ] {
            assert_eq!(flagged(&RULE, &format!("{code} {reader}"))[0].severity, Severity::Major);
            clean(&RULE, code);
        }
    }
}
