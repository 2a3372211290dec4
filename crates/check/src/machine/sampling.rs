//! Filtering, wrapping and the choice of levels, as in section 8.13 of OpenGL ES 3.1.

use super::cube;
use super::texture::{MipLevel, Reader, View};
use crate::types::Geometry;
use gles_compute::image::{Compare, Filter, Wrap};
use gles_compute::types::Scalar;

impl View {
    /// How many axes are filtered. An array's layer is only rounded.
    fn axes(&self) -> usize {
        if self.ty.geometry == Geometry::Volume { 3 } else { 2 }
    }

    fn is_cube(&self) -> bool {
        self.ty.geometry == Geometry::Cube
    }

    /// Turns a cube's direction and layer into a point on one face. Any other point stays.
    fn flatten(&self, [x, y, z, layer]: [f32; 4]) -> [f32; 3] {
        if !self.is_cube() {
            return [x, y, z];
        }
        let (face, [s, t]) = cube::project([x, y, z]);
        let last = (self.levels[0].size[2] / 6 - 1) as f32;
        [s, t, (layer + 0.5).floor().clamp(0.0, last) * 6.0 + face as f32]
    }

    pub(super) fn level_of_detail(&self, [x, y, z, _]: [f32; 4], gradients: [[f32; 3]; 2]) -> f32 {
        let size = self.levels[0].size;
        let length = |gradient: [f32; 3]| {
            let slopes = if self.is_cube() { cube::slopes([x, y, z], gradient) } else { gradient };
            let texels = slopes.into_iter().zip(size).map(|(slope, size)| slope * size as f32);
            texels.map(|texels| texels * texels).sum::<f32>().sqrt()
        };
        length(gradients[0]).max(length(gradients[1])).log2()
    }

    /// Brings a texel's position into `0..size`, unless it is to give the border.
    fn wrap(&self, position: i32, size: i32) -> i32 {
        match self.wrap {
            _ if self.is_cube() => position.clamp(0, size - 1),
            Wrap::ClampToBorder => position,
            Wrap::Repeat => position.rem_euclid(size),
            Wrap::MirroredRepeat => {
                let within = position.rem_euclid(2 * size);
                within.min(2 * size - 1 - within)
            }
            _ => position.clamp(0, size - 1),
        }
    }

    /// The texel at or before a point that is first moved back by `shift`, and how far past that
    /// texel the point is.
    fn split(
        &self,
        level: &MipLevel,
        point: [f32; 3],
        offset: [i32; 3],
        shift: f32,
    ) -> ([i32; 3], [f32; 3]) {
        let layer = ((point[2] + 0.5).floor() as i32).clamp(0, level.size[2] as i32 - 1);
        let (mut texel, mut past) = ([0, 0, layer], [0.0; 3]);
        for axis in 0..self.axes() {
            let position = point[axis] * level.size[axis] as f32 - shift;
            texel[axis] = (position.floor() as i32).saturating_add(offset[axis]);
            past[axis] = position - position.floor();
        }
        (texel, past)
    }
}

impl Reader<'_> {
    /// A texel, or for a shadow sampler the result of comparing with it.
    fn compared(&mut self, level: &MipLevel, texel: [i32; 3]) -> [u32; 4] {
        let view = self.view;
        let value = level.locate(view.format, texel).map_or(view.border, |at| self.texel(at));
        if !view.ty.is_shadow {
            return value;
        }
        let (reference, depth) = (view.format.clamp(self.reference), f32::from_bits(value[0]));
        let passes = match view.compare {
            Compare::Less => reference < depth,
            Compare::GreaterOrEqual => reference >= depth,
            Compare::Greater => reference > depth,
            Compare::Equal => reference == depth,
            Compare::NotEqual => reference != depth,
            _ => reference <= depth,
        };
        [f32::from(passes).to_bits(); 4]
    }

    fn wrapped(&mut self, level: &MipLevel, mut texel: [i32; 3]) -> [u32; 4] {
        for (position, size) in texel.iter_mut().zip(level.size).take(self.view.axes()) {
            *position = self.view.wrap(*position, size as i32);
        }
        self.compared(level, texel)
    }

    /// The texel that is `corner`'s bits, one for each axis, past `first`.
    fn neighbour(&mut self, level: &MipLevel, first: [i32; 3], corner: usize) -> [u32; 4] {
        let texel =
            std::array::from_fn(|axis| first[axis].saturating_add((corner >> axis & 1) as i32));
        if !self.view.is_cube() {
            return self.wrapped(level, texel);
        }
        // A cube has no seams: past an edge lies the next face, and past a corner lies the mean of
        // the three texels that meet there.
        let ([x, y, layer], size) = (texel, level.size[0] as i32);
        let (inner_x, inner_y) = (x.clamp(0, size - 1), y.clamp(0, size - 1));
        let mut read = |x, y| self.compared(level, cube::onto_face([x, y, layer], size));
        if x == inner_x || y == inner_y {
            return read(x, y);
        }
        let three = [read(inner_x, inner_y), read(x, inner_y), read(inner_x, y)];
        if self.view.format.scalar() != Scalar::Float {
            return three[0];
        }
        let sum = |channel: usize| three.iter().map(|it| f32::from_bits(it[channel])).sum::<f32>();
        std::array::from_fn(|channel| (sum(channel) / 3.0).to_bits())
    }

    fn blend(&mut self, level: &MipLevel, point: [f32; 3], offset: [i32; 3]) -> [f32; 4] {
        let axes = self.view.axes();
        let (first, past) = self.view.split(level, point, offset, 0.5);
        let mut sum = [0.0; 4];
        for corner in 0..1 << axes {
            let share =
                |axis: usize| if corner >> axis & 1 == 1 { past[axis] } else { 1.0 - past[axis] };
            let weight: f32 = (0..axes).map(share).product();
            if weight != 0.0 {
                for (sum, channel) in sum.iter_mut().zip(self.neighbour(level, first, corner)) {
                    *sum += weight * f32::from_bits(channel);
                }
            }
        }
        sum
    }

    pub fn sample(&mut self, point: [f32; 4], offset: [i32; 3], detail: f32) -> [u32; 4] {
        let (levels, point) = (&self.view.levels, self.view.flatten(point));
        let detail = detail.max(0.0).min(levels.len() as f32 - 1.0);
        if self.view.filter == Filter::Nearest {
            let level = &levels[(detail - 0.5).ceil() as usize];
            let (texel, _) = self.view.split(level, point, offset, 0.0);
            return self.wrapped(level, texel);
        }
        let mut colour = self.blend(&levels[detail as usize], point, offset);
        if detail.fract() != 0.0 {
            let smaller = self.blend(&levels[detail as usize + 1], point, offset);
            for (channel, smaller) in colour.iter_mut().zip(smaller) {
                *channel += (smaller - *channel) * detail.fract();
            }
        }
        colour.map(f32::to_bits)
    }

    pub fn gather(&mut self, point: [f32; 4], offset: [i32; 3], component: usize) -> [u32; 4] {
        let level = &self.view.levels[0];
        let (first, _) = self.view.split(level, self.view.flatten(point), offset, 0.5);
        [0b10, 0b11, 0b01, 0b00].map(|corner| self.neighbour(level, first, corner)[component])
    }
}
