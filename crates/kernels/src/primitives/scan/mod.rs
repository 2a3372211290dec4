//! Running sums. One launch adds up each group's part, those sums are scanned in the same way, and
//! a last launch scans each part from its start.

use super::number::{Kind, Number};
use super::reduce::launch_sum;
use super::tiles::{self, group_count, sizes};
use crate::Kernels;
use crate::operation::{BindSlice, Operation};
use crate::tuning::Tunable;
use crate::variant::{Shader, Variant, shader};
use gles_compute::info::Family;
use gles_compute::{Buffer, Result};

static SHADER: Shader = shader!("scan.comp", "../tiles.glsl", "../addition.glsl");

pub(crate) static SCAN: Tunable = Tunable {
    name: "scan",
    candidates: &[sizes(64, 16), sizes(64, 4), sizes(128, 16), sizes(256, 8), sizes(8, 64)],
    default: |info| match info.identity.family {
        _ if info.identity.is_software => sizes(8, 64),
        Family::Adreno => sizes(128, 16),
        _ => sizes(64, 16),
    },
    shared_bytes: tiles::group_sum_bytes,
    workload: |gpu| {
        let input = tiles::typical_input(gpu)?;
        let output = gpu.zeroed(input.len())?;
        Ok(Box::new(move |ops| ops.exclusive_scan(&input, &output)))
    },
};

/// Whether a running sum includes the element in its own place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scan {
    Inclusive,
    Exclusive,
}

impl Kernels {
    /// Makes `output[i]` the sum of `input[..i]`. The two have one length.
    ///
    /// Each sum follows the rules of [`sum`](Self::sum), so a NaN or an infinity reaches only the
    /// sums after it. Float sums are rounded apart from each other, and so may fall by a rounding
    /// error even where no input is negative.
    ///
    /// ```
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// let ops = gles_compute_kernels::Kernels::new(gpu.device());
    /// let (lengths, starts) = (gpu.buffer(&[3u32, 0, 2, 5])?, gpu.zeroed(4)?);
    /// ops.exclusive_scan(&lengths, &starts)?;
    /// assert_eq!(gpu.read(&starts)?, [0, 3, 3, 5]);
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn exclusive_scan<T: Number>(
        &self,
        input: impl AsRef<Buffer<T>>,
        output: impl AsRef<Buffer<T>>,
    ) -> Result<()> {
        self.scan("exclusive_scan", Scan::Exclusive, input.as_ref(), output.as_ref())
    }

    /// Makes `output[i]` the sum of `input[..=i]`, by the rules of
    /// [`exclusive_scan`](Self::exclusive_scan).
    pub fn inclusive_scan<T: Number>(
        &self,
        input: impl AsRef<Buffer<T>>,
        output: impl AsRef<Buffer<T>>,
    ) -> Result<()> {
        self.scan("inclusive_scan", Scan::Inclusive, input.as_ref(), output.as_ref())
    }

    fn scan<T: Number>(
        &self,
        name: &'static str,
        scan: Scan,
        input: &Buffer<T>,
        output: &Buffer<T>,
    ) -> Result<()> {
        let mut op = self.begin(name)?;
        op.input("input", input)?;
        op.output("output", output)?;
        op.expect_len("output", output, input.len(), "one for each element of `input`")?;
        if input.is_empty() {
            return Ok(());
        }
        scan.run(&mut op, T::KIND, &input.cast()?, &output.cast()?)
    }
}

impl Scan {
    /// The running sums of some counts, in scratch memory.
    pub fn of_counts(self, op: &mut Operation, counts: &Buffer<u32>) -> Result<Buffer<u32>> {
        let sums = op.scratch(counts.len())?;
        self.run(op, Kind::Unsigned, counts, &sums)?;
        Ok(sums)
    }

    fn run(
        self,
        op: &mut Operation,
        kind: Kind,
        input: &Buffer<u32>,
        output: &Buffer<u32>,
    ) -> Result<()> {
        let sizes = op.sizes(&SCAN);
        let groups = group_count(sizes, input.len());
        let variant = Variant::of(&SHADER)
            .flag("IS_FLOAT", kind == Kind::Float)
            .flag("HAS_STARTS", groups > 1);
        let streams = [("Input", "input_offset", input), ("Output", "output_offset", output)];
        let mut launch = tiles::launch(op, variant, sizes, &streams)?;
        if groups > 1 {
            let (sums, starts) = (op.scratch(groups)?, op.scratch(groups)?);
            launch_sum(op, sizes, kind, input)?
                .bind_slice("Results", "results_offset", &sums)?
                .run_groups(groups)?;
            Self::Exclusive.run(op, kind, &sums, &starts)?;
            launch.bind("Starts", &starts);
        }
        launch.set("is_inclusive", self == Self::Inclusive).run_groups(groups)
    }
}
