//! Depth images, and the samplers that compare with them.

use super::{directive_for, evaluate, kernel};
use crate::gpu;
use crate::support::assert_error;
use gles_compute::ErrorKind::*;
use gles_compute::image::*;
use gles_compute::info::Family;

#[test]
fn each_comparison_has_the_reference_on_the_left() {
    let gpu = gpu();
    let depth = gpu.image::<Depth32f>([1, 1], &[0.5]).unwrap();
    let tests =
        [0.25, 0.5, 0.75].map(|reference| format!("texture(image, vec3(0, 0, {reference}))"));
    let test = |image| evaluate(&gpu, "", ("sampler2DShadow", image), &tests).unwrap();
    assert_eq!(test(depth.clone()), [1.0, 1.0, 0.0]);
    for (compare, expected) in [
        (Compare::LessOrEqual, [1.0, 1.0, 0.0]),
        (Compare::Less, [1.0, 0.0, 0.0]),
        (Compare::GreaterOrEqual, [0.0, 1.0, 1.0]),
        (Compare::Greater, [0.0, 0.0, 1.0]),
        (Compare::Equal, [0.0, 1.0, 0.0]),
        (Compare::NotEqual, [1.0, 0.0, 1.0]),
    ] {
        assert_eq!(test(depth.sampled(Sampler::new().compare(compare))), expected, "{compare:?}");
    }
    // The same unit has just compared, and must now give the depth itself.
    let plain = evaluate(&gpu, "", ("sampler2D", &depth), &["texture(image, vec2(0)).r"]);
    assert_eq!(plain.unwrap(), [0.5]);
}

#[test]
fn a_linear_filter_blends_the_results_of_the_comparisons() {
    let gpu = gpu();
    let depth = gpu.image::<Depth32f>([2, 1], &[0.25, 1.0]).unwrap();
    let linear = depth.sampled(Sampler::new().filter(Filter::Linear));
    let tests = [0.5, 0.75].map(|reference| format!("texture(image, vec3(0.5, 0.5, {reference}))"));
    let seen = evaluate(&gpu, "", ("sampler2DShadow", linear), &tests).unwrap();
    // Softpipe blends the depths, to 0.625, and then compares once.
    let is_softpipe = gpu.info().identity.family == Family::Softpipe;
    let expected = if is_softpipe { [1.0, 0.0] } else { [0.5; 2] };
    assert!((0..2).all(|at| (seen[at] - expected[at]).abs() < 0.02), "{seen:?}");
}

#[test]
fn arrays_and_cubes_are_compared_layer_by_layer() {
    let gpu = gpu();
    // Only layer 3 is far enough to pass.
    let depths =
        |layers| (0..layers).map(|at| if at == 3 { 0.75 } else { 0.25 }).collect::<Vec<_>>();
    let check = |directive: &str, ty, shape, layers, places: [&str; 2]| {
        let image = gpu.image::<Depth32f>(shape, &depths(layers)).unwrap();
        let tests = places.map(|place| format!("texture(image, {place})"));
        assert_eq!(evaluate(&gpu, directive, (ty, image), &tests).unwrap(), [1.0, 0.0], "{ty}");
    };
    let places = ["vec4(0, 0, 3, 0.5)", "vec4(0, 0, 2, 0.5)"];
    check("", "sampler2DArrayShadow", Shape::array([1, 1], 4), 4, places);
    let places = ["vec4(0, -1, 0, 0.5)", "vec4(0, 1, 0, 0.5)"];
    check("", "samplerCubeShadow", Shape::cube(1), 6, places);
    if let Some(directive) = directive_for(&gpu, "texture_cube_map_array") {
        let places = ["vec4(0, -1, 0, 0), 0.5", "vec4(0, -1, 0, 1), 0.5"];
        check(&directive, "samplerCubeArrayShadow", Shape::cube_array(1, 2), 12, places);
    }
}

#[test]
fn depths_are_read_back_exactly() {
    let gpu = gpu();
    let depths = [0.0, 1.0, 0.1, 1.0 - f32::EPSILON, 1e-20, 0.333];
    assert_eq!(gpu.read_image(gpu.image::<Depth32f>([3, 2], &depths).unwrap()).unwrap(), depths);
}

#[test]
fn reflection_tells_a_shadow_sampler() {
    let gpu = gpu();
    let text = "uniform highp samplerCubeShadow light;
        layout(std430) buffer Out { float lit; };
        void main() { lit = texture(light, vec4(1)); }";
    let shade = kernel(&gpu, text);
    let [light] = &shade.interface().textures[..] else { panic!("{}", shade.interface()) };
    assert_eq!((light.dimension, light.is_shadow), (Some(Dimension::Cube), true));
    assert!(shade.interface().to_string().contains("uniform samplerCubeShadow light"));
}

#[test]
fn mistakes_with_depth() {
    let gpu = gpu();
    assert_error(gpu.zeroed_image::<Depth32f>([2, 2, 2]), Mismatch, &["cannot be 3D"]);
    let floats = gpu.zeroed_image::<R32f>([1, 1]).unwrap();
    let compared = evaluate(&gpu, "", ("sampler2DShadow", floats), &["texture(image, vec3(0))"]);
    assert_error(compared, Mismatch, &["sampler2DShadow", "depth32f", "r32f"]);

    let depth = gpu.zeroed_image::<Depth32f>([1, 1]).unwrap();
    let plainly = |sampler| {
        evaluate(&gpu, "", ("sampler2D", depth.sampled(sampler)), &["texture(image, vec2(0)).r"])
    };
    assert_error(plainly(Sampler::new().filter(Filter::Linear)), Mismatch, &["shadow", "filter"]);
    assert_error(plainly(Sampler::new().compare(Compare::Less)), Mismatch, &["shadow", "compare"]);
    let store = "layout(r32f) writeonly uniform image2D target;
        void main() { imageStore(target, AT.xy, vec4(1)); }";
    let stored = gpu.launch(&kernel(&gpu, store)).bind("target", &depth).run(1);
    assert_error(stored, Mismatch, &["depth32f", "only be sampled"]);
}
