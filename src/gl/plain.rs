//! The data that wrappers pass as bytes.

mod sealed {
    pub trait Sealed {}
}

/// A number, or an array of numbers: no padding, and every bit pattern is a value.
pub trait Plain: Copy + sealed::Sealed {}

macro_rules! plain {
    ($($number:ty)*) => {$(
        impl sealed::Sealed for $number {}
        impl Plain for $number {}
    )*};
}

// `f64` is left out, so that Rust infers `f32` for a literal such as `&[1.0]`.
plain!(u8 i8 u16 i16 u32 i32 f32);

impl<T: Plain, const N: usize> sealed::Sealed for [T; N] {}
impl<T: Plain, const N: usize> Plain for [T; N] {}
