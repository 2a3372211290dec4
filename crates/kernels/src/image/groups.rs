//! The group and tile sizes of the image kernels.

use super::{Gaussian, Interpolation};
use crate::Sizes;
use crate::operation::Operation;
use crate::tuning::{Tunable, Workload};
use crate::variant::Variant;
use gles_compute::image::Rgba8;
use gles_compute::info::Family;
use gles_compute::{Gpu, Launch, Result};

const fn group(x: u32, y: u32) -> Sizes {
    Sizes::new([x, y], [1, 1])
}

/// The kernels that have one invocation for each pixel. Arm advises 64 invocations for Mali, which
/// suits other families too, and Adreno prefers 128 or more.
pub(crate) static PIXELS: Tunable = Tunable {
    name: "image",
    candidates: &[group(8, 8), group(16, 4), group(16, 8), group(32, 4), group(16, 16)],
    default: |info| if info.identity.family == Family::Adreno { group(16, 8) } else { group(8, 8) },
    shared_bytes: |_| 0,
    workload: resize_workload,
};

const BLUR_64: Sizes = Sizes::new([8, 8], [1, 4]);
const BLUR_128: Sizes = Sizes::new([16, 8], [1, 4]);
/// The sizes that fit the widest blur into 16 KiB of shared memory.
pub(super) const NARROW_BLUR: Sizes = Sizes::new([4, 16], [1, 2]);
/// Shared memory is declared for a multiple of this radius, so that few kernels serve all radii.
pub(super) const RADIUS_STEP: u32 = 8;

/// The blur. A taller tile repeats fewer of its neighbours' rows, and needs more shared memory.
pub(crate) static BLUR: Tunable = Tunable {
    name: "gaussian_blur",
    candidates: &[
        BLUR_64,
        BLUR_128,
        NARROW_BLUR,
        Sizes::new([8, 8], [1, 8]),
        Sizes::new([16, 16], [1, 4]),
    ],
    default: |info| if info.identity.family == Family::Adreno { BLUR_128 } else { BLUR_64 },
    shared_bytes: |sizes| blur_shared_bytes(sizes, RADIUS_STEP),
    workload: blur_workload,
};

pub(super) fn blur_shared_bytes(Sizes { group, tile }: Sizes, max_radius: u32) -> u32 {
    (group[1] * tile[1] + 2 * max_radius) * group[0] * size_of::<[f32; 4]>() as u32
}

fn resize_workload(gpu: &Gpu) -> Result<Workload> {
    let source = gpu.zeroed_image::<Rgba8>([1280, 720])?;
    let smaller = gpu.zeroed_image::<Rgba8>([960, 540])?;
    Ok(Box::new(move |ops| ops.resize(&source, &smaller, Interpolation::Bilinear)))
}

fn blur_workload(gpu: &Gpu) -> Result<Workload> {
    let source = gpu.zeroed_image::<Rgba8>([640, 480])?;
    let blurred = gpu.zeroed_image::<Rgba8>([640, 480])?;
    Ok(Box::new(move |ops| ops.gaussian_blur(&source, &blurred, Gaussian::with_sigma(1.5))))
}

impl Operation<'_> {
    /// A launch of a kernel that has one invocation for each pixel.
    pub(super) fn launch_per_pixel(&self, variant: Variant) -> Result<Launch> {
        self.launch(variant.sizes(self.sizes(&PIXELS)))
    }
}
