// Valid C# that parsers get wrong. Only its syntax matters.
extern alias Other;
using System;
using static System.Math;
using Pair = System.Collections.Generic.KeyValuePair<int, string[]>;
[assembly: CLSCompliant(false)]

namespace A.B
{
    enum Spaced { A, B, } ;
    enum Below : byte { A = 1 << 2 }
    ;
    struct Buffer { unsafe fixed byte data[4 * 2], more[2]; } /* c */ ;
    delegate ref readonly T Getter<out T, in U>(in U u, params int[] rest) where T : class?, new();
    interface I<T> { T this[int i, string s = "a"] { get; } event Action E; void M() { } static int x; }
    record Point(int X, int Y) : Base(X), I<int>;

    unsafe class Pointers
    {
        delegate* unmanaged[Cdecl]<int, ref int, void> callback;
        void M(byte* p, byte** q, int*[] all, Node* node)
        {
            *p++ = 1;
            *p-- = *++p;
            *--p += 2;
            **q++ = 3;
            *(*q)++ = 3;
            *(int*)p++ = 4;
            *(int*)(p + 4) = *(int*)&p[0];
            *(p + 1) = (byte)*p++;
            *node->next++ = 5;
            (*p)++;
            if (p != null) *p++ = (byte)(*p * 2 * *p);
            int a = *(int*)(void*)p, b = *(int*)stackalloc byte[4], c = *(int*)(long)a;
            var d = &*p;
            var e = &(*node).value;
            var f = &(node->value);
            *(Node*)0 = default;
            *Get<int>() = sizeof(Node*);
            *(a > 0 ? p : p + 1) = 6;
            fixed (char* s = "a", t = &text[0]) { }
            Span<int> span = stackalloc[] { 1, 2 };
        }
    }

    class Names
    {
        int async, await, var, when, yield, and, or, not, where, select, get, set, add, remove, init;
        int partial, record, scoped, file, required, managed, unmanaged, extension, dynamic, nameof;
        int nint, value, global, from, group, into, join, let, orderby, on, by, equals, with, union;
        int @class, 名字, é, a‌b;
        void Load(bool async, Operation await, int when)
        {
            async = !async;
            await++;
            if (async is null || async[0] < async + 1) return;
            if (async) Load(async: true, await, when);
            var operation = async ? await.isDone : false;
            yield = when + 1;
            yield++;
            when.ToString();
            select = where * select;
            var and = or - not;
            var = 1;
            nint = 2;
            get(set);
            from = from + 1;
            async.allowSceneActivation = true;
            while (async != null && !async.isDone) { }
            foreach (var group in groups) Use(group, (int)group, (T)from);
        }
    }

    class Expressions<T> : Base<T>, I<T> where T : struct, IComparable<T>
    {
        int　wide = 1;
        int[] a = { }, b = { 1, }, c = new[] { 1 };
        int[][,] jagged = new int[2][,];
        int?[] optional = new int?[1];
        (int a, (int, string) b)[] tuples = new (int, (int, string))[2];
        public static Expressions<T> operator >>(Expressions<T> a, int b) => a;
        public static bool operator true(Expressions<T> a) => true;
        public static explicit operator int?(Expressions<T> a) => null;
        int I<T>.this[int i] { get => 1; set { } }
        event Action global::A.B.I<T>.E { add { } remove { } }
        void I<T>.M<U>() where U : default { }
        Expressions() : this(out var x, y: 1) => Run();
        ~Expressions() { }

        async Task M([In, Out] ref int r, [param: X] int d = default)
        {
            x! = y!.z![0]!;
            x = a < b ? c > d : e >= f >> 2;
            x >>= F<A<B<C>>>(g < h, i > j);
            x = a is int ? b : c as int? ?? d;
            x = a?[0]?.b ?? (c ? .5f : 1e-3) + 0x_FF + 1_0UL + '\'' + '\u0041' + 'é';
            x = a[1..2] + a[..^1] + a[..] + a[i..];
            x = (a) - (b) * (int)-c + (T)(object)d + (A.B)~e;
            x = $"{a,-3:0.#} {(b ? "}" : $"{c}")} {{ {global::A.B}" + @"a""\" + $@"{a}\" + "\\d\x1";
            x = a switch { 1 or > 2 and not 5 => b, (1, _) { P: { } p } when p => c, (int)E.A => d, _ => throw e, };
            x = a is not null and { Length: > 0 } || b is (1, 2) pair;
            x = c is var (d, e) || f is List<C>[] g;
            x = from T a in b where a is C c && c.D join d in e on a equals d into f
                let g = (a) orderby g descending, f group g by (a) into h select (h);
            x = async delegate { await y; } + (Action)(static () => { }) + new Func<int, int>(async => async);
            x = new A { B = { 1, { 2, 3 } }, [0, 1] = new() { }, C = new { a.b, c = 1 } } with { D = 1 };
            x = typeof(Dictionary<,>.KeyCollection) == default(int?) ? checked(a + b) : nameof(T);
            x = __refvalue(__makeref(a), int) + __reftype(b);
            (var a, var (b, _)) = (c, d) = (1, e: 2);
            (int f, string g) = h;
            ref readonly var i = ref (j ? ref k : ref l);
            (j ? ref k : ref l) = 1;
            foreach (var (m, n) in o) ;
            foreach ((int m, _) in o) { }
            await foreach (ref var p in q) continue;
            await using var s = t;
            using (u) using (V v = w, z = w) lock (this) unchecked { }
            for (i = 0, j = 1; ; i++, j--) break;
            switch (a, b) { case A.B | C: case D e when e > 1: goto default; case -1: goto case 2; default: break; }
            try { } catch (E) when (a) { throw; } catch { } finally { }
            again: do goto again; while (false);
            [Pure] static async Task<int> Local<U>(U u) where U : class => await u;
            new A().B();
            int.Parse("1");
            await Task.Yield();
        }
    }
}
