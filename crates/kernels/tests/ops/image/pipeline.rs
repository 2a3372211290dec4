//! A camera's pipeline, from NV12 to a tensor, with nothing read on the way.

use super::picture::Picture;
use super::reference::{self, binomial, normalised};
use super::tensor::{assert_elements, elements};
use super::yuv::to_rgb;
use crate::support::{each_seed, portable_device};
use fastrand::Rng;
use gles_compute::image::{R8, Rg8, Rgba32f};
use gles_compute::{Buffer, Gpu, Image, Result};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::image::{
    Border, Channels, Gaussian, Interpolation, Layout, Sobel, Tensor, Yuv, YuvMatrix, YuvRange,
};

const FRAME: [u32; 2] = [67, 45];
const CHROMA: [u32; 2] = [34, 23];
const SMALL: [u32; 2] = [31, 19];
const NORMALISATION: [[f32; 3]; 2] = [[0.1, 0.2, 0.3], [0.5, 1.0, 2.0]];

struct Pipeline {
    y: Image<R8>,
    uv: Image<Rg8>,
    stages: [Image<Rgba32f>; 4],
    tensor: Buffer<f32>,
}

impl Pipeline {
    fn new(gpu: &Gpu) -> Self {
        Self {
            y: gpu.zeroed_image(FRAME).unwrap(),
            uv: gpu.zeroed_image(CHROMA).unwrap(),
            stages: [FRAME, SMALL, SMALL, SMALL].map(|size| gpu.zeroed_image(size).unwrap()),
            tensor: gpu.zeroed(3 * SMALL[0] * SMALL[1]).unwrap(),
        }
    }

    fn run(&self, ops: &Kernels) -> Result<()> {
        let Self { y, uv, stages: [rgb, small, blurred, edges], tensor } = self;
        let [mean, deviation] = NORMALISATION;
        ops.yuv_to_rgb(Yuv::Nv12 { y, uv }, rgb, YuvMatrix::Bt709, YuvRange::Limited)?;
        ops.resize(rgb, small, Interpolation::Area)?;
        ops.gaussian_blur(small, blurred, Gaussian::with_size(5))?;
        ops.sobel(blurred, edges, Sobel::x())?;
        ops.image_to_tensor(edges, tensor, Tensor::new(SMALL).normalize(mean, deviation))
    }

    /// Writes a frame of noise, and gives the tensor that is due for it.
    fn next_frame(&self, gpu: &Gpu, rng: &mut Rng) -> Vec<f64> {
        let mut noise = |len: u32| (0..len).map(|_| rng.u8(..)).collect::<Vec<_>>();
        let (luma, chroma) = (noise(FRAME[0] * FRAME[1]), noise(2 * CHROMA[0] * CHROMA[1]));
        gpu.write_image(&self.y, &luma).unwrap();
        gpu.write_image(&self.uv, &chroma).unwrap();

        let rgb = Picture::from_fn(FRAME, |x, y| {
            let uv = &chroma[2 * (y / 2 * i64::from(CHROMA[0]) + x / 2) as usize..];
            let luma = luma[(y * i64::from(FRAME[0]) + x) as usize];
            to_rgb([luma, uv[0], uv[1]], YuvMatrix::Bt709, YuvRange::Limited)
        });
        let small = reference::resize(&rgb, SMALL, Interpolation::Area, false);
        let weights = normalised(binomial(4, 0));
        let blurred = reference::filter(&small, Border::Reflect101, &weights, &weights);
        let edges =
            reference::filter(&blurred, Border::Reflect101, &binomial(1, 1), &binomial(2, 0));
        elements(&edges, Channels::Rgb, Layout::Nchw, NORMALISATION)
    }
}

#[test]
fn a_frame_of_odd_size_becomes_a_tensor_on_the_smallest_device() {
    let (ops, gpu) = (Kernels::new(portable_device()), portable_device().lock().unwrap());
    let pipeline = Pipeline::new(&gpu);
    each_seed(2, |rng| {
        let due = pipeline.next_frame(&gpu, rng);
        pipeline.run(&ops).unwrap();
        assert_elements(&gpu.read(&pipeline.tensor).unwrap(), &due, 2e-4);
    });
    assert_eq!(ops.scratch_bytes(), 0);
}
