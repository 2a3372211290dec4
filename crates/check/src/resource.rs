//! What a kernel takes from outside: blocks, uniforms, samplers and images.

use crate::code::{Register, ZERO};
use crate::types::{Shape, TextureType, Type};
use gles_compute::types::Scalar;
use std::sync::Arc;

/// Something that a [`Launch`](crate::Launch) binds or sets.
#[derive(Clone, Debug)]
pub struct Resource {
    pub(crate) name: String,
    /// What the kernel's text calls it. This is empty for a block with no instance name.
    pub(crate) variable: String,
    pub(crate) kind: ResourceKind,
    pub(crate) ty: Arc<Type>,
    pub(crate) binding: Option<u32>,
    /// A uniform's first register, or the one with the length of a block's open array.
    pub(crate) register: Register,
    pub(crate) is_used: bool,
    pub(crate) is_written: bool,
}

/// The kinds of [`Resource`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResourceKind {
    /// A `buffer` block.
    StorageBlock,
    /// A `uniform` block.
    UniformBlock,
    /// The `atomic_uint`s of one binding, named for the first.
    AtomicCounters,
    /// A uniform outside any block.
    Uniform,
    /// A `sampler2D` or the like.
    Sampler,
    /// An `image2D` or the like.
    Image,
}

impl Resource {
    pub(crate) fn new(name: String, kind: ResourceKind, ty: Arc<Type>) -> Self {
        let variable = name.clone();
        Self {
            name,
            variable,
            kind,
            ty,
            binding: None,
            register: ZERO,
            is_used: false,
            is_written: false,
        }
    }

    /// Its name. Each element of an array of blocks or textures is a resource, such as `planes[1]`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is.
    pub fn kind(&self) -> ResourceKind {
        self.kind
    }

    /// Its GLSL type, such as `vec2[3]` or `usampler2D`. A block's type is its name.
    pub fn type_name(&self) -> String {
        self.ty.to_string()
    }

    /// The word and the type of each scalar, in the order of declaration and with matrices by
    /// columns. Padding is skipped, and an array that has no length goes on to the last word.
    pub fn scalars(&self) -> impl Iterator<Item = (u32, Scalar)> {
        (0..=u32::MAX).map_while(|index| self.ty.nth_scalar(index))
    }

    /// The type of the scalar that is `word` 32-bit words from its start.
    pub fn scalar_at(&self, word: u32) -> Scalar {
        self.ty.scalar_at(word)
    }

    /// The GLSL for the scalar that is `word` 32-bit words from its start, such as `points[3].x`.
    pub fn element_at(&self, word: u32) -> String {
        self.ty.element_at(&self.variable, word)
    }

    /// The bytes of a uniform or a block, not counting an array that has no length.
    pub fn size(&self) -> usize {
        self.ty.words as usize * 4
    }

    /// The bytes from one element to the next, if this is a block whose last array has no length.
    pub fn stride(&self) -> Option<usize> {
        self.ty.open_array().map(|(_, stride)| stride as usize * 4)
    }

    /// The `binding` that the text gives it. Where the text gives none, this may be 0.
    pub fn binding(&self) -> Option<u32> {
        self.binding
    }

    /// The format that an image is declared with, such as `rgba8`.
    pub fn format(&self) -> Option<&'static str> {
        self.texture()?.format
    }

    /// Whether `main` can reach it. One that is not used need not be bound.
    pub fn is_used(&self) -> bool {
        self.is_used
    }

    /// Whether the kernel has a store or an atomic to it.
    pub fn is_written(&self) -> bool {
        self.is_written
    }

    pub(crate) fn texture(&self) -> Option<TextureType> {
        match self.ty.shape {
            Shape::Texture(texture) => Some(texture),
            _ => None,
        }
    }
}
