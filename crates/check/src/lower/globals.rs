//! Finds a place for each variable outside the functions, and lists the kernel's resources.

use super::pointers::{Pointer, Storage};
use super::{Item, Lowerer, Result, push};
use crate::code::{BuiltIns, MAX_GROUP, Variable};
use crate::resource::{Resource, ResourceKind};
use crate::types::{Class, Member, Shape, Type};
use spirv::{BuiltIn, Decoration, StorageClass};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most shared memory that is run, which is 1 MiB. Phones have 16 or 32 KiB.
const MAX_SHARED_WORDS: u32 = 1 << 18;
const MAX_RESOURCES: usize = 4096;

impl Lowerer<'_> {
    pub(super) fn declare_globals(&mut self) -> Result<()> {
        let first = self.registers(13)?.start;
        self.code.built_ins = BuiltIns {
            group_count: first,
            group: first + 3,
            global: first + 6,
            local: first + 9,
            local_index: first + 12,
        };
        let module = self.module;
        let mut counters = BTreeMap::<u32, Vec<(u32, Member)>>::new();
        for global in &module.globals {
            let (id, ty) = (global.id, module.ty(global.type_id)?);
            let name = module.name(id);
            let (storage, offset) = match global.class {
                Some(StorageClass::Input) => (self.built_in(id, &ty)?, 0),
                Some(StorageClass::Private) => {
                    let registers = self.local_variable(name, &ty)?;
                    self.unset(registers.clone());
                    (Storage::Local(registers), 0)
                }
                Some(StorageClass::Workgroup) => {
                    let start = self.code.shared_words;
                    self.code.shared_words = start.saturating_add(ty.words);
                    self.code.shared.push(Variable { name: name.into(), start, ty: ty.clone() });
                    (Storage::Shared, start)
                }
                Some(StorageClass::UniformConstant) => (self.uniform(id, &ty)?, 0),
                Some(StorageClass::Uniform) => (self.blocks(id, global.type_id, &ty)?, 0),
                Some(StorageClass::AtomicCounter) => {
                    let binding = module.decoration(id, Decoration::Binding).unwrap_or(0);
                    let offset = module.decoration(id, Decoration::Offset).unwrap_or(0) / 4;
                    let member = Member { name: name.into(), offset, ty, mediump: false };
                    counters.entry(binding).or_default().push((id, member));
                    continue;
                }
                _ => {
                    return Err(
                        format!("`{name}` is in a storage that GLSL ES does not have").into()
                    );
                }
            };
            let pointer = Pointer::new(storage, offset, ty, name, module.is_mediump(id));
            if let Some(initializer) = global.initializer {
                let value = self.value(initializer)?;
                self.store(&pointer, &value.registers)?;
            }
            self.items.insert(id, Item::Pointer(pointer));
        }
        for (binding, members) in counters {
            self.counters(binding, members)?;
        }
        if self.code.shared_words > MAX_SHARED_WORDS {
            return Err("it has more than 1 MiB of shared memory".into());
        }
        match self.code.group_size() {
            1..=MAX_GROUP => Ok(()),
            _ => Err(format!("its groups have more than {MAX_GROUP} invocations").into()),
        }
    }

    fn built_in(&self, id: u32, ty: &Type) -> Result<Storage> {
        let built_ins = &self.code.built_ins;
        let which = self.module.decoration(id, Decoration::BuiltIn).and_then(BuiltIn::from_u32);
        let first = match which {
            Some(BuiltIn::NumWorkgroups) => built_ins.group_count,
            Some(BuiltIn::WorkgroupId) => built_ins.group,
            Some(BuiltIn::GlobalInvocationId) => built_ins.global,
            Some(BuiltIn::LocalInvocationId) => built_ins.local,
            Some(BuiltIn::LocalInvocationIndex) => built_ins.local_index,
            _ => return Err(format!("it uses `{}`", self.module.name(id)).into()),
        };
        Ok(Storage::Fixed { registers: first..first + ty.words, uniform: None })
    }

    fn add_resource(&mut self, resource: Resource) -> Result<u32> {
        if self.code.resources.len() == MAX_RESOURCES {
            return Err(format!("it has more than {MAX_RESOURCES} resources").into());
        }
        Ok(push(&mut self.code.resources, resource))
    }

    /// A uniform's numbers live in registers, and each texture in it is a resource of its own.
    fn uniform(&mut self, id: u32, ty: &Arc<Type>) -> Result<Storage> {
        let name = self.module.name(id);
        let registers = self.registers(ty.words)?;
        let leaves = ty.leaves(false);
        let mut binding = self.module.decoration(id, Decoration::Binding);
        for leaf in &leaves {
            let Some(texture) = leaf.texture else { continue };
            let kind = if texture.is_sampler { ResourceKind::Sampler } else { ResourceKind::Image };
            let name = ty.element_at(name, leaf.offset);
            let resource = Resource::new(name, kind, Type::new(Shape::Texture(texture)));
            let index = self.add_resource(Resource { binding, ..resource })?;
            self.textures.insert(registers.start + leaf.offset, index);
            binding = binding.map(|binding| binding.saturating_add(1));
        }
        let mut uniform = None;
        if leaves.iter().any(|leaf| leaf.texture.is_none()) {
            let resource = Resource::new(name.into(), ResourceKind::Uniform, ty.clone());
            uniform = Some(self.add_resource(Resource { register: registers.start, ..resource })?);
        }
        Ok(Storage::Fixed { registers, uniform })
    }

    /// Declares a block, or each block of an array.
    fn blocks(&mut self, id: u32, type_id: u32, ty: &Arc<Type>) -> Result<Storage> {
        let module = self.module;
        let first = self.code.resources.len() as u32;
        let (block_id, count) = match ty.shape {
            Shape::Sequence { class: Class::Array, length, .. } => {
                (module.inner_types.get(&type_id).copied().unwrap_or(0), length)
            }
            _ => (type_id, None),
        };
        let kind = match module.decoration(block_id, Decoration::BufferBlock) {
            Some(_) => ResourceKind::StorageBlock,
            None => ResourceKind::UniformBlock,
        };
        let binding = module.decoration(id, Decoration::Binding);
        for index in 0..count.unwrap_or(1) {
            let subscript = count.map(|_| format!("[{index}]")).unwrap_or_default();
            let name = format!("{}{subscript}", module.name(block_id));
            let resource = Resource {
                variable: format!("{}{subscript}", module.name(id)),
                binding: binding.map(|binding| binding.saturating_add(index)),
                register: self.register(),
                ..Resource::new(name, kind, module.ty(block_id)?)
            };
            self.add_resource(resource)?;
        }
        Ok(if count.is_some() { Storage::Blocks(first) } else { Storage::Global(first) })
    }

    /// The counters of one binding share a buffer, so they are treated as the members of a block.
    fn counters(&mut self, binding: u32, mut members: Vec<(u32, Member)>) -> Result<()> {
        members.sort_by_key(|(_, member)| member.offset);
        let storage = Storage::Global(self.code.resources.len() as u32);
        for (id, Member { name, offset, ty, .. }) in &members {
            let pointer = Pointer::new(storage.clone(), *offset, ty.clone(), name, false);
            self.items.insert(*id, Item::Pointer(pointer));
        }
        let name = members[0].1.name.clone();
        let members = members.into_iter().map(|(_, member)| member).collect();
        let ty = Type::new(Shape::Struct { name: "atomic_uint".into(), members });
        let resource = Resource::new(name, ResourceKind::AtomicCounters, ty);
        self.add_resource(Resource {
            variable: String::new(),
            binding: Some(binding),
            ..resource
        })?;
        Ok(())
    }
}
