//! Gives buffers and images to a kernel's slots.

use super::{Arguments, KeyRef, ResourceRef};
use crate::compute::backend::ObjectOwner;
use crate::compute::command::Binding;
use crate::compute::kernel::Signature;
use crate::compute::reflect::{BlockKind, TextureKind};
use crate::compute::resource::ImageView;
use crate::error::{Result, error};
use crate::source::Storage;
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
        let Some(mut slot) = slot else { return signature.bind_to_nothing(key) };
        if !signature.shared_bindings.is_empty() {
            slot = self.choose_sharer(owner, key, slot, resource);
        }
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

    /// Gives the slot to put a resource in, where `slot` may share its binding with others.
    #[cold]
    fn choose_sharer(
        &mut self,
        owner: &Arc<ObjectOwner>,
        key: KeyRef<'_>,
        mut slot: usize,
        resource: ResourceRef<'_>,
    ) -> usize {
        if let KeyRef::Index(_) = key {
            // An index stands for every declaration that has it, and the resource must suit one of them.
            let (signature, sharers) = (self.signature, self.signature.sharers_of(slot));
            sharers.iter().for_each(|slot| self.values.bindings[*slot] = Binding::None);
            let suits = |slot: &&usize| signature.accept(owner, **slot, resource).is_ok();
            slot = *sharers.iter().find(suits).unwrap_or(&slot);
        }
        self.values.inherited.retain(|inherited| *inherited != slot);
        slot
    }

    fn slot_at(&self, index: i64, resource: ResourceRef<'_>) -> Option<usize> {
        let signature = self.signature;
        let (blocks, textures) = (&signature.interface.blocks, &signature.interface.textures);
        let index = u32::try_from(index).ok()?;
        // What an index means must not depend on what the driver has optimised away.
        let declared = signature.source.builds().flat_map(|build| &build.list);
        let mut declared = declared.filter(|one| one.binding == Some(index));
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

    fn accept_image(&self, slot: usize, view: &ImageView) -> Result<Binding> {
        let (uniform, texture) = (self.texture_at(slot), view.texture.clone());
        Ok(match uniform.kind {
            TextureKind::Image => Binding::Image(texture, view.as_image(uniform)?),
            TextureKind::Sampler => Binding::Sampled(texture, view.as_sampled(uniform)?),
        })
    }
}
