use std::collections::VecDeque;

use linesman_csharp::Builds;
use rustc_hash::FxHashSet;

use super::assemblies::Defined;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "assembly-reference-cycle",
    title: "Assemblies that refer to each other",
    category: Category::Correctness,
    severity: Severity::Blocker,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        An assembly is compiled after those that it refers to. When the references lead back to it,
        no order works, and Unity compiles nothing.

        Move what both need into a third assembly, or let one of them declare an interface for the
        other to implement.

        Scope: Assemblies that are never in one build together are not reported.",
    flagged_example: r#"
        //- Assets/Combat/Combat.asmdef
        { "name": "Combat", "references": ["Menus"] }
        //- Assets/Combat/Sword.cs
        class Sword {}
        //- Assets/Menus/Menus.asmdef
        { "name": "Menus", "references": ["Combat"] }
        //- Assets/Menus/Inventory.cs
        class Inventory {}"#,
    clean_example: r#"
        //- Assets/Combat/Combat.asmdef
        { "name": "Combat" }
        //- Assets/Menus/Menus.asmdef
        { "name": "Menus", "references": ["Combat"] }"#,
    check: Check::Assets(check),
};

/// An assembly, and its reference to the next as it is written.
type Step<'a> = (Defined<'a>, &'a str);

fn check<'a>(cx: &Context<'a>, asset: Asset<'a>) -> Vec<AssetFault<'a>> {
    let cycle = Defined::by(cx.project, asset).and_then(|it| shortest_cycle(cx, it));
    let Some(cycle) = cycle else { return vec![] };
    let mut names = Vec::from_iter(cycle.iter().map(|(it, _)| it.assembly.name.as_str()));
    let route = format!("{} -> {}", names.join(" -> "), names[0]);
    let message = format!("The references {route} form a cycle, so Unity compiles nothing.");
    let suggestion = "Remove one of them, and move what both sides need to another assembly.";
    let line = |(from, written): Step<'_>| from.line_of(&["references", written]);
    let fault = AssetFault::on_line(asset, line(cycle[0]), message, suggestion);
    let fault = cycle[1..].iter().fold(fault, |fault, &step| {
        fault.with_file_evidence(step.0.file.path(), line(step), "The cycle goes on here.")
    });
    names.sort_unstable();
    vec![fault.caused_by(&names.join(" "))]
}

fn shortest_cycle<'a>(cx: &Context<'a>, start: Defined<'a>) -> Option<Vec<Step<'a>>> {
    let program = cx.program();
    let with_scripts = FxHashSet::from_iter(program.files().map(|it| program.file(it).assembly));
    let mut pending = VecDeque::from([(start, Vec::new(), Builds::ALL)]);
    let mut seen = FxHashSet::default();
    while let Some((from, steps, builds)) = pending.pop_front() {
        let builds = builds & from.assembly.defines.builds;
        let is_compiled = from.assembly.is_certain && with_scripts.contains(&from.id);
        if !is_compiled || builds.is_empty() || !seen.insert(from.id) {
            continue;
        }
        for (written, target) in &from.assembly.listed_references {
            let Some(to) = target.and_then(|it| Defined::with_id(cx.project, it)) else { continue };
            let steps = [&steps[..], &[(from, written.as_str())]].concat();
            if to.id == start.id {
                return Some(steps);
            }
            pending.push_back((to, steps, builds));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn assembly(name: &str, definition: &str) -> String {
        format!(
            "//- Assets/{name}/{name}.asmdef\n{definition}\n//- Assets/{name}/{name}.cs\nclass {name} {{}}\n"
        )
    }

    #[test]
    fn a_cycle_is_one_finding_with_its_route() {
        let case = assembly("A", r#"[|{ "references": ["Absent", "B"] }|]"#)
            + &assembly("B", r#"{ "references": ["C"] }"#)
            + &assembly("C", r#"{ "references": ["A"] }"#)
            + &assembly("D", r#"{ "references": ["A"] }"#);
        assert!(flagged(&RULE, &case)[0].message.contains("A -> B -> C -> A"));
    }

    #[test]
    fn assemblies_that_are_not_compiled_together_are_fine() {
        let first = assembly("A", r#"{ "references": ["B"], "includePlatforms": ["Android"] }"#);
        for second in [
            assembly("B", r#"{ "references": ["A"], "includePlatforms": ["iOS"] }"#),
            assembly("B", r#"{ "references": ["A"], "defineConstraints": ["UNSET"] }"#),
            "//- Assets/B/B.asmdef\n{ \"references\": [\"A\"] }".into(),
        ] {
            clean(&RULE, &format!("{first}{second}"));
        }
    }
}
