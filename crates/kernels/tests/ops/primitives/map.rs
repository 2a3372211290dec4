use super::samples::{assert_same, at_many_lengths, samples, with_each_candidate};
use crate::support::{Guarded, assert_error, ops};
use fastrand::Rng;
use gles_compute::{ErrorKind, Gpu};
use gles_compute_kernels::{Expression, Kernels};

fn in_place(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let (data, factor) = (samples::<u32>(rng, len), rng.u32(..));
    let values = Guarded::new(gpu, rng, &data);
    ops.map_in_place(&values, Expression::new("x * factor ^ i").with("factor", factor)).unwrap();
    let expected: Vec<u32> =
        data.iter().zip(0..).map(|(x, i)| x.wrapping_mul(factor) ^ i).collect();
    assert_same(&values.read(gpu), &expected);
}

fn to_another_type(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let data = samples::<i32>(rng, len);
    let output = Guarded::new(gpu, rng, &vec![0.0f32; len]);
    ops.map(Guarded::new(gpu, rng, &data), &output, "x >> 12").unwrap();
    assert_same(&output.read(gpu), &data.iter().map(|x| (x >> 12) as f32).collect::<Vec<_>>());
}

fn of_two_inputs(ops: &Kernels, gpu: &Gpu, rng: &mut Rng, len: usize) {
    let (xs, ys) = (samples::<i32>(rng, len), samples::<f32>(rng, len));
    let (x, y, output) = (
        Guarded::new(gpu, rng, &xs),
        Guarded::new(gpu, rng, &ys),
        Guarded::new(gpu, rng, &vec![0; len]),
    );
    ops.zip_map(x, y, &output, "max(x, floatBitsToInt(y))").unwrap();
    let expected: Vec<i32> =
        xs.iter().zip(&ys).map(|(x, y)| (y.to_bits() as i32).max(*x)).collect();
    assert_same(&output.read(gpu), &expected);
}

#[test]
fn maps_agree_with_the_cpu() {
    at_many_lengths(&[in_place, to_another_type, of_two_inputs]);
    with_each_candidate("map", in_place);
}

#[test]
fn an_expression_may_span_lines_and_use_any_names() {
    let (ops, gpu) = ops();
    let values = gpu.buffer(&[1.0f32, 3.0]).unwrap();
    let expression =
        Expression::new("\u{feff}x <= 2.0\r\n\t? float[](count, 0.0)[i]\r\n\t: float(outputs)\r\n");
    let expression =
        expression.with("count", 1).with("outputs", -4).with("unused", 1u32).with("count", 0.5f32);
    ops.map_in_place(&values, expression).unwrap();
    assert_eq!(gpu.read(&values).unwrap(), [0.5, -4.0]);
}

#[test]
fn text_that_is_more_than_an_expression_is_refused_at_any_length() {
    let (ops, gpu) = ops();
    let values = gpu.buffer(&[1u32, 2]).unwrap();
    let refusals = [
        ("", "empty"),
        ("x; x", "';'"),
        ("x) + (x", "closes nothing"),
        ("min(x, 1u", "`)` is missing"),
        ("x // twice", "comment"),
        ("x\n#define y 1", "'#'"),
        ("x += 1u", "changes a variable"),
        ("x <<= 1u", "changes a variable"),
        ("x++", "changes a variable"),
        ("(barrier(), x)", "comma"),
        ("x × 2u", "'×'"),
    ];
    for slice in [values.clone(), values.slice(..0)] {
        for (text, reason) in refusals {
            assert_error(
                ops.map_in_place(&slice, text),
                ErrorKind::Source,
                &["map_in_place:", reason],
            );
        }
        for name in ["", "x", "2a", "a = 1u; uint b"] {
            let expression = Expression::new("x").with(name, 1u32);
            assert_error(
                ops.map_in_place(&slice, expression),
                ErrorKind::Source,
                &["cannot be called"],
            );
        }
        assert_error(
            ops.map_in_place(&slice, "x+".repeat(3000) + "x"),
            ErrorKind::Limit,
            &["6001", "4096"],
        );
        for text in ["x * 0.5", "outputs[0]", "y"] {
            assert_error(ops.map_in_place(&slice, text), ErrorKind::Compile, &[text, "uint x"]);
        }
    }
    assert_eq!(gpu.read(&values).unwrap(), [1, 2]);
}
