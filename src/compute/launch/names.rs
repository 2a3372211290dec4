//! Decides what to do with a key that matches nothing active.
//!
//! Drivers differ in what they optimise away, and one program often serves several `#if` variants
//! of a kernel. So a key is accepted, and has no effect, if any branch of the source declares it.
//! Any other key is a mistake.

use super::KeyRef;
use super::encode::count_numbers;
use crate::compute::kernel::Signature;
use crate::compute::reflect::{Block, BlockKind, Interface};
use crate::error::{Error, Result, ensure, error};
use crate::source::{Declaration, Length, Meaning, split_word};
use crate::types::parameter::Value;

/// How many of the kernel's names an error lists.
const MOST_NAMES: usize = 32;
/// How much of a name is compared in looking for the nearest.
const LONGEST_COMPARED: usize = 64;

/// How many letters must be added, removed or replaced to turn one name into the other.
fn edit_distance(one: &str, other: &str) -> usize {
    let letters =
        |name: &str| name.to_lowercase().chars().take(LONGEST_COMPARED).collect::<Vec<_>>();
    let other = letters(other);
    let mut row: Vec<usize> = (0..=other.len()).collect();
    for letter in letters(one) {
        let mut diagonal = row[0];
        row[0] += 1;
        for (at, other_letter) in other.iter().enumerate() {
            let replaced = diagonal + usize::from(letter != *other_letter);
            diagonal = row[at + 1];
            row[at + 1] = replaced.min(diagonal + 1).min(row[at] + 1);
        }
    }
    row[other.len()]
}

/// The end of an error's message: the right name that is nearest to `wrong`, if there is any.
fn suggestion<'a>(wrong: &str, right_names: impl Iterator<Item = &'a str>) -> String {
    let distance = |right: &&str| {
        // A member may be given by its bare name, so that counts as near too.
        let bare = right.rsplit('.').next().unwrap_or(right);
        edit_distance(wrong, right).min(edit_distance(wrong, bare))
    };
    let nearest = right_names.min_by_key(distance);
    nearest.map(|name| format!("; did you mean \"{name}\"?")).unwrap_or_default()
}

/// The error for a key that the kernel does not have. `number` says what an index stands for.
fn unknown<'a>(
    key: KeyRef<'_>,
    [kind, number]: [&str; 2],
    descriptions: &mut dyn Iterator<Item = String>,
    right_names: impl Iterator<Item = &'a str>,
) -> Error {
    let list = descriptions.take(MOST_NAMES).collect::<Vec<_>>().join(", ");
    let list = match descriptions.next() {
        Some(_) => list + ", ...",
        None if list.is_empty() => "none".to_owned(),
        None => list,
    };
    match key {
        KeyRef::Name(name) => {
            let suggestion = suggestion(name, right_names);
            error!(UnknownName, "it has no {kind} \"{name}\"; it has: {list}{suggestion}")
        }
        KeyRef::Index(at) => {
            error!(UnknownName, "it has no such {kind} at {number} {at}; it has: {list}")
        }
    }
}

/// What follows `whole` in `name`, if `name` is `whole` or one of its fields or elements.
pub(super) fn part_of<'a>(name: &'a str, whole: &str) -> Option<&'a str> {
    name.strip_prefix(whole).filter(|rest| matches!(rest.as_bytes(), [] | [b'.' | b'[', ..]))
}

impl Signature {
    /// The slot of the block or texture with this name.
    pub(super) fn slot_named(&self, name: &str) -> Option<usize> {
        let (blocks, textures) = (&self.interface.blocks, &self.interface.textures);
        let has_other_name = |block: &Block| match block.kind {
            BlockKind::AtomicCounters => block.members.iter().any(|counter| counter.name == name),
            _ => block.instance.as_deref() == Some(name),
        };
        (blocks.iter().position(|block| block.name == name))
            .or_else(|| Some(blocks.len() + textures.iter().position(|one| one.name == name)?))
            .or_else(|| blocks.iter().position(has_other_name))
    }

    /// Splits `block.member` into the block's slot and the member's path.
    pub(super) fn in_block<'a>(&self, name: &'a str) -> Option<(usize, &'a str)> {
        let (owner, path) = name.split_once('.')?;
        Some((self.slot_named(owner)?, path))
    }

    /// The active block that has a member of this name.
    fn block_with_member(&self, name: &str) -> Option<&Block> {
        let has = |block: &Block, path: &str| {
            block.members.iter().any(|one| split_word(&one.name).0 == split_word(path).0)
        };
        if let Some((slot, path)) = self.in_block(name) {
            return self.interface.blocks.get(slot).filter(|block| has(block, path));
        }
        // The name may also be a uniform or an instance, in this `#if` branch or another.
        let mut blocks = self.interface.blocks.iter();
        blocks.find(|block| has(block, name)).filter(|_| !self.source.has_global(name))
    }

    /// Whether some branch gives this binding or location to something that is not active.
    fn is_inactive_number(&self, index: i64, number: fn(&Declaration) -> Option<u32>) -> bool {
        let Ok(index) = u32::try_from(index) else { return false };
        let covers = |declared: &Declaration| {
            let offset = number(declared).and_then(|first| index.checked_sub(first));
            offset.is_some_and(|offset| declared.element_count().is_none_or(|count| offset < count))
                && self.slot_named(&declared.name).is_none()
        };
        self.source.builds().any(|build| build.has_unknown_numbers || build.list.iter().any(covers))
    }

    /// Whether some branch declares `name`, which is not active.
    fn is_inactive_name(&self, name: &str) -> Result<bool> {
        // An active parameter's element, or a whole array of active resources, was given wrongly.
        let is_active = self.parameters.list.iter().any(|one| part_of(name, &one.name).is_some())
            || self.slot_named(&format!("{name}[0]")).is_some();
        match self.source.meaning(name) {
            Some(Meaning::PastTheEnd { array, len }) => {
                Err(error!(OutOfRange, "{name}: {array} has {len} elements"))
            }
            _ if is_active => Ok(false),
            Some(Meaning::Declared { .. }) => Ok(true),
            None => Ok(self.source.builds().any(|build| build.might_declare(name))),
        }
    }

    fn is_inactive(
        &self,
        key: KeyRef<'_>,
        number: fn(&Declaration) -> Option<u32>,
    ) -> Result<bool> {
        match key {
            KeyRef::Name(name) => self.is_inactive_name(name),
            KeyRef::Index(index) => Ok(self.is_inactive_number(index, number)),
        }
    }

    /// The outcome of a `bind` whose key names no active resource.
    #[cold]
    pub(super) fn bind_to_nothing(&self, key: KeyRef<'_>) -> Result<()> {
        let Interface { blocks, textures, uniforms, .. } = &self.interface;
        if let KeyRef::Name(name) = key {
            let is_uniform = uniforms.iter().any(|one| part_of(&one.name, name).is_some());
            ensure!(!is_uniform, Mismatch, "{name} is a parameter; call set, not bind");
            if let Some(Block { name: block, .. }) = self.block_with_member(name) {
                return Err(error!(UnknownName, "{name} is a member of {block}; bind \"{block}\""));
            }
        }
        if self.is_inactive(key, |declared| declared.binding)? {
            return Ok(());
        }
        let block_names = blocks.iter().flat_map(|one| [Some(&*one.name), one.instance.as_deref()]);
        let names = block_names.flatten().chain(textures.iter().map(|one| &*one.name));
        let blocks =
            blocks.iter().map(|one| format!("{} ({} {})", one.name, one.kind, one.binding));
        let textures =
            textures.iter().map(|one| format!("{} ({} {})", one.name, one.kind, one.unit));
        Err(unknown(key, ["resource", "binding"], &mut blocks.chain(textures), names))
    }

    /// Refuses too long a value for an array that this driver has dropped, as other drivers would.
    pub(super) fn check_inactive_array(&self, name: &str, value: Value<'_>) -> Result<()> {
        let build = &self.source.compiled;
        if let Some(Meaning::Declared { lengths: [Length::Fixed(len)], ty }) = build.meaning(name)
            && let Some((numbers, in_each)) = count_numbers(value).zip(build.numbers_in(ty))
            && let Some(given) = (numbers as u64).checked_div(in_each)
        {
            ensure!(
                given <= u64::from(*len),
                OutOfRange,
                "parameter {name}: it has {len} elements, and the value needs {given}"
            );
        }
        Ok(())
    }

    /// The outcome of a `set` whose key names no active parameter.
    #[cold]
    pub(super) fn set_nothing(&self, key: KeyRef<'_>) -> Result<()> {
        if let KeyRef::Name(name) = key {
            let is_resource = self.slot_named(name).is_some();
            ensure!(
                !is_resource,
                Mismatch,
                "{name} takes a buffer or an image; call bind, not set"
            );
            if let Some(Block { name: block, kind: BlockKind::Storage, .. }) =
                self.block_with_member(name)
            {
                return Err(error!(
                    Mismatch,
                    "{name} is in storage block {block}; write it to the buffer"
                ));
            }
        }
        if self.is_inactive(key, |declared| declared.location)? {
            return Ok(());
        }
        let parameters = self.parameters.list.iter();
        let mut locations = self.interface.uniforms.iter().map(|uniform| uniform.location);
        let mut descriptions = parameters.clone().map(|one| match (key, locations.next()) {
            (KeyRef::Index(_), Some(location)) => format!("{} (location {location})", one.name),
            _ => one.name.clone(),
        });
        let plain_uniforms = self.source.compiled.list.iter().filter(|one| {
            one.ty.as_ref().is_some_and(|ty| self.source.compiled.numbers_in(ty).is_some())
        });
        let names = parameters.map(|one| &*one.name).chain(plain_uniforms.map(|one| &*one.name));
        Err(unknown(key, ["parameter", "location"], &mut descriptions, names))
    }
}
