//! The checked compute layer.
//!
//! Work is a value here. A `Launch` is checked into a `Dispatch`. Dispatches, copies and uploads
//! are `Command`s, and `Executor::execute` is the only code that sends them to GL.

// The modules, lowest first. Each uses only those before it, and tests/layers.rs holds them to that.
mod track;

mod format;

pub mod reflect;

mod backend;

mod resource;

mod kernel;

mod command;

mod launch;

mod builtin;

pub mod inspect;

mod queue;

mod device;

pub mod image;

#[cfg(unix)]
pub mod android;

mod profile;

mod tuner;

mod self_test;

pub use device::{Device, DeviceBuilder, Gpu, Launch, Pending, PendingTiming, Sequence};
pub use kernel::{CacheStats, Kernel, ProgramCache};
pub use launch::{Key, Resource};
pub use profile::{Profile, ProfileRow};
pub use resource::{Buffer, Clock, Fence, Image, Timing};
pub use self_test::{Check, Outcome, SelfTest};
pub use tuner::{Trial, Tuner, Tuning};
