//! Random structs, arrays and matrices, copied between blocks of different layouts.

use crate::fuzz::each_seed;
use crate::{compared, pick};
use fastrand::Rng;
use gles_compute::types::Word;

/// More than the largest struct takes.
const WORDS: usize = 1 << 13;
const TYPES: &[&str] = &[
    "float", "int", "uint", "vec2", "ivec3", "vec3", "uvec4", "mat2", "mat2x3", "mat3x2", "mat4x2",
];

/// A struct, and for each member the GLSL that picks one of its elements by `k`, which is 0 or 1.
fn structure(random: &mut Rng, name: &str, inner: Option<&str>) -> (String, Vec<String>) {
    let (mut members, mut paths) = (String::new(), Vec::new());
    for index in 0..random.u8(1..4) {
        let ty = inner.filter(|_| random.u8(..3) == 0).unwrap_or(pick(random, TYPES));
        let (lengths, mut path) =
            pick(random, &[("", ""), ("", ""), ("[3]", "[k]"), ("[2][2]", "[k][1]")]);
        if ty.starts_with("mat") && path.is_empty() {
            path = pick(random, &["[k]", "[1][k]"]);
        }
        members += &format!("{ty} m{index}{lengths}; ");
        paths.push(format!(".m{index}{path}"));
    }
    (format!("struct {name} {{ {members}}};"), paths)
}

#[test]
fn random_layouts_agree_with_the_driver() {
    // On a device the checker also compares its offsets with those that the driver reports.
    let gpu = compared(0.0);
    each_seed(10, |random| {
        let ((inner, _), (outer, paths)) =
            (structure(random, "Inner", None), structure(random, "Outer", Some("Inner")));
        let [from, to] = [(); 2].map(|()| {
            [pick(random, &["std140", "std430"]), pick(random, &["row_major", "column_major"])]
                .join(", ")
        });
        let copies: String = paths.iter().map(|it| format!("to[1]{it} = from[k]{it};\n")).collect();
        let text = format!(
            "layout(local_size_x = 16) in;
             {inner}\n{outer}
             layout({from}) readonly buffer In {{ uint first; Outer from[2]; }};
             layout({to}, binding = 1) buffer Out {{ vec2 padding; Outer to[2]; uint last; }};
             void main() {{
                 uint k = first & 1u;
                 if (gl_GlobalInvocationID.x != 0u) return;
                 to[0] = from[1];
                 {copies}
                 last = first;
             }}"
        );
        // Each word is also a normal float, which a driver must not change.
        let input: Vec<_> = (0..WORDS).map(|_| (random.f32() + 1.0).to_bits()).collect();
        let (from, to) = (gpu.buffer(&input).unwrap(), gpu.zeroed::<Word>(WORDS).unwrap());
        let mut launch = gpu.launch(&gpu.kernel(&text).unwrap());
        launch.bind("In", from.cast::<Word>().unwrap()).bind("Out", &to);
        launch.run(16).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert!(gpu.read(to.cast::<u32>().unwrap()).unwrap().contains(&input[0]));
    });
}
