//! The GPU's work on a frame, which is recorded once and run for each.

use crate::Input;
use crate::camera::{BUFFERS, Camera, Frame, Memory};
use crate::scene::{SHRINK, Scene};
use gles_compute::image::{R8, Rg8, Rgba8};
use gles_compute::{Gpu, Image, Pending, Result, Sequence};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::image::{Interpolation, Sobel, Yuv, YuvMatrix, YuvRange};
use std::sync::Arc;

/// One of the camera's buffers, as the GPU sees it.
struct Planes {
    y: Image<R8>,
    uv: Image<Rg8>,
}

#[cfg(any(target_os = "linux", target_os = "android"))]
fn imported_buffer(gpu: &Gpu, layout: &Scene) -> anyhow::Result<(Planes, Memory)> {
    use gles_compute::image::DmaBuf;
    use rustix::fs::{MemfdFlags, memfd_create};
    use std::os::fd::AsFd;

    // A real camera's descriptor, stride and offset go here.
    let file = std::fs::File::from(memfd_create("frame", MemfdFlags::CLOEXEC)?);
    file.set_len(layout.nv12.len() as u64)?;
    let y = DmaBuf::new(file.as_fd(), layout.size).stride(layout.stride).modifier(DmaBuf::LINEAR);
    let uv = y.nv12_chroma().offset(layout.chroma_offset());
    let planes = Planes { y: gpu.import_dma_buf(&y)?, uv: gpu.import_dma_buf(&uv)? };
    Ok((planes, Memory::Shared(file)))
}

#[cfg(not(any(target_os = "linux", target_os = "android")))]
fn imported_buffer(_: &Gpu, _: &Scene) -> anyhow::Result<(Planes, Memory)> {
    anyhow::bail!("only Linux has dma-bufs")
}

fn uploaded_buffer(gpu: &Gpu, layout: &Scene) -> anyhow::Result<(Planes, Memory)> {
    let (y, uv) = (gpu.zeroed_image(layout.size)?, gpu.zeroed_image(layout.size.map(|n| n / 2))?);
    Ok((Planes { y, uv }, Memory::Private(Vec::new())))
}

pub struct Pipeline<'gpu> {
    gpu: &'gpu Gpu,
    /// The images of each buffer in the camera's pool.
    pool: Vec<Planes>,
    /// The buffer that `sequence` reads.
    current: usize,
    sequence: Sequence,
    edges: Image<Rgba8>,
}

impl<'gpu> Pipeline<'gpu> {
    /// Makes a pool of buffers, a pipeline that reads them, and a camera that fills them.
    pub fn with_camera(
        gpu: &'gpu Gpu,
        scenes: &[Arc<Scene>],
        input: Input,
    ) -> anyhow::Result<(Self, Camera)> {
        let buffers = (0..BUFFERS).map(|_| match input {
            Input::DmaBuf => imported_buffer(gpu, &scenes[0]),
            Input::Upload => uploaded_buffer(gpu, &scenes[0]),
        });
        let (pool, memories) = buffers.collect::<anyhow::Result<_>>()?;
        Ok((Self::new(gpu, pool, scenes[0].size)?, Camera::start(scenes.to_vec(), memories)))
    }

    fn new(gpu: &'gpu Gpu, pool: Vec<Planes>, size: [u32; 2]) -> Result<Self> {
        let (ops, small_size) = (Kernels::new(gpu.device()), size.map(|len| len / SHRINK));
        let rgb = gpu.zeroed_image::<Rgba8>(size)?;
        let (small, edges) =
            (gpu.zeroed_image::<Rgba8>(small_size)?, gpu.zeroed_image(small_size)?);
        let Planes { y, uv } = &pool[0];
        let sequence = gpu.record(|| {
            ops.yuv_to_rgb(Yuv::Nv12 { y, uv }, &rgb, YuvMatrix::Bt601, YuvRange::Limited)?;
            ops.resize(&rgb, &small, Interpolation::Area)?;
            ops.sobel(&small, &edges, Sobel::magnitude())
        })?;
        Ok(Self { gpu, pool, current: 0, sequence, edges })
    }

    /// Makes `frame` the one that the sequence reads. Imported planes already show its pixels.
    pub fn take_in(&mut self, frame: &Frame) -> Result<()> {
        let (old, new) = (&self.pool[self.current], &self.pool[frame.index]);
        if let Memory::Private(bytes) = &frame.memory {
            let (y, uv) = bytes.split_at(frame.scene.chroma_offset());
            self.gpu.write_image_rows(&new.y, y, frame.scene.stride)?;
            self.gpu.write_image_rows(&new.uv, uv, frame.scene.stride)?;
        }
        self.sequence.swap(&old.y, &new.y)?.swap(&old.uv, &new.uv)?;
        self.current = frame.index;
        Ok(())
    }

    /// Gives the GPU a frame, and starts to read its edges. It does not wait.
    pub fn start(&mut self, frame: &Frame) -> Result<Pending<u8>> {
        self.take_in(frame)?;
        self.sequence.run()?;
        self.gpu.start_read_image(&self.edges)
    }
}
