//! The image operations. Each call has an output of its own, so that every result is compared.

use crate::Memory;
use gles_compute::image::{Format, R8, R32f, Rg8, Rgba8, Rgba16f, Rgba32f};
use gles_compute::{Image, Result};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::image::Interpolation::{Area, Bilinear, Nearest};
use gles_compute_kernels::image::{
    Border, Channels, Gaussian, Layout, Rect, Sobel, Tensor, Warp, Writable, Yuv, YuvMatrix,
    YuvRange,
};

/// Odd, and over one group on each axis.
const SIZE: [u32; 2] = [11, 9];
const HALF: [u32; 2] = [6, 5];

pub fn tour(ops: &Kernels, memory: &Memory) -> Result<()> {
    conversions(ops, memory)?;
    geometry_and_filters::<Rgba8>(ops, memory)?;
    geometry_and_filters::<Rgba32f>(ops, memory)
}

fn noise<F: Format<Channel: From<u8>>>(memory: &Memory, size: [u32; 2]) -> Result<Image<F>> {
    let len = size[0] * size[1] * F::CHANNELS as u32;
    let scrambled = (0..len).map(|index| (index.wrapping_mul(0x9e37_79b9) >> 24) as u8);
    memory.image(size, &scrambled.map(F::Channel::from).collect::<Vec<_>>())
}

fn conversions(ops: &Kernels, memory: &Memory) -> Result<()> {
    let (y, u) = (&noise::<R8>(memory, SIZE)?, &noise::<R8>(memory, HALF)?);
    let (uv, packed) = (&noise::<Rg8>(memory, HALF)?, &noise::<Rg8>(memory, [12, 9])?);
    let nv12 = Yuv::Nv12 { y, uv };
    for frame in [nv12, Yuv::Nv21 { y, vu: uv }, Yuv::I420 { y, u, v: u }, Yuv::Yuyv(packed)] {
        let rgb = memory.zeroed_image::<Rgba8>(SIZE)?;
        ops.yuv_to_rgb(frame, rgb, YuvMatrix::Bt601, YuvRange::Limited)?;
    }
    let halves = memory.zeroed_image::<Rgba16f>(SIZE)?;
    ops.yuv_to_rgb(nv12, &halves, YuvMatrix::Bt709, YuvRange::Full)?;
    ops.crop(&halves, [5, 4], memory.zeroed_image::<Rgba8>(HALF)?)?;
    ops.crop(y, [5, 4], memory.zeroed_image::<R32f>(HALF)?)?;

    let rgb = noise::<Rgba8>(memory, SIZE)?;
    ops.rgb_to_grey(&rgb, memory.zeroed_image::<R32f>(SIZE)?)?;
    for (how, channels, count, layout) in [
        (Bilinear, Channels::Rgb, 3, Layout::Nchw),
        (Area, Channels::Bgr, 3, Layout::Nhwc),
        (Area, Channels::RgbPadded, 4, Layout::Nhwc),
        (Nearest, Channels::Grey, 1, Layout::Nchw),
    ] {
        let tensor = Tensor::new([5, 3]).interpolation(how).channels(channels).layout(layout);
        ops.image_to_tensor(&rgb, memory.zeroed::<f32>(1 + 15 * count)?.slice(1..), tensor)?;
    }
    Ok(())
}

fn geometry_and_filters<F>(ops: &Kernels, memory: &Memory) -> Result<()>
where
    F: Writable<Channel: From<u8>>,
{
    let (source, output) = (noise::<F>(memory, SIZE)?, |size| memory.zeroed_image::<F>(size));
    for how in [Nearest, Bilinear, Area] {
        ops.resize(&source, output(HALF)?, how)?;
        ops.resize(&source, output([13, 17])?, how)?;
    }
    ops.crop_and_resize(&source, Rect::new([4, 2], [7, 7]), output(HALF)?, Bilinear)?;
    // An area this large takes two launches.
    ops.resize(noise::<F>(memory, [183, 181])?, output([1, 1])?, Area)?;

    // No position is half way between pixels, where rounding would choose the nearest.
    let [x, y] = [[0.8, -0.6, 3.0], [0.6, 0.8, -2.0]];
    let grey = Border::Constant([0.5; 4]);
    for border in [grey, Border::Replicate, Border::Reflect, Border::Reflect101, Border::Wrap] {
        for warp in [Warp::affine([x, y]), Warp::perspective([x, y, [0.013, 0.021, 1.0]])] {
            ops.warp(&source, output(SIZE)?, warp.border(border))?;
            ops.warp(&source, output(SIZE)?, warp.border(border).interpolation(Nearest))?;
        }
        ops.gaussian_blur(&source, output(SIZE)?, Gaussian::with_sigma(1.0).border(border))?;
    }
    // The horizon is column 4, and the other columns but the first are very far away.
    let steep = Warp::perspective([[1e12, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, -4.0]]);
    ops.warp(&source, output(SIZE)?, steep.inverse_map().border(Border::Wrap))?;
    // Several tiles down a column, and then the widest window.
    ops.gaussian_blur(noise::<F>(memory, [3, 70])?, output([3, 70])?, Gaussian::with_size(17))?;
    ops.gaussian_blur(noise::<F>(memory, [2, 2])?, output([2, 2])?, Gaussian::with_size(225))?;
    let magnitude = Sobel::magnitude();
    for sobel in [Sobel::x(), Sobel::y(), magnitude, magnitude.size(5), magnitude.size(7)] {
        ops.sobel(&source, output(SIZE)?, sobel)?;
    }
    ops.pyramid(&source, &[output(HALF)?, output([3, 3])?])
}
