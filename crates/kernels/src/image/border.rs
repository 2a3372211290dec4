//! What lies past the edge of an image.

use super::Readable;
use super::arguments::size_of_image;
use gles_compute::{Image, Launch};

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
    /// Sets the uniforms of `border.glsl`.
    pub(super) fn set<S: Readable>(self, launch: &mut Launch, source: &Image<S>) {
        let size = size_of_image(source).map(|side| side as f32);
        let (lowest, highest) = match self {
            Self::Constant(_) | Self::Replicate => ([0.0; 2], size.map(|side| side - 1.0)),
            _ => ([-1e9; 2], [1e9; 2]),
        };
        let period = size.map(|side| match self {
            Self::Reflect => 2.0 * side,
            Self::Reflect101 => (2.0 * side - 2.0).max(1.0),
            _ => side,
        });
        // A position within the period and its mirror image add up to this.
        let mirror = size.map(|side| 2.0 * side - if self == Self::Reflect101 { 2.0 } else { 1.0 });
        let colour = match self {
            Self::Constant(colour) if S::IS_8_BIT => {
                colour.map(|value| f32::from((value * 255.0).round() as u8))
            }
            Self::Constant(colour) => colour,
            _ => [0.0; 4],
        };
        launch
            .set("border_lowest", lowest)
            .set("border_highest", highest)
            .set("border_period", period)
            .set("border_inverse_period", period.map(f32::recip))
            .set("border_mirror", mirror)
            .set("border_is_constant", matches!(self, Self::Constant(_)))
            .set("border_colour", colour);
    }
}
