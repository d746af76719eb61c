//! Which reference on a line is null, and why, as far as the code shows.

use linesman_analysis::{Analyzer, EdgeKind, sole_result};
use linesman_csharp::{Kind, Member, Node, Role, Symbol, TypeKind};
use linesman_reports::TestMode;
use linesman_schema::{CauseKind, FrameOwner};
use linesman_unity::Timing;

use crate::code::Code;
use crate::fixtures::has_attribute;
use crate::gather::Group;

const MAX_CANDIDATES: usize = 4;

pub(crate) fn refine<'a>(group: &mut Group, cx: &Analyzer<'a>, code: &'a Code) {
    let cause = &group.cause;
    let place = cause.place.as_ref().filter(|_| cause.title.contains("NullReferenceException"));
    let Some(statement) = place.and_then(|place| code.statement_at(place)) else { return };
    let candidates = dereferenced(cx, statement);
    let members = || candidates.iter().filter_map(|&it| cx.member(it));
    let unstarted = members().find_map(|it| skipped_start_up(it, group, cx, code));
    let explanation =
        unstarted.clone().or_else(|| members().find_map(|it| never_assigned(it, group, cx, code)));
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

/// The references that may throw in the statement, without the statements nested below its line.
fn dereferenced<'a>(cx: &Analyzer<'a>, statement: Node<'a>) -> Vec<Node<'a>> {
    let first_line = statement.text().lines().next().unwrap_or_default().len() as u32;
    let is_on_line = |node: Node<'a>| node.span().start < statement.span().start + first_line;
    let own = statement
        .own_descendants()
        .filter(|&it| is_on_line(it) || it.statement().is_none_or(|it| it == statement));
    let mut found = Vec::<Node<'a>>::new();
    for value in own.filter(|&it| may_throw(cx, it)) {
        if !found.iter().any(|it| it.is_same_code(value)) {
            found.push(value);
        }
    }
    // The line did throw, so a caller that we cannot see may have passed null after all.
    if !found.iter().all(|&it| cx.is_never_null(it)) {
        found.retain(|&it| !cx.is_never_null(it));
    }
    found
}

/// The line did throw, so a member that is unknown may be the one.
fn may_throw<'a>(cx: &Analyzer<'a>, value: Node<'a>) -> bool {
    let has_unknown_member = value.role() == Role::Target
        && value
            .parent()
            .is_some_and(|it| it.is(Kind::MemberAccess) && cx.symbol(it) == Symbol::Unknown);
    let is_reference = || match cx.symbol(value) {
        _ if value.invocation().is_some() => cx.type_of(value).is_kind(TypeKind::Delegate),
        Symbol::Type(_) | Symbol::Namespace(_) => false,
        Symbol::Unknown if value.is(Kind::Name) => !value.name().starts_with(char::is_uppercase),
        _ if ["transform", "gameObject"].contains(&value.name()) => false,
        _ => !value.is(Kind::Base) && !cx.type_of(value).is_value_type(),
    };
    (has_unknown_member || cx.dereference(value).is_some())
        && is_reference()
        && !matches!(value.kind(), Kind::This | Kind::New | Kind::String | Kind::TypeOf)
}

/// A sentence, if a message that EditMode does not send sets this member.
pub(crate) fn skipped_start_up<'a>(
    member: Member<'a>,
    group: &Group,
    cx: &Analyzer<'a>,
    code: &Code,
) -> Option<String> {
    let test_file = group.cause.test_frame.as_ref().and_then(|it| code.file(&it.path));
    let is_edit_mode = group
        .mode
        .map_or(test_file.is_some_and(|it| code.is_editor_only(it)), |it| it == TestMode::Edit);
    let (_, writes) = storage_of(member, cx, code).filter(|_| is_edit_mode)?;
    let is_set_up = |function| cx.message_of(function).is_some_and(|it| it.timing == Timing::Setup);
    let path = writes
        .iter()
        .find_map(|&it| cx.search_callers(it, EdgeKind::PLAIN, |_| true, is_set_up))?;
    let message = cx.member(path.origin())?;
    let always = ["ExecuteAlways", "ExecuteInEditMode"];
    // A test can send the message itself, by reflection or by a plain call.
    let test_names =
        |name| test_file.is_some_and(|it| cx.program().file(it).outline.may_mention(name));
    let is_done = message.owner().declarations().any(|it| has_attribute(it, &always))
        || test_names(message.name())
        || test_names("EnterPlayMode")
        || writes.iter().any(|it| code.owner(it.file()) == FrameOwner::Test);
    (!is_done).then(|| {
        format!(
            "`{}` gets its value in `{message}`, which Unity does not call in EditMode. Make this a PlayMode \
             test, or move the set-up into a method that both can call.",
            member.name()
        )
    })
}

fn never_assigned<'a>(
    member: Member<'a>,
    group: &Group,
    cx: &Analyzer<'a>,
    code: &Code,
) -> Option<String> {
    let (variable, _) = storage_of(member, cx, code).filter(|(_, writes)| writes.is_empty())?;
    let name = variable.name();
    Some(match cx.project.is_serialized(variable)? {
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

/// The product's field or automatic property that holds the member's value, if that has no
/// initializer, and the writes to it.
fn storage_of<'a>(
    member: Member<'a>,
    cx: &Analyzer<'a>,
    code: &Code,
) -> Option<(Member<'a>, Vec<Node<'a>>)> {
    let variable = cx.storage(member.function().and_then(sole_result).or(member.declaration())?)?;
    let declaration =
        variable.declaration().filter(|it| it.value().is_none() && code.is_product(variable))?;
    Some((variable, cx.mentions_of(declaration).into_iter().filter(|it| it.is_written()).collect()))
}
