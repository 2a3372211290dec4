//! Reads a kernel as one driver will, and decides what must change for that driver.

use super::assemble::{ATOMICS_EXTENSION, enabled_extension};
use super::declarations::{Build, Declarations};
use super::fixes::{self, BARRIER_FUNCTION, Edits, LENGTHS_UNIFORM};
use super::preprocess::{Driver, Overflow, preprocess};
use super::scan::Lines;
use super::{Dialect, Expanded, MAX_DEPTH, MAX_MACRO_TOKENS, Source};
use crate::error::{Error, Result, error};
use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;

/// What one driver needs changed in a kernel's text. For most kernels that is nothing.
#[derive(Clone, Default)]
pub(super) struct Changes {
    /// The preprocessed and edited code, which the driver gets in place of the kernel's own lines.
    pub lines: Option<Arc<Lines>>,
    /// Declarations that go after the default precisions.
    pub prelude: String,
    /// The storage block whose run-time length each element of [`LENGTHS_UNIFORM`] holds.
    measured_blocks: Vec<String>,
}

impl Expanded {
    /// Prepares `source` for a driver, and reads its declarations.
    pub(crate) fn prepare(
        source: &Source,
        dialect: Dialect,
        has_extension_macro: &dyn Fn(&str) -> bool,
    ) -> Result<(Self, Declarations)> {
        let mut text = Self::new(source)?;
        let declarations = text.adapt(dialect, has_extension_macro)?;
        Ok((text, declarations))
    }

    /// Prepares `source` for an OpenGL ES 3.1 compiler that has the extensions that it asks for.
    pub(super) fn portable(source: &Source) -> Result<Self> {
        let mut text = Self::new(source)?;
        let lines = text.lines.clone();
        let enabled = lines.iter().filter_map(|(_, line)| enabled_extension(line));
        let requested: HashSet<_> = enabled.chain([ATOMICS_EXTENSION]).collect();
        text.adapt(Dialect::PORTABLE, &|name| requested.contains(name))?;
        Ok(text)
    }

    /// Works out the changes for `dialect`, in place of any earlier ones, and reads the declarations.
    pub(crate) fn adapt(
        &mut self,
        dialect: Dialect,
        has_extension_macro: &dyn Fn(&str) -> bool,
    ) -> Result<Declarations> {
        let driver = Driver { version: self.version(dialect), has_extension_macro };
        let output = preprocess(&self.lines, &self.map, driver, &[])
            .map_err(|overflow| self.overflow_error(overflow))?;
        let tokens = output.tokens();
        let mut compiled = Build::parse(&tokens);
        if output.has_guessed_macro {
            // The driver may take other branches, in which a block has other qualifiers.
            compiled.list.iter_mut().for_each(|declared| declared.is_readonly = false);
        }

        let (mut changes, mut edits) = (Changes::default(), Edits::new());
        for ty in fixes::types_without_precision(&tokens) {
            _ = write!(changes.prelude, " precision highp {ty};");
        }
        if dialect.lengths_as_uniforms {
            let too_long = || {
                let name = self.name();
                error!(
                    Source,
                    "{name} is over the limit of 16 MiB once its .length() calls are replaced"
                )
            };
            changes.measured_blocks =
                fixes::lengths_as_uniforms(&tokens, &compiled, &mut edits).ok_or_else(too_long)?;
        }
        if let count @ 1.. = changes.measured_blocks.len() {
            _ = write!(changes.prelude, " uniform highp int {LENGTHS_UNIFORM}[{count}];");
        }
        if dialect.shared_memory_barrier && fixes::order_shared_memory(&tokens, &mut edits) {
            _ = write!(changes.prelude, " {BARRIER_FUNCTION}");
        }
        // Program caches and tunings are keyed on the text, so a kernel keeps its own macros and
        // conditionals unless they stand in the way of a fix.
        if !edits.is_empty() || output.must_replace_source {
            changes.lines = Some(Arc::new(fixes::apply(&output.lines, &edits)));
        }

        self.changes = changes;
        self.map.renumberings = output.renumberings;
        Ok(Declarations::new(compiled, self.lines.clone(), output.taken_branches))
    }

    fn overflow_error(&self, overflow: Overflow) -> Error {
        let (number, message) = match overflow {
            Overflow::Tokens(at) => {
                (at, format!("macros expand past the limit of {MAX_MACRO_TOKENS} tokens"))
            }
            Overflow::Depth(at) => {
                (at, format!("macro calls nest deeper than the limit of {MAX_DEPTH}"))
            }
        };
        error!(Source, "{}", self.quote(number, &message))
    }

    /// The storage block whose run-time length each element of [`LENGTHS_UNIFORM`] must hold.
    pub(crate) fn measured_blocks(&self) -> &[String] {
        &self.changes.measured_blocks
    }
}
