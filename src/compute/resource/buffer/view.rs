//! A GL buffer, and untyped ranges of it.

use crate::compute::backend::{Object, ObjectOwner};
use crate::compute::track::History;
use crate::error::{Error, Result, ensure, error};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// One GL buffer.
pub(crate) struct Allocation {
    pub object: Object,
    /// The bytes that were asked for.
    pub len: usize,
    /// The bytes that it has, with padding.
    pub capacity: usize,
    pub history: History,
    pub(super) is_mapped: AtomicBool,
}

impl Allocation {
    pub(crate) fn check_not_mapped(&self) -> Result<()> {
        ensure!(
            !self.is_mapped.load(Relaxed),
            Mapped,
            "the buffer is mapped; use it after the closure that maps it has returned"
        );
        Ok(())
    }
}

/// A range of bytes in a GL buffer.
#[derive(Clone)]
#[allow(missing_debug_implementations, reason = "public only for the sealed trait")]
pub struct BufferView {
    pub(crate) allocation: Arc<Allocation>,
    pub(crate) offset: usize,
    pub(crate) len: usize,
    /// The bytes at its start that are there only so that it can be bound.
    pub(crate) lead: usize,
    /// What was wrong with the range that made this view.
    fault: Option<Error>,
}

impl BufferView {
    /// The first `len` bytes of a GL buffer that has `capacity`.
    pub(crate) fn new(object: Object, len: usize, capacity: usize, history: History) -> Self {
        let allocation = Allocation { object, len, capacity, history, is_mapped: false.into() };
        Self { allocation: Arc::new(allocation), offset: 0, len, lead: 0, fault: None }
    }

    pub(crate) fn part(&self, offset: usize, len: usize) -> Self {
        Self { offset: self.offset + offset, len, lead: 0, ..self.clone() }
    }

    /// An empty view that gives `fault` wherever it is used.
    pub(super) fn faulty(&self, fault: Error) -> Self {
        Self { fault: self.fault.clone().or(Some(fault)), ..self.part(0, 0) }
    }

    /// The bytes of the GL buffer that the user means.
    pub(crate) fn range(&self) -> Range<usize> {
        self.offset + self.lead..self.offset + self.len
    }

    pub(crate) fn is_same_range(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.allocation, &other.allocation)
            && (self.offset, self.len) == (other.offset, other.len)
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.range(), other.range());
        Arc::ptr_eq(&self.allocation, &other.allocation)
            && ours.start.max(theirs.start) < ours.end.min(theirs.end)
    }

    /// Widens the view backwards, by a multiple of `stride`, to an offset at which a storage block
    /// of vectors can be bound.
    pub(crate) fn aligned(&self, stride: usize) -> Result<Self> {
        let alignment = self.allocation.object.owner.info().limits.storage_offset_alignment;
        let (alignment, offset) = ((alignment as usize).max(16), self.offset);
        let mut leads = (offset % alignment..=offset).step_by(alignment).take(stride);
        let lead = leads.find(|lead| lead.is_multiple_of(stride)).ok_or_else(|| {
            error!(Misaligned, "no element up to byte {offset} starts at a multiple of {alignment}")
        })?;
        let (offset, len, lead) = (offset - lead, self.len + lead, self.lead + lead);
        Ok(Self { offset, len, lead, ..self.clone() })
    }

    pub(crate) fn blame(&self, error: Error) -> Error {
        self.allocation.object.blame(error)
    }

    pub(super) fn check_in_range(&self) -> Result<()> {
        self.fault.clone().map_or(Ok(()), |fault| Err(self.blame(fault)))
    }

    /// Checks that the view lies within one of `owner`'s buffers.
    pub(crate) fn check(&self, owner: &Arc<ObjectOwner>) -> Result<()> {
        self.check_in_range()?;
        self.allocation.object.check_owner(owner, "buffer").map_err(|error| self.blame(error))
    }

    /// Like `check`, for a use that happens now.
    pub(crate) fn check_usable(&self, owner: &Arc<ObjectOwner>) -> Result<()> {
        self.check(owner)?;
        self.allocation.check_not_mapped().map_err(|error| self.blame(error))
    }
}
