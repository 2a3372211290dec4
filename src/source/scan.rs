//! Splits one file into logical lines without comments.

use crate::error::{Result, ensure, error};

/// Lines of text, each with the number that it has in its source.
#[derive(Default)]
pub(super) struct Lines {
    text: String,
    /// Each line's number, and where it ends in `text`.
    ends: Vec<(u32, u32)>,
}

impl Lines {
    /// Adds a line, unless it is blank.
    pub(super) fn push(&mut self, number: u32, line: &str) {
        let line = line.trim_ascii();
        if !line.is_empty() {
            self.text += line;
            self.ends.push((number, self.text.len() as u32));
        }
    }

    /// Adds a token to the last line if that is code with this number, and otherwise starts a line.
    pub(super) fn push_token(&mut self, number: u32, token: &str) {
        let last = self.len().checked_sub(1).map(|index| self.get(index));
        if !token.is_empty()
            && last.is_some_and(|last| last.0 == number && !last.1.starts_with('#'))
        {
            self.ends.pop();
            self.text.push(' ');
        }
        self.push(number, token);
    }

    pub(super) fn byte_len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn get(&self, index: usize) -> (u32, &str) {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].1);
        let (number, end) = self.ends[index];
        (number, &self.text[start as usize..end as usize])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, &str)> {
        (0..self.len()).map(|index| self.get(index))
    }
}

pub(super) fn refuse_wide_text(name: &str, text: &str) -> Result<()> {
    ensure!(
        !text.contains('\0'),
        Source,
        "{name} holds NUL bytes, so it is UTF-16, UTF-32 or not text; save it as UTF-8"
    );
    Ok(())
}

/// Drops byte-order marks, and ends every line with a line feed alone.
pub(super) fn normalise(name: &str, text: &str) -> Result<String> {
    refuse_wide_text(name, text)?;
    if text.is_ascii() && !text.contains('\r') {
        return Ok(text.to_owned());
    }
    let mut normal = String::with_capacity(text.len());
    let mut after_return = false;
    for c in text.chars() {
        match c {
            '\r' => normal.push('\n'),
            '\n' if after_return => {}
            '\u{feff}' => {}
            _ => normal.push(c),
        }
        after_return = c == '\r';
    }
    Ok(normal)
}

/// Reads characters, passing over line continuations, which not every driver handles.
struct Reader<'a> {
    rest: &'a str,
    line: u32,
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<char> {
        while let Some(rest) = self.rest.strip_prefix("\\\n") {
            self.rest = rest;
            self.line += 1;
        }
        self.rest.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let c = self.peek()?;
        self.rest = &self.rest[c.len_utf8()..];
        self.line += u32::from(c == '\n');
        Some(c)
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.next().is_some()
    }

    /// After a backslash in code, blanks that an editor left can only mean a continuation.
    fn skip_loose_continuations(&mut self) {
        while let Some(after) = self.rest.strip_prefix('\\')
            && let Some(rest) = after.trim_start_matches([' ', '\t']).strip_prefix('\n')
        {
            (self.rest, self.line) = (rest, self.line + 1);
        }
    }

    /// Copies all before the next character that `scan` treats specially, in one step.
    fn copy_plain_text(&mut self, line: &mut String) {
        let is_plain = |byte: &u8| !matches!(byte, b'\t'..=b'\r' | b'"' | b'/' | b'\\');
        let (plain, rest) = self.rest.split_at(self.rest.bytes().take_while(is_plain).count());
        *line += plain;
        self.rest = rest;
        self.skip_loose_continuations();
    }

    /// A backslash at the end continues the comment, unless it comes straight after a non-ASCII
    /// character. In Shift JIS, GBK and Big5 that byte, 0x5C, is the second half of a character.
    fn skip_line_comment(&mut self) {
        while self.peek().is_some_and(|c| c != '\n') {
            if self.next().is_some_and(|c| !c.is_ascii()) && self.rest.starts_with("\\\n") {
                self.rest = &self.rest[1..];
            }
        }
    }

    fn skip_block_comment(&mut self) -> Option<()> {
        while !(self.next()? == '*' && self.eat('/')) {}
        Some(())
    }
}

/// The logical lines of normalised `text`, numbered from 1.
pub(super) fn scan(name: &str, text: &str) -> Result<Lines> {
    let mut lines = Lines { text: String::with_capacity(text.len()), ends: Vec::new() };
    let mut reader = Reader { rest: text, line: 1 };
    let (mut line, mut number, mut in_quotes) = (String::new(), 1, false);
    let mut has_quote = false;
    reader.skip_loose_continuations();
    while let Some(c) = reader.next() {
        if line.is_empty() {
            number = reader.line;
        }
        // Before looking ahead, since a continuation may split a comment's opening.
        reader.skip_loose_continuations();
        let mut ends_line = false;
        match c {
            '\n' => ends_line = true,
            '"' if line.starts_with('#') => {
                // Only the first can open a name, so the keyword is read once a line.
                in_quotes = !std::mem::replace(&mut has_quote, true)
                    && directive(&line).is_some_and(|(word, _)| word == "include");
                line.push(c);
            }
            _ if in_quotes => line.push(c),
            '/' if reader.eat('/') => reader.skip_line_comment(),
            '/' if reader.eat('*') => {
                let opened = reader.line;
                reader.skip_block_comment().ok_or_else(|| {
                    error!(Source, "{name}:{opened}: this comment is never closed")
                })?;
                // A directive goes on past a comment's lines. Code restarts, to keep its numbers.
                ends_line = reader.line > opened && !line.starts_with('#');
                if !line.is_empty() {
                    line.push(' ');
                }
                reader.skip_loose_continuations();
            }
            ' ' | '\t' | '\x0b' | '\x0c' if line.is_empty() => {}
            '\t' | '\x0b' | '\x0c' => line.push(' '),
            _ => {
                line.push(c);
                reader.copy_plain_text(&mut line);
            }
        }
        if ends_line {
            lines.push(number, &line);
            line.clear();
            (in_quotes, has_quote) = (false, false);
        }
    }
    lines.push(number, &line);
    Ok(lines)
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.bytes().all(is_word_byte)
        && text.bytes().next().is_some_and(|first| !first.is_ascii_digit())
}

/// Splits off the leading letters, digits and underscores.
pub(crate) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(|byte| is_word_byte(*byte)).count())
}

/// A directive's keyword and what follows it.
pub(super) fn directive(line: &str) -> Option<(&str, &str)> {
    let (keyword, rest) = split_word(line.strip_prefix('#')?.trim_ascii_start());
    Some((keyword, rest.trim_ascii_start()))
}

/// Whole words and single other characters, blanks included, which join to give `text` again.
pub(super) fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let len = split_word(text).0.len().max(text.chars().next()?.len_utf8());
        let piece;
        (piece, text) = text.split_at(len);
        Some(piece)
    })
}
