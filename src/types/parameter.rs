//! The values that a kernel's parameters can take.

use super::layout::Layout;
use super::{Element, Word, bytes_of};

/// A parameter's value, with its type erased.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// Any number of items of one layout.
    Data(&'static Layout, &'a [u8]),
    Sizes(&'a [usize]),
    Bools(&'a [bool]),
}

impl<'a> Value<'a> {
    pub fn of<T: Element>(items: &'a [T]) -> Self {
        Self::Data(T::LAYOUT, bytes_of(items))
    }
}

/// The sealed part of [`Parameter`].
pub trait AsValue {
    fn as_value(&self) -> Value<'_>;
}

/// A value for [`Launch::set`](crate::Launch::set): `f32`, `i32`, `u32`, `usize`, `bool`, a vector,
/// a matrix, a shared struct or enum, or an array, slice or `Vec` of these, by value or reference.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a kernel's parameter",
    note = "use f32, i32, u32, usize, bool, a vector, a matrix, a gpu_struct!, or a slice of these"
)]
pub trait Parameter: AsValue {}

impl<T: AsValue + ?Sized> Parameter for T {}

impl<T: AsValue + ?Sized> AsValue for &T {
    fn as_value(&self) -> Value<'_> {
        (**self).as_value()
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! __parameter {
    ($ty:ty) => {
        impl $crate::__private::AsValue for $ty {
            fn as_value(&self) -> $crate::__private::Value<'_> {
                $crate::__private::Value::of(::core::slice::from_ref(self))
            }
        }
    };
}

crate::__parameter!(f32);
crate::__parameter!(i32);
crate::__parameter!(u32);
crate::__parameter!(Word);

impl<T: Element> AsValue for [T] {
    fn as_value(&self) -> Value<'_> {
        Value::of(self)
    }
}

macro_rules! not_an_element {
    ($($ty:ty => $variant:ident),*) => {$(
        impl AsValue for $ty {
            fn as_value(&self) -> Value<'_> {
                Value::$variant(std::slice::from_ref(self))
            }
        }

        impl AsValue for [$ty] {
            fn as_value(&self) -> Value<'_> {
                Value::$variant(self)
            }
        }
    )*};
}

not_an_element!(usize => Sizes, bool => Bools);

impl<T, const N: usize> AsValue for [T; N]
where
    [T]: AsValue,
{
    fn as_value(&self) -> Value<'_> {
        self[..].as_value()
    }
}

impl<T> AsValue for Vec<T>
where
    [T]: AsValue,
{
    fn as_value(&self) -> Value<'_> {
        self[..].as_value()
    }
}
