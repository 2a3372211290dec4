//! The kinds of texture, and their names in GL and GLSL.

use crate::sys::gl::*;
use crate::types::Scalar;
use std::fmt::Display;

/// The kind of texture that an image is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dimension {
    /// `image2D` and `sampler2D`.
    D2,
    /// `image2DArray` and `sampler2DArray`.
    D2Array,
    /// `image3D` and `sampler3D`.
    D3,
    /// `samplerExternalOES`, from [`Gpu::import_external_image`](crate::Gpu::import_external_image).
    External,
}

impl Dimension {
    pub(crate) fn target(self) -> GLenum {
        match self {
            Self::D2 => GL_TEXTURE_2D,
            Self::D2Array => GL_TEXTURE_2D_ARRAY,
            Self::D3 => GL_TEXTURE_3D,
            Self::External => GL_TEXTURE_EXTERNAL_OES,
        }
    }

    /// The query for the texture that is bound to this dimension's target.
    pub(crate) fn binding_query(self) -> GLenum {
        match self {
            Self::D2 => GL_TEXTURE_BINDING_2D,
            Self::D2Array => GL_TEXTURE_BINDING_2D_ARRAY,
            Self::D3 => GL_TEXTURE_BINDING_3D,
            Self::External => GL_TEXTURE_BINDING_EXTERNAL_OES,
        }
    }

    pub(crate) fn has_layers(self) -> bool {
        matches!(self, Self::D2Array | Self::D3)
    }

    /// The GLSL type, such as `uimage2D`. `kind` is "image" or "sampler".
    pub(crate) fn glsl_type(self, scalar: Scalar, kind: impl Display) -> String {
        let prefix = match scalar {
            Scalar::Int => "i",
            Scalar::Uint => "u",
            Scalar::Float | Scalar::Bool => "",
        };
        let suffix = match self {
            Self::D2 => "2D",
            Self::D2Array => "2DArray",
            Self::D3 => "3D",
            Self::External => "ExternalOES",
        };
        format!("{prefix}{kind}{suffix}")
    }

    /// The size of a level. An array keeps its layers.
    pub(crate) fn level_size(self, [width, height, depth]: [u32; 3], level: u32) -> [u32; 3] {
        let halve = |len: u32| len.checked_shr(level).unwrap_or(0).max(1);
        [halve(width), halve(height), if self == Self::D3 { halve(depth) } else { depth }]
    }
}
