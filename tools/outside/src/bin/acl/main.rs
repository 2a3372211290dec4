//! Code in the style of Arm Compute Library, ported in both ways of `docs/porting.md`.

mod by_launch;
mod by_wrappers;

use gles_compute::types::F16;
use gles_compute::{Result, Source};

const WIDTH: usize = 22;
const HEIGHT: usize = 5;
const SCALE: f32 = 0.25;
const BIAS: i32 = -7;
/// What the padding holds, before and after.
const PADDING: f32 = 999.0;

#[derive(Clone, Copy, Debug)]
enum DataType {
    F32,
    F16,
}

impl DataType {
    fn per_word(self) -> usize {
        match self {
            Self::F32 => 1,
            Self::F16 => 2,
        }
    }

    fn pack(self, values: &[f32]) -> Vec<u32> {
        let half = |value| u32::from(F16::from_f32(value).to_bits());
        match self {
            Self::F32 => values.iter().map(|value| value.to_bits()).collect(),
            Self::F16 => values.chunks(2).map(|pair| half(pair[0]) | half(pair[1]) << 16).collect(),
        }
    }

    fn source(self) -> Result<Source> {
        let option = match self {
            Self::F32 => "DATA_TYPE_FP32",
            Self::F16 => "DATA_TYPE_FP16",
        };
        Ok(Source::from_file(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/scale_add.cs"))?
            .define(option, "")
            .define("LOCAL_SIZE_X", 1)
            .define("LOCAL_SIZE_Y", 1)
            .define("LOCAL_SIZE_Z", 1))
    }
}

struct Tensor {
    words: Vec<u32>,
    /// The shader's `ImageAttributes`.
    attributes: [u32; 8],
}

impl Tensor {
    /// `border` elements of padding surround the values, which are numbered row by row.
    fn new(data_type: DataType, border: usize, value: impl Fn(usize) -> f32) -> Self {
        let row = WIDTH + 2 * border;
        let first = border * row + border;
        let mut values = vec![PADDING; row * (HEIGHT + 2 * border)];
        for at in 0..WIDTH * HEIGHT {
            values[first + at / WIDTH * row + at % WIDTH] = value(at);
        }
        let size = 4 / data_type.per_word();
        let attributes = [size, 4, row * size, row * size, first * size, 0, 0, 0];
        Self { words: data_type.pack(&values), attributes: attributes.map(|bytes| bytes as u32) }
    }
}

struct Job {
    data_type: DataType,
    src: Tensor,
    dst: Tensor,
    /// Work groups on each axis.
    window: [u32; 3],
}

fn main() -> Result<()> {
    for data_type in [DataType::F32, DataType::F16] {
        let job = Job {
            data_type,
            src: Tensor::new(data_type, 2, |at| at as f32),
            dst: Tensor::new(data_type, 4, |_| PADDING),
            window: [(WIDTH / data_type.per_word()) as u32, HEIGHT as u32, 1],
        };
        // Every value is exact as a half.
        let expected = Tensor::new(data_type, 4, |at| at as f32 * SCALE + BIAS as f32).words;
        assert_eq!(by_wrappers::run(&job)?, expected, "{data_type:?} through the wrappers");
        assert_eq!(by_launch::run(&job)?, expected, "{data_type:?} through a launch");
    }
    println!("acl: both ports agree with the CPU");
    Ok(())
}
