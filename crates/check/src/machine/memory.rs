//! A group's loads, stores and atomics, on shared memory and on its own view of buffers and images.

use super::Context;
use super::group::Group;
use crate::checks::fault::{Detail, Fault, Faults, Who};
use crate::checks::marks::{Cause, Mark, Word};
use crate::checks::race::{Cell, Claims, History, Toucher};
use crate::code::{Atomic, Op, Space};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) enum Address {
    Shared(u32),
    /// A word of a buffer or an image that the kernel can write.
    Changing(u32),
    /// A word of one that it cannot, where there can be no race.
    Constant(u32),
}

/// What one group did to one word of a buffer or an image.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    address: u32,
    before: u32,
    after: u32,
    history: History,
    /// The one kind of atomic that changed it. After two kinds this is `Xor`: each bit stands alone.
    atomic: Option<Atomic>,
}

/// The words of buffers and images that a group has touched, in the order that it first did.
#[derive(Default)]
pub(super) struct Overlay {
    slots: FxHashMap<u32, u32>,
    words: Vec<(Cell, Effect)>,
}

impl Overlay {
    fn word(&mut self, context: Context, op: u32, address: u32) -> &mut (Cell, Effect) {
        let slot = self.slots.entry(address).or_insert_with(|| {
            // Other groups may stall after they have drawn a ticket, but whatever a loop waits for
            // is then not there.
            let in_loop = || context.job.code.places[op as usize].in_loop.is_some();
            let before =
                context.stalled.filter(|_| in_loop()).unwrap_or(context.memory)[address as usize];
            let effect =
                Effect { address, before, after: before, history: History::NONE, atomic: None };
            self.words.push((Cell::new(Word::new(before)), effect));
            self.words.len() as u32 - 1
        });
        &mut self.words[*slot as usize]
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.slots.clear();
        self.words
            .drain(..)
            .map(|(cell, effect)| Effect { after: cell.word.bits, ..effect })
            .collect()
    }
}

impl Effect {
    /// Checks this against the groups before, and applies it to the launch's memory.
    pub fn commit(&self, group: u32, memory: &mut [u32], claims: &mut Claims, faults: &mut Faults) {
        let (address, before, after) = (self.address, self.before, self.after);
        let word = &mut memory[address as usize];
        if let Some((mine, other, their_group)) =
            claims.add(address, group, self.history, *word == after)
        {
            let who = Who { group, local: mine.local() };
            let other = (other.op(), Who { group: their_group, local: other.local() });
            faults.add(Fault::new(
                mine.op(),
                who,
                Detail::Race { space: Space::Global, address, other },
            ));
        }
        // Other groups of this wave may have changed the word since this one read it.
        *word = match self.atomic {
            _ if self.history.has_write() || *word == before => after,
            None => *word,
            Some(Atomic::Add) => word.wrapping_add(after.wrapping_sub(before)),
            Some(Atomic::Xor) => *word ^ before ^ after,
            Some(atomic) => combine(atomic, *word, after, before),
        };
    }
}

fn combine(atomic: Atomic, old: u32, value: u32, expected: u32) -> u32 {
    match atomic {
        Atomic::Read => old,
        Atomic::Add => old.wrapping_add(value),
        Atomic::MinInt => old.cast_signed().min(value.cast_signed()).cast_unsigned(),
        Atomic::MaxInt => old.cast_signed().max(value.cast_signed()).cast_unsigned(),
        Atomic::MinUint => old.min(value),
        Atomic::MaxUint => old.max(value),
        Atomic::And => old & value,
        Atomic::Or => old | value,
        Atomic::Xor => old ^ value,
        Atomic::Exchange => value,
        Atomic::CompareSwap if old == expected => value,
        Atomic::CompareSwap => old,
    }
}

impl Group {
    /// The word that an operation accesses, or `None` if that is out of bounds or not bound.
    pub fn address(
        &mut self,
        context: Context,
        at: u32,
        op: &Op,
        space: Space,
        offset: Word,
    ) -> Option<Address> {
        offset.is_defined().then_some(())?;
        let access = context.job.code.accesses[op.detail as usize];
        let offset = access.offset.saturating_add(offset.bits);
        if space == Space::Shared {
            return Some(Address::Shared(offset));
        }
        let binding = context.job.bindings[access.resource as usize].as_ref()?;
        if offset >= binding.words.end - binding.words.start {
            self.report(at, Detail::PastBinding { offset });
            return None;
        }
        Some(binding.address(offset))
    }

    pub fn load(&mut self, context: Context, op: u32, address: Address) -> Word {
        let (me, phase) = (Toucher::new(op, self.who.local), self.phase);
        let cell = match address {
            Address::Constant(index) => return Word::new(context.memory[index as usize]),
            Address::Shared(index) => &mut self.shared[index as usize],
            Address::Changing(index) => {
                let (cell, effect) = self.overlay.word(context, op, index);
                effect.history.note_read(me);
                cell
            }
        };
        let word = cell.word;
        match cell.read(me, phase) {
            Some(other) => self.race(op, address, other),
            None => self.traced(op, address, word),
        }
    }

    pub fn store(&mut self, context: Context, op: u32, address: Address, mut value: Word) {
        let (me, phase) = (Toucher::new(op, self.who.local), self.phase);
        let cell = match address {
            Address::Shared(index) => &mut self.shared[index as usize],
            Address::Changing(index) | Address::Constant(index) => {
                self.observe(op, value);
                value = value.as_stored();
                let (cell, effect) = self.overlay.word(context, op, index);
                effect.history.note_write(me, cell.word.bits == value.bits);
                cell
            }
        };
        if let Some(other) = cell.write(me, phase, value) {
            self.race(op, address, other);
        }
    }

    pub fn atomic(
        &mut self,
        context: Context,
        op: u32,
        address: Address,
        atomic: Atomic,
        [mut value, mut expected]: [Word; 2],
    ) -> Word {
        let (me, phase) = (Toucher::new(op, self.who.local), self.phase);
        let cell = match address {
            Address::Shared(index) => {
                let word = self.traced(op, address, self.shared[index as usize].word);
                self.shared[index as usize].word = word;
                &mut self.shared[index as usize]
            }
            Address::Changing(index) | Address::Constant(index) => {
                self.observe(op, value);
                self.observe(op, expected);
                (value, expected) = (value.as_stored(), expected.as_stored());
                let (cell, effect) = self.overlay.word(context, op, index);
                effect.history.note_atomic(me);
                if atomic != Atomic::Read {
                    let is_only_kind = effect.atomic.is_none_or(|earlier| earlier == atomic);
                    effect.atomic = Some(if is_only_kind { atomic } else { Atomic::Xor });
                }
                cell
            }
        };
        let old = cell.word;
        let kept = if atomic == Atomic::Exchange { Mark::NONE } else { old.mark };
        let bits = combine(atomic, old.bits, value.bits, expected.bits);
        cell.word = Word { bits, mark: kept.max(value.mark).max(expected.mark) };
        match cell.atomic(me, phase) {
            Some(other) => Word { bits: old.bits, ..self.race(op, address, other) },
            None => old,
        }
    }

    /// Gives a word of shared memory that nothing has set a mark that leads back to this read.
    fn traced(&mut self, op: u32, address: Address, word: Word) -> Word {
        match address {
            Address::Shared(index) if word.mark == Mark::UNSET_SHARED => {
                Word { mark: self.origins.add(op, self.who, Cause::UnsetShared(index)), ..word }
            }
            _ => word,
        }
    }

    /// Reports a race within the group, and gives what a racing read gets.
    #[cold]
    fn race(&mut self, op: u32, address: Address, other: Toucher) -> Word {
        let other = (other.op(), Who { local: other.local(), ..self.who });
        let (space, address, bits) = match address {
            Address::Shared(index) => {
                self.origins.note_race(index);
                (Space::Shared, index, self.shared[index as usize].word.bits)
            }
            Address::Changing(index) | Address::Constant(index) => {
                let slot = self.overlay.slots[&index];
                (Space::Global, index, self.overlay.words[slot as usize].0.word.bits)
            }
        };
        self.report(op, Detail::Race { space, address, other });
        Word { bits, ..Word::REPORTED }
    }
}

impl super::Binding {
    pub(super) fn address(&self, offset: u32) -> Address {
        let index = self.words.start + offset;
        if self.can_change { Address::Changing(index) } else { Address::Constant(index) }
    }
}
