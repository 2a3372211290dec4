//! Reads a SPIR-V module into tables.

use super::dialect::{TEMPORARY, as_written};
use crate::code::Unsupported;
use crate::types::Type;
use rustc_hash::FxHashMap;
use spirv::{Decoration, ExecutionMode, Op, StorageClass};
use std::sync::Arc;

/// The most scalars in all of a module's constants.
const MAX_CONSTANT_WORDS: usize = 4 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Instruction<'a> {
    pub op: Op,
    pub operands: &'a [u32],
}

impl<'a> Instruction<'a> {
    /// An operand, or zero if there are too few. Zero is no id, so looking it up fails cleanly.
    pub fn at(&self, index: usize) -> u32 {
        self.operands.get(index).copied().unwrap_or(0)
    }

    /// The operands from `index` on.
    pub fn from(&self, index: usize) -> &'a [u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    fn text(&self, index: usize) -> String {
        let bytes = self.from(index).iter().flat_map(|word| word.to_le_bytes());
        bytes.take_while(|byte| *byte != 0).map(char::from).collect()
    }
}

/// A variable outside any function.
pub(crate) struct Global {
    pub id: u32,
    /// The id of the type of its contents.
    pub type_id: u32,
    pub class: Option<StorageClass>,
    pub initializer: Option<u32>,
}

/// An id, or one member of a struct type.
type Target = (u32, Option<u32>);

#[derive(Default)]
pub(crate) struct Module<'a> {
    pub entry: u32,
    pub local_size: [u32; 3],
    pub globals: Vec<Global>,
    /// The instructions between each `OpFunction` and its end.
    pub functions: FxHashMap<u32, Vec<Instruction<'a>>>,
    /// The type and the flattened scalars of each constant.
    pub constants: FxHashMap<u32, (Arc<Type>, Vec<u32>)>,
    /// A pointer type stands for the type that it points to.
    pub(super) types: FxHashMap<u32, Arc<Type>>,
    /// The id of what each pointer type points to, and of each array type's element.
    pub inner_types: FxHashMap<u32, u32>,
    names: FxHashMap<Target, String>,
    decorations: FxHashMap<(Target, u32), u32>,
    constant_words: usize,
}

impl<'a> Module<'a> {
    pub fn parse(words: &'a [u32]) -> Result<Self, Unsupported> {
        let mut module = Self { local_size: [1; 3], ..Self::default() };
        let mut rest = words.get(5..).unwrap_or_default();
        let mut function: Option<(u32, Vec<Instruction>)> = None;
        while let Some(first) = rest.first() {
            let (whole, op) = rest
                .split_at_checked((first >> 16).max(1) as usize)
                .zip(Op::from_u32(first & 0xffff))
                .ok_or("its SPIR-V cannot be read")?;
            rest = whole.1;
            let instruction = Instruction { op, operands: &whole.0[1..] };
            match (op, &mut function) {
                (Op::Function, _) => function = Some((instruction.at(1), Vec::new())),
                (Op::FunctionEnd, _) => module.functions.extend(function.take()),
                (_, Some((_, body))) => body.push(instruction),
                (_, None) => module.declare(instruction)?,
            }
        }
        Ok(module)
    }

    fn declare(&mut self, it: Instruction) -> Result<(), Unsupported> {
        let (first, second, third) = (it.at(0), it.at(1), it.at(2));
        match it.op {
            Op::EntryPoint => self.entry = second,
            Op::ExecutionMode if second == ExecutionMode::LocalSize as u32 => {
                self.local_size = [third, it.at(3), it.at(4)];
            }
            Op::Name => _ = self.names.insert((first, None), it.text(1)),
            Op::MemberName => _ = self.names.insert((first, Some(second)), it.text(2)),
            Op::Decorate => _ = self.decorations.insert(((first, None), second), third),
            Op::MemberDecorate => {
                self.decorations.insert(((first, Some(second)), third), it.at(3));
            }
            Op::Variable => self.globals.push(Global {
                id: second,
                type_id: self.inner_types.get(&first).copied().unwrap_or(0),
                class: StorageClass::from_u32(third),
                initializer: it.operands.get(3).copied(),
            }),
            Op::Constant => self.add_constant(it, [third].into_iter())?,
            Op::ConstantTrue => self.add_constant(it, [1].into_iter())?,
            Op::ConstantFalse | Op::ConstantNull => self.add_constant(it, std::iter::repeat(0))?,
            Op::ConstantComposite => {
                self.spend_on_constant(self.ty(first)?.scalars)?;
                let parts = it.from(2).iter().filter_map(|part| self.constants.get(part));
                let words: Vec<u32> = parts.flat_map(|(_, words)| words).copied().collect();
                self.add_constant(it, words.into_iter())?;
            }
            _ => self.declare_type(it)?,
        }
        Ok(())
    }

    fn add_constant(
        &mut self,
        it: Instruction,
        words: impl Iterator<Item = u32>,
    ) -> Result<(), Unsupported> {
        let ty = self.ty(it.at(0))?;
        self.spend_on_constant(ty.scalars)?;
        let words = words.take(ty.scalars as usize).collect();
        self.constants.insert(it.at(1), (ty, words));
        Ok(())
    }

    fn spend_on_constant(&mut self, scalars: u32) -> Result<(), Unsupported> {
        self.constant_words = self.constant_words.saturating_add(scalars as usize);
        match self.constant_words <= MAX_CONSTANT_WORDS {
            true => Ok(()),
            false => Err("its constants are too large".into()),
        }
    }

    pub fn ty(&self, id: u32) -> Result<Arc<Type>, Unsupported> {
        self.types.get(&id).cloned().ok_or("it uses a type that GLSL ES 3.10 does not have".into())
    }

    pub fn scalar_constant(&self, id: u32) -> Option<u32> {
        self.constants.get(&id)?.1.first().copied()
    }

    /// The name of a variable, a type or a function, without a function's signature.
    pub fn name(&self, id: u32) -> &str {
        let name = self.names.get(&(id, None)).and_then(|name| name.split('(').next());
        as_written(name.unwrap_or(""))
    }

    /// Whether a variable is a copy that glslang made in order to index a value.
    pub fn is_indexed_copy(&self, id: u32) -> bool {
        self.names.get(&(id, None)).is_some_and(|name| name == TEMPORARY)
    }

    pub(super) fn member_name(&self, id: u32, member: u32) -> &str {
        self.names.get(&(id, Some(member))).map_or("", |name| as_written(name))
    }

    /// A decoration's first operand, or zero if it has none.
    pub fn decoration(&self, id: u32, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&((id, None), decoration as u32)).copied()
    }

    pub(super) fn member_decoration(&self, id: u32, member: u32, which: Decoration) -> Option<u32> {
        self.decorations.get(&((id, Some(member)), which as u32)).copied()
    }

    /// Whether a variable or a result is `mediump` or `lowp`.
    pub fn is_mediump(&self, id: u32) -> bool {
        self.decoration(id, Decoration::RelaxedPrecision).is_some()
    }
}
