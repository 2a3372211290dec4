//! Refuses text that would exhaust glslang, which has no limits of its own.

use super::tokens;
use rustc_hash::FxHashMap;

/// The most tokens that macros may be expanded to, or read while they are.
const MAX_TOKENS: usize = 2 << 20;
/// How deeply macros may nest, in each other and in each other's arguments.
const MAX_NESTING: usize = 256;
/// The most tokens in one statement, which bounds how deeply glslang recurses.
const MAX_STATEMENT: usize = 200_000;

struct Macro<'a> {
    parameters: Option<Vec<&'a str>>,
    body: Vec<&'a str>,
}

/// A rough preprocessor that only counts. It takes every branch of a conditional, and the longest
/// definition of each name.
struct Expander<'a> {
    macros: FxHashMap<&'a str, Macro<'a>>,
    tokens_left: usize,
    /// The macros that are being expanded, and so do not expand again.
    active: Vec<&'a str>,
}

pub(super) fn check_macros(text: &str) -> Result<(), String> {
    let mut macros = FxHashMap::<&str, Macro>::default();
    let mut rest = Vec::new();
    for line in text.lines() {
        let line_tokens: Vec<&str> = tokens(line).collect();
        let ["#", "define", name, after @ ..] = &line_tokens[..] else {
            rest.extend(line_tokens);
            continue;
        };
        let has_parameters = after.first() == Some(&"(") && line.contains(&format!("{name}("));
        let end = after.iter().position(|token| *token == ")").filter(|_| has_parameters);
        let parameters = end.map(|end| after[1..end].iter().step_by(2).copied().collect());
        let body = after[end.map_or(0, |end| end + 1)..].to_vec();
        if macros.get(name).is_none_or(|earlier| earlier.body.len() < body.len()) {
            macros.insert(name, Macro { parameters, body });
        }
    }
    let mut expander = Expander { macros, tokens_left: MAX_TOKENS, active: Vec::new() };
    match expander.expand(&rest, &mut Vec::new()) {
        Some(()) => Ok(()),
        None => Err(format!(
            "ERROR: with its macros expanded, the kernel is past the checker's limit of \
             {MAX_TOKENS} tokens, or of {MAX_NESTING} macros inside each other"
        )),
    }
}

impl<'a> Expander<'a> {
    /// Appends the expansion of `input` to `out`. Gives `None` past a limit.
    fn expand(&mut self, mut input: &[&'a str], out: &mut Vec<&'a str>) -> Option<()> {
        self.tokens_left = self.tokens_left.checked_sub(input.len())?;
        (self.active.len() < MAX_NESTING).then_some(())?;
        while let [first, rest @ ..] = input {
            input = rest;
            // An expansion may end with the name of a macro whose arguments follow it.
            let name = match (*first, out.last()) {
                ("(", Some(last)) if self.takes_arguments(last) => out.pop()?,
                (name, _) if self.expands(name) && !self.takes_arguments(name) => name,
                (other, _) => {
                    out.push(other);
                    continue;
                }
            };
            let mut arguments = Vec::new();
            if *first == "(" {
                self.active.push("");
                for argument in split_arguments(&mut input) {
                    let mut expanded = Vec::new();
                    self.expand(argument, &mut expanded)?;
                    arguments.push(expanded);
                }
                self.active.pop();
            }
            let Macro { parameters, body } = &self.macros[name];
            let mut replaced = Vec::new();
            for token in body {
                let position = parameters.iter().flatten().position(|name| name == token);
                match position.and_then(|position| arguments.get(position)) {
                    Some(argument) => replaced.extend(argument),
                    None => replaced.push(*token),
                }
                (replaced.len() <= self.tokens_left).then_some(())?;
            }
            self.active.push(name);
            self.expand(&replaced, out)?;
            self.active.pop();
        }
        Some(())
    }

    fn expands(&self, name: &str) -> bool {
        self.macros.contains_key(name) && !self.active.contains(&name)
    }

    fn takes_arguments(&self, name: &str) -> bool {
        self.expands(name) && self.macros[name].parameters.is_some()
    }
}

/// Takes a call's arguments and its closing bracket from the front of `input`.
fn split_arguments<'t, 'a>(input: &mut &'t [&'a str]) -> Vec<&'t [&'a str]> {
    let all = *input;
    let (mut arguments, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, token) in all.iter().enumerate() {
        match (*token, depth) {
            ("," | ")", 0) => {
                arguments.push(&all[start..index]);
                start = index + 1;
                if *token == ")" {
                    *input = &all[start..];
                    return arguments;
                }
            }
            ("(", _) => depth += 1,
            (")", _) => depth -= 1,
            _ => {}
        }
    }
    *input = &[];
    arguments.push(&all[start..]);
    arguments
}

pub(super) fn check_statements(text: &str) -> Result<(), String> {
    match text.split(';').map(|statement| tokens(statement).count()).max() {
        Some(longest) if longest > MAX_STATEMENT => Err(format!(
            "ERROR: a statement has {longest} tokens, and the checker's limit is {MAX_STATEMENT}"
        )),
        _ => Ok(()),
    }
}
