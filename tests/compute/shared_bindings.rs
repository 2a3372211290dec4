//! Two declarations on one binding, and one buffer on two bindings.

use crate::gpu;
use crate::support::{assert_error, child, probe, record_log};
use gles_compute::ErrorKind::*;
use gles_compute::Source;
use gles_compute::image::R32f;

const TWO_VIEWS: &str = "
    layout(std430, binding = 1) buffer Floats { float floats[]; };
    layout(std430, binding = 1) buffer Vectors { uvec2 vectors[]; };";
const READS: [&str; 3] = ["floats[0]", "uintBitsToFloat(vectors[1].x)", "vectors.length()"];

#[test]
fn blocks_that_state_one_binding_take_one_buffer_by_any_of_their_keys() {
    let gpu = gpu();
    let low = gpu.buffer(&[1f32, 2.0, 3.0, 4.0]).unwrap();
    let high = gpu.buffer(&[5f32, 6.0, 7.0, 8.0, 9.0, 10.0]).unwrap();
    let high_vectors = high.cast::<[u32; 2]>().unwrap();
    let (from_low, from_high) = ([1.0, 3.0, 2.0], [5.0, 7.0, 3.0]);
    let mut views = probe(&gpu, TWO_VIEWS, &READS);
    assert_eq!(views.run(|it| it.bind("Floats", &low)).unwrap(), from_low);
    assert_eq!(views.again(|it| it.bind("Floats", &high)).unwrap(), from_high);
    assert_eq!(views.again(|it| it.bind("Vectors", &high_vectors)).unwrap(), from_high);
    assert_eq!(views.again(|it| it.bind(1, &low)).unwrap(), from_low);
    assert_eq!(views.again(|it| it.bind(1, &high_vectors)).unwrap(), from_high);
}

#[test]
fn blocks_that_state_one_binding_refuse_two_buffers_or_none() {
    let gpu = gpu();
    let (floats, vectors) = (gpu.zeroed::<f32>(4).unwrap(), gpu.zeroed::<[u32; 2]>(2).unwrap());
    let mut views = probe(&gpu, TWO_VIEWS, &READS);
    assert_error(views.run(|it| it), Missing, &["is not bound"]);
    let both = views.again(|it| it.bind("Floats", &floats).bind("Vectors", &vectors));
    assert_error(both, BindingClash, &["Floats", "Vectors", "share binding 1", "different"]);
    let part = floats.slice(..2).cast::<[u32; 2]>().unwrap();
    assert_error(views.again(|it| it.bind("Vectors", &part)), BindingClash, &["different"]);
}

#[test]
fn a_shared_buffer_must_be_long_enough_for_every_block() {
    let gpu = gpu();
    let text = "layout(std140, binding = 2) uniform One { float one; };
                layout(std140, binding = 2) uniform Eight { vec4 eight[2]; };";
    let mut views = probe(&gpu, text, &["one", "eight[1].w"]);
    let floats = gpu.buffer(&Vec::from_iter((1..=8).map(|at| at as f32))).unwrap();
    assert_eq!(views.run(|it| it.bind("One", &floats)).unwrap(), [1.0, 8.0]);
    let short = views.again(|it| it.bind("One", floats.slice(..4)));
    assert_error(short, Mismatch, &["Eight", "32 bytes"]);
    assert_error(views.run(|it| it.set("one", 1.0)), Missing, &["share binding 2", "call bind"]);
}

#[test]
fn an_image_can_be_declared_once_to_read_and_once_to_write() {
    let gpu = gpu();
    let kernel = gpu.kernel(
        "layout(local_size_x = 1) in;
         layout(r32f, binding = 1) readonly uniform image2D before;
         layout(r32f, binding = 1) writeonly uniform image2D after;
         void main() { imageStore(after, ivec2(0), 2.0 * imageLoad(before, ivec2(0))); }",
    );
    let [image, other] = [3.0, 0.0].map(|value| gpu.image::<R32f>([1, 1], &[value]).unwrap());
    let mut double = gpu.launch(&kernel.unwrap());
    double.bind("before", &image).run(1).unwrap();
    double.bind("after", &image).run(1).unwrap();
    assert_eq!(gpu.read_image(&image).unwrap(), [12.0]);
    assert_error(double.bind("after", &other).run(1), BindingClash, &["before", "after"]);
}

#[test]
fn storage_blocks_that_land_on_one_binding_by_default_clash_and_uniform_blocks_move_apart() {
    let gpu = gpu();
    let both = |kind: &str, binding: &str| {
        format!(
            "layout(std140{binding}) {kind} A {{ uint a; }}; layout(std140) {kind} B {{ uint b; }};"
        )
    };
    for binding in ["", ", binding = 0"] {
        let text = both("buffer", binding)
            + "layout(local_size_x = 1) in; layout(binding = 2) buffer C { uint c; };
               void main() { c = a + b; }";
        assert_error(gpu.kernel(text), BindingClash, &["A", "B", "both at binding 0"]);
        let mut apart = probe(&gpu, &both("uniform", binding), &["a", "b"]);
        assert_eq!(apart.run(|it| it.set("a", 1).set("b", 2)).unwrap(), [1.0, 2.0]);
    }
}

#[test]
fn work_in_place_is_right_and_is_logged_once() {
    const DOUBLE: &str = "
        layout(local_size_x = 2) in;
        layout(std430, binding = 0) readonly buffer In { int given[]; };
        layout(std430, binding = 1) writeonly buffer Out { int doubled[]; };
        void main() { doubled[gl_LocalInvocationIndex] = 2 * given[gl_LocalInvocationIndex]; }";
    child("only").run(|| {
        let gpu = gpu();
        let kernel = gpu.kernel(Source::new(DOUBLE).name("double")).unwrap();
        let values = gpu.buffer(&Vec::from_iter(1..=128)).unwrap();
        let (front, back) = (values.slice(..64), values.slice(64..));
        let take_log = record_log(|| ());
        let warnings = || Vec::from_iter(take_log().into_iter().filter(|one| one.contains("WARN")));

        gpu.launch(&kernel).bind("In", &front).bind("Out", &back).run(2).unwrap();
        assert_eq!(warnings(), [""; 0], "two parts of one buffer are not one range");
        for _ in 0..3 {
            gpu.launch(&kernel).bind("In", &front).bind("Out", &values).run(2).unwrap();
        }
        let [warning] = &warnings()[..] else { panic!("expected one warning") };
        for part in ["kernel double", "readonly storage block In", "written storage block Out"] {
            assert!(warning.contains(part), "{warning}");
        }
        assert_eq!(gpu.read(values.slice(..3)).unwrap(), [8, 16, 3]);
    });
}
