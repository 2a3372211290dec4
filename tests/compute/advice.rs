//! Each piece of advice in an error is tested by following it.

use crate::gpu;
use crate::support::{assert_error, probe};
use gles_compute::image::{R8, R32f, Rg8};
use gles_compute::types::*;
use gles_compute::{ErrorKind, Gpu, Result, gpu_struct};

gpu_struct! {
    struct Corner { at: Vec2, score: f32, level: u32 }
}

/// A block named `B`, and an expression that reads it.
type Reader<'a> = (&'a str, &'a str);

fn bind<T: Element>(gpu: &Gpu, (block, expression): Reader) -> Result<Vec<f32>> {
    let buffer = gpu.zeroed::<u32>(192)?.cast::<T>()?;
    let text = format!("{}\n{block};", Corner::glsl());
    probe(gpu, &text, &[expression]).run(|it| it.bind("B", &buffer))
}

/// `Given` is refused with advice to use `Advised`, which goes by `name`, and that is accepted.
#[track_caller]
fn follow<Given: Element, Advised: Element>(gpu: &Gpu, reader: Reader, name: &str) -> String {
    let error = assert_error(bind::<Given>(gpu, reader), ErrorKind::Mismatch, &[name]);
    bind::<Advised>(gpu, reader).unwrap();
    error.to_string()
}

#[test]
fn the_type_that_an_error_names_is_accepted() {
    let gpu = &gpu();
    let vectors = ("layout(std430) buffer B { vec4 v[]; }", "v[1].x");
    assert!(!follow::<f32, Vec4>(gpu, vectors, "cast to Vec4").contains("std140"));
    assert!(!follow::<F16, Vec4>(gpu, vectors, "cast to Vec4").contains("u32"));
    let pairs = ("layout(std430) buffer B { uvec2 v[]; }", "v[1].x");
    assert!(!follow::<u32, UVec2>(gpu, pairs, "cast to UVec2").contains("std140"));
    follow::<u8, IVec4>(gpu, ("layout(std430) buffer B { ivec3 v[]; }", "v[1].x"), "IVec4");
    follow::<u32, f32>(gpu, ("layout(std430) buffer B { float v[]; }", "v[1]"), "cast to f32");
    follow::<f32, u32>(gpu, ("layout(std430) buffer B { bool v[]; }", "v[1]"), "cast to u32");
    follow::<f32, Mat3>(gpu, ("layout(std430) buffer B { mat3 v[]; }", "v[1][1].x"), "Mat3");
    follow::<Vec3, Vec4>(gpu, ("layout(std430) buffer B { vec3 v[]; }", "v[1].x"), "Vec4");
    let corners = ("layout(std430) buffer B { Corner v[]; }", "v[1].score + float(v[1].level)");
    assert!(!follow::<f32, Corner>(gpu, corners, "gpu_struct!").contains("std140"));
}

#[test]
fn a_header_before_an_array_of_structs_takes_words() {
    let gpu = &gpu();
    let block = "layout(std430) buffer B { uint count; Corner items[]; }";
    let list = (block, "float(count) + items[1].score");
    follow::<Corner, Word>(gpu, list, "cast to Word");
    follow::<u32, Word>(gpu, list, "cast to Word");
}

#[test]
fn std140_is_blamed_only_where_std430_would_fit() {
    let gpu = &gpu();
    let padded = ("layout(std140) buffer B { float v[]; }", "v[1]");
    assert_error(bind::<f32>(gpu, padded), ErrorKind::Mismatch, &["declare the block std430"]);
    bind::<f32>(gpu, (&padded.0.replace("std140", "std430"), padded.1)).unwrap();

    let uniform = ("layout(std140) uniform B { float v[2]; }", "v[1]");
    assert_error(bind::<f32>(gpu, uniform), ErrorKind::Mismatch, &["use set, or a std430 buffer"]);
    let mut read = probe(gpu, &format!("{};", uniform.0), &[uniform.1]);
    assert_eq!(read.run(|it| it.set("v", [1.0, 2.0])).unwrap(), [2.0]);
    bind::<f32>(gpu, ("layout(std430) buffer B { float v[2]; }", "v[1]")).unwrap();

    let vectors = ("layout(std140) buffer B { vec4 v[]; }", "v[1].x");
    assert!(!follow::<f32, Vec4>(gpu, vectors, "Vec4").contains("std140"));
}

#[test]
fn a_desktop_image_format_is_explained() {
    let gpu = gpu();
    let kernel = |format: &str| {
        gpu.kernel(format!(
            "layout(local_size_x = 1) in;
             layout({format}, binding = 0) writeonly uniform image2D mask;
             void main() {{ imageStore(mask, ivec2(0), vec4(1.0)); }}"
        ))
    };
    let advice = ["image mask is declared r8", "as a sampler", "texelFetch", "r32f"];
    assert_error(kernel("r8"), ErrorKind::Compile, &advice);

    let written = gpu.zeroed_image::<R32f>([1, 1]).unwrap();
    gpu.launch(&kernel("r32f").unwrap()).bind("mask", &written).run(1).unwrap();
    assert_eq!(gpu.read_image(&written).unwrap(), [1.0]);
    let mask = gpu.image::<R8>([1, 1], &[255]).unwrap();
    let mut read = probe(&gpu, "uniform sampler2D mask;", &["texelFetch(mask, ivec2(0), 0).r"]);
    assert_eq!(read.run(|it| it.bind("mask", &mask)).unwrap(), [1.0]);
}

#[test]
fn the_name_that_an_error_suggests_is_accepted() {
    let gpu = gpu();
    let text = "uniform float gain, offset; float level = 1.0;
        layout(std430, binding = 0) buffer Weights { float w[]; };
        float weigh() { float gains = gain + offset + level; return gains * w[0]; }";
    let (mut weigh, ones) = (probe(&gpu, text, &["weigh()"]), gpu.buffer(&[1f32]).unwrap());
    for (wrong, right) in [("gains", "gain"), ("Ofset", "offset")] {
        let advice = format!("did you mean \"{right}\"?");
        assert_error(weigh.run(|it| it.set(wrong, 1.0)), ErrorKind::UnknownName, &[&advice]);
    }
    assert_error(weigh.run(|it| it.set("level", 1.0)), ErrorKind::UnknownName, &["\"level\""]);
    let function = weigh.run(|it| it.bind("weigh", &ones));
    assert_error(function, ErrorKind::UnknownName, &["did you mean \"Weights\"?"]);
    let seen = weigh.run(|it| it.set("gain", 1.0).set("offset", 2.0).bind("Weights", &ones));
    assert_eq!(seen.unwrap(), [4.0]);
}

#[test]
fn a_padded_plane_is_led_to_its_stride() {
    let gpu = gpu();
    let chroma = gpu.zeroed_image::<Rg8>([2, 2]).unwrap();
    let plane = [1, 2, 3, 4, 0, 0, 5, 6, 7, 8, 0, 0];
    assert_error(gpu.write_image(&chroma, &plane), ErrorKind::Mismatch, &["write_image_rows"]);
    assert_error(gpu.write_image_rows(&chroma, &plane, 3), ErrorKind::Mismatch, &["not pixels"]);
    gpu.write_image_rows(&chroma, &plane, 6).unwrap();
    assert_eq!(gpu.read_image(&chroma).unwrap(), [1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn numbers_of_two_types_are_led_to_a_conversion() {
    let gpu = gpu();
    let version = &gpu.info().version_string;
    if !version.contains("Mesa") && !version.contains("ANGLE") {
        return crate::support::not_run("only the words of Mesa's and ANGLE's logs are known");
    }
    let kernel =
        |body| gpu.kernel(format!("layout(local_size_x = 1) in; void main() {{ {body} }}"));
    for (wrong, right) in [
        ("int i = gl_GlobalInvocationID.x;", "int i = int(gl_GlobalInvocationID.x);"),
        ("float f = 1.0; f = f * 2;", "float f = 1.0; f = f * 2.0;"),
    ] {
        assert_error(kernel(wrong), ErrorKind::Compile, &["converts no number"]);
        kernel(right).unwrap();
    }
}
