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
fn parameters_in_buffers_are_read_at_each_run_of_a_sequence() {
    let (ops, gpu) = ops();
    let (digits, number) = (gpu.zeroed::<i32>(5).unwrap(), gpu.zeroed::<i32>(1).unwrap());
    let (least, values) = (gpu.zeroed::<f32>(1).unwrap(), gpu.buffer(&[1.0f32, 2.0, 3.0]).unwrap());
    let (indices, count) = (gpu.zeroed(3).unwrap(), gpu.zeroed(1).unwrap());
    let mut decimal = Expression::new("(((a * ten + b) * ten + c) * ten + d) * ten + e");
    for (index, name) in ["a", "b", "c", "d", "e"].into_iter().enumerate() {
        decimal = decimal.with_buffer(name, digits.slice(index..=index)).with("ten", 10);
    }
    let mut sequence = gpu
        .record(|| {
            ops.map_in_place(&number, &decimal)?;
            let condition = Expression::new("x > least").with_buffer("least", &least);
            ops.indices_if(&values, &indices, &count, condition)
        })
        .unwrap();
    for (given, bound, expected, kept) in
        [([1, 2, 3, 4, 5], 0.5, 12_345, 3), ([-1, 0, 0, 0, 1], 2.5, -9_999, 1)]
    {
        gpu.write(&digits, &given).unwrap();
        gpu.write(&least, &[bound]).unwrap();
        sequence.run().unwrap();
        assert_eq!(gpu.read(&number).unwrap(), [expected]);
        assert_eq!(gpu.read(&count).unwrap(), [kept]);
    }
}

#[test]
fn a_parameter_in_a_buffer_is_one_element_from_before_the_operation() {
    let (ops, gpu) = ops();
    let values = gpu.buffer(&[7u32; 5000]).unwrap();
    let less = |first| Expression::new("x - first").with_buffer("first", first);
    for wrong in [values.slice(..0), values.slice(..2)] {
        let result = ops.map_in_place(&values, less(wrong));
        assert_error(result, ErrorKind::Mismatch, &["`first`", "one number"]);
    }
    let result = ops.map_in_place(&values, less(values.slice(5000..5001)));
    assert_error(result, ErrorKind::OutOfRange, &["`first`"]);
    let unused = Expression::new("x").with_buffer("unused", values.slice(..1));
    ops.map_in_place(&values, unused).unwrap();
    ops.map_in_place(&values, less(values.slice(..1))).unwrap();
    assert_eq!(gpu.read(&values).unwrap(), [0; 5000]);
}

#[test]
fn an_expression_that_does_not_compile_is_explained_in_the_users_terms() {
    let (ops, gpu) = ops();
    let expression = Expression::new("x * gain").with("gain", 2);
    let error = ops.map_in_place(gpu.zeroed::<f32>(1).unwrap(), expression).unwrap_err();
    let message = error.to_string();
    assert!(message.contains("float x, int gain, uint i"), "{message}");
    assert!(!message.contains("EXPRESSION"), "{message}");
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
