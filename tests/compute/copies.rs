//! Fills, and copies to and from images.

use crate::gpu;
use crate::support::{adder, assert_error};
use gles_compute::ErrorKind::*;
use gles_compute::image::*;
use gles_compute::types::Element;
use gles_compute::{Device, Gpu, info::Limits};
use std::fmt::Debug;

fn fills<T: Element + PartialEq + Debug>(gpu: &Gpu, [old, new]: [T; 2]) {
    // The longest takes an upload and several copies, of which the last is partial.
    for len in [0, 1, 5, 1_300_000 / size_of::<T>()] {
        let buffer = gpu.buffer(&vec![old; len + 4]).unwrap();
        gpu.fill(buffer.slice(3..3 + len), new).unwrap();
        assert!(gpu.read(&buffer).unwrap() == [vec![old; 3], vec![new; len], vec![old]].concat());
    }
}

#[test]
fn a_fill_sets_exactly_its_slice_for_any_element() {
    let gpu = gpu();
    fills(&gpu, [1u8, 200]);
    fills(&gpu, [1.5f32, -2.0]);
    fills(&gpu, [[1u32, 2, 3], [4, 5, 6]]);
}

#[test]
fn a_fill_comes_between_the_launches_around_it() {
    let gpu = gpu();
    let values = gpu.zeroed::<u32>(3).unwrap();
    let mut add = adder(&gpu, &values, 1);
    add.run(3).unwrap();
    gpu.fill(values.slice(1..), 10).unwrap();
    add.run(3).unwrap();
    assert_eq!(gpu.read(&values).unwrap(), [2, 11, 11]);
}

/// Sends a 5 x 3 x 2 array through every kind of copy, and clears a part of it.
fn copies<F: Format>(gpu: &Gpu, channel: impl Fn(u8) -> F::Channel)
where
    F::Channel: PartialEq + Debug,
{
    let (shape, len) = (Shape::array([5, 3], 2), 30 * F::CHANNELS);
    let mut data: Vec<_> = (0..len as u8).map(&channel).collect();
    let [first, second] = [(); 2].map(|()| gpu.zeroed_image::<F>(shape).unwrap());
    // The slices start at odd offsets.
    let from = gpu.buffer(&[&[channel(0)], &data[..]].concat()).unwrap().slice(1..);
    let to = gpu.zeroed::<F::Channel>(len + 1).unwrap().slice(1..);
    gpu.copy_buffer_to_image(&from, &first).unwrap();
    gpu.copy_image(&first, &second).unwrap();
    let pixel: Vec<_> = (121..).take(F::CHANNELS).map(&channel).collect();
    gpu.clear_image(second.region([3, 1, 1], [2, 1, 1]), &pixel).unwrap();
    gpu.copy_image_to_buffer(&second, &to).unwrap();
    data[23 * F::CHANNELS..25 * F::CHANNELS].copy_from_slice(&pixel.repeat(2));
    assert_eq!(gpu.read(&to).unwrap(), data);
}

#[test]
fn pixels_of_every_size_are_copied_and_cleared_exactly() {
    let gpu = gpu();
    copies::<R8>(&gpu, |at| at);
    copies::<Rg8>(&gpu, |at| at);
    copies::<Rgba8Snorm>(&gpu, |at| (at ^ 0x80) as i8);
    copies::<Rgba16ui>(&gpu, |at| u16::from(at) * 257);
    copies::<R32i>(&gpu, |at| -i32::from(at));
    // These are denormal, which sampling may flush to zero.
    copies::<Rgba32f>(&gpu, |at| f32::from_bits(at.into()));
}

#[test]
fn images_larger_than_a_block_are_copied_in_bands() {
    let mut limits = Limits::portable();
    limits.max_storage_block_size = 1024;
    let gpu = Device::builder().limits(limits).build().unwrap().lock().unwrap();
    let data: Vec<u32> = (0..50 * 21).collect();
    let first = gpu.image::<R32ui>([50, 21], &data).unwrap();
    let (second, buffer) = (gpu.zeroed_image([50, 21]).unwrap(), gpu.zeroed(data.len()).unwrap());
    gpu.copy_image(&first, &second).unwrap();
    gpu.copy_image_to_buffer(&second, &buffer).unwrap();
    assert_eq!(gpu.read(&buffer).unwrap(), data);
    assert_eq!(gpu.start_read_image(&second).unwrap().wait().unwrap(), data);
}

#[test]
fn regions_of_one_image_are_copied_unless_they_overlap() {
    let gpu = gpu();
    let image = gpu.image::<R32ui>([3, 2], &[1, 2, 3, 4, 5, 6]).unwrap();
    let wide = |x| image.region([x, 0], [2, 2]);
    assert_error(gpu.copy_image(wide(0), wide(1)), OutOfRange, &["overlap"]);
    gpu.copy_image(image.region([0, 0], [1, 2]), image.region([2, 0], [1, 2])).unwrap();
    assert_eq!(gpu.read_image(&image).unwrap(), [1, 2, 1, 4, 5, 4]);
}

#[test]
fn a_wrong_size_or_device_is_an_error_and_changes_nothing() {
    let (gpu, other) = (gpu(), gpu());
    let image = gpu.image::<Rg8>([2, 1], &[1, 2, 3, 4]).unwrap();
    let short = gpu.buffer(&[9u8; 3]).unwrap();
    image.set_label("chroma");
    assert_error(gpu.copy_buffer_to_image(&short, &image), Mismatch, &["chroma", "4 values", "3"]);
    assert_error(gpu.copy_image_to_buffer(&image, &short), Mismatch, &["4 values", "3"]);
    assert_error(gpu.clear_image(&image, &[0]), Mismatch, &["2 channels", "not 1"]);
    let square = gpu.zeroed_image([2, 2]).unwrap();
    assert_error(gpu.copy_image(&square, &image), Mismatch, &["[2, 2, 1]", "[2, 1, 1]"]);
    assert_error(gpu.fill(short.slice(..4), 0), OutOfRange, &[]);
    assert_error(other.fill(&short, 0), WrongDevice, &[]);
    assert_error(other.clear_image(&image, &[0, 0]), WrongDevice, &["chroma"]);
    assert_error(gpu.map(&short, |_| gpu.fill(&short, 0)).unwrap(), Mapped, &[]);
    assert_eq!(gpu.read_image(&image).unwrap(), [1, 2, 3, 4]);
    assert_eq!(gpu.read(&short).unwrap(), [9; 3]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn rows_that_lie_two_gibibytes_apart_are_written_and_read() {
    const STRIDE: usize = 1 << 31;
    let gpu = gpu();
    let image = gpu.zeroed_image::<Rgba8>([1, 2]).unwrap();
    // Pages that are never touched take no memory.
    let mut rows = vec![0u8; STRIDE + 4];
    (rows[0], rows[STRIDE]) = (7, 9);
    gpu.write_image_rows(&image, &rows, STRIDE).unwrap();
    assert_eq!(gpu.read_image(&image).unwrap(), [7, 0, 0, 0, 9, 0, 0, 0]);
    gpu.clear_image(&image, &[1, 2, 3, 4]).unwrap();
    gpu.read_image_rows(&image, &mut rows, STRIDE).unwrap();
    assert_eq!([&rows[..4], &rows[STRIDE..]], [[1, 2, 3, 4]; 2]);
}
