//! Finds a kernel's fastest local size, or the fastest of any candidates, by trying them.

use super::device::Gpu;
use super::kernel::Kernel;
use super::resource::{Clock, Timing};
use crate::error::{ErrorKind, Result, ensure, error};
use crate::info::Limits;
use crate::source::Source;
use crate::types::{Count, Extent, Whole};
use std::fmt;
use std::time::Duration;

const DEFINES: [&str; 3] = ["LOCAL_SIZE_X", "LOCAL_SIZE_Y", "LOCAL_SIZE_Z"];
/// Smaller groups leave most of any GPU's core idle.
const FEWEST_INVOCATIONS: u32 = 16;
/// How many times each candidate is timed, unless the user says otherwise.
const RUNS: Whole = 3;
const NOT_YET_TIMED: Timing =
    Timing { elapsed: Duration::MAX, clock: Clock::Wall, wall: Duration::MAX };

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
        Self { source: source.into(), axes: 1, candidates: None, runs: RUNS, label: String::new() }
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
        let remembered = recall(gpu, &question)?;
        if let Some(Ok(kernel)) =
            remembered.filter(|size| sizes.contains(size)).map(|size| self.build(gpu, size))
        {
            return Ok(Tuning { kernel, trials: Vec::new() });
        }

        let mut kernels: Vec<_> = sizes.iter().map(|_| None).collect();
        let (fastest, timings) = race(gpu, sizes.len(), self.runs, &mut |index| {
            launch(match &mut kernels[index] {
                Some(kernel) => kernel,
                missing => missing.insert(self.build(gpu, sizes[index])?),
            })
        })?;
        remember(gpu, &question, sizes[fastest])?;
        let kernel = kernels.swap_remove(fastest).expect("the fastest kernel has run");
        let trials = sizes.into_iter().zip(timings);
        let trials = trials.map(|(local_size, timing)| Trial { local_size, timing }).collect();
        Ok(Tuning { kernel, trials })
    }

    /// Finds the fastest of any `candidates`, such as tile sizes or whole algorithms, and gives its
    /// index. `run` must give the device a typical workload, done in the way that it is given. It
    /// is called four times for each.
    ///
    /// With a [`ProgramCache`](crate::ProgramCache), the choice is remembered for the driver, the
    /// `label` and the text that the candidates display as, and later calls run nothing.
    ///
    /// # Errors
    /// When no candidate runs, and when `run` fails for any reason but a limit of the device or a
    /// kernel that does not compile.
    pub fn choose<C: fmt::Display>(
        gpu: &Gpu,
        label: &str,
        candidates: &[C],
        mut run: impl FnMut(&C) -> Result<()>,
    ) -> Result<usize> {
        let listed: String = candidates.iter().map(|one| format!("{one}\0")).collect();
        let question = format!("choice of {}\0{listed}{label}", candidates.len());
        if let Some([index, ..]) = recall(gpu, &question)?
            && (index as usize) < candidates.len()
        {
            return Ok(index as usize);
        }
        let (fastest, _) = race(gpu, candidates.len(), RUNS, &mut |index| run(&candidates[index]))?;
        remember(gpu, &question, [fastest as u32, 0, 0]).map(|()| fastest)
    }
}

fn recall(gpu: &Gpu, question: &str) -> Result<Option<[u32; 3]>> {
    gpu.device().with_queue(|queue| {
        let cache = queue.compiler.cache.as_ref();
        Ok(cache.and_then(|cache| cache.load_tuning(&queue.backend, question)))
    })
}

fn remember(gpu: &Gpu, question: &str, answer: [u32; 3]) -> Result<()> {
    gpu.device().with_queue(|queue| {
        if let Some(cache) = &queue.compiler.cache {
            cache.store_tuning(&queue.backend, question, answer);
        }
        Ok(())
    })
}

/// Runs each of `count` candidates once to warm up, and then times it `runs` times. Gives the index
/// of the fastest, and for each candidate its best time or why it cannot run.
fn race(
    gpu: &Gpu,
    count: usize,
    runs: Whole,
    run: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<(usize, Vec<Result<Timing>>)> {
    gpu.device().with_queue(|queue| queue.check_not_recording("tuning"))?;
    let mut timings: Vec<Result<Timing>> = Vec::new();
    for index in 0..count {
        timings.push(match run(index) {
            Ok(()) => Ok(NOT_YET_TIMED),
            // A candidate may be more than the device can give. Anything else is a mistake.
            Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::Compile) => {
                Err(error)
            }
            Err(error) => return Err(error),
        });
    }
    // Round by round, so that a clock that speeds up or throttles favours no candidate.
    for _ in 0..runs {
        for (index, best) in timings.iter_mut().enumerate() {
            if let Ok(best) = best {
                *best = std::cmp::min_by_key(*best, gpu.time(|| run(index))?, |one| one.elapsed);
            }
        }
    }
    let timed = timings.iter().enumerate();
    let timed = timed.filter_map(|(index, timing)| Some((index, timing.as_ref().ok()?)));
    // Times by two clocks do not compare, but each has a wall time.
    let is_by_gpu = timed.clone().all(|(_, timing)| timing.clock == Clock::Gpu);
    match timed.min_by_key(|(_, timing)| if is_by_gpu { timing.elapsed } else { timing.wall }) {
        Some((fastest, _)) => Ok((fastest, timings)),
        None => Err(timings
            .into_iter()
            .find_map(Result::err)
            .unwrap_or_else(|| error!(OutOfRange, "there are no candidates to choose from"))),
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
