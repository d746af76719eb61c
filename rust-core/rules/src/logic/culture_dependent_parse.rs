use linesman_analysis::{EdgeKind, Entry, Follow};
use linesman_csharp::Type;
use linesman_unity::Traits;

use super::culture::{
    CULTURE, has_fraction, is_given_a_culture, is_set_by_project, is_xml, parsed_text,
};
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
        as in German, French or Russian, it gives 15 or throws. So tables, levels and messages load
        wrongly for those players only.

        Scope: It is major when the text can be traced to a file, an asset or a response, and minor
        when its source is not known or the class writes such files itself. Text that the player typed or that the same device wrote
        is not reported, nor is a project that sets an invariant culture for itself. Only the first such
        call of a method is reported.",
    flagged_example: "float Speed(string line) => float.Parse(line.Split(';')[1]);",
    clean_example: "
        float Speed(string line) =>
            float.Parse(line.Split(';')[1], System.Globalization.CultureInfo.InvariantCulture);",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    let Some(text) = text_in_own_culture(cx, call.node) else { return parser_passed_to(cx, call) };
    // A reader of fifty settings has one fault, not fifty.
    let earlier = cx
        .names_before(call.node, call.member_declaration()?, call.name())
        .filter_map(Node::invocation);
    if earlier.into_iter().any(|it| text_in_own_culture(cx, it).is_some()) {
        return None;
    }
    misreading(cx, call.node, call.callee, text).map(|it| it.with_fix(invariant(cx, call.node)))
}

/// For `parts.Select(float.Parse)` and `Array.ConvertAll(parts, float.Parse)`.
fn parser_passed_to<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    let parser = call
        .arguments()
        .last()?
        .value()?
        .view::<MemberAccess>()
        .filter(|it| it.name() == "Parse")?;
    let texts = call.argument(0).filter(|&it| it != parser.node).or(call.receiver())?;
    has_fraction(&cx.type_of(parser.receiver))
        .then(|| misreading(cx, parser.node, parser.node, texts))?
}

fn text_in_own_culture<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let text = parsed_text(cx, call)?;
    let is_style = |it| cx.type_of(it).is("System.Globalization.NumberStyles");
    let mut others = call.arguments().skip(1).filter_map(Node::value);
    others.all(|it| is_style(it) || it.is_written()).then_some(text)
}

fn misreading<'a>(
    cx: &Context<'a>,
    site: Node<'a>,
    parser: Node<'a>,
    text: Node<'a>,
) -> Option<Fault<'a>> {
    let origins = cx.trace(text, |it| whole_text(cx, it));
    let data =
        origins.iter().find(|it| cx.has_trait(it.node, Traits::READS_DATA) || is_xml(cx, it.node));
    if data.is_none() && origins.iter().any(|it| is_in_own_culture(cx, it.node))
        || is_set_by_project(cx)
    {
        return None;
    }
    let message = format!(
        "`{}` reads the number in the device's culture, and misreads \"1.5\" where the decimal mark is a comma.",
        excerpt(parser)
    );
    let fault = Fault::new(
        site,
        message,
        "Pass `CultureInfo.InvariantCulture`, here and where the text is written.",
    );
    let mut calls = site.type_declaration()?.views::<Invocation>().map(|it| it.node);
    let mut is_own_file = |data: Node<'a>| {
        !is_xml(cx, data)
            && calls
                .any(|it| cx.has_trait(it, Traits::SENDS_TEXT) && cx.has_trait(it, Traits::DISK))
    };
    Some(match data.filter(|it| !is_own_file(it.node)) {
        Some(data) => fault
            .with_evidence(data.node, "The text comes from here, and is the same on every device."),
        None => fault.lowered_to(Severity::Minor),
    })
}

/// Goes back from a piece of text to what it was cut from.
fn whole_text<'a>(cx: &Context<'a>, piece: Node<'a>) -> Follow<'a> {
    let cuts = |receiver: &Node<'a>| {
        piece.is(Kind::ElementAccess)
            || piece.is(Kind::Invocation)
                && cx.has_trait(piece, Traits::PURE)
                && !has_fraction(&cx.type_of(*receiver))
    };
    match piece.receiver().filter(cuts).or(piece.view::<Foreach>().map(|it| it.collection)) {
        _ if is_xml(cx, piece) || is_in_own_culture(cx, piece) => Follow::Stop,
        Some(whole) if matches!(cx.symbol(whole), Symbol::Type(_)) => {
            Follow::Into(Vec::from_iter(piece.argument(0)))
        }
        Some(whole) => Follow::Into(vec![whole]),
        None => Follow::On,
    }
}

/// Typed by the player, or written by this same device.
fn is_in_own_culture<'a>(cx: &Context<'a>, text: Node<'a>) -> bool {
    let receiver = text.receiver().map(|it| cx.type_of(it));
    let is_widget = |ty: &Type<'a>| {
        let is_editor_field = text.name().ends_with("TextField")
            && ty.definition().is_some_and(|it| it.namespace() == "UnityEditor");
        is_editor_field
            || ty.definition().is_some_and(|it| it.namespace() == "UnityEngine.UIElements")
    };
    let is_formatted = text.name() == "ToString"
        && receiver.as_ref().is_some_and(|it| has_fraction(it) || it.is("object"))
        && !is_given_a_culture(cx, text);
    // Unity calls a handler of an input field with its text.
    let is_handled = || {
        let handler = text.parent().filter(|_| text.is(Kind::Parameter));
        handler.is_some_and(|handler| {
            let mut takers =
                cx.calls_to(handler, EdgeKind::CALLBACK).into_iter().filter_map(|it| it.raise);
            takers.any(|it| {
                cx.has_trait(it, Traits::SHOWN_TEXT) || it.name() == "RegisterValueChangedCallback"
            }) || cx.entries(handler).any(|it| matches!(it, Entry::Listener(..)))
        })
    };
    cx.has_trait(text, Traits::SHOWN_TEXT | Traits::STORES_ON_DEVICE)
        || receiver.as_ref().is_some_and(is_widget)
        || is_formatted
        || is_handled()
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
                "var parts = System.IO.File.ReadAllText(s).Split(','); print([|Convert.ToDouble(parts[0])|]);",
                "foreach (var line in System.IO.File.ReadAllLines(s)) f = [|float.Parse(line.Trim())|];",
                "print([|Double.Parse(Resources.Load<TextAsset>(s).text.Substring(1), System.Globalization.NumberStyles.Any)|]);",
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
                "f = float.Parse(PlayerPrefs.GetString(s).Split(';')[0]);",
                "f = float.Parse(new UnityEngine.UIElements.TextField().value);",
                "GetComponent<UnityEngine.UI.InputField>().onEndEdit.AddListener(text => f = float.Parse(text));",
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
