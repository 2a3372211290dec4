//! Lowers functions, by inlining them, and the branches and loops within them.

use super::pointers::{Pointer, Storage};
use super::{Item, Lowerer, MALFORMED, MAX_GROUP_REGISTERS, Result, TOO_LARGE, Value, push};
use crate::code::{Action, Loop, Register};
use crate::front::{ASSERT, DECLARE, Instruction, PRINT, PRINT_END};
use crate::machine::math::Function;
use crate::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;
use std::ops::Range;
use std::sync::Arc;

/// How deeply calls may nest, since they are inlined by recursion.
const MAX_CALL_DEPTH: u32 = 64;

/// One inlined copy of a function.
#[derive(Default)]
struct Frame<'a> {
    blocks: FxHashMap<u32, Block<'a>>,
    /// The block being lowered.
    current: u32,
    /// The loops that are open, innermost last: each one's header and merge block, and its index.
    loops: Vec<(u32, u32, u32)>,
    /// Whether the next load and store stand for a declaration. See `front::declarations`.
    is_declaring: bool,
    /// The variables that have been stored to or subscripted so far.
    touched: FxHashSet<u32>,
    /// Where `return` puts its value. `main` has none, nor a label to go to.
    result: Option<Pointer>,
    return_label: Option<u32>,
    /// The arguments so far of a `GLC_PRINT`.
    printed: Vec<(Arc<Type>, Vec<Register>)>,
}

#[derive(Default)]
struct Block<'a> {
    label: u32,
    phis: Vec<(Instruction<'a>, Range<Register>)>,
    /// If the block starts a loop, the block that follows the loop, and the loop's line.
    heads_loop: Option<(u32, u32)>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn lower_main(&mut self) -> Result<()> {
        self.inline(self.module.entry, &[], Frame::default())?;
        self.effect(Action::End, &[], 0);
        if self.code.registers.len() * self.code.register_sets() > MAX_GROUP_REGISTERS {
            return Err(TOO_LARGE.into());
        }
        self.spend(0)
    }

    fn label(&mut self) -> u32 {
        self.labels += 1;
        self.labels - 1
    }

    fn inline(&mut self, function: u32, arguments: &[u32], mut frame: Frame<'a>) -> Result<()> {
        let module = self.module;
        let body = module.functions.get(&function).ok_or(MALFORMED)?;
        let parameters = body.iter().filter(|it| it.op == Op::FunctionParameter);
        for (parameter, argument) in parameters.zip(arguments) {
            self.pass(*argument, parameter.at(1))?;
        }
        self.declare_locals(body)?;
        self.find_blocks(body, &mut frame)?;
        for it in body {
            self.spend(1)?;
            self.instruction(*it, &mut frame)?;
        }
        Ok(())
    }

    fn pass(&mut self, argument: u32, parameter: u32) -> Result<()> {
        let mut item = self.item(argument)?;
        // glslang passes a copy with this name. Findings should use the parameter's own.
        if let Item::Pointer(pointer) = &mut item
            && let ("param", Storage::Local(registers)) = (&*pointer.name, &pointer.storage)
        {
            let name = self.module.name(parameter);
            let locals = &mut self.code.locals;
            if let Ok(index) = locals.binary_search_by_key(&registers.start, |local| local.start) {
                locals[index].name = name.into();
            }
            pointer.name = name.into();
        }
        self.items.insert(parameter, item);
        Ok(())
    }

    /// Gives a function's variables their registers, and unsets them all on each call.
    fn declare_locals(&mut self, body: &[Instruction]) -> Result<()> {
        let module = self.module;
        let variables = || body.iter().filter(|it| it.op == Op::Variable);
        // Copies that glslang makes in order to index a value are always written before use.
        let (copies, own): (Vec<&Instruction>, _) =
            variables().partition(|it| module.is_indexed_copy(it.at(1)));
        let first = self.code.registers.len() as u32;
        own.into_iter().try_for_each(|it| self.declare_local(it))?;
        self.unset(first..self.code.registers.len() as u32);
        copies.into_iter().try_for_each(|it| self.declare_local(it))
    }

    pub(super) fn unset(&mut self, registers: Range<Register>) {
        if !registers.is_empty() {
            let scope = push(&mut self.code.scopes, registers);
            self.effect(Action::Unset, &[], scope);
        }
    }

    fn declare_local(&mut self, it: &Instruction) -> Result<()> {
        let (ty, id) = (self.module.ty(it.at(0))?, it.at(1));
        let name = self.module.name(id);
        let storage = Storage::Local(self.local_variable(name, &ty)?);
        let pointer = Pointer::new(storage, 0, ty, name, self.module.is_mediump(id));
        self.items.insert(id, Item::Pointer(pointer));
        Ok(())
    }

    fn find_blocks(&mut self, body: &[Instruction<'a>], frame: &mut Frame<'a>) -> Result<()> {
        let (mut current, mut line) = (0, 0);
        for it in body {
            match it.op {
                Op::Line => line = it.at(1),
                Op::Label => {
                    current = it.at(0);
                    frame.blocks.entry(current).or_default().label = self.label();
                }
                Op::LoopMerge => {
                    frame.blocks.entry(current).or_default().heads_loop = Some((it.at(0), line));
                }
                Op::Phi => {
                    let ty = self.module.ty(it.at(0))?;
                    let registers = self.registers(ty.scalars)?;
                    self.define(it.at(1), ty, registers.clone().collect())?;
                    frame.blocks.entry(current).or_default().phis.push((*it, registers));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn instruction(&mut self, it: Instruction<'a>, frame: &mut Frame<'a>) -> Result<()> {
        match it.op {
            Op::Line => self.place.line = it.at(1),
            Op::Label => self.start_block(it.at(0), frame)?,
            Op::Branch => self.go_to(it.at(0), frame)?,
            Op::BranchConditional => {
                let condition = self.scalar(it.at(0))?;
                self.go_to_if(condition, it.at(1), frame)?;
                self.go_to(it.at(2), frame)?;
            }
            Op::Switch => {
                let selector = self.scalar(it.at(0))?;
                for case in it.from(2).chunks_exact(2) {
                    let value = self.constant(case[0]);
                    let matches = self.math(Function::Equal, &[selector, value]);
                    self.go_to_if(matches, case[1], frame)?;
                }
                self.go_to(it.at(1), frame)?;
            }
            Op::Return | Op::ReturnValue | Op::Unreachable => {
                if let (Op::ReturnValue, Some(result)) = (it.op, &frame.result) {
                    let value = self.value(it.at(0))?;
                    self.store(result, &value.registers)?;
                }
                match frame.return_label {
                    Some(label) => self.effect(Action::Jump, &[], label),
                    None => self.effect(Action::End, &[], 0),
                }
            }
            Op::FunctionCall => self.call(it, frame)?,
            Op::ControlBarrier => self.effect(Action::Barrier, &[], 0),
            Op::Load if frame.is_declaring => {
                if let Storage::Local(registers) = self.pointer(it.at(2))?.storage {
                    self.unset(registers);
                }
            }
            Op::Store if frame.is_declaring => frame.is_declaring = false,
            Op::Store => {
                frame.touched.insert(it.at(0));
                self.store_instruction(it)?;
            }
            Op::AccessChain => {
                frame.touched.insert(it.at(2));
                self.access_chain(it)?;
            }
            Op::ImageWrite => self.image_write(it)?,
            Op::ImageTexelPointer => self.texel_pointer(it)?,
            // A memory barrier makes no invocation wait, so it orders nothing between two of them.
            Op::MemoryBarrier => {}
            Op::FunctionParameter | Op::Variable | Op::Phi => {}
            Op::NoLine | Op::LoopMerge | Op::SelectionMerge => {}
            _ => self.expression(it)?,
        }
        Ok(())
    }

    fn start_block(&mut self, id: u32, frame: &mut Frame) -> Result<()> {
        frame.current = id;
        if let Some((_, _, index)) = frame.loops.pop_if(|(_, merge, _)| *merge == id) {
            self.place.in_loop = self.code.loops[index as usize].parent;
        }
        let block = &frame.blocks[&id];
        self.effect(Action::Label, &[], block.label);
        if let Some((merge, line)) = block.heads_loop {
            let (rounds, entered_late) = (self.register(), self.register());
            let new = Loop { ops: 0..0, rounds, entered_late, parent: self.place.in_loop };
            let index = push(&mut self.code.loops, new);
            frame.loops.push((id, merge, index));
            self.place.in_loop = Some(index);
            self.place.line = line;
            self.effect(Action::EnterLoop, &[], index);
        }
        Ok(())
    }

    fn go_to_if(&mut self, condition: Register, target: u32, frame: &Frame) -> Result<()> {
        let otherwise = self.label();
        self.effect(Action::JumpUnless, &[condition], otherwise);
        self.go_to(target, frame)?;
        self.effect(Action::Label, &[], otherwise);
        Ok(())
    }

    fn go_to(&mut self, target: u32, frame: &Frame) -> Result<()> {
        let block = frame.blocks.get(&target).ok_or(MALFORMED)?;
        for (phi, registers) in &block.phis {
            let mut sources = phi.from(2).chunks_exact(2);
            let source = sources.find(|source| source[1] == frame.current).ok_or(MALFORMED)?;
            for (out, value) in registers.clone().zip(self.value(source[0])?.registers.iter()) {
                self.emit(Action::Move, out, &[*value], 0);
            }
        }
        match frame.loops.iter().rfind(|(header, ..)| *header == target) {
            Some((_, _, index)) => self.effect(Action::Repeat, &[], *index),
            None => self.effect(Action::Jump, &[], block.label),
        }
        Ok(())
    }

    fn call(&mut self, it: Instruction, frame: &mut Frame) -> Result<()> {
        match self.module.name(it.at(2)) {
            ASSERT => {
                let condition = self.scalar(it.at(3))?;
                self.effect(Action::Assert, &[condition], 0);
            }
            DECLARE => frame.is_declaring = true,
            PRINT => {
                for Value { ty, registers } in self.values(it.from(3))? {
                    self.pin(registers.iter().copied());
                    frame.printed.push((ty, registers.to_vec()));
                }
            }
            PRINT_END => {
                let print = push(&mut self.code.prints, std::mem::take(&mut frame.printed));
                self.effect(Action::Print, &[], print);
            }
            name => {
                // glslang passes a copy of each variable, and leaves that of an `out` one unwritten.
                for argument in it.from(3).iter().filter(|id| !frame.touched.contains(id)) {
                    if let Item::Pointer(Pointer { storage: Storage::Local(copy), .. }) =
                        self.item(*argument)?
                        && self.module.name(*argument) == "param"
                    {
                        self.unset(copy);
                    }
                }
                self.inline_call(it, name)?;
            }
        }
        Ok(())
    }

    fn inline_call(&mut self, it: Instruction, name: &str) -> Result<()> {
        if self.call_depth == MAX_CALL_DEPTH {
            return Err(format!("its calls nest more than {MAX_CALL_DEPTH} deep").into());
        }
        let (function, label) = (it.at(2), self.label());
        let mut result = None;
        // A function that gives `void` has no type.
        if let Ok(ty) = self.module.ty(it.at(0)) {
            let storage = Storage::Local(self.registers(ty.words)?);
            result = Some(Pointer::new(storage, 0, ty, name, self.module.is_mediump(function)));
        }
        let caller = self.place;
        self.place.call = Some(push(&mut self.code.calls, caller));
        self.call_depth += 1;
        let frame = Frame { result: result.clone(), return_label: Some(label), ..Frame::default() };
        self.inline(function, it.from(3), frame)?;
        self.call_depth -= 1;
        self.place = caller;
        self.effect(Action::Label, &[], label);
        if let Some(result) = result {
            let registers = self.load(&result)?;
            self.define(it.at(1), result.ty, registers)?;
        }
        Ok(())
    }
}
