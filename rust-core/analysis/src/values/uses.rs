//! Where a value can go: on through variables, fields, parameters and returns to what uses it.

use linesman_csharp::{Kind, Modifiers, Node, Operator, Role, Symbol};

use super::origins::alternatives;
use super::trace::{Follow, Trace, Visit};
use crate::{Analyzer, EdgeKind, function_around};

#[derive(Clone, Debug)]
pub struct Use<'a> {
    /// The expression that has the value there.
    pub node: Node<'a>,
    pub kind: UseKind<'a>,
    /// The expressions that the value passes through before, from the one that was asked about.
    pub via: Vec<Node<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UseKind<'a> {
    /// It is put in this local, parameter or field, whose reads are followed.
    Held(Node<'a>),
    /// It is assigned to this element, property or unknown member.
    Stored(Node<'a>),
    /// This member access, call, index or `foreach` works on it.
    Receiver(Node<'a>),
    /// It is given to this call or `new`, which has no source.
    Argument(Node<'a>),
    /// It is tested, compared, calculated with, yielded or dropped.
    Operand,
    /// A `using` disposes it.
    Disposed,
    /// It goes to the callers of this function, by `return`, `out` or `ref`.
    Returned(Node<'a>),
    /// [`Follow::Stop`] ended it here.
    Stopped,
    Unknown,
}

impl<'a> Analyzer<'a> {
    /// Every use that the value of an expression, or of a parameter, may come to, nearest first.
    pub fn uses_of_value(&self, value: Node<'a>) -> Vec<Use<'a>> {
        self.trace_uses(value, |_| Follow::On)
    }

    /// Like `uses_of_value`, where `follow` is asked at each expression on the way.
    pub fn trace_uses(
        &self,
        value: Node<'a>,
        follow: impl Fn(Node<'a>) -> Follow<'a>,
    ) -> Vec<Use<'a>> {
        let mut search = Uses { cx: self, trace: Trace::new(value), found: Vec::new() };
        while let Some(visit) = search.trace.next() {
            match follow(visit.node) {
                Follow::On => search.visit(visit),
                Follow::Stop => search.note(visit, UseKind::Stopped),
                Follow::Into(derived) => search.trace.add(visit, derived),
            }
        }
        if let Some(visit) = search.trace.left_over() {
            search.note(visit, UseKind::Unknown);
        }
        search.found
    }

    /// The expression itself, and the reads of the locals of its own function that it is put in.
    pub fn local_copies(&self, value: Node<'a>) -> Vec<Node<'a>> {
        let is_copied = |it: Node<'a>| {
            it.assigned_to().is_some_and(|it| matches!(self.symbol(it), Symbol::Local(_)))
        };
        let uses =
            self.trace_uses(value, |it| if is_copied(it) { Follow::On } else { Follow::Stop });
        uses.into_iter().map(|it| it.node).collect()
    }
}

struct Uses<'c, 'a> {
    cx: &'c Analyzer<'a>,
    trace: Trace<'a>,
    found: Vec<Use<'a>>,
}

impl<'a> Uses<'_, 'a> {
    fn note(&mut self, visit: Visit<'a>, kind: UseKind<'a>) {
        self.found.push(Use { node: visit.node, kind, via: self.trace.way_to(visit) });
    }

    fn visit(&mut self, visit: Visit<'a>) {
        let value = visit.node;
        let Some(user) = value.parent() else { return };
        if value.is(Kind::Parameter) {
            return self.trace.add(visit, self.cx.reads_of(value));
        }
        if let Some(target) = value.assigned_to() {
            let goes_on = |it: &Node<'a>| {
                it.is(Kind::Assignment) && !it.parent().is_some_and(is_list_of_assignments)
            };
            self.trace.add(visit, Some(user).filter(goes_on));
            return self.store(visit, target);
        }
        let kind = match (user.kind(), value.role()) {
            (Kind::ConditionalAccess, Role::Target) => {
                let is_binding =
                    |it: &Node<'a>| matches!(it.kind(), Kind::MemberBinding | Kind::ElementBinding);
                let mut inner = user.value().into_iter().flat_map(Node::descendants);
                return self.receive(visit, inner.find(is_binding).unwrap_or(user));
            }
            (Kind::SwitchArm, Role::Value) => return self.trace.add(visit, user.parent()),
            _ if alternatives(user).is_some_and(|it| it.contains(&value)) => {
                return self.trace.add(visit, [user]);
            }
            (_, Role::Target) | (Kind::Foreach, _) => return self.receive(visit, user),
            (Kind::Argument, _) => return self.hand_over(visit, user.parent().unwrap_or(user)),
            (Kind::Return, _) | (_, Role::Body) => return self.give_back(visit),
            (Kind::Assignment, Role::Right) if user.operator() == Operator::Add => {
                UseKind::Stored(user.left().unwrap_or(user))
            }
            (Kind::Is, _)
                if user.children().any(|it| it.kind().is_pattern() && !it.name().is_empty()) =>
            {
                return self.store(visit, user.child(Role::Pattern).unwrap_or(user));
            }
            (Kind::Using, _) => UseKind::Disposed,
            (Kind::Binary | Kind::Prefix | Kind::Postfix | Kind::Assignment | Kind::Is, _)
            | (Kind::ExpressionStatement | Kind::Yield | Kind::Await | Kind::Interpolation, _)
            | (Kind::Switch | Kind::SwitchExpression | Kind::Lock, _)
            | (_, Role::Condition | Role::When) => UseKind::Operand,
            _ => UseKind::Unknown,
        };
        self.note(visit, kind);
    }

    fn store(&mut self, visit: Visit<'a>, target: Node<'a>) {
        let cx = self.cx;
        match cx.symbol(target) {
            Symbol::Local(local) => {
                self.note(visit, UseKind::Held(target));
                let modifiers = local.modifiers();
                if modifiers.contains(Modifiers::USING)
                    || local.ancestors().nth(1).is_some_and(|it| it.is(Kind::Using))
                        && local.is(Kind::Declarator)
                {
                    self.note(visit, UseKind::Disposed);
                }
                if let Some(function) =
                    local.parent().filter(|_| modifiers.intersects(Modifiers::REF | Modifiers::OUT))
                {
                    self.note(visit, UseKind::Returned(function));
                }
                self.trace.add(visit, cx.reads_of(target));
            }
            _ if cx.storage(target).is_some() => {
                self.note(visit, UseKind::Held(target));
                self.trace.jump(visit, cx.reads_of(target));
            }
            Symbol::Unknown if target.text() == "_" => self.note(visit, UseKind::Operand),
            _ if self.enter(visit, target) => {}
            _ => self.note(visit, UseKind::Stored(target)),
        }
    }

    fn receive(&mut self, visit: Visit<'a>, access: Node<'a>) {
        let access = access.invocation().filter(|_| !access.is(Kind::Invocation)).unwrap_or(access);
        let may_extend =
            access.is(Kind::Invocation) && self.cx.member(access).is_some_and(|it| it.is_static());
        if !may_extend || !self.enter(visit, access) {
            self.note(visit, UseKind::Receiver(access));
        }
    }

    fn hand_over(&mut self, visit: Visit<'a>, site: Node<'a>) {
        if site.is(Kind::Tuple) {
            self.note(visit, UseKind::Unknown);
        } else if !self.enter(visit, site) {
            self.note(visit, UseKind::Argument(site));
        }
    }

    /// Follows the value into each function that the site may run. False if one is out of sight.
    fn enter(&mut self, visit: Visit<'a>, site: Node<'a>) -> bool {
        let cx = self.cx;
        let edges =
            cx.calls_at(site, EdgeKind::PLAIN).into_iter().filter(|it| it.callee.is_function());
        let takers = edges.map(|edge| {
            let mut bindings = cx.bindings(site, edge.callee).into_iter();
            Some((edge.callee, bindings.find(|it| it.0 == visit.node)?.1))
        });
        let Some(takers) = takers.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()) else {
            return false;
        };
        for (callee, parameter) in takers {
            self.note(visit, UseKind::Held(parameter));
            let reads = if parameter.is(Kind::Accessor) {
                cx.local_uses(parameter)
            } else {
                cx.reads_of(parameter)
            };
            self.trace.enter(visit, site, callee, reads);
        }
        true
    }

    fn give_back(&mut self, visit: Visit<'a>) {
        let Some(function) = function_around(visit.node) else {
            return self.note(visit, UseKind::Unknown);
        };
        let returns_nothing = function.written_type().is_some_and(|it| it.text() == "void");
        match self
            .trace
            .caller(visit, function)
            .filter(|_| !function.modifiers().contains(Modifiers::ASYNC))
        {
            _ if returns_nothing => self.note(visit, UseKind::Operand),
            Some((site, outside)) => self.trace.add(outside, [site]),
            None => self.note(visit, UseKind::Returned(function)),
        }
    }
}

fn is_list_of_assignments(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::ExpressionStatement | Kind::Initializer | Kind::For)
        || node.is_function()
}
