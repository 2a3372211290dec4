//! Gives parameters and whole uniform blocks their values.

use super::encode::{as_given, describe, encode, word_at};
use super::select::{Pick, field};
use super::{Arguments, KeyRef, fit};
use crate::compute::command::Binding;
use crate::compute::kernel::Parameter;
use crate::compute::reflect::{Block, BlockKind};
use crate::error::{Result, ensure, error};
use crate::types::layout::Layout;
use crate::types::parameter::Value;
use crate::types::{Scalar, ValueType};

impl Arguments<'_> {
    pub(crate) fn set(&mut self, key: KeyRef<'_>, value: Value<'_>) -> Result<()> {
        match (self.signature.exactly(key), key) {
            (Some((parameter, pick)), _) => {
                let set = self.set_one(parameter, pick, value);
                set.inspect_err(|_| self.unset_picks(&[(parameter, pick)]))
            }
            (None, KeyRef::Name(name)) => self.set_several(name, value),
            (None, KeyRef::Index(_)) => self.signature.set_nothing(key),
        }
    }

    /// Sets a whole block, a struct's fields or an array's elements.
    fn set_several(&mut self, name: &str, value: Value<'_>) -> Result<()> {
        let is_uniform_block = |slot: &usize| {
            self.signature
                .interface
                .blocks
                .get(*slot)
                .is_some_and(|one| one.kind == BlockKind::Uniform)
        };
        if let Some(block) = self.signature.slot_named(name).filter(is_uniform_block) {
            return self.set_block(block, value).map_err(|error| {
                self.unset_block(block);
                self.signature.about_slot(block, error)
            });
        }
        let picks = self.signature.picks(name)?;
        match (picks.first(), value) {
            (None, _) => {
                self.signature.set_nothing(KeyRef::Name(name))?;
                self.signature.check_inactive_array(name, value)?;
                if self.signature.keeps_inactive_values {
                    self.values.inactive.retain(|earlier| earlier.name != name);
                    self.values.inactive.extend(as_given(name, value));
                }
                return Ok(());
            }
            (Some((_, Pick::Field(path))), Value::Data(layout, bytes)) if path.starts_with('[') => {
                let (len, given) =
                    (self.signature.listed_len(name), bytes.len() / layout.size().max(1));
                if given > len {
                    self.unset_picks(&picks);
                    return Err(error!(
                        OutOfRange,
                        "parameter {name}: it has {len} elements, and the value needs {given}"
                    ));
                }
            }
            _ => {}
        }
        self.set_picks(&picks, value)
    }

    #[cold]
    fn unset_picks(&mut self, picks: &[(&Parameter, Pick<'_>)]) {
        self.progress.is_checked = false;
        picks.iter().for_each(|(parameter, _)| self.mark_unset(parameter.bits()));
    }

    /// Sets all that was picked, or on a mistake unsets it, so that no run uses the old values.
    fn set_picks(&mut self, picks: &[(&Parameter, Pick<'_>)], value: Value<'_>) -> Result<()> {
        let outcome =
            picks.iter().try_for_each(|&(parameter, pick)| self.set_one(parameter, pick, value));
        outcome.inspect_err(|_| self.unset_picks(picks))
    }

    #[inline(always)]
    fn set_one(&mut self, parameter: &Parameter, pick: Pick<'_>, value: Value<'_>) -> Result<()> {
        let words = match parameter.block {
            Some(block) => {
                self.open_block(block);
                &mut self.values.block_words
            }
            None => &mut self.values.words,
        };
        let elements = encode(self.signature, parameter, pick, value, words)
            .map_err(|error| error.about(format_args!("parameter {}", parameter.name)))?;
        self.mark_set(parameter.first_bit + elements.start..parameter.first_bit + elements.end);
        Ok(())
    }

    /// Makes a uniform block take its members from `set`, and no longer from a buffer.
    pub(super) fn open_block(&mut self, block: usize) {
        if self.values.block_words.is_empty() {
            self.values.block_words.resize(self.signature.parameters.block_words(), 0);
        }
        if !matches!(self.values.bindings[block], Binding::None) {
            self.values.bindings[block] = Binding::None;
            self.unset_block(block);
        }
    }

    pub(super) fn unset_block(&mut self, block: usize) {
        self.progress.is_checked = false;
        self.forget_argument_count(block);
        self.signature.parameters.of_block(block).for_each(|one| self.mark_unset(one.bits()));
    }

    fn set_block(&mut self, slot: usize, value: Value<'_>) -> Result<()> {
        self.open_block(slot);
        self.forget_argument_count(slot);
        let (block, members) =
            (&self.signature.interface.blocks[slot], self.signature.parameters.of_block(slot));
        let Value::Data(layout, bytes) = value else {
            return Err(error!(
                Mismatch,
                "it takes a struct or words, and the value is {}",
                describe(value)
            ));
        };
        // By name, a struct fits whatever std140 does with its fields.
        if matches!(layout, Layout::Struct { .. })
            && members.clone().all(|one| field(value, &one.field_path).is_some())
        {
            let mut picks = members.map(|one| [(one, Pick::Field(&one.field_path))]);
            return picks.try_for_each(|pick| self.set_picks(&pick, value));
        }
        match layout.innermost().0 {
            Layout::Word
            | Layout::Value(ValueType { scalar: Scalar::Uint, columns: 1, rows: 1 }) => {
                check_word_count(bytes.len() / 4, block)?;
            }
            _ => {
                fit::check(block, layout)?;
                let sizes = block.members_end()..=block.size.next_multiple_of(16);
                ensure!(
                    sizes.contains(&bytes.len()),
                    Mismatch,
                    "it has {} bytes, and the value, {}, has {}",
                    block.size,
                    describe(value),
                    bytes.len()
                );
            }
        }
        let words = &mut self.values.block_words[self.signature.parameters.blocks[slot].clone()];
        (0..bytes.len() / 4).for_each(|index| words[index] = word_at(bytes, index));
        members.for_each(|one| self.mark_set(one.bits()));
        Ok(())
    }
}

/// Some drivers round a block's size up to 16 bytes and some do not, so both sizes pass on all.
pub(super) fn check_word_count(words: usize, block: &Block) -> Result<()> {
    let (bytes, size) = (words.saturating_mul(4), block.size);
    ensure!(
        [block.members_end(), size, size.next_multiple_of(16)].contains(&bytes),
        Mismatch,
        "it has {size} bytes, and {words} words make {bytes}"
    );
    Ok(())
}
