use super::samples::{Sample, assert_same, at_many_lengths, samples, with_each_candidate};
use crate::support::Guarded;
use fastrand::Rng;
use gles_compute::Gpu;
use gles_compute_kernels::Kernels;

fn keys_are_sorted<T: Sample>(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let mut data = samples::<T>(rng, len);
    let keys = Guarded::new(gpu, rng, &data);
    ops.sort(&keys).unwrap();
    data.sort_by(T::order);
    assert_same(&keys.read(gpu), &data);
}

fn pairs_are_stable<T: Sample>(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let data = samples::<T>(rng, len);
    let mut order: Vec<u32> = (0..len as u32).collect();
    let (keys, values) = (Guarded::new(gpu, rng, &data), Guarded::new(gpu, rng, &order));
    ops.sort_pairs(&keys, &values).unwrap();
    order.sort_by(|a, b| data[*a as usize].order(&data[*b as usize]));
    assert_same(&values.read(gpu), &order);
    assert_same(&keys.read(gpu), &order.iter().map(|i| data[*i as usize]).collect::<Vec<_>>());
}

#[test]
fn keys_sort_as_on_the_cpu() {
    at_many_lengths(&[keys_are_sorted::<u32>, keys_are_sorted::<i32>, keys_are_sorted::<f32>]);
}

#[test]
fn pairs_sort_stably() {
    at_many_lengths(&[pairs_are_stable::<f32>, pairs_are_stable::<i32>]);
    with_each_candidate("sort", pairs_are_stable::<u32>);
}
