//! Scaling a part of an image, which `resize` and `image_to_tensor` share.

use super::Readable;
use super::arguments::size_of_image;
use crate::operation::Operation;
use crate::variant::{Shader, Variant, shader};
use gles_compute::{ErrorKind, Image, Launch, Result};

static ROW_MEANS: Shader = shader!("row_means.comp", "source.glsl", "resample.glsl");

/// The most pixels that one invocation averages. A phone's watchdog ends a kernel that runs long,
/// and llvmpipe ends an invocation's loops after 65,535 rounds.
const MAX_AREA: u32 = 32_768;

/// How a pixel is made from those of a source of another size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// From one pixel. A resize takes pixel `floor(x * scale)`, as OpenCV's `INTER_NEAREST` does.
    Nearest,
    /// From four pixels. A resize samples at `(x + 0.5) * scale - 0.5`, and repeats the edges.
    Bilinear,
    /// From all the pixels that it covers, each by how much. It shrinks without aliasing.
    Area,
}

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    origin: [u32; 2],
    size: [u32; 2],
}

impl Rect {
    /// The rectangle of `[width, height]` whose first pixel is `[x, y]`.
    pub const fn new(origin: [u32; 2], size: [u32; 2]) -> Self {
        Self { origin, size }
    }
}

/// What `resample.glsl` is to do.
pub(super) struct Resampling<'a, S> {
    pub source: &'a Image<S>,
    /// Without one, the whole source is scaled.
    pub crop: Option<Rect>,
    pub scaled_size: [u32; 2],
    pub interpolation: Interpolation,
    pub is_fixed_point: bool,
}

impl<S: Readable> Resampling<'_, S> {
    fn crop(&self) -> Rect {
        self.crop.unwrap_or(Rect::new([0, 0], size_of_image(self.source)))
    }

    pub fn check(&self, op: &Operation) -> Result<()> {
        let Rect { origin: [x, y], size: [width, height] } = self.crop();
        let [source_width, source_height] = size_of_image(self.source);
        let fits =
            |start: u32, len: u32, whole: u32| (1..=whole.saturating_sub(start)).contains(&len);
        if !fits(x, width, source_width) || !fits(y, height, source_height) {
            let message = format!(
                "the crop is {width} x {height} at [{x}, {y}], but must hold a pixel and lie within \
                 the source, which is {source_width} x {source_height}"
            );
            return Err(op.error(ErrorKind::OutOfRange, message));
        }
        Ok(())
    }

    /// Whether the mean of each row's part is stored first, by a launch of its own.
    fn has_large_areas(&self) -> bool {
        let span = |axis: usize| self.crop().size[axis].div_ceil(self.scaled_size[axis]) + 1;
        self.interpolation == Interpolation::Area && span(0) * span(1) > MAX_AREA
    }

    fn bind(&self, op: &Operation, variant: Variant, reads_row_means: bool) -> Result<Launch> {
        let variant = variant
            .reading(self.source)
            .flag("NEAREST", self.interpolation == Interpolation::Nearest)
            .flag("BILINEAR", self.interpolation == Interpolation::Bilinear)
            .flag("FIXED_POINT", self.is_fixed_point)
            .flag("ROW_MEANS_ARE_STORED", reads_row_means);
        let mut launch = op.launch_per_pixel(variant)?;
        launch
            .bind("source", self.source)
            .set("crop_origin", self.crop().origin)
            .set("crop_size", self.crop().size)
            .set("scaled_size", self.scaled_size);
        Ok(launch)
    }

    /// A launch of `variant` that lacks only its output. The scaled size is not empty.
    pub fn launch(&self, op: &mut Operation, variant: Variant) -> Result<Launch> {
        if !self.has_large_areas() {
            return self.bind(op, variant, false);
        }
        let size = [self.scaled_size[0], self.crop().size[1]];
        let row_means = op.scratch::<[f32; 4]>(size[0] as usize * size[1] as usize)?;
        self.bind(op, Variant::of(&ROW_MEANS), false)?.bind("RowMeans", &row_means).run(size)?;
        let mut launch = self.bind(op, variant, true)?;
        launch.bind("RowMeans", &row_means);
        Ok(launch)
    }
}
