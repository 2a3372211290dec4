//! Compiles every tour's kernels at this GPU family's default sizes, prints the statistics that
//! Mesa's compiler gives for each, and fails if one spills registers to memory.
//!
//! Run it through `scripts/rig/compile`. The arguments name the tours; with none, it takes all.

mod report;

use anyhow::{Result, ensure};
use gles_compute::Device;
use gles_compute_kernels::Kernels;
use std::sync::Mutex;
use tour::{Memory, OTHER_TOURS, TOURS};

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
    let tours = [TOURS, OTHER_TOURS].concat();
    for name in &wanted {
        ensure!(tours.iter().any(|(tour, _)| tour == name), "there is no tour called {name:?}");
    }
    log::set_logger(&MESSAGES).expect("the first logger");
    log::set_max_level(log::LevelFilter::Debug);
    // With no GPU under it, the Adreno driver reports a reset to a context that asks for reports.
    let gpu = Device::builder().debug(true).robust_access(false).build()?.lock()?;
    println!("renderer: {}", gpu.info().renderer);

    let ops = Kernels::new(gpu.device());
    for (name, tour) in tours {
        if !wanted.is_empty() && !wanted.iter().any(|wanted| wanted == name) {
            continue;
        }
        // Recording compiles the kernels and launches none.
        drop(gpu.record(|| tour(&ops, &Memory::new(&gpu)))?);
    }

    let messages = std::mem::take(&mut *MESSAGES.0.lock().unwrap());
    let kernels = report::kernels(&messages)?;
    let (count, mut spilling) = (kernels.len(), Vec::new());
    for kernel in kernels {
        println!("{}: {}", kernel.name, kernel.statistics);
        if kernel.spills > 0 {
            spilling.push(format!("{} ({})", kernel.name, kernel.spills));
        }
    }
    ensure!(count > 0, "no kernel was compiled");
    ensure!(spilling.is_empty(), "{} spills in {}", gpu.info().renderer, spilling.join(", "));
    println!("{count} kernels compile with no spills on {}", gpu.info().renderer);
    Ok(())
}
