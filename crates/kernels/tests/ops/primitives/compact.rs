use super::samples::{Sample, assert_same, at_many_lengths, samples, with_each_candidate};
use crate::support::Guarded;
use fastrand::Rng;
use gles_compute::{Buffer, Gpu, Result};
use gles_compute_kernels::{Expression, Kernels};

/// Gives `compact` an output that is often too short, and checks it and the count.
fn assert_keeps<T: Sample>(
    gpu: &Gpu,
    rng: &mut Rng,
    mut expected: Vec<T>,
    compact: impl FnOnce(&Buffer<T>, &Buffer<u32>) -> Result<()>,
) {
    let (room, untouched) = (rng.usize(..=3 * expected.len() + 1), T::of_bits(77));
    let (kept, count) =
        (Guarded::new(gpu, rng, &vec![untouched; room]), Guarded::new(gpu, rng, &[77]));
    compact(&kept.slice, &count.slice).unwrap();
    assert_eq!(count.read(gpu), [expected.len().min(room) as u32]);
    expected.resize(room, untouched);
    assert_same(&kept.read(gpu), &expected);
}

fn flagged_values_are_kept<T: Sample>(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let (data, per_cent) = (samples::<T>(rng, len), *rng.choice(&[0, 1, 50, 50, 100]).unwrap());
    let flags: Vec<u32> =
        (0..len).map(|_| u32::from(rng.u8(..100) < per_cent) << rng.u8(..32)).collect();
    let expected = (0..len).filter(|i| flags[*i] != 0).map(|i| data[i]).collect();
    let (values, flags) = (Guarded::new(gpu, rng, &data), Guarded::new(gpu, rng, &flags));
    assert_keeps(gpu, rng, expected, |kept, count| ops.compact(values, flags, kept, count));
}

fn conditions_select(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let (data, least) = (samples::<i32>(rng, len), rng.i32(..));
    let condition = Expression::new("x >= least && i % 5u != 1u").with("least", least);
    let indices: Vec<u32> =
        (0..len as u32).filter(|i| data[*i as usize] >= least && i % 5 != 1).collect();
    let expected = indices.iter().map(|i| data[*i as usize]).collect();
    let values = Guarded::new(gpu, rng, &data);
    assert_keeps(gpu, rng, expected, |kept, count| {
        ops.compact_if(&values, kept, count, &condition)
    });
    assert_keeps(gpu, rng, indices, |kept, count| ops.indices_if(&values, kept, count, &condition));
}

#[test]
fn compaction_keeps_order_and_bits_and_drops_what_does_not_fit() {
    at_many_lengths(&[flagged_values_are_kept::<f32>, conditions_select]);
    with_each_candidate("compact", flagged_values_are_kept::<u32>);
}
