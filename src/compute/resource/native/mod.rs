//! The operating system's own buffers and fences, which reach GL through EGL.

pub(crate) mod dma_buf;
mod egl;
pub(crate) mod fence;
pub(crate) mod hardware_buffer;
pub(crate) mod hardware_import;
