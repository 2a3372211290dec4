//! Transposes and gathers.

use super::data::{Maker, assert_close, flat, indices};
use crate::support::{each_seed, ops, portable_device};
use fastrand::Rng;
use gles_compute::types::Element;
use gles_compute_kernels::Kernels;
use std::fmt::Debug;

/// Any bits, so also NaNs and subnormals, which a move through a float might change.
fn words(rng: &mut Rng, len: usize) -> Vec<u32> {
    (0..len).map(|_| [rng.u32(..), rng.u32(..9), 0x7f80_0001, 1 << 31][rng.usize(..4)]).collect()
}

fn check_transpose<T: Element + PartialEq + Debug, const RANK: usize>(
    ops: &Kernels,
    make: &mut Maker,
    values: &[T],
    shape: [usize; RANK],
    order: [usize; RANK],
) {
    println!("{shape:?} by {order:?}");
    let (input, output) = (make.place(values), make.place(values));
    ops.transpose(&input, &output, shape, order).unwrap();
    let expected = indices(order.map(|axis| shape[axis])).map(|index| {
        let mut source = [0; RANK];
        order.into_iter().zip(index).for_each(|(axis, at)| source[axis] = at);
        values[flat(shape, source)]
    });
    assert_eq!(output.read(make.gpu), expected.collect::<Vec<_>>());
}

#[test]
fn transposes_keep_every_bit() {
    let (ops, gpu) = ops();
    each_seed(16, |rng| {
        let mut order = [0, 1, 2, 3];
        rng.shuffle(&mut order);
        let mut make = Maker::new(&gpu, rng);
        let shape = [(); 4].map(|()| if make.rng.u8(..5) == 0 { 1 } else { make.side(6) });
        let values = words(make.rng, shape.iter().product());
        check_transpose(ops, &mut make, &values, shape, order);
    });
}

#[test]
fn transposes_take_any_rank_and_elements_of_several_words() {
    let (ops, gpu) = ops();
    let rng = &mut Rng::with_seed(0);
    let mut make = Maker::new(&gpu, rng);
    let pairs: Vec<[u32; 2]> = (0..15).map(|at| [at, 100 + at]).collect();
    check_transpose(ops, &mut make, &pairs, [3, 5], [1, 0]);
    check_transpose(ops, &mut make, &[1.5f32], [], []);
    check_transpose(ops, &mut make, &[0i32; 0], [3, 0], [1, 0]);
    check_transpose(ops, &mut make, &(0..64).collect::<Vec<u32>>(), [2; 6], [5, 4, 3, 2, 1, 0]);
}

#[test]
fn gathers_copy_rows_and_zero_the_missing() {
    let (ops, gpu) = ops();
    each_seed(10, |rng| {
        let mut make = Maker::new(&gpu, rng);
        let (rows, columns) = (make.rng.usize(..9), make.side(11));
        let mut picks: Vec<u32> = (0..make.rng.u8(..12)).map(|_| make.rng.u32(..10)).collect();
        picks.extend(make.rng.bool().then_some(u32::MAX));
        let (picks_buffer, len) = (make.place(&picks), picks.len() * columns);
        let sources = || indices([picks.len(), columns]).map(|[at, x]| (picks[at] as usize, x));

        let table = words(make.rng, rows * columns);
        let output = make.place(&vec![7; len]);
        ops.gather(make.place(&table), &picks_buffer, &output, [rows, columns]).unwrap();
        let expected = sources().map(|(y, x)| if y < rows { table[y * columns + x] } else { 0 });
        assert_eq!(output.read(&gpu), expected.collect::<Vec<_>>());

        let (table, weights) = make.weights(rows * columns, rows, |at| at / columns);
        let output = make.output(len);
        ops.embed(&weights, &picks_buffer, &output, [rows, columns]).unwrap();
        let expected = sources().map(|(y, x)| if y < rows { table[y * columns + x] } else { 0.0 });
        assert_close(&output.read(&gpu), &expected.map(f64::from).collect::<Vec<_>>(), 1e-7);
    });
}

#[test]
fn moves_may_have_more_than_65535_groups() {
    let (ops, gpu) = (Kernels::new(portable_device()), portable_device().lock().unwrap());
    let len = 65_540 * ops.sizes("softmax").unwrap().group[0];
    let reversed = gpu.buffer(&(0..len).rev().collect::<Vec<_>>()).unwrap();
    let output = gpu.zeroed::<u32>(len as usize).unwrap();
    ops.gather(&reversed, &reversed, &output, [len as usize, 1]).unwrap();
    assert!(gpu.read(&output).unwrap().into_iter().eq(0..len));

    let squares = gpu.buffer(&[1, 2, 3, 4].repeat(len as usize)).unwrap();
    let output = gpu.zeroed::<u32>(squares.len()).unwrap();
    ops.transpose(&squares, &output, [len as usize, 2, 2], [0, 2, 1]).unwrap();
    assert!(gpu.read(&output).unwrap() == [1, 3, 2, 4].repeat(len as usize));
}
