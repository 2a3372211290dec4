//! The resources and parameter values of one dispatch.

use crate::compute::backend::ImageAccess;
use crate::compute::inspect::UniformValue;
use crate::compute::kernel::Signature;
use crate::compute::resource::{BufferView, Sampling, Texture};
use std::sync::Arc;

/// What is in one of a signature's slots.
#[derive(Clone)]
pub(crate) enum Binding {
    /// In a dispatch, only a uniform block that was filled by `set` has nothing.
    None,
    /// GL gets `size` bytes from the view's start. That may take in padding after the view. It is 0
    /// if the view is too short to bind, since it leaves a run-time-sized array empty.
    Buffer {
        view: BufferView,
        size: usize,
    },
    Image(Arc<Texture>, ImageAccess),
    Sampled(Arc<Texture>, Sampling),
}

#[derive(Clone)]
pub(crate) struct ArgumentValues {
    /// One for each of the signature's slots.
    pub bindings: Vec<Binding>,
    /// The plain uniforms, laid out as the signature's `Parameters` say.
    pub words: Vec<u32>,
    /// The uniform blocks. It is empty until one is set, since a block that takes a buffer may be
    /// large.
    pub block_words: Vec<u32>,
    /// The slot of `shader_params` and its binding, if the user has moved it.
    pub moved_block: Option<(usize, u32)>,
    /// The slots that have their resource only because they share a binding with another.
    pub inherited: Vec<usize>,
    /// Whether some buffer leaves its block's run-time-sized array empty.
    pub has_empty_array: bool,
    /// See `Signature::keeps_inactive_values`. Later ones override earlier ones.
    pub inactive: Vec<UniformValue>,
}

impl ArgumentValues {
    /// With nothing bound and nothing set.
    pub(crate) fn blank(signature: &Signature) -> Self {
        Self {
            bindings: signature.slots.iter().map(|_| Binding::None).collect(),
            words: signature.parameters.blank.clone(),
            block_words: Vec::new(),
            moved_block: None,
            inherited: Vec::new(),
            has_empty_array: false,
            inactive: Vec::new(),
        }
    }

    /// The buffers that leave a run-time-sized array empty, with their slots.
    pub(crate) fn too_short_to_bind(&self) -> impl Iterator<Item = (usize, &BufferView)> + Clone {
        self.bindings.iter().enumerate().filter_map(|(slot, binding)| match binding {
            Binding::Buffer { view, size: 0 } => Some((slot, view)),
            _ => None,
        })
    }

    /// The length in bytes of the buffer at `slot`.
    pub(super) fn bytes_at(&self, slot: usize) -> usize {
        if let Binding::Buffer { view, .. } = &self.bindings[slot] { view.len } else { 0 }
    }

    /// The binding index of the block at `slot`.
    pub(crate) fn block_index(&self, signature: &Signature, slot: usize) -> u32 {
        let moved = self.moved_block.filter(|(moved, _)| *moved == slot);
        moved.map_or(signature.slots[slot].index, |(_, index)| index)
    }
}
