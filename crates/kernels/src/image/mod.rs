//! The arguments of the image operations of [`Kernels`](crate::Kernels).
//!
//! The operations take the core's [`Image`](gles_compute::Image)s. They only sample their sources,
//! so a camera's imported planes will do, and what one writes the next can read.
//!
//! The rules are OpenCV's. Pixel `[x, y]` has its centre at `(x, y)`, and row 0 is the first in
//! memory. An 8-bit channel stands for 0 to 1, so 255 becomes 1.0 in a float image, and a result is
//! rounded and clamped on its way into an 8-bit one. Every channel is treated alike, alpha too. A
//! source of one channel counts as grey.

mod arguments;
mod blur;
mod border;
mod format;
mod grey;
mod groups;
mod pyramid;
mod resample;
mod resize;
mod sobel;
mod tensor;
mod warp;
mod yuv;

pub use blur::Gaussian;
pub use border::Border;
pub use format::{Readable, Writable};
pub(crate) use groups::{BLUR, PIXELS};
pub use pyramid::pyramid_sizes;
pub use resample::{Interpolation, Rect};
pub use sobel::Sobel;
pub use tensor::{Channels, Layout, Tensor};
pub use warp::Warp;
pub use yuv::{Yuv, YuvMatrix, YuvRange};
