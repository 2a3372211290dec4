//! One GL texture, and the memory that it shows.

use crate::compute::backend::Object;
use crate::compute::format::{Dimension, FormatInfo};
use crate::compute::resource::BufferView;
use crate::compute::track::History;
use crate::error::{Result, ensure};

pub(crate) struct Texture {
    pub object: Object,
    pub memory: Memory,
    pub format: &'static FormatInfo,
    pub dimension: Dimension,
    /// The size of level 0.
    pub size: [u32; 3],
    pub levels: u32,
    /// The samples in each pixel.
    pub samples: u32,
    /// Why it cannot be bound to an image unit, if it came from outside the crate and cannot be.
    pub only_sampled: Option<&'static str>,
    /// Whether that reason rules out uploads and copies to it as well.
    pub is_read_only: bool,
}

/// Where a texture's pixels are.
pub(crate) enum Memory {
    /// In the texture itself, with the record of how the GPU has used them.
    Own(History),
    /// In a buffer, which kernels may also reach as a block.
    Buffer(BufferView),
}

impl Texture {
    /// Makes every kind of write an error that gives `reason`.
    pub(crate) fn read_only(self, reason: &'static str) -> Self {
        Self { only_sampled: Some(reason), is_read_only: true, ..self }
    }

    /// How the GPU has used the pixels. A buffer image shares its buffer's history, so that barriers
    /// order the uses of the one against those of the other.
    pub(crate) fn history(&self) -> &History {
        match &self.memory {
            Memory::Own(history) => history,
            Memory::Buffer(buffer) => &buffer.allocation.history,
        }
    }

    /// Checks that a sampler may start at `level`. That changes the texture for a moment, which a
    /// host app's threads could see.
    pub(crate) fn check_sampled_from(&self, level: u32) -> Result<()> {
        ensure!(
            level == 0 || !self.history().is_foreign,
            Unsupported,
            "a host app's texture cannot be sampled from level {level}; bind the whole image, and \
             choose the level in the kernel"
        );
        Ok(())
    }

    /// The buffer that holds the pixels of a buffer image.
    pub(crate) fn buffer(&self) -> Option<&BufferView> {
        match &self.memory {
            Memory::Own(_) => None,
            Memory::Buffer(buffer) => Some(buffer),
        }
    }
}
