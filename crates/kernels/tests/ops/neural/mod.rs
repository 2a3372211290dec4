//! The neural-network operations against references that work in `f64`.
//!
//! Nearly every seed compiles a kernel of its own, which is what these tests cost.

mod attention;
mod conv2d;
mod data;
mod errors;
mod matmul;
mod moves;
mod norms;
mod pool;
