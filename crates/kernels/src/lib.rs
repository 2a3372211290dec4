//! Ready-made kernels for [`gles_compute`]: parallel primitives, image operations and the layers
//! of neural networks. Every operation is a method of [`Kernels`].

#![warn(missing_docs)]
#![forbid(unsafe_code)]

// What every operation is built from.
mod includes;
mod kernels;
mod operation;
mod tuning;
mod variant;

// The operations.
pub mod image;
pub mod neural;
mod primitives;

pub use includes::with_includes;
pub use kernels::Kernels;
pub use primitives::{Expression, Number};
pub use tuning::Sizes;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
