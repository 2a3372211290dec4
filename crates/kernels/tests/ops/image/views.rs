//! Levels and layers, which are to an image what slices are to a buffer.

use super::picture::{Picture, dirty_image};
use crate::support::{assert_error, ops};
use fastrand::Rng;
use gles_compute::ErrorKind;
use gles_compute::image::{Filter, Rgba8, Sampler, Shape, Wrap};
use gles_compute_kernels::image::{Interpolation::Bilinear, Sobel};

#[test]
fn a_pyramid_may_fill_the_levels_of_its_own_source() {
    let ((ops, gpu), rng) = (ops(), &mut Rng::with_seed(0));
    let (picture, source) = Picture::random::<Rgba8>(&gpu, rng, [24, 12]);
    let apart = [[12, 6], [6, 3]].map(|size| dirty_image::<Rgba8>(&gpu, rng, size));
    ops.pyramid(&source, &apart).unwrap();

    let levels = gpu.zeroed_image::<Rgba8>(Shape::from([24, 12]).with_levels(3)).unwrap();
    gpu.write_image(&levels, &gpu.read_image(&source).unwrap()).unwrap();
    ops.pyramid(levels.level(0), &[levels.level(1), levels.level(2)]).unwrap();
    picture.assert_is(&gpu, &levels.level(0), 0.0);
    Picture::read(&gpu, &apart[0]).assert_is(&gpu, &levels.level(1), 0.0);
    Picture::read(&gpu, &apart[1]).assert_is(&gpu, &levels.level(2), 0.0);
}

#[test]
fn a_layer_may_be_a_destination_but_no_source() {
    let ((ops, gpu), rng) = (ops(), &mut Rng::with_seed(0));
    let (picture, source) = Picture::random::<Rgba8>(&gpu, rng, [9, 7]);
    let layers = gpu.zeroed_image::<Rgba8>(Shape::array([9, 7], 3)).unwrap();
    ops.crop(&source, [0, 0], layers.layer(1)).unwrap();
    let (zeros, pixels) = (vec![0; 9 * 7 * 4], gpu.read_image(&source).unwrap());
    assert_eq!(gpu.read_image(&layers).unwrap(), [&zeros[..], &pixels, &zeros].concat());

    let result = ops.sobel(layers.layer(1), &source, Sobel::x());
    assert_error(result, ErrorKind::Mismatch, &["sobel", "source", "layer"]);
    picture.assert_is(&gpu, &source, 0.0);
}

#[test]
fn a_sources_sampler_changes_nothing() {
    let ((ops, gpu), rng) = (ops(), &mut Rng::with_seed(0));
    let source = dirty_image::<Rgba8>(&gpu, rng, [9, 7]);
    let [plain, sampled] = [(); 2].map(|()| dirty_image::<Rgba8>(&gpu, rng, [20, 11]));
    let sampler = Sampler::new().filter(Filter::Linear).wrap(Wrap::Repeat);
    ops.resize(&source, &plain, Bilinear).unwrap();
    ops.resize(source.sampled(sampler), &sampled, Bilinear).unwrap();
    Picture::read(&gpu, &plain).assert_is(&gpu, &sampled, 0.0);
}
