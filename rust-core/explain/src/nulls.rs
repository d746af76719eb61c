//! Which reference on a line is null, and why, as far as the code shows.

use linesman_csharp::{Kind, Member, MemberKind, Node, Symbol};
use linesman_reports::TestMode;
use linesman_schema::{CauseKind, FrameOwner};

use crate::gather::Group;
use crate::graph::{Graph, START_UP, has_attribute};

const MAX_CANDIDATES: usize = 4;

pub(crate) fn refine(group: &mut Group, graph: &Graph<'_>) {
    let cause = &group.cause;
    let place = cause.place.as_ref().filter(|_| cause.title.contains("NullReferenceException"));
    let Some(statement) = place.and_then(|place| graph.code.statement_at(place)) else { return };
    let candidates = dereferenced(statement, graph);
    let members = || {
        candidates.iter().filter_map(|&it| graph.semantics.symbol(it).members().first().copied())
    };
    let unstarted = members().find_map(|it| skipped_start_up(it, group, graph));
    let explanation =
        unstarted.clone().or_else(|| members().find_map(|it| never_assigned(it, group, graph)));
    if unstarted.is_some() {
        group.cause.kind = CauseKind::AwakeNotRun;
    }
    let names =
        candidates.iter().map(|it| format!("`{}`", it.text())).collect::<Vec<_>>().join(" or ");
    let explanation = explanation.or_else(|| {
        let is_plain = (1..=MAX_CANDIDATES).contains(&candidates.len())
            && names.len() < 160
            && !names.contains(['"', '\n']);
        is_plain.then(|| format!("On this line, {names} is null."))
    });
    if let Some(explanation) = explanation {
        let text = &mut group.cause.explanation;
        *text = text.replacen("Something on this line is null.", &explanation, 1);
        // The general hints would only repeat it.
        if let Some(hints) = text
            .find(" Objects that a test makes")
            .filter(|_| !explanation.starts_with("On this line"))
        {
            text.truncate(hints);
        }
    }
}

/// The references whose members the statement uses, without the statements nested below its line.
fn dereferenced<'a>(statement: Node<'a>, graph: &Graph<'a>) -> Vec<Node<'a>> {
    let first_line = statement.text().lines().next().unwrap_or_default().len() as u32;
    let is_on_line = |node: Node<'a>| node.span().start < statement.span().start + first_line;
    let own = statement
        .own_descendants()
        .filter(|&it| is_on_line(it) || it.statement().is_none_or(|it| it == statement));
    let receivers = own.filter_map(|node| match node.kind() {
        Kind::MemberAccess | Kind::ElementAccess => node.target(),
        Kind::Foreach => node.value(),
        _ => None,
    });
    let mut found = Vec::<Node<'a>>::new();
    for receiver in receivers {
        let symbol = graph.semantics.symbol(receiver);
        let is_own_object = ["transform", "gameObject"].contains(&receiver.name());
        let cannot_be_null = matches!(symbol, Symbol::Type(_) | Symbol::Namespace(_))
            || matches!(receiver.kind(), Kind::This | Kind::Base | Kind::New | Kind::String)
            || graph.semantics.type_of(receiver).is_value_type()
            || is_own_object;
        let is_unknown_type = symbol == Symbol::Unknown
            && receiver.is(Kind::Name)
            && receiver.name().starts_with(char::is_uppercase);
        if !cannot_be_null && !is_unknown_type && !found.iter().any(|it| it.is_same_code(receiver))
        {
            found.push(receiver);
        }
    }
    found
}

/// A sentence, if only a message that EditMode does not send ever sets this member.
pub(crate) fn skipped_start_up<'a>(
    member: Member<'a>,
    group: &Group,
    graph: &Graph<'a>,
) -> Option<String> {
    let test_file = group.cause.test_frame.as_ref().and_then(|it| graph.code.file(&it.path));
    let is_edit_mode =
        group.mode.map_or(test_file.is_some_and(|it| graph.code.is_editor_only(it)), |it| {
            it == TestMode::Edit
        });
    let variable = stored_behind(member, graph).filter(|_| is_edit_mode)?;
    let class = variable.owner();
    let always = ["ExecuteAlways", "ExecuteInEditMode"];
    if !class.derives_from("UnityEngine.MonoBehaviour")
        || class.declarations().any(|it| has_attribute(it, &always))
    {
        return None;
    }
    let messages = START_UP.iter().filter_map(|name| class.all_members_named(name).next());
    let runs =
        |message: Member<'a>, writer| message == writer || graph.uses(message).contains(&writer);
    let writers = writers_of(variable, graph);
    let message =
        messages.into_iter().find(|&it| writers.iter().any(|&writer| runs(it, writer)))?;
    // A test can send the message itself, by reflection or by a plain call.
    let test_text =
        test_file.and_then(|it| graph.code.program().script(it)).map_or("", |it| it.text());
    let is_sent = [
        format!("\"{}\"", message.name()),
        format!(".{}(", message.name()),
        "EnterPlayMode".into(),
    ]
    .iter()
    .any(|it| test_text.contains(it));
    let is_set_by_test = writers.iter().any(|&writer| graph.owner(writer) == FrameOwner::Test);
    (!is_sent && !is_set_by_test).then(|| {
        format!(
            "`{}` gets its value in `{message}`, which Unity does not call in EditMode. Make this a PlayMode \
             test, or move the set-up into a method that both can call.",
            member.name()
        )
    })
}

fn never_assigned<'a>(member: Member<'a>, group: &Group, graph: &Graph<'a>) -> Option<String> {
    let variable = stored_behind(member, graph).filter(|&it| writers_of(it, graph).is_empty())?;
    let name = variable.name();
    Some(match graph.code.open.project.is_serialized(variable)? {
        true if group.cause.tests.is_empty() => {
            format!("Only the Inspector sets `{name}`. Check that it is assigned on this object.")
        }
        true => format!(
            "Only the Inspector sets `{name}`, and a component that a test adds has no Inspector values. Assign it in the test, or instantiate the prefab."
        ),
        false if variable.declaration()?.attributes().next().is_some() => return None,
        false => format!("No code assigns `{name}`, and Unity does not serialize it."),
    })
}

/// The field or automatic property that holds the member's value, if that has no initializer.
fn stored_behind<'a>(member: Member<'a>, graph: &Graph<'a>) -> Option<Member<'a>> {
    let stored = match (member.kind(), member.function().and_then(Node::body)) {
        (MemberKind::Field, _) | (MemberKind::Property, None) => member,
        (MemberKind::Property, Some(getter)) if getter.is(Kind::Name) => {
            *graph.uses(member).first()?
        }
        _ => return None,
    };
    (graph.owner(stored) == FrameOwner::Product && stored.declaration()?.value().is_none())
        .then_some(stored)
}

fn writers_of<'a>(variable: Member<'a>, graph: &Graph<'a>) -> Vec<Member<'a>> {
    let writes = graph.semantics.references(variable).into_iter().filter(|it| it.is_written());
    writes.filter_map(|node| graph.code.program().enclosing_member(node)).collect()
}
