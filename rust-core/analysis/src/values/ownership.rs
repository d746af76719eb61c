//! What becomes of something that the garbage collector does not free.

use linesman_csharp::{Kind, Member, MemberKind, Node, Symbol};
use linesman_unity::Traits;

use super::trace::Follow;
use super::uses::{Use, UseKind};
use crate::flow::Step;
use crate::{Analyzer, EdgeKind, function_around};

/// A value is owned for as long as it is neither released nor has escaped.
#[derive(Clone, Debug, Default)]
pub struct Ownership<'a> {
    /// The locals, parameters and fields that it is put in, nearest first.
    pub holders: Vec<Node<'a>>,
    /// The uses that destroy, release or dispose it.
    pub releases: Vec<Use<'a>>,
    /// The uses that hand it to code which may do so.
    pub escapes: Vec<Use<'a>>,
    /// The uses that give it to the callers of a method.
    pub returns: Vec<Use<'a>>,
    /// Whether the engine is given it to show, as by `Image.sprite` or `SetTexture`.
    pub is_lent: bool,
}

impl<'a> Ownership<'a> {
    /// Every use after which it may be someone else's concern.
    pub fn ends(&self) -> impl Iterator<Item = &Use<'a>> {
        self.releases.iter().chain(&self.escapes).chain(&self.returns)
    }

    /// Whether nothing can ever free it.
    pub fn is_lost(&self) -> bool {
        self.ends().next().is_none()
    }
}

impl<'a> Analyzer<'a> {
    /// Follows a new resource, or a read of one, to everything that holds, frees or takes it.
    pub fn ownership(&self, resource: Node<'a>) -> Ownership<'a> {
        let is_struct = self.type_of(resource).is_value_type();
        let mut ownership = Ownership::default();
        let is_lent = std::cell::Cell::new(false);
        let follow = |value: Node<'a>| match self.stand_ins(value, is_struct) {
            Some(others) => {
                is_lent.set(is_lent.get() || value.assigned_to().is_some());
                Follow::Into(others)
            }
            None => Follow::On,
        };
        for used in self.trace_uses(resource, follow) {
            match used.kind {
                UseKind::Held(variable) => {
                    ownership.holders.push(variable);
                    ownership.escapes.extend(self.is_freed_unseen(variable).then_some(used));
                }
                UseKind::Receiver(call) | UseKind::Argument(call) if self.releases(call) => {
                    ownership.releases.push(used)
                }
                UseKind::Disposed => ownership.releases.push(used),
                UseKind::Returned(_) => ownership.returns.push(used),
                UseKind::Receiver(access) => {
                    // An unknown method may be an extension that frees it.
                    let is_unknown =
                        access.is(Kind::Invocation) && self.symbol(access) == Symbol::Unknown;
                    let frees = || {
                        self.search_callees(
                            [access],
                            EdgeKind::PLAIN,
                            |_| true,
                            |it| it.receiver().is_none() && self.releases(it),
                        )
                    };
                    ownership
                        .escapes
                        .extend((is_unknown && !is_struct || frees().is_some()).then_some(used));
                }
                UseKind::Argument(call) if self.only_borrows(call, used.node) => {
                    ownership.is_lent |= call.is(Kind::New) || self.has_trait(call, Traits::KEEPS);
                }
                UseKind::Operand => {}
                _ => ownership.escapes.push(used),
            }
        }
        Ownership { is_lent: ownership.is_lent || is_lent.get(), ..ownership }
    }

    /// A `return` or `yield break` that can be reached with a new resource still owned by a local,
    /// although the function goes on to release it.
    pub fn exit_without_release(
        &self,
        resource: Node<'a>,
        ownership: &Ownership<'a>,
    ) -> Option<Node<'a>> {
        let (function, local) = (resource.function()?, self.place(resource.assigned_to()?)?);
        // Where each end begins in this function. A lambda may run at any time.
        let is_mention = |it: &Node<'a>| self.is_at(*it, &local) || it.function() == Some(function);
        let ends =
            ownership.ends().map(|it| it.via.iter().copied().chain([it.node]).rfind(is_mention));
        let ends: Vec<_> = ends.collect::<Option<_>>().filter(|_| local.local().is_some())?;
        let is_deferred = |it: &Node<'a>| {
            *it == resource
                || it.function() != Some(function)
                || it.ancestors().any(|it| it.is(Kind::Finally))
        };
        if ownership.releases.is_empty() || ends.iter().any(is_deferred) {
            return None;
        }
        let is_settled = |step: Step<'a>| match step {
            Step::Branch(guard) => {
                let is_creation_test = guard.condition.name() == "IsCreated" && !guard.holds;
                is_creation_test || self.nullness(guard, &local) == Some(true)
            }
            Step::Catch(_) => true,
            step => step.node().is_some_and(|it| ends.contains(&it)),
        };
        let is_early = |step: Step<'a>| {
            let leaves =
                |it: &Node<'a>| it.is(Kind::Return) || it.is(Kind::Yield) && it.value().is_none();
            step.node()
                .filter(leaves)
                .is_some_and(|exit| ends.iter().any(|it| it.span().start > exit.span().end))
        };
        self.path_after(resource, is_early, is_settled)?.end()
    }

    /// Whether the call frees its argument, or else its receiver.
    pub fn releases(&self, call: Node<'a>) -> bool {
        call.is(Kind::Invocation)
            && (matches!(call.name(), "Dispose" | "DisposeAsync" | "Close")
                || self.has_trait(call, Traits::RELEASES))
    }

    /// The expressions through which the same resource can be freed from here on.
    fn stand_ins(&self, value: Node<'a>, is_struct: bool) -> Option<Vec<Node<'a>>> {
        let user = value.parent()?;
        if let Some(slot) = value.assigned_to().filter(|_| !is_struct) {
            return self
                .member(slot)
                .filter(|&it| is_engine_slot(it))
                .map(|it| self.reads_of_slot(it, slot));
        }
        let function =
            function_around(value).filter(|it| it.is(Kind::Property) || it.name() == "get");
        if let Some(getter) =
            function.filter(|&it| self.results(it).is_some_and(|it| it.contains(&value)))
            && self.storage(value).is_some()
            && !self.is_in_package(&self.program().file(getter.file()).path)
        {
            return Some(self.calls_to(getter, EdgeKind::PLAIN).iter().map(|it| it.site).collect());
        }
        // A view, an operation or a wrapper, such as a reader around a stream.
        let whole = match user.kind() {
            Kind::MemberAccess => user.invocation().unwrap_or(user),
            Kind::Argument => user.parent().filter(|&it| {
                it.is(Kind::New) || self.refers_to(it, "UnityEngine.Sprite.Create")
            })?,
            _ => return None,
        };
        let ty = self.type_of(whole);
        let leads_back = [
            "System.IDisposable",
            "UnityEngine.AsyncOperation",
            "UnityEngine.Texture",
            "UnityEngine.Sprite",
        ];
        let is_library = ty.definition().is_some_and(|it| it.in_library().is_some());
        (is_library && !whole.is_written() && leads_back.iter().any(|it| ty.derives_from(it)))
            .then(|| vec![whole])
    }

    /// The reads in the same class of an engine's property, or of its `shared` twin.
    fn reads_of_slot(&self, slot: Member<'a>, site: Node<'a>) -> Vec<Node<'a>> {
        let plain = |name: &'a str| name.trim_start_matches("shared");
        let parts =
            self.program().enclosing_type(site).into_iter().flat_map(|it| it.declarations());
        let reads = parts
            .flat_map(Node::descendants)
            .filter(|it| it.is(Kind::MemberAccess) && it.is_read());
        reads.filter(|it| plain(it.name()).eq_ignore_ascii_case(plain(slot.name()))).collect()
    }

    /// By the job system, or by code that does not parse.
    fn is_freed_unseen(&self, variable: Node<'a>) -> bool {
        self.storage(variable).is_some_and(|field| {
            let mut attributes = field.declaration().into_iter().flat_map(Node::attributes);
            field.owner().has_syntax_error()
                || attributes.any(|it| it.name().starts_with("DeallocateOnJobCompletion"))
        })
    }

    /// The engine's methods borrow, though the Editor may make an asset of what it keeps. .NET's do
    /// unless they take anything at all, as a collection does.
    fn only_borrows(&self, call: Node<'a>, value: Node<'a>) -> bool {
        let Some(resolved) = self.call(call) else { return false };
        let name = value.parent().and_then(|it| resolved.parameter_name(it));
        resolved.methods().all(|method| {
            let (owner, traits) = (method.owner(), self.project.traits(method));
            let takes_anything = method.parameters().any(|it| {
                name.is_none_or(|name| name == it.name)
                    && (it.ty.is_type_parameter() || it.ty.is("object"))
            });
            owner.in_library().is_some()
                && !owner.derives_from("System.Delegate")
                && !(owner.namespace().starts_with("UnityEditor") && traits.contains(Traits::KEEPS))
                && (!takes_anything || traits.contains(Traits::LOGS))
        })
    }
}

/// A property such as `Image.sprite`, which shows an object and never destroys it.
fn is_engine_slot(slot: Member<'_>) -> bool {
    let owner = slot.owner();
    slot.kind() == MemberKind::Property
        && owner.in_library().is_some()
        && owner.namespace().starts_with("Unity")
}
