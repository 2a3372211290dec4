//! Reordering the axes of a tensor.

use super::SOFTMAX_SIZES;
use super::tensor::{self, BindTensor};
use crate::Kernels;
use crate::variant::{Shader, Variant};
use gles_compute::types::Element;
use gles_compute::{Buffer, ErrorKind, Result};

static TRANSPOSE: Shader = neural_shader!("transpose.comp");

/// An axis of the output.
#[derive(Clone, Copy)]
struct Axis {
    len: usize,
    input_stride: usize,
    output_stride: usize,
}

/// The output's axes, innermost first, for a tensor of 32-bit words. Axes of length 1 are dropped
/// and neighbours that stay together are merged, so that the kernel divides as seldom as it can.
fn output_axes(shape: &[usize], order: &[usize]) -> Vec<Axis> {
    let mut axes: Vec<Axis> = Vec::new();
    let mut output_stride = 1;
    for &axis in order.iter().rev().filter(|axis| shape[**axis] > 1) {
        let (len, input_stride) = (shape[axis], shape[axis + 1..].iter().product());
        match axes.last_mut() {
            Some(inner) if inner.input_stride * inner.len == input_stride => inner.len *= len,
            _ => axes.push(Axis { len, input_stride, output_stride }),
        }
        output_stride *= len;
    }
    if axes.is_empty() {
        axes.push(Axis { len: 1, input_stride: 1, output_stride: 1 });
    }
    axes
}

impl Kernels {
    /// Reorders the axes of a tensor, as NumPy's `transpose` and PyTorch's `permute` do: axis `i`
    /// of the output is axis `order[i]` of the input, whose shape is `shape`. Every bit is kept.
    ///
    /// A matrix is transposed by `[1, 0]`, and `[0, 2, 3, 1]` moves an image's channels to the end.
    ///
    /// # Errors
    /// When `order` does not name each axis once, a length does not match the shape, `output`
    /// overlaps `input`, or `T` is not made of 32-bit numbers.
    pub fn transpose<T: Element, const RANK: usize>(
        &self,
        input: impl AsRef<Buffer<T>>,
        output: impl AsRef<Buffer<T>>,
        shape: [usize; RANK],
        order: [usize; RANK],
    ) -> Result<()> {
        let (input, output) = (input.as_ref(), output.as_ref());
        let mut op = self.begin("transpose")?;
        if !(0..RANK).all(|axis| order.contains(&axis)) {
            let message =
                format!("the order is {order:?}, but must name each axis below {RANK} once");
            return Err(op.error(ErrorKind::OutOfRange, message));
        }
        let words = tensor::words_in::<T>(&op)?;
        tensor::input(&mut op, "input", input, &shape)?;
        tensor::output(&mut op, "output", output, &order.map(|axis| shape[axis]))?;
        if output.is_empty() {
            return Ok(());
        }

        let (input, output) = (input.cast::<u32>()?, output.cast::<u32>()?);
        let axes = output_axes(&[&shape[..], &[words]].concat(), &[&order[..], &[RANK]].concat());
        let input_axis = axes.iter().position(|axis| axis.input_stride == 1).unwrap_or(0);
        let jobs = axes.iter().enumerate().map(|(index, axis)| {
            if index == 0 || index == input_axis { axis.len.div_ceil(4) } else { axis.len }
        });
        let jobs: usize = jobs.product();
        let uniforms: Vec<[i32; 3]> = axes
            .iter()
            .map(|axis| [axis.len, axis.input_stride, axis.output_stride].map(|count| count as i32))
            .collect();

        let variant = Variant::of(&TRANSPOSE)
            .define("GROUP_SIZE", op.sizes(&SOFTMAX_SIZES).group[0])
            .define("RANK", axes.len())
            .define("INPUT_AXIS", input_axis)
            .flag("INPUT_IS_ALIGNED", tensor::is_aligned(&input, axes[input_axis].len))
            .flag("OUTPUT_IS_ALIGNED", tensor::is_aligned(&output, axes[0].len));
        let mut launch = op.launch(variant)?;
        launch.bind_tensor("Input", "input_offset", &input)?;
        launch.bind_tensor("Output", "output_offset", &output)?;
        launch.set("axes", uniforms).set("jobs", jobs).run(jobs)
    }
}
