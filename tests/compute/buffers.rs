//! Making, reading, writing, slicing, casting and mapping buffers.

use crate::gpu;
use crate::support::{adder, assert_computes, assert_error, probe};
use gles_compute::ErrorKind::*;
use gles_compute::types::{F16, UVec2, Vec3};

#[test]
fn data_of_any_length_comes_back_as_it_went_in() {
    let gpu = gpu();
    for len in [0, 1, 3, 15, 16, 17, 4096, 100_001] {
        let data: Vec<u8> = (0..len).map(|at| (at % 251 + 1) as u8).collect();
        let buffer = gpu.buffer(&data).unwrap();
        assert_eq!((buffer.len(), buffer.is_empty()), (len, len == 0));
        assert!(gpu.read(&buffer).unwrap() == data, "{len}");
        let mut out = vec![0; len];
        gpu.read_into(&buffer, &mut out).unwrap();
        assert!(out == data, "{len}");
        // The driver is likely to hand out the same memory again.
        drop(buffer);
        assert!(gpu.read(gpu.zeroed::<u8>(len).unwrap()).unwrap() == vec![0; len], "{len}");
    }
}

#[test]
fn slices_nest_and_share_their_buffers_memory() {
    let gpu = gpu();
    let all = gpu.buffer(&[0, 1, 2, 3, 4, 5, 6, 7]).unwrap();
    let inner = all.slice(2..7).slice(1..=3);
    assert_eq!((inner.len(), inner.as_raw(), inner.raw_offset()), (3, all.as_raw(), 12));
    assert_eq!(gpu.read(&inner).unwrap(), [3, 4, 5]);
    gpu.write(&inner, &[30, 40]).unwrap();
    gpu.map_mut(inner.slice(2..), |items| items[0] *= 10).unwrap();
    assert_eq!(gpu.read(&all).unwrap(), [0, 1, 2, 30, 40, 50, 6, 7]);
}

#[test]
fn a_slice_outside_its_buffer_is_an_error_wherever_it_goes() {
    let gpu = gpu();
    let all = gpu.buffer(&[1u32, 2, 3]).unwrap();
    let bad = all.slice(2..4);
    for result in [
        gpu.read(&bad).map(drop),
        gpu.read(bad.slice(..)).map(drop),
        gpu.read_into(&bad, &mut []),
        gpu.write(&bad, &[]),
        gpu.copy(&bad, &all),
        gpu.copy(all.slice(..0), &bad),
        gpu.map(&bad, |_| ()),
        bad.cast::<f32>().map(drop),
        adder(&gpu, &bad, 1).run(0),
        adder(&gpu, &all, 1).run_indirect(&bad),
    ] {
        assert_error(result, OutOfRange, &["2..4", "3 elements"]);
    }
    assert_error(gpu.read(all.slice(-1..)), OutOfRange, &["-1..3"]);
}

#[test]
fn a_transfer_of_the_wrong_length_changes_nothing() {
    let gpu = gpu();
    let (short, long) = (gpu.buffer(&[1, 2]).unwrap(), gpu.buffer(&[3, 4, 5]).unwrap());
    assert_error(gpu.write(&short, &[7, 8, 9]), OutOfRange, &["3 elements", "buffer of 2"]);
    assert_error(gpu.write(long.slice(..1), &[7, 8]), OutOfRange, &["2 elements", "buffer of 1"]);
    assert_error(gpu.copy(&long, &short), OutOfRange, &["3 elements", "buffer of 2"]);
    assert_error(gpu.read_into(&short, &mut [0; 3]), Mismatch, &["2 elements into 3"]);
    assert_error(gpu.read_into(&short, &mut [0; 1]), Mismatch, &["2 elements into 1"]);
    assert_eq!([gpu.read(&short).unwrap(), gpu.read(&long).unwrap()].concat(), [1, 2, 3, 4, 5]);
}

#[test]
fn a_copy_follows_a_kernel_and_may_stay_in_one_buffer_unless_it_overlaps() {
    let gpu = gpu();
    let (from, to) = (gpu.buffer(&[1, 2]).unwrap(), gpu.zeroed::<u32>(5).unwrap());
    adder(&gpu, &from, 10).run(2).unwrap();
    gpu.copy(&from, to.slice(1..)).unwrap();
    gpu.copy(to.slice(1..3), to.slice(3..)).unwrap();
    assert_error(gpu.copy(to.slice(1..3), to.slice(2..)), OutOfRange, &["overlap"]);
    assert_error(gpu.copy(to.slice(1..3), &to), OutOfRange, &["overlap"]);
    assert_eq!(gpu.read(&to).unwrap(), [0, 11, 12, 11, 12]);
}

#[test]
fn an_empty_buffer_does_everything_that_a_full_one_does() {
    let gpu = gpu();
    let full = gpu.buffer(&[7u32]).unwrap();
    for empty in [gpu.buffer::<u32>(&[]).unwrap(), gpu.zeroed(0).unwrap(), full.slice(..0)] {
        gpu.write(&empty, &[]).unwrap();
        gpu.copy(&empty, &full).unwrap();
        assert_eq!(gpu.map_mut(&empty, |items| items.len()).unwrap(), 0);
        assert_eq!(gpu.read(empty.cast::<Vec3>().unwrap()).unwrap(), []);
        adder(&gpu, &empty, 1).run(empty.len()).unwrap();
        adder(&gpu, &empty, 1).run(1).unwrap();
    }
    assert_eq!(gpu.read(&full).unwrap(), [7]);
}

#[test]
fn an_impossible_size_is_an_error_and_the_device_goes_on() {
    let gpu = gpu();
    assert_error(gpu.zeroed::<u32>(-1), OutOfRange, &["-1 elements", "negative"]);
    assert_error(gpu.zeroed::<u8>(usize::MAX), OutOfRange, &["overflows"]);
    assert_error(gpu.zeroed::<Vec3>(usize::MAX / 12 + 2), OutOfRange, &["12 bytes", "overflows"]);
    #[cfg(target_pointer_width = "64")]
    assert_error(gpu.zeroed::<u8>(1usize << 46), OutOfMemory, &["70368744177664 bytes"]);
    assert_computes(&gpu);
}

#[test]
fn a_cast_keeps_the_bytes_and_checks_size_and_alignment() {
    let gpu = gpu();
    let halves = gpu.buffer(&[1.0, 2.0, -0.5, 4.0].map(F16::from_f32)).unwrap();
    let block = "layout(std430, binding = 0) buffer In { uvec2 packs[]; };";
    let mut unpack = probe(&gpu, block, &["unpackHalf2x16(packs[0].y).x", "packs.length()"]);
    let packs = halves.cast::<UVec2>().unwrap();
    assert_eq!(unpack.run(|it| it.bind("In", &packs)).unwrap(), [-0.5, 1.0]);

    assert_eq!(
        gpu.read(gpu.buffer(&[1.0]).unwrap().cast::<u32>().unwrap()).unwrap(),
        [0x3f80_0000]
    );
    assert_error(halves.cast::<Vec3>(), Mismatch, &["8 bytes", "vec3", "12"]);
    assert_error(halves.slice(1..3).cast::<u32>(), Misaligned, &["byte 2", "multiple of 4"]);
}

#[test]
fn a_mapping_sees_a_kernels_writes_and_a_kernel_sees_a_mappings() {
    let gpu = gpu();
    let (values, other) = (gpu.buffer(&[1, 2, 3]).unwrap(), gpu.buffer(&[0u32; 3]).unwrap());
    let mut add = adder(&gpu, &values, 10);
    add.run(3).unwrap();
    gpu.map_mut(&values, <[u32]>::reverse).unwrap();
    add.run(3).unwrap();
    let copy = |from: &[u32]| gpu.map_mut(&other, |to| to.copy_from_slice(from));
    gpu.map(&values, copy).unwrap().unwrap();
    assert_eq!(gpu.read(&other).unwrap(), [23, 22, 21]);
}

#[test]
fn every_use_of_a_mapped_buffer_is_an_error_until_the_closure_ends() {
    let gpu = gpu();
    let (values, other) = (gpu.buffer(&[1u32; 6]).unwrap(), gpu.buffer(&[1u32; 3]).unwrap());
    let (mut add, mut add_other) = (adder(&gpu, &values, 1), adder(&gpu, &other, 1));
    add.run(6).unwrap();
    let (mapped, rest) = (values.slice(..3), values.slice(3..));
    let results = gpu.map(&mapped, |_| {
        [
            add.run(6),
            add.clone().flush_every(1).run(128),
            add_other.run_indirect(&rest),
            gpu.read(&rest).map(drop),
            gpu.write(&rest, &[0]),
            gpu.copy(&rest, &other),
            gpu.copy(&other, &rest),
            gpu.map(&rest, |_| ()),
            gpu.map_mut(values.cast::<u8>().unwrap(), |_| ()),
            add_other.run(3).and_then(|()| add.run(6)),
        ]
    });
    for result in results.unwrap() {
        assert_error(result, Mapped, &["the buffer is mapped"]);
    }
    add.run(6).unwrap();
    assert_eq!((gpu.read(&values).unwrap(), gpu.read(&other).unwrap()), (vec![3; 6], vec![2; 3]));
}
