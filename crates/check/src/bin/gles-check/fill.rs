//! The numbers that flags put into buffers, textures and uniforms.

use anyhow::{Context, Result, anyhow, ensure};
use fastrand::Rng;
use gles_compute::types::Scalar;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

/// The most bytes in one buffer, texture or file, so that a slip of the finger cannot use up memory.
pub const MAX_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug)]
pub enum Fill {
    Pattern(Pattern),
    /// The contents of a file.
    Bytes(Vec<u8>),
}

/// Gives each scalar a number. An `f64` holds every `float`, `int` and `uint` exactly.
#[derive(Clone, Debug)]
pub enum Pattern {
    Repeat(Vec<f64>),
    Ramp,
    /// With no range, floats are below 1 and integers below 256.
    Random(Option<Range<f64>>),
}

impl FromStr for Fill {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(path) = text.strip_prefix('@') {
            return read(path.as_ref()).map(Self::Bytes);
        }
        Ok(Self::Pattern(match (text, text.split_once("..")) {
            ("zero", _) => Pattern::Repeat(vec![0.0]),
            ("ramp", _) => Pattern::Ramp,
            ("random", _) => Pattern::Random(None),
            (_, Some((start, end))) => {
                let range = number(start)?..number(end)?;
                let width = range.end - range.start;
                ensure!(width > 0.0 && width.is_finite(), "`{text}` must rise, and be finite");
                Pattern::Random(Some(range))
            }
            _ => Pattern::Repeat(numbers(text).map_err(|error| {
                anyhow!("{error}; a fill is zero, ramp, random, LOW..HIGH, numbers or @PATH")
            })?),
        }))
    }
}

impl Pattern {
    /// The number for each scalar in turn, given its type. Random numbers depend only on `name`,
    /// so a run can be repeated, and two buffers differ.
    pub fn numbers(&self, name: &str) -> impl FnMut(Scalar) -> f64 {
        let seed = name.bytes().fold(0, |seed: u64, byte| seed.rotate_left(7) ^ u64::from(byte));
        let (mut random, mut count) = (Rng::with_seed(seed), 0);
        move |scalar| {
            let index = count;
            count += 1;
            match self {
                Self::Repeat(numbers) => numbers[index % numbers.len()],
                Self::Ramp => index as f64,
                Self::Random(range) => {
                    let Range { start, end } = range.clone().unwrap_or(match scalar {
                        Scalar::Float => 0.0..1.0,
                        Scalar::Bool => 0.0..2.0,
                        _ => 0.0..256.0,
                    });
                    let drawn = start + random.f64() * (end - start);
                    if scalar == Scalar::Float { drawn } else { drawn.floor() }
                }
            }
        }
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| anyhow!("cannot read {}: {cause}", path.display()))?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "{} is over the limit of 1 GiB", path.display());
    Ok(bytes)
}

pub fn numbers(text: &str) -> Result<Vec<f64>> {
    text.split(',').map(number).collect()
}

/// Reads a number as GLSL writes it.
fn number(text: &str) -> Result<f64> {
    let text = text.trim();
    let number = match (text, text.strip_prefix("0x")) {
        ("true" | "false", _) => Some(f64::from(text == "true")),
        (_, Some(hex)) => u32::from_str_radix(hex.trim_end_matches('u'), 16).ok().map(f64::from),
        _ => text.parse().ok().or_else(|| text.strip_suffix(['u', 'f'])?.parse().ok()),
    };
    number.with_context(|| format!("`{text}` is not a number"))
}

/// One scalar of a kernel's.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub scalar: Scalar,
    pub bits: u32,
}

impl Value {
    /// Refuses a number that the type cannot hold, apart from a float's rounding.
    pub fn new(scalar: Scalar, number: f64) -> Result<Self> {
        let (bits, fits, ty) = match scalar {
            Scalar::Float => {
                let float = number as f32;
                (float.to_bits(), float.is_finite() == number.is_finite(), "a float")
            }
            Scalar::Int => {
                ((number as i32).cast_unsigned(), f64::from(number as i32) == number, "an int")
            }
            _ => (number as u32, f64::from(number as u32) == number, "a uint or a bool"),
        };
        ensure!(fits, "it is {ty}, which cannot hold {number:?}");
        Ok(Self { scalar, bits })
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.scalar {
            Scalar::Float => write!(f, "{:?}", f32::from_bits(self.bits)),
            Scalar::Int => write!(f, "{}", self.bits.cast_signed()),
            _ => write!(f, "{}", self.bits),
        }
    }
}
