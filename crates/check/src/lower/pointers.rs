//! Lowers subscripts, loads, stores and atomics.

use super::{Item, Lowerer, MALFORMED, Result, Value, push};
use crate::code::{Access, Action, Atomic, Indexing, Register, Space, Variable, ZERO};
use crate::front::Instruction;
use crate::types::{Class, Shape, Type, member_path};
use spirv::Op;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

/// Where a variable lives.
#[derive(Clone)]
pub(super) enum Storage {
    Local(Range<Register>),
    /// Registers that an invocation never changes: a uniform, a built-in or a constant table.
    Fixed {
        registers: Range<Register>,
        uniform: Option<u32>,
    },
    Shared,
    /// A resource, by its index.
    Global(u32),
    /// An array of blocks, by the index of the first.
    Blocks(u32),
}

#[derive(Clone)]
pub(super) struct Pointer {
    pub storage: Storage,
    /// The constant part of the offset.
    pub offset: u32,
    /// Holds the rest of the offset, or is `ZERO`.
    pub variable_offset: Register,
    /// Where the variable or the block's member starts, once that is known.
    member: Option<u32>,
    pub ty: Arc<Type>,
    /// The GLSL for what it points to.
    pub name: Rc<str>,
    mediump: bool,
}

impl Pointer {
    pub fn new(storage: Storage, offset: u32, ty: Arc<Type>, name: &str, mediump: bool) -> Self {
        let member = matches!(storage, Storage::Shared).then_some(offset);
        Self { storage, offset, variable_offset: ZERO, member, ty, name: name.into(), mediump }
    }
}

impl Lowerer<'_> {
    /// Takes registers for a variable, and notes its name for findings.
    pub(super) fn local_variable(&mut self, name: &str, ty: &Arc<Type>) -> Result<Range<Register>> {
        let registers = self.registers(ty.words)?;
        let variable = Variable { name: name.into(), start: registers.start, ty: ty.clone() };
        self.code.locals.push(variable);
        Ok(registers)
    }

    pub(super) fn pointer(&mut self, id: u32) -> Result<Pointer> {
        match self.item(id)? {
            Item::Pointer(pointer) => Ok(pointer),
            Item::Value(_) => Err(MALFORMED.into()),
        }
    }

    pub(super) fn access_chain(&mut self, it: Instruction) -> Result<()> {
        let mut pointer = self.pointer(it.at(2))?;
        for index in it.from(3) {
            self.descend(&mut pointer, *index)?;
        }
        self.items.insert(it.at(1), Item::Pointer(pointer));
        Ok(())
    }

    /// Moves a pointer to one member or element of what it points to.
    fn descend(&mut self, pointer: &mut Pointer, index_id: u32) -> Result<()> {
        let constant = self.module.scalar_constant(index_id);
        let owner = pointer.ty.clone();
        let (element, length, stride, class) = match &owner.shape {
            Shape::Sequence { class, element, length, stride } => (element, length, *stride, class),
            Shape::Struct { members, .. } => {
                let member = constant.and_then(|index| members.get(index as usize));
                let member = member.ok_or(MALFORMED)?;
                pointer.offset = pointer.offset.saturating_add(member.offset);
                pointer.member.get_or_insert(member.offset);
                pointer.name = member_path(&pointer.name, &member.name).into();
                pointer.mediump |= member.mediump;
                pointer.ty = member.ty.clone();
                return Ok(());
            }
            _ => return Err(MALFORMED.into()),
        };
        let known = constant.filter(|index| length.is_some_and(|length| *index < length));
        match (known, &pointer.storage) {
            (Some(index), Storage::Blocks(first)) => {
                pointer.storage = Storage::Global(first + index)
            }
            (None, Storage::Blocks(_)) => return Err("it picks a block by a variable".into()),
            (Some(index), _) => {
                pointer.offset = pointer.offset.saturating_add(index.saturating_mul(stride));
            }
            (None, _) => {
                let length = match length {
                    Some(length) => self.constant(*length),
                    None => self.open_length(pointer)?,
                };
                let (index, base) = (self.value(index_id)?, pointer.variable_offset);
                pointer.variable_offset = self.index(&pointer.name, base, &index, length, stride);
            }
        }
        if *class != Class::Vector {
            let subscript = constant.map_or("..".to_owned(), |index| index.to_string());
            pointer.name = format!("{}[{subscript}]", pointer.name).into();
        }
        pointer.ty = element.clone();
        Ok(())
    }

    /// Emits a checked subscript, and gives the register with the new offset.
    pub(super) fn index(
        &mut self,
        name: &str,
        base: Register,
        index: &Value,
        length: Register,
        stride: u32,
    ) -> Register {
        let indexing = Indexing { name: name.into(), stride, index_type: index.ty.scalar() };
        let indexing = push(&mut self.code.indexings, indexing);
        self.compute(Action::Index, &[base, index.registers[0], length], indexing)
    }

    /// The register with the length of the last array in the block that `pointer` is in.
    pub(super) fn open_length(&mut self, pointer: &Pointer) -> Result<Register> {
        let Storage::Global(resource) = pointer.storage else { return Err(MALFORMED.into()) };
        let resource = &mut self.code.resources[resource as usize];
        resource.is_used = true;
        Ok(resource.register)
    }

    /// Records the access of the scalar `offset` past `pointer`, which is not in registers.
    fn access(&mut self, pointer: &Pointer, offset: u32, writes: bool) -> Result<(Space, u32)> {
        let (space, resource) = match pointer.storage {
            Storage::Shared => (Space::Shared, 0),
            Storage::Global(index) => {
                let resource = &mut self.code.resources[index as usize];
                resource.is_used = true;
                resource.is_written |= writes;
                (Space::Global, index)
            }
            _ => return Err(MALFORMED.into()),
        };
        let offset = pointer.offset.saturating_add(offset);
        let access = Access { resource, offset, member: pointer.member.unwrap_or(0) };
        Ok((space, push(&mut self.code.accesses, access)))
    }

    pub(super) fn load(&mut self, pointer: &Pointer) -> Result<Vec<Register>> {
        self.spend(pointer.ty.scalars)?;
        if let Storage::Fixed { uniform: Some(index), .. } = pointer.storage {
            self.code.resources[index as usize].is_used = true;
        }
        let variable = pointer.variable_offset;
        let mut loaded = Vec::new();
        for leaf in pointer.ty.leaves(pointer.mediump) {
            let register = match &pointer.storage {
                Storage::Local(registers) | Storage::Fixed { registers, .. } => {
                    let register = registers.start + pointer.offset + leaf.offset;
                    if variable != ZERO {
                        self.pinned.insert(registers.clone());
                        self.compute(Action::LoadLocal, &[variable], register)
                    } else if matches!(pointer.storage, Storage::Local(_)) {
                        self.compute(Action::Move, &[register], 0)
                    } else {
                        register
                    }
                }
                _ => {
                    let (space, access) = self.access(pointer, leaf.offset, false)?;
                    self.compute(Action::Load(space), &[variable], access)
                }
            };
            // The kernel's own variables were narrowed when they were stored.
            let is_own = matches!(pointer.storage, Storage::Local(_) | Storage::Shared);
            loaded.push(self.narrow(leaf.mediump && !is_own, leaf.scalar, &[register]));
        }
        Ok(loaded)
    }

    pub(super) fn store(&mut self, pointer: &Pointer, values: &[Register]) -> Result<()> {
        self.spend(pointer.ty.scalars)?;
        let variable = pointer.variable_offset;
        for (leaf, value) in pointer.ty.leaves(pointer.mediump).into_iter().zip(values) {
            let value = self.narrow(leaf.mediump, leaf.scalar, &[*value]);
            if let Storage::Local(registers) = &pointer.storage {
                let register = registers.start + pointer.offset + leaf.offset;
                if variable == ZERO {
                    self.emit(Action::Move, register, &[value], 0);
                } else {
                    self.pinned.insert(registers.clone());
                    self.effect(Action::StoreLocal, &[variable, value], register);
                }
            } else {
                let (space, access) = self.access(pointer, leaf.offset, true)?;
                self.effect(Action::Store(space), &[variable, value], access);
            }
        }
        Ok(())
    }

    pub(super) fn store_instruction(&mut self, it: Instruction) -> Result<()> {
        let (target, source) = (it.at(0), it.at(1));
        // glslang copies a constant array to a variable each time that it is indexed.
        if self.module.is_indexed_copy(target)
            && let Some((ty, words)) = self.module.constants.get(&source)
        {
            let registers = self.registers(words.len() as u32)?;
            self.code.registers[registers.start as usize..].copy_from_slice(words);
            let storage = Storage::Fixed { registers, uniform: None };
            let table = Pointer::new(storage, 0, ty.clone(), &format!("const {ty}"), false);
            self.items.insert(target, Item::Pointer(table));
            return Ok(());
        }
        let (pointer, value) = (self.pointer(target)?, self.value(source)?);
        self.store(&pointer, &value.registers)
    }

    /// Lowers the instruction if it is an atomic.
    pub(super) fn atomic(&mut self, it: Instruction) -> Result<Option<Vec<Register>>> {
        let atomic = match it.op {
            Op::AtomicLoad => Atomic::Read,
            Op::AtomicIAdd | Op::AtomicIIncrement | Op::AtomicIDecrement => Atomic::Add,
            Op::AtomicSMin => Atomic::MinInt,
            Op::AtomicUMin => Atomic::MinUint,
            Op::AtomicSMax => Atomic::MaxInt,
            Op::AtomicUMax => Atomic::MaxUint,
            Op::AtomicAnd => Atomic::And,
            Op::AtomicOr => Atomic::Or,
            Op::AtomicXor => Atomic::Xor,
            Op::AtomicExchange => Atomic::Exchange,
            Op::AtomicCompareExchange => Atomic::CompareSwap,
            _ => return Ok(None),
        };
        let (value, expected) = match it.op {
            Op::AtomicLoad => (ZERO, ZERO),
            Op::AtomicIIncrement => (self.constant(1), ZERO),
            Op::AtomicIDecrement => (self.constant(u32::MAX), ZERO),
            Op::AtomicCompareExchange => (self.scalar(it.at(6))?, self.scalar(it.at(7))?),
            _ => (self.scalar(it.at(5))?, ZERO),
        };
        let pointer = self.pointer(it.at(2))?;
        let (space, access) = self.access(&pointer, 0, atomic != Atomic::Read)?;
        let inputs = [pointer.variable_offset, value, expected];
        Ok(Some(vec![self.compute(Action::Atomic(space, atomic), &inputs, access)]))
    }
}
