//! What a kernel takes, as plain data that a launch can be checked against with no driver.

use super::parameters::Parameters;
use super::{annotate, limits};
use crate::compute::reflect::{self, Block, BlockKind, Interface, TextureKind};
use crate::compute::track::{Access, Usage};
use crate::error::{Error, Result};
use crate::info::Limits;
use crate::source::{Declarations, Storage};
use std::any::TypeId;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

pub(crate) struct Signature {
    pub name: String,
    /// What the driver reports, completed from the source.
    pub interface: Interface,
    pub parameters: Parameters,
    pub source: Declarations,
    /// One for each of the interface's blocks, then one for each of its textures.
    pub slots: Vec<Slot>,
    /// Each group of slots whose declarations state the same binding.
    pub shared_bindings: Vec<Vec<usize>>,
    /// Those of the kernel's device.
    pub limits: Limits,
    /// Whether the user has been told of a launch that reads and writes one range by two names.
    pub has_warned_of_aliasing: AtomicBool,
    /// Whether launches keep the values of parameters that the driver has dropped, for an inspector.
    pub keeps_inactive_values: bool,
}

/// A place for one buffer or image.
pub(crate) struct Slot {
    pub usage: Usage,
    pub access: Access,
    /// Its binding or unit.
    pub index: u32,
    /// The element type that was first found to fit the block, since comparing layouts is slow.
    pub fitting_type: OnceLock<TypeId>,
}

fn shared_bindings(slots: &[Slot]) -> Vec<Vec<usize>> {
    let groups = slots.iter().enumerate().filter_map(|(at, slot)| {
        let shares =
            |other: &usize| slots[*other].usage == slot.usage && slots[*other].index == slot.index;
        let group: Vec<_> = (0..slots.len()).filter(shares).collect();
        (group.len() > 1 && group[0] == at).then_some(group)
    });
    groups.collect()
}

impl Signature {
    /// Joins the driver's `interface` with the `source`, and holds it to the `limits`.
    pub(crate) fn new(
        name: &str,
        mut interface: Interface,
        source: Declarations,
        limits: &Limits,
    ) -> Result<Self> {
        annotate::annotate(&mut interface, &source)?;
        limits::check(&interface, &source.compiled, limits)?;
        // Reflection does not show `readonly`. Where the source does not either, assume a write.
        let declared_access = |storage, name: &str| match source.compiled.find(storage, name) {
            Some(declared) if declared.is_readonly => Access::Read,
            _ => Access::Write,
        };
        let slot =
            |usage, access, index| Slot { usage, access, index, fitting_type: OnceLock::new() };
        let blocks = interface.blocks.iter().map(|Block { name, kind, binding, .. }| match kind {
            BlockKind::Storage => {
                slot(Usage::Storage, declared_access(Storage::Buffer, name), *binding)
            }
            BlockKind::Uniform => slot(Usage::Uniform, Access::Read, *binding),
            BlockKind::AtomicCounters => slot(Usage::Counters, Access::Write, *binding),
        });
        let textures = interface.textures.iter().map(|texture| match texture.kind {
            TextureKind::Image => {
                slot(Usage::Image, declared_access(Storage::Uniform, &texture.name), texture.unit)
            }
            TextureKind::Sampler => slot(Usage::Sampler, Access::Read, texture.unit),
        });
        let slots: Vec<_> = blocks.chain(textures).collect();
        Ok(Self {
            name: name.to_owned(),
            shared_bindings: shared_bindings(&slots),
            slots,
            parameters: Parameters::new(&interface, limits.uniform_offset_alignment as usize),
            limits: limits.clone(),
            has_warned_of_aliasing: false.into(),
            keeps_inactive_values: false,
            interface,
            source,
        })
    }

    /// Counts every storage block as written, for a program that was compiled without `readonly`.
    pub(super) fn distrust_readonly(&mut self) {
        let blocks = self.slots.iter_mut().filter(|slot| slot.usage == Usage::Storage);
        blocks.for_each(|slot| slot.access = Access::Write);
    }

    pub(crate) fn texture_at(&self, slot: usize) -> &reflect::Texture {
        &self.interface.textures[slot - self.interface.blocks.len()]
    }

    /// What is at a slot, such as "storage block Values".
    pub(crate) fn describe_slot(&self, slot: usize) -> String {
        match self.interface.blocks.get(slot) {
            Some(Block { kind, name, .. }) => format!("{kind} {name}"),
            None => format!("{} {}", self.texture_at(slot).kind, self.texture_at(slot).name),
        }
    }

    #[cold]
    pub(crate) fn about_slot(&self, slot: usize, error: Error) -> Error {
        error.about(format_args!("{}", self.describe_slot(slot)))
    }

    /// Puts the kernel's name in front of an error.
    #[cold]
    pub(crate) fn blame(&self, error: Error) -> Error {
        blame(&self.name, error)
    }
}

pub(super) fn blame(name: &str, error: Error) -> Error {
    let is_unnamed = name == "kernel";
    error.about(format_args!("{}{name}", if is_unnamed { "" } else { "kernel " }))
}
