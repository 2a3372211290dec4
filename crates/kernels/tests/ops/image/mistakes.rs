//! Each mistake is an error that names its cause, and changes nothing.

use super::picture::Picture;
use crate::support::{assert_error, ops, portable_device};
use fastrand::Rng;
use gles_compute::ErrorKind::{Limit, Mismatch, OutOfRange, Unsupported, WrongDevice};
use gles_compute::image::{R8, R32f, Rg8, Rgba8, Sampler, Shape};
use gles_compute::{Gpu, Image};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::image::Interpolation::{Area, Bilinear};
use gles_compute_kernels::image::{Gaussian, Rect, Sobel, Tensor, Warp, Yuv, YuvMatrix, YuvRange};

/// Gives `mistakes` a source of 9 x 7 and an output of `size`, and asserts that neither changes.
fn changing_nothing(
    size: [u32; 2],
    mistakes: impl Fn(&Kernels, &Gpu, &Image<Rgba8>, &Image<Rgba8>),
) {
    let ((ops, gpu), rng) = (ops(), &mut Rng::with_seed(0));
    let images = [[9, 7], size].map(|size| Picture::random::<Rgba8>(&gpu, rng, size));
    mistakes(ops, &gpu, &images[0].1, &images[1].1);
    images.iter().for_each(|(before, image)| before.assert_is(&gpu, image, 0.0));
}

const IDENTITY: [[f64; 3]; 2] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[test]
fn an_output_may_not_be_the_source() {
    changing_nothing([1, 1], |ops, _, image, dot| {
        for (name, result) in [
            ("resize", ops.resize(image, image, Bilinear)),
            ("crop", ops.crop(image, [0, 0], image)),
            ("warp", ops.warp(image, image, Warp::affine(IDENTITY))),
            ("gaussian_blur", ops.gaussian_blur(image, image, Gaussian::with_size(3))),
            ("sobel", ops.sobel(image, image, Sobel::x())),
            ("rgb_to_grey", ops.rgb_to_grey(image, image)),
            ("pyramid", ops.pyramid(dot, std::slice::from_ref(dot))),
        ] {
            assert_error(result, Mismatch, &[name, "overlaps `source`"]);
        }
    });
}

#[test]
fn a_wrong_size_names_both_sizes() {
    changing_nothing([7, 9], |ops, _, source, output| {
        for result in [
            ops.gaussian_blur(source, output, Gaussian::with_size(3)),
            ops.sobel(source, output, Sobel::x()),
            ops.rgb_to_grey(source, output),
        ] {
            assert_error(result, Mismatch, &["`destination` is 7 x 9, but must be 9 x 7"]);
        }
    });
}

#[test]
fn a_crop_must_hold_a_pixel_and_lie_within_the_source() {
    changing_nothing([4, 4], |ops, _, source, output| {
        let result = ops.crop(source, [6, 0], output);
        assert_error(result, OutOfRange, &["crop:", "4 x 4 at [6, 0]", "9 x 7"]);
        for (origin, size) in [([0, 0], [0, 3]), ([0, 7], [1, 1]), ([u32::MAX, 0], [2, 1])] {
            let result = ops.crop_and_resize(source, Rect::new(origin, size), output, Area);
            assert_error(result, OutOfRange, &["crop_and_resize:", "9 x 7"]);
        }
    });
}

#[test]
fn images_of_the_wrong_kind_are_refused() {
    let foreign = portable_device().lock().unwrap().zeroed_image::<Rgba8>([4, 4]).unwrap();
    changing_nothing([4, 4], |ops, gpu, source, output| {
        assert_error(ops.resize(&foreign, output, Area), WrongDevice, &["resize", "`source`"]);
        let layers = gpu.zeroed_image::<Rgba8>(Shape::array([4, 4], 2)).unwrap();
        assert_error(ops.resize(layers, output, Area), Mismatch, &["`source` has layers"]);
        let grey = gpu.zeroed_image::<R32f>([4, 4]).unwrap();
        assert_error(ops.resize(source, grey, Area), Mismatch, &["4 channels", "rgb_to_grey"]);
        assert_error(ops.resize(source.level(1), output, Area), OutOfRange, &["no level 1"]);
        for size in [[2, 2], [0, 0]] {
            let region = output.region([1, 1], size);
            assert_error(ops.resize(source, &region, Area), Mismatch, &["region"]);
            assert_error(
                ops.sobel(source.region([1, 1], size), region, Sobel::x()),
                Mismatch,
                &["region"],
            );
        }
    });
}

#[test]
fn a_window_must_be_one_that_exists() {
    changing_nothing([9, 7], |ops, _, source, output| {
        let blur = |window| ops.gaussian_blur(source, output, window);
        for size in [0, 4] {
            assert_error(blur(Gaussian::with_size(size)), OutOfRange, &["must be odd"]);
        }
        for sigma in [0.0, -1.0, f32::NAN, f32::INFINITY] {
            assert_error(blur(Gaussian::with_sigma(sigma)), OutOfRange, &["must be above 0"]);
        }
        assert_error(blur(Gaussian::with_size(227)), Limit, &["227", "225"]);
        assert_error(blur(Gaussian::with_sigma(f32::MAX)), Limit, &["225"]);
        assert_error(ops.sobel(source, output, Sobel::x().size(4)), OutOfRange, &["3, 5 or 7"]);
    });
}

#[test]
fn a_warp_needs_a_finite_inverse() {
    changing_nothing([4, 4], |ops, _, source, output| {
        for warp in [
            Warp::affine([[1.0, 2.0, 0.0], [2.0, 4.0, 0.0]]),
            Warp::affine([[1.0, 0.0, f64::NAN], [0.0, 1.0, 0.0]]),
            Warp::affine([[1.0, 0.0, f64::INFINITY], [0.0, 1.0, 0.0]]).inverse_map(),
            Warp::perspective([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [f64::NAN, 0.0, 1.0]])
                .inverse_map(),
            Warp::perspective([[0.0; 3]; 3]).inverse_map(),
        ] {
            assert_error(ops.warp(source, output, warp), OutOfRange, &["warp:", "singular"]);
        }
        let by_area = Warp::affine(IDENTITY).interpolation(Area);
        assert_error(ops.warp(source, output, by_area), Unsupported, &["Bilinear"]);
    });
}

#[test]
fn a_bad_later_level_leaves_the_first_unwritten() {
    changing_nothing([5, 4], |ops, gpu, source, first| {
        let with_second = |second| ops.pyramid(source, &[first.clone(), second]);
        let rounded_down = gpu.zeroed_image([2, 2]).unwrap();
        assert_error(with_second(rounded_down), Mismatch, &["`levels[1]` is 2 x 2", "3 x 2"]);
        let sampled = gpu.zeroed_image([3, 2]).unwrap().sampled(Sampler::new());
        assert_error(with_second(sampled), Mismatch, &["pyramid", "sampled()"]);
    });
}

#[test]
fn planes_must_go_with_the_frame() {
    changing_nothing([5, 3], |ops, gpu, _, rgb| {
        let convert = |frame| ops.yuv_to_rgb(frame, rgb, YuvMatrix::Bt601, YuvRange::Full);
        let [y, u, small] =
            [[5, 3], [3, 2], [2, 1]].map(|size| gpu.zeroed_image::<R8>(size).unwrap());
        let [uv, odd] = [[3, 2], [5, 3]].map(|size| gpu.zeroed_image::<Rg8>(size).unwrap());
        assert_error(convert(Yuv::Nv12 { y: &u, uv: &uv }), Mismatch, &["`y` is 3 x 2", "5 x 3"]);
        assert_error(convert(Yuv::Nv21 { y: &y, vu: &odd }), Mismatch, &["`vu` is 5 x 3", "3 x 2"]);
        assert_error(convert(Yuv::I420 { y: &y, u: &u, v: &small }), Mismatch, &["`v` is 2 x 1"]);
        assert_error(convert(Yuv::Yuyv(&odd)), Mismatch, &["6 x 3", "even"]);
        let grey = gpu.zeroed_image::<R32f>([5, 3]).unwrap();
        let result =
            ops.yuv_to_rgb(Yuv::Nv12 { y: &y, uv: &uv }, grey, YuvMatrix::Bt601, YuvRange::Full);
        assert_error(result, Mismatch, &["`rgb` has 1 channel"]);
    });
}

#[test]
fn a_tensor_must_fit_its_buffer() {
    changing_nothing([1, 1], |ops, gpu, source, _| {
        let output = gpu.buffer(&[7.0; 12]).unwrap();
        let make = |tensor| ops.image_to_tensor(source, &output, tensor);
        assert_error(make(Tensor::new([2, 3])), Mismatch, &["12 elements", "needs 18", "2 x 3"]);
        assert_error(make(Tensor::new([u32::MAX; 2])), Limit, &["32768"]);
        let fitting = Tensor::new([2, 2]);
        assert_error(make(fitting.crop(Rect::new([8, 0], [2, 2]))), OutOfRange, &["9 x 7"]);
        for (mean, deviation) in [(0.0, 0.0), (f32::NAN, 1.0), (0.0, f32::INFINITY)] {
            let result = make(fitting.normalize([mean; 3], [1.0, 1.0, deviation]));
            assert_error(result, OutOfRange, &["deviation"]);
        }
        assert_eq!(gpu.read(&output).unwrap(), [7.0; 12]);
    });
}
