//! Makes glslang read a kernel's extensions as a driver does.

use super::{pieces, tokens};
use std::collections::BTreeMap;

/// Rewrites text, and keeps every line where it is. `macros` says whether the driver defines each.
///
/// A shader may not define or undefine a name that starts with `GL_`, so each of `macros` is
/// replaced with one that glslang defines as 1, or with one that it does not define.
pub(crate) fn adapt_extensions(text: &str, macros: &BTreeMap<String, bool>) -> String {
    let mut out = String::new();
    for line in text.split_inclusive('\n') {
        let is_directive = tokens(line).take(2).eq(["#", "extension"]);
        out.extend(pieces(line).map(|piece| match macros.get(piece).filter(|_| !is_directive) {
            Some(true) => "GL_ES",
            Some(false) => "GLC_NOT_DEFINED",
            // SPIR-V has no external samplers, and their functions are among those of a plain one.
            None if piece == "samplerExternalOES" => "sampler2D",
            None => piece,
        }));
    }
    out
}
