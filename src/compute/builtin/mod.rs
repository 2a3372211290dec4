//! What the crate does with kernels of its own. Each job gives back commands, and sends none.

mod readback;

pub(super) use readback::ReadBand;

use super::backend::Backend;
use super::kernel::{Author, Compiled, Compiler};
use super::resource::BufferView;
use crate::error::Result;
use crate::source::Source;
use std::sync::Arc;

/// The crate's own kernels on one device, each built when it is first needed.
pub(super) struct Builtins {
    compiler: Arc<Compiler>,
    kernels: Vec<(String, Arc<Compiled>)>,
    /// Where pixels stop on their way out of an image.
    scratch: Option<BufferView>,
}

impl Builtins {
    pub(super) fn new(compiler: Arc<Compiler>) -> Self {
        Self { compiler, kernels: Vec::new(), scratch: None }
    }

    /// The most bytes that one dispatch works on, which bounds the scratch memory.
    pub(super) fn band_len(backend: &Backend) -> usize {
        backend.info().limits.max_storage_block_size.min(8 << 20) as usize
    }

    /// The kernel that is known as `key`, built from `source` if it is new.
    fn kernel(
        &mut self,
        backend: &mut Backend,
        key: String,
        source: impl FnOnce() -> Source,
    ) -> Result<Arc<Compiled>> {
        if let Some((_, kernel)) = self.kernels.iter().find(|(known, _)| *known == key) {
            return Ok(kernel.clone());
        }
        let kernel = self.compiler.build(backend, source(), Author::Crate)?;
        self.kernels.push((key, kernel.clone()));
        Ok(kernel)
    }

    fn scratch(&mut self, backend: &mut Backend, len: usize) -> Result<BufferView> {
        let scratch = match self.scratch.take().filter(|scratch| scratch.len >= len) {
            Some(scratch) => scratch,
            None => BufferView::uninitialized(backend, len)?,
        };
        Ok(self.scratch.insert(scratch).part(0, len))
    }
}
