//! An input that takes more groups than any phone allows in one dispatch.

use crate::support::ops;
use gles_compute_kernels::Kernels;

#[test]
fn a_map_and_a_scan_reach_past_65535_groups() {
    const LEN: usize = 65_540 * 256;
    let (shared, gpu) = ops();
    let ops = Kernels::new(shared.device());
    for tunable in ["map", "scan"] {
        let mut candidates = ops.candidates(tunable).unwrap().into_iter();
        let smallest = candidates.find(|sizes| sizes.group[0] * sizes.tile[0] == 256).unwrap();
        ops.set_sizes(tunable, smallest).unwrap();
    }
    let (odd, squares) = (gpu.zeroed::<u32>(LEN).unwrap(), gpu.zeroed(LEN).unwrap());
    ops.map_in_place(&odd, "2u * i + 1u").unwrap();
    ops.exclusive_scan(&odd, &squares).unwrap();

    // The first n odd numbers add up to n squared.
    let start = 65_530 * 256;
    let expected: Vec<u32> = (start as u32..LEN as u32).map(|n| n.wrapping_mul(n)).collect();
    assert_eq!(gpu.read(squares.slice(start..)).unwrap(), expected);
}
