//! Reads the global declarations from preprocessed code.
//!
//! The code may come from branches that were never meant to be taken together, so the parser
//! expects nonsense, and picks up again at the next statement.

use super::{Build, Declaration, Length, Storage, Struct, Variable};
use crate::source::constant::{Global, Scope};
use crate::source::lex::{bracketed, is_word, separated};
use std::sync::Arc;

/// More dimensions than any array has. Each variable of a statement gets a copy of its type's.
const MAX_DIMENSIONS: usize = 16;

type Tokens<'a> = &'a [&'a str];

/// The qualifiers in front of a type.
#[derive(Default)]
struct Qualifiers {
    storage: Option<Storage>,
    is_const: bool,
    is_shared: bool,
    is_readonly: bool,
    layout: Vec<String>,
    binding: Option<u32>,
    location: Option<u32>,
}

/// A variable, with its name as a token and its initialiser, which may be empty.
struct Declarator<'a> {
    name: &'a str,
    variable: Variable,
    initialiser: Tokens<'a>,
}

#[derive(Default)]
struct Parser<'a> {
    scope: Scope<'a>,
    build: Build,
    shared: Vec<Variable>,
}

/// Takes the next global statement from `rest`, without its `;` or its function body.
fn next_statement<'a>(rest: &mut Tokens<'a>) -> Option<Tokens<'a>> {
    let tokens = *rest;
    let mut depth = 0usize;
    for (at, token) in tokens.iter().enumerate() {
        match (*token, depth) {
            (";" | "}", 0) => *rest = &tokens[at + 1..],
            ("{", 0) if tokens[..at].ends_with(&[")"]) => *rest = after_body(&tokens[at..]),
            (token, _) => {
                depth = depth + usize::from(token == "{") - usize::from(token == "}");
                continue;
            }
        }
        return Some(&tokens[..at]);
    }
    *rest = &[];
    (!tokens.is_empty()).then_some(tokens)
}

/// What follows the function body that `tokens` start with.
fn after_body(tokens: Tokens<'_>) -> Tokens<'_> {
    let (mut depth, mut statement_start) = (0, 0);
    for (at, token) in tokens.iter().enumerate() {
        match *token {
            "}" if depth == 1 => return &tokens[at + 1..],
            // These are only ever global, so a closing brace was lost in another branch.
            "uniform" | "buffer" => return &tokens[statement_start..],
            "{" => depth += 1,
            "}" => depth -= 1,
            ";" => {}
            _ => continue,
        }
        statement_start = at + 1;
    }
    &[]
}

pub(super) fn parse(mut tokens: Tokens<'_>) -> Build {
    let mut parser = Parser::default();
    parser.build.calls_length = tokens.windows(3).any(|call| call == [".", "length", "("]);
    let mut functions = Vec::new();
    while let (from_start, Some(statement)) = (tokens, next_statement(&mut tokens)) {
        if let body @ ["{", ..] = &from_start[statement.len()..from_start.len() - tokens.len()] {
            let name = statement.windows(2).find(|pair| pair[1] == "(").map(|pair| pair[0]);
            functions.extend(name.map(|name| (name, body)));
        }
        if parser.statement(statement).is_none() {
            // It must use a macro that only another build defines, and may declare any of its words.
            let words = statement.iter().filter(|token| is_word(token));
            parser.build.possible_names.extend(words.map(|word| (*word).to_owned()));
            parser.build.has_unknown_numbers = true;
        }
    }
    if !parser.shared.is_empty() {
        parser.build.shared_bytes = parser.build.shared_bytes(&parser.shared, &functions);
    }
    Build { local_size: parser.scope.local_size, ..parser.build }
}

impl<'a> Parser<'a> {
    fn layout(&mut self, items: Tokens<'a>, qualifiers: &mut Qualifiers) {
        for item in separated(items, ",") {
            let [key, "=", expression @ ..] = item else {
                qualifiers.layout.extend(item.first().map(|word| (*word).to_owned()));
                continue;
            };
            let value = self.scope.evaluate(expression);
            match *key {
                "binding" => qualifiers.binding = value,
                "location" => qualifiers.location = value,
                "local_size_x" => self.scope.local_size[0] = value,
                "local_size_y" => self.scope.local_size[1] = value,
                "local_size_z" => self.scope.local_size[2] = value,
                _ => {}
            }
            self.build.has_unknown_numbers |=
                value.is_none() && matches!(*key, "binding" | "location");
        }
    }

    /// Takes the qualifiers from the front of `rest`.
    fn qualifiers(&mut self, rest: &mut Tokens<'a>) -> Option<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        while let [word, after @ ..] = *rest {
            match *word {
                "layout" => {
                    let items;
                    (items, *rest) = bracketed(after)?;
                    self.layout(items, &mut qualifiers);
                    continue;
                }
                "buffer" => qualifiers.storage = Some(Storage::Buffer),
                "uniform" => qualifiers.storage = Some(Storage::Uniform),
                "const" => qualifiers.is_const = true,
                "shared" => qualifiers.is_shared = true,
                "readonly" => qualifiers.is_readonly = true,
                "writeonly" | "coherent" | "volatile" | "restrict" | "in" | "out" => {}
                "highp" | "mediump" | "lowp" | "precision" | "precise" | "invariant" => {}
                _ => break,
            }
            *rest = after;
        }
        Some(qualifiers)
    }

    /// Takes each `[length]` from the front of `rest`.
    fn lengths(&mut self, rest: &mut Tokens<'a>) -> Option<Vec<Length>> {
        let mut lengths = Vec::new();
        while rest.first() == Some(&"[") && lengths.len() < MAX_DIMENSIONS {
            let expression;
            (expression, *rest) = bracketed(rest)?;
            lengths.push(match expression {
                [] => Length::RunTime,
                _ => self.scope.evaluate(expression).map_or(Length::Unknown, Length::Fixed),
            });
        }
        Some(lengths)
    }

    /// Reads what follows a type's name, such as `[2] a, b[3] = c`.
    fn declarators(&mut self, ty: &str, mut rest: Tokens<'a>) -> Option<Vec<Declarator<'a>>> {
        let (ty, type_lengths) = (Arc::<str>::from(ty), self.lengths(&mut rest)?);
        let declarators = separated(rest, ",").filter(|tokens| !tokens.is_empty());
        let read = |mut rest: Tokens<'a>| {
            let name = *rest.split_off_first().filter(|name| is_word(name))?;
            let mut lengths = self.lengths(&mut rest)?;
            lengths.extend(&type_lengths);
            let initialiser = if rest.is_empty() { rest } else { rest.strip_prefix(&["="])? };
            let variable = Variable { name: name.to_owned(), ty: ty.clone(), lengths };
            Some(Declarator { name, variable, initialiser })
        };
        declarators.map(read).collect()
    }

    /// Reads the inside of a struct or a block, and tells whether every member is `readonly`.
    fn members(&mut self, tokens: Tokens<'a>) -> (Vec<Declarator<'a>>, bool) {
        let (mut members, mut are_readonly) = (Vec::new(), true);
        for statement in separated(tokens, ";").filter(|statement| !statement.is_empty()) {
            let mut rest = statement;
            let qualifiers = self.qualifiers(&mut rest);
            are_readonly &= qualifiers.is_some_and(|qualifiers| qualifiers.is_readonly);
            match rest.split_first().and_then(|(ty, rest)| self.declarators(ty, rest)) {
                Some(declared) if !declared.is_empty() => members.extend(declared),
                _ => {
                    let words = statement.iter().filter(|token| is_word(token));
                    self.build.possible_names.extend(words.map(|word| (*word).to_owned()));
                }
            }
        }
        (members, are_readonly)
    }

    /// Reads one global statement, or gives `None` if it is not GLSL.
    fn statement(&mut self, mut rest: Tokens<'a>) -> Option<()> {
        let qualifiers = self.qualifiers(&mut rest)?;
        match rest {
            [] => Some(()),
            ["struct", name, body @ ..] if *name != "{" => self.structure(name, body, qualifiers),
            // A struct with no name goes by a name that no other type can have.
            ["struct", body @ ..] => {
                let name = self.build.structs.len().to_string();
                let rest = self.fields(&name, body)?.1;
                self.variables(&name, rest, qualifiers)
            }
            [name, "{", ..] => self.block(name, &rest[1..], qualifiers),
            [ty, after @ ..] => {
                let is_function = qualifiers.storage.is_none()
                    && after.last() == Some(&")")
                    && after.first() != Some(&"(")
                    && !after.contains(&"=");
                if is_function { Some(()) } else { self.variables(ty, after, qualifiers) }
            }
        }
    }

    /// Records a struct's fields, and gives their names and what follows its closing brace.
    fn fields(&mut self, name: &str, body: Tokens<'a>) -> Option<(Vec<&'a str>, Tokens<'a>)> {
        let (inside, rest) = bracketed(body)?;
        let fields = self.members(inside).0.into_iter();
        let (names, fields): (_, Vec<_>) = fields.map(|field| (field.name, field.variable)).unzip();
        let add = |sum: u64, field| sum.checked_add(self.build.numbers_of(field)?);
        let numbers = fields.iter().try_fold(0, add);
        self.build.structs.insert(name.to_owned(), Struct { fields, numbers });
        Some((names, rest))
    }

    fn structure(&mut self, name: &'a str, body: Tokens<'a>, qualifiers: Qualifiers) -> Option<()> {
        let (fields, rest) = self.fields(name, body)?;
        self.scope.globals.insert(name, Global::Struct(fields));
        self.variables(name, rest, qualifiers)
    }

    /// Makes an array's length known to later constant expressions.
    fn note_length(&mut self, declared: &Declarator<'a>) {
        if let Some(Length::Fixed(len)) = declared.variable.lengths.first() {
            self.scope.globals.insert(declared.name, Global::Array(*len));
        }
    }

    fn variables(&mut self, ty: &str, rest: Tokens<'a>, qualifiers: Qualifiers) -> Option<()> {
        let layout: Arc<[String]> = qualifiers.layout.into();
        for declared in self.declarators(ty, rest)? {
            if qualifiers.is_const {
                self.scope.globals.insert(declared.name, Global::Constant(declared.initialiser));
            } else {
                self.note_length(&declared);
            }
            let Some(storage) = qualifiers.storage else {
                self.shared.extend(qualifiers.is_shared.then_some(declared.variable));
                continue;
            };
            let Variable { name, ty, lengths } = declared.variable;
            self.build.list.push(Declaration {
                storage,
                name,
                instance: None,
                ty: Some(ty),
                lengths,
                members: Vec::new(),
                qualifiers: layout.clone(),
                binding: qualifiers.binding,
                location: qualifiers.location,
                is_readonly: qualifiers.is_readonly,
            });
        }
        Some(())
    }

    fn block(&mut self, name: &str, body: Tokens<'a>, qualifiers: Qualifiers) -> Option<()> {
        let storage = qualifiers.storage.filter(|_| is_word(name))?;
        let (inside, rest) = bracketed(body)?;
        let instance = self.declarators(name, rest)?.pop();
        let (members, are_readonly) = self.members(inside);
        match &instance {
            Some(instance) => self.note_length(instance),
            None => members.iter().for_each(|member| self.note_length(member)),
        }
        let (instance, lengths) =
            instance.map(|one| (one.variable.name, one.variable.lengths)).unzip();
        self.build.list.push(Declaration {
            storage,
            name: name.to_owned(),
            instance,
            ty: None,
            lengths: lengths.unwrap_or_default(),
            members: members.into_iter().map(|member| member.variable).collect(),
            qualifiers: qualifiers.layout.into(),
            binding: qualifiers.binding,
            location: None,
            is_readonly: qualifiers.is_readonly || are_readonly,
        });
        Some(())
    }
}
