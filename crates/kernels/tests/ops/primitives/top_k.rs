use super::samples::{Sample, assert_same, at_many_lengths, samples, with_each_candidate};
use crate::support::Guarded;
use fastrand::Rng;
use gles_compute::Gpu;
use gles_compute_kernels::Kernels;

fn the_best_are_taken<T: Sample>(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let data = samples::<T>(rng, len);
    let choices = [1, rng.usize(..20), rng.usize(..500), rng.usize(..=len), len];
    let k = len.min(rng.choice(choices).unwrap());
    let scores = Guarded::new(gpu, rng, &data);
    let (best, indices) = (Guarded::new(gpu, rng, &data[..k]), Guarded::new(gpu, rng, &vec![0; k]));
    ops.top_k(&scores, &best, &indices).unwrap();

    let mut order: Vec<u32> = (0..len as u32).collect();
    order.sort_by(|a, b| data[*b as usize].order(&data[*a as usize]));
    assert_same(&indices.read(gpu), &order[..k]);
    assert_same(&best.read(gpu), &order[..k].iter().map(|i| data[*i as usize]).collect::<Vec<_>>());
    assert_same(&scores.read(gpu), &data);
}

#[test]
fn top_k_descends_and_ties_go_to_the_lowest_index() {
    at_many_lengths(&[
        the_best_are_taken::<f32>,
        the_best_are_taken::<u32>,
        the_best_are_taken::<i32>,
    ]);
    with_each_candidate("sort", the_best_are_taken::<u32>);
}
