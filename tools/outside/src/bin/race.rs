//! The checker finds a race that was planted in a user's kernel.

use gles_compute::{Device, ErrorKind, Result};
use gles_compute_check::{Checker, Kind};

fn main() -> Result<()> {
    let checker = Checker::new();
    let gpu = Device::builder().inspector(checker.clone()).build()?.lock()?;
    let kernel = gpu.kernel(include_str!("../../shaders/race.comp"))?;
    let launched = gpu.launch(&kernel).bind("Total", &gpu.buffer(&[0u32])?).run(64);
    assert_eq!(launched.map_err(|error| error.kind()), Err(ErrorKind::Refused));

    let findings = checker.findings();
    let found: Vec<_> = findings.iter().map(|finding| (finding.kind(), finding.line())).collect();
    assert_eq!(found, [(Kind::Race, 6)]);
    println!("race: {}", findings[0]);
    Ok(())
}
