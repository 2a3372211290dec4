//! The formats that image operations read and write.

use gles_compute::image::{Format, R8, R32f, Rg8, Rgba8, Rgba16f, Rgba32f};

mod sealed {
    pub trait Readable {
        const IS_8_BIT: bool;
    }

    pub trait Writable {
        /// The format's name in a GLSL `layout`.
        const QUALIFIER: &'static str;
    }
}

/// A format that image operations read: `R8`, `Rg8`, or a [`Writable`] one.
#[diagnostic::on_unimplemented(note = "use R8, Rg8, Rgba8, R32f, Rgba16f or Rgba32f")]
pub trait Readable: Format + sealed::Readable {}

/// A format that image operations write: `Rgba8`, `R32f`, `Rgba16f` or `Rgba32f`.
#[diagnostic::on_unimplemented(
    note = "use Rgba8, R32f, Rgba16f or Rgba32f; OpenGL ES lets no kernel write R8 or Rg8"
)]
pub trait Writable: Readable + sealed::Writable {}

macro_rules! formats {
    ($($format:ident: is_8_bit = $is_8_bit:literal $(, qualifier = $qualifier:literal)?;)*) => {$(
        impl Readable for $format {}
        impl sealed::Readable for $format {
            const IS_8_BIT: bool = $is_8_bit;
        }
        $(
            impl Writable for $format {}
            impl sealed::Writable for $format {
                const QUALIFIER: &'static str = $qualifier;
            }
        )?
    )*};
}

formats! {
    R8: is_8_bit = true;
    Rg8: is_8_bit = true;
    Rgba8: is_8_bit = true, qualifier = "rgba8";
    R32f: is_8_bit = false, qualifier = "r32f";
    Rgba16f: is_8_bit = false, qualifier = "rgba16f";
    Rgba32f: is_8_bit = false, qualifier = "rgba32f";
}

/// Whether weights are rounded to 8 bits, as OpenCV's are for 8-bit images. A level and two such
/// weights fit a float's 24 bits, so every GPU gets the same result.
pub(super) fn is_fixed_point<S: Readable, D: Writable>() -> bool {
    S::IS_8_BIT && D::IS_8_BIT
}
