//! Changes to a kernel's code that only some kernels, or some drivers, need.
//!
//! They work on the preprocessor's output, since a macro can hide what they look for.

mod barriers;
mod lengths;
mod precisions;

pub(super) use barriers::{BARRIER_FUNCTION, order_shared_memory};
pub(crate) use lengths::LENGTHS_UNIFORM;
pub(super) use lengths::lengths_as_uniforms;
pub(super) use precisions::{is_rare_opaque_type, types_without_precision};

use super::lex::tokens;
use super::scan::Lines;
use std::collections::BTreeMap;

/// New text for some of the code's tokens, by their indices. Empty text removes a token.
pub(super) type Edits = BTreeMap<usize, String>;

/// Preprocessed `lines` with `edits` made.
pub(super) fn apply(lines: &Lines, edits: &Edits) -> Lines {
    let (mut edited, mut indices) = (Lines::default(), 0..);
    for (number, line) in lines.iter() {
        if line.starts_with('#') {
            edited.push(number, line);
            continue;
        }
        for (token, index) in tokens(line).zip(&mut indices) {
            edited.push_token(number, edits.get(&index).map_or(token, String::as_str));
        }
    }
    edited
}
