//! Cube maps and arrays of them.

use super::{directive_for, evaluate, kernel, kernel_after};
use crate::gpu;
use crate::support::assert_error;
use gles_compute::ErrorKind::*;
use gles_compute::Gpu;
use gles_compute::image::*;
use gles_compute::info::Family;
use std::fmt::Debug;

const ARRAYS: &str = "texture_cube_map_array";

fn counting(len: usize) -> Vec<f32> {
    (0..len).map(|at| at as f32).collect()
}

#[test]
fn a_direction_picks_the_face_and_the_pixel() {
    let gpu = gpu();
    let cube = gpu.image::<R32f>(Shape::cube(2), &counting(24)).unwrap();
    assert_eq!((cube.size(), cube.dimension()), ([2, 2, 6], Dimension::Cube));
    // By the specification's table, these all land on the second pixel of a face's first row.
    let directions = ["2, 1, -1", "-2, 1, 1", "1, 2, -1", "1, -2, 1", "1, 1, 2", "-1, 1, -2"];
    let samples = directions.map(|direction| format!("texture(image, vec3({direction})).r"));
    let seen = evaluate(&gpu, "", ("samplerCube", &cube), &samples).unwrap();
    assert_eq!(seen, [1.0, 5.0, 9.0, 13.0, 17.0, 21.0]);
}

#[test]
fn a_filter_blends_across_the_edge_of_a_face() {
    let gpu = gpu();
    let cube = gpu.zeroed_image::<R8>(Shape::cube(4)).unwrap();
    gpu.write_image(cube.layer(0), &[255; 16]).unwrap();
    let linear = cube.sampled(Sampler::new().filter(Filter::Linear));
    let samples = ["texture(image, vec3(1, 0, 0)).r", "texture(image, vec3(1, 1, 0)).r"];
    let seen = evaluate(&gpu, "", ("samplerCube", linear), &samples).unwrap();
    // In a kernel, SwiftShader blends a face's edge with undefined values, under raw GL too.
    let is_seamless = gpu.info().identity.family != Family::SwiftShader;
    assert!(seen[0] == 1.0 && (!is_seamless || (seen[1] - 0.5).abs() < 0.02), "{seen:?}");
}

/// Writes and reads a whole level, one face, and a region that spans two faces.
fn round_trip<F: Format>(gpu: &Gpu, shape: Shape, channel: fn(usize) -> F::Channel)
where
    F::Channel: PartialEq + Debug,
{
    let image = gpu.zeroed_image::<F>(shape.with_levels(2)).unwrap();
    for level in [image.level(0), image.level(1)] {
        let [side, _, layers] = level.size().map(|len| len as usize);
        let face_len = side * side * F::CHANNELS;
        let mut pixels: Vec<_> = (0..face_len * layers).map(channel).collect();
        gpu.write_image(&level, &pixels).unwrap();
        assert_eq!(gpu.read_image(&level).unwrap(), pixels, "{level:?}");
        assert_eq!(gpu.read_image(level.layer(3)).unwrap(), pixels[3 * face_len..4 * face_len]);

        let patch: Vec<_> = (100..100 + 2 * F::CHANNELS).map(channel).collect();
        gpu.write_image(level.region([1, 0, 4], [1, 1, 2]), &patch).unwrap();
        for (face, pixel) in (4..).zip(patch.chunks(F::CHANNELS)) {
            pixels[face * face_len + F::CHANNELS..][..F::CHANNELS].copy_from_slice(pixel);
        }
        assert_eq!(gpu.read_image(&level).unwrap(), pixels, "{level:?}");
    }
}

#[test]
fn what_is_written_to_faces_is_read_back() {
    let gpu = gpu();
    let array = directive_for(&gpu, ARRAYS).map(|_| Shape::cube_array(5, 2));
    for shape in [Shape::cube(5)].into_iter().chain(array) {
        // One format for each way of reading: narrow, sampled, as an image uniform, and depth.
        round_trip::<R8>(&gpu, shape, |at| (at % 251) as u8);
        round_trip::<Rgba16i>(&gpu, shape, |at| at as i16 - 300);
        round_trip::<R32f>(&gpu, shape, |at| f32::from_bits(at as u32));
        round_trip::<Depth32f>(&gpu, shape, |at| at as f32 / 512.0);
    }
}

#[test]
fn a_kernel_writes_all_faces_or_one() {
    let gpu = gpu();
    let cube = gpu.zeroed_image::<R32i>(Shape::cube(1)).unwrap();
    let number = "layout(r32i) writeonly uniform iimageCube faces;
        void main() { imageStore(faces, AT, ivec4(1 + AT.z)); }";
    gpu.launch(&kernel(&gpu, number)).bind("faces", &cube).run(cube.size()).unwrap();
    let negate = "layout(r32i) uniform iimage2D face;
        void main() { imageStore(face, AT.xy, -imageLoad(face, AT.xy)); }";
    gpu.launch(&kernel(&gpu, negate)).bind("face", cube.layer(4)).run(1).unwrap();
    assert_eq!(gpu.read_image(&cube).unwrap(), [1, 2, 3, 4, -5, 6]);
}

#[test]
fn an_array_has_six_layers_for_each_cube() {
    let gpu = gpu();
    let Some(directive) = directive_for(&gpu, ARRAYS) else { return };
    let cubes = gpu.zeroed_image::<R32ui>(Shape::cube_array(1, 3)).unwrap();
    assert_eq!(cubes.size(), [1, 1, 18]);
    let number = "layout(r32ui) writeonly uniform highp uimageCubeArray cubes;
        void main() { imageStore(cubes, AT, uvec4(100 + AT.z)); }";
    let number = kernel_after(&gpu, &directive, number);
    gpu.launch(&number).bind("cubes", &cubes).run(cubes.size()).unwrap();
    let samples = [
        "texture(image, vec4(1, 0, 0, 0)).r",
        "texture(image, vec4(0, -1, 0, 2)).r",
        "textureSize(image, 0).z",
    ];
    let seen = evaluate(&gpu, &directive, ("usamplerCubeArray", &cubes), &samples).unwrap();
    assert_eq!(seen, [100.0, 115.0, 3.0]);
}

#[test]
fn mistakes_with_cubes() {
    let gpu = gpu();
    let make = |shape| gpu.zeroed_image::<R32f>(shape);
    assert_error(make(Shape::cube(0)), OutOfRange, &["0 x 0 x 6"]);
    assert_error(make(Shape::cube(usize::MAX)), Limit, &["limit"]);
    assert_error(make(Shape::cube_array(1, usize::MAX)), Limit, &["limit"]);
    assert_error(make(Shape::cube_array(1, -1)), OutOfRange, &["at least 1"]);
    assert_error(make(Shape::cube(2).with_levels(3)), OutOfRange, &["1 to 2 levels"]);
    assert_error(gpu.image::<R32f>(Shape::cube(2), &[0.0; 4]), Mismatch, &["24 values"]);

    let (cube, array) = (make(Shape::cube(1)).unwrap(), make(Shape::array([1, 1], 6)).unwrap());
    let sample = |image| evaluate(&gpu, "", ("samplerCube", image), &["texture(image, vec3(1)).r"]);
    assert_error(sample(array), Mismatch, &["is samplerCube", "needs sampler2DArray"]);
    assert_error(sample(cube.sampled(Sampler::new().wrap(Wrap::Repeat))), Mismatch, &["wrap"]);
    assert_error(sample(cube.layer(1)), Mismatch, &["all layers"]);
    assert_error(gpu.read_image(cube.layer(6)), OutOfRange, &["no layer 6"]);
}
