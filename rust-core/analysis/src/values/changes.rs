//! Whether an expression still has the value that it had a little earlier.

use linesman_csharp::{Kind, Member, MemberKind, Modifiers, Node, Symbol};
use linesman_unity::Traits;

use crate::flow::Step;
use crate::summaries::MAX_FUNCTIONS;
use crate::{Analyzer, code_of};

/// What the value of an expression depends on.
#[derive(Default)]
pub(crate) struct Reads<'a> {
    /// The names of its locals and members. Another object's member of that name may be the same.
    names: Vec<&'a str>,
    /// Its locals and members that are structs, which a method of theirs can change.
    structs: Vec<Node<'a>>,
    fields: Vec<Member<'a>>,
    /// The items of a collection, or something that the engine keeps.
    has_library_state: bool,
    /// Something that any code may change.
    has_unknown: bool,
}

impl<'a> Reads<'a> {
    pub(crate) fn of(cx: &Analyzer<'a>, value: Node<'a>) -> Self {
        let mut reads = Self::default();
        let mut getters = Vec::new();
        value.descendants().for_each(|node| reads.add(cx, node, value, &mut getters));
        for position in 0..=MAX_FUNCTIONS {
            let Some(&getter) = getters.get(position) else { return reads };
            code_of(getter).for_each(|node| reads.add(cx, node, value, &mut getters));
        }
        Self { has_unknown: true, ..reads }
    }

    fn add(
        &mut self,
        cx: &Analyzer<'a>,
        node: Node<'a>,
        value: Node<'a>,
        getters: &mut Vec<Node<'a>>,
    ) {
        let is_element = matches!(node.kind(), Kind::ElementAccess | Kind::ElementBinding);
        self.has_library_state |= is_element;
        // What a pointer points to.
        self.has_unknown |= node.is(Kind::Prefix) && node.text().starts_with('*');
        if !is_element && !crate::library::is_use(node) && node != value
            || node.invocation().is_some()
        {
            return;
        }
        if let Some(callee) = cx.callee(node) {
            self.names.push(node.name());
            return getters.extend(Some(callee).filter(|it| !getters.contains(it)));
        }
        match cx.symbol(node) {
            Symbol::Local(_) if !value.contains(node) => return,
            Symbol::Local(local) => {
                self.has_unknown |=
                    local.modifiers().contains(Modifiers::REF) || cx.is_written_afar(local, value);
            }
            Symbol::Member(member) if member.modifiers().contains(Modifiers::CONST) => return,
            Symbol::Member(field) if cx.storage(node).is_some() => {
                self.has_unknown |= field.modifiers().contains(Modifiers::VOLATILE);
                self.fields.push(field);
            }
            Symbol::Type(_) | Symbol::Namespace(_) => return,
            Symbol::Unknown if is_element => {
                self.has_unknown |=
                    node.receiver().is_none_or(|it| cx.type_of(it).as_array().is_none());
            }
            Symbol::Unknown => self.has_unknown |= !node.name().is_empty(),
            symbol => {
                for &member in symbol.members() {
                    self.has_unknown |= member.declaration().is_some();
                    self.has_library_state |= !is_immutable(member);
                }
            }
        }
        self.names.push(node.name());
        self.structs
            .extend(Some(node).filter(|&it| value.contains(it) && cx.type_of(it).is_value_type()));
    }

    pub(crate) fn are_changed_by(&self, cx: &Analyzer<'a>, step: Step<'a>) -> bool {
        let is_shared = self.has_unknown || self.has_library_state || !self.fields.is_empty();
        let is_read = |it: Node<'a>| !it.name().is_empty() && self.names.contains(&it.name());
        let code = match step {
            Step::Enter(statement) => return is_shared && statement.is(Kind::Lock),
            _ if step.is_pause() => return is_shared,
            Step::Write(target) => {
                if is_read(target)
                    || target.receiver().is_some() && cx.structs_around(target).any(is_read)
                {
                    return true;
                }
                target
            }
            Step::Run(call) if call.is(Kind::Invocation) => {
                let is_ours = |it: Node<'a>| self.structs.iter().any(|own| own.name() == it.name());
                if call.receiver().is_some_and(is_ours) && !cx.is_pure(call) {
                    return true;
                }
                call
            }
            Step::Run(node) if !node.is_written() => node,
            _ => return false,
        };
        is_shared && {
            let effects = cx.effects_at(code);
            let is_hit = |&field: &Member<'a>| {
                effects.writes.contains(&field.id())
                    || effects.is_unknown && cx.is_reassigned(field)
            };
            self.has_unknown && !effects.is_empty()
                || self.has_library_state && (effects.changes_library_state || effects.is_unknown)
                || self.fields.iter().any(is_hit)
        }
    }
}

/// Whether what the library's member gives depends only on values that cannot be changed in place.
fn is_immutable(member: Member<'_>) -> bool {
    let owner = member.owner();
    owner.as_type().is_value_type() && !owner.derives_from("System.IDisposable")
        || ["System.String", "System.Array", "System.Math", "System.MathF"]
            .iter()
            .any(|it| owner.is(it))
        || member.kind() == MemberKind::Field && member.modifiers().contains(Modifiers::READONLY)
}

impl<'a> Analyzer<'a> {
    /// Whether `value` is at the start of `later` what it was at the start of `earlier`.
    pub fn stays_same(&self, value: Node<'a>, earlier: Node<'a>, later: Node<'a>) -> bool {
        let mut reads = Reads::of(self, value);
        // Unity's test for null also asks the engine whether the object is alive.
        let mut tests = value.descendants().filter_map(|it| it.null_test().map(|it| it.subject));
        reads.has_library_state |= tests.any(|it| self.is_unity_object(it))
            || value.descendants().any(|it| it.is_used_as_condition() && self.is_unity_object(it));
        let steps = self.steps_between(earlier, later);
        steps.is_some_and(|steps| !steps.into_iter().any(|step| reads.are_changed_by(self, step)))
    }

    /// Whether running the call may give the field or automatic property another value.
    pub fn may_change(&self, call: Node<'a>, member: Member<'a>) -> bool {
        let effects = self.effects_at(call);
        effects.writes.contains(&member.id()) || effects.is_unknown && self.is_reassigned(member)
    }

    /// Whether any code gives the member a value after its object is constructed.
    pub fn is_reassigned(&self, member: Member<'a>) -> bool {
        let is_late = |it: Node<'a>| {
            (it.is_written() || self.sets_part_of(it))
                && it.function().is_some_and(|it| !it.is(Kind::Constructor))
        };
        let find =
            || member.declaration().is_none_or(|it| self.mentions_of(it).into_iter().any(is_late));
        !member.modifiers().contains(Modifiers::READONLY)
            && self.analysis.summaries.is_reassigned.get_or_insert_with(member.id(), find)
    }

    /// Whether evaluating the expression changes nothing.
    pub fn is_pure(&self, value: Node<'a>) -> bool {
        value
            .own_descendants()
            .all(|it| !it.is_written() && !it.is(Kind::Await) && self.effects_at(it).is_empty())
    }

    /// Whether evaluating the expression twice in a row gives the same value.
    pub fn is_steady(&self, value: Node<'a>) -> bool {
        let varies = |it: Node<'a>| {
            matches!(it.kind(), Kind::NewArray | Kind::Lambda)
                || it.is(Kind::New) && !self.type_of(it).is_value_type()
                || self.has_trait(it, Traits::VARIES)
                || self.effects_at(it).varies
        };
        self.is_pure(value) && !value.descendants().any(varies)
    }
}
