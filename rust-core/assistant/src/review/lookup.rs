//! What the engine knows about a chunk that its own text does not show.

use std::collections::HashSet;

use linesman_analysis::EdgeKind;
use linesman_csharp::{Kind, Member, MemberKind, Node, Symbol};
use linesman_schema::agent::CodeLine;
use linesman_unity::Timing;

use super::chunk::{Chunk, members};
use crate::code::Code;

/// For each member, so that one that is used everywhere does not crowd out the rest.
const MAX_PLACES: usize = 4;

pub(super) struct Section {
    pub title: &'static str,
    pub lines: Vec<String>,
}

struct Lookup<'a, 'c> {
    code: &'c Code<'a>,
    chunk: &'c Chunk<'c>,
}

pub(super) fn sections<'a>(code: &Code<'a>, chunk: &Chunk<'_>) -> Vec<Section> {
    let (lookup, program) = (Lookup { code, chunk }, code.project.program());
    let declarations = members(program, chunk.file).filter(|&node| lookup.is_inside(node));
    let declarations: Vec<_> = declarations.collect();
    let own = distinct(declarations.iter().filter_map(|&node| program.enclosing_member(node)));
    let names = declarations.iter().flat_map(|node| node.whole_declaration().descendants());
    let names = names.filter(|it| matches!(it.kind(), Kind::Name | Kind::MemberAccess | Kind::New));
    let symbols: Vec<_> = names.map(|name| code.semantics.symbol(name)).collect();
    let used = distinct(symbols.iter().flat_map(Symbol::members).copied());
    let owners: Vec<_> = own.iter().map(|member| member.owner()).collect();
    let is_own_state = |member: &Member<'a>| {
        matches!(member.kind(), MemberKind::Field | MemberKind::Property)
            && member.declaration().is_some()
            && owners.iter().any(|owner| owner.is_subtype_of(member.owner()))
    };
    let state = distinct(own.iter().chain(&used).copied().filter(is_own_state));

    let types = symbols.iter().filter_map(|symbol| match symbol {
        Symbol::Type(ty) => ty.definition(),
        _ => None,
    });
    let types = owners.iter().copied().chain(types).filter_map(|ty| ty.declarations().next());
    let signatures = types.chain(used.iter().filter_map(|member| member.declaration()));
    let signatures = signatures.filter(|&node| !lookup.is_inside(node));
    let parts =
        own.iter().flat_map(|it| it.declarations()).flat_map(|it| it.children().chain([it]));
    let edges = parts
        .filter(|it| it.is_function())
        .flat_map(|it| code.semantics.calls_to(it, EdgeKind::all()));
    let callers = lookup.uses(edges.map(|edge| edge.site)).into_iter();
    let writers = state.iter().flat_map(|&field| {
        lookup.uses(code.semantics.references(field).into_iter().filter(|it| it.is_written()))
    });
    let stored = state.iter().flat_map(|&field| lookup.stored(field));
    vec![
        section("Runs repeatedly", own.iter().filter_map(|&member| lookup.pace(member))),
        section("Declarations that it uses", signatures.filter_map(|it| lookup.signature(it))),
        section("Callers elsewhere", callers),
        section("Other code that writes its fields", writers),
        section("Values stored in scenes and prefabs, which replace initializers", stored),
    ]
}

impl<'a> Lookup<'a, '_> {
    fn is_inside(&self, node: Node<'_>) -> bool {
        node.file() == self.chunk.file
            && self.code.place(node).is_some_and(|place| self.chunk.holds(place.line))
    }

    fn pace(&self, member: Member<'a>) -> Option<String> {
        let project = self.code.project;
        let body = member.function()?.body()?;
        let chain = self.code.semantics.per_frame(body.statements().next().unwrap_or(body))?;
        let pace = if chain.timing == Timing::PhysicsStep { "physics step" } else { "frame" };
        let root =
            self.code.file(chain.root.file()).and(project.program().enclosing_member(chain.root));
        let root = root.filter(|root| *root != member).map(|root| format!(", from {root}"));
        let condition = if chain.condition.is_some() { ", under a condition" } else { "" };
        Some(format!("{member}: every {pace}{}{condition}", root.unwrap_or_default()))
    }

    fn signature(&self, declaration: Node<'a>) -> Option<String> {
        let CodeLine { path, line, code } = self.code.signature(declaration)?;
        Some(format!("{path}:{line}: {code}"))
    }

    fn uses(&self, nodes: impl IntoIterator<Item = Node<'a>>) -> Vec<String> {
        let described =
            nodes.into_iter().filter(|&node| !self.is_inside(node)).filter_map(|node| {
                let CodeLine { path, line, code } = self.code.place(node)?;
                let member = self.code.project.program().enclosing_member(node)?;
                Some(format!("{path}:{line}, in {member}: {code}"))
            });
        first_few(distinct(described))
    }

    /// Each different value once.
    fn stored(&self, field: Member<'a>) -> Vec<String> {
        let mut seen = HashSet::new();
        let values =
            self.code.stored_values(field).into_iter().filter(|it| seen.insert(it.code.clone()));
        first_few(
            values.map(|CodeLine { path, line, code }| format!("{path}:{line}: {code}")).collect(),
        )
    }
}

fn first_few(mut lines: Vec<String>) -> Vec<String> {
    if let Some(last) = lines.get_mut(MAX_PLACES - 1..).filter(|rest| rest.len() > 1) {
        last[0] += &format!("\n(and {} more)", last.len() - 1);
    }
    lines.truncate(MAX_PLACES);
    lines
}

fn section(title: &'static str, lines: impl Iterator<Item = String>) -> Section {
    Section { title, lines: distinct(lines) }
}

fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}
