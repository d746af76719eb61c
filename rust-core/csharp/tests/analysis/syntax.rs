use linesman_csharp::*;

use crate::fixture::parse;

#[track_caller]
fn assert_lowered(code: &str, expected: &str) {
    let script = parse(code);
    assert_eq!(script.syntax_errors(), []);
    let root = script.roots(FileId(0)).next().unwrap();
    assert_eq!(format!("{:?}", root.children().next().unwrap()), expected);
}

#[test]
fn parentheses_and_list_wrappers_leave_no_node() {
    assert_lowered("return ((a) + (-b));", "Return(Value:Binary+(Left:a Right:Prefix-(Value:b)))");
    assert_lowered(
        "if ((x is not (null))) y += F<int>(n: (1)); else ;",
        "If(Condition:Is(Value:x Pattern:NotPattern(Value:ConstantPattern(Value:null))) \
         Then:ExpressionStatement(Value:Assignment+(Left:y Right:Invocation(\
         Target:Name(TypeArgument:int) Argument(Name:n Value:1)))) Else:;)",
    );
}

#[test]
fn declarations_have_one_shape_however_they_are_written() {
    assert_lowered(
        "class A : B, I { int a = 1, b; int P => 1; int Q { get; } = 2; void M(int c, [X] params int[] d) => F(); }",
        "Class(Name:A Base:B Base:I Field(Type:int Declarator(Name:a Value:1) Declarator(Name:b)) \
         Property(Type:int Name:P Body:1) Property(Type:int Name:Q Accessor(Name:get) Value:2) \
         Method(Type:void Name:M Parameter(Type:int Name:c) \
         Parameter(Type:ArrayType(Type:int Value:[]) Name:d) Body:Invocation(Target:F)))",
    );
    assert_lowered(
        "foreach (var a in b) using (var c = d) lock (this) { }",
        "Foreach(Type:var Name:a Value:b Body:Using(\
         Value:LocalDeclaration(Type:var Declarator(Name:c Value:d)) Body:Lock(Value:this Body:{ })))",
    );
}

#[test]
fn dotted_names_lower_alike_whether_or_not_they_were_joined_for_the_parser() {
    // A gap before each dot keeps a name from being joined.
    let shape = |code: &str| {
        let script = parse(code);
        assert_eq!(script.syntax_errors(), [], "{code}");
        let nodes = script.roots(FileId(0)).flat_map(Node::descendants);
        Vec::from_iter(nodes.map(|it| (it.kind(), it.role(), it.text().replace(" .", "."))))
    };
    for code in [
        "using A.B; using C = D.E<F.G>; namespace H.I { [J.K(L.M)] class N : O.P { } }",
        "a.b.c(d.e, this.f.g, base.h, int.MaxValue, i().j.k, l?.m.n, o.@p.q, global::r.s);",
        "A.B<C.D>.E f = new G.H { I = j.k }; var l = m.n < o.p ? (Q.R)s.t : (u.v) - w.x;",
        "switch (a.b) { case C.D: case E.F g when h is I.J or { k.l: 1 }: break; }",
        "var a = b.c switch { D.E => f.g, _ => new { h.i } }; a.b.c.d.e.f.g.h.i.j.k.l = 1;",
        "class A : B.I { void B.I.M() { } int B.I.this[int i] => c.d; }",
    ] {
        assert_eq!(shape(code), shape(&code.replace('.', " .")));
    }
}

#[test]
fn a_binding_knows_its_receiver() {
    let script = parse("a?.b.c()?.d();");
    let nodes = script.roots(FileId(0)).flat_map(Node::descendants);
    let calls = nodes.filter(|node| node.is(Kind::Invocation) || node.is(Kind::MemberBinding));
    let receivers: Vec<_> = calls.map(|it| (it.name(), it.receiver().unwrap().text())).collect();
    assert_eq!(receivers, [("c", ".b"), ("b", "a"), ("d", ".b.c()"), ("d", ".b.c()")]);
}

#[test]
fn the_same_code_may_differ_in_layout_only() {
    let script = parse("F(a.b + 1); F((a /* x */ . b)+1); F(a.b - 1); F(a.c + 1); F(ref a.b + 1);");
    let statements: Vec<_> = script.roots(FileId(0)).flat_map(Node::children).collect();
    let same: Vec<_> = statements.iter().map(|it| it.is_same_code(statements[0])).collect();
    assert_eq!(same, [true, true, false, false, false]);
}

#[test]
fn half_typed_code_costs_only_its_own_member() {
    for broken in ["void B() { foo. }", "void B() { if (a == ) { } }", "void B() { if (a) {"] {
        let script = parse(&format!("class C {{ void A() {{ }} \n {broken} \n }}"));
        let nodes = script.roots(FileId(0)).flat_map(Node::descendants);
        let methods: Vec<_> = nodes.filter(|node| node.is(Kind::Method)).collect();
        let errors: Vec<_> = methods.iter().map(|it| (it.name(), it.has_syntax_error())).collect();
        assert_eq!(errors, [("A", false), ("B", true)], "{broken}");
    }
}

#[test]
fn a_script_survives_the_cache_and_damage_is_noticed() {
    let script = parse("// é\nclass A {\n#if EDITOR\nint b;\n#endif\n}");
    let mut bytes = script.to_bytes();
    assert_eq!(format!("{:?}", Script::from_bytes(&bytes).unwrap()), format!("{script:?}"));
    assert!(Script::from_bytes(&bytes[..bytes.len() - 1]).is_none());
    bytes[5] ^= 1;
    assert!(Script::from_bytes(&bytes).is_none());
}

#[test]
fn a_name_in_parentheses_before_a_sign_is_no_cast() {
    let script = parse("x = 2 * (a.b) - (c[0]) * d + (int)-e + (T)(-f);");
    let nodes = script.roots(FileId(0)).flat_map(Node::descendants);
    let operations = nodes.filter(|node| node.is(Kind::Binary) || node.is(Kind::Cast));
    let texts: Vec<_> = operations.skip(2).map(Node::text).collect();
    assert_eq!(texts, ["2 * (a.b) - (c[0]) * d", "2 * (a.b)", "(c[0]) * d", "(int)-e", "(T)(-f)"]);
}

#[test]
fn a_line_cut_anywhere_leaves_the_other_members_whole() {
    let line =
        "foreach (var it in Find<Light>(\"a\")) items[i + 1] = it.range > 1 && Ok(x => x.y);";
    for cut in 1..line.len() {
        for after in ["", "Next();"] {
            let script = parse(&format!(
                "namespace N {{ class C {{ int[] a = {{ 1 }}; int P {{ get; }} = 1;\n\
                 void Broken<T>() where T : class {{\n{}\n{after}}}\nvoid Last() {{ F(); }} }} }}",
                &line[..cut]
            ));
            let nodes = script.roots(FileId(0)).flat_map(Node::descendants);
            let members = nodes.filter(|&it| it.member_declaration() == Some(it));
            let whole = members.filter(|it| it.name() != "Broken" && !it.has_syntax_error());
            assert_eq!(whole.map(Node::name).collect::<Vec<_>>(), ["a", "P", "Last"], "{cut}");
        }
    }
}

#[test]
fn awkward_valid_code_parses_and_only_a_real_mistake_in_it_is_blamed() {
    let valid = include_str!("../../../../tests/roslyn/Syntax.cs");
    assert_eq!(parse(valid).syntax_errors(), []);
    let broken = format!("{valid}class Last {{ int a = 1 +; }}");
    let (mistake, span) = parse(&broken).certain_mistake().unwrap();
    assert_eq!((mistake, &broken[span.start as usize..]), (Mistake::Unfinished, "+; }"));
}

#[test]
fn code_that_is_respelt_for_the_parser_keeps_its_text_and_its_shape() {
    let script = parse("unsafe class C { void M() { *p++ = async; } }");
    assert_eq!(script.syntax_errors(), []);
    let mut nodes = script.roots(FileId(0)).flat_map(Node::descendants);
    assert_eq!(
        format!("{:?}", nodes.find(|it| it.is(Kind::Assignment)).unwrap()),
        "Assignment=(Left:Prefix*(Value:Postfix++(Value:p)) Right:async)",
    );
    let script = parse("x = a ?? b.c?[0] ?? d; y = a == -b?[0].e; z = (a ?? b)?[0]; w = !a?.b;");
    let nodes = script.roots(FileId(0)).flat_map(Node::descendants);
    let accesses = nodes.filter(|it| it.is(Kind::ConditionalAccess)).map(Node::text);
    assert_eq!(Vec::from_iter(accesses), ["b.c?[0]", "b?[0].e", "(a ?? b)?[0]", "a?.b"]);
}

#[test]
fn a_broken_line_anywhere_leaves_the_other_declarations_whole() {
    let lines = [
        "namespace N",
        "{",
        "  class C",
        "  {",
        "    int a;",
        "    void B()",
        "    {",
        "      F();",
        "    }",
        "    [X] int c = 1;",
        "    int D => 1;",
        "  }",
        "}",
    ];
    for broken in ["public float spe", "foo bar baz", "void E(", "if (a) {", "}", "x = \"a", "a +"]
    {
        for (at, margin) in [(4, 4), (5, 4), (7, 6), (8, 6), (9, 4), (10, 4), (11, 4)] {
            let (mut lines, broken) = (lines.to_vec(), format!("{:margin$}{broken}", ""));
            lines.insert(at, &broken);
            let text = lines.join("\n");
            let script = parse(&text);
            assert!(script.certain_mistake().is_some(), "{text}");
            let nodes = script.roots(FileId(0)).flat_map(Node::descendants);
            let members = nodes.filter(|&it| it.member_declaration() == Some(it));
            let names = members.map(Node::name).filter(|it| ["a", "B", "c", "D"].contains(it));
            assert_eq!(Vec::from_iter(names), ["a", "B", "c", "D"], "{text}");
        }
    }
}

#[test]
fn code_that_nests_past_the_recognizers_limit_is_no_certain_mistake() {
    let deep = format!("class C {{ int a = {}1 +{}; }}", "(".repeat(400), ")".repeat(400));
    assert_eq!(parse(&deep).certain_mistake(), None);
}
