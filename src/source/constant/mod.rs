//! Evaluates constant expressions: the conditions of `#if`, and array lengths and bindings.

mod value;

use super::MAX_DEPTH;
use super::lex::{bracketed, is_word};
use std::collections::HashMap;
pub(super) use value::Value;

/// How many operands may be read for one kernel's declarations. A constant is evaluated each time
/// that it is named, so constants that name each other could otherwise take exponential time.
const MAX_OPERANDS: usize = 1 << 17;

/// What a global name means in a constant expression.
pub(super) enum Global<'a> {
    /// A `const` variable, with its initialiser.
    Constant(&'a [&'a str]),
    /// Any other array, with its length.
    Array(u32),
    /// A struct type, with the names of its fields.
    Struct(Vec<&'a str>),
}

/// The names that the constant expressions of a kernel's declarations can use.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub globals: HashMap<&'a str, Global<'a>>,
    /// `None` on an axis that has no size, or one that cannot be worked out.
    pub local_size: [Option<u32>; 3],
    operands_read: usize,
}

impl<'a> Scope<'a> {
    /// The value of an expression, if it is a constant integer and is not negative.
    pub(super) fn evaluate(&mut self, tokens: &'a [&'a str]) -> Option<u32> {
        let operands_left = MAX_OPERANDS - self.operands_read;
        let mut parser = Parser { rest: tokens, scope: Some(self), depth: 0, operands_left };
        let value = parser.whole();
        self.operands_read = MAX_OPERANDS - parser.operands_left;
        value?.integer()?.try_into().ok()
    }
}

/// The value of a preprocessor expression whose macros have been replaced, if it is well formed.
pub(super) fn evaluate_directive(tokens: &[&str]) -> Option<i64> {
    Parser { rest: tokens, scope: None, depth: 0, operands_left: usize::MAX }.whole()?.integer()
}

/// How tightly an infix operator binds.
fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "^^" => 2,
        "&&" => 3,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "==" | "!=" => 7,
        "<" | ">" | "<=" | ">=" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => return None,
    })
}

/// Evaluates as it parses. Its methods give `None` for bad syntax, and past a limit.
struct Parser<'s, 'a> {
    rest: &'a [&'a str],
    /// `None` in a directive, which has only integers and operators.
    scope: Option<&'s Scope<'a>>,
    depth: usize,
    operands_left: usize,
}

impl<'a> Parser<'_, 'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.rest.split_off_first().copied()
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.rest.first() == Some(&wanted) && self.next().is_some()
    }

    fn whole(&mut self) -> Option<Value<'a>> {
        self.expression().filter(|_| self.rest.is_empty())
    }

    /// An expression, and the token that must follow it.
    fn expression_until(&mut self, end: &str) -> Option<Value<'a>> {
        self.expression().filter(|_| self.eat(end))
    }

    /// Runs one step of the descent, unless that would go too deep for the stack.
    fn nested(&mut self, step: fn(&mut Self) -> Option<Value<'a>>) -> Option<Value<'a>> {
        self.operands_left = self.operands_left.checked_sub(1)?;
        self.depth += 1;
        let value = if self.depth <= MAX_DEPTH { step(self) } else { None };
        self.depth -= 1;
        value
    }

    fn expression(&mut self) -> Option<Value<'a>> {
        let condition = self.operators_above(0)?;
        if self.scope.is_none() || !self.eat("?") {
            return Some(condition);
        }
        let if_true = self.nested(|parser| parser.expression_until(":"))?;
        let if_false = self.nested(Self::expression)?;
        Some(match condition.integer() {
            Some(0) => if_false,
            Some(_) => if_true,
            None => Value::Unknown,
        })
    }

    /// An operand, with all following operators that bind more tightly than `level`.
    fn operators_above(&mut self, level: u8) -> Option<Value<'a>> {
        let mut value = self.nested(Self::operand)?;
        while let Some(tighter) = self.rest.first().and_then(|token| precedence(token))
            && tighter > level
        {
            let operator = self.next()?;
            self.depth += 1;
            let right = self.operators_above(tighter);
            self.depth -= 1;
            value = value.binary(operator, right?);
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<Value<'a>> {
        let token = self.next()?;
        let value = match (token, self.scope) {
            ("+" | "-" | "~" | "!", _) => return Some(self.nested(Self::operand)?.unary(token)),
            ("(", _) => self.expression_until(")")?,
            (name, Some(scope)) if is_word(name) => self.named(name, scope)?,
            (name, None) if is_word(name) => Value::Unknown,
            (number, Some(_)) => Value::literal(number),
            (number, None) => Value::Int(Value::literal(number).integer()?),
        };
        if self.scope.is_some() { self.selections(value) } else { Some(value) }
    }

    /// Applies each `[index]`, `.field` and `.length()` that follows a value.
    fn selections(&mut self, mut value: Value<'a>) -> Option<Value<'a>> {
        loop {
            let selected = match self.rest {
                [".", "length", "(", ")", rest @ ..] => {
                    self.rest = rest;
                    value.length()
                }
                [".", name, rest @ ..] => {
                    self.rest = rest;
                    value.field(name)
                }
                ["[", rest @ ..] => {
                    self.rest = rest;
                    value.element(&self.expression_until("]")?)
                }
                _ => return Some(value),
            };
            value = selected.unwrap_or(Value::Unknown);
        }
    }

    /// The arguments of a call, after its opening bracket.
    fn arguments(&mut self) -> Option<Vec<Value<'a>>> {
        let mut arguments = vec![self.expression()?];
        while self.eat(",") {
            arguments.push(self.expression()?);
        }
        self.eat(")").then_some(arguments)
    }

    /// A variable, or a call of a function or constructor.
    fn named(&mut self, name: &str, scope: &Scope<'a>) -> Option<Value<'a>> {
        let global = scope.globals.get(name);
        if self.eat("(") {
            let arguments = self.arguments()?;
            return Some(match global {
                Some(Global::Struct(fields)) => {
                    Value::Struct(fields.iter().copied().zip(arguments).collect())
                }
                _ => Value::call(name, arguments).unwrap_or(Value::Unknown),
            });
        }
        Some(match (name, global) {
            ("true" | "false", _) => Value::Int((name == "true").into()),
            ("gl_WorkGroupSize", _) => {
                Value::List(scope.local_size.map(|len| Value::Uint(len.unwrap_or(1))).into())
            }
            (_, Some(Global::Array(len))) => Value::Array(*len),
            (_, Some(Global::Constant(initialiser))) => {
                let after = std::mem::replace(&mut self.rest, initialiser);
                self.operands_left = self.operands_left.checked_sub(initialiser.len())?;
                let value = self.whole();
                self.rest = after;
                value?
            }
            // An array's constructor, as in `int[3](1, 2, 3)`.
            _ if self.rest.first() == Some(&"[") => {
                while self.rest.first() == Some(&"[") {
                    self.rest = bracketed(self.rest)?.1;
                }
                if self.eat("(") { Value::List(self.arguments()?) } else { Value::Unknown }
            }
            _ => Value::Unknown,
        })
    }
}
