//! Typed buffers, and views of their parts.

mod allocate;
mod mapping;
mod transfer;

pub(super) use transfer::room_for;

use super::state::{History, Home, Object};
use crate::error::{Error, Result, ensure};
use crate::types::{CountRange, Element, bounds};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// One GL buffer.
pub(super) struct Allocation {
    pub object: Object,
    /// The bytes that it has, which may be more than any view shows.
    pub capacity: usize,
    pub history: History,
    is_mapped: AtomicBool,
}

impl Allocation {
    #[inline]
    pub(super) fn is_mapped(&self) -> bool {
        self.is_mapped.load(Relaxed)
    }

    #[inline]
    pub(super) fn check_not_mapped(&self) -> Result<()> {
        ensure!(
            !self.is_mapped(),
            Mapped,
            "the buffer is mapped; use it after the closure that maps it has returned"
        );
        Ok(())
    }
}

/// Some bytes of an allocation.
#[derive(Clone)]
#[allow(missing_debug_implementations, reason = "public only for the sealed trait")]
pub struct Bytes {
    pub(super) allocation: Arc<Allocation>,
    pub(super) offset: usize,
    pub(super) len: usize,
    /// What was wrong with the range that made this view.
    fault: Option<Error>,
}

impl Bytes {
    /// Checks that this is a good view of one of `home`'s buffers.
    #[inline]
    pub(super) fn check(&self, home: &Arc<Home>) -> Result<()> {
        self.fault.clone().map_or(Ok(()), Err)?;
        self.allocation.object.check_home(home, "buffer")
    }

    /// Whether `check` would pass.
    #[inline]
    pub(super) fn is_good(&self, home: &Arc<Home>) -> bool {
        self.fault.is_none() && Arc::ptr_eq(&self.allocation.object.home, home)
    }

    /// Like `check`, for a use that happens now.
    pub(super) fn check_free(&self, home: &Arc<Home>) -> Result<()> {
        self.check(home)?;
        self.allocation.check_not_mapped()
    }

    pub(super) fn part(&self, offset: usize, len: usize) -> Self {
        Self { offset: self.offset + offset, len, ..self.clone() }
    }
}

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
    pub(super) bytes: Bytes,
    element: PhantomData<T>,
}

impl<T: Element> Buffer<T> {
    const STRIDE: usize = {
        assert!(size_of::<T>() > 0, "a buffer's elements cannot be empty");
        size_of::<T>()
    };

    fn new(bytes: Bytes) -> Self {
        Self { bytes, element: PhantomData }
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.bytes.len / Self::STRIDE
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.bytes.len == 0
    }

    /// A range of the elements, which goes wherever a buffer goes.
    ///
    /// A range outside the buffer gives an empty slice, and using that is an error. A slice that
    /// is bound to a kernel must start at a multiple of the device's offset alignment; 256 bytes
    /// suits every device.
    #[must_use]
    pub fn slice(&self, range: impl CountRange) -> Self {
        Self::new(match bounds(range.ends(), self.len()) {
            Ok(range) => self.bytes.part(range.start * Self::STRIDE, range.len() * Self::STRIDE),
            Err(error) => {
                Bytes { fault: self.bytes.fault.clone().or(Some(error)), ..self.bytes.part(0, 0) }
            }
        })
    }

    /// Like [`slice`](Self::slice), but a range outside the buffer is an error at once.
    pub fn try_slice(&self, range: impl CountRange) -> Result<Self> {
        let slice = self.slice(range);
        slice.bytes.fault.clone().map_or(Ok(slice), Err)
    }

    /// Whether the two have a byte of memory in common.
    pub fn overlaps<U>(&self, other: &Buffer<U>) -> bool {
        let (one, other) = (&self.bytes, &other.bytes);
        Arc::ptr_eq(&one.allocation, &other.allocation)
            && one.offset.max(other.offset) < (one.offset + one.len).min(other.offset + other.len)
    }

    /// Widens a slice backwards to a start that this device can bind, and gives the number of
    /// elements that were put in front. A kernel that adds that number to its indices works on a
    /// slice at any offset.
    ///
    /// # Errors
    /// When the slice was out of range, or no such start lies a whole number of elements before it.
    pub fn aligned(&self) -> Result<(Self, usize)> {
        let Bytes { ref allocation, offset, len, ref fault } = self.bytes;
        fault.clone().map_or(Ok(()), Err)?;
        let alignment = allocation.object.home.context.info().limits.storage_offset_alignment;
        let alignment = (alignment as usize).max(16);
        let mut leads = (offset % alignment..=offset).step_by(alignment).take(Self::STRIDE);
        let lead = leads.find(|lead| lead.is_multiple_of(Self::STRIDE)).ok_or_else(|| {
            crate::error::error!(
                Misaligned,
                "no element before byte {offset} starts at a multiple of {alignment}"
            )
        })?;
        let bytes = Bytes { offset: offset - lead, len: len + lead, ..self.bytes.clone() };
        Ok((Self::new(bytes), lead / Self::STRIDE))
    }

    /// The same bytes as elements of another type, such as packed halves as `UVec2`.
    ///
    /// # Errors
    /// When the bytes are no whole number of `U`, or do not start at a multiple of its alignment.
    pub fn cast<U: Element>(&self) -> Result<Buffer<U>> {
        let Bytes { offset, len, ref fault, .. } = self.bytes;
        fault.clone().map_or(Ok(()), Err)?;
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
        Ok(Buffer::new(self.bytes.clone()))
    }

    /// The GL name, for a host that shares with the device. It is 0 for a buffer made empty.
    pub fn as_raw(&self) -> u32 {
        self.bytes.allocation.object.name()
    }

    /// Where the first element is in the GL buffer, in bytes.
    pub fn raw_offset(&self) -> usize {
        self.bytes.offset
    }
}

impl<T> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), element: PhantomData }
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
