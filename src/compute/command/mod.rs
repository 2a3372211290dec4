//! Work as a value, and the one function that sends it to GL.
//!
//! A command has already been checked, so nothing here knows of names or of users' mistakes.

mod dependencies;
mod dispatch;
mod fill;
mod indirect;
mod placeholder;
mod ring;
mod transfer;
mod upload;
mod values;

pub(super) use dependencies::Contents;
pub(super) use dispatch::{Dispatch, Grid, Pieces, Unit};
pub(super) use transfer::Transfer;
pub(super) use upload::Upload;
pub(super) use values::{ArgumentValues, Binding};

use super::backend::Backend;
use super::resource::Samplers;
use crate::error::Result;
use indirect::IndirectGuard;
use ring::UniformRing;
use upload::UploadBuffer;

#[derive(Clone, Copy)]
pub(super) enum Command<'a> {
    /// Runs a kernel.
    Dispatch(&'a Dispatch),
    /// Copies from one resource to another, or fills one.
    Transfer(&'a Transfer),
    /// Copies from CPU memory to a resource.
    Upload(&'a Upload<'a>),
}

/// Sends commands to GL, and owns the objects that it needs for that.
#[derive(Default)]
pub(super) struct Executor {
    ring: UniformRing,
    samplers: Samplers,
    upload_buffer: UploadBuffer,
    pub indirect: IndirectGuard,
}

impl Executor {
    /// Issues the barrier that a command needs, binds what it uses, and makes its GL call.
    pub(super) fn execute(&mut self, backend: &mut Backend, command: Command<'_>) -> Result<()> {
        match command {
            Command::Dispatch(dispatch) => {
                let sent = self.dispatch(backend, dispatch);
                self.samplers.restore_base_levels(backend);
                sent?
            }
            Command::Transfer(transfer) => transfer.send(backend, &mut self.upload_buffer)?,
            Command::Upload(upload) => upload.send(backend, &mut self.upload_buffer)?,
        }
        if self.indirect.has_doubts() {
            dependencies::pass_on(command, self.indirect.newest());
        }
        Ok(())
    }
}
