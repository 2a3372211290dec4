use super::samples::{Sample, assert_same, at_many_lengths, samples, with_each_candidate};
use crate::support::{Guarded, each_seed, ops};
use fastrand::Rng;
use gles_compute::Gpu;
use gles_compute_kernels::Kernels;

fn sum_of<T: Sample>(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, values: &[T]) -> T {
    let total = Guarded::new(gpu, rng, &[T::of_bits(77)]);
    ops.sum(Guarded::new(gpu, rng, values), &total).unwrap();
    total.read(gpu)[0]
}

fn integers_wrap<T: Sample>(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let values = samples::<T>(rng, len);
    let expected = values.iter().fold(0u32, |sum, value| sum.wrapping_add(value.as_bits()));
    assert_same(&[sum_of(ops, gpu, rng, &values)], &[T::of_bits(expected)]);
}

fn floats_are_close(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let values: Vec<f32> = (0..len).map(|_| rng.f32() - 0.25).collect();
    let expected: f64 = values.iter().copied().map(f64::from).sum();
    let actual = f64::from(sum_of(ops, gpu, rng, &values));
    assert!((actual - expected).abs() <= 2e-7 * len as f64, "{actual} is not {expected}");
}

fn extremes_are_found<T: Sample>(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let data = samples::<T>(rng, len.max(1));
    // `min_by` gives the first of equals.
    let least = (0..data.len()).min_by(|a, b| data[*a].order(&data[*b])).unwrap();
    let greatest = (0..data.len()).min_by(|a, b| data[*b].order(&data[*a])).unwrap();
    let values = Guarded::new(gpu, rng, &data);
    let (found, indices) =
        (Guarded::new(gpu, rng, &[T::default(); 2]), Guarded::new(gpu, rng, &[7, 7]));
    ops.min(&values, found.slice.slice(..1)).unwrap();
    ops.max(&values, found.slice.slice(1..)).unwrap();
    ops.argmin(&values, indices.slice.slice(..1)).unwrap();
    ops.argmax(&values, indices.slice.slice(1..)).unwrap();
    assert_same(&found.read(gpu), &[data[least], data[greatest]]);
    assert_eq!(indices.read(gpu), [least as u32, greatest as u32]);
}

#[test]
fn sums_agree_with_the_cpu() {
    at_many_lengths(&[integers_wrap::<u32>, integers_wrap::<i32>, floats_are_close]);
    with_each_candidate("reduce", integers_wrap::<u32>);
}

#[test]
fn extremes_follow_the_total_order_and_ties_go_to_the_lowest_index() {
    at_many_lengths(&[
        extremes_are_found::<f32>,
        extremes_are_found::<u32>,
        extremes_are_found::<i32>,
    ]);
    with_each_candidate("reduce", extremes_are_found::<f32>);
}

#[test]
fn nothing_reduces_to_the_stated_results() {
    let (ops, gpu) = ops();
    let (none, results) = (gpu.zeroed::<f32>(0).unwrap(), gpu.buffer(&[1.0f32; 3]).unwrap());
    ops.sum(&none, results.slice(0..1)).unwrap();
    ops.min(&none, results.slice(1..2)).unwrap();
    ops.max(&none, results.slice(2..3)).unwrap();
    assert_same(&gpu.read(&results).unwrap(), &[0.0, f32::INFINITY, f32::NEG_INFINITY]);

    let (none, results) = (none.cast::<i32>().unwrap(), results.cast::<i32>().unwrap());
    ops.min(&none, results.slice(0..1)).unwrap();
    ops.max(&none, results.slice(1..2)).unwrap();
    ops.argmax(&none, results.slice(2..3).cast().unwrap()).unwrap();
    assert_eq!(gpu.read(&results).unwrap(), [i32::MAX, i32::MIN, u32::MAX as i32]);
}

#[test]
fn sums_keep_nan_and_infinity_and_a_zero_is_positive() {
    let (ops, gpu) = ops();
    each_seed(4, |rng| {
        let mut sum_with = |filler: f32, odd: &[f32]| {
            let mut values = [&vec![filler; rng.usize(..20_000)], odd].concat();
            rng.shuffle(&mut values);
            sum_of(ops, &gpu, rng, &values)
        };
        assert!(sum_with(1.0, &[f32::NAN]).is_nan());
        assert!(sum_with(1.0, &[f32::INFINITY, f32::NEG_INFINITY]).is_nan());
        assert_eq!(sum_with(1.0, &[f32::NEG_INFINITY]), f32::NEG_INFINITY);
        assert_same(&[sum_with(-0.0, &[-0.0])], &[0.0]);
    });
}

#[test]
fn a_float_sum_has_the_same_bits_on_every_run_and_at_every_offset() {
    let (ops, gpu) = ops();
    let mut rng = Rng::with_seed(0);
    let values: Vec<f32> = (0..50_000).map(|_| (rng.f32() - 0.5) * rng.f32().powi(-4)).collect();
    let sums: Vec<f32> = (0..8).map(|_| sum_of(ops, &gpu, &mut rng, &values)).collect();
    assert_same(&sums, &[sums[0]; 8]);
}
