use linesman_csharp::*;

use crate::fixture::check;

#[track_caller]
fn check_symbols(fixture: &str) {
    check(fixture, |semantics, node| match semantics.symbol(node) {
        Symbol::Unknown => "?".into(),
        Symbol::Namespace(name) => format!("namespace {name}"),
        Symbol::Type(ty) => ty.definition().map_or(ty.to_string(), |it| it.full_name().into()),
        Symbol::Member(member) => format!("{member:?}"),
        Symbol::Methods(methods) => format!("{methods:?}"),
        Symbol::Local(local) => format!("{:?}", local.kind()),
    });
}

#[test]
fn the_innermost_type_of_a_name_wins() {
    check_symbols(
        "using Engine; using Dice = Other.Random;
        class A { [|Camera|]/*Engine.Camera*/ a; [|Dice|]/*Other.Random*/ b; [|Missing|]/*?*/ c; }
        namespace Game.Play {
            class B { [|Camera|]/*Game.Camera*/ a; [|global::Engine.Camera|]/*Engine.Camera*/ b; }
            class C : Holder { [|Camera|]/*Holder.Camera*/ a; class D : [|Camera|]/*Holder.Camera*/ {} }
            class E<Camera> { [|Camera|]/*Camera*/ a; [|Game|]/*namespace Game*/.Camera b; }
        }
        namespace Mixed {
            using Engine; using Other; using Camera = Dll.Camera;
            class F { [|Random|]/*?*/ a; [|Camera|]/*?*/ b; }
        }
        //- 0
        namespace Engine { class Camera {} class Random {} }
        namespace Other { class Random {} }
        namespace Game { class Camera {} }
        class Holder { public class Camera {} }",
    );
}

#[test]
fn a_script_sees_only_the_assemblies_that_it_references() {
    check_symbols(
        "namespace Engine { public class Camera {} }
        //- 1
        using Engine; class A { [|Camera|]/*Engine.Camera*/ a; }
        //- 2
        public class Camera {}
        //- 3
        using Engine; class B { [|Camera|]/*Camera*/ b; }",
    );
}

#[test]
fn members_come_from_partials_bases_outer_types_and_static_usings() {
    check_symbols(
        "using static Maths;
        class Base { protected int inherited; int hidden; public virtual void Run() {} }
        static class Maths { public static int Abs(int a) => a; }
        partial class A {
            static int outer;
            public override void Run() {
                [|other|]/*A.other*/ = [|inherited|]/*Base.inherited*/ + [|hidden|]/*?*/;
                [|Run()|]/*A.Run()*/; [|base.Run()|]/*Base.Run()*/; [|Abs(1)|]/*Maths.Abs(int)*/;
                new A { [|other|]/*A.other*/ = 1 };
            }
            class Inner { int M() => [|outer|]/*A.outer*/; }
        }
        class B : FromDll { int M() => [|Abs(1)|]/*?*/; }
        //- 0
        partial class A : Base { int other; }",
    );
}

#[test]
fn locals_hide_members_only_inside_their_scope() {
    check_symbols(
        "class A {
            int x; int value;
            int P { get => [|value|]/*A.value*/; set => x = [|value|]/*Accessor*/; }
            void M(object o) {
                { var x = 1; F([|x|]/*Declarator*/, [|this.x|]/*A.x*/); }
                foreach (var x in [|x|]/*A.x*/) F([|x|]/*Foreach*/);
                while (o is int x) F([|x|]/*TypePattern*/);
                F(x => [|x|]/*Parameter*/, [|x|]/*A.x*/);
                if (!G(out var y)) return;
                F([|y|]/*Declaration*/, [|Later()|]/*LocalFunction*/);
                int Later() => 1;
            }
        }",
    );
}

#[test]
fn overloads_are_chosen_by_their_arguments() {
    check_symbols(
        "struct Mask { public static implicit operator int(Mask mask) => 0; }
        class Base {} class Derived : Base {} enum Mode { A }
        class A {
            void F(int a) {} void F(float a) {} void F(object a) {} void F(Base a) {}
            void Cast(float distance) {} void Cast(float distance, int mask = 0) {}
            void P(string a) {} void P(params int[] a) {}
            void R(int a) {} void R(out int a) {} void E(Mode a) {} void E(string a) {}
            void S(IEnumerable<string> a) {} void S(IEnumerable<Base> a) {} void S(object a) {}
            void L(Action a) {} void L(Action<int> a) {}
            void M(Mask mask, byte small) {
                [|F(1)|]/*A.F(int)*/; [|F(1f)|]/*A.F(float)*/; [|F(small)|]/*A.F(int)*/;
                [|F(1.0)|]/*A.F(object)*/; [|F(new Derived())|]/*A.F(Base)*/; [|F(mask)|]/*A.F(int)*/;
                [|Cast(mask)|]/*A.Cast(float)*/; [|Cast(mask: 1, distance: 2)|]/*A.Cast(float, int)*/;
                [|P(1, 2)|]/*A.P(int[])*/; [|P()|]/*A.P(int[])*/; [|R(out var b)|]/*A.R(int)*/;
                [|E(0)|]/*A.E(Mode)*/; [|L(x => {})|]/*A.L(Action<int>)*/;
                [|S(new Derived[0])|]/*A.S(IEnumerable<Base>)*/; [|S(nameof(M))|]/*A.S(object)*/;
                [|E(unknown)|]/*[A.E(Mode), A.E(string)]*/;
            }
        }",
    );
}

#[test]
fn each_configuration_binds_to_its_own_member() {
    check_symbols(
        "class A {
        #if EDITOR
            void Log(int a) {} int editorOnly;
        #else
            void Log(float a) {}
            void M() { [|Log(1)|]/*A.Log(float)*/; [|editorOnly|]/*A.editorOnly*/++; }
        #endif
        }",
    );
}

#[test]
fn attributes_resolve_with_or_without_their_suffix() {
    check_symbols(
        "class Range {} class RangeAttribute : Attribute {}
        class A { [[|Range(1)|]/*RangeAttribute*/, [|RangeAttribute|]/*RangeAttribute*/] int a; }",
    );
}

#[test]
fn references_and_overrides_cross_files() {
    let fixture = "interface I { void [|Hit|]/*1 uses, [A.Hit(), B.Hit()]*/(); }
        class A : I { public virtual void [|Hit|]/*2 uses, [B.Hit()]*/() {} public void Hit(int a) {} }
        //- 1
        class B : A { public override void Hit() => base.Hit(); }
        class C { void M(A a, I i, Dll d) { a?.Hit(); a.Hit(1); i.Hit(); d.Hit(); } }";
    check(fixture, |semantics, node| {
        let member = semantics.member(node).unwrap();
        format!("{} uses, {:?}", semantics.references(member).len(), member.overrides())
    });
}

#[test]
fn the_files_that_mention_a_name_are_found_among_many() {
    let script = |n: u32| (0, format!("class C{n} {{ Field{} a; }}", n % 64));
    let program = crate::fixture::program((0..200).map(script));
    let files = |name| program.files_mentioning(name).map(|file| file.0).collect::<Vec<_>>();
    assert_eq!(
        (files("Field63"), files("C199"), files("C200")),
        (vec![63, 127, 191], vec![199], vec![])
    );
}
