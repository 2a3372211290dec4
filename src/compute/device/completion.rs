//! Waits for a fence without keeping other threads from the device.
//!
//! GL can wait only with the context current, which would lock the device for the whole wait. So the
//! fence is polled, and the device is free in the pauses.

use super::Device;
use crate::compute::resource::Fence;
use crate::error::{Result, error};
use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};
use std::task::Waker;
use std::time::{Duration, Instant};

/// The pause between two polls, when the wait has lasted `waited`. It adds at most an eighth to any
/// wait but the shortest.
fn pause_after(waited: Duration) -> Duration {
    (waited / 8).clamp(Duration::from_micros(50), Duration::from_millis(1))
}

/// The end of some work on a device.
pub(super) struct Completion {
    pub device: Device,
    fence: Fence,
    /// When the fence was first seen to have been reached.
    reached: OnceLock<Instant>,
    /// Leads to the thread that wakes a task which awaits the work. That thread ends when this drops.
    alarm: Option<Sender<Waker>>,
}

impl Completion {
    pub(super) fn new(device: &Device, fence: Fence) -> Self {
        Self { device: device.clone(), fence, reached: OnceLock::new(), alarm: None }
    }

    /// Asks the driver, after waiting for the device if another thread has it.
    fn poll(&self) -> Result<Option<Instant>> {
        if self.reached.get().is_none()
            && self.device.with_backend(|backend| self.fence.wait(backend, Duration::ZERO))?
        {
            self.reached.get_or_init(Instant::now);
        }
        Ok(self.reached.get().copied())
    }

    /// Never waits. While another thread has the device, the work does not count as done.
    pub(super) fn is_ready(&self) -> Result<bool> {
        if self.reached.get().is_some() {
            return Ok(true);
        }
        let Some(_guard) = self.device.try_lock()? else { return Ok(false) };
        Ok(self.poll()?.is_some())
    }

    /// Gives the time at which the work was first seen to be done.
    pub(super) fn wait(&self) -> Result<Instant> {
        let start = Instant::now();
        loop {
            match self.poll()? {
                Some(reached) => return Ok(reached),
                None => std::thread::sleep(pause_after(start.elapsed())),
            }
        }
    }

    pub(super) fn wait_timeout(&self, timeout: Duration) -> Result<bool> {
        let start = Instant::now();
        while !self.is_ready()? {
            let waited = start.elapsed();
            if waited >= timeout {
                return Ok(false);
            }
            std::thread::sleep(pause_after(waited).min(timeout - waited));
        }
        Ok(true)
    }

    /// Wakes a task after a pause, so that it polls again. The task does the polling, since an
    /// adopted context can be used only on the thread that has it.
    pub(super) fn wake_later(&mut self, waker: &Waker) -> Result<()> {
        let alarm = match &mut self.alarm {
            Some(alarm) => alarm,
            missing => missing.insert(start_alarm()?),
        };
        // The thread has ended only if a waker has panicked on it.
        alarm.send(waker.clone()).map_err(|_| error!(Context, "the task's waker has panicked"))
    }
}

fn start_alarm() -> Result<Sender<Waker>> {
    let ((sender, wakers), start) = (channel::<Waker>(), Instant::now());
    let thread = std::thread::Builder::new().name("gles-compute alarm".into()).spawn(move || {
        while let Ok(waker) = wakers.recv() {
            std::thread::sleep(pause_after(start.elapsed()));
            // Only the waker of a task's latest poll has to be woken.
            wakers.try_iter().last().unwrap_or(waker).wake();
        }
    });
    thread
        .map_err(|cause| error!(OutOfMemory, "cannot start a thread to wake the task: {cause}"))?;
    Ok(sender)
}
