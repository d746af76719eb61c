use linesman_csharp::view::*;
use linesman_csharp::{FileId, Node};

use crate::fixture::program;

const CODE: &str = "
    class A : B {
        [Tip] int f = 1, g;
        int P { get; } = 2;
        int Q => 3;
        async void M(int[] xs, object o) {
            if (a) b(); else c.d();
            while (e) f++;
            for (;;) { yield return 4; yield break; }
            foreach (var x in xs) return;
            foreach (var (k, v) in map) throw new E { };
            switch (s) { }
            using (var r = Open()) try { t += u * -w; } catch (E) when (z) { } finally { }
            _ = (o?.Name, xs?[5], xs[6]);
            _ = o is int n ? (int)o : o as C;
            await Run(() => typeof(A), o is C);
        }
    }";

#[test]
fn each_view_names_its_parts() {
    let program = program([(0, CODE.to_owned())]);
    let root = program.roots(FileId(0)).next().unwrap();
    macro_rules! parts {
        ($view:ident: $($part:ident),+ => $expected:literal) => {
            let parts = root.views::<$view<'_>>().flat_map(|view| [$(Option::<Node<'_>>::from(view.$part)),+]);
            let texts: Vec<_> = parts.map(|part| part.map_or("-", Node::text)).collect();
            assert_eq!(texts.join(" | "), $expected, stringify!($view));
        };
    }
    parts!(ClassDeclaration: identifier => "A");
    parts!(MethodDeclaration: return_type, identifier => "void | M");
    parts!(PropertyDeclaration: identifier, initializer => "P | 2 | Q | -");
    parts!(Declarator: declared_type, initializer => "int | 1 | int | - | var | Open()");
    parts!(Attribute: attribute_type, owner => "Tip | [Tip] int f = 1, g;");
    parts!(If: condition, then, otherwise => "a | b(); | c.d();");
    parts!(Switch: subject => "s");
    parts!(While: condition, body => "e | f++;");
    parts!(Loop: condition => "e | - | - | -");
    parts!(Foreach: collection => "xs | map");
    parts!(YieldReturn: value => "4");
    parts!(Throw: exception => "new E { }");
    parts!(Try: finally => "{ }");
    parts!(Catch: exception_type, filter => "E | z");
    parts!(Using: resource => "var r = Open()");
    parts!(MemberAccess: receiver, member => "c | d | o | Name");
    parts!(ElementAccess: receiver, index => "xs | 5 | xs | 6");
    parts!(ConditionalAccess: receiver, access => "o | .Name | xs | [5]");
    parts!(Invocation: callee => "b | c.d | Open | Run");
    parts!(New: created_type, initializer => "E | { }");
    parts!(Assignment: left => "t | _ | _");
    parts!(Unary: operand => "f | w");
    parts!(Conditional: then, otherwise => "(int)o | o as C");
    parts!(Cast: target_type, operand => "int | o | C | o");
    parts!(Is: operand, test => "o | int n | o | C");
    parts!(Lambda: body => "typeof(A)");
    parts!(TypeOf: operand_type => "A");
    let functions = root.views::<Function<'_>>().map(|function| function.name());
    assert_eq!(Vec::from_iter(functions), ["Q", "M", ""]);
}
