use linesman_csharp::{Member, TypeDef};
use rustc_hash::FxHashSet;

use super::holders::{embedded, holder};
use crate::prelude::*;

const SERIALIZABLE: &str = "System.SerializableAttribute";

pub(super) static RULE: Rule = Rule {
    id: "self-containing-serialized-class",
    title: "Serialized class contains itself",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &["UAC1005", "UAC1007"],
    fix: None,
    explanation: "
        Unity stores a `[Serializable]` class by value and has no null for it. One that contains
        itself is unrolled to the serializer's depth limit, with a warning and a large asset. Data
        below the limit is lost, and shared nodes come back as copies. Mark the field
        `[SerializeReference]`, or store the nodes in a flat list.

        Scope: It is reported only when a component or asset stores the class, since
        `[Serializable]` also serves other serializers.",
    flagged_example: "
        [Serializable] class Line { public List<Line> replies; }
        class Dialogue : ScriptableObject { public Line first; }",
    clean_example: "
        [Serializable] class Line { [SerializeReference] public List<Line> replies; }
        class Dialogue : ScriptableObject { public Line first; }",
    check: on!(check),
};

fn check<'a>(cx: &Context<'a>, declaration: ClassDeclaration<'a>) -> Option<Fault<'a>> {
    declaration.attributes().find(|&it| cx.project.is_attribute(it, SERIALIZABLE))?;
    let class = cx.program().enclosing_type(declaration.node)?;
    let inside = contents(cx, class);
    let closing = inside.iter().find(|(_, content)| *content == class)?.0;
    // Every class of a cycle sees it. The one declared first reports it.
    let in_cycle = |other| contents(cx, other).iter().any(|(_, content)| *content == class);
    if inside.iter().any(|&(_, other)| other.id() < class.id() && in_cycle(other)) {
        return None;
    }
    let (field, _) = embedded(cx, class).find(|&(_, it)| it == class || in_cycle(it))?;
    let holder = holder(cx, class)?;
    let node = field.declaration().filter(|it| it.file() == declaration.file())?.name_node()?;
    let message = format!(
        "`{}` contains itself through `{}`, so Unity unrolls it to its depth limit and drops \
         the rest.",
        class.name(),
        field.name()
    );
    let suggestion =
        "Mark the field `[SerializeReference]`, or `[NonSerialized]` if it need not be saved.";
    let mut fault = Fault::new(node, message, suggestion);
    if closing != field {
        fault = fault.with_evidence(closing.declaration()?, format!("`{closing}` leads back."));
    }
    Some(fault.with_evidence(holder.declaration()?, format!("Unity stores it in `{holder}`.")))
}

/// Each type that is stored inside this one at any depth, with a field that holds it.
fn contents<'a>(cx: &Context<'a>, outermost: TypeDef<'a>) -> Vec<(Member<'a>, TypeDef<'a>)> {
    let mut found: Vec<(Member<'a>, TypeDef<'a>)> = Vec::new();
    let (mut pending, mut seen) = (vec![outermost], FxHashSet::default());
    while let Some(owner) = pending.pop() {
        for (field, content) in embedded(cx, owner) {
            if seen.insert(content.id()) {
                found.push((field, content));
                pending.push(content);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn stored(types: &str) -> String {
        format!("{types} class Tree : MonoBehaviour {{ [SerializeField] Node[] roots; }}")
    }

    #[test]
    fn a_class_gets_one_finding_with_the_field_that_stores_it() {
        let found =
            flagged(&RULE, &stored("[Serializable] class Node { public Node [|left|], right; }"));
        assert_eq!(found[0].evidence[0].note, "Unity stores it in `Tree.roots`.");
    }

    #[test]
    fn a_longer_cycle_is_one_finding() {
        let types = "[Serializable] class Edge { public int cost; public Node [|to|]; }
            [Serializable] class Node { public List<Edge> edges; }";
        assert_eq!(flagged(&RULE, &stored(types))[0].evidence[0].note, "`Node.edges` leads back.");
    }

    #[test]
    fn a_link_that_is_not_stored_by_value_is_clean() {
        for field in [
            "Node parent;",
            "[NonSerialized] public Node parent;",
            "[SerializeReference] public Node parent;",
            "public Node Parent { get; set; }",
            "public static Node root;",
            "public Tree tree;",
        ] {
            clean(&RULE, &stored(&format!("[Serializable] class Node {{ {field} }}")));
        }
        clean(&RULE, &stored("[Serializable] class Node : MonoBehaviour { public Node next; }"));
    }

    #[test]
    fn a_class_that_unity_never_stores_is_clean() {
        let node = "[Serializable] class Node { public Node next; }";
        clean(&RULE, &format!("{node} class Saver : MonoBehaviour {{ Node loaded; }}"));
    }
}
