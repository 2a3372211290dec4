//! Builds each of a module's types with the layout that its decorations give it.

use super::{Instruction, Module};
use crate::code::Unsupported;
use crate::types::{Class, Geometry, Member, Shape, TextureType, Type};
use gles_compute::types::Scalar;
use spirv::{Decoration, Dim, ImageFormat, Op};
use std::sync::Arc;

/// How deeply arrays and structs may nest, since types are walked by recursion.
const MAX_DEPTH: u32 = 64;

impl Module<'_> {
    /// Records a type. Others, such as 16-bit ones, stay unknown, which is an error where used.
    pub(super) fn declare_type(&mut self, it: Instruction) -> Result<(), Unsupported> {
        let (id, inner) = (it.at(0), it.at(1));
        let shape = match it.op {
            Op::TypeBool => Shape::Scalar(Scalar::Bool),
            Op::TypeFloat if it.at(1) == 32 => Shape::Scalar(Scalar::Float),
            Op::TypeInt if it.at(1) == 32 => {
                Shape::Scalar(if it.at(2) == 0 { Scalar::Uint } else { Scalar::Int })
            }
            Op::TypeVector => self.sequence(it, Class::Vector, Some(it.at(2)))?,
            Op::TypeMatrix => self.sequence(it, Class::Matrix, Some(it.at(2)))?,
            Op::TypeRuntimeArray => self.sequence(it, Class::Array, None)?,
            Op::TypeArray => {
                let length =
                    self.scalar_constant(it.at(2)).ok_or("an array has no fixed length")?;
                self.sequence(it, Class::Array, Some(length))?
            }
            Op::TypeStruct => self.structure(it)?,
            Op::TypeImage => Shape::Texture(texture(it, self.ty(inner)?.scalar())),
            Op::TypeSampledImage | Op::TypePointer => {
                let inner = it.operands.last().copied().unwrap_or(0);
                self.inner_types.insert(id, inner);
                self.types.insert(id, self.ty(inner)?);
                return Ok(());
            }
            _ => return Ok(()),
        };
        let ty = Type::new(shape);
        if ty.depth > MAX_DEPTH {
            return Err(format!("its types nest more than {MAX_DEPTH} deep").into());
        }
        self.types.insert(id, ty);
        Ok(())
    }

    fn sequence(
        &mut self,
        it: Instruction,
        class: Class,
        length: Option<u32>,
    ) -> Result<Shape, Unsupported> {
        self.inner_types.insert(it.at(0), it.at(1));
        let element = self.ty(it.at(1))?;
        let stride = self.decoration(it.at(0), Decoration::ArrayStride);
        let stride = stride.map_or(element.words, |bytes| bytes / 4);
        Ok(Shape::Sequence { class, element, length, stride })
    }

    fn structure(&self, it: Instruction) -> Result<Shape, Unsupported> {
        let id = it.at(0);
        let mut members = Vec::new();
        let mut end = 0;
        for (index, type_id) in (0..).zip(it.from(1)) {
            let decoration = |which| self.member_decoration(id, index, which);
            let mut ty = self.ty(*type_id)?;
            if let Some(bytes) = decoration(Decoration::MatrixStride) {
                ty = with_matrix_layout(&ty, bytes / 4, decoration(Decoration::RowMajor).is_some());
            }
            let offset = decoration(Decoration::Offset).map_or(end, |bytes| bytes / 4);
            end = offset.saturating_add(ty.words);
            let name = self.member_name(id, index).to_owned();
            let mediump = decoration(Decoration::RelaxedPrecision).is_some();
            members.push(Member { name, offset, ty, mediump });
        }
        Ok(Shape::Struct { name: self.name(id).to_owned(), members })
    }
}

/// SPIR-V gives a matrix's layout on the member that holds it. This moves it into the type.
fn with_matrix_layout(ty: &Arc<Type>, matrix_stride: u32, row_major: bool) -> Arc<Type> {
    let &Shape::Sequence { class, ref element, length, stride } = &ty.shape else {
        return ty.clone();
    };
    let stride = match (class, row_major) {
        (Class::Array, _) => stride,
        (Class::Matrix, false) | (Class::Vector, true) => matrix_stride,
        (Class::Matrix, true) | (Class::Vector, false) => 1,
    };
    let element = with_matrix_layout(element, matrix_stride, row_major);
    Type::new(Shape::Sequence { class, element, length, stride })
}

fn texture(it: Instruction, scalar: Scalar) -> TextureType {
    let (is_shadow, is_array, is_multisample) = (it.at(3) == 1, it.at(4) == 1, it.at(5) == 1);
    let geometry = match Dim::from_u32(it.at(2)) {
        _ if is_multisample => Geometry::Multisample,
        Some(Dim::Dim3D) => Geometry::Volume,
        Some(Dim::DimCube) => Geometry::Cube,
        Some(Dim::DimBuffer) => Geometry::Buffer,
        _ => Geometry::Flat,
    };
    let format = ImageFormat::from_u32(it.at(7)).and_then(|format| {
        Some(match format {
            ImageFormat::Rgba32f => "rgba32f",
            ImageFormat::Rgba16f => "rgba16f",
            ImageFormat::R32f => "r32f",
            ImageFormat::Rgba8 => "rgba8",
            ImageFormat::Rgba8Snorm => "rgba8_snorm",
            ImageFormat::Rgba32i => "rgba32i",
            ImageFormat::Rgba16i => "rgba16i",
            ImageFormat::Rgba8i => "rgba8i",
            ImageFormat::R32i => "r32i",
            ImageFormat::Rgba32ui => "rgba32ui",
            ImageFormat::Rgba16ui => "rgba16ui",
            ImageFormat::Rgba8ui => "rgba8ui",
            ImageFormat::R32ui => "r32ui",
            _ => return None,
        })
    });
    TextureType { scalar, geometry, is_array, is_shadow, is_sampler: it.at(6) == 1, format }
}
