//! Marks where a variable is declared with no value, since each round of a loop starts it afresh.
//!
//! SPIR-V moves every declaration to the start of its function. So within a nested block,
//! `float a;` becomes `float a; glc_declare(); a = a;`, which lowering recognises.

use super::pieces;
use std::fmt::Write;

pub(crate) const DECLARE: &str = "glc_declare";

/// Rewrites preprocessed text, and keeps every line where it is.
pub(super) fn mark_unset_variables(text: &str) -> String {
    let mut out = String::new();
    // For each open brace, whether it holds statements rather than the members of a struct or block.
    let mut braces: Vec<bool> = Vec::new();
    let mut statement: Vec<&str> = Vec::new();
    let mut open_brackets = 0;
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with('#') {
            out += line;
            continue;
        }
        for piece in pieces(line) {
            out += piece;
            open_brackets += bracket_change(piece);
            match piece {
                "{" => braces.push(!statement.last().is_some_and(|last| is_name(last))),
                "}" => _ = braces.pop(),
                ";" if open_brackets == 0 => {
                    if let [.., true, true] = braces[..] {
                        for name in declared_without_value(&statement) {
                            _ = write!(out, " {DECLARE}(); {name} = {name};");
                        }
                    }
                }
                _ => {
                    statement.extend(Some(piece).filter(|piece| !piece.trim().is_empty()));
                    continue;
                }
            }
            statement.clear();
        }
    }
    out
}

fn bracket_change(token: &str) -> i32 {
    i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"))
}

/// Whether a token can be the name of a type or a variable.
fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && !matches!(token, "return" | "else" | "do" | "break" | "continue" | "precision")
}

/// The variables that a statement declares and does not initialise.
fn declared_without_value<'a>(statement: &[&'a str]) -> Vec<&'a str> {
    // Without its square brackets and all that is within any bracket, a declaration is short.
    let mut depth = 0;
    let is_kept = |token: &&str| {
        let was_outside = depth == 0;
        depth += bracket_change(token);
        was_outside && !matches!(*token, "[" | "highp" | "mediump" | "lowp" | "precise")
    };
    let outline: Vec<&str> = statement.iter().copied().filter(is_kept).collect();
    match &outline[..] {
        [ty, declarators @ ..]
            if is_name(ty) && declarators.first().is_some_and(|it| is_name(it)) =>
        {
            let each = declarators.split(|token| *token == ",");
            each.filter_map(|it| if let [name] = it { Some(*name) } else { None }).collect()
        }
        _ => Vec::new(),
    }
}
