//! Runs a dispatch in which a buffer leaves a block's run-time-sized array empty.
//!
//! GL needs room for one element of that array. So the block gets a placeholder that has the room,
//! and the kernel's `.length()` comes from a uniform, which says 0. Any members before the array
//! are copied to the placeholder and back.

use super::transfer::copy_to_buffer;
use super::{Binding, Dispatch, Executor};
use crate::compute::backend::Backend;
use crate::compute::resource::BufferView;
use crate::compute::track::Access;
use crate::error::Result;

/// A GL buffer that stands in for one that is too short to bind.
struct Placeholder<'a> {
    original: &'a BufferView,
    /// The part of the placeholder that is as long as the original.
    copy: BufferView,
    is_written: bool,
}

impl Executor {
    #[cold]
    pub(super) fn dispatch_with_placeholders(
        &mut self,
        backend: &mut Backend,
        dispatch: &Dispatch,
    ) -> Result<()> {
        let signature = &dispatch.kernel.signature;
        let short = dispatch.values.too_short_to_bind();
        let (mut padded, mut placeholders) = (dispatch.clone(), Vec::<Placeholder<'_>>::new());
        for (slot, original) in short.clone() {
            // Blocks that have the same range must see each other's writes.
            if placeholders.iter().any(|made| made.original.is_same_range(original)) {
                continue;
            }
            let slots = short.clone().filter(|(_, view)| view.is_same_range(original));
            let mut slots = slots.map(|(slot, _)| slot);
            let needed = slots.clone().map(|slot| signature.interface.blocks[slot].full_size);
            let size = needed.fold(original.len, usize::max).next_multiple_of(16);
            let copy = BufferView::zeroed(backend, size)?.part(0, original.len);
            copy_to_buffer(backend, original, &copy)
                .map_err(|error| signature.about_slot(slot, error))?;
            for slot in slots.clone() {
                padded.values.bindings[slot] = Binding::Buffer { view: copy.clone(), size };
            }
            let is_written = slots.any(|slot| signature.slots[slot].access == Access::Write);
            placeholders.push(Placeholder { original, copy, is_written });
        }
        self.dispatch_grid(backend, &padded)?;
        let mut written = placeholders.iter().filter(|placeholder| placeholder.is_written);
        written.try_for_each(|one| copy_to_buffer(backend, &one.copy, one.original))
    }
}
