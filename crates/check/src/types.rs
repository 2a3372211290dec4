//! GLSL types with their layout. Every scalar is one 32-bit word, and offsets count words.

use gles_compute::types::Scalar;
use std::fmt::{self, Write};
use std::sync::Arc;

/// A type, as it is laid out in one place.
#[derive(Debug)]
pub(crate) struct Type {
    pub shape: Shape,
    /// The words from its start to the end of its last scalar. An array with no length has none.
    pub words: u32,
    /// How many scalars a value holds. Like `words`, this saturates.
    pub scalars: u32,
    /// How deeply arrays and structs nest in it.
    pub depth: u32,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Scalar(Scalar),
    /// A vector, a matrix or an array. With no length, the bound buffer decides.
    Sequence {
        class: Class,
        element: Arc<Type>,
        length: Option<u32>,
        stride: u32,
    },
    Struct {
        name: String,
        members: Vec<Member>,
    },
    Texture(TextureType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Vector,
    Matrix,
    Array,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub name: String,
    pub offset: u32,
    pub ty: Arc<Type>,
    pub mediump: bool,
}

/// A sampler or an image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureType {
    pub scalar: Scalar,
    pub geometry: Geometry,
    pub is_array: bool,
    pub is_shadow: bool,
    pub is_sampler: bool,
    pub format: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Geometry {
    Flat,
    Volume,
    /// Six faces, which are stored as layers.
    Cube,
    Buffer,
    /// Its samples are stored as levels of one size.
    Multisample,
}

impl TextureType {
    /// How many numbers name one texel.
    pub fn coordinates(self) -> usize {
        match self.geometry {
            Geometry::Buffer => 1,
            Geometry::Flat | Geometry::Multisample if !self.is_array => 2,
            _ => 3,
        }
    }
}

/// One scalar or texture within a value.
#[derive(Clone, Copy)]
pub(crate) struct Leaf {
    pub offset: u32,
    pub scalar: Scalar,
    pub mediump: bool,
    pub texture: Option<TextureType>,
}

impl Type {
    pub fn new(shape: Shape) -> Arc<Self> {
        let (words, scalars, depth) = match &shape {
            Shape::Scalar(_) | Shape::Texture(_) => (1, 1, 0),
            Shape::Sequence { element, length: None | Some(0), .. } => (0, 0, element.depth + 1),
            Shape::Sequence { element, length: Some(length), stride, .. } => (
                stride.saturating_mul(length - 1).saturating_add(element.words),
                element.scalars.saturating_mul(*length),
                element.depth + 1,
            ),
            Shape::Struct { members, .. } => members.iter().fold((0, 0u32, 0), |sum, member| {
                (
                    member.offset.saturating_add(member.ty.words).max(sum.0),
                    sum.1.saturating_add(member.ty.scalars),
                    sum.2.max(member.ty.depth + 1),
                )
            }),
        };
        Arc::new(Self { shape, words, scalars, depth })
    }

    /// The type of the first scalar, which is that of all in a vector or a matrix.
    pub fn scalar(&self) -> Scalar {
        match &self.shape {
            Shape::Scalar(scalar) | Shape::Texture(TextureType { scalar, .. }) => *scalar,
            Shape::Sequence { element, .. } => element.scalar(),
            Shape::Struct { members, .. } => {
                members.first().map_or(Scalar::Uint, |member| member.ty.scalar())
            }
        }
    }

    /// The scalars in the order of a flattened value: by member, element, column and component.
    pub fn leaves(&self, mediump: bool) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.collect_leaves(0, mediump, &mut leaves);
        leaves
    }

    fn collect_leaves(&self, offset: u32, mediump: bool, leaves: &mut Vec<Leaf>) {
        match &self.shape {
            &Shape::Scalar(scalar) => leaves.push(Leaf { offset, scalar, mediump, texture: None }),
            &Shape::Texture(ty) => {
                leaves.push(Leaf { offset, scalar: ty.scalar, mediump: false, texture: Some(ty) });
            }
            Shape::Sequence { element, length, stride, .. } => {
                for index in 0..length.unwrap_or(0) {
                    let offset = offset.saturating_add(index.saturating_mul(*stride));
                    element.collect_leaves(offset, mediump, leaves);
                }
            }
            Shape::Struct { members, .. } => {
                for member in members {
                    let offset = offset.saturating_add(member.offset);
                    member.ty.collect_leaves(offset, mediump || member.mediump, leaves);
                }
            }
        }
    }

    /// The GLSL for the scalar at `offset` of the variable `name`, such as `lights[2].colour.x`.
    pub fn element_at(&self, name: &str, mut offset: u32) -> String {
        let (mut ty, mut path) = (self, name.to_owned());
        while let Some((index, start, part)) = ty.part_at(offset) {
            match &ty.shape {
                Shape::Struct { members, .. } => path = member_path(&path, &members[index].name),
                Shape::Sequence { class: Class::Vector, .. } if index < 4 => {
                    path.extend(['.', ['x', 'y', 'z', 'w'][index]]);
                }
                _ => _ = write!(path, "[{index}]"),
            }
            (ty, offset) = (part, offset - start);
        }
        path
    }

    /// The type of the scalar at `offset`.
    pub fn scalar_at(&self, offset: u32) -> Scalar {
        match self.part_at(offset) {
            Some((_, start, part)) => part.scalar_at(offset - start),
            None => self.scalar(),
        }
    }

    /// The offset and type of the scalar that comes `index`th in a flattened value.
    pub fn nth_scalar(&self, mut index: u32) -> Option<(u32, Scalar)> {
        let (start, (offset, scalar)) = match &self.shape {
            Shape::Scalar(_) | Shape::Texture(_) => {
                return (index == 0).then(|| (0, self.scalar()));
            }
            Shape::Sequence { element, length, stride, .. } => {
                let position = index.checked_div(element.scalars)?;
                length.is_none_or(|length| position < length).then_some(())?;
                (position.checked_mul(*stride)?, element.nth_scalar(index % element.scalars)?)
            }
            Shape::Struct { members, .. } => {
                let (last, others) = members.split_last()?;
                let holds_it = |member: &&Member| {
                    index.checked_sub(member.ty.scalars).map(|rest| index = rest).is_none()
                };
                let member = others.iter().find(holds_it).unwrap_or(last);
                (member.offset, member.ty.nth_scalar(index)?)
            }
        };
        Some((start.checked_add(offset)?, scalar))
    }

    /// The index, start and type of the member or element that holds the word at `offset`.
    fn part_at(&self, offset: u32) -> Option<(usize, u32, &Type)> {
        match &self.shape {
            Shape::Sequence { element, stride, .. } => {
                let index = match element.shape {
                    // The columns of a row-major matrix are interleaved.
                    Shape::Sequence { stride: row, .. } if row > *stride => offset % row,
                    _ => offset / stride.max(&1),
                };
                Some((index as usize, index * stride, element))
            }
            Shape::Struct { members, .. } => {
                let index = members.iter().rposition(|member| member.offset <= offset)?;
                Some((index, members[index].offset, &members[index].ty))
            }
            Shape::Scalar(_) | Shape::Texture(_) => None,
        }
    }

    /// The offset and type of the part that `path` names, such as `[2].colour`.
    pub fn part(&self, path: &str) -> Option<(u32, &Type)> {
        if path.is_empty() {
            return Some((0, self));
        }
        let (offset, ty, rest) = match &self.shape {
            Shape::Sequence { element, length, stride, .. } => {
                let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
                let index = index.parse().ok().filter(|index| length.is_none_or(|n| *index < n))?;
                (stride.checked_mul(index)?, element, rest)
            }
            Shape::Struct { members, .. } => {
                let (name, rest) = split_name(path.strip_prefix('.').unwrap_or(path));
                let member = members.iter().find(|member| member.name == name)?;
                (member.offset, &member.ty, rest)
            }
            Shape::Scalar(_) | Shape::Texture(_) => return None,
        };
        let (within, ty) = ty.part(rest)?;
        Some((offset.checked_add(within)?, ty))
    }

    /// The offset and stride of a block's last member, if that is an array with no length.
    pub fn open_array(&self) -> Option<(u32, u32)> {
        let Shape::Struct { members, .. } = &self.shape else { return None };
        let last = members.last()?;
        match last.ty.shape {
            Shape::Sequence { length: None, stride, .. } => Some((last.offset, stride.max(1))),
            _ => None,
        }
    }
}

/// Splits `lights[2].colour` into `lights` and the rest.
pub(crate) fn split_name(path: &str) -> (&str, &str) {
    path.split_at(path.find(['.', '[']).unwrap_or(path.len()))
}

/// The name of a member. A block with no instance name has an empty `owner`.
pub(crate) fn member_path(owner: &str, member: &str) -> String {
    if owner.is_empty() { member.to_owned() } else { format!("{owner}.{member}") }
}

/// A scalar as GLSL would write it.
pub(crate) fn show(scalar: Scalar, bits: u32) -> String {
    match scalar {
        Scalar::Float => format!("{:?}", f32::from_bits(bits)),
        Scalar::Int => bits.cast_signed().to_string(),
        Scalar::Bool => (bits != 0).to_string(),
        _ => bits.to_string(),
    }
}

/// A position or a size, such as `(3, 0)`. One of one axis is a plain number.
pub(crate) fn tuple(axes: &[impl fmt::Display]) -> String {
    let joined = axes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if axes.len() == 1 { joined } else { format!("({joined})") }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, prefix) = match self.scalar() {
            Scalar::Float => ("float", ""),
            Scalar::Int => ("int", "i"),
            Scalar::Bool => ("bool", "b"),
            _ => ("uint", "u"),
        };
        match &self.shape {
            Shape::Scalar(_) => f.write_str(name),
            Shape::Struct { name, .. } => f.write_str(name),
            Shape::Sequence { element, length: None, .. } => write!(f, "{element}[]"),
            Shape::Sequence { class, element, length: Some(length), .. } => match class {
                Class::Vector => write!(f, "{prefix}vec{length}"),
                Class::Matrix if *length == element.scalars => write!(f, "mat{length}"),
                Class::Matrix => write!(f, "mat{length}x{}", element.scalars),
                Class::Array => write!(f, "{element}[{length}]"),
            },
            Shape::Texture(texture) => {
                let kind = if texture.is_sampler { "sampler" } else { "image" };
                let geometry = match texture.geometry {
                    Geometry::Flat => "2D",
                    Geometry::Volume => "3D",
                    Geometry::Cube => "Cube",
                    Geometry::Buffer => "Buffer",
                    Geometry::Multisample => "2DMS",
                };
                let array = if texture.is_array { "Array" } else { "" };
                let shadow = if texture.is_shadow { "Shadow" } else { "" };
                write!(f, "{prefix}{kind}{geometry}{array}{shadow}")
            }
        }
    }
}
