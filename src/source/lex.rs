//! Splits a line into GLSL tokens.

use super::scan::split_word;

/// The length of the number that starts `text`, with any fraction, exponent and suffix.
fn number_len(text: &[u8]) -> usize {
    let is_hex = matches!(text, [b'0', b'x' | b'X', ..]);
    let continues = |at: &usize| match text[*at] {
        b'+' | b'-' => !is_hex && matches!(text[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
    };
    1 + (1..text.len()).take_while(continues).count()
}

/// Takes the next token from the front of `line`.
pub(super) fn next_token<'a>(line: &mut &'a str) -> Option<&'a str> {
    let text = line.trim_ascii_start();
    let len = match text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_len(text.as_bytes()),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => split_word(text).0.len(),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => 3,
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' | b'!', b'=', ..] => 2,
        [b'&' | b'|' | b'^', b'=', ..] => 2,
        [first @ (b'+' | b'-' | b'<' | b'>' | b'&' | b'|' | b'^' | b'#'), second, ..] => {
            1 + usize::from(first == second)
        }
        _ => text.chars().next()?.len_utf8(),
    };
    let token;
    (token, *line) = text.split_at(len);
    Some(token)
}

pub(super) fn tokens(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || next_token(&mut line))
}

/// Whether a token is an identifier or a keyword.
pub(super) fn is_word(token: &str) -> bool {
    matches!(token.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..])
}

/// How a token changes the number of open brackets.
fn nesting(token: &str) -> isize {
    match token.as_bytes() {
        [b'(' | b'[' | b'{'] => 1,
        [b')' | b']' | b'}'] => -1,
        _ => 0,
    }
}

/// For tokens that start with an opening bracket: those inside it, and those after its partner.
pub(super) fn bracketed<'t, 'a>(tokens: &'t [&'a str]) -> Option<(&'t [&'a str], &'t [&'a str])> {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += nesting(token);
        depth <= 0
    })?;
    Some((tokens.get(1..end)?, &tokens[end + 1..]))
}

/// Splits at each `separator` that is outside all brackets.
pub(super) fn separated<'t, 'a>(
    tokens: &'t [&'a str],
    separator: &'static str,
) -> impl Iterator<Item = &'t [&'a str]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += nesting(token);
        depth == 0 && *token == separator
    })
}
