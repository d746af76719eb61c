//! How a resource that was just made comes to be lost.

use linesman_analysis::{CallPath, EdgeKind, Follow, OriginKind, Ownership, Use, code_of};
use linesman_csharp::{Guard, Member};
use linesman_unity::Timing;

use crate::prelude::*;

pub(super) enum Leak<'a> {
    /// Nothing frees it.
    Never,
    /// This statement leaves before the code that frees it.
    LeftEarly(Node<'a>),
    /// Teardown frees the last one that this field holds, and nothing frees those before.
    Overwritten(Member<'a>),
}

impl<'a> Leak<'a> {
    pub(super) fn of(cx: &Context<'a>, made: Node<'a>, ownership: &Ownership<'a>) -> Option<Self> {
        match keeper(cx, ownership) {
            _ if ownership.is_lost() => Some(Self::Never),
            Some(field) => {
                is_overwritten(cx, made, field, ownership).then_some(Self::Overwritten(field))
            }
            None => cx.exit_without_release(made, ownership).map(Self::LeftEarly),
        }
    }

    /// `verb` is what frees it, as in "destroys".
    pub(super) fn fault(
        &self,
        made: Node<'a>,
        noun: &str,
        verb: &str,
        suggestion: &str,
    ) -> Fault<'a> {
        let leak = |message| Fault::new(made, message, suggestion);
        match *self {
            Self::Never => leak(format!("Nothing {verb} this `{noun}`, so its memory leaks.")),
            Self::LeftEarly(exit) => {
                leak(format!("Nothing {verb} this `{noun}` when the method leaves early."))
                    .with_evidence(exit, "The method leaves here.")
            }
            Self::Overwritten(field) => leak(format!(
                "Each run puts a new `{noun}` in `{}`, and nothing {verb} the one that was there.",
                field.name()
            )),
        }
    }
}

/// Whether the expression gives a new resource that its receiver alone holds: itself, or through
/// methods that return nothing else but null.
pub(super) fn is_new<'a>(
    cx: &Context<'a>,
    made: Node<'a>,
    is_maker: impl Fn(Node<'a>) -> bool,
) -> bool {
    let is_shared = |it: Node<'a>| it.is(Kind::Parameter) || cx.storage(it).is_some();
    let mut origins = cx.trace(made, |it| if is_shared(it) { Follow::Stop } else { Follow::On });
    origins.retain(|it| !it.node.is(Kind::Null));
    let is_only_returned = |it: Ownership<'a>| {
        it.releases.is_empty() && it.escapes.is_empty() && keeper(cx, &it).is_none()
    };
    !origins.is_empty()
        && origins.iter().all(|it| {
            it.kind == OriginKind::Made
                && is_maker(it.node)
                && (it.node == made || is_only_returned(cx.ownership(it.node)))
        })
}

/// The first field that a resource is put in.
pub(super) fn keeper<'a>(cx: &Context<'a>, ownership: &Ownership<'a>) -> Option<Member<'a>> {
    ownership.holders.iter().find_map(|&it| cx.storage(it))
}

/// `if (x == null)` and `if (!ready)` are how code runs once.
pub(super) fn may_run_once<'a>(cx: &Context<'a>, guard: Guard<'a>) -> bool {
    let is_set_here = || {
        guard
            .condition
            .function()
            .is_some_and(|it| cx.names_in(it, guard.condition.name()).any(Node::is_written))
    };
    cx.null_outcome(guard).map_or_else(|| !guard.holds && is_set_here(), |it| it.is_null)
}

/// The calls by which this code runs again: from a recurring message, an event or several places.
pub(super) fn repetition<'a>(cx: &Context<'a>, made: Node<'a>) -> Option<CallPath<'a>> {
    let repeats = |function: Node<'a>| match cx.message_of(function) {
        Some(message) => message.timing != Timing::Setup && message.name != "Reset",
        None => {
            let edges = cx.calls_to(function, EdgeKind::PLAIN | EdgeKind::CALLBACK);
            let place = |it: Node<'a>| (it.file(), it.span());
            let is_again = |site: Node<'a>| {
                site.loops().next().is_some() || place(site) != place(edges[0].site)
            };
            function.is(Kind::Method)
                && edges.iter().any(|it| it.kind == EdgeKind::CALLBACK || is_again(it.site))
        }
    };
    let is_open =
        |site| site == made || !cx.guards(site).into_iter().any(|it| may_run_once(cx, it));
    cx.search_callers(made, EdgeKind::PLAIN, is_open, repeats)
}

fn is_overwritten<'a>(
    cx: &Context<'a>,
    made: Node<'a>,
    field: Member<'a>,
    ownership: &Ownership<'a>,
) -> bool {
    let Some(function) =
        made.function().filter(|_| cx.program().enclosing_type(made) == Some(field.owner()))
    else {
        return false;
    };
    let read_of = |end: &Use<'a>| {
        end.via.iter().copied().chain([end.node]).find(|&it| cx.storage(it) == Some(field))
    };
    let Some(reads) = ownership.ends().map(read_of).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let message = |node: Node<'a>| node.function().and_then(|it| cx.message_of(it));
    let is_final = |read: Node<'a>| {
        message(read).is_some_and(|it| it.timing == Timing::Teardown)
            || read.function().is_some_and(|it| it.name() == "Dispose")
    };
    // Another method that frees it to make room for its own does nothing for this one.
    let is_for_other = |read: Node<'a>| {
        let mut later =
            read.function().into_iter().flat_map(|it| cx.names_after(read, it, field.name()));
        read.function() != Some(function)
            && later.any(|it| it.assigned_value().is_some_and(|it| !it.is(Kind::Null)))
    };
    let is_in = |node, name| message(node).is_some_and(|it| it.name == name);
    let is_unpaired = is_in(made, "OnEnable") && !reads.iter().any(|&it| is_in(it, "OnDisable"));
    // The method may call the one that frees it, as to start afresh.
    let frees_first = || {
        cx.search_callees(code_of(function), EdgeKind::PLAIN, |_| true, |it| reads.contains(&it))
    };
    cx.guards(made).iter().all(|it| it.null_test().is_some())
        && !cx.names_before(made, function, field.name()).any(Node::is_read)
        && reads.iter().all(|&it| is_final(it) || is_for_other(it))
        && (is_unpaired || repetition(cx, made).is_some())
        && frees_first().is_none()
}
