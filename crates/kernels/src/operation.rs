//! One call of an operation: the checks of its arguments, its kernels and its scratch memory.

use crate::tuning::Tunable;
use crate::variant::Variant;
use crate::{Kernels, Sizes};
use gles_compute::types::Element;
use gles_compute::{Buffer, Error, ErrorKind, Gpu, Launch, Result};
use std::fmt::Display;

/// An operation that is being checked and launched. It holds the device's lock, so no other
/// thread's work comes between its launches, and all operations can share one scratch memory.
///
/// Declare every argument before the first launch, so that a mistake changes nothing.
pub(crate) struct Operation<'a> {
    name: &'static str,
    kernels: &'a Kernels,
    gpu: Gpu,
    arguments: Vec<Argument>,
    scratch_taken: usize,
}

struct Argument {
    name: &'static str,
    bytes: Buffer<u8>,
    is_written: bool,
}

impl Kernels {
    /// Starts the operation that errors and profiles call `name`.
    pub(crate) fn begin(&self, name: &'static str) -> Result<Operation<'_>> {
        let gpu = self.device().lock()?;
        Ok(Operation { name, kernels: self, gpu, arguments: Vec::new(), scratch_taken: 0 })
    }
}

impl Operation<'_> {
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// An error whose message starts with the operation's name.
    pub fn error(&self, kind: ErrorKind, message: impl Display) -> Error {
        Error::new(kind, format!("{}: {message}", self.name))
    }

    /// Puts the operation's and the argument's names before the core's error about that argument.
    pub fn blame(&self, argument: &str, error: Error) -> Error {
        self.error(error.kind(), format_args!("`{argument}`: {error}"))
    }

    /// Declares a buffer that the operation only reads.
    pub fn input<T: Element>(&mut self, name: &'static str, buffer: &Buffer<T>) -> Result<()> {
        self.declare(name, buffer, false)
    }

    /// Declares a buffer that the operation writes, which may overlap no other argument.
    pub fn output<T: Element>(&mut self, name: &'static str, buffer: &Buffer<T>) -> Result<()> {
        self.declare(name, buffer, true)
    }

    fn declare<T: Element>(
        &mut self,
        name: &'static str,
        buffer: &Buffer<T>,
        is_written: bool,
    ) -> Result<()> {
        self.gpu.device().check_buffer(buffer).map_err(|error| self.blame(name, error))?;
        let bound_bytes = buffer.aligned()?.0.len() as u64 * size_of::<T>() as u64;
        let limit = self.gpu.info().limits.max_storage_block_size.min(u32::MAX.into());
        if bound_bytes > limit {
            return Err(self.error(
                ErrorKind::Limit,
                format_args!(
                    "`{name}` needs a storage block of {bound_bytes} bytes, and this device allows \
                     {limit}; work on it in slices"
                ),
            ));
        }
        let bytes = buffer.cast::<u8>()?;
        let mut rivals = self.arguments.iter().filter(|other| is_written || other.is_written);
        if let Some(other) = rivals.find(|other| other.bytes.overlaps(&bytes)) {
            let (written, other) = if is_written { (name, other.name) } else { (other.name, name) };
            return Err(self.error(
                ErrorKind::Mismatch,
                format_args!(
                    "the output `{written}` overlaps `{other}`; give it memory of its own"
                ),
            ));
        }
        self.arguments.push(Argument { name, bytes, is_written });
        Ok(())
    }

    /// Checks a buffer's length. `reason` ends the sentence "`c` has 5 elements, but needs 6: ".
    pub fn expect_len<T: Element>(
        &self,
        name: &str,
        buffer: &Buffer<T>,
        len: usize,
        reason: impl Display,
    ) -> Result<()> {
        match buffer.len() {
            actual if actual == len => Ok(()),
            actual => Err(self.error(
                ErrorKind::Mismatch,
                format_args!("`{name}` has {actual} elements, but needs {len}: {reason}"),
            )),
        }
    }

    /// The group and tile sizes in force: those that were tuned or set, or else this GPU's default.
    pub fn sizes(&self, tunable: &Tunable) -> Sizes {
        self.kernels.kept().tunables_used.insert(tunable.name);
        self.kernels.sizes_of(tunable)
    }

    /// A launch of a variant, which is compiled if this is its first use.
    pub fn launch(&self, variant: Variant) -> Result<Launch> {
        let key = variant.key(self.name);
        if let Some(kernel) = self.kernels.kept().compiled.get(&key) {
            return Ok(self.gpu.launch(kernel));
        }
        let kernel = self.gpu.kernel(variant.source(self.name))?;
        let launch = self.gpu.launch(&kernel);
        self.kernels.kept().compiled.insert(key, kernel);
        Ok(launch)
    }

    /// Memory for an intermediate result, apart from all else that this operation has taken. It
    /// starts a GL buffer, so it can be bound as it is. `T` is made of 32-bit numbers.
    ///
    /// It holds whatever earlier operations left, also when a sequence is replayed, so write it
    /// before reading it.
    pub fn scratch<T: Element>(&mut self, len: usize) -> Result<Buffer<T>> {
        let words = len.saturating_mul(size_of::<T>()).div_ceil(size_of::<u32>());
        let slot = self.scratch_taken;
        let kept = self.kernels.kept().scratch.get(slot).cloned();
        let memory = match kept {
            Some(memory) if memory.len() >= words => memory,
            // The old buffer is replaced, not resized, so a sequence that holds it stays valid.
            // The spare eighth keeps an input that grows slowly from allocating every time.
            _ => {
                let memory = self.gpu.zeroed::<u32>(words.saturating_add(words / 8))?;
                let scratch = &mut self.kernels.kept().scratch;
                match scratch.get_mut(slot) {
                    Some(old) => *old = memory.clone(),
                    None => scratch.push(memory.clone()),
                }
                memory
            }
        };
        self.scratch_taken += 1;
        memory.slice(..words).cast()
    }

    /// Runs a step whose scratch memory the later steps may take again.
    pub fn step(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let taken = self.scratch_taken;
        step(self)?;
        self.scratch_taken = taken;
        Ok(())
    }
}

/// Binds slices that start at any element, though GL binds only at multiples of up to 256 bytes.
pub(crate) trait BindSlice {
    /// Binds `slice` to `block`, with some elements in front that the kernel must leave alone, and
    /// sets the `uint` uniform `offset` to how many those are.
    fn bind_slice<T: Element>(
        &mut self,
        block: &str,
        offset: &str,
        slice: &Buffer<T>,
    ) -> Result<&mut Self>;
}

impl BindSlice for Launch {
    fn bind_slice<T: Element>(
        &mut self,
        block: &str,
        offset: &str,
        slice: &Buffer<T>,
    ) -> Result<&mut Self> {
        let (widened, in_front) = slice.aligned()?;
        Ok(self.bind(block, &widened).set(offset, in_front as u32))
    }
}
