//! A device that is held to a phone's limits fails where the phone would.

use crate::held_to;
use crate::support::{ADD, adder, assert_computes, assert_error, with_driver};
use gles_compute::info::Limits;
use gles_compute::{Device, ErrorKind, Gpu};

#[test]
fn the_driver_has_every_portable_limit() {
    let mut expected = Limits::portable();
    expected.program_binary_formats = crate::gpu().info().limits.program_binary_formats;
    assert_eq!(held_to(Limits::portable()).info().limits, expected);
}

#[test]
fn limits_are_only_ever_made_stricter() {
    let own = crate::gpu().info().limits.clone();
    let (mut generous, mut narrow) = (own.clone(), own.clone());
    (generous.max_invocations, generous.storage_offset_alignment) = (u32::MAX, 1);
    generous.max_local_size = [u32::MAX, 8, u32::MAX];
    narrow.max_storage_block_size = 4096;
    let device = with_driver(Device::builder().limits(generous).limits(narrow.clone()).build());
    narrow.max_local_size[1] = 8;
    assert_eq!(device.info().limits, narrow);
    assert_eq!(crate::gpu().info().limits, own, "another device is not held");
}

#[test]
fn what_some_phone_refuses_is_refused() {
    let gpu = held_to(Limits::portable());
    let wide = |width: &str| gpu.kernel(ADD.replace("64", width));
    assert_error(wide("256"), ErrorKind::Limit, &["256", "128"]);
    wide("128").unwrap();

    let blocks: String = (0..5)
        .map(|at| format!("layout(std430, binding = {at}) buffer B{at} {{ uint b{at}; }};"))
        .collect();
    let main = "void main() { b0 = b1 + b2 + b3 + b4; }";
    let five_blocks = gpu.kernel(format!("layout(local_size_x = 1) in; {blocks} {main}"));
    assert_error(five_blocks, ErrorKind::Limit, &["5 storage blocks", "4"]);

    let values = gpu.zeroed::<u32>(128).unwrap();
    assert_error(adder(&gpu, &values.slice(16..), 1).run(1), ErrorKind::Misaligned, &["256"]);
    adder(&gpu, &values.slice(64..), 1).run(1).unwrap();
    assert_computes(&gpu);
}

#[test]
fn the_crates_own_kernels_fit_the_portable_limits() {
    let failures = |gpu: Gpu| gpu.self_test().to_string().matches("FAILED").count();
    assert_eq!(failures(held_to(Limits::portable())), failures(crate::gpu()));
}

#[test]
fn limits_that_allow_no_kernel_are_an_error() {
    let built = Device::builder().limits(Limits::default()).build();
    assert_error(built, ErrorKind::OutOfRange, &["cannot be held", "INVOCATIONS is 0"]);
}

#[test]
fn shared_memory_and_uniforms_are_held_to_the_limits() {
    let gpu = held_to(Limits::portable());
    let kernel = |storage: &str, len: u32| {
        gpu.kernel(format!(
            "layout(local_size_x = 1) in; layout(std430) buffer B {{ int at; vec4 value; }};
             const int LEN = {len}; {storage} vec4 table[LEN]; shared vec4 unused[100];
             void main() {{ value = table[at]; }}"
        ))
    };
    kernel("shared", 1024).unwrap();
    assert_error(kernel("shared", 1025), ErrorKind::Limit, &["16400 bytes of shared", "16384"]);
    let vectors = Limits::portable().max_uniform_components / 4;
    kernel("uniform", vectors).unwrap();
    let wanted = format!("{} uniform components", 4 * vectors + 4);
    assert_error(kernel("uniform", vectors + 1), ErrorKind::Limit, &[&wanted]);
}
