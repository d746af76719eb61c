//! The tests that reach a script.

use std::collections::{HashMap, HashSet, VecDeque};
use std::iter::successors;
use std::path::Path;

use linesman_csharp::{FileId, Kind, Member, Modifiers, Node, Symbol, TypeDef};
use linesman_review::on_workers;
use linesman_schema::{
    Cancel, Error, ErrorCode, RelatedTest, RelatedTests, Result, SCHEMA_VERSION,
};
use linesman_unity::TEST_ATTRIBUTES;

use crate::code::Code;
use crate::graph::{Graph, members_with, set_ups_of};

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
        let distances =
            distances(tests.iter().flat_map(starts), &targets, &Graph::new(code), cancel)?;
        let related = tests.iter().filter_map(|pair| {
            let nearest =
                starts(pair).filter_map(|it| Some((it != pair.1, *distances.get(&it)?))).min()?;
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

/// For each member that the starts reach, how many calls lie between it and a target.
fn distances<'a>(
    starts: impl Iterator<Item = Member<'a>>,
    targets: &[FileId],
    graph: &Graph<'a>,
    cancel: &Cancel,
) -> Result<HashMap<Member<'a>, u32>> {
    let (mut waiting, mut seen) = (Vec::from_iter(starts), HashSet::new());
    let (mut callers, mut nearest) = (HashMap::<_, Vec<_>>::new(), VecDeque::new());
    let program = graph.code.program();
    let classes: Vec<_> = program
        .source_types()
        .filter(|it| it.files().any(|file| targets.contains(&file)))
        .collect();
    // `AddComponent<Door>()` calls nothing of `Door`.
    let names_target = |node: Node<'a>| {
        node.is(Kind::Name)
            && classes.iter().any(|class| class.name() == node.name())
            && matches!(graph.semantics.symbol(node), Symbol::Type(it) if it.definition().is_some_and(|it| classes.contains(&it)))
    };
    while let Some(member) = waiting.pop() {
        cancel.check()?;
        if !seen.insert(member) {
            continue;
        }
        if member.declarations().any(|it| targets.contains(&it.file())) {
            nearest.push_front((member, 0));
        } else if member.declarations().flat_map(Node::descendants).any(names_target) {
            nearest.push_back((member, 1));
        }
        for &used in graph.uses(member).iter() {
            callers.entry(used).or_default().push(member);
            waiting.push(used);
        }
    }
    let mut distances = HashMap::new();
    while let Some((member, distance)) = nearest.pop_front() {
        distances.entry(member).or_insert_with(|| {
            nearest
                .extend(callers.remove(&member).into_iter().flatten().map(|it| (it, distance + 1)));
            distance
        });
    }
    Ok(distances)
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
