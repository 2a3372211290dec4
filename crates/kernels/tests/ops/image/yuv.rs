//! From YUV to RGB.

use super::picture::{Picture, Pixel, TestOutput, dirty_image, random_size};
use crate::support::{each_seed, ops};
use gles_compute::image::{R8, Rg8, Rgba8, Rgba32f};
use gles_compute_kernels::image::Yuv;
use gles_compute_kernels::image::YuvMatrix::{self, Bt601, Bt709};
use gles_compute_kernels::image::YuvRange::{self, Full, Limited};

/// The conversion, with the coefficients that are published for each standard.
pub fn to_rgb([y, u, v]: [u8; 3], matrix: YuvMatrix, range: YuvRange) -> Pixel {
    let (y, u, v) = (f64::from(y), f64::from(u) - 128.0, f64::from(v) - 128.0);
    let (y, u, v) = match range {
        Limited => ((y - 16.0).max(0.0) / 219.0, u / 224.0, v / 224.0),
        Full => (y / 255.0, u / 255.0, v / 255.0),
    };
    let rgba = match matrix {
        Bt601 => [y + 1.402 * v, y - 0.344136 * u - 0.714136 * v, y + 1.772 * u, 1.0],
        _ => [y + 1.5748 * v, y - 0.187324 * u - 0.468124 * v, y + 1.8556 * u, 1.0],
    };
    rgba.map(|value| value.clamp(0.0, 1.0))
}

/// Each of three gains may be 2^-15 from the standard's.
const SLACK: f64 = 2.0 / 32768.0;

#[test]
fn every_layout_matrix_and_range_matches_the_standard() {
    fn check<D: TestOutput>() {
        let (ops, gpu) = ops();
        each_seed(16, |rng| {
            let size @ [width, height] = random_size(rng);
            let half @ [pairs, chroma_rows] = size.map(|side| side.div_ceil(2));
            let (matrix, range) =
                (rng.choice([Bt601, Bt709]).unwrap(), rng.choice([Limited, Full]).unwrap());
            println!("{size:?} in {matrix:?}, {range:?}");
            let mut noise = |len: u32| (0..len).map(|_| rng.u8(..)).collect::<Vec<_>>();
            let luma = noise(width * height);
            let (blue, red) = (noise(pairs * chroma_rows), noise(pairs * chroma_rows));
            let packed = noise(4 * pairs * height);

            let planar = Picture::from_fn(size, |x, y| {
                let chroma = (y / 2 * i64::from(pairs) + x / 2) as usize;
                let luma = luma[(y * i64::from(width) + x) as usize];
                to_rgb([luma, blue[chroma], red[chroma]], matrix, range)
            });
            let unpacked = Picture::from_fn(size, |x, y| {
                let pair = &packed[4 * (y * i64::from(pairs) + x / 2) as usize..];
                to_rgb([pair[2 * (x % 2) as usize], pair[1], pair[3]], matrix, range)
            });

            let plane = |size: [u32; 2], bytes: &[u8]| gpu.image::<R8>(size, bytes).unwrap();
            let woven = |first: &[u8], second: &[u8]| {
                let bytes: Vec<u8> = first.iter().zip(second).flat_map(|(a, b)| [*a, *b]).collect();
                gpu.image::<Rg8>(half, &bytes).unwrap()
            };
            let y = &plane(size, &luma);
            for (frame, due) in [
                (Yuv::Nv12 { y, uv: &woven(&blue, &red) }, &planar),
                (Yuv::Nv21 { y, vu: &woven(&red, &blue) }, &planar),
                (Yuv::I420 { y, u: &plane(half, &blue), v: &plane(half, &red) }, &planar),
                (Yuv::Yuyv(&gpu.image([2 * pairs, height], &packed).unwrap()), &unpacked),
            ] {
                let rgb = dirty_image::<D>(&gpu, rng, size);
                ops.yuv_to_rgb(frame, &rgb, matrix, range).unwrap();
                due.assert_is(&gpu, &rgb, SLACK);
            }
        });
    }
    check::<Rgba8>();
    check::<Rgba32f>();
}

#[test]
fn the_standards_colour_bars_have_their_colours() {
    let (ops, gpu) = ops();
    // Black, white, red, green and blue.
    let colours = [[0, 0, 0], [255, 255, 255], [255, 0, 0], [0, 255, 0], [0, 0, 255]];
    for (matrix, range, bars) in [
        (
            Bt601,
            Limited,
            [[16, 128, 128], [235, 128, 128], [81, 90, 240], [145, 54, 34], [41, 240, 110]],
        ),
        (
            Bt709,
            Limited,
            [[16, 128, 128], [235, 128, 128], [63, 102, 240], [173, 42, 26], [32, 240, 118]],
        ),
        (
            Bt601,
            Full,
            [[0, 128, 128], [255, 128, 128], [76, 85, 255], [150, 44, 21], [29, 255, 107]],
        ),
        (
            Bt709,
            Full,
            [[0, 128, 128], [255, 128, 128], [54, 99, 255], [182, 30, 12], [18, 255, 116]],
        ),
    ] {
        let frame = gpu.image([2, 5], bars.map(|[y, u, v]| [y, u, y, v]).as_flattened()).unwrap();
        let rgb = gpu.zeroed_image::<Rgba8>([1, 5]).unwrap();
        ops.yuv_to_rgb(Yuv::Yuyv(&frame), &rgb, matrix, range).unwrap();
        for (pixel, colour) in gpu.read_image(&rgb).unwrap().chunks(4).zip(colours) {
            let is_close = pixel.iter().zip(colour).all(|(level, due)| level.abs_diff(due) <= 1);
            assert!(is_close, "{matrix:?}, {range:?}: {pixel:?} should be {colour:?}");
        }
    }
}
