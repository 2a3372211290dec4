//! The words for divergent barriers and for hangs.

use super::{Account, Explainer};
use crate::Kind;
use crate::checks::fault::Who;
use crate::code::Action;

impl Explainer<'_> {
    pub(super) fn divergence(&self, op: u32, (stop, who): (u32, Who), arrived: u32) -> Account {
        let size = self.job.code.group_size();
        let message =
            format!("only {arrived} of the group's {size} invocations reach this barrier together");
        let (instead, fix) = match self.op(stop).action {
            Action::End => (
                "ends here without reaching it",
                "let every invocation reach the barrier: guard the work around it with an `if`, and \
                 return only after the last barrier",
            ),
            _ if stop == op => (
                "reaches it in another round of the loop",
                "make every invocation of a group reach the barrier in the same rounds",
            ),
            _ => (
                "waits at this barrier instead",
                "move the barrier out of the branch, so that the whole group waits at the same one",
            ),
        };
        let other = Some((stop, format!("invocation {} {instead}", self.invocation(who))));
        Account { other, ..Account::new(Kind::DivergentBarrier, message, fix) }
    }

    pub(super) fn hang(&self, rounds: u32, waits_on: Option<u32>) -> Account {
        let budget = self.job.step_budget;
        let stopped = format!(
            "this loop has not ended after {rounds} rounds, at the budget of {budget} steps"
        );
        let raise = "If the loop is meant to be this long, raise `Options::step_budget`";
        let Some(resource) = waits_on else {
            let fix = format!(
                "make sure that the condition becomes false: an unsigned counter is never below \
                 zero, and a step may be zero or too small to change a float. {raise}"
            );
            return Account::new(Kind::Hang, stopped, fix);
        };
        let name = &self.job.code.resources[resource as usize].name;
        let message = format!("{stopped}. It seems to wait for another group to write `{name}`");
        let fix = format!(
            "a phone need not run one group while another waits, so do the work that follows in a \
             later launch. {raise}"
        );
        Account { variable: Some(name.clone()), ..Account::new(Kind::Hang, message, fix) }
    }
}
