//! Times each command, for a profile.

use super::Queue;
use crate::compute::command::{Command, Transfer};
use crate::compute::resource::{Stopwatch, Timing};
use crate::error::Result;

/// What a command did, as a profile groups it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Activity {
    Kernel(String),
    Copy,
    Fill,
    Upload,
}

/// One command's time.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub activity: Activity,
    pub timing: Timing,
    /// The barriers that it needed.
    pub barriers: u64,
}

impl Activity {
    fn of(command: Command<'_>) -> Self {
        use Transfer::{BufferToBuffer, BufferToImage, FillBuffer, FillImage};
        match command {
            Command::Dispatch(dispatch) => Self::Kernel(dispatch.kernel.signature.name.clone()),
            Command::Transfer(BufferToBuffer { .. } | BufferToImage { .. }) => Self::Copy,
            Command::Transfer(FillBuffer { .. } | FillImage { .. }) => Self::Fill,
            Command::Upload(_) => Self::Upload,
        }
    }
}

impl Queue {
    /// Runs a command alone on the GPU. Most phones have no timer that can be trusted, and the CPU's
    /// clock can time a command only from an idle GPU to an idle GPU.
    #[cold]
    pub(super) fn execute_timed(&mut self, command: Command<'_>) -> Result<()> {
        let backend = &mut self.backend;
        backend.finish()?;
        let (barriers_before, stopwatch) = (backend.barrier_count(), Stopwatch::start(backend)?);
        let executed = self.executor.execute(backend, command);
        executed.and(stopwatch.stop(backend))?;
        backend.finish()?;
        let timing = stopwatch.read(backend, stopwatch.started.elapsed())?;
        let barriers = backend.barrier_count() - barriers_before;
        let span = Span { activity: Activity::of(command), timing, barriers };
        self.spans.get_or_insert_default().push(span);
        Ok(())
    }
}
