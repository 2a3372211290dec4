//! What `compare.py` can ask for. Names are OpenCV's.

use gles_compute_kernels::image::{Border, Interpolation};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Request {
    pub operation: Operation,
    /// One RGBA image, or the planes of a frame.
    pub inputs: Vec<Input>,
    pub input_type: Type,
    pub output_type: Type,
    pub output_size: [u32; 2],
}

#[derive(Deserialize)]
pub struct Input {
    pub size: [u32; 2],
    pub channels: serde_json::Value,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    Uint8,
    Float32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum Operation {
    Yuv { layout: YuvLayout, full_range: bool },
    Grey,
    Resize { crop: [[u32; 2]; 2], interpolation: Inter },
    Warp { matrix: [[f64; 3]; 3], interpolation: Inter, border: BorderType },
    Blur { size: Option<u32>, sigma: Option<f32>, border: BorderType },
    Sobel { gradient: Gradient, size: u32, border: BorderType },
    PyrDown,
    Tensor { mean: [f32; 3], deviation: [f32; 3], swap_rb: bool },
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum YuvLayout {
    Nv12,
    Nv21,
    I420,
    Yuyv,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gradient {
    X,
    Y,
    Magnitude,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Inter {
    Nearest,
    Linear,
    Area,
}

impl From<Inter> for Interpolation {
    fn from(inter: Inter) -> Self {
        match inter {
            Inter::Nearest => Self::Nearest,
            Inter::Linear => Self::Bilinear,
            Inter::Area => Self::Area,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum BorderType {
    Constant,
    Replicate,
    Reflect,
    Reflect101,
    Wrap,
}

impl From<BorderType> for Border {
    fn from(border: BorderType) -> Self {
        match border {
            BorderType::Constant => Self::Constant([0.0; 4]),
            BorderType::Replicate => Self::Replicate,
            BorderType::Reflect => Self::Reflect,
            BorderType::Reflect101 => Self::Reflect101,
            BorderType::Wrap => Self::Wrap,
        }
    }
}
