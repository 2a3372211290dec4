//! Reads requests, one line of JSON each, and answers each with a line that lists the result.

mod request;

use anyhow::{Context, Result};
use gles_compute::image::{Format, Rgba8, Rgba32f};
use gles_compute::{Device, Gpu, Image};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::image::{
    Channels, Gaussian, Readable, Rect, Sobel, Tensor, Warp, Writable, Yuv, YuvMatrix, YuvRange,
};
use request::{Gradient, Operation, Request, Type, YuvLayout};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

impl Request {
    fn input<F: Format<Channel: DeserializeOwned>>(
        &self,
        gpu: &Gpu,
        index: usize,
    ) -> Result<Image<F>> {
        let input = self.inputs.get(index).context("the request lacks an input")?;
        Ok(gpu.image(input.size, &Vec::deserialize(&input.channels)?)?)
    }

    fn answer<S, D>(&self, ops: &Kernels, gpu: &Gpu) -> Result<String>
    where
        S: Readable<Channel: DeserializeOwned>,
        D: Writable<Channel: Serialize>,
    {
        let source = || self.input::<S>(gpu, 0);
        let output = gpu.zeroed_image::<D>(self.output_size)?;
        match self.operation {
            Operation::Yuv { layout, full_range } => {
                let frame = match layout {
                    YuvLayout::Nv12 => {
                        Yuv::Nv12 { y: &self.input(gpu, 0)?, uv: &self.input(gpu, 1)? }
                    }
                    YuvLayout::Nv21 => {
                        Yuv::Nv21 { y: &self.input(gpu, 0)?, vu: &self.input(gpu, 1)? }
                    }
                    YuvLayout::I420 => Yuv::I420 {
                        y: &self.input(gpu, 0)?,
                        u: &self.input(gpu, 1)?,
                        v: &self.input(gpu, 2)?,
                    },
                    YuvLayout::Yuyv => Yuv::Yuyv(&self.input(gpu, 0)?),
                };
                let range = if full_range { YuvRange::Full } else { YuvRange::Limited };
                ops.yuv_to_rgb(frame, &output, YuvMatrix::Bt601, range)
            }
            Operation::Grey => ops.rgb_to_grey(source()?, &output),
            Operation::Resize { crop: [origin, size], interpolation } => ops.crop_and_resize(
                source()?,
                Rect::new(origin, size),
                &output,
                interpolation.into(),
            ),
            Operation::Warp { matrix, interpolation, border } => {
                let warp = Warp::perspective(matrix).interpolation(interpolation.into());
                ops.warp(source()?, &output, warp.border(border.into()))
            }
            Operation::Blur { size, sigma, border } => {
                let window = match (size, sigma) {
                    (Some(size), Some(sigma)) => Gaussian::new(size, sigma),
                    (Some(size), None) => Gaussian::with_size(size),
                    (None, sigma) => Gaussian::with_sigma(sigma.context("the blur has no window")?),
                };
                ops.gaussian_blur(source()?, &output, window.border(border.into()))
            }
            Operation::Sobel { gradient, size, border } => {
                let sobel = match gradient {
                    Gradient::X => Sobel::x(),
                    Gradient::Y => Sobel::y(),
                    Gradient::Magnitude => Sobel::magnitude(),
                };
                ops.sobel(source()?, &output, sobel.size(size).border(border.into()))
            }
            Operation::PyrDown => ops.pyramid(source()?, std::slice::from_ref(&output)),
            Operation::Tensor { mean, deviation, swap_rb } => {
                let channels = if swap_rb { Channels::Bgr } else { Channels::Rgb };
                let tensor = Tensor::new(self.output_size).normalize(mean, deviation);
                let elements = gpu.zeroed::<f32>(3 * output.width() * output.height())?;
                ops.image_to_tensor(source()?, &elements, tensor.channels(channels))?;
                return Ok(serde_json::to_string(&gpu.read(&elements)?)?);
            }
        }?;
        Ok(serde_json::to_string(&gpu.read_image(&output)?)?)
    }
}

fn main() -> Result<()> {
    let device = Device::new()?;
    let (ops, gpu) = (Kernels::new(&device), device.lock()?);
    for line in std::io::stdin().lines() {
        let request: Request = serde_json::from_str(&line?)?;
        let answer = match (request.input_type, request.output_type) {
            (Type::Uint8, Type::Uint8) => request.answer::<Rgba8, Rgba8>(&ops, &gpu),
            (Type::Uint8, Type::Float32) => request.answer::<Rgba8, Rgba32f>(&ops, &gpu),
            (Type::Float32, Type::Uint8) => request.answer::<Rgba32f, Rgba8>(&ops, &gpu),
            (Type::Float32, Type::Float32) => request.answer::<Rgba32f, Rgba32f>(&ops, &gpu),
        };
        println!("{}", answer?);
    }
    Ok(())
}
