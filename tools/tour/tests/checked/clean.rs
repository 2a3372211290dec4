//! The kernels have no finding, and the driver writes what the checker does.

use crate::{choose_candidate, run};
use anyhow::{Result, ensure};
use gles_compute::info::Limits;
use gles_compute::{Device, DeviceBuilder};
use gles_compute_check::{Checker, Options};
use gles_compute_kernels::Kernels;
use tour::{OTHER_TOURS, TOURS};

/// Integers must equal the driver's, and floats must be within 1e-4 of their size.
fn comparing() -> Options {
    Options::new().compare_with_driver(1e-4)
}

fn checked(
    builder: DeviceBuilder,
    options: Options,
    work: impl FnOnce(&Kernels) -> Result<()>,
) -> Result<()> {
    let checker = Checker::with_options(options);
    let builder = builder.inspector(checker.clone());
    work(&Kernels::new(&builder.build()?))?;
    // Warnings count too, since one says that a launch was not compared.
    let findings = Vec::from_iter(checker.findings().iter().map(ToString::to_string));
    ensure!(findings.is_empty(), "{}", findings.join("\n\n"));
    ensure!(checker.launches() > 0, "the checker saw no launch");
    println!("{} launches are clean", checker.launches());
    Ok(())
}

#[test]
#[ignore = "slow; run `scripts/ci checked`"]
fn the_library_is_clean_on_the_portable_limits() -> Result<()> {
    checked(Device::builder().limits(Limits::portable()), comparing(), |ops| {
        choose_candidate(ops, 0)?;
        Ok(run(ops, TOURS)?)
    })
}

#[test]
#[ignore = "slow; run `scripts/ci checked`"]
fn the_library_is_clean_at_every_choice_of_sizes() -> Result<()> {
    checked(Device::builder(), comparing(), |ops| {
        let counts = Kernels::tunables().map(|name| ops.candidates(name).unwrap().len());
        for number in 0..counts.max().unwrap() {
            choose_candidate(ops, number)?;
            run(ops, TOURS)?;
        }
        Ok(())
    })
}

#[test]
fn the_includes_the_examples_and_the_built_in_kernels_are_clean() -> Result<()> {
    checked(Device::builder(), comparing(), |ops| Ok(run(ops, OTHER_TOURS)?))
}

/// It judges the driver's results itself, and writes floats as integers, which allow no rounding.
#[test]
fn the_self_test_is_clean() -> Result<()> {
    checked(Device::builder(), Options::new(), |ops| {
        let report = ops.device().lock()?.self_test();
        ensure!(report.passed(), "{report}");
        Ok(())
    })
}
