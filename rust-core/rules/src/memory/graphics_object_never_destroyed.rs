use super::leak::{Leak, is_made_on_demand, is_repeated, keeper};
use super::ownership::{Resource, destination};
use crate::objects::{
    Destruction, component_around, is_game_code, is_kept_across_scenes, is_own_object, is_singleton,
};
use crate::prelude::*;
use crate::route::{callee, code_of, message_of};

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

        The finding is major when one is made on every frame, or when a texture or mesh is made for one
        call and dropped. Otherwise it is minor.",
    flagged_example: "
        Material glow;
        void Awake() { glow = new Material(Shader.Find(\"Standard\")); }",
    clean_example: "
        Material glow;
        void Awake() { glow = new Material(Shader.Find(\"Standard\")); }
        void OnDestroy() { Destroy(glow); }",
    check: Check::Nodes(&[Kind::New, Kind::Invocation, Kind::MemberAccess], check),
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

/// A method that returns what another makes is followed this far.
const MAX_FACTORIES: usize = 2;

fn check<'a>(cx: &Context<'a>, made: Node<'a>) -> Option<Fault<'a>> {
    let is_copy = made.is(Kind::MemberAccess);
    let is_new = if is_copy {
        is_kept_copy(cx, made) || is_passing_copy(cx, made)
    } else {
        makes_object(cx, made, MAX_FACTORIES)
    };
    if !is_new || cx.project.is_test(made.file()) || wraps_new_texture(cx, made) {
        return None;
    }
    if follows_another(cx, made) {
        return None;
    }
    let leak =
        Leak::of(cx, Resource::Object, made).filter(|it| !is_copy || matches!(it, Leak::Never))?;
    let chain = cx.every_frame(made).filter(|_| !is_copy);
    if chain.is_none() && matches!(leak, Leak::Never) && is_made_once_for_good(cx, made) {
        return None;
    }
    let ty = cx.type_of(made);
    let suggestion = "Call `Destroy` on it when it is replaced or no longer needed.";
    let fault = leak.fault(made, &ty.to_string(), "destroys", suggestion);
    if let Some(chain) = chain {
        return Some(fault.with_chain(&chain));
    }
    let is_large = !ty.is("UnityEngine.Material") && !ty.is("UnityEngine.Sprite");
    let is_made_once = made.function().is_some_and(|it| it.is(Kind::Constructor));
    if is_large && !is_made_once && is_game_code(cx, made) && Resource::Object.is_scratch(cx, made)
    {
        return Some(fault);
    }
    Some(fault.with_fix(destroy_in_teardown(cx, made)).lowered_to(Severity::Minor))
}

/// Whether the expression gives a new object that its receiver alone holds.
fn makes_object<'a>(cx: &Context<'a>, made: Node<'a>, factories: usize) -> bool {
    let is_graphics = || KINDS.iter().any(|it| cx.type_of(made).derives_from(it));
    match made.kind() {
        Kind::New => is_graphics(),
        Kind::Invocation if MAKERS.iter().any(|it| cx.refers_to(made, it)) => is_graphics(),
        Kind::Invocation if factories > 0 && is_taken(made) && is_graphics() => {
            callee(cx, made).is_some_and(|it| is_factory(cx, it, factories - 1))
        }
        _ => false,
    }
}

/// The branches of a method that fill one field are one fault.
fn follows_another<'a>(cx: &Context<'a>, made: Node<'a>) -> bool {
    let field = destination(made).filter(|&it| cx.member(it).is_some());
    let Some((field, function)) = field.zip(made.function()) else { return false };
    let earlier = cx.names_before(field, function, field.name());
    let writes = earlier.filter(|&it| it.is_written() && cx.is_same_variable(it, field));
    writes.filter_map(|it| it.parent()?.right()).any(|it| makes_object(cx, it, MAX_FACTORIES))
}

/// Whether a value is kept or returned. Asking this first spares resolving most calls.
fn is_taken(value: Node<'_>) -> bool {
    destination(value).is_some() || value.parent().is_some_and(|it| it.is(Kind::Return))
}

/// Whether a method returns a new object or null, and never one from a cache.
fn is_factory<'a>(cx: &Context<'a>, method: Node<'a>, factories: usize) -> bool {
    let returned = code_of(method).filter(|it| it.is(Kind::Return)).filter_map(Node::value);
    let results = returned.chain(method.body().filter(|it| !it.is(Kind::Block)));
    let mut results = results.filter(|it| !it.is(Kind::Null)).peekable();
    results.peek().is_some()
        && results.all(|result| {
            let is_local = matches!(cx.symbol(result), Symbol::Local(_));
            let made = is_local.then(|| cx.sole_value(result)).flatten().unwrap_or(result);
            makes_object(cx, made, factories) && Resource::Object.is_only_returned(cx, made)
        })
}

/// For `field = renderer.material`, unless the class destroys it by way of the renderer.
fn is_kept_copy<'a>(cx: &Context<'a>, read: Node<'a>) -> bool {
    cx.refers_to(read, MATERIAL)
        && !destructions_around(cx, read).any(is_of_material)
        && destination(read)
            .is_some_and(|it| cx.member(it).is_some_and(|it| it.declaration().is_some()))
}

/// For a class's first `renderer.material.color = …`, if its objects come and go within a scene.
fn is_passing_copy<'a>(cx: &Context<'a>, read: Node<'a>) -> bool {
    let is_copy = |it: &Node<'a>| it.is(Kind::MemberAccess) && cx.refers_to(*it, MATERIAL);
    let is_spawned = || {
        let bases =
            component_around(cx, read).into_iter().flat_map(|it| it.self_and_base_classes());
        bases.into_iter().any(|it| it.name() == "NetworkBehaviour")
            || destructions_around(cx, read).any(|it| is_own_object(cx, it.object))
    };
    let mut code = read.type_declaration().into_iter().flat_map(Node::descendants);
    read.role() == Role::Target
        && is_copy(&read)
        && code.find(is_copy) == Some(read)
        && is_spawned()
        && !destructions_around(cx, read).any(|it| cx.type_of(it.object).is("UnityEngine.Material"))
}

fn destructions_around<'a>(
    cx: &Context<'a>,
    node: Node<'a>,
) -> impl Iterator<Item = Destruction<'a>> {
    let code = node.type_declaration().into_iter().flat_map(Node::descendants);
    code.filter_map(|it| Destruction::of(cx, it))
}

fn is_of_material(destruction: Destruction<'_>) -> bool {
    let object = destruction.object;
    matches!(object.name(), "material" | "sharedMaterial") && object.receiver().is_some()
}

/// A sprite around a texture that leaks with it is the same fault.
fn wraps_new_texture<'a>(cx: &Context<'a>, made: Node<'a>) -> bool {
    let texture = made.argument(0).filter(|_| cx.refers_to(made, "UnityEngine.Sprite.Create"));
    texture.map(|it| cx.sole_value(it).unwrap_or(it)).is_some_and(|it| {
        makes_object(cx, it, MAX_FACTORIES) && !Resource::Object.may_be_freed(cx, it)
    })
}

/// One object that lives about as long as the game is no leak. Neither is one that cannot be shown
/// to have an owner with an end, or to be made twice.
fn is_made_once_for_good<'a>(cx: &Context<'a>, made: Node<'a>) -> bool {
    let Some(class) = cx.program().enclosing_type(made) else { return true };
    if Resource::Object.is_scratch(cx, made) {
        return false;
    }
    let field = keeper(cx, made);
    let has_end = !field.is_some_and(|it| it.is_static())
        && (class.derives_from("UnityEngine.Object") || class.derives_from("System.IDisposable"))
        && !is_singleton(class)
        && !is_kept_across_scenes(cx, class);
    let may_become_asset = !is_game_code(cx, made) && field.is_none();
    may_become_asset || !has_end && (is_made_on_demand(cx, made) || !is_repeated(cx, made))
}

fn destroy_in_teardown<'a>(cx: &Context<'a>, made: Node<'a>) -> Option<Patch> {
    let field = cx.member(destination(made)?).filter(|it| !it.is_static() && it.is_private())?;
    message_of(cx, made.function()?).filter(|it| matches!(it.name.as_str(), "Awake" | "Start"))?;
    // Any other value of the field may be an asset.
    let is_sole = cx.sole_value(destination(made)?).is_some()
        && cx.project.is_serialized(field) == Some(false);
    if component_around(cx, made) != Some(field.owner()) || !is_sole {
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
            "Material own; void Awake() { own = [|body.material|]; }",
            "void Show() { view.texture = [|Load()|]; } Texture2D Load() { var it = new Texture2D(8, 8); it.Apply(); return it; }",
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
            "void Show() { Destroy(view.texture); view.texture = new Texture2D(8, 8); }",
            "void OnValidate() { if (kept) Destroy(kept); kept = new Texture2D(8, 8); }",
            "void Update() { if (kept == null) kept = new Texture2D(8, 8); } void OnDestroy() { Destroy(kept); }",
            "void M(List<Mesh> all) { all.Add(new Mesh()); }",
            "void M() { UnityEditor.AssetDatabase.CreateAsset(new Mesh(), name); }",
            "Material own; void Awake() { own = body.material; } void OnDestroy() { Destroy(body.material); }",
            "void Show() { view.texture = Get(); } Texture2D Get() { if (kept) return kept; return new Texture2D(8, 8); }",
            "static void Make(ref Mesh it) { if (it == null) it = new Mesh(); }",
            "void OnEnable() { kept = new Texture2D(8, 8); } void OnDisable() { Destroy(kept); }",
            "static Mesh quad; void M() { if (!quad) quad = new Mesh(); }",
            "void Update() { body.material.color = Color.red; }",
            "void Show() { view.texture = Cached(); } Texture2D Cached() { return UnknownCache.Get(); }",
        ] {
            clean(&RULE, &case(code));
        }
    }

    #[test]
    fn an_object_that_comes_and_goes_leaves_its_copy_of_the_material() {
        let tint = "void Start() { [|GetComponent<Renderer>().material|].color = Color.red; }";
        flagged(&RULE, &format!("{tint} void Die() => Destroy(gameObject);"));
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
            "Mesh shape; void Start() { if (enabled) shape = [|new Mesh()|]; else shape = new Mesh(); }",
        );
    }
}
