//! `Buffer`: typed elements in GPU memory.

mod allocate;
mod mapping;
mod read_buffer;
mod view;

pub(crate) use allocate::byte_size;
pub(crate) use read_buffer::ReadBuffer;
pub use view::BufferView;

use crate::error::{Result, ensure};
use crate::types::{CountRange, Element, bounds};
use crate::util::lock;
use std::fmt;
use std::marker::PhantomData;

/// Elements in GPU memory: a whole buffer, or a [slice](Self::slice) of one.
///
/// It can serve as a storage block, a uniform block, atomic counters or indirect arguments. Clones,
/// slices and casts share the memory, which is freed after the last of them drops, on any thread.
///
/// ```
/// # let gpu = gles_compute::Device::new()?.lock()?;
/// let numbers = gpu.buffer(&[1u32, 2, 3, 4])?;
/// gpu.write(numbers.slice(2..), &[30, 40])?;
/// assert_eq!(gpu.read(&numbers)?, [1, 2, 30, 40]);
/// # Ok::<(), gles_compute::Error>(())
/// ```
///
/// The element type cannot change by accident, and is never one that a kernel could make invalid:
///
/// ```compile_fail,E0308
/// # let gpu = gles_compute::Device::new().unwrap().lock().unwrap();
/// gpu.write(&gpu.buffer(&[1u32]).unwrap(), &[1.0f32]);
/// ```
/// ```compile_fail,E0277
/// # let gpu = gles_compute::Device::new().unwrap().lock().unwrap();
/// gpu.buffer(&[true]);
/// ```
/// ```compile_fail,E0277
/// # let gpu = gles_compute::Device::new().unwrap().lock().unwrap();
/// gpu.buffer(&[1.0f64]);
/// ```
pub struct Buffer<T> {
    pub(crate) view: BufferView,
    element: PhantomData<T>,
}

impl<T: Element> Buffer<T> {
    pub(crate) const STRIDE: usize = {
        assert!(size_of::<T>() > 0, "a buffer's elements cannot be empty");
        size_of::<T>()
    };

    pub(crate) fn new(view: BufferView) -> Self {
        Self { view, element: PhantomData }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.view.len / Self::STRIDE
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.view.len == 0
    }

    /// A range of the elements, which goes wherever a buffer goes.
    ///
    /// A range outside the buffer gives an empty slice, and using that is an error. A slice that
    /// is bound to a kernel must start at a multiple of the device's offset alignment; 256 bytes
    /// suits every device.
    #[must_use]
    pub fn slice(&self, range: impl CountRange) -> Self {
        Self::new(match bounds(range.ends(), self.len()) {
            Ok(range) => self.view.part(range.start * Self::STRIDE, range.len() * Self::STRIDE),
            Err(error) => self.view.faulty(error),
        })
    }

    /// Like [`slice`](Self::slice), but a range outside the buffer is an error at once.
    pub fn try_slice(&self, range: impl CountRange) -> Result<Self> {
        let slice = self.slice(range);
        slice.view.check_in_range().map(|()| slice)
    }

    /// Whether the two have a byte of memory in common.
    pub fn overlaps<U>(&self, other: &Buffer<U>) -> bool {
        self.view.overlaps(&other.view)
    }

    /// Widens a slice backwards to a start that this device can bind, and gives the number of
    /// elements that were put in front. A kernel that adds that number to its indices works on a
    /// slice at any offset.
    ///
    /// # Errors
    /// When the slice was out of range, or no such start lies a whole number of elements before it.
    pub fn aligned(&self) -> Result<(Self, usize)> {
        self.view.check_in_range()?;
        let view = self.view.aligned(Self::STRIDE)?;
        let in_front = (self.view.offset - view.offset) / Self::STRIDE;
        Ok((Self::new(view), in_front))
    }

    /// The same bytes as elements of another type, such as packed halves as `UVec2`.
    ///
    /// # Errors
    /// When the bytes are no whole number of `U`, or do not start at a multiple of its alignment.
    pub fn cast<U: Element>(&self) -> Result<Buffer<U>> {
        self.view.check_in_range()?;
        let BufferView { offset, len, .. } = self.view;
        let (stride, alignment, name) = (Buffer::<U>::STRIDE, align_of::<U>(), U::LAYOUT);
        ensure!(
            len.is_multiple_of(stride),
            Mismatch,
            "cannot cast {len} bytes to {name}, which has {stride}"
        );
        ensure!(
            offset.is_multiple_of(alignment),
            Misaligned,
            "cannot cast a slice at byte {offset} to {name}, which needs a multiple of {alignment}"
        );
        Ok(Buffer::new(self.view.clone()))
    }

    /// Names the buffer's memory, for errors and inspectors. Its clones and slices share the label.
    pub fn set_label(&self, label: impl Into<String>) {
        *lock(&self.view.allocation.object.label) = Some(label.into());
    }

    /// The label, if one was set.
    pub fn label(&self) -> Option<String> {
        lock(&self.view.allocation.object.label).clone()
    }

    /// The GL name, for a host app that shares with the device. It is 0 for a buffer made empty.
    pub fn as_raw(&self) -> u32 {
        self.view.allocation.object.name()
    }

    /// Where the first element is in the GL buffer, in bytes.
    pub fn raw_offset(&self) -> usize {
        self.view.offset
    }
}

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self { view: self.view.clone(), element: PhantomData }
    }
}

impl<T> AsRef<Self> for Buffer<T> {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl<T: Element> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Buffer");
        fields.field("element", &format_args!("{}", T::LAYOUT)).field("len", &self.len());
        fields.finish_non_exhaustive()
    }
}
