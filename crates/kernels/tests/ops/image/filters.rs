//! The blur, Sobel, the pyramid and grey.

use super::picture::{Picture, TestFormat, TestOutput, dirty_image, float_slack, random_size};
use super::reference::{self, binomial, gaussian, normalised};
use crate::support::{each_candidate, each_seed, ops, portable_device};
use fastrand::Rng;
use gles_compute::image::{R8, R32f, Rgba8, Rgba32f};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::image::{Border, Gaussian, Sobel, pyramid_sizes};

/// The constant is of whole levels, which an 8-bit source does not round.
pub const BORDERS: [Border; 5] = [
    Border::Constant([1.0, 0.0, 1.0, 1.0]),
    Border::Replicate,
    Border::Reflect,
    Border::Reflect101,
    Border::Wrap,
];

/// Checks that a blur has these weights along both axes.
fn check_blur<S: TestFormat, D: TestOutput>(
    ops: &Kernels,
    rng: &mut Rng,
    size: [u32; 2],
    (window, weights): (Gaussian, &[f64]),
    slack: f64,
) {
    let gpu = ops.device().lock().unwrap();
    let border = rng.choice(BORDERS).unwrap();
    println!("{size:?} with {window:?} and {border:?}");
    let (picture, source) = Picture::random::<S>(&gpu, rng, size);
    let blurred = dirty_image::<D>(&gpu, rng, size);
    ops.gaussian_blur(&source, &blurred, window.border(border)).unwrap();
    reference::filter(&picture, border, weights, weights).assert_is(&gpu, &blurred, slack);
}

#[test]
fn a_small_window_with_no_sigma_is_binomial() {
    fn check<S: TestFormat, D: TestOutput>() {
        each_seed(12, |rng| {
            let (size, side) = (random_size(rng), rng.choice([1, 3, 5]).unwrap());
            let window = (Gaussian::with_size(side), &*normalised(binomial(side - 1, 0)));
            check_blur::<S, D>(ops().0, rng, size, window, float_slack::<S, D>());
        });
    }
    each_format_pair!(check);
}

#[test]
fn a_blur_has_its_sigma() {
    each_seed(8, |rng| {
        let (ops, size) = (ops().0, random_size(rng));
        let (side, sigma) = (2 * rng.u32(..8) + 1, 0.3 + 4.0 * rng.f32());
        let window = (Gaussian::new(side, sigma), &*gaussian(side, sigma.into()));
        check_blur::<R8, R32f>(ops, rng, size, window, 1e-5);
        // The weights have 8 bits here. OpenCV's are the same, which its own check shows.
        check_blur::<Rgba8, Rgba8>(ops, rng, size, window, 2.0 / 255.0);
    });
}

#[test]
fn the_size_or_the_sigma_follows_from_the_other() {
    let (ops, rng) = (ops().0, &mut Rng::with_seed(0));
    let by_sigma = Gaussian::with_sigma(1.0);
    check_blur::<R8, R32f>(ops, rng, [20, 20], (by_sigma, &gaussian(7, 1.0)), 1e-5);
    check_blur::<R32f, R32f>(ops, rng, [20, 20], (by_sigma, &gaussian(9, 1.0)), 1e-5);
    check_blur::<R8, R32f>(ops, rng, [20, 20], (Gaussian::with_size(11), &gaussian(11, 2.0)), 1e-5);
}

#[test]
fn the_widest_blur_fits_the_portable_limits() {
    let (ops, rng) = (Kernels::new(portable_device()), &mut Rng::with_seed(0));
    for side in [97, 225] {
        let window = (Gaussian::new(side, 30.0), &*gaussian(side, 30.0));
        check_blur::<R8, R32f>(&ops, rng, [9, 37], window, 1e-5);
    }
}

#[test]
fn every_tile_gives_the_same_blur() {
    each_candidate("gaussian_blur", |ops, _| {
        let window = (Gaussian::with_size(5), &*normalised(binomial(4, 0)));
        check_blur::<Rgba8, Rgba8>(ops, &mut Rng::with_seed(0), [19, 131], window, 0.0);
    });
}

#[test]
fn a_constant_border_is_rounded_to_the_sources_levels() {
    let (ops, gpu) = ops();
    let (source, output) = (gpu.zeroed_image::<R8>([1, 1]), gpu.zeroed_image::<R32f>([1, 1]));
    let (source, output) = (source.unwrap(), output.unwrap());
    let window = Gaussian::with_size(3).border(Border::Constant([100.4 / 255.0; 4]));
    ops.gaussian_blur(&source, &output, window).unwrap();
    assert!((gpu.read_image(&output).unwrap()[0] * 255.0 - 75.0).abs() < 1e-4);
}

fn check_sobel<S: TestFormat, D: TestOutput>(rng: &mut Rng, side: u32) {
    let (ops, gpu) = ops();
    let (size, border) = (random_size(rng), rng.choice(BORDERS).unwrap());
    println!("{size:?} with a window of {side} and {border:?}");
    let (picture, source) = Picture::random::<S>(&gpu, rng, size);
    let (derivative, smoothing) = (binomial(side - 2, 1), binomial(side - 1, 0));
    let dx = reference::filter(&picture, border, &derivative, &smoothing);
    let dy = reference::filter(&picture, border, &smoothing, &derivative);
    let length = Picture::from_fn(size, |x, y| {
        [0, 1, 2, 3].map(|channel| dx.at(x, y)[channel].hypot(dy.at(x, y)[channel]))
    });
    let gain: f64 = smoothing.iter().sum();
    for (sobel, due) in [(Sobel::x(), dx), (Sobel::y(), dy), (Sobel::magnitude(), length)] {
        let gradient = dirty_image::<D>(&gpu, rng, size);
        ops.sobel(&source, &gradient, sobel.size(side).border(border)).unwrap();
        due.assert_is(&gpu, &gradient, gain * float_slack::<S, D>());
    }
}

#[test]
fn sobel_matches_the_reference() {
    fn check<S: TestFormat, D: TestOutput>() {
        each_seed(6, |rng| check_sobel::<S, D>(rng, 3));
    }
    each_format_pair!(check);
    each_seed(3, |rng| [5, 7].into_iter().for_each(|side| check_sobel::<R8, R32f>(rng, side)));
}

#[test]
fn each_level_of_a_pyramid_is_made_from_the_one_before() {
    fn check<S: TestFormat, D: TestOutput>() {
        let (ops, gpu) = ops();
        each_seed(6, |rng| {
            let size = random_size(rng);
            let (mut above, source) = Picture::random::<S>(&gpu, rng, size);
            let levels: Vec<_> =
                pyramid_sizes(size).map(|size| dirty_image::<D>(&gpu, rng, size)).collect();
            ops.pyramid(&source, &levels).unwrap();
            for level in &levels {
                reference::pyramid_level(&above).assert_is(&gpu, level, float_slack::<S, D>());
                above = Picture::read(&gpu, level);
            }
            assert_eq!(above.size, [1, 1]);
        });
    }
    each_format_pair!(check);
}

#[test]
fn grey_is_luma_with_the_sources_alpha() {
    fn check<S: TestFormat, D: TestOutput>() {
        let (ops, gpu) = ops();
        each_seed(4, |rng| {
            let size = random_size(rng);
            let (picture, source) = Picture::random::<S>(&gpu, rng, size);
            let grey = dirty_image::<D>(&gpu, rng, size);
            ops.rgb_to_grey(&source, &grey).unwrap();
            let due = Picture::from_fn(size, |x, y| {
                let luma = reference::luma(picture.at(x, y));
                [luma, luma, luma, picture.at(x, y)[3]]
            });
            due.assert_is(&gpu, &grey, 3e-5);
        });
    }
    check::<Rgba8, Rgba8>();
    check::<Rgba32f, R32f>();
}
