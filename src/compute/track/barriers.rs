//! Decides which memory barrier the next command needs.
//!
//! A clock counts commands. Each resource remembers when the GPU last used it and when a kernel
//! last wrote it, and the tracker remembers when each barrier bit was last issued. A bit is due
//! when a command conflicts with a use that is newer than that bit.

use super::IndirectDependencies;
use crate::sys::gl::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The number of commands that a device has been given.
pub(crate) type Time = u64;

/// What a command uses a resource as. Each usage has its own barrier bit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Usage {
    Storage,
    Image,
    Counters,
    Uniform,
    Sampler,
    Indirect,
    BufferUpdate,
    TextureUpdate,
    PixelBuffer,
}

const BITS: [GLbitfield; 9] = [
    GL_SHADER_STORAGE_BARRIER_BIT,
    GL_SHADER_IMAGE_ACCESS_BARRIER_BIT,
    GL_ATOMIC_COUNTER_BARRIER_BIT,
    GL_UNIFORM_BARRIER_BIT,
    GL_TEXTURE_FETCH_BARRIER_BIT,
    GL_COMMAND_BARRIER_BIT,
    GL_BUFFER_UPDATE_BARRIER_BIT,
    GL_TEXTURE_UPDATE_BARRIER_BIT,
    GL_PIXEL_BUFFER_BARRIER_BIT,
];

/// What a kernel may do to a resource.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Access {
    Read,
    /// It may write, and read too.
    Write,
}

/// When the GPU last used a resource. The fields are atomic only so that resources can be shared
/// between threads: the device's lock orders every access.
#[derive(Default)]
pub(crate) struct History {
    read_or_written: AtomicU64,
    written_by_kernel: AtomicU64,
    written_by_copy: AtomicU64,
    /// Whether the memory came from outside the crate, so that any other resource may be another
    /// name for it.
    pub is_foreign: bool,
    pub indirect: IndirectDependencies,
}

impl History {
    pub(crate) fn foreign() -> Self {
        Self { is_foreign: true, ..Self::default() }
    }

    /// When a command last wrote the resource.
    pub(crate) fn written(&self) -> Time {
        self.written_by_kernel.load(Relaxed).max(self.written_by_copy.load(Relaxed))
    }
}

/// Is told each use that a command makes, and then gives the barrier that must precede it.
#[derive(Default)]
pub(crate) struct Tracker {
    now: Time,
    /// The GPU is known to have finished every command up to this one.
    finished: Time,
    /// When something last happened that may have written to any resource at all.
    anything_written: Time,
    issued: [Time; BITS.len()],
    all_issued: Time,
    due: GLbitfield,
}

impl Tracker {
    /// Makes the bit of `usage` due, unless it was issued after the conflicting use at `conflict`.
    fn require(&mut self, usage: Usage, history: &History, conflict: &AtomicU64) {
        let conflict = if history.is_foreign { self.now } else { conflict.load(Relaxed) };
        if conflict.max(self.anything_written) > self.issued[usage as usize] {
            self.issued[usage as usize] = self.now;
            self.due |= BITS[usage as usize];
        }
    }

    /// Notes that the next command reads a resource, in a kernel or by a copy.
    pub(crate) fn read(&mut self, history: &History, usage: Usage) {
        self.require(usage, history, &history.written_by_kernel);
        history.read_or_written.store(self.now + 1, Relaxed);
    }

    /// Notes that the next command is a kernel that may write a resource.
    pub(crate) fn kernel_write(&mut self, history: &History, usage: Usage) {
        self.require(usage, history, &history.read_or_written);
        // Only the storage and image bits promise that writes wait for earlier reads.
        if usage == Usage::Counters {
            self.require(Usage::Storage, history, &history.read_or_written);
        }
        history.read_or_written.store(self.now + 1, Relaxed);
        history.written_by_kernel.store(self.now + 1, Relaxed);
        if history.is_foreign {
            self.anything_written = self.now + 1;
        }
    }

    /// Notes that the next command copies into a resource. GL orders a copy before all later work
    /// by itself, so later users need no barrier for it.
    pub(crate) fn copy_write(&mut self, history: &History, usage: Usage) {
        self.require(usage, history, &history.written_by_kernel);
        history.written_by_copy.store(self.now + 1, Relaxed);
    }

    /// Gives the barrier that must precede the command whose uses were noted, and counts it.
    pub(crate) fn end_command(&mut self) -> GLbitfield {
        self.now += 1;
        std::mem::take(&mut self.due)
    }

    /// Gives the barrier that must precede a mapping or an upload.
    pub(crate) fn before_cpu_access(&mut self, history: &History, usage: Usage) -> GLbitfield {
        self.require(usage, history, &history.written_by_kernel);
        std::mem::take(&mut self.due)
    }

    /// Gives the barrier that must precede a user that the crate cannot see.
    pub(crate) fn before_foreign_code(&mut self) -> GLbitfield {
        if self.now > self.all_issued {
            self.all_issued = self.now;
            self.issued = [self.now; BITS.len()];
            self.due = GL_ALL_BARRIER_BITS;
        }
        std::mem::take(&mut self.due)
    }

    /// Notes that other GL code has run, and may have written anything.
    pub(crate) fn after_foreign_code(&mut self) {
        // That code needs no barrier from the crate to see its own writes.
        self.all_issued += u64::from(self.all_issued == self.now);
        self.now += 1;
        self.anything_written = self.now;
    }

    pub(crate) fn now(&self) -> Time {
        self.now
    }

    /// Notes that a wait has shown the GPU to be done with every command up to `time`.
    pub(crate) fn note_finished(&mut self, time: Time) {
        self.finished = self.finished.max(time);
    }

    /// Whether a resource may still be in use, so that the CPU should not write straight into it.
    /// Foreign memory always may: its other users are ordered only with the GPU's work.
    pub(crate) fn may_be_busy(&self, history: &History) -> bool {
        history.is_foreign
            || history.read_or_written.load(Relaxed).max(history.written()) > self.finished
    }
}
