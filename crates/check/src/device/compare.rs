//! Compares what the driver wrote with the checker's result.

use crate::code::Op;
use crate::outputs::{Output, Pair};
use crate::{Finding, Kind, Report};
use gles_compute::image::Dimension;
use gles_compute::inspect::Snapshot;
use gles_compute::types::Scalar;

/// Why the checker's result need not be the driver's, if that is known before the driver runs.
pub(super) fn obstacle(report: &Report, launch: &Snapshot, has_gaps: bool) -> Option<Finding> {
    let reason = if !report.is_faultless || has_gaps {
        "it has a finding that is allowed or only a warning"
    } else if launch.textures.iter().any(|texture| texture.dimension == Dimension::External) {
        "each driver converts and filters an external image in its own way"
    } else {
        return None;
    };
    Some(not_compared(report.program.name(), reason))
}

fn not_compared(kernel: &str, reason: &str) -> Finding {
    let message = format!("the launch has no one right result to hold the driver to: {reason}");
    let fix = "test its output another way, and then allow `NotCompared` for the kernel";
    Finding::new(Kind::NotCompared, kernel, message, fix)
}

/// The first element of the outputs that differs by more than the tolerance, as a finding.
/// `written` is the launch's memory as the driver left it.
pub(super) fn first_mismatch(report: &Report, written: &[u32], tolerance: f64) -> Option<Finding> {
    let (output, pair, count) = report.outputs().find_map(|output| {
        let spread = mediump_spread(report, output);
        let copies = [&report.memory[..], written].map(|memory| output.within(memory));
        let mut wrong = output.differing(copies).filter(|pair| !agrees(pair, tolerance, spread));
        Some((output, wrong.next()?, 1 + wrong.count() as u64))
    })?;
    let (kernel, element) = (report.program.name(), output.scalar_name(&pair));
    let (ours, theirs) = (pair.show(0), pair.show(1));
    let message = format!("the driver wrote {theirs} to `{element}`, and the checker {ours}");
    if report.program.0.code.has(Op::depends_on_order) {
        let reason = format!("{message}, but the result may depend on the order of its atomics");
        return Some(Finding { identity: "order".into(), ..not_compared(kernel, &reason) });
    }
    let fix = "if the difference is rounding, raise the tolerance of `compare_with_driver`. If \
               not, the fault is likely the driver's, since the kernel has no other finding";
    let finding = Finding::new(Kind::DriverMismatch, kernel, message, fix);
    Some(Finding {
        variable: Some(element),
        count,
        identity: output.resource.name.clone(),
        ..finding
    })
}

/// How far a driver may stray by running `mediump` at 16 bits. It may round at other steps than
/// the checker does, so this is twice the largest difference that the checker saw.
fn mediump_spread(report: &Report, output: Output) -> f64 {
    let difference = report.differences().iter().find(|it| it.output == output.resource.name);
    difference.map_or(0.0, |difference| 2.0 * difference.largest)
}

fn agrees(pair: &Pair, tolerance: f64, spread: f64) -> bool {
    let scale = if pair.scalar == Scalar::Float { pair.values[0].abs().max(1.0) } else { 1.0 };
    // Two neighbouring codes of a format are `rounding` apart only until they are made floats.
    pair.distance().is_finite()
        && pair.distance() <= tolerance * scale + 1.01 * pair.rounding + spread
}
