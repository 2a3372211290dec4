//! Looking up rows of a table.

use super::tensor::{self, BindTensor};
use super::{SOFTMAX_SIZES, Weights};
use crate::Kernels;
use crate::operation::Operation;
use crate::variant::{Shader, Variant};
use gles_compute::types::Element;
use gles_compute::{Buffer, Launch, Result};

static GATHER: Shader = neural_shader!("gather.comp");

/// Runs gather.comp on a table of `[rows, columns]`, which `bind_table` binds.
fn run(
    op: &Operation,
    variant: Variant,
    indices: &Buffer<u32>,
    output: &Buffer<u32>,
    [rows, columns]: [usize; 2],
    bind_table: impl FnOnce(&mut Launch) -> Result<()>,
) -> Result<()> {
    if output.is_empty() {
        return Ok(());
    }
    let variant = variant
        .define("GROUP_SIZE", op.sizes(&SOFTMAX_SIZES).group[0])
        .flag("OUTPUT_IS_ALIGNED", tensor::is_aligned(output, columns));
    let mut launch = op.launch(variant)?;
    bind_table(&mut launch)?;
    launch.bind_tensor("Indices", "indices_offset", indices)?;
    launch.bind_tensor("Output", "output_offset", output)?;
    let jobs = indices.len() * columns.div_ceil(4);
    launch.set("rows", rows).set("columns", columns).set("jobs", jobs).run(jobs)
}

impl Kernels {
    /// Copies row `indices[i]` of a table, whose `shape` is `[rows, columns]`, to row `i` of
    /// `output`. Every bit is kept. An index past the last row gives a row of zeros.
    ///
    /// # Errors
    /// When a length does not match the shape, `output` overlaps an input, or `T` is not made of
    /// 32-bit numbers.
    pub fn gather<T: Element>(
        &self,
        table: impl AsRef<Buffer<T>>,
        indices: impl AsRef<Buffer<u32>>,
        output: impl AsRef<Buffer<T>>,
        shape: [usize; 2],
    ) -> Result<()> {
        let (table, indices, output) = (table.as_ref(), indices.as_ref(), output.as_ref());
        let mut op = self.begin("gather")?;
        let words = tensor::words_in::<T>(&op)?;
        tensor::input(&mut op, "table", table, &shape)?;
        op.input("indices", indices)?;
        tensor::output(&mut op, "output", output, &[indices.len(), shape[1]])?;

        let (table, columns) = (table.cast::<u32>()?, shape[1].saturating_mul(words));
        let variant = Variant::of(&GATHER)
            .flag("HAS_SCALES", false)
            .flag("INPUT_IS_ALIGNED", tensor::is_aligned(&table, columns));
        run(&op, variant, indices, &output.cast()?, [shape[0], columns], |launch| {
            launch.bind_tensor("Input", "input_offset", &table).map(drop)
        })
    }

    /// Looks up embeddings: like [`gather`](Self::gather), but the table is [`Weights`] in any
    /// format, and its rows are widened to `f32`. An int8 table has a scale for each row, so it
    /// can also be the matrix of a language model's last [`matvec`](Self::matvec).
    ///
    /// # Errors
    /// When a length does not match the shape, or `output` overlaps an input.
    pub fn embed(
        &self,
        table: impl Into<Weights>,
        indices: impl AsRef<Buffer<u32>>,
        output: impl AsRef<Buffer<f32>>,
        shape: [usize; 2],
    ) -> Result<()> {
        let (table, indices, output) = (table.into(), indices.as_ref(), output.as_ref());
        let [rows, columns] = shape;
        let mut op = self.begin("embed")?;
        table.declare(&mut op, "table", &shape, &[rows])?;
        op.input("indices", indices)?;
        tensor::output(&mut op, "output", output, &[indices.len(), columns])?;

        let variant = Variant::of(&GATHER).flag("HAS_SCALES", table.scales().is_some());
        run(&op, table.define(variant, columns), indices, &output.cast()?, shape, |launch| {
            if let Some(scales) = table.scales() {
                launch.bind_tensor("Scales", "scales_offset", scales)?;
            }
            table.bind(launch)
        })
    }
}
