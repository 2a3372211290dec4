//! A kernel with checked arguments and a size, and the GL calls that run it.
//!
//! The inline attributes on the way from `Launch::run` to here are those that the benchmark's
//! `instructions` section shows to matter.

use super::{ArgumentValues, Binding, Command, Executor};
use crate::compute::backend::{Backend, BufferTarget, ImageAccess, IndexedTarget};
use crate::compute::kernel::{Compiled, Program, Slot, Variant};
use crate::compute::reflect::BlockKind;
use crate::compute::resource::{BufferView, Sampling, Texture};
use crate::compute::track::{Access, History, Usage};
use crate::error::Result;
use crate::sys::gl::{glDispatchCompute, glDispatchComputeIndirect};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Dispatch {
    pub kernel: Arc<Compiled>,
    pub values: ArgumentValues,
    pub grid: Grid,
}

impl Dispatch {
    fn program(&self, backend: &mut Backend, is_split: bool) -> Result<&Program> {
        let has_empty_array = self.values.has_empty_array;
        self.kernel.program_for(backend, Variant { is_split, has_empty_array })
    }
}

/// What a launch's size counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unit {
    Invocations,
    Groups,
}

/// The work groups that a dispatch runs.
#[derive(Clone)]
pub(crate) enum Grid {
    Empty,
    /// Groups that fit one GL call.
    Whole([u32; 3]),
    Pieces(Pieces),
    /// The size is in a buffer: three counts of groups, or one of invocations.
    Indirect(BufferView, Unit),
}

/// Groups that are sent in several GL calls, because of the device's limit or `flush_every`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pieces {
    pub groups: [u32; 3],
    /// The groups in a full piece.
    pub piece: [u32; 3],
    pub flushes_each: bool,
}

impl Pieces {
    /// Each piece's first group and its size.
    fn iter(self) -> impl Iterator<Item = ([u32; 3], [u32; 3])> {
        let starts = move |axis: usize| (0..self.groups[axis]).step_by(self.piece[axis] as usize);
        let rows = starts(2).flat_map(move |z| starts(1).map(move |y| (y, z)));
        let firsts = rows.flat_map(move |(y, z)| starts(0).map(move |x| [x, y, z]));
        firsts.map(move |first| {
            (first, [0, 1, 2].map(|axis| self.piece[axis].min(self.groups[axis] - first[axis])))
        })
    }
}

impl Executor {
    pub(super) fn dispatch(&mut self, backend: &mut Backend, dispatch: &Dispatch) -> Result<()> {
        if dispatch.values.has_empty_array && !matches!(dispatch.grid, Grid::Empty) {
            return self.dispatch_with_placeholders(backend, dispatch);
        }
        self.dispatch_grid(backend, dispatch)
    }

    #[inline(always)]
    pub(super) fn dispatch_grid(
        &mut self,
        backend: &mut Backend,
        dispatch: &Dispatch,
    ) -> Result<()> {
        match dispatch.grid {
            Grid::Empty => Ok(()),
            Grid::Whole([x, y, z]) => {
                let program = dispatch.program(backend, false)?;
                self.prepare(backend, dispatch, program)?;
                // SAFETY: the call takes no pointer.
                unsafe { glDispatchCompute(x, y, z) };
                backend.after_dispatch()
            }
            Grid::Pieces(pieces) => self.dispatch_pieces(backend, dispatch, pieces),
            Grid::Indirect(ref counts, unit) => {
                self.dispatch_indirect(backend, dispatch, counts, unit)
            }
        }
    }

    #[cold]
    fn dispatch_pieces(
        &mut self,
        backend: &mut Backend,
        dispatch: &Dispatch,
        pieces: Pieces,
    ) -> Result<()> {
        let kernel = &dispatch.kernel;
        let is_split = pieces.piece != pieces.groups;
        let program = dispatch.program(backend, is_split)?;
        for (first, [x, y, z]) in pieces.iter() {
            // Each piece gets a barrier, so that its atomics see those of the pieces before it.
            self.prepare(backend, dispatch, program)?;
            if is_split {
                program.set_piece(first, kernel.signature.interface.local_size, pieces.groups);
            }
            // SAFETY: the call takes no pointer.
            unsafe { glDispatchCompute(x, y, z) };
            if pieces.flushes_each {
                backend.flush();
            }
            backend.after_dispatch()?;
        }
        Ok(())
    }

    #[cold]
    fn dispatch_indirect(
        &mut self,
        backend: &mut Backend,
        dispatch: &Dispatch,
        counts: &BufferView,
        unit: Unit,
    ) -> Result<()> {
        counts.check_usable(&backend.owner)?;
        let program = dispatch.program(backend, false)?;
        let (guard, checked) = self.indirect.guard(backend, &dispatch.kernel, counts, unit)?;
        self.execute(backend, Command::Dispatch(&guard))?;
        backend.tracker.read(&checked.allocation.history, Usage::Indirect);
        self.prepare(backend, dispatch, program)?;
        backend.bindings.buffer(BufferTarget::DispatchIndirect, checked.allocation.object.name());
        // SAFETY: the argument is an offset into the bound buffer.
        unsafe { glDispatchComputeIndirect(0) };
        self.indirect.note_launch(&dispatch.kernel, checked);
        backend.after_dispatch()
    }

    /// Does all that comes before the dispatch call: program, resources, parameters and barrier.
    #[inline(always)]
    fn prepare(
        &mut self,
        backend: &mut Backend,
        dispatch: &Dispatch,
        program: &Program,
    ) -> Result<()> {
        let (signature, values) = (&dispatch.kernel.signature, &dispatch.values);
        backend.bindings.program(&program.object);
        program.set_up(backend.turn(), &values.words);
        for (at, (binding, slot)) in values.bindings.iter().zip(&signature.slots).enumerate() {
            let bound = match binding {
                Binding::None => continue,
                Binding::Buffer { view, size } => {
                    bind_buffer(backend, dispatch, program, (at, slot), view, *size)
                }
                Binding::Image(texture, part) => bind_image(backend, slot.index, texture, *part),
                Binding::Sampled(texture, sampling) => {
                    self.bind_sampled(backend, slot.index, texture, sampling)
                }
            };
            let history = bound.map_err(|error| signature.about_slot(at, error))?;
            match slot.access {
                Access::Read => backend.tracker.read(history, slot.usage),
                Access::Write => backend.tracker.kernel_write(history, slot.usage),
            }
        }
        program.set_uniforms(&values.words, false);
        program.set_lengths(|slot| values.bytes_at(slot));
        if !values.block_words.is_empty() {
            self.send_blocks(backend, dispatch, program)?;
        }
        backend.barrier_for_command();
        Ok(())
    }

    fn bind_sampled<'a>(
        &mut self,
        backend: &mut Backend,
        unit: u32,
        texture: &'a Arc<Texture>,
        sampling: &Sampling,
    ) -> Result<&'a History> {
        before_binding(backend, texture)?;
        self.samplers.bind(backend, unit, texture, sampling)?;
        Ok(texture.history())
    }

    /// Sends the uniform blocks that were filled by `set`, and binds each to its part of the ring.
    fn send_blocks(
        &mut self,
        backend: &mut Backend,
        dispatch: &Dispatch,
        program: &Program,
    ) -> Result<()> {
        let (signature, values) = (&dispatch.kernel.signature, &dispatch.values);
        let (ring, start) = self.ring.send(backend, &values.block_words)?;
        for (slot, words) in signature.parameters.blocks.iter().enumerate() {
            if let Binding::None = values.bindings[slot] {
                let index = values.block_index(signature, slot);
                let (offset, size) = (start + 4 * words.start, 4 * words.len());
                program.bind_block(slot, index);
                backend.bindings.buffer_range(IndexedTarget::Uniform, index, ring, offset, size);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn bind_buffer<'a>(
    backend: &mut Backend,
    dispatch: &Dispatch,
    program: &Program,
    (at, slot): (usize, &Slot),
    view: &'a BufferView,
    size: usize,
) -> Result<&'a History> {
    let (signature, allocation) = (&dispatch.kernel.signature, &*view.allocation);
    allocation.check_not_mapped().map_err(|error| view.blame(error))?;
    let (target, index) = match signature.interface.blocks[at].kind {
        BlockKind::Storage => (IndexedTarget::Storage, slot.index),
        BlockKind::AtomicCounters => (IndexedTarget::Counters, slot.index),
        BlockKind::Uniform => {
            let index = dispatch.values.block_index(signature, at);
            program.bind_block(at, index);
            (IndexedTarget::Uniform, index)
        }
    };
    backend.bindings.buffer_range(target, index, &allocation.object, view.offset, size);
    Ok(&allocation.history)
}

fn bind_image<'a>(
    backend: &mut Backend,
    unit: u32,
    texture: &'a Texture,
    part: ImageAccess,
) -> Result<&'a History> {
    before_binding(backend, texture)?;
    backend.bindings.image(unit, &texture.object, part);
    Ok(texture.history())
}

fn before_binding(backend: &mut Backend, texture: &Texture) -> Result<()> {
    // A camera's next frame, or any other change from outside, shows only after a fresh bind.
    if texture.history().is_foreign {
        backend.bindings.forget_textures();
    }
    let Some(buffer) = texture.buffer() else { return Ok(()) };
    buffer.allocation.check_not_mapped().map_err(|error| buffer.blame(error))
}
