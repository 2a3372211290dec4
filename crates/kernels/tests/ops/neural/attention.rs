//! A transformer's attention block, written as a user would write it.

use super::data::{Maker, assert_close, indices};
use super::norms::softmax;
use crate::support::ops;
use fastrand::Rng;
use gles_compute::{Buffer, Gpu, Result};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::neural::{Matmul, Softmax};

const TOKENS: usize = 7;
const HEADS: usize = 3;
const DEPTH: usize = 8;
const WIDTH: usize = HEADS * DEPTH;

/// Gives `x + attention(x)`, with a causal mask.
fn attend(
    ops: &Kernels,
    gpu: &Gpu,
    x: &Buffer<f32>,
    [to_qkv, to_output]: [&Buffer<f32>; 2],
) -> Result<Buffer<f32>> {
    let (len, scores_len) = (TOKENS * WIDTH, HEADS * TOKENS * TOKENS);
    let (qkv, by_head) = (gpu.zeroed(3 * len)?, gpu.zeroed(3 * len)?);
    let (scores, shares) = (gpu.zeroed(scores_len)?, gpu.zeroed(scores_len)?);
    let (mixed, merged, output) = (gpu.zeroed(len)?, gpu.zeroed(len)?, gpu.zeroed(len)?);
    let [q, k, v] = [0, 1, 2].map(|part| by_head.slice(part * len..(part + 1) * len));

    ops.matmul(x, to_qkv, &qkv, [TOKENS, WIDTH, 3 * WIDTH])?;
    ops.transpose(&qkv, &by_head, [TOKENS, 3, HEADS, DEPTH], [1, 2, 0, 3])?;
    let likeness = Matmul::new([TOKENS, DEPTH, TOKENS]).batch(HEADS).transpose_b();
    ops.matmul(&q, &k, &scores, likeness.scale((DEPTH as f32).powf(-0.5)))?;
    ops.softmax(&scores, &shares, Softmax::new([TOKENS, TOKENS]).batch(HEADS).causal())?;
    ops.matmul(&shares, &v, &mixed, Matmul::new([TOKENS, TOKENS, DEPTH]).batch(HEADS))?;
    ops.transpose(&mixed, &merged, [HEADS, TOKENS, DEPTH], [1, 0, 2])?;
    ops.matmul(&merged, to_output, &output, Matmul::new([TOKENS, WIDTH, WIDTH]).residual(x))?;
    Ok(output)
}

/// The same for the last token of `x` alone, as when text is generated. The cache keeps each
/// earlier token's key and value.
fn attend_to_cache(
    ops: &Kernels,
    gpu: &Gpu,
    x: &Buffer<f32>,
    [to_qkv, to_output]: [&Buffer<f32>; 2],
    cache: &[Buffer<f32>; 2],
) -> Result<Buffer<f32>> {
    let (tokens, len) = (x.len() / WIDTH, x.len());
    let (token, qkv) = (x.slice(len - WIDTH..), gpu.zeroed(3 * WIDTH)?);
    let (scores, shares) = (gpu.zeroed(HEADS * tokens)?, gpu.zeroed(HEADS * tokens)?);
    let (mixed, output) = (gpu.zeroed(WIDTH)?, gpu.zeroed(WIDTH)?);
    let [q, k, v] = [0, 1, 2].map(|part| qkv.slice(part * WIDTH..(part + 1) * WIDTH));
    let [keys, values] = cache.each_ref().map(|part| part.slice(..len));

    ops.matmul(&token, to_qkv, &qkv, [1, WIDTH, 3 * WIDTH])?;
    gpu.copy(&k, keys.slice(len - WIDTH..))?;
    gpu.copy(&v, values.slice(len - WIDTH..))?;
    let by_head = |shape| Matmul::new(shape).batch(HEADS).interleave_b();
    let likeness = by_head([1, DEPTH, tokens]).transpose_b().scale((DEPTH as f32).powf(-0.5));
    ops.matmul(&q, &keys, &scores, likeness)?;
    ops.softmax(&scores, &shares, [HEADS, tokens])?;
    ops.matmul(&shares, &values, &mixed, by_head([1, tokens, DEPTH]))?;
    ops.matmul(&mixed, to_output, &output, Matmul::new([1, WIDTH, WIDTH]).residual(&token))?;
    Ok(output)
}

fn reference(x: &[f32], to_qkv: &[f32], to_output: &[f32]) -> Vec<f64> {
    let project = |token: usize, part: usize, feature: usize| -> f64 {
        let weight = |at: usize| f64::from(to_qkv[(at * 3 + part) * WIDTH + feature]);
        (0..WIDTH).map(|at| f64::from(x[token * WIDTH + at]) * weight(at)).sum()
    };
    let mut output: Vec<f64> = x.iter().map(|value| (*value).into()).collect();
    for [query, head] in indices([TOKENS, HEADS]) {
        let features = head * DEPTH..(head + 1) * DEPTH;
        let score = |key| {
            let terms = features.clone().map(|at| project(query, 0, at) * project(key, 1, at));
            terms.sum::<f64>() / (DEPTH as f64).sqrt()
        };
        let shares = softmax(&(0..=query).map(score).collect::<Vec<_>>());
        for at in features.clone() {
            let mixed: f64 = (0..=query).map(|key| shares[key] * project(key, 2, at)).sum();
            for column in 0..WIDTH {
                output[query * WIDTH + column] += mixed * f64::from(to_output[at * WIDTH + column]);
            }
        }
    }
    output
}

#[test]
fn an_attention_block_takes_seven_calls() {
    let (ops, gpu) = ops();
    let rng = &mut Rng::with_seed(0);
    let mut make = Maker::aligned(&gpu, rng);
    let [x, to_qkv, to_output] = [TOKENS, 3 * WIDTH, WIDTH].map(|rows| make.tensor(rows * WIDTH));
    let output = attend(ops, &gpu, &x.1, [&to_qkv.1, &to_output.1]).unwrap();
    assert_close(&gpu.read(&output).unwrap(), &reference(&x.0, &to_qkv.0, &to_output.0), 2e-5);
}

#[test]
fn tokens_may_come_one_at_a_time() {
    let (ops, gpu) = ops();
    let rng = &mut Rng::with_seed(1);
    let mut make = Maker::aligned(&gpu, rng);
    let [x, to_qkv, to_output] = [TOKENS, 3 * WIDTH, WIDTH].map(|rows| make.tensor(rows * WIDTH));
    let cache = [(); 2].map(|()| gpu.zeroed(TOKENS * WIDTH).unwrap());
    for (token, expected) in reference(&x.0, &to_qkv.0, &to_output.0).chunks(WIDTH).enumerate() {
        let so_far = x.1.slice(..(token + 1) * WIDTH);
        let output =
            attend_to_cache(ops, &gpu, &so_far, [&to_qkv.1, &to_output.1], &cache).unwrap();
        assert_close(&gpu.read(&output).unwrap(), expected, 2e-5);
    }
}
