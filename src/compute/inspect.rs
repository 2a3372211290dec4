//! Lets other code see each launch before the driver does, and refuse it. The crate
//! `gles-compute-check` is built on this.
//!
//! ```
//! use gles_compute::inspect::{Inspector, Snapshot, Verdict};
//! use gles_compute::{Device, Error, ErrorKind, Result};
//!
//! struct AtMostGroups(u32);
//!
//! impl Inspector for AtMostGroups {
//!     fn inspect(&self, launch: &Snapshot) -> Result<Verdict> {
//!         match launch.groups[0] <= self.0 {
//!             true => Ok(Verdict::Run),
//!             false => Err(Error::new(ErrorKind::Refused, "too many groups")),
//!         }
//!     }
//! }
//!
//! let gpu = Device::builder().inspector(AtMostGroups(4)).build()?.lock()?;
//! let kernel = gpu.kernel("layout(local_size_x = 1) in; void main() {}")?;
//! assert_eq!(gpu.launch(&kernel).run(5).unwrap_err().kind(), ErrorKind::Refused);
//! # Ok::<(), Error>(())
//! ```

use super::format::Dimension;
use super::kernel::Kernel;
use super::reflect::{BlockKind, TextureKind};
use super::resource::{Compare, Filter, Wrap};
use crate::error::Result;
use crate::types::ValueType;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

/// Sees the launches of a device that was built with
/// [`DeviceBuilder::inspector`](crate::DeviceBuilder::inspector).
///
/// It sees each launch once and whole, when the launch is about to run: a recorded launch at each
/// run of its sequence, a split launch before it is split, and an indirect launch with its real
/// size. It does not see launches of no groups, or the kernels inside this crate.
///
/// Taking a snapshot waits for the GPU and copies all that is bound, so inspectors are for tests
/// and debugging. The device cannot be used inside one.
pub trait Inspector: Send + Sync + 'static {
    /// Decides whether a launch runs.
    ///
    /// # Errors
    /// To refuse the launch, which then never reaches the driver. Its caller gets the error, with
    /// the kernel's name in front. [`ErrorKind::Refused`](crate::ErrorKind::Refused) is meant for this.
    fn inspect(&self, launch: &Snapshot) -> Result<Verdict>;
}

/// Looks at what a launch has left in its resources. Its error becomes the launch's.
pub type Review = Box<dyn FnOnce(&Snapshot) -> Result<()>>;

/// What an [`Inspector`] wants done with a launch that it allows.
#[non_exhaustive]
pub enum Verdict {
    /// Run it.
    Run,
    /// Run it, wait for it, and show this a second snapshot, which is laid out like the first.
    RunAndReview(Review),
}

impl fmt::Debug for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Run => "Run",
            Self::RunAndReview(_) => "RunAndReview",
        })
    }
}

/// A launch, with a copy of everything that it can read.
///
/// Blocks, uniforms and textures are those of the kernel's [interface](Kernel::interface), in its
/// order. Buffers and images that the driver has optimised away are not here.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// The kernel, which has its name, its [source](Kernel::source) and an [ID](Kernel::id).
    pub kernel: Kernel,
    /// The macros such as `GL_EXT_gpu_shader5` that the kernel's text tests, and whether the driver
    /// defines each. They decide which `#if` branches it has compiled.
    pub extension_macros: BTreeMap<String, bool>,
    /// The work groups on each axis.
    pub groups: [u32; 3],
    /// The contents of what is bound. Bindings that overlap on the GPU share one of these.
    pub memories: Vec<Memory>,
    /// Storage blocks, uniform blocks and atomic counters.
    pub blocks: Vec<BoundBlock>,
    /// The uniforms outside blocks.
    pub uniforms: Vec<UniformValue>,
    /// What was set for uniforms that the driver has optimised away, such as one that only a
    /// `GLC_ASSERT` reads. Each has the name and the scalars that it was given, which nothing has
    /// checked against its declaration. Structs are left out.
    pub inactive_uniforms: Vec<UniformValue>,
    /// Images and samplers.
    pub textures: Vec<BoundTexture>,
}

impl Snapshot {
    /// The bytes at one of this snapshot's places.
    ///
    /// # Panics
    /// May panic if the place is from the snapshot of another launch.
    pub fn bytes(&self, place: &Place) -> &[u8] {
        &self.memories[place.memory].bytes[place.range.clone()]
    }
}

/// A copy of a part of a buffer, or of one level of an image.
#[derive(Clone)]
#[non_exhaustive]
pub struct Memory {
    /// The label of the buffer or image.
    pub label: Option<String>,
    /// The contents. Pixels are packed as [`Gpu::read_image`](crate::Gpu::read_image) gives them.
    pub bytes: Vec<u8>,
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Memory");
        fields.field("label", &self.label).field("len", &self.bytes.len()).finish_non_exhaustive()
    }
}

/// Where some contents are in a [`Snapshot`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// An index into [`Snapshot::memories`].
    pub memory: usize,
    /// A range of that memory's bytes.
    pub range: Range<usize>,
}

/// A block and its contents.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoundBlock {
    /// The block's name, with an index if it is in an array, or that of its first atomic counter.
    pub name: String,
    /// How the kernel uses it.
    pub kind: BlockKind,
    /// Its binding index.
    pub binding: u32,
    /// The bytes that the kernel sees, which decide the length of a run-time-sized array.
    pub place: Place,
}

/// A uniform and its value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UniformValue {
    /// Its name, or its path within a struct, such as `lights[1].colour`. An array of scalars,
    /// vectors or matrices is one uniform, with no index at the end.
    pub name: String,
    /// Its type, or that of its elements.
    pub ty: ValueType,
    /// The bits of its scalars, element by element and column by column. The driver may leave out
    /// an array's last elements if the kernel does not use them.
    pub words: Vec<u32>,
}

/// An image or sampler uniform, and its pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoundTexture {
    /// Its name, with an index if it is in an array.
    pub name: String,
    /// How the kernel uses it.
    pub kind: TextureKind,
    /// The format, as a GLSL `layout` names it.
    pub format: &'static str,
    /// Its dimension as the kernel sees it. One layer of any image is 2D.
    pub dimension: Dimension,
    /// The levels that the kernel sees, largest first, or the samples of a multisample image. A
    /// buffer image shares its memory with the blocks that overlap it. An external image is rounded
    /// to `rgba8`, so the kernel may see it more exactly.
    pub levels: Vec<Level>,
    /// How it is filtered, within a level and between levels.
    pub filter: Filter,
    /// What a sample outside it gives.
    pub wrap: Wrap,
    /// The border colour, as the kernel reads it.
    pub border: [f64; 4],
    /// The test that it makes, if it is a shadow sampler.
    pub compare: Option<Compare>,
}

/// One level of a [`BoundTexture`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// Width, height and layers. A cube has a layer for each face.
    pub size: [u32; 3],
    /// Its pixels.
    pub place: Place,
}
