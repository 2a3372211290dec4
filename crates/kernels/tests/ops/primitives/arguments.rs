//! Mistakes in the arguments, which must be named and must change nothing.

use crate::support::{assert_error, ops, portable_device};
use gles_compute::{Buffer, ErrorKind, Result};
use gles_compute_kernels::Kernels;

type Call = fn(&Kernels, &[Buffer<u32>]) -> Result<()>;

/// Each operation, with lengths that are right for its buffers. The last buffer is an output.
const CALLS: &[(&str, &[usize], Call)] = &[
    ("sum", &[8, 1], |ops, b| ops.sum(&b[0], &b[1])),
    ("min", &[8, 1], |ops, b| ops.min(&b[0], &b[1])),
    ("max", &[8, 1], |ops, b| ops.max(&b[0], &b[1])),
    ("argmin", &[8, 1], |ops, b| ops.argmin(&b[0], &b[1])),
    ("argmax", &[8, 1], |ops, b| ops.argmax(&b[0], &b[1])),
    ("exclusive_scan", &[8, 8], |ops, b| ops.exclusive_scan(&b[0], &b[1])),
    ("inclusive_scan", &[8, 8], |ops, b| ops.inclusive_scan(&b[0], &b[1])),
    ("compact", &[8, 8, 8, 1], |ops, b| ops.compact(&b[0], &b[1], &b[2], &b[3])),
    ("compact_if", &[8, 8, 1], |ops, b| ops.compact_if(&b[0], &b[1], &b[2], "true")),
    ("indices_if", &[8, 8, 1], |ops, b| ops.indices_if(&b[0], &b[1], &b[2], "true")),
    ("sort", &[8], |ops, b| ops.sort(&b[0])),
    ("sort_pairs", &[8, 8], |ops, b| ops.sort_pairs(&b[0], &b[1])),
    ("top_k", &[8, 3, 3], |ops, b| ops.top_k(&b[0], &b[1], &b[2])),
    ("histogram", &[8, 4], |ops, b| ops.histogram(&b[0], &b[1], ..)),
    ("map", &[8, 8], |ops, b| ops.map(&b[0], &b[1], "i")),
    ("map_in_place", &[8], |ops, b| ops.map_in_place(&b[0], "i")),
    ("zip_map", &[8, 8, 8], |ops, b| ops.zip_map(&b[0], &b[1], &b[2], "i")),
];

#[test]
fn each_wrong_buffer_is_named_and_changes_nothing() {
    let foreign = portable_device().lock().unwrap().zeroed::<u32>(8).unwrap();
    let (ops, gpu) = ops();
    let contents: Vec<u32> = (0..64).rev().collect();
    let memory = gpu.buffer(&contents).unwrap();
    for (name, lengths, call) in CALLS {
        let part = |place: usize, len: usize| memory.slice(16 * place..16 * place + len);
        let right: Vec<_> =
            lengths.iter().enumerate().map(|(place, len)| part(place, *len)).collect();
        let assert_refused = |place: usize, wrong: Buffer<u32>, kind, cause: &str| {
            let mut buffers = right.clone();
            buffers[place] = wrong;
            assert_error(call(ops, &buffers), kind, &[&format!("{name}: "), cause]);
        };
        let (last, last_len) = (lengths.len() - 1, lengths[lengths.len() - 1]);
        for (place, len) in lengths.iter().enumerate() {
            assert_refused(place, memory.slice(60..70), ErrorKind::OutOfRange, "70");
            assert_refused(place, foreign.slice(..*len), ErrorKind::WrongDevice, "device");
            if place != last {
                let start = 16 * place + len - 1;
                assert_refused(
                    last,
                    memory.slice(start..start + last_len),
                    ErrorKind::Mismatch,
                    "overlaps",
                );
            }
        }
        if last > 0 && *name != "histogram" {
            let both = format!("has {} elements, but needs {last_len}", last_len + 1);
            assert_refused(last, part(last, last_len + 1), ErrorKind::Mismatch, &both);
        }
    }
    let too_many = ops.top_k(memory.slice(..2), memory.slice(2..5), memory.slice(5..8));
    assert_error(too_many, ErrorKind::Mismatch, &["3 elements", "only 2 scores"]);
    assert_eq!(gpu.read(&memory).unwrap(), contents);
}

#[test]
fn inputs_may_overlap_and_outputs_may_touch() {
    let (ops, gpu) = ops();
    let memory = gpu.buffer(&[1u32, 4, 9, 0, 0]).unwrap();
    ops.zip_map(memory.slice(0..2), memory.slice(1..3), memory.slice(3..), "y - x").unwrap();
    assert_eq!(gpu.read(&memory).unwrap(), [1, 4, 9, 3, 5]);
}
