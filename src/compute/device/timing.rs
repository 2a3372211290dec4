//! Times spans of work.

use super::Gpu;
use super::completion::Completion;
use crate::compute::resource::{Clock, Fence, Stopwatch, Timing};
use crate::error::Result;
use std::fmt;

/// Stops a stopwatch, also when the timed work fails or panics.
struct Running<'a>(&'a Gpu, &'a Stopwatch);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        // Any failure here has lost the device, and its next use says so.
        _ = self.0.device().borrow_queue(|queue| self.1.stop(&mut queue.backend));
    }
}

impl Gpu {
    /// Times the work that `work` gives this device. It waits for the GPU before and after.
    ///
    /// ```
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// # let values = gpu.zeroed::<f32>(4)?;
    /// let timing = gpu.time(|| gpu.write(&values, &[1.0; 4]))?;
    /// println!("{:?} by the {:?} clock", timing.elapsed, timing.clock);
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn time(&self, work: impl FnOnce() -> Result<()>) -> Result<Timing> {
        self.finish()?;
        let stopwatch = self.run_timed(work)?;
        self.finish()?;
        let wall = stopwatch.started.elapsed();
        self.device().with_backend(|backend| stopwatch.read(backend, wall))
    }

    /// Like [`time`](Self::time), but it does not wait, so it can stay in a running pipeline. The
    /// result is read later.
    ///
    /// That takes the GPU's timer. Where the driver has none that can be trusted, as on most phones,
    /// the result is by [`Clock::Observed`].
    pub fn start_timing(&self, work: impl FnOnce() -> Result<()>) -> Result<PendingTiming> {
        self.device().with_queue(|queue| queue.check_not_recording("a timed span"))?;
        let stopwatch = self.run_timed(work)?;
        let fence = self.device().with_backend(Fence::insert)?;
        Ok(PendingTiming { stopwatch, completion: Completion::new(self.device(), fence) })
    }

    fn run_timed(&self, work: impl FnOnce() -> Result<()>) -> Result<Stopwatch> {
        let stopwatch = self.device().with_backend(Stopwatch::start)?;
        let running = Running(self, &stopwatch);
        work()?;
        drop(running);
        Ok(stopwatch)
    }
}

/// The time of work that may still be running, from [`Gpu::start_timing`]. Like a
/// [`Pending`](crate::Pending), it needs no [`Gpu`], and leaves the device free while it waits.
#[must_use = "a timed span is of no use unless its result is taken"]
pub struct PendingTiming {
    stopwatch: Stopwatch,
    completion: Completion,
}

impl PendingTiming {
    /// Whether [`wait`](Self::wait) would return without waiting for the GPU.
    pub fn is_ready(&self) -> bool {
        self.completion.is_ready().unwrap_or(true)
    }

    /// Waits for the timed work, but not for any later work.
    pub fn wait(self) -> Result<Timing> {
        let wall = self.completion.wait()? - self.stopwatch.started;
        let timing =
            self.completion.device.with_backend(|backend| self.stopwatch.read(backend, wall))?;
        let clock = if timing.clock == Clock::Gpu { Clock::Gpu } else { Clock::Observed };
        Ok(Timing { clock, ..timing })
    }
}

impl fmt::Debug for PendingTiming {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingTiming").finish_non_exhaustive()
    }
}
