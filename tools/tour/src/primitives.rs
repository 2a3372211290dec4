//! The parallel primitives. Each call has outputs of its own, so that every result is compared.

use crate::Memory;
use gles_compute::Result;
use gles_compute_kernels::{Expression, Kernels};

pub fn tour(ops: &Kernels, memory: &Memory) -> Result<()> {
    // The first is past one group of each kernel, and in whole quads. The second is neither.
    tour_at(ops, memory, 0, 8200)?;
    tour_at(ops, memory, 1, 1030)?;
    ops.sort(memory.buffer(&[3u32, 1, 2])?)?;
    ops.sort_pairs(memory.buffer(&[3u32, 1, 2])?, memory.buffer(&[0.5f32, 1.5, 2.5])?)
}

fn tour_at(ops: &Kernels, memory: &Memory, offset: usize, len: usize) -> Result<()> {
    let scrambled: Vec<u32> =
        (0..(offset + len) as u32).map(|i| i.wrapping_mul(0x9e37_79b9)).collect();
    let fractions: Vec<f32> = scrambled.iter().map(|number| *number as f32 / 4e9).collect();
    let new_numbers = || memory.buffer(&scrambled).map(|numbers| numbers.slice(offset..));
    let new_floats = || memory.buffer(&fractions).map(|floats| floats.slice(offset..));
    let (numbers, floats) = (new_numbers()?, new_floats()?);
    let (words, reals) = (|len| memory.zeroed::<u32>(len), |len| memory.zeroed::<f32>(len));

    ops.sum(&numbers, words(1)?)?;
    ops.sum(&floats, reals(1)?)?;
    ops.min(&numbers, words(1)?)?;
    ops.max(&floats, reals(1)?)?;
    ops.argmin(&numbers, words(1)?)?;
    ops.argmax(&floats, words(1)?)?;
    ops.exclusive_scan(&numbers, words(len)?)?;
    ops.inclusive_scan(&floats, reals(len)?)?;
    ops.compact(&floats, &numbers, reals(len)?, words(1)?)?;
    ops.compact_if(&floats, reals(100)?, words(1)?, "x > 0.5")?;
    ops.indices_if(&numbers, words(len)?, words(1)?, "x % 3u == 0u")?;
    // Ties, and then one greater number.
    let peak =
        memory.buffer(&[vec![0.5f32; offset + len - 1], vec![1.0]].concat())?.slice(offset..);
    for bins in [7, 4096, 8193] {
        ops.histogram(&numbers, words(bins)?, 1 << 30..3 << 30)?;
        ops.histogram(&peak, words(bins)?, 0.0..=1.0)?;
    }
    ops.top_k(&floats, reals(10)?, words(10)?)?;
    ops.top_k(&peak, reals(10)?, words(10)?)?;
    ops.top_k(floats.slice(..100), reals(10)?, words(10)?)?;
    ops.map(&floats, reals(len)?, Expression::new("sqrt(x) * gain").with("gain", 2.0f32))?;
    let below_peak = Expression::new("peak - x").with_buffer("peak", peak.slice(len - 1..));
    ops.map(&floats, reals(len)?, below_peak)?;
    ops.zip_map(&floats, &numbers, words(len)?, "x < 0.5 ? y : i")?;
    ops.map_in_place(new_numbers()?, "x ^ i")?;
    let most = len.min(1100);
    ops.sort(new_floats()?.slice(..most))?;
    ops.sort_pairs(new_numbers()?.slice(..most), new_floats()?.slice(..most))
}
