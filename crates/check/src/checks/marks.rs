//! Follows values that are unset or undefined, as Valgrind's Memcheck does.
//!
//! Such a value is only marked, and whatever is computed from it takes the mark. It is a fault when
//! it reaches a buffer, an image, a branch or an index.

use super::fault::{Detail, Fault, Faults, Who};
use crate::code::Register;
use crate::machine::math::Function;
use rustc_hash::{FxHashMap, FxHashSet};

/// What is wrong with a value. A result takes the greatest of its operands' marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark(u32);

impl Mark {
    pub const NONE: Self = Self(0);
    /// Nothing is wrong, but `mediump` has rounded it, so it is a whole number only by chance.
    pub const ROUNDED: Self = Self(1);
    /// From here on, a mark is an index into `Origins`.
    const FIRST_ORIGIN: u32 = 2;
    /// From here on, a mark is the register of a variable that has not been set.
    const FIRST_UNSET: u32 = 1 << 30;
    /// Shared memory that has not been set. Only a cell has this mark: a read gives an origin.
    pub const UNSET_SHARED: Self = Self(u32::MAX - 1);
    /// It came from a fault that is already reported, so nothing that follows from it is.
    pub const REPORTED: Self = Self(u32::MAX);
}

/// A scalar and its mark.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub bits: u32,
    pub mark: Mark,
}

impl Word {
    pub const REPORTED: Self = Self { bits: 0, mark: Mark::REPORTED };

    pub const fn new(bits: u32) -> Self {
        Self { bits, mark: Mark::NONE }
    }

    pub fn unset(register: Register) -> Self {
        Self { bits: 0, mark: Mark(Mark::FIRST_UNSET + register) }
    }

    pub fn is_defined(self) -> bool {
        self.mark <= Mark::ROUNDED
    }

    /// The word once it is in a buffer or an image, where any fault in it has been reported.
    pub fn as_stored(self) -> Self {
        Self { mark: if self.is_defined() { self.mark } else { Mark::REPORTED }, ..self }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Cause {
    /// A read of this word of shared memory.
    UnsetShared(u32),
    /// A function of these operands.
    Math([u32; 3]),
    /// Only these bits of the word are undefined, for the reason that `whole` gives.
    Partial { bits: u32, whole: Mark },
}

/// Past this many origins in one group, each operation's values share one origin.
const MAX_ORIGINS: usize = 1 << 18;

/// Where a group's undefined values came from.
#[derive(Default)]
pub(crate) struct Origins {
    list: Vec<(u32, Who, Cause)>,
    shared_by_op: FxHashMap<u32, Mark>,
    /// Uses of unset shared memory, by word and operation. They wait for the end of the group,
    /// since a read that races with the write is a race, and the write may not have run yet.
    held: Vec<Fault>,
    held_positions: FxHashMap<(u32, u32), usize>,
    raced: FxHashSet<u32>,
}

impl Origins {
    #[cold]
    pub fn add(&mut self, op: u32, who: Who, cause: Cause) -> Mark {
        let is_full = self.list.len() >= MAX_ORIGINS;
        let mut push = || {
            self.list.push((op, who, cause));
            Mark(Mark::FIRST_ORIGIN + self.list.len() as u32 - 1)
        };
        if is_full { *self.shared_by_op.entry(op).or_insert_with(push) } else { push() }
    }

    /// The bits of a word that are undefined, and the mark that says why.
    fn undefined_bits(&self, word: Word) -> (u32, Mark) {
        let Some(index) = word.mark.0.checked_sub(Mark::FIRST_ORIGIN) else {
            return (0, word.mark);
        };
        match self.list.get(index as usize) {
            Some(&(_, _, Cause::Partial { bits, whole })) => (bits, whole),
            _ => (u32::MAX, word.mark),
        }
    }

    /// The mark for the result of a function that has an undefined operand. Masks and shifts are
    /// followed bit by bit, so a word can be built up one field at a time.
    pub fn inherit(&mut self, op: u32, who: Who, function: Function, inputs: [Word; 3]) -> Mark {
        use Function::*;
        let parts = inputs.map(|input| self.undefined_bits(input));
        let ([a, b, c], [in_a, in_b, in_c]) = (inputs.map(|it| it.bits), parts.map(|it| it.0));
        let either_is = |bits: u32| in_a == 0 && a == bits || in_b == 0 && b == bits;
        let bits = match function {
            And => (in_a | in_b) & (a | in_a) & (b | in_b),
            Or => (in_a | in_b) & (!a | in_a) & (!b | in_b),
            Multiply if either_is(0) => 0,
            Either if either_is(1) => 0,
            Blend if in_c == 0 => in_a & !c | in_b & c,
            ShiftLeft | ShiftRightInt | ShiftRightUint | ExtractInt | ExtractUint | ToField
                if in_b | in_c == 0 =>
            {
                function.evaluate(in_a, b, c).0
            }
            _ => u32::MAX,
        };
        let whole = parts[0].1.max(parts[1].1).max(parts[2].1);
        match bits {
            0 => Mark::NONE,
            u32::MAX => whole,
            _ if whole == Mark::REPORTED || self.list.len() >= MAX_ORIGINS => whole,
            _ => self.add(op, who, Cause::Partial { bits, whole }),
        }
    }

    pub fn note_race(&mut self, shared_address: u32) {
        self.raced.insert(shared_address);
    }

    /// Reports that `who` used a value with this mark, which is not that of a defined one.
    #[cold]
    pub fn report_use(&mut self, mark: Mark, op: u32, who: Who, faults: &mut Faults) {
        if mark >= Mark::UNSET_SHARED {
            return;
        }
        if let Some(register) = mark.0.checked_sub(Mark::FIRST_UNSET) {
            return faults.add(Fault::new(op, who, Detail::UnsetLocal { register }));
        }
        match self.list[(mark.0 - Mark::FIRST_ORIGIN) as usize] {
            (_, _, Cause::Partial { whole, .. }) => self.report_use(whole, op, who, faults),
            (origin, by, Cause::Math(operands)) => {
                faults.add(Fault::new(origin, by, Detail::Math { operands, used_at: op }));
            }
            (origin, by, Cause::UnsetShared(address)) => {
                let position = self.held_positions.entry((address, op)).or_insert_with(|| {
                    let detail = Detail::UnsetShared { address, read: (origin, by) };
                    self.held.push(Fault { op, who, detail, count: 0 });
                    self.held.len() - 1
                });
                self.held[*position].count += 1;
            }
        }
    }

    /// Reports the uses that were held, and forgets the group.
    pub fn finish(&mut self, faults: &mut Faults) {
        for fault in self.held.drain(..) {
            if !matches!(fault.detail, Detail::UnsetShared { address, .. } if self.raced.contains(&address))
            {
                faults.add(fault);
            }
        }
        self.list.clear();
        self.shared_by_op.clear();
        self.held_positions.clear();
        self.raced.clear();
    }
}
