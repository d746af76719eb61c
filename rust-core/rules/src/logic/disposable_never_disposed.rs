use linesman_csharp::Modifiers;

use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "disposable-never-disposed",
    title: "A file or another disposable is never disposed",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        A stream, reader or writer that is opened and never closed keeps its file locked until the
        garbage collector gets to it, and a writer loses what it had not flushed.
        `File.Create(path);` on a line of its own does the same.

        An object that is returned, stored or passed on is not reported, and nor are `MemoryStream`,
        `Task` and others that hold nothing. Disposables other than files and sockets are minor.",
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
    check: Check::Nodes(&[Kind::New, Kind::Invocation], check),
};

const FILE_OPENERS: [&str; 7] =
    ["Create", "CreateText", "AppendText", "Open", "OpenRead", "OpenWrite", "OpenText"];
const HANDLES: [&str; 4] = [
    "System.IO.FileStream",
    "System.Net.Sockets.Socket",
    "System.Net.Sockets.TcpClient",
    "System.Net.Sockets.UdpClient",
];
const WRAPPERS: [&str; 4] = [
    "System.IO.StreamReader",
    "System.IO.StreamWriter",
    "System.IO.BinaryReader",
    "System.IO.BinaryWriter",
];
const LESSER: [&str; 2] = ["System.Net.WebClient", "System.Net.Http.HttpClient"];

fn check<'a>(cx: &Context<'a>, creation: Node<'a>) -> Option<Fault<'a>> {
    if creation.is(Kind::Invocation) && !FILE_OPENERS.contains(&creation.name()) {
        return None;
    }
    let parent = creation.parent()?;
    let local = Some(parent)
        .filter(|it| it.is(Kind::Declarator) && it.whole_declaration().is(Kind::LocalDeclaration));
    if local.is_none() && !matches!(parent.kind(), Kind::ExpressionStatement | Kind::MemberAccess) {
        return None;
    }
    let holds_handle = holds_handle(cx, creation);
    if !holds_handle && (local.is_none() || !is_other_disposable(cx, creation)) {
        return None;
    }
    let uses = local.map_or_else(|| vec![creation], |it| cx.local_uses(it));
    let function = creation.function()?;
    if local.is_some_and(is_scoped)
        || function.script().has_conditions_in(function.span())
        || !uses.into_iter().all(|it| it.function() == Some(function) && stays_open(cx, it))
    {
        return None;
    }
    let ty = cx.type_of(creation);
    let harm = if holds_handle { ", so what it opened stays open" } else { "" };
    let fault = Fault::new(
        creation,
        format!("This `{ty}` is never disposed{harm}."),
        "Put it in a `using` statement.",
    );
    Some(if holds_handle { fault } else { fault.lowered_to(Severity::Minor) })
}

/// A reader around someone else's stream holds nothing of its own.
fn holds_handle<'a>(cx: &Context<'a>, value: Node<'a>) -> bool {
    let ty = cx.type_of(value);
    match value.kind() {
        Kind::Invocation => {
            FILE_OPENERS.contains(&value.name())
                && cx
                    .call(value)
                    .and_then(|it| it.owner())
                    .is_some_and(|it| it.is("System.IO.File") || it.is("System.IO.FileInfo"))
        }
        Kind::New if WRAPPERS.iter().any(|it| ty.is(it)) => {
            value.argument(0).is_some_and(|it| cx.type_of(it).is("string") || holds_handle(cx, it))
        }
        kind => kind == Kind::New && HANDLES.iter().any(|it| ty.is(it)),
    }
}

/// Unity's own disposables have rules of their own.
fn is_other_disposable<'a>(cx: &Context<'a>, creation: Node<'a>) -> bool {
    let Some(class) = cx.type_of(creation).definition().filter(|_| creation.is(Kind::New)) else {
        return false;
    };
    let does_work = || {
        class
            .members_named("Dispose")
            .filter_map(|it| it.function()?.body())
            .any(|it| it.size() > 1)
    };
    let is_test = || cx.project.is_test(creation.file());
    LESSER.iter().any(|it| class.is(it))
        || class.in_library().is_none()
            && class.derives_from("System.IDisposable")
            && does_work()
            && !is_test()
}

fn is_scoped(local: Node<'_>) -> bool {
    local.modifiers().contains(Modifiers::USING)
        || local.whole_declaration().parent().is_some_and(|it| it.is(Kind::Using))
}

/// A reader or writer closes its stream, unless it is left open itself.
fn stays_open<'a>(cx: &Context<'a>, used: Node<'a>) -> bool {
    let is_wrapper =
        |&it: &Node<'a>| it.is(Kind::New) && WRAPPERS.iter().any(|name| cx.type_of(it).is(name));
    let local = used.ancestors().nth(1).filter(is_wrapper).and_then(Node::parent);
    match local.filter(|it| it.is(Kind::Declarator)) {
        Some(local) => !is_scoped(local) && cx.local_uses(local).into_iter().all(is_only_borrowed),
        None => is_only_borrowed(used),
    }
}

fn is_only_borrowed(used: Node<'_>) -> bool {
    let Some(parent) = used.parent() else { return false };
    match parent.kind() {
        Kind::ExpressionStatement => true,
        Kind::MemberAccess => {
            let ends = [
                "Dispose",
                "Close",
                "Begin",
                "BaseStream",
                "GetStream",
                "Stop",
                "Release",
                "AddTo",
            ];
            !ends.iter().any(|it| parent.name().starts_with(it))
                && !parent.name().ends_with("Async")
        }
        Kind::Argument => parent
            .parent()
            .is_some_and(|it| matches!(it.name(), "Serialize" | "Deserialize" | "CopyTo")),
        _ => parent.null_test().is_some(),
    }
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
