//! Android's shared memory. A `Gpu` uses it as an [image](crate::Gpu::import_hardware_image), an
//! [external image](crate::Gpu::import_hardware_external) or a
//! [buffer](crate::Gpu::import_hardware_buffer), with no copy.
//!
//! This has run only on the project's stand-in driver, and on no phone.

pub use super::resource::native::hardware_buffer::{HardwareBuffer, Usage};
