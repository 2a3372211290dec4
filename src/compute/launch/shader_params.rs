//! Fills the uniform block `shader_params` word by word, as Arm Compute Library does.

use super::set::check_word_count;
use super::{Arguments, KeyRef};
use crate::compute::command::Binding;
use crate::compute::reflect::BlockKind;
use crate::error::{Result, ensure, error};
use crate::types::{Whole, Word};

const NAME: &str = "shader_params";

impl Arguments<'_> {
    fn shader_params(&self) -> Option<usize> {
        let mut blocks = self.signature.interface.blocks.iter();
        blocks.position(|block| block.kind == BlockKind::Uniform && block.name == NAME)
    }

    pub(crate) fn set_argument(&mut self, index: Whole, value: Word) -> Result<()> {
        let Some(slot) = self.shader_params() else {
            return self.signature.set_nothing(KeyRef::Name(NAME));
        };
        self.open_block(slot);
        let Ok(index) = usize::try_from(index) else {
            self.unset_block(slot);
            return Err(error!(OutOfRange, "{NAME} has no word {index}"));
        };
        if self.progress.argument_count == 0 {
            self.progress.argument_count = self.start_arguments(slot);
        }
        let range = self.signature.parameters.blocks[slot].clone();
        // A word past the end is not kept. It only counts, and the run reports both sizes.
        if let Some(word) = self.values.block_words[range].get_mut(index) {
            *word = value.0;
        }
        if index >= self.progress.argument_count {
            self.progress.argument_count = index.saturating_add(1);
            self.progress.is_checked = false;
        }
        Ok(())
    }

    /// Zeroes the words of the block that `set` has not given, and returns the number of words up
    /// to the last one that it has given.
    fn start_arguments(&mut self, slot: usize) -> usize {
        let (start, mut count) = (self.signature.parameters.blocks[slot].start, 0);
        for member in self.signature.parameters.of_block(slot) {
            for (element, bit) in member.bits().enumerate() {
                for word in (0..member.ty.components()).map(|at| member.word(element, at)) {
                    match self.is_unset(bit) {
                        true => self.values.block_words[word] = 0,
                        false => count = count.max(word + 1 - start),
                    }
                }
            }
            self.mark_set(member.bits());
        }
        count
    }

    pub(crate) fn clear_arguments(&mut self) {
        self.shader_params().into_iter().for_each(|slot| self.unset_block(slot));
    }

    /// Notes that the block at `slot` has been filled or emptied some other way.
    pub(super) fn forget_argument_count(&mut self, slot: usize) {
        if self.progress.argument_count > 0 && self.shader_params() == Some(slot) {
            self.progress.argument_count = 0;
        }
    }

    pub(super) fn check_argument_count(&self) -> Result<()> {
        match (self.progress.argument_count > 0).then(|| self.shader_params()).flatten() {
            Some(slot) if matches!(self.values.bindings[slot], Binding::None) => check_word_count(
                self.progress.argument_count,
                &self.signature.interface.blocks[slot],
            )
            .map_err(|error| self.signature.about_slot(slot, error)),
            _ => Ok(()),
        }
    }

    pub(crate) fn move_shader_params(&mut self, binding: Whole) -> Result<()> {
        let Some(slot) = self.shader_params() else {
            return self.signature.set_nothing(KeyRef::Name(NAME));
        };
        let limit = self.signature.limits.max_uniform_bindings;
        ensure!(
            (0..limit.into()).contains(&binding),
            Limit,
            "{NAME} cannot move to binding {binding}: this device has {limit} uniform block bindings"
        );
        let binding = binding as u32;
        let blocks = self.signature.interface.blocks.iter();
        let mut others =
            blocks.filter(|block| block.kind == BlockKind::Uniform && block.name != NAME);
        if let Some(other) = others.find(|block| block.binding == binding) {
            let other = &other.name;
            return Err(error!(
                BindingClash,
                "{NAME} cannot move to binding {binding}, where {other} is"
            ));
        }
        self.values.moved_block = Some((slot, binding));
        self.progress.is_checked = false;
        Ok(())
    }
}
