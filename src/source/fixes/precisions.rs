//! Finds the rarer sampler and image types that a kernel uses with no precision.
//!
//! The prelude always covers the common types. These are added only where they are needed: most
//! exist only with an extension, and a change to every kernel's text would empty program caches.

use crate::source::lex::is_word;

pub(in crate::source) fn is_rare_opaque_type(word: &str) -> bool {
    let Some((kind, shape)) = word.split_once("sampler").or_else(|| word.split_once("image"))
    else {
        return false;
    };
    match shape {
        "Buffer" | "CubeArray" | "2DMS" | "2DMSArray" => matches!(kind, "" | "i" | "u"),
        "2DShadow" | "2DArrayShadow" | "CubeShadow" | "CubeArrayShadow" => kind.is_empty(),
        "External2DY2YEXT" => kind == "__",
        _ => false,
    }
}

pub(in crate::source) fn types_without_precision(tokens: &[&str]) -> Vec<String> {
    let (mut missing, mut defaulted) = (Vec::new(), Vec::new());
    // Whether the declaration or parameter that is being read has a precision qualifier so far.
    let (mut is_qualified, mut is_in_layout) = (false, false);
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            "highp" | "mediump" | "lowp" => is_qualified = true,
            "layout" => is_in_layout = true,
            ")" => is_in_layout = false,
            "(" | "," if is_in_layout => {}
            "(" | "," | ";" | "{" | "}" => is_qualified = false,
            // The shortest such type is `imageBuffer`.
            word if word.len() > 10 && is_rare_opaque_type(word) && !defaulted.contains(&word) => {
                // Without its extension, a type's name is free for a variable.
                let is_type =
                    !tokens[..at].last().is_some_and(|before| {
                        is_word(before) && !is_qualifier(before) || *before == "."
                    }) && tokens.get(at + 1).is_some_and(|next| is_word(next) || *next == "[");
                if matches!(tokens[..at], [.., "precision", _]) {
                    defaulted.push(word);
                } else if is_type && !is_qualified {
                    defaulted.push(word);
                    missing.push(word.to_owned());
                }
            }
            _ => {}
        }
    }
    missing
}

fn is_qualifier(word: &str) -> bool {
    matches!(
        word,
        "uniform"
            | "in"
            | "const"
            | "readonly"
            | "writeonly"
            | "coherent"
            | "volatile"
            | "restrict"
    )
}
