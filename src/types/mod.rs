//! Vectors, matrices and structs laid out as GLSL lays them out. Nothing here calls GL.
//!
//! Integer arithmetic wraps, as in GLSL, and an integer division by zero panics, as in Rust.
//!
//! Declare a shared struct with [`gpu_struct!`](crate::gpu_struct) and a shared enum with
//! [`gpu_enum!`](crate::gpu_enum).

mod count;
mod element;
mod f16;
#[allow(missing_docs, reason = "public only for the macros")]
pub(crate) mod layout;
mod macros;
mod matrix;
#[allow(missing_docs, reason = "public only for the macros")]
pub(crate) mod parameter;
mod value_type;
mod vector;

pub use count::{Count, CountRange, Extent};
pub(crate) use count::{UncheckedCount as Whole, bounds};
pub(crate) use element::bytes_of;
pub use element::{Element, Word};
pub use f16::F16;
pub use matrix::*;
pub use parameter::Parameter;
pub use value_type::{Scalar, ValueType};
pub use vector::*;
