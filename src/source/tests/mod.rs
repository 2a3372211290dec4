//! Tests of what only the compute layer sees. `tests/text` has those of `Source` itself.

mod declarations;
mod diagnostics;
mod dialects;
mod fixes;
#[path = "../../../tests/support/fuzz.rs"]
mod fuzz;
mod preprocessor;
#[path = "../../../tests/support/shaders.rs"]
mod shaders;

use super::{Declarations, Dialect, Expanded, Source};

fn expand(source: impl Into<Source>) -> Expanded {
    prepare(source, Dialect::default()).0
}

fn prepare(source: impl Into<Source>, dialect: Dialect) -> (Expanded, Declarations) {
    Expanded::prepare(&source.into(), dialect, &|name| name == "GL_EXT_gpu_shader5").unwrap()
}
