//! Group and tile sizes: each GPU family's defaults, and the choice of others.

use crate::Kernels;
use gles_compute::info::{DeviceInfo, Limits};
use gles_compute::{Error, ErrorKind, Gpu, Result};
use std::fmt;

/// Every set of kernels whose sizes can be chosen.
const TUNABLES: &[&Tunable] = &[
    &crate::primitives::REDUCE,
    &crate::primitives::SCAN,
    &crate::primitives::COMPACT,
    &crate::primitives::SORT,
    &crate::primitives::HISTOGRAM,
    &crate::primitives::MAP,
    &crate::image::PIXELS,
    &crate::image::BLUR,
    &crate::neural::MATMUL_SIZES,
    &crate::neural::MATVEC_SIZES,
    &crate::neural::CONV2D_SIZES,
    &crate::neural::SOFTMAX_SIZES,
];

/// How a set of kernels divides its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sizes {
    /// The invocations of a work group, on x and y.
    pub group: [u32; 2],
    /// The elements that one invocation works on, on x and y.
    pub tile: [u32; 2],
}

impl Sizes {
    pub(crate) const fn new(group: [u32; 2], tile: [u32; 2]) -> Self {
        Self { group, tile }
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { group: [x, y], tile: [tile_x, tile_y] } = self;
        write!(f, "group {x}x{y}, tile {tile_x}x{tile_y}")
    }
}

/// Runs an operation once, on typical data that it holds.
pub(crate) type Workload = Box<dyn Fn(&Kernels) -> Result<()>>;

/// Kernels that share one choice of [`Sizes`].
pub(crate) struct Tunable {
    pub name: &'static str,
    /// Every choice, with each family's default. The first fits the portable limits.
    pub candidates: &'static [Sizes],
    /// The default for a GPU. If it is over the device's limits, the first candidate is used.
    pub default: fn(&DeviceInfo) -> Sizes,
    /// The most shared memory that one of the kernels declares.
    pub shared_bytes: fn(Sizes) -> u32,
    /// Makes what the tuner times.
    pub workload: fn(&Gpu) -> Result<Workload>,
}

impl Tunable {
    fn fits(&self, sizes: Sizes, limits: &Limits) -> bool {
        let [x, y] = sizes.group;
        x <= limits.max_local_size[0]
            && y <= limits.max_local_size[1]
            && x * y <= limits.max_invocations
            && (self.shared_bytes)(sizes) <= limits.max_shared_memory_size
    }

    fn candidates_for(&self, limits: &Limits) -> Vec<Sizes> {
        self.candidates.iter().copied().filter(|sizes| self.fits(*sizes, limits)).collect()
    }
}

fn tunable(name: &str) -> Result<&'static Tunable> {
    TUNABLES.iter().copied().find(|tunable| tunable.name == name).ok_or_else(|| {
        let names = Kernels::tunables().collect::<Vec<_>>().join(", ");
        Error::new(
            ErrorKind::UnknownName,
            format!("no kernels are called {name:?}; use one of {names}"),
        )
    })
}

impl Kernels {
    /// The names of the sets of kernels whose [`Sizes`] can be chosen.
    pub fn tunables() -> impl Iterator<Item = &'static str> {
        TUNABLES.iter().map(|tunable| tunable.name)
    }

    /// The sizes that the [tunable](Self::tunables) `name` uses now.
    pub fn sizes(&self, name: &str) -> Result<Sizes> {
        Ok(self.sizes_of(tunable(name)?))
    }

    /// The sizes that the [tunable](Self::tunables) `name` can use on this device.
    pub fn candidates(&self, name: &str) -> Result<Vec<Sizes>> {
        Ok(tunable(name)?.candidates_for(&self.device().info().limits))
    }

    /// Makes the [tunable](Self::tunables) `name` use one of its [candidates](Self::candidates).
    pub fn set_sizes(&self, name: &str, sizes: Sizes) -> Result<()> {
        if !self.candidates(name)?.contains(&sizes) {
            let message = format!("{name} cannot use {sizes} on this device; see `candidates`");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.kept().sizes.insert(tunable(name)?.name, sizes);
        Ok(())
    }

    pub(crate) fn sizes_of(&self, tunable: &Tunable) -> Sizes {
        let info = self.device().info();
        let chosen = self.kept().sizes.get(tunable.name).copied();
        let default =
            || Some((tunable.default)(info)).filter(|sizes| tunable.fits(*sizes, &info.limits));
        chosen.or_else(default).unwrap_or(tunable.candidates[0])
    }
}
