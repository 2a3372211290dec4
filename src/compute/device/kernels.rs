//! Builds kernels.

use super::Gpu;
use crate::compute::backend::add_message;
use crate::compute::kernel::{Author, Kernel};
use crate::error::Result;
use crate::source::Source;

impl Gpu {
    /// Builds a kernel from text or from a [`Source`].
    ///
    /// # Errors
    /// When it does not compile, is over a limit of the device, or has two resources on one
    /// binding. A compile error shows the file, line and text, and keeps the
    /// [driver's log](crate::Error::driver_log).
    pub fn kernel(&self, source: impl Into<Source>) -> Result<Kernel> {
        let source = source.into();
        self.device().with_queue(|queue| {
            let kernel = Kernel(queue.compiler.build(&mut queue.backend, source, Author::User)?);
            if self.device().0.debug {
                add_message(format!("built kernel {}", kernel.name()));
            }
            Ok(kernel)
        })
    }

    /// Makes a kernel of a linked program, and owns the program from then on, even on failure.
    ///
    /// With no source, instance names and image formats are unknown, a name that is not active is
    /// an error, and a launch cannot be split.
    ///
    /// # Safety
    /// Nothing else may own, delete or relink the program.
    pub unsafe fn kernel_from_program(&self, name: &str, program: u32) -> Result<Kernel> {
        self.device()
            .with_queue(|queue| queue.compiler.adopt(&mut queue.backend, name, program))
            .map(Kernel)
    }
}
