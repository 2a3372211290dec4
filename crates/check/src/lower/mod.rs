//! Lowers a SPIR-V module to [`Code`], once for each kernel.
//!
//! A value is a list of registers, so building, shuffling and taking apart composites costs
//! nothing when the kernel runs. A pointer is resolved here, apart from its variable subscripts.

mod arithmetic;
mod built_ins;
mod control;
mod globals;
mod matrices;
mod optimize;
mod pointers;
mod textures;

use crate::code::{
    Action, Code, DISCARD, MAX_OPS, Narrowing, Op, Place, Register, Unsupported, ZERO,
};
use crate::front::Module;
use crate::machine::math::Function;
use crate::types::Type;
use gles_compute::types::Scalar;
use pointers::Pointer;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

type Result<T> = std::result::Result<T, Unsupported>;

/// The most registers for one invocation.
const MAX_REGISTERS: usize = 4 << 20;
/// The most registers for a group whose invocations all need theirs at once, which is 1 GiB.
const MAX_GROUP_REGISTERS: usize = 128 << 20;
/// The most instructions and scalars that lowering may go through, counting each inlined copy.
const MAX_WORK: usize = 32 << 20;
const TOO_LARGE: &str = "it is too large, with its functions inlined and its arrays flattened";
/// For SPIR-V that glslang should never give.
const MALFORMED: &str = "its SPIR-V is not as expected";

#[derive(Clone)]
struct Value {
    ty: Arc<Type>,
    registers: Rc<[Register]>,
}

/// What an id stands for.
#[derive(Clone)]
enum Item {
    Value(Value),
    Pointer(Pointer),
}

struct Lowerer<'a> {
    module: &'a Module<'a>,
    code: Code,
    /// Ids are unique in a module and functions do not recurse, so each inlining can overwrite
    /// the last one's entries.
    items: FxHashMap<u32, Item>,
    constants: FxHashMap<u32, Register>,
    /// The resource that each register of a sampler or image uniform stands for.
    textures: FxHashMap<Register, u32>,
    /// Registers that are read other than as an operation's input, so the optimiser must keep them.
    pinned: FxHashSet<Range<Register>>,
    labels: u32,
    place: Place,
    call_depth: u32,
    /// Whether the instruction being lowered is `mediump`.
    mediump: bool,
    work: usize,
}

/// Lowers a module. If it cannot be run, the code still has the resources that were found.
pub(crate) fn lower(module: &Module) -> (Code, Option<Unsupported>) {
    let mut lowerer = Lowerer {
        module,
        code: Code { local_size: module.local_size, registers: vec![0; 2], ..Code::default() },
        items: FxHashMap::default(),
        constants: [(0, ZERO)].into_iter().collect(),
        textures: FxHashMap::default(),
        pinned: FxHashSet::default(),
        labels: 0,
        place: Place::default(),
        call_depth: 0,
        mediump: false,
        work: 0,
    };
    let result = lowerer.declare_globals().and_then(|()| lowerer.lower_main());
    let Lowerer { mut code, pinned, labels, place, .. } = lowerer;
    match result {
        Ok(()) => {
            optimize::finish(&mut code, pinned, labels);
            (code, None)
        }
        Err(unsupported) => (code, Some(Unsupported { line: place.line, ..unsupported })),
    }
}

/// Appends to a table, and gives the new entry's index.
fn push<T>(table: &mut Vec<T>, entry: T) -> u32 {
    table.push(entry);
    table.len() as u32 - 1
}

impl Lowerer<'_> {
    /// Accounts for `amount` of work, and checks every limit on size.
    fn spend(&mut self, amount: u32) -> Result<()> {
        self.work = self.work.saturating_add(amount as usize);
        let fits = self.work <= MAX_WORK
            && self.code.ops.len() + (amount as usize) < MAX_OPS
            && self.code.registers.len() + amount as usize <= MAX_REGISTERS;
        if fits { Ok(()) } else { Err(TOO_LARGE.into()) }
    }

    fn register(&mut self) -> Register {
        push(&mut self.code.registers, 0)
    }

    /// Takes `count` registers in a row.
    fn registers(&mut self, count: u32) -> Result<Range<Register>> {
        self.spend(count)?;
        let first = self.code.registers.len() as u32;
        self.code.registers.resize((first + count) as usize, 0);
        Ok(first..first + count)
    }

    fn constant(&mut self, bits: u32) -> Register {
        *self.constants.entry(bits).or_insert_with(|| push(&mut self.code.registers, bits))
    }

    fn float(&mut self, value: f32) -> Register {
        self.constant(value.to_bits())
    }

    fn emit(&mut self, action: Action, out: Register, given: &[Register], detail: u32) {
        let inputs = std::array::from_fn(|index| given.get(index).copied().unwrap_or(ZERO));
        self.code.ops.push(Op { action, out, inputs, detail });
        self.code.places.push(self.place);
    }

    /// Emits an operation that has no result.
    fn effect(&mut self, action: Action, inputs: &[Register], detail: u32) {
        self.emit(action, DISCARD, inputs, detail);
    }

    /// Emits an operation into a new register.
    fn compute(&mut self, action: Action, inputs: &[Register], detail: u32) -> Register {
        let out = self.register();
        self.emit(action, out, inputs, detail);
        out
    }

    fn math(&mut self, function: Function, inputs: &[Register]) -> Register {
        self.compute(Action::Math(function), inputs, 0)
    }

    fn select(&mut self, condition: Register, yes: Register, no: Register) -> Register {
        self.compute(Action::Select, &[condition, yes, no], 0)
    }

    /// One step within a built-in function of floats, at the instruction's precision.
    fn step(&mut self, function: Function, inputs: &[Register]) -> Register {
        let result = self.math(function, inputs);
        match self.mediump {
            true => self.compute(Action::Narrow(Narrowing::Intermediate), &[result], 0),
            false => result,
        }
    }

    /// Narrows `inputs[0]` if it is `mediump`. Any other inputs are what it was computed from.
    fn narrow(&mut self, mediump: bool, scalar: Scalar, inputs: &[Register]) -> Register {
        let narrowing = match scalar {
            Scalar::Float if mediump => Narrowing::Float,
            Scalar::Int if mediump => Narrowing::Int,
            Scalar::Uint if mediump => Narrowing::Uint,
            _ => return inputs[0],
        };
        self.compute(Action::Narrow(narrowing), inputs, 0)
    }

    fn pin(&mut self, registers: impl IntoIterator<Item = Register>) {
        self.pinned.extend(registers.into_iter().map(|register| register..register + 1));
    }

    fn item(&mut self, id: u32) -> Result<Item> {
        if let Some(item) = self.items.get(&id) {
            return Ok(item.clone());
        }
        let (ty, words) = self.module.constants.get(&id).ok_or(MALFORMED)?;
        self.spend(ty.scalars)?;
        let registers = words.iter().map(|bits| self.constant(*bits)).collect();
        let item = Item::Value(Value { ty: ty.clone(), registers });
        self.items.insert(id, item.clone());
        Ok(item)
    }

    fn value(&mut self, id: u32) -> Result<Value> {
        match self.item(id)? {
            Item::Value(value) if !value.registers.is_empty() => {
                self.spend(value.ty.scalars)?;
                Ok(value)
            }
            _ => Err(MALFORMED.into()),
        }
    }

    fn scalar(&mut self, id: u32) -> Result<Register> {
        Ok(self.value(id)?.registers[0])
    }

    fn values(&mut self, ids: &[u32]) -> Result<Vec<Value>> {
        ids.iter().map(|id| self.value(*id)).collect()
    }

    fn define(&mut self, id: u32, ty: Arc<Type>, registers: Vec<Register>) -> Result<()> {
        if registers.len() != ty.scalars as usize {
            return Err(MALFORMED.into());
        }
        self.items.insert(id, Item::Value(Value { ty, registers: registers.into() }));
        Ok(())
    }
}
