//! Group and tile sizes: each GPU family's defaults, and the choice of others.

use crate::Kernels;
use gles_compute::info::{DeviceInfo, Limits};
use gles_compute::{Error, ErrorKind, Gpu, Result, Tuner};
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

    /// Times each of the [candidates](Self::candidates) of the [tunable](Self::tunables) `name` on
    /// typical work, and uses the fastest from then on.
    ///
    /// This takes seconds. With a [`ProgramCache`](gles_compute::ProgramCache) on the device, the
    /// choice is remembered for the driver, and the same call at the next start runs nothing. Tune
    /// before recording, since a sequence keeps the sizes that it was recorded with.
    pub fn tune(&self, name: &str) -> Result<Sizes> {
        let (make_workload, gpu) = (tunable(name)?.workload, self.device().lock()?);
        // The losers' kernels and the workload's scratch memory are dropped with this.
        let trial = Self::new(self.device());
        trial.kept().sizes = self.kept().sizes.clone();
        let mut workload = None;
        let fastest = trial.choose(name, "typical work", &mut || match &mut workload {
            Some(workload) => Workload::as_ref(workload)(&trial),
            unmade => unmade.insert(make_workload(&gpu)?)(&trial),
        })?;
        self.set_sizes(name, fastest).map(|()| fastest)
    }

    /// Like [`tune`](Self::tune), timing your own `work`, which **runs many times**. The cache keeps
    /// one choice for each `label`.
    ///
    /// # Errors
    /// The error of `work`. It is also an error if `work` calls no operation of `self` that has this
    /// tunable, as when it only replays a sequence. The sizes are then as they were.
    pub fn tune_on(
        &self,
        name: &str,
        label: &str,
        mut work: impl FnMut() -> Result<()>,
    ) -> Result<Sizes> {
        // With the lock held, no other thread's operation gets the sizes that are on trial.
        let _gpu = self.device().lock()?;
        let before = self.sizes(name)?;
        let fastest = self.choose(name, &format!("the user's work: {label}"), &mut work);
        self.set_sizes(name, *fastest.as_ref().unwrap_or(&before))?;
        fastest
    }

    /// Gives the fastest candidate, and may leave any of them in force.
    fn choose(
        &self,
        name: &str,
        label: &str,
        work: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Sizes> {
        let (candidates, gpu) = (self.candidates(name)?, self.device().lock()?);
        // Another version has other kernels, which may favour other sizes.
        let label =
            format!("{} {} {name}, {label}", env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        let fastest = Tuner::choose(&gpu, &label, &candidates, |sizes| {
            self.set_sizes(name, *sizes)?;
            self.kept().tunables_used.clear();
            work()?;
            if self.kept().tunables_used.contains(name) {
                return Ok(());
            }
            let message = format!(
                "the work calls no operation that uses the sizes of {name}, so it cannot tune them; \
                 a recorded sequence keeps its own sizes"
            );
            Err(Error::new(ErrorKind::Mismatch, message))
        })?;
        Ok(candidates[fastest])
    }

    pub(crate) fn sizes_of(&self, tunable: &Tunable) -> Sizes {
        let info = self.device().info();
        let chosen = self.kept().sizes.get(tunable.name).copied();
        let default =
            || Some((tunable.default)(info)).filter(|sizes| tunable.fits(*sizes, &info.limits));
        chosen.or_else(default).unwrap_or(tunable.candidates[0])
    }
}
