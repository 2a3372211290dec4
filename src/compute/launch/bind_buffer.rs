//! Checks a buffer's type, place and length against the block that it is bound to.

use super::{ElementType, fit};
use crate::compute::command::Binding;
use crate::compute::kernel::Signature;
use crate::compute::reflect::BlockKind;
use crate::compute::resource::BufferView;
use crate::compute::track::Access;
use crate::error::{Result, ensure};
use crate::types::layout::Layout;

/// Where a view lies in its GL buffer, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub offset: usize,
    pub len: usize,
    /// Where the user's data ends in the GL buffer, and the padding starts.
    pub data_end: usize,
    /// The size of the whole GL buffer.
    pub capacity: usize,
}

impl Span {
    pub(super) fn of(view: &BufferView) -> Self {
        let (data_end, capacity) = (view.allocation.len, view.allocation.capacity);
        Self { offset: view.offset, len: view.len, data_end, capacity }
    }
}

impl Signature {
    pub(super) fn accept_buffer(
        &self,
        slot: usize,
        view: &BufferView,
        element: ElementType,
    ) -> Result<Binding> {
        self.check_element(slot, element)?;
        let mut view = view.clone();
        if let Layout::Narrow { .. } = element.layout.innermost().0 {
            view.len = self.len_in_whole_words(slot, Span::of(&view))?;
        }
        Ok(Binding::Buffer { size: self.bound_size(slot, Span::of(&view))?, view })
    }

    pub(super) fn check_element(&self, slot: usize, element: ElementType) -> Result<()> {
        let fitting_type = &self.slots[slot].fitting_type;
        if fitting_type.get() != Some(&element.id) {
            fit::check(&self.interface.blocks[slot], element.layout)?;
            fitting_type.get_or_init(|| element.id);
        }
        Ok(())
    }

    /// Rounds the length of a view of bytes or halves up to the end of the `uint` or vector that
    /// holds the last of them.
    pub(super) fn len_in_whole_words(&self, slot: usize, span: Span) -> Result<usize> {
        let Span { offset, len, data_end, capacity } = span;
        let Some(last) = self.interface.blocks[slot].members.last() else { return Ok(len) };
        let (ty, word_size) = (last.ty, 4 * last.ty.components());
        let rounded = len.next_multiple_of(word_size);
        if rounded == len || len >= last.end() && !last.is_unsized() {
            return Ok(len);
        }
        ensure!(
            rounded <= capacity - offset,
            Mismatch,
            "its {len} bytes end inside a {ty}, and the GL buffer has no room for the rest of that; \
             bind a multiple of {word_size} bytes"
        );
        ensure!(
            offset + len == data_end || self.slots[slot].access == Access::Read,
            Mismatch,
            "the slice's {len} bytes end inside a {ty}, so a write there would change the elements \
             after the slice; bind a multiple of {word_size} bytes, or declare the block readonly"
        );
        Ok(rounded)
    }

    /// Checks a view's place and length against the block at `slot`, and gives the size to bind.
    pub(super) fn bound_size(
        &self,
        slot: usize,
        Span { offset, len, capacity, .. }: Span,
    ) -> Result<usize> {
        let (block, limits) = (&self.interface.blocks[slot], &self.limits);
        // GL wants the padding after the last active member bound too. The view may lack it, so it
        // is taken from the rest of the GL buffer.
        let padded = block.full_size.min(capacity - offset);
        let (alignment, needed, size) = match block.kind {
            BlockKind::Storage => {
                let limit = limits.max_storage_block_size;
                ensure!(
                    len as u64 <= limit,
                    Limit,
                    "the buffer has {len} bytes, and this device's limit for a block is {limit}; \
                     bind a slice"
                );
                let size = match block.is_unsized() {
                    // The last array has no element, so a placeholder will be bound.
                    true if len < block.full_size => 0,
                    true => len,
                    false => len.max(padded),
                };
                (limits.storage_offset_alignment, block.size, size)
            }
            BlockKind::Uniform => {
                let needed = if padded == block.size { block.members_end() } else { block.size };
                (limits.uniform_offset_alignment, needed, block.size)
            }
            BlockKind::AtomicCounters => (4, block.size, padded),
        };
        ensure!(
            offset.is_multiple_of(alignment as usize),
            Misaligned,
            "the slice starts at byte {offset}, and this device needs a multiple of {alignment} \
             (256 suits every device)"
        );
        ensure!(
            len >= needed,
            Mismatch,
            "it needs at least {needed} bytes, and the buffer has {len}"
        );
        Ok(size)
    }
}
