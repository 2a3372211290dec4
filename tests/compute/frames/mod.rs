//! A camera's buffers on a real driver. llvmpipe takes a memfd for a dma-buf from Mesa 25.

mod dma_buf;
mod mistakes;
mod overlap;
mod steady;

use crate::gpu;
use crate::support::memfd::memfd;
use crate::support::{assert_error, child};
use gles_compute::image::{DmaBuf, R8};
use gles_compute::{ErrorKind, Gpu};
use std::os::fd::AsFd;

/// A device that imports a memfd. On any other, this checks the error, and gives `None`.
fn importing_gpu() -> Option<Gpu> {
    let (gpu, memory) = (gpu(), memfd(&[0; 4096]));
    let imported = gpu.import_dma_buf::<R8>(&DmaBuf::new(memory.as_fd(), [64, 64]));
    if imported.is_ok() {
        return Some(gpu);
    }
    let info = gpu.info();
    let release = info.identity.driver_version.as_deref().and_then(|text| text.split('.').next());
    let must_import = info.renderer.starts_with("llvmpipe")
        && release.is_some_and(|release| release.parse::<u32>().unwrap() >= 25);
    assert!(!must_import, "{imported:?}");
    // A real GPU has the extension, and wants a real dma-buf.
    let cause = if info.identity.is_software { "lacks EGL_EXT_image_dma_buf_import" } else { "" };
    assert_error(imported, ErrorKind::Unsupported, &[cause, "64 x 64 r8"]);
    crate::support::not_run("the driver does not import a memfd");
    None
}

fn noise(len: usize, seed: u64) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Sums the red channel of an image, in 8-bit levels.
const SUM: &str = "
    layout(local_size_x = 8, local_size_y = 8) in;
    uniform sampler2D frame;
    layout(std430) buffer Total { uint total; };
    void main() {
        ivec2 at = ivec2(gl_GlobalInvocationID.xy);
        if (any(greaterThanEqual(at, textureSize(frame, 0)))) return;
        atomicAdd(total, uint(texelFetch(frame, at, 0).r * 255.0 + 0.5));
    }";

fn sum(bytes: &[u8]) -> u32 {
    bytes.iter().map(|byte| u32::from(*byte)).sum()
}
