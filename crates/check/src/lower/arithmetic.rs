//! Lowers operators, conversions and the handling of composites.

use super::{Lowerer, MALFORMED, Result, Value};
use crate::code::{Action, Narrowing, Register, ZERO};
use crate::front::Instruction;
use crate::machine::math::Function;
use crate::types::{Shape, Type};
use spirv::Op;
use std::ops::Range;
use std::sync::Arc;

/// The function that an instruction applies to each component, and whether its operands swap.
fn operator(op: Op) -> Option<(Function, bool)> {
    use Function::*;
    let function = match op {
        Op::FOrdGreaterThan => return Some((LessFloat, true)),
        Op::FOrdGreaterThanEqual => return Some((AtMostFloat, true)),
        Op::SGreaterThan => return Some((LessInt, true)),
        Op::SGreaterThanEqual => return Some((AtMostInt, true)),
        Op::UGreaterThan => return Some((LessUint, true)),
        Op::UGreaterThanEqual => return Some((AtMostUint, true)),
        Op::FOrdLessThan => LessFloat,
        Op::FOrdLessThanEqual => AtMostFloat,
        Op::SLessThan => LessInt,
        Op::SLessThanEqual => AtMostInt,
        Op::ULessThan => LessUint,
        Op::ULessThanEqual => AtMostUint,
        Op::FOrdEqual => EqualFloat,
        Op::FUnordNotEqual | Op::FOrdNotEqual => UnequalFloat,
        Op::IEqual | Op::LogicalEqual => Equal,
        Op::INotEqual | Op::LogicalNotEqual => Unequal,
        Op::LogicalNot => Equal, // with the missing operand, which is zero
        Op::LogicalAnd | Op::BitwiseAnd => And,
        Op::LogicalOr => Either,
        Op::BitwiseOr => Or,
        Op::BitwiseXor => Xor,
        Op::Not => Not,
        Op::IAdd => Add,
        Op::ISub => Subtract,
        Op::IMul => Multiply,
        Op::SNegate => Negate,
        Op::SDiv => DivideInt,
        Op::UDiv => DivideUint,
        Op::SMod | Op::SRem => RemainderInt,
        Op::UMod => RemainderUint,
        Op::ShiftLeftLogical => ShiftLeft,
        Op::ShiftRightArithmetic => ShiftRightInt,
        Op::ShiftRightLogical => ShiftRightUint,
        Op::FAdd => AddFloat,
        Op::FSub => SubtractFloat,
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => MultiplyFloat,
        Op::FDiv => DivideFloat,
        Op::FMod => Mod,
        Op::FNegate => NegateFloat,
        Op::IsNan => IsNan,
        Op::IsInf => IsInf,
        Op::ConvertFToS => FloatToInt,
        Op::ConvertFToU => FloatToUint,
        Op::ConvertSToF => IntToFloat,
        Op::ConvertUToF => UintToFloat,
        Op::BitFieldSExtract => ExtractInt,
        Op::BitFieldUExtract => ExtractUint,
        Op::BitReverse => Reverse,
        Op::BitCount => CountBits,
        _ => return None,
    };
    Some((function, false))
}

/// A component of an operand. A scalar stands for all components.
fn component(value: &Value, index: u32) -> Register {
    value.registers[index as usize % value.registers.len()]
}

/// Which of a value's scalars belong to the part that constant `indices` lead to.
fn span(mut ty: &Type, indices: &[u32]) -> Result<Range<usize>> {
    let mut start = 0;
    for index in indices.iter().map(|index| *index as usize) {
        ty = match &ty.shape {
            Shape::Sequence { element, .. } => {
                start += index * element.scalars as usize;
                element
            }
            Shape::Struct { members, .. } => {
                let before = members.iter().take(index);
                start += before.map(|member| member.ty.scalars as usize).sum::<usize>();
                &members.get(index).ok_or(MALFORMED)?.ty
            }
            _ => return Err(MALFORMED.into()),
        };
    }
    Ok(start..start + ty.scalars as usize)
}

impl Lowerer<'_> {
    /// Lowers an instruction that gives a value.
    pub(super) fn expression(&mut self, it: Instruction) -> Result<()> {
        let unknown = || format!("it uses the instruction Op{:?}", it.op);
        let ty = self.module.ty(it.at(0)).map_err(|_| unknown())?;
        self.mediump = self.module.is_mediump(it.at(1));
        let registers = if let Some((function, swaps)) = operator(it.op) {
            let mut operands = self.values(it.from(2))?;
            if swaps {
                operands.reverse();
            }
            self.each_component(function, &operands, &ty)
        } else if let Some(registers) = self.composite(it, &ty)? {
            registers
        } else if let Some(registers) = self.other_operator(it, &ty)? {
            registers
        } else if let Some(registers) = self.matrix_operator(it)? {
            registers
        } else if let Some(registers) = self.atomic(it)? {
            registers
        } else {
            self.texture_function(it, &ty)?.ok_or_else(unknown)?
        };
        self.define(it.at(1), ty, registers)
    }

    pub(super) fn each_component(
        &mut self,
        function: Function,
        operands: &[Value],
        ty: &Type,
    ) -> Vec<Register> {
        // `~x` sets the upper bits that a 16-bit integer does not have, which is no overflow.
        let mediump = self.mediump && function != Function::Not;
        let lower = |index| {
            let mut inputs = [ZERO; 3];
            for (input, operand) in inputs.iter_mut().zip(operands) {
                *input = component(operand, index);
            }
            if mediump && matches!(function, Function::MultiplyFloat | Function::DivideFloat) {
                inputs = inputs.map(|input| self.narrow_large_literal(input));
            }
            let result = self.math(function, &inputs);
            self.narrow(mediump, ty.scalar(), &[result, inputs[0], inputs[1]])
        };
        (0..ty.scalars).map(lower).collect()
    }

    /// A literal takes the other operand's precision, so in `m / 100000.0` it overflows itself.
    fn narrow_large_literal(&mut self, input: Register) -> Register {
        // Until the kernel runs, every register that is not a constant holds zero.
        match f32::from_bits(self.code.registers[input as usize]).abs() > half::f16::MAX.to_f32() {
            true => self.compute(Action::Narrow(Narrowing::Intermediate), &[input], 0),
            false => input,
        }
    }

    fn composite(&mut self, it: Instruction, ty: &Arc<Type>) -> Result<Option<Vec<Register>>> {
        Ok(Some(match it.op {
            Op::Load => {
                let pointer = self.pointer(it.at(2))?;
                self.load(&pointer)?
            }
            Op::Undef => {
                let registers = self.local_variable("the function's result", ty)?;
                self.unset(registers.clone());
                registers.collect()
            }
            Op::ArrayLength => {
                let pointer = self.pointer(it.at(2))?;
                vec![self.open_length(&pointer)?]
            }
            Op::CopyObject | Op::Image => self.value(it.at(2))?.registers.to_vec(),
            Op::CompositeConstruct => {
                self.values(it.from(2))?.iter().flat_map(|part| part.registers.to_vec()).collect()
            }
            Op::CompositeExtract => {
                let whole = self.value(it.at(2))?;
                whole.registers.get(span(&whole.ty, it.from(3))?).ok_or(MALFORMED)?.to_vec()
            }
            Op::CompositeInsert => {
                let (part, whole) = (self.value(it.at(2))?, self.value(it.at(3))?);
                let mut registers = whole.registers.to_vec();
                let slots = registers.get_mut(span(&whole.ty, it.from(4))?).ok_or(MALFORMED)?;
                slots.iter_mut().zip(part.registers.iter()).for_each(|(slot, new)| *slot = *new);
                registers
            }
            Op::VectorShuffle => {
                let both =
                    [self.value(it.at(2))?.registers, self.value(it.at(3))?.registers].concat();
                let pick = |index: &u32| both.get(*index as usize).copied().unwrap_or(ZERO);
                it.from(4).iter().map(pick).collect()
            }
            Op::VectorExtractDynamic => {
                let (vector, index) = (self.value(it.at(2))?, self.value(it.at(3))?);
                let copy = self.registers(vector.ty.scalars)?;
                for (out, input) in copy.clone().zip(vector.registers.iter()) {
                    self.emit(Action::Move, out, &[*input], 0);
                }
                self.pinned.insert(copy.clone());
                let length = self.constant(vector.ty.scalars);
                let offset = self.index(&vector.ty.to_string(), ZERO, &index, length, 1);
                vec![self.compute(Action::LoadLocal, &[offset], copy.start)]
            }
            _ => return Ok(None),
        }))
    }

    /// Lowers the operators that are not one function of each component.
    fn other_operator(&mut self, it: Instruction, ty: &Type) -> Result<Option<Vec<Register>>> {
        Ok(Some(match it.op {
            Op::ExtInst => self.built_in_function(it, ty)?,
            // `uint(a)` of a negative `mediump int` keeps its bits, which is no overflow.
            Op::Bitcast => self.value(it.at(2))?.registers.to_vec(),
            Op::Select => {
                let (condition, yes, no) =
                    (self.value(it.at(2))?, self.value(it.at(3))?, self.value(it.at(4))?);
                let pick = |i| {
                    self.select(component(&condition, i), component(&yes, i), component(&no, i))
                };
                (0..ty.scalars).map(pick).collect()
            }
            Op::Any | Op::All => {
                let function = if it.op == Op::Any { Function::Either } else { Function::And };
                let parts = self.value(it.at(2))?.registers;
                Vec::from_iter(parts.iter().copied().reduce(|a, b| self.math(function, &[a, b])))
            }
            Op::BitFieldInsert => {
                let (base, insert) = (self.value(it.at(2))?, self.value(it.at(3))?);
                let (offset, bits) = (self.scalar(it.at(4))?, self.scalar(it.at(5))?);
                let mask = self.math(Function::FieldMask, &[offset, bits]);
                let blend = |(base, insert): (&Register, &Register)| {
                    let moved = self.math(Function::ToField, &[*insert, offset]);
                    self.math(Function::Blend, &[*base, moved, mask])
                };
                base.registers.iter().zip(insert.registers.iter()).map(blend).collect()
            }
            Op::IAddCarry => self.pair(it, [Function::Add, Function::Carry])?,
            Op::ISubBorrow => self.pair(it, [Function::Subtract, Function::LessUint])?,
            Op::UMulExtended => self.pair(it, [Function::Multiply, Function::HighUint])?,
            Op::SMulExtended => self.pair(it, [Function::Multiply, Function::HighInt])?,
            _ => return Ok(None),
        }))
    }

    /// Lowers an instruction that gives a struct of two functions of the same operands.
    fn pair(&mut self, it: Instruction, functions: [Function; 2]) -> Result<Vec<Register>> {
        let (left, right) = (self.value(it.at(2))?, self.value(it.at(3))?);
        let mut results = Vec::new();
        for function in functions {
            for (a, b) in left.registers.iter().zip(right.registers.iter()) {
                results.push(self.math(function, &[*a, *b]));
            }
        }
        Ok(results)
    }
}
