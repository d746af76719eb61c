//! With no product code on the stack, the product methods that a failed test exercises.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{HashSet, VecDeque};

use linesman_csharp::{Kind, Member, MemberKind, Node, TypeDef};
use linesman_schema::{Cancel, CauseKind, Change, ExplainRequest, FrameOwner, Suspect};
use linesman_workspace::{Comparer, OldSide, read_text};

use crate::code::Code;
use crate::gather::Group;
use crate::graph::{Graph, set_ups_of};
use crate::nulls;

const MAX_SUSPECTS: usize = 5;
const MAX_DEPTH: u32 = 6;
const MAX_REACHED: usize = 400;

pub(crate) struct Changes<'a> {
    code: &'a Code,
    cancel: &'a Cancel,
    since_green: Option<&'a [String]>,
    last_commit: OnceCell<Option<OldSide>>,
}

impl<'a> Changes<'a> {
    pub(crate) fn new(code: &'a Code, request: &'a ExplainRequest, cancel: &'a Cancel) -> Self {
        Self { code, cancel, since_green: request.changed.as_deref(), last_commit: OnceCell::new() }
    }

    /// Whether its own text differs from the last commit's. With no repository, nothing does.
    fn is_edited(&self, declaration: Node<'_>) -> bool {
        let old = self.last_commit.get_or_init(|| {
            let root = &self.code.open.root;
            let comparison = Comparer::new(&Change::Changed, &root.path).compare(
                root,
                Default::default(),
                self.cancel,
            );
            comparison.ok()?.olds.into_iter().next()
        });
        let Some(old) = old else { return false };
        let path = self.code.path(declaration.file());
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        old.differences.iter().find(|it| it.path == path).is_some_and(|difference| {
            let before = difference.before().and_then(|it| read_text(old.source.as_ref(), it).ok());
            let written = declaration.whole_declaration().text();
            before.is_none_or(|before| !squeezed(&before).contains(&squeezed(written)))
        })
    }

    /// Whether it changed, and whether that is known of the member and not just of its file.
    fn of(&self, declaration: Node<'_>) -> (bool, bool) {
        let path = self.code.path(declaration.file());
        let is_listed = self.since_green.map(|paths| paths.iter().any(|it| it == path));
        let is_edited = is_listed != Some(false) && self.is_edited(declaration);
        (is_listed.unwrap_or(is_edited), is_edited)
    }
}

#[derive(Clone, Copy)]
struct Reached<'a> {
    member: Member<'a>,
    /// None if the test itself uses it.
    through: Option<Member<'a>>,
    depth: u32,
}

pub(crate) fn name<'a>(group: &mut Group, graph: &Graph<'a>, changes: &Changes<'_>) {
    let (code, cause) = (graph.code, &mut group.cause);
    let Some(fixture) = code.test_types().find(|it| it.full_name() == group.class) else { return };
    let Some(test) = fixture.all_members_named(&group.method).next() else { return };
    cause.place = cause.place.take().or_else(|| code.place_of(test));
    let is_the_tests_own = [CauseKind::InvalidTest, CauseKind::Cancelled, CauseKind::AwakeNotRun]
        .contains(&cause.kind);
    let failed = cause.test_frame.as_ref().and_then(|place| code.statement_at(place));
    let is_in_set_up = failed
        .and_then(|it| code.program().enclosing_member(it))
        .is_some_and(|it| set_ups_of(fixture).any(|set_up| set_up == it));
    if cause.product_frame.is_some() || is_the_tests_own || is_in_set_up {
        return;
    }
    let checked = failed.map(|statement| checked_by(statement, graph)).unwrap_or_default();
    let mut ranked: Vec<_> = reach(test, fixture, failed, graph)
        .into_iter()
        .filter_map(|it| rank(it, &checked, graph, changes))
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    cause.suspects = ranked.into_iter().take(MAX_SUSPECTS).map(|(_, suspect)| suspect).collect();

    // Otherwise the test's own line is the one to look at.
    let blames_product =
        [CauseKind::Assertion, CauseKind::MissingLog, CauseKind::Timeout, CauseKind::Other]
            .contains(&cause.kind);
    if let Some(first) = cause.suspects.first().filter(|_| blames_product) {
        cause.explanation += &format!(" Start with `{}`: {}.", first.place.symbol, first.note);
        cause.place = Some(first.place.clone());
    }
    if cause.kind == CauseKind::Assertion {
        let unset = checked.iter().find_map(|&it| nulls::skipped_start_up(it, group, graph));
        group.cause.explanation.extend(unset.map(|sentence| format!(" {sentence}")));
    }
}

/// What the failed statement looks at: directly, through its local variables, and through getters.
fn checked_by<'a>(statement: Node<'a>, graph: &Graph<'a>) -> Vec<Member<'a>> {
    let names = statement.descendants().filter(|it| it.is(Kind::Name));
    let values =
        names.filter_map(|name| graph.semantics.sole_value(name)).filter(|it| !it.is(Kind::New));
    let nodes = [statement].into_iter().chain(values).flat_map(Node::descendants);
    let mut checked: Vec<_> = nodes.flat_map(|node| graph.used_at(node)).collect();
    let properties = checked.iter().filter(|it| it.kind() == MemberKind::Property);
    let behind: Vec<_> = properties.flat_map(|&it| graph.uses(it).to_vec()).collect();
    checked.extend(behind);
    checked.retain(|&it| graph.owner(it) == FrameOwner::Product);
    checked
}

/// Breadth first, and from the failed line upwards.
fn reach<'a>(
    test: Member<'a>,
    fixture: TypeDef<'a>,
    failed: Option<Node<'a>>,
    graph: &Graph<'a>,
) -> Vec<Reached<'a>> {
    let Some(body) = test.declaration() else { return Vec::new() };
    let last_run = failed.filter(|&it| body.contains(it)).map(|it| it.loops().last().unwrap_or(it));
    let ran = body
        .descendants()
        .filter(|it| last_run.is_none_or(|last| it.span().start < last.span().end));
    let direct: Vec<_> = ran.flat_map(|node| graph.used_at(node)).collect();
    let direct = direct.into_iter().rev().map(|member| Reached { member, through: None, depth: 0 });
    let set_ups = set_ups_of(fixture).map(|member| Reached { member, through: None, depth: 1 });
    let mut queue: VecDeque<_> = direct.chain(set_ups).collect();
    let (mut seen, mut reached) = (HashSet::from([test]), Vec::new());
    while let Some(next) = queue.pop_front().filter(|_| reached.len() < MAX_REACHED) {
        if next.depth <= MAX_DEPTH && seen.insert(next.member) {
            let (through, depth) = (Some(next.member), next.depth + 1);
            queue.extend(graph.uses(next.member).iter().map(|&member| Reached {
                member,
                through,
                depth,
            }));
            reached.push(next);
        }
    }
    reached
}

type Rank = (Reverse<[bool; 4]>, u32);

fn rank<'a>(
    reached: Reached<'a>,
    checked: &[Member<'a>],
    graph: &Graph<'a>,
    changes: &Changes<'_>,
) -> Option<(Rank, Suspect)> {
    let Reached { member, through, depth } = reached;
    let declaration =
        member.declaration().filter(|_| graph.owner(member) == FrameOwner::Product)?;
    let (changed, is_edited) = changes.of(declaration);
    let has_logic =
        declaration.descendants().filter_map(Node::body).any(|body| !body.is(Kind::Name));
    let has_edited_value = is_edited && declaration.value().is_some();
    if !has_logic && !has_edited_value {
        return None;
    }
    let is_method = member.kind() == MemberKind::Method;
    let written = checked.iter().find(|&&variable| graph.writes(member, variable));
    let is_checked = checked.contains(&member);
    let mut note = match through {
        Some(caller) => format!("the test reaches it through `{caller}`"),
        None => format!("the test {} it", if is_method { "calls" } else { "uses" }),
    };
    match written {
        Some(variable) => {
            note += &format!(", and it sets `{}`, which the test checks", variable.name())
        }
        None if is_checked => note += " and checks the result",
        None => {}
    }
    if changed {
        let subject = if is_edited { "it" } else { "its file" };
        let since = if changes.since_green.is_some() { "green run" } else { "commit" };
        note += &format!("; {subject} changed since the last {since}");
    }
    let rank = (Reverse([changed, is_edited, written.is_some() || is_checked, is_method]), depth);
    Some((rank, Suspect { place: graph.code.place_of(member)?, changed, note }))
}
