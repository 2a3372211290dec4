//! Decides what a key that matches nothing active means: something optimised away, or a mistake.

use super::KeyRef;
use super::select::leading_index;
use crate::compute::kernel::{Parameter, Signature};
use crate::compute::reflect::{Block, BlockKind, Interface};
use crate::error::{Error, Result, ensure, error};
use crate::source::{Declaration, split_word};

const MOST_NAMES: usize = 32;

fn unknown(
    key: KeyRef<'_>,
    [kind, number]: [&str; 2],
    names: &mut dyn Iterator<Item = String>,
) -> Error {
    let list = names.take(MOST_NAMES).collect::<Vec<_>>().join(", ");
    let list = match names.next() {
        Some(_) => list + ", ...",
        None if list.is_empty() => "none".to_owned(),
        None => list,
    };
    match key {
        KeyRef::Name(name) => error!(UnknownName, "it has no {kind} \"{name}\"; it has: {list}"),
        KeyRef::Index(at) => {
            error!(UnknownName, "it has no such {kind} at {number} {at}; it has: {list}")
        }
    }
}

/// What follows `whole` in `name`, if `name` is that or a part of it.
pub(super) fn part_of<'a>(name: &'a str, whole: &str) -> Option<&'a str> {
    name.strip_prefix(whole).filter(|rest| matches!(rest.as_bytes(), [] | [b'.' | b'[', ..]))
}

impl Signature {
    /// Whether the source has, or may have, this binding or location on something inactive.
    fn declares(&self, index: i64, number: fn(&Declaration) -> Option<u32>) -> bool {
        index >= 0 && self.source.has_hidden_numbers
            || self.source.list.iter().any(|declared| {
                let is_active = self.interface.blocks.iter().any(|one| one.name == declared.name)
                    || self.interface.textures.iter().any(|one| one.name == declared.name);
                let span = |first: u32| {
                    i64::from(first)..i64::from(first) + i64::from(declared.array_len.unwrap_or(1))
                };
                !is_active && number(declared).is_some_and(|first| span(first).contains(&index))
            })
    }

    /// Splits `block.member` into the block's slot and the member's path.
    pub(super) fn in_block<'a>(&self, name: &'a str) -> Option<(usize, &'a str)> {
        let (owner, path) = name.split_once('.')?;
        Some((self.slot_named(owner)?, path))
    }

    /// The active block in which the kernel reaches something by this name.
    fn block_with_member(&self, name: &str) -> Option<&Block> {
        let has = |block: &Block, path: &str| {
            block.members.iter().any(|one| split_word(&one.name).0 == split_word(path).0)
        };
        if let Some((slot, path)) = self.in_block(name) {
            return self.interface.blocks.get(slot).filter(|block| has(block, path));
        }
        // An instance leaves its members' bare names free, and another `#if` branch may use them.
        let mut blocks = self.interface.blocks.iter().filter(|block| block.instance.is_none());
        blocks.find(|block| has(block, name) && self.source.of(name).next().is_none())
    }

    /// Whether a key that matches nothing active may stand for something optimised away.
    fn is_inactive(
        &self,
        key: KeyRef<'_>,
        number: fn(&Declaration) -> Option<u32>,
    ) -> Result<bool> {
        let name = match key {
            KeyRef::Name(name) => name,
            KeyRef::Index(index) => return Ok(self.declares(index, number)),
        };
        for (array, rest) in name.match_indices('[').map(|(at, _)| name.split_at(at)) {
            let len = self.listed_len(array);
            let is_within = leading_index(rest).is_none_or(|(index, _)| index < len);
            ensure!(is_within, OutOfRange, "{name}: {array} has {len} elements");
        }
        // A component such as `size.x`, or a whole array of resources, is in the source too.
        let is_free = self.len_in_source(name).is_none();
        let is_component = |one: &Parameter| {
            part_of(name, &one.name).is_some() || is_free && part_of(name, one.path()).is_some()
        };
        let is_active = self.parameters.list.iter().any(is_component)
            || self.slot_named(&format!("{name}[0]")).is_some();
        // An active block has all its members, unless it is packed.
        let is_in_block = self.in_block(name).is_some() && !self.source.mentions("packed");
        Ok(!is_active && !is_in_block && self.source.mentions(name))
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
        let blocks =
            blocks.iter().map(|one| format!("{} ({} {})", one.name, one.kind, one.binding));
        let textures =
            textures.iter().map(|one| format!("{} ({} {})", one.name, one.kind, one.unit));
        Err(unknown(key, ["resource", "binding"], &mut blocks.chain(textures)))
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
        let mut locations = self.interface.uniforms.iter().map(|uniform| uniform.location);
        let mut names = self.parameters.list.iter().map(|one| match (key, locations.next()) {
            (KeyRef::Index(_), Some(location)) => format!("{} (location {location})", one.name),
            _ => one.name.clone(),
        });
        Err(unknown(key, ["parameter", "location"], &mut names))
    }

    /// The slot of the block or texture with this name.
    pub(super) fn slot_named(&self, name: &str) -> Option<usize> {
        let (blocks, textures) = (&self.interface.blocks, &self.interface.textures);
        (blocks.iter().position(|block| block.name == name))
            .or_else(|| Some(blocks.len() + textures.iter().position(|one| one.name == name)?))
            .or_else(|| self.slot_also_named(name))
    }

    fn slot_also_named(&self, name: &str) -> Option<usize> {
        self.interface.blocks.iter().position(|block| match block.kind {
            BlockKind::AtomicCounters => block.members.iter().any(|counter| counter.name == name),
            // Each `#if` branch may give the block another instance name.
            _ => {
                block.instance.as_deref() == Some(name)
                    || !block.name.ends_with(']')
                        && self
                            .source
                            .of(&block.name)
                            .any(|one| one.instance.as_deref() == Some(name))
            }
        })
    }
}
