//! `Sequence`: commands that are checked once and run many times.

use super::{Device, Gpu};
use crate::compute::command::Dispatch;
use crate::compute::kernel::Kernel;
use crate::compute::launch::{Draft, Key, KeyRef, Resource, ResourceRef};
use crate::compute::queue::{Step, Swap};
use crate::error::{Result, ensure, error};
use crate::types::parameter::Value;
use crate::types::{Count, Parameter};
use std::fmt;
use std::sync::Arc;

/// Launches, copies and fills that [`Gpu::record`] has checked. Running them again costs little
/// more than the GL calls themselves.
///
/// It keeps its kernels and resources alive, and can be sent between threads. It runs under the
/// thread's [`Gpu`], or locks the device for that run if there is none.
///
/// ```
/// # let gpu = gles_compute::Device::new()?.lock()?;
/// let add = gpu.kernel("
///     layout(local_size_x = 1) in;
///     uniform int amount;
///     layout(std430) buffer Total { int total; };
///     void main() { total += amount; }")?;
/// let (first, second) = (gpu.buffer(&[0])?, gpu.buffer(&[100])?);
/// let mut frame = gpu.record(|| gpu.launch(&add).bind("Total", &first).set("amount", 1).run(1))?;
/// frame.run()?;
/// frame.set(&add, "amount", 20)?.swap(&first, &second)?.run()?;
/// assert_eq!([gpu.read(&first)?, gpu.read(&second)?], [[1], [120]]);
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "a sequence does nothing until it is run"]
pub struct Sequence {
    device: Device,
    steps: Vec<Step>,
}

impl Gpu {
    /// Checks the launches, copies and fills that `work` gives this device, and keeps them. None of
    /// them runs. Running another sequence inside `work` adds its commands to this one.
    ///
    /// `work` may make kernels, buffers and images, which get their first contents at once.
    ///
    /// # Errors
    /// The error of `work`. Inside it, a read, a mapping, a write from CPU memory, a fence and a wait
    /// for the GPU each fail with [`ErrorKind::Recording`](crate::ErrorKind::Recording).
    pub fn record(&self, work: impl FnOnce() -> Result<()>) -> Result<Sequence> {
        let steps = self.collect(|queue| &mut queue.recording, work)?;
        Ok(Sequence { device: self.device().clone(), steps })
    }
}

impl Sequence {
    /// Gives the device all the commands, in order. It does not wait.
    ///
    /// # Errors
    /// When a buffer is mapped, an inspector refuses a launch, or the device is lost. The commands
    /// before that one have run.
    pub fn run(&mut self) -> Result<()> {
        self.device.borrow_queue(|queue| {
            queue.backend.enter()?;
            queue.replay(&self.steps)
        })
    }

    /// Changes a parameter in every launch of `kernel`, as [`Launch::set`](crate::Launch::set) would.
    ///
    /// # Errors
    /// When the sequence does not launch the kernel, or the key or value does not fit it. Nothing
    /// changes then.
    pub fn set(
        &mut self,
        kernel: &Kernel,
        key: impl Key,
        value: impl Parameter,
    ) -> Result<&mut Self> {
        self.set_in(kernel, None, key.key(), value.as_value())
    }

    /// Like [`set`](Self::set), in only one of the launches of `kernel`, counting from 0.
    pub fn set_nth(
        &mut self,
        kernel: &Kernel,
        nth: impl Count,
        key: impl Key,
        value: impl Parameter,
    ) -> Result<&mut Self> {
        self.set_in(kernel, Some(nth.whole()), key.key(), value.as_value())
    }

    fn set_in(
        &mut self,
        kernel: &Kernel,
        nth: Option<i64>,
        key: KeyRef<'_>,
        value: Value<'_>,
    ) -> Result<&mut Self> {
        let launches = self.steps.iter_mut().filter_map(|step| match step {
            Step::Dispatch(dispatch) => {
                Arc::ptr_eq(&dispatch.kernel, &kernel.0).then_some(dispatch)
            }
            Step::Transfer(_) => None,
        });
        set_in_launches(launches.collect(), nth, key, value)
            .map_err(|error| kernel.0.signature.blame(error))?;
        Ok(self)
    }

    /// Exchanges two buffers, or two images, wherever the sequence uses either: in its launches,
    /// copies and fills, and through slices, levels and regions too.
    ///
    /// So it replaces a resource by one that the sequence does not use yet, such as a camera's next
    /// frame, and it also turns a ping-pong pair round.
    ///
    /// # Errors
    /// When the two differ in size, the sequence uses neither, or one cannot serve where the other
    /// does. Nothing changes then.
    pub fn swap<R: Resource>(&mut self, one: &R, other: &R) -> Result<&mut Self> {
        let owner = self.device.owner();
        let swap = match (one.resource(), other.resource()) {
            (ResourceRef::Buffer(one, _), ResourceRef::Buffer(other, _)) => {
                one.check(owner).and(other.check(owner))?;
                Swap::of_buffers(one, other)?
            }
            (ResourceRef::Image(one), ResourceRef::Image(other)) => {
                one.check(owner).and(other.check(owner))?;
                Swap::of_images(one, other)?
            }
            _ => return Err(error!(Mismatch, "cannot swap a buffer and an image")),
        };
        self.steps = swap.applied_to(&self.steps)?;
        Ok(self)
    }

    /// The number of commands. A copy from an image takes several.
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether nothing was recorded.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }
}

/// Changes copies of the launches, and puts those in place only when all have passed their check.
fn set_in_launches(
    mut launches: Vec<&mut Dispatch>,
    nth: Option<i64>,
    key: KeyRef<'_>,
    value: Value<'_>,
) -> Result<()> {
    let count = launches.len();
    ensure!(
        count > 0,
        UnknownName,
        "the sequence has no launch of it; pass the Kernel that was recorded, or a clone of that"
    );
    if let Some(nth) = nth {
        let index = usize::try_from(nth).ok().filter(|index| *index < count);
        let no_such =
            || error!(OutOfRange, "the sequence has {count} launches of it, and no launch {nth}");
        launches = vec![launches.swap_remove(index.ok_or_else(no_such)?)];
    }
    let changed = launches.iter().map(|launch| {
        let mut draft = Draft::from(Dispatch::clone(launch));
        draft.arguments().set(key, value)?;
        draft.check().cloned()
    });
    let changed = changed.collect::<Result<Vec<_>>>()?;
    launches.into_iter().zip(changed).for_each(|(launch, changed)| *launch = changed);
    Ok(())
}

impl fmt::Debug for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sequence").field("len", &self.len()).finish_non_exhaustive()
    }
}
