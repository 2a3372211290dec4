//! Keeps commands so that they can be run again.

use super::Queue;
use crate::compute::command::{Command, Dispatch, Transfer};
use crate::error::{Error, Result, error};

/// A command that owns all that it needs.
#[derive(Clone)]
pub(crate) enum Step {
    Dispatch(Dispatch),
    Transfer(Transfer),
}

fn cannot_be_recorded(action: &str) -> Error {
    error!(Recording, "{action} cannot be recorded; do it before or after the sequence runs")
}

impl Step {
    #[cold]
    pub(super) fn of(command: Command<'_>) -> Result<Self> {
        match command {
            Command::Dispatch(dispatch) => Ok(Self::Dispatch(dispatch.clone())),
            Command::Transfer(transfer) => Ok(Self::Transfer(transfer.clone())),
            Command::Upload(_) => Err(cannot_be_recorded("a write from CPU memory")),
        }
    }
}

impl Queue {
    /// Refuses an `action` that would see the GPU's state now, when the commands before it have only
    /// been recorded.
    pub(crate) fn check_not_recording(&self, action: &str) -> Result<()> {
        if self.recording.is_some() { Err(cannot_be_recorded(action)) } else { Ok(()) }
    }

    pub(crate) fn replay(&mut self, steps: &[Step]) -> Result<()> {
        steps.iter().try_for_each(|step| match step {
            Step::Dispatch(dispatch) => {
                let submitted = self.submit(Command::Dispatch(dispatch));
                submitted.map_err(|error| dispatch.kernel.signature.blame(error))
            }
            Step::Transfer(transfer) => self.submit(Command::Transfer(transfer)),
        })
    }
}
