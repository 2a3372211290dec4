//! Images on the CPU, and their way to and from the GPU.

use fastrand::Rng;
use gles_compute::image::{R8, R32f, Rg8, Rgba8, Rgba16f, Rgba32f};
use gles_compute::types::F16;
use gles_compute::{Gpu, Image};
use gles_compute_kernels::image::{Readable, Writable};

/// A format whose channels convert to and from the numbers that they stand for.
pub trait TestFormat: Readable {
    /// The relative error of a stored number, or `None` for 8-bit levels.
    const PRECISION: Option<f64>;
    fn encode(value: f64) -> Self::Channel;
    fn decode(channel: Self::Channel) -> f64;
}

pub trait TestOutput: TestFormat + Writable {}
impl<F: TestFormat + Writable> TestOutput for F {}

macro_rules! test_formats {
    ($([$($format:ident),*]: $precision:expr, $encode:expr, $decode:expr;)*) => {$($(
        impl TestFormat for $format {
            const PRECISION: Option<f64> = $precision;
            fn encode(value: f64) -> Self::Channel {
                $encode(value)
            }
            fn decode(channel: Self::Channel) -> f64 {
                $decode(channel)
            }
        }
    )*)*};
}

test_formats! {
    [R8, Rg8, Rgba8]: None, |value: f64| (value * 255.0).round() as u8, |level| f64::from(level) / 255.0;
    [R32f, Rgba32f]: Some(1e-6), |value| value as f32, f64::from;
    [Rgba16f]: Some(1e-3), |value| F16::from_f32(value as f32), |half: F16| f64::from(half.to_f32());
}

pub type Pixel = [f64; 4];

/// RGBA pixels, with the values that an operation sees.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<Pixel>,
}

/// A size that is often tiny, and otherwise up to several groups wide.
pub fn random_size(rng: &mut Rng) -> [u32; 2] {
    [(); 2].map(|()| if rng.u8(..4) == 0 { rng.u32(1..4) } else { rng.u32(4..70) })
}

impl Picture {
    pub fn from_fn(size @ [width, height]: [u32; 2], pixel: impl Fn(i64, i64) -> Pixel) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { size, pixels: places.map(|(x, y)| pixel(x.into(), y.into())).collect() }
    }

    pub fn at(&self, x: i64, y: i64) -> Pixel {
        assert!((0..self.size[0].into()).contains(&x), "column {x} is outside {:?}", self.size);
        self.pixels[(y * i64::from(self.size[0]) + x) as usize]
    }

    fn from_channels<F: TestFormat>(size: [u32; 2], channels: &[F::Channel]) -> Self {
        let values: Vec<f64> = channels.iter().map(|channel| F::decode(*channel)).collect();
        let pixel = |values: &[f64]| match *values {
            [grey] => [grey, grey, grey, 1.0],
            [red, green] => [red, green, 0.0, 1.0],
            _ => values.try_into().unwrap(),
        };
        Self { size, pixels: values.chunks(F::CHANNELS).map(pixel).collect() }
    }

    /// Noise, on both sides. That of a float format reaches a little past 0 and 1.
    pub fn random<F: TestFormat>(gpu: &Gpu, rng: &mut Rng, size: [u32; 2]) -> (Self, Image<F>) {
        let len = (size[0] * size[1]) as usize * F::CHANNELS;
        let channels: Vec<_> = (0..len).map(|_| F::encode(rng.f64() * 1.1 - 0.05)).collect();
        (Self::from_channels::<F>(size, &channels), gpu.image(size, &channels).unwrap())
    }

    pub fn read<F: TestFormat>(gpu: &Gpu, image: &Image<F>) -> Self {
        Self::from_channels::<F>([image.width(), image.height()], &gpu.read_image(image).unwrap())
    }

    /// Asserts that `image` is this picture, but for an error of `slack` before it was stored.
    /// With no slack, an 8-bit image must have exactly the nearest levels, with halves rounded up.
    #[track_caller]
    pub fn assert_is<F: TestFormat>(&self, gpu: &Gpu, image: &Image<F>, slack: f64) {
        let actual = Self::read(gpu, image);
        assert_eq!(actual.size, self.size);
        let level = |value: f64| (value.clamp(0.0, 1.0) * 255.0 + 0.5 + 1e-9).floor() / 255.0;
        for (index, (actual, due)) in actual.pixels.iter().zip(&self.pixels).enumerate() {
            let is_right = (0..F::CHANNELS).all(|channel| {
                let (actual, due) = (actual[channel], due[channel]);
                match F::PRECISION {
                    None => (level(due - slack)..=level(due + slack)).contains(&actual),
                    Some(precision) => {
                        (actual - due).abs() <= slack + precision * due.abs().max(1.0)
                    }
                }
            });
            let [x, y] = [index as u32 % self.size[0], index as u32 / self.size[0]];
            assert!(is_right, "[{x}, {y}] of {image:?} is {actual:?}, and should be {due:?}");
        }
    }
}

/// An image that is full of noise, so that a pixel which is not written shows.
pub fn dirty_image<F: TestFormat>(gpu: &Gpu, rng: &mut Rng, size: [u32; 2]) -> Image<F> {
    Picture::random(gpu, rng, size).1
}

/// Whether an operation from `S` to `D` rounds its weights to 8 bits.
pub fn is_fixed_point<S: TestFormat, D: TestFormat>() -> bool {
    S::PRECISION.is_none() && D::PRECISION.is_none()
}

/// The error that `f32` arithmetic may have. From 8 bits to 8 bits, it has none.
pub fn float_slack<S: TestFormat, D: TestFormat>() -> f64 {
    if is_fixed_point::<S, D>() { 0.0 } else { 1e-5 }
}
