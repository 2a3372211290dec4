//! GL's codes for GLSL types, and the command that sets each.

use crate::compute::format::Dimension::{self, *};
use crate::compute::reflect::TextureKind::{self, *};
use crate::sys::gl::*;
use crate::types::Scalar::{self, *};
use crate::types::ValueType;

/// Sets `count` tightly packed values at a location of the current program.
pub(crate) type Setter = unsafe fn(GLint, GLsizei, *const u32);

macro_rules! value_types {
    ($($code:ident: $scalar:ident $columns:literal $rows:literal $command:ident $($transpose:ident)?,)*) => {
        #[allow(non_upper_case_globals, reason = "GL spells them so")]
        pub(super) fn value_type(code: GLenum) -> Option<ValueType> {
            match code {
                $($code => Some(ValueType::new($scalar, $columns, $rows)),)*
                _ => None,
            }
        }

        pub(super) fn setter(ty: ValueType) -> Option<Setter> {
            match (ty.scalar, ty.columns, ty.rows) {
                $(($scalar, $columns, $rows) => Some(|location, count, words| {
                    // SAFETY: a setter's caller has `count` values of this type.
                    unsafe { $command(location, count, $($transpose,)? words.cast()) }
                }),)*
                _ => None,
            }
        }
    };
}

value_types! {
    GL_FLOAT: Float 1 1 glUniform1fv,
    GL_FLOAT_VEC2: Float 1 2 glUniform2fv,
    GL_FLOAT_VEC3: Float 1 3 glUniform3fv,
    GL_FLOAT_VEC4: Float 1 4 glUniform4fv,
    GL_INT: Int 1 1 glUniform1iv,
    GL_INT_VEC2: Int 1 2 glUniform2iv,
    GL_INT_VEC3: Int 1 3 glUniform3iv,
    GL_INT_VEC4: Int 1 4 glUniform4iv,
    GL_UNSIGNED_INT: Uint 1 1 glUniform1uiv,
    GL_UNSIGNED_INT_VEC2: Uint 1 2 glUniform2uiv,
    GL_UNSIGNED_INT_VEC3: Uint 1 3 glUniform3uiv,
    GL_UNSIGNED_INT_VEC4: Uint 1 4 glUniform4uiv,
    GL_BOOL: Bool 1 1 glUniform1iv,
    GL_BOOL_VEC2: Bool 1 2 glUniform2iv,
    GL_BOOL_VEC3: Bool 1 3 glUniform3iv,
    GL_BOOL_VEC4: Bool 1 4 glUniform4iv,
    GL_FLOAT_MAT2: Float 2 2 glUniformMatrix2fv GL_FALSE,
    GL_FLOAT_MAT2x3: Float 2 3 glUniformMatrix2x3fv GL_FALSE,
    GL_FLOAT_MAT2x4: Float 2 4 glUniformMatrix2x4fv GL_FALSE,
    GL_FLOAT_MAT3x2: Float 3 2 glUniformMatrix3x2fv GL_FALSE,
    GL_FLOAT_MAT3: Float 3 3 glUniformMatrix3fv GL_FALSE,
    GL_FLOAT_MAT3x4: Float 3 4 glUniformMatrix3x4fv GL_FALSE,
    GL_FLOAT_MAT4x2: Float 4 2 glUniformMatrix4x2fv GL_FALSE,
    GL_FLOAT_MAT4x3: Float 4 3 glUniformMatrix4x3fv GL_FALSE,
    GL_FLOAT_MAT4: Float 4 4 glUniformMatrix4fv GL_FALSE,
}

/// The codes of each kind of texture uniform that gives `float`, `int` and `uint`.
#[rustfmt::skip]
const TEXTURE_TYPES: [(TextureKind, Dimension, [GLenum; 3]); 14] = [
    (Image, D2, [GL_IMAGE_2D, GL_INT_IMAGE_2D, GL_UNSIGNED_INT_IMAGE_2D]),
    (Image, D3, [GL_IMAGE_3D, GL_INT_IMAGE_3D, GL_UNSIGNED_INT_IMAGE_3D]),
    (Image, D2Array, [GL_IMAGE_2D_ARRAY, GL_INT_IMAGE_2D_ARRAY, GL_UNSIGNED_INT_IMAGE_2D_ARRAY]),
    (Image, Cube, [GL_IMAGE_CUBE, GL_INT_IMAGE_CUBE, GL_UNSIGNED_INT_IMAGE_CUBE]),
    (Image, CubeArray, [GL_IMAGE_CUBE_MAP_ARRAY, GL_INT_IMAGE_CUBE_MAP_ARRAY, GL_UNSIGNED_INT_IMAGE_CUBE_MAP_ARRAY]),
    (Image, Buffer, [GL_IMAGE_BUFFER, GL_INT_IMAGE_BUFFER, GL_UNSIGNED_INT_IMAGE_BUFFER]),
    (Sampler, D2, [GL_SAMPLER_2D, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D]),
    (Sampler, D3, [GL_SAMPLER_3D, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D]),
    (Sampler, D2Array, [GL_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY]),
    (Sampler, Cube, [GL_SAMPLER_CUBE, GL_INT_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE]),
    (Sampler, CubeArray, [GL_SAMPLER_CUBE_MAP_ARRAY, GL_INT_SAMPLER_CUBE_MAP_ARRAY, GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY]),
    (Sampler, Buffer, [GL_SAMPLER_BUFFER, GL_INT_SAMPLER_BUFFER, GL_UNSIGNED_INT_SAMPLER_BUFFER]),
    (Sampler, D2Multisample, [GL_SAMPLER_2D_MULTISAMPLE, GL_INT_SAMPLER_2D_MULTISAMPLE, GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE]),
    (Sampler, D2MultisampleArray, [GL_SAMPLER_2D_MULTISAMPLE_ARRAY, GL_INT_SAMPLER_2D_MULTISAMPLE_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY]),
];

/// The dimension of a shadow sampler, or `None` for any other type.
pub(super) fn shadow_dimension(code: GLenum) -> Option<Dimension> {
    match code {
        GL_SAMPLER_2D_SHADOW => Some(D2),
        GL_SAMPLER_2D_ARRAY_SHADOW => Some(D2Array),
        GL_SAMPLER_CUBE_SHADOW => Some(Cube),
        GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW => Some(CubeArray),
        _ => None,
    }
}

/// Sorts a code that is no value type. One that is unknown is taken for a sampler that nothing fits.
pub(super) fn texture_type(code: GLenum) -> (TextureKind, Scalar, Option<Dimension>) {
    let listed = TEXTURE_TYPES.into_iter().find_map(|(kind, dimension, codes)| {
        let at = codes.iter().position(|listed| *listed == code)?;
        Some((kind, [Float, Int, Uint][at], Some(dimension)))
    });
    listed.unwrap_or(match code {
        GL_SAMPLER_EXTERNAL_OES | GL_SAMPLER_EXTERNAL_2D_Y2Y_EXT => {
            (Sampler, Float, Some(External))
        }
        _ => (Sampler, Float, shadow_dimension(code)),
    })
}
