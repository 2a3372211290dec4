//! Turns a user's names and values into a checked `Dispatch`, or into an error. Nothing here calls GL.

mod advice;
mod arguments;
mod bind;
mod bind_buffer;
mod bind_image;
mod encode;
mod fit;
pub(super) mod grid;
mod keys;
mod names;
mod select;
mod set;
mod shader_params;
mod share;
#[cfg(test)]
mod tests;

pub use keys::{Key, Resource};
pub(super) use keys::{KeyRef, ResourceRef};

use super::command::{ArgumentValues, Binding, Dispatch, Grid, Unit};
use super::kernel::Compiled;
use super::resource::BufferView;
use crate::error::Result;
use crate::types::parameter::Value;
use crate::types::{Element, Whole, Word};
use arguments::{Arguments, Progress};
use grid::Size;
use keys::ElementType;
use std::sync::Arc;

/// A dispatch that is still being given its arguments. Only `check` lets it out.
#[derive(Clone)]
pub(super) struct Draft {
    dispatch: Dispatch,
    progress: Progress,
    /// The size that the dispatch's grid was made from.
    size: Option<Size>,
}

impl Draft {
    pub(super) fn new(kernel: &Arc<Compiled>) -> Self {
        let values = ArgumentValues::blank(&kernel.signature);
        Self::from(Dispatch { kernel: kernel.clone(), values, grid: Grid::Empty })
    }

    pub(super) fn kernel(&self) -> &Compiled {
        &self.dispatch.kernel
    }

    pub(super) fn arguments(&mut self) -> Arguments<'_> {
        let Self { dispatch: Dispatch { kernel, values, .. }, progress, .. } = self;
        Arguments { signature: &kernel.signature, values, progress }
    }

    pub(super) fn bind(&mut self, key: KeyRef<'_>, resource: ResourceRef<'_>) -> Result<()> {
        let Self { dispatch: Dispatch { kernel, values, .. }, progress, .. } = self;
        let mut arguments = Arguments { signature: &kernel.signature, values, progress };
        arguments.bind(&kernel.program.object.owner, key, resource)
    }

    /// Turns a size into the dispatch's grid, unless the grid is already of that size.
    pub(super) fn set_size(&mut self, size: Size) -> Result<()> {
        if self.size != Some(size) {
            self.dispatch.grid = grid::direct(&self.kernel().signature, size)?;
            self.size = Some(size);
        }
        Ok(())
    }

    pub(super) fn set_grid(&mut self, grid: Grid) {
        (self.dispatch.grid, self.size) = (grid, None);
    }

    /// Gives the dispatch, if every resource is bound and every parameter set. Arguments that have
    /// passed are checked again only after a change that could make them fail.
    pub(super) fn check(&mut self) -> Result<&Dispatch> {
        if !self.progress.is_checked {
            self.arguments().check()?;
        }
        Ok(&self.dispatch)
    }
}

/// For the crate's own kernels.
impl Draft {
    pub(super) fn set_named<T: Element>(&mut self, name: &str, items: &[T]) -> Result<()> {
        self.arguments().set(KeyRef::Name(name), Value::of(items))
    }

    /// Binds bytes of any type to a block.
    pub(super) fn bind_words(&mut self, name: &str, view: &BufferView) -> Result<()> {
        self.bind(KeyRef::Name(name), ResourceRef::Buffer(view, ElementType::of::<Word>()))
    }

    /// Binds an image without comparing formats, so that it can be read as another.
    pub(super) fn bind_unchecked(&mut self, name: &str, binding: Binding) {
        if let Some(slot) = self.kernel().signature.slot_named(name) {
            self.dispatch.values.bindings[slot] = binding;
        }
    }

    pub(super) fn dispatch_of(&mut self, [x, y]: [usize; 2]) -> Result<Dispatch> {
        let axes = [x as Whole, y as Whole, 1];
        self.set_size(Size { axes, unit: Unit::Invocations, flush_every: None })?;
        self.check().cloned()
    }
}

impl From<Dispatch> for Draft {
    fn from(dispatch: Dispatch) -> Self {
        Self { dispatch, progress: Progress::default(), size: None }
    }
}
