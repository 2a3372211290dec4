//! Checked OpenGL ES 3.1 compute for Mali and Adreno phones and boards.
//!
//! EGL and GLES are loaded at run time, so one binary starts anywhere, asks
//! [`is_gles31_available`], and computes on the GPU or falls back.
//!
//! ```
//! use gles_compute::Device;
//!
//! const SQUARE: &str = "
//!     layout(local_size_x = 64) in;
//!     layout(std430) buffer Values { float values[]; };
//!     void main() {
//!         int i = int(gl_GlobalInvocationID.x);
//!         if (i < values.length()) values[i] *= values[i];
//!     }";
//!
//! let gpu = Device::new()?.lock()?;
//! let values = gpu.buffer(&[2.0, 3.0])?;
//! gpu.launch(&gpu.kernel(SQUARE)?).bind("Values", &values).run(values.len())?;
//! assert_eq!(gpu.read(&values)?, [4.0, 9.0]);
//! # Ok::<(), gles_compute::Error>(())
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | Compute | [`Device`], [`Gpu`], [`Buffer`], [`Image`], [`Kernel`], [`Launch`] |
//! | Keep the GPU busy | [`Gpu::record`], [`Gpu::start_read`] |
//! | Find where the time goes | [`Gpu::profile`], [`Gpu::time`], [`Tuner`] |
//! | See or refuse each launch | [`inspect`] |
//! | Share types with a kernel | [`types`], [`gpu_struct!`], [`gpu_enum!`] |
//! | Add defines and includes | [`Source`] |
//! | Take a camera's frames | [`Gpu::import_dma_buf`], [`android`] |
//! | Know the device | [`availability`], [`info`], [`Gpu::self_test`] |
//! | Call GL yourself | [`Context`] with [`gl`] and [`egl`], or [`sys`] |
//! | See what was loaded | [`loader`] |
//!
//! # What safe means
//!
//! No sequence of safe calls makes the CPU read or write memory that it should not. Three things
//! are trusted: the driver, the GLSL, and that foreign code does not switch contexts under a live
//! guard. The crate asks for robust access, but it is no sandbox for hostile shaders.
//!
//! # Features
//!
//! `bytemuck`, `half` and `mint` connect [`types`] to those crates. None is on by default.

#![warn(missing_docs)]

// The layers, lowest first. Each uses only those before it.
mod error;
mod util;

pub mod loader;

pub mod sys;

mod wrap;

pub mod egl;
pub mod gl;

pub mod info;

mod context;

pub mod types;

mod source;

mod compute;

#[cfg(unix)]
pub use compute::android;
pub use compute::{Buffer, Device, DeviceBuilder, Fence, Gpu, Image, Kernel, Launch};
pub use compute::{CacheStats, Clock, ProgramCache, Timing, Trial, Tuner, Tuning};
pub use compute::{Check, Key, Outcome, Resource, SelfTest, image, inspect, reflect};
pub use compute::{Pending, PendingTiming, Profile, ProfileRow, Sequence};
pub use context::{Adapter, Context, ContextBuilder, CurrentGuard, Granted};
pub use context::{adapters, availability, driver_info, is_gles31_available};
pub use error::{Error, ErrorKind, Result};
pub use source::{DefineValue, Source, SourceLine, SourceMap};

/// What the macros expand to. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::types::layout::{Field, Layout, Sealed};
    pub use crate::types::parameter::{AsValue, Value};
}
