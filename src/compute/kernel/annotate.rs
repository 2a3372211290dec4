//! Adds to a reflected interface what only the source shows, and settles each resource's binding.

use super::split_index;
use crate::compute::format::IMAGE_FORMATS;
use crate::compute::reflect::{BlockKind, Interface, Texture, TextureKind};
use crate::error::{Result, error};
use crate::source::{Declaration, Declarations, Storage};
use std::fmt::Display;

/// An active resource's claim on a binding of its kind.
struct Claim<'a> {
    name: &'a str,
    binding: &'a mut u32,
    /// The source says `layout(binding = N)` for it.
    is_explicit: bool,
}

/// Refuses two resources that are on one binding because the source left a binding out. Two that
/// both state it share it on purpose.
fn check_clashes(kind: &dyn Display, claims: &[Claim<'_>]) -> Result<()> {
    for (at, Claim { name, binding, is_explicit }) in claims.iter().enumerate() {
        let clashes =
            |other: &&Claim<'_>| other.binding == *binding && !(other.is_explicit && *is_explicit);
        if let Some(Claim { name: other, .. }) = claims[..at].iter().find(clashes) {
            return Err(error!(
                BindingClash,
                "{kind}s {other} and {name} are both at binding {binding}; give each its own \
                 layout(binding = N)"
            ));
        }
    }
    Ok(())
}

/// Gives a free binding to each resource that states none, which GL allows for uniform blocks and
/// samplers. `is_same_kind` picks the declarations that draw on the same bindings.
///
/// A binding is not free if the source gives it to a resource that is inactive, or that another
/// `#if` branch adds. A program that binds to that index would otherwise replace this resource.
fn assign_bindings(
    claims: &mut [Claim<'_>],
    source: &Declarations,
    is_same_kind: fn(&Declaration) -> bool,
) {
    let explicit = claims.iter().filter(|claim| claim.is_explicit);
    let mut taken: Vec<u32> = explicit.map(|claim| *claim.binding).collect();
    for claim in claims.iter_mut().filter(|claim| !claim.is_explicit) {
        let own_name = split_index(claim.name).0;
        let builds =
            source.builds().filter(|build| build.find(Storage::Uniform, own_name).is_some());
        let neighbours = builds.flat_map(|build| &build.list);
        let reserved: Vec<_> = neighbours
            .filter(|other| is_same_kind(other) && other.name != own_name)
            .filter_map(Declaration::bindings)
            .collect();
        let mut binding = 0;
        // Each step passes one claim or one reservation, so their number bounds the search.
        for _ in 0..taken.len() + reserved.len() {
            match reserved.iter().find(|range| range.contains(&binding)) {
                Some(range) => binding = range.end,
                None if taken.contains(&binding) => binding = binding.saturating_add(1),
                None => break,
            }
        }
        *claim.binding = binding;
        taken.push(binding);
    }
}

pub(super) fn annotate(interface: &mut Interface, source: &Declarations) -> Result<()> {
    // GL puts a resource with no binding at 0, so any other binding must have been stated.
    let is_explicit = |storage: Storage, name: &str, binding: u32| {
        binding != 0
            || source.find(storage, name).is_some_and(|declared| declared.binding.is_some())
    };
    for block in &mut interface.blocks {
        let Some(declared) = source.find(block.kind.storage(), &block.name) else { continue };
        let index = split_index(&block.name).1;
        block.instance = declared.instance.as_ref().map(|name| format!("{name}{index}"));
    }
    for kind in [BlockKind::Storage, BlockKind::Uniform] {
        let blocks = interface.blocks.iter_mut().filter(|block| block.kind == kind);
        let claims = blocks.map(|block| Claim {
            is_explicit: is_explicit(kind.storage(), &block.name, block.binding),
            name: &block.name,
            binding: &mut block.binding,
        });
        let mut claims: Vec<_> = claims.collect();
        match kind {
            BlockKind::Uniform => {
                assign_bindings(&mut claims, source, Declaration::is_uniform_block)
            }
            _ => check_clashes(&kind, &claims)?,
        }
    }
    interface.blocks.sort_by_key(|block| (block.kind as u8, block.binding));
    for texture in &mut interface.textures {
        texture
            .formats
            .extend(source.find(Storage::Uniform, &texture.name).and_then(Declaration::format));
    }
    for kind in [TextureKind::Image, TextureKind::Sampler] {
        let textures = interface.textures.iter_mut().filter(|texture| texture.kind == kind);
        let claims = textures.map(|texture| Claim {
            is_explicit: is_explicit(Storage::Uniform, &texture.name, texture.unit),
            name: &texture.name,
            binding: &mut texture.unit,
        });
        let mut claims: Vec<_> = claims.collect();
        match kind {
            TextureKind::Sampler => assign_bindings(&mut claims, source, Declaration::is_sampler),
            TextureKind::Image => check_clashes(&kind, &claims)?,
        }
    }
    check_sampler_types(&interface.textures)
}

/// GL lets samplers share a unit only if they have the same type.
fn check_sampler_types(textures: &[Texture]) -> Result<()> {
    let samplers = textures.iter().filter(|texture| texture.kind == TextureKind::Sampler);
    for sampler in samplers.clone() {
        let mut on_same_unit = samplers.clone().filter(|other| other.unit == sampler.unit);
        if let Some(other) = on_same_unit.find(|other| other.type_name() != sampler.type_name()) {
            let (name, other, unit) = (&sampler.name, &other.name, sampler.unit);
            return Err(error!(
                BindingClash,
                "samplers {name} and {other} have different types, and are both at binding {unit}; \
                 give each its own layout(binding = N)"
            ));
        }
    }
    Ok(())
}

impl BlockKind {
    /// The qualifier with which the source declares it.
    pub(super) fn storage(self) -> Storage {
        match self {
            Self::Storage => Storage::Buffer,
            Self::Uniform | Self::AtomicCounters => Storage::Uniform,
        }
    }
}

impl Declaration {
    /// The image format among its qualifiers, if it is one that GLSL ES has.
    pub(super) fn format(&self) -> Option<&'static str> {
        IMAGE_FORMATS.iter().copied().find(|name| self.qualifiers.iter().any(|word| word == name))
    }

    fn is_uniform_block(&self) -> bool {
        self.storage == Storage::Uniform && self.ty.is_none()
    }
}
