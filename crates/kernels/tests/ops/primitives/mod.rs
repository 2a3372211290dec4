//! The parallel primitives.

mod arguments;
mod compact;
mod histogram;
mod large;
mod map;
mod reduce;
mod samples;
mod scan;
mod sort;
mod top_k;

use gles_compute::{Gpu, Result};
use gles_compute_kernels::{Expression, Kernels};

/// Calls every primitive in every variant of its kernels.
pub fn tour(ops: &Kernels, gpu: &Gpu) -> Result<()> {
    // The first is past one group of each kernel, and in whole quads. The second is neither.
    tour_at(ops, gpu, 0, 8200)?;
    tour_at(ops, gpu, 1, 1030)?;
    let (keys, values) = (gpu.buffer(&[3u32, 1, 2])?, gpu.buffer(&[0.5f32, 1.5, 2.5])?);
    ops.sort(&keys)?;
    ops.sort_pairs(&keys, &values)
}

fn tour_at(ops: &Kernels, gpu: &Gpu, offset: usize, len: usize) -> Result<()> {
    let numbers: Vec<u32> =
        (0..(offset + len) as u32).map(|i| i.wrapping_mul(0x9e37_79b9)).collect();
    let floats: Vec<f32> = numbers.iter().map(|number| *number as f32 / 4e9).collect();
    let (numbers, floats) =
        (gpu.buffer(&numbers)?.slice(offset..), gpu.buffer(&floats)?.slice(offset..));
    let (words, reals) = (gpu.zeroed::<u32>(len)?, gpu.zeroed::<f32>(len)?);
    let (word, real) = (gpu.zeroed::<u32>(1)?, gpu.zeroed::<f32>(1)?);

    ops.sum(&numbers, &word)?;
    ops.sum(&floats, &real)?;
    ops.min(&numbers, &word)?;
    ops.max(&floats, &real)?;
    ops.argmin(&numbers, &word)?;
    ops.argmax(&floats, &word)?;
    ops.exclusive_scan(&numbers, &words)?;
    ops.inclusive_scan(&floats, &reals)?;
    ops.compact(&floats, &numbers, &reals, &word)?;
    ops.compact_if(&floats, reals.slice(..100), &word, "x > 0.5")?;
    ops.indices_if(&numbers, &words, &word, "x % 3u == 0u")?;
    for bins in [7, 1024, 4096, 8192, 8193] {
        let bins = gpu.zeroed(bins)?;
        ops.histogram(&numbers, &bins, ..)?;
        ops.histogram(&floats, &bins, 0.0..1.0)?;
    }
    ops.top_k(&floats, reals.slice(..10), words.slice(..10))?;
    ops.top_k(floats.slice(..100), reals.slice(..10), words.slice(..10))?;
    ops.map(&floats, &reals, Expression::new("sqrt(x) * gain").with("gain", 2.0f32))?;
    ops.zip_map(&floats, &numbers, &words, "x < 0.5 ? y : i")?;
    ops.map_in_place(&numbers, "x ^ i")?;
    let most = len.min(1100);
    ops.sort(floats.slice(..most))?;
    ops.sort_pairs(numbers.slice(..most), floats.slice(..most))
}
