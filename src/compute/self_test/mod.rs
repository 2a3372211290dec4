//! Known-answer kernels, for deciding at start-up whether to trust a GPU.

mod buffers;
mod images;

use super::device::Gpu;
use crate::error::{ErrorKind, Result, ensure, error};
use std::fmt;

/// How one check ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The answer was right.
    Passed,
    /// The answer was wrong, or the driver failed. The text says how.
    Failed(String),
    /// The device does not claim this feature. The text says what it lacks.
    Unsupported(String),
}

/// One check of a [`SelfTest`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// What it checks, such as `shared memory` or `image rgba16f`.
    pub name: &'static str,
    /// How it ended.
    pub outcome: Outcome,
}

/// The results of [`Gpu::self_test`]. It displays as a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct SelfTest {
    /// Every check, in the order that they ran.
    pub checks: Vec<Check>,
}

impl SelfTest {
    /// Whether no check failed.
    pub fn passed(&self) -> bool {
        !self.checks.iter().any(|check| matches!(check.outcome, Outcome::Failed(_)))
    }
}

impl fmt::Display for SelfTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.checks.iter().try_for_each(|Check { name, outcome }| match outcome {
            Outcome::Passed => writeln!(f, "{name:24} passed"),
            Outcome::Failed(how) => writeln!(f, "{name:24} FAILED: {how}"),
            Outcome::Unsupported(why) => writeln!(f, "{name:24} unsupported: {why}"),
        })
    }
}

type Test = (&'static str, fn(&Gpu) -> Result<()>);

fn compare<T: PartialEq + fmt::Debug>(what: &str, found: &[T], expected: &[T]) -> Result<()> {
    ensure!(
        found.len() == expected.len(),
        Driver,
        "{what} has {} values, not {}",
        found.len(),
        expected.len()
    );
    match found.iter().zip(expected).position(|(found, expected)| found != expected) {
        Some(at) => {
            Err(error!(Driver, "{what}[{at}] is {:?}, and should be {:?}", found[at], expected[at]))
        }
        None => Ok(()),
    }
}

/// The same well-mixed numbers on every run.
fn scrambled(index: u32) -> u32 {
    let product = (index + 1).wrapping_mul(0x9e37_79b1);
    (product ^ product >> 15).wrapping_mul(0x85eb_ca6b)
}

impl Gpu {
    /// Runs small kernels with known answers through each feature that compute relies on.
    ///
    /// It compiles about 40 kernels, so run it once for each driver version, off the UI thread.
    ///
    /// ```
    /// let report = gles_compute::Device::new()?.lock()?.self_test();
    /// if !report.passed() {
    ///     println!("taking the CPU path:\n{report}");
    /// }
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn self_test(&self) -> SelfTest {
        let checks = buffers::TESTS.iter().chain(images::TESTS).map(|(name, test)| {
            let outcome = match test(self) {
                Ok(()) => Outcome::Passed,
                Err(error) if error.kind() == ErrorKind::Unsupported => {
                    Outcome::Unsupported(error.to_string())
                }
                Err(error) => Outcome::Failed(error.to_string()),
            };
            Check { name, outcome }
        });
        SelfTest { checks: checks.collect() }
    }
}
