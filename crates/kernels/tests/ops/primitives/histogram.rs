use super::samples::{Sample, at_many_lengths, samples, with_each_candidate};
use crate::support::{Guarded, assert_error, ops};
use fastrand::Rng;
use gles_compute::{ErrorKind, Gpu};
use gles_compute_kernels::Kernels;
use std::ops::RangeBounds;

fn histogram_of<T: Sample>(
    ops: &Kernels,
    gpu: &Gpu,
    rng: &mut Rng,
    data: &[T],
    bins: usize,
    range: impl RangeBounds<T>,
) -> Vec<u32> {
    let bins = Guarded::new(gpu, rng, &vec![77; bins]);
    ops.histogram(Guarded::new(gpu, rng, data), &bins, range).unwrap();
    bins.read(gpu)
}

fn bin_count(rng: &mut Rng) -> usize {
    *rng.choice(&[1, 7, 256, 4096, 10_000]).unwrap()
}

fn integer_bins_are_exact<T: Sample + Into<i64>>(
    ops: &Kernels,
    gpu: &Gpu,
    rng: &mut Rng,
    len: usize,
) {
    let mut ends = samples::<T>(rng, 2);
    ends.sort_by(T::order);
    let (low, width, bins) =
        (ends[0].into(), ends[1].into() - ends[0].into() + 1, bin_count(rng) as i64);
    // Each lies on an edge between two bins, or next to one.
    let on_edge = |_| T::of_bits((low + rng.i64(0..=bins) * width / bins + rng.i64(-1..=1)) as u32);
    let data: Vec<T> = (0..len).map(on_edge).collect();

    let mut expected = vec![0; bins as usize];
    let distances =
        data.iter().map(|value| (*value).into() - low).filter(|d| (0..width).contains(d));
    distances.for_each(|distance| expected[(distance * bins / width) as usize] += 1);
    assert!(histogram_of(ops, gpu, rng, &data, bins as usize, ends[0]..=ends[1]) == expected);
}

fn float_bins_follow_the_formula(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let (range, bins) = (-rng.f32()..rng.f32() + 0.1, bin_count(rng));
    let mut data = samples::<f32>(rng, len / 4);
    data.resize_with(len, || rng.f32() * 2.0 - 1.0);
    let mut expected = vec![0; bins];
    for value in data.iter().filter(|value| range.contains(value)) {
        let bin = (value - range.start) * (bins as f32 / (range.end - range.start));
        expected[(bin as usize).min(bins - 1)] += 1;
    }
    assert!(histogram_of(ops, gpu, rng, &data, bins, range) == expected);
}

#[test]
fn histograms_agree_with_the_cpu() {
    at_many_lengths(&[
        integer_bins_are_exact::<u32>,
        integer_bins_are_exact::<i32>,
        float_bins_follow_the_formula,
    ]);
    with_each_candidate("histogram", integer_bins_are_exact::<u32>);
}

#[test]
fn the_ends_of_a_range_count_as_rust_says() {
    let ((ops, gpu), rng) = (ops(), &mut Rng::with_seed(0));
    let floats = [-0.0, 0.0, 0.5, 1.0, -1.0, f32::NAN, f32::INFINITY];
    assert_eq!(histogram_of(ops, &gpu, rng, &floats, 2, 0.0..1.0), [2, 1]);
    assert_eq!(histogram_of(ops, &gpu, rng, &floats, 2, 0.0..=1.0), [2, 2]);
    assert_eq!(histogram_of(ops, &gpu, rng, &floats, 2, -1.0..0.0), [1, 0]);
    assert_eq!(histogram_of(ops, &gpu, rng, &floats, 2, -1.0..=-0.0), [1, 2]);
    assert_eq!(histogram_of(ops, &gpu, rng, &[i32::MIN, -1, 0, 1, i32::MAX], 2, ..), [2, 3]);
}

#[test]
fn a_range_that_cannot_be_divided_is_an_error() {
    let (ops, gpu) = ops();
    let (values, bins) = (gpu.buffer(&[1.0f32]).unwrap(), gpu.buffer(&[7, 7]).unwrap());
    for range in [1.0..1.0, 2.0..1.0, 0.0..f32::INFINITY, 0.0..f32::NAN, f32::MIN..f32::MAX] {
        assert_error(
            ops.histogram(&values, &bins, range),
            ErrorKind::OutOfRange,
            &["histogram:", "2 bins"],
        );
    }
    assert_error(
        ops.histogram(values.cast::<u32>().unwrap(), &bins, ..0),
        ErrorKind::OutOfRange,
        &["0 to 0"],
    );
    assert_error(
        ops.histogram(&values, bins.slice(..0), 0.0..1.0),
        ErrorKind::Mismatch,
        &["`bins`"],
    );
    assert_eq!(gpu.read(&bins).unwrap(), [7, 7]);
}
