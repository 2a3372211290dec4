//! GLSL text in, portable GLSL text out. Nothing here calls GL.
//!
//! `scan` removes comments and joins continued lines, `expand` follows includes, and `assemble`
//! writes the text for one driver. Conditionals and macros are left to the driver, which alone
//! knows its own definitions; `declarations` reads what it can without them.

mod assemble;
mod builder;
mod declarations;
mod define;
mod diagnostics;
mod expand;
mod files;
mod map;
mod scan;
#[cfg(test)]
mod tests;

pub(crate) use assemble::{Dialect, SPLIT_UNIFORMS};
pub use builder::Source;
pub(crate) use declarations::{Declaration, Declarations, Storage};
pub use define::DefineValue;
pub(crate) use expand::Expanded;
pub use map::{SourceLine, SourceMap};
use scan::is_identifier;
pub(crate) use scan::split_word;

/// The most text in one kernel, counting a file each time it is included.
const MAX_BYTES: usize = 16 << 20;
/// How deep includes may nest.
const MAX_NESTING: usize = 32;
