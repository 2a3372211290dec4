//! Turns `.length()` of a run-time-sized array into a uniform, for drivers that get it wrong.

use super::Edits;
use crate::source::MAX_BYTES;
use crate::source::declarations::{Build, Declaration, Length, Storage, Variable};
use crate::source::lex::{bracketed, is_word};
use std::collections::HashMap;

/// The hidden `int` array that holds the lengths.
pub(crate) const LENGTHS_UNIFORM: &str = "glc_lengths";

/// More blocks than any driver allows a kernel.
const MAX_BLOCKS: usize = 1024;
/// The longest name that GLSL ES allows.
const MAX_NAME_LEN: usize = 1024;

/// A storage block that ends in a run-time-sized array.
struct Measurable<'a> {
    block: &'a Declaration,
    array: &'a Variable,
    /// Its first element in the uniform, once the kernel has asked for its length.
    slot: Option<usize>,
    /// How many local variables now hide the name by which the kernel reaches the array.
    hidden_by: usize,
}

/// An open bracket, or the statement after a function's parameters or a loop's header.
#[derive(Default)]
struct Scope<'a> {
    hides: Vec<&'a str>,
    /// It has no closing bracket, and ends with the next statement.
    ends_with_statement: bool,
    /// Its current statement is a declaration, so a name after a comma is declared too.
    is_declaring: bool,
}

/// One use of `.length()`.
struct Call<'t> {
    /// The indices of its tokens.
    span: std::ops::Range<usize>,
    /// The index into an array of blocks.
    index: Option<&'t [&'t str]>,
}

/// Reads `x.length()`, `block.x.length()` or `blocks[1].x.length()`, with any extra brackets, from
/// its first name at `at`.
fn read_call<'t>(tokens: &'t [&'t str], at: usize, found: &Measurable<'t>) -> Option<Call<'t>> {
    let (mut start, mut rest) = (at, &tokens[at + 1..]);
    let mut close_brackets = |rest: &mut &[&str]| {
        while rest.first() == Some(&")") && tokens[..start].ends_with(&["("]) {
            (start, *rest) = (start - 1, &rest[1..]);
        }
    };
    let mut index = None;
    close_brackets(&mut rest);
    if !found.block.lengths.is_empty() {
        // An index is a short constant. The bound keeps text with endless brackets linear.
        let inside = bracketed(&rest[..rest.len().min(256)])?.0;
        (index, rest) = (Some(inside), &rest[inside.len() + 2..]);
        close_brackets(&mut rest);
    }
    if found.block.instance.is_some() {
        rest = rest.strip_prefix(&[".", &found.array.name])?;
        close_brackets(&mut rest);
    }
    rest = rest.strip_prefix(&[".", "length", "(", ")"])?;
    Some(Call { span: start..tokens.len() - rest.len(), index })
}

/// The path from an element of `array` to its first number, vector or matrix, such as `[0].mass`.
fn first_leaf(build: &Build, array: &Variable) -> String {
    let mut path = "[0]".repeat(array.lengths.len() - 1);
    let first_field = |of: &&Variable| build.fields_of(&of.ty).first();
    for field in std::iter::successors(first_field(&array), first_field).take(16) {
        path += &format!(".{}{}", field.name, "[0]".repeat(field.lengths.len()));
    }
    path
}

/// The expression that replaces a call.
///
/// A kernel may use a block for nothing but its length. The driver would then drop the block, and
/// the crate would not learn its layout. So the expression reads the block in a case that never
/// arises, a negative length, which the compiler cannot rule out.
fn replacement(
    build: &Build,
    found: &Measurable<'_>,
    slot: usize,
    index: Option<&[&str]>,
) -> String {
    let index = index.map(|tokens| tokens.join(" "));
    let offset = index.as_ref().map(|index| format!(" + int({index})")).unwrap_or_default();
    let length = format!("{LENGTHS_UNIFORM}[{slot}{offset}]");
    let array = match (&found.block.instance, index) {
        (Some(instance), Some(index)) => format!("{instance}[{index}].{}", found.array.name),
        (Some(instance), None) => format!("{instance}.{}", found.array.name),
        (None, _) => found.array.name.clone(),
    };
    let leaf = first_leaf(build, found.array);
    format!("({length} < 0 && {array}[0]{leaf} == {array}[1]{leaf} ? 0 : {length})")
}

/// Removes `writeonly` from the blocks that [`replacement`] reads.
fn allow_reads(tokens: &[&str], is_measured: &dyn Fn(&str) -> bool, edits: &mut Edits) {
    let (mut start, mut is_inside) = (0, false);
    for statement in tokens.split_inclusive(|token| matches!(*token, ";" | "{" | "}")) {
        if let [qualifiers @ .., name, "{"] = statement {
            is_inside = qualifiers.contains(&"buffer") && is_measured(name);
        }
        let qualifiers = (start..).zip(statement).filter(|(_, token)| **token == "writeonly");
        edits.extend(qualifiers.filter(|_| is_inside).map(|(at, _)| (at, String::new())));
        is_inside &= statement.last() != Some(&"}");
        start += statement.len();
    }
}

/// Follows which local variables hide the blocks' names, as the code is read token by token.
struct Walk<'a> {
    /// By the name that the kernel starts from: the instance's, or else the array's.
    blocks: HashMap<&'a str, Measurable<'a>>,
    scopes: Vec<Scope<'a>>,
}

impl<'a> Walk<'a> {
    fn close_scope(&mut self) {
        for name in self.scopes.pop().unwrap_or_default().hides {
            self.blocks.entry(name).and_modify(|found| found.hidden_by -= 1);
        }
    }

    fn step(&mut self, before: &str, token: &'a str, after: &str) {
        match (token, self.scopes.last_mut()) {
            ("(" | "[" | "{", _) => self.scopes.push(Scope::default()),
            // Parameters and loop variables last through the body.
            (")", Some(scope)) if !scope.hides.is_empty() => scope.ends_with_statement = true,
            (")" | "]", _) => self.close_scope(),
            (";" | "}", _) => {
                if token == "}" {
                    self.close_scope();
                }
                while after != "else" && self.scopes.last().is_some_and(|it| it.ends_with_statement)
                {
                    self.close_scope();
                }
                self.scopes.last_mut().into_iter().for_each(|scope| scope.is_declaring = false);
            }
            (name, Some(scope)) if is_word(name) => {
                let follows_type = before == "]"
                    || is_word(before) && !matches!(before, "return" | "else" | "do" | "case");
                scope.is_declaring |= follows_type;
                if (follows_type || before == "," && scope.is_declaring)
                    && let Some(found) = self.blocks.get_mut(name)
                {
                    found.hidden_by += 1;
                    scope.hides.push(name);
                }
            }
            _ => {}
        }
    }
}

/// Replaces each `.length()` of a run-time-sized array, and gives the name of the block that each
/// element of [`LENGTHS_UNIFORM`] stands for. It gives `None` if the new text would pass `MAX_BYTES`.
pub(in crate::source) fn lengths_as_uniforms(
    tokens: &[&str],
    build: &Build,
    edits: &mut Edits,
) -> Option<Vec<String>> {
    let is_legal = |block: &&Declaration| block.name.len() <= MAX_NAME_LEN;
    let storage_blocks =
        build.list.iter().filter(|block| block.storage == Storage::Buffer).filter(is_legal);
    let blocks = storage_blocks.filter_map(|block| {
        let array =
            block.members.last().filter(|last| last.lengths.first() == Some(&Length::RunTime))?;
        let root = block.instance.as_deref().unwrap_or(&array.name);
        Some((root, Measurable { block, array, slot: None, hidden_by: 0 }))
    });
    let mut walk = Walk { blocks: blocks.collect(), scopes: Vec::new() };
    let (mut names, mut measured, mut bytes_left) = (Vec::new(), Vec::new(), MAX_BYTES);
    for (at, token) in tokens.iter().enumerate() {
        let before = tokens[..at].last().copied().unwrap_or_default();
        walk.step(before, token, tokens.get(at + 1).copied().unwrap_or_default());
        let found =
            walk.blocks.get_mut(token).filter(|found| found.hidden_by == 0 && before != ".");
        let Some(found) = found else { continue };
        let Some(call) = read_call(tokens, at, found) else { continue };
        let block = found.block;
        if found.slot.is_none() {
            let count = block.element_count().map(|count| count as usize);
            let Some(count) = count.filter(|count| *count <= MAX_BLOCKS - names.len()) else {
                continue;
            };
            found.slot = Some(names.len());
            measured.push(&*block.name);
            names.extend((0..count).map(|index| match call.index {
                Some(_) => format!("{}[{index}]", block.name),
                None => block.name.clone(),
            }));
        }
        let text = replacement(build, found, found.slot.unwrap_or_default(), call.index);
        bytes_left = bytes_left.checked_sub(text.len())?;
        edits.extend(call.span.map(|index| (index, String::new())));
        edits.insert(at, text);
    }
    allow_reads(tokens, &|name| measured.contains(&name), edits);
    Some(names)
}
