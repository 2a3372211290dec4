//! A camera's pipeline: NV12 frames come from another thread, become RGB, shrink, and have their
//! edges found. Every result is checked against the CPU. docs/camera.md explains it.
#![forbid(unsafe_code)]

mod bench;
mod camera;
mod pipeline;
mod scene;

use anyhow::{Result, ensure};
use camera::Camera;
use clap::{Parser, ValueEnum, value_parser};
use gles_compute::Device;
use pipeline::Pipeline;
use scene::{SHRINK, Scene};
use std::collections::VecDeque;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

/// Finds the edges in a made-up camera's frames. Use a release build.
#[derive(Parser)]
struct Options {
    /// How the frames reach the GPU; by default, as dma-bufs if the driver takes them
    #[arg(long)]
    input: Option<Input>,
    #[arg(long, default_value_t = 1280, value_parser = value_parser!(u32).range(16..=8192))]
    width: u32,
    #[arg(long, default_value_t = 720, value_parser = value_parser!(u32).range(16..=8192))]
    height: u32,
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(1..))]
    frames: u32,
    /// Compare dma-bufs with uploads, and one frame in flight with two
    #[arg(long, conflicts_with = "input")]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Input {
    /// The GPU samples the camera's own memory
    DmaBuf,
    /// Each frame is copied to the GPU
    Upload,
}

impl Input {
    fn name(self) -> &'static str {
        match self {
            Self::DmaBuf => "dma-buf",
            Self::Upload => "upload",
        }
    }
}

/// Runs and checks `count` frames. The GPU has up to `in_flight` of them at once.
fn stream(camera: &Camera, pipeline: &mut Pipeline, count: u32, in_flight: usize) -> Result<()> {
    let (mut to_start, mut started) = (count, VecDeque::new());
    loop {
        while to_start > 0 && started.len() < in_flight {
            let frame = camera.next_frame()?;
            started.push_back((pipeline.start(&frame)?, frame));
            to_start -= 1;
        }
        let Some((edges, frame)) = started.pop_front() else { return Ok(()) };
        // This waits for the oldest frame alone. The GPU goes on with the next one meanwhile.
        let (edges, scene) = (edges.wait()?, frame.scene.clone());
        // The GPU is done with the buffer, so the camera may fill it again.
        camera.give_back(frame)?;
        scene.check(&edges)?;
    }
}

fn run(options: &Options) -> Result<()> {
    let (size @ [width, height], mut out) = ([options.width, options.height], io::stdout());
    ensure!(
        size.iter().all(|len| len.is_multiple_of(SHRINK)),
        "the size is {width} x {height}, and each side must be a multiple of {SHRINK}"
    );
    let gpu = Device::new()?.lock()?;
    writeln!(out, "renderer: {}, {}", gpu.info().renderer, gpu.info().version_string)?;
    let scenes = Scene::film(size);
    if options.bench {
        return bench::compare(&gpu, &scenes, options.frames);
    }

    let open = |input| Pipeline::with_camera(&gpu, &scenes, input).map(|both| (input, both));
    let (input, (mut pipeline, camera)) = match options.input {
        Some(input) => open(input)?,
        None => open(Input::DmaBuf).or_else(|error| {
            writeln!(out, "uploading, since there is no import: {error}")?;
            open(Input::Upload)
        })?,
    };
    // Some drivers finish compiling a kernel at its first launch.
    stream(&camera, &mut pipeline, 1, 1)?;
    let (frames, start) = (options.frames, Instant::now());
    stream(&camera, &mut pipeline, frames, 2)?;
    let (rate, input) = (f64::from(frames) / start.elapsed().as_secs_f64(), input.name());
    writeln!(out, "{frames} frames of {width} x {height} by {input}: {rate:.1} frames a second")?;

    let frame = camera.next_frame()?;
    let profile = gpu.profile(|| pipeline.start(&frame)?.wait().map(drop))?;
    writeln!(out, "\nOne frame:\n{profile}")?;
    Ok(writeln!(out, "\ncamera: every frame matches the CPU")?)
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
