//! What runs a function besides the project's own code.

use linesman_csharp::{Kind, Member, Modifiers, Node, Symbol, TypeDef};
use linesman_unity::Message;
use linesman_unity::assets::Asset;

use super::listeners::{listeners_of, may_be_in_asset};
use super::{BY_VALUE, Edge, EdgeKind};
use crate::Analyzer;

/// The members that C# calls by their names alone, for `foreach`, `await`, `using` and the like.
const PATTERN_MEMBERS: [&str; 11] = [
    "Add",
    "Current",
    "Deconstruct",
    "Dispose",
    "DisposeAsync",
    "GetAwaiter",
    "GetEnumerator",
    "GetPinnableReference",
    "GetResult",
    "IsCompleted",
    "MoveNext",
];

#[derive(Clone, Copy, Debug)]
pub enum Entry<'a> {
    Message(&'a Message),
    /// A UnityEvent's listener, on this line.
    Listener(Asset<'a>, u32),
    /// An animation event of the function's name, on this line.
    AnimationEvent(Asset<'a>, u32),
    /// An attribute by which Unity or a framework may find it.
    Attribute(Node<'a>),
    /// The language, a serializer, or a base class or interface without source may run it.
    Implicit,
    /// It is part of what a package offers to other projects.
    PublicApi,
}

impl<'a> Analyzer<'a> {
    /// The message that Unity delivers to this function.
    pub fn message_of(&self, function: Node<'a>) -> Option<&'a Message> {
        self.project.message(function.is(Kind::Method).then(|| self.member(function))??)
    }

    /// Those that come from assets are last, and are read only when the iterator gets to them.
    pub fn entries(&self, function: Node<'a>) -> impl Iterator<Item = Entry<'a>> {
        let is_nested = matches!(function.kind(), Kind::Lambda | Kind::LocalFunction);
        let member = self.program().enclosing_member(function).filter(|_| !is_nested);
        member.into_iter().flat_map(move |member| {
            let attributes = function.member_declaration().into_iter().flat_map(Node::attributes);
            let in_code = (self.message_of(function).map(Entry::Message).into_iter())
                .chain(attributes.filter(|&it| self.may_mark_entry(it)).map(Entry::Attribute))
                .chain(self.runs_implicitly(function, member).then_some(Entry::Implicit))
                .chain(self.is_public_api(member).then_some(Entry::PublicApi));
            let in_assets =
                std::iter::once(()).flat_map(move |()| self.in_assets(function, member));
            in_code.chain(in_assets)
        })
    }

    /// None unless plain calls that we can see are all that runs the function.
    pub fn all_calls_to(&self, function: Node<'a>) -> Option<Vec<Edge<'a>>> {
        let is_known =
            self.analysis.calls.has_only_known_calls.get_or_insert_with(function.id(), || {
                self.calls_to(function, BY_VALUE).is_empty()
                    && self.entries(function).next().is_none()
                    && self.unclear_mentions(function).is_empty()
                    && !self.has_uncompiled_caller(function)
            });
        is_known.then(|| self.calls_to(function, EdgeKind::PLAIN))
    }

    /// The strings and unresolved names that may stand for a member, and the uses of an interface
    /// that it may serve for a subclass.
    pub(crate) fn unclear_mentions(&self, function: Node<'a>) -> Vec<Node<'a>> {
        let is_nested = matches!(function.kind(), Kind::Lambda | Kind::LocalFunction);
        let member = self.program().enclosing_member(function).filter(|_| !is_nested);
        let Some(member) = member else { return Vec::new() };
        let serves = |contract: &Member<'a>| {
            let (owner, interface) = (member.owner(), contract.owner());
            !owner.is_subtype_of(interface)
                && !interface.is_subtype_of(owner)
                && owner.subtypes().any(|it| it.is_subtype_of(interface))
        };
        let is_unclear = |&mention: &Node<'a>| {
            let is_in_sight = || member.owner().files().any(|it| it == mention.file());
            mention.is(Kind::String)
                || (!member.is_private() || is_in_sight())
                    && match self.symbol(mention) {
                        Symbol::Unknown => true,
                        symbol if self.is_in_nameof(mention) => symbol.members().contains(&member),
                        symbol => symbol.members().iter().any(serves),
                    }
        };
        self.mentions(member.simple_name()).filter(is_unclear).collect()
    }

    /// Whether code that no known build compiles, or that does not parse, may name the function.
    pub(crate) fn has_uncompiled_caller(&self, function: Node<'a>) -> bool {
        let name = function.member_declaration().map_or("", Node::name);
        self.program().files_mentioning(name).any(|file| {
            self.has_uncompiled_mention(file, name)
                || self.program().script(file).is_none_or(|it| !it.syntax_errors().is_empty())
        })
    }

    /// .NET's own attributes only speak to the compiler, but for those of its serializers.
    pub(crate) fn may_mark_entry(&self, attribute: Node<'a>) -> bool {
        let namespace = self.type_of(attribute).definition().map_or("", TypeDef::namespace);
        !namespace.starts_with("System") || namespace.ends_with("Serialization")
    }

    fn runs_implicitly(&self, function: Node<'a>, member: Member<'a>) -> bool {
        let is_named = matches!(function.kind(), Kind::Method | Kind::Accessor | Kind::Property)
            && function.is_function()
            && function.member_declaration().is_some_and(|it| !it.is(Kind::Indexer));
        let has_own_contract = member.contracts().any(|it| it.declaration().is_some());
        !is_named
            || member.owner().has_unknown_base()
            || member.modifiers().contains(Modifiers::PARTIAL)
            || !member.is_private() && PATTERN_MEMBERS.contains(&member.name())
            || member.contracts().any(|it| it.owner().in_library().is_some())
            || !has_own_contract && self.overrides_or_implements(member)
    }

    fn is_public_api(&self, member: Member<'a>) -> bool {
        let is_open = |it: Modifiers| it.intersects(Modifiers::PUBLIC | Modifiers::PROTECTED);
        let mut types = std::iter::successors(Some(member.owner()), |it| it.outer());
        let is_visible = is_open(member.modifiers()) && types.all(|it| is_open(it.modifiers()));
        let mut paths = member.owner().files().map(|file| &self.program().file(file).path);
        is_visible && paths.any(|path| self.is_in_package(path))
    }

    pub(crate) fn is_in_package(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..=end]).chain([""]);
        let mut manifests = folders.map(|folder| format!("{folder}package.json"));
        manifests.any(|manifest| self.project.assets().get(&manifest).is_some())
    }

    fn in_assets(&self, function: Node<'a>, member: Member<'a>) -> Vec<Entry<'a>> {
        let listeners = listeners_of(self, function).into_iter();
        let listeners = listeners.map(|(asset, listener)| Entry::Listener(asset, listener.line));
        let may_receive = function.is(Kind::Method) && may_be_in_asset(member);
        let clips = may_receive.then(|| self.project.assets().naming_method(member.name()));
        let events = clips.into_iter().flatten().flat_map(Asset::clip_events);
        let events = events.filter(|event| event.method == member.name());
        listeners.chain(events.map(|it| Entry::AnimationEvent(it.file, it.line))).collect()
    }
}
