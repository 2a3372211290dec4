//! An image's dimension, size, levels and samples.

use crate::compute::format::Dimension;
use crate::error::{Result, ensure};
use crate::info::Limits;
use crate::types::{Count, Whole};

/// The dimension, size and levels of a new image.
///
/// `[width, height]` converts to a 2D shape, and `[width, height, depth]` to a 3D one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Shape {
    pub(super) dimension: Dimension,
    size: [Whole; 3],
    levels: Whole,
    /// Set by `with_samples`.
    pub(super) samples: Option<Whole>,
}

impl Shape {
    /// A 2D array.
    pub fn array<T: Count>([width, height]: [T; 2], layers: impl Count) -> Self {
        let size = [width.whole(), height.whole(), layers.whole()];
        Self { dimension: Dimension::D2Array, size, levels: 1, samples: None }
    }

    /// A cube map. Its six square faces are its layers, in the order +X, -X, +Y, -Y, +Z, -Z.
    pub fn cube(side: impl Count) -> Self {
        Self { dimension: Dimension::Cube, ..Self::cube_array(side, 1) }
    }

    /// An array of cube maps, in which face `f` of cube `c` is layer `6 * c + f`. It needs OpenGL ES
    /// 3.2, `GL_OES_texture_cube_map_array` or `GL_EXT_texture_cube_map_array`.
    pub fn cube_array(side: impl Count, cubes: impl Count) -> Self {
        let side = side.whole();
        let size = [side, side, cubes.whole().saturating_mul(6)];
        Self { dimension: Dimension::CubeArray, size, levels: 1, samples: None }
    }

    /// A 2D shape whose size has not been checked.
    #[cfg(unix)]
    pub(crate) fn plane([width, height]: [Whole; 2]) -> Self {
        Self { size: [width, height, 1], ..Self::from([1, 1]) }
    }

    /// Gives the image this many levels, each half the size of the one before. The default is 1.
    pub fn with_levels(self, levels: impl Count) -> Self {
        Self { levels: levels.whole(), ..self }
    }

    /// Makes a 2D image or array multisample, with at least this many samples in each pixel. An
    /// array needs OpenGL ES 3.2 or `GL_OES_texture_storage_multisample_2d_array`.
    ///
    /// GL lets only rendering write such an image, and only `texelFetch` read it. So make it with
    /// [`zeroed_image`](crate::Gpu::zeroed_image), and let the host app draw to its
    /// [name](crate::Image::as_raw).
    pub fn with_samples(self, samples: impl Count) -> Self {
        let dimension = match self.dimension {
            Dimension::D2 => Dimension::D2Multisample,
            Dimension::D2Array => Dimension::D2MultisampleArray,
            other => other,
        };
        Self { dimension, samples: Some(samples.whole()), ..self }
    }

    /// The size and the number of levels, if the device's limits allow them.
    pub(crate) fn check(self, limits: &Limits) -> Result<([u32; 3], u32)> {
        let [width, height, depth] = self.size;
        ensure!(
            self.size.iter().all(|len| *len > 0),
            OutOfRange,
            "an image cannot be {width} x {height} x {depth}: each side is at least 1"
        );
        let most @ [most_x, most_y, most_z] = match self.dimension {
            Dimension::D3 => [limits.max_3d_texture_size; 3],
            _ => {
                let layers = match self.dimension {
                    Dimension::Cube => 6,
                    dimension if dimension.has_layers() => limits.max_array_layers,
                    _ => 1,
                };
                [limits.max_texture_size, limits.max_texture_size, layers]
            }
        };
        ensure!(
            (0..3).all(|axis| self.size[axis] <= most[axis].into()),
            Limit,
            "the image is {width} x {height} x {depth}, and this device's limit is {most_x} x {most_y} x {most_z}"
        );
        let longest =
            width.max(height).max(if self.dimension == Dimension::D3 { depth } else { 1 });
        let (levels, most_levels) = (self.levels, longest.ilog2() + 1);
        ensure!(
            (1..=most_levels.into()).contains(&levels),
            OutOfRange,
            "an image of {width} x {height} x {depth} has 1 to {most_levels} levels, not {levels}"
        );
        if let Some(samples) = self.samples {
            ensure!(
                self.dimension.is_multisample(),
                Mismatch,
                "only a 2D image or a 2D array can have samples"
            );
            ensure!(samples > 0, OutOfRange, "a pixel has at least 1 sample, not {samples}");
            ensure!(levels == 1, Mismatch, "a multisample image has 1 level, not {levels}");
        }
        Ok((self.size.map(|len| len as u32), levels as u32))
    }

    /// Checks that an image of this shape can be filled from the Rust side.
    pub(crate) fn check_takes_data(self) -> Result<()> {
        ensure!(
            self.samples.is_none(),
            Unsupported,
            "a multisample image cannot be given data; make it with zeroed_image, and render to it"
        );
        Ok(())
    }
}

impl<T: Count> From<[T; 2]> for Shape {
    fn from(size: [T; 2]) -> Self {
        Self { dimension: Dimension::D2, ..Self::array(size, 1) }
    }
}

impl<T: Count> From<[T; 3]> for Shape {
    fn from([width, height, depth]: [T; 3]) -> Self {
        Self { dimension: Dimension::D3, ..Self::array([width, height], depth) }
    }
}
