//! The Gaussian pyramid.

use super::arguments::{BindDestination, size_of_image};
use super::{Border, Readable, Writable};
use crate::Kernels;
use crate::operation::Operation;
use crate::variant::{Shader, Variant, shader};
use gles_compute::{Image, Launch, Result};

static LEVEL: Shader = shader!("pyramid.comp", "source.glsl", "destination.glsl", "border.glsl");

fn halve(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.div_ceil(2))
}

/// The sizes of the levels that [`Kernels::pyramid`] makes from a source of `size`, down to one
/// pixel. Each is half of the one before, rounded up as in OpenCV, where GL's levels round down.
///
/// ```
/// use gles_compute_kernels::image::pyramid_sizes;
///
/// assert!(pyramid_sizes([5, 4]).eq([[3, 2], [2, 1], [1, 1]]));
/// ```
pub fn pyramid_sizes(size: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    let next = |size: &[u32; 2]| Some(halve(*size)).filter(|half| half != size);
    std::iter::successors(next(&size), next)
}

/// A launch that makes one level. Its bindings have been checked, and it has not run.
fn prepare<S: Readable, D: Writable>(
    op: &Operation,
    above: &Image<S>,
    level: &Image<D>,
) -> Result<Launch> {
    let mut launch = op.launch_per_pixel(Variant::of(&LEVEL).reading(above).writing::<D>())?;
    Border::Reflect101.set(&mut launch, above);
    launch.bind("source", above).bind_destination(level).run(0)?;
    Ok(launch)
}

impl Kernels {
    /// Fills each of `levels` with the one before it, blurred and halved as by OpenCV's `pyrDown`.
    /// The first is made from `source`.
    ///
    /// # Errors
    /// When the levels do not have the sizes that [`pyramid_sizes`] gives.
    pub fn pyramid<S: Readable, D: Writable>(
        &self,
        source: impl AsRef<Image<S>>,
        levels: &[Image<D>],
    ) -> Result<()> {
        let source = source.as_ref();
        let op = self.begin("pyramid")?;
        op.check_image("source", source)?;
        op.expect_room_for_channels::<S, D>()?;

        // Every level is checked before the first is written, so that a mistake changes nothing.
        let mut size = size_of_image(source);
        let mut launches = Vec::new();
        for (index, level) in levels.iter().enumerate() {
            let name = format!("levels[{index}]");
            size = halve(size);
            op.check_image(&name, level)?;
            op.expect_size(&name, level, size, "half of the one before, rounded up")?;
            op.expect_apart(("source", source), (&name, level))?;
            launches.push(match levels[..index].last() {
                None => prepare(&op, source, level)?,
                Some(above) => {
                    op.expect_apart(("the one before", above), (&name, level))?;
                    prepare(&op, above, level)?
                }
            });
        }
        let mut steps = launches.iter_mut().zip(levels);
        steps.try_for_each(|(launch, level)| launch.run(size_of_image(level)))
    }
}
