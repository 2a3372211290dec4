//! From an image to a tensor.

use super::picture::{Picture, Pixel, TestFormat, random_size};
use super::reference;
use super::resize::random_crop;
use crate::support::{Guarded, each_seed, ops};
use gles_compute::image::{R8, Rgba8, Rgba16f};
use gles_compute_kernels::image::Interpolation::{Area, Bilinear, Nearest};
use gles_compute_kernels::image::{Channels, Layout, Rect, Tensor};

/// The elements of a tensor that shows all of `picture`.
pub fn elements(
    picture: &Picture,
    channels: Channels,
    layout: Layout,
    [mean, deviation]: [[f32; 3]; 2],
) -> Vec<f64> {
    let of_pixel = |pixel @ [red, green, blue, _]: Pixel| -> Vec<f64> {
        let values = match channels {
            Channels::Grey => vec![reference::luma(pixel)],
            Channels::Bgr => vec![blue, green, red],
            _ => vec![red, green, blue],
        };
        let normalise = |at: usize| (values[at] - f64::from(mean[at])) / f64::from(deviation[at]);
        let padding = (channels == Channels::RgbPadded).then_some(0.0);
        (0..values.len()).map(normalise).chain(padding).collect()
    };
    let pixels: Vec<_> = picture.pixels.iter().copied().map(of_pixel).collect();
    match layout {
        Layout::Nhwc => pixels.concat(),
        _ => {
            (0..pixels[0].len()).flat_map(|at| pixels.iter().map(move |pixel| pixel[at])).collect()
        }
    }
}

#[track_caller]
pub fn assert_elements(actual: &[f32], due: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), due.len());
    for (index, (actual, due)) in actual.iter().zip(due).enumerate() {
        let is_close = (f64::from(*actual) - due).abs() <= tolerance;
        assert!(is_close, "element {index} is {actual}, and should be {due}");
    }
}

#[test]
fn a_tensor_matches_the_reference_on_any_slice() {
    fn check<S: TestFormat>(all_channels: &[Channels]) {
        let (ops, gpu) = ops();
        each_seed(24, |rng| {
            let (from, to) = (random_size(rng), random_size(rng));
            let (picture, source) = Picture::random::<S>(&gpu, rng, from);
            let (origin, size) = random_crop(rng, from);
            let how = rng.choice([Nearest, Bilinear, Area]).unwrap();
            let channels = *rng.choice(all_channels).unwrap();
            let layout = rng.choice([Layout::Nchw, Layout::Nhwc]).unwrap();
            let [mean, deviation] = [0.0, 0.2].map(|least| [(); 3].map(|()| least + rng.f32()));
            let tensor = Tensor::new(to)
                .crop(Rect::new(origin, size))
                .interpolation(how)
                .normalize(mean, deviation)
                .channels(channels)
                .layout(layout);
            println!("{from:?} to {tensor:?}");

            let scaled =
                reference::resize(&reference::crop(&picture, origin, size), to, how, false);
            let due = elements(&scaled, channels, layout, [mean, deviation]);
            let output = Guarded::new(&gpu, rng, &vec![f32::NAN; due.len()]);
            ops.image_to_tensor(&source, &output, tensor).unwrap();
            // OpenCV's weights for grey are up to 0.00002 from the standard's.
            let tolerance = if channels == Channels::Grey { 2e-4 } else { 1e-5 };
            assert_elements(&output.read(&gpu), &due, tolerance);
        });
    }
    check::<Rgba8>(&[Channels::Rgb, Channels::Bgr, Channels::RgbPadded, Channels::Grey]);
    check::<R8>(&[Channels::Rgb]);
    check::<Rgba16f>(&[Channels::Bgr]);
}

#[test]
fn a_tensor_is_planar_rgb_from_0_to_1_by_default() {
    let (ops, gpu) = ops();
    let source = gpu.image::<Rgba8>([2, 1], &[0, 51, 102, 9, 153, 204, 255, 9]).unwrap();
    let output = gpu.zeroed::<f32>(6).unwrap();
    ops.image_to_tensor(&source, &output, Tensor::new([2, 1])).unwrap();
    assert_elements(&gpu.read(&output).unwrap(), &[0.0, 0.6, 0.2, 0.8, 0.4, 1.0], 1e-6);
}

#[test]
fn an_empty_tensor_writes_nothing() {
    let (ops, gpu) = ops();
    let source = gpu.zeroed_image::<Rgba8>([3, 3]).unwrap();
    let output = Guarded::<f32>::at(&gpu, 5, &[]);
    ops.image_to_tensor(&source, &output, Tensor::new([0, 4]).interpolation(Area)).unwrap();
    assert!(output.read(&gpu).is_empty());
}
