//! What the rules for `?.`, `??` and `is null` share: each skips Unity's own test for null.

use linesman_analysis::{FakeNull, Lifetime};
use linesman_unity::assets::Object;

use crate::prelude::*;

/// One rule's way of skipping the test.
pub(super) struct Bypass {
    /// The expression that this node tests, if it is the rule's syntax.
    pub(super) subject: for<'a> fn(&Context<'a>, Node<'a>) -> Option<Node<'a>>,
    /// How much harm such a value does in this node. None if it does none.
    pub(super) harm: for<'a> fn(&Context<'a>, Node<'a>, FakeNull<'a>) -> Option<Severity>,
    /// The same code with Unity's test, given the subject.
    pub(super) rewrite: for<'a> fn(&Context<'a>, Node<'a>, Node<'a>) -> Option<Rewrite>,
    /// Ends a sentence that begins with why the subject may be unusable.
    pub(super) consequence: &'static str,
    /// With `{}` for the subject.
    pub(super) advice: &'static str,
}

pub(super) struct Rewrite {
    pub(super) edits: Vec<(Span, String)>,
}

struct Occurrence<'a> {
    node: Node<'a>,
    subject: Node<'a>,
    cause: FakeNull<'a>,
    severity: Severity,
    rewrite: Option<Rewrite>,
}

impl Bypass {
    /// A member's tests of one subject are one finding, at the first of the most serious. Those
    /// that its fix cannot cover are another.
    pub(super) fn check<'a>(&self, cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
        let Some(own) = self.occurrence(cx, node) else { return self.harmless(cx, node) };
        let has_subject = |other: &Node<'a>| {
            (self.subject)(cx, *other).is_some_and(|it| cx.is_same_variable(it, own.subject))
        };
        let others = node.member_declaration()?.descendants().filter(|&it| it != node);
        let mut alike = Vec::new();
        for other in others.filter(has_subject).filter_map(|it| self.occurrence(cx, it)) {
            if other.rewrite.is_some() != own.rewrite.is_some() {
                continue;
            }
            if (other.severity, other.node.id()) < (own.severity, node.id()) {
                return None;
            }
            alike.push(other);
        }
        let patch = own.rewrite.is_some().then(|| {
            let rewrites = [&own].into_iter().chain(&alike).flat_map(|it| &it.rewrite);
            let edits = rewrites.flat_map(|rewrite| &rewrite.edits);
            let patch = Patch::new(Safety::Review, "Use Unity's test for null");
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
        // A test knows its objects, and may be checking for a real null.
        if !cx.is_unity_object(subject) || cx.project.is_test(node.file()) {
            return None;
        }
        let cause = cx.fake_null(subject)?;
        let severity = (self.harm)(cx, node, cause)?;
        Some(Occurrence {
            node,
            subject,
            cause,
            severity,
            rewrite: (self.rewrite)(cx, node, subject),
        })
    }

    fn describe<'a>(&self, occurrence: &Occurrence<'a>) -> Fault<'a> {
        let Occurrence { node, subject, cause, .. } = *occurrence;
        let state = match cause {
            FakeNull::Kept(_) | FakeNull::Outlived(..) => {
                "may have been destroyed since it was stored"
            }
            FakeNull::Static(..) => "is kept in a static after its scene is gone",
            FakeNull::Unassigned(..) => {
                "is a placeholder object in the Editor when its field is left empty"
            }
            FakeNull::Missing(..) => {
                "is a placeholder object in the Editor when the component is missing"
            }
            FakeNull::Destroyed(_) => "still points to its object after `Destroy`",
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
        Fault::new(node, message, suggestion).with_fake_null(cause)
    }
}

impl<'a> Fault<'a> {
    pub(super) fn with_fake_null(self, cause: FakeNull<'a>) -> Self {
        const KEPT: &str = "It is kept here.";
        let saved = |fault: Self, object: Object<'a>, state: &str| {
            let note = format!("{} {state}.", object.path());
            fault.with_file_evidence(object.asset().path(), object.line(), note)
        };
        match cause {
            FakeNull::Kept(keeper) => self.with_evidence(keeper, KEPT),
            FakeNull::Outlived(keeper, cause) => {
                self.with_evidence(keeper, KEPT).with_lifetime(Lifetime::Destroyed(cause))
            }
            FakeNull::Static(keeper, unload) => {
                self.with_evidence(keeper, KEPT).with_lifetime(Lifetime::Unloaded(unload))
            }
            FakeNull::Unassigned(field, object) => saved(
                self.with_evidence(field, "Unity serializes this field."),
                object,
                "leaves it empty",
            ),
            FakeNull::Missing(lookup, object) => {
                let fault = self.with_evidence(lookup, "The component is looked up here.");
                object.into_iter().fold(fault, |fault, it| saved(fault, it, "has none"))
            }
            FakeNull::Destroyed(call) => self.with_evidence(call, "It is destroyed here."),
        }
    }
}

/// For a use that throws: major if the project shows how the value gets there.
pub(super) fn severity_of(cause: FakeNull<'_>) -> Severity {
    match cause {
        FakeNull::Kept(_) | FakeNull::Outlived(..) | FakeNull::Missing(_, None) => Severity::Minor,
        _ => Severity::Major,
    }
}

/// Every member of a destroyed object of the engine's throws.
pub(super) fn is_engine_object<'a>(cx: &Context<'a>, subject: Node<'a>) -> bool {
    let ty = cx.type_of(subject);
    !ty.derives_from("UnityEngine.MonoBehaviour")
        && !ty.derives_from("UnityEngine.ScriptableObject")
}

/// Whether the expression calls no method, and so can be written twice.
pub(super) fn is_repeatable(expression: Node<'_>) -> bool {
    matches!(expression.kind(), Kind::Name | Kind::MemberAccess | Kind::This | Kind::Base)
        && expression.target().is_none_or(is_repeatable)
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
        Self { edits }
    }
}
