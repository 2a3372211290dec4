//! Checks an image against the uniform that it is bound to.

use super::Arguments;
use crate::compute::backend::ImageAccess;
use crate::compute::command::Binding;
use crate::compute::reflect::{self, TextureKind};
use crate::compute::resource::{ImageView, Sampling};
use crate::error::{Result, ensure, error};
use std::sync::Arc;

impl ImageView {
    /// Whether a binding index that both an image and a sampler have means the sampler.
    pub(crate) fn prefers_sampler(&self) -> bool {
        self.sampler.is_some() || !self.texture.format.is_image_format()
    }

    fn check_type(&self, uniform: &reflect::Texture) -> Result<()> {
        ensure!(
            !self.is_region(),
            Mismatch,
            "a region cannot be bound; bind the image, and pass the corner as a parameter"
        );
        let (format, dimension) = (self.texture.format, self.dimension());
        ensure!(
            uniform.dimension == Some(dimension) && uniform.scalar == format.scalar(),
            Mismatch,
            "it is {}, and this {} image needs {}",
            uniform.type_name(),
            format.name,
            dimension.glsl_type(format.scalar(), uniform.kind)
        );
        Ok(())
    }

    pub(crate) fn as_image(&self, uniform: &reflect::Texture) -> Result<ImageAccess> {
        debug_assert!(uniform.kind == TextureKind::Image);
        let format = self.texture.format;
        ensure!(
            self.sampler.is_none(),
            Mismatch,
            "it cannot filter or wrap; bind the image without sampled()"
        );
        ensure!(
            format.is_image_format(),
            Mismatch,
            "{} images can only be sampled; declare a sampler, and read it with texelFetch",
            format.name
        );
        ensure!(
            !self.texture.dimension.is_multisample(),
            Mismatch,
            "a multisample image can only be sampled"
        );
        if let Some(reason) = self.texture.only_sampled {
            return Err(error!(Mismatch, "this texture can only be sampled, since {reason}"));
        }
        self.check_type(uniform)?;
        ensure!(
            uniform.formats.is_empty() || uniform.formats.contains(&format.name),
            Mismatch,
            "it is declared {}, and the image is {}",
            uniform.formats.join(" or "),
            format.name
        );
        let layer = (!self.dimension().has_layers()).then_some(self.origin[2]);
        Ok(ImageAccess { level: self.level, layer, format: format.internal })
    }

    pub(crate) fn as_sampled(&self, uniform: &reflect::Texture) -> Result<Sampling> {
        ensure!(
            !self.is_layer,
            Mismatch,
            "a sampler sees all layers; bind the whole image, and choose the layer in the kernel"
        );
        self.texture.check_sampled_from(self.level)?;
        ensure!(
            !uniform.is_shadow || self.texture.format.is_depth(),
            Mismatch,
            "it is {}, which needs a depth32f image, and this one is {}",
            uniform.type_name(),
            self.texture.format.name
        );
        self.check_type(uniform)?;
        let only_level = self.is_level.then_some(self.level);
        self.sampler.unwrap_or_default().resolve(&self.texture, only_level, uniform.is_shadow)
    }
}

impl Arguments<'_> {
    /// Checks the other uses of each image that is sampled from a level above 0.
    ///
    /// That level becomes the texture's base level for the whole dispatch. All samplers then start
    /// from it, and GL drops accesses to the levels before it.
    pub(super) fn check_sampled_levels(&self) -> Result<()> {
        let (signature, bindings) = (self.signature, &self.values.bindings);
        let slots = signature.interface.blocks.len()..bindings.len();
        for slot in slots.clone() {
            let Binding::Sampled(texture, sampling) = &bindings[slot] else { continue };
            let base = sampling.levels().start;
            let conflict = |other: usize| {
                let (other_texture, level, fits) = match &bindings[other] {
                    Binding::Sampled(texture, sampling) => {
                        let level = sampling.levels().start;
                        (texture, level, level == base)
                    }
                    Binding::Image(texture, part) => (texture, part.level, part.level >= base),
                    Binding::None | Binding::Buffer { .. } => return None,
                };
                (Arc::ptr_eq(texture, other_texture) && !fits).then_some((other, level))
            };
            if base > 0
                && let Some((other, level)) = slots.clone().find_map(conflict)
            {
                let [sampler, other] = [slot, other].map(|slot| signature.describe_slot(slot));
                return Err(texture.object.blame(error!(
                    Mismatch,
                    "{sampler} has level {base} of an image, so {other} cannot have level {level} \
                     of it in the same launch; bind the whole image to the sampler, and choose the \
                     level in the kernel"
                )));
            }
        }
        Ok(())
    }
}
