//! Uploads and read-backs give the same bits, in every format and shape.

use crate::gpu;
use gles_compute::image::*;
use gles_compute::types::F16;
use gles_compute::{Gpu, Image};

/// A channel that can be made from any bits, and compared by them.
trait Bits: Copy {
    fn of(bits: u32) -> Self;
    fn bits(self) -> u32;
}

macro_rules! bits {
    ($($ty:ty: $of:expr, $bits:expr;)*) => {$(
        impl Bits for $ty {
            fn of(bits: u32) -> Self {
                $of(bits)
            }
            fn bits(self) -> u32 {
                $bits(self)
            }
        }
    )*};
}

bits! {
    u8: |bits| bits as u8, u32::from;
    u16: |bits| bits as u16, u32::from;
    u32: u32::from, u32::from;
    i8: |bits| bits as i8, |value| value as u32;
    i16: |bits| bits as i16, |value| value as u32;
    i32: |bits| bits as i32, |value| value as u32;
    f32: f32::from_bits, f32::to_bits;
    F16: |bits| F16::from_bits(bits as u16), |value: F16| value.to_bits().into();
}

/// Random bits, after those that a float path would change: signalling NaNs, denormals, -0, -128.
fn noise<T: Bits>(len: usize, seed: u64) -> Vec<T> {
    let awkward = [0x7f80_7c01, 1, 0x8000_8000, 0x80, 0xff80_fc00];
    let mut random = fastrand::Rng::with_seed(seed);
    awkward
        .into_iter()
        .chain(std::iter::repeat_with(|| random.u32(..)))
        .take(len)
        .map(T::of)
        .collect()
}

#[track_caller]
fn assert_same<F: Format<Channel: Bits>>(
    image: &Image<F>,
    found: &[F::Channel],
    expected: &[F::Channel],
) {
    let bits = |channels: &[F::Channel]| channels.iter().map(|one| one.bits()).collect::<Vec<_>>();
    assert_eq!(bits(found), bits(expected), "{image:?}");
}

fn whole_and_regions<F: Format<Channel: Bits>>(gpu: &Gpu) {
    for shape in [Shape::from([7, 5]), Shape::array([7, 5], 3), Shape::from([7, 5, 3])] {
        let zeroed = gpu.zeroed_image::<F>(shape).unwrap();
        let depth = zeroed.size()[2] as usize;
        let len = 7 * 5 * depth * F::CHANNELS;
        assert_same(&zeroed, &gpu.read_image(&zeroed).unwrap(), &vec![Bits::of(0); len]);

        let mut model = noise(len, 1);
        let image = gpu.image::<F>(shape, &model).unwrap();
        assert_same(&image, &gpu.read_image(&image).unwrap(), &model);

        // One stride is a whole number of pixels, and the other is not.
        let (front, layers, row_len) = (depth / 2, depth.div_ceil(2), 3 * F::CHANNELS);
        let region = image.region([2, 1, front], [3, 4, layers]);
        for stride in [row_len + 2 * F::CHANNELS, row_len + 1] {
            let rows = noise((4 * layers - 1) * stride + row_len, stride as u64);
            gpu.write_image_rows(&region, &rows, stride).unwrap();
            let (mut found, mut expected) = (noise(rows.len(), 9), noise(rows.len(), 9));
            for (index, row) in rows.chunks(stride).enumerate() {
                let start = (((front + index / 4) * 5 + 1 + index % 4) * 7 + 2) * F::CHANNELS;
                model[start..][..row_len].copy_from_slice(&row[..row_len]);
                expected[index * stride..][..row_len].copy_from_slice(&row[..row_len]);
            }
            assert_same(&image, &gpu.read_image(&image).unwrap(), &model);
            gpu.read_image_rows(&region, &mut found, stride).unwrap();
            assert_same(&region, &found, &expected);
        }
    }
}

macro_rules! each_format {
    ($($test:ident $format:ident)*) => {$(
        #[test]
        fn $test() {
            whole_and_regions::<$format>(&gpu());
        }
    )*};
}

each_format! {
    r8 R8 rg8 Rg8 rgba32f Rgba32f rgba16f Rgba16f r32f R32f rgba8 Rgba8 rgba8_snorm Rgba8Snorm
    rgba32ui Rgba32ui rgba16ui Rgba16ui rgba8ui Rgba8ui r32ui R32ui
    rgba32i Rgba32i rgba16i Rgba16i rgba8i Rgba8i r32i R32i
}

#[test]
fn every_byte_of_a_normalised_format_survives() {
    let gpu = gpu();
    let bytes: Vec<u8> = (0..=255).collect();
    assert_eq!(gpu.read_image(gpu.image::<R8>([16, 16], &bytes).unwrap()).unwrap(), bytes);
    let signed: Vec<i8> = (-128..=127).collect();
    assert_eq!(gpu.read_image(gpu.image::<Rgba8Snorm>([8, 8], &signed).unwrap()).unwrap(), signed);
}

#[test]
fn levels_and_layers_are_separate() {
    let gpu = gpu();
    let array = gpu.image::<R32f>(Shape::array([4, 2], 2).with_levels(3), &[1.0; 16]).unwrap();
    assert_eq!([1, 2].map(|level| array.level(level).size()), [[2, 1, 2], [1, 1, 2]]);
    gpu.write_image(array.level(1).layer(1), &[5.0, 6.0]).unwrap();
    assert_eq!(gpu.read_image(&array).unwrap(), [1.0; 16]);
    assert_eq!(gpu.read_image(array.level(1)).unwrap(), [0.0, 0.0, 5.0, 6.0]);
    assert_eq!(gpu.read_image(array.level(1).layer(1).region(1, 1)).unwrap(), [6.0]);
    assert_eq!(gpu.read_image(array.level(2)).unwrap(), [0.0; 2]);

    let volume = gpu.zeroed_image::<R32i>(Shape::from([2, 2, 4]).with_levels(3)).unwrap();
    assert_eq!((volume.levels(), volume.level(1).size()), (3, [1, 1, 2]));
    gpu.write_image(volume.level(1), &[-7, 8]).unwrap();
    let mut layer = [0];
    gpu.read_image_into(volume.level(1).layer(1), &mut layer).unwrap();
    assert_eq!(layer, [8]);
}

#[test]
fn an_image_of_several_bands_reads_back_whole() {
    let gpu = gpu();
    let data: Vec<u32> = (0..4 * 401 * 450 * 3).collect();
    let image = gpu.image::<Rgba32ui>(Shape::array([401, 450], 3), &data).unwrap();
    assert!(size_of_val(&data[..]) > 8 << 20);
    assert!(gpu.read_image(&image).unwrap() == data);
}

#[test]
fn a_new_image_is_zero_where_an_old_one_was_not() {
    let gpu = gpu();
    drop(gpu.image::<R32ui>([300, 300], &vec![u32::MAX; 90_000]).unwrap());
    let fresh = gpu.zeroed_image::<R32ui>([300, 300]).unwrap();
    assert!(gpu.read_image(fresh).unwrap().iter().all(|value| *value == 0));
}

#[test]
fn an_empty_region_moves_nothing() {
    let gpu = gpu();
    let image = gpu.image::<R32ui>([2, 1], &[1, 2]).unwrap();
    for empty in [image.region([2, 0], [0, 1]), image.region([0, 1], [2, 0])] {
        gpu.write_image(&empty, &[]).unwrap();
        gpu.write_image_rows(&empty, &[], 4).unwrap();
        assert!(gpu.read_image(&empty).unwrap().is_empty());
    }
    assert_eq!(gpu.read_image(&image).unwrap(), [1, 2]);
}
