//! The tests that reach a script.

use std::collections::HashMap;
use std::iter::successors;
use std::path::Path;

use linesman_analysis::{Analyzer, function_around};
use linesman_csharp::view::Invocation;
use linesman_csharp::{FileId, Member, Modifiers, Node, Symbol, TypeDef};
use linesman_review::on_workers;
use linesman_schema::{
    Cancel, Error, ErrorCode, RelatedTest, RelatedTests, Result, SCHEMA_VERSION,
};
use linesman_unity::TEST_ATTRIBUTES;

use crate::code::Code;
use crate::fixtures::{TEST_CALLS, members_with, messages_after, set_ups_of};

pub fn related_tests(root: &Path, paths: &[String], cancel: &Cancel) -> Result<RelatedTests> {
    related_to(paths, &Code::load(root, cancel)?, cancel)
}

pub(crate) fn all_tests(code: &Code) -> Vec<RelatedTest> {
    tests_of(code).into_iter().filter_map(|(fixture, test)| describe(fixture, test, code)).collect()
}

/// Each with its fixture.
fn tests_of(code: &Code) -> Vec<(TypeDef<'_>, Member<'_>)> {
    let fixtures = code.test_types().filter(|it| !it.modifiers().contains(Modifiers::ABSTRACT));
    fixtures.flat_map(|it| members_with(it, &TEST_ATTRIBUTES).map(move |test| (it, test))).collect()
}

pub(crate) fn related_to(paths: &[String], code: &Code, cancel: &Cancel) -> Result<RelatedTests> {
    let find = |path: &String| {
        let missing =
            || Error::new(ErrorCode::NotFound, format!("{path} is not a script of the project."));
        code.file_ending(&path.replace('\\', "/")).ok_or_else(missing)
    };
    let targets = paths.iter().map(find).collect::<Result<Vec<_>>>()?;
    on_workers(|| {
        let tests = tests_of(code);
        let starts = |&(fixture, test)| set_ups_of(fixture).chain([test]);
        let ranks = functions_reaching(&code.open.project.analyzer(), code, &targets, cancel)?;
        let related = tests.iter().filter_map(|pair| {
            let nearest = starts(pair)
                .filter_map(|it| Some((it != pair.1, *ranks.get(&it.function()?)?)))
                .min()?;
            Some((nearest, describe(pair.0, pair.1, code)?))
        });
        let mut related: Vec<_> = related.collect();
        related.sort_by(|a, b| (a.0, &a.1.name).cmp(&(b.0, &b.1.name)));
        related.dedup_by(|a, b| a.1.name == b.1.name);
        let note = match tests.is_empty() {
            true => "The project has no tests.",
            false => {
                "Calls made by reflection, by stored events or by the objects of a loaded scene are not followed."
            }
        };
        let tests = related.into_iter().map(|(_, test)| test).collect();
        Ok(RelatedTests { schema: SCHEMA_VERSION, tests, notes: vec![note.into()] })
    })
}

/// Each function that runs code of the targets or names one of their types, with a rank that is
/// lower the more directly it does.
fn functions_reaching<'a>(
    cx: &Analyzer<'a>,
    code: &Code,
    targets: &[FileId],
    cancel: &Cancel,
) -> Result<HashMap<Node<'a>, usize>> {
    let program = cx.program();
    let mentions_of = |class: TypeDef<'a>| {
        let is_class = move |&it: &Node<'a>| matches!(cx.symbol(it), Symbol::Type(ty) if ty.definition() == Some(class));
        cx.mentions(class.name()).filter(is_class)
    };
    let classes =
        || program.source_types().filter(|it| it.files().any(|file| targets.contains(&file)));
    let uses = classes().flat_map(TypeDef::members).flat_map(|member| cx.references(member));
    let nodes = targets.iter().flat_map(|&file| program.roots(file)).flat_map(Node::descendants);
    let mut pending: Vec<_> =
        classes().flat_map(mentions_of).chain(uses).chain(nodes.filter_map(Node::body)).collect();
    let mut ranks = HashMap::new();
    while let Some(node) = pending.pop() {
        cancel.check()?;
        let Some(own) = function_around(node) else { continue };
        // All that reaches a function which is known has been found with it.
        if ranks.insert(own, 0).is_some() {
            continue;
        }
        let reaching = cx.functions_reaching(node, TEST_CALLS, |_| true);
        for (rank, function) in reaching.into_iter().enumerate() {
            let is_new = function == own || !ranks.contains_key(&function);
            ranks.entry(function).and_modify(|it| *it = rank.min(*it)).or_insert(rank);
            let component = program
                .enclosing_type(function)
                .filter(|_| is_new && cx.message_of(function).is_some());
            let calls = component
                .into_iter()
                .flat_map(mentions_of)
                .filter_map(Node::enclosing::<Invocation<'a>>);
            pending.extend(
                calls
                    .map(|call| call.node)
                    .filter(|&call| messages_after(cx, code, call).contains(&function)),
            );
        }
    }
    Ok(ranks)
}

fn describe(fixture: TypeDef<'_>, test: Member<'_>, code: &Code) -> Option<RelatedTest> {
    let mut classes: Vec<_> =
        successors(Some(fixture), |it| it.outer()).map(TypeDef::name).collect();
    classes.reverse();
    let class = format!("{}.{}", fixture.namespace(), classes.join("+"));
    let class = class.trim_start_matches('.');
    let (place, file) = (code.place_of(test)?, fixture.files().next()?);
    let escaped = class.replace('.', r"\.").replace('+', r"\+");
    Some(RelatedTest {
        name: format!("{class}.{}", test.name()),
        // A fixture and a test may each be followed by arguments.
        filter: format!(r"^{escaped}([<(].*[>)])?\.{}([<(].*)?$", test.name()),
        assembly: code.open.project.assembly_of(file).name.clone(),
        edit_mode: code.is_editor_only(file),
        path: place.path,
        line: place.line,
    })
}
