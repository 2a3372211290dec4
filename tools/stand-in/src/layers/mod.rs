//! A stack of layers, Mesa's end first. Each re-exports the one before it as `next`, and replaces
//! the commands that it cares about.
#![allow(clippy::too_many_arguments)]

mod objects;

mod barriers;

mod limits;

mod queries;

mod programs;

mod memory;

mod waits;

mod displays;

mod contexts;

mod hardware_buffers;

mod native_images;

mod native_fences;

pub use barriers::Unsynced;
pub use displays::{Adapter, AdapterFault, Platform};
pub(crate) use hardware_buffers::HardwareBuffer;
pub use native_fences::*;
