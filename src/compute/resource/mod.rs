//! Buffers, images, samplers, fences and timers. They know nothing of kernels.

mod buffer;
mod fence;
mod image;
#[cfg(unix)]
pub(super) mod native;
mod timer;

pub use buffer::{Buffer, BufferView};
pub use fence::Fence;
pub use image::{Compare, Filter, Image, ImageView, Sampler, Shape, Wrap};
pub use timer::{Clock, Timing};

pub(super) use buffer::{ReadBuffer, byte_size};
pub(super) use image::{Rows, Samplers, Sampling, Texture, import};
pub(super) use timer::Stopwatch;
