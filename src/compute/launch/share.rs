//! Gives one resource to all the declarations that state the same binding.
//!
//! A kernel shares a binding on purpose to see one buffer as two types, or one image as both
//! `readonly` and `writeonly`. The user may bind it by any of their names, or by its index.

use super::Arguments;
use super::bind_buffer::Span;
use crate::compute::command::Binding;
use crate::compute::kernel::Signature;
use crate::compute::resource::BufferView;
use crate::compute::track::Usage;
use crate::error::{Result, ensure, error};
use std::sync::Arc;

impl Binding {
    fn is_same_resource(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Buffer { view, .. }, Self::Buffer { view: other, .. }) => {
                view.is_same_range(other)
            }
            (Self::Image(texture, part), Self::Image(other, other_part)) => {
                Arc::ptr_eq(texture, other) && part == other_part
            }
            (Self::Sampled(texture, sampling), Self::Sampled(other, other_sampling)) => {
                Arc::ptr_eq(texture, other) && sampling == other_sampling
            }
            _ => false,
        }
    }
}

impl Signature {
    /// The slots that share a binding with `slot`, itself included, or none if it has its own.
    pub(super) fn sharers_of(&self, slot: usize) -> &[usize] {
        let group = self.shared_bindings.iter().find(|group| group.contains(&slot));
        group.map_or(&[], Vec::as_slice)
    }

    /// The one size to bind for all the blocks in `group`. A run-time-sized array takes its length
    /// from that size, so a block that has one decides.
    fn shared_size(&self, group: &[usize], view: &BufferView) -> Result<usize> {
        let (mut largest, mut least_unsized) = (0, None);
        for &slot in group {
            let size = self.bound_size(slot, Span::of(view));
            let size = size.map_err(|error| self.about_slot(slot, view.blame(error)))?;
            largest = size.max(largest);
            if self.interface.blocks[slot].is_unsized() {
                least_unsized = Some(least_unsized.map_or(size, |least| size.min(least)));
            }
        }
        Ok(least_unsized.unwrap_or(largest))
    }
}

impl Arguments<'_> {
    /// Fills each shared binding's slots from the ones that the user has bound.
    #[cold]
    pub(super) fn share_bindings(&mut self) -> Result<()> {
        let signature = self.signature;
        for slot in self.values.inherited.drain(..) {
            self.values.bindings[slot] = Binding::None;
        }
        for group in &signature.shared_bindings {
            let mut binding = self.given_to(group)?.clone();
            if let Binding::Buffer { view, size } = &mut binding {
                *size = signature.shared_size(group, view)?;
            }
            for &slot in group {
                if self.is_unbound(slot) {
                    self.values.inherited.push(slot);
                }
                self.values.bindings[slot] = binding.clone();
            }
        }
        Ok(())
    }

    /// The one resource that the user has bound to some of the slots in `group`.
    fn given_to(&self, group: &[usize]) -> Result<&Binding> {
        let (signature, bindings) = (self.signature, &self.values.bindings);
        let both = |one: usize, other: usize| {
            let [name, other_name] = [one, other].map(|slot| signature.describe_slot(slot));
            format!("{name} and {other_name} share binding {}", signature.slots[one].index)
        };
        let mut given = group.iter().copied().filter(|slot| !self.is_unbound(*slot));
        let Some(first) = given.next() else {
            ensure!(
                signature.slots[group[0]].usage != Usage::Uniform,
                Missing,
                "{}, so they take one buffer; call bind, not set",
                both(group[0], group[1])
            );
            return Err(self.unbound(group[0]));
        };
        match given.find(|slot| !bindings[*slot].is_same_resource(&bindings[first])) {
            Some(other) => Err(error!(
                BindingClash,
                "{}, and are given different resources; bind the same one to both, or give each \
                 its own layout(binding = N)",
                both(first, other)
            )),
            None => Ok(&bindings[first]),
        }
    }
}
