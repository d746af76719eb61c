use crate::call_evidence::how_often;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "allocating-query-every-frame",
    title: "Physics query that allocates on every frame",
    category: Category::Performance,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0028"],
    fix: None,
    explanation: "
        `Physics.RaycastAll`, `OverlapSphere` and their kin return a new array whenever they hit
        something. On every frame that is steady work for the garbage collector. Each has a form
        that fills a buffer which you keep: the `NonAlloc` methods in 3D, and in 2D the overloads
        that take an array or a list.

        A buffer that is too small drops hits, in no set order, and only as many of its items are
        valid as the query returns.

        Scope: So there is no automatic fix.",
    flagged_example: "
        void FixedUpdate()
        {
            foreach (var near in Physics.OverlapSphere(transform.position, 2)) near.enabled = false;
        }",
    clean_example: "
        readonly Collider[] near = new Collider[32];
        void FixedUpdate()
        {
            int count = Physics.OverlapSphereNonAlloc(transform.position, 2, near);
            for (int i = 0; i < count; i++) near[i].enabled = false;
        }",
    check: on!(check),
};

fn check<'a>(
    cx: &Context<'a>,
    Invocation { node: query, .. }: Invocation<'a>,
) -> Option<Fault<'a>> {
    let name = query.name();
    if !name.ends_with("All") && !name.starts_with("Overlap") {
        return None;
    }
    let call = cx.call(query)?;
    let physics =
        call.owner().filter(|it| it.is("UnityEngine.Physics") || it.is("UnityEngine.Physics2D"))?;
    if !call.methods().all(|it| it.ty().as_array().is_some()) {
        return None;
    }
    let chain = cx.per_frame(query)?;
    let stem = name.trim_end_matches("All");
    let is_current =
        |it| cx.project.member_facts(it).is_some_and(|it| !it.is_obsolete_in(cx.project.version()));
    let suggestion = if physics.members_named(&format!("{stem}NonAlloc")).any(is_current) {
        format!(
            "Use `{stem}NonAlloc` with a buffer that you keep, and read only as many hits as it returns."
        )
    } else {
        format!("Use the overload of `{stem}` that fills a list, and keep the list.")
    };
    let message = format!(
        "`{}.{name}` returns its hits in a new array {}.",
        physics.name(),
        how_often(&chain)
    );
    Some(Fault::new(query, message, suggestion).with_cost_chain(&chain))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_advice_follows_the_dimension_and_the_version() {
        let advice = |version: &str, query: &str| {
            let settings =
                format!("//- ProjectSettings/ProjectVersion.txt\nm_EditorVersion: {version}");
            let case =
                format!("{settings}\n//- Assets/A.cs\nvoid Update() {{ print([|{query}|]); }}");
            flagged(&RULE, &case).remove(0).suggestion
        };
        let flat = "Physics2D.OverlapCircleAll(Vector2.up, 1)";
        assert!(
            advice("6000.3.0f1", "Physics.RaycastAll(new Ray())").contains("`RaycastNonAlloc`")
        );
        assert!(advice("2021.3.0f1", flat).contains("`OverlapCircleNonAlloc`"));
        assert!(advice("6000.3.0f1", flat).contains("`OverlapCircle` that fills a list"));
    }

    #[test]
    fn rare_queries_and_those_without_an_array_are_left_alone() {
        clean(&RULE, "void Start() { Physics.OverlapSphere(Vector3.up, 1); }");
        clean(
            &RULE,
            "void Update() { if (Input.GetMouseButtonDown(0)) Physics.RaycastAll(new Ray()); }",
        );
        clean(&RULE, "void Update() { print(Physics2D.OverlapCircle(Vector2.up, 1)); }");
    }
}
