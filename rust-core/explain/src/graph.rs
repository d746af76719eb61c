//! The call graph, read forwards from a test.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use linesman_csharp::{Kind, Member, MemberKind, Node, Role, Semantics, TypeDef};
use linesman_schema::FrameOwner;

use crate::code::Code;

/// Unity sends these to a new component, unless it is in EditMode.
pub(crate) const START_UP: [&str; 3] = ["Awake", "OnEnable", "Start"];
const EVERY_FRAME: [&str; 3] = ["Update", "FixedUpdate", "LateUpdate"];
const SET_UPS: [&str; 3] = ["SetUp", "OneTimeSetUp", "UnitySetUp"];

pub(crate) struct Graph<'a> {
    pub code: &'a Code,
    pub semantics: Semantics<'a>,
    uses: RefCell<HashMap<Member<'a>, Rc<[Member<'a>]>>>,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(code: &'a Code) -> Self {
        Self { code, semantics: Semantics::new(code.program()), uses: RefCell::default() }
    }

    /// The product's and the tests' members that this one calls, reads or writes.
    pub(crate) fn uses(&self, member: Member<'a>) -> Rc<[Member<'a>]> {
        if let Some(known) = self.uses.borrow().get(&member) {
            return Rc::clone(known);
        }
        let (nodes, mut seen) = (member.declarations().flat_map(Node::descendants), HashSet::new());
        let uses: Rc<[_]> =
            nodes.flat_map(|node| self.used_at(node)).filter(|&it| seen.insert(it)).collect();
        self.uses.borrow_mut().insert(member, Rc::clone(&uses));
        uses
    }

    /// With the overrides that a call may end up in.
    pub(crate) fn used_at(&self, node: Node<'a>) -> Vec<Member<'a>> {
        let mut members = match node.kind() {
            Kind::Name if node.role() == Role::Name => return Vec::new(),
            Kind::Invocation
                if node.name() == "AddComponent" && !self.code.is_editor_only(node.file()) =>
            {
                let class = self.semantics.type_of(node).definition();
                let messages = START_UP.iter().chain(&EVERY_FRAME);
                messages.filter_map(|name| class?.all_members_named(name).next()).collect()
            }
            Kind::Name | Kind::MemberAccess | Kind::MemberBinding => {
                self.semantics.symbol(node).members().to_vec()
            }
            Kind::New | Kind::ConstructorInitializer | Kind::ElementAccess => {
                self.semantics.call(node).map(|call| call.methods().collect()).unwrap_or_default()
            }
            _ => return Vec::new(),
        };
        members.retain(|&member| self.owner(member) != FrameOwner::Library);
        if node.receiver().is_none_or(|receiver| !receiver.is(Kind::Base)) {
            let class = node.receiver().and_then(|it| self.semantics.type_of(it).definition());
            let overrides = members
                .iter()
                .filter(|it| it.kind() != MemberKind::Field)
                .flat_map(|it| it.overrides());
            let possible: Vec<_> = overrides
                .filter(|it| class.is_none_or(|class| it.owner().is_subtype_of(class)))
                .collect();
            members.extend(possible);
        }
        members
    }

    pub(crate) fn owner(&self, member: Member<'_>) -> FrameOwner {
        self.code.owner_of_type(member.owner())
    }

    /// Whether it writes the field or property itself.
    pub(crate) fn writes(&self, member: Member<'a>, variable: Member<'a>) -> bool {
        let nodes = member.declarations().flat_map(Node::descendants);
        let mut named = nodes.filter(|it| it.is_written() && it.name() == variable.name());
        named.any(|node| self.semantics.symbol(node).members().contains(&variable))
    }
}

pub(crate) fn set_ups_of(fixture: TypeDef<'_>) -> impl Iterator<Item = Member<'_>> {
    members_with(fixture, &SET_UPS)
}

/// The methods, inherited ones too, that have one of these attributes.
pub(crate) fn members_with<'a>(
    fixture: TypeDef<'a>,
    attributes: &[&str],
) -> impl Iterator<Item = Member<'a>> {
    let members = fixture
        .self_and_base_classes()
        .filter(|it| it.library_index().is_none())
        .flat_map(TypeDef::members);
    members.filter(|member| member.declarations().any(|it| has_attribute(it, attributes)))
}

pub(crate) fn has_attribute(declaration: Node<'_>, names: &[&str]) -> bool {
    declaration.attributes().any(|it| names.contains(&it.name().trim_end_matches("Attribute")))
}
