//! Finds the parameters that a key names, and the part of a value that each takes.

use super::KeyRef;
use super::names::part_of;
use crate::compute::kernel::{Parameter, Signature};
use crate::error::{Result, ensure};
use crate::source::{Length, Meaning, Storage};
use crate::types::Whole;
use crate::types::layout::Layout;
use crate::types::parameter::Value;
use crate::util::leading_number;

/// Which part of a parameter a key stands for, and which part of the value goes there.
#[derive(Clone, Copy)]
pub(super) enum Pick<'a> {
    /// The whole value goes to the parameter's elements from this one on.
    From(usize),
    /// The value's field at this path goes to the whole parameter.
    Field(&'a str),
}

pub(super) type Picks<'a> = Vec<(&'a Parameter, Pick<'a>)>;

/// Splits `[3].colour` after its index.
pub(super) fn leading_index(path: &str) -> Option<(usize, &str)> {
    let (index, rest) = leading_number(path.strip_prefix('[')?)?;
    Some((index as usize, rest.strip_prefix(']')?))
}

/// The part of a struct, or of a slice of structs or arrays, that `path` leads to.
pub(super) fn field<'a>(value: Value<'a>, path: &str) -> Option<Value<'a>> {
    let Value::Data(layout, bytes) = value else { return None };
    let whole = (bytes.len() == layout.size()).then_some((0, path));
    let (item, path) = leading_index(path).or(whole)?;
    let (offset, field) = layout.find(path)?;
    let start = item.checked_mul(layout.size())?.checked_add(offset)?;
    let bytes = bytes.get(start..)?.get(..field.size())?;
    // An array field is a slice of its elements, as any other array value is.
    Some(Value::Data(
        if let Layout::Array { element, .. } = field { element } else { field },
        bytes,
    ))
}

fn pick<'a>(parameter: &Parameter, known_as: &'a str, name: &str) -> Option<Pick<'a>> {
    match part_of(name, known_as) {
        Some("") => Some(Pick::From(0)),
        Some(rest) => match leading_index(rest)? {
            (index, "") if parameter.is_array => Some(Pick::From(index)),
            _ => None,
        },
        None => part_of(known_as, name).map(Pick::Field),
    }
}

impl Signature {
    /// The one parameter that has this very name or location.
    pub(super) fn exactly(&self, key: KeyRef<'_>) -> Option<(&Parameter, Pick<'_>)> {
        match key {
            KeyRef::Name(name) => {
                Some((self.parameters.list.iter().find(|one| one.name == name)?, Pick::From(0)))
            }
            KeyRef::Index(location) => self.at_location(location),
        }
    }

    fn at_location(&self, location: Whole) -> Option<(&Parameter, Pick<'_>)> {
        self.parameters.list.iter().zip(&self.interface.uniforms).find_map(
            |(parameter, uniform)| {
                let index = usize::try_from(location.checked_sub(uniform.location.into())?).ok()?;
                // GL promises consecutive locations only to an array whose location is stated.
                let is_consecutive = || {
                    self.source
                        .find(Storage::Uniform, &uniform.name)
                        .is_some_and(|one| one.location.is_some())
                };
                (index == 0 || index < parameter.len && is_consecutive())
                    .then_some((parameter, Pick::From(index)))
            },
        )
    }

    /// The parameters that `name` stands for when it is not exactly one's name. It may be an
    /// element of an array, a struct with several fields, or a block's member by a shorter name.
    pub(super) fn picks<'a>(&'a self, name: &str) -> Result<Picks<'a>> {
        let search = |name: &str, known_as: &dyn Fn(&'a Parameter) -> Option<&'a str>| {
            let list = self.parameters.list.iter();
            list.filter_map(|one| Some((one, pick(one, known_as(one)?, name)?))).collect::<Vec<_>>()
        };
        // An array of blocks goes by the block's name as well as by the instance's.
        let instance = self
            .source
            .compiled
            .find(Storage::Uniform, name)
            .and_then(|one| one.instance.as_deref());
        let is_array = self.slot_named(&format!("{name}[0]")).is_some();
        let found = search(instance.filter(|_| is_array).unwrap_or(name), &|one| Some(&one.name));
        if !found.is_empty() {
            return Ok(found);
        }
        if let Some((block, path)) = self.in_block(name) {
            return Ok(search(path, &|one| (one.block == Some(block)).then(|| one.path())));
        }
        // A member's bare name will do, unless the source gives that name to something else.
        let found = search(name, &|one| Some(one.path()));
        if found.is_empty() || self.source.has_global(name) {
            return Ok(Vec::new());
        }
        if let [(first, _), .., (last, _)] = found[..] {
            let (one, other) = (&first.name, &last.name);
            ensure!(first.block == last.block, UnknownName, "\"{name}\" could be {one} or {other}");
        }
        Ok(found)
    }

    /// The length that the compiled source gives an array, if the crate can work it out.
    fn len_in_source(&self, name: &str) -> Option<usize> {
        match self.source.compiled.meaning(name)? {
            Meaning::Declared { lengths: [Length::Fixed(len), ..], .. } => Some(*len as usize),
            _ => None,
        }
    }

    /// The most elements that a value for `parameter` may have.
    ///
    /// A driver may drop the unused end of an array that is not in a block, so there only the
    /// source has the true length. Without that, any length is accepted.
    pub(super) fn declared_len(&self, parameter: &Parameter) -> usize {
        if !parameter.is_array || parameter.block.is_some() {
            return parameter.len;
        }
        self.len_in_source(&parameter.name).unwrap_or(usize::MAX).max(parameter.len)
    }

    /// The same for an array of structs, arrays or blocks, whose elements are separate parameters.
    pub(super) fn listed_len(&self, name: &str) -> usize {
        let (block, path) = self.in_block(name).unzip();
        let members = self.parameters.list.iter().filter(|one| one.block.is_some());
        let rests = members.filter_map(|one| match path {
            Some(path) => one.path().strip_prefix(path).filter(|_| one.block == block),
            None => one.name.strip_prefix(name).or(one.path().strip_prefix(name)),
        });
        let in_blocks = rests.filter_map(leading_index).map(|(index, _)| index + 1).max();
        self.len_in_source(name).or(in_blocks).unwrap_or(usize::MAX)
    }
}
