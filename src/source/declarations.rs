//! Reads from the text what reflection does not tell: instance names, image formats, and the
//! resources that a driver may have optimised away.
//!
//! Every branch is read, and only macros with one object-like definition are followed. So a name
//! may have several declarations, or none, and callers treat the result as hints.

use super::Expanded;
use super::scan::{directive, is_identifier, split_word, tokens};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    Buffer,
    Uniform,
}

#[derive(Clone)]
pub(crate) struct Declaration {
    pub storage: Storage,
    /// The block's name, or the variable's.
    pub name: String,
    pub instance: Option<String>,
    /// The words of its `layout(...)` that take no value, such as an image's format.
    pub qualifiers: Vec<String>,
    pub binding: Option<u32>,
    pub location: Option<u32>,
    pub array_len: Option<u32>,
    /// The block or the image is `readonly`.
    #[allow(dead_code, reason = "barrier tracking is about to read it")]
    pub is_readonly: bool,
}

#[derive(Default)]
pub(crate) struct Declarations {
    pub list: Vec<Declaration>,
    pub local_size: [Option<u32>; 3],
    /// Whether a binding or location hides behind a macro, so that any number may be declared.
    pub has_hidden_numbers: bool,
    /// Every identifier, with the line that defines it as a macro, or `NOT_A_MACRO` or `UNCLEAR`.
    identifiers: HashMap<String, usize>,
}

const NOT_A_MACRO: usize = usize::MAX;
const UNCLEAR: usize = usize::MAX - 1;
/// More tokens than any declaration has outside its braces.
const LONGEST_STATEMENT: usize = 256;

fn number(token: &str) -> Option<u32> {
    let is_octal = token.len() > 1 && token.starts_with('0');
    let (value, suffix) = crate::util::leading_number(token)?;
    (matches!(suffix, "" | "u" | "U") && (!is_octal || value < 8)).then_some(value)
}

/// Gathers the top-level statements, with the insides of braces left out.
struct Reader<'a> {
    expanded: &'a Expanded,
    out: Declarations,
    statement: Vec<&'a str>,
    depth: usize,
    /// How many more tokens macros may give, which keeps the time linear.
    budget: usize,
    has_macros: bool,
}

impl<'a> Reader<'a> {
    fn feed(&mut self, token: &'a str, nesting: usize) {
        if self.has_macros
            && self.depth == 0
            && nesting < 8
            && let Some(&line @ ..UNCLEAR) = self.out.identifiers.get(token)
        {
            let definition = directive(self.expanded.lines.get(line).1).unwrap_or_default().1;
            if let Some(left) = self.budget.checked_sub(definition.len()) {
                self.budget = left;
                return tokens(split_word(definition).1)
                    .for_each(|part| self.feed(part, nesting + 1));
            }
        }
        self.depth = self.depth.saturating_sub(usize::from(token == "}"));
        if self.depth == 0 && self.statement.len() < LONGEST_STATEMENT {
            self.statement.push(token);
        }
        let is_function = self.statement.ends_with(&[")", "{", "}"]);
        if self.depth == 0 && (token == ";" || is_function) {
            self.out.read_statement(&self.statement);
            self.statement.clear();
        }
        self.depth += usize::from(token == "{");
    }
}

impl Declarations {
    pub(crate) fn new(expanded: &Expanded) -> Self {
        // Room for a small kernel's names, so that they are hashed into place once.
        let mut out = Self { identifiers: HashMap::with_capacity(64), ..Self::default() };
        let (mut budget, mut has_macros) = (1 << 16, false);
        for (index, (_, line)) in expanded.lines.iter().enumerate() {
            budget += line.len();
            for word in tokens(line).filter(|token| is_identifier(token)) {
                if !out.identifiers.contains_key(word) {
                    out.identifiers.insert(word.to_owned(), NOT_A_MACRO);
                }
            }
            if let Some((keyword @ ("define" | "undef"), rest)) = directive(line) {
                let (name, body) = split_word(rest);
                let is_simple = keyword == "define" && !body.starts_with('(');
                has_macros |= is_simple;
                out.has_hidden_numbers |=
                    !is_simple && tokens(body).any(|word| matches!(word, "binding" | "location"));
                match out.identifiers.get_mut(name) {
                    Some(known @ &mut NOT_A_MACRO) if is_simple => *known = index,
                    // A file's `#ifndef` default gives way to `Source::define`.
                    Some(known) if is_simple && *known < expanded.defines => {}
                    Some(known) => *known = UNCLEAR,
                    None => {}
                }
            }
        }
        let mut reader =
            Reader { expanded, out, statement: Vec::new(), depth: 0, budget, has_macros };
        for (_, line) in expanded.lines.iter().filter(|(_, line)| !line.starts_with('#')) {
            tokens(line).for_each(|token| reader.feed(token, 0));
        }
        reader.out
    }

    /// The number given to `key` in a `layout(...)`, if there is one and it is plain.
    fn layout_number(&mut self, statement: &[&str], key: &str) -> Option<u32> {
        let mut values = statement.windows(4).filter(|words| words[..2] == [key, "="]);
        let words = values.next()?;
        let value =
            number(words[2]).filter(|_| matches!(words[3], "," | ")") && values.count() == 0);
        self.has_hidden_numbers |= value.is_none() && matches!(key, "binding" | "location");
        value
    }

    fn read_statement(&mut self, statement: &[&str]) {
        for (axis, key) in ["local_size_x", "local_size_y", "local_size_z"].into_iter().enumerate()
        {
            self.local_size[axis] = self.layout_number(statement, key).or(self.local_size[axis]);
        }
        let Some(keyword) = statement.iter().position(|word| matches!(*word, "buffer" | "uniform"))
        else {
            return;
        };
        let qualifiers = statement.windows(3).filter_map(|words| match words {
            ["(" | ",", word, ")" | ","] => Some((*word).to_owned()),
            _ => None,
        });
        let shared = Declaration {
            storage: if statement[keyword] == "buffer" {
                Storage::Buffer
            } else {
                Storage::Uniform
            },
            name: String::new(),
            instance: None,
            qualifiers: qualifiers.take(8).collect(),
            binding: self.layout_number(statement, "binding"),
            location: self.layout_number(statement, "location"),
            array_len: None,
            is_readonly: statement.contains(&"readonly"),
        };
        let (mut rest, mut type_len) = (&statement[keyword..], None);
        while let [_, after @ ..] = rest {
            rest = after;
            match after {
                // Qualifiers come in any order, so a `layout(...)` may follow the keyword.
                ["(", ..] => rest = &after[after.iter().take_while(|word| **word != ")").count()..],
                [name, "{", "}", next, after @ ..] if is_identifier(name) => {
                    let instance = is_identifier(next).then(|| (*next).to_owned());
                    let array_len =
                        if let ["[", len, "]", ..] = after { number(len) } else { None };
                    return self.list.push(Declaration {
                        name: (*name).to_owned(),
                        instance,
                        array_len,
                        ..shared
                    });
                }
                // As in `float[3] a`.
                [_, "[", len, "]", name, ..] if is_identifier(name) => type_len = number(len),
                [name, ";" | "," | "[", ..] if is_identifier(name) => {
                    let array_len = match after {
                        [_, ";" | ",", ..] => type_len,
                        [_, "[", len, "]", ";" | ",", ..] => number(len),
                        _ => None,
                    };
                    self.list.push(Declaration {
                        name: (*name).to_owned(),
                        array_len,
                        ..shared.clone()
                    });
                }
                _ => {}
            }
        }
    }

    /// Whether every identifier in a name such as `lights[2].colour` stands in the text.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        let is_path = |token: &str| matches!(token, "." | "[" | "]") || number(token).is_some();
        is_identifier(split_word(name).0)
            && !name.contains(' ')
            && tokens(name).all(|token| is_path(token) || self.identifiers.contains_key(token))
    }

    /// The declarations of a resource, whose name may end in an index.
    pub(crate) fn of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Declaration> + Clone {
        self.list.iter().filter(move |declared| declared.name == split_word(name).0)
    }
}
