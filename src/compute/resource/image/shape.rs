//! An image's dimension, size and levels.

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
}

impl Shape {
    /// A 2D array.
    pub fn array<T: Count>([width, height]: [T; 2], layers: impl Count) -> Self {
        let size = [width.whole(), height.whole(), layers.whole()];
        Self { dimension: Dimension::D2Array, size, levels: 1 }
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

    /// The size and the number of levels, if the device can have them.
    pub(crate) fn check(self, limits: &Limits) -> Result<([u32; 3], u32)> {
        let [width, height, depth] = self.size;
        ensure!(
            self.size.iter().all(|len| *len > 0),
            OutOfRange,
            "an image cannot be {width} x {height} x {depth}: each side is at least 1"
        );
        let most @ [most_x, most_y, most_z] = match self.dimension {
            Dimension::D3 => [limits.max_3d_texture_size; 3],
            Dimension::D2Array => {
                [limits.max_texture_size, limits.max_texture_size, limits.max_array_layers]
            }
            Dimension::D2 | Dimension::External => {
                [limits.max_texture_size, limits.max_texture_size, 1]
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
        Ok((self.size.map(|len| len as u32), levels as u32))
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
