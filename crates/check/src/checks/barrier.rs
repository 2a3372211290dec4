//! Finds barriers that a group does not reach together.

use super::fault::{Detail, Fault, Faults, Who};
use super::marks::Word;
use crate::code::{Action, Code};

/// An invocation that waits at a barrier or has ended.
#[derive(Clone, Copy)]
pub(crate) struct Stop<'a> {
    pub op: u32,
    pub registers: &'a [Word],
}

/// Checks that all of a group wait at one barrier, through the same calls and in the same round of
/// each loop around it.
pub(crate) fn check<'a>(
    code: &Code,
    group: u32,
    stops: impl Iterator<Item = Stop<'a>> + Clone,
    faults: &mut Faults,
) {
    let mut all = (0..).map(|local| Who { group, local }).zip(stops);
    let waits = |(_, stop): &(Who, Stop)| code.ops[stop.op as usize].action == Action::Barrier;
    let Some((who, first)) = all.clone().find(waits) else { return };
    let is_with_first = |stop: &Stop| {
        stop.op == first.op
            && code.loops_around(first.op).all(|around| {
                let rounds = around.rounds as usize;
                stop.registers[rounds].bits == first.registers[rounds].bits
            })
    };
    let everyone = all.clone();
    if let Some((other, stop)) = all.find(|(_, stop)| !is_with_first(stop)) {
        let arrived = everyone.filter(|(_, stop)| is_with_first(stop)).count() as u32;
        faults.add(Fault::new(
            first.op,
            who,
            Detail::Divergence { other: (stop.op, other), arrived },
        ));
    }
}
