//! A launch on plain buffers, with no driver.

use crate::inputs::{Inputs, bytes_of, find_uniform, too_large};
use crate::{Options, Program, Report, Resource, ResourceKind, Texture, Value};
use gles_compute::types::{Element, Extent};
use gles_compute::{Error, ErrorKind, Result};
use std::ops::Range;

/// The arguments for one run of a [`Program`]. A mistake in one is reported by [`run`](Self::run).
#[derive(Clone, Debug)]
#[must_use]
pub struct Launch {
    program: Program,
    options: Options,
    inputs: Inputs,
    /// The first mistake.
    error: Option<Error>,
}

impl Launch {
    pub(crate) fn new(program: Program) -> Self {
        let inputs = Inputs::new(&program.0.code);
        Self { program, options: Options::new(), inputs, error: None }
    }

    /// Replaces the default options.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Binds a copy of `contents` to a storage block, a uniform block or atomic counters.
    pub fn buffer<T: Element>(self, name: &str, contents: &[T]) -> Self {
        self.attempt(name, |launch| {
            let index = launch.block(name)?;
            let words = launch.inputs.add_memory(bytes_of(contents)).ok_or_else(too_large)?;
            launch.inputs.bind(&launch.program.0.code, index, words, None);
            Ok(())
        })
    }

    /// Binds a block to a range of the bytes that the block `other` is bound to.
    pub fn alias(self, name: &str, other: &str, bytes: Range<usize>) -> Self {
        self.attempt(name, |launch| {
            let (index, whole) = (launch.block(name)?, launch.block(other)?);
            let Some(whole) = launch.inputs.bindings[whole].as_ref().map(|it| it.words.clone())
            else {
                return Err(Error::new(ErrorKind::Missing, format!("bind `{other}` first")));
            };
            let size = whole.len() * 4;
            if bytes.start > bytes.end
                || bytes.end > size
                || !(bytes.start | bytes.end).is_multiple_of(4)
            {
                let message =
                    format!("{bytes:?} is not whole words of the {size} bytes of `{other}`");
                return Err(Error::new(ErrorKind::OutOfRange, message));
            }
            let [start, end] = [bytes.start, bytes.end].map(|at| whole.start + (at / 4) as u32);
            launch.inputs.bind(&launch.program.0.code, index, start..end, None);
            Ok(())
        })
    }

    /// Binds a copy of `texture` to a sampler or an image.
    pub fn texture(self, name: &str, texture: &Texture) -> Self {
        self.attempt(name, |launch| {
            let index = launch.find(name, "sampler or image", |it| it.texture().is_some())?;
            let code = &launch.program.0.code;
            let view = code.resources[index].texture().map(|ty| texture.view(ty)).transpose();
            let view = view.map_err(|message| Error::new(ErrorKind::Mismatch, message))?;
            let words = launch.inputs.add_memory(&texture.bytes).ok_or_else(too_large)?;
            launch.inputs.bind(code, index, words, view);
            Ok(())
        })
    }

    /// Sets a uniform, or a part of one such as `lights[2].colour`. A vector, a matrix or an array
    /// takes its scalars in order, and a matrix goes by columns.
    pub fn set(self, name: &str, value: impl Value) -> Self {
        self.attempt(name, |launch| {
            let Some((first, ty)) = find_uniform(&launch.program.0.code, name) else {
                return Err(launch.unknown("uniform", |it| it.kind == ResourceKind::Uniform));
            };
            launch.inputs.set(first, ty, value.scalars().for_uniform(ty)?);
            Ok(())
        })
    }

    /// Runs enough groups to cover this many invocations on each axis.
    ///
    /// # Errors
    /// When an argument is wrong or missing. Findings are not errors here: they are in the report.
    pub fn run(self, invocations: impl Extent) -> Result<Report> {
        let (invocations, size) = (invocations.to_axes()?, self.program.local_size());
        self.run_groups([0, 1, 2].map(|axis| invocations[axis].div_ceil(size[axis].max(1))))
    }

    /// Runs this many groups on each axis.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_groups(self, groups: impl Extent) -> Result<Report> {
        let groups = groups.to_axes()?;
        // A kernel that cannot be run may have resources that were never listed.
        if self.program.0.unsupported.is_none() {
            self.error.clone().or_else(|| self.missing()).map_or(Ok(()), Err)?;
        }
        Ok(Report::of(&self.program, self.inputs, groups, &self.options))
    }

    fn missing(&self) -> Option<Error> {
        let (kernel, names) =
            (self.program.name(), quoted(self.inputs.missing(&self.program.0.code))?);
        Some(Error::new(ErrorKind::Missing, format!("{kernel}: the launch does not give {names}")))
    }

    fn attempt(mut self, name: &str, action: impl FnOnce(&mut Self) -> Result<()>) -> Self {
        if let Err(error) = action(&mut self) {
            let message = format!("{}: `{name}`: {error}", self.program.name());
            self.error.get_or_insert(Error::new(error.kind(), message));
        }
        self
    }

    fn block(&self, name: &str) -> Result<usize> {
        self.find(name, "block", |it| it.kind != ResourceKind::Uniform && it.texture().is_none())
    }

    fn find(&self, name: &str, noun: &str, is_of_kind: fn(&Resource) -> bool) -> Result<usize> {
        let index =
            self.program.resources().iter().position(|it| is_of_kind(it) && it.name == name);
        index.ok_or_else(|| self.unknown(noun, is_of_kind))
    }

    fn unknown(&self, noun: &str, is_of_kind: fn(&Resource) -> bool) -> Error {
        let names = quoted(self.program.resources().iter().filter(|it| is_of_kind(it)));
        let names = names.as_deref().unwrap_or("none");
        Error::new(ErrorKind::UnknownName, format!("the kernel has no such {noun}; it has {names}"))
    }
}

/// The resources' names, unless there are none.
fn quoted<'a>(resources: impl Iterator<Item = &'a Resource>) -> Option<String> {
    resources.map(|it| format!("`{}`", it.name)).reduce(|list, name| list + ", " + &name)
}
