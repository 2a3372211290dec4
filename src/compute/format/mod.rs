//! The pixel formats and dimensions of images, as plain data that resources and kernels share.

mod dimension;
mod pixel;

pub use dimension::Dimension;
pub use pixel::Format;

pub(super) use dimension::Provider;
pub(super) use pixel::{Encoding, FormatInfo, IMAGE_FORMATS, Sealed, formats};
