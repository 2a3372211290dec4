//! `Source`: a kernel's text, defines and includes.

use super::{DefineValue, Dialect, Expanded, SourceMap, files};
use crate::error::Result;
use std::path::{Path, PathBuf};

/// A kernel's GLSL, with its defines and includes.
///
/// The text needs no `#version` and no default precisions. A mistake in a define or an include is
/// reported when the kernel is built.
///
/// ```
/// use gles_compute::Source;
///
/// let source = Source::new("#include \"size.glsl\"\nvoid main() { float half_of = SCALE / 4.0; }")
///     .include("size.glsl", "layout(local_size_x = WIDTH) in;")
///     .define("WIDTH", 64)
///     .define("SCALE", 2.0);
/// assert!(source.to_glsl()?.starts_with("#version 310 es\n"));
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Source {
    pub(super) name: String,
    pub(super) text: String,
    pub(super) path: Option<PathBuf>,
    /// Of several with one name, the last counts.
    pub(super) defines: Vec<(String, String)>,
    pub(super) includes: Vec<(String, String)>,
    /// Set with `path`, so that a program with no shader files links no file code.
    pub(super) open_beside: Option<files::Open>,
}

impl Source {
    /// A kernel from text. It can include only what [`include`](Self::include) registers.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            name: "kernel".to_owned(),
            text: text.into(),
            path: None,
            defines: Vec::new(),
            includes: Vec::new(),
            open_beside: None,
        }
    }

    /// A kernel from a file, named for it. It can also include files, by paths that start from the
    /// file that includes them.
    ///
    /// # Errors
    /// When the file cannot be read, is UTF-16, or is over 16 MiB.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self {
            name: path.display().to_string(),
            path: Some(files::identity(path)),
            open_beside: Some(files::open_beside),
            ..Self::new(files::read(path)?)
        })
    }

    /// Names the kernel, for errors and for [`Kernel::name`](crate::Kernel::name).
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Adds `#define name value`, replacing an earlier one of that name. A value is one line of
    /// ASCII with no comment and no backslash. The name may have parameters, as in
    /// `define("SQUARE(x)", "((x) * (x))")`.
    pub fn define(mut self, name: impl Into<String>, value: impl DefineValue) -> Self {
        self.defines.push((name.into(), value.glsl()));
        self
    }

    /// Makes `#include "name"` stand for `text`, ahead of any file and any earlier text of that name.
    pub fn include(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.includes.push((name.into(), text.into()));
        self
    }

    /// The text as an OpenGL ES 3.1 driver would receive it, for other compilers and tools.
    ///
    /// # Errors
    /// When a define or an include is wrong, or the text is past a limit.
    pub fn to_glsl(&self) -> Result<String> {
        Ok(Expanded::portable(self)?.assemble(Dialect::PORTABLE))
    }

    /// Leads from the line numbers that a compiler reports for [`to_glsl`](Self::to_glsl)'s text
    /// back to the user's files and lines.
    ///
    /// # Errors
    /// As for [`to_glsl`](Self::to_glsl).
    pub fn map(&self) -> Result<SourceMap> {
        Ok(Expanded::portable(self)?.map)
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl From<&String> for Source {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<&Source> for Source {
    fn from(source: &Source) -> Self {
        source.clone()
    }
}
