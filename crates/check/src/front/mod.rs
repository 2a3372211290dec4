//! From GLSL to a parsed SPIR-V module.

#[cfg(any(target_os = "linux", target_os = "android"))]
mod confine;
mod debug_calls;
mod declarations;
mod dialect;
mod extensions;
mod glslang;
mod module;
mod size;
mod type_table;

pub(crate) use debug_calls::{ASSERT, PRINT, PRINT_END};
pub(crate) use declarations::DECLARE;
pub(crate) use extensions::adapt_extensions;
pub(crate) use module::{Instruction, Module};

use gles_compute::Source;

/// glslang recurses once for each level of an expression. Only the pages that it uses are real.
const STACK_BYTES: usize = 256 << 20;

/// The text that the checker compiles: a driver's, but with `GLC_ASSERT` and `GLC_PRINT` kept.
pub(crate) fn for_checking(source: Source) -> Source {
    source.define("GLC_ASSERT", ASSERT).define("GLC_PRINT", PRINT)
}

/// Compiles the text of [`for_checking`] to SPIR-V, or gives the compiler's log.
pub(crate) fn compile(text: &str) -> Result<Vec<u32>, String> {
    let compile = || {
        let text = debug_calls::without_own_definitions(text);
        size::check_macros(&text)?;
        let text = glslang::preprocess(&dialect::before_preprocessing(&text))?;
        size::check_statements(&text)?;
        let text = declarations::mark_unset_variables(&dialect::after_preprocessing(&text)?);
        let text = debug_calls::as_function_calls(text);
        let words = glslang::to_spirv(&text)?;
        dialect::check_local_size(&text).map(|()| words)
    };
    glslang::start();
    #[cfg(any(target_os = "linux", target_os = "android"))]
    let compile = || confine::confined(compile);
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, compile);
        let thread =
            thread.map_err(|error| format!("ERROR: cannot start the compiler: {error}"))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Splits text into words and single other characters, which together are the whole of it.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let word =
            text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
        let (piece, rest) = text.split_at(word.max(text.chars().next()?.len_utf8()));
        text = rest;
        Some(piece)
    })
}

/// The pieces that are not white space.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter(|piece| !piece.trim().is_empty())
}
