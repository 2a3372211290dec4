//! Converts between an image's texels and the four words that a kernel sees.

use super::math::{Function, low_bits, signed_field};
use gles_compute::types::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    Unorm,
    Snorm,
    Float,
    Int,
    Uint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    pub channels: u32,
    /// Of one channel.
    bits: u32,
    encoding: Encoding,
}

impl Format {
    /// Reads a name as GLSL's layout qualifiers spell it, such as `rgba16f`.
    pub fn named(name: &str) -> Option<Self> {
        let name = if name == "depth32f" { "r32f" } else { name };
        let (channels, rest) = [(4, "rgba"), (2, "rg"), (1, "r")]
            .into_iter()
            .find_map(|(count, prefix)| Some((count, name.strip_prefix(prefix)?)))?;
        let (bits, suffix) = [(8, "8"), (16, "16"), (32, "32")]
            .into_iter()
            .find_map(|(bits, digits)| Some((bits, rest.strip_prefix(digits)?)))?;
        let encoding = match (suffix, bits) {
            ("", 8 | 16) => Encoding::Unorm,
            ("_snorm", 8 | 16) => Encoding::Snorm,
            ("f", 16 | 32) => Encoding::Float,
            ("i", _) => Encoding::Int,
            ("ui", _) => Encoding::Uint,
            _ => return None,
        };
        Some(Self { channels, bits, encoding })
    }

    pub fn texel_bytes(self) -> usize {
        (self.channels * self.bits / 8) as usize
    }

    pub fn scalar(self) -> Scalar {
        match self.encoding {
            Encoding::Int => Scalar::Int,
            Encoding::Uint => Scalar::Uint,
            _ => Scalar::Float,
        }
    }

    /// Brings a number into the range of a normalised format.
    pub fn clamp(self, value: f32) -> f32 {
        match self.encoding {
            Encoding::Unorm => value.clamp(0.0, 1.0),
            Encoding::Snorm => value.clamp(-1.0, 1.0),
            _ => value,
        }
    }

    /// What a stored value stands for. A driver may round one that is too large for a half float
    /// to the largest, or to infinity.
    pub fn saturate(self, value: f64) -> f64 {
        let largest = half::f16::MAX.to_f64();
        match (self.encoding, self.bits) {
            (Encoding::Float, 16) => value.clamp(-largest, largest),
            _ => value,
        }
    }

    /// The gap between neighbouring values near `value`, by which two right answers can differ.
    pub fn step_near(self, value: f64) -> f64 {
        match (self.encoding, self.bits) {
            (Encoding::Unorm, bits) => 1.0 / f64::from(low_bits(bits)),
            (Encoding::Snorm, bits) => 1.0 / f64::from(low_bits(bits - 1)),
            (Encoding::Float, 16) => value.abs() / 1024.0,
            _ => 0.0,
        }
    }

    /// Decodes the texel at byte `offset`, given a way to read the image's words.
    pub fn decode(self, offset: usize, mut read: impl FnMut(usize) -> u32) -> [u32; 4] {
        let mut texel = self.missing();
        let mut word = 0;
        for (channel, out) in texel.iter_mut().enumerate().take(self.channels as usize) {
            let bit = offset * 8 + channel * self.bits as usize;
            let (shift, bits) = ((bit % 32) as u32, self.bits);
            if channel == 0 || shift == 0 {
                word = read(bit / 32);
            }
            *out = match (self.encoding, bits) {
                (_, 32) => word,
                (Encoding::Unorm, _) => Function::FromUnorm.convert(word, shift, bits),
                (Encoding::Snorm, _) => Function::FromSnorm.convert(word, shift, bits),
                (Encoding::Float, _) => Function::FromHalf.convert(word, shift, bits),
                (Encoding::Int, _) => signed_field(word, shift, bits).cast_unsigned(),
                (Encoding::Uint, _) => word >> shift & low_bits(bits),
            };
        }
        texel
    }

    /// What a border of this colour reads as.
    pub fn border(self, colour: [f64; 4]) -> [u32; 4] {
        let mut texel = self.missing();
        for (out, channel) in texel.iter_mut().zip(colour).take(self.channels as usize) {
            *out = match self.encoding {
                Encoding::Int => (channel as i32).cast_unsigned(),
                Encoding::Uint => channel as u32,
                _ => self.clamp(channel as f32).to_bits(),
            };
        }
        texel
    }

    /// What the channels that the format lacks read as.
    fn missing(self) -> [u32; 4] {
        [0, 0, 0, if self.scalar() == Scalar::Float { 1f32.to_bits() } else { 1 }]
    }

    /// Encodes a texel into the first `texel_bytes() / 4` words. Integers saturate.
    pub fn encode(self, texel: [u32; 4]) -> [u32; 4] {
        let mut words = [0; 4];
        for (channel, value) in (0..self.channels).zip(texel) {
            let (shift, bits) = (channel * self.bits % 32, self.bits);
            words[(channel * bits / 32) as usize] |= match (self.encoding, bits) {
                (_, 32) => value,
                (Encoding::Unorm, _) => Function::ToUnorm.convert(value, shift, bits),
                (Encoding::Snorm, _) => Function::ToSnorm.convert(value, shift, bits),
                (Encoding::Float, _) => Function::ToHalf.convert(value, shift, bits),
                (Encoding::Int, _) => {
                    let most = low_bits(bits - 1).cast_signed();
                    (value.cast_signed().clamp(!most, most).cast_unsigned() & low_bits(bits))
                        << shift
                }
                (Encoding::Uint, _) => value.min(low_bits(bits)) << shift,
            };
        }
        words
    }
}

impl Function {
    fn convert(self, value: u32, offset: u32, bits: u32) -> u32 {
        self.evaluate(value, offset, bits).0
    }
}
