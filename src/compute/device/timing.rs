//! Times spans of work.

use super::Gpu;
use crate::compute::resource::{Stopwatch, Timing};
use crate::error::Result;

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

    fn run_timed(&self, work: impl FnOnce() -> Result<()>) -> Result<Stopwatch> {
        let stopwatch = self.device().with_backend(Stopwatch::start)?;
        let running = Running(self, &stopwatch);
        work()?;
        drop(running);
        Ok(stopwatch)
    }
}
