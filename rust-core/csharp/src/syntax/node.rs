//! A node of the lowered tree: what it holds, and its neighbours.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::successors;

use linesman_schema::Span;

use super::kind::{Kind, Operator, Role};
use super::script::Script;
use crate::{Builds, Modifiers};

/// A file's place in its `Program`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// Names a node without borrowing its script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub file: FileId,
    pub(crate) index: u32,
}

pub(super) const NO_PARENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct RawNode {
    kind: u16,
    pub(super) role: u8,
    pub(super) operator: u8,
    pub(super) modifiers: u32,
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) parent: u32,
    /// The index after its last descendant.
    pub(super) after: u32,
    /// Where the text of `Node::name` starts and ends. Rules ask for nothing more often.
    pub(super) name: [u32; 2],
}

impl RawNode {
    pub(super) fn leaf(kind: Kind, role: Role, span: Span, parent: u32, index: u32) -> Self {
        Self {
            kind: kind as u16,
            role: role as u8,
            operator: Operator::None as u8,
            modifiers: 0,
            start: span.start,
            end: span.end,
            parent,
            after: index + 1,
            name: [0; 2],
        }
    }

    #[inline]
    pub(super) fn kind(&self) -> Kind {
        Kind::ALL[usize::from(self.kind)]
    }
}

/// Parentheses are not nodes: `(a)` is the name `a`, and its span leaves them out.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    script: &'a Script,
    id: NodeId,
}

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn new(script: &'a Script, file: FileId, index: u32) -> Self {
        Self { script, id: NodeId { file, index } }
    }

    #[inline]
    fn raw(self) -> &'a RawNode {
        &self.script.nodes[self.id.index as usize]
    }

    #[inline]
    fn at(self, index: u32) -> Self {
        Self::new(self.script, self.id.file, index)
    }

    #[inline]
    pub fn id(self) -> NodeId {
        self.id
    }

    #[inline]
    pub fn file(self) -> FileId {
        self.id.file
    }

    pub fn script(self) -> &'a Script {
        self.script
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.raw().kind()
    }

    #[inline]
    pub fn is(self, kind: Kind) -> bool {
        self.raw().kind == kind as u16
    }

    #[inline]
    pub fn role(self) -> Role {
        Role::ALL[usize::from(self.raw().role)]
    }

    #[inline]
    pub fn operator(self) -> Operator {
        Operator::ALL[usize::from(self.raw().operator)]
    }

    /// As written: a member with no access modifier has none here.
    pub fn modifiers(self) -> Modifiers {
        Modifiers::from_bits_retain(self.whole_declaration().raw().modifiers)
    }

    #[inline]
    pub fn span(self) -> Span {
        Span::new(self.raw().start, self.raw().end)
    }

    #[inline]
    pub fn text(self) -> &'a str {
        &self.script.text()[self.span().range()]
    }

    /// The text of `name_node`, without `@` or type arguments. Empty if there is none.
    #[inline]
    pub fn name(self) -> &'a str {
        let [start, end] = self.raw().name;
        &self.script.text()[start as usize..end as usize]
    }

    /// Every build that compiles this code, in whichever tree.
    pub fn builds(self) -> Builds {
        self.script.builds_at(self.raw().start)
    }

    /// The builds whose tree this node is in.
    pub fn configuration(self) -> Builds {
        self.script.configuration_of(self.id.index)
    }

    /// Whether something in or at the edge of this node did not parse.
    pub fn has_syntax_error(self) -> bool {
        let Span { start, end } = self.span();
        self.script.syntax_errors().iter().any(|error| error.start <= end && start <= error.end)
    }

    #[inline]
    pub fn parent(self) -> Option<Self> {
        Some(self.raw().parent).filter(|&parent| parent != NO_PARENT).map(|parent| self.at(parent))
    }

    /// From the parent outwards.
    #[inline]
    pub fn ancestors(self) -> impl Iterator<Item = Self> + use<'a> {
        self.self_and_ancestors().skip(1)
    }

    #[inline]
    pub fn self_and_ancestors(self) -> impl Iterator<Item = Self> + use<'a> {
        successors(Some(self), |node| node.parent())
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + use<'a> {
        self.walk(self.id.index + 1, |_| false)
    }

    /// This node and all below it, in source order.
    #[inline]
    pub fn descendants(self) -> impl Iterator<Item = Self> + use<'a> {
        (self.id.index..self.raw().after).map(move |index| self.at(index))
    }

    /// Like `descendants`, but not below the lambdas and local functions inside, whose code runs
    /// at another time.
    #[inline]
    pub fn own_descendants(self) -> impl Iterator<Item = Self> + use<'a> {
        self.walk(self.id.index, move |node| {
            node == self || !matches!(node.kind(), Kind::Lambda | Kind::LocalFunction)
        })
    }

    fn walk<F: Fn(Self) -> bool>(
        self,
        first: u32,
        enters: F,
    ) -> impl Iterator<Item = Self> + use<'a, F> {
        let within = move |index| (index < self.raw().after).then(|| self.at(index));
        successors(within(first), move |&node| {
            within(if enters(node) { node.id.index + 1 } else { node.raw().after })
        })
    }

    pub fn next_sibling(self) -> Option<Self> {
        let next = self.raw().after;
        (next < self.parent()?.raw().after).then(|| self.at(next))
    }

    /// How many nodes it is made of, itself included.
    #[inline]
    pub fn size(self) -> u32 {
        self.raw().after - self.id.index
    }

    /// Its place among the [`descendants`](Self::descendants) of a node that contains it.
    #[inline]
    pub fn position_in(self, ancestor: Self) -> usize {
        (self.id.index - ancestor.id.index) as usize
    }

    /// Whether `other` is this node or below it.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.file() == other.file() && (self.id.index..self.raw().after).contains(&other.id.index)
    }

    /// Whether the two are the same code, layout, comments and parentheses aside.
    pub fn is_same_code(self, other: Self) -> bool {
        let essence = |node: Self| {
            let (raw, size) = (node.raw(), node.size());
            let text = match node.kind() {
                Kind::Name => node.name(),
                _ if size == 1 || node.is(Kind::InterpolatedString) => node.text(),
                _ => "",
            };
            (raw.kind, raw.operator, raw.modifiers, size, text)
        };
        self.descendants().map(essence).eq(other.descendants().map(essence))
    }
}

impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// The whole subtree on one line, as in `Binary+(Left:a Right:1)`.
impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.children().next().is_none() {
            return f.write_str(self.text());
        }
        write!(f, "{:?}{}(", self.kind(), self.operator().token())?;
        for (position, child) in self.children().enumerate() {
            f.write_str(if position > 0 { " " } else { "" })?;
            if child.role() != Role::Item {
                write!(f, "{:?}:", child.role())?;
            }
            child.fmt(f)?;
        }
        f.write_str(")")
    }
}
