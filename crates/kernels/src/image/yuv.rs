//! From a camera's or a decoder's YUV to RGB.

use super::Writable;
use super::arguments::{BindDestination, size_of_image};
use crate::Kernels;
use crate::operation::Operation;
use crate::variant::{Shader, Variant, shader};
use gles_compute::image::{Format, R8, Rg8};
use gles_compute::{ErrorKind, Image, Launch, Result};

static YUV: Shader = shader!("yuv.comp", "destination.glsl");

/// The planes of a frame. A chroma plane has half the frame's width and height, rounded up.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Yuv<'a> {
    /// Luma, and a plane of U and V in turn.
    Nv12 {
        /// The luma.
        y: &'a Image<R8>,
        /// The chroma, with U in the first channel.
        uv: &'a Image<Rg8>,
    },
    /// Luma, and a plane of V and U in turn.
    Nv21 {
        /// The luma.
        y: &'a Image<R8>,
        /// The chroma, with V in the first channel.
        vu: &'a Image<Rg8>,
    },
    /// Three planes. YV12 differs only in their order in memory.
    I420 {
        /// The luma.
        y: &'a Image<R8>,
        /// The blue difference, Cb.
        u: &'a Image<R8>,
        /// The red difference, Cr.
        v: &'a Image<R8>,
    },
    /// One plane of the bytes Y, U, Y and V, two to a pixel. Its width is the frame's, rounded up
    /// to an even number.
    Yuyv(&'a Image<Rg8>),
}

/// The standard that says how much each colour adds to luma.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum YuvMatrix {
    /// ITU-R BT.601: JPEG, most cameras, and standard-definition video.
    Bt601,
    /// ITU-R BT.709: high-definition video.
    Bt709,
}

/// The levels that a frame uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum YuvRange {
    /// Luma from 16 to 235 and chroma from 16 to 240, as in most video. Luma below 16 counts as 16.
    Limited,
    /// From 0 to 255, as in JPEG.
    Full,
}

impl Yuv<'_> {
    fn check(self, op: &Operation, [width, height]: [u32; 2]) -> Result<()> {
        fn plane<F: Format>(
            op: &Operation,
            name: &str,
            image: &Image<F>,
            (size, reason): ([u32; 2], &str),
        ) -> Result<()> {
            op.check_image(name, image)?;
            op.expect_size(name, image, size, reason)
        }
        let whole = ([width, height], "the size of `rgb`");
        let half = ([width.div_ceil(2), height.div_ceil(2)], "half the size of `rgb`, rounded up");
        let paired = ([width.next_multiple_of(2), height], "the size of `rgb`, with an even width");
        match self {
            Self::Nv12 { y, uv } => plane(op, "y", y, whole).and(plane(op, "uv", uv, half)),
            Self::Nv21 { y, vu } => plane(op, "y", y, whole).and(plane(op, "vu", vu, half)),
            Self::I420 { y, u, v } => {
                plane(op, "y", y, whole).and(plane(op, "u", u, half)).and(plane(op, "v", v, half))
            }
            Self::Yuyv(frame) => plane(op, "frame", frame, paired),
        }
    }

    fn variant(self) -> Variant {
        Variant::of(&YUV)
            .flag("NV12", matches!(self, Self::Nv12 { .. }))
            .flag("NV21", matches!(self, Self::Nv21 { .. }))
            .flag("I420", matches!(self, Self::I420 { .. }))
            .flag("SOURCE_IS_8_BIT", true)
    }

    fn bind(self, launch: &mut Launch) {
        match self {
            Self::Nv12 { y, uv } | Self::Nv21 { y, vu: uv } => {
                launch.bind("y_plane", y).bind("uv_plane", uv)
            }
            Self::I420 { y, u, v } => {
                launch.bind("y_plane", y).bind("u_plane", u).bind("v_plane", v)
            }
            Self::Yuyv(frame) => launch.bind("y_plane", frame),
        };
    }
}

fn set_gains(launch: &mut Launch, matrix: YuvMatrix, range: YuvRange) {
    let (red, blue) = match matrix {
        YuvMatrix::Bt601 => (0.299, 0.114),
        YuvMatrix::Bt709 => (0.2126, 0.0722),
    };
    let (black, luma_gain, chroma_gain) = match range {
        YuvRange::Limited => (16.0f32, 255.0 / 219.0, 255.0 / 224.0),
        YuvRange::Full => (0.0, 1.0, 1.0),
    };
    let green = 1.0 - red - blue;
    let u_to_blue = 2.0 * (1.0 - blue) * chroma_gain;
    let v_to_red = 2.0 * (1.0 - red) * chroma_gain;
    // Sums stay below 2^10, so with 14 bits after the point they fit a float's 24.
    let fixed = |gain: f64| ((gain * 16384.0).round() / 16384.0) as f32;
    launch
        .set("black", black)
        .set("y_gain", fixed(luma_gain))
        .set("u_gain", [0.0, -u_to_blue * blue / green, u_to_blue].map(fixed))
        .set("v_gain", [v_to_red, -v_to_red * red / green, 0.0].map(fixed));
}

impl Kernels {
    /// Converts a frame to opaque RGB, clamped to the range from 0 to 1. As in OpenCV's `cvtColor`,
    /// the pixels that share a chroma sample all take it as it is.
    ///
    /// # Errors
    /// When a plane's size does not go with that of `rgb`, or `rgb` has one channel.
    pub fn yuv_to_rgb<D: Writable>(
        &self,
        frame: Yuv<'_>,
        rgb: impl AsRef<Image<D>>,
        matrix: YuvMatrix,
        range: YuvRange,
    ) -> Result<()> {
        let rgb = rgb.as_ref();
        let op = self.begin("yuv_to_rgb")?;
        op.check_image("rgb", rgb)?;
        if D::CHANNELS == 1 {
            let message = "`rgb` has 1 channel, but needs 4; for grey, use the luma plane as it is";
            return Err(op.error(ErrorKind::Mismatch, message));
        }
        let [width, height] = size_of_image(rgb);
        frame.check(&op, [width, height])?;
        let mut launch = op.launch_per_pixel(frame.variant().writing::<D>())?;
        frame.bind(&mut launch);
        set_gains(&mut launch, matrix, range);
        launch.bind_destination(rgb).run([width.div_ceil(2), height])
    }
}
