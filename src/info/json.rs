//! A small JSON reader for device profiles, so that the crate needs no further dependency.

use crate::error::{Error, Result, error};

/// A profile nests four deep. The cap keeps any other text from overflowing the stack.
const MAX_DEPTH: usize = 32;

/// A JSON value that borrows its text.
#[derive(Debug)]
pub(super) enum Json<'a> {
    /// A number, `true`, `false` or `null`, as it is written.
    Literal(&'a str),
    /// What stands between a string's quotes. Escapes are left as they are written.
    String(&'a str),
    Array(Vec<Json<'a>>),
    Object(Vec<(&'a str, Json<'a>)>),
}

impl<'a> Json<'a> {
    /// Reads a whole document, which may start with a byte-order mark.
    pub(super) fn parse(text: &'a str) -> Result<Self> {
        let mut reader = Reader { text, rest: text.strip_prefix('\u{feff}').unwrap_or(text) };
        let value = reader.value(0)?;
        reader.skip_space();
        if reader.rest.is_empty() { Ok(value) } else { Err(reader.expected("the end of the text")) }
    }

    /// The member called `key`, if this is an object that has one.
    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(members) = self else { return None };
        members.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }
}

struct Reader<'a> {
    text: &'a str,
    /// The end of `text` that has not been read.
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn expected(&self, what: &str) -> Error {
        let line = 1 + self.text[..self.text.len() - self.rest.len()].matches('\n').count();
        match self.rest.chars().next() {
            Some(found) => error!(Source, "line {line}: expected {what}, found {found:?}"),
            None => error!(Source, "line {line}: expected {what}, but the text ends"),
        }
    }

    fn skip_space(&mut self) {
        self.rest = self.rest.trim_ascii_start();
    }

    /// Reads `mark` if it comes next.
    fn eat(&mut self, mark: char) -> bool {
        self.skip_space();
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, mark: char) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("{mark:?}"))) }
    }

    fn value(&mut self, depth: usize) -> Result<Json<'a>> {
        if depth > MAX_DEPTH {
            Err(self.expected(&format!("at most {MAX_DEPTH} levels of nesting")))
        } else if self.eat('{') {
            self.items('}', |reader| reader.member(depth + 1)).map(Json::Object)
        } else if self.eat('[') {
            self.items(']', |reader| reader.value(depth + 1)).map(Json::Array)
        } else if self.rest.starts_with('"') {
            self.string().map(Json::String)
        } else {
            self.literal().map(Json::Literal)
        }
    }

    /// Reads items with commas between them, up to and including `close`.
    fn items<T>(&mut self, close: char, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(',') {
                return Err(self.expected(&format!("',' or {close:?}")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn member(&mut self, depth: usize) -> Result<(&'a str, Json<'a>)> {
        let key = self.string()?;
        self.expect(':')?;
        Ok((key, self.value(depth)?))
    }

    fn string(&mut self) -> Result<&'a str> {
        self.expect('"')?;
        let mut is_escaped = false;
        let end = self.rest.find(|next| {
            let is_end = next == '"' && !is_escaped;
            is_escaped = next == '\\' && !is_escaped;
            is_end
        });
        let (contents, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        self.expect('"').map(|()| contents)
    }

    fn literal(&mut self) -> Result<&'a str> {
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let (word, rest) = self.rest.split_at(self.rest.bytes().take_while(is_part).count());
        let is_number = word.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        if !is_number && !matches!(word, "true" | "false" | "null") {
            return Err(self.expected("a JSON value"));
        }
        self.rest = rest;
        Ok(word)
    }
}
