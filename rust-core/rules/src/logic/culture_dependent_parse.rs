use super::culture::{CULTURE, has_fraction, has_word, is_given_a_culture, is_set_by_project};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "culture-dependent-parse",
    title: "A number is parsed in the player's culture",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `float.Parse(\"1.5\")` follows the language of the device. Where the decimal mark is a comma,
        as in German, French or Russian, it gives 15 or throws. So saves, tables and messages load
        wrongly for those players only.

        Text that the player typed is not reported, nor is a project that sets an invariant culture
        for itself. It is minor when nothing shows that the text is stored data, and for the later calls in one method,
        of which two are shown.",
    flagged_example: "float Speed(string line) => float.Parse(line.Split(';')[1]);",
    clean_example: "
        float Speed(string line) =>
            float.Parse(line.Split(';')[1], System.Globalization.CultureInfo.InvariantCulture);",
    check: Check::Nodes(&[Kind::Invocation], check),
};

const DATA_WORDS: [&str; 22] = [
    "split",
    "substring",
    "read",
    "reader",
    "load",
    "parse",
    "deserialize",
    "import",
    "xml",
    "json",
    "csv",
    "ini",
    "prefs",
    "attribute",
    "attributes",
    "inner",
    "node",
    "groups",
    "line",
    "config",
    "file",
    "response",
];
/// A reader of fifty settings has one fault, not fifty.
const MAX_PER_MEMBER: usize = 3;
const INPUT_WORDS: [&str; 5] = ["input", "field", "edit", "textbox", "box"];

fn check<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Fault<'a>> {
    let Some(text) = parsed_text(cx, call) else { return parser_passed_to(cx, call) };
    let origin = cx
        .sole_value(text)
        .filter(|it| text.is(Kind::Name) && it.function() == call.function())
        .unwrap_or(text);
    let member = call.member_declaration()?;
    if is_typed_in(cx, origin) || is_round_trip(cx, origin) || is_set_by_project(cx) {
        return None;
    }
    let names_data = |it: Node<'a>| {
        it.is(Kind::ElementAccess) || it.is(Kind::Name) && has_word(it.name(), &DATA_WORDS)
    };
    let is_data = origin.descendants().any(names_data)
        || cx.constant(text).is_some()
        || has_word(member.name(), &DATA_WORDS)
        || call.type_declaration().is_some_and(|it| {
            has_word(it.name(), &["parser", "reader", "loader", "importer", "serializer"])
        });
    let is_command = cx.program().file(call.file()).path.contains("Console")
        || has_word(member.name(), &["command", "execute"]);
    let earlier = cx.names_before(call, member, call.name()).filter_map(Node::invocation);
    let repeats = earlier.filter(|&it| parsed_text(cx, it).is_some()).take(MAX_PER_MEMBER).count();
    if repeats == MAX_PER_MEMBER {
        return None;
    }
    let fault = misreading(call, call.target()?).with_fix(invariant(cx, call));
    Some(if is_data && repeats == 0 && !is_command {
        fault
    } else {
        fault.lowered_to(Severity::Minor)
    })
}

/// For `parts.Select(float.Parse)` and `Array.ConvertAll(parts, float.Parse)`.
fn parser_passed_to<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Fault<'a>> {
    let converts = matches!(call.name(), "Select" | "ConvertAll");
    let parser = converts.then(|| call.arguments().last()?.value())??;
    let parses = parser.is(Kind::MemberAccess)
        && parser.name() == "Parse"
        && has_fraction(&cx.type_of(parser.receiver()?));
    (parses && !is_set_by_project(cx)).then(|| misreading(parser, parser))
}

fn misreading<'a>(site: Node<'a>, parser: Node<'a>) -> Fault<'a> {
    let message = format!(
        "`{}` reads the number in the device's culture, and misreads \"1.5\" where the decimal mark is a comma.",
        excerpt(parser)
    );
    Fault::new(
        site,
        message,
        "Pass `CultureInfo.InvariantCulture`, here and where the text is written.",
    )
}

/// The string that a call turns into a number with a fraction, without being told a culture.
fn parsed_text<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let (text, most_arguments) = match call.name() {
        "Parse" | "TryParse" if has_fraction(&cx.type_of(call.receiver()?)) => {
            (call.argument(0)?, 2)
        }
        "ToSingle" | "ToDouble" | "ToDecimal"
            if cx.type_of(call.receiver()?).is("System.Convert") =>
        {
            (call.argument(0).filter(|&it| cx.type_of(it).is("string"))?, 1)
        }
        _ => return None,
    };
    let is_style = |it| cx.type_of(it).is("System.Globalization.NumberStyles");
    let may_be_culture = call.name() == "Parse" && call.argument(1).is_some_and(|it| !is_style(it));
    (call.arguments().count() <= most_arguments && !may_be_culture && !is_given_a_culture(cx, call))
        .then_some(text)
}

/// From a text field, or the parameter of a handler that is named after one.
fn is_typed_in<'a>(cx: &Context<'a>, text: Node<'a>) -> bool {
    let is_widget_text = |it: Node<'a>| {
        it.name().eq_ignore_ascii_case("text")
            && it.receiver().is_some_and(|it| {
                !cx.type_of(it).is("UnityEngine.TextAsset")
                    && it.name() != "downloadHandler"
                    && !cx.type_of(it).is("UnityEngine.WWW")
            })
            || matches!(it.name(), "TextField" | "newValue")
            || it.name().to_lowercase().contains("textbox")
    };
    let is_handled = matches!(cx.symbol(text), Symbol::Local(it) if it.is(Kind::Parameter))
        && text.member_declaration().is_some_and(|it| {
            has_word(it.name(), &INPUT_WORDS)
                || it.name().starts_with("On") && it.name().contains("Changed")
        });
    is_handled || text.descendants().any(is_widget_text)
}

/// `float.Parse(x.ToString("F1"))` writes and reads in the same culture.
fn is_round_trip<'a>(cx: &Context<'a>, text: Node<'a>) -> bool {
    text.name() == "ToString"
        && text
            .receiver()
            .is_some_and(|it| has_fraction(&cx.type_of(it)) || cx.type_of(it).is("object"))
        && !is_given_a_culture(cx, text)
}

fn invariant<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Patch> {
    let culture = format!("{}.InvariantCulture", cx.type_name(CULTURE, call));
    let styles = cx.type_name("System.Globalization.NumberStyles", call);
    let (after, added) = match call.name() {
        "TryParse" => (call.arguments().next()?, format!(", {styles}.Float, {culture}")),
        _ => (call.arguments().last()?, format!(", {culture}")),
    };
    let is_positional = call.arguments().all(|it| it.name().is_empty());
    is_positional.then(|| {
        Patch::new(Safety::Review, "Parse in the invariant culture").insert(after.span().end, added)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;
    use crate::testing::*;

    #[test]
    fn every_way_to_parse() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "f = [|float.Parse(PlayerPrefs.GetString(s))|];",
                "var parts = s.Split(','); print([|Convert.ToDouble(parts[0])|]);",
                "print([|Double.Parse(s.Substring(1), System.Globalization.NumberStyles.Any)|]);",
            ],
        );
        each_flagged(&RULE, Severity::Minor, &["a = [|float.TryParse(s, out f)|];"]);
        let using =
            |call| format!("using System.Globalization; class A {{ bool M(string s) => {call}; }}");
        fixed(
            &RULE,
            Safety::Review,
            &using("[|float.TryParse(s, out _)|]"),
            &using("float.TryParse(s, NumberStyles.Float, CultureInfo.InvariantCulture, out _)"),
        );
    }

    #[test]
    fn text_whose_culture_is_right() {
        each_clean(
            &RULE,
            &[
                "i = int.Parse(s); f = Convert.ToSingle(i); f = float.Parse(f.ToString(\"F1\"));",
                "f = float.Parse(GetComponent<UnityEngine.UI.InputField>().text);",
                "f = float.Parse(s, System.Globalization.CultureInfo.CurrentCulture);",
                "System.Globalization.CultureInfo.DefaultThreadCurrentCulture = System.Globalization.CultureInfo.InvariantCulture; f = float.Parse(s);",
            ],
        );
    }

    #[test]
    fn a_parser_that_is_passed_on_counts() {
        flagged(&RULE, "float[] Read(string[] parts) => Array.ConvertAll(parts, [|float.Parse|]);");
        clean(&RULE, "int[] Read(string[] parts) => Array.ConvertAll(parts, int.Parse);");
    }
}
