use super::shaders::{HEADERS, SHADER_WORDS, SHADERS};
use super::{fuzz::fuzz, prepare};
use crate::source::{
    Declaration, Declarations, Dialect, Expanded, Length, Meaning, Source, Storage,
};

fn read(source: impl Into<Source>) -> Declarations {
    prepare(source, Dialect::default()).1
}

fn describe(one: &Declaration) -> String {
    let storage = if one.storage == Storage::Buffer { "buffer" } else { "uniform" };
    let numbers = [("binding", one.binding), ("location", one.location)];
    let mut words = vec![storage.to_owned(), one.name.clone()];
    words.extend(one.instance.iter().map(|name| format!("as {name}")));
    words.extend(one.qualifiers.iter().cloned());
    words.extend(numbers.iter().filter_map(|(key, value)| Some(format!("{key}={}", (*value)?))));
    words.extend(one.lengths.iter().map(|length| format!("{length:?}")));
    words.extend(one.is_readonly.then(|| "readonly".to_owned()));
    words.join(" ")
}

#[test]
fn resources_are_read_with_their_names_and_numbers() {
    for (text, expected) in [
        (
            "layout(std430, binding = 2) readonly buffer X { float x[]; } xs;",
            "buffer X as xs std430 binding=2 readonly",
        ),
        ("buffer X { readonly int a; readonly int b[]; } x[2];", "buffer X as x Fixed(2) readonly"),
        ("buffer X { readonly int a; int b[]; };", "buffer X"),
        ("layout(std140)\nuniform P {\nS a, b; };", "uniform P std140"),
        ("layout(binding=1u, r32f) uniform highp image2D i;", "uniform i r32f binding=1"),
        ("uniform layout(r32f) layout(binding = 1) highp image2D i;", "uniform i r32f binding=1"),
        ("layout(binding = 1, binding = 010) uniform sampler2D s;", "uniform s binding=8"),
        ("layout(location = 4) uniform vec2 a[3];", "uniform a location=4 Fixed(3)"),
        (
            "uniform float a, b[2][3], c[N];",
            "uniform a; uniform b Fixed(2) Fixed(3); uniform c Unknown",
        ),
        ("uniform float[3] a[2];", "uniform a Fixed(2) Fixed(3)"),
        ("void f() { if (a) { b; } } struct S { int s; }; uniform S a;", "uniform a"),
        ("float[2] f(int a); uniform struct { int s; } a;", "uniform a"),
        ("layout(std430) buffer; precision lowp int; shared float a[4]; const int b = 1;", ""),
        ("#ifdef A\nuniform int a;\n#else\nuniform uint b;\n#endif", "uniform b"),
        ("#ifdef GL_EXT_gpu_shader5\nuniform int a;\n#endif", "uniform a"),
        (
            "#if __VERSION__ == 310 && !defined GL_EXT_texture_buffer\nuniform int a;\n#endif",
            "uniform a",
        ),
        (
            "#define B(n) layout(binding = n + 1) buffer B##n { int x; }\nB(2);",
            "buffer B2 binding=3",
        ),
    ] {
        let found = read(text).compiled;
        assert_eq!(Vec::from_iter(found.list.iter().map(describe)).join("; "), expected, "{text}");
        assert!(!found.has_unknown_numbers, "{text}");
    }
}

#[test]
fn a_length_is_evaluated_however_it_is_written() {
    let globals = "layout(local_size_x = 6) in; const int N = 3, M = N * 2; const float R = 1.5;
        const ivec2 V = ivec2(2, N); const int T[] = int[](9, M); shared float s[6];
        struct S { int a; int b; }; const S C = S(1, 6); const bool YES = N > 2;\n#define SIX (2 + 4)\n";
    for length in [
        "6",
        "6u",
        "0x6",
        "06",
        "SIX",
        "M",
        "N + N",
        "-N * -2",
        "N << 1",
        "20 % 7",
        "13 / 2",
        "~0u >> 29 & 6u",
        "YES ? 6 : 1",
        "!YES ? 1 : N > 9 ? 2 : 6",
        "int(R * 4.0)",
        "2 * int(ceil(R)) + 2",
        "uint(M)",
        "max(N, M)",
        "min(M, 9)",
        "clamp(99, 1, M)",
        "abs(-6)",
        "V.x * V.y",
        "V.yx[0] * 2",
        "(V * 2).g",
        "T[1]",
        "T.length() * N",
        "s.length()",
        "C.b",
        "gl_WorkGroupSize.x * gl_WorkGroupSize.z",
        "ivec3(6).z",
        "int(6.5e0f)",
    ] {
        let found = read(format!("{globals}uniform float a[{length}];")).compiled;
        assert_eq!(found.list[0].lengths, [Length::Fixed(6)], "{length}");
    }
    for length in ["gl_MaxImageUnits", "1 / 0", "-1", "R", "f(6)", "6 6", "T[2]", "(6"] {
        let found = read(format!("{globals}uniform float a[{length}];")).compiled;
        assert!(found.list.iter().all(|one| one.lengths == [Length::Unknown]), "{length}");
    }
}

#[test]
fn the_local_size_follows_a_define_over_the_files_default() {
    let text = "#ifndef W\n#define W 8\n#endif\nlayout(local_size_x = W, local_size_z = 2) in;";
    assert_eq!(read(text).compiled.local_size, [Some(8), None, Some(2)]);
    let defined = read(Source::new(text).define("W", 64));
    assert_eq!(defined.compiled.local_size, [Some(64), None, Some(2)]);
}

#[test]
fn a_name_is_followed_through_arrays_and_structs() {
    let found = read(
        "struct L { vec3 colour; float w[2]; }; uniform L lights[4];
        uniform P { L sun; } p; float global; void main() { float local; }",
    );
    for name in ["lights", "lights[3].colour", "lights[0].w[1]", "P", "p.sun.w", "P.sun", "sun"] {
        assert!(matches!(found.meaning(name), Some(Meaning::Declared { .. })), "{name}");
    }
    let past = Meaning::PastTheEnd { array: "lights[1].w", len: 2 };
    assert_eq!(found.meaning("lights[1].w[2]"), Some(past));
    let wrong = ["", "4", "L", "colour", "lights.colour", "lights[0].colour.x", "p[0]", "lights+4"];
    for name in wrong.into_iter().chain(["global", "local", "main", "uniform"]) {
        assert_eq!(found.meaning(name), None, "{name}");
    }
}

fn is_accepted(found: &Declarations, name: &str) -> bool {
    found.meaning(name).is_some() || found.builds().any(|build| build.might_declare(name))
}

#[test]
fn other_branches_declare_names_too() {
    for text in [
        "#ifdef A\nuniform float gain;\n#endif",
        "#if 1\n#elif 1\n#else\n#if 0\n#elif 0\nuniform float gain;\n#endif\n#endif",
        "uniform P {\nint a;\n#ifdef A\nfloat gain;\n#endif\n};",
        "#define U(a, b) uniform float a##b\n#ifdef A\nU(ga, in);\n#endif",
        "#ifdef A\n#define NAME gain\n#else\n#define NAME other\n#endif\nuniform float NAME;",
        "#ifdef A\n#define KIND uniform\n#else\n#define KIND\n#endif\nKIND float gain;",
        "#define gain 2.0\n#ifndef gain\nuniform float gain;\n#endif",
        "#ifdef A\nDECLARE(float, gain)\n#endif",
        "#ifdef A\nKIND float gain;\n#endif",
        "#ifdef A\nvoid f() {\n#endif\n#ifndef A\nvoid f(int a) {\n#endif\n}\n#ifdef A\nuniform float gain;\n#endif",
    ] {
        let found = read(format!("{text}\nvoid main() {{\n#ifdef A\nfloat local;\n#endif\n}}"));
        assert!(found.compiled.meaning("gain").is_none() && is_accepted(&found, "gain"), "{text}");
        assert!(!is_accepted(&found, "local"), "{text}");
    }
    // Past the number of builds that are read, every word gets the benefit of the doubt.
    let branches = String::from_iter((0..99).map(|at| format!("#elif 0\nuniform int u{at};\n")));
    let found = read(format!("#if 0\n{branches}#endif"));
    assert!(is_accepted(&found, "u98") && !is_accepted(&found, "u99"));
}

#[test]
fn shared_memory_counts_what_main_can_reach() {
    let found = read(
        "struct S { vec3 a; mat2 b[2]; }; const int N = 10; shared S s[N]; shared uint t, unused[99];
        void f() { t = 0u; } void never() { unused[0] = 0u; } void main() { f(); s[0].a.x = 1.0; }",
    );
    assert_eq!(found.compiled.shared_bytes, 4 * (11 * 10 + 1));
}

#[test]
fn fuzz_declarations_and_dialects() {
    let whole =
        Dialect { lengths_as_uniforms: true, shared_memory_barrier: true, ..Dialect::default() };
    fuzz(SHADERS, SHADER_WORDS, |text| {
        let include = |source: Source, (name, header)| source.include(name, header);
        let source = HEADERS.into_iter().fold(Source::new(text), include);
        let Ok((expanded, found)) = Expanded::prepare(&source, whole, &|_| true) else {
            return false;
        };
        for build in found.builds() {
            for one in &build.list {
                let mut names = one.instance.iter().chain([&one.name]);
                assert!(names.all(|name| build.meaning(name).is_some()), "{}", describe(one));
            }
        }
        // No build of a kernel may move a line, or its errors would name the wrong one.
        let places = |dialect| -> Vec<_> {
            let glsl = expanded.assemble(dialect);
            glsl.lines().map(|line| line.strip_prefix("#line ").map(str::to_owned)).collect()
        };
        assert_eq!(places(Dialect { split: true, drop_readonly: true, ..whole }), places(whole));
        true
    });
}
