//! What the rules for `?.`, `??` and `is null` share: each skips Unity's own test for null.

use linesman_csharp::MemberKind;

use super::hazard::{Cause, Hazard, is_script};
use crate::objects::is_in_scene;
use crate::prelude::*;

/// One rule's way of skipping the test.
pub(super) struct Bypass {
    /// The expression that this node tests, if it is the rule's syntax.
    pub(super) subject: for<'a> fn(&Context<'a>, Node<'a>) -> Option<Node<'a>>,
    /// Whether a kept reference that was destroyed is likely to do harm in this node.
    pub(super) is_harmful: for<'a> fn(&Context<'a>, Node<'a>, Hazard<'a>) -> bool,
    /// The same code with Unity's test, given the subject.
    pub(super) rewrite: for<'a> fn(&Context<'a>, Node<'a>, Node<'a>) -> Option<Rewrite>,
    /// Ends a sentence that begins with why the subject may be unusable.
    pub(super) consequence: &'static str,
    /// With `{}` for the subject.
    pub(super) advice: &'static str,
}

pub(super) struct Rewrite {
    pub(super) safety: Safety,
    pub(super) edits: Vec<(Span, String)>,
}

struct Occurrence<'a> {
    node: Node<'a>,
    subject: Node<'a>,
    hazard: Hazard<'a>,
    severity: Severity,
    rewrite: Option<Rewrite>,
}

impl Bypass {
    /// A member's tests of one subject are one finding, at the first of the most serious. Those
    /// that its fix cannot cover are another.
    pub(super) fn check<'a>(&self, cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
        let Some(own) = self.occurrence(cx, node) else { return self.harmless(cx, node) };
        let safety = |it: &Occurrence<'a>| it.rewrite.as_ref().map(|rewrite| rewrite.safety);
        let has_subject = |other: &Node<'a>| {
            (self.subject)(cx, *other).is_some_and(|it| cx.is_same_variable(it, own.subject))
        };
        let others = node.member_declaration()?.descendants().filter(|&it| it != node);
        let mut alike = Vec::new();
        for other in others.filter(has_subject).filter_map(|it| self.occurrence(cx, it)) {
            if safety(&other) != safety(&own) {
                continue;
            }
            if (other.severity, other.node.id()) < (own.severity, node.id()) {
                return None;
            }
            alike.push(other);
        }
        let patch = safety(&own).map(|safety| {
            let rewrites = [&own].into_iter().chain(&alike).flat_map(|it| &it.rewrite);
            let edits = rewrites.flat_map(|rewrite| &rewrite.edits);
            let patch = Patch::new(safety, "Use Unity's test for null");
            edits.fold(patch, |patch, (span, text)| patch.replace(*span, text))
        });
        let fault = self.describe(&own).lowered_to(own.severity).with_fix(patch);
        Some(alike.iter().fold(fault, |fault, it| fault.with_evidence(it.node, "The same here.")))
    }

    /// The same syntax on an object that is taken to be alive or really null.
    fn harmless<'a>(&self, cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
        let subject = cx.options.is_exhaustive.then(|| (self.subject)(cx, node))??;
        cx.is_unity_object(subject).then(|| {
            let code = excerpt(subject);
            let message =
                format!("This skips Unity's own null test of `{code}`, probably harmlessly.");
            let advice = "Remove the test if the object is always there, or else use `!= null`.";
            Fault::new(node, message, advice).lowered_to(Severity::Minor)
        })
    }

    fn occurrence<'a>(&self, cx: &Context<'a>, node: Node<'a>) -> Option<Occurrence<'a>> {
        let subject = (self.subject)(cx, node)?;
        let mut hazard = Hazard::of(cx, subject)?;
        // A placeholder is of the declared type, so a test for a subclass rejects it.
        let wanted = node.child(Role::Pattern).and_then(Node::written_type);
        if wanted.is_some_and(|it| cx.type_of(it) != cx.type_of(subject))
            && hazard.cause != Cause::Destroyed
        {
            hazard.cause = Cause::Received;
        }
        let is_likely = match hazard.cause {
            // What a cache's own lookup leaves in it would be missing the next time too.
            Cause::MissingComponent if is_cache_of(node, hazard) => false,
            Cause::Received => false,
            Cause::Stored | Cause::Static => {
                is_in_scene(&cx.type_of(subject)) && (self.is_harmful)(cx, node, hazard)
            }
            Cause::Unassigned | Cause::MissingComponent | Cause::Destroyed => true,
        };
        // A test knows its objects, and may be checking for a real null.
        if !is_likely && cx.project.is_test(node.file()) {
            return None;
        }
        let severity = if is_likely { Severity::Major } else { Severity::Minor };
        Some(Occurrence {
            node,
            subject,
            hazard,
            severity,
            rewrite: (self.rewrite)(cx, node, subject),
        })
    }

    fn describe<'a>(&self, occurrence: &Occurrence<'a>) -> Fault<'a> {
        let Occurrence { node, subject, hazard, .. } = *occurrence;
        let (state, note) = match hazard.cause {
            Cause::Received => ("may have been destroyed", None),
            Cause::Stored => {
                ("may have been destroyed since it was stored", Some("It is kept here."))
            }
            Cause::Static => (
                "is kept in a static, so it may have been destroyed with its scene",
                Some("It is kept here."),
            ),
            Cause::Unassigned => (
                "is a placeholder object in the Editor when its field is left empty",
                Some("Unity serializes this field."),
            ),
            Cause::MissingComponent => (
                "is a placeholder object in the Editor when the component is missing",
                Some("The component is looked up here."),
            ),
            Cause::Destroyed => {
                ("still points to its object after `Destroy`", Some("It is destroyed here."))
            }
        };
        let code = excerpt(subject);
        let name = code.trim_start_matches('.');
        let message = format!("`{name}` {state}, and {}.", self.consequence);
        let suggestion = match subject.descendants().any(|it| it.is(Kind::Invocation)) {
            false => self.advice.replace("{}", name),
            true if subject.name() == "GetComponent" => {
                "Use `TryGetComponent`, or keep the result and test it with `!= null`.".to_owned()
            }
            true => "Keep the result in a variable and test it with `!= null`.".to_owned(),
        };
        let fault = Fault::new(node, message, suggestion);
        match note.filter(|_| !node.contains(hazard.source)) {
            Some(note) => fault.with_evidence(hazard.source, note),
            None => fault,
        }
    }
}

fn is_cache_of(node: Node<'_>, hazard: Hazard<'_>) -> bool {
    node.operator() == Operator::Coalesce
        && node.right().is_some_and(|it| it.contains(hazard.source))
}

/// Every member of a destroyed object of the engine's throws.
pub(super) fn is_engine_object<'a>(cx: &Context<'a>, subject: Node<'a>) -> bool {
    !is_script(&cx.type_of(subject))
}

/// How safe it is to evaluate the expression twice. None if it calls a method.
pub(super) fn repeatability<'a>(cx: &Context<'a>, expression: Node<'a>) -> Option<Safety> {
    if !matches!(expression.kind(), Kind::Name | Kind::MemberAccess | Kind::This | Kind::Base) {
        return None;
    }
    let receiver = expression.target().map_or(Some(Safety::Review), |it| repeatability(cx, it))?;
    let may_run_code = match cx.symbol(expression) {
        Symbol::Member(member) => member.kind() != MemberKind::Field,
        symbol => symbol == Symbol::Unknown && expression.name_node().is_some(),
    };
    Some(if may_run_code { Safety::Review } else { receiver })
}

/// Where this token is, between two operands whose spans leave their parentheses out.
pub(super) fn token_between(left: Node<'_>, token: &str, right: Node<'_>) -> Option<Span> {
    let (script, start) = (left.script(), left.span().end as usize);
    let between = &script.text()[start..right.span().start as usize];
    let found = between
        .match_indices(token)
        .map(|(at, _)| Span::from(start + at..start + at + token.len()));
    found.into_iter().find(|span| !script.comments().iter().any(|it| it.overlaps(*span)))
}

/// The parentheses that the node needs once it has become a `?:`.
pub(super) fn parentheses_for_conditional(node: Node<'_>) -> (&'static str, &'static str) {
    let (text, span) = (node.script().text(), node.span());
    let has_them = text[..span.start as usize].trim_end().ends_with('(')
        && text[span.end as usize..].trim_start().starts_with(')');
    let stands_alone = node.parent().is_some_and(|parent| {
        matches!(parent.kind(), Kind::Return | Kind::Declarator | Kind::Argument | Kind::Assignment)
            || node.role() == Role::Body
    });
    if has_them || stands_alone { ("", "") } else { ("(", ")") }
}

/// The braces that the statement needs once it has become an `if`, which could take an `else`.
pub(super) fn braces_for_if(statement: Node<'_>) -> (&'static str, &'static str) {
    if statement.role() == Role::Item { ("", "") } else { ("{ ", " }") }
}

impl Rewrite {
    /// Puts text around the node, and replaces a part of it.
    pub(super) fn new(
        safety: Safety,
        node: Node<'_>,
        (before, after): (&str, &str),
        (part, text): (Span, String),
    ) -> Self {
        let Span { start, end } = node.span();
        let mut edits = vec![(part, text)];
        if part.start == start {
            edits[0].1.insert_str(0, before);
        } else {
            edits.insert(0, (Span::empty(start), before.to_owned()));
        }
        edits.push((Span::empty(end), after.to_owned()));
        edits.retain(|(span, text)| span.start < span.end || !text.is_empty());
        Self { safety, edits }
    }
}
