//! Finds a kernel's fastest local size by trying them.

use super::device::Gpu;
use super::kernel::Kernel;
use super::resource::Timing;
use crate::error::{ErrorKind, Result, ensure, error};
use crate::info::Limits;
use crate::source::Source;
use crate::types::{Count, Extent, Whole};
use std::fmt;

const DEFINES: [&str; 3] = ["LOCAL_SIZE_X", "LOCAL_SIZE_Y", "LOCAL_SIZE_Z"];
/// Smaller groups leave most of any GPU's core idle.
const FEWEST_INVOCATIONS: u32 = 16;

/// Finds the fastest local size for a kernel that takes it from the defines `LOCAL_SIZE_X`,
/// `LOCAL_SIZE_Y` and `LOCAL_SIZE_Z`.
///
/// Tuning compiles the kernel once for each size and **runs it many times**, so give it scratch
/// data, or a kernel that may be repeated. With a [`ProgramCache`](crate::ProgramCache), the choice
/// is remembered for the driver, and later calls run nothing.
///
/// ```
/// use gles_compute::{Device, Tuner};
///
/// let gpu = Device::new()?.lock()?;
/// let values = gpu.zeroed::<f32>(4096)?;
/// let tuning = Tuner::new("
///     layout(local_size_x = LOCAL_SIZE_X) in;
///     layout(std430) buffer Values { float values[]; };
///     void main() {
///         int i = int(gl_GlobalInvocationID.x);
///         if (i < values.length()) values[i] = sqrt(float(i));
///     }")
///     .tune(&gpu, |kernel| gpu.launch(kernel).bind("Values", &values).run(values.len()))?;
/// println!("{tuning}");
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tuner {
    source: Source,
    axes: Whole,
    candidates: Option<Vec<[Whole; 3]>>,
    runs: Whole,
    label: String,
}

/// One local size that was tried.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The size.
    pub local_size: [u32; 3],
    /// Its fastest run, or why the device would not compile or run it.
    pub timing: Result<Timing>,
}

/// What a [`Tuner`] found. It displays as a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The kernel with the fastest [local size](Kernel::local_size).
    pub kernel: Kernel,
    /// Every size that was tried. There are none if the choice was remembered.
    pub trials: Vec<Trial>,
}

fn is_allowed(size: [u32; 3], limits: &Limits) -> bool {
    (0..3).all(|axis| size[axis] <= limits.max_local_size[axis])
        && size.into_iter().fold(1, u32::saturating_mul) <= limits.max_invocations
}

impl Tuner {
    /// A tuner that varies the size on x alone.
    pub fn new(source: impl Into<Source>) -> Self {
        Self { source: source.into(), axes: 1, candidates: None, runs: 3, label: String::new() }
    }

    /// Varies the size on the first 1, 2 or 3 axes, through powers of two.
    pub fn axes(self, axes: impl Count) -> Self {
        Self { axes: axes.whole(), ..self }
    }

    /// Tries these sizes instead, but for those over the device's limits.
    pub fn candidates(self, sizes: impl IntoIterator<Item = impl Extent>) -> Self {
        Self { candidates: Some(sizes.into_iter().map(|size| size.axes(1)).collect()), ..self }
    }

    /// Sets how many times each size is timed, after one run to warm up. The default is 3.
    pub fn runs(self, runs: impl Count) -> Self {
        Self { runs: runs.whole(), ..self }
    }

    /// Names the workload, so that the cache keeps a choice for each, such as one for each size of
    /// input.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    fn sizes(&self, limits: &Limits) -> Result<Vec<[u32; 3]>> {
        let Self { axes, runs, .. } = *self;
        ensure!((1..=3).contains(&axes), OutOfRange, "a local size has 1 to 3 axes, not {axes}");
        ensure!(runs > 0, OutOfRange, "a size cannot be timed {runs} times");
        let mut sizes = Vec::new();
        for size in self.candidates.iter().flatten() {
            ensure!(size.iter().all(|len| *len > 0), OutOfRange, "{size:?} is no local size");
            sizes.push(size.map(|len| len.try_into().unwrap_or(u32::MAX)));
        }
        if self.candidates.is_none() {
            let powers =
                |axis, most: u32| (0..=if axis < axes { most } else { 0 }).map(|power| 1 << power);
            for (z, y) in powers(2, 3).flat_map(|z| powers(1, 5).map(move |y| (z, y))) {
                // Rows are what lies together in memory, so a group is never much taller than wide.
                let widths = powers(0, if axes == 1 { 10 } else { 6 });
                let widths =
                    widths.filter(|x| x * y * z >= FEWEST_INVOCATIONS && 2 * x >= y.max(z));
                sizes.extend(widths.map(|x| [x, y, z]));
            }
        }
        sizes.retain(|size| is_allowed(*size, limits));
        let most = limits.max_invocations;
        ensure!(
            !sizes.is_empty(),
            Limit,
            "no candidate fits this device's limit of {most} invocations"
        );
        Ok(sizes)
    }

    fn build(&self, gpu: &Gpu, size: [u32; 3]) -> Result<Kernel> {
        let defines = DEFINES.into_iter().zip(size);
        let kernel = gpu
            .kernel(defines.fold(self.source.clone(), |source, (name, len)| {
                source.define(name, len as usize)
            }))?;
        // An axis that is not being varied may be fixed in the source.
        let built = kernel.local_size();
        match (0..3).find(|&axis| built[axis] != size[axis] && size[axis] > 1) {
            Some(axis) => Err(kernel.0.signature.blame(error!(
                Mismatch,
                "its local size is {built:?} when {} is {}; take the size from that define",
                DEFINES[axis],
                size[axis]
            ))),
            None => Ok(kernel),
        }
    }

    /// Tries each size, and gives the fastest. `launch` must run the kernel that it is given on a
    /// typical workload.
    ///
    /// # Errors
    /// When no size compiles and runs, when the source ignores the defines, and when `launch` fails
    /// for any reason but a limit of the device.
    pub fn tune(&self, gpu: &Gpu, mut launch: impl FnMut(&Kernel) -> Result<()>) -> Result<Tuning> {
        self.search(gpu, &mut launch)
    }

    fn search(&self, gpu: &Gpu, launch: &mut dyn FnMut(&Kernel) -> Result<()>) -> Result<Tuning> {
        let sizes = self.sizes(&gpu.info().limits)?;
        let listed: String = sizes.iter().map(|[x, y, z]| format!("{x}x{y}x{z} ")).collect();
        let question = format!("{listed}\0{}\0{}", self.source.to_glsl()?, self.label);
        let remembered = gpu.device().with_queue(|queue| {
            Ok(queue
                .compiler
                .cache
                .as_ref()
                .and_then(|cache| cache.load_tuning(&queue.backend, &question)))
        })?;
        if let Some(Ok(kernel)) =
            remembered.filter(|size| sizes.contains(size)).map(|size| self.build(gpu, size))
        {
            return Ok(Tuning { kernel, trials: Vec::new() });
        }

        let mut candidates = Vec::new();
        for &local_size in &sizes {
            let kernel =
                self.build(gpu, local_size).and_then(|kernel| launch(&kernel).map(|()| kernel));
            // A size may be more than the device can give this kernel. Anything else is a mistake.
            match kernel {
                Err(error) if !matches!(error.kind(), ErrorKind::Limit | ErrorKind::Compile) => {
                    return Err(error);
                }
                kernel => candidates.push((local_size, kernel, None::<Timing>)),
            }
        }
        // Round by round, so that a clock that speeds up or throttles favours no size.
        for _ in 0..self.runs {
            for (_, kernel, best) in &mut candidates {
                if let Ok(kernel) = kernel {
                    let timing = gpu.time(|| launch(kernel))?;
                    *best = best.filter(|best| best.elapsed <= timing.elapsed).or(Some(timing));
                }
            }
        }
        let timed = candidates
            .iter()
            .filter_map(|(size, kernel, best)| Some((*size, kernel.as_ref().ok()?, (*best)?)));
        // Times by two clocks do not compare, but each has a wall time.
        let is_one_clock =
            timed.clone().zip(timed.clone().skip(1)).all(|(one, next)| one.2.clock == next.2.clock);
        let fastest = timed
            .min_by_key(|(.., timing)| if is_one_clock { timing.elapsed } else { timing.wall });
        let fastest = fastest.map(|(size, kernel, _)| (size, kernel.clone()));
        let trials: Vec<Trial> = candidates
            .into_iter()
            .filter_map(|(local_size, kernel, best)| {
                Some(Trial { local_size, timing: kernel.map(|_| best).transpose()? })
            })
            .collect();
        let Some((size, kernel)) = fastest else {
            let first = trials.into_iter().find_map(|trial| trial.timing.err());
            return Err(first.unwrap_or_else(|| error!(Limit, "no local size could be timed")));
        };
        gpu.device().with_queue(|queue| {
            queue
                .compiler
                .cache
                .iter()
                .for_each(|cache| cache.store_tuning(&queue.backend, &question, size));
            Ok(Tuning { kernel, trials })
        })
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Trial { local_size: [x, y, z], timing } in &self.trials {
            write!(f, "{x:4} x {y:2} x {z}  ")?;
            match timing {
                Ok(timing) => writeln!(f, "{:10.3?} ({:?} clock)", timing.elapsed, timing.clock)?,
                Err(error) => {
                    writeln!(f, "{}", error.to_string().lines().next().unwrap_or_default())?
                }
            }
        }
        let [x, y, z] = self.kernel.local_size();
        write!(
            f,
            "{}: {x} x {y} x {z}",
            if self.trials.is_empty() { "remembered" } else { "fastest" }
        )
    }
}
