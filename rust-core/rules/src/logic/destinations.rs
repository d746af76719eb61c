//! Follows a piece of text forwards, to see whether a program and not a person will read it.

use std::iter::successors;

use super::culture::has_word;
use crate::prelude::*;

/// How many variables and calls are followed for one text.
const MAX_STEPS: usize = 12;
const XML_METHODS: [&str; 6] = [
    "WriteAttributeString",
    "WriteElementString",
    "WriteString",
    "SetAttribute",
    "CreateTextNode",
    "SetAttributeValue",
];
/// Words in the names of methods that make stored text, and of tables that hold it.
const STORED_FORMS: [&str; 8] = ["serialize", "json", "xml", "csv", "sql", "ini", "config", "save"];

pub(super) const FOR_PEOPLE: [&str; 7] =
    ["log", "logger", "debug", "dump", "report", "print", "trace"];

/// Where the text ends up, and what kind of place that is.
pub(super) fn machine_reader<'a>(
    cx: &Context<'a>,
    text: Node<'a>,
) -> Option<(Node<'a>, &'static str)> {
    let (mut pending, mut followed) = (vec![text], Vec::new());
    while let Some(value) = pending.pop() {
        let Some(parent) = value.parent() else { continue };
        let holder = match (parent.kind(), value.role()) {
            (
                Kind::Binary
                | Kind::Interpolation
                | Kind::InterpolatedString
                | Kind::Conditional
                | Kind::Initializer
                | Kind::NewArray,
                _,
            ) if !parent.operator().is_comparison() => {
                pending.push(parent);
                None
            }
            (Kind::MemberAccess, Role::Target) => {
                let keeps_it = ["ToString", "ToArray", "Append", "Trim", "Pad"]
                    .iter()
                    .any(|it| parent.name().starts_with(it));
                pending.extend(parent.invocation().filter(|_| keeps_it));
                None
            }
            (Kind::Argument, _) => {
                let call = parent.parent()?;
                if let Some(kind) = kind_of_reader(cx, call, parent) {
                    return Some((call, kind));
                }
                if matches!(call.name(), "Format" | "Join" | "Concat" | "EscapeURL") {
                    pending.push(call);
                }
                let parameter = parameter_taking(cx, parent)
                    .filter(|it| followed.len() < MAX_STEPS && !followed.contains(it));
                if let Some(parameter) = parameter {
                    followed.push(parameter);
                    pending.extend(cx.local_uses(parameter));
                }
                let chain = successors(call.receiver(), |it| {
                    it.receiver().filter(|_| it.is(Kind::Invocation))
                });
                chain.last().filter(|_| call.name().starts_with("Append") || call.name() == "Add")
            }
            (Kind::Declarator, _) => Some(parent),
            (Kind::Assignment, Role::Right) => {
                let target = parent.left()?;
                if matches!(target.name(), "InnerText" | "InnerXml") {
                    return Some((parent, "XML"));
                }
                let table = successors(Some(target), |it| {
                    it.receiver().filter(|_| it.is(Kind::ElementAccess))
                });
                let table = table.last().unwrap_or(target);
                if table != target && has_word(table.name(), &STORED_FORMS) {
                    return Some((parent, "stored data"));
                }
                Some(table)
            }
            (Kind::Return, _) | (Kind::Method, Role::Body) => {
                let method = value.function().filter(|it| it.is(Kind::Method));
                if method.is_some_and(|it| has_word(it.name(), &STORED_FORMS)) {
                    return Some((method?, "stored data"));
                }
                None
            }
            _ => None,
        };
        if let Some(Symbol::Local(local)) = holder.map(|it| cx.symbol(it))
            && followed.len() < MAX_STEPS
            && !followed.contains(&local)
        {
            followed.push(local);
            let later = cx.names_after(value, value.function()?, local.name()).take(200);
            pending.extend(later.filter(|&it| cx.symbol(it) == Symbol::Local(local)));
        }
    }
    None
}

/// The parameter of a method with source that an argument is given to. What a logger writes is for
/// people, wherever it goes.
fn parameter_taking<'a>(cx: &Context<'a>, argument: Node<'a>) -> Option<Node<'a>> {
    let stores = ["Set", "Write", "Save", "Store", "Put", "Send"];
    let call =
        argument.parent().filter(|it| stores.iter().any(|start| it.name().starts_with(start)));
    let call = cx.call(call?)?;
    let method = call.method().filter(|it| !has_word(it.owner().name(), &FOR_PEOPLE))?;
    let name = call.parameter_name(argument).filter(|_| !has_word(method.name(), &FOR_PEOPLE))?;
    method.function()?.parameters().find(|it| it.name() == name)
}

/// Whether the call writes its argument as text to a file.
pub(super) fn writes_text<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    call.name().starts_with("Write")
        && call.receiver().is_some_and(|it| {
            cx.type_of(it).derives_from("System.IO.TextWriter")
                && it.receiver().is_none_or(|it| it.name() != "Console")
        })
}

fn kind_of_reader<'a>(
    cx: &Context<'a>,
    call: Node<'a>,
    argument: Node<'a>,
) -> Option<&'static str> {
    let is_first = call.arguments().next() == Some(argument);
    let owner = call.receiver().or(call.written_type()).map_or("", Node::name);
    Some(match (owner, call.name()) {
        ("PlayerPrefs" | "EditorPrefs", "SetString") if !is_first => "saved preferences",
        ("File", name)
            if !is_first && (name.starts_with("Write") || name.starts_with("Append")) =>
        {
            "a file"
        }
        ("XAttribute" | "XElement", _) => "XML",
        (_, name) if XML_METHODS.contains(&name) => "XML",
        ("UnityWebRequest" | "UnityWebRequestTexture" | "WWW", _) | ("Application", "OpenURL") => {
            "a web request"
        }
        (_, "AddField") if cx.refers_to(call, "UnityEngine.WWWForm.AddField") => "a web request",
        ("UTF8" | "ASCII", "GetBytes") => "a file or a message",
        _ if writes_text(cx, call) => "a file",
        _ => return None,
    })
}
