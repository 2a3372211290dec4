//! Which block a buffer goes to, and which ranges a block takes.

use crate::gpu;
use crate::support::{adder, assert_error, probe};
use gles_compute::ErrorKind::*;
use gles_compute::types::UVec4;

const THREE: &str = "
    layout(std430, binding = 1) buffer First { uint a[]; };
    layout(std430, binding = 2) buffer Second { uint b[]; } second;
    layout(std140, binding = 5) uniform Third { uint c; } third;
    layout(std430, binding = 0) buffer Unused { uint d[]; } unused;
    uniform uint plain;";
const READS: [&str; 3] = ["a[0]", "second.b[0]", "third.c + plain"];

#[test]
fn a_block_goes_by_its_name_its_instance_or_its_binding() {
    let gpu = gpu();
    let [x, y, z] = [1u32, 2, 3].map(|value| gpu.buffer(&[value]).unwrap());
    let mut three = probe(&gpu, THREE, &READS);
    let first = three.run(|it| {
        it.bind("First", &x).bind("Second", &y).bind("Third", &z).bind("Unused", &x).set("plain", 0)
    });
    assert_eq!(first.unwrap(), [1.0, 2.0, 3.0]);
    let name = String::from("third");
    let second = three.again(|it| it.bind("second", &z).bind(&name, y.clone()).bind("unused", &y));
    assert_eq!(second.unwrap(), [1.0, 3.0, 2.0]);
    let third = three.again(|it| it.bind(1, &z).bind(2u32, &y).bind(5usize, &x).bind(0, &z));
    assert_eq!(third.unwrap(), [3.0, 2.0, 1.0]);
}

#[test]
fn a_wrong_key_or_a_missing_buffer_is_an_error_that_gives_the_right_name() {
    let gpu = gpu();
    let x = gpu.buffer(&[1u32]).unwrap();
    let mut three = probe(&gpu, THREE, &READS);
    let missing = three.run(|it| it.bind("Unused", &x).bind("First", &x).set("plain", 0));
    assert_error(missing, Missing, &["storage block Second is not bound", "bind(\"Second\""]);
    let missing = three.again(|it| it.bind("Second", &x));
    assert_error(missing, Missing, &["third.c", "uniform block Third"]);
    let all = ["First (storage block 1)", "Second", "Third (uniform block 5)"];
    for name in ["Frist", "first", "", "First "] {
        let error = assert_error(three.again(|it| it.bind(name, &x)), UnknownName, &all);
        assert!(error.to_string().contains(&format!("\"{name}\"")), "{error}");
    }
    assert_error(three.again(|it| it.bind(4, &x)), UnknownName, &["binding 4", all[0]]);
    assert_error(three.again(|it| it.bind(-1, &x)), UnknownName, &["binding -1"]);
    assert_error(three.again(|it| it.bind("a", &x)), UnknownName, &["bind \"First\""]);
    assert_error(three.again(|it| it.bind("second.b", &x)), UnknownName, &["bind \"Second\""]);
    assert_error(three.again(|it| it.bind("plain", &x)), Mismatch, &["call set"]);
    assert_error(three.again(|it| it.set("First", 1)), Mismatch, &["call bind"]);
}

#[test]
fn an_unused_block_may_be_bound_though_a_member_elsewhere_has_its_name() {
    let gpu = gpu();
    let text = "layout(std140) uniform Sizes { uint mask; } sizes;
                #if 0\nlayout(std430, binding = 0) buffer Mask { uint bits[]; } mask;\n#endif";
    let mask = gpu.buffer(&[1u32]).unwrap();
    let seen =
        probe(&gpu, text, &["sizes.mask"]).run(|it| it.bind("mask", &mask).set("sizes.mask", 2));
    assert_eq!(seen.unwrap(), [2.0]);
}

#[test]
fn a_refused_buffer_does_not_leave_the_old_one_bound() {
    let gpu = gpu();
    let values = gpu.buffer(&[0u32]).unwrap();
    let mut add = adder(&gpu, &values, 1);
    add.run(1).unwrap();
    assert_error(add.bind("Values", gpu.buffer(&[0.0]).unwrap()).run(1), Mismatch, &["Values"]);
    assert_error(add.run(1), Missing, &["Values"]);
    assert_eq!(gpu.read(&values).unwrap(), [1]);
}

#[test]
fn an_array_of_blocks_takes_a_buffer_for_each_element() {
    let gpu = gpu();
    let blocks = "layout(std430, binding = 0) buffer Part { uint v[]; } parts[3];";
    let mut parts = probe(&gpu, blocks, &["parts[0].v[0]", "parts[1].v[0]"]);
    let [x, y] = [1u32, 2].map(|value| gpu.buffer(&[value]).unwrap());
    let by_index = parts.run(|it| it.bind(0, &x).bind(1, &y).bind(2, &x));
    assert_eq!(by_index.unwrap(), [1.0, 2.0]);
    let by_name =
        parts.again(|it| it.bind("Part[0]", &y).bind("parts[1]", &x).bind("parts[2]", &x));
    assert_eq!(by_name.unwrap(), [2.0, 1.0]);
    assert_error(parts.again(|it| it.bind("parts", &x)), UnknownName, &["Part[0]", "Part[1]"]);
    assert_error(parts.again(|it| it.bind("Part", &x)), UnknownName, &["Part[0]", "Part[1]"]);
    assert_error(parts.again(|it| it.bind("parts[3]", &x)), OutOfRange, &["3 elements"]);
}

#[test]
fn a_kernel_sees_only_its_slice_which_must_be_aligned() {
    let gpu = gpu();
    let values = gpu.zeroed::<u32>(70).unwrap();
    adder(&gpu, &values.slice(64..67), 1).run(64).unwrap();
    assert_eq!(gpu.read(values.slice(63..)).unwrap(), [0, 1, 1, 1, 0, 0, 0]);

    let limits = &gpu.info().limits;
    let blocks =
        "layout(std430, binding = 0) buffer S { uint s; }; layout(std140) uniform U { uint u; };";
    let mut read = probe(&gpu, blocks, &["s", "u"]);
    for (block, alignment) in
        [("S", limits.storage_offset_alignment), ("U", limits.uniform_offset_alignment)]
    {
        read.run(|it| it.bind("S", &values).bind("U", &values)).unwrap();
        let result = read.again(|it| it.bind(block, values.slice(1..)));
        if alignment <= 4 {
            assert_eq!(result.unwrap(), [0.0; 2]);
            continue;
        }
        assert_error(result, Misaligned, &[block, "byte 4", &format!("multiple of {alignment}")]);
    }
    let aligned = read.run(|it| it.bind("S", values.slice(64..)).bind("U", values.slice(64..65)));
    assert_eq!(aligned.unwrap(), [1.0; 2]);
}

#[test]
fn a_buffer_shorter_than_its_block_is_refused() {
    let gpu = gpu();
    let short = gpu.buffer(&[UVec4::splat(1)]).unwrap();
    for kind in ["buffer", "uniform"] {
        let block = format!("layout(std140, binding = 0) {kind} Two {{ uvec4 two[2]; }};");
        let result = probe(&gpu, &block, &["two[1].x"]).run(|it| it.bind("Two", &short));
        assert_error(result, Mismatch, &["Two", "at least 32 bytes", "has 16"]);
    }
}

#[test]
fn one_buffer_serves_as_counters_then_storage_then_a_uniform_block() {
    let gpu = gpu();
    let count = gpu.kernel(
        "layout(local_size_x = 10) in;
         layout(binding = 0, offset = 0) uniform atomic_uint all_of_them;
         layout(binding = 0, offset = 4) uniform atomic_uint kinds[2];
         void main() {
             atomicCounterIncrement(all_of_them);
             if (gl_LocalInvocationID.x < 3u) atomicCounterIncrement(kinds[0]);
             else atomicCounterIncrement(kinds[1]);
         }",
    );
    let (mut count, counts) = (gpu.launch(&count.unwrap()), gpu.zeroed::<u32>(4).unwrap());
    assert_error(count.run(10), Missing, &["atomic counter all_of_them"]);
    assert_error(count.bind(0, counts.slice(2..)).run(10), Mismatch, &["12 bytes", "has 8"]);
    count.bind("kinds", counts.slice(1..)).run(20).unwrap();
    count.bind("all_of_them", counts.slice(1..)).run(10).unwrap();
    adder(&gpu, &counts, 100).run(4).unwrap();
    let mut read =
        probe(&gpu, "layout(std140) uniform U { uvec4 u; };", &["u.x", "u.y", "u.z", "u.w"]);
    assert_eq!(read.run(|it| it.bind("U", &counts)).unwrap(), [100.0, 130.0, 109.0, 121.0]);
}

#[test]
fn a_buffer_over_the_limit_for_a_block_binds_only_in_slices() {
    let gpu = gpu();
    let limit = gpu.info().limits.max_storage_block_size;
    // Where the limit is gigabytes, a stand-in driver has to show this.
    let len = (limit / 4 + 1).min(1 << 25 | 1) as usize;
    let large = gpu.zeroed::<u32>(len).unwrap();
    let whole = adder(&gpu, &large, 0).run(1);
    match 4 * len as u64 > limit {
        true => {
            _ = assert_error(whole, Limit, &["Values", &limit.to_string(), &(4 * len).to_string()])
        }
        false => whole.unwrap(),
    }
    adder(&gpu, &large.slice(..len - 1), 5).run(1).unwrap();
    assert_eq!(gpu.read(large.slice(..1)).unwrap(), [5]);
}
