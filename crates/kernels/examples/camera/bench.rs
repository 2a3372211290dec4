//! Compares importing with uploading, and a blocking loop with a pipelined one.

use crate::camera::Camera;
use crate::pipeline::Pipeline;
use crate::scene::Scene;
use crate::{Input, stream};
use anyhow::Result;
use gles_compute::Gpu;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The inputs take turns, so that other work on the machine slows them alike.
const ROUNDS: usize = 5;

/// The time for one frame: to take it in and no more, in a blocking loop, and with two in flight.
fn round(
    gpu: &Gpu,
    pipeline: &mut Pipeline,
    camera: &Camera,
    frames: u32,
) -> Result<[Duration; 3]> {
    let mut times = [Duration::ZERO; 3];
    for _ in 0..frames {
        let frame = camera.next_frame()?;
        times[0] += gpu.time(|| pipeline.take_in(&frame))?.wall;
        camera.give_back(frame)?;
    }
    for in_flight in [1, 2] {
        let start = Instant::now();
        stream(camera, pipeline, frames, in_flight)?;
        times[in_flight] = start.elapsed();
    }
    Ok(times.map(|time| time / frames))
}

pub fn compare(gpu: &Gpu, scenes: &[Arc<Scene>], frames: u32) -> Result<()> {
    let (mut out, mut rows) = (io::stdout(), Vec::new());
    for input in [Input::DmaBuf, Input::Upload] {
        match (Pipeline::with_camera(gpu, scenes, input), input) {
            (Err(error), Input::DmaBuf) => writeln!(out, "there is no import: {error}")?,
            (opened, _) => rows.push((input, opened?, [Duration::MAX; 3])),
        }
    }
    for _ in 0..ROUNDS {
        for (_, (pipeline, camera), best) in &mut rows {
            let times = round(gpu, pipeline, camera, frames)?;
            *best = [0, 1, 2].map(|column| best[column].min(times[column]));
        }
    }
    let [width, height] = scenes[0].size;
    writeln!(out, "Milliseconds for a frame of {width} x {height}, the best of {ROUNDS} rounds:")?;
    writeln!(out, "input     taking it in  blocking loop  two in flight")?;
    for (input, _, best) in rows {
        let [taking, blocking, pipelined] = best.map(|time| time.as_secs_f64() * 1e3);
        writeln!(out, "{:8} {taking:13.3} {blocking:14.2} {pipelined:14.2}", input.name())?;
    }
    Ok(())
}
