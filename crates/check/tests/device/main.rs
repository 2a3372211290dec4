//! The checker as the inspector of a device, on the real driver.

mod comparing;
mod debugging;
mod launches;
mod resources;
mod textures;

use gles_compute::{Device, ErrorKind, Gpu, Result};
use gles_compute_check::{Checker, Finding, Kind, Level, Options};

/// Adds 1 to as many `values` as there are invocations, with no bounds test, on line 3.
const INCREMENT: &str = "layout(local_size_x = 8) in;
    layout(std430) buffer Values { uint values[]; };
    void main() { values[gl_GlobalInvocationID.x] += 1u; }";

fn checked(options: Options) -> Result<(Gpu, Checker)> {
    let checker = Checker::with_options(options);
    Ok((Device::builder().inspector(checker.clone()).build()?.lock()?, checker))
}

/// A device on which the checker must agree with the driver, and must check everything.
fn compared() -> Result<(Gpu, Checker)> {
    checked(Options::new().compare_with_driver(1e-5).level(Kind::NotCompared, Level::Error))
}

/// Takes the checker's one finding.
#[track_caller]
fn only_finding(checker: &Checker, kind: Kind) -> Finding {
    let [finding] = &checker.findings()[..] else { panic!("{checker:?}") };
    assert_eq!(finding.kind(), kind, "{finding}");
    checker.clear();
    finding.clone()
}

/// Asserts that a launch was refused for one finding, which its error holds.
#[track_caller]
fn refused(result: Result<()>, checker: &Checker, kind: Kind) -> Finding {
    let (error, finding) = (result.unwrap_err(), only_finding(checker, kind));
    assert_eq!(error.kind(), ErrorKind::Refused, "{error}");
    assert!(error.to_string().contains(finding.message()), "{error}");
    finding
}
