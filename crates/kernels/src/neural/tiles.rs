//! The group and tile sizes of products and convolutions, and how they are fitted to a shape.

use super::Conv2d;
use crate::Sizes;
use crate::tuning::{Tunable, Workload};
use gles_compute::info::{DeviceInfo, Family};
use gles_compute::{Gpu, Result};

/// The side of the smallest tile, which is one quad.
const SMALLEST: u32 = 4;
/// A tile is made smaller rather than leave a launch with fewer invocations than this.
const FEWEST_INVOCATIONS: usize = 128;

/// 16 sums in groups of 64, as Arm advises. More sums than this spill on Mali and V3D.
const SMALL: Sizes = Sizes::new([8, 8], [4, 4]);
/// Adreno has the registers for 32 sums, and likes groups of 128.
const MEDIUM: Sizes = Sizes::new([16, 8], [8, 4]);
/// llvmpipe loads lane by lane and computes eight lanes at once, so only the loads count.
const LARGE: Sizes = Sizes::new([8, 1], [16, 16]);

const CANDIDATES: &[Sizes] = &[
    SMALL,
    Sizes::new([16, 8], [4, 4]),
    Sizes::new([8, 8], [4, 8]),
    MEDIUM,
    Sizes::new([8, 8], [8, 8]),
    LARGE,
];

pub(crate) static MATMUL_SIZES: Tunable = Tunable {
    name: "matmul",
    candidates: CANDIDATES,
    default,
    shared_bytes: |_| 0,
    workload: matmul_workload,
};

pub(crate) static CONV2D_SIZES: Tunable = Tunable {
    name: "conv2d",
    candidates: CANDIDATES,
    default,
    shared_bytes: |_| 0,
    workload: conv2d_workload,
};

fn default(info: &DeviceInfo) -> Sizes {
    match info.identity.family {
        Family::Adreno => MEDIUM,
        Family::Llvmpipe => LARGE,
        _ => SMALL,
    }
}

fn matmul_workload(gpu: &Gpu) -> Result<Workload> {
    const SIDE: usize = 384;
    let (input, output) = (gpu.buffer(&vec![0.5; SIDE * SIDE])?, gpu.zeroed(SIDE * SIDE)?);
    let weights = gpu.buffer(&vec![0.25f32; SIDE * SIDE])?;
    Ok(Box::new(move |ops| ops.matmul(&input, &weights, &output, [SIDE; 3])))
}

fn conv2d_workload(gpu: &Gpu) -> Result<Workload> {
    let layer = Conv2d::new([1, 28, 28, 96], 96, [3, 3]).padding([1, 1]);
    let (input, output) = (gpu.buffer(&vec![0.5; 28 * 28 * 96])?, gpu.zeroed(28 * 28 * 96)?);
    let weights = gpu.buffer(&vec![0.25f32; 3 * 3 * 96 * 96])?;
    Ok(Box::new(move |ops| ops.conv2d(&input, &weights, &output, &layer)))
}

/// The output of a launch, as matrices that are each cut into tiles.
pub(super) struct Tiling {
    pub columns: usize,
    pub rows: usize,
    /// The matrices that follow one another on the launch's y axis.
    pub stacked: usize,
    /// The matrices on its z axis.
    pub layers: usize,
}

impl Tiling {
    /// The invocations on each axis.
    pub fn invocations(&self, Sizes { tile, .. }: Sizes) -> [usize; 3] {
        let down = self.stacked * self.rows.div_ceil(tile[1] as usize);
        [self.columns.div_ceil(tile[0] as usize), down, self.layers]
    }

    /// Shrinks tiles and reshapes groups that would mostly hang over the edge of the output.
    pub fn fit(&self, mut sizes: Sizes) -> Sizes {
        for (side, len) in sizes.tile.iter_mut().zip([self.columns, self.rows]) {
            while *side > SMALLEST && *side as usize / 2 >= len {
                *side /= 2;
            }
        }
        while self.invocations(sizes).iter().product::<usize>() < FEWEST_INVOCATIONS {
            match &mut sizes.tile {
                [SMALLEST, SMALLEST] => break,
                [x, y] if *x > *y => *x /= 2,
                [_, y] => *y /= 2,
            }
        }
        // Groups keep their size, which is within what every device allows on one axis.
        let [across, down, _] = self.invocations(sizes);
        let [x, y] = &mut sizes.group;
        while *x as usize / 2 >= across && down > *y as usize {
            (*x, *y) = (*x / 2, *y * 2);
        }
        while *y as usize / 2 >= down && across > *x as usize {
            (*x, *y) = (*x * 2, *y / 2);
        }
        sizes
    }
}
