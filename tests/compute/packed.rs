//! Bytes, 16-bit integers and halves, bound to the words that pack them.

use crate::gpu;
use crate::support::{adder, assert_error, probe};
use gles_compute::ErrorKind::{Mismatch, OutOfRange};
use gles_compute::types::F16;

#[test]
fn narrow_elements_bind_to_words_and_vectors_of_words() {
    let gpu = gpu();
    let halves = gpu.buffer(&[1.0, 2.0, 3.0, 4.0].map(F16::from_f32)).unwrap();
    for (members, third) in [
        ("uint h[];", "h[1]"),
        ("uint h[2];", "h[1]"),
        ("uvec2 h[];", "h[0].y"),
        ("uvec4 h[];", "h[0].y"),
        ("uint first; uint h[];", "h[0]"),
    ] {
        let text = format!("layout(std430, binding = 0) buffer B {{ {members} }};");
        let mut read = probe(&gpu, &text, &[format!("unpackHalf2x16({third}).x")]);
        assert_eq!(read.run(|it| it.bind("B", &halves)).unwrap(), [3.0], "{members}");
    }
    let mut read = probe(&gpu, "layout(std430, binding = 0) buffer B { uint w[]; };", &["w[0]"]);
    let (shorts, pixels) = (gpu.buffer(&[1i16, 1]).unwrap(), gpu.buffer(&[[2u8, 1, 0]]).unwrap());
    assert_eq!(read.run(|it| it.bind("B", &shorts)).unwrap(), [65537.0]);
    assert_eq!(read.run(|it| it.bind("B", &pixels)).unwrap(), [258.0]);
}

#[test]
fn the_last_word_is_filled_up_with_zeros() {
    let gpu = gpu();
    for (ty, size) in [("uint", 4), ("uvec2", 8), ("uvec4", 16)] {
        let text = format!(
            "layout(std430, binding = 0) buffer B {{ {ty} w[]; }};
             int set_bits() {{
                 int count = 0;
                 for (int i = 0; i < w.length(); i++) {{
                     ivec4 bits = bitCount(uvec4({}));
                     count += bits.x + bits.y + bits.z + bits.w;
                 }}
                 return count;
             }}",
            ["w[i], 0, 0, 0", "w[i], 0, 0", "w[i]"][size / 8]
        );
        let mut count = probe(&gpu, &text, &["w.length()", "set_bits()"]);
        for len in 0..=33 {
            // A driver is likely to give the next buffer this one's memory.
            drop(gpu.buffer(&[0xffu8; 48]));
            let (ones, zeros) = (gpu.buffer(&vec![1u8; len]), gpu.zeroed::<u8>(len));
            for (bytes, bits) in [(ones.unwrap(), len), (zeros.unwrap(), 0)] {
                let seen = count.run(|it| it.bind("B", &bytes)).unwrap();
                assert_eq!(seen, [len.div_ceil(size) as f32, bits as f32], "{len} bytes as {ty}");
            }
        }
    }
}

#[test]
fn a_kernel_may_write_a_last_word_unless_other_elements_share_it() {
    let gpu = gpu();
    let bytes = gpu.buffer(&[1u8, 2, 3, 4, 5, 6]).unwrap();
    let mut add = adder(&gpu, &gpu.zeroed(1).unwrap(), 0x0101_0101);
    add.bind("Values", &bytes).run(2).unwrap();
    assert_eq!(gpu.read(&bytes).unwrap(), [2, 3, 4, 5, 6, 7]);

    let advice = ["Values", "5 bytes", "a multiple of 4 bytes", "declare the block readonly"];
    assert_error(add.bind("Values", bytes.slice(..5)).run(2), Mismatch, &advice);
    add.bind("Values", bytes.slice(..4)).run(2).unwrap();
    assert_eq!(gpu.read(&bytes).unwrap(), [3, 4, 5, 6, 6, 7]);
    let text = "layout(std430, binding = 0) readonly buffer B { uint w[]; };";
    let seen = probe(&gpu, text, &["w[1] & 255u"]).run(|it| it.bind("B", bytes.slice(..5)));
    assert_eq!(seen.unwrap(), [6.0]);
}

#[test]
fn narrow_elements_are_refused_by_anything_but_tight_words() {
    let gpu = gpu();
    let halves = gpu.zeroed::<F16>(64).unwrap();
    for (layout, members) in [
        ("std430", "float v[];"),
        ("std430", "int v[];"),
        ("std430", "uvec3 v[];"),
        ("std140", "uint v[];"),
    ] {
        let text = format!("layout({layout}, binding = 0) buffer B {{ {members} }};");
        let seen = probe(&gpu, &text, &["v[1]"]).run(|it| it.bind("B", &halves));
        assert_error(seen, Mismatch, &["GLSL has no F16"]);
    }
}

#[test]
fn a_sequence_swaps_buffers_that_end_inside_a_word() {
    let gpu = gpu();
    let [first, second] = [1u8, 5].map(|value| gpu.buffer(&[value; 6]).unwrap());
    let mut add = adder(&gpu, &gpu.zeroed(1).unwrap(), 0x0101_0101);
    let mut sequence = gpu.record(|| add.bind("Values", &first).run(2)).unwrap();
    sequence.swap(&first, &second).unwrap().run().unwrap();
    assert_eq!([&first, &second].map(|bytes| gpu.read(bytes).unwrap()), [[1; 6], [6; 6]]);
    // The last word of this slice holds two elements that are not in it.
    let front = gpu.zeroed::<u8>(8).unwrap().slice(..6);
    assert_error(sequence.swap(&second, &front), OutOfRange, &["bytes 0..8"]);
}
