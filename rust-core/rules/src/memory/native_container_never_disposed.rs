use linesman_csharp::Member;
use linesman_unity::UnityVersion;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "native-container-never-disposed",
    title: "Native container is not disposed",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        The garbage collector does not free a `NativeArray`, `NativeList` or other native container.
        One that is made with `Allocator.Persistent` or `Allocator.TempJob` leaks its memory unless
        `Dispose` is called, on every way out of the method or when its owner is destroyed.
        `Allocator.Temp` needs no `Dispose`.",
    flagged_example: "
        using Unity.Collections;
        using UnityEngine;

        class Terrace : MonoBehaviour
        {
            NativeArray<float> heights;
            void Awake() { heights = new NativeArray<float>(64, Allocator.Persistent); }
        }",
    clean_example: "
        using Unity.Collections;
        using UnityEngine;

        class Terrace : MonoBehaviour
        {
            NativeArray<float> heights;
            void Awake() { heights = new NativeArray<float>(64, Allocator.Persistent); }
            void OnDestroy() { heights.Dispose(); }
        }",
    check: on!(check),
};

/// The first version with C# 8, and so with `using` declarations.
const USING_DECLARATIONS: UnityVersion = UnityVersion::new(2020, 2);

fn check<'a>(cx: &Context<'a>, argument: Argument<'a>) -> Option<Fault<'a>> {
    let Argument { value: allocator, owner: allocation, .. } = argument;
    let lasting = ["Unity.Collections.Allocator.Persistent", "Unity.Collections.Allocator.TempJob"];
    if !lasting.iter().any(|name| cx.refers_to(allocator, name)) {
        return None;
    }
    let ty = cx.type_of(allocation);
    if !ty.definition()?.namespace().starts_with("Unity.Collections")
        || !ty.derives_from("System.IDisposable")
    {
        return None;
    }
    let variable = allocation.assigned_to()?;
    let (name, symbol) = (variable.name(), cx.symbol(variable));
    let ownership = cx.ownership(allocation);
    if !ownership.is_lost() {
        let exit = cx.exit_without_release(allocation, &ownership)?;
        let message = format!(
            "`{name}` is not disposed when the method leaves early, so its native memory leaks."
        );
        let fault =
            Fault::new(allocation, message, "Dispose it in a `finally` block, or with `using`.");
        return Some(fault.with_evidence(exit, format!("This leaves without disposing `{name}`.")));
    }
    let message = format!("Nothing disposes `{name}`, so the native memory of this `{ty}` leaks.");
    match symbol {
        Symbol::Local(local) if local.is(Kind::Declarator) => {
            let fault =
                Fault::new(allocation, message, "Call `Dispose` once it is no longer in use.");
            Some(fault.with_fix(declare_with_using(cx, allocation, local)))
        }
        Symbol::Member(field) => {
            let fault =
                Fault::new(allocation, message, "Call `Dispose` when its owner is done with it.")
                    .with_evidence(field.declaration()?, "No use of this field disposes it.")
                    .with_fix(dispose_in_teardown(cx, allocation, field));
            Some(if field.is_static() { fault.lowered_to(Severity::Minor) } else { fault })
        }
        _ => None,
    }
}

/// A `using` variable is read-only, and must not be left with a job that may still be running.
fn declare_with_using<'a>(
    cx: &Context<'a>,
    allocation: Node<'a>,
    local: Node<'a>,
) -> Option<Patch> {
    let declaration = local.whole_declaration();
    let is_only_read = |used: Node<'a>| {
        let is_handle = |it: Node<'a>| cx.type_of(it).is("Unity.Jobs.JobHandle");
        let mut around = used.self_and_ancestors().take_while(|it| !it.kind().is_statement());
        used.assigned_to().is_none() && !around.any(|it| it.is_written() || is_handle(it))
    };
    let fits = cx.project.version() >= USING_DECLARATIONS
        && local.value() == Some(allocation)
        && declaration.parent()?.is(Kind::Block)
        && declaration.children_of(Kind::Declarator).count() == 1
        && cx.local_uses(local).into_iter().all(is_only_read);
    let patch = Patch::new(Safety::Review, "Dispose it with using");
    fits.then(|| patch.insert(declaration.span().start, "using "))
}

fn dispose_in_teardown<'a>(
    cx: &Context<'a>,
    allocation: Node<'a>,
    field: Member<'a>,
) -> Option<Patch> {
    let method = cx.program().enclosing_member(allocation)?;
    let teardown = match cx.project.message(method)?.name.as_str() {
        "Awake" | "Start" => "OnDestroy",
        "OnEnable" => "OnDisable",
        _ => return None,
    };
    field.ty().definition()?.members_named("IsCreated").next()?;
    if field.owner() != method.owner() || field.is_static() {
        return None;
    }
    let statement = format!("if ({0}.IsCreated) {0}.Dispose();", field.name());
    Patch::new(Safety::Review, format!("Dispose it in {teardown}"))
        .add_to_message(cx, allocation, teardown, &statement)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// `NEW` stands for an allocation.
    fn component(members: &str) -> String {
        let members = members.replace("NEW", "new NativeArray<int>(8, Allocator.TempJob)");
        format!(
            "using System.Collections.Generic; using Unity.Collections; using Unity.Jobs; using UnityEngine;
            struct Sum : IJob {{
                public NativeArray<int> kept;
                [DeallocateOnJobCompletion] public NativeArray<int> freed;
                public void Execute() {{ kept[0] = freed.Length; }}
            }}
            class Subject : MonoBehaviour {{ {members} }}"
        )
    }

    #[test]
    fn a_container_that_is_only_lent_leaks() {
        for members in [
            "void M() { var data = [|NEW|]; data[0] = 1; }",
            "void M() { var data = [|NEW|]; new Sum { kept = data }.Schedule().Complete(); }",
            "void M() { new Sum { kept = [|NEW|] }.Schedule().Complete(); }",
            "void M(Mesh mesh) { var data = [|NEW|]; mesh.SetVertices(data); }",
            "void M() { var data = [|NEW|]; Fill(data); } void Fill(NativeArray<int> it) { it[0] = 1; }",
            "NativeList<int> all; void M() { all = [|new(Allocator.Persistent)|]; all.Add(1); }",
        ] {
            assert!(flagged(&RULE, &component(members))[0].message.starts_with("Nothing"));
        }
    }

    #[test]
    fn an_early_return_leaks() {
        let members =
            "void M(bool skip) { var data = [|NEW|];\nif (skip) return;\ndata.Dispose(); }";
        let finding = &flagged(&RULE, &component(members))[0];
        assert_eq!(finding.evidence[0].line, finding.line + 1);
    }

    #[test]
    fn a_local_that_is_only_read_gets_using_where_the_language_has_it() {
        let before = component("int M() { var data = [|NEW|]; return data[0]; }");
        let after = component("int M() { using var data = NEW; return data[0]; }");
        fixed(&RULE, Safety::Review, &before, &after);
        let old = format!(
            "{before}\n//- ProjectSettings/ProjectVersion.txt\nm_EditorVersion: 2019.4.1f1"
        );
        assert!(flagged(&RULE, &old)[0].fix.is_none());
        let written = component("void M() { var data = [|NEW|]; data[0] = 1; }");
        assert!(flagged(&RULE, &written)[0].fix.is_none());
    }

    #[test]
    fn a_field_is_disposed_in_the_matching_message() {
        fixed(
            &RULE,
            Safety::Review,
            &component(
                "NativeArray<int> data; void OnEnable() { data = [|NEW|]; } void OnDisable() { }",
            ),
            &component(
                "NativeArray<int> data; void OnEnable() { data = NEW; } \
                 void OnDisable() { if (data.IsCreated) data.Dispose(); }",
            ),
        );
    }

    #[test]
    fn a_container_that_is_disposed_or_handed_on_is_clean() {
        for members in [
            "void M() { var data = new NativeArray<int>(8, Allocator.Temp); }",
            "void M(bool skip) { using var data = NEW; if (skip) return; print(data.IsCreated); }",
            "void M() { using (var data = NEW) { } }",
            "void M() { var data = NEW; data.Dispose(new Sum { kept = data }.Schedule()); }",
            "void M() { var data = NEW; new Sum { freed = data }.Schedule(); }",
            "void M() { var job = new Sum { kept = NEW }; job.Run(); job.kept.Dispose(); }",
            "void M(bool skip) { var data = NEW; try { if (skip) return; } finally { data.Dispose(); } }",
            "void M(bool skip) { var data = NEW; if (skip) { data.Dispose(); return; } data.Dispose(); }",
            "void M(bool use) { NativeArray<int> data = default; if (use) data = NEW; if (!use) return; data.Dispose(); }",
            "void M() { var data = NEW; if (!data.IsCreated) return; data.Dispose(); }",
            "NativeArray<int> M() { var data = NEW; return data; }",
            "void M(out NativeArray<int> data) { data = NEW; }",
            "void M(List<NativeArray<int>> all) { var data = NEW; all.Add(data); }",
            "void M() { var data = NEW; UnknownPool.Keep(data); }",
            "NativeArray<int> data; void M() { data = NEW; } void OnDestroy() { Free(ref data); }
            static void Free(ref NativeArray<int> it) { it.Dispose(); }",
            "NativeArray<int> data; void M() { Make(ref data); } void Make(ref NativeArray<int> it) { it = NEW; }",
        ] {
            clean(&RULE, &component(members));
        }
    }
}
