use linesman_unity::Traits;

use crate::patch::indentation_at;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "array-copied-in-loop",
    title: "Array copied on each pass of a loop",
    category: Category::Performance,
    severity: Severity::Major,
    default: true,
    aliases: &["UNT0042"],
    fix: Some(Safety::Review),
    explanation: "
        `mesh.vertices`, `Input.touches` and many other properties of the engine look like fields,
        but build a new array each time they are read. In a loop over that array the cost is the
        square of its length: a mesh of 10,000 vertices is copied 10,000 times.

        Read the property once, before the loop. A `foreach` reads its source once, and is fine.

        Scope: An array that is short, such as a renderer's materials, is reported only if the loop
        runs on every frame.",
    flagged_example: "
        float Top(Mesh mesh)
        {
            float top = 0;
            for (int i = 0; i < mesh.vertices.Length; i++) top = Mathf.Max(top, mesh.vertices[i].y);
            return top;
        }",
    clean_example: "
        float Top(Mesh mesh)
        {
            float top = 0;
            foreach (var vertex in mesh.vertices) top = Mathf.Max(top, vertex.y);
            return top;
        }",
    check: on!(check),
};

pub(super) const COPIES: Traits = Traits::COPIES_ARRAY.union(Traits::COPIES_LONG_ARRAY);

fn check<'a>(cx: &Context<'a>, access: MemberAccess<'a>) -> Option<Fault<'a>> {
    let read = access.node;
    if !cx.has_trait(read, COPIES) {
        return None;
    }
    let is_first_in = |repeat| repeats_of(cx, read, repeat).next() == Some(read);
    if !is_first_in(read.loops().next()?) {
        return None;
    }
    let repeat = read.loops().take_while(|&it| is_invariant(cx, read, it)).last()?;
    if !is_first_in(repeat) {
        return None;
    }
    let message = format!("`{}` copies the whole array on each pass of the loop.", excerpt(read));
    let fault = Fault::new(read, message, "Read it into a local variable before the loop.")
        .with_fix(hoist(cx, read, repeat));
    Some(match cx.every_frame(repeat) {
        Some(chain) => fault.with_chain(&chain),
        None if cx.has_trait(read, Traits::COPIES_LONG_ARRAY) => fault,
        None if cx.options.is_exhaustive => fault.lowered_to(Severity::Minor),
        None => return None,
    })
}

/// The reads of the same property that the loop repeats.
fn repeats_of<'a>(
    cx: &Context<'a>,
    read: Node<'a>,
    repeat: Node<'a>,
) -> impl Iterator<Item = Node<'a>> {
    // A store into the copy is a different fault, which reading it once does not mend.
    let is_stored_to = |it: Node<'a>| {
        let mut wholes =
            std::iter::successors(Some(it), |it| it.parent().filter(|_| it.role() == Role::Target));
        wholes.any(Node::is_written)
    };
    mentions_in(cx, read, repeat).filter(move |&it| {
        it.loops().any(|around| around == repeat) && !is_stored_to(it) && !leaves_after(it, repeat)
    })
}

fn mentions_in<'a>(
    cx: &Context<'a>,
    read: Node<'a>,
    scope: Node<'a>,
) -> impl Iterator<Item = Node<'a>> {
    scope
        .descendants()
        .filter(move |&it| it.is(Kind::MemberAccess) && cx.is_same_variable(it, read))
}

/// Whether the loop ends with the pass that runs this node.
fn leaves_after<'a>(node: Node<'a>, repeat: Node<'a>) -> bool {
    let around = node.ancestors().take_while(|it| !it.kind().is_loop() && !it.is(Kind::Switch));
    let mut lasts =
        around.filter_map(|it| if it.is(Kind::Block) { it.statements().last() } else { Some(it) });
    node.loops().next() == Some(repeat)
        && lasts.any(|it| matches!(it.kind(), Kind::Return | Kind::Break | Kind::Throw))
}

/// Whether each pass reads the same array: nothing in the loop changes the property or its owner,
/// and no frame goes by.
fn is_invariant<'a>(cx: &Context<'a>, read: Node<'a>, repeat: Node<'a>) -> bool {
    let Some(owner) = read.target() else { return false };
    let variables = owner.descendants().filter(|it| {
        matches!(it.kind(), Kind::Name | Kind::MemberAccess) && it.role() != Role::Name
    });
    let variables: Vec<_> = variables.collect();
    let is_its_own =
        |&it: &Node<'a>| matches!(cx.symbol(it), Symbol::Local(local) if repeat.contains(local));
    let may_vary = |it: Node<'a>| {
        it.is(Kind::New)
            || it.name() == "Current"
            || it.is(Kind::Invocation) && !it.name().starts_with("GetComponent")
    };
    let changes = |node: Node<'a>| match node.kind() {
        Kind::Yield | Kind::Await => true,
        Kind::Invocation => {
            let is_handed_on =
                node.arguments().filter_map(Node::value).any(|it| cx.is_same_variable(it, owner));
            let is_told = node.receiver().is_some_and(|it| cx.is_same_variable(it, owner));
            node.role() == Role::Value
                && node.parent().is_some_and(|it| it.is(Kind::ExpressionStatement))
                && is_handed_on
                || is_told && !["Get", "Evaluate"].iter().any(|it| node.name().starts_with(it))
        }
        _ => {
            node.is_written()
                && (node.name() == read.name() && node.is(Kind::MemberAccess)
                    || variables.iter().any(|&it| cx.is_same_variable(it, node)))
        }
    };
    !variables.iter().any(is_its_own)
        && !owner.descendants().any(may_vary)
        && !repeat.descendants().any(changes)
}

/// Offered while the loop only looks into the array, so that nothing can tell one copy from many.
fn hoist<'a>(cx: &Context<'a>, read: Node<'a>, repeat: Node<'a>) -> Option<Patch> {
    let (name, member) = (read.name(), read.member_declaration()?);
    let reads: Vec<_> = repeats_of(cx, read, repeat).collect();
    let only_looks = |it: &Node<'a>| {
        it.role() == Role::Target
            && it.parent().is_some_and(|it| it.is(Kind::ElementAccess) || it.name() == "Length")
    };
    let spelt =
        || member.descendants().filter(|it| it.name_node() == Some(*it) && it.name() == name);
    let is_member_name = |it: Node<'a>| {
        it.role() == Role::Name && it.parent().is_some_and(|it| it.is(Kind::MemberAccess))
    };
    if !repeat.parent()?.is(Kind::Block)
        || repeat.script().has_conditions_in(member.span())
        || !reads.iter().all(only_looks)
        || mentions_in(cx, read, repeat).count() > reads.len()
        || !spelt().all(is_member_name)
    {
        return None;
    }
    let (text, start) = (read.script().text(), repeat.span().start);
    let declaration = format!("var {name} = {};\n{}", read.text(), indentation_at(text, start));
    let patch = Patch::new(Safety::Review, "Read the array once");
    Some(
        reads
            .iter()
            .fold(patch.insert(start, declaration), |patch, it| patch.replace(it.span(), name)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn method(body: &str) -> String {
        format!("Mesh mesh; Mesh[] all; Renderer skin; float sum;\nvoid Measure()\n{{\n{body}\n}}")
    }

    #[test]
    fn each_array_is_reported_once_for_a_nest_of_loops() {
        for body in [
            "for (int i = 0; i < [|mesh.uv|].Length; i++) for (int j = 0; j < i; j++) sum += mesh.uv[j].x * [|mesh.normals|][i].y;",
            "foreach (var one in all) for (int i = 0; i < 9; i++) sum += [|one.vertices|][i].x;",
            "int i = 0; do i++; while (i < [|GetComponent<MeshFilter>().mesh.triangles|].Length);",
        ] {
            assert_eq!(flagged(&RULE, &method(body))[0].severity, Severity::Major);
        }
    }

    #[test]
    fn a_short_array_counts_only_if_it_is_copied_on_every_frame() {
        let body = "{ for (int i = 0; i < Input.touchCount; i++) print([|Input.touches|][i]); }";
        clean(&RULE, &format!("void Start() {body}"));
        assert_eq!(flagged(&RULE, &format!("void Update() {body}"))[0].severity, Severity::Major);
    }

    #[test]
    fn an_array_that_differs_or_is_read_once_is_left_alone() {
        for body in [
            "foreach (var vertex in mesh.vertices) sum += vertex.x;",
            "foreach (var one in all) sum += one.vertices.Length;",
            "for (int i = 0; i < 9; i++) sum += all[i].vertices.Length;",
            "while (sum < 9) { mesh = Instantiate(mesh); sum += mesh.vertices.Length; }",
            "while (sum < 9) { skin.GetComponent<SkinnedMeshRenderer>().BakeMesh(mesh); sum += mesh.vertices[0].x; }",
            "for (int i = 0; i < 2; i++) { var some = skin.materials; some[i] = null; skin.materials = some; }",
            "for (int i = 0; i < 9; i++) if (i > sum) { print(mesh.vertices[i]); break; }",
            "for (int i = 0; i < 9; i++) { Action later = () => print(mesh.vertices); }",
            "for (int i = 0; i < 9; i++) mesh.vertices[i] = Vector3.up;",
        ] {
            clean(&RULE, &method(body));
        }
        clean(&RULE, "IEnumerator Wait() { while (Input.touches.Length > 0) yield return null; }");
        clean(
            &RULE,
            "class Shape { int[] vertices { get; } void M() { while (this.vertices[0] > 0) {} } }",
        );
    }

    #[test]
    fn the_fix_reads_the_array_before_the_loop() {
        let repeat = |first, second| {
            format!("for (int i = 0; i < {first}.Length; i++) {{ print({second}[i].x); }}")
        };
        let after = format!("var uv = mesh.uv;\n{}", repeat("uv", "uv"));
        fixed(&RULE, Safety::Review, &method(&repeat("[|mesh.uv|]", "mesh.uv")), &method(&after));
        let taken = "var uv = 1; for (int i = 0; i < [|mesh.uv|].Length; i++) {}";
        assert_eq!(flagged(&RULE, &method(taken))[0].fix, None);
    }
}
