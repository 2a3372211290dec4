//! Checks an image against the uniform that it is bound to.

use crate::compute::backend::ImageAccess;
use crate::compute::reflect::{self, TextureKind};
use crate::compute::resource::{ImageView, Sampling};
use crate::error::{Result, ensure, error};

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
        ensure!(format.is_image_format(), Mismatch, "an {} image can only be sampled", format.name);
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
            self.level == 0 && !self.is_layer,
            Mismatch,
            "a sampler sees all levels and layers; bind the whole image, and choose in the kernel"
        );
        self.check_type(uniform)?;
        self.sampler.unwrap_or_default().resolve(&self.texture)
    }
}
