//! The name that an expression spells, and the real name that it comes closest to.

use linesman_analysis::{Follow, OriginKind, PassedString, Reach};
use linesman_csharp::Call;

use crate::fault::shortened;
use crate::prelude::*;

pub(super) struct Name<'a> {
    pub text: String,
    /// Where it is used.
    pub site: Node<'a>,
    /// Where it is spelt: the site, or the value of a variable.
    origin: Node<'a>,
    /// The library's argument that a wrapper makes of it.
    passed: Option<Node<'a>>,
    /// Whether a wrapper joins other text to it.
    is_joined: bool,
}

impl<'a> Name<'a> {
    /// None for an empty string, which stands for "none" more often than it is a slip.
    pub(super) fn of(cx: &Context<'a>, site: Node<'a>) -> Option<Self> {
        let origin = origin(cx, site);
        let text = cx.constant(origin)?.as_str()?.to_owned();
        (!text.is_empty()).then_some(Self { text, site, origin, passed: None, is_joined: false })
    }

    /// The names that a call gives to the library, itself or through wrappers, each with the
    /// library's call. `argument_of` picks the name from such a call, and refuses any other.
    pub(super) fn given_by(
        cx: &Context<'a>,
        call: Node<'a>,
        argument_of: impl Fn(Node<'a>) -> Option<Node<'a>>,
    ) -> impl Iterator<Item = (Node<'a>, Self)> {
        let direct = argument_of(call).and_then(|site| Some((call, Self::of(cx, site)?)));
        let lookup_of = |passed: Node<'a>| passed.parent()?.parent();
        let is_name = |passed| lookup_of(passed).and_then(&argument_of) == Some(passed);
        let wrapped = cx.strings_passed_by(call, is_name).into_iter().filter_map(move |string| {
            let PassedString { given, passed, text } = string;
            let lookup = lookup_of(passed)?;
            let own = Self::of(cx, given)?;
            Some((lookup, Self { is_joined: text != own.text, text, passed: Some(passed), ..own }))
        });
        direct.into_iter().chain(wrapped)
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
        let fault = match self.passed {
            Some(passed) => fault.with_evidence(passed, "The name is passed on here."),
            None => fault,
        };
        if !self.site.contains(self.origin) {
            let class = self.origin.type_declaration().map_or("", Node::name);
            let place = format!("{class} {}", self.text);
            return fault.with_evidence(self.origin, "The name is spelt here.").caused_by(&place);
        }
        let needs_no_escape =
            |it: &&str| !it.contains(|c: char| c.is_control() || "\"\\".contains(c));
        let meant = meant
            .filter(needs_no_escape)
            .filter(|_| self.origin.is(Kind::String) && !self.is_joined);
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

/// The one expression behind any variables and getters. What a parameter is given is left to the
/// calls, where it can be mended.
pub(super) fn origin<'a>(cx: &Context<'a>, expression: Node<'a>) -> Node<'a> {
    let follow = |it: Node<'a>| if it.is(Kind::Parameter) { Follow::Stop } else { Follow::On };
    let mut origins = cx.trace(expression, follow);
    origins.retain(|it| it.kind != OriginKind::Default);
    match &origins[..] {
        [only] if only.kind == OriginKind::Made && !only.node.is(Kind::Parameter) => only.node,
        _ => cx.local_origin(expression),
    }
}

impl<'a> Fault<'a> {
    /// For a name that makes its call throw or load nothing: a blocker only if the game is seen to
    /// run the call.
    pub(super) fn blocking_if_run(self, cx: &Context<'a>) -> Self {
        let site = self.place.node;
        let is_run = match cx.reach(site) {
            Reach::Reached(_) => true,
            reach => matches!(reach, Reach::Unknown) && cx.on_main_thread(site).is_some(),
        };
        if is_run { self } else { self.lowered_to(Severity::Major) }
    }
}
