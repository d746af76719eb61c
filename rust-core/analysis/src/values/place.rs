//! Variables, and the places that expressions name through them.

use linesman_csharp::{Kind, Member, MemberKind, Modifiers, Node, Role, Symbol, TypeId, TypeKind};

use crate::Analyzer;

/// A local or a member, with the members that lead to it: `a.b` and `this.a.b` are one place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place<'a> {
    root: Root<'a>,
    /// From the root outwards. A local's own name is the first.
    names: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Root<'a> {
    Local(Node<'a>),
    This,
    Static(TypeId),
}

impl<'a> Place<'a> {
    /// Empty for `this`.
    pub fn name(&self) -> &'a str {
        self.names.last().copied().unwrap_or_default()
    }

    /// The declaration, if the place is just a local or a parameter.
    pub fn local(&self) -> Option<Node<'a>> {
        if let (Root::Local(local), 1) = (self.root, self.names.len()) { Some(local) } else { None }
    }

    /// Whether it means the same in every method of one object.
    pub fn is_member(&self) -> bool {
        !matches!(self.root, Root::Local(_))
    }

    pub fn is_static(&self) -> bool {
        matches!(self.root, Root::Static(_))
    }

    /// Whether it is `other`, or is reached through it.
    pub fn starts_with(&self, other: &Self) -> bool {
        self.root == other.root && self.names.starts_with(&other.names)
    }
}

impl<'a> Analyzer<'a> {
    /// What a name, a member access or a declaration stands for. None behind a call or an index.
    pub fn place(&self, node: Node<'a>) -> Option<Place<'a>> {
        let (mut names, mut link) = (Vec::new(), Some(node));
        let root = loop {
            let Some(part) = link.filter(|it| !matches!(it.kind(), Kind::This | Kind::Base)) else {
                break Root::This;
            };
            if part.is(Kind::ConditionalAccess) {
                link = part.value();
                continue;
            }
            if part.arguments().next().is_some()
                || part.is(Kind::Invocation)
                || is_initialized(part)
            {
                return None;
            }
            names.push(Some(part.name()).filter(|it| !it.is_empty())?);
            match self.symbol(part) {
                Symbol::Local(local) => break Root::Local(local),
                Symbol::Member(member) if member.is_static() => {
                    break Root::Static(member.owner().id());
                }
                Symbol::Member(_) | Symbol::Unknown => link = part.receiver(),
                _ => return None,
            }
        };
        names.reverse();
        Some(Place { root, names })
    }

    /// Cheap when the names differ.
    pub fn is_at(&self, node: Node<'a>, place: &Place<'a>) -> bool {
        node.name() == place.name() && self.place(node).as_ref() == Some(place)
    }

    /// Whether writing to `target` gives the place, or one that it is reached through, a new value.
    pub fn overwrites(&self, target: Node<'a>, place: &Place<'a>) -> bool {
        place.names.contains(&target.name())
            && self.place(target).is_some_and(|it| place.starts_with(&it))
    }

    /// The field, field-like event or automatic property with source that a node stands for.
    pub fn storage(&self, node: Node<'a>) -> Option<Member<'a>> {
        let member = self.member(node).filter(|_| !node.is(Kind::Invocation))?;
        let declaration = member.declaration()?;
        let is_automatic = || {
            member.kind() == MemberKind::Property
                && declaration.body().is_none()
                && declaration.children_of(Kind::Accessor).all(|it| it.body().is_none())
                && member.owner().kind() != TypeKind::Interface
                && !member.modifiers().intersects(Modifiers::ABSTRACT | Modifiers::EXTERN)
                && member.overrides().is_empty()
        };
        (declaration.is(Kind::Declarator) || is_automatic()).then_some(member)
    }

    /// The mentions of a local or a member, with those through a receiver of unknown type.
    pub fn mentions_of(&self, variable: Node<'a>) -> Vec<Node<'a>> {
        match self.symbol(variable) {
            Symbol::Local(local) => self.local_uses(local),
            Symbol::Member(member) if member.is_private() => self.references(member),
            Symbol::Member(member) => {
                let is_unclear =
                    |it: &Node<'a>| it.receiver().is_some() && self.symbol(*it) == Symbol::Unknown;
                let all = self.analysis.summaries.mentions.get_or_insert_with(member.id(), || {
                    let unclear = self.mentions(member.name()).filter(is_unclear);
                    self.references(member).into_iter().chain(unclear).map(Node::id).collect()
                });
                all.iter().filter_map(|&it| self.program().node(it)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether something other than the project's assignments may give the member a value: the
    /// Inspector, another serializer or an injector.
    pub fn may_be_filled(&self, member: Member<'a>) -> bool {
        let Some(declaration) = member.declaration() else { return true };
        let is_open = |it: Node<'a>| it.name() != "get" && it.modifiers().is_empty();
        let is_writable = match member.kind() {
            MemberKind::Field => !member.modifiers().contains(Modifiers::READONLY),
            _ => declaration.children_of(Kind::Accessor).any(is_open),
        };
        declaration.attributes().any(|it| self.may_mark_entry(it))
            || !member.is_static() && member.modifiers().contains(Modifiers::PUBLIC) && is_writable
    }
}

/// The `Health` of `new Enemy { Health = 1 }`, which belongs to the new object.
pub(crate) fn is_initialized(node: Node<'_>) -> bool {
    node.role() == Role::Left && node.ancestors().nth(1).is_some_and(|it| it.is(Kind::Initializer))
}
