//! Undoes the differences between GLSL ES and the dialect that glslang compiles to SPIR-V.

use super::{pieces, tokens};

/// glslang gives this name to copies of its own, which lowering treats specially.
pub(super) const TEMPORARY: &str = "indexable";
/// What a kernel's own use of that name is renamed to.
const RENAMED: &str = "glc_indexable";

/// A name from the SPIR-V, as the kernel has it.
pub(super) fn as_written(name: &str) -> &str {
    if name == RENAMED { TEMPORARY } else { name }
}

/// Hides the macro that glslang defines and no driver does.
pub(super) fn before_preprocessing(text: &str) -> String {
    pieces(text).map(|piece| if piece == "GL_SPIRV" { "GLC_NOT_DEFINED" } else { piece }).collect()
}

/// Rewrites preprocessed text and keeps its lines, or gives a log that says why it is not GLSL ES.
pub(super) fn after_preprocessing(text: &str) -> Result<String, String> {
    let (mut out, mut previous) = (String::new(), "");
    // How many brackets are open, if the outermost is that of a `layout`.
    let mut depth = 0;
    for piece in pieces(text) {
        match piece {
            "(" if depth > 0 || previous == "layout" => depth += 1,
            ")" if depth > 0 => depth -= 1,
            _ => {}
        }
        let is_qualifier = depth == 1 && matches!(previous, "(" | ",");
        out += match piece {
            TEMPORARY => RENAMED,
            // The driver chooses these layouts. A `Checker` compares its choice with the driver's.
            "shared" | "packed" if is_qualifier => "std140",
            _ if is_qualifier && piece.ends_with("_id") => {
                return Err(format!("ERROR: GLSL ES has no `{piece}`; use a define"));
            }
            _ => piece,
        };
        if !piece.trim().is_empty() {
            previous = piece;
        }
    }
    Ok(out)
}

/// GLSL ES needs a local size, where glslang takes 1.
pub(super) fn check_local_size(text: &str) -> Result<(), String> {
    match tokens(text).any(|it| matches!(it, "local_size_x" | "local_size_y" | "local_size_z")) {
        true => Ok(()),
        false => Err("ERROR: it has no local size; add `layout(local_size_x = 64) in;`".into()),
    }
}
