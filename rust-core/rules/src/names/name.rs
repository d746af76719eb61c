//! The name that an expression spells, and the real name that it comes closest to.

use linesman_csharp::{Call, Modifiers};

use crate::fault::shortened;
use crate::prelude::*;

const MAX_VARIABLES_FOLLOWED: usize = 4;

pub(super) struct Name<'a> {
    pub text: String,
    /// Where it is used.
    pub site: Node<'a>,
    /// Where it is spelt: the site, or the value of a variable.
    origin: Node<'a>,
}

impl<'a> Name<'a> {
    /// None for an empty string, which stands for "none" more often than it is a slip.
    pub(super) fn of(cx: &Context<'a>, site: Node<'a>) -> Option<Self> {
        let origin = origin(cx, site);
        let text = cx.constant(origin)?.as_str()?.to_owned();
        (!text.is_empty()).then_some(Self { text, site, origin })
    }

    /// Also through `Animator.StringToHash`.
    pub(super) fn of_hash(cx: &Context<'a>, site: Node<'a>) -> Option<Self> {
        let hashing = origin(cx, site);
        if call_to(cx, hashing, &["UnityEngine.Animator"], &["StringToHash"]).is_none() {
            return Self::of(cx, site);
        }
        Some(Self { site, ..Self::of(cx, hashing.argument(0)?)? })
    }

    /// The one of `known` that this is likely a slip for.
    pub(super) fn nearest<'k>(&self, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
        let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
        let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
        let own = plain(&self.text);
        let allowed = (own.chars().count() / 4).min(2);
        // `Fire4` is no slip for `Fire3`.
        let known = known.into_iter().filter(|&it| it != self.text && digits(it) == digits(&own));
        let scored = known.map(|it| (strsim::osa_distance(&own, &plain(it)), it));
        scored.filter(|&(distance, _)| distance <= allowed).min().map(|(_, it)| it)
    }

    /// `remedy` is for when no name is `meant`.
    pub(super) fn fault(&self, message: String, meant: Option<&str>, remedy: &str) -> Fault<'a> {
        let question = |meant| format!("Did you mean `{}`?", shortened(meant));
        let fault = Fault::new(self.site, message, meant.map_or_else(|| remedy.into(), question));
        if !self.site.contains(self.origin) {
            let class = self.origin.type_declaration().map_or("", Node::name);
            let place = format!("{class} {}", self.text);
            return fault.with_evidence(self.origin, "The name is spelt here.").caused_by(&place);
        }
        let needs_no_escape =
            |it: &&str| !it.contains(|c: char| c.is_control() || "\"\\".contains(c));
        let meant = meant.filter(needs_no_escape).filter(|_| self.origin.is(Kind::String));
        fault.with_fix(meant.map(|meant| {
            Patch::new(Safety::Review, format!("Change to \"{}\"", shortened(meant)))
                .replace(self.origin.span(), format!("\"{meant}\""))
        }))
    }
}

/// In backticks, for a message.
impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}`", shortened(&self.text))
    }
}

/// The call, if the node calls one of these methods of one of these types.
pub(super) fn call_to<'a>(
    cx: &Context<'a>,
    node: Node<'a>,
    owners: &[&str],
    methods: &[&str],
) -> Option<Call<'a>> {
    if !node.is(Kind::Invocation) || !methods.contains(&node.target()?.name()) {
        return None;
    }
    cx.call(node).filter(|call| call.owner().is_some_and(|it| owners.iter().any(|&own| it.is(own))))
}

/// The expression behind any variables that are given one value only, and only by code.
pub(super) fn origin<'a>(cx: &Context<'a>, expression: Node<'a>) -> Node<'a> {
    let value = |&variable: &Node<'a>| {
        let is_variable = matches!(variable.kind(), Kind::Name | Kind::MemberAccess);
        (is_variable && !may_be_filled(cx, variable)).then(|| cx.sole_value(variable))?
    };
    let values = std::iter::successors(Some(expression), value);
    values.take(MAX_VARIABLES_FOLLOWED + 1).last().unwrap_or(expression)
}

/// By the Inspector, another serializer or an injector.
fn may_be_filled<'a>(cx: &Context<'a>, variable: Node<'a>) -> bool {
    cx.member(variable).is_some_and(|field| {
        let is_plain = || field.declaration().is_some_and(|it| it.attributes().next().is_none());
        let is_fixed = field.is_static() || field.modifiers().contains(Modifiers::READONLY);
        !(is_fixed || field.is_private() && is_plain())
    })
}
