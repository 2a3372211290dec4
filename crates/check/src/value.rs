//! The values of uniforms, for a launch with no driver.

use crate::inputs::{bytes_of, elements_of};
use crate::types::Type;
use gles_compute::types::{Element, Scalar};
use gles_compute::{Error, ErrorKind, Result};
use sealed::{AsScalars, Scalars};
use std::any::{TypeId, type_name};

/// A value for [`Launch::set`](crate::Launch::set): `f32`, `i32`, `u32`, `bool`, or an array, a
/// slice or a `Vec` of [`Element`]s, by value or by reference.
pub trait Value: AsScalars {}

impl<T: AsScalars + ?Sized> Value for T {}

mod sealed {
    pub trait AsScalars {
        fn scalars(&self) -> Scalars;
    }

    #[derive(Debug)]
    pub struct Scalars {
        pub(super) words: Vec<u32>,
        /// The type of them all, if it is known.
        pub(super) scalar: Option<super::Scalar>,
        /// The Rust type, for an error.
        pub(super) described: String,
    }
}

impl Scalars {
    /// The words for a uniform of type `ty`, if they fit it. A `bool` also takes an integer.
    pub(crate) fn for_uniform(self, ty: &Type) -> Result<Vec<u32>> {
        let fits = |wanted: Scalar| {
            self.scalar.is_none_or(|given| {
                given == wanted || wanted == Scalar::Bool && given != Scalar::Float
            })
        };
        if self.words.len() == ty.scalars as usize
            && ty.leaves(false).iter().all(|leaf| fits(leaf.scalar))
        {
            return Ok(self.words);
        }
        let message = format!("it is `{ty}`, and was given {}", self.described);
        Err(Error::new(ErrorKind::Mismatch, message))
    }
}

impl<T: Element> AsScalars for [T] {
    fn scalars(&self) -> Scalars {
        let types = [
            (TypeId::of::<f32>(), Scalar::Float),
            (TypeId::of::<i32>(), Scalar::Int),
            (TypeId::of::<u32>(), Scalar::Uint),
        ];
        let scalar = types.into_iter().find(|(id, _)| *id == TypeId::of::<T>()).map(|it| it.1);
        let described = format!("[{}; {}]", type_name::<T>(), self.len());
        Scalars { words: elements_of(bytes_of(self)), scalar, described }
    }
}

impl<T: Element, const N: usize> AsScalars for [T; N] {
    fn scalars(&self) -> Scalars {
        self[..].scalars()
    }
}

impl<T: Element> AsScalars for Vec<T> {
    fn scalars(&self) -> Scalars {
        self[..].scalars()
    }
}

impl<T: AsScalars + ?Sized> AsScalars for &T {
    fn scalars(&self) -> Scalars {
        (**self).scalars()
    }
}

impl AsScalars for bool {
    fn scalars(&self) -> Scalars {
        Scalars {
            words: vec![(*self).into()],
            scalar: Some(Scalar::Bool),
            described: "bool".into(),
        }
    }
}

macro_rules! number {
    ($($ty:ty)*) => {$(
        impl AsScalars for $ty {
            fn scalars(&self) -> Scalars {
                Scalars { described: stringify!($ty).into(), ..[*self].scalars() }
            }
        }
    )*};
}

number!(f32 i32 u32);
