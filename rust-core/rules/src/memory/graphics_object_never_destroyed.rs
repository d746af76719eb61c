use linesman_analysis::{Destruction, Lifetime, is_singleton};

use super::leak::{Leak, is_new, keeper, may_run_once, repetition};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "graphics-object-never-destroyed",
    title: "Texture, material or mesh is never destroyed",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        The garbage collector does not free a texture, material, mesh or sprite that a script makes, and
        neither does destroying the GameObject that shows it. It stays until `Destroy` is called on it,
        or until unused assets are unloaded, as on a change of scene. Reading a renderer's `material`
        makes such a copy too.

        Scope: The finding is major when one is made on every frame, or when code that runs more than
        once makes a texture or mesh for one call and drops it. It is minor when they pile up more
        slowly, and only a method's first is shown. One that is made once, for an object that lasts
        as long as its scene, is not reported.",
    flagged_example: "
        Material glow;
        void Awake() { glow = new Material(Shader.Find(\"Standard\")); }
        void OnTriggerEnter(Collider other) { Destroy(gameObject); }",
    clean_example: "
        Material glow;
        void Awake() { glow = new Material(Shader.Find(\"Standard\")); }
        void OnTriggerEnter(Collider other) { Destroy(gameObject); }
        void OnDestroy() { Destroy(glow); }",
    check: on!(check_creation, check_copy),
};

const KINDS: &[&str] =
    &["UnityEngine.Texture", "UnityEngine.Material", "UnityEngine.Mesh", "UnityEngine.Sprite"];

const MAKERS: &[&str] = &[
    "UnityEngine.Object.Instantiate",
    "UnityEngine.Sprite.Create",
    "UnityEngine.ScreenCapture.CaptureScreenshotAsTexture",
    "UnityEngine.Networking.DownloadHandlerTexture.GetContent",
];

const MATERIAL: &str = "UnityEngine.Renderer.material";

const SUGGESTION: &str = "Call `Destroy` on it when it is replaced or no longer needed.";

fn check_creation<'a>(
    cx: &Context<'a>,
    CallSite { node: made }: CallSite<'a>,
) -> Option<Fault<'a>> {
    let (fault, is_serious) = leak_at(cx, made)?;
    if is_serious {
        return Some(fault);
    }
    // A method that loads fifty textures has one fault, not fifty.
    let mut earlier =
        made.member_declaration()?.views::<CallSite>().take_while(|it| it.node != made);
    let is_first = !earlier.any(|it| leak_at(cx, it.node).is_some());
    is_first.then(|| fault.with_fix(destroy_in_teardown(cx, made)).lowered_to(Severity::Minor))
}

fn leak_at<'a>(cx: &Context<'a>, made: Node<'a>) -> Option<(Fault<'a>, bool)> {
    if !makes_object(cx, made) || cx.project.is_test(made.file()) || wraps_new_texture(cx, made) {
        return None;
    }
    let (ownership, ty) = (cx.ownership(made), cx.type_of(made));
    let leak = Leak::of(cx, made, &ownership)?;
    let fault = leak.fault(made, &ty.to_string(), "destroys", SUGGESTION);
    if let Some(chain) = cx.every_frame(made) {
        return Some((fault.with_chain(&chain), true));
    }
    if !matches!(leak, Leak::Never) {
        return Some((fault, false));
    }
    let field = keeper(cx, &ownership);
    let is_scratch = field.is_none() && !ownership.is_lent;
    // The Editor may make an asset of what it is given.
    if !cx.is_game_code(made) && !is_scratch && field.is_none() {
        return None;
    }
    let is_on_demand = cx.guards(made).into_iter().any(|guard| {
        may_run_once(cx, guard)
            && field.is_some_and(|it| cx.names_in(guard.condition, it.name()).next().is_some())
    });
    match repetition(cx, made).filter(|_| !is_on_demand) {
        Some(path) => {
            let is_large = !ty.is("UnityEngine.Material") && !ty.is("UnityEngine.Sprite");
            let fault =
                fault.with_evidence(path.origin(), "This runs more than once.").with_calls(&path);
            Some((fault, is_scratch && is_large && cx.is_game_code(made)))
        }
        None if is_scratch => Some((fault, false)),
        None if field.is_some_and(|it| it.is_static()) => None,
        None => Some((with_owners_end(cx, made, fault)?, false)),
    }
}

/// A read of `renderer.material` that a field keeps, or else a class's first.
fn check_copy<'a>(
    cx: &Context<'a>,
    MemberAccess { node: read, .. }: MemberAccess<'a>,
) -> Option<Fault<'a>> {
    let class = cx.refers_to(read, MATERIAL).then(|| read.type_declaration())??;
    let is_kept = read.assigned_to().is_some_and(|it| cx.storage(it).is_some());
    let is_first = read.role() == Role::Target
        && cx.names_in(class, "material").find(|&it| cx.refers_to(it, MATERIAL)) == Some(read);
    let is_of_material = |it: Destruction<'a>| {
        cx.type_of(it.object).is("UnityEngine.Material")
            && !(is_kept && cx.storage(it.object).is_some())
    };
    if !is_kept && !is_first
        || class.descendants().filter_map(|it| cx.destruction(it)).any(is_of_material)
        || cx.project.is_test(read.file())
        || !cx.ownership(read).is_lost()
    {
        return None;
    }
    let fault =
        with_owners_end(cx, read, Leak::Never.fault(read, "Material", "destroys", SUGGESTION))?;
    Some(fault.with_fix(destroy_in_teardown(cx, read)).lowered_to(Severity::Minor))
}

/// What is made once for each component piles up only if those come and go within a scene, since a
/// change of scene frees it. None if nothing shows that they do.
fn with_owners_end<'a>(cx: &Context<'a>, made: Node<'a>, fault: Fault<'a>) -> Option<Fault<'a>> {
    let (class, declaration) =
        (cx.component_around(made).filter(|&it| !is_singleton(it))?, made.type_declaration()?);
    if class.self_and_base_classes().any(|it| it.name() == "NetworkBehaviour") {
        return Some(
            fault.with_evidence(declaration, "The network spawns and destroys these objects."),
        );
    }
    let lifetime = cx.lifetime(class);
    matches!(lifetime, Lifetime::Destroyed(_)).then(|| fault.with_lifetime(lifetime))
}

fn makes_object<'a>(cx: &Context<'a>, made: Node<'a>) -> bool {
    let is_maker =
        |it: Node<'a>| it.is(Kind::New) || MAKERS.iter().any(|name| cx.refers_to(it, name));
    // A variable's type is quicker to tell than a call's.
    let typed = Some(made).filter(|&it| is_maker(it)).or(made.assigned_to());
    typed.is_some_and(|typed| KINDS.iter().any(|it| cx.type_of(typed).derives_from(it)))
        && is_new(cx, made, is_maker)
}

/// A sprite around a texture that leaks with it is the same fault.
fn wraps_new_texture<'a>(cx: &Context<'a>, made: Node<'a>) -> bool {
    let texture = made.argument(0).filter(|_| cx.refers_to(made, "UnityEngine.Sprite.Create"));
    texture.and_then(|it| cx.sole_origin(it)).is_some_and(|it| {
        it.function() == made.function() && makes_object(cx, it) && cx.ownership(it).is_lost()
    })
}

fn destroy_in_teardown<'a>(cx: &Context<'a>, made: Node<'a>) -> Option<Patch> {
    let target = made.assigned_to()?;
    let field = cx.storage(target).filter(|it| !it.is_static() && it.is_private())?;
    cx.message_of(made.function()?).filter(|it| matches!(it.name.as_str(), "Awake" | "Start"))?;
    // Any other value of the field may be an asset.
    let is_sole = cx.sole_origin(target) == Some(made);
    if cx.component_around(made) != Some(field.owner()) || !is_sole {
        return None;
    }
    Patch::new(Safety::Review, "Destroy it in OnDestroy").add_to_message(
        cx,
        made,
        "OnDestroy",
        &format!("Destroy({});", field.name()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn case(code: &str) -> String {
        format!(
            "class Subject : MonoBehaviour {{ public UnityEngine.UI.RawImage view; public Renderer body; Texture2D kept; {code} }}"
        )
    }

    #[test]
    fn each_way_of_losing_it_is_found() {
        for code in [
            "byte[] M() { var shot = [|new Texture2D(8, 8)|]; shot.Apply(); return shot.EncodeToPNG(); }",
            "void Update() { body.material = [|new Material(body.sharedMaterial)|]; }",
            "Material own; void Awake() { own = [|body.material|]; } void OnMouseDown() => Destroy(gameObject);",
            "void OnMouseDown() { view.texture = [|Load()|]; } Texture2D Load() { var it = new Texture2D(8, 8); it.Apply(); return it; }",
            "void OnValidate() { kept = [|new Texture2D(8, 8)|]; } void OnDestroy() { Destroy(kept); }",
            "void OnEnable() { kept = [|new Texture2D(8, 8)|]; } void OnDestroy() { Destroy(kept); }",
            "void M(bool skip) { var it = [|new Mesh()|]; if (skip) return; Destroy(it); }",
        ] {
            flagged(&RULE, &case(code));
        }
    }

    #[test]
    fn what_is_destroyed_or_handed_on_is_clean() {
        for code in [
            "void OnMouseDown() { Destroy(view.texture); view.texture = new Texture2D(8, 8); }",
            "void OnValidate() { if (kept) Destroy(kept); kept = new Texture2D(8, 8); }",
            "void Update() { if (kept == null) kept = new Texture2D(8, 8); } void OnDestroy() { Destroy(kept); }",
            "void Awake() { kept = new Texture2D(8, 8); }",
            "void M(List<Mesh> all) { all.Add(new Mesh()); }",
            "void M() { UnityEditor.AssetDatabase.CreateAsset(new Mesh(), name); }",
            "Material own; void Awake() { own = body.material; } void OnDestroy() { Destroy(body.material); }",
            "void OnMouseDown() { view.texture = Get(); } Texture2D Get() { if (kept) return kept; return new Texture2D(8, 8); }",
            "static void Make(ref Mesh it) { if (it == null) it = new Mesh(); }",
            "void OnEnable() { kept = new Texture2D(8, 8); } void OnDisable() { Destroy(kept); }",
            "static Mesh quad; void M() { if (!quad) quad = new Mesh(); }",
            "void Update() { body.material.color = Color.red; }",
            "void OnMouseDown() { view.texture = Cached(); } Texture2D Cached() { return UnknownCache.Get(); }",
        ] {
            clean(&RULE, &case(code));
        }
    }

    #[test]
    fn an_object_that_comes_and_goes_leaves_its_copy_of_the_material() {
        let tint = "void Start() { [|GetComponent<Renderer>().material|].color = Color.red; }";
        flagged(&RULE, &format!("{tint} void OnMouseDown() => Destroy(gameObject);"));
        clean(&RULE, tint);
    }

    #[test]
    fn neither_a_getter_nor_another_methods_care_frees_a_replaced_texture() {
        let code = "Texture2D label; public Texture2D Label => label;
            void OnMouseDown() { label = [|new Texture2D(8, 8)|]; }";
        flagged(&RULE, code);
        flagged(
            &RULE,
            &format!("{code} void OnMouseUp() {{ Destroy(label); label = new Texture2D(4, 4); }}"),
        );
        clean(&RULE, &format!("{code} void OnMouseUp() {{ Destroy(Label); }}"));
    }

    #[test]
    fn branches_that_fill_one_field_are_one_finding() {
        flagged(
            &RULE,
            "Mesh shape; void OnMouseDown() { if (enabled) shape = [|new Mesh()|]; else shape = new Mesh(); }",
        );
    }
}
