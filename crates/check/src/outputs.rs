//! Compares two results of one launch, element by element.

use crate::machine::Binding;
use crate::resource::Resource;
use gles_compute::types::Scalar;

/// A buffer or an image that a launch writes.
#[derive(Clone, Copy)]
pub(crate) struct Output<'a> {
    pub resource: &'a Resource,
    pub binding: &'a Binding,
}

/// One scalar of an output in two results.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    /// The word that it starts in, from the start of the output.
    pub word: u32,
    channel: usize,
    pub scalar: Scalar,
    pub values: [f64; 2],
    /// How far apart two right answers can be, because an image's format rounds them.
    pub rounding: f64,
}

impl Pair {
    /// Infinite if just one of the two is NaN.
    pub fn distance(&self) -> f64 {
        match self.values {
            [a, b] if a == b || a.is_nan() && b.is_nan() => 0.0,
            [a, b] if a.is_nan() || b.is_nan() => f64::INFINITY,
            [a, b] => (a - b).abs(),
        }
    }

    pub fn show(&self, which: usize) -> String {
        match (self.scalar, self.values[which]) {
            (Scalar::Float, value) => format!("{:?}", value as f32),
            (_, value) => value.to_string(),
        }
    }
}

fn number(scalar: Scalar, bits: u32) -> f64 {
    match scalar {
        Scalar::Float => f32::from_bits(bits).into(),
        Scalar::Int => bits.cast_signed().into(),
        Scalar::Bool => (bits != 0).into(),
        _ => bits.into(),
    }
}

impl<'a> Output<'a> {
    /// Its part of a launch's memory.
    pub fn within(self, memory: &[u32]) -> &[u32] {
        &memory[self.binding.words.start as usize..self.binding.words.end as usize]
    }

    /// The scalars that differ between two copies of its contents, in order.
    pub fn differing(self, copies: [&'a [u32]; 2]) -> impl Iterator<Item = Pair> {
        let format = self.binding.view.as_ref().map(|view| view.format);
        let (words, channels) =
            format.map_or((1, 1), |it| (it.texel_bytes().div_ceil(4), it.channels));
        let units = copies[0].chunks_exact(words).zip(copies[1].chunks_exact(words)).enumerate();
        let pairs = units.filter(|(_, (a, b))| a != b).flat_map(move |(index, (a, b))| {
            let word = (index * words) as u32;
            let scalar = format.map_or_else(|| self.resource.scalar_at(word), |it| it.scalar());
            let decode =
                |unit: &[u32]| format.map_or([unit[0]; 4], |it| it.decode(0, |at| unit[at]));
            let texels = [decode(a), decode(b)];
            (0..channels as usize).map(move |channel| {
                let values = texels.map(|texel| number(scalar, texel[channel]));
                let values = format.map_or(values, |it| values.map(|value| it.saturate(value)));
                let rounding = format.map_or(0.0, |format| format.step_near(values[0]));
                Pair { word, channel, scalar, values, rounding }
            })
        });
        pairs.filter(|pair| pair.distance() != 0.0)
    }

    /// The GLSL for a word of it, such as `points[3].x` or `photo(3, 0)`.
    pub fn word_name(self, word: u32) -> String {
        match &self.binding.view {
            Some(view) => {
                let texel = view.texel_at(word as usize * 4);
                format!("{}({})", self.resource.name, texel.trim_matches(['(', ')']))
            }
            None => self.resource.element_at(word),
        }
    }

    pub fn scalar_name(self, pair: &Pair) -> String {
        let channel =
            self.binding.view.as_ref().map_or("", |_| [".r", ".g", ".b", ".a"][pair.channel]);
        self.word_name(pair.word) + channel
    }
}
