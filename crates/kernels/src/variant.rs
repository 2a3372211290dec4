//! A kernel's file, and the defines that make one variant of it.

use crate::{Sizes, with_includes};
use gles_compute::Source;
use std::fmt::Display;

/// A `.comp` file of the crate. Make one with [`shader!`].
pub(crate) struct Shader {
    pub file: &'static str,
    pub text: &'static str,
    /// The names and texts of the files that it includes, other than the crate's public includes.
    pub includes: &'static [(&'static str, &'static str)],
}

/// `shader!("a.comp", "b.glsl")` is the kernel `a.comp`, which may `#include "b.glsl"`. Paths start
/// from the Rust file.
macro_rules! shader {
    ($file:literal $(, $include:literal)* $(,)?) => {
        $crate::variant::Shader {
            file: $file,
            text: include_str!($file),
            includes: &[$(($include, include_str!($include))),*],
        }
    };
}
pub(crate) use shader;

/// A shader with its defines.
#[derive(Clone)]
#[must_use]
pub(crate) struct Variant {
    shader: &'static Shader,
    defines: Vec<(&'static str, String)>,
}

/// What tells one compiled kernel from another. An operation uses no two files of one name.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct VariantKey {
    operation: &'static str,
    file: &'static str,
    defines: Vec<(&'static str, String)>,
}

impl Variant {
    pub fn of(shader: &'static Shader) -> Self {
        Self { shader, defines: Vec::new() }
    }

    /// Adds `#define name value`. Any integer becomes a GLSL `int`.
    pub fn define(mut self, name: &'static str, value: impl Display) -> Self {
        self.defines.push((name, value.to_string()));
        self
    }

    /// Defines `name` as 1 or 0, for `#if`.
    pub fn flag(self, name: &'static str, is_set: bool) -> Self {
        self.define(name, u8::from(is_set))
    }

    /// Defines `LOCAL_SIZE_X`, `LOCAL_SIZE_Y`, `TILE_X` and `TILE_Y`.
    pub fn sizes(self, Sizes { group, tile }: Sizes) -> Self {
        self.define("LOCAL_SIZE_X", group[0])
            .define("LOCAL_SIZE_Y", group[1])
            .define("TILE_X", tile[0])
            .define("TILE_Y", tile[1])
    }

    pub fn key(&self, operation: &'static str) -> VariantKey {
        VariantKey { operation, file: self.shader.file, defines: self.defines.clone() }
    }

    /// The source, named as profiles and errors show it: `sum/reduce.comp`.
    pub fn source(&self, operation: &str) -> Source {
        let Shader { file, text, includes } = self.shader;
        let source = with_includes(*text).name(format!("{operation}/{file}"));
        let source =
            includes.iter().fold(source, |source, (name, text)| source.include(*name, *text));
        self.defines.iter().fold(source, |source, (name, value)| source.define(*name, value))
    }
}
