//! No text makes the preprocessor or the checker panic, hang or use up memory.

use crate::fuzz::{each_seed, fuzz};
use crate::{pick, programs};
use fastrand::Rng;
use gles_compute::Source;
use gles_compute::types::Scalar;
use gles_compute_check::{Kind, Level, Options, Program, ResourceKind, Texture};

/// Between them these have every kind of resource, directive and finding.
const KERNELS: &[&str] = &[
    "#define N 4\n#define AT(v, i) v[(i) % N]\n#include \"sum\"\nlayout(local_size_x = N) in;
     layout(std430, binding = 1) buffer B { int n; float x[]; } b; shared float tile[N][2];
     void main() { int t = int(gl_LocalInvocationID.x); AT(tile, t)[0] = b.x[t];\n#if N > 2\nbarrier();\n#endif
     GLC_PRINT(t, tile[1][0]); GLC_ASSERT(t < b.x.length()); b.x[t] = sum(vec2(tile[3 - t][0])); }",
    "layout(local_size_x = 2, local_size_y = 2) in; uniform sampler2D s[2]; uniform mediump samplerCube c;
     layout(r32ui) uniform uimage2D counts; layout(rgba8) writeonly uniform image3D o; uniform sampler2DShadow d;
     void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); vec4 v = textureLod(s[1], vec2(p) / 3.0, 1.5);
     v += textureGather(c, v.xyz) * texelFetch(s[0], p, 0) + textureGrad(c, v.xyz, v.yzw, vec3(1.0));
     imageAtomicAdd(counts, p, uint(textureProj(d, v))); imageStore(o, ivec3(p, 0), v); }",
    "layout(local_size_x = 3) in; struct S { vec3 a; mat2 m[2]; bool on; }; uniform S u[2]; uniform int k;
     layout(std140, row_major) uniform U { S s; } blocks[2]; buffer O { S o[3]; uint lock; };
     layout(binding = 0, offset = 4) uniform atomic_uint made[2]; const float T[2] = float[](1.0, 2.0);
     S f(S s, out mediump float y) { for (int j = 0; j < 3; j++) { float z; if (j > k) z = T[j]; y = pow(z, 2.0); } return s; }
     void main() { float y; S s = f(u[k], y); s.m[1] = inverse(blocks[1].s.m[k]) * y;
     while (atomicCompSwap(lock, 0u, 1u) == 2u) {} o[atomicCounterIncrement(made[1])] = s; }",
];

/// A token is mostly replaced by another of its class, so that the text still compiles.
const CLASSES: &[&str] = &[
    "0 1 2 3 4 7 31 32 64 2048 65536 1000000 1073741824 2147483647 -1",
    "0u 1u 2u 3u 4u 8u 15u 31u 63u 65536u 2147483648u 4294967295u",
    "0.0 1.0 2.0 3.0 1.5 16.0 -1.0 1e38 1e-45 1e99 (0.0/0.0)",
    "+ - * / % & | ^ << >>",
    "< > <= >= == !=",
    "= += -= *= /=",
    "if while",
    "break continue return barrier()",
    "x y z w xy zx xyz",
    "a b c g t i k j",
    "float int uint bool vec2 vec3 vec4 uvec4 mat2 S Pair",
    "mediump highp lowp const shared uniform buffer out inout readonly writeonly coherent",
    "std140 std430 row_major packed shared",
    "sampler2D sampler3D samplerCube sampler2DArray sampler2DShadow sampler2DMS image3D imageCube",
    "pow min max mod step atan inverse transpose normalize tanh",
];

fn source(text: &str) -> Source {
    Source::new(text).include("sum", "#pragma once\nfloat sum(vec2 v) { return v.x + v.y; }")
}

/// Compiles a text and runs it on small arguments. Gives whether it compiled.
fn check(text: &str) -> bool {
    let Ok(program) = Program::compile(source(text)) else { return false };
    let mut launch = program.launch();
    // Some of these make a subscript, and others a NaN.
    let words = || (0..).map(|index| [0, 1, 2, 0x3fc0_0000, u32::MAX][(index + text.len()) % 5]);
    for resource in program.resources() {
        let (name, ty) = (resource.name(), resource.type_name());
        launch = match resource.kind() {
            ResourceKind::Uniform => {
                let words = words().take(resource.size() / 4);
                launch.set(name, &Vec::from_iter(words.flat_map(u32::to_ne_bytes))[..])
            }
            ResourceKind::Sampler | ResourceKind::Image => {
                let format = resource.format().unwrap_or(match resource.scalar_at(0) {
                    Scalar::Float => "r32f",
                    Scalar::Int => "r32i",
                    _ => "r32ui",
                });
                let size = [2, 2, if ty.contains("Cube") { 6 } else { 1 }];
                launch.texture(name, &Texture::from_channels(format, size, words().map(f64::from)))
            }
            _ => launch.buffer(name, &Vec::from_iter(words().take(80))),
        };
    }
    // With only warnings, the checker also follows undefined values to where they lead.
    let level = [Level::Error, Level::Warning][text.len() % 2];
    let options = Kind::ALL.iter().fold(Options::new(), |all, kind| all.level(*kind, level));
    if let Ok(report) = launch.options(options.step_budget(20_000)).run_groups([2, 1, 1]) {
        assert!(report.findings().iter().all(|finding| !finding.message().is_empty()));
    }
    true
}

fn replace_tokens(random: &mut Rng, text: &str) -> String {
    let is_word = |it: u8| it.is_ascii_alphanumeric() || it == b'_';
    let is_operator = |it: u8| b"<>=!+-&|".contains(&it);
    let joins = |a: &u8, b: &u8| {
        is_word(*a) && is_word(*b)
            || is_operator(*a) && is_operator(*b)
            || matches!((a, b), (b'0'..=b'9', b'.') | (b'.', b'0'..=b'9'))
    };
    let mut tokens: Vec<_> = text.as_bytes().chunk_by(joins).flat_map(str::from_utf8).collect();
    let mut left = pick(random, &[1, 1, 1, 3]);
    while left > 0 {
        let at = random.usize(..tokens.len());
        let class = Vec::from_iter(pick(random, CLASSES).split(' '));
        if class.contains(&tokens[at]) {
            tokens[at] = pick(random, &class);
            left -= 1;
        }
    }
    tokens.concat()
}

/// Replaces a few bytes with a piece of another kernel.
fn splice(random: &mut Rng, text: &str) -> String {
    let other = pick(random, KERNELS);
    let [cut, piece] = [text, other].map(|text| {
        let start = random.usize(..text.len());
        start..text.len().min(start + random.usize(..12))
    });
    [&text[..cut.start], &other[piece], &text[cut.end..]].concat()
}

#[test]
fn the_checker_takes_any_mutation_of_a_kernel() {
    KERNELS.iter().for_each(|text| assert!(check(text), "{text}"));
    let (mut tried, mut compiled) = (0, 0);
    each_seed(300, |random| {
        let text = match KERNELS.get(random.usize(..=KERNELS.len())) {
            Some(text) => (*text).to_owned(),
            None => programs::program(random),
        };
        let mutate = pick(random, &[replace_tokens, replace_tokens, splice]);
        let text = mutate(random, &text);
        // After a hang or a crash, this file has the text that caused it.
        std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/last-mutation.comp"), &text).unwrap();
        compiled += u32::from(check(&text));
        tried += 1;
    });
    println!("{compiled} compiled");
    assert!(compiled * 8 > tried, "only {compiled} of {tried} got past the compiler");
}

#[test]
fn the_preprocessor_takes_any_mutation_of_a_kernel() {
    let words = "\n#define N |\n#if |\n#else\n|\n#endif\n|\n#line |##|\\\n|/*|*/|//|(|)|{|}|[|]|,|;|.|\
                 N|AT(|GLC_PRINT(|.length()| struct |\n#include \"sum\"\n| defined ";
    let words = CLASSES.iter().flat_map(|class| class.split(' ')).chain(words.split('|'));
    fuzz(KERNELS, &Vec::from_iter(words), |text| source(text).to_glsl().is_ok());
}

/// A few lines that ask glslang for more memory than a machine has.
#[test]
#[cfg(any(target_os = "linux", target_os = "android"))]
fn a_text_that_exhausts_the_compiler_is_an_error() {
    let wider = |level: usize| {
        let (lengths, parts) = ("[32]".repeat(level + 1), vec![format!("c{level}"); 32].join(", "));
        format!("const float c{}{lengths} = float{lengths}({parts});", level + 1)
    };
    let text = "const float c0 = 1.0;".to_owned() + &String::from_iter((0..7).map(wider));
    let error = Program::compile(text).unwrap_err().to_string();
    assert!(error.contains("limit of 1 GiB"), "{error}");
}

#[test]
fn a_loop_that_declares_a_huge_array_still_stops() {
    let text = "layout(local_size_x = 1) in; uniform int k;
        void main() { while (k == 0) { float huge[500000]; huge[k] = 1.0; } }";
    let launch = Program::compile(text).unwrap().launch().set("k", 0);
    let report = launch.options(Options::new().step_budget(10_000_000)).run([1, 1, 1]).unwrap();
    assert_eq!(report.findings()[0].kind(), Kind::Hang);
}
