//! The storage of multisample textures.

use crate::compute::backend::Backend;
use crate::compute::format::{Dimension, Encoding, FormatInfo, Provider};
use crate::error::{Result, ensure};
use crate::gl;
use crate::info::Features;
use crate::sys::gl::*;
use crate::types::Whole;

/// GL gives samples only to the formats that it can render to.
fn check_renderable(format: &FormatInfo, features: Features) -> Result<()> {
    let name = format.name;
    ensure!(format.encoding != Encoding::Snorm, Mismatch, "{name} images cannot have samples");
    let is_renderable = match format.channel_size {
        _ if format.encoding != Encoding::Float || format.is_depth() => true,
        2 => features.half_float_render_targets,
        _ => features.float_render_targets,
    };
    ensure!(
        is_renderable,
        Unsupported,
        "a multisample {name} image needs OpenGL ES 3.2 or GL_EXT_color_buffer_float"
    );
    Ok(())
}

/// The samples in each pixel of the texture that is bound to the dimension's target.
pub(super) fn samples_of_bound(dimension: Dimension) -> u32 {
    if !dimension.is_multisample() {
        return 1;
    }
    let [samples] = gl::get_tex_level_parameteriv(dimension.target(), 0, GL_TEXTURE_SAMPLES);
    samples.max(1) as u32
}

/// Gives storage to the texture that is bound to the dimension's target. The result is its number
/// of samples, which the driver may round up from `least`.
pub(super) fn allocate(
    backend: &Backend,
    dimension: Dimension,
    provider: Provider,
    format: &FormatInfo,
    size: [u32; 3],
    least: Whole,
) -> Result<u32> {
    check_renderable(format, backend.info().features)?;
    let (target, internal) = (dimension.target(), format.internal);
    // The driver lists the counts that it allows from the largest down.
    let mut most = [0];
    gl::get_internalformativ(target, internal, GL_SAMPLES, &mut most);
    let [most] = most;
    ensure!(
        least <= most.into(),
        Limit,
        "the image has {least} samples, and this device's limit for {} is {most}",
        format.name
    );
    let (samples, [x, y, z]) = (least as GLsizei, size.map(|len| len as GLsizei));
    // SAFETY: the calls take no pointers.
    unsafe {
        match provider {
            Provider::Es31 => glTexStorage2DMultisample(target, samples, internal, x, y, GL_TRUE),
            Provider::Es32 => {
                glTexStorage3DMultisample(target, samples, internal, x, y, z, GL_TRUE)
            }
            Provider::Extension(_) => {
                glTexStorage3DMultisampleOES(target, samples, internal, x, y, z, GL_TRUE)
            }
        }
    }
    Ok(samples_of_bound(dimension))
}
