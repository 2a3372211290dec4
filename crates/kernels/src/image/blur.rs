//! The Gaussian blur.

use super::arguments::{BindDestination, size_of_image};
use super::format::is_fixed_point;
use super::groups::{BLUR, NARROW_BLUR, RADIUS_STEP, blur_shared_bytes};
use super::{Border, Readable, Writable};
use crate::Kernels;
use crate::operation::Operation;
use crate::variant::{Shader, Variant, shader};
use gles_compute::{ErrorKind, Image, Result};

static SHADER: Shader = shader!("blur.comp", "source.glsl", "destination.glsl", "border.glsl");

/// The widest window that fits every device's shared memory.
const MAX_SIZE: u32 = 225;

/// OpenCV's weights for a small window with no sigma, in 256ths, by radius and then by distance.
const SMALL_WINDOWS: [&[u16]; 5] =
    [&[256], &[128, 64], &[96, 64, 16], &[72, 56, 28, 8], &[60, 51, 30, 13, 4]];

/// The window of [`Kernels::gaussian_blur`]. Unless changed, its border is `Reflect101`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Gaussian {
    size: Option<u32>,
    sigma: Option<f32>,
    border: Border,
}

impl Gaussian {
    /// A square window of an odd `size` up to 225, and a standard deviation of `sigma` pixels.
    pub fn new(size: u32, sigma: f32) -> Self {
        Self { sigma: Some(sigma), ..Self::with_size(size) }
    }

    /// A window of an odd `size`, with the weights that OpenCV takes for a sigma of 0.
    pub fn with_size(size: u32) -> Self {
        Self { size: Some(size), sigma: None, border: Border::Reflect101 }
    }

    /// A window that reaches 3 `sigma` to each side for an 8-bit source, and 4 for a float one.
    pub fn with_sigma(sigma: f32) -> Self {
        Self { size: None, sigma: Some(sigma), border: Border::Reflect101 }
    }

    /// Sets what lies outside the source.
    pub fn border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    fn radius<S: Readable>(&self, op: &Operation) -> Result<u32> {
        let sigma = self.sigma.unwrap_or(1.0);
        if !(sigma > 0.0 && sigma.is_finite()) {
            let message = format!(
                "sigma is {sigma}, but must be above 0; `Gaussian::with_size` needs no sigma"
            );
            return Err(op.error(ErrorKind::OutOfRange, message));
        }
        let reach = f64::from(sigma) * if S::IS_8_BIT { 3.0 } else { 4.0 };
        let size = self.size.unwrap_or((2.0 * reach + 1.0).round_ties_even() as u32 | 1);
        if size.is_multiple_of(2) {
            let message = format!("the window's size is {size}, but must be odd");
            return Err(op.error(ErrorKind::OutOfRange, message));
        }
        if size > MAX_SIZE {
            let message = format!(
                "the window's size is {size}, and the limit is {MAX_SIZE}; blur a smaller image"
            );
            return Err(op.error(ErrorKind::Limit, message));
        }
        Ok(size / 2)
    }

    /// The weights along one axis, by distance from the centre.
    fn weights(&self, radius: u32) -> Vec<f64> {
        if let (None, Some(weights)) = (self.sigma, SMALL_WINDOWS.get(radius as usize)) {
            return weights.iter().map(|weight| f64::from(*weight) / 256.0).collect();
        }
        let sigma = self.sigma.map_or(0.3 * f64::from(radius) + 0.5, f64::from);
        let height = |distance: u32| (-0.5 * (f64::from(distance) / sigma).powi(2)).exp();
        let total = 1.0 + 2.0 * (1..=radius).map(height).sum::<f64>();
        (0..=radius).map(|distance| height(distance) / total).collect()
    }
}

/// Rounds to 256ths as OpenCV does: from the outside in, carrying each error, so that the sum is 1.
fn round_to_8_bits(weights: &mut [f64]) {
    let mut carried = 0.0;
    for weight in weights[1..].iter_mut().rev() {
        let wanted = *weight + carried;
        *weight = (wanted * 256.0).round_ties_even() / 256.0;
        carried = wanted - *weight;
    }
    weights[0] = 1.0 - 2.0 * weights[1..].iter().sum::<f64>();
}

impl Kernels {
    /// Blurs `source` into a `destination` of its size, as OpenCV's `GaussianBlur` does.
    ///
    /// # Errors
    /// When the window's size is even or over 225, or its sigma is not above 0.
    pub fn gaussian_blur<S: Readable, D: Writable>(
        &self,
        source: impl AsRef<Image<S>>,
        destination: impl AsRef<Image<D>>,
        window: Gaussian,
    ) -> Result<()> {
        let (source, destination) = (source.as_ref(), destination.as_ref());
        let op = self.begin("gaussian_blur")?;
        op.check_pair(source, destination)?;
        let [width, height] = size_of_image(source);
        op.expect_size("destination", destination, [width, height], "the size of `source`")?;
        let radius = window.radius::<S>(&op)?;
        let max_radius = radius.max(1).next_multiple_of(RADIUS_STEP);

        let mut weights = window.weights(radius);
        if is_fixed_point::<S, D>() {
            round_to_8_bits(&mut weights);
        }
        let mut weights: Vec<f32> = weights.into_iter().map(|weight| weight as f32).collect();
        weights.resize(max_radius as usize + 1, 0.0);

        let (chosen, shared_limit) =
            (op.sizes(&BLUR), op.gpu().info().limits.max_shared_memory_size);
        let fits = blur_shared_bytes(chosen, max_radius) <= shared_limit;
        let sizes = if fits { chosen } else { NARROW_BLUR };
        let variant = Variant::of(&SHADER).sizes(sizes).define("MAX_RADIUS", max_radius);
        let mut launch = op.launch(variant.reading(source).writing::<D>())?;
        window.border.set(&mut launch, source);
        launch.set("radius", radius).set("weights", weights);
        launch.bind("source", source).bind_destination(destination);
        launch.run([width, height.div_ceil(sizes.tile[1])])
    }
}
