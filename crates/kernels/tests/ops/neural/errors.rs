//! Wrong shapes and overlaps. Each is refused before anything is written.

use crate::support::{assert_error, ops, portable_device};
use gles_compute::ErrorKind::{Limit, Mismatch, OutOfRange, Unsupported};
use gles_compute::{Buffer, Gpu};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::neural::{Conv2d, LayerNorm, Matmul, Matvec, Pool, Softmax, Weights};

/// Gives `test` an input and an output of 16 elements each, and asserts that both are unchanged.
fn changing_nothing(test: impl FnOnce(&Kernels, &Gpu, &Buffer<f32>, &Buffer<f32>)) {
    let (ops, gpu) = ops();
    let values: Vec<f32> = (0..32u8).map(f32::from).collect();
    let both = gpu.buffer(&values).unwrap();
    test(ops, &gpu, &both.slice(..16), &both.slice(16..));
    assert_eq!(gpu.read(&both).unwrap(), values);
}

#[test]
fn a_wrong_length_names_the_argument_and_its_shape() {
    changing_nothing(|ops, gpu, x, y| {
        let wrong = |result, part| assert_error(result, Mismatch, &[part]);
        let (short, product) = (x.slice(..3), Matmul::new([4; 3]));
        let message = "matmul: `a` has 16 elements, but needs 20: its shape is [5, 4]";
        wrong(ops.matmul(x, x, y, [5, 4, 4]), message);
        wrong(ops.matmul(x, x, y, Matmul::new([4, 4, 3]).transpose_b()), "shape is [3, 4]");
        let interleaved = Matmul::new([2, 4, 3]).batch(2).interleave_b();
        wrong(ops.matmul(x, x, y, interleaved), "shape is [4, 2, 3]");
        wrong(ops.matmul(x, x, y.slice(1..), &product), "`c` has 15");
        wrong(ops.matmul(x, x, y, product.clone().batch(2)), "shape is [2, 4, 4]");
        wrong(ops.matmul(x, x, y, product.clone().bias(&short)), "`bias` has 3");
        wrong(ops.matmul(x, x, y, product.clone().residual(&short)), "`residual` has 3");
        let bytes = Weights::int8(gpu.zeroed(16).unwrap(), &short);
        wrong(ops.matmul(x, bytes, y, &product), "`scales` has 3");
        wrong(ops.matvec(x, &short, y, Matvec::new([4, 4])), "matvec: `vector` has 3");
        wrong(ops.conv2d(x, x, y, Conv2d::new([1, 2, 2, 4], 4, [2, 1])), "[2, 1, 4, 4]");
        wrong(ops.max_pool(x, y, Pool::new([1, 4, 4, 1], [2, 2])), "[1, 2, 2, 1]");
        wrong(ops.softmax(x, y, [4, 5]), "softmax: `input` has 16");
        wrong(ops.softmax(x, y, Softmax::new([4, 4]).mask(&short)), "4 for a row, 16 for a matrix");
        wrong(ops.layer_norm(x, y, LayerNorm::new([4, 4]).gain(&short)), "`gain` has 3");
        wrong(ops.transpose(x, y.slice(..15), [2, 8], [1, 0]), "[8, 2]");
        let picks = gpu.buffer(&[0, 1]).unwrap();
        wrong(ops.gather(x, &picks, y, [4, 4]), "gather: `output` has 16 elements, but needs 8");
        wrong(ops.embed(x, &picks, y, [3, 8]), "embed: `table` has 16");
    });
}

#[test]
fn an_output_may_overlap_no_input() {
    changing_nothing(|ops, _, x, y| {
        let overlaps = |result, input| assert_error(result, Mismatch, &["overlaps", input]);
        let (row, shape) = (y.slice(12..), [1, 2, 2, 4]);
        overlaps(ops.matmul(y, x, y, [4; 3]), "`a`");
        overlaps(ops.matmul(x, y, y, [4; 3]), "`b`");
        overlaps(ops.matmul(x, x, y, Matmul::new([4; 3]).residual(y)), "`residual`");
        let bytes = Weights::int8(x.slice(..4).cast().unwrap(), &row);
        overlaps(ops.matmul(x, bytes, y, [4; 3]), "`scales`");
        overlaps(ops.matvec(x, &row, &row, [4, 4]), "`vector`");
        overlaps(ops.conv2d(x, x, y, Conv2d::new(shape, 4, [1, 1]).bias(&row)), "`bias`");
        overlaps(ops.average_pool(y, &row, Pool::global(shape)), "`input`");
        overlaps(ops.softmax(x, y, Softmax::new([4, 4]).mask(&row)), "`mask`");
        overlaps(ops.layer_norm(y, y, [4, 4]), "`input`");
        overlaps(ops.transpose(y, y, [4, 4], [1, 0]), "`input`");
        overlaps(ops.gather(x, row.cast().unwrap(), y, [4, 4]), "`indices`");
        overlaps(ops.embed(y, x.slice(..4).cast().unwrap(), y, [4, 4]), "`table`");
    });
}

#[test]
fn impossible_options_are_refused() {
    changing_nothing(|ops, gpu, x, y| {
        let (shape, huge) = ([1, 2, 2, 4], usize::MAX);
        let convolve = |layer: Conv2d| ops.conv2d(x, x, y, layer);
        let layer = || Conv2d::new(shape, 4, [1, 1]);
        assert_error(
            convolve(layer().stride([1, 0])),
            OutOfRange,
            &["conv2d: the stride is [1, 0]"],
        );
        assert_error(convolve(layer().dilation([0, 1])), OutOfRange, &["dilation"]);
        assert_error(convolve(layer().padding([huge; 2])), OutOfRange, &["padding"]);
        assert_error(convolve(layer().groups(0)), Mismatch, &["0 groups"]);
        assert_error(convolve(layer().groups(3)), Mismatch, &["3 groups", "4 input channels"]);
        assert_error(convolve(Conv2d::new(shape, 4, [1, 3])), Mismatch, &["width is 3", "is 2"]);
        assert_error(convolve(Conv2d::new(shape, 4, [0, 1])), OutOfRange, &["[0, 1]"]);
        assert_error(convolve(Conv2d::new([huge; 4], huge, [huge; 2])), Limit, &["`input`"]);
        assert_error(ops.matmul(x, x, y, [1 << 31, 2, huge]), Limit, &["`a`", "limit"]);
        let padded = Pool::new(shape, [2, 2]).padding([0, 2]);
        assert_error(ops.max_pool(x, y, padded), OutOfRange, &["less than the window"]);
        let heads_as_rows = Softmax::new([8, 2]).causal();
        assert_error(ops.softmax(x, y, heads_as_rows), Mismatch, &["8 queries", "2 keys", "batch"]);
        let norm = LayerNorm::new([4, 4]).epsilon(f32::NAN);
        assert_error(ops.layer_norm(x, y, norm), OutOfRange, &["epsilon is NaN"]);
        assert_error(ops.transpose(x, y, [4, 4], [1, 1]), OutOfRange, &["[1, 1]"]);
        let [from, to] = [(); 2].map(|()| gpu.zeroed::<u8>(4).unwrap());
        assert_error(ops.transpose(from, to, [2, 2], [1, 0]), Unsupported, &["8 bits"]);
    });
}

#[test]
fn work_that_would_loop_too_long_is_refused() {
    let (ops, gpu) = (Kernels::new(portable_device()), portable_device().lock().unwrap());
    let [input, output] = [(); 2].map(|()| gpu.zeroed::<f32>(8_000_000).unwrap());
    let result = ops.layer_norm(&input, &output, [1, 8_000_000]);
    assert_error(result, Limit, &["a row of 8000000", "allows 128"]);
    let (image, layer) = (input.slice(..40_000), Conv2d::new([1, 200, 200, 1], 1, [200, 200]));
    assert_error(ops.conv2d(&image, &image, output.slice(..1), layer), Limit, &["200 x 200 x 1"]);
}
