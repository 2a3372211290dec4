//! Turns `GLC_ASSERT` and `GLC_PRINT` into calls of empty functions, which lowering recognises.
//!
//! GLSL has neither macros nor functions with any number of arguments, so `GLC_PRINT(a, b)`
//! becomes `(glc_print(a), glc_print(b), glc_print_end())`.

use super::{DECLARE, pieces, tokens};
use std::fmt::Write;

pub(crate) const ASSERT: &str = "glc_assert";
pub(crate) const PRINT: &str = "glc_print";
pub(crate) const PRINT_END: &str = "glc_print_end";

/// Blanks a kernel's own definitions of the two macros, which it may have for other compilers.
pub(super) fn without_own_definitions(text: &str) -> String {
    let is_own = |line: &str| {
        matches!(
            tokens(line).take(4).collect::<Vec<_>>()[..],
            ["#", "define", "GLC_ASSERT" | "GLC_PRINT", "("]
        )
    };
    text.split('\n').flat_map(|line| [if is_own(line) { "" } else { line }, "\n"]).collect()
}

/// Rewrites preprocessed text, and keeps every line where it is.
pub(super) fn as_function_calls(text: String) -> String {
    if ![ASSERT, PRINT, DECLARE].iter().any(|name| text.contains(name)) {
        return text;
    }
    let mut out = String::new();
    let mut declarations = Some(declarations());
    // For each open bracket, whether it is that of a print.
    let mut brackets = Vec::new();
    let mut previous = "";
    for line in text.split_inclusive('\n') {
        if tokens(line).next().is_none_or(|first| first == "#") {
            out += line;
            continue;
        }
        out += &declarations.take().unwrap_or_default();
        for piece in pieces(line) {
            match piece {
                PRINT => _ = write!(out, "({PRINT}"),
                "," if brackets.last() == Some(&true) => _ = write!(out, "), {PRINT}("),
                ")" if brackets.last() == Some(&true) => _ = write!(out, "), {PRINT_END}())"),
                _ => out += piece,
            }
            match piece {
                "(" | "[" => brackets.push(previous == PRINT),
                ")" | "]" => _ = brackets.pop(),
                _ => {}
            }
            if !piece.trim().is_empty() {
                previous = piece;
            }
        }
    }
    out
}

fn declarations() -> String {
    let mut types = ["highp float", "highp int", "highp uint", "bool"].map(String::from).to_vec();
    for size in 2..=4 {
        let kinds = ["highp vec", "highp ivec", "highp uvec", "bvec"];
        types.extend(kinds.map(|kind| format!("{kind}{size}")));
        types.extend((2..=4).map(|rows| format!("highp mat{size}x{rows}")));
    }
    let mut text = format!(
        "void {ASSERT}(const bool holds) {{}} void {PRINT}() {{}} void {PRINT_END}() {{}} "
    );
    _ = write!(text, "void {DECLARE}() {{}} ");
    for ty in types {
        _ = write!(text, "void {PRINT}(const {ty} value) {{}} ");
    }
    text
}
