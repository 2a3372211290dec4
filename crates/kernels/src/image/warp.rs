//! Affine and perspective warps.

use super::arguments::{BindDestination, size_of_image};
use super::{Border, Interpolation, Readable, Writable};
use crate::Kernels;
use crate::variant::{Shader, Variant, shader};
use gles_compute::{ErrorKind, Image, Result};

static WARP: Shader = shader!("warp.comp", "source.glsl", "destination.glsl", "border.glsl");

/// Row after row.
type Matrix = [[f64; 3]; 3];

/// No entry of the kernel's matrix is larger, so that no position overflows.
const MAX_ENTRY: f64 = 1e12;

/// A transformation for [`Kernels::warp`]. Unless changed, it is bilinear, with a border of zeros.
///
/// As in OpenCV, its matrix is given row by row, and takes the centre `(x, y, 1)` of a pixel of the
/// source to its place in the destination.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Warp {
    matrix: Matrix,
    is_inverse: bool,
    interpolation: Interpolation,
    border: Border,
}

impl Warp {
    /// What OpenCV's `warpAffine` does.
    pub fn affine([x, y]: [[f64; 3]; 2]) -> Self {
        Self::perspective([x, y, [0.0, 0.0, 1.0]])
    }

    /// What OpenCV's `warpPerspective` does.
    pub fn perspective(matrix: [[f64; 3]; 3]) -> Self {
        let border = Border::Constant([0.0; 4]);
        Self { matrix, is_inverse: false, interpolation: Interpolation::Bilinear, border }
    }

    /// Says that the matrix goes from the destination to the source, as `WARP_INVERSE_MAP` does.
    pub fn inverse_map(self) -> Self {
        Self { is_inverse: true, ..self }
    }

    /// Sets the interpolation, which is `Nearest` or `Bilinear`.
    pub fn interpolation(self, interpolation: Interpolation) -> Self {
        Self { interpolation, ..self }
    }

    /// Sets what lies outside the source.
    pub fn border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    fn has_perspective(&self) -> bool {
        self.matrix[2] != [0.0, 0.0, 1.0]
    }

    /// The matrix from the destination to the source, if there is one.
    fn to_source(self) -> Option<[[f32; 3]; 3]> {
        let matrix = if self.is_inverse { self.matrix } else { invert(self.matrix) };
        // Any multiple of a perspective matrix means the same, so take one that suits an f32.
        let largest = matrix.as_flattened().iter().fold(0.0, |most, entry| entry.abs().max(most));
        let unit = if self.has_perspective() { largest.log2().ceil().exp2() } else { 1.0 };
        let matrix = matrix.map(|row| row.map(|entry| entry / unit));
        let is_usable = matrix.as_flattened().iter().all(|entry| entry.abs() <= MAX_ENTRY);
        is_usable.then(|| matrix.map(|row| row.map(|entry| entry as f32)))
    }
}

/// The inverse, by cofactors. That of a singular matrix is not finite.
fn invert(matrix: Matrix) -> Matrix {
    let cofactor = |row: usize, column: usize| {
        let entry = |down: usize, right: usize| matrix[(row + down) % 3][(column + right) % 3];
        entry(1, 1) * entry(2, 2) - entry(1, 2) * entry(2, 1)
    };
    let determinant: f64 = (0..3).map(|column| matrix[0][column] * cofactor(0, column)).sum();
    [0, 1, 2].map(|row| [0, 1, 2].map(|column| cofactor(column, row) / determinant))
}

impl Kernels {
    /// Fills `destination`, which may have any size, with a transformed `source`.
    ///
    /// # Errors
    /// When the matrix is not finite or cannot be inverted, or the interpolation is `Area`.
    pub fn warp<S: Readable, D: Writable>(
        &self,
        source: impl AsRef<Image<S>>,
        destination: impl AsRef<Image<D>>,
        warp: Warp,
    ) -> Result<()> {
        let (source, destination) = (source.as_ref(), destination.as_ref());
        let op = self.begin("warp")?;
        op.check_pair(source, destination)?;
        if warp.interpolation == Interpolation::Area {
            let message =
                "it cannot interpolate by Area; use Bilinear, after a resize if it shrinks";
            return Err(op.error(ErrorKind::Unsupported, message));
        }
        let [to_x, to_y, to_w] = warp.to_source().ok_or_else(|| {
            let message = format!("the matrix {:?} is singular, or not finite", warp.matrix);
            op.error(ErrorKind::OutOfRange, message)
        })?;
        let variant = Variant::of(&WARP)
            .flag("PERSPECTIVE", warp.has_perspective())
            .flag("NEAREST", warp.interpolation == Interpolation::Nearest);
        let mut launch = op.launch_per_pixel(variant.reading(source).writing::<D>())?;
        warp.border.set(&mut launch, source);
        launch.set("to_x", to_x).set("to_y", to_y).set("to_w", to_w);
        launch.bind("source", source).bind_destination(destination).run(size_of_image(destination))
    }
}
