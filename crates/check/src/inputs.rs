//! Gathers what a launch is given into one memory and one set of registers.

use crate::checks::marks::Word;
use crate::code::{Code, Register};
use crate::machine::{Binding, View};
use crate::resource::{Resource, ResourceKind};
use crate::types::{Type, split_name};
use gles_compute::types::{Element, Scalar};
use gles_compute::{Error, ErrorKind};
use std::ops::Range;

/// The buffers, images and uniforms of a launch.
#[derive(Clone, Debug)]
pub(crate) struct Inputs {
    /// Every buffer and image, one after another.
    pub memory: Vec<u32>,
    /// One for each resource.
    pub bindings: Vec<Option<Binding>>,
    pub registers: Vec<Word>,
}

impl Inputs {
    /// Until a uniform is set or a block is bound, nothing that is computed from it is reported.
    pub fn new(code: &Code) -> Self {
        let mut registers: Vec<_> = code.registers.iter().copied().map(Word::new).collect();
        for resource in &code.resources {
            let first = resource.register as usize;
            match resource.kind {
                ResourceKind::Uniform => {
                    registers[first..][..resource.ty.words as usize].fill(Word::REPORTED);
                }
                ResourceKind::StorageBlock => registers[first] = Word::REPORTED,
                _ => {}
            }
        }
        Self { memory: Vec::new(), bindings: vec![None; code.resources.len()], registers }
    }

    /// Appends to the memory, and pads the last word with zeros. Gives `None` past 16 GiB.
    pub fn add_memory(&mut self, bytes: &[u8]) -> Option<Range<u32>> {
        let start = self.memory.len();
        let end = u32::try_from(start + bytes.len().div_ceil(4)).ok()?;
        self.memory.resize(end as usize, 0);
        // SAFETY: the words from `start` have room for the bytes, and any bits make a `u32`.
        unsafe {
            self.memory[start..].as_mut_ptr().cast::<u8>().copy_from(bytes.as_ptr(), bytes.len());
        }
        Some(start as u32..end)
    }

    /// Binds a block, or with a view a texture, to part of the memory.
    pub fn bind(&mut self, code: &Code, index: usize, words: Range<u32>, view: Option<View>) {
        let resource = &code.resources[index];
        if let Some((offset, stride)) = resource.ty.open_array() {
            let length = (words.end - words.start).saturating_sub(offset) / stride;
            self.registers[resource.register as usize] = Word::new(length);
        }
        self.bindings[index] = Some(Binding { words, can_change: false, view });
    }

    /// Sets the scalars of a uniform of type `ty` that starts at register `first`.
    pub fn set(&mut self, first: Register, ty: &Type, words: impl IntoIterator<Item = u32>) {
        for (leaf, bits) in ty.leaves(false).into_iter().zip(words) {
            let is_bool = leaf.scalar == Scalar::Bool;
            let bits = if is_bool { u32::from(bits != 0) } else { bits };
            self.registers[(first + leaf.offset) as usize] = Word::new(bits);
        }
    }

    /// The resources that the kernel uses and that have not been given.
    pub fn missing<'a>(&self, code: &'a Code) -> impl Iterator<Item = &'a Resource> {
        let is_given = |index: usize, resource: &Resource| match resource.kind {
            ResourceKind::Uniform => resource.ty.leaves(false).iter().all(|leaf| {
                let word = self.registers[(resource.register + leaf.offset) as usize];
                leaf.texture.is_some() || word.is_defined()
            }),
            _ => self.bindings[index].is_some(),
        };
        let resources = code.resources.iter().enumerate();
        resources.filter(move |(index, it)| it.is_used && !is_given(*index, it)).map(|(_, it)| it)
    }

    /// The bindings, with those marked that overlap one that the kernel writes.
    pub fn bindings_for(&self, code: &Code) -> Vec<Option<Binding>> {
        let bound = code.resources.iter().zip(&self.bindings);
        let written: Vec<_> =
            bound.filter(|(resource, _)| resource.is_written).flat_map(|(_, it)| it).collect();
        let mut bindings = self.bindings.clone();
        for Binding { words, can_change, .. } in bindings.iter_mut().flatten() {
            *can_change =
                written.iter().any(|it| it.words.start < words.end && words.start < it.words.end);
        }
        bindings
    }
}

/// The first register and the type of a uniform or a part of one, such as `lights[2].colour`.
pub(crate) fn find_uniform<'a>(code: &'a Code, path: &str) -> Option<(Register, &'a Type)> {
    let (name, rest) = split_name(path);
    let mut uniforms = code.resources.iter().filter(|it| it.kind == ResourceKind::Uniform);
    let uniform = uniforms.find(|uniform| uniform.name == name)?;
    let (offset, ty) = uniform.ty.part(rest)?;
    Some((uniform.register + offset, ty))
}

pub(crate) fn too_large() -> Error {
    Error::new(ErrorKind::Limit, "a launch can have 16 GiB of buffers and images at most")
}

pub(crate) fn bytes_of<T: Element>(items: &[T]) -> &[u8] {
    // SAFETY: an `Element` has no padding.
    unsafe { std::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) }
}

/// As many elements as the bytes hold.
pub(crate) fn elements_of<T: Element>(bytes: &[u8]) -> Vec<T> {
    let chunks = bytes.chunks_exact(size_of::<T>().max(1));
    // SAFETY: each chunk holds a `T`, and every bit pattern is a value of an `Element`.
    chunks.map(|chunk| unsafe { chunk.as_ptr().cast::<T>().read_unaligned() }).collect()
}
