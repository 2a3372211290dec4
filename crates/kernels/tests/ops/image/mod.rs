//! The image operations. `scripts/check-opencv` also compares them with OpenCV itself.

/// Calls a generic test with pairs of a source's and a destination's format: every format is read
/// and written, and 8-bit and float formats meet in all four ways.
macro_rules! each_format_pair {
    ($test:ident) => {{
        use gles_compute::image::{R8, R32f, Rg8, Rgba8, Rgba16f, Rgba32f};
        $test::<Rgba8, Rgba8>();
        $test::<R8, R32f>();
        $test::<Rg8, Rgba16f>();
        $test::<R32f, Rgba8>();
        $test::<Rgba16f, Rgba32f>();
    }};
}

mod filters;
mod mistakes;
mod picture;
mod pipeline;
mod reference;
mod resize;
mod special_values;
mod tensor;
mod views;
mod warp;
mod yuv;
