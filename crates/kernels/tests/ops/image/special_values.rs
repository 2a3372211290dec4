//! NaN, infinity and -0 in float images.

use crate::support::ops;
use gles_compute::image::{R32f, Rgba8};
use gles_compute::{Image, Result};
use gles_compute_kernels::image::{Gaussian, Interpolation, Sobel, Warp};

const SPECIAL: [f32; 6] = [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, f32::MAX];

#[test]
fn in_8_bits_a_nan_is_0_and_infinities_are_clamped() {
    let (ops, gpu) = ops();
    let source = gpu.image::<R32f>([6, 1], &SPECIAL).unwrap();
    let bytes = gpu.image::<Rgba8>([6, 1], &[9; 24]).unwrap();
    ops.crop(&source, [0, 0], &bytes).unwrap();
    let due = [0, 0, 255, 0, 0, 255].map(|level| [level, level, level, 255]);
    assert_eq!(gpu.read_image(&bytes).unwrap(), due.as_flattened());
}

#[test]
fn a_crop_keeps_special_values() {
    let (ops, gpu) = ops();
    let source = gpu.image::<R32f>([6, 1], &SPECIAL).unwrap();
    let copy = gpu.zeroed_image::<R32f>([6, 1]).unwrap();
    ops.crop(&source, [0, 0], &copy).unwrap();
    let copy = gpu.read_image(&copy).unwrap();
    assert!(copy[0].is_nan() && copy[1].is_nan());
    assert_eq!(copy[2..], SPECIAL[2..]);
}

#[test]
fn a_nan_or_an_infinity_spoils_only_the_windows_that_hold_it() {
    let (ops, gpu) = ops();
    type Operation<'a> = &'a dyn Fn(&Image<R32f>, &Image<R32f>) -> Result<()>;
    let shift = Warp::affine([[1.0, 0.0, 0.5], [0.0, 1.0, 0.0]]);
    // Each has the length of its output, and the pixels whose windows hold pixel 6 of 12.
    let operations: [(Operation, usize, &[usize]); 6] = [
        (&|from, to| ops.gaussian_blur(from, to, Gaussian::with_size(5)), 12, &[4, 5, 6, 7, 8]),
        (&|from, to| ops.sobel(from, to, Sobel::magnitude()), 12, &[5, 6, 7]),
        (&|from, to| ops.resize(from, to, Interpolation::Area), 4, &[2]),
        (&|from, to| ops.resize(from, to, Interpolation::Bilinear), 6, &[3]),
        (&|from, to| ops.warp(from, to, shift), 12, &[6, 7]),
        (&|from, to| ops.pyramid(from, std::slice::from_ref(to)), 6, &[2, 3, 4]),
    ];
    for special in [f32::NAN, f32::INFINITY] {
        let row: Vec<f32> = (0..12).map(|x| if x == 6 { special } else { 0.5 }).collect();
        let source = gpu.image([12, 1], &row).unwrap();
        for (operation, len, spoilt) in operations {
            let output = gpu.zeroed_image([len, 1]).unwrap();
            operation(&source, &output).unwrap();
            let output = gpu.read_image(&output).unwrap();
            let not_finite: Vec<usize> = (0..len).filter(|x| !output[*x].is_finite()).collect();
            assert_eq!(not_finite, spoilt, "{output:?}");
        }
    }
}
