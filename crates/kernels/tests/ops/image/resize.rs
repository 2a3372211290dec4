//! Crop and resize.

use super::picture::{
    Picture, TestFormat, TestOutput, dirty_image, float_slack, is_fixed_point, random_size,
};
use super::reference;
use crate::support::{each_candidate, each_seed, ops};
use fastrand::Rng;
use gles_compute::image::{R8, R32f, Rgba8};
use gles_compute_kernels::image::Interpolation::{self, Area, Bilinear, Nearest};
use gles_compute_kernels::image::Rect;

/// The origin and the size of a part of an image.
pub fn random_crop(rng: &mut Rng, whole: [u32; 2]) -> ([u32; 2], [u32; 2]) {
    let size = whole.map(|side| rng.u32(1..=side));
    ([0, 1].map(|axis| rng.u32(..=whole[axis] - size[axis])), size)
}

fn slack<S: TestFormat, D: TestOutput>(how: Interpolation) -> f64 {
    // In fixed point, the mean of each row is rounded to a 256th of a level.
    float_slack::<S, D>().max(if how == Area { 0.5 / 256.0 / 255.0 } else { 0.0 })
}

fn check_resize<S: TestFormat, D: TestOutput>(
    rng: &mut Rng,
    from: [u32; 2],
    to: [u32; 2],
    how: Interpolation,
) {
    let (ops, gpu) = ops();
    println!("{from:?} to {to:?} by {how:?}");
    let (picture, source) = Picture::random::<S>(&gpu, rng, from);
    let scaled = dirty_image::<D>(&gpu, rng, to);
    ops.resize(&source, &scaled, how).unwrap();
    let due = reference::resize(&picture, to, how, is_fixed_point::<S, D>());
    due.assert_is(&gpu, &scaled, slack::<S, D>(how));
}

#[test]
fn resize_matches_the_reference() {
    fn check<S: TestFormat, D: TestOutput>() {
        each_seed(8, |rng| {
            for how in [Nearest, Bilinear, Area] {
                let (from, to) = (random_size(rng), random_size(rng));
                check_resize::<S, D>(rng, from, to, how);
            }
        });
    }
    each_format_pair!(check);
}

#[test]
fn a_crop_takes_nothing_from_outside_itself() {
    let (ops, gpu) = ops();
    each_seed(20, |rng| {
        let (from, to) = (random_size(rng), random_size(rng));
        let (picture, source) = Picture::random::<Rgba8>(&gpu, rng, from);
        let (origin, size) = random_crop(rng, from);
        let part = reference::crop(&picture, origin, size);

        let cropped = dirty_image::<Rgba8>(&gpu, rng, size);
        ops.crop(&source, origin, &cropped).unwrap();
        part.assert_is(&gpu, &cropped, 0.0);

        let scaled = dirty_image::<Rgba8>(&gpu, rng, to);
        for how in [Nearest, Bilinear, Area] {
            ops.crop_and_resize(&source, Rect::new(origin, size), &scaled, how).unwrap();
            let due = reference::resize(&part, to, how, true);
            due.assert_is(&gpu, &scaled, slack::<Rgba8, Rgba8>(how));
        }
    });
}

#[test]
fn positions_stay_exact_on_the_longest_side() {
    let side = ops().1.info().limits.max_texture_size.min(32_768);
    each_seed(1, |rng| {
        for how in [Nearest, Bilinear, Area] {
            check_resize::<Rgba8, Rgba8>(rng, [side, 1], [side - 3, 1], how);
            check_resize::<R8, R32f>(rng, [1, side - 1], [1, side], how);
        }
    });
}

#[test]
fn an_area_may_be_a_whole_image() {
    each_seed(1, |rng| {
        check_resize::<Rgba8, Rgba8>(rng, [401, 301], [1, 1], Area);
        check_resize::<R8, R32f>(rng, [601, 401], [3, 2], Area);
    });
}

#[test]
fn an_image_may_have_more_than_65_535_groups() {
    let (ops, gpu) = ops();
    let source = gpu.image::<R32f>([2, 2], &[1.0, 2.0, 3.0, 4.0]).unwrap();
    let large = gpu.zeroed_image::<R32f>([2048, 2056]).unwrap();
    ops.resize(&source, &large, Nearest).unwrap();
    let rows = |left: f32| [[left; 1024], [left + 1.0; 1024]].concat().repeat(1028);
    assert!(gpu.read_image(&large).unwrap() == [rows(1.0), rows(3.0)].concat());
}

#[test]
fn every_group_size_gives_the_same_pixels() {
    each_candidate("image", |ops, gpu| {
        let rng = &mut Rng::with_seed(0);
        let (picture, source) = Picture::random::<Rgba8>(gpu, rng, [50, 31]);
        let scaled = dirty_image::<Rgba8>(gpu, rng, [37, 43]);
        ops.resize(&source, &scaled, Bilinear).unwrap();
        reference::resize(&picture, [37, 43], Bilinear, true).assert_is(gpu, &scaled, 0.0);
    });
}
