//! Runs a launch of lowered code.
//!
//! Nothing orders two groups, so each runs alone against memory as it was, and keeps its writes
//! to itself. Groups run in waves of a fixed size, on any number of threads. After each wave their
//! writes are merged in order, which is also when races between groups are found. The number of
//! threads therefore changes neither the findings nor the results.

mod cube;
pub(crate) mod format;
mod group;
mod invocation;
pub(crate) mod math;
mod memory;
mod sampling;
mod texture;

pub(crate) use group::Printed;
pub(crate) use texture::{MipLevel, View};

use crate::checks::fault::{Fault, Faults};
use crate::checks::marks::Word;
use crate::checks::race::Claims;
use crate::checks::{hang, precision};
use crate::code::{Action, Code, Space};
use group::{Finished, Worker};
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A wave has this many invocations, so that starting its threads costs little beside it.
const WAVE_INVOCATIONS: u32 = 32 << 10;
/// It also has at least this many groups, so that every core has work.
const WAVE_GROUPS: u32 = 64;
/// The most lines that `GLC_PRINT` gives in one launch. The rest are counted.
pub(crate) const MAX_PRINTED: usize = 1000;

/// The part of a launch's memory that a block or a texture is bound to.
#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub words: Range<u32>,
    /// Whether the kernel can write any of it, through this binding or another.
    pub can_change: bool,
    pub view: Option<View>,
}

/// All that is fixed while a launch runs.
#[derive(Debug)]
pub(crate) struct Job<'a> {
    pub code: &'a Code,
    /// One for each resource. Reading one that is not bound gives a value that is never reported.
    pub bindings: Vec<Option<Binding>>,
    /// An invocation's registers at its start, with constants and uniforms in place.
    pub registers: Vec<Word>,
    /// Their product fits a `u32`.
    pub groups: [u32; 3],
    pub step_budget: u64,
    pub threads: usize,
}

/// What one group reads.
#[derive(Clone, Copy)]
struct Context<'a> {
    job: &'a Job<'a>,
    /// Buffers and images, as the earlier waves left them.
    memory: &'a [u32],
    /// While a group is tried as if the others had stalled: memory as it was at the launch.
    stalled: Option<&'a [u32]>,
    mode: Mode,
}

impl Context<'_> {
    /// Whether an access goes ahead with this as its subscript or coordinate.
    fn follows(self, word: Word) -> bool {
        word.is_defined() || self.mode.follows_undefined
    }
}

/// What varies between the runs of one launch.
#[derive(Clone, Copy)]
pub(crate) struct Mode {
    /// Whether `mediump` is 16 bits.
    pub narrows: bool,
    /// Whether an undefined subscript is used as it stands. If not, its access is dropped, so that
    /// one mistake gives one finding.
    pub follows_undefined: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub memory: Vec<u32>,
    pub faults: Vec<Fault>,
    pub printed: Vec<Printed>,
    pub print_count: u64,
    /// Whether it was stopped by the step budget.
    pub hung: bool,
}

/// The position of element `index` in a grid, with x varying fastest.
pub(crate) fn position(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [index % width, index / width % height, index / width / height]
}

impl Job<'_> {
    /// Runs the launch on a copy of `initial`.
    pub fn run(&self, initial: &[u32], mode: Mode) -> Outcome {
        let count: u32 = self.groups.iter().product();
        // An atomic's result must reflect the groups before it, so those cannot run beside it.
        let is_serial = self.code.has(|op| {
            matches!(op.action, Action::Atomic(Space::Global, _)) && op.depends_on_order()
        });
        let wave_size = match is_serial {
            true => 1,
            false => WAVE_GROUPS.max(WAVE_INVOCATIONS / self.code.group_size()),
        };
        let threads = self.threads.min(wave_size.min(count) as usize);
        let mut workers: Vec<_> = (0..threads).map(|_| Worker::new(self)).collect();
        let mut outcome = Outcome { memory: initial.to_vec(), ..Outcome::default() };
        let (mut faults, mut claims) = (Faults::default(), Claims::new(initial.len()));
        let mut fractional = FxHashSet::default();

        'launch: for first in (0..count).step_by(wave_size as usize) {
            let context = Context { job: self, memory: &outcome.memory, stalled: None, mode };
            if is_serial && hang::is_worth_stalling_for(self.code, first, count) {
                let alone =
                    workers[0].run_group(Context { stalled: Some(initial), ..context }, first);
                if let Some(fault) = alone.faults.into_iter().find(hang::is_waiting) {
                    faults.add(fault);
                    outcome.hung = true;
                    break;
                }
            }
            let wave = first..count.min(first.saturating_add(wave_size));
            for group in run_wave(&mut workers, context, wave) {
                group.faults.into_iter().for_each(|fault| faults.add(fault));
                fractional.extend(group.fractional);
                let room = MAX_PRINTED - outcome.printed.len();
                outcome.printed.extend(group.printed.into_iter().take(room));
                outcome.print_count += group.print_count;
                if group.hung {
                    outcome.hung = true;
                    break 'launch;
                }
                for effect in &group.effects {
                    effect.commit(group.index, &mut outcome.memory, &mut claims, &mut faults);
                }
            }
        }
        outcome.faults = faults.take();
        precision::drop_ordinary_rounding(&mut outcome.faults, fractional);
        outcome
    }
}

/// Runs some groups, and gives them in order. Those after one that hangs may be missing.
fn run_wave(workers: &mut [Worker], context: Context, groups: Range<u32>) -> Vec<Finished> {
    let (next, end) = (AtomicU32::new(groups.start), AtomicU32::new(groups.end));
    let work = |worker: &mut Worker| {
        let claim = |index: u32| (index < end.load(Relaxed)).then(|| index + 1);
        let mut finished = Vec::new();
        while let Ok(index) = next.fetch_update(Relaxed, Relaxed, claim) {
            let group = worker.run_group(context, index);
            if group.hung {
                end.fetch_min(index, Relaxed);
            }
            finished.push(group);
        }
        finished
    };
    let mut finished = match workers {
        [only] => work(only),
        _ => std::thread::scope(|scope| {
            let threads: Vec<_> = workers.iter_mut().map(|w| scope.spawn(|| work(w))).collect();
            let join = |thread: std::thread::ScopedJoinHandle<_>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            threads.into_iter().flat_map(join).collect()
        }),
    };
    finished.sort_unstable_by_key(|group| group.index);
    finished
}
