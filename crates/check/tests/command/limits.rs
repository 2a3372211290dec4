//! Portable limits, and a device's own.

use crate::{SAXPY, kernel};

/// What `info --json` wrote on llvmpipe, which allows groups of 1,024.
const PROFILE: &str = include_str!("../../../../tests/text/data/info-0.1.0.json");

/// A kernel whose line 2 is the declarations, and whose `main` has the statements.
fn using(declarations: &str, statements: &str) -> String {
    format!("layout(local_size_x = 1) in;\n{declarations}\nvoid main() {{ {statements} }}")
}

#[test]
fn each_portable_limit_passes_at_its_value_and_fails_one_past_it() {
    type Case = (u32, &'static str, fn(u32) -> String);
    let cases: [Case; 9] = [
        (128, "invocations in a group", |n| {
            format!("\nlayout(local_size_x = {n}) in; void main() {{}}")
        }),
        (64, "in `local_size_z`", |n| format!("\nlayout(local_size_z = {n}) in; void main() {{}}")),
        (4096, "bytes of shared", |n| using(&format!("shared uint s[{n}];"), "s[0] = 1u;")),
        (3, "since `B` has binding 4", |n| {
            using(&format!("layout(binding = {n}) buffer B {{ int b; }};"), "b = 1;")
        }),
        (4, "5 storage blocks", |n| {
            let blocks: String = (0..n)
                .map(|i| format!("layout(binding = 0) buffer B{i} {{ int b{i}; }};"))
                .collect();
            using(&blocks, &(0..n).map(|i| format!("b{i} = 1;")).collect::<String>())
        }),
        (3, "images and storage blocks", |n| {
            let declared = format!("layout(r32f) uniform image2D a[{n}]; buffer B {{ int b; }};");
            using(
                &declared,
                &(0..n).map(|i| format!("b += imageSize(a[{i}]).x;")).collect::<String>(),
            )
        }),
        (512, "uniform components", |n| {
            using(&format!("uniform float u[{n}];"), "float v = u[0];")
        }),
        (1024, "bytes in `U`", |n| {
            using(&format!("uniform U {{ vec4 u[{n}]; }};"), "vec4 v = u[0];")
        }),
        (8, "atomic counters", |n| {
            using(
                &format!("layout(binding = 0) uniform atomic_uint c[{n}];"),
                "atomicCounter(c[0]);",
            )
        }),
    ];
    for (most, words, text) in cases {
        kernel(text(most)).json("", 0);
        let error = kernel(text(most + 1)).error("", "Limit");
        assert!(error["message"].as_str().unwrap().contains(words), "{error:#}");
        assert_eq!(error["line"], 2, "{error:#}");
    }
}

#[test]
fn a_launch_is_held_to_the_limits_too() {
    let folder = kernel(using("uniform sampler2D photo;", "texture(photo, vec2(0.5));"));
    folder.json("--run 1 --texture photo:2048x1", 0);
    let error = folder.error("--run 1 --texture photo:2049x1", "Limit");
    assert!(error["message"].as_str().unwrap().contains("2049 texels in the width of `photo`"));
}

#[test]
fn a_profile_replaces_the_portable_limits() {
    let saved_on_windows = format!("\u{feff}{}", PROFILE.replace('\n', "\r\n"));
    let folder = kernel(SAXPY.replace("64", "WIDTH")).with("phone.json", saved_on_windows);
    folder.error("-D WIDTH=256", "Limit");
    folder.json("-D WIDTH=256 --profile phone.json", 0);
    folder.error("-D WIDTH=2048 --profile phone.json", "Limit");
    folder.refuses("k.comp --profile k.comp", "a profile is what `info --json` prints");
}

#[test]
fn two_blocks_need_bindings_of_their_own() {
    let error = kernel(SAXPY.replace(", binding = 1", "")).error("", "Binding");
    assert_eq!(error["message"], "`X` and `Y` are both at binding 0");
    assert_eq!(error["line"], 3);
}
