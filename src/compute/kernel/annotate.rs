//! Completes an interface from the source, and gives each resource a binding of its own.

use super::split_index;
use crate::compute::format::IMAGE_FORMATS;
use crate::compute::reflect::{BlockKind, Interface, TextureKind};
use crate::error::{Result, error};
use crate::source::{Declaration, Declarations};
use std::fmt::Display;

/// A resource's claim on a binding of its kind.
struct Claim<'a> {
    name: &'a str,
    binding: &'a mut u32,
    /// The source chose no binding, and GL lets the crate choose.
    can_move: bool,
}

fn settle(kind: &dyn Display, claims: &mut [Claim<'_>]) -> Result<()> {
    let mut taken: Vec<(u32, &str)> = Vec::new();
    for Claim { name, binding, .. } in claims.iter().filter(|claim| !claim.can_move) {
        if let Some((_, other)) = taken.iter().find(|(taken, _)| taken == *binding) {
            return Err(error!(
                BindingClash,
                "{kind}s {other} and {name} are both at binding {binding}; give each its own \
                 layout(binding = N)"
            ));
        }
        taken.push((**binding, name));
    }
    let mut free = (0..).filter(|binding| taken.iter().all(|(taken, _)| taken != binding));
    for claim in claims.iter_mut().filter(|claim| claim.can_move) {
        *claim.binding = free.next().unwrap_or_default();
    }
    Ok(())
}

pub(super) fn annotate(interface: &mut Interface, source: &Declarations) -> Result<()> {
    // A resource with no binding in the source starts at 0.
    let chose_none = |name: &str, binding: u32| {
        binding == 0 && source.of(name).all(|declared| declared.binding != Some(0))
    };
    for block in &mut interface.blocks {
        let instance = source.of(&block.name).find_map(|declared| declared.instance.as_ref());
        block.instance = instance.map(|name| format!("{name}{}", split_index(&block.name).1));
    }
    for kind in [BlockKind::Storage, BlockKind::Uniform] {
        let blocks = interface.blocks.iter_mut().filter(|block| block.kind == kind);
        let claims = blocks.map(|block| Claim {
            can_move: kind == BlockKind::Uniform && chose_none(&block.name, block.binding),
            name: &block.name,
            binding: &mut block.binding,
        });
        settle(&kind, &mut claims.collect::<Vec<_>>())?;
    }
    interface.blocks.sort_unstable_by_key(|block| (block.kind as u8, block.binding));
    for texture in &mut interface.textures {
        let formats = source.of(&texture.name).map(Declaration::format);
        // One branch whose format cannot be read leaves the format unknown.
        texture.formats = formats.collect::<Option<_>>().unwrap_or_default();
        texture.formats.dedup();
    }
    for kind in [TextureKind::Image, TextureKind::Sampler] {
        let textures = interface.textures.iter_mut().filter(|texture| texture.kind == kind);
        let claims = textures.map(|texture| Claim {
            can_move: kind == TextureKind::Sampler && chose_none(&texture.name, texture.unit),
            name: &texture.name,
            binding: &mut texture.unit,
        });
        settle(&kind, &mut claims.collect::<Vec<_>>())?;
    }
    Ok(())
}

impl Declaration {
    /// The image format among its qualifiers. Every image has one, unless a macro hides it.
    fn format(&self) -> Option<&'static str> {
        IMAGE_FORMATS.iter().copied().find(|name| self.qualifiers.iter().any(|word| word == name))
    }

    pub(crate) fn is_image(&self) -> bool {
        self.format().is_some()
    }
}
