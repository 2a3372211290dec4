//! What lies past the edge of an image.

use super::Readable;
use super::format::full_scale;
use gles_compute::Launch;

/// What an operation reads outside its source, shown for a row `abcd`. The names are OpenCV's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Border {
    /// `iii|abcd|iii`, for an RGBA colour. For an 8-bit source it is given from 0 to 1, and rounded
    /// to a level.
    Constant([f32; 4]),
    /// `aaa|abcd|ddd`
    Replicate,
    /// `cba|abcd|dcb`
    Reflect,
    /// `dcb|abcd|cba`
    Reflect101,
    /// `bcd|abcd|abc`
    Wrap,
}

impl Border {
    /// Sets the uniforms of `border.glsl`, for a source of format `S`.
    pub(super) fn set<S: Readable>(self, launch: &mut Launch) {
        let (number, colour) = match self {
            Self::Constant(colour) => (0, colour),
            Self::Replicate => (1, [0.0; 4]),
            Self::Reflect => (2, [0.0; 4]),
            Self::Reflect101 => (3, [0.0; 4]),
            Self::Wrap => (4, [0.0; 4]),
        };
        let level = |value: f32| f32::from((f64::from(value) * full_scale::<S>()).round() as u8);
        let colour = if S::IS_8_BIT { colour.map(level) } else { colour };
        launch.set("border", number).set("border_colour", colour);
    }
}
