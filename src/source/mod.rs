//! Prepares a kernel's GLSL for a driver, and reads what it declares. Nothing here calls GL.
//!
//! | Step | Module | Does |
//! |---|---|---|
//! | 1 | `scan` | Removes one file's comments, and joins its continued lines |
//! | 2 | `expand` | Joins the defines, the text and its includes into one list of lines |
//! | 3 | `preprocess` | Evaluates conditionals and replaces macros, as the driver will |
//! | 4 | `declarations` | Reads blocks and uniforms from the preprocessed code |
//! | 5 | `fixes` | Finds what this kernel needs changed for this driver |
//! | 6 | `assemble` | Writes the driver's text, with a version and default precisions |
//!
//! `prepare` runs steps 2 to 5. The driver normally gets the lines of step 2, with their macros and
//! conditionals. It gets the preprocessed code only when a fix has to see through those.
//! `map` and `diagnostics` lead from the driver's line numbers back to the user's.

mod assemble;
mod builder;
mod constant;
mod declarations;
mod define;
mod diagnostics;
mod expand;
mod files;
mod fixes;
mod lex;
mod map;
mod prepare;
mod preprocess;
mod scan;
#[cfg(test)]
mod tests;

pub(crate) use assemble::{Dialect, SPLIT_UNIFORMS};
pub use builder::Source;
pub(crate) use declarations::{Build, Declaration, Declarations, Length, Meaning, Storage};
pub use define::DefineValue;
pub(crate) use expand::Expanded;
pub(crate) use fixes::LENGTHS_UNIFORM;
pub use map::{SourceLine, SourceMap};
use scan::is_identifier;
pub(crate) use scan::split_word;

/// The most text in one kernel, counting a file each time it is included.
const MAX_BYTES: usize = 16 << 20;
/// How deep includes may nest.
const MAX_NESTING: usize = 32;
/// How many tokens a kernel's macros may handle. A few lines of macros can otherwise ask for more
/// memory and time than any machine has, here or in the driver.
const MAX_MACRO_TOKENS: usize = 1 << 20;
/// How deep macro calls and constant expressions may nest, which bounds the use of the stack.
const MAX_DEPTH: usize = 128;
