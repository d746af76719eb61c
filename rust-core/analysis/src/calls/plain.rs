//! Edges whose site names the callee: calls, `new`, and the use of properties and events.

use linesman_csharp::{Kind, Member, MemberKind, Modifiers, Node, Operator, Role, Symbol, TypeDef};

use super::{Edge, EdgeKind, returns_enumerator};
use crate::Analyzer;
use crate::library::is_use;

pub(super) fn calls_at<'a>(cx: &Analyzer<'a>, site: Node<'a>) -> Vec<Edge<'a>> {
    let is_call = matches!(
        site.kind(),
        Kind::Invocation | Kind::New | Kind::ConstructorInitializer | Kind::ElementAccess
    );
    if !is_call && !is_use(site) {
        return Vec::new();
    }
    let mut edges = Vec::new();
    match cx.symbol(site) {
        Symbol::Local(local) if local.is(Kind::LocalFunction) && site.is(Kind::Invocation) => {
            edges.push(edge(site, local, true));
        }
        symbol => {
            let is_run = |it: &&Member<'a>| {
                is_call || matches!(it.kind(), MemberKind::Property | MemberKind::Event)
            };
            for &named in symbol.members().iter().filter(is_run) {
                let targets = targets(cx, named, site);
                let is_certain = targets == [named] && symbol.members().len() == 1;
                let functions = targets.into_iter().flat_map(|it| functions_of(it, site));
                edges.extend(functions.map(|callee| edge(site, callee, is_certain)));
            }
        }
    }
    let created = site.is(Kind::New).then(|| cx.type_of(site).definition()).flatten();
    let initializers = created.into_iter().flat_map(|class| instance_initializers(class, site));
    edges.extend(initializers.map(|it| edge(site, it, true)));
    if !edges.is_empty() && cx.is_in_nameof(site) { Vec::new() } else { edges }
}

pub(super) fn calls_to<'a>(cx: &Analyzer<'a>, function: Node<'a>) -> Vec<Edge<'a>> {
    let sites = match (function.kind(), cx.program().enclosing_member(function)) {
        (Kind::Lambda, _) | (_, None) => Vec::new(),
        (Kind::LocalFunction, _) => {
            cx.local_uses(function).into_iter().filter_map(Node::invocation).collect()
        }
        (Kind::Constructor, Some(member)) => constructions(cx, member.owner()),
        (Kind::Method, Some(member)) => {
            uses_of(cx, member).into_iter().filter_map(Node::invocation).collect()
        }
        (_, Some(member)) if function.is_function() => uses_of(cx, member),
        (_, Some(member)) => constructions(cx, member.owner()),
    };
    let edges = sites.into_iter().flat_map(|site| calls_at(cx, site));
    edges.filter(|edge| edge.callee == function).collect()
}

fn edge<'a>(site: Node<'a>, callee: Node<'a>, is_certain: bool) -> Edge<'a> {
    let kind = match is_certain {
        _ if returns_enumerator(callee) && callee.is_iterator() => EdgeKind::COROUTINE,
        true => EdgeKind::DIRECT,
        false => EdgeKind::VIRTUAL,
    };
    Edge::new(site, callee, kind)
}

/// The names that refer to a member, or to one with source that it overrides or implements.
pub(super) fn uses_of<'a>(cx: &Analyzer<'a>, member: Member<'a>) -> Vec<Node<'a>> {
    let contracts = member.contracts().filter(|it| it.declaration().is_some());
    let mut uses: Vec<_> = contracts.chain([member]).flat_map(|it| cx.references(it)).collect();
    uses.sort_by_key(|it| it.id());
    uses.dedup();
    uses
}

/// The members with source that may run when `site` names this one.
pub(super) fn targets<'a>(cx: &Analyzer<'a>, named: Member<'a>, site: Node<'a>) -> Vec<Member<'a>> {
    if named.declaration().is_none() {
        return Vec::new();
    }
    let find = || named.overrides().into_iter().map(Member::id).collect();
    let overrides = cx.analysis.calls.overrides.get_or_insert_with(named.id(), find);
    let class = match site.receiver() {
        _ if overrides.is_empty() => return vec![named],
        Some(receiver) if receiver.is(Kind::Base) => return vec![named],
        Some(receiver) => cx.type_of(receiver).definition(),
        None => cx.program().enclosing_type(site),
    };
    let overrides = overrides.iter().map(|&id| cx.program().member(id));
    let possible = overrides.filter(|it| class.is_none_or(|class| it.owner().is_subtype_of(class)));
    [named].into_iter().chain(possible).collect()
}

/// The code of a member that this use of it runs, in each configuration that goes with the site's.
pub(super) fn functions_of<'a>(member: Member<'a>, site: Node<'a>) -> Vec<Node<'a>> {
    let assignment =
        site.parent().filter(|it| it.is(Kind::Assignment) && site.role() == Role::Left);
    let operator = assignment.map(Node::operator);
    let is_run = |function: &Node<'a>| match function.name() {
        _ if !function.is(Kind::Accessor) => true,
        "get" => operator != Some(Operator::Assign),
        "add" => operator == Some(Operator::Add),
        "remove" => operator == Some(Operator::Subtract),
        _ => site.is_written(),
    };
    let parts = beside(member, site).flat_map(|it| it.children_of(Kind::Accessor).chain([it]));
    parts.filter(|it| it.body().is_some()).filter(is_run).collect()
}

fn beside<'a>(member: Member<'a>, site: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    member.declarations().filter(move |it| it.configuration().intersects(site.configuration()))
}

fn instance_initializers<'a>(class: TypeDef<'a>, site: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let members = class.assembly().into_iter().flat_map(move |_| class.members());
    let own = members.filter(|it| !it.modifiers().intersects(Modifiers::STATIC));
    own.flat_map(move |it| beside(it, site)).filter(|it| it.value().is_some())
}

/// The places that may run a constructor of the class: `new`, `: base()` and `: this()`.
fn constructions<'a>(cx: &Analyzer<'a>, class: TypeDef<'a>) -> Vec<Node<'a>> {
    let written = cx.mentions(class.name()).filter(|name| name.role() == Role::Type);
    let creations = written.filter_map(Node::parent).flat_map(|user| {
        // `Enemy enemy = new();` names the type on its declaration.
        user.children_of(Kind::Declarator).filter_map(Node::value).chain([user])
    });
    let heirs = class.subtypes().filter(|subtype| subtype.base_class() == Some(class));
    let initializers = (heirs.chain([class]).flat_map(TypeDef::declarations))
        .flat_map(|it| it.children_of(Kind::Constructor))
        .flat_map(|it| it.children_of(Kind::ConstructorInitializer));
    let mut sites: Vec<_> = creations.filter(|it| it.is(Kind::New)).chain(initializers).collect();
    sites.dedup();
    sites
}
