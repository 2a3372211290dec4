//! Element-wise maps from a GLSL expression.

use super::number::Kind;
use super::tiles::{self, Stream, group_count, sizes};
use super::{Expression, Number};
use crate::Kernels;
use crate::operation::Operation;
use crate::tuning::Tunable;
use crate::variant::{Shader, Variant, shader};
use gles_compute::info::Family;
use gles_compute::{Buffer, Result};

static SHADER: Shader = shader!("map.comp", "../expression.glsl", "../tiles.glsl");

pub(crate) static MAP: Tunable = Tunable {
    name: "map",
    candidates: &[sizes(64, 4), sizes(64, 16), sizes(128, 4), sizes(256, 8), sizes(8, 1024)],
    default: |info| match info.identity.family {
        _ if info.identity.is_software => sizes(8, 1024),
        Family::Adreno => sizes(128, 4),
        _ => sizes(64, 4),
    },
    shared_bytes: |_| 0,
    workload: |gpu| {
        let values = tiles::typical_input(gpu)?;
        Ok(Box::new(move |ops| ops.map_in_place(&values, "3u * x + i")))
    },
};

impl Kernels {
    /// Makes `output[i]` the value of an [`Expression`] in which `x` is `input[i]`. The two buffers
    /// have one length.
    ///
    /// The value is converted to the output's type as a GLSL constructor converts it, so `x > 0.5`
    /// gives 0 or 1. Arithmetic is the GPU's, also on NaN, infinities and -0.
    pub fn map<T: Number, R: Number>(
        &self,
        input: impl AsRef<Buffer<T>>,
        output: impl AsRef<Buffer<R>>,
        expression: impl Into<Expression>,
    ) -> Result<()> {
        let (input, output) = (input.as_ref(), output.as_ref());
        let mut op = self.begin("map")?;
        op.input("input", input)?;
        op.output("output", output)?;
        op.expect_len("output", output, input.len(), "one for each element of `input`")?;
        run(&mut op, &expression.into(), &[T::KIND], &[("X", "x_offset", &input.cast()?)], output)
    }

    /// Like [`map`](Self::map), replacing each of `values`.
    pub fn map_in_place<T: Number>(
        &self,
        values: impl AsRef<Buffer<T>>,
        expression: impl Into<Expression>,
    ) -> Result<()> {
        let mut op = self.begin("map_in_place")?;
        op.output("values", values.as_ref())?;
        run(&mut op, &expression.into(), &[T::KIND], &[], values.as_ref())
    }

    /// Like [`map`](Self::map), with two inputs, whose elements the expression calls `x` and `y`.
    pub fn zip_map<X: Number, Y: Number, R: Number>(
        &self,
        x: impl AsRef<Buffer<X>>,
        y: impl AsRef<Buffer<Y>>,
        output: impl AsRef<Buffer<R>>,
        expression: impl Into<Expression>,
    ) -> Result<()> {
        let (x, y, output) = (x.as_ref(), y.as_ref(), output.as_ref());
        let mut op = self.begin("zip_map")?;
        op.input("x", x)?;
        op.input("y", y)?;
        op.output("output", output)?;
        op.expect_len("y", y, x.len(), "one for each element of `x`")?;
        op.expect_len("output", output, x.len(), "one for each element of `x`")?;
        let inputs = [("X", "x_offset", &x.cast()?), ("Y", "y_offset", &y.cast()?)];
        run(&mut op, &expression.into(), &[X::KIND, Y::KIND], &inputs, output)
    }
}

/// With no `inputs`, `x` is the output's own element.
fn run<R: Number>(
    op: &mut Operation,
    expression: &Expression,
    kinds: &[Kind],
    inputs: &[Stream],
    output: &Buffer<R>,
) -> Result<()> {
    let function = expression.check(op, kinds, R::KIND.glsl_type())?;
    let variant = Variant::of(&SHADER)
        .define("RESULT_BITS", R::KIND.glsl_encoder())
        .flag("IN_PLACE", inputs.is_empty())
        .flag("HAS_Y", inputs.len() == 2);
    let (sizes, output) = (op.sizes(&MAP), output.cast()?);
    let streams = [inputs, &[("Output", "output_offset", &output)]].concat();
    function.launch(op, variant, sizes, &streams)?.run_groups(group_count(sizes, output.len()))
}
