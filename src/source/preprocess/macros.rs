//! Replaces macros, by the rules of C++ that GLSL ES adopts.

use super::{Overflow, Preprocessor};
use crate::source::MAX_DEPTH;
use crate::source::lex::{is_word, tokens};
use crate::source::scan::split_word;
use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

/// The calls that only the kernel checker carries out. They vanish unless the source defines them.
pub(super) const DEBUG_CALLS: [&str; 2] = ["GLC_ASSERT", "GLC_PRINT"];

#[derive(Clone)]
pub(super) struct Token<'a> {
    pub text: Cow<'a, str>,
    /// The number of its line, or of the line that used the macro that it comes from.
    pub line: u32,
    /// It named a macro inside that macro's own replacement, so it is never replaced.
    is_final: bool,
}

impl<'a> Token<'a> {
    pub(super) fn new(text: impl Into<Cow<'a, str>>, line: u32) -> Self {
        Self { text: text.into(), line, is_final: false }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Part<'a> {
    Text(&'a str),
    Parameter(usize),
    /// The `##` operator.
    Paste,
}

pub(super) struct Macro<'a> {
    /// The text after `#define`.
    pub definition: &'a str,
    /// `None` for a macro without brackets.
    pub parameter_count: Option<usize>,
    body: Vec<Part<'a>>,
    is_being_replaced: Cell<bool>,
}

impl<'a> Macro<'a> {
    /// Reads the text after `#define`, and gives `None` if it is malformed.
    pub(super) fn parse(definition: &'a str) -> Option<(&'a str, Self)> {
        let (name, mut body) = split_word(definition);
        let mut parameters = HashMap::new();
        let mut parameter_count = None;
        if let Some(rest) = body.strip_prefix('(') {
            let list;
            (list, body) = rest.split_once(')')?;
            let names = list.split(',').map(str::trim_ascii);
            for (index, name) in names.enumerate().filter(|_| !list.trim_ascii().is_empty()) {
                let is_name = is_word(name) && split_word(name).1.is_empty();
                (is_name && parameters.insert(name, index).is_none()).then_some(())?;
            }
            parameter_count = Some(parameters.len());
        }
        let part = |token| match parameters.get(token) {
            Some(index) => Part::Parameter(*index),
            None if token == "##" => Part::Paste,
            None => Part::Text(token),
        };
        let body: Vec<_> = tokens(body).map(part).collect();
        let is_valid = is_word(name) && ![body.first(), body.last()].contains(&Some(&Part::Paste));
        let is_being_replaced = Cell::new(false);
        is_valid.then_some((name, Self { definition, parameter_count, body, is_being_replaced }))
    }

    pub(super) fn pastes_tokens(&self) -> bool {
        self.body.contains(&Part::Paste)
    }
}

enum Pending<'a> {
    Token(Token<'a>),
    /// The end of this macro's replacement.
    End(Rc<Macro<'a>>),
}

/// Where the tokens that are being scanned for macros come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// The kernel's code, which goes on after the pending tokens.
    Code,
    /// An `#if` or `#elif`, where `defined` is an operator.
    Condition,
    /// A macro's argument, or a `#line`.
    Fragment,
}

/// Tokens that are waiting to be scanned for macros.
pub(super) struct Input<'a> {
    origin: Origin,
    /// The next is the last.
    pending: Vec<Pending<'a>>,
    /// How many macro calls it is an argument of.
    depth: usize,
}

impl<'a> Input<'a> {
    pub(super) fn new(origin: Origin, tokens: Vec<Token<'a>>) -> Self {
        Self { origin, pending: tokens.into_iter().rev().map(Pending::Token).collect(), depth: 0 }
    }
}

type Tokens<'a> = Vec<Token<'a>>;

impl<'a> Preprocessor<'a> {
    /// Counts a token that a macro handles against the limit. A long token counts as several.
    fn charge(&mut self, token: &Token<'a>) -> Result<(), Overflow> {
        let left = self.tokens_left.checked_sub(1 + token.text.len() / 16);
        self.tokens_left = left.ok_or(Overflow::Tokens(token.line))?;
        Ok(())
    }

    fn next_unreplaced(&mut self, input: &mut Input<'a>) -> Result<Option<Token<'a>>, Overflow> {
        loop {
            match input.pending.pop() {
                Some(Pending::Token(token)) => return Ok(Some(token)),
                Some(Pending::End(finished)) => finished.is_being_replaced.set(false),
                None if input.origin == Origin::Code => return self.next_in_code(),
                None => return Ok(None),
            }
        }
    }

    /// Takes the next token if it is `wanted`.
    fn eat(&mut self, input: &mut Input<'a>, wanted: &str) -> Result<bool, Overflow> {
        let next = self.next_unreplaced(input)?;
        let is_wanted = next.as_ref().is_some_and(|token| token.text == wanted);
        input.pending.extend(next.filter(|_| !is_wanted).map(Pending::Token));
        Ok(is_wanted)
    }

    /// The next token that is left when all macros have been replaced.
    pub(super) fn next(&mut self, input: &mut Input<'a>) -> Result<Option<Token<'a>>, Overflow> {
        while let Some(mut token) = self.next_unreplaced(input)? {
            if token.is_final || !is_word(&token.text) {
                return Ok(Some(token));
            }
            let Some(called) = self.macros.get(&*token.text).cloned() else {
                match self.replace_built_in(token, input)? {
                    Some(token) => return Ok(Some(token)),
                    None => continue,
                }
            };
            token.is_final = called.is_being_replaced.get();
            if token.is_final || called.parameter_count.is_some() && !self.eat(input, "(")? {
                return Ok(Some(token));
            }
            let arguments = match called.parameter_count {
                Some(count) => self.arguments(&token, Some(count), input)?,
                None => Some(Vec::new()),
            };
            let Some(arguments) = arguments else { continue };
            let replacement = self.substitute(&called, &arguments, token.line, input.depth)?;
            self.charge(&token)?;
            called.is_being_replaced.set(true);
            input.pending.push(Pending::End(called));
            input.pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(None)
    }

    pub(super) fn replace_all(&mut self, mut input: Input<'a>) -> Result<Tokens<'a>, Overflow> {
        std::iter::from_fn(|| self.next(&mut input).transpose()).collect()
    }

    /// What a word that is none of the kernel's own macros becomes. A debugging call vanishes.
    fn replace_built_in(
        &mut self,
        word: Token<'a>,
        input: &mut Input<'a>,
    ) -> Result<Option<Token<'a>>, Overflow> {
        let value = match &*word.text {
            "defined" if input.origin == Origin::Condition => {
                let has_brackets = self.eat(input, "(")?;
                let name = self.next_unreplaced(input)?.filter(|name| is_word(&name.text));
                let is_closed = !has_brackets || self.eat(input, ")")?;
                name.filter(|_| is_closed).map(|name| self.is_defined(&name.text).into())
            }
            name @ ("__LINE__" | "__FILE__") => {
                let place = self.map.renumbered(&self.output.renumberings, word.line);
                self.output.must_replace_source |= place.is_some();
                let (line, string) = place.map_or((word.line, 0), |(line, by)| (line, by.string));
                Some(if name == "__LINE__" { line } else { string })
            }
            name if DEBUG_CALLS.contains(&name) && self.follows_void => {
                self.debug_calls.retain(|call| *call != name);
                None
            }
            name if self.debug_calls.contains(&name) && self.eat(input, "(")? => {
                self.arguments(&word, None, input)?;
                self.output.must_replace_source = true;
                return Ok(None);
            }
            name => {
                if input.origin != Origin::Code {
                    self.note_test_of(name);
                }
                self.driver.value_of(name)
            }
        };
        let line = word.line;
        Ok(Some(value.map_or(word, |value| Token::new(value.to_string(), line))))
    }

    /// Reads the arguments after a call's opening bracket. A malformed call is reported, as `None`.
    fn arguments(
        &mut self,
        name: &Token<'a>,
        count: Option<usize>,
        input: &mut Input<'a>,
    ) -> Result<Option<Vec<Tokens<'a>>>, Overflow> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let Some(mut token) = self.next_unreplaced(input)? else {
                self.report(name.line, &format!("the call of macro {} is not closed", name.text));
                return Ok(None);
            };
            self.charge(&token)?;
            match (&*token.text, depth) {
                (")", 0) => break,
                (",", 0) => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                ("(", _) => depth += 1,
                (")", _) => depth -= 1,
                (word, _) => {
                    let named = self.macros.get(word);
                    token.is_final |= named.is_some_and(|named| named.is_being_replaced.get());
                }
            }
            argument.push(token);
        }
        if count != Some(0) || !argument.is_empty() || !arguments.is_empty() {
            arguments.push(argument);
        }
        if let Some(count) = count.filter(|count| *count != arguments.len()) {
            let (macro_name, given) = (&name.text, arguments.len());
            self.report(
                name.line,
                &format!("macro {macro_name} takes {count} arguments, not {given}"),
            );
            return Ok(None);
        }
        Ok(Some(arguments))
    }

    /// A macro's body, with its arguments in place and its `##` operators applied.
    fn substitute(
        &mut self,
        called: &Macro<'a>,
        arguments: &[Tokens<'a>],
        line: u32,
        depth: usize,
    ) -> Result<Tokens<'a>, Overflow> {
        let mut replaced: Vec<Option<Tokens<'a>>> = vec![None; arguments.len()];
        let mut out: Tokens<'a> = Vec::new();
        // Where the left operand of a `##` would start. An empty argument leaves it empty.
        let mut operand_start = 0;
        for (at, part) in called.body.iter().enumerate() {
            self.charge(&Token::new("", line))?;
            let follows_paste = at > 0 && called.body[at - 1] == Part::Paste;
            let is_pasted = follows_paste || called.body.get(at + 1) == Some(&Part::Paste);
            let tokens = match *part {
                Part::Paste => continue,
                Part::Text(text) => &[Token::new(text, line)][..],
                Part::Parameter(index) if is_pasted => &arguments[index],
                Part::Parameter(index) => match &mut replaced[index] {
                    Some(tokens) => tokens,
                    slot => slot.insert(self.replace_argument(&arguments[index], line, depth)?),
                },
            };
            if !follows_paste {
                operand_start = out.len();
            }
            for (index, token) in tokens.iter().enumerate() {
                let token = Token { line, ..token.clone() };
                let joins = follows_paste && index == 0 && out.len() > operand_start;
                let token = match out.pop_if(|_| joins) {
                    Some(left) => self.paste(left, &token),
                    None => token,
                };
                self.charge(&token)?;
                out.push(token);
            }
        }
        Ok(out)
    }

    fn replace_argument(
        &mut self,
        argument: &[Token<'a>],
        line: u32,
        depth: usize,
    ) -> Result<Tokens<'a>, Overflow> {
        if depth == MAX_DEPTH {
            return Err(Overflow::Depth(line));
        }
        let input = Input::new(Origin::Fragment, argument.to_vec());
        self.replace_all(Input { depth: depth + 1, ..input })
    }

    fn paste(&mut self, left: Token<'a>, right: &Token<'a>) -> Token<'a> {
        let joined = format!("{}{}", left.text, right.text);
        if tokens(&joined).nth(1).is_some() {
            self.report(left.line, "pasting does not give one token");
            return left;
        }
        Token::new(joined, left.line)
    }
}
