//! What a saved component is certain to do once it is loaded.

use linesman_analysis::{CallPath, EdgeKind, Operation, Start, Step, code_of, is_on_self};
use linesman_csharp::{Member, MemberKind, TypeDef};
use linesman_unity::assets::Object;
use linesman_unity::builds::PLAYERS;
use rustc_hash::{FxHashMap, FxHashSet};

use super::loading::{may_be_loaded, severity_in};
use crate::prelude::*;

/// In the order in which Unity first sends them.
const MESSAGES: [&str; 6] = ["Awake", "OnEnable", "Start", "FixedUpdate", "Update", "LateUpdate"];

/// A value that a message always dereferences.
#[derive(Clone, Copy)]
pub(super) struct Reliance<'a> {
    value: Node<'a>,
    message: Node<'a>,
}

/// The components of an asset that run, each with what `need` makes of the values that its class
/// relies on. The asset is loaded only if some class needs something.
pub(super) fn running_components<'a, Need: Clone>(
    cx: &Context<'a>,
    asset: Asset<'a>,
    need: impl Fn(Node<'a>) -> Option<Need>,
) -> Vec<(Object<'a>, Vec<(Need, Reliance<'a>)>)> {
    if !may_be_loaded(asset) || asset.head().is_ok_and(|head| head.has_conflict) {
        return vec![];
    }
    let of_script = |script| {
        let class = cx.project.class_of_script(script).filter(|&it| is_fully_known(it))?;
        let needs = needs_of(cx, class, &need);
        (!needs.is_empty()).then_some((script, needs))
    };
    let needs = FxHashMap::from_iter(asset.scripts().into_iter().filter_map(of_script));
    if needs.is_empty() {
        return vec![];
    }
    let scripted = asset.objects().filter(|it| it.type_name() == "MonoBehaviour");
    let in_need = scripted.filter_map(|it| Some((it, needs.get(&it.script()?)?.clone())));
    in_need.filter(|&(component, _)| is_running(component)).collect()
}

impl<'a> Reliance<'a> {
    /// For a component that lacks something. `what` begins the message, and `lacked` makes one
    /// finding of all the instances of a prefab's component that lack the same.
    pub(super) fn fault(
        self,
        cx: &Context<'a>,
        (component, line): (Object<'a>, u32),
        lacked: &str,
        what: &str,
        suggestion: &str,
    ) -> Option<AssetFault<'a>> {
        let (asset, original) = (component.asset(), component.original());
        let (severity, loader) = severity_in(cx, asset)?;
        // Other code that runs first may switch the component off.
        let may_be_spared = || {
            let class = cx.project.class_of(component).filter(|_| self.message.name() != "Awake");
            class.is_some_and(|it| cx.cause_of(Operation::Disable, it).is_some())
        };
        let severity = if severity == Severity::Blocker && may_be_spared() {
            Severity::Major
        } else {
            severity
        };
        let method = cx.program().enclosing_member(self.value)?;
        let message = format!("{what}, so `{method}` throws when it runs.");
        let mut fault = AssetFault::on_line(asset, line, message, suggestion)
            .with_evidence(self.value, format!("`{}` needs it.", excerpt(self.value.parent()?)))
            .with_calls(&self.path(cx)?);
        if let Some(loader) = loader {
            fault = fault.with_evidence(loader, format!("`{}` loads the prefab.", excerpt(loader)));
        }
        let cause = (original.asset().guid().map(|it| it.to_string()), original.id(), lacked);
        // A minor finding in a test scene must not stand in for a serious one.
        let cause = format!("{cause:?} {:?}", severity.max(Severity::Major));
        Some(fault.lowered_to(severity).caused_by(&cause))
    }

    fn path(self, cx: &Context<'a>) -> Option<CallPath<'a>> {
        let is_open = |it| it == self.value || is_certain_call(cx, it);
        cx.search_callees(code_of(self.message), EdgeKind::DIRECT, is_open, |it| it == self.value)
    }
}

pub(super) fn distinct_causes<'a>(
    faults: impl Iterator<Item = AssetFault<'a>>,
) -> Vec<AssetFault<'a>> {
    let mut causes = FxHashSet::default();
    faults.filter(|fault| causes.insert(fault.shared_cause.clone())).collect()
}

/// The field of the component itself that an expression names.
pub(super) fn own_field<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Member<'a>> {
    let is_own = node.is(Kind::Name)
        || node.is(Kind::MemberAccess) && node.receiver().is_some_and(|it| it.is(Kind::This));
    is_own.then(|| cx.member(node))?.filter(|it| it.kind() == MemberKind::Field && !it.is_static())
}

/// An attribute that is not the engine's may ask a framework to fill the field.
pub(super) fn has_only_engine_attributes<'a>(cx: &Context<'a>, field: Member<'a>) -> bool {
    let is_engines =
        |it: TypeDef<'_>| it.assembly().is_none() && it.namespace().starts_with("UnityEngine");
    let mut attributes = field.declarations().flat_map(Node::attributes);
    attributes.all(|it| cx.type_of(it).definition().is_some_and(is_engines))
}

fn is_fully_known(class: TypeDef<'_>) -> bool {
    class.derives_from("UnityEngine.MonoBehaviour")
        && !class.self_and_base_classes().any(TypeDef::has_syntax_error)
}

fn is_running(component: Object<'_>) -> bool {
    let is =
        |object: Object<'_>, key, text| object.value(key).is_some_and(|it| it.field.raw() == text);
    let is_off = |it: Object<'_>| is(it, "m_IsActive", "0") || is(it, "m_TagString", "EditorOnly");
    component.game_object().is_some()
        && !is(component, "m_Enabled", "0")
        && !component.self_and_ancestors().any(is_off)
}

fn needs_of<'a, Need>(
    cx: &Context<'a>,
    class: TypeDef<'a>,
    need: impl Fn(Node<'a>) -> Option<Need>,
) -> Vec<(Need, Reliance<'a>)> {
    let mut needs = Vec::new();
    let methods = MESSAGES.iter().filter_map(|name| class.all_members_named(name).next());
    for message in
        methods.filter(|&it| cx.project.message(it).is_some()).filter_map(Member::function)
    {
        let callees =
            cx.functions_run_by(code_of(message), EdgeKind::DIRECT, |it| is_certain_call(cx, it));
        for value in [message].into_iter().chain(callees).flat_map(code_of) {
            let throws = || cx.dereference(value).or_else(|| cx.dereferences_argument(value));
            let is_operand = matches!(value.role(), Role::Target | Role::Value);
            let need = is_operand.then(|| need(value)).flatten();
            let need = need.filter(|_| throws().is_some() && always_runs(cx, value));
            needs.extend(need.map(|it| (it, Reliance { value, message })));
        }
        let is_open = |it| is_on_self(it) || switches_off(cx, it);
        let kinds = EdgeKind::PLAIN;
        if cx.search_callees(code_of(message), kinds, is_open, |it| switches_off(cx, it)).is_some()
        {
            break;
        }
    }
    needs
}

fn switches_off<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    match node.kind() {
        Kind::Invocation => {
            cx.refers_to(node, "UnityEngine.GameObject.SetActive") || cx.destruction(node).is_some()
        }
        _ => node.is_written() && cx.refers_to(node, "UnityEngine.Behaviour.enabled"),
    }
}

fn is_certain_call<'a>(cx: &Context<'a>, site: Node<'a>) -> bool {
    is_on_self(site) && cx.callee(site).is_some_and(|it| !it.is_iterator()) && always_runs(cx, site)
}

/// In every player, before the function pauses, and with nothing around it to catch an exception.
fn always_runs<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    // An attribute such as `[Server]` or `[Conditional]` may keep the body from running.
    let function = node.function().filter(|it| it.attributes().next().is_none());
    function.is_some_and(|function| {
        node.builds().contains(PLAYERS)
            && !node.ancestors().take_while(|&it| it != function).any(|it| it.is(Kind::Try))
            && cx.always_reaches(Start::Entry(function), |it| it == Step::Run(node), Step::is_pause)
    })
}
