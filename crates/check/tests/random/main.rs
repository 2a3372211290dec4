//! Seeded random kernels, on which the interpreter must agree with the driver, and mutated text,
//! on which it must not fail. `fuzz` has the variables that make a run longer.

mod any_text;
mod atomics;
mod functions;
#[path = "../../../../tests/support/fuzz.rs"]
mod fuzz;
mod layouts;
mod programs;
mod textures;

use fastrand::Rng;
use gles_compute::types::Word;
use gles_compute::{Device, Gpu};
use gles_compute_check::{Checker, Kind, Level, Options, Program};

/// Every launch has four groups of 16.
const INVOCATIONS: usize = 64;

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// A device on which a launch fails unless the checker runs it and the driver agrees.
fn compared(tolerance: f64) -> Gpu {
    let options = Options::new().compare_with_driver(tolerance);
    let options = Kind::ALL.iter().fold(options, |all, kind| all.level(*kind, Level::Error));
    Device::builder().inspector(Checker::with_options(options)).build().unwrap().lock().unwrap()
}

/// Runs a kernel that reads the block `In` and writes `Out`, which starts as `length` zeros. Gives
/// `Out` from the checker, which must find nothing, and from the driver.
fn run_on_both(text: &str, input: &[u32], length: usize) -> [Vec<u32>; 2] {
    let program = Program::compile(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let launch = program.launch().buffer("In", input).buffer("Out", &vec![0u32; length]);
    let report = launch.run([INVOCATIONS as u32, 1, 1]).unwrap();
    assert!(report.findings().is_empty(), "{:?}\n{text}", report.findings());

    let gpu = Device::new().unwrap().lock().unwrap();
    let (input, output) = (gpu.buffer(input).unwrap(), gpu.zeroed::<u32>(length).unwrap());
    let kernel = gpu.kernel(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut launch = gpu.launch(&kernel);
    launch.bind("In", input.cast::<Word>().unwrap()).bind("Out", output.cast::<Word>().unwrap());
    launch.run(INVOCATIONS).unwrap();
    [report.read("Out").unwrap(), gpu.read(&output).unwrap()]
}
