//! The pixel formats. Each is a type for users, and a `FormatInfo` for the crate.

use crate::sys::gl::*;
use crate::types::{Element, F16, Scalar};

/// How a channel's bits stand for a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Float,
    Unorm,
    Snorm,
    Int,
    Uint,
}

/// What GL and GLSL call a format, and how its pixels are laid out.
#[derive(Debug)]
pub struct FormatInfo {
    /// Its name in errors, and in a GLSL `layout` if an image uniform can have it.
    pub(crate) name: &'static str,
    /// GL's sized internal format.
    pub(crate) internal: GLenum,
    /// The `format` and `type` of an upload.
    pub(crate) upload: [GLenum; 2],
    pub(crate) encoding: Encoding,
    pub(crate) channels: usize,
    /// The bytes in one channel.
    pub(crate) channel_size: usize,
}

impl FormatInfo {
    pub(crate) fn pixel_size(&self) -> usize {
        self.channels * self.channel_size
    }

    /// The type of what a kernel reads from a channel.
    pub(crate) fn scalar(&self) -> Scalar {
        match self.encoding {
            Encoding::Int => Scalar::Int,
            Encoding::Uint => Scalar::Uint,
            Encoding::Float | Encoding::Unorm | Encoding::Snorm => Scalar::Float,
        }
    }

    pub(crate) fn is_depth(&self) -> bool {
        self.upload[0] == GL_DEPTH_COMPONENT
    }

    /// Whether an image uniform can have this format. The others can only be sampled.
    pub(crate) fn is_image_format(&self) -> bool {
        IMAGE_FORMATS.contains(&self.name)
    }
}

pub trait Sealed {
    const INFO: &'static FormatInfo;
}

/// An image's format.
pub trait Format: Sealed + Send + Sync + 'static {
    /// One channel of one pixel, on the Rust side.
    type Channel: Element;
    /// The channels in a pixel.
    const CHANNELS: usize = Self::INFO.channels;
}

macro_rules! formats {
    ($($ty:ident $name:literal $encoding:ident [$channel:ty; $channels:literal]
        $internal:ident $format:ident $kind:ident $docs:literal,)*) => {
        pub(crate) mod formats {
            $(
                #[doc = concat!("`", $name, "`: ", $docs, ".")]
                #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
                pub enum $ty {}
            )*
        }

        $(
            impl Format for formats::$ty {
                type Channel = $channel;
            }

            impl Sealed for formats::$ty {
                const INFO: &'static FormatInfo = &FormatInfo {
                    name: $name,
                    internal: $internal,
                    upload: [$format, $kind],
                    encoding: Encoding::$encoding,
                    channels: $channels,
                    channel_size: size_of::<$channel>(),
                };
            }
        )*

        const NAMES: &[&str] = &[$($name),*];
    };
}

formats! {
    Depth32f "depth32f" Float [f32; 1] GL_DEPTH_COMPONENT32F GL_DEPTH_COMPONENT GL_FLOAT "one `f32` from 0 to 1, which a shadow sampler compares with. It can only be sampled",
    R8 "r8" Unorm [u8; 1] GL_R8 GL_RED GL_UNSIGNED_BYTE "one `u8` that reads as 0 to 1. It can only be sampled",
    Rg8 "rg8" Unorm [u8; 2] GL_RG8 GL_RG GL_UNSIGNED_BYTE "two `u8` that read as 0 to 1. It can only be sampled",
    Rgba32f "rgba32f" Float [f32; 4] GL_RGBA32F GL_RGBA GL_FLOAT "four `f32`",
    Rgba16f "rgba16f" Float [F16; 4] GL_RGBA16F GL_RGBA GL_HALF_FLOAT "four half floats",
    R32f "r32f" Float [f32; 1] GL_R32F GL_RED GL_FLOAT "one `f32`, which a kernel can both read and write",
    Rgba8 "rgba8" Unorm [u8; 4] GL_RGBA8 GL_RGBA GL_UNSIGNED_BYTE "four `u8` that read as 0 to 1",
    Rgba8Snorm "rgba8_snorm" Snorm [i8; 4] GL_RGBA8_SNORM GL_RGBA GL_BYTE "four `i8` that read as -1 to 1",
    Rgba32ui "rgba32ui" Uint [u32; 4] GL_RGBA32UI GL_RGBA_INTEGER GL_UNSIGNED_INT "four `u32`",
    Rgba16ui "rgba16ui" Uint [u16; 4] GL_RGBA16UI GL_RGBA_INTEGER GL_UNSIGNED_SHORT "four `u16`",
    Rgba8ui "rgba8ui" Uint [u8; 4] GL_RGBA8UI GL_RGBA_INTEGER GL_UNSIGNED_BYTE "four `u8`",
    R32ui "r32ui" Uint [u32; 1] GL_R32UI GL_RED_INTEGER GL_UNSIGNED_INT "one `u32`, with atomics",
    Rgba32i "rgba32i" Int [i32; 4] GL_RGBA32I GL_RGBA_INTEGER GL_INT "four `i32`",
    Rgba16i "rgba16i" Int [i16; 4] GL_RGBA16I GL_RGBA_INTEGER GL_SHORT "four `i16`",
    Rgba8i "rgba8i" Int [i8; 4] GL_RGBA8I GL_RGBA_INTEGER GL_BYTE "four `i8`",
    R32i "r32i" Int [i32; 1] GL_R32I GL_RED_INTEGER GL_INT "one `i32`, with atomics",
}

/// The names of the formats that an image uniform can have: all but the first three above.
pub(crate) const IMAGE_FORMATS: &[&str] = NAMES.split_at(3).1;
