use super::samples::{Sample, assert_same, at_many_lengths, samples, with_each_candidate};
use crate::support::{Guarded, each_seed, ops};
use fastrand::Rng;
use gles_compute::Gpu;
use gles_compute_kernels::Kernels;

/// The exclusive and the inclusive sums.
fn scans_of<T: Sample>(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, data: &[T]) -> [Vec<T>; 2] {
    let input = Guarded::new(gpu, rng, data);
    let [exclusive, inclusive] = [(); 2].map(|()| Guarded::new(gpu, rng, data));
    ops.exclusive_scan(&input, &exclusive).unwrap();
    ops.inclusive_scan(&input, &inclusive).unwrap();
    assert_same(&input.read(gpu), data);
    [exclusive.read(gpu), inclusive.read(gpu)]
}

fn assert_scans<T: Sample>(
    ops: &Kernels,
    gpu: &Gpu,
    rng: &mut Rng,
    data: &[T],
    add: fn(T, T) -> T,
) {
    let mut sums = vec![T::default()];
    data.iter().for_each(|value| sums.push(add(sums[sums.len() - 1], *value)));
    let [exclusive, inclusive] = scans_of(ops, gpu, rng, data);
    assert_same(&exclusive, &sums[..data.len()]);
    assert_same(&inclusive, &sums[1..]);
}

fn integers_wrap<T: Sample>(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let data = samples::<T>(rng, len);
    assert_scans(ops, gpu, rng, &data, |a, b| T::of_bits(a.as_bits().wrapping_add(b.as_bits())));
}

/// Sums of quarters are exact in any order.
fn floats_add_up(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let data: Vec<f32> = (0..len).map(|_| f32::from(rng.i8(..)) / 4.0).collect();
    assert_scans(ops, gpu, rng, &data, |a, b| a + b);
}

#[test]
fn scans_agree_with_the_cpu() {
    at_many_lengths(&[integers_wrap::<u32>, integers_wrap::<i32>, floats_add_up]);
    with_each_candidate("scan", integers_wrap::<u32>);
}

#[test]
fn infinity_and_nan_reach_only_the_later_sums_and_zeros_are_positive() {
    let (ops, gpu) = ops();
    each_seed(4, |rng| {
        let (infinity, nan) = (rng.usize(..2000), rng.usize(2000..4000));
        let mut data = vec![-0.0; 4001];
        (data[infinity], data[nan]) = (f32::INFINITY, f32::NAN);
        for (sums, delay) in scans_of(ops, &gpu, rng, &data).iter().zip([1, 0]) {
            let (zeros, rest) = sums.split_at(infinity + delay);
            let (infinities, nans) = rest.split_at(nan - infinity);
            assert!(zeros.iter().all(|sum| sum.to_bits() == 0));
            assert!(infinities.iter().all(|sum| *sum == f32::INFINITY));
            assert!(nans.iter().all(|sum| sum.is_nan()));
        }
    });
}
