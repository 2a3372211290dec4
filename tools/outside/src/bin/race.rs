//! The checker finds a race that was planted in a user's kernel.

use gles_compute::{Device, Result};
use gles_compute_check::{Checker, Kind};

fn main() -> Result<()> {
    let checker = Checker::new();
    let gpu = Device::builder().inspector(checker.clone()).build()?.lock()?;
    let kernel = gpu.kernel(include_str!("../../shaders/race.comp"))?;
    gpu.launch(&kernel).bind("Total", &gpu.buffer(&[0u32])?).run(64)?;

    let findings = checker.findings();
    let found: Vec<_> = findings.iter().map(|finding| (finding.kind(), finding.line())).collect();
    assert_eq!(found, [(Kind::Race, 6)]);
    println!("race: {}", findings[0]);
    Ok(())
}
