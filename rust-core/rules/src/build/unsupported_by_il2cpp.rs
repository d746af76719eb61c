use linesman_csharp::{Builds, Modifiers, TypeKind};
use linesman_unity::builds::{LINUX, MACOS, SERVER, WINDOWS, describe_players};

use super::players::{runs_in_any_player, targeted_devices};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "unsupported-by-il2cpp",
    title: "Code that IL2CPP cannot run",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        IL2CPP compiles ahead of time, so it cannot make code while the game runs.
        `System.Reflection.Emit` and `dynamic` throw. So does handing native code a callback that
        is not a static method marked `[MonoPInvokeCallback]`. The Editor runs on Mono, where all of
        these work.

        Scope: It is reported where the Player settings choose IL2CPP or show a release for iOS or the Web,
        and in code for those platforms alone.",
    flagged_example: r#"
        #if UNITY_IOS
        [System.Runtime.InteropServices.DllImport("__Internal")] static extern void Listen(Action done);
        void Start() { Listen(OnDone); }
        static void OnDone() {}
        #endif"#,
    clean_example: r#"
        #if UNITY_IOS
        [System.Runtime.InteropServices.DllImport("__Internal")] static extern void Listen(Action done);
        void Start() { Listen(OnDone); }
        [AOT.MonoPInvokeCallback(typeof(Action))] static void OnDone() {}
        #endif"#,
    check: Check::Nodes(&[Kind::Name], check),
};

const EMITTING_CALLS: [&str; 2] = ["DefineDynamicAssembly", "DefineDynamicModule"];

fn check<'a>(cx: &Context<'a>, name: Node<'a>) -> Option<Fault<'a>> {
    let (node, what, suggestion) = match name.text() {
        "dynamic" if name.role() == Role::Type && !cx.type_of(name).is_known() => (
            name,
            "`dynamic` makes code at run time".to_owned(),
            "Use a static type or an interface.",
        ),
        "DynamicMethod" | "DefineDynamicAssembly" | "DefineDynamicModule" => {
            let node = emission(cx, name)?;
            (
                node,
                format!("`{}` makes code at run time", name.text()),
                "Generate the code before the build, or use reflection.",
            )
        }
        _ => {
            let callback = unmarked_callback(cx, name)?;
            let what = format!(
                "`{}` goes to native code without being a marked static method",
                excerpt(callback)
            );
            (callback, what, "Pass a static method that has `[AOT.MonoPInvokeCallback]`.")
        }
    };
    let failing = il2cpp_players(cx, node);
    if failing.is_empty() || !runs_in_any_player(cx, node) {
        return None;
    }
    let message = format!("{what}, which throws in {} with IL2CPP.", describe_players(failing));
    Some(Fault::new(node, message, suggestion))
}

fn il2cpp_players(cx: &Context<'_>, node: Node<'_>) -> Builds {
    let built = targeted_devices(cx, node) | node.builds() & (WINDOWS | MACOS | LINUX | SERVER);
    built & cx.project.assembly_of(node.file()).defines.defining("ENABLE_IL2CPP")
}

fn emission<'a>(cx: &Context<'a>, name: Node<'a>) -> Option<Node<'a>> {
    let whole = name.parent().filter(|it| it.is(Kind::MemberAccess)).unwrap_or(name);
    if EMITTING_CALLS.contains(&name.text()) {
        return whole.invocation();
    }
    let creation = whole.parent().filter(|it| it.is(Kind::New))?;
    cx.type_of(whole).is("System.Reflection.Emit.DynamicMethod").then_some(creation)
}

/// Given the name of a method that is called, an argument that native code cannot call back.
fn unmarked_callback<'a>(cx: &Context<'a>, name: Node<'a>) -> Option<Node<'a>> {
    let callee = if name.role() == Role::Name { name.parent()? } else { name };
    let call = callee.invocation()?;
    let may_be_delegate = |it: &Node<'a>| {
        matches!(it.kind(), Kind::Name | Kind::MemberAccess | Kind::Lambda | Kind::New)
    };
    let mut arguments = call.arguments().filter_map(Node::value).filter(may_be_delegate).peekable();
    arguments.peek()?;
    // Most projects end here, before any call is resolved.
    if il2cpp_players(cx, call).is_empty() {
        return None;
    }
    if name.name() != "GetFunctionPointerForDelegate" {
        let program = cx.program();
        let mut importing = program.files_mentioning("DllImport");
        importing.find(|&file| program.file(file).outline.may_mention(name.name()))?;
        cx.member(call).filter(|it| it.modifiers().contains(Modifiers::EXTERN))?;
    }
    arguments.find(|&argument| {
        let is_variable = || cx.type_of(argument).is_kind(TypeKind::Delegate);
        let value = is_variable().then(|| cx.sole_origin(argument)).flatten().unwrap_or(argument);
        let is_wrapped = value.is(Kind::New) && cx.type_of(value).is_kind(TypeKind::Delegate);
        let value = value.argument(0).filter(|_| is_wrapped).unwrap_or(value);
        let is_unmarked = |method: Node<'a>| {
            method.is(Kind::Method)
                && !(method.modifiers().contains(Modifiers::STATIC)
                    && method.attributes().any(|it| it.name().starts_with("MonoPInvokeCallback")))
        };
        // The attribute is often under an `#if`, so the Editor's tree does not decide.
        let is_method_group = matches!(value.kind(), Kind::Name | Kind::MemberAccess);
        value.is(Kind::Lambda)
            || is_method_group
                && cx.member(value).is_some_and(|it| {
                    it.declaration().is_some() && it.declarations().all(is_unmarked)
                })
    })
}

#[cfg(test)]
mod tests {
    use super::super::players::on_devices;
    use super::*;
    use crate::testing::*;

    #[test]
    fn code_made_at_run_time_fails_where_il2cpp_is_used() {
        let script = r#"void M(object o) { [|dynamic|] d = o;
            print([|new System.Reflection.Emit.DynamicMethod("m", null, null)|]); }"#;
        flagged(&RULE, &on_devices(script));
        clean(&RULE, script);
        clean(&RULE, &on_devices(&format!("int a;\n#if !ENABLE_IL2CPP\n{script}\n#endif")));
    }

    #[test]
    fn a_callback_must_be_a_marked_static_method() {
        let script = r#"[System.Runtime.InteropServices.DllImport("a")] static extern void Listen(Action done);
            void Own() {}
            void M(Action given) {
                Listen([|() => {}|]);
                Action kept = new Action(Own);
                Listen([|kept|]);
                Listen(given);
            }"#;
        flagged(&RULE, &on_devices(script));
    }
}
