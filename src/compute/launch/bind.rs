//! Gives buffers and images to a kernel's slots.

use super::{Arguments, ElementType, KeyRef, ResourceRef, fit};
use crate::compute::backend::ObjectOwner;
use crate::compute::command::Binding;
use crate::compute::kernel::Signature;
use crate::compute::reflect::{BlockKind, TextureKind};
use crate::compute::resource::{BufferView, ImageView};
use crate::error::{Result, ensure, error};
use crate::source::Storage;
use crate::util::lock;
use std::sync::Arc;

impl Arguments<'_> {
    /// Binds one of `owner`'s resources.
    pub(super) fn bind(
        &mut self,
        owner: &Arc<ObjectOwner>,
        key: KeyRef<'_>,
        resource: ResourceRef<'_>,
    ) -> Result<()> {
        let signature = self.signature;
        let slot = match key {
            KeyRef::Name(name) => signature.slot_named(name),
            KeyRef::Index(index) => self.slot_at(index, resource),
        };
        let Some(slot) = slot else { return signature.bind_to_nothing(key) };
        self.progress.is_checked = false;
        match signature.accept(owner, slot, resource) {
            Ok(binding) => self.values.bindings[slot] = binding,
            Err(error) => {
                // The slot is emptied, so that a later run cannot use the old resource by mistake.
                self.values.bindings[slot] = Binding::None;
                self.unset_block(slot);
                return Err(signature.about_slot(slot, error));
            }
        }
        Ok(())
    }

    fn slot_at(&self, index: i64, resource: ResourceRef<'_>) -> Option<usize> {
        let signature = self.signature;
        let (blocks, textures) = (&signature.interface.blocks, &signature.interface.textures);
        let index = u32::try_from(index).ok()?;
        // What an index means must not depend on what the driver has optimised away.
        let mut declared = signature.source.list.iter().filter(|one| one.binding == Some(index));
        match resource {
            ResourceRef::Buffer(..) => {
                // The interface lists storage blocks first.
                let slot = (0..blocks.len())
                    .find(|slot| self.values.block_index(signature, *slot) == index)?;
                let is_shadowed = blocks[slot].kind != BlockKind::Storage
                    && declared.any(|one| one.storage == Storage::Buffer);
                (!is_shadowed).then_some(slot)
            }
            ResourceRef::Image(view) => {
                let find =
                    |kind| textures.iter().position(|one| one.kind == kind && one.unit == index);
                let found = match view.prefers_sampler() {
                    true => find(TextureKind::Sampler),
                    false if declared.any(|one| one.is_image()) => find(TextureKind::Image),
                    false => find(TextureKind::Image).or_else(|| find(TextureKind::Sampler)),
                };
                Some(blocks.len() + found?)
            }
        }
    }
}

/// Where a view lies in its GL buffer, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub offset: usize,
    pub len: usize,
    /// The size of the whole GL buffer.
    pub capacity: usize,
}

impl Signature {
    fn accept(
        &self,
        owner: &Arc<ObjectOwner>,
        slot: usize,
        resource: ResourceRef<'_>,
    ) -> Result<Binding> {
        match (resource, slot < self.interface.blocks.len()) {
            (ResourceRef::Buffer(view, element), true) => {
                view.check(owner)?;
                self.accept_buffer(slot, view, element).map_err(|error| view.blame(error))
            }
            (ResourceRef::Image(view), false) => {
                view.check(owner)?;
                self.accept_image(slot, view).map_err(|error| view.blame(error))
            }
            (ResourceRef::Buffer(..), false) => {
                Err(error!(Mismatch, "it takes an image, not a buffer"))
            }
            (ResourceRef::Image(_), true) => {
                Err(error!(Mismatch, "it takes a buffer, not an image"))
            }
        }
    }

    fn accept_buffer(
        &self,
        slot: usize,
        view: &BufferView,
        element: ElementType,
    ) -> Result<Binding> {
        self.check_element(slot, element)?;
        let span = Span { offset: view.offset, len: view.len, capacity: view.allocation.capacity };
        Ok(Binding::Buffer { size: self.bound_size(slot, span)?, view: view.clone() })
    }

    pub(super) fn check_element(&self, slot: usize, element: ElementType) -> Result<()> {
        let mut fitting_type = lock(&self.slots[slot].fitting_type);
        if *fitting_type != Some(element.id) {
            fit::check(&self.interface.blocks[slot], element.layout)?;
            *fitting_type = Some(element.id);
        }
        Ok(())
    }

    /// Checks a view's place and length against the block at `slot`, and gives the size to bind.
    pub(super) fn bound_size(
        &self,
        slot: usize,
        Span { offset, len, capacity }: Span,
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
                    // The last array has no element, so only an empty launch can use the buffer.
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

    fn accept_image(&self, slot: usize, view: &ImageView) -> Result<Binding> {
        let (uniform, texture) = (self.texture_at(slot), view.texture.clone());
        Ok(match uniform.kind {
            TextureKind::Image => Binding::Image(texture, view.as_image(uniform)?),
            TextureKind::Sampler => Binding::Sampled(texture, view.as_sampled(uniform)?),
        })
    }
}
