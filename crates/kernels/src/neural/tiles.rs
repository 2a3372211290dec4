//! The group and tile sizes of products and convolutions, and how they are fitted to a shape.

use super::Conv2d;
use crate::Sizes;
use crate::tuning::{Tunable, Workload};
use crate::variant::Variant;
use gles_compute::info::{DeviceInfo, Family, MaliArchitecture};
use gles_compute::{Gpu, Launch, Result};

/// No side of a tile is made smaller than this, which is one quad.
const SMALLEST: u32 = 4;
/// A tile is made smaller rather than leave a launch with fewer invocations than this.
const FEWEST_INVOCATIONS: usize = 128;

/// 16 sums in groups of 64, as Arm advises. More sums than this spill on Mali-G.
const SMALL: Sizes = Sizes::new([8, 8], [4, 4]);
/// V3D and Mali-T have few registers, and spill with 16 sums.
const TINY: Sizes = Sizes::new([8, 8], [4, 2]);
/// Adreno has the registers for 32 sums, and likes groups of 128.
const MEDIUM: Sizes = Sizes::new([16, 8], [8, 4]);
/// llvmpipe loads lane by lane and computes eight lanes at once, so only the loads count.
const LARGE: Sizes = Sizes::new([4, 2], [16, 16]);

const CANDIDATES: &[Sizes] = &[
    SMALL,
    TINY,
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
        Family::VideoCore => TINY,
        _ if info.identity.mali_architecture == Some(MaliArchitecture::Midgard) => TINY,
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
    /// Shrinks tiles and reshapes groups that would mostly hang over the edge of the output.
    pub fn fit(self, sizes: Sizes) -> Grid {
        let mut grid = Grid { tiling: self, sizes };
        grid.shrink_tiles();
        grid.reshape_groups();
        grid
    }
}

/// The tiles of one launch, for the kernels that include grid.glsl.
pub(super) struct Grid {
    tiling: Tiling,
    sizes: Sizes,
}

impl Grid {
    /// The tiles on each axis. One invocation makes each.
    pub fn tiles(&self) -> [usize; 3] {
        let Tiling { columns, rows, stacked, layers } = self.tiling;
        let [x, y] = self.sizes.tile.map(|side| side as usize);
        [columns.div_ceil(x), stacked * rows.div_ceil(y), layers]
    }

    fn shrink_tiles(&mut self) {
        for (side, len) in self.sizes.tile.iter_mut().zip([self.tiling.columns, self.tiling.rows]) {
            while *side > SMALLEST && *side as usize / 2 >= len {
                *side /= 2;
            }
        }
        while self.tiles().iter().product::<usize>() < FEWEST_INVOCATIONS {
            match &mut self.sizes.tile {
                [..=SMALLEST, ..=SMALLEST] => break,
                [x, y] if *x > *y => *x /= 2,
                [_, y] => *y /= 2,
            }
        }
    }

    /// A group keeps its number of invocations.
    fn reshape_groups(&mut self) {
        let [across, down, _] = self.tiles();
        let [x, y] = &mut self.sizes.group;
        while *x as usize / 2 >= across && down > *y as usize {
            (*x, *y) = (*x / 2, *y * 2);
        }
        while *y as usize / 2 >= down && across > *x as usize {
            (*x, *y) = (*x * 2, *y / 2);
        }
    }

    /// Shares the rows equally between their tiles, so that 28 are 14 and 14, not 16 and 12 with 4
    /// wasted. Each height is another kernel to compile, so this is for shapes that seldom change.
    pub fn with_even_rows(mut self) -> Self {
        let (rows, height) = (self.tiling.rows, &mut self.sizes.tile[1]);
        let even = rows.div_ceil(rows.div_ceil(*height as usize)) as u32;
        *height = even.max(SMALLEST).min(*height);
        self
    }

    /// Adds the defines of grid.glsl and tile.glsl.
    pub fn define(&self, variant: Variant) -> Variant {
        let [x, y] = self.sizes.group;
        variant.sizes(self.sizes).define("GROUP_SIZE", x * y)
    }

    pub fn run(&self, launch: &mut Launch) -> Result<()> {
        let ([across, down, layers], [x, y]) = (self.tiles(), self.sizes.group);
        launch.run_groups([across.div_ceil(x as usize), down.div_ceil(y as usize), layers])
    }
}
