use linesman_csharp::TypeDef;
use linesman_unity::Project;
use linesman_unity::assets::Object;

use super::history::{add_attribute, old_type};
use crate::prelude::*;
use crate::stored_evidence::MAX_EVIDENCE;

const MOVED_FROM: &str = "UnityEngine.Scripting.APIUpdating.MovedFromAttribute";

pub(super) static RULE: Rule = Rule {
    id: "lost-serialized-reference",
    title: "Class held by [SerializeReference] is renamed or moved",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        A `[SerializeReference]` field stores the name, namespace and assembly of its object's
        class. If any of the three changes, Unity cannot find the class and the field loads as
        null.

        Name the old ones in `[MovedFrom]`.

        Scope: This rule runs only when a change is reviewed, and only if an asset still has the old
        name.",
    flagged_example: "
        //- Assets/Heal.cs
        [Serializable] class Heal { public int amount; }
        //- Assets/Item.cs
        class Item : ScriptableObject { [SerializeReference] object effect; }
        //- Assets/Potion.asset
        Item:
          references:
            version: 2
            RefIds:
            - rid: 1
              type: {class: Heal, ns: , asm: Assembly-CSharp}
        //= after the change
        //- Assets/Heal.cs
        [Serializable] class Cure { public int amount; }",
    clean_example: r#"
        [UnityEngine.Scripting.APIUpdating.MovedFrom(false, sourceClassName: "Heal")]
        [Serializable] class Cure { public int amount; }"#,
    check: Check::OfChange(&Check::Nodes(&[Kind::Class], check)),
};

/// The parameters of `[MovedFrom]`, in the order of [`identity`].
const PARAMETERS: [&str; 3] = ["sourceNamespace", "sourceAssembly", "sourceClassName"];

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let before = cx.before?;
    let class = cx.program().enclosing_type(node)?;
    let is_first_part = class.declarations().next() == Some(node);
    if !is_first_part || class.is_generic() || class.derives_from("UnityEngine.Object") {
        return None;
    }
    let old_class = old_type(cx, class)?;
    let (old, new) = (identity(before.project, old_class)?, identity(cx.project, class)?);
    let changed = Vec::from_iter((0..old.len()).filter(|&part| old[part] != new[part]));
    changed.first()?;
    let mut namesakes = cx.program().source_types().filter(|it| it.name() == old_class.name());
    let mut attributes = class.declarations().flat_map(Node::attributes);
    let moved_from = attributes.find(|&it| cx.project.is_attribute(it, MOVED_FROM));
    if namesakes.any(|it| identity(cx.project, it).as_ref() == Some(&old))
        || moved_from.is_some_and(|it| changed.iter().all(|&part| may_name(cx, it, &old[part])))
    {
        return None;
    }

    let holders = holders(cx, old_class, &old[1]);
    let example = holders.first()?.0.path();
    let assets = count_assets(holders.iter().map(|(object, _)| object.asset()));
    let message = format!(
        "`{}` of {} is stored by that name in {assets}, and will load as null; {example} holds one.",
        old_class.full_name(),
        old[1]
    );
    let arguments =
        changed.iter().map(|&part| format!(", {}: \"{}\"", PARAMETERS[part], old[part]));
    let arguments = format!("false{}", String::from_iter(arguments));
    let suggestion = format!("Mark the class `[MovedFrom({arguments})]`, or update those assets.");
    let fix = moved_from
        .is_none()
        .then(|| add_attribute(cx, node, MOVED_FROM, &[arguments], Safety::Review));
    let fault = Fault::new(node.name_node()?, message, suggestion).with_fix(fix);
    Some(holders.into_iter().take(MAX_EVIDENCE).fold(fault, |fault, (object, line)| {
        fault.with_file_evidence(
            object.asset().path(),
            line,
            format!("{} holds one", object.path()),
        )
    }))
}

/// The namespace, assembly and name that assets store.
fn identity(project: &Project, class: TypeDef<'_>) -> Option<[String; 3]> {
    let (namespace, assembly) = (class.namespace(), project.assembly_of(class.files().next()?));
    let name = class.full_name().strip_prefix(namespace)?.trim_start_matches('.');
    Some([namespace.into(), assembly.name.clone(), name.replace('.', "/")])
}

fn may_name<'a>(cx: &Context<'a>, attribute: Node<'a>, name: &str) -> bool {
    let mut values = attribute.children_of(Kind::Argument).filter_map(Node::value);
    values.any(|value| cx.constant(value).is_none_or(|it| it.as_str() == Some(name)))
}

/// The objects that store an instance of an old class, each with the line that names it.
fn holders<'a>(cx: &Context<'a>, class: TypeDef<'_>, assembly: &str) -> Vec<(Object<'a>, u32)> {
    let may_hold = |asset: &Asset<'_>| {
        asset.head().is_ok_and(|it| it.may_name("references") || !it.prefabs.is_empty())
            && asset.text().is_ok_and(|text| text.contains(class.name()))
    };
    // Without such a field there is no need to load any asset.
    let is_in_use = cx.program().files_mentioning("SerializeReference").next().is_some();
    let assets = cx.assets().with_objects().take_while(|_| is_in_use).filter(may_hold);
    let held = assets
        .flat_map(Asset::objects)
        .flat_map(|object| object.managed_references().into_iter().map(move |held| (object, held)));
    held.filter(|(_, it)| {
        it.assembly == assembly && it.class.replace('/', ".") == class.full_name()
    })
    .map(|(object, held)| (object, held.line))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::unindent;
    use crate::testing::*;

    fn changed_to(files: &str) -> String {
        let example = unindent(RULE.flagged_example);
        format!(
            "{}//- Assets/Heal.cs\n{files}",
            example.rsplit_once("//- Assets/Heal.cs").unwrap().0
        )
    }

    #[test]
    fn a_new_name_or_namespace_is_fixed() {
        let renamed = changed_to("class [|Cure|] { public int amount; }");
        assert_eq!(
            flagged(&RULE, &renamed)[0].message,
            "`Heal` of Assembly-CSharp is stored by that name in 1 asset, and will load as null; Potion holds one."
        );
        let marked = r#"namespace Magic { [UnityEngine.Scripting.APIUpdating.MovedFrom(false, sourceNamespace: "")] class Heal {} }"#;
        let moved = changed_to("namespace Magic { class [|Heal|] {} }");
        fixed(&RULE, Safety::Review, &moved, &changed_to(marked));
    }

    #[test]
    fn a_new_assembly_counts() {
        flagged(
            &RULE,
            &changed_to("class [|Heal|] {}\n//- Assets/Game.asmdef\n{\"name\": \"Game\"}"),
        );
    }

    #[test]
    fn a_kept_deleted_or_migrated_class_is_clean() {
        clean(&RULE, &changed_to("class Heal {} class Cure { public int amount; }"));
        clean(&RULE, &changed_to("class Burn { public float seconds; }"));
        clean(
            &RULE,
            &changed_to("class Cure { public int amount; }\n//- Assets/Potion.asset\nItem:"),
        );
    }
}
