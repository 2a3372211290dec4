//! `.length()` of a run-time-sized array, from the driver or from a hidden uniform, down to 0.

use crate::support::{adder, assert_error, probe, with_driver};
use gles_compute::info::Workaround;
use gles_compute::types::{Vec4, Word};
use gles_compute::{Device, ErrorKind, Gpu};

/// Runs `test` with the driver's own `.length()`, and again with the workaround for it.
fn both_ways(test: impl Fn(&Gpu)) {
    test(&crate::gpu());
    let builder = Device::builder().workaround(Workaround::ArrayLengthsAsUniforms, true);
    test(&with_driver(builder.build().and_then(|device| device.lock())));
}

#[test]
fn a_length_follows_the_slice_that_is_bound() {
    both_ways(|gpu| {
        let values = gpu.zeroed::<u32>(100).unwrap();
        let text = "layout(std430, binding = 0) buffer B { uint v[]; };";
        let mut measure = probe(gpu, text, &["v.length()", "v.length() > 0 ? v[0] : 0u"]);
        for (range, len) in [(0..100, 100), (64..67, 3), (64..64, 0), (0..1, 1), (0..0, 0)] {
            let seen = measure.run(|it| it.bind("B", values.slice(range)));
            assert_eq!(seen.unwrap(), [len as f32, 0.0]);
        }
        assert!(measure.kernel.interface().uniforms.is_empty(), "the hidden uniform shows");
    });
}

#[test]
fn a_length_leaves_out_the_members_before_the_array() {
    both_ways(|gpu| {
        let text = "struct P { vec3 at; float w[2]; };
            layout(std430, binding = 0) buffer B { uint count; P items[]; } list;
            #define LEN(array) (array).length()";
        let reads = ["LEN(list.items)", "list.count", "list.count > 0u ? list.items[0].w[1] : 0.0"];
        let (mut measure, words) = (probe(gpu, text, &reads), gpu.zeroed::<Word>(28).unwrap());
        // The array starts at word 4, and each element has 8 words.
        for (words_given, len) in [(28, 3.0), (12, 1.0), (4, 0.0)] {
            let seen = measure.run(|it| it.bind("list", words.slice(..words_given)));
            assert_eq!(seen.unwrap()[0], len);
        }
    });
}

#[test]
fn each_block_of_an_array_has_its_own_length_even_if_nothing_else_is_used() {
    both_ways(|gpu| {
        let text = "layout(std430, binding = 0) writeonly buffer B { vec4 v[]; } parts[2];";
        let mut measure = probe(gpu, text, &["parts[0].v.length()", "parts[1].v.length()"]);
        let [two, five] = [2, 5].map(|len| gpu.zeroed::<Vec4>(len).unwrap());
        assert_eq!(measure.run(|it| it.bind(0, &two).bind(1, &five)).unwrap(), [2.0, 5.0]);
        assert_eq!(measure.again(|it| it.bind(0, &five)).unwrap(), [5.0, 5.0]);
    });
}

#[test]
fn a_launch_with_an_empty_buffer_runs_however_it_is_sized() {
    both_ways(|gpu| {
        let kernel = gpu.kernel(
            "layout(local_size_x = 1) in;
             layout(std430, binding = 0) readonly buffer Extra { uint extra[]; };
             layout(std430, binding = 1) buffer Total { uint total; };
             void main() {
                 atomicAdd(total, 1u);
                 for (int i = 0; i < extra.length(); i++) atomicAdd(total, 100u + extra[i]);
             }",
        );
        let (empty, total) = (gpu.zeroed::<u32>(0).unwrap(), gpu.zeroed::<u32>(1).unwrap());
        let mut count = gpu.launch(&kernel.unwrap());
        count.bind("Extra", &empty).bind("Total", &total).run(1).unwrap();
        count.run_indirect(gpu.buffer(&[2u32, 1, 1]).unwrap()).unwrap();
        count.clone().flush_every(1).run(3).unwrap();
        assert_eq!(gpu.read(&total).unwrap(), [6]);
        count.bind("Extra", gpu.buffer(&[7u32]).unwrap()).run(1).unwrap();
        assert_eq!(gpu.read(&total).unwrap(), [114]);
    });
}

#[test]
fn an_empty_slice_leaves_its_neighbours_alone() {
    both_ways(|gpu| {
        let values = gpu.zeroed::<u32>(70).unwrap();
        adder(gpu, &values.slice(64..64), 1).run(64).unwrap();
        assert_eq!(gpu.read(&values).unwrap(), [0; 70]);
    });
}

#[test]
fn the_members_before_an_empty_array_are_read_and_written() {
    both_ways(|gpu| {
        let kernel = gpu.kernel(
            "layout(local_size_x = 1) in;
             layout(std430) buffer List { uint count; uint items[]; };
             void main() { count = 10u * count + uint(items.length()); }",
        );
        let (mut launch, list) = (gpu.launch(&kernel.unwrap()), gpu.buffer(&[3u32, 9]).unwrap());
        launch.bind("List", list.slice(..1)).run(1).unwrap();
        launch.bind("List", &list).run(1).unwrap();
        assert_eq!(gpu.read(&list).unwrap(), [301, 9]);
        let no_header = launch.bind("List", list.slice(..0)).run(1);
        assert_error(no_header, ErrorKind::Mismatch, &["List", "at least 4 bytes"]);
    });
}
