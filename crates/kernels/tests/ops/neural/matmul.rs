use super::data::{ACTIVATIONS, Maker, activate, assert_close, bits, flat, fuse, indices};
use crate::support::{each_candidate, each_seed, ops, portable_device};
use fastrand::Rng;
use gles_compute::types::F16;
use gles_compute_kernels::Kernels;
use gles_compute_kernels::neural::{Matmul, Matvec, Weights};

/// Runs a product with random options, checks it, and gives the result.
fn check(ops: &Kernels, make: &mut Maker, batch: usize, [m, k, n]: [usize; 3]) -> Vec<f32> {
    let layout = [make.rng.bool(), make.rng.bool()];
    check_layout(ops, make, batch, [m, k, n], layout)
}

fn check_layout(
    ops: &Kernels,
    make: &mut Maker,
    batch: usize,
    [m, k, n]: [usize; 3],
    [is_transposed, is_interleaved]: [bool; 2],
) -> Vec<f32> {
    println!(
        "{batch} of {m} x {k} x {n}, transposed {is_transposed}, interleaved {is_interleaved}"
    );
    let in_b = |[matrix, term, column]: [usize; 3]| match (is_transposed, is_interleaved) {
        (false, false) => flat([batch, k, n], [matrix, term, column]),
        (true, false) => flat([batch, n, k], [matrix, column, term]),
        (false, true) => flat([k, batch, n], [term, matrix, column]),
        (true, true) => flat([n, batch, k], [column, matrix, term]),
    };
    let mut channels = vec![0; batch * k * n];
    for index @ [matrix, _, column] in indices([batch, k, n]) {
        channels[in_b(index)] = matrix * n + column;
    }
    let (a, a_buffer) = make.tensor(batch * m * k);
    let (b, weights) = make.weights(batch * k * n, batch * n, |at| channels[at]);
    let (fused, c) = (make.fused(batch * n, batch * m * n), make.output(batch * m * n));
    let product = fuse!(Matmul::new([m, k, n]).batch(batch), fused);
    let product = if is_transposed { product.transpose_b() } else { product };
    let product = if is_interleaved { product.interleave_b() } else { product };
    ops.matmul(&a_buffer, &weights, &c, product).unwrap();

    let expected = indices([batch, m, n]).enumerate().map(|(index, [matrix, row, column])| {
        let terms = (0..k).map(|term| {
            f64::from(a[flat([batch, m, k], [matrix, row, term])])
                * f64::from(b[in_b([matrix, term, column])])
        });
        fused.apply(terms.sum(), matrix * n + column, index)
    });
    let found = c.read(make.gpu);
    assert_close(&found, &expected.collect::<Vec<_>>(), 2e-5);
    found
}

#[test]
fn products_match_the_reference() {
    let (ops, gpu) = ops();
    each_seed(16, |rng| {
        let (batch, m) = (rng.usize(1..4), [1, rng.usize(2..20), rng.usize(2..20)][rng.usize(..3)]);
        let mut make = Maker::new(&gpu, rng);
        let shape = [m, make.side(70), make.side(30)];
        check(ops, &mut make, batch, shape);
    });
}

#[test]
fn an_interleaved_batch_matches_for_one_row_and_for_many() {
    let (ops, gpu) = ops();
    let mut rng = Rng::with_seed(2);
    for shape in [[1, 8, 12], [1, 7, 5], [6, 8, 12], [6, 7, 5]] {
        for is_transposed in [false, true] {
            check_layout(ops, &mut Maker::aligned(&gpu, &mut rng), 3, shape, [is_transposed, true]);
        }
    }
}

#[test]
fn products_match_with_four_storage_blocks() {
    let (ops, gpu) = (Kernels::new(portable_device()), portable_device().lock().unwrap());
    each_seed(6, |rng| {
        let mut make = Maker::new(&gpu, rng);
        let shape = [5, make.side(20), make.side(20)];
        check(&ops, &mut make, 2, shape);
    });
    assert!(ops.scratch_bytes() > 0, "no seed needed its extras to share a block");
}

#[test]
fn every_tile_gives_the_same_bits() {
    let mut first = None;
    each_candidate("matmul", |ops, gpu| {
        // Large enough for every tile to be used, and no multiple of any but the smallest.
        let found = check(ops, &mut Maker::aligned(gpu, &mut Rng::with_seed(3)), 1, [181, 8, 180]);
        assert!(*first.get_or_insert_with(|| bits(&found)) == bits(&found));
    });
}

#[test]
fn matrix_vector_products_match_with_every_team() {
    let mut rng = Rng::with_seed(0);
    each_candidate("matvec", |ops, gpu| {
        let mut make = Maker::new(gpu, &mut rng);
        let (batch, rows, columns) = (2, make.side(20), 600 + make.side(100));
        let (vector, vector_buffer) = make.tensor(batch * columns);
        let (matrix, weights) =
            make.weights(batch * rows * columns, batch * rows, |at| at / columns);
        let (fused, output) = (make.fused(batch * rows, batch * rows), make.output(batch * rows));
        let product = fuse!(Matvec::new([rows, columns]).batch(batch), fused);
        ops.matvec(&weights, &vector_buffer, &output, product).unwrap();

        let expected = matrix.chunks(columns).enumerate().map(|(index, row)| {
            let terms = row.iter().zip(&vector[index / rows * columns..]);
            fused.apply(terms.map(|(a, b)| f64::from(*a) * f64::from(*b)).sum(), index, index)
        });
        assert_close(&output.read(gpu), &expected.collect::<Vec<_>>(), 5e-5);
        check(ops, &mut make, batch, [1, columns, rows]);
    });
}

#[test]
fn empty_products_write_only_their_epilogue() {
    let (ops, gpu) = ops();
    let shapes = [(1, [0, 3, 3]), (1, [3, 3, 0]), (0, [3, 3, 3]), (2, [3, 0, 5]), (1, [1, 0, 4])];
    let mut rng = Rng::with_seed(1);
    for (batch, shape) in shapes {
        check(ops, &mut Maker::new(&gpu, &mut rng), batch, shape);
    }
}

#[test]
fn long_sums_lose_no_terms() {
    let (ops, gpu) = ops();
    // The longest that one invocation takes, and one past where llvmpipe would leave the loop.
    for k in [240_000, 300_001] {
        let a: Vec<f32> = (0..2 * k).map(|at| (1 + at / k) as f32).collect();
        let (b, c) = (gpu.buffer(&vec![1.0f32; 2 * k]).unwrap(), gpu.zeroed(4).unwrap());
        ops.matmul(gpu.buffer(&a).unwrap(), &b, &c, [2, k, 2]).unwrap();
        assert_eq!(gpu.read(&c).unwrap(), [k, k, 2 * k, 2 * k].map(|sum| sum as f32));
    }
}

#[test]
fn a_batch_may_have_more_than_65535_groups() {
    let (ops, gpu) = (Kernels::new(portable_device()), portable_device().lock().unwrap());
    let batch = 66_000;
    let a: Vec<f32> = (0..2 * batch).map(|at| at as f32).collect();
    let b: Vec<f32> = (0..batch).map(|at| (at % 7) as f32).collect();
    let c = gpu.zeroed(2 * batch).unwrap();
    let product = Matmul::new([2, 1, 1]).batch(batch);
    ops.matmul(gpu.buffer(&a).unwrap(), gpu.buffer(&b).unwrap(), &c, product).unwrap();
    let expected: Vec<f32> = (0..2 * batch).map(|at| a[at] * b[at / 2]).collect();
    assert!(gpu.read(&c).unwrap() == expected);
}

#[test]
fn narrow_weights_are_summed_in_32_bits() {
    let (ops, gpu) = ops();
    let (vector, output) = (gpu.buffer(&[60_000.0; 8]).unwrap(), gpu.zeroed(1).unwrap());
    let halves = gpu.buffer(&[F16::from_f32(32_768.0); 8]).unwrap();
    let bytes = Weights::int8(gpu.buffer(&[-128; 8]).unwrap(), gpu.buffer(&[-256.0]).unwrap());
    for matrix in [halves.into(), bytes] {
        ops.matvec(matrix, &vector, &output, [1, 8]).unwrap();
        assert_eq!(gpu.read(&output).unwrap(), [8.0 * 60_000.0 * 32_768.0]);
    }
}

#[test]
fn nan_and_infinity_reach_only_their_own_sums() {
    let (ops, gpu) = ops();
    let (nan, infinity) = (f32::NAN, f32::INFINITY);
    // Three terms, so that the last quad is short and repeats the infinite one.
    let a = gpu.buffer(&[1.0, 1.0, infinity, nan, 1.0, 1.0, 1.0, -0.0, 1.0]).unwrap();
    let (b, c) =
        (gpu.buffer(&[1.0, 1.0, 1.0, 1.0, 1.0, -infinity]).unwrap(), gpu.zeroed(6).unwrap());
    ops.matmul(&a, &b, &c, [3, 3, 2]).unwrap();
    let expected = [infinity, -infinity, nan, nan, 2.0, -infinity].map(f64::from);
    assert_close(&gpu.read(&c).unwrap(), &expected, 0.0);
}

#[test]
fn activations_are_right_over_their_whole_range() {
    let (ops, gpu) = ops();
    let mut values: Vec<f32> = (-400..400).map(|step| step as f32 / 32.0).collect();
    values.extend(
        [0.0, 14.0, 90.0, 1e4, 1e20, f32::MAX, f32::INFINITY].iter().flat_map(|x| [*x, -x]),
    );
    values.push(f32::NAN);
    let (input, one) = (gpu.buffer(&values).unwrap(), gpu.buffer(&[1.0]).unwrap());
    let output = gpu.zeroed(values.len()).unwrap();
    for activation in ACTIVATIONS {
        println!("{activation:?}");
        let product = Matmul::new([values.len(), 1, 1]).activation(activation);
        ops.matmul(&input, &one, &output, product).unwrap();
        let expected: Vec<f64> = values.iter().map(|x| activate(activation, (*x).into())).collect();
        assert_close(&gpu.read(&output).unwrap(), &expected, 1e-6);
    }
}
