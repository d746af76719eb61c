use linesman_csharp::{Member, MemberKind};
use linesman_unity::Timing;

use super::lazy_field::{cached_in_field, has_constant_arguments};
use crate::call_evidence::how_often;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "component-lookup-every-frame",
    title: "Same component looked up on every frame",
    category: Category::Performance,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `GetComponent` calls into the engine and goes through the object's components. The
        `InChildren` and `InParent` forms walk the hierarchy too, and those that return an array make
        garbage. Asking the same object on every frame repeats that work for the same answer.

        Look the component up once, in `Awake` or on first use, and keep it in a field.

        Scope: A lookup on an object that varies, such as a raycast's hit, is not reported. A plain
        `GetComponent` costs little: it is minor, and reported only behind no condition.",
    flagged_example: "
        void FixedUpdate()
        {
            GetComponent<Rigidbody>().AddForce(Vector3.up);
        }",
    clean_example: "
        Rigidbody body;
        void Awake() { body = GetComponent<Rigidbody>(); }
        void FixedUpdate() { body.AddForce(Vector3.up); }",
    check: on!(check),
};

const OWN_PARTS: [&str; 4] = [
    "UnityEngine.Component.gameObject",
    "UnityEngine.Component.transform",
    "UnityEngine.GameObject.transform",
    "UnityEngine.GameObject.gameObject",
];

fn check<'a>(
    cx: &Context<'a>,
    Invocation { node: lookup, .. }: Invocation<'a>,
) -> Option<Fault<'a>> {
    let form = lookup.name().trim_start_matches("Try").strip_prefix("GetComponent")?;
    if !matches!(form.trim_start_matches('s'), "" | "InChildren" | "InParent") {
        return None;
    }
    let owner = cx.call(lookup)?.owner()?;
    let is_generic = lookup.type_arguments().any(|it| cx.type_of(it).is_type_parameter());
    if !(owner.is("UnityEngine.Component") || owner.is("UnityEngine.GameObject"))
        || is_generic
        || !has_constant_arguments(cx, lookup)
    {
        return None;
    }
    let fields = fields_behind(cx, lookup)?;
    let chain = if form.is_empty() { cx.every_frame(lookup) } else { cx.per_frame(lookup) }?;
    if !fields.iter().all(|&field| is_set_once(cx, field)) {
        return None;
    }
    let message = format!("`{}` repeats the same lookup {}.", excerpt(lookup), how_often(&chain));
    let fault = Fault::new(lookup, message, "Look it up once and keep the result in a field.");
    // Another object may be null until a test in the same statement has passed.
    let fix = fields.is_empty().then(|| cached_in_field(cx, lookup)).flatten();
    let fault = fault.with_cost_chain(&chain).with_fix(fix);
    Some(if form.is_empty() { fault.lowered_to(Severity::Minor) } else { fault })
}

/// The fields that the receiver is read through. None if it comes from anything else.
fn fields_behind<'a>(cx: &Context<'a>, lookup: Node<'a>) -> Option<Vec<Member<'a>>> {
    let mut fields = Vec::new();
    for part in std::iter::successors(lookup.receiver(), |it| it.receiver()) {
        let is_own_part = || OWN_PARTS.iter().any(|name| cx.refers_to(part, name));
        match cx.symbol(part) {
            _ if matches!(part.kind(), Kind::This | Kind::Base) || is_own_part() => {}
            Symbol::Type(_) => break,
            Symbol::Member(field) if holds_a_value(field) => fields.push(field),
            _ if cx.refers_to(part, "UnityEngine.Camera.main") => fields.push(cx.member(part)?),
            _ => return None,
        }
    }
    // A plain class's field is often set anew by making another instance.
    let is_lasting =
        |field: &Member<'a>| field.is_static() || field.owner().derives_from("UnityEngine.Object");
    fields.iter().all(is_lasting).then_some(fields)
}

fn holds_a_value(member: Member<'_>) -> bool {
    matches!(member.kind(), MemberKind::Field | MemberKind::Property)
        && member.declaration().is_some()
        && member.function().is_none()
}

/// By the Inspector, or by code that runs as the object starts or ends.
fn is_set_once<'a>(cx: &Context<'a>, field: Member<'a>) -> bool {
    let is_setup = |write: Node<'a>| {
        let message = cx.program().enclosing_member(write).and_then(|it| cx.project.message(it));
        message.is_some_and(|it| {
            matches!(it.timing, Timing::Setup | Timing::Teardown | Timing::Editor)
        })
    };
    field.declaration().is_none()
        || cx.references(field).into_iter().filter(|it| it.is_written()).all(is_setup)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn lookups_on_the_same_object_are_found() {
        flagged(
            &RULE,
            "[SerializeField] Transform player; GameObject door;
            void Start() { door = gameObject; }
            void Update() { if (player == null) return; Paint(); }
            void Paint()
            {
                var all = [|this.gameObject.GetComponentsInChildren<Renderer>(true)|];
                var body = [|player.gameObject.GetComponent<Rigidbody>()|];
                var lamp = door?[|.GetComponentInParent(typeof(Light))|];
                var ears = [|Camera.main.GetComponent<AudioListener>()|];
                [|TryGetComponent(out Collider shape)|];
            }",
        );
    }

    #[test]
    fn the_fix_takes_a_free_name() {
        fixed(
            &RULE,
            Safety::Review,
            "Light cachedLight;\nvoid Update()\n{\n    [|GetComponent<Light>()|].range++;\n}",
            "private Light cachedLight2;\nLight cachedLight;\nvoid Update()\n{
    if (cachedLight2 == null) cachedLight2 = GetComponent<Light>();
    cachedLight2.range++;\n}",
        );
    }

    #[test]
    fn a_receiver_or_question_that_varies_is_left_alone() {
        clean(&RULE, "void OnTriggerStay(Collider other) { other.GetComponent<Light>(); }");
        clean(&RULE, "Transform[] all; void Update() { all[0].GetComponent<Light>(); }");
        clean(&RULE, "RaycastHit hit; void Update() { hit.transform.GetComponent<Light>(); }");
        clean(&RULE, "void Update() { transform.parent.GetComponent<Light>(); }");
        clean(
            &RULE,
            "Collider near; void OnTriggerEnter(Collider other) { near = other; }
            void Update() { near.GetComponent<Light>(); }",
        );
        clean(&RULE, "void Update() { Get<Light>(); } T Get<T>() => GetComponent<T>();");
        clean(&RULE, "List<Light> lamps; void Update() { GetComponentsInChildren(lamps); }");
    }

    #[test]
    fn a_lazy_cache_is_left_alone() {
        clean(
            &RULE,
            "Light lamp; void Update() { if (lamp == null) lamp = GetComponent<Light>(); }",
        );
        clean(
            &RULE,
            "Light lamp; Light Lamp => lamp ? lamp : lamp = GetComponent<Light>();
            void Update() { Lamp.range++; }",
        );
    }

    #[test]
    fn only_a_search_or_an_array_is_major() {
        let severity = |call| {
            flagged(&RULE, &format!("void Update() {{ print([|{call}<Light>()|]); }}"))[0].severity
        };
        assert_eq!(
            ["GetComponent", "GetComponentInChildren"].map(severity),
            [Severity::Minor, Severity::Major]
        );
    }
}
