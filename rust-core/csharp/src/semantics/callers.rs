//! The call graph, read backwards: the code that runs a member or a function.

use super::{Semantics, Symbol};
use crate::{Kind, Member, MemberKind, Node, Operator, Role};

/// The library's classes that call a lambda while they work, instead of storing it for later.
const LAMBDA_RUNNERS: [&str; 3] =
    ["System.Linq.Enumerable", "System.Collections.Generic.List", "System.Array"];

impl<'a> Semantics<'a> {
    /// The expressions that may run a method, property or constructor, in every configuration:
    /// directly, or through a base class or interface that has source. Delegates, reflection,
    /// indexers, operators and receivers of unknown type are not followed.
    pub fn callers(&self, member: Member<'a>) -> Vec<Node<'a>> {
        if member.kind() == MemberKind::Constructor {
            return self.constructions(member);
        }
        let dispatched = member
            .contracts()
            .filter(|it| it.declaration().is_some())
            .flat_map(|it| self.references(it));
        let dispatched = dispatched.filter(|&used| self.may_dispatch_to(used, member));
        let uses = self.references(member).into_iter().chain(dispatched);
        match member.kind() {
            MemberKind::Method => uses.filter_map(Node::invocation).collect(),
            MemberKind::Property => uses.filter(|&used| !self.is_in_nameof(used)).collect(),
            _ => Vec::new(),
        }
    }

    /// Like `callers`, for one body of code: a getter apart from its setter, a local function, or
    /// a lambda that is handed to LINQ or a list.
    pub fn function_callers(&self, function: Node<'a>) -> Vec<Node<'a>> {
        match function.kind() {
            Kind::LocalFunction => {
                self.local_uses(function).into_iter().filter_map(Node::invocation).collect()
            }
            Kind::Lambda => self.runner_of(function).into_iter().collect(),
            _ => {
                let member = self.program.enclosing_member(function);
                let mut callers = member.map(|it| self.callers(it)).unwrap_or_default();
                if function.is(Kind::Accessor) {
                    let is_getter = function.name() == "get";
                    callers.retain(|&it| if is_getter { is_read(it) } else { it.is_written() });
                }
                callers
            }
        }
    }

    fn constructions(&self, constructor: Member<'a>) -> Vec<Node<'a>> {
        let class = constructor.owner();
        let written = self.mentions(class.name()).filter(|name| name.role() == Role::Type);
        let creations = written.flat_map(|name| {
            // `Enemy enemy = new();` names the type on its declaration.
            let declarators =
                name.parent().into_iter().flat_map(|it| it.children_of(Kind::Declarator));
            name.parent().into_iter().chain(declarators.filter_map(Node::value))
        });
        let creations = creations.filter(|it| it.is(Kind::New));
        let heirs = class.subtypes().filter(|subtype| subtype.base_class() == Some(class));
        let initializers = heirs
            .chain([class])
            .flat_map(|it| it.declarations())
            .flat_map(|it| it.children_of(Kind::Constructor))
            .flat_map(|it| it.children_of(Kind::ConstructorInitializer));
        let runs_it = |&site: &Node<'a>| self.symbol(site).members().contains(&constructor);
        let mut sites: Vec<_> = creations.chain(initializers).filter(runs_it).collect();
        sites.dedup();
        sites
    }

    /// Whether the object that a virtual member is used on can be of the class of `target`.
    fn may_dispatch_to(&self, used: Node<'a>, target: Member<'a>) -> bool {
        let class = match used.receiver() {
            Some(receiver) if receiver.is(Kind::Base) => return false,
            Some(receiver) => self.type_of(receiver).definition(),
            None => self.program.enclosing_type(used),
        };
        class.is_none_or(|class| target.owner().is_subtype_of(class))
    }

    fn runner_of(&self, lambda: Node<'a>) -> Option<Node<'a>> {
        let call = lambda.parent().filter(|it| it.is(Kind::Argument))?.parent()?;
        let Symbol::Member(method) = self.symbol(call) else { return None };
        let stores_it = matches!(method.name(), "Add" | "Insert" | "Append" | "Prepend");
        (LAMBDA_RUNNERS.iter().any(|it| method.owner().is(it)) && !stores_it).then_some(call)
    }
}

fn is_read(property: Node<'_>) -> bool {
    property.role() != Role::Left
        || property.parent().is_none_or(|it| it.operator() != Operator::Assign)
}
