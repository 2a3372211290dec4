//! Which kernels each driver workaround changes. `tests/compute` runs the changed kernels.

use super::prepare;
use crate::source::{Dialect, Expanded, Source};

const LENGTHS: Dialect = Dialect { lengths_as_uniforms: true, ..Dialect::PORTABLE };
const BARRIERS: Dialect = Dialect { shared_memory_barrier: true, ..Dialect::PORTABLE };

fn glsl(text: &str, dialect: Dialect) -> String {
    prepare(text, dialect).0.assemble(dialect)
}

#[test]
fn only_lengths_of_run_time_sized_arrays_become_uniforms() {
    let blocks = "buffer A { int fixed_size[4]; vec2 x[]; }; buffer B { int x[]; } b[2];
        struct S { int x[2]; }; uniform S s;\n#define LEN(a) (a).length()\n";
    // Each body, with how many calls it keeps and how many are replaced.
    for (body, kept, replaced) in [
        ("void f() { x.length(); LEN(x); LEN(b[1].x); ((b[0]).x).length(); }", 0, 4),
        ("void f() { LEN(fixed_size); x[0].length(); s.x.length(); b.length(); }", 4, 0),
        ("void f() { { int x[3]; x.length(); } x.length(); }", 1, 1),
        ("void f() { x.length(); int y = g(1, 2), x[3]; x.length(); }", 1, 1),
        (
            "void f(int[2] x); void g(vec2 x) { if (true) { } x.length(); } int h() { return x.length(); }",
            1,
            1,
        ),
        ("void f() { for (vec2 x; ; ) if (a) x.length(); else x.length(); x.length(); }", 2, 1),
        ("void f() { for (int i = 0; i < x.length(); i++) g(i, x.length()); }", 0, 2),
    ] {
        let text = format!("{blocks}{body}");
        let out = glsl(&text, LENGTHS);
        if replaced == 0 {
            assert_eq!(out, glsl(&text, Dialect::PORTABLE));
            continue;
        }
        assert_eq!(
            (out.matches("length (").count(), out.matches("? 0 :").count()),
            (kept, replaced),
            "{out}"
        );
    }
}

#[test]
fn replacing_lengths_cannot_multiply_the_text_without_limit() {
    let (field, calls) = ("a".repeat(1 << 16), "x.length();".repeat(1 << 10));
    let text =
        format!("struct S {{ int {field}; }}; buffer B {{ S x[]; }}; void f() {{ {calls} }}");
    let refused = Expanded::prepare(&Source::new(text), LENGTHS, &|_| false).err().unwrap();
    assert!(refused.to_string().contains("over the limit of 16 MiB"), "{refused}");
}

#[test]
fn only_a_barrier_that_leaves_shared_memory_unordered_is_changed() {
    for (code, is_changed) in [
        ("shared int s; void main() { barrier(); }", true),
        ("#define SYNC barrier\nshared int s; void main() { if (a) SYNC(); else b(); }", true),
        ("shared int s; void main() { if (a) memoryBarrierShared(); barrier(); }", true),
        ("shared int s; void main() { memoryBarrierShared(); s = 1; barrier(); }", true),
        ("shared int s; void main() { memoryBarrierBuffer(); barrier(); }", true),
        ("shared int s; void main() { memoryBarrierShared(); barrier(); }", false),
        (
            "shared int s; void main() { groupMemoryBarrier(); memoryBarrierImage(); barrier(); }",
            false,
        ),
        ("shared int s; void main() {\n#if 0\nbarrier();\n#endif\n}", false),
        ("layout(shared) uniform U { int barrier; }; void main() { barrier(); }", false),
    ] {
        assert_eq!(glsl(code, BARRIERS) != glsl(code, Dialect::PORTABLE), is_changed, "{code}");
    }
}
