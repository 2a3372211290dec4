//! Lowers the functions of samplers and images.

use super::pointers::{Pointer, Storage};
use super::{Item, Lowerer, MALFORMED, Result, push};
use crate::code::{Action, Register, TextureAction, TextureCall, ZERO};
use crate::front::Instruction;
use crate::machine::math::Function;
use crate::types::{Geometry, Type};
use spirv::{ImageOperands, Op};

fn padded<const N: usize>(registers: &[Register]) -> [Register; N] {
    std::array::from_fn(|index| registers.get(index).copied().unwrap_or(ZERO))
}

impl Lowerer<'_> {
    /// Starts a call on the texture that the register `handle` stands for.
    fn texture_call(&mut self, handle: Register, action: TextureAction) -> Result<TextureCall> {
        let index = *self.textures.get(&handle).ok_or("it picks a texture by a variable")?;
        let resource = &mut self.code.resources[index as usize];
        resource.is_used = true;
        resource.is_written |= matches!(action, TextureAction::Write(_));
        Ok(TextureCall {
            resource: index,
            action,
            coordinate: [ZERO; 4],
            offset: [ZERO; 3],
            level: ZERO,
            reference: ZERO,
            out: self.registers(4)?.start,
        })
    }

    fn emit_texture_call(&mut self, call: TextureCall) {
        self.pin(
            call.coordinate.into_iter().chain(call.offset).chain([call.level, call.reference]),
        );
        self.pin(call.out..call.out + 4);
        match call.action {
            TextureAction::Write(values) => self.pin(values),
            TextureAction::SampleByGradients(gradients) => self.pin(gradients.concat()),
            TextureAction::Gather { component } => self.pin([component]),
            _ => {}
        }
        let index = push(&mut self.code.texture_calls, call);
        self.effect(Action::Texture, &[], index);
    }

    /// Lowers the instruction if it reads a texture or its size.
    pub(super) fn texture_function(
        &mut self,
        it: Instruction,
        ty: &Type,
    ) -> Result<Option<Vec<Register>>> {
        let (action, options) = match it.op {
            Op::ImageQuerySize | Op::ImageQuerySizeLod => (TextureAction::Size, &[][..]),
            Op::ImageFetch | Op::ImageRead => (TextureAction::Fetch, it.from(4)),
            Op::ImageSampleExplicitLod | Op::ImageSampleProjExplicitLod => {
                (TextureAction::Sample, it.from(4))
            }
            Op::ImageGather => {
                (TextureAction::Gather { component: self.scalar(it.at(4))? }, it.from(5))
            }
            Op::ImageSampleDrefExplicitLod | Op::ImageSampleProjDrefExplicitLod => {
                (TextureAction::Sample, it.from(5))
            }
            Op::ImageDrefGather => (TextureAction::Gather { component: ZERO }, it.from(5)),
            _ => return Ok(None),
        };
        let handle = self.scalar(it.at(2))?;
        let mut call = self.texture_call(handle, action)?;
        match it.op {
            Op::ImageQuerySize => {}
            Op::ImageQuerySizeLod => call.level = self.scalar(it.at(3))?,
            _ => call.coordinate = padded(&self.value(it.at(3))?.registers),
        }
        if let Op::ImageSampleDrefExplicitLod
        | Op::ImageSampleProjDrefExplicitLod
        | Op::ImageDrefGather = it.op
        {
            call.reference = self.scalar(it.at(4))?;
        }
        if let Op::ImageSampleProjExplicitLod | Op::ImageSampleProjDrefExplicitLod = it.op {
            self.project(&mut call);
        }
        self.read_options(&mut call, options)?;
        let results = call.out..call.out + ty.scalars.min(4);
        self.emit_texture_call(call);
        // A size is highp whatever the texture's precision.
        let mediump = self.mediump && !matches!(action, TextureAction::Size);
        Ok(Some(results.map(|result| self.narrow(mediump, ty.scalar(), &[result])).collect()))
    }

    /// Divides the coordinate and the reference by the component that follows the axes.
    fn project(&mut self, call: &mut TextureCall) {
        let texture = self.code.resources[call.resource as usize].texture();
        let axes = if texture.is_some_and(|it| it.geometry == Geometry::Volume) { 3 } else { 2 };
        let divisor = std::mem::replace(&mut call.coordinate[axes], ZERO);
        for register in call.coordinate[..axes].iter_mut().chain([&mut call.reference]) {
            *register = self.math(Function::DivideFloat, &[*register, divisor]);
        }
    }

    /// Reads the optional operands, which are a mask and then the values of its bits in order.
    fn read_options(&mut self, call: &mut TextureCall, options: &[u32]) -> Result<()> {
        let Some((mask, ids)) = options.split_first() else { return Ok(()) };
        let mut values = self.values(ids)?.into_iter();
        let mut next = || values.next().map(|value| padded::<3>(&value.registers)).ok_or(MALFORMED);
        for option in ImageOperands::from_bits_retain(*mask) {
            match option {
                ImageOperands::LOD | ImageOperands::SAMPLE => call.level = next()?[0],
                ImageOperands::GRAD => {
                    call.action = TextureAction::SampleByGradients([next()?, next()?])
                }
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => call.offset = next()?,
                _ => return Err(format!("it uses a texture with {option:?}").into()),
            }
        }
        Ok(())
    }

    pub(super) fn image_write(&mut self, it: Instruction) -> Result<()> {
        let (handle, texel) = (self.scalar(it.at(0))?, self.value(it.at(2))?);
        let mut call = self.texture_call(handle, TextureAction::Write(padded(&texel.registers)))?;
        call.coordinate = padded(&self.value(it.at(1))?.registers);
        self.emit_texture_call(call);
        Ok(())
    }

    pub(super) fn texel_pointer(&mut self, it: Instruction) -> Result<()> {
        let image = self.pointer(it.at(2))?;
        let handle = *self.load(&image)?.first().ok_or(MALFORMED)?;
        let mut call = self.texture_call(handle, TextureAction::Locate)?;
        call.coordinate = padded(&self.value(it.at(3))?.registers);
        let (storage, ty) = (Storage::Global(call.resource), self.module.ty(it.at(0))?);
        let mut texel = Pointer::new(storage, 0, ty, &image.name, false);
        texel.variable_offset = call.out;
        self.emit_texture_call(call);
        self.items.insert(it.at(1), Item::Pointer(texel));
        Ok(())
    }
}
