//! Exchanges two resources of one shape in recorded commands.
//!
//! The commands were checked against the shape, and an exchange makes no two of their resources
//! overlap. So little has to be checked again.

use super::Step;
use crate::compute::command::{Binding, Grid, Transfer};
use crate::compute::resource::{BufferView, ImageView, Texture};
use crate::error::{Result, ensure, error};
use std::fmt::Debug;
use std::sync::Arc;

pub(crate) enum Swap<'a> {
    Buffers([&'a BufferView; 2]),
    Textures([&'a Arc<Texture>; 2]),
}

impl<'a> Swap<'a> {
    pub(crate) fn of_buffers(one: &'a BufferView, other: &'a BufferView) -> Result<Self> {
        let (len, other_len) = (one.range().len(), other.range().len());
        ensure!(len == other_len, Mismatch, "cannot swap buffers of {len} and {other_len} bytes");
        ensure!(
            !one.overlaps(other) || one.range() == other.range(),
            OutOfRange,
            "cannot swap two slices that partly overlap"
        );
        Ok(Self::Buffers([one, other]))
    }

    pub(crate) fn of_images(one: &'a ImageView, other: &'a ImageView) -> Result<Self> {
        let is_whole = |view: &ImageView| view.level == 0 && view.is_whole_level();
        ensure!(
            is_whole(one) && is_whole(other),
            Mismatch,
            "only whole images can be swapped; their levels, layers and regions follow them"
        );
        let (first, second) = (&one.texture, &other.texture);
        check_same("dimensions", first.dimension, second.dimension)?;
        check_same("sizes", first.size, second.size)?;
        check_same("numbers of levels", first.levels, second.levels)?;
        check_same("numbers of samples", first.samples, second.samples)?;
        Ok(Self::Textures([&one.texture, &other.texture]))
    }

    /// Gives the steps with the two resources exchanged.
    pub(crate) fn applied_to(&self, steps: &[Step]) -> Result<Vec<Step>> {
        let (mut steps, mut is_used) = (steps.to_vec(), false);
        for step in &mut steps {
            match step {
                Step::Dispatch(dispatch) => {
                    let signature = &dispatch.kernel.signature;
                    for (slot, binding) in dispatch.values.bindings.iter_mut().enumerate() {
                        let swapped = self.in_binding(binding);
                        is_used |= swapped
                            .map_err(|error| signature.blame(signature.about_slot(slot, error)))?;
                    }
                    if let Grid::Indirect(counts, _) = &mut dispatch.grid {
                        is_used |= self.in_buffer(counts)?;
                    }
                }
                Step::Transfer(transfer) => is_used |= self.in_transfer(transfer)?,
            }
        }
        ensure!(is_used, UnknownName, "the sequence uses neither of the two resources to swap");
        Ok(steps)
    }

    // Each of the methods below says whether it has found one of the two resources.

    fn in_binding(&self, binding: &mut Binding) -> Result<bool> {
        match binding {
            Binding::None => Ok(false),
            Binding::Buffer { view, size } => {
                let (limits, old_offset) =
                    (&view.allocation.object.owner.info().limits, view.offset);
                let alignment =
                    limits.storage_offset_alignment.max(limits.uniform_offset_alignment);
                let is_used = self.in_buffer(view)?;
                ensure!(
                    view.offset.abs_diff(old_offset).is_multiple_of(alignment as usize),
                    Misaligned,
                    "the swap moves its slice from byte {old_offset} to byte {}, and this device \
                     needs a multiple of {alignment} between them (256 suits every device)",
                    view.offset
                );
                let room = view.allocation.capacity - view.offset;
                ensure!(
                    *size <= room,
                    Mismatch,
                    "it needs {size} bytes, and the buffer has {room}"
                );
                Ok(is_used)
            }
            Binding::Image(texture, _) => match (self.in_texture(texture)?, texture.only_sampled) {
                (_, Some(reason)) => {
                    let error =
                        error!(Mismatch, "the other texture can only be sampled, since {reason}");
                    Err(texture.object.blame(error))
                }
                (is_used, None) => Ok(is_used),
            },
            Binding::Sampled(texture, sampling) => {
                let is_used = self.in_texture(texture)?;
                texture.check_sampled_from(sampling.levels().start).map(|()| is_used)
            }
        }
    }

    fn in_transfer(&self, transfer: &mut Transfer) -> Result<bool> {
        let in_target = |to: &mut ImageView| {
            let is_used = self.in_texture(&mut to.texture)?;
            to.check_writable().map(|()| is_used).map_err(|error| to.blame(error))
        };
        Ok(match transfer {
            Transfer::BufferToBuffer { from, to } => self.in_buffer(from)? | self.in_buffer(to)?,
            Transfer::BufferToImage { from, to } => self.in_buffer(from)? | in_target(to)?,
            Transfer::FillBuffer { to, .. } => self.in_buffer(to)?,
            Transfer::FillImage { to, .. } => in_target(to)?,
        })
    }

    fn in_buffer(&self, view: &mut BufferView) -> Result<bool> {
        let Self::Buffers([one, other]) = *self else { return Ok(false) };
        let mut both_ways = [(one, other), (other, one)].into_iter();
        let Some((from, to)) = both_ways.find(|(from, _)| from.overlaps(view)) else {
            return Ok(false);
        };
        let (used, given) = (view.range(), from.range());
        // A view of bytes or halves is rounded up to whole words, and so may end in the padding.
        let both_end_in_padding = [from, to].iter().all(|it| it.range().end == it.allocation.len);
        ensure!(
            given.start <= used.start && (used.end <= given.end || both_end_in_padding),
            OutOfRange,
            "the sequence uses bytes {used:?} of a buffer, and only bytes {given:?} are to be swapped"
        );
        let start = to.range().start + (used.start - given.start);
        view.offset = start.checked_sub(view.lead).ok_or_else(|| {
            error!(
                Misaligned,
                "the slices to swap must be equally far from a multiple of 256 bytes"
            )
        })?;
        view.allocation = to.allocation.clone();
        Ok(true)
    }

    fn in_texture(&self, texture: &mut Arc<Texture>) -> Result<bool> {
        let [one, other] = match *self {
            Self::Textures(pair) => pair,
            Self::Buffers(pair) => {
                let is_shown = |shown: &BufferView| pair.iter().any(|one| one.overlaps(shown));
                ensure!(
                    !texture.buffer().is_some_and(is_shown),
                    Mismatch,
                    "a buffer image stays with its buffer, so that buffer cannot be swapped; swap \
                     the image for a buffer image of the other"
                );
                return Ok(false);
            }
        };
        let mut both_ways = [(one, other), (other, one)].into_iter();
        let found = both_ways.find(|(from, _)| Arc::ptr_eq(from, texture));
        Ok(found.map(|(_, to)| *texture = to.clone()).is_some())
    }
}

fn check_same<T: Debug + PartialEq>(what: &str, one: T, other: T) -> Result<()> {
    ensure!(
        one == other,
        Mismatch,
        "cannot swap images whose {what} differ: {one:?} and {other:?}"
    );
    Ok(())
}
