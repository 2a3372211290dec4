//! Softmax, with the masks that attention needs.

use super::SOFTMAX_SIZES;
use super::teams::{Jobs, Teams};
use super::tensor::{self, BindTensor};
use crate::Kernels;
use crate::operation::Operation;
use crate::variant::{Shader, Variant};
use gles_compute::{Buffer, ErrorKind, Result};

static SOFTMAX: Shader = neural_shader!("softmax.comp");

/// The shape and options of [`Kernels::softmax`]. An array `[rows, columns]` goes wherever this
/// does.
#[derive(Clone, Debug)]
#[must_use]
pub struct Softmax {
    shape: [usize; 2],
    batch: usize,
    is_causal: bool,
    mask: Option<Buffer<f32>>,
}

impl Softmax {
    /// Softmax along each row of a matrix whose `shape` is `[rows, columns]`. In attention, those
    /// are the queries and the keys.
    pub fn new(shape: [usize; 2]) -> Self {
        Self { shape, batch: 1, is_causal: false, mask: None }
    }

    /// Takes `count` matrices that follow one another, such as one for each head.
    pub fn batch(self, count: usize) -> Self {
        Self { batch: count, ..self }
    }

    /// Hides later keys from each query. The last row of a matrix sees every column, and each row
    /// before it sees one fewer, so the keys may start with those of a cache.
    ///
    /// Give the heads as a [`batch`](Self::batch). More rows than columns are an error, since the
    /// first rows would see nothing.
    pub fn causal(self) -> Self {
        Self { is_causal: true, ..self }
    }

    /// Adds `mask` to the scores. Minus infinity hides a score, even one that is NaN. The mask is
    /// one row, one matrix or the whole batch, and is repeated to cover the scores.
    pub fn mask(self, mask: impl AsRef<Buffer<f32>>) -> Self {
        Self { mask: Some(mask.as_ref().clone()), ..self }
    }

    fn declare_mask(&self, op: &mut Operation, mask: &Buffer<f32>) -> Result<()> {
        op.input("mask", mask)?;
        let [rows, columns] = self.shape;
        let matrix = rows.saturating_mul(columns);
        let batch = matrix.saturating_mul(self.batch);
        if [columns, matrix, batch].contains(&mask.len()) {
            return Ok(());
        }
        let message = format!(
            "`mask` has {} elements, but needs {columns} for a row, {matrix} for a matrix, or \
             {batch} for the batch",
            mask.len()
        );
        Err(op.error(ErrorKind::Mismatch, message))
    }
}

options_from!(Softmax, [usize; 2]);

impl Kernels {
    /// Turns each row of scores into shares that sum to 1. No score is too large.
    ///
    /// `softmax` is `[rows, columns]`, or a [`Softmax`] with a batch and masks. A score that is
    /// hidden or minus infinity gets 0, and a row of only those is all zeros. Scores of plus
    /// infinity share the row equally. A NaN that is not hidden makes its whole row NaN.
    ///
    /// # Errors
    /// When a length does not match the shape, `output` overlaps an input, or a
    /// [causal](Softmax::causal) matrix has more rows than columns.
    pub fn softmax(
        &self,
        input: impl AsRef<Buffer<f32>>,
        output: impl AsRef<Buffer<f32>>,
        softmax: impl Into<Softmax>,
    ) -> Result<()> {
        let (input, output, softmax) = (input.as_ref(), output.as_ref(), softmax.into());
        let Softmax { shape: [rows, columns], batch, is_causal, ref mask } = softmax;
        let shape = &[batch, rows, columns][usize::from(batch == 1)..];
        let mut op = self.begin("softmax")?;
        tensor::input(&mut op, "input", input, shape)?;
        tensor::output(&mut op, "output", output, shape)?;
        if let Some(mask) = mask {
            softmax.declare_mask(&mut op, mask)?;
        }
        if output.is_empty() {
            return Ok(());
        }
        if is_causal && rows > columns {
            let message = format!(
                "a causal matrix has {rows} queries but only {columns} keys, so its first rows \
                 would see nothing; give the heads with `batch`, not as more rows"
            );
            return Err(op.error(ErrorKind::Mismatch, message));
        }

        let steps = columns.div_ceil(4);
        let jobs = Jobs { count: batch * rows, steps, passes: 3, steps_are_adjacent: true };
        let teams = Teams::new(&op, &SOFTMAX_SIZES, jobs, &format!("a row of {columns}"))?;
        let is_aligned = |buffer| tensor::is_aligned(buffer, columns);
        let variant = teams
            .define(Variant::of(&SOFTMAX))
            .flag("HAS_MASK", mask.is_some())
            .flag("INPUT_IS_ALIGNED", is_aligned(input))
            .flag("OUTPUT_IS_ALIGNED", is_aligned(output) && mask.iter().all(is_aligned));
        let mut launch = op.launch(variant)?;
        launch.bind_tensor("Input", "input_offset", input)?;
        launch.bind_tensor("Output", "output_offset", output)?;
        if let Some(mask) = mask {
            launch.bind_tensor("Mask", "mask_offset", mask)?.set("mask_rows", mask.len() / columns);
        }
        teams.run(launch.set("rows", rows).set("columns", columns).set("is_causal", is_causal))
    }
}
