use crate::prelude::*;
use linesman_unity::Traits;

pub(super) static RULE: Rule = Rule {
    id: "disposable-never-disposed",
    title: "A file or socket is never disposed",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A stream, reader or writer that is opened and never closed keeps its file locked until the
        garbage collector gets to it, and a writer loses what it had not flushed.
        `File.Create(path);` on a line of its own does the same.

        Scope: Files and sockets are reported, unless they are returned, stored or given to code that
        may close them.",
    flagged_example: "
        void Save(string path)
        {
            var writer = new System.IO.StreamWriter(path);
            writer.Write(\"saved\");
        }",
    clean_example: "
        void Save(string path)
        {
            using (var writer = new System.IO.StreamWriter(path)) writer.Write(\"saved\");
        }",
    check: on!(check),
};

const WRAPPERS: [&str; 4] = [
    "System.IO.StreamReader",
    "System.IO.StreamWriter",
    "System.IO.BinaryReader",
    "System.IO.BinaryWriter",
];

fn check<'a>(cx: &Context<'a>, creation: CallSite<'a>) -> Option<Fault<'a>> {
    let user = creation.parent()?;
    let is_local = user.view::<Declarator>().is_some_and(Declarator::is_local);
    if !is_local && !matches!(user.kind(), Kind::ExpressionStatement | Kind::MemberAccess)
        || !holds_handle(cx, creation.node)
    {
        return None;
    }
    let (ownership, function) = (cx.ownership(creation.node), creation.function()?);
    if !ownership.is_lost()
        || ownership.holders.iter().any(|&it| cx.storage(it).is_some())
        || function.script().has_conditions_in(function.span())
    {
        return None;
    }
    let message = format!(
        "This `{}` is never disposed, so what it opened stays open.",
        cx.type_of(creation.node)
    );
    Some(Fault::new(creation, message, "Put it in a `using` statement."))
}

/// A reader around someone else's stream holds nothing of its own.
fn holds_handle<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    let opens = |inner: Node<'a>| cx.type_of(inner).is("string") || holds_handle(cx, inner);
    let is_made = value.is(Kind::New)
        || cx.has_trait(value, Traits::HOLDS_HANDLE)
            && cx.used_member(value).is_some_and(|it| it.is_static());
    is_made && cx.has_trait(value, Traits::HOLDS_HANDLE)
        || value.is(Kind::New)
            && WRAPPERS.iter().any(|it| cx.type_of(value).is(it))
            && value.argument(0).is_some_and(opens)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::cases::*;

    #[test]
    fn handles_that_stay_open() {
        each_flagged(
            &RULE,
            Severity::Major,
            &[
                "[|System.IO.File.Create(s)|];",
                "s = [|new System.IO.StreamReader(s)|].ReadToEnd();",
                "var reader = [|new System.IO.BinaryReader(System.IO.File.OpenRead(s))|]; i = reader.ReadInt32();",
            ],
        );
        each_clean(
            &RULE,
            &[
                "System.IO.File.Create(s).Close(); using var file = System.IO.File.OpenRead(s);",
                "var file = System.IO.File.OpenRead(s); using (file) i = file.ReadByte();",
                "var file = System.IO.File.OpenRead(s); using (var reader = new System.IO.StreamReader(file)) Act();",
                "var file = System.IO.File.OpenRead(s); file?.Dispose();",
                "var memory = new System.IO.MemoryStream(); var writer = new System.IO.BinaryWriter(memory); writer.Write(1);",
            ],
        );
    }

    #[test]
    fn a_stream_stays_open_with_its_reader() {
        let open = "var file = [|System.IO.File.OpenRead(s)|]; var reader = new System.IO.BinaryReader(file); n = reader.ReadInt32();";
        each_flagged(&RULE, Severity::Major, &[open]);
        each_clean(&RULE, &[&format!("{open} reader.Close();")]);
    }
}
