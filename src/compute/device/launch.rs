//! `Launch`: gives a kernel its arguments, and runs it.

use super::{Device, Gpu};
use crate::compute::command::{Command, Unit};
use crate::compute::kernel::{Kernel, Signature};
use crate::compute::launch::grid::{self, Size};
use crate::compute::launch::{Draft, Key, Resource};
use crate::compute::resource::Buffer;
use crate::error::{Error, Result, error};
use crate::types::{Count, Element, Extent, Parameter, Whole, Word};
use std::fmt;

/// A kernel with its arguments, built like `std::process::Command`: it can be changed and run
/// again, and a mistake is reported by the next `run`.
///
/// It holds shared handles, so it can be stored and sent between threads. Running one again costs
/// least. It runs under the thread's [`Gpu`], or locks the device for that run if there is none.
/// Barriers between launches and transfers are automatic.
///
/// ```
/// # let gpu = gles_compute::Device::new()?.lock()?;
/// let add = gpu.kernel("
///     layout(local_size_x = 64) in;
///     uniform int amount;
///     layout(std430) buffer Values { int values[]; };
///     void main() {
///         int i = int(gl_GlobalInvocationID.x);
///         if (i < values.length()) values[i] += amount;
///     }")?;
/// let values = gpu.buffer(&[0, 100])?;
/// let mut launch = gpu.launch(&add);
/// launch.bind("Values", &values);
/// for amount in 1..=3 {
///     launch.set("amount", amount).run(values.len())?;
/// }
/// assert_eq!(gpu.read(&values)?, [6, 106]);
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "a launch does nothing until it is run"]
pub struct Launch {
    device: Device,
    draft: Draft,
    /// The most groups between two flushes.
    flush_every: Option<u32>,
    /// The first mistake since the last run.
    mistake: Option<Error>,
}

impl Gpu {
    /// Starts to describe a launch of `kernel`.
    pub fn launch(&self, kernel: &Kernel) -> Launch {
        let (device, draft) = (self.device().clone(), Draft::new(&kernel.0));
        let mut launch = Launch { device, draft, flush_every: None, mistake: None };
        launch.note(launch.check_device());
        launch
    }
}

impl Launch {
    fn note(&mut self, outcome: Result<()>) -> &mut Self {
        if let Err(error) = outcome {
            self.mistake.get_or_insert(error);
        }
        self
    }

    fn check_device(&self) -> Result<()> {
        self.draft.kernel().program.object.check_owner(self.device.owner(), "kernel")
    }

    /// Gives a buffer to a block, or an image to an image or sampler uniform.
    ///
    /// `key` is a block's name or instance name, an atomic counter's, image's or sampler's name, or
    /// a binding index. An index means a storage block before a uniform block or counters, and an
    /// image unit before a sampler unless the image is [`sampled`](crate::Image::sampled).
    ///
    /// The element type, stride and field offsets must agree with the block. Bytes, 16-bit integers
    /// and halves bind to the `uint` words that pack them. A resource that some `#if` branch
    /// declares, but that is not active, is accepted and ignored.
    pub fn bind(&mut self, key: impl Key, resource: impl Resource) -> &mut Self {
        let outcome = self.draft.bind(key.key(), resource.resource());
        self.note(outcome)
    }

    /// Sets a parameter.
    ///
    /// | `key` | `value` |
    /// |---|---|
    /// | A uniform's name or location | Its value, or a slice for an array |
    /// | An element, `weights[2]` | That element, or a slice from there on |
    /// | A uniform block's member, `scale` or `src.stride_x` | Its value |
    /// | A struct uniform or member | A [`gpu_struct!`](crate::gpu_struct), matched by field name |
    /// | A uniform block's name or instance name | A struct, by name if it names every member and else by offset, or the block's `u32`s or [`Word`]s |
    ///
    /// Integers convert between `int` and `uint` if they are in range, and nothing else converts.
    /// A vector or matrix may be given as an array of its components, column by column.
    pub fn set(&mut self, key: impl Key, value: impl Parameter) -> &mut Self {
        let outcome = self.draft.arguments().set(key.key(), value.as_value());
        self.note(outcome)
    }

    /// Sets one word of the uniform block `shader_params`, as Arm Compute Library's `GCKernel`
    /// does. Words that are not set are zero, and the last must be the block's last.
    pub fn set_argument(&mut self, index: impl Count, value: impl Into<Word>) -> &mut Self {
        let outcome = self.draft.arguments().set_argument(index.whole(), value.into());
        self.note(outcome)
    }

    /// Forgets all words of `shader_params`.
    pub fn clear_arguments(&mut self) -> &mut Self {
        self.draft.arguments().clear_arguments();
        self
    }

    /// Moves `shader_params` to another uniform block binding.
    pub fn set_shader_params_binding_point(&mut self, binding: impl Count) -> &mut Self {
        let outcome = self.draft.arguments().move_shader_params(binding.whole());
        self.note(outcome)
    }

    /// Cuts each run into dispatches of at most `groups` work groups, with a flush after each, so
    /// that a watchdog or a UI gets the GPU in between. The kernel sees one launch.
    pub fn flush_every(&mut self, groups: impl Count) -> &mut Self {
        let groups = groups.whole();
        if groups < 1 {
            return self.note(Err(error!(OutOfRange, "a slice cannot have {groups} groups")));
        }
        self.flush_every = Some(groups.try_into().unwrap_or(u32::MAX));
        self
    }

    /// Runs at least this many invocations on each axis: `n`, `[x, y]` or `[x, y, z]`. They are
    /// rounded up to whole work groups, so the kernel must check its index. It does not wait.
    ///
    /// A launch with more groups than the device allows is split, and gives the same result.
    ///
    /// # Errors
    /// The first mistake since the last run, a resource left unbound or a parameter unset, or more
    /// than 2³² invocations on an axis. Nothing runs then.
    pub fn run(&mut self, invocations: impl Extent) -> Result<()> {
        self.run_size(invocations.axes(1), Unit::Invocations)
    }

    /// Like [`run`](Self::run), counting work groups.
    pub fn run_groups(&mut self, groups: impl Extent) -> Result<()> {
        self.run_size(groups.axes(1), Unit::Groups)
    }

    /// Like [`run_groups`](Self::run_groups), with the counts in the first three `u32`s of a
    /// buffer, where a kernel may have put them.
    ///
    /// It cannot be split or sliced. Counts over the device's limit run nothing. Reading what the
    /// launch would have written, or anything computed from that, is then an error that names the
    /// kernel. [`finish`](Gpu::finish) reports it too.
    pub fn run_indirect<T: Element>(&mut self, groups: impl AsRef<Buffer<T>>) -> Result<()> {
        self.run_from_buffer(groups.as_ref(), Unit::Groups)
    }

    /// Like [`run`](Self::run) on one axis, with the number of invocations in the first element of a
    /// buffer, such as the count that a compaction gives.
    ///
    /// It is an [indirect launch](Self::run_indirect), so it cannot have more groups than the
    /// device allows on the x axis: at least 65,535.
    pub fn run_count(&mut self, invocations: impl AsRef<Buffer<u32>>) -> Result<()> {
        self.run_from_buffer(invocations.as_ref(), Unit::Invocations)
    }

    fn run_size(&mut self, axes: [Whole; 3], unit: Unit) -> Result<()> {
        let sized = self.draft.set_size(Size { axes, unit, flush_every: self.flush_every });
        self.submit(sized)
    }

    fn run_from_buffer<T: Element>(&mut self, counts: &Buffer<T>, unit: Unit) -> Result<()> {
        let usable = counts.view.check(self.device.owner());
        let grid =
            usable.and_then(|()| grid::indirect(&counts.view, T::LAYOUT, unit, self.flush_every));
        let sized = grid.map(|grid| self.draft.set_grid(grid));
        self.submit(sized)
    }

    /// Checks the launch into a dispatch, and submits that. `sized` is the outcome of giving the
    /// draft its size.
    #[inline]
    fn submit(&mut self, sized: Result<()>) -> Result<()> {
        if let Some(mistake) = self.mistake.take() {
            // Any other mistake can be mended, but a kernel of another device stays one.
            self.note(self.check_device());
            return Err(self.signature().blame(mistake));
        }
        let dispatch = sized.and_then(|()| self.draft.check());
        let submitted =
            dispatch.and_then(|dispatch| self.device.submit(Command::Dispatch(dispatch)));
        submitted.map_err(|error| self.signature().blame(error))
    }

    fn signature(&self) -> &Signature {
        &self.draft.kernel().signature
    }
}

impl fmt::Debug for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Launch");
        fields.field("kernel", &self.signature().name).field("mistake", &self.mistake);
        fields.finish_non_exhaustive()
    }
}
