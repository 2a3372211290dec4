//! One build of a kernel, and the values that its uniforms hold.
//!
//! The fields are atomic only so that kernels can be shared between threads: the device's lock orders
//! every access.

use super::gl_types::{Setter, setter};
use super::{Linked, Signature};
use crate::compute::backend::Object;
use crate::compute::reflect::{Block, BlockKind, TextureKind};
use crate::gl;
use crate::source::{LENGTHS_UNIFORM, SPLIT_UNIFORMS};
use crate::sys::gl::*;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

struct UniformSlot {
    location: GLint,
    count: GLsizei,
    set: Setter,
    /// Where its value starts in a launch's words.
    start: usize,
    /// What the program has, so that only changes are sent.
    held: Box<[AtomicU32]>,
}

/// A hidden uniform that stands for the `.length()` of a block's run-time-sized array.
struct LengthUniform {
    location: GLint,
    /// The block's slot.
    slot: usize,
    /// The byte at which the array starts.
    offset: usize,
    stride: usize,
    held: AtomicU32,
}

impl LengthUniform {
    /// It is `None` if the driver has optimised the block away.
    fn new(location: GLint, blocks: &[Block], name: &str) -> Option<Self> {
        let is_named = |block: &Block| block.kind == BlockKind::Storage && block.name == name;
        let slot = blocks.iter().position(is_named)?;
        let first = blocks[slot].members.iter().find(|member| member.is_unsized())?;
        let stride = first.outer_array.or(first.array)?.stride.max(1);
        Some(Self { location, slot, offset: first.offset, stride, held: UNKNOWN.into() })
    }
}

pub(crate) struct Program {
    pub object: Object,
    uniforms: Vec<UniformSlot>,
    /// Each sampler's location and unit.
    samplers: Vec<(GLint, GLint)>,
    /// For each of the kernel's blocks: its index if it is a uniform block, and its binding now.
    blocks: Vec<(Option<GLuint>, AtomicU32)>,
    split_locations: [GLint; 3],
    lengths: Vec<LengthUniform>,
    /// The backend's turn in which the program was last set up. Other GL code may have changed it since.
    turn: AtomicU64,
}

const UNKNOWN: u32 = u32::MAX;

impl Program {
    /// Finds where this build keeps each of the signature's uniforms and blocks, and the lengths of
    /// the `measured_blocks`.
    pub(super) fn new(linked: Linked, signature: &Signature, measured_blocks: &[String]) -> Self {
        let Signature { interface, parameters, .. } = signature;
        let program = linked.object.name();
        let locate = |name: &str| gl::get_program_resource_location(program, GL_UNIFORM, name);
        let uniforms = parameters.list.iter().filter(|parameter| parameter.block.is_none());
        let uniforms = uniforms.filter_map(|parameter| {
            Some(UniformSlot {
                location: locate(&parameter.name),
                count: parameter.len as GLsizei,
                set: setter(parameter.ty)?,
                start: parameter.start,
                held: (0..parameter.len * parameter.ty.components()).map(|_| 0.into()).collect(),
            })
        });
        let samplers = interface.textures.iter().filter(|one| one.kind == TextureKind::Sampler);
        let built = linked.interface.blocks.iter().filter(|one| one.kind == BlockKind::Uniform);
        let blocks = interface.blocks.iter().map(|block| {
            let index =
                built.clone().position(|one| one.kind == block.kind && one.name == block.name);
            (index.map(|index| index as GLuint), AtomicU32::new(UNKNOWN))
        });
        let lengths = measured_blocks.iter().enumerate().filter_map(|(index, name)| {
            LengthUniform::new(
                locate(&format!("{LENGTHS_UNIFORM}[{index}]")),
                &interface.blocks,
                name,
            )
        });
        Self {
            uniforms: uniforms.collect(),
            lengths: lengths.collect(),
            samplers: samplers.map(|one| (locate(&one.name), one.unit as GLint)).collect(),
            blocks: blocks.collect(),
            split_locations: SPLIT_UNIFORMS.map(locate),
            turn: AtomicU64::new(0),
            object: linked.object,
        }
    }

    /// Gives the program, which must be in use, all of its state once in each turn.
    pub(crate) fn set_up(&self, turn: u64, words: &[u32]) {
        if self.turn.load(Relaxed) != turn {
            self.turn.store(turn, Relaxed);
            self.set_everything(words);
        }
    }

    #[cold]
    fn set_everything(&self, words: &[u32]) {
        for (location, unit) in &self.samplers {
            // SAFETY: there is one value.
            unsafe { glUniform1iv(*location, 1, unit) }
        }
        self.blocks.iter().for_each(|(_, binding)| binding.store(UNKNOWN, Relaxed));
        self.lengths.iter().for_each(|length| length.held.store(UNKNOWN, Relaxed));
        self.set_uniforms(words, true);
    }

    /// Sends the uniforms that differ from `words`, or all. The program must be in use.
    #[inline]
    pub(crate) fn set_uniforms(&self, words: &[u32], all: bool) {
        for UniformSlot { location, count, set, start, held } in &self.uniforms {
            let value = &words[*start..*start + held.len()];
            let replace = |held: &AtomicU32, word: &u32| {
                let differs = held.load(Relaxed) != *word;
                held.store(*word, Relaxed);
                differs
            };
            let differs = match (&held[..], value) {
                // Most are scalars, which cost less than starting a loop.
                ([held], [word]) => replace(held, word),
                _ => held
                    .iter()
                    .zip(value)
                    .fold(false, |any, (held, word)| any | replace(held, word)),
            };
            if differs || all {
                // SAFETY: `held`, and so `value`, has the words of `count` values of this type.
                unsafe { set(*location, *count, value.as_ptr()) }
            }
        }
    }

    /// Sends the array lengths that have changed, given the bytes at each slot. The program must be
    /// in use.
    pub(crate) fn set_lengths(&self, bytes_at: impl Fn(usize) -> usize) {
        for LengthUniform { location, slot, offset, stride, held } in &self.lengths {
            let len = bytes_at(*slot).saturating_sub(*offset) / stride;
            let len = GLint::try_from(len).unwrap_or(GLint::MAX);
            if held.swap(len as u32, Relaxed) != len as u32 {
                // SAFETY: there is one value.
                unsafe { glUniform1iv(*location, 1, &len) }
            }
        }
    }

    /// Makes the kernel's uniform block at `slot` read from `binding`.
    pub(crate) fn bind_block(&self, slot: usize, binding: u32) {
        if let (Some(index), now) = &self.blocks[slot]
            && now.swap(binding, Relaxed) != binding
        {
            // SAFETY: the call takes no pointer.
            unsafe { glUniformBlockBinding(self.object.name(), *index, binding) }
        }
    }

    /// Tells a split build, which must be in use, which piece comes next.
    pub(crate) fn set_piece(&self, first_group: [u32; 3], local_size: [u32; 3], groups: [u32; 3]) {
        let first_invocation = [0, 1, 2].map(|axis| first_group[axis] * local_size[axis]);
        for (location, value) in
            self.split_locations.iter().zip([first_group, first_invocation, groups])
        {
            // SAFETY: there are three values.
            unsafe { glUniform3uiv(*location, 1, value.as_ptr()) }
        }
    }
}
