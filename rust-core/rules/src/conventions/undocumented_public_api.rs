use linesman_csharp::Modifiers;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "undocumented-public-api",
    title: "Public API without a summary",
    category: Category::Style,
    severity: Severity::Minor,
    default: true,
    aliases: &["CS1591"],
    fix: None,
    explanation: "
        An XML summary is what a caller sees in the IDE's tooltip, without opening the script.

        Scope: Each public type gets one finding, which lists its public methods, properties and
        events that have none. A type counts as an API if it is in an assembly definition, which
        other assemblies can reference, or if it already documents some of its members. Unity's
        messages, overrides, implementations of an interface and tests need no summary.",
    flagged_example: "
        /// <summary>The player's coins.</summary>
        public class Wallet
        {
            public bool Spend(int coins) => coins < 10;
        }",
    clean_example: "
        /// <summary>The player's coins.</summary>
        public class Wallet
        {
            /// <summary>Takes the coins, unless there are too few.</summary>
            public bool Spend(int coins) => coins < 10;
        }",
    check: on!(check),
};

const MAX_LISTED: usize = 5;

fn check<'a>(cx: &Context<'a>, declaration: TypeDeclaration<'a>) -> Option<Fault<'a>> {
    let TypeDeclaration { node: declaration, identifier } = declaration;
    let ty = cx.program().enclosing_type(declaration).filter(|_| !declaration.is(Kind::Enum))?;
    let is_public = std::iter::successors(Some(ty), |it| it.outer())
        .all(|it| it.modifiers().contains(Modifiers::PUBLIC));
    if !is_public || cx.project.is_test(declaration.file()) {
        return None;
    }
    let (documented, mut bare): (Vec<_>, Vec<_>) =
        api_of(cx, declaration).partition(|&it| is_documented(it));
    let has_summary = ty.declarations().any(is_documented);
    if cx.project.assembly_of(declaration.file()).definition.is_none()
        && !has_summary
        && documented.is_empty()
    {
        return None;
    }
    if !has_summary && ty.declarations().next() == Some(declaration) {
        bare.insert(0, declaration);
    }
    let message = match bare.as_slice() {
        [] => return None,
        [only] => format!("`{}` is public and has no XML summary.", only.name()),
        all => format!("{} public declarations of `{}` have no XML summary.", all.len(), ty.name()),
    };
    let fault =
        Fault::new(identifier, message, "Say what each is for in a `/// <summary>` comment.");
    Some(bare.iter().take(MAX_LISTED).fold(fault, |fault, &it| {
        fault.with_evidence(it, format!("`{}` has no summary.", it.name()))
    }))
}

/// The members that callers choose to use, and that no base type describes.
fn api_of<'a>(cx: &Context<'a>, ty: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let members = ty.children().filter_map(|it| match it.kind() {
        Kind::Method | Kind::Property | Kind::Event => Some(it),
        Kind::EventField => it.children_of(Kind::Declarator).next(),
        _ => None,
    });
    members.filter(|&it| {
        cx.member(it).is_some_and(|member| {
            member.modifiers().contains(Modifiers::PUBLIC)
                && !cx.overrides_or_implements(member)
                && cx.project.message(member).is_none()
        })
    })
}

/// Looks through the comments and directives that lead up to the declaration.
fn is_documented(declaration: Node<'_>) -> bool {
    let (script, mut start) = (declaration.script(), declaration.whole_declaration().span().start);
    let ending_before = |trivia: &[Span], start: u32| {
        let last = trivia[..trivia.partition_point(|it| it.end <= start)].last().copied();
        last.filter(|it| {
            script.text()[it.end as usize..start as usize].chars().all(char::is_whitespace)
        })
    };
    while let Some(span) =
        ending_before(script.comments(), start).or(ending_before(script.directives(), start))
    {
        let text = &script.text()[span.range()];
        if (text.starts_with("///") || text.starts_with("/**"))
            && ["<summary", "<inheritdoc", "<include"].iter().any(|tag| text.contains(tag))
        {
            return true;
        }
        start = span.start;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    fn in_library(code: &str) -> String {
        format!("//- Assets/Kit.asmdef\n{{\"name\": \"Kit\"}}\n//- Assets/Kit.cs\n{code}")
    }

    #[test]
    fn a_type_gets_one_finding_that_lists_what_lacks_a_summary() {
        let code = "public interface [|IDoor|]
            {
                // Not a summary.
                void Open();
                /// <summary>
                /// Whether it is locked.
                /// </summary>
                [Obsolete] bool IsLocked { get; }
                event Action Opened;
            }";
        let found = flagged(&RULE, &in_library(code));
        assert_eq!(found[0].message, "3 public declarations of `IDoor` have no XML summary.");
        assert_eq!(found[0].evidence[2].note, "`Opened` has no summary.");
    }

    #[test]
    fn what_is_no_api_needs_no_summary() {
        clean(&RULE, "public class Door : MonoBehaviour { public void Open() {} }");
        clean(&RULE, &in_library("class Door { public class Hinge { public void Turn() {} } }"));
        clean(
            &RULE,
            &in_library(
                "/// <summary>A door.</summary>
            public class Door : MonoBehaviour, IDisposable
            {
                public void Update() {}
                public void Dispose() {}
                public override string ToString() => name;
                internal void Open() {}
            }",
            ),
        );
    }

    #[test]
    fn the_compilers_pragma_silences_it() {
        clean(
            &RULE,
            &in_library("using System;\n#pragma warning disable 1591\npublic class Door {}"),
        );
    }
}
