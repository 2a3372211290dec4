//! What `bind` and `set` take, with the types erased.

use crate::compute::format::Format;
use crate::compute::resource::{Buffer, BufferView, Image, ImageView};
use crate::types::layout::Layout;
use crate::types::{Element, Whole};
use std::any::TypeId;

#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "public only for the sealed trait")]
pub enum KeyRef<'a> {
    Name(&'a str),
    Index(Whole),
}

#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "public only for the sealed trait")]
pub enum ResourceRef<'a> {
    Buffer(&'a BufferView, ElementType),
    Image(&'a ImageView),
}

/// The type of a buffer's elements.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, reason = "public only for the sealed trait")]
pub struct ElementType {
    pub(super) id: TypeId,
    pub(super) layout: &'static Layout,
}

impl ElementType {
    pub(crate) fn of<T: Element>() -> Self {
        Self { id: TypeId::of::<T>(), layout: T::LAYOUT }
    }
}

pub trait AsKey {
    fn key(&self) -> KeyRef<'_>;
}

pub trait AsResource {
    fn resource(&self) -> ResourceRef<'_>;
}

/// Picks one of a kernel's resources or parameters: a name as `&str` or `String`, or a binding or
/// location as `u32`, `usize` or `i32`.
pub trait Key: AsKey {}

/// What [`Launch::bind`](crate::Launch::bind) takes: a [`Buffer`] or an [`Image`], by reference or
/// by value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be bound",
    note = "bind takes a Buffer or an Image; give other values to set"
)]
pub trait Resource: AsResource {}

impl<T: AsKey + ?Sized> Key for T {}
impl<T: AsResource> Resource for T {}

macro_rules! key {
    ($($ty:ty: $this:ident => $key:expr;)*) => {$(
        impl AsKey for $ty {
            fn key(&self) -> KeyRef<'_> {
                let $this = self;
                $key
            }
        }
    )*};
}

key! {
    str: name => KeyRef::Name(name);
    String: name => KeyRef::Name(name);
    u32: index => KeyRef::Index((*index).into());
    i32: index => KeyRef::Index((*index).into());
    usize: index => KeyRef::Index((*index).try_into().unwrap_or(Whole::MAX));
}

impl<T: AsKey + ?Sized> AsKey for &T {
    fn key(&self) -> KeyRef<'_> {
        (**self).key()
    }
}

impl<T: Element> AsResource for Buffer<T> {
    fn resource(&self) -> ResourceRef<'_> {
        ResourceRef::Buffer(&self.view, ElementType::of::<T>())
    }
}

impl<F: Format> AsResource for Image<F> {
    fn resource(&self) -> ResourceRef<'_> {
        ResourceRef::Image(&self.view)
    }
}

impl<T: AsResource> AsResource for &T {
    fn resource(&self) -> ResourceRef<'_> {
        (**self).resource()
    }
}

/// The first launch builds, and each of the others has one change that must not.
///
/// ```
/// fn go(launch: &mut gles_compute::Launch, buffer: gles_compute::Buffer<f32>) {
///     launch.bind(0, &buffer).set("a", 1.0).set_argument(0, 1.0).run([1, 2, 3]).unwrap();
/// }
/// ```
/// ```compile_fail,E0277
/// fn go(launch: &mut gles_compute::Launch) { launch.bind(0, &[1.0f32]); }
/// ```
/// ```compile_fail,E0277
/// fn go(launch: &mut gles_compute::Launch) { launch.set("a", 1.0f64); }
/// ```
/// ```compile_fail,E0277
/// fn go(launch: &mut gles_compute::Launch, buffer: gles_compute::Buffer<f32>) {
///     launch.set("a", &buffer);
/// }
/// ```
/// ```compile_fail,E0277
/// fn go(launch: &mut gles_compute::Launch) { launch.set_argument(0, 1u64); }
/// ```
/// ```compile_fail,E0277
/// fn go(launch: &mut gles_compute::Launch) { launch.run([1, 2, 3, 4]).unwrap(); }
/// ```
/// ```compile_fail,E0277
/// fn go(launch: &mut gles_compute::Launch) { launch.run(1.5).unwrap(); }
/// ```
#[cfg(doctest)]
struct WhatALaunchCannotTakeDoesNotBuild;
