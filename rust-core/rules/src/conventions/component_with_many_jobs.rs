use linesman_csharp::TypeDef;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "component-with-many-jobs",
    title: "Component with too many jobs",
    category: Category::Design,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A component that reads input, moves a body, plays sound, animates and updates the UI changes
        whenever any of them does, and none of its parts can be reused or tested alone. Unity's
        objects are made to be composed: give each job a component, and let them talk through
        events.

        Scope: A component is reported when it works directly with five or more of these: input,
        physics, audio, animation, UI, saved data, scene loading, web requests, navigation and
        particles.",
    flagged_example: r#"
        Rigidbody body; Animator animator; AudioSource steps; UnityEngine.UI.Text score;
        void Update()
        {
            if (!Input.GetButtonDown("Jump")) return;
            body.AddForce(Vector3.up, ForceMode.Impulse);
            animator.SetTrigger("Jump");
            steps.Play();
            score.text = "Jumped";
        }"#,
    clean_example: r#"
        Rigidbody body;
        public event Action Jumped;
        void Update()
        {
            if (!Input.GetButtonDown("Jump")) return;
            body.AddForce(Vector3.up, ForceMode.Impulse);
            Jumped?.Invoke();
        }"#,
    check: on!(check),
};

const MAX_JOBS: usize = 4;
/// Each job, with the library's types that do it.
const JOBS: [(&str, &[&str]); 10] = [
    ("input", &["Input", "InputAction", "PlayerInput", "Keyboard", "Gamepad", "Mouse"]),
    ("physics", &["Physics", "Physics2D", "Rigidbody", "Rigidbody2D", "CharacterController"]),
    ("audio", &["AudioSource", "AudioMixer"]),
    ("animation", &["Animator", "Animation"]),
    (
        "UI",
        &[
            "Text",
            "Image",
            "Button",
            "Slider",
            "TMP_Text",
            "TextMeshProUGUI",
            "UIDocument",
            "GUILayout",
        ],
    ),
    ("saved data", &["PlayerPrefs", "File"]),
    ("scene loading", &["SceneManager"]),
    ("web requests", &["UnityWebRequest", "HttpClient"]),
    ("navigation", &["NavMeshAgent", "NavMesh"]),
    ("particles", &["ParticleSystem"]),
];

fn check<'a>(cx: &Context<'a>, class: ClassDeclaration<'a>) -> Option<Fault<'a>> {
    let outline = &cx.program().file(class.file()).outline;
    let mentioned = JOBS.iter().filter(|(_, types)| types.iter().any(|it| outline.may_mention(it)));
    let mentioned: Vec<_> = mentioned.collect();
    if mentioned.len() <= MAX_JOBS
        || !cx.program().enclosing_type(class.node)?.derives_from("UnityEngine.MonoBehaviour")
    {
        return None;
    }
    let jobs =
        mentioned.iter().filter_map(|(job, types)| Some((*job, first_use(cx, class.node, types)?)));
    let (names, uses): (Vec<_>, Vec<_>) = jobs.unzip();
    let (last, others) = names.split_last().filter(|_| names.len() > MAX_JOBS)?;
    let message = format!("`{}` handles {} and {last} by itself.", class.name(), others.join(", "));
    let fault = Fault::new(class.identifier, message, "Give each job a component of its own.");
    Some(names.iter().zip(uses).fold(fault, |fault, (job, it)| {
        fault.with_evidence(it, format!("`{}` is for {job}.", it.name()))
    }))
}

fn first_use<'a>(cx: &Context<'a>, class: Node<'a>, types: &[&str]) -> Option<Node<'a>> {
    let names = class.descendants().filter(|it| {
        matches!(it.kind(), Kind::Name | Kind::MemberAccess) && it.role() != Role::Name
    });
    names.filter(|it| types.contains(&it.name()) && it.type_declaration() == Some(class)).find(|&it| {
        matches!(cx.symbol(it), Symbol::Type(ty) if ty.definition().and_then(TypeDef::in_library).is_some())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    const FOUR_JOBS: &str = "Rigidbody a; Animator b; AudioSource c; ParticleSystem d;";

    #[test]
    fn the_fifth_job_is_one_too_many() {
        let found = flagged(
            &RULE,
            &format!("class [|Hero|] : MonoBehaviour {{ {FOUR_JOBS} bool Go => Input.anyKey; }}"),
        );
        assert_eq!(
            found[0].message,
            "`Hero` handles input, physics, audio, animation and particles by itself."
        );
        assert_eq!(found[0].evidence.len(), 5);
    }

    #[test]
    fn other_classes_and_other_things_of_the_same_name_do_not_count() {
        clean(&RULE, &format!("class Parts {{ {FOUR_JOBS} bool Go => Input.anyKey; }}"));
        clean(
            &RULE,
            &format!(
                "class Hero : MonoBehaviour {{ {FOUR_JOBS} string Text; Slider e; }} class Slider {{}}"
            ),
        );
    }
}
