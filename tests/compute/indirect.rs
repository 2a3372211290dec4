//! Launches whose size is in a buffer, and what a refused one does to later reads.

use crate::gpu;
use crate::support::{adder, assert_error, successor};
use gles_compute::ErrorKind::*;
use gles_compute::{Buffer, Device, Gpu, info::Limits};

/// A device that allows 65,535 groups, and four buffers of one element.
fn portable() -> (Gpu, [Buffer<u32>; 4]) {
    let gpu = Device::builder().limits(Limits::portable()).build().unwrap().lock().unwrap();
    let buffers = [(); 4].map(|()| gpu.buffer(&[10]).unwrap());
    (gpu, buffers)
}

fn refuse(gpu: &Gpu, from: &Buffer<u32>, to: &Buffer<u32>) {
    successor(gpu, "bad", from, to).run_indirect(gpu.buffer(&[70_000u32, 1, 1]).unwrap()).unwrap();
}

const REFUSAL: &[&str] = &["kernel bad", "70000", "65535"];

#[test]
fn a_refused_launch_fails_each_read_of_its_own_output_and_no_other() {
    let (gpu, [input, good, bad, _]) = portable();
    successor(&gpu, "good", &input, &good).run(1).unwrap();
    refuse(&gpu, &input, &bad);
    assert_eq!([gpu.read(&good).unwrap(), gpu.read(&input).unwrap()], [[11], [10]]);
    assert_error(gpu.read(&bad), Limit, REFUSAL);
    assert_error(gpu.map(&bad, |_| ()), Limit, REFUSAL);
    assert_error(gpu.start_read(&bad).unwrap().wait(), Limit, REFUSAL);
    // The staging buffer of that read serves this one.
    assert_eq!(gpu.start_read(&good).unwrap().wait().unwrap(), [11]);
    successor(&gpu, "good", &input, &bad).run(1).unwrap();
    assert_eq!(gpu.read(&bad).unwrap(), [11]);
}

#[test]
fn what_is_computed_or_copied_from_a_stale_output_is_stale_too() {
    let (gpu, [input, bad, computed, copied]) = portable();
    let image = gpu.zeroed_image::<gles_compute::image::R32ui>([1, 1]).unwrap();
    refuse(&gpu, &input, &bad);
    successor(&gpu, "later", &bad, &computed).run(1).unwrap();
    gpu.copy(&computed, &copied).unwrap();
    gpu.copy_buffer_to_image(&copied, &image).unwrap();
    assert_error(gpu.read(&copied), Limit, REFUSAL);
    assert_error(gpu.read_image(&image), Limit, REFUSAL);
    assert_error(gpu.start_read_image(&image).unwrap().wait(), Limit, REFUSAL);
    gpu.fill(&copied, 5).unwrap();
    assert_eq!(gpu.read(&copied).unwrap(), [5]);
    assert_error(gpu.read(&computed), Limit, REFUSAL);
}

#[test]
fn finish_reports_a_refusal_that_no_read_has() {
    let (gpu, [input, bad, ..]) = portable();
    refuse(&gpu, &input, &bad);
    assert_error(gpu.finish(), Limit, REFUSAL);
    gpu.finish().unwrap();
    assert_error(gpu.read(&bad), Limit, REFUSAL);
}

#[test]
fn a_count_in_a_buffer_is_rounded_up_to_whole_groups() {
    let gpu = gpu();
    let counts = gpu.buffer(&[0u32, 1, 64, 65]).unwrap();
    for (at, expected) in [0, 64, 64, 128].into_iter().enumerate() {
        let values = gpu.zeroed::<u32>(200).unwrap();
        adder(&gpu, &values, 1).run_count(counts.slice(at..)).unwrap();
        assert_eq!(gpu.read(&values).unwrap().iter().sum::<u32>(), expected);
    }
    let (gpu, [input, bad, ..]) = portable();
    successor(&gpu, "bad", &input, &bad).run_count(gpu.buffer(&[64 * 70_000]).unwrap()).unwrap();
    assert_error(gpu.read(&bad), Limit, REFUSAL);
}
