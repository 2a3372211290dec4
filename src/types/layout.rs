//! Describes where a Rust type keeps its numbers. Public only for the macros.

use super::{Scalar, ValueType};
use std::fmt;

/// The shape of an [`Element`](super::Element) in memory.
#[derive(Debug)]
pub enum Layout {
    /// A scalar, a vector, or a matrix with std430's column stride.
    Value(ValueType),
    /// Elements with nothing between them.
    Array { element: &'static Layout, len: usize },
    /// Fields with nothing between them.
    Struct { name: &'static str, size: usize, fields: &'static [Field] },
    /// A number narrower than any that GLSL has.
    Narrow { name: &'static str, size: usize },
    /// A word of any type.
    Word,
}

/// One field of a struct.
#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    pub layout: &'static Layout,
}

impl Field {
    fn glsl_name(&self) -> &'static str {
        self.name.strip_prefix("r#").unwrap_or(self.name)
    }
}

impl Layout {
    pub const fn size(&self) -> usize {
        match *self {
            Self::Value(ty) if ty.columns > 1 => ty.columns as usize * ty.alignment(),
            Self::Value(ty) => 4 * ty.components(),
            Self::Array { element, len } => element.size() * len,
            Self::Struct { size, .. } | Self::Narrow { size, .. } => size,
            Self::Word => 4,
        }
    }

    pub const fn std430_alignment(&self) -> usize {
        match *self {
            Self::Value(ty) => ty.alignment(),
            Self::Array { element, .. } => element.std430_alignment(),
            Self::Struct { mut fields, .. } => {
                let mut most = 4;
                while let [field, rest @ ..] = fields {
                    if field.layout.std430_alignment() > most {
                        most = field.layout.std430_alignment();
                    }
                    fields = rest;
                }
                most
            }
            Self::Narrow { .. } | Self::Word => 4,
        }
    }

    /// Whether std430 has this type, with these strides.
    pub const fn has_std430_twin(&self) -> bool {
        match *self {
            Self::Array { element, len } => {
                len > 0 && element.has_std430_twin() && element.fills_its_stride()
            }
            Self::Narrow { .. } => false,
            Self::Value(_) | Self::Struct { .. } | Self::Word => true,
        }
    }

    pub const fn fills_its_stride(&self) -> bool {
        self.size().is_multiple_of(self.std430_alignment())
    }

    /// The type inside any arrays, and how many of it they hold.
    pub(crate) fn innermost(&self) -> (&Layout, usize) {
        match *self {
            Self::Array { element, len } => {
                let (inner, count) = element.innermost();
                (inner, count * len)
            }
            Self::Value(_) | Self::Struct { .. } | Self::Narrow { .. } | Self::Word => (self, 1),
        }
    }

    /// The smallest part that has the bytes `first` and `last`, and where it starts.
    pub(crate) fn part_around(&self, first: usize, last: usize) -> (usize, &Layout) {
        let inner = match *self {
            Self::Array { element, .. } => Some((first - first % element.size(), element)),
            Self::Struct { fields, .. } => {
                fields.iter().rfind(|one| one.offset <= first).map(|one| (one.offset, one.layout))
            }
            Self::Value(_) | Self::Narrow { .. } | Self::Word => None,
        };
        let inner = inner.filter(|(start, inner)| last - start < inner.size());
        let Some((start, inner)) = inner else { return (0, self) };
        let (within, part) = inner.part_around(first - start, last - start);
        (start + within, part)
    }

    /// The type of the number that starts at `offset`. Padding has none.
    pub(crate) fn scalar_at(&self, offset: usize) -> Option<Scalar> {
        match self.part_around(offset, offset) {
            (start, Self::Value(ty)) => {
                ((offset - start) % ty.alignment() / 4 < ty.rows.into()).then_some(ty.scalar)
            }
            (_, Self::Word) => Some(Scalar::Uint),
            (_, Self::Array { .. } | Self::Struct { .. } | Self::Narrow { .. }) => None,
        }
    }

    /// Follows a path such as `.lights[1].colour` to its offset and type.
    pub(crate) fn find(&self, path: &str) -> Option<(usize, &Layout)> {
        let (offset, inner, rest) = match (self, path.as_bytes().first()) {
            (_, None) => return Some((0, self)),
            (Self::Array { element, len }, Some(b'[')) => {
                let (index, rest) = crate::util::leading_number(&path[1..])?;
                let index = Some(index as usize).filter(|index| index < len)?;
                (index * element.size(), *element, rest.strip_prefix(']')?)
            }
            (Self::Struct { fields, .. }, Some(b'.')) => {
                let end = path[1..].find(['.', '[']).map_or(path.len(), |at| at + 1);
                let field = fields.iter().find(|field| field.glsl_name() == &path[1..end])?;
                (field.offset, field.layout, &path[end..])
            }
            (Self::Array { .. } | Self::Struct { .. }, Some(_)) => return None,
            (Self::Value(_) | Self::Narrow { .. } | Self::Word, Some(_)) => return None,
        };
        inner.find(rest).map(|(within, found)| (offset + within, found))
    }

    /// The GLSL declarations of this struct and of those inside it, each behind a guard.
    pub fn glsl(&self) -> String {
        let Self::Struct { name, fields, .. } = *self.innermost().0 else { return String::new() };
        let mut text: String = fields.iter().map(|field| field.layout.glsl()).collect();
        text += &format!("#ifndef GLC_HAS_{name}\n#define GLC_HAS_{name}\nstruct {name} {{\n");
        for field in fields {
            let (mut ty, mut lengths) = (field.layout, String::new());
            while let Self::Array { element, len } = *ty {
                lengths += &format!("[{len}]");
                ty = element;
            }
            let ty = if matches!(ty, Self::Word) { &<u32 as super::Element>::LAYOUT } else { &ty };
            text += &format!("    {ty} {}{lengths};\n", field.glsl_name());
        }
        text + "};\n#endif\n"
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(ty) => ty.fmt(f),
            Self::Array { element, len } => write!(f, "{element}[{len}]"),
            Self::Struct { name, .. } | Self::Narrow { name, .. } => f.write_str(name),
            Self::Word => f.write_str("Word"),
        }
    }
}

/// What the crate's own types and its macros implement, and nothing else should.
pub trait Sealed {}

#[cfg(test)]
mod tests {
    use crate::types::{Element, Mat3, Scalar, Vec3};

    crate::gpu_struct! {
        struct Light { position: Vec3, r#type: u32 }
        struct Scene { rotation: Mat3, lights: [Light; 2] }
    }

    #[test]
    fn a_path_leads_to_its_offset_and_type() {
        let find = |path| Scene::LAYOUT.find(path).map(|(offset, ty)| format!("{ty} at {offset}"));
        assert_eq!(find(".lights").unwrap(), "Light[2] at 48");
        assert_eq!(find(".lights[1].type").unwrap(), "uint at 76");
        for path in ["lights", ".light", ".lights[2]", ".lights[1", ".lights.type", ".", "[0]"] {
            assert_eq!(find(path), None, "{path}");
        }
    }

    #[test]
    fn every_word_but_a_columns_padding_has_a_type() {
        let letter = |word: usize| match <[Scene; 2]>::LAYOUT.scalar_at(4 * word) {
            Some(Scalar::Float) => 'f',
            Some(_) => 'u',
            None => '-',
        };
        assert_eq!(String::from_iter((0..40).map(letter)), "fff-fff-fff-fffufffu".repeat(2));
    }
}
