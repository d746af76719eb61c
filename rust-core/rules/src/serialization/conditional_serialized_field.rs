use linesman_unity::builds::{EDITOR, OTHER_PLAYER, PLAYERS, RELEASE_PLAYERS};

use super::holders::is_left_to_unity;
use crate::prelude::*;
use crate::stored_evidence::MAX_EVIDENCE;

pub(super) static RULE: Rule = Rule {
    id: "conditional-serialized-field",
    title: "Serialized field exists in some builds only",
    category: Category::Correctness,
    severity: Severity::Minor,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A serialized field under an `#if` gives the class one layout in the Editor and another in a
        player. Depending on the version and on how the data is built, Unity then reports a
        different serialization layout and fails to load the object. Under a platform's symbol, the
        value is also lost when the asset is saved with another platform active.

        Declare the field for every build and guard only its uses, or mark it `[NonSerialized]`.

        Scope: A class gets one finding. A field whose type only the Editor has is left alone.",
    flagged_example: "
        public float speed;
        #if UNITY_EDITOR
        public Color gizmo;
        #endif",
    clean_example: "
        public float speed;
        public Color gizmo;",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, declaration: TypeDeclaration<'a>) -> Option<Fault<'a>> {
    if !declaration.script().has_conditions_in(declaration.span()) {
        return None;
    }
    let class = cx.program().enclosing_type(declaration.node)?;
    let builds = class.builds() - OTHER_PLAYER;
    if !builds.intersects(RELEASE_PLAYERS)
        || !builds.intersects(EDITOR)
        || cx.project.is_test(declaration.file())
    {
        return None;
    }
    let fields = class.members().filter(|field| {
        let ty = field.ty();
        let content = linesman_unity::stored_element(&ty).unwrap_or(ty).definition();
        let namesakes =
            || class.members_named(field.name()).fold(field.builds(), |all, it| all | it.builds());
        !field.builds().contains(builds)
            && !namesakes().contains(builds)
            && content.is_some_and(|it| cx.project.type_builds(it).contains(builds))
            && cx.project.is_serialized(*field) == Some(true)
    });
    let mut fields = fields.filter_map(|it| it.declaration());
    let first =
        fields.next().filter(|&it| declaration.contains(it) && is_left_to_unity(cx, class))?;
    let place = if first.builds().intersects(PLAYERS) { "some builds" } else { "the Editor" };
    let message = format!(
        "`{}` is serialized in {place} only, so `{}` has two layouts.",
        first.name(),
        class.name()
    );
    let fault = Fault::new(
        first.name_node()?,
        message,
        "Declare it for every build, or mark it `[NonSerialized]`.",
    );
    Some(
        fields
            .take(MAX_EVIDENCE)
            .fold(fault, |fault, it| fault.with_evidence(it, "This one is conditional too.")),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn under(condition: &str, fields: &str) -> String {
        format!("int own;\n#if {condition}\n{fields}\n#endif")
    }

    #[test]
    fn a_class_gets_one_finding() {
        let found =
            flagged(&RULE, &under("UNITY_ANDROID", "[SerializeField] int [|a|]; public int b;"));
        assert_eq!(found[0].evidence.len(), 1);
    }

    #[test]
    fn fields_that_cannot_differ_are_left_alone() {
        clean(
            &RULE,
            &under(
                "UNITY_EDITOR",
                "[NonSerialized] public int a; int b; public UnityEditor.SceneAsset c;",
            ),
        );
        clean(&RULE, &under("UNITY_2019_1_OR_NEWER", "public int a;"));
        clean(&RULE, &under("UNITY_EDITOR", "public int a = 1;\n#else\npublic int a = 2;"));
    }
}
