//! Random inputs that hold the awkward numbers, and the order that the primitives promise.

use crate::support::{each_candidate, each_seed, ops, portable_device};
use fastrand::Rng;
use gles_compute::Gpu;
use gles_compute_kernels::{Kernels, Number};
use std::cmp::Ordering;
use std::fmt::Debug;
use std::sync::LazyLock;

pub trait Sample: Number + Default {
    const AWKWARD: &[Self];
    fn of_bits(bits: u32) -> Self;
    fn as_bits(self) -> u32;
    fn order(&self, other: &Self) -> Ordering;
}

macro_rules! sample {
    ($type:ty, $order:ident, $awkward:expr) => {
        impl Sample for $type {
            const AWKWARD: &[Self] = &$awkward;
            fn of_bits(bits: u32) -> Self {
                Self::from_ne_bytes(bits.to_ne_bytes())
            }
            fn as_bits(self) -> u32 {
                u32::from_ne_bytes(self.to_ne_bytes())
            }
            fn order(&self, other: &Self) -> Ordering {
                self.$order(other)
            }
        }
    };
}

sample!(u32, cmp, [0, 1, 1 << 31, u32::MAX]);
sample!(i32, cmp, [i32::MIN, -1, 0, i32::MAX]);
sample!(
    f32,
    total_cmp,
    [
        -f32::NAN,
        f32::NEG_INFINITY,
        -0.0,
        0.0,
        1e-45,
        f32::INFINITY,
        f32::NAN,
        f32::from_bits(0x7fff_ffff),
        f32::from_bits(u32::MAX)
    ]
);

/// Any bits, a few values many times over, near neighbours, or one value throughout.
pub fn samples<T: Sample>(rng: &mut Rng, len: usize) -> Vec<T> {
    let awkward = |rng: &mut Rng| *rng.choice(T::AWKWARD).unwrap();
    let (style, base, constant) = (rng.u8(..5), rng.u32(..), awkward(rng));
    let sample = |_| match style {
        0 => T::of_bits(rng.u32(..)),
        1 if rng.u8(..50) > 0 => T::of_bits(rng.u32(..)),
        1 | 2 => awkward(rng),
        3 => T::of_bits(base ^ rng.u32(..600)),
        _ => constant,
    };
    (0..len).map(sample).collect()
}

/// Compares bits, so that NaN and -0 count, and names the first difference.
#[track_caller]
pub fn assert_same<T: Sample + Debug>(actual: &[T], expected: &[T]) {
    assert_eq!(actual.len(), expected.len());
    if let Some(i) = (0..actual.len()).find(|i| actual[*i].as_bits() != expected[*i].as_bits()) {
        panic!("element {i} of {} is {:?}, not {:?}", actual.len(), actual[i], expected[i]);
    }
}

/// Tests one operation at one length.
pub type Property = fn(&Kernels, &Gpu, &mut Rng, usize);

/// Tries the lengths around each boundary and some at random. Then, on portable limits, it tries a
/// length whose indices need over 16 bits, and whose launches are split into several dispatches.
pub fn at_many_lengths(properties: &[Property]) {
    const BOUNDARIES: [usize; 16] =
        [0, 1, 2, 3, 4, 5, 511, 512, 513, 1024, 1025, 1028, 8191, 8192, 8193, 20_000];
    let (ops, gpu) = ops();
    let mut lengths = BOUNDARIES.into_iter();
    each_seed(28, |rng| {
        let len = lengths.next().unwrap_or_else(|| rng.usize(..12_000) >> rng.u8(..6));
        properties.iter().for_each(|property| property(ops, &gpu, rng, len));
    });
    drop(gpu);

    static PORTABLE: LazyLock<Kernels> = LazyLock::new(|| Kernels::new(portable_device()));
    let gpu = portable_device().lock().unwrap();
    each_seed(2, |rng| properties.iter().for_each(|test| test(&PORTABLE, &gpu, rng, 70_001)));
}

/// Tries every choice of sizes on several groups, of which the last is short.
pub fn with_each_candidate(tunable: &str, property: Property) {
    each_candidate(tunable, |ops, gpu| each_seed(2, |rng| property(ops, gpu, rng, 18_001)));
}
