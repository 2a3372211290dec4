//! Affine and perspective warps.

use super::filters::BORDERS;
use super::picture::{Picture, TestFormat, TestOutput, dirty_image, random_size};
use super::reference::{self, linear_taps};
use crate::support::{each_seed, ops};
use fastrand::Rng;
use gles_compute::image::{R32f, Rgba8};
use gles_compute_kernels::image::{Border, Interpolation, Warp};

type Matrix = [[f64; 3]; 3];

/// A matrix that mostly stays near the image, with entries that are multiples of `step`.
fn random_matrix(rng: &mut Rng, step: f64, perspective: f64) -> Matrix {
    let reaches = [[1.5, 1.5, 30.0], [1.5, 1.5, 30.0]];
    let mut entry = |reach: f64| ((2.0 * rng.f64() - 1.0) * reach / step).round() * step;
    let [x, y] = reaches.map(|row| row.map(&mut entry));
    [x, y, [entry(perspective), entry(perspective), 1.0]]
}

fn apply(matrix: Matrix, x: i64, y: i64) -> [f64; 2] {
    let [x, y, w] = matrix.map(|row| row[0] * x as f64 + row[1] * y as f64 + row[2]);
    [x / w, y / w]
}

#[test]
fn a_bilinear_warp_matches_the_reference() {
    fn check<S: TestFormat, D: TestOutput>() {
        let (ops, gpu) = ops();
        each_seed(10, |rng| {
            let (from, to, border) =
                (random_size(rng), random_size(rng), rng.choice(BORDERS).unwrap());
            let perspective = if rng.bool() { 0.004 } else { 0.0 };
            let matrix = random_matrix(rng, 1e-9, perspective);
            let warp = Warp::perspective(matrix).inverse_map().border(border);
            println!("{from:?} to {to:?} by {warp:?}");
            let (picture, source) = Picture::random::<S>(&gpu, rng, from);
            let warped = dirty_image::<D>(&gpu, rng, to);
            ops.warp(&source, &warped, warp).unwrap();
            let due = Picture::from_fn(to, |x, y| {
                let [across, down] = apply(matrix, x, y).map(linear_taps);
                reference::weighted_sum(&picture, border, &across, &down)
            });
            due.assert_is(&gpu, &warped, 3e-4);
        });
    }
    each_format_pair!(check);
}

#[test]
fn a_nearest_warp_rounds_halves_to_even() {
    let (ops, gpu) = ops();
    each_seed(20, |rng| {
        let (from, to, border) = (random_size(rng), random_size(rng), rng.choice(BORDERS).unwrap());
        // Eighths are exact in an f32, and often add up to a half.
        let matrix = random_matrix(rng, 0.125, 0.0);
        let warp = Warp::affine([matrix[0], matrix[1]]).inverse_map().border(border);
        let (picture, source) = Picture::random::<Rgba8>(&gpu, rng, from);
        let warped = dirty_image::<Rgba8>(&gpu, rng, to);
        ops.warp(&source, &warped, warp.interpolation(Interpolation::Nearest)).unwrap();
        let due = Picture::from_fn(to, |x, y| {
            let [x, y] = apply(matrix, x, y).map(|place| place.round_ties_even() as i64);
            reference::extended(&picture, border, x, y)
        });
        due.assert_is(&gpu, &warped, 0.0);
    });
}

#[test]
fn a_matrix_takes_the_source_to_the_destination() {
    let (ops, gpu) = ops();
    let (picture, source) = Picture::random::<Rgba8>(&gpu, &mut Rng::with_seed(0), [9, 7]);
    let warped = gpu.zeroed_image::<Rgba8>([7, 9]).unwrap();
    ops.warp(&source, &warped, Warp::affine([[0.0, -1.0, 6.0], [1.0, 0.0, 0.0]])).unwrap();
    Picture::from_fn([7, 9], |x, y| picture.at(y, 6 - x)).assert_is(&gpu, &warped, 0.0);

    // The product of these two is the identity, and any multiple of a matrix means the same.
    let forward = [[1.0, 0.5, 0.0], [0.0, 1.0, 0.0], [0.02, 0.0, 1.0]];
    let backward = [[1.0, -0.5, 0.0], [0.0, 1.0, 0.0], [-0.02, 0.01, 1.0]];
    let due = Picture::from_fn([7, 9], |x, y| {
        let [across, down] = apply(backward, x, y).map(linear_taps);
        reference::weighted_sum(&picture, Border::Constant([0.0; 4]), &across, &down)
    });
    for multiple in [1.0, -3.0, 1e-60, 1e60] {
        let matrix = forward.map(|row| row.map(|entry| entry * multiple));
        ops.warp(&source, &warped, Warp::perspective(matrix)).unwrap();
        due.assert_is(&gpu, &warped, 1e-5);
    }
}

#[test]
fn a_border_repeats_exactly_far_from_the_image() {
    let (ops, gpu) = ops();
    each_seed(8, |rng| {
        let (size, [left, top]) = (random_size(rng), [(); 2].map(|()| rng.i64(-999_000..999_000)));
        let (picture, source) = Picture::random::<Rgba8>(&gpu, rng, size);
        let warped = gpu.zeroed_image::<Rgba8>([140, 140]).unwrap();
        let shift = Warp::affine([[1.0, 0.0, left as f64], [0.0, 1.0, top as f64]]).inverse_map();
        ops.warp(&source, &warped, shift.border(Border::Wrap)).unwrap();
        Picture::from_fn([140, 140], |x, y| {
            reference::extended(&picture, Border::Wrap, left + x, top + y)
        })
        .assert_is(&gpu, &warped, 0.0);
    });
}

#[test]
fn the_horizon_and_far_places_are_in_the_border() {
    let (ops, gpu) = ops();
    let source = gpu.image::<R32f>([1, 1], &[1.0]).unwrap();
    let warped = gpu.zeroed_image::<R32f>([3, 1]).unwrap();
    let horizon_at_1 = Warp::perspective([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [-1.0, 0.0, 1.0]]);
    let far = Warp::affine([[1e11, 0.0, 0.0], [-1e11, 0.0, 0.0]]);
    for warp in [horizon_at_1, far] {
        ops.warp(&source, &warped, warp.inverse_map().border(Border::Constant([7.0; 4]))).unwrap();
        assert_eq!(gpu.read_image(&warped).unwrap(), [1.0, 7.0, 7.0]);
    }
}
