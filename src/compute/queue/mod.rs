//! Takes one device's commands, and decides what becomes of each: it is recorded, or else it is
//! inspected, timed and executed.

mod images;
mod inspection;
mod reads;
mod recording;
mod spans;
mod swap;

pub(super) use reads::Staging;
pub(super) use recording::Step;
pub(super) use spans::{Activity, Span};
pub(super) use swap::Swap;

use super::backend::Backend;
use super::builtin::Builtins;
use super::command::{Command, Contents, Executor, Transfer};
use super::inspect::Inspector;
use super::kernel::{Author, Compiler, Store};
use super::resource::BufferView;
use crate::error::Result;
use reads::StagingPool;
use std::sync::Arc;

/// The parts of a device. Only the thread that has its context current can borrow them.
pub(super) struct Queue {
    pub backend: Backend,
    pub compiler: Arc<Compiler>,
    executor: Executor,
    builtins: Builtins,
    staging: StagingPool,
    inspector: Option<Arc<dyn Inspector>>,
    /// The commands so far, while a sequence is being recorded.
    pub recording: Option<Vec<Step>>,
    /// The commands' times so far, while a profile is being taken.
    pub spans: Option<Vec<Span>>,
}

impl Queue {
    pub(super) fn new(
        backend: Backend,
        cache: Option<Arc<dyn Store>>,
        inspector: Option<Arc<dyn Inspector>>,
    ) -> Self {
        let compiler = Compiler::new(&backend, cache, inspector.is_some());
        Self {
            builtins: Builtins::new(compiler.clone()),
            executor: Executor::default(),
            staging: StagingPool::default(),
            recording: None,
            spans: None,
            backend,
            compiler,
            inspector,
        }
    }

    /// Takes a command of the user's.
    #[inline]
    pub(super) fn submit(&mut self, command: Command<'_>) -> Result<()> {
        if let Some(steps) = &mut self.recording {
            return Step::of(command).map(|step| steps.push(step));
        }
        if let (Some(inspector), Command::Dispatch(dispatch)) = (&self.inspector, command)
            && dispatch.kernel.author == Author::User
        {
            return self.inspect(&*inspector.clone(), dispatch);
        }
        self.execute(command)
    }

    /// Runs a command now.
    #[inline]
    fn execute(&mut self, command: Command<'_>) -> Result<()> {
        match self.spans {
            None => self.executor.execute(&mut self.backend, command),
            Some(_) => self.execute_timed(command),
        }
    }

    /// Checks that the user may read a buffer now, and that its contents are not stale.
    pub(super) fn before_reading_buffer(&mut self, view: &BufferView) -> Result<()> {
        self.check_not_recording("reading or mapping a buffer")?;
        view.check_usable(&self.backend.owner)?;
        let fresh = self.executor.check_not_stale(&mut self.backend, Contents::of_buffer(view));
        fresh.map_err(|error| view.blame(error))
    }

    /// Waits for the work that writes a buffer, and lends its bytes to `reader`.
    pub(super) fn read_buffer(
        &mut self,
        view: &BufferView,
        reader: &mut dyn FnMut(&[u8]),
    ) -> Result<()> {
        if view.allocation.object.external_memory.is_none() {
            return view.read(&mut self.backend, reader);
        }
        // A mapping of a hardware buffer would wait neither for a native fence nor for a kernel
        // that writes another import of it, and others could change it under `reader`.
        let copy = BufferView::uninitialized(&mut self.backend, view.len)?;
        let (from, to) = (view.clone(), copy.clone());
        self.execute(Command::Transfer(&Transfer::BufferToBuffer { from, to }))?;
        copy.read(&mut self.backend, reader)
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        self.check_not_recording("waiting for the GPU")?;
        self.backend.publish_writes();
        self.backend.finish()?;
        self.executor.indirect.check_all(&mut self.backend)
    }
}
