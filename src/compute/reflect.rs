//! What a kernel takes, as the driver reports it. See [`Kernel::interface`](crate::Kernel::interface).
//!
//! Only what is active is here, and drivers differ in what they optimise away.

use super::format::Dimension;
use crate::types::{Scalar, ValueType};
use std::fmt;

/// A kernel's local size, resources and parameters. It displays as a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interface {
    /// Invocations in a work group, on each axis.
    pub local_size: [u32; 3],
    /// What buffers bind to, by kind and then by binding.
    pub blocks: Vec<Block>,
    /// The uniforms outside blocks, other than images and samplers.
    pub uniforms: Vec<Uniform>,
    /// What images bind to.
    pub textures: Vec<Texture>,
}

/// How a kernel uses a buffer. Each kind has its own binding indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockKind {
    /// A `buffer` block.
    Storage,
    /// A `uniform` block.
    Uniform,
    /// The `atomic_uint`s of one binding.
    AtomicCounters,
}

/// Something that a buffer binds to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// The block's name, or that of its first atomic counter.
    pub name: String,
    /// Its instance name, where the source shows one.
    pub instance: Option<String>,
    /// How the kernel uses it.
    pub kind: BlockKind,
    /// Its binding index.
    pub binding: u32,
    /// In bytes: a uniform block's size, or the least that another block needs, which counts no
    /// elements for an array without a length.
    pub size: usize,
    /// Its members, by offset.
    pub members: Vec<Member>,
    /// The least that GL wants bound. It counts one element of an array without a length, or else
    /// padding and members that are not active.
    pub(super) full_size: usize,
}

impl Block {
    pub(super) fn is_unsized(&self) -> bool {
        self.members.last().is_some_and(Member::is_unsized)
    }

    /// A uniform block's size without the padding after its last member.
    pub(super) fn members_end(&self) -> usize {
        self.members.last().map_or(0, Member::end)
    }
}

/// An array in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Array {
    /// The number of elements, or `None` if the bound buffer decides.
    pub len: Option<usize>,
    /// Bytes from one element to the next.
    pub stride: usize,
}

/// The bytes from an array's first element to its last, or 0 if it has no length.
fn to_last(array: Option<Array>) -> usize {
    array.map_or(0, |array| array.stride.saturating_mul(array.len.unwrap_or(1) - 1))
}

/// A scalar, vector or matrix in a block, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Its path within the block, such as `particles[0].position`.
    pub name: String,
    /// Its type, or that of its elements.
    pub ty: ValueType,
    /// Bytes from the start of the block.
    pub offset: usize,
    /// Set if it is an array itself.
    pub array: Option<Array>,
    /// Set if it stands for all elements of a storage block's array of structs or of arrays.
    pub outer_array: Option<Array>,
    /// Bytes from one column of a matrix to the next, or from one row if it is row-major.
    pub matrix_stride: usize,
    /// Whether it is a row-major matrix.
    pub row_major: bool,
}

impl Member {
    /// How many vectors make one element, and how many components each has.
    pub(super) fn vectors(&self) -> (usize, usize) {
        let (columns, rows) = (self.ty.columns.into(), self.ty.rows.into());
        if self.row_major { (rows, columns) } else { (columns, rows) }
    }

    /// The bytes from its first number to its last, within one element of any outer array.
    pub(super) fn size(&self) -> usize {
        let (vectors, components) = self.vectors();
        to_last(self.array).saturating_add((vectors - 1) * self.matrix_stride + 4 * components)
    }

    /// The offset just past its last element, within the first element of any array without a length.
    pub(super) fn end(&self) -> usize {
        self.offset.saturating_add(to_last(self.outer_array)).saturating_add(self.size())
    }

    pub(super) fn is_unsized(&self) -> bool {
        self.outer_array.or(self.array).is_some_and(|array| array.len.is_none())
    }
}

/// A uniform outside any block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uniform {
    /// Its name, or its path within a struct.
    pub name: String,
    /// Its type, or that of its elements.
    pub ty: ValueType,
    /// Its location.
    pub location: u32,
    /// Set if it is an array. The driver may leave out unused elements at the end.
    pub array_len: Option<usize>,
}

/// How a kernel uses an image. Each kind has its own units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureKind {
    /// `imageLoad`, `imageStore` and atomics.
    Image,
    /// `texture` and `texelFetch`.
    Sampler,
}

/// An image or sampler uniform.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// Its name, with an index if it is in an array.
    pub name: String,
    /// How the kernel uses it.
    pub kind: TextureKind,
    /// The kind of image that fits it. It is `None` only for a type that a maker's extension adds.
    pub dimension: Option<Dimension>,
    /// The type of what it gives the kernel.
    pub scalar: Scalar,
    /// Whether it is a shadow sampler, which compares a value with a depth image.
    pub is_shadow: bool,
    /// Its unit. A sampler that declares no binding is given one of its own.
    pub unit: u32,
    /// The formats that the source shows for it: one, or one for each `#if` branch, or none.
    pub formats: Vec<&'static str>,
}

impl Texture {
    /// The GLSL type, such as `uimage2D`.
    pub(super) fn type_name(&self) -> String {
        match self.dimension {
            Some(dimension) => {
                let suffix = if self.is_shadow { "Shadow" } else { "" };
                dimension.glsl_type(self.scalar, self.kind) + suffix
            }
            None => "a texture type that OpenGL ES 3.2 does not have".to_owned(),
        }
    }
}

impl fmt::Display for BlockKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Storage => "storage block",
            Self::Uniform => "uniform block",
            Self::AtomicCounters => "atomic counter",
        })
    }
}

impl fmt::Display for TextureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Image => "image",
            Self::Sampler => "sampler",
        })
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)?;
        match self.array.map(|array| array.len) {
            Some(Some(len)) => write!(f, "[{len}]"),
            Some(None) => f.write_str("[]"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Interface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.local_size;
        writeln!(f, "local size {x} x {y} x {z}")?;
        for Block { name, instance, kind, binding, size, members, .. } in &self.blocks {
            let instance = instance.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
            writeln!(f, "{kind} {name}{instance}: binding {binding}, at least {size} bytes")?;
            for member in members {
                write!(f, "  {:5}  {member}", member.offset)?;
                for array in [member.outer_array, member.array].into_iter().flatten() {
                    write!(f, ", stride {}", array.stride)?;
                }
                writeln!(f, "{}", if member.row_major { ", row-major" } else { "" })?;
            }
        }
        for Uniform { name, ty, location, array_len } in &self.uniforms {
            let len = array_len.map(|len| format!("[{len}]")).unwrap_or_default();
            writeln!(f, "uniform {ty} {name}{len}: location {location}")?;
        }
        for texture in &self.textures {
            let Texture { name, unit, formats, .. } = texture;
            let formats = formats.iter().map(|name| format!(", {name}")).collect::<String>();
            writeln!(f, "uniform {} {name}: unit {unit}{formats}", texture.type_name())?;
        }
        Ok(())
    }
}
