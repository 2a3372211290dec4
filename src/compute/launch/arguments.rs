//! What has been given to a kernel so far, and whether that is everything.

use crate::compute::command::{ArgumentValues, Binding};
use crate::compute::kernel::{Parameter, Signature};
use crate::compute::resource::BufferView;
use crate::compute::track::{Access, Usage};
use crate::error::{Error, Result, error};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

/// What a draft remembers besides its values.
#[derive(Clone, Default)]
pub(super) struct Progress {
    /// Whether the arguments have passed `check`, and nothing has been bound or unset since.
    pub is_checked: bool,
    /// How many words `set_argument` has given to `shader_params`.
    pub argument_count: usize,
}

/// Changes one launch's values, as far as the kernel's signature allows.
pub(crate) struct Arguments<'a> {
    pub(super) signature: &'a Signature,
    pub(super) values: &'a mut ArgumentValues,
    pub(super) progress: &'a mut Progress,
}

impl Arguments<'_> {
    pub(super) fn mark_set(&mut self, bits: Range<usize>) {
        bits.for_each(|bit| self.values.words[bit / 32] &= !(1 << (bit % 32)));
    }

    pub(super) fn mark_unset(&mut self, bits: Range<usize>) {
        bits.for_each(|bit| self.values.words[bit / 32] |= 1 << (bit % 32));
    }

    pub(super) fn is_unset(&self, bit: usize) -> bool {
        self.values.words[bit / 32] & 1 << (bit % 32) != 0
    }

    pub(super) fn is_unbound(&self, slot: usize) -> bool {
        matches!(self.values.bindings[slot], Binding::None)
    }

    /// Checks that every slot has a resource and every parameter a value. A uniform block needs
    /// either a buffer or all its members.
    pub(super) fn check(&mut self) -> Result<()> {
        if !self.signature.shared_bindings.is_empty() {
            self.share_bindings()?;
        }
        self.values.has_empty_array = false;
        let slots = self.values.bindings.iter().zip(&self.signature.slots);
        for (index, (binding, slot)) in slots.enumerate() {
            match binding {
                Binding::None if slot.usage != Usage::Uniform => return Err(self.unbound(index)),
                Binding::Buffer { view, size } => {
                    self.values.has_empty_array |= *size == 0;
                    if slot.access == Access::Write {
                        self.warn_of_aliasing(index, view);
                    }
                }
                Binding::None | Binding::Image(..) | Binding::Sampled(..) => {}
            }
        }
        for parameter in &self.signature.parameters.list {
            if parameter.block.is_none_or(|block| self.is_unbound(block))
                && let Some(element) = parameter.bits().position(|bit| self.is_unset(bit))
            {
                return Err(self.unset(parameter, element));
            }
        }
        self.check_argument_count()?;
        self.check_sampled_levels()?;
        self.progress.is_checked = true;
        Ok(())
    }

    #[cold]
    pub(super) fn unbound(&self, slot: usize) -> Error {
        let (signature, what) = (self.signature, self.signature.describe_slot(slot));
        let block = signature.interface.blocks.get(slot);
        let name = block.map_or_else(|| &signature.texture_at(slot).name, |block| &block.name);
        error!(Missing, "{what} is not bound; call bind(\"{name}\", ..)")
    }

    #[cold]
    fn unset(&self, parameter: &Parameter, element: usize) -> Error {
        let Parameter { name, ty, len, block, .. } = parameter;
        let place = block.map(|slot| format!(" of {}", self.signature.describe_slot(slot)));
        let place = place.unwrap_or_default();
        match element {
            0 => error!(Missing, "{ty} {name}{place} is not set; call set(\"{name}\", ..)"),
            _ => {
                error!(Missing, "{ty} {name}[{element}]{place} is not set; give all {len} elements")
            }
        }
    }

    /// Logs, once for the kernel, a range that is bound both as an input and as an output. That is
    /// right for work in place, and a race if an invocation reads what another writes.
    fn warn_of_aliasing(&self, output: usize, written: &BufferView) {
        let mut slots = self.values.bindings.iter().zip(&self.signature.slots);
        let input = slots.position(|(binding, slot)| {
            slot.access == Access::Read
                && matches!(binding, Binding::Buffer { view, .. } if view.overlaps(written))
        });
        if let Some(input) = input
            && !self.signature.has_warned_of_aliasing.swap(true, Relaxed)
        {
            let [input, output] = [input, output].map(|slot| self.signature.describe_slot(slot));
            let warning = error!(
                Mismatch,
                "one range is bound both to the readonly {input} and to the written {output}; \
                 that is right only if no invocation reads what another writes"
            );
            log::warn!(target: "gles_compute", "{}", self.signature.blame(written.blame(warning)));
        }
    }
}
