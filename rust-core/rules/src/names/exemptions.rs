//! Reasons why a name that the project lacks may be no fault.

use linesman_csharp::FileId;
use linesman_unity::FileClass;

use crate::prelude::*;

/// Whether the code is written for other projects, is a test, or expects to fail.
pub(super) fn is_excused<'a>(cx: &Context<'a>, site: Node<'a>) -> bool {
    let is_caught = |it: Node<'a>| {
        it.role() == Role::Body
            && it.parent().is_some_and(|it| it.children_of(Kind::Catch).next().is_some())
    };
    site.ancestors().any(is_caught) || !is_own(cx, site.file())
}

fn is_own(cx: &Context<'_>, file: FileId) -> bool {
    let path = &cx.program().file(file).path;
    let is_package = |(end, _)| cx.assets().text(&format!("{}/package.json", &path[..end])).is_ok();
    path.starts_with("Assets/")
        && cx.project.file_class(file) == FileClass::Team
        && !path.match_indices('/').any(is_package)
}

/// The project's own scripts that may use an identifier.
pub(super) fn scripts_using(cx: &Context<'_>, identifier: &str) -> Vec<FileId> {
    cx.program().files_mentioning(identifier).filter(|&file| is_own(cx, file)).collect()
}

pub(super) fn uses(cx: &Context<'_>, file: FileId, identifier: &str) -> bool {
    cx.program().file(file).outline.may_mention(identifier)
}

/// Whether the class around the site uses one of these members, to ask before it acts.
pub(super) fn asks_first(site: Node<'_>, questions: &[&str]) -> bool {
    let mut code = site.type_declaration().into_iter().flat_map(Node::descendants);
    code.any(|it| it.is(Kind::MemberAccess) && questions.contains(&it.name()))
}

/// Whether a call's result is tested for null or -1, wherever it goes.
pub(super) fn is_result_tested<'a>(cx: &Context<'a>, call: Node<'a>) -> bool {
    let uses = cx.uses_of_value(call).into_iter();
    uses.flat_map(|it| it.via.into_iter().chain([it.node])).any(|value| is_tested(cx, value))
}

fn is_tested<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    let is_nothing = |it: Node<'a>| {
        it.is(Kind::Null) || matches!(cx.constant(it).and_then(|it| it.as_int()), Some(-1 | 0))
    };
    let is_compared =
        |test: Node<'a>| test.operator().is_comparison() && test.children().any(is_nothing);
    cx.is_null_tested(value) || value.parent().is_some_and(is_compared)
}
