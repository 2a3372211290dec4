use super::data::{Maker, assert_close, bits, flat, fuse, indices};
use crate::support::{each_candidate, each_seed, ops, portable_device};
use fastrand::Rng;
use gles_compute_kernels::Kernels;
use gles_compute_kernels::neural::Conv2d;
use std::array;

/// A window's movement. Every pair is the height's, then the width's.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    pub size: [usize; 2],
    pub stride: [usize; 2],
    pub dilation: [usize; 2],
    pub before: [usize; 2],
    pub after: [usize; 2],
}

impl Slide {
    pub fn square(side: usize) -> Self {
        let (size, padding) = ([side; 2], [side / 2; 2]);
        Self { size, stride: [1; 2], dilation: [1; 2], before: padding, after: padding }
    }

    fn random(rng: &mut Rng) -> Self {
        let mut pair = |least: usize, most: usize| [(); 2].map(|()| rng.usize(least..=most));
        let (size, stride, dilation) = (pair(1, 3), pair(1, 3), pair(1, 2));
        Self { size, stride, dilation, before: pair(0, 3), after: pair(0, 2) }
    }

    /// Counts the places where the window fits.
    pub fn output_shape(&self, input: [usize; 4], channels: usize) -> [usize; 4] {
        let [height, width] = array::from_fn(|axis| {
            let padded = self.before[axis] + input[1 + axis] + self.after[axis];
            let reach = (self.size[axis] - 1) * self.dilation[axis];
            (0..padded).step_by(self.stride[axis]).filter(|start| start + reach < padded).count()
        });
        [input[0], height, width, channels]
    }

    /// The input pixel under a tap of an output pixel's window, unless that is in the padding.
    pub fn source(
        &self,
        input: [usize; 4],
        pixel: [usize; 2],
        tap: [usize; 2],
    ) -> Option<[usize; 2]> {
        let [y, x] = array::from_fn(|axis| {
            let padded = pixel[axis] * self.stride[axis] + tap[axis] * self.dilation[axis];
            padded.checked_sub(self.before[axis]).filter(|at| *at < input[1 + axis])
        });
        Some([y?, x?])
    }
}

/// Runs a convolution with a random epilogue, checks it, and gives the result.
fn check(
    ops: &Kernels,
    make: &mut Maker,
    input: [usize; 4],
    [channels, groups]: [usize; 2],
    slide: Slide,
) -> Vec<f32> {
    println!("{input:?} to {channels} channels in {groups} groups, {slide:?}");
    let shape = slide.output_shape(input, channels);
    let (len, terms) = (shape.iter().product(), input[3] / groups);
    let filters = [slide.size[0], slide.size[1], terms, channels];
    let (values, buffer) = make.tensor(input.iter().product());
    let (taps, weights) = make.weights(filters.iter().product(), channels, |at| at % channels);
    let (fused, output) = (make.fused(channels, len), make.output(len));
    let layer = Conv2d::new(input, channels, slide.size)
        .stride(slide.stride)
        .dilation(slide.dilation)
        .uneven_padding(slide.before, slide.after)
        .groups(groups);
    assert_eq!(layer.output_shape().unwrap(), shape);
    ops.conv2d(&buffer, &weights, &output, fuse!(layer, fused)).unwrap();

    let expected = indices(shape).enumerate().map(|(index, [image, y, x, channel])| {
        let first = channel / (channels / groups) * terms;
        let mut sum = 0.0;
        for tap in indices(slide.size) {
            let Some([y, x]) = slide.source(input, [y, x], tap) else { continue };
            let pixel = flat(input, [image, y, x, first]);
            let filter = flat(filters, [tap[0], tap[1], 0, channel]);
            for term in 0..terms {
                sum += f64::from(values[pixel + term]) * f64::from(taps[filter + term * channels]);
            }
        }
        fused.apply(sum, channel, index)
    });
    let found = output.read(make.gpu);
    assert_close(&found, &expected.collect::<Vec<_>>(), 2e-5);
    found
}

fn random_input(rng: &mut Rng, channels: usize) -> [usize; 4] {
    [rng.usize(1..3), rng.usize(5..9), rng.usize(5..11), channels]
}

#[test]
fn convolutions_match_the_reference() {
    let (ops, gpu) = ops();
    each_seed(10, |rng| {
        let (groups, slide) = (rng.usize(1..4), Slide::random(rng));
        let mut make = Maker::new(&gpu, rng);
        let [inputs, outputs] = [(); 2].map(|()| groups * make.side(7));
        let input = random_input(make.rng, inputs);
        check(ops, &mut make, input, [outputs, groups], slide);
    });
}

#[test]
fn depthwise_convolutions_match_the_reference() {
    let (ops, gpu) = ops();
    let mut multipliers = [1, 1, 1, 1, 1, 2].into_iter();
    each_seed(6, |rng| {
        let mut make = Maker::new(&gpu, rng);
        let (channels, slide) = (make.side(14), Slide::random(make.rng));
        let input = random_input(make.rng, channels);
        check(ops, &mut make, input, [channels * multipliers.next().unwrap(), channels], slide);
    });
}

#[test]
fn one_by_one_convolutions_match_with_four_storage_blocks() {
    let (ops, gpu) = (Kernels::new(portable_device()), portable_device().lock().unwrap());
    let mut rng = Rng::with_seed(0);
    for (stride, groups) in [(1, 1), (2, 1), (1, 2)] {
        let slide = Slide { stride: [stride; 2], ..Slide::square(1) };
        check(&ops, &mut Maker::new(&gpu, &mut rng), [2, 3, 5, 12], [8, groups], slide);
    }
}

#[test]
fn every_tile_gives_the_same_bits() {
    let mut first = None;
    each_candidate("conv2d", |ops, gpu| {
        let rng = &mut Rng::with_seed(3);
        let mut make = Maker::aligned(gpu, rng);
        let slide = Slide { size: [1, 2], ..Slide::square(1) };
        let mut found = check(ops, &mut make, [1, 32, 20, 4], [20, 1], slide);
        found.extend(check(ops, &mut make, [1, 32, 20, 8], [8, 8], slide));
        assert!(*first.get_or_insert_with(|| bits(&found)) == bits(&found));
    });
}

#[test]
fn empty_convolutions_write_only_their_epilogue() {
    let (ops, gpu) = ops();
    let mut rng = Rng::with_seed(0);
    for (input, channels) in [([0, 3, 3, 2], 2), ([1, 3, 3, 2], 0), ([1, 3, 3, 0], 2)] {
        check(ops, &mut Maker::new(&gpu, &mut rng), input, [channels, 1], Slide::square(3));
    }
}

#[test]
fn the_longest_filters_lose_no_taps() {
    let (ops, gpu) = ops();
    for input @ [_, height, width, channels] in
        [[1, 140, 140, 2], [1, 10_000, 1, 2], [1, 3, 3, 26_000]]
    {
        let len = height * width * channels;
        let (ones, output) = (gpu.buffer(&vec![1.0; len]).unwrap(), gpu.zeroed(1).unwrap());
        ops.conv2d(&ones, &ones, &output, Conv2d::new(input, 1, [height, width])).unwrap();
        assert_eq!(gpu.read(&output).unwrap(), [len as f32]);
    }
}

#[test]
fn an_image_may_have_more_than_65535_groups() {
    let (ops, gpu) = (Kernels::new(portable_device()), portable_device().lock().unwrap());
    let height = 65_536 * ops.sizes("conv2d").unwrap().group.iter().product::<u32>() as usize + 2;
    let values: Vec<f32> = (0..height).map(|y| (y % 1000) as f32).collect();
    let (filter, output) = (gpu.buffer(&[1.0, 2.0]).unwrap(), gpu.zeroed(height - 1).unwrap());
    let layer = Conv2d::new([1, height, 1, 1], 1, [2, 1]);
    ops.conv2d(gpu.buffer(&values).unwrap(), &filter, &output, layer).unwrap();
    let expected = values.windows(2).map(|pair| pair[0] + 2.0 * pair[1]);
    assert!(gpu.read(&output).unwrap().into_iter().eq(expected));
}

#[test]
fn an_infinite_pixel_does_not_leak_into_the_padding_beside_it() {
    let (ops, gpu) = ops();
    let (input, output) = (gpu.buffer(&[f32::INFINITY; 2]).unwrap(), gpu.zeroed(3).unwrap());
    let layer = Conv2d::new([1, 1, 1, 2], 1, [1, 1]).padding([0, 1]);
    ops.conv2d(&input, gpu.buffer(&[1.0; 2]).unwrap(), &output, layer).unwrap();
    assert_eq!(gpu.read(&output).unwrap(), [0.0, f32::INFINITY, 0.0]);
}
