//! Compiles every tour's kernels at this GPU family's default sizes, prints the statistics that
//! Mesa's compiler gives for each, and fails if one spills registers to memory.
//!
//! Run it through `scripts/rig/compile`. The arguments name the tours; with none, it takes all.

mod report;

use anyhow::{Result, ensure};
use gles_compute::Device;
use gles_compute_kernels::Kernels;
use std::sync::Mutex;
use tour::{Memory, TOURS};

/// What was logged: the driver's statistics for a kernel, then the crate's line that names it.
static MESSAGES: Messages = Messages(Mutex::new(Vec::new()));

struct Messages(Mutex<Vec<String>>);

impl log::Log for Messages {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for name in &wanted {
        ensure!(TOURS.iter().any(|(tour, _)| tour == name), "there is no tour called {name:?}");
    }
    log::set_logger(&MESSAGES).expect("the first logger");
    log::set_max_level(log::LevelFilter::Debug);
    let gpu = Device::builder().debug(true).build()?.lock()?;
    println!("renderer: {}", gpu.info().renderer);

    let ops = Kernels::new(gpu.device());
    let (mut count, mut spilling) = (0, Vec::new());
    for (name, tour) in TOURS {
        if !wanted.is_empty() && !wanted.iter().any(|wanted| wanted == name) {
            continue;
        }
        tour(&ops, &Memory::new(&gpu))?;
        let messages = std::mem::take(&mut *MESSAGES.0.lock().unwrap());
        for kernel in report::kernels(&messages)? {
            println!("{}: {}", kernel.name, kernel.statistics);
            count += 1;
            if kernel.spills > 0 {
                spilling.push(format!("{} ({})", kernel.name, kernel.spills));
            }
        }
    }
    ensure!(count > 0, "no kernel was compiled");
    ensure!(spilling.is_empty(), "{} spills in {}", gpu.info().renderer, spilling.join(", "));
    println!("{count} kernels compile with no spills on {}", gpu.info().renderer);
    Ok(())
}
