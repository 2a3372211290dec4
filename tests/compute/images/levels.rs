//! Sampling one level of an image.

use super::{evaluate, kernel};
use crate::gpu;
use crate::support::assert_error;
use gles_compute::ErrorKind::*;
use gles_compute::image::*;
use gles_compute::{Gpu, Image};

/// An image with three levels, in which each pixel of level `n` is `n + 1`.
fn numbered(gpu: &Gpu, shape: Shape) -> Image<R32f> {
    let image = gpu.zeroed_image(shape.with_levels(3)).unwrap();
    for number in 0..3 {
        let level = image.level(number);
        let pixels = level.size().iter().product::<u32>() as usize;
        gpu.write_image(&level, &vec![number as f32 + 1.0; pixels]).unwrap();
    }
    image
}

const HALVE: &str = "uniform sampler2D from;
    layout(r32f) writeonly uniform image2D to;
    void main() { imageStore(to, AT.xy, vec4(dot(textureGather(from, (vec2(AT.xy) + 0.5) / vec2(imageSize(to))), vec4(1)))); }";

#[test]
fn a_sampler_sees_the_chosen_level_and_no_other() {
    let gpu = gpu();
    let image = numbered(&gpu, [4, 4].into());
    let looks = [
        "textureSize(image, 0).x",
        "texelFetch(image, ivec2(0), 0).r",
        "texture(image, vec2(0.5)).r",
        "textureLod(image, vec2(0.5), 2.0).r",
    ];
    let look = |image| evaluate(&gpu, "", ("sampler2D", image), &looks).unwrap();
    assert_eq!(look(image.level(0)), [4.0, 1.0, 1.0, 1.0]);
    assert_eq!(look(image.level(2)), [1.0, 3.0, 3.0, 3.0]);
    assert_eq!(look(image.level(1).sampled(Sampler::new().wrap(Wrap::Repeat))), [2.0; 4]);
    assert_eq!(look(image.sampled(Sampler::new()).level(1)), [2.0; 4]);
    // Afterwards the whole image is as it was, for samplers and for transfers.
    assert_eq!(gpu.read_image(&image).unwrap(), [1.0; 16]);
    assert_eq!(look(image), [4.0, 1.0, 1.0, 3.0]);
}

#[test]
fn every_dimension_with_levels_can_show_one() {
    let gpu = gpu();
    for (ty, shape) in [
        ("sampler2DArray", Shape::array([4, 4], 2)),
        ("sampler3D", Shape::from([4, 4, 4])),
        ("samplerCube", Shape::cube(4)),
    ] {
        let looks = ["textureSize(image, 0).x", "textureLod(image, vec3(1, 0, 0), 1.0).r"];
        let level = numbered(&gpu, shape).level(1);
        assert_eq!(evaluate(&gpu, "", (ty, level), &looks).unwrap(), [2.0, 2.0], "{ty}");
    }
}

#[test]
fn each_level_is_made_from_the_one_before() {
    let gpu = gpu();
    let pixels: Vec<_> = (0..64).map(|at| at as f32).collect();
    let image = gpu.image::<R32f>(Shape::from([8, 8]).with_levels(4), &pixels).unwrap();
    let mut halve = gpu.launch(&kernel(&gpu, HALVE));
    for level in 1..4 {
        let (from, to) = (image.level(level - 1), image.level(level));
        // In several pieces, each of which binds the level again.
        halve.bind("from", from).bind("to", &to).flush_every(1).run(to.size()).unwrap();
    }
    assert_eq!(gpu.read_image(image.level(2)).unwrap(), [216.0, 280.0, 728.0, 792.0]);
    assert_eq!(gpu.read_image(image.level(3)).unwrap(), [2016.0]);
}

#[test]
fn a_level_is_fetched_while_a_later_one_is_written() {
    let gpu = gpu();
    let image = numbered(&gpu, [4, 4].into());
    let text = "uniform sampler2D from;
        layout(r32f) writeonly uniform image2D to;
        void main() { imageStore(to, AT.xy, 10.0 * texelFetch(from, AT.xy, 0)); }";
    let mut launch = gpu.launch(&kernel(&gpu, text));
    launch.bind("from", image.level(1)).bind("to", image.level(2)).run(1).unwrap();
    assert_eq!(gpu.read_image(image.level(2)).unwrap(), [20.0]);
}

#[test]
fn a_launch_cannot_also_use_what_the_chosen_level_hides() {
    let gpu = gpu();
    let image = numbered(&gpu, [4, 4].into());
    image.set_label("pyramid");
    let mut halve = gpu.launch(&kernel(&gpu, HALVE));
    let upwards = halve.bind("from", image.level(1)).bind("to", &image).run(1);
    assert_error(
        upwards,
        Mismatch,
        &["pyramid", "sampler from has level 1", "image to", "level 0"],
    );

    let add = "uniform sampler2D one, other;
        layout(std430) buffer Out { float sum; };
        void main() { sum = texture(one, vec2(0)).r + texture(other, vec2(0)).r; }";
    let sum = gpu.zeroed::<f32>(1).unwrap();
    let mut add = gpu.launch(&kernel(&gpu, add));
    add.bind("one", image.level(1)).bind("Out", &sum);
    for other in [image.clone(), image.level(0), image.level(2)] {
        assert_error(add.bind("other", other).run(1), Mismatch, &["one", "other", "whole image"]);
    }
    for (other, expected) in [(image.level(1), 4.0), (numbered(&gpu, [4, 4].into()).level(2), 5.0)]
    {
        add.bind("other", other).run(1).unwrap();
        assert_eq!(gpu.read(&sum).unwrap(), [expected]);
    }
}

#[test]
fn a_host_apps_texture_is_never_changed_to_choose_a_level() {
    let gpu = gpu();
    let cube = numbered(&gpu, Shape::cube(4));
    // SAFETY: the texture outlives the wrapper, and does not change.
    let wrapped = unsafe { gpu.wrap_texture::<R32f>(cube.as_raw(), Dimension::Cube) }.unwrap();
    assert_eq!((wrapped.size(), wrapped.levels()), ([4, 4, 6], 3));
    let look =
        |image| evaluate(&gpu, "", ("samplerCube", image), &["textureLod(image, vec3(1), 1.0).r"]);
    assert_eq!(look(wrapped.clone()).unwrap(), [2.0]);
    assert_eq!(look(wrapped.level(0)).unwrap(), [1.0]);
    assert_error(look(wrapped.level(1)), Unsupported, &["host app", "level 1"]);
}
