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

/// Sorts a code that is no value type. One that is unknown is taken for a sampler that nothing fits.
pub(super) fn texture_type(code: GLenum) -> (TextureKind, Scalar, Option<Dimension>) {
    let (kind, scalar, dimension) = match code {
        GL_IMAGE_2D => (Image, Float, D2),
        GL_IMAGE_3D => (Image, Float, D3),
        GL_IMAGE_2D_ARRAY => (Image, Float, D2Array),
        GL_INT_IMAGE_2D => (Image, Int, D2),
        GL_INT_IMAGE_3D => (Image, Int, D3),
        GL_INT_IMAGE_2D_ARRAY => (Image, Int, D2Array),
        GL_UNSIGNED_INT_IMAGE_2D => (Image, Uint, D2),
        GL_UNSIGNED_INT_IMAGE_3D => (Image, Uint, D3),
        GL_UNSIGNED_INT_IMAGE_2D_ARRAY => (Image, Uint, D2Array),
        GL_SAMPLER_2D => (Sampler, Float, D2),
        GL_SAMPLER_3D => (Sampler, Float, D3),
        GL_SAMPLER_2D_ARRAY => (Sampler, Float, D2Array),
        GL_INT_SAMPLER_2D => (Sampler, Int, D2),
        GL_INT_SAMPLER_3D => (Sampler, Int, D3),
        GL_INT_SAMPLER_2D_ARRAY => (Sampler, Int, D2Array),
        GL_UNSIGNED_INT_SAMPLER_2D => (Sampler, Uint, D2),
        GL_UNSIGNED_INT_SAMPLER_3D => (Sampler, Uint, D3),
        GL_UNSIGNED_INT_SAMPLER_2D_ARRAY => (Sampler, Uint, D2Array),
        GL_SAMPLER_EXTERNAL_OES | GL_SAMPLER_EXTERNAL_2D_Y2Y_EXT => (Sampler, Float, External),
        _ if (GL_IMAGE_2D..=GL_UNSIGNED_INT_IMAGE_CUBE_MAP_ARRAY).contains(&code) => {
            return (Image, Float, None);
        }
        _ => return (Sampler, Float, None),
    };
    (kind, scalar, Some(dimension))
}
