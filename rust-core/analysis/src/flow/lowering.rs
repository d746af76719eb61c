//! Lowers a function to its graph, from syntax alone.

use std::cell::OnceCell;

use linesman_csharp::{Guard, GuardKind, Kind, Modifiers, Node, NodeId, Operator, Role};
use rustc_hash::FxHashMap;

use super::graph::{Adjacency, ENTRY, Extent, Graph, RETURN, Step, StepId, THROW};

/// About 5,000 lines of code. Nothing is known of a larger function.
const MAX_STEPS: usize = 50_000;

pub(super) fn lower(function: Node<'_>) -> Option<Graph<'_>> {
    let body = function.body().or(function.value()).filter(|it| !it.has_syntax_error())?;
    let mut lowering = Lowering {
        function,
        steps: vec![Step::Entry, Step::Return, Step::Throw],
        edges: Vec::new(),
        extents: Vec::new(),
        extent_of: vec![None; function.size() as usize],
        at: ENTRY,
        scopes: Vec::new(),
        labels: FxHashMap::default(),
    };
    lowering.record(function, ENTRY, ENTRY);
    lowering.all(function.children_of(Kind::ConstructorInitializer).chain([body]))?;
    lowering.link(RETURN);
    let Lowering { steps, edges, extents, extent_of, .. } = lowering;
    Some(Graph {
        function,
        successors: Adjacency::new(steps.len(), edges.iter().copied()),
        predecessors: Adjacency::new(steps.len(), edges.iter().map(|&(from, to)| (to, from))),
        steps,
        extents,
        extent_of,
        dominators: OnceCell::new(),
        correlations: OnceCell::new(),
    })
}

/// A statement that jumps can leave, with where they go.
#[derive(Clone, Copy)]
struct Scope<'a> {
    statement: Node<'a>,
    on_break: Option<StepId>,
    on_continue: Option<StepId>,
    on_throw: Option<StepId>,
    finally: Option<Node<'a>>,
}

impl<'a> Scope<'a> {
    fn of(statement: Node<'a>) -> Self {
        Self { statement, on_break: None, on_continue: None, on_throw: None, finally: None }
    }
}

/// Its methods give None when the function turns out to be too large or malformed.
struct Lowering<'a> {
    function: Node<'a>,
    steps: Vec<Step<'a>>,
    edges: Vec<(StepId, StepId)>,
    extents: Vec<Extent>,
    extent_of: Vec<Option<u32>>,
    /// The step that the next one follows. After a jump, one that nothing leads to.
    at: StepId,
    scopes: Vec<Scope<'a>>,
    /// Where each label and each section of a `switch` begins.
    labels: FxHashMap<NodeId, StepId>,
}

impl<'a> Lowering<'a> {
    fn detached(&mut self, step: Step<'a>) -> StepId {
        self.steps.push(step);
        self.steps.len() as StepId - 1
    }

    fn link(&mut self, to: StepId) {
        self.edges.push((self.at, to));
    }

    fn go(&mut self, to: StepId) -> StepId {
        self.link(to);
        self.at = to;
        to
    }

    fn push(&mut self, step: Step<'a>) -> StepId {
        let id = self.detached(step);
        self.go(id)
    }

    /// Goes on from both the current step and another.
    fn merge(&mut self, other: StepId) {
        let join = self.push(Step::Join);
        self.edges.push((other, join));
    }

    fn record(&mut self, node: Node<'a>, before: StepId, own: StepId) {
        let slot = &mut self.extent_of[node.position_in(self.function)];
        let earlier_copy = slot.replace(self.extents.len() as u32);
        self.extents.push(Extent { before, own, after: self.at, earlier_copy });
    }

    fn all(&mut self, mut nodes: impl Iterator<Item = Node<'a>>) -> Option<()> {
        nodes.try_for_each(|node| self.node(node))
    }

    fn node(&mut self, node: Node<'a>) -> Option<()> {
        if self.steps.len() > MAX_STEPS {
            return None;
        }
        let before = self.at;
        let own = if node.kind().is_statement() {
            if node.is(Kind::Labeled) {
                let label = self.label(node);
                self.go(label);
            }
            let own = self.push(Step::Enter(node));
            self.statement(node)?;
            own
        } else {
            self.expression(node)?
        };
        self.record(node, if node.kind().is_statement() { own } else { before }, own);
        if is_jump(node) { self.jump(node) } else { Some(()) }
    }

    fn statement(&mut self, node: Node<'a>) -> Option<()> {
        match node.kind() {
            Kind::LocalFunction => {}
            Kind::If => self.choice(node)?,
            Kind::While | Kind::Do | Kind::For | Kind::Foreach => self.repeat(node)?,
            Kind::Switch => self.switch(node)?,
            Kind::Try => self.attempt(node)?,
            Kind::Return | Kind::Yield | Kind::Throw | Kind::Break | Kind::Continue => {
                self.all(operands(node))?;
                self.run(node);
            }
            Kind::Goto => _ = self.run(node),
            _ => self.all(operands(node))?,
        }
        Some(())
    }

    /// Returns the expression's own step.
    fn expression(&mut self, node: Node<'a>) -> Option<StepId> {
        match (node.kind(), node.operator()) {
            (Kind::Lambda, _) => {}
            (Kind::Invocation, _) if node.target()?.text() == "nameof" => {}
            (Kind::Argument, _) if node.modifiers().contains(Modifiers::OUT) => {
                self.prepare(node.value()?)?;
                return Some(self.at);
            }
            (Kind::Argument, _) => return self.all(operands(node)).map(|()| self.at),
            (Kind::Declarator | Kind::QueryVariable, _) => {
                self.all(operands(node))?;
                return Some(self.push(Step::Write(node)));
            }
            (kind, _) if kind.is_pattern() || kind == Kind::Declaration => {
                self.all(operands(node))?;
                return Some(if node.name().is_empty() { self.at } else { self.write(node) });
            }
            (Kind::Assignment, Operator::Assign) => {
                self.prepare(node.left()?)?;
                self.node(node.right()?)?;
                self.assign(node.left()?);
            }
            (Kind::ConditionalAccess, _) | (_, Operator::Coalesce) => self.on_null(node)?,
            (Kind::Binary, Operator::And | Operator::Or) => {
                let (holds, fails) = self.split(node, node)?;
                self.at = holds;
                self.merge(fails);
            }
            (Kind::Conditional, _) => self.choice(node)?,
            (Kind::SwitchExpression, _) => self.switch(node)?,
            (Kind::Assignment, _) | (_, Operator::Increment | Operator::Decrement) => {
                self.all(operands(node))?;
                self.write(node.children().next()?);
            }
            _ => self.all(operands(node))?,
        }
        let own = self.run(node);
        for argument in node.arguments().filter(|_| !node.is(Kind::Tuple)) {
            match argument.value() {
                Some(value) if argument.modifiers().contains(Modifiers::OUT) => self.assign(value),
                Some(value) if value.is_written() => _ = self.write(value),
                _ => {}
            }
        }
        Some(own)
    }

    fn run(&mut self, node: Node<'a>) -> StepId {
        if may_throw(node) {
            self.edges.extend(self.handler().map(|handler| (self.at, handler)));
        }
        self.push(Step::Run(node))
    }

    fn write(&mut self, target: Node<'a>) -> StepId {
        if may_throw(target) {
            self.edges.extend(self.handler().map(|handler| (self.at, handler)));
        }
        self.push(Step::Write(target))
    }

    /// Evaluates what a target that is only written needs: its receiver and its indices.
    fn prepare(&mut self, target: Node<'a>) -> Option<()> {
        match target.kind() {
            Kind::Tuple => target.arguments().try_for_each(|it| self.prepare(it.value()?)),
            Kind::Declaration => Some(()),
            _ => self.all(operands(target)),
        }
    }

    fn assign(&mut self, target: Node<'a>) {
        let is_group = |it: Node<'a>| matches!(it.kind(), Kind::Tuple | Kind::Designation);
        if is_group(target) || target.is(Kind::Argument) || target.children().any(is_group) {
            let parts = target.children().filter(|it| it.role() != Role::Type);
            return parts.for_each(|part| self.assign(part));
        }
        let before = self.at;
        let own = self.write(target);
        self.record(target, before, own);
    }

    /// Both outcomes of a test of the value that was just worked out.
    fn fork(&mut self, condition: Node<'a>, kind: GuardKind, owner: Node<'a>) -> (StepId, StepId) {
        let [holds, fails] = [true, false].map(|holds| {
            let branch = self.detached(Step::Branch(Guard { condition, holds, kind, owner }));
            self.link(branch);
            branch
        });
        (holds, fails)
    }

    /// Returns the steps at which the condition has held, and has failed.
    fn test(&mut self, condition: Node<'a>, owner: Node<'a>) -> Option<(StepId, StepId)> {
        let before = self.at;
        let outcomes = match (condition.kind(), condition.operator()) {
            (Kind::Prefix, Operator::Not) => {
                self.test(condition.value()?, owner).map(|(holds, fails)| (fails, holds))?
            }
            (Kind::Binary, Operator::And | Operator::Or) => self.split(condition, owner)?,
            (Kind::Bool, _) => {
                self.node(condition)?;
                let (always, never) = (self.at, self.detached(Step::Join));
                return Some(if condition.text() == "true" {
                    (always, never)
                } else {
                    (never, always)
                });
            }
            _ => {
                self.node(condition)?;
                return Some(self.fork(condition, GuardKind::Branch, owner));
            }
        };
        // It has no one end, so it counts as run once its first operand has.
        let first = self.extent_of[condition.children().next()?.position_in(self.function)]?;
        self.at = self.extents[first as usize].after;
        self.record(condition, before, self.at);
        Some(outcomes)
    }

    /// `&&` and `||`. Where two ways meet, a branch says what is known of the whole.
    fn split(&mut self, condition: Node<'a>, owner: Node<'a>) -> Option<(StepId, StepId)> {
        let holds = condition.operator() == Operator::Or;
        let order = |(yes, no)| if holds { (yes, no) } else { (no, yes) };
        let (decided, open) = order(self.test(condition.left()?, owner)?);
        self.at = open;
        let (decided_later, opposite) = order(self.test(condition.right()?, owner)?);
        self.at = decided_later;
        let kind = GuardKind::Branch;
        let either = self.push(Step::Branch(Guard { condition, holds, kind, owner }));
        self.edges.push((decided, either));
        Some(order((either, opposite)))
    }

    /// `if` and `?:`.
    fn choice(&mut self, node: Node<'a>) -> Option<()> {
        let (holds, fails) = self.test(node.condition()?, node)?;
        self.at = holds;
        self.all(node.children_in(Role::Then))?;
        let then_end = std::mem::replace(&mut self.at, fails);
        self.all(node.children_in(Role::Else))?;
        self.merge(then_end);
        Some(())
    }

    /// `?.`, `??` and `??=`.
    fn on_null(&mut self, node: Node<'a>) -> Option<()> {
        let mut parts = node.children();
        let tested = parts.next()?;
        self.node(tested)?;
        let (set, null) = self.fork(tested, GuardKind::NotNull, node);
        let (goes_on, skips) =
            if node.is(Kind::ConditionalAccess) { (set, null) } else { (null, set) };
        self.at = goes_on;
        self.all(parts)?;
        if node.is(Kind::Assignment) {
            self.write(tested);
        }
        self.merge(skips);
        Some(())
    }

    fn repeat(&mut self, node: Node<'a>) -> Option<()> {
        self.all(
            node.children().filter(|it| matches!(it.role(), Role::Initializer | Role::Value)),
        )?;
        let head = self.push(Step::Loop(node));
        let (exit, next) = (self.detached(Step::Join), self.detached(Step::Join));
        if node.is(Kind::Foreach) {
            self.link(exit);
            if let Some(parts) = node.left() {
                self.assign(parts);
            }
            self.push(Step::Write(node));
        } else if !node.is(Kind::Do) {
            self.loop_test(node, exit)?;
        }
        let scope = Scope { on_break: Some(exit), on_continue: Some(next), ..Scope::of(node) };
        self.within(scope, |it| it.node(node.body()?))?;
        self.go(next);
        self.all(node.children_in(Role::Update))?;
        if node.is(Kind::Do) {
            self.loop_test(node, exit)?;
        }
        self.link(head);
        self.at = exit;
        self.push(Step::Join);
        Some(())
    }

    fn loop_test(&mut self, node: Node<'a>, exit: StepId) -> Option<()> {
        if let Some(condition) = node.condition() {
            let (holds, fails) = self.test(condition, node)?;
            self.edges.push((fails, exit));
            self.at = holds;
        }
        Some(())
    }

    /// The statement and the expression. Labels are tried in order, and `default` last.
    fn switch(&mut self, node: Node<'a>) -> Option<()> {
        let (condition, kind) = (node.value()?, GuardKind::Case);
        self.node(condition)?;
        let cases = || {
            node.children().filter(|it| matches!(it.kind(), Kind::SwitchSection | Kind::SwitchArm))
        };
        for case in cases() {
            let Some(pattern) = case.child(Role::Pattern) else { continue };
            let next = self.detached(Step::Join);
            self.link(next);
            self.node(pattern)?;
            if let Some(filter) = case.child(Role::When) {
                let (holds, fails) = self.test(filter, case)?;
                self.edges.push((fails, next));
                self.at = holds;
            }
            let start = self.label(case);
            self.link(start);
            self.at = next;
        }
        let exit = self.detached(Step::Join);
        if let Some(default) = cases().find(|it| it.child(Role::Pattern).is_none()) {
            let start = self.label(default);
            self.link(start);
        } else if node.is(Kind::Switch) {
            self.push(Step::Branch(Guard { condition, holds: false, kind, owner: node }));
            self.link(exit);
        }
        self.at = self.detached(Step::Join);
        for case in cases() {
            let start = self.label(case);
            self.go(start);
            self.push(Step::Branch(Guard { condition, holds: true, kind, owner: case }));
            self.record(case, self.at, self.at);
            let code = case.children().filter(|it| matches!(it.role(), Role::Item | Role::Value));
            self.within(Scope { on_break: Some(exit), ..Scope::of(node) }, |it| it.all(code))?;
            if case.is(Kind::SwitchArm) {
                self.leave(exit);
            }
        }
        self.go(exit);
        Some(())
    }

    fn attempt(&mut self, node: Node<'a>) -> Option<()> {
        let Some(finally) = node.children_of(Kind::Finally).next().and_then(Node::body) else {
            return self.catches(node);
        };
        let handler = self.detached(Step::Catch(node));
        let scope = Scope { on_throw: Some(handler), finally: Some(finally), ..Scope::of(node) };
        self.link(handler);
        self.within(scope, |it| it.catches(node))?;
        let end = std::mem::replace(&mut self.at, handler);
        self.node(finally)?;
        self.link(self.handler().unwrap_or(THROW));
        self.at = end;
        self.node(finally)
    }

    fn catches(&mut self, node: Node<'a>) -> Option<()> {
        if node.children_of(Kind::Catch).next().is_none() {
            return self.node(node.body()?);
        }
        let handler = self.detached(Step::Catch(node));
        self.link(handler);
        self.within(Scope { on_throw: Some(handler), ..Scope::of(node) }, |it| {
            it.node(node.body()?)
        })?;
        for catch in node.children_of(Kind::Catch) {
            let end = std::mem::replace(&mut self.at, handler);
            let own = self.push(Step::Write(catch));
            self.record(catch, own, own);
            self.all(operands(catch))?;
            self.merge(end);
        }
        self.edges.extend(self.handler().map(|outer| (handler, outer)));
        Some(())
    }

    fn within(
        &mut self,
        scope: Scope<'a>,
        lower: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.scopes.push(scope);
        lower(self)?;
        self.scopes.pop().map(drop)
    }

    fn handler(&self) -> Option<StepId> {
        self.scopes.iter().rev().find_map(|scope| scope.on_throw)
    }

    fn label(&mut self, node: Node<'a>) -> StepId {
        let known = self.labels.get(&node.id()).copied();
        let start = known.unwrap_or_else(|| self.detached(Step::Join));
        self.labels.insert(node.id(), start);
        start
    }

    fn jump(&mut self, node: Node<'a>) -> Option<()> {
        let innermost = |target: fn(&Scope<'a>) -> Option<StepId>| {
            self.scopes.iter().enumerate().rev().find_map(|(depth, it)| Some((depth, target(it)?)))
        };
        let (depth, target) = match node.kind() {
            Kind::Throw | Kind::ThrowExpression => {
                (self.scopes.len(), self.handler().unwrap_or(THROW))
            }
            Kind::Break => innermost(|it| it.on_break)?,
            Kind::Continue => innermost(|it| it.on_continue)?,
            Kind::Goto => {
                let label = goto_target(node)?;
                let around = self.scopes.iter().filter(|it| it.statement.contains(label));
                (around.count(), self.label(label))
            }
            _ => (0, RETURN),
        };
        // Each way out of a `try` runs its own copy of the `finally`.
        let scopes = self.scopes.clone();
        while self.scopes.len() > depth {
            let finally = self.scopes.pop()?.finally;
            self.all(finally.into_iter())?;
        }
        self.scopes = scopes;
        self.leave(target);
        Some(())
    }

    fn leave(&mut self, to: StepId) {
        self.link(to);
        self.at = self.detached(Step::Join);
    }
}

/// The children that run, in order.
fn operands(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(move |child| match child.role() {
        Role::Name | Role::TypeArgument => false,
        // The sizes of a new array are in its type.
        Role::Type => {
            matches!(node.kind(), Kind::NewArray | Kind::Other | Kind::ArrayType)
                && child.is(Kind::ArrayType)
        }
        _ => true,
    })
}

fn is_jump(node: Node<'_>) -> bool {
    match node.kind() {
        Kind::Return | Kind::Break | Kind::Continue | Kind::Goto => true,
        Kind::Throw | Kind::ThrowExpression => true,
        kind => kind == Kind::Yield && node.value().is_none(),
    }
}

/// A `yield` counts, since disposing of its iterator runs the `finally` blocks around it.
fn may_throw(node: Node<'_>) -> bool {
    use Kind as K;
    matches!(node.kind(), K::Invocation | K::New | K::NewArray | K::Await | K::Yield | K::Cast)
        || matches!(node.kind(), K::MemberAccess | K::ElementAccess)
        || node.operator() == Operator::Divide
}

fn goto_target(goto: Node<'_>) -> Option<Node<'_>> {
    let is_case =
        goto.text().split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == "case");
    if let Some(label) = goto.value().filter(|_| !is_case) {
        let mut near = goto.ancestors().flat_map(Node::statements);
        let labels = |it| {
            std::iter::successors(Some(it), |it: &Node<'_>| it.body())
                .take_while(|it| it.is(Kind::Labeled))
        };
        return near.find_map(|it| labels(it).find(|it| it.name() == label.name()));
    }
    let mut sections =
        goto.ancestors().find(|it| it.is(Kind::Switch))?.children_of(Kind::SwitchSection);
    sections.find(|section| match (section.child(Role::Pattern), goto.value()) {
        (Some(pattern), Some(wanted)) => pattern.value().is_some_and(|it| it.is_same_code(wanted)),
        (pattern, wanted) => pattern.is_none() && wanted.is_none(),
    })
}
