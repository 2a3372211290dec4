//! Buffers seen as a row of pixels.

use super::{directive_for, evaluate, kernel, kernel_after};
use crate::gpu;
use crate::support::assert_error;
use gles_compute::ErrorKind::*;
use gles_compute::Gpu;
use gles_compute::image::*;

fn with_buffer_images(test: impl FnOnce(&Gpu, &str)) {
    let gpu = gpu();
    if let Some(directive) = directive_for(&gpu, "texture_buffer") {
        test(&gpu, &directive);
    }
}

const DOUBLE: &str = "layout(r32ui) uniform highp uimageBuffer cells;
    void main() { imageStore(cells, AT.x, 2u * imageLoad(cells, AT.x)); }";

#[test]
fn a_sampler_converts_a_slice_and_sees_later_writes() {
    with_buffer_images(|gpu, directive| {
        let bytes = gpu.zeroed::<u8>(512).unwrap();
        let image = gpu.buffer_image::<Rg8>(bytes.slice(256..262)).unwrap();
        assert_eq!((image.size(), image.dimension()), ([3, 1, 1], Dimension::Buffer));
        gpu.write(bytes.slice(260..262), &[0, 255]).unwrap();
        drop(bytes);
        let fetches = ["texelFetch(image, 2).r", "texelFetch(image, 2).g", "textureSize(image)"];
        let seen = evaluate(gpu, directive, ("samplerBuffer", image), &fetches).unwrap();
        assert_eq!(seen, [0.0, 1.0, 3.0]);
    });
}

#[test]
fn an_image_uniform_and_a_block_take_turns_with_one_buffer() {
    with_buffer_images(|gpu, directive| {
        let numbers = gpu.buffer(&[1u32, 2, 3, 4]).unwrap();
        let image = gpu.buffer_image::<R32ui>(&numbers).unwrap();
        let add = "layout(std430) buffer Numbers { uint n[]; }; void main() { n[AT.x] += 1u; }";
        gpu.launch(&kernel(gpu, add)).bind("Numbers", &numbers).run(4).unwrap();
        let double = kernel_after(gpu, directive, DOUBLE);
        gpu.launch(&double).bind("cells", &image).run(image.size()).unwrap();
        assert_eq!(gpu.read(&numbers).unwrap(), [4, 6, 8, 10]);
    });
}

#[test]
fn a_refused_indirect_launch_leaves_the_buffer_stale() {
    with_buffer_images(|gpu, directive| {
        let numbers = gpu.buffer(&[1u32]).unwrap();
        let image = gpu.buffer_image::<R32ui>(&numbers).unwrap();
        let too_many = gpu.buffer(&[u32::MAX, 1, 1]).unwrap();
        let double = kernel_after(gpu, directive, DOUBLE);
        gpu.launch(&double).bind("cells", image).run_indirect(&too_many).unwrap();
        assert_error(gpu.read(&numbers), Limit, &[]);
    });
}

#[test]
fn images_of_one_buffer_overlap_where_their_bytes_do() {
    with_buffer_images(|gpu, _| {
        let bytes = gpu.zeroed::<u8>(512).unwrap();
        let [all, start, end] = [0..512, 0..256, 256..512]
            .map(|range| gpu.buffer_image::<R8>(bytes.slice(range)).unwrap());
        assert!(all.overlaps(&start) && all.overlaps(&end) && !start.overlaps(&end));
    });
}

#[test]
fn mistakes_with_buffer_images() {
    with_buffer_images(|gpu, directive| {
        let bytes = gpu.zeroed::<u8>(512).unwrap();
        let make = |range| gpu.buffer_image::<Rgba8>(bytes.slice(range));
        assert_error(make(0..0), OutOfRange, &["empty"]);
        assert_error(make(0..600), OutOfRange, &["600"]);
        assert_error(make(0..6), Mismatch, &["6 bytes", "rgba8"]);
        assert_error(make(1..5), Misaligned, &["byte 1"]);
        let signed = gpu.zeroed::<i8>(4).unwrap();
        assert_error(gpu.buffer_image::<Rgba8Snorm>(signed), Mismatch, &["rgba8_snorm"]);
        let floats = gpu.zeroed::<f32>(4).unwrap();
        assert_error(gpu.buffer_image::<Depth32f>(floats), Mismatch, &["depth32f"]);
        let foreign = crate::gpu().zeroed::<u8>(4).unwrap();
        assert_error(gpu.buffer_image::<R8>(foreign), WrongDevice, &["buffer"]);

        let image = make(0..4).unwrap();
        assert_error(gpu.read_image(&image), Mismatch, &["its buffer"]);
        assert_error(gpu.write_image(&image, &[0; 4]), Mismatch, &["its buffer"]);
        let fetch =
            |image| evaluate(gpu, directive, ("samplerBuffer", image), &["texelFetch(image, 0).r"]);
        let linear = image.sampled(Sampler::new().filter(Filter::Linear));
        assert_error(fetch(linear), Mismatch, &["cannot filter"]);
        gpu.map(&bytes, |_| assert_error(fetch(image.clone()), Mapped, &["mapped"])).unwrap();
    });
}
