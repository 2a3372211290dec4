//! Slices of buffers, and labels.

use crate::support::{adder, assert_error};
use crate::{gpu, held_to};
use gles_compute::ErrorKind::*;
use gles_compute::info::Limits;

#[test]
fn try_slice_reports_a_bad_range_at_once() {
    let gpu = gpu();
    let values = gpu.buffer(&[1u32, 2, 3]).unwrap();
    assert_eq!(gpu.read(values.try_slice(1..).unwrap()).unwrap(), [2, 3]);
    assert_error(values.try_slice(2..4), OutOfRange, &["4", "3"]);
    assert_error(values.slice(..4).try_slice(..0), OutOfRange, &["4", "3"]);
}

#[test]
fn slices_overlap_only_if_they_share_a_byte() {
    let gpu = gpu();
    let [values, other] = [(); 2].map(|()| gpu.zeroed::<u32>(8).unwrap());
    let overlaps = [0..2, 1..3, 3..3, 3..5, 4..8]
        .map(|range| values.slice(2..4).overlaps(&values.slice(range)));
    assert_eq!(overlaps, [false, true, false, true, false]);
    assert!(values.overlaps(&values.cast::<u8>().unwrap()) && !values.overlaps(&other));
}

#[test]
fn an_aligned_slice_can_be_bound_and_says_what_lies_in_front() {
    let gpu = gpu();
    let values = gpu.zeroed::<u32>(200).unwrap();
    let (wider, in_front) = values.slice(67..70).aligned().unwrap();
    assert_eq!((wider.raw_offset() / 4 + in_front, wider.len() - in_front), (67, 3));
    adder(&gpu, &wider, 1).run(wider.len()).unwrap();
    assert_eq!(gpu.read(values.slice(67..71)).unwrap(), [1, 1, 1, 0]);
}

#[test]
fn errors_name_a_buffer_by_the_label_that_its_slices_share() {
    // Softpipe's own limits let a slice start at any word.
    let gpu = held_to(Limits::portable());
    let values = gpu.zeroed::<u32>(2).unwrap();
    assert_eq!(values.label(), None);
    values.slice(1..).set_label("weights");
    assert_eq!(values.label().as_deref(), Some("weights"));
    assert_error(gpu.write(&values, &[0; 3]), OutOfRange, &["\"weights\""]);
    assert_error(gpu.read(values.slice(..3)), OutOfRange, &["\"weights\""]);
    assert_error(adder(&gpu, &values.slice(1..), 1).run(1), Misaligned, &["Values", "\"weights\""]);
}
