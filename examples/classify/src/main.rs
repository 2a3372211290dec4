//! Says what is in a picture. Everything from its pixels to the five likeliest classes is recorded
//! once and replayed, as an app would replay it for each frame of a camera.
#![forbid(unsafe_code)]

mod hub;
mod model;
#[path = "../../picture/mod.rs"]
mod picture;
mod resnet;

use anyhow::{Context, Result};
use clap::{Parser, value_parser};
use gles_compute::image::Rgba8;
use gles_compute::{Device, ProgramCache};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::image::{Channels, Interpolation, Layout, Rect, Tensor};
use model::Model;
use resnet::{CLASSES, Precision, SIDE};
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const SHOWN: usize = 5;

/// Prints the five likeliest of ImageNet's classes for a picture, by ResNet-18 on the GPU.
#[derive(Parser)]
struct Options {
    /// A JPEG or a PNG
    image: PathBuf,
    /// Download nothing, and take model.safetensors of timm/resnet18.a1_in1k from this folder. A
    /// config.json there that has `id2label` names the classes
    #[arg(long, value_name = "FOLDER")]
    model: Option<PathBuf>,
    /// Keep the weights as 16-bit floats, in half the memory
    #[arg(long)]
    f16: bool,
    /// How often to replay the network, keeping the best time
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..=1000))]
    runs: u32,
    /// Choose the convolutions' tile by timing each. This folder keeps the choice and the compiled
    /// kernels
    #[arg(long, value_name = "FOLDER")]
    tune: Option<PathBuf>,
    /// Write the network's input and its 1,000 logits to this file, as JSON
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

/// What the model was trained on: the middle 95% of the shorter side, with ImageNet's statistics.
fn network_input(size: [u32; 2]) -> Tensor {
    let shorter = size[0].min(size[1]);
    let side = shorter - shorter / 20;
    Tensor::new([SIDE as u32; 2])
        .crop(Rect::new(size.map(|len| (len - side) / 2), [side; 2]))
        .interpolation(Interpolation::Area)
        .normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
        .channels(Channels::RgbPadded)
        .layout(Layout::Nhwc)
}

fn classify(options: &Options) -> Result<()> {
    let picture = picture::open(Some(&options.image))?;
    let device = match &options.tune {
        Some(folder) => Device::builder().cache(&ProgramCache::new(folder)).build()?,
        None => Device::new()?,
    };
    let (ops, gpu) = (Kernels::new(&device), device.lock()?);
    let size = [picture.width(), picture.height()];
    let image = gpu.image::<Rgba8>(size, picture.as_raw()).context("cannot upload the picture")?;

    let model = match &options.model {
        Some(folder) => Model::in_folder(folder),
        None => Model::in_folder(&hub::model_folder()?),
    };
    let names = model.class_names()?;
    let precision = if options.f16 { Precision::F16 } else { Precision::F32 };
    let net = model.upload(&gpu, precision)?;
    if options.tune.is_some() {
        ops.tune_on("conv2d", &format!("ResNet-18, {precision:?}"), || net.run(&ops))?;
    }

    let (shares, best, classes) = (gpu.zeroed(CLASSES)?, gpu.zeroed(SHOWN)?, gpu.zeroed(SHOWN)?);
    let mut frame = gpu.record(|| {
        ops.image_to_tensor(&image, &net.input, network_input(size))?;
        net.run(&ops)?;
        ops.softmax(&net.logits, &shares, [1, CLASSES])?;
        ops.top_k(&shares, &best, &classes)
    })?;
    let mut fastest = Duration::MAX;
    for _ in 0..options.runs {
        let start = Instant::now();
        frame.run()?;
        gpu.finish()?;
        fastest = fastest.min(start.elapsed());
    }

    if let Some(path) = &options.save {
        let (input, logits) = (gpu.read(&net.input)?, gpu.read(&net.logits)?);
        let json = serde_json::json!({ "input": input, "logits": logits }).to_string();
        fs::write(path, json).with_context(|| format!("cannot write {}", path.display()))?;
    }
    let mut out = io::stdout().lock();
    for (share, class) in gpu.read(&best)?.into_iter().zip(gpu.read(&classes)?) {
        writeln!(out, "{:5.1}%  {}", 100.0 * share, names[class as usize])?;
    }
    writeln!(out, "\n{}: {precision:?} weights, {}", gpu.info().renderer, ops.sizes("conv2d")?)?;
    writeln!(out, "{fastest:.1?} for a picture, at best of {} replays\n", options.runs)?;
    Ok(writeln!(out, "{}", gpu.profile(|| frame.run())?)?)
}

fn main() -> ExitCode {
    match classify(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("classify: {error:#}");
            ExitCode::FAILURE
        }
    }
}
