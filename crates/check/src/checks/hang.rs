//! Finds loops that do not end, and loops that wait for another group.
//!
//! Each invocation has a budget of steps. A step is one operation on one scalar.

use super::fault::{Detail, Fault};
use super::marks::Word;
use crate::code::{Action, Code, DISCARD, Loop, Op, Space};
use crate::machine::Job;

/// Allows 100,000 rounds of any body that has no barrier, and takes under a second to use up.
pub(crate) const DEFAULT_STEP_BUDGET: u64 = 100_000_000;
/// The most that one round costs, apart from the loops within it.
pub(crate) const MAX_ROUND_STEPS: u64 = 1000;
/// Declaring a variable costs a step for each this many of its words.
pub(crate) const WORDS_UNSET_IN_A_STEP: u64 = 16;

/// What a barrier costs each invocation, given the steps that the whole group took to reach it.
///
/// The whole group has to go round a loop with a barrier in it, so without this a wide group would
/// take minutes to use up the budget. The upper limit keeps one long phase from doing so.
pub(crate) fn barrier_cost(group_steps: u64, group_size: usize) -> u64 {
    // Switching to an invocation takes about as long as ten steps.
    (group_steps / 10 + group_size as u64).clamp(100, 100_000)
}

fn body<'a>(code: &'a Code, of: &Loop) -> &'a [Op] {
    &code.ops[of.ops.start as usize..of.ops.end as usize]
}

/// Picks the loop that used up the budget, of those around `op`. That is the innermost one that
/// has been running for half of the budget, since those within it do end.
pub(crate) fn blame(job: &Job, op: u32, registers: &[Word]) -> (u32, Detail) {
    let code = job.code;
    let began_early = |around: &&Loop| registers[around.entered_late as usize].bits == 0;
    let Some(blamed) = code.loops_around(op).find(began_early).or(code.loops_around(op).next())
    else {
        return (op, Detail::Hang { rounds: 0, waits_on: None });
    };
    // A loop that waits reads what another group could write, and does not store there itself.
    let can_change =
        |index: &u32| job.bindings[*index as usize].as_ref().is_some_and(|b| b.can_change);
    let body = body(code, blamed);
    let stores = body.iter().filter(|op| op.action == Action::Store(Space::Global));
    let stored: Vec<u32> = stores.filter_map(|op| code.resource_of(op)).collect();
    let reads = body
        .iter()
        .filter(|op| op.out != DISCARD || op.action == Action::Texture && !code.writes(op));
    let mut read = reads.filter_map(|op| code.resource_of(op));
    let polled = read.find(|index| can_change(index) && !stored.contains(index));
    let waits_on = polled.filter(|_| job.groups != [1; 3]);
    (blamed.ops.start, Detail::Hang { rounds: registers[blamed.rounds as usize].bits, waits_on })
}

/// Whether to try group `index` as if the groups before it had stalled.
///
/// Groups that see each other's atomics run in order, so one that waits for an earlier one would
/// never be seen to wait. The second group and the last stand for them all.
pub(crate) fn is_worth_stalling_for(code: &Code, index: u32, groups: u32) -> bool {
    let reads_memory = |op: &Op| code.resource_of(op).is_some();
    (index == 1 || index > 1 && index == groups - 1)
        && code.loops.iter().any(|each| body(code, each).iter().any(reads_memory))
}

pub(crate) fn is_waiting(fault: &Fault) -> bool {
    matches!(fault.detail, Detail::Hang { waits_on: Some(_), .. })
}
