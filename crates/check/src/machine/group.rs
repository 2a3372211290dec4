//! Runs one group: each invocation in turn, from one barrier to the next.

use super::invocation::Invocation;
use super::memory::{Effect, Overlay};
use super::{Context, Job, position};
use crate::checks::fault::{Detail, Fault, Faults, Who};
use crate::checks::marks::{Origins, Word};
use crate::checks::race::Cell;
use crate::checks::{barrier, hang};

/// The values of one `GLC_PRINT`.
#[derive(Debug)]
pub(crate) struct Printed {
    pub op: u32,
    pub who: Who,
    pub values: Vec<Word>,
}

/// What a group did.
pub(super) struct Finished {
    pub index: u32,
    pub effects: Vec<Effect>,
    pub faults: Vec<Fault>,
    /// The `mediump` operations that met a value with a fraction.
    pub fractional: Vec<u32>,
    pub printed: Vec<Printed>,
    pub print_count: u64,
    pub hung: bool,
}

/// One thread's storage, which it uses again for each group.
pub(super) struct Worker {
    /// See `Code::register_sets`.
    registers: Vec<Word>,
    invocations: Vec<Invocation>,
    group: Group,
}

/// The state that a group's invocations share.
#[derive(Default)]
pub(super) struct Group {
    /// The invocation that is running.
    pub who: Who,
    /// How many barriers the group has passed.
    pub phase: u32,
    /// The steps of all its invocations since the last barrier.
    pub phase_steps: u64,
    pub shared: Vec<Cell>,
    pub overlay: Overlay,
    pub origins: Origins,
    pub faults: Faults,
    /// For each operation, whether it has narrowed a value with a fraction.
    pub is_fractional: Vec<bool>,
    pub fractional: Vec<u32>,
    pub printed: Vec<Printed>,
    pub print_count: u64,
}

impl Worker {
    pub fn new(job: &Job) -> Self {
        let code = job.code;
        Self {
            registers: job.registers.repeat(code.register_sets()),
            invocations: vec![Invocation::default(); code.group_size() as usize],
            group: Group {
                shared: vec![Cell::UNSET; code.shared_words as usize],
                is_fractional: vec![false; code.ops.len()],
                ..Group::default()
            },
        }
    }

    pub fn run_group(&mut self, context: Context, index: u32) -> Finished {
        self.invocations.fill(Invocation::default());
        self.group.shared.fill(Cell::UNSET);
        self.group.who.group = index;
        self.group.phase = 0;
        let hung = self.run_phases(context).is_err();

        let group = &mut self.group;
        group.origins.finish(&mut group.faults);
        group.fractional.iter().for_each(|op| group.is_fractional[*op as usize] = false);
        Finished {
            index,
            effects: group.overlay.take_effects(),
            faults: group.faults.take(),
            fractional: std::mem::take(&mut group.fractional),
            printed: std::mem::take(&mut group.printed),
            print_count: std::mem::take(&mut group.print_count),
            hung,
        }
    }

    fn run_phases(&mut self, context: Context) -> Result<(), Hung> {
        let Self { registers, invocations, group } = self;
        let (job, code) = (context.job, context.job.code);
        let set_size = job.registers.len();
        let stride = if registers.len() > set_size { set_size } else { 0 };
        let group_id = position(group.who.group, job.groups);
        loop {
            group.phase_steps = 0;
            for (local, invocation) in invocations.iter_mut().enumerate() {
                let registers = &mut registers[local * stride..][..set_size];
                group.who.local = local as u32;
                if !invocation.has_started {
                    set_built_ins(job, group_id, local as u32, registers);
                }
                if !invocation.has_ended {
                    invocation.resume(context, group, registers)?;
                }
            }
            if invocations.iter().all(|invocation| invocation.has_ended) {
                return Ok(());
            }
            let stops = invocations.iter().enumerate().map(|(local, invocation)| barrier::Stop {
                op: invocation.op,
                registers: &registers[local * stride..][..set_size],
            });
            // After a divergent barrier the group goes on, so that the rest is still checked.
            barrier::check(code, group.who.group, stops, &mut group.faults);
            group.phase = group.phase.wrapping_add(1);
            let cost = hang::barrier_cost(group.phase_steps, invocations.len());
            invocations.iter_mut().for_each(|invocation| invocation.spent += cost);
        }
    }
}

/// An invocation has used up its step budget.
pub(super) struct Hung;

fn set_built_ins(job: &Job, group: [u32; 3], index: u32, registers: &mut [Word]) {
    let (built_ins, size) = (&job.code.built_ins, job.code.local_size);
    let local = position(index, size);
    for axis in 0..3 {
        let global = group[axis].wrapping_mul(size[axis]).wrapping_add(local[axis]);
        registers[built_ins.group_count as usize + axis] = Word::new(job.groups[axis]);
        registers[built_ins.group as usize + axis] = Word::new(group[axis]);
        registers[built_ins.global as usize + axis] = Word::new(global);
        registers[built_ins.local as usize + axis] = Word::new(local[axis]);
    }
    registers[built_ins.local_index as usize] = Word::new(index);
}

impl Group {
    /// Records a fault of the running invocation.
    #[cold]
    pub fn report(&mut self, op: u32, detail: Detail) {
        self.faults.add(Fault::new(op, self.who, detail));
    }

    /// Notes that a value decides something that can be seen, which is a fault if it is undefined.
    pub fn observe(&mut self, op: u32, word: Word) {
        if !word.is_defined() {
            self.origins.report_use(word.mark, op, self.who, &mut self.faults);
        }
    }
}
