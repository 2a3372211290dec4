//! Takes one device's commands, and decides what becomes of each.

mod images;

use super::backend::Backend;
use super::builtin::Builtins;
use super::command::{Command, Contents, Executor};
use super::kernel::{Compiler, Store};
use super::resource::BufferView;
use crate::error::Result;
use std::sync::Arc;

/// The parts of a device. Only the thread that has its context current can borrow them.
pub(super) struct Queue {
    pub backend: Backend,
    pub compiler: Arc<Compiler>,
    executor: Executor,
    builtins: Builtins,
}

impl Queue {
    pub(super) fn new(backend: Backend, cache: Option<Arc<dyn Store>>) -> Self {
        let compiler = Compiler::new(&backend, cache);
        let builtins = Builtins::new(compiler.clone());
        Self { backend, compiler, executor: Executor::default(), builtins }
    }

    /// Takes a command of the user's.
    pub(super) fn submit(&mut self, command: Command<'_>) -> Result<()> {
        self.execute(command)
    }

    fn execute(&mut self, command: Command<'_>) -> Result<()> {
        self.executor.execute(&mut self.backend, command)
    }

    /// Checks that the user may read a buffer now, and that its contents are not stale.
    pub(super) fn before_reading_buffer(&mut self, view: &BufferView) -> Result<()> {
        view.check_usable(&self.backend.owner)?;
        let fresh = self.executor.check_not_stale(&mut self.backend, Contents::of_buffer(view));
        fresh.map_err(|error| view.blame(error))
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        self.backend.publish_writes();
        self.backend.finish()?;
        self.executor.indirect.check_all(&mut self.backend)
    }
}
