//! Finds races from who touched each word, never from the order in which they happened to run.
//!
//! Two accesses by different invocations race unless both read, both are atomic, or both write the
//! same value. Within a group only the accesses since the last barrier count. Between groups, all do.

use super::marks::{Mark, Word};
use crate::code::{Action, Atomic, Code, MAX_GROUP, Space};
use rustc_hash::FxHashSet;

/// An access: its operation, and its invocation within the group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Toucher(u32);

impl Toucher {
    const NOBODY: Self = Self(u32::MAX);

    pub fn new(op: u32, local: u32) -> Self {
        Self(op * MAX_GROUP + local)
    }

    pub fn op(self) -> u32 {
        self.0 / MAX_GROUP
    }

    pub fn local(self) -> u32 {
        self.0 % MAX_GROUP
    }

    fn some(self) -> Option<Self> {
        (self != Self::NOBODY).then_some(self)
    }

    fn other_than(self, me: Self) -> Option<Self> {
        self.some().filter(|toucher| toucher.local() != me.local())
    }

    fn keep_first(&mut self, me: Self) {
        *self = self.some().unwrap_or(me);
    }
}

/// The first access of each kind to a word. The first is enough, because invocations run one after
/// another: if the first is this one's own, then no other has made that kind of access yet.
#[derive(Clone, Copy)]
pub(crate) struct History {
    read: Toucher,
    write: Toucher,
    atomic: Toucher,
    /// Whether different values were written.
    varied: bool,
}

impl History {
    pub const NONE: Self = Self {
        read: Toucher::NOBODY,
        write: Toucher::NOBODY,
        atomic: Toucher::NOBODY,
        varied: false,
    };

    pub fn has_write(&self) -> bool {
        self.write != Toucher::NOBODY
    }

    /// Reading back what was written adds nothing: a write of another value races with the write.
    pub fn note_read(&mut self, me: Toucher) {
        if !self.has_write() {
            self.read.keep_first(me);
        }
    }

    pub fn note_write(&mut self, me: Toucher, is_same_value: bool) {
        self.varied |= self.has_write() && !is_same_value;
        self.write.keep_first(me);
    }

    pub fn note_atomic(&mut self, me: Toucher) {
        self.atomic.keep_first(me);
    }

    /// An access of this history and one of another group's that race.
    fn race_with(&self, other: &Self, wrote_same_value: bool) -> Option<(Toucher, Toucher)> {
        let both = |mine: Toucher, theirs: Toucher| mine.some().zip(theirs.some());
        let writes_agree = wrote_same_value && !self.varied && !other.varied;
        both(self.read, other.write)
            .or(both(self.write, other.read))
            .or(both(self.atomic, other.write))
            .or(both(self.write, other.atomic))
            .or(both(self.read, other.atomic))
            .or(both(self.atomic, other.read))
            .or(both(self.write, other.write).filter(|_| !writes_agree))
    }
}

/// A word, and who in the group has touched it since the last barrier.
///
/// Each access gives the earlier one that it races with, if there is one.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub word: Word,
    /// How many barriers had been passed when `recent` was last added to.
    phase: u32,
    recent: History,
    last_write: Toucher,
}

impl Cell {
    pub const UNSET: Self = Self::new(Word { bits: 0, mark: Mark::UNSET_SHARED });

    pub const fn new(word: Word) -> Self {
        Self { word, phase: 0, recent: History::NONE, last_write: Toucher::NOBODY }
    }

    fn enter(&mut self, phase: u32) {
        if self.phase != phase {
            *self = Self { phase, ..Self::new(self.word) };
        }
    }

    pub fn read(&mut self, me: Toucher, phase: u32) -> Option<Toucher> {
        self.enter(phase);
        let race = self.last_write.other_than(me).or(self.recent.atomic.other_than(me));
        self.recent.note_read(me);
        race
    }

    pub fn write(&mut self, me: Toucher, phase: u32, value: Word) -> Option<Toucher> {
        self.enter(phase);
        let old = std::mem::replace(&mut self.word, value);
        let is_same = old.bits == value.bits || old.mark.max(value.mark) == Mark::REPORTED;
        self.recent.note_write(me, is_same);
        self.last_write = me;
        let History { read, write, atomic, varied } = self.recent;
        read.other_than(me).or(atomic.other_than(me)).or(write.other_than(me).filter(|_| varied))
    }

    pub fn atomic(&mut self, me: Toucher, phase: u32) -> Option<Toucher> {
        self.enter(phase);
        self.recent.note_atomic(me);
        self.recent.write.other_than(me).or(self.recent.read.other_than(me))
    }
}

const PAGE_WORDS: usize = 256;

/// For each word, a group and its accesses.
type Page = [Option<(u32, History)>; PAGE_WORDS];

/// For each word of the launch's memory, the first group that touched it and how. Only the pages
/// with such a word take any memory.
pub(crate) struct Claims {
    pages: Vec<Option<Box<Page>>>,
}

impl Claims {
    pub fn new(words: usize) -> Self {
        Self { pages: vec![None; words.div_ceil(PAGE_WORDS)] }
    }

    /// Adds what a later group did. Gives its access, the one that it races with, and that one's group.
    pub fn add(
        &mut self,
        address: u32,
        group: u32,
        history: History,
        wrote_same_value: bool,
    ) -> Option<(Toucher, Toucher, u32)> {
        let page = &mut self.pages[address as usize / PAGE_WORDS];
        let page = page.get_or_insert_with(|| Box::new([None; PAGE_WORDS]));
        let claim = &mut page[address as usize % PAGE_WORDS];
        let Some((owner, earlier)) = claim else {
            *claim = Some((group, history));
            return None;
        };
        let (mine, theirs) = history.race_with(earlier, wrote_same_value)?;
        Some((mine, theirs, *owner))
    }
}

/// Turns the plain read that starts a compare-and-swap loop into an atomic one.
///
/// GLSL ES has no atomic load, so `old = x; .. atomicCompSwap(x, old, new)` is how every such loop
/// is written. A stale value only costs a round. The read must be of the variable that is swapped,
/// with no barrier between them.
pub(crate) fn excuse_reads_before_swaps(code: &mut Code) {
    let mut swapped: FxHashSet<(bool, u32, u32)> = FxHashSet::default();
    for op in code.ops.iter_mut().rev() {
        let variable = |space| {
            let access = code.accesses[op.detail as usize];
            (space == Space::Shared, access.resource, access.member)
        };
        match op.action {
            Action::Barrier => swapped.clear(),
            Action::Atomic(space, Atomic::CompareSwap) => _ = swapped.insert(variable(space)),
            Action::Load(space) if swapped.contains(&variable(space)) => {
                op.action = Action::Atomic(space, Atomic::Read);
            }
            _ => {}
        }
    }
}
