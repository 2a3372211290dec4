//! The form in which a kernel is run: one list of scalar operations on numbered registers.
//!
//! Functions are inlined, so an operation's index also says through which calls it was reached.
//! Vectors, matrices, arrays and structs are flattened to one register for each scalar.

use crate::machine::math::Function;
use crate::resource::Resource;
use crate::types::Type;
use gles_compute::types::Scalar;
use std::ops::Range;
use std::sync::Arc;

pub(crate) type Register = u32;

/// Always holds zero. It stands for every input that an operation does not have.
pub(crate) const ZERO: Register = 0;
/// Takes every result that nothing reads.
pub(crate) const DISCARD: Register = 1;

/// The most operations in a kernel. An operation's index must fit a `Toucher`.
pub(crate) const MAX_OPS: usize = 1 << 20;
/// The most invocations in a group. An invocation's index must fit a `Toucher`.
pub(crate) const MAX_GROUP: u32 = 2048;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Op {
    pub action: Action,
    pub out: Register,
    pub inputs: [Register; 3],
    /// A target, or an index into one of `Code`'s tables, as the action says.
    pub detail: u32,
}

/// What an operation does. Its inputs are called `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Move,
    /// `a ? b : c`
    Select,
    Math(Function),
    /// Gives `a` as `mediump` holds it. `b` and `c` are the operands that `a` was computed from.
    Narrow(Narrowing),
    /// `a + b * stride`, after checking `b` against the length `c`. See `Code::indexings`.
    Index,
    /// Reads register `detail + a`.
    LoadLocal,
    /// Writes `b` to register `detail + a`.
    StoreLocal,
    /// Marks the registers `Code::scopes[detail]` as not set.
    Unset,
    /// Reads the word that is `a` past `Code::accesses[detail]`.
    Load(Space),
    /// Writes `b` there.
    Store(Space),
    /// Combines `b` with the word there, and gives what it was. A swap compares it with `c`.
    Atomic(Space, Atomic),
    /// See `Code::texture_calls`.
    Texture,
    /// Marks a target while the code is built. None is left afterwards.
    Label,
    Jump,
    JumpUnless,
    /// Comes just before the first operation of `Code::loops[detail]`.
    EnterLoop,
    /// Starts the next round of `Code::loops[detail]`.
    Repeat,
    Barrier,
    Assert,
    /// See `Code::prints`.
    Print,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    /// A group's `shared` variables.
    Shared,
    /// Buffers and images.
    Global,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atomic {
    Read,
    Add,
    MinInt,
    MinUint,
    MaxInt,
    MaxUint,
    And,
    Or,
    Xor,
    Exchange,
    CompareSwap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Narrowing {
    Float,
    /// A float inside a built-in function. Only its overflow matters.
    Intermediate,
    Int,
    Uint,
}

/// A subscript that is not known until the kernel runs.
#[derive(Debug)]
pub(crate) struct Indexing {
    /// The array, vector or matrix, as the kernel names it.
    pub name: String,
    pub stride: u32,
    pub index_type: Scalar,
}

/// The constant part of an address.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    /// An index into `Code::resources`. Shared memory has none, and gives zero.
    pub resource: u32,
    pub offset: u32,
    /// Where the variable or the block's member that is accessed starts.
    pub member: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct TextureCall {
    pub resource: u32,
    pub action: TextureAction,
    pub coordinate: [Register; 4],
    pub offset: [Register; 3],
    /// The level of detail, or the sample of a multisample texture.
    pub level: Register,
    /// What a shadow sampler compares with.
    pub reference: Register,
    /// The first of four registers in a row that take the result.
    pub out: Register,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TextureAction {
    Size,
    Fetch,
    Write([Register; 4]),
    /// Gives a texel's offset, for an atomic.
    Locate,
    Sample,
    SampleByGradients([[Register; 3]; 2]),
    Gather {
        component: Register,
    },
}

#[derive(Debug)]
pub(crate) struct Loop {
    /// From its `EnterLoop` to just past its last operation.
    pub ops: Range<u32>,
    /// Counts the rounds since the loop was entered.
    pub rounds: Register,
    /// Is 1 if the loop was entered with less than half of the step budget left.
    pub entered_late: Register,
    pub parent: Option<u32>,
}

/// Where an operation came from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    /// The line, as `SourceMap::locate` takes it.
    pub line: u32,
    /// The call that it was inlined at, in `Code::calls`.
    pub call: Option<u32>,
    /// The innermost loop around it.
    pub in_loop: Option<u32>,
}

/// A variable in registers or in shared memory.
#[derive(Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub start: u32,
    pub ty: Arc<Type>,
}

/// The GLSL for the word at `address`, among variables in order of their starts.
pub(crate) fn element_at(variables: &[Variable], address: u32) -> Option<String> {
    let variable = variables[..variables.partition_point(|it| it.start <= address)].last()?;
    let offset = address - variable.start;
    let is_named = offset < variable.ty.words && !variable.name.is_empty();
    is_named.then(|| variable.ty.element_at(&variable.name, offset))
}

/// The first registers of the built-in variables.
#[derive(Debug, Default)]
pub(crate) struct BuiltIns {
    pub group_count: Register,
    pub group: Register,
    pub global: Register,
    pub local: Register,
    pub local_index: Register,
}

/// A lowered kernel.
#[derive(Debug, Default)]
pub(crate) struct Code {
    pub local_size: [u32; 3],
    pub ops: Vec<Op>,
    /// One for each operation.
    pub places: Vec<Place>,
    pub calls: Vec<Place>,
    /// What each register holds at the start, which matters for constants.
    pub registers: Vec<u32>,
    pub built_ins: BuiltIns,
    pub resources: Vec<Resource>,
    pub locals: Vec<Variable>,
    pub shared: Vec<Variable>,
    pub shared_words: u32,
    pub scopes: Vec<Range<Register>>,
    pub indexings: Vec<Indexing>,
    pub accesses: Vec<Access>,
    pub texture_calls: Vec<TextureCall>,
    pub loops: Vec<Loop>,
    pub prints: Vec<Vec<(Arc<Type>, Vec<Register>)>>,
}

impl Code {
    pub fn group_size(&self) -> u32 {
        self.local_size.into_iter().fold(1, u32::saturating_mul)
    }

    /// How many sets of registers a group needs. With no barrier its invocations can share one.
    pub fn register_sets(&self) -> usize {
        if self.has(|op| op.action == Action::Barrier) { self.group_size() as usize } else { 1 }
    }

    pub fn has(&self, wanted: impl Fn(&Op) -> bool) -> bool {
        self.ops.iter().any(wanted)
    }

    /// The loops around an operation, innermost first.
    pub fn loops_around(&self, op: u32) -> impl Iterator<Item = &Loop> {
        let get = |index: Option<u32>| index.map(|index| &self.loops[index as usize]);
        std::iter::successors(get(self.places[op as usize].in_loop), move |inner| get(inner.parent))
    }

    pub fn writes(&self, op: &Op) -> bool {
        match op.action {
            Action::Store(_) => true,
            Action::Atomic(_, atomic) => atomic != Atomic::Read,
            Action::Texture => {
                matches!(self.texture_calls[op.detail as usize].action, TextureAction::Write(_))
            }
            _ => false,
        }
    }

    /// The buffer or image that an operation touches.
    pub fn resource_of(&self, op: &Op) -> Option<u32> {
        match op.action {
            Action::Load(Space::Global)
            | Action::Store(Space::Global)
            | Action::Atomic(Space::Global, _) => Some(self.accesses[op.detail as usize].resource),
            Action::Texture => Some(self.texture_calls[op.detail as usize].resource),
            _ => None,
        }
    }
}

impl Op {
    /// Whether this is an atomic whose effect or result depends on which invocation comes first.
    pub fn depends_on_order(&self) -> bool {
        match self.action {
            Action::Atomic(_, Atomic::Exchange | Atomic::CompareSwap) => true,
            Action::Atomic(..) => self.out != DISCARD,
            _ => false,
        }
    }
}

/// Why a kernel cannot be run.
#[derive(Clone, Debug)]
pub(crate) struct Unsupported {
    pub reason: String,
    /// The line, as `SourceMap::locate` takes it, or zero.
    pub line: u32,
}

impl<T: Into<String>> From<T> for Unsupported {
    fn from(reason: T) -> Self {
        Self { reason: reason.into(), line: 0 }
    }
}
