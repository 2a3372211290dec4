//! A device's limits: queried from a context, guaranteed by the specification, or both combined.

use super::Version;
use super::profile::LimitsObject;
use crate::error::{Result, ensure, error};
use crate::sys::gl::*;

/// Declares the limits that are one `u32` each: the field, its GL name, the minor version of ES 3
/// that brought it, and its value in [`Limits::portable`].
macro_rules! limits {
    ($($(#[$docs:meta])* $field:ident: $pname:ident since $minor:literal, portable $portable:expr;)*) => {
        /// A device's limits. A limit that its version of OpenGL ES does not have is 0.
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Limits {
            /// Work groups in one dispatch, on each axis. Larger launches are split.
            pub max_group_count: [u32; 3],
            /// A kernel's local size, on each axis.
            pub max_local_size: [u32; 3],
            /// Bytes in one storage block.
            pub max_storage_block_size: u64,
            /// Bytes in one uniform block.
            pub max_uniform_block_size: u64,
            /// Width and height of a 2D image.
            pub max_texture_size: u32,
            $($(#[$docs])* pub $field: u32,)*
        }

        impl Limits {
            /// The limits that every OpenGL ES 3.1 device has: the specification's minimums, and
            /// the largest offset alignments that it allows.
            ///
            /// Give them to [`DeviceBuilder::limits`](crate::DeviceBuilder::limits), and what would
            /// exceed some phone's limit fails on this machine too.
            pub fn portable() -> Self {
                Self {
                    max_group_count: [65_535; 3],
                    max_local_size: [128, 128, 64],
                    max_storage_block_size: 1 << 27,
                    max_uniform_block_size: 16_384,
                    max_texture_size: 2048,
                    $($field: $portable,)*
                }
            }

            fn query_singles(&mut self, version: Version) {
                $(if version.is_es_at_least(3, $minor) {
                    self.$field = integer($pname);
                })*
            }

            /// Reads every limit from the `limits` object of a profile.
            pub(super) fn read(profile: &LimitsObject<'_>) -> Result<Self> {
                Ok(Self {
                    max_group_count: profile.per_axis("max_group_count")?,
                    max_local_size: profile.per_axis("max_local_size")?,
                    max_storage_block_size: profile.number("max_storage_block_size")?,
                    max_uniform_block_size: profile.number("max_uniform_block_size")?,
                    max_texture_size: profile.number("max_texture_size")?,
                    $($field: profile.number(stringify!($field))?,)*
                })
            }

            /// The smaller value of each field.
            fn field_minimums(&self, other: &Self) -> Self {
                let least = |a: [u32; 3], b: [u32; 3]| [0, 1, 2].map(|axis| a[axis].min(b[axis]));
                Self {
                    max_group_count: least(self.max_group_count, other.max_group_count),
                    max_local_size: least(self.max_local_size, other.max_local_size),
                    max_storage_block_size: self.max_storage_block_size.min(other.max_storage_block_size),
                    max_uniform_block_size: self.max_uniform_block_size.min(other.max_uniform_block_size),
                    max_texture_size: self.max_texture_size.min(other.max_texture_size),
                    $($field: self.$field.min(other.$field),)*
                }
            }
        }
    };
}

limits! {
    /// Invocations in one work group.
    max_invocations: GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS since 1, portable 128;
    /// Bytes of `shared` variables in one kernel.
    max_shared_memory_size: GL_MAX_COMPUTE_SHARED_MEMORY_SIZE since 1, portable 16_384;
    /// Storage blocks in one kernel.
    max_storage_blocks: GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS since 1, portable 4;
    /// Storage block binding points.
    max_storage_bindings: GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS since 1, portable 4;
    /// Uniform blocks in one kernel.
    max_uniform_blocks: GL_MAX_COMPUTE_UNIFORM_BLOCKS since 1, portable 12;
    /// Uniform block binding points.
    // ES 3.1 asks for 36, but some drivers that claim it report the 24 of ES 3.0.
    max_uniform_bindings: GL_MAX_UNIFORM_BUFFER_BINDINGS since 0, portable 24;
    /// Scalars among the uniforms outside blocks in one kernel.
    max_uniform_components: GL_MAX_COMPUTE_UNIFORM_COMPONENTS since 1, portable 512;
    /// Scalars among all uniforms in one kernel.
    max_combined_uniform_components: GL_MAX_COMBINED_COMPUTE_UNIFORM_COMPONENTS since 1, portable 49_664;
    /// Uniform locations.
    max_uniform_locations: GL_MAX_UNIFORM_LOCATIONS since 1, portable 1024;
    /// Atomic counters in one kernel.
    max_atomic_counters: GL_MAX_COMPUTE_ATOMIC_COUNTERS since 1, portable 8;
    /// Atomic counter buffers in one kernel.
    max_atomic_counter_buffers: GL_MAX_COMPUTE_ATOMIC_COUNTER_BUFFERS since 1, portable 1;
    /// Atomic counter binding points.
    max_atomic_counter_bindings: GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS since 1, portable 1;
    /// Images in one kernel.
    max_images: GL_MAX_COMPUTE_IMAGE_UNIFORMS since 1, portable 4;
    /// Image units.
    max_image_units: GL_MAX_IMAGE_UNITS since 1, portable 4;
    /// Images and storage blocks together in one kernel.
    max_output_resources: GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES since 1, portable 4;
    /// Samplers in one kernel.
    max_samplers: GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS since 1, portable 16;
    /// Texture units.
    max_texture_units: GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS since 0, portable 48;
    /// Width, height and depth of a 3D image.
    max_3d_texture_size: GL_MAX_3D_TEXTURE_SIZE since 0, portable 256;
    /// Layers of an array image.
    max_array_layers: GL_MAX_ARRAY_TEXTURE_LAYERS since 0, portable 256;
    /// What the byte offset of a slice bound as a storage block must be a multiple of.
    storage_offset_alignment: GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT since 1, portable WORST_ALIGNMENT;
    /// What the byte offset of a slice bound as a uniform block must be a multiple of.
    uniform_offset_alignment: GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT since 0, portable WORST_ALIGNMENT;
    /// Formats of program binary. Without one, there is nothing to cache.
    program_binary_formats: GL_NUM_PROGRAM_BINARY_FORMATS since 0, portable 0;
}

/// The largest offset alignment that the specification allows.
const WORST_ALIGNMENT: u32 = 256;

fn integer(pname: GLenum) -> u32 {
    let mut value = 0;
    // SAFETY: every name in this file has one value.
    unsafe { glGetIntegerv(pname, &mut value) };
    value.max(0) as u32
}

fn size(pname: GLenum) -> u64 {
    let mut value = 0;
    // SAFETY: every name in this file has one value.
    unsafe { glGetInteger64v(pname, &mut value) };
    value.max(0) as u64
}

fn per_axis(pname: GLenum) -> [u32; 3] {
    [0, 1, 2].map(|axis| {
        let mut value = 0;
        // SAFETY: each axis has one value.
        unsafe { glGetIntegeri_v(pname, axis, &mut value) };
        value.max(0) as u32
    })
}

impl Limits {
    /// Asks the current context for the limits that `version` has, so that no query is an error.
    pub(super) fn query(version: Version) -> Self {
        let mut limits = Self { max_texture_size: integer(GL_MAX_TEXTURE_SIZE), ..Self::default() };
        limits.query_singles(version);
        if version.is_es_at_least(3, 0) {
            limits.max_uniform_block_size = size(GL_MAX_UNIFORM_BLOCK_SIZE);
        }
        if version.is_es_at_least(3, 1) {
            limits.max_storage_block_size = size(GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
            limits.max_group_count = per_axis(GL_MAX_COMPUTE_WORK_GROUP_COUNT);
            limits.max_local_size = per_axis(GL_MAX_COMPUTE_WORK_GROUP_SIZE);
            for alignment in
                [&mut limits.storage_offset_alignment, &mut limits.uniform_offset_alignment]
            {
                *alignment = if *alignment == 0 { WORST_ALIGNMENT } else { *alignment };
            }
        }
        limits
    }

    /// These limits of a driver, made at least as strict as `other`.
    pub(crate) fn held_to(&self, other: &Self) -> Self {
        // Alignments are powers of two, so the larger one satisfies both.
        let [storage, uniform] = [other.storage_offset_alignment, other.uniform_offset_alignment];
        Self {
            storage_offset_alignment: self.storage_offset_alignment.max(storage),
            uniform_offset_alignment: self.uniform_offset_alignment.max(uniform),
            // This is a fact about the driver, which no program can exceed.
            program_binary_formats: self.program_binary_formats,
            ..self.field_minimums(other)
        }
    }

    /// Checks that a device which is held to these limits could still compute.
    pub(crate) fn check_usable(&self) -> Result<()> {
        if let Some(name) = self.first_required_zero() {
            return Err(error!(OutOfRange, "{name} is 0, so no kernel could run"));
        }
        for (alignment, name) in [
            (self.storage_offset_alignment, "storage_offset_alignment"),
            (self.uniform_offset_alignment, "uniform_offset_alignment"),
        ] {
            ensure!(
                alignment.is_power_of_two(),
                OutOfRange,
                "{name} is {alignment}, which is not a power of two"
            );
        }
        Ok(())
    }

    /// The first limit that compute cannot do without and that is 0, by its GL name.
    pub(crate) fn first_required_zero(&self) -> Option<&'static str> {
        let checks = [
            (self.max_invocations == 0, "GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS"),
            (self.max_group_count.contains(&0), "GL_MAX_COMPUTE_WORK_GROUP_COUNT"),
            (self.max_local_size.contains(&0), "GL_MAX_COMPUTE_WORK_GROUP_SIZE"),
            (self.max_storage_blocks == 0, "GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS"),
            (self.max_storage_block_size == 0, "GL_MAX_SHADER_STORAGE_BLOCK_SIZE"),
        ];
        checks.into_iter().find_map(|(is_zero, name)| is_zero.then_some(name))
    }
}
