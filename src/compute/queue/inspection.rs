//! Shows a dispatch to the device's inspector, which decides whether it runs.

use super::Queue;
use crate::compute::command::{Binding, Command, Dispatch, Grid, Unit};
use crate::compute::inspect::{BoundBlock, BoundTexture, Inspector, Level, Memory, Place};
use crate::compute::inspect::{Snapshot, UniformValue, Verdict};
use crate::compute::kernel::Kernel;
use crate::compute::resource::{BufferView, ImageView, Rows, Sampler, Sampling};
use crate::error::Result;
use crate::types::bytes_of;
use crate::util::{lock, room_for};
use std::ops::Range;
use std::sync::Arc;

/// The memories of a snapshot so far, and what each is a copy of.
#[derive(Default)]
struct Copies {
    memories: Vec<Memory>,
    origins: Vec<Origin>,
}

/// A part of a GL object, which is known by its serial number.
#[derive(PartialEq)]
enum Origin {
    Buffer(u64, Range<usize>),
    Level(u64, u32),
    /// A uniform block that was filled by `set`.
    Parameters,
}

impl Copies {
    /// The index of the copy of `origin`, which `copy` makes unless there is one.
    fn of(&mut self, origin: Origin, copy: impl FnOnce() -> Result<Memory>) -> Result<usize> {
        if let Some(index) = self.origins.iter().position(|known| *known == origin) {
            return Ok(index);
        }
        self.memories.push(copy()?);
        self.origins.push(origin);
        Ok(self.memories.len() - 1)
    }
}

/// The bytes of a buffer that the kernel sees, through a block or a buffer image.
fn seen(binding: &Binding) -> Option<BufferView> {
    match binding {
        Binding::Buffer { view, size: 0 } => Some(view.clone()),
        Binding::Buffer { view, size } => Some(view.part(0, *size)),
        Binding::Image(texture, _) | Binding::Sampled(texture, _) => texture.buffer().cloned(),
        Binding::None => None,
    }
}

/// Widens a view until it holds every one of `bindings` that overlaps it.
fn widen(mut view: BufferView, bindings: &[Binding]) -> BufferView {
    let end = |view: &BufferView| view.offset + view.len;
    let sticks_out = |other: &BufferView, view: &BufferView| {
        other.overlaps(view) && (other.offset < view.offset || end(other) > end(view))
    };
    while let Some(other) = bindings.iter().filter_map(seen).find(|one| sticks_out(one, &view)) {
        let (start, stop) = (view.offset.min(other.offset), end(&view).max(end(&other)));
        (view.offset, view.len) = (start, stop - start);
    }
    view
}

impl Queue {
    #[cold]
    pub(super) fn inspect(&mut self, inspector: &dyn Inspector, dispatch: &Dispatch) -> Result<()> {
        self.backend.check_dispatches()?;
        let Some(groups) = self.groups_that_run(dispatch)? else {
            return self.execute(Command::Dispatch(dispatch));
        };
        let verdict = inspector.inspect(&self.snapshot(dispatch, groups)?)?;
        self.execute(Command::Dispatch(dispatch))?;
        match verdict {
            Verdict::Run => Ok(()),
            Verdict::RunAndReview(review) => review(&self.snapshot(dispatch, groups)?),
        }
    }

    /// The dispatch's groups, unless it has none or the guard of indirect launches will refuse it.
    fn groups_that_run(&mut self, dispatch: &Dispatch) -> Result<Option<[u32; 3]>> {
        let (counts, unit) = match &dispatch.grid {
            Grid::Empty => return Ok(None),
            Grid::Whole(groups) => return Ok(Some(*groups)),
            Grid::Pieces(pieces) => return Ok(Some(pieces.groups)),
            Grid::Indirect(counts, unit) => (counts, *unit),
        };
        let mut groups = [1; 3];
        self.read_buffer(counts, &mut |bytes| {
            let words = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes);
            groups.iter_mut().zip(words).for_each(|(count, word)| *count = word);
        })?;
        if unit == Unit::Invocations {
            groups[0] = groups[0].div_ceil(dispatch.kernel.signature.interface.local_size[0]);
        }
        let limit = self.backend.info().limits.max_group_count;
        Ok((0..3).all(|axis| (1..=limit[axis]).contains(&groups[axis])).then_some(groups))
    }

    fn snapshot(&mut self, dispatch: &Dispatch, groups: [u32; 3]) -> Result<Snapshot> {
        let (signature, mut copies) = (&dispatch.kernel.signature, Copies::default());
        let (mut blocks, mut textures) = (Vec::new(), Vec::new());
        for slot in 0..signature.slots.len() {
            let copied = match slot < signature.interface.blocks.len() {
                true => self.copy_block(dispatch, slot, &mut copies).map(|one| blocks.push(one)),
                false => {
                    self.copy_texture(dispatch, slot, &mut copies).map(|one| textures.push(one))
                }
            };
            copied.map_err(|error| signature.about_slot(slot, error))?;
        }
        let plain = signature.parameters.list.iter().filter(|one| one.block.is_none());
        let uniforms = plain.map(|one| UniformValue {
            name: one.name.clone(),
            ty: one.ty,
            words: dispatch.values.words[one.start..][..one.len * one.ty.components()].to_vec(),
        });
        Ok(Snapshot {
            kernel: Kernel(dispatch.kernel.clone()),
            extension_macros: dispatch.kernel.extension_macros(),
            groups,
            memories: copies.memories,
            blocks,
            uniforms: uniforms.collect(),
            inactive_uniforms: dispatch.values.inactive.clone(),
            textures,
        })
    }

    fn copy_block(
        &mut self,
        dispatch: &Dispatch,
        slot: usize,
        copies: &mut Copies,
    ) -> Result<BoundBlock> {
        let (signature, values) = (&dispatch.kernel.signature, &dispatch.values);
        let place = match seen(&values.bindings[slot]) {
            Some(view) => self.copy_bound_buffer(&view, &values.bindings, copies)?,
            None => {
                let copy =
                    || Ok(Memory { label: None, bytes: bytes_of(&values.block_words).into() });
                let words = &signature.parameters.blocks[slot];
                let memory = copies.of(Origin::Parameters, copy)?;
                Place { memory, range: 4 * words.start..4 * words.end }
            }
        };
        let (block, binding) =
            (&signature.interface.blocks[slot], values.block_index(signature, slot));
        Ok(BoundBlock { name: block.name.clone(), kind: block.kind, binding, place })
    }

    /// Copies `view` together with the other bindings that overlap it, and says where it is.
    fn copy_bound_buffer(
        &mut self,
        view: &BufferView,
        bindings: &[Binding],
        copies: &mut Copies,
    ) -> Result<Place> {
        let whole = widen(view.part(0, view.len), bindings);
        let origin = Origin::Buffer(whole.allocation.object.serial, whole.range());
        let start = view.offset - whole.offset;
        let memory = copies.of(origin, || self.copy_buffer(&whole))?;
        Ok(Place { memory, range: start..start + view.len })
    }

    fn copy_buffer(&mut self, view: &BufferView) -> Result<Memory> {
        let mut bytes = room_for(view.len)?;
        self.read_buffer(view, &mut |all| bytes.extend_from_slice(all))?;
        Ok(Memory { label: lock(&view.allocation.object.label).clone(), bytes })
    }

    fn copy_texture(
        &mut self,
        dispatch: &Dispatch,
        slot: usize,
        copies: &mut Copies,
    ) -> Result<BoundTexture> {
        let (texture, levels, layer, sampling) = match &dispatch.values.bindings[slot] {
            Binding::Image(texture, part) => {
                (texture, part.level..part.level + 1, part.layer, None)
            }
            Binding::Sampled(texture, sampling) if texture.dimension.is_multisample() => {
                (texture, 0..texture.samples, None, Some(sampling))
            }
            Binding::Sampled(texture, sampling) => {
                (texture, sampling.levels(), None, Some(sampling))
            }
            Binding::None | Binding::Buffer { .. } => {
                unreachable!("a texture's slot has a texture")
            }
        };
        let levels = levels.map(|level| {
            if let Some(buffer) = texture.buffer() {
                let place = self.copy_bound_buffer(buffer, &dispatch.values.bindings, copies)?;
                return Ok(Level { size: texture.size, place });
            }
            let mut view = ImageView::of(Arc::clone(texture));
            match texture.dimension.is_multisample() {
                // Read-back uses `texelFetch`, which takes a sample in the place of a level.
                true => view.level = level,
                false => view = view.level(level.into())?,
            }
            let origin = Origin::Level(texture.object.serial, level);
            let memory = copies.of(origin, || self.copy_level(&view))?;
            let ([width, height, layers], len) = (view.size, copies.memories[memory].bytes.len());
            let (first, count) = layer.map_or((0, layers), |layer| (layer, 1));
            let at = |layer: u32| len / layers as usize * layer as usize;
            let place = Place { memory, range: at(first)..at(first + count) };
            Ok(Level { size: [width, height, count], place })
        });
        let Sampler { filter, wrap, border, compare } =
            sampling.map(Sampling::as_given).unwrap_or_default();
        let uniform = dispatch.kernel.signature.texture_at(slot);
        Ok(BoundTexture {
            name: uniform.name.clone(),
            kind: uniform.kind,
            format: texture.format.name,
            dimension: uniform.dimension.unwrap_or(texture.dimension),
            levels: levels.collect::<Result<_>>()?,
            filter,
            wrap,
            border,
            compare,
        })
    }

    fn copy_level(&mut self, view: &ImageView) -> Result<Memory> {
        let rows = Rows::tight(view)?;
        let mut bytes = room_for(rows.count * rows.len)?;
        self.download(view, &mut |_, row| bytes.extend_from_slice(row))?;
        Ok(Memory { label: lock(&view.texture.object.label).clone(), bytes })
    }
}
