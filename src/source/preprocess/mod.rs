//! The GLSL ES preprocessor, which shows the crate the same code that the compiler will see.
//!
//! Drivers differ in which mistakes they forgive, so a faulty directive is not an error here. It is
//! copied to the output, where a driver that is given that output can judge it.

mod branches;
mod driver;
mod macros;

use super::constant::evaluate_directive;
use super::lex::{is_word, next_token, tokens};
use super::map::{Renumbering, Renumberings, SourceMap};
use super::scan::{Lines, directive, split_word};
use super::{MAX_MACRO_TOKENS, assemble};
pub(super) use branches::Coverage;
pub(super) use driver::Driver;
use driver::is_reserved;
use macros::{Input, Macro, Origin, Token};
use std::collections::HashMap;
use std::rc::Rc;

/// A limit that the kernel's macros went past, and the number of the line where they did.
pub(super) enum Overflow {
    Tokens(u32),
    Depth(u32),
}

/// What the preprocessor makes of a kernel.
#[derive(Default)]
pub(super) struct Preprocessed {
    /// The code, with one space between tokens, and the directives that are the compiler's to read.
    pub lines: Lines,
    pub renumberings: Renumberings,
    /// The index of each `#if`, `#elif` or `#else` line whose branch was taken.
    pub taken_branches: Vec<usize>,
    /// The driver must get this output, since the kernel's own lines would go wrong there:
    ///
    /// - they call `GLC_ASSERT` or `GLC_PRINT`, which the driver does not know;
    /// - they use `__LINE__` or `__FILE__` after a `#line`, which the driver does not get;
    /// - a macro would change a word of the crate's prelude; or
    /// - the prelude would go before an `#extension`, since the code before that is an empty macro.
    pub must_replace_source: bool,
    /// A condition tested a macro whose name is kept for drivers, which may define more than they list.
    pub has_guessed_macro: bool,
}

impl Preprocessed {
    /// The tokens of the code, without the directives.
    pub(super) fn tokens(&self) -> Vec<&str> {
        let code = self.lines.iter().filter(|(_, line)| !line.starts_with('#'));
        code.flat_map(|(_, line)| tokens(line)).collect()
    }
}

/// The state of one open `#if`.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// No branch has been taken yet.
    Waiting,
    /// An earlier branch was taken, or the whole `#if` is in a branch that was not.
    Finished,
}

struct Preprocessor<'a> {
    lines: &'a Lines,
    map: &'a SourceMap,
    driver: Driver<'a>,
    /// By line index, the outcomes that replace those of the conditions.
    forced: &'a [Option<bool>],
    next_line: usize,
    /// The number and the unread part of the current line of code.
    current: (u32, &'a str),
    macros: HashMap<&'a str, Rc<Macro<'a>>>,
    /// Each open `#if`, and whether it has had its `#else`.
    conditionals: Vec<(Branch, bool)>,
    tokens_left: usize,
    has_read_code: bool,
    has_written_code: bool,
    /// The last token written is `void`, so a name that comes next is being declared as a function.
    follows_void: bool,
    /// The debugging calls that the source has not declared as functions.
    debug_calls: Vec<&'static str>,
    output: Preprocessed,
}

/// Preprocesses a kernel's lines. Where `forced` has an outcome for a line, its condition is ignored.
pub(super) fn preprocess(
    lines: &Lines,
    map: &SourceMap,
    driver: Driver<'_>,
    forced: &[Option<bool>],
) -> Result<Preprocessed, Overflow> {
    let mut preprocessor = Preprocessor {
        lines,
        map,
        driver,
        forced,
        next_line: 0,
        current: (0, ""),
        macros: HashMap::new(),
        conditionals: Vec::new(),
        tokens_left: MAX_MACRO_TOKENS,
        has_read_code: false,
        has_written_code: false,
        follows_void: false,
        debug_calls: macros::DEBUG_CALLS.to_vec(),
        output: Preprocessed::default(),
    };
    let mut input = Input::new(Origin::Code, Vec::new());
    while let Some(token) = preprocessor.next(&mut input)? {
        preprocessor.write(&token);
    }
    if !preprocessor.conditionals.is_empty() {
        preprocessor.report(lines.get(lines.len() - 1).0, "an if has no endif");
    }
    Ok(preprocessor.output)
}

impl<'a> Preprocessor<'a> {
    fn write(&mut self, token: &Token<'a>) {
        self.has_written_code = true;
        self.follows_void = token.text == "void";
        match &*token.text {
            // In the output these could start a directive, or continue a line.
            "#" | "##" | "\\" => self.report(token.line, "stray character"),
            text => self.output.lines.push_token(token.line, text),
        }
    }

    /// Writes an `#error`, for a mistake that no driver forgives.
    fn report(&mut self, number: u32, message: &str) {
        self.output.lines.push(number, &format!("#error {message}"));
    }

    /// Copies directives to the output, for the driver to judge.
    fn pass_on(&mut self, number: u32, directives: &[&str]) {
        directives.iter().for_each(|line| self.output.lines.push(number, line));
    }

    fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|(branch, _)| *branch != Branch::Taken)
    }

    fn is_defined(&mut self, name: &str) -> bool {
        self.note_test_of(name);
        self.macros.contains_key(name)
            || matches!(name, "__LINE__" | "__FILE__")
            || self.driver.value_of(name).is_some()
    }

    /// Notes that a condition depends on the macro `name`.
    fn note_test_of(&mut self, name: &str) {
        self.output.has_guessed_macro |=
            driver::may_define(name) && !self.macros.contains_key(name);
    }

    /// The next token of code in a branch that is taken. Directives on the way are carried out.
    fn next_in_code(&mut self) -> Result<Option<Token<'a>>, Overflow> {
        loop {
            if let Some(text) = next_token(&mut self.current.1) {
                return Ok(Some(Token::new(text, self.current.0)));
            }
            if self.next_line == self.lines.len() {
                return Ok(None);
            }
            let index = self.next_line;
            self.next_line += 1;
            let (number, line) = self.lines.get(index);
            if line.starts_with('#') {
                self.directive(index)?;
            } else if !self.is_skipping() {
                self.current = (number, line);
                if !std::mem::replace(&mut self.has_read_code, true) {
                    self.output.must_replace_source |= self.macros.iter().any(|(name, found)| {
                        found.parameter_count.is_none() && assemble::is_prelude_word(name)
                    });
                }
            }
        }
    }

    fn directive(&mut self, index: usize) -> Result<(), Overflow> {
        let (number, line) = self.lines.get(index);
        let (keyword, rest) = directive(line).unwrap_or_default();
        match keyword {
            "if" | "ifdef" | "ifndef" => {
                let branch = if self.is_skipping() { Branch::Finished } else { self.test(index)? };
                self.conditionals.push((branch, false));
            }
            "elif" | "else" | "endif" => {
                let Some((branch, has_else)) = self.conditionals.pop() else {
                    self.report(number, &format!("{keyword} without if"));
                    return Ok(());
                };
                if keyword != "elif" && !rest.is_empty() && !self.is_skipping() {
                    self.pass_on(number, &["#if 1", &format!("#endif {rest}")]);
                }
                if keyword != "endif" {
                    if has_else {
                        self.report(number, &format!("{keyword} after else"));
                    }
                    let is_waiting = branch == Branch::Waiting;
                    let branch = if is_waiting { self.test(index)? } else { Branch::Finished };
                    self.conditionals.push((branch, keyword == "else"));
                }
            }
            _ if self.is_skipping() => {}
            "define" | "undef" if is_reserved(split_word(rest).0) => {
                self.pass_on(number, &[line]);
            }
            "define" => self.define(number, line, rest),
            "undef" => {
                let (name, excess) = split_word(rest);
                self.macros.remove(name);
                if !is_word(name) || !excess.is_empty() {
                    self.pass_on(number, &[line]);
                }
            }
            "line" => self.renumber(number, rest)?,
            "" if rest.is_empty() => {}
            _ => {
                self.output.must_replace_source |=
                    keyword == "extension" && self.has_read_code && !self.has_written_code;
                self.pass_on(number, &[line]);
            }
        }
        Ok(())
    }

    fn define(&mut self, number: u32, line: &str, definition: &'a str) {
        let Some((name, new)) = Macro::parse(definition) else {
            return self.pass_on(number, &[line]);
        };
        // Mesa refuses `##` in GLSL ES, and must do so whether or not it gets this output.
        if new.pastes_tokens() {
            self.pass_on(number, &[line, &format!("#undef {name}")]);
        }
        if let Some(old) = self.macros.insert(name, Rc::new(new))
            && old.definition != definition
        {
            let old = format!("#define {}", old.definition);
            self.pass_on(number, &[&old, line, &format!("#undef {name}")]);
        }
    }

    /// The tokens of a directive's `text`, with macros replaced.
    fn operands(
        &mut self,
        number: u32,
        text: &'a str,
        origin: Origin,
    ) -> Result<Vec<Token<'a>>, Overflow> {
        let tokens = tokens(text).map(|text| Token::new(text, number));
        self.replace_all(Input::new(origin, tokens.collect()))
    }

    /// Decides whether to take the branch that starts at a line.
    fn test(&mut self, index: usize) -> Result<Branch, Overflow> {
        let (number, line) = self.lines.get(index);
        let (keyword, rest) = directive(line).unwrap_or_default();
        let holds = match keyword {
            "else" => true,
            "if" | "elif" => self.evaluate(number, rest)?,
            _ => {
                let (name, excess) = split_word(rest);
                if !is_word(name) || !excess.is_empty() {
                    self.pass_on(number, &[line, "#endif"]);
                }
                self.is_defined(name) == (keyword == "ifdef")
            }
        };
        let is_taken = self.forced.get(index).copied().flatten().unwrap_or(holds);
        // A build that goes the other way at `#ifndef gain` has no macro to hide `uniform float gain`.
        if is_taken != holds && (keyword.ends_with("def") || rest.contains("defined")) {
            for word in tokens(rest) {
                if self.macros.get(word).is_some_and(|found| found.parameter_count.is_none()) {
                    self.macros.remove(word);
                }
            }
        }
        self.output.taken_branches.extend(is_taken.then_some(index));
        Ok(if is_taken { Branch::Taken } else { Branch::Waiting })
    }

    fn evaluate(&mut self, number: u32, condition: &'a str) -> Result<bool, Overflow> {
        let operands = self.operands(number, condition, Origin::Condition)?;
        let mut words: Vec<&str> = operands.iter().map(|token| &*token.text).collect();
        let value = evaluate_directive(&words).or_else(|| {
            // GLSL ES forbids an undefined name here. A driver that allows one takes it as 0.
            words.retain(|word| *word != "\\");
            self.pass_on(number, &[&format!("#if {}", words.join(" ")), "#endif"]);
            words.iter_mut().filter(|word| is_word(word)).for_each(|word| *word = "0");
            evaluate_directive(&words)
        });
        Ok(value.is_some_and(|value| value != 0))
    }

    /// Carries out `#line 12`, `#line 12 3` or `#line 12 "file"`. A malformed one has no effect.
    fn renumber(&mut self, number: u32, arguments: &'a str) -> Result<(), Overflow> {
        let (numbers, name) = match arguments.split_once('"') {
            Some((numbers, name)) => (numbers, name.strip_suffix('"')),
            None => (arguments, None),
        };
        let operands = self.operands(number, numbers, Origin::Fragment)?;
        let words: Vec<&str> = operands.iter().map(|token| &*token.text).collect();
        let value = |words: &[&str]| u32::try_from(evaluate_directive(words)?).ok();
        let with_string = || {
            let last = words.len().checked_sub(1)?;
            let opening =
                words.iter().rposition(|word| *word == "(").filter(|_| words[last] == ")");
            let (line, string) = words.split_at(opening.unwrap_or(last));
            Some((value(line)?, Some(value(string)?)))
        };
        if let Some((line, string)) = value(&words).map(|line| (line, None)).or_else(with_string) {
            let earlier = self.map.renumbered(&self.output.renumberings, number).map(|(_, by)| by);
            let inherited = earlier.filter(|_| string.is_none());
            let renumbering = Renumbering {
                line,
                string: string.or(inherited.map(|by| by.string)).unwrap_or(0),
                file: name.map(Into::into).or(inherited.and_then(|by| by.file.clone())),
            };
            self.output.renumberings.insert(number + 1, renumbering);
        }
        Ok(())
    }
}
