//! The kinds of texture, and their names in GL and GLSL.

use crate::error::{Result, error};
use crate::info::DeviceInfo;
use crate::sys::gl::*;
use crate::types::Scalar;
use std::fmt::Display;

/// The kind of texture that an image is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dimension {
    /// `image2D`, `sampler2D` and `sampler2DShadow`.
    D2,
    /// `image2DArray`, `sampler2DArray` and `sampler2DArrayShadow`.
    D2Array,
    /// `image3D` and `sampler3D`.
    D3,
    /// `samplerExternalOES`, from [`Gpu::import_external_image`](crate::Gpu::import_external_image).
    External,
    /// `imageCube`, `samplerCube` and `samplerCubeShadow`. Its six layers are the faces +X, -X, +Y,
    /// -Y, +Z and -Z.
    Cube,
    /// `imageCubeArray`, `samplerCubeArray` and `samplerCubeArrayShadow`. It has six layers for each
    /// cube.
    CubeArray,
    /// `imageBuffer` and `samplerBuffer`, from [`Gpu::buffer_image`](crate::Gpu::buffer_image).
    Buffer,
    /// `sampler2DMS`.
    D2Multisample,
    /// `sampler2DMSArray`.
    D2MultisampleArray,
}

/// What gives a driver a dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Provider {
    Es31,
    Es32,
    Extension(&'static str),
}

impl Dimension {
    /// The target in GL, the query for the texture that is bound to it, and the end of its GLSL types.
    fn names(self) -> (GLenum, GLenum, &'static str) {
        match self {
            Self::D2 => (GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, "2D"),
            Self::D2Array => (GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, "2DArray"),
            Self::D3 => (GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, "3D"),
            Self::External => {
                (GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES, "ExternalOES")
            }
            Self::Cube => (GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, "Cube"),
            Self::CubeArray => {
                (GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, "CubeArray")
            }
            Self::Buffer => (GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, "Buffer"),
            Self::D2Multisample => {
                (GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, "2DMS")
            }
            Self::D2MultisampleArray => (
                GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
                GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
                "2DMSArray",
            ),
        }
    }

    pub(crate) fn target(self) -> GLenum {
        self.names().0
    }

    /// The target for the GL calls that work on a cube one face at a time.
    pub(crate) fn face_target(self, face: u32) -> GLenum {
        if self == Self::Cube { GL_TEXTURE_CUBE_MAP_POSITIVE_X + face } else { self.target() }
    }

    /// The query for the texture that is bound to this dimension's target.
    pub(crate) fn binding_query(self) -> GLenum {
        self.names().1
    }

    /// Whether a pixel has a third coordinate. A cube's faces count as layers.
    pub(crate) fn has_layers(self) -> bool {
        self.is_cube() || matches!(self, Self::D2Array | Self::D3 | Self::D2MultisampleArray)
    }

    pub(crate) fn is_cube(self) -> bool {
        matches!(self, Self::Cube | Self::CubeArray)
    }

    pub(crate) fn is_multisample(self) -> bool {
        matches!(self, Self::D2Multisample | Self::D2MultisampleArray)
    }

    /// Whether it has filters and wrap modes. A kernel reads the others only with `texelFetch`.
    pub(crate) fn has_filters(self) -> bool {
        self != Self::Buffer && !self.is_multisample()
    }

    /// Finds what gives this driver the dimension, or fails with the names of what would.
    pub(crate) fn provider(self, info: &DeviceInfo) -> Result<Provider> {
        let (what, extensions): (_, &[_]) = match self {
            Self::CubeArray => (
                "a cube array",
                &["GL_OES_texture_cube_map_array", "GL_EXT_texture_cube_map_array"],
            ),
            Self::Buffer => ("a buffer image", &["GL_OES_texture_buffer", "GL_EXT_texture_buffer"]),
            Self::D2MultisampleArray => {
                ("a multisample array", &["GL_OES_texture_storage_multisample_2d_array"])
            }
            // An external texture's extension is checked where it is imported.
            Self::D2 | Self::D2Array | Self::D3 | Self::External => return Ok(Provider::Es31),
            Self::Cube | Self::D2Multisample => return Ok(Provider::Es31),
        };
        if info.version.is_es_at_least(3, 2) {
            return Ok(Provider::Es32);
        }
        let listed = extensions.iter().find(|name| info.has_extension(name));
        listed.map(|name| Provider::Extension(name)).ok_or_else(|| {
            let extensions = extensions.join(" or ");
            error!(Unsupported, "{what} needs OpenGL ES 3.2, or {extensions}")
        })
    }

    /// The GLSL type, such as `uimage2D`. `kind` is "image" or "sampler".
    pub(crate) fn glsl_type(self, scalar: Scalar, kind: impl Display) -> String {
        let prefix = match scalar {
            Scalar::Int => "i",
            Scalar::Uint => "u",
            Scalar::Float | Scalar::Bool => "",
        };
        format!("{prefix}{kind}{}", self.names().2)
    }

    /// The size of a level. Only a 3D image's depth is halved: the others keep their layers.
    pub(crate) fn level_size(self, [width, height, depth]: [u32; 3], level: u32) -> [u32; 3] {
        let halve = |len: u32| len.checked_shr(level).unwrap_or(0).max(1);
        [halve(width), halve(height), if self == Self::D3 { halve(depth) } else { depth }]
    }
}
