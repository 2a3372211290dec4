//! Reads an image through a kernel, since `glReadPixels` takes few formats and needs a render target.

use super::Builtins;
use crate::compute::backend::{Backend, ImageAccess};
use crate::compute::command::{Binding, Dispatch};
use crate::compute::format::formats::*;
use crate::compute::format::{Dimension, Encoding, FormatInfo, Provider, Sealed};
use crate::compute::kernel::Compiled;
use crate::compute::launch::Draft;
use crate::compute::reflect::TextureKind;
use crate::compute::resource::{BufferView, ImageView, Rows, Sampler, Texture};
use crate::error::Result;
use crate::source::Source;
use crate::types::Scalar;
use std::sync::Arc;

/// Some rows of an image on their way to a buffer.
pub(crate) struct ReadBand {
    /// Puts the rows in `pixels`, which the next band uses again.
    pub dispatch: Dispatch,
    /// The rows, with nothing between them.
    pub pixels: BufferView,
    /// The number of its first row, counting through all layers.
    pub first_row: usize,
}

/// The unsigned format to read a texture as, where sampling would change its bits: GPUs flush
/// denormals and rewrite NaNs, and -128 and -127 both sample as -1.
fn unsigned_twin(texture: &Texture) -> Option<&'static FormatInfo> {
    let format = texture.format;
    let twins = [Rgba32ui::INFO, Rgba16ui::INFO, Rgba8ui::INFO, R32ui::INFO];
    let is_needed = matches!(format.encoding, Encoding::Float | Encoding::Snorm);
    let is_twin = |twin: &&FormatInfo| {
        (twin.channels, twin.channel_size) == (format.channels, format.channel_size)
    };
    let is_possible = format.is_image_format()
        && texture.only_sampled.is_none()
        && !texture.dimension.is_multisample();
    twins.into_iter().find(is_twin).filter(|_| is_needed && is_possible)
}

/// The declaration of the uniform, and the expression that gives a pixel's channels as integers.
fn reading(texture: &Texture) -> [String; 2] {
    let (format, dimension) = (texture.format, texture.dimension);
    let place = if dimension.has_layers() { "place" } else { "place.xy" };
    if let Some(twin) = unsigned_twin(texture) {
        let ty = dimension.glsl_type(Scalar::Uint, TextureKind::Image);
        // The types that came with OpenGL ES 3.1 have a default precision, from the prelude.
        let precision = if dimension == Dimension::CubeArray { "highp " } else { "" };
        return [
            format!("layout({}) readonly uniform {precision}{ty}", twin.name),
            format!("imageLoad(pixels, {place})"),
        ];
    }
    let pixel = match dimension {
        // GLSL has no `texelFetch` for cubes.
        Dimension::Cube | Dimension::CubeArray => {
            let axes = if dimension == Dimension::Cube { "xyz" } else { "xyzw" };
            let direction = format!("direction(place, textureSize(pixels, level).x).{axes}");
            format!("textureLod(pixels, {direction}, float(level))")
        }
        _ => format!("texelFetch(pixels, {place}, level)"),
    };
    let half = |channel| format!("packHalf2x16({pixel}.{channel}{channel})");
    let bits = match (format.encoding, format.channel_size) {
        (Encoding::Unorm, _) => format!("round({pixel} * 255.0)"),
        (Encoding::Snorm, _) => format!("ivec4(round({pixel} * 127.0))"),
        (Encoding::Float, 2) => ['r', 'g', 'b', 'a'].map(half).join(", "),
        (Encoding::Float, _) => format!("floatBitsToUint({pixel})"),
        (Encoding::Int | Encoding::Uint, _) => pixel,
    };
    [format!("uniform highp {}", dimension.glsl_type(format.scalar(), TextureKind::Sampler)), bits]
}

/// What must precede the kernel's text for it to read a texture of this dimension.
fn header(dimension: Dimension, provider: Provider) -> String {
    let directive = match provider {
        Provider::Es31 => String::new(),
        Provider::Es32 => "#version 320 es\n".to_owned(),
        Provider::Extension(name) => format!("#extension {name} : require\n"),
    };
    directive + if dimension.is_cube() { include_str!("cube_direction.glsl") } else { "" }
}

/// Whether several pixels share a word.
fn is_narrow(format: &FormatInfo) -> bool {
    format.pixel_size() < 4
}

impl Builtins {
    fn reader(&mut self, backend: &mut Backend, texture: &Texture) -> Result<Arc<Compiled>> {
        let (format, [declaration, bits]) = (texture.format, reading(texture));
        let provider = texture.dimension.provider(backend.info())?;
        self.kernel(backend, format!("{} {declaration}", format.name), || {
            let text = match is_narrow(format) {
                true => include_str!("readback_narrow.comp"),
                false => include_str!("readback.comp"),
            };
            Source::new(header(texture.dimension, provider) + text)
                .name("(image read)")
                .define("IS_EXTERNAL", i32::from(texture.dimension == Dimension::External))
                .define("DECLARATION", declaration)
                .define("CHANNEL_BITS", bits)
                .define("CHANNELS", format.channels)
                .define("CHANNEL_SIZE", format.channel_size)
        })
    }

    /// The dispatches that read a view, band by band.
    pub(crate) fn read_image(
        &mut self,
        backend: &mut Backend,
        view: &ImageView,
    ) -> Result<Vec<ReadBand>> {
        let (rows, texture) = (Rows::tight(view)?, &view.texture);
        if rows.count == 0 {
            return Ok(Vec::new());
        }
        let mut draft = Draft::new(&self.reader(backend, texture)?);
        let binding = match unsigned_twin(texture) {
            Some(twin) => {
                let layer = (!texture.dimension.has_layers()).then_some(0);
                let access = ImageAccess { level: view.level, layer, format: twin.internal };
                Binding::Image(texture.clone(), access)
            }
            None => {
                Binding::Sampled(texture.clone(), Sampler::new().resolve(texture, None, false)?)
            }
        };
        draft.bind_unchecked("pixels", binding);
        draft.set_named("origin", &view.origin)?;
        draft.set_named("size", &view.size[..2])?;
        draft.set_named("level", &[view.level])?;

        let most_rows = (Self::band_len(backend) / rows.len).clamp(1, rows.count);
        let scratch = self.scratch(backend, (most_rows * rows.len).next_multiple_of(4))?;
        draft.bind_words("Words", &scratch)?;
        let bands = (0..rows.count).step_by(most_rows).map(|first_row| {
            let count = most_rows.min(rows.count - first_row);
            draft.set_named("first_row", &[first_row as u32])?;
            draft.set_named("rows", &[count as u32])?;
            let pixels = scratch.part(0, count * rows.len);
            let invocations = match is_narrow(texture.format) {
                true => [pixels.len.div_ceil(4), 1],
                false => [view.size[0] as usize, count],
            };
            Ok(ReadBand { dispatch: draft.dispatch_of(invocations)?, pixels, first_row })
        });
        bands.collect()
    }
}
