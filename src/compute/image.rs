//! Image formats, shapes and sampling. The images themselves are [`Image`](crate::Image)s.
//!
//! The Rust side sees an image as a flat slice of channels: row after row from `y = 0`, then layer
//! after layer.

pub use super::format::formats::*;
pub use super::format::{Dimension, Format};
pub use super::resource::{Compare, Filter, Sampler, Shape, Wrap};

#[cfg(unix)]
pub use super::resource::native::dma_buf::{DmaBuf, DmaBufFormat, YuvHint};
