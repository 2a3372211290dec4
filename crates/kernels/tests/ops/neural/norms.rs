//! Softmax and layer norm.

use super::data::{Maker, assert_close};
use crate::support::{each_candidate, each_seed, ops, portable_device};
use fastrand::Rng;
use gles_compute_kernels::Kernels;
use gles_compute_kernels::neural::{LayerNorm, Softmax};

const HIDDEN: f32 = f32::NEG_INFINITY;

pub fn softmax(scores: &[f64]) -> Vec<f64> {
    let greatest = scores.iter().copied().fold(f64::MIN, f64::max);
    let powers: Vec<f64> = scores.iter().map(|score| (score - greatest).exp()).collect();
    let total = powers.iter().sum::<f64>().max(1.0);
    powers.iter().map(|power| power / total).collect()
}

fn normalize(row: &[f32], subtracts_mean: bool, epsilon: f64) -> Vec<f64> {
    let average = |of: &dyn Fn(f64) -> f64| {
        row.iter().map(|value| of((*value).into())).sum::<f64>() / row.len() as f64
    };
    let mean = if subtracts_mean { average(&|value| value) } else { 0.0 };
    let deviation = (average(&|value| (value - mean).powi(2)) + epsilon).sqrt();
    row.iter().map(|value| (f64::from(*value) - mean) / deviation).collect()
}

fn check_softmax(ops: &Kernels, make: &mut Maker, [batch, rows, columns]: [usize; 3]) {
    let len = batch * rows * columns;
    let scores: Vec<f32> = make.floats(len).iter().map(|score| score * 8.0).collect();
    let (input, output) = (make.place(&scores), make.output(len));
    let is_causal = make.rng.bool() && rows <= columns;
    let mut options = Softmax::new([rows, columns]).batch(batch);
    let mut mask = vec![0.0];
    if let Some(len) = [columns, rows * columns, len].get(make.rng.usize(..5)) {
        mask = make.floats(*len).iter().map(|x| if *x < -0.5 { HIDDEN } else { *x }).collect();
        options = options.mask(make.place(&mask));
    }
    ops.softmax(&input, &output, if is_causal { options.causal() } else { options }).unwrap();

    let masked: Vec<f64> = (0..len)
        .map(|at| {
            let is_later = at % columns + rows > at / columns % rows + columns;
            f64::from(if is_causal && is_later {
                HIDDEN
            } else {
                scores[at] + mask[at % mask.len()]
            })
        })
        .collect();
    let expected: Vec<f64> = masked.chunks(columns.max(1)).flat_map(softmax).collect();
    assert_close(&output.read(make.gpu), &expected, 1e-6);
}

fn check_layer_norm(ops: &Kernels, make: &mut Maker, [rows, columns]: [usize; 2]) {
    let ((values, input), output) = (make.tensor(rows * columns), make.output(rows * columns));
    let (gain, bias) = (make.maybe_tensor(columns), make.maybe_tensor(columns));
    let (is_rms, epsilon) = (make.rng.bool(), make.rng.f32() / 8.0);
    let norm = LayerNorm::new([rows, columns]).epsilon(epsilon);
    let norm = gain.iter().fold(norm, |norm, (_, gain)| norm.gain(gain));
    let norm = bias.iter().fold(norm, |norm, (_, bias)| norm.bias(bias));
    ops.layer_norm(&input, &output, if is_rms { norm.rms() } else { norm }).unwrap();

    let plain =
        values.chunks(columns.max(1)).flat_map(|row| normalize(row, !is_rms, epsilon.into()));
    let expected = plain.enumerate().map(|(at, value)| {
        value * gain.as_ref().map_or(1.0, |(gain, _)| gain[at % columns].into())
            + bias.as_ref().map_or(0.0, |(bias, _)| f64::from(bias[at % columns]))
    });
    assert_close(&output.read(make.gpu), &expected.collect::<Vec<_>>(), 1e-5);
}

#[test]
fn softmax_matches_the_reference() {
    let (ops, gpu) = ops();
    each_seed(30, |rng| {
        let mut make = Maker::new(&gpu, rng);
        let shape = [make.rng.usize(..4), make.rng.usize(..12), make.side(20)];
        check_softmax(ops, &mut make, shape);
    });
    check_softmax(ops, &mut Maker::new(&gpu, &mut Rng::with_seed(0)), [2, 3, 0]);
}

#[test]
fn layer_norm_matches_the_reference() {
    let (ops, gpu) = ops();
    each_seed(8, |rng| {
        let mut make = Maker::new(&gpu, rng);
        let shape = [make.rng.usize(..20), make.side(40)];
        check_layer_norm(ops, &mut make, shape);
    });
    check_layer_norm(ops, &mut Maker::new(&gpu, &mut Rng::with_seed(0)), [3, 0]);
}

#[test]
fn both_match_with_every_team() {
    let mut rng = Rng::with_seed(0);
    each_candidate("softmax", |ops, gpu| {
        let mut make = Maker::new(gpu, &mut rng);
        let columns = 300 + make.side(100);
        check_softmax(ops, &mut make, [1, 3, columns]);
        check_layer_norm(ops, &mut make, [3, columns]);
    });
}

#[test]
fn softmax_survives_any_scores() {
    let (ops, gpu) = ops();
    let (nan, infinity) = (f32::NAN, f32::INFINITY);
    let rows = [
        ([1e30, 1e30, 9e29, nan], [0.5, 0.5, 0.0, 0.0]),
        ([f32::MAX, f32::MIN, 0.0, infinity], [1.0, 0.0, 0.0, 0.0]),
        ([-1e30, HIDDEN, -1e30, 0.0], [0.5, 0.0, 0.5, 0.0]),
        ([0.0, -0.0, HIDDEN, 0.0], [0.5, 0.5, 0.0, 0.0]),
        ([infinity, 1e38, infinity, 0.0], [0.5, 0.0, 0.5, 0.0]),
        ([HIDDEN; 4], [0.0; 4]),
        ([1.0, -nan, infinity, 0.0], [f64::NAN; 4]),
    ];
    let input = gpu.buffer(rows.map(|row| row.0).as_flattened()).unwrap();
    let (mask, output) = (gpu.buffer(&[0.0, 0.0, 0.0, HIDDEN]).unwrap(), gpu.zeroed(28).unwrap());
    ops.softmax(&input, &output, Softmax::new([7, 4]).mask(&mask)).unwrap();
    assert_close(&gpu.read(&output).unwrap(), rows.map(|row| row.1).as_flattened(), 1e-6);
}

#[test]
fn layer_norm_survives_any_values() {
    let (ops, gpu) = ops();
    let rows = [
        [1e7, 1e7 + 1.0, 1e7 + 3.0, 1e7 - 2.0, 1e7],
        [1e30, -2e30, 3e30, 0.0, 1.0],
        [f32::MAX, f32::MIN, f32::MIN, f32::MAX, f32::MIN],
        [3e37; 5],
        [0.0, -0.0, 0.0, 0.0, 1e-30],
        [1.0, 2.0, 3.0, 4.0, f32::INFINITY],
        [1.0, f32::NAN, 3.0, 4.0, 5.0],
    ];
    let (input, output) = (gpu.buffer(rows.as_flattened()).unwrap(), gpu.zeroed(35).unwrap());
    ops.layer_norm(&input, &output, [7, 5]).unwrap();
    let expected: Vec<f64> = rows.iter().flat_map(|row| normalize(row, true, 1e-5)).collect();
    assert_close(&gpu.read(&output).unwrap(), &expected, 1e-5);
}

#[test]
fn rows_may_be_very_long_or_very_many() {
    let (ops, gpu) = (Kernels::new(portable_device()), portable_device().lock().unwrap());
    let len = 2 * 65_540 * ops.sizes("softmax").unwrap().group[0] as usize;
    let input = gpu.buffer(&[3.0, 5.0].repeat(len / 2)).unwrap();
    let output = gpu.zeroed(len).unwrap();
    let repeats = |pair: [f64; 2], factor: f32| {
        let found = gpu.read(&output).unwrap();
        assert!(found.chunks(2).all(|other| other == &found[..2]));
        assert_close(&[found[0] * factor, found[1] * factor], &pair, 1e-3);
    };
    for columns in [2, len] {
        ops.softmax(&input, &output, [len / columns, columns]).unwrap();
        repeats(softmax(&[3.0, 5.0]).try_into().unwrap(), (columns / 2) as f32);
        ops.layer_norm(&input, &output, [len / columns, columns]).unwrap();
        repeats([-1.0, 1.0], 1.0);
    }
}
