//! How arguments meet parameters, and what a function always does with one.

use linesman_csharp::{Kind, Modifiers, Node, Role, Symbol};
use linesman_unity::Traits;

use super::MAX_FUNCTIONS;
use crate::flow::{Start, Step};
use crate::{Analyzer, code_of};

impl<'a> Analyzer<'a> {
    /// Each value that a call hands to this function, with the parameter that takes it. The receiver
    /// of an extension method is one, and so is what is assigned to a property.
    pub fn bindings(&self, site: Node<'a>, callee: Node<'a>) -> Vec<(Node<'a>, Node<'a>)> {
        if callee.is(Kind::Accessor) && callee.name() != "get" {
            return Vec::from_iter(site.assigned_value().map(|value| (value, callee)));
        }
        let owner = callee.parent().filter(|_| callee.is(Kind::Accessor)).unwrap_or(callee);
        let parameters = Vec::from_iter(owner.parameters());
        let extends = parameters.first().is_some_and(|it| it.modifiers().contains(Modifiers::THIS));
        let receiver =
            site.receiver().filter(|&it| extends && !matches!(self.symbol(it), Symbol::Type(_)));
        let arguments = site.arguments().filter_map(|it| Some((it.value()?, it.name())));
        let given = receiver.map(|it| (it, "")).into_iter().chain(arguments).enumerate();
        let bound = given.filter_map(|(position, (value, name))| {
            let named = parameters.iter().find(|it| it.name() == name);
            Some((value, *named.or(parameters.get(position))?))
        });
        bound.filter(|(_, parameter)| !parameter.modifiers().contains(Modifiers::PARAMS)).collect()
    }

    /// The values that a function can return. None for one that returns a task or a sequence.
    pub fn results(&self, function: Node<'a>) -> Option<Vec<Node<'a>>> {
        let body = function.body().filter(|it| !it.has_syntax_error())?;
        let returns = code_of(function).filter(|it| it.is(Kind::Return)).filter_map(Node::value);
        let results = returns.chain(Some(body).filter(|it| !it.is(Kind::Block)));
        (!function.modifiers().contains(Modifiers::ASYNC) && !function.is_iterator())
            .then(|| results.collect())
    }

    /// Where the function that is given this value always dereferences it, and so throws for null.
    pub fn dereferences_argument(&self, value: Node<'a>) -> Option<Node<'a>> {
        let parameter = self.parameter_taking(value)?;
        let find = || self.dereference_of(parameter, &mut Vec::new()).map(Node::id);
        self.program()
            .node(self.analysis.summaries.dereferences.get_or_insert_with(parameter.id(), find)?)
    }

    /// The parameter with source that this argument, or this receiver of an extension, certainly
    /// becomes there and then.
    pub fn parameter_taking(&self, value: Node<'a>) -> Option<Node<'a>> {
        let is_given = |it: &Node<'a>| it.is(Kind::Argument) || value.role() == Role::Target;
        let site = value.parent().filter(is_given)?.parent().filter(|_| !value.is_written())?;
        let callee =
            matches!(site.kind(), Kind::Invocation | Kind::New).then(|| self.callee(site))??;
        self.bindings(site, callee).into_iter().find(|it| it.0 == value).map(|it| it.1)
    }

    /// A parameter that `seen` has was already found wanting, or is part of a cycle.
    fn dereference_of(&self, parameter: Node<'a>, seen: &mut Vec<Node<'a>>) -> Option<Node<'a>> {
        if seen.contains(&parameter) || seen.len() > MAX_FUNCTIONS {
            return None;
        }
        seen.push(parameter);
        let mentions = self.local_uses(parameter);
        if mentions.iter().any(|&it| it.is_written() || self.is_null_tested(it)) {
            return None;
        }
        let function =
            parameter.parent().filter(|it| !it.modifiers().contains(Modifiers::ASYNC))?;
        let uses = Vec::from_iter(mentions.into_iter().filter_map(|it| {
            Some((
                it,
                self.dereference(it)
                    .or_else(|| self.dereference_of(self.parameter_taking(it)?, seen))?,
            ))
        }));
        let is_use = |step| uses.iter().any(|&(mention, _)| step == Step::Run(mention));
        let first = uses.first()?.1;
        self.always_reaches(Start::Entry(function), is_use, |_| false).then_some(first)
    }

    /// Whether the call ends in an exception whatever it is given, as a helper that throws does.
    pub fn never_returns(&self, call: Node<'a>) -> bool {
        let throws = |callee: Node<'a>| {
            code_of(callee).any(|it| matches!(it.kind(), Kind::Throw | Kind::ThrowExpression))
                && self.always_reaches(Start::Entry(callee), |it| it == Step::Throw, |_| false)
        };
        call.is(Kind::Invocation)
            && (self.has_trait(call, Traits::NEVER_RETURNS)
                || self.callee(call).is_some_and(throws))
    }
}
