use linesman_csharp::Modifiers;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "default-drawer-gui-called",
    title: "Property drawer calls the placeholder `OnGUI`",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0027"],
    fix: Some(Safety::Review),
    explanation: "
        `PropertyDrawer.OnGUI` does not draw the property. It draws the words \"No GUI Implemented\",
        over whatever the drawer has drawn itself. To get the usual field, call
        `EditorGUI.PropertyField`.",
    flagged_example: "
        class RangeDrawer : UnityEditor.PropertyDrawer
        {
            public override void OnGUI(Rect area, UnityEditor.SerializedProperty value, GUIContent label)
            {
                base.OnGUI(area, value, label);
            }
        }",
    clean_example: "
        class RangeDrawer : UnityEditor.PropertyDrawer
        {
            public override void OnGUI(Rect area, UnityEditor.SerializedProperty value, GUIContent label)
            {
                UnityEditor.EditorGUI.PropertyField(area, value, label, true);
            }
        }",
    check: on!(check),
};

const PLACEHOLDER: &str = "UnityEditor.PropertyDrawer.OnGUI";

fn check<'a>(cx: &Context<'a>, call: Invocation<'a>) -> Option<Fault<'a>> {
    if !cx.refers_to(call.node, PLACEHOLDER) {
        return None;
    }
    // The engine's own drawers override it, although the table lists none of their members.
    let drawer = cx.program().enclosing_type(call.node)?;
    let mut bases = drawer.self_and_base_classes();
    bases.find(|it| it.assembly().is_none()).filter(|it| it.is("UnityEditor.PropertyDrawer"))?;
    // Any other call goes to the override of the drawer that it is made on.
    let is_placeholder = match call.receiver().map(Node::kind) {
        Some(Kind::Base) => true,
        None | Some(Kind::This) => {
            drawer.subtypes().next().is_none() && !drawer.modifiers().contains(Modifiers::ABSTRACT)
        }
        Some(_) => false,
    };
    let message = "This `OnGUI` draws only the words \"No GUI Implemented\".";
    let suggestion = "Remove the call, or draw the usual field with `EditorGUI.PropertyField`.";
    let statement = call.parent_view::<ExpressionStatement>().filter(|it| it.role() == Role::Item);
    let removal = statement.map(|it| Patch::new(Safety::Review, "Remove the call").delete(it.node));
    is_placeholder.then(|| Fault::new(call, message, suggestion).with_fix(removal))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn drawers(code: &str) -> String {
        let head = "public override void OnGUI(Rect a, SerializedProperty b, GUIContent c)";
        format!("using UnityEditor; using UnityEngine;\n{}", code.replace("HEAD", head))
    }

    #[test]
    fn a_call_that_reaches_the_placeholder_is_found() {
        fixed(
            &RULE,
            Safety::Review,
            &drawers("class A : PropertyDrawer { HEAD { [|base.OnGUI(a, b, c)|]; } }"),
            &drawers("class A : PropertyDrawer { HEAD { } }"),
        );
        flagged(
            &RULE,
            &drawers("class A : PropertyDrawer { void M() => [|OnGUI(default, null, null)|]; }"),
        );
    }

    #[test]
    fn a_call_that_reaches_an_override_is_left_alone() {
        clean(
            &RULE,
            &drawers(
                "class A : PropertyDrawer { HEAD {} } class B : A { HEAD { base.OnGUI(a, b, c); } }",
            ),
        );
        clean(
            &RULE,
            &drawers(
                "class A : PropertyDrawer { PropertyDrawer inner; HEAD { inner.OnGUI(a, b, c); } }",
            ),
        );
        clean(
            &RULE,
            &drawers(
                "abstract class A : PropertyDrawer { void M() => OnGUI(default, null, null); }",
            ),
        );
    }

    #[test]
    fn a_drawer_of_the_engines_draws_for_real() {
        let drawer = RULE
            .flagged_example
            .replace("UnityEditor.PropertyDrawer", "UnityEditorInternal.UnityEventDrawer");
        clean(&RULE, &drawer);
    }
}
