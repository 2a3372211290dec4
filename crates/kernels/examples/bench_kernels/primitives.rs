//! The rows of the parallel primitives.

use crate::table::{Bench, Row};
use gles_compute::types::{Element, UVec4};
use gles_compute::{Buffer, Gpu, Result, Source};
use std::cmp::Reverse;

fn random(len: usize) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..len).map(|_| rng.u32(..)).collect()
}

/// The sum of the numbers before each, and then of all.
fn running_sums(numbers: &[u32]) -> Vec<u32> {
    let mut sums = vec![0u32];
    numbers.iter().for_each(|number| sums.push(number.wrapping_add(sums[sums.len() - 1])));
    sums
}

fn copier<T: Element>(
    gpu: &Gpu,
    glsl_type: &str,
    from: &Buffer<T>,
    to: &Buffer<T>,
) -> Result<impl Fn() -> Result<()> + use<T>> {
    let kernel = gpu.kernel(
        Source::new(include_str!("copy.comp")).name("copy.comp").define("ELEMENT", glsl_type),
    )?;
    let len = from.len();
    let launch =
        gpu.launch(&kernel).bind("From", from).bind("To", to).set("count", len as u32).clone();
    Ok(move || launch.clone().run(len))
}

pub fn against_a_copy(bench: &Bench) -> anyhow::Result<()> {
    let Bench { gpu, ops, .. } = bench;
    let data = random(1 << 24);
    let (sums, len) = (running_sums(&data), data.len());
    let (input, output, total) = (gpu.buffer(&data)?, gpu.zeroed(len)?, gpu.zeroed(1)?);
    let holds = |buffer: &Buffer<u32>, expected: &[u32]| Ok(gpu.read(buffer)? == expected);
    bench.table(
        "16,777,216 u32",
        &[
            Row {
                name: "Plain copy kernel",
                tunable: None,
                run: &copier(gpu, "uint", &input, &output)?,
                is_right: &|| holds(&output, &data),
            },
            Row {
                name: "sum",
                tunable: Some("reduce"),
                run: &|| ops.sum(&input, &total),
                is_right: &|| holds(&total, &sums[len..]),
            },
            Row {
                name: "exclusive_scan",
                tunable: Some("scan"),
                run: &|| ops.exclusive_scan(&input, &output),
                is_right: &|| holds(&output, &sums[..len]),
            },
            Row {
                name: "Copy kernel, uvec4",
                tunable: None,
                run: &copier::<UVec4>(gpu, "uvec4", &input.cast()?, &output.cast()?)?,
                is_right: &|| holds(&output, &data),
            },
        ],
    )
}

pub fn on_a_million(bench: &Bench) -> anyhow::Result<()> {
    const K: usize = 100;
    let Bench { gpu, ops, .. } = bench;
    let data = random(1_000_000);
    let (sums, len) = (running_sums(&data), data.len());
    let mut ascending: Vec<u32> = (0..len as u32).collect();
    let (indices, mut descending) = (gpu.buffer(&ascending)?, ascending.clone());
    ascending.sort_by_key(|i| data[*i as usize]);
    descending.sort_by_key(|i| Reverse(data[*i as usize]));
    let sorted: Vec<u32> = ascending.iter().map(|i| data[*i as usize]).collect();
    let odd: Vec<u32> = data.iter().copied().filter(|x| x % 2 == 1).collect();
    let halves: Vec<u32> = data.iter().map(|x| x >> 1).collect();
    let mut top_bytes = [0; 256];
    data.iter().for_each(|x| top_bytes[*x as usize >> 24] += 1);

    let (input, output, second) = (gpu.buffer(&data)?, gpu.zeroed(len)?, gpu.zeroed(len)?);
    let word = gpu.zeroed(1)?;
    let starts_with = |buffer: &Buffer<u32>, expected: &[u32]| {
        Ok(gpu.read(buffer.slice(..expected.len()))? == expected)
    };
    bench.table(
        "1,000,000 u32",
        &[
            Row {
                name: "Plain copy kernel",
                tunable: None,
                run: &copier(gpu, "uint", &input, &output)?,
                is_right: &|| starts_with(&output, &data),
            },
            Row {
                name: "map",
                tunable: Some("map"),
                run: &|| ops.map(&input, &output, "x >> 1u"),
                is_right: &|| starts_with(&output, &halves),
            },
            Row {
                name: "sum",
                tunable: Some("reduce"),
                run: &|| ops.sum(&input, &word),
                is_right: &|| starts_with(&word, &sums[len..]),
            },
            Row {
                name: "sum, not in whole quads",
                tunable: None,
                run: &|| ops.sum(input.slice(..len - 1), &word),
                is_right: &|| starts_with(&word, &sums[len - 1..len]),
            },
            Row {
                name: "argmax",
                tunable: None,
                run: &|| ops.argmax(&input, &word),
                is_right: &|| starts_with(&word, &descending[..1]),
            },
            Row {
                name: "exclusive_scan",
                tunable: Some("scan"),
                run: &|| ops.exclusive_scan(&input, &output),
                is_right: &|| starts_with(&output, &sums[..len]),
            },
            Row {
                name: "compact_if, keeping half",
                tunable: Some("compact"),
                run: &|| ops.compact_if(&input, &output, &word, "(x & 1u) == 1u"),
                is_right: &|| starts_with(&output, &odd),
            },
            Row {
                name: "histogram, 256 bins",
                tunable: Some("histogram"),
                run: &|| ops.histogram(&input, output.slice(..256), ..),
                is_right: &|| starts_with(&output, &top_bytes),
            },
            Row {
                name: "top_k, 100",
                tunable: None,
                run: &|| ops.top_k(&input, output.slice(..K), second.slice(..K)),
                is_right: &|| starts_with(&second, &descending[..K]),
            },
            Row {
                name: "copy and sort",
                tunable: Some("sort"),
                run: &|| gpu.copy(&input, &output).and_then(|()| ops.sort(&output)),
                is_right: &|| starts_with(&output, &sorted),
            },
            Row {
                name: "copy and sort_pairs",
                tunable: None,
                run: &|| {
                    gpu.copy(&input, &output)?;
                    gpu.copy(&indices, &second)?;
                    ops.sort_pairs(&output, &second)
                },
                is_right: &|| starts_with(&second, &ascending),
            },
        ],
    )
}
