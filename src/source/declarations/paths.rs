//! Follows a name such as `lights[2].colour` through a build's declarations.

use super::{Build, Length, Variable};
use crate::source::scan::split_word;
use crate::util::leading_number;

/// What a name stands for in one build.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning<'a> {
    /// A uniform, block, instance or member, or a part of one. A block's `ty` is empty.
    Declared { ty: &'a str, lengths: &'a [Length] },
    /// An element past the end of `array`.
    PastTheEnd { array: &'a str, len: u32 },
}

/// The part of a declaration that a name has led to so far.
#[derive(Clone, Copy)]
struct Place<'a> {
    ty: &'a str,
    lengths: &'a [Length],
    fields: &'a [Variable],
}

impl Build {
    pub(in crate::source) fn fields_of(&self, ty: &str) -> &[Variable] {
        self.structs.get(ty).map_or(&[], |found| &found.fields)
    }

    fn place_of<'a>(&'a self, variable: &'a Variable) -> Place<'a> {
        Place { ty: &variable.ty, lengths: &variable.lengths, fields: self.fields_of(&variable.ty) }
    }

    /// All that a name's first word may stand for. A member's bare name comes last.
    fn roots<'a>(&'a self, word: &'a str) -> impl Iterator<Item = Place<'a>> {
        let declared = self.list.iter().filter(move |one| one.is_named(word)).map(|one| Place {
            ty: one.ty.as_deref().unwrap_or_default(),
            lengths: &one.lengths,
            fields: one.ty.as_ref().map_or(&one.members, |ty| self.fields_of(ty)),
        });
        let members = self.list.iter().flat_map(|one| &one.members);
        declared.chain(members.filter(move |one| one.name == word).map(|one| self.place_of(one)))
    }

    fn follow<'a>(&'a self, mut place: Place<'a>, name: &'a str) -> Option<Meaning<'a>> {
        let mut rest = split_word(name).1;
        while !rest.is_empty() {
            if let Some(field) = rest.strip_prefix('.') {
                let word;
                (word, rest) = split_word(field);
                let field = place.fields.iter().find(|field| field.name == word);
                place = self.place_of(field.filter(|_| place.lengths.is_empty())?);
                continue;
            }
            let array = &name[..name.len() - rest.len()];
            let (index, after) = leading_number(rest.strip_prefix('[')?)?;
            rest = after.strip_prefix(']')?;
            if let Length::Fixed(len) = *place.lengths.split_off_first()?
                && index >= len
            {
                return Some(Meaning::PastTheEnd { array, len });
            }
        }
        Some(Meaning::Declared { ty: place.ty, lengths: place.lengths })
    }

    /// What `name` stands for, or `None` if this build does not declare it.
    pub(crate) fn meaning<'a>(&'a self, name: &'a str) -> Option<Meaning<'a>> {
        self.roots(split_word(name).0).find_map(|root| self.follow(root, name))
    }

    /// Whether a macro that this build lacks might declare `name`, or the last field in it.
    pub(crate) fn might_declare(&self, name: &str) -> bool {
        let last = name.rsplit('.').next().unwrap_or(name);
        [name, last].into_iter().any(|part| self.possible_names.contains(split_word(part).0))
    }
}
