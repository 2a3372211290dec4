//! The shapes and options of the neural-network operations, which are methods of
//! [`Kernels`](crate::Kernels).
//!
//! A tensor is a buffer of `f32`s with its last axis innermost, and its shape goes with each call.
//! Images are `[batch, height, width, channels]`.
//!
//! ```
//! use gles_compute::Device;
//! use gles_compute_kernels::Kernels;
//! use gles_compute_kernels::neural::{Activation, Matmul};
//!
//! let device = Device::new()?;
//! let (ops, gpu) = (Kernels::new(&device), device.lock()?);
//! let input = gpu.buffer(&[1.0, 2.0])?;
//! let weights = gpu.buffer(&[1.0, -1.0, 1.0, -1.0])?;
//! let (bias, output) = (gpu.buffer(&[0.5, 0.5])?, gpu.zeroed(2)?);
//! let layer = Matmul::new([1, 2, 2]).bias(&bias).activation(Activation::Relu);
//! ops.matmul(&input, &weights, &output, layer)?;
//! assert_eq!(gpu.read(&output)?, [3.5, 0.0]);
//! # Ok::<(), gles_compute::Error>(())
//! ```

/// A kernel of this folder, which may include any of the folder's `.glsl` files.
macro_rules! neural_shader {
    ($file:literal) => {
        $crate::variant::Shader {
            file: $file,
            text: include_str!($file),
            includes: $crate::neural::INCLUDES,
        }
    };
}

/// Lets an operation take its options by reference, or just their shape.
macro_rules! options_from {
    ($options:ty $(, $shape:ty)?) => {
        impl From<&$options> for $options {
            fn from(options: &$options) -> Self {
                options.clone()
            }
        }

        $(impl From<$shape> for $options {
            fn from(shape: $shape) -> Self {
                Self::new(shape)
            }
        })?
    };
}

// What the operations share.
mod epilogue;
mod teams;
mod tensor;
mod tiles;
mod weights;
mod window;

// The operations.
mod conv2d;
mod gather;
mod layer_norm;
mod matmul;
mod pool;
mod softmax;
mod transpose;

pub use conv2d::Conv2d;
pub use epilogue::Activation;
pub use layer_norm::LayerNorm;
pub use matmul::{Matmul, Matvec};
pub use pool::Pool;
pub use softmax::Softmax;
pub use weights::Weights;

pub(crate) use teams::{MATVEC_SIZES, SOFTMAX_SIZES};
pub(crate) use tiles::{CONV2D_SIZES, MATMUL_SIZES};

const INCLUDES: &[(&str, &str)] = &[
    ("activation.glsl", include_str!("activation.glsl")),
    ("epilogue.glsl", include_str!("epilogue.glsl")),
    ("grid.glsl", include_str!("grid.glsl")),
    ("input.glsl", include_str!("input.glsl")),
    ("output.glsl", include_str!("output.glsl")),
    ("quad.glsl", include_str!("quad.glsl")),
    ("special.glsl", include_str!("special.glsl")),
    ("team.glsl", include_str!("team.glsl")),
    ("tile.glsl", include_str!("tile.glsl")),
    ("weights.glsl", include_str!("weights.glsl")),
    ("window.glsl", include_str!("window.glsl")),
];
