//! Times the ready-made kernels on this device, with no peers, and checks every result.
#![forbid(unsafe_code)]

mod neural;
mod primitives;
mod table;

use anyhow::Result;
use clap::{Parser, ValueEnum, value_parser};
use gles_compute::Device;
use gles_compute_kernels::Kernels;
use std::io::{self, Write};
use std::process::ExitCode;
use table::Bench;

/// Times the ready-made kernels. Use a release build.
#[derive(Parser)]
struct Options {
    /// What to run; by default, everything
    sections: Vec<Section>,
    /// How often to repeat each measurement, keeping the best
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(1..=100))]
    rounds: u32,
    /// Time each choice of group and tile sizes
    #[arg(long)]
    candidates: bool,
    /// Measure this process's CPU time, which is steadier for a software driver on a busy machine
    #[arg(long)]
    cpu_time: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// Sum and scan of 16 million numbers, against a copy
    Bandwidth,
    /// Each primitive on a million numbers
    Primitives,
    /// A product of two matrices of 1,024 x 1,024
    Matmul,
    /// ResNet-18 on one picture
    Resnet,
}

fn bench(options: &Options) -> Result<()> {
    let gpu = Device::new()?.lock()?;
    writeln!(io::stdout(), "{}, {}", gpu.info().renderer, gpu.info().version_string)?;
    if cfg!(debug_assertions) {
        writeln!(io::stdout(), "This is a debug build; add --release for figures that count.")?;
    }
    let bench = Bench { ops: Kernels::new(gpu.device()), gpu, options };
    let sections =
        if options.sections.is_empty() { Section::value_variants() } else { &options.sections };
    for section in sections {
        match section {
            Section::Bandwidth => primitives::against_a_copy(&bench)?,
            Section::Primitives => primitives::on_a_million(&bench)?,
            Section::Matmul => neural::matmul(&bench)?,
            Section::Resnet => neural::resnet(&bench)?,
        }
    }
    Ok(writeln!(io::stdout(), "\nbench_kernels: all results are right")?)
}

fn main() -> ExitCode {
    match bench(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
