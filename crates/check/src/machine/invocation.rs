//! The interpreter's loop, which runs one invocation up to its next barrier.

use super::group::{Group, Hung, Printed};
use super::math::Function;
use super::{Context, MAX_PRINTED};
use crate::checks::fault::Detail;
use crate::checks::marks::{Cause, Mark, Word};
use crate::checks::{hang, precision};
use crate::code::{Action, Code, Narrowing};

/// Where an invocation has got to.
#[derive(Clone, Copy, Default)]
pub(super) struct Invocation {
    /// The barrier that it waits at, or where it ended.
    pub op: u32,
    pub has_started: bool,
    pub has_ended: bool,
    /// How much of the step budget it has used.
    pub spent: u64,
}

impl Invocation {
    pub fn resume(
        &mut self,
        context: Context,
        group: &mut Group,
        registers: &mut [Word],
    ) -> Result<(), Hung> {
        let (code, budget) = (context.job.code, context.job.step_budget);
        let ops = &code.ops[..];
        let mut next = if self.has_started { self.op + 1 } else { 0 };
        // Since the last barrier, or since the last round of any loop began.
        let mut steps = 0;
        self.has_started = true;
        loop {
            let at = next;
            let op = &ops[at as usize];
            next += 1;
            steps += 1;
            let input = |index: usize| registers[op.inputs[index] as usize];
            let (a, b) = (input(0), input(1));
            registers[op.out as usize] = match op.action {
                Action::Move => a,
                Action::Select => if a.bits != 0 { b } else { input(2) }.also_marked(a.mark),
                Action::Math(function) => {
                    let c = input(2);
                    let (bits, is_defined) = function.evaluate(a.bits, b.bits, c.bits);
                    let result = Word { bits, mark: a.mark.max(b.mark).max(c.mark) };
                    match is_defined && result.is_defined() {
                        true => result,
                        false => group.undefined_result(at, function, [a, b, c], result),
                    }
                }
                Action::Narrow(narrowing) if context.mode.narrows => {
                    group.narrow(at, narrowing, [a, b, input(2)])
                }
                Action::Narrow(_) => a,
                Action::Index => {
                    let length = input(2);
                    let stride = code.indexings[op.detail as usize].stride;
                    let bits = a.bits.wrapping_add(b.bits.wrapping_mul(stride));
                    match b.bits < length.bits && b.is_defined() {
                        true => Word { bits, mark: a.mark },
                        false if group.check_index(context, at, b, length) => Word { bits, ..a },
                        false => Word::REPORTED,
                    }
                }
                // An offset is either in range or marked as reported.
                Action::LoadLocal if a.is_defined() => registers[(op.detail + a.bits) as usize],
                Action::LoadLocal => Word::REPORTED,
                Action::StoreLocal => {
                    if a.is_defined() {
                        registers[(op.detail + a.bits) as usize] = b;
                    }
                    continue;
                }
                Action::Unset => {
                    let scope = code.scopes[op.detail as usize].clone();
                    let words = &mut registers[scope.start as usize..scope.end as usize];
                    // Outside the cap on a round, or a loop with a huge array would run for hours.
                    self.spent += words.len() as u64 / hang::WORDS_UNSET_IN_A_STEP;
                    words
                        .iter_mut()
                        .zip(scope)
                        .for_each(|(word, index)| *word = Word::unset(index));
                    continue;
                }
                Action::Load(space) => match group.address(context, at, op, space, a) {
                    Some(address) => group.load(context, at, address),
                    None => Word::REPORTED,
                },
                Action::Store(space) => {
                    if let Some(address) = group.address(context, at, op, space, a) {
                        group.store(context, at, address, b);
                    }
                    continue;
                }
                Action::Atomic(space, atomic) => match group.address(context, at, op, space, a) {
                    Some(address) => group.atomic(context, at, address, atomic, [b, input(2)]),
                    None => Word::REPORTED,
                },
                Action::Texture => {
                    group.texture(context, at, &code.texture_calls[op.detail as usize], registers);
                    continue;
                }
                Action::Label => continue,
                Action::Jump => {
                    next = op.detail;
                    continue;
                }
                Action::JumpUnless => {
                    group.observe(at, a);
                    if a.bits == 0 {
                        next = op.detail;
                    }
                    continue;
                }
                Action::EnterLoop => {
                    let entered = &code.loops[op.detail as usize];
                    registers[entered.rounds as usize].bits = 0;
                    registers[entered.entered_late as usize].bits =
                        u32::from(self.spent > budget / 2);
                    continue;
                }
                Action::Repeat => {
                    let repeated = &code.loops[op.detail as usize];
                    let rounds = &mut registers[repeated.rounds as usize].bits;
                    *rounds = rounds.wrapping_add(1);
                    group.phase_steps += steps;
                    self.spent += std::mem::take(&mut steps).min(hang::MAX_ROUND_STEPS);
                    if self.spent > budget {
                        let (op, detail) = hang::blame(context.job, at, registers);
                        group.report(op, detail);
                        return Err(Hung);
                    }
                    next = repeated.ops.start + 1;
                    continue;
                }
                Action::Assert => {
                    group.observe(at, a);
                    if a.bits == 0 && a.is_defined() {
                        group.report(at, Detail::Assertion);
                    }
                    continue;
                }
                Action::Print => {
                    group.print(code, at, registers);
                    continue;
                }
                Action::Barrier | Action::End => {
                    group.phase_steps += steps;
                    self.op = at;
                    self.has_ended = op.action == Action::End;
                    return Ok(());
                }
            };
        }
    }
}

impl Group {
    /// Marks the result of a function that is undefined here, or that has an undefined operand.
    #[cold]
    fn undefined_result(
        &mut self,
        op: u32,
        function: Function,
        inputs: [Word; 3],
        result: Word,
    ) -> Word {
        let mark = if result.is_defined() {
            self.origins.add(op, self.who, Cause::Math(inputs.map(|input| input.bits)))
        } else {
            self.origins.inherit(op, self.who, function, inputs)
        };
        Word { mark, ..result }
    }

    /// Reports a subscript that is undefined or out of range. Gives whether to use it even so.
    #[cold]
    fn check_index(&mut self, context: Context, op: u32, index: Word, length: Word) -> bool {
        self.observe(op, index);
        let is_known = context.follows(index) && length.is_defined();
        if is_known && index.bits >= length.bits {
            self.report(op, Detail::Index { index: index.bits, length: length.bits });
        }
        is_known && index.bits < length.bits
    }

    fn narrow(&mut self, op: u32, narrowing: Narrowing, inputs: [Word; 3]) -> Word {
        let narrowed = precision::narrow(narrowing, inputs);
        if let Some(loss) = narrowed.loss {
            self.report(op, Detail::Precision { loss, bits: inputs[0].bits });
        }
        if narrowed.has_fraction && !std::mem::replace(&mut self.is_fractional[op as usize], true) {
            self.fractional.push(op);
        }
        narrowed.word
    }

    fn print(&mut self, code: &Code, op: u32, registers: &[Word]) {
        self.print_count += 1;
        if self.printed.len() < MAX_PRINTED {
            let arguments = &code.prints[code.ops[op as usize].detail as usize];
            let scalars = arguments.iter().flat_map(|(_, scalars)| scalars);
            let values = scalars.map(|register| registers[*register as usize]).collect();
            self.printed.push(Printed { op, who: self.who, values });
        }
    }
}

impl Word {
    fn also_marked(self, mark: Mark) -> Self {
        Self { mark: self.mark.max(mark), ..self }
    }
}
