//! The types that a buffer can hold.

use super::layout::{Layout, Sealed};
use super::{Scalar, ValueType};

/// A type that a buffer can hold: a number, a vector, a matrix, an array of these, or a type from
/// [`gpu_struct!`](crate::gpu_struct) or [`gpu_enum!`](crate::gpu_enum).
///
/// Numbers narrower than 32 bits must be [cast](crate::Buffer::cast) before a kernel can see them.
/// `f64` is not an element, so `&[1.0]` is `f32`.
///
/// # Safety
/// The type has no padding, every bit pattern is a value, and its layout describes it. Only the
/// macros implement this.
#[diagnostic::on_unimplemented(
    message = "a buffer cannot hold `{Self}`",
    note = "use f32, i32, u32, a vector, a matrix, an array, or a struct declared with gpu_struct!"
)]
pub unsafe trait Element: Copy + Send + Sync + Sealed + 'static {
    #[doc(hidden)]
    const LAYOUT: &'static Layout;
}

/// Implements [`Element`] for a type of this crate.
macro_rules! element {
    ($ty:ty, $layout:expr) => {
        impl $crate::types::layout::Sealed for $ty {}
        // SAFETY: the type is made of numbers of one size, and the assertion holds the layout to it.
        unsafe impl $crate::types::Element for $ty {
            const LAYOUT: &'static $crate::types::layout::Layout = &$layout;
        }
        const _: () = assert!(<$ty as $crate::types::Element>::LAYOUT.size() == size_of::<$ty>());
    };
}
pub(super) use element;

element!(f32, Layout::Value(ValueType::new(Scalar::Float, 1, 1)));
element!(i32, Layout::Value(ValueType::new(Scalar::Int, 1, 1)));
element!(u32, Layout::Value(ValueType::new(Scalar::Uint, 1, 1)));
element!(u8, Layout::Narrow { name: "u8", size: 1 });
element!(i8, Layout::Narrow { name: "i8", size: 1 });
element!(u16, Layout::Narrow { name: "u16", size: 2 });
element!(i16, Layout::Narrow { name: "i16", size: 2 });
element!(Word, Layout::Word);

impl<T: Element, const N: usize> Sealed for [T; N] {}
// SAFETY: an array adds no padding.
unsafe impl<T: Element, const N: usize> Element for [T; N] {
    const LAYOUT: &'static Layout = &Layout::Array { element: T::LAYOUT, len: N };
}

/// A 32-bit word of any type. A buffer of words binds to any block with no check of its layout,
/// for blocks that no Rust type describes, such as a header followed by an array of another type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Word(pub u32);

impl From<u32> for Word {
    fn from(value: u32) -> Self {
        Self(value)
    }
}

impl From<i32> for Word {
    fn from(value: i32) -> Self {
        Self(value as u32)
    }
}

impl From<f32> for Word {
    fn from(value: f32) -> Self {
        Self(value.to_bits())
    }
}

/// Implements `bytemuck`'s traits for an [`Element`].
macro_rules! pod {
    ($ty:ty) => {
        #[cfg(feature = "bytemuck")]
        // SAFETY: every bit pattern of an `Element` is a value.
        unsafe impl bytemuck::Zeroable for $ty {}
        #[cfg(feature = "bytemuck")]
        // SAFETY: an `Element` has no padding, and every bit pattern is a value.
        unsafe impl bytemuck::Pod for $ty {}
    };
}
pub(super) use pod;

pod!(Word);

pub(crate) fn bytes_of<T: Element>(items: &[T]) -> &[u8] {
    // SAFETY: an `Element` has no padding.
    unsafe { std::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) }
}
