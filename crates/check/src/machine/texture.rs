//! Runs the functions of images, and those of samplers that address whole texels.

use super::format::Format;
use super::group::Group;
use super::{Binding, Context};
use crate::checks::fault::Detail;
use crate::checks::marks::{Mark, Word};
use crate::code::{Register, TextureAction, TextureCall};
use crate::types::{Geometry, TextureType, tuple};
use gles_compute::image::{Compare, Filter, Wrap};

/// An image as one sampler or image uniform sees it.
#[derive(Clone, Debug)]
pub(crate) struct View {
    pub format: Format,
    pub ty: TextureType,
    /// There is at least one, and none is empty.
    pub levels: Vec<MipLevel>,
    pub filter: Filter,
    pub wrap: Wrap,
    pub border: [u32; 4],
    /// The test that a shadow sampler makes.
    pub compare: Compare,
}

impl View {
    /// The position of the texel that holds a byte, as GLSL would write it.
    pub fn texel_at(&self, byte: usize) -> String {
        let before = self.levels.iter().filter(|level| level.offset <= byte);
        let level = before.max_by_key(|level| level.offset).unwrap_or(&self.levels[0]);
        let index = byte.saturating_sub(level.offset) / self.format.texel_bytes();
        tuple(&super::position(index as u32, level.size)[..self.ty.coordinates()])
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MipLevel {
    pub size: [u32; 3],
    /// Bytes from the start of the binding.
    pub offset: usize,
}

impl MipLevel {
    /// The offset in bytes of a texel, if the level has it.
    pub fn locate(&self, format: Format, texel: [i32; 3]) -> Option<usize> {
        let [x, y, z] = texel.map(|axis| axis.cast_unsigned() as usize);
        let [width, height, depth] = self.size.map(|axis| axis as usize);
        (x < width && y < height && z < depth)
            .then(|| self.offset + ((z * height + y) * width + x) * format.texel_bytes())
    }
}

/// One texture function in progress.
pub(super) struct Reader<'a> {
    group: &'a mut Group,
    context: Context<'a>,
    op: u32,
    binding: &'a Binding,
    pub view: &'a View,
    /// What a shadow sampler compares with.
    pub reference: f32,
    /// The strongest mark on anything that was read.
    mark: Mark,
}

impl Reader<'_> {
    pub fn texel(&mut self, offset: usize) -> [u32; 4] {
        self.view.format.decode(offset, |index| {
            let word = self.group.load(self.context, self.op, self.binding.address(index as u32));
            self.mark = self.mark.max(word.mark);
            word.bits
        })
    }

    /// Finds a texel by whole coordinates, and reports one that is outside the image.
    fn locate(&mut self, texel: [i32; 3], level: u32) -> Option<usize> {
        let found = self.view.levels.get(level as usize);
        let offset = found.and_then(|level| level.locate(self.view.format, texel));
        if offset.is_none() {
            self.group.report(self.op, Detail::Texel { texel, level });
        }
        offset
    }

    fn write(&mut self, offset: usize, texel: [Word; 4]) {
        let format = self.view.format;
        let mut mark = Mark::NONE;
        for channel in &texel[..format.channels as usize] {
            mark = mark.max(channel.mark);
        }
        let words = format.encode(texel.map(|channel| channel.bits));
        for (index, bits) in (offset as u32 / 4..).zip(&words[..format.texel_bytes() / 4]) {
            let word = Word { bits: *bits, mark };
            self.group.store(self.context, self.op, self.binding.address(index), word);
            // One undefined texel is one use, however many words it has.
            mark = word.as_stored().mark;
        }
    }

    /// Gives `None` if the result is not known, for a reason that has been reported.
    fn run(&mut self, call: &TextureCall, registers: &[Word]) -> Option<[u32; 4]> {
        let read = |register: Register| registers[register as usize];
        let inputs = call.coordinate.into_iter().chain(call.offset);
        for input in inputs.chain([call.level, call.reference]).map(read) {
            self.group.observe(self.op, input);
            self.context.follows(input).then_some(())?;
        }
        let float = |register: Register| f32::from_bits(read(register).bits);
        let point = call.coordinate.map(float);
        self.reference = float(call.reference);
        let offset = call.offset.map(|register| read(register).bits.cast_signed());
        let level = read(call.level).bits;
        let texel = std::array::from_fn(|axis| {
            read(call.coordinate[axis]).bits.cast_signed().wrapping_add(offset[axis])
        });
        Some(match call.action {
            TextureAction::Size => {
                self.locate([0; 3], level)?;
                let [width, height, depth] = self.view.levels[level as usize].size;
                let faces = if self.view.ty.geometry == Geometry::Cube { 6 } else { 1 };
                [width, height, depth / faces, 0]
            }
            TextureAction::Fetch => {
                let offset = self.locate(texel, level)?;
                self.texel(offset)
            }
            TextureAction::Write(values) => {
                let offset = self.locate(texel, 0)?;
                self.write(offset, values.map(read));
                [0; 4]
            }
            TextureAction::Locate => [(self.locate(texel, 0)? / 4) as u32, 0, 0, 0],
            TextureAction::Sample => self.sample(point, offset, f32::from_bits(level)),
            TextureAction::SampleByGradients(gradients) => {
                self.mark = gradients.as_flattened().iter().map(|r| read(*r).mark).max()?;
                let level = self.view.level_of_detail(point, gradients.map(|it| it.map(float)));
                self.sample(point, offset, level)
            }
            TextureAction::Gather { component } => {
                self.gather(point, offset, read(component).bits as usize % 4)
            }
        })
    }
}

impl Group {
    pub fn texture(
        &mut self,
        context: Context,
        op: u32,
        call: &TextureCall,
        registers: &mut [Word],
    ) {
        let binding = context.job.bindings[call.resource as usize].as_ref();
        let result = binding.and_then(|binding| {
            let view = binding.view.as_ref()?;
            let mut reader = Reader {
                group: self,
                context,
                op,
                binding,
                view,
                reference: 0.0,
                mark: Mark::NONE,
            };
            Some(reader.run(call, registers)?.map(|bits| Word { bits, mark: reader.mark }))
        });
        registers[call.out as usize..][..4].copy_from_slice(&result.unwrap_or([Word::REPORTED; 4]));
    }
}
