//! Matrix products, and products of a matrix and a vector.

use super::epilogue::{Epilogue, epilogue_methods};
use super::teams::{Jobs, Teams};
use super::tensor::{self, BindTensor, MOST_LOOP_ROUNDS};
use super::tiles::Tiling;
use super::{MATMUL_SIZES, MATVEC_SIZES, Weights};
use crate::Kernels;
use crate::operation::Operation;
use crate::variant::{Shader, Variant};
use gles_compute::{Buffer, Launch, Result};

static MATMUL: Shader = neural_shader!("matmul.comp");
static MATVEC: Shader = neural_shader!("matvec.comp");

/// The shape and options of [`Kernels::matmul`]. An array `[m, k, n]` goes wherever this does.
///
/// The output channels are the `n` columns. In a batch, each product has its own `b`, bias and
/// int8 scales. To use one `b` for a whole batch, multiply `m` by the batch's size instead.
#[derive(Clone, Debug)]
#[must_use]
pub struct Matmul {
    shape: [usize; 3],
    batch: usize,
    b_is_transposed: bool,
    b_is_interleaved: bool,
    pub(super) epilogue: Epilogue,
}

impl Matmul {
    /// The product of an `m` x `k` matrix and a `k` x `n` one, for a `shape` of `[m, k, n]`.
    pub fn new(shape: [usize; 3]) -> Self {
        let epilogue = Epilogue::NONE;
        Self { shape, batch: 1, b_is_transposed: false, b_is_interleaved: false, epilogue }
    }

    /// Makes `count` products, of matrices that follow one another in each buffer.
    pub fn batch(self, count: usize) -> Self {
        Self { batch: count, ..self }
    }

    /// Takes `b` as stored `n` x `k`, like the keys in attention and PyTorch's linear weights.
    pub fn transpose_b(self) -> Self {
        Self { b_is_transposed: true, ..self }
    }

    /// Takes the batch's `b` matrices as stored with their rows interleaved: `[k, batch, n]`, or
    /// `[n, batch, k]` with [`transpose_b`](Self::transpose_b).
    ///
    /// Attention can then read its keys and values as `[tokens, heads, depth]`, which is how they
    /// are computed, and how a cache of them grows.
    pub fn interleave_b(self) -> Self {
        Self { b_is_interleaved: true, ..self }
    }

    epilogue_methods!();

    /// The rows and the columns of one `b`, as it is stored.
    fn b_matrix(&self) -> [usize; 2] {
        let [_, k, n] = self.shape;
        if self.b_is_transposed { [n, k] } else { [k, n] }
    }

    fn b_shape(&self) -> Vec<usize> {
        let matrix @ [rows, columns] = self.b_matrix();
        if self.b_is_interleaved { vec![rows, self.batch, columns] } else { self.batched(&matrix) }
    }

    /// A shape with the batch in front, if there is one.
    fn batched(&self, shape: &[usize]) -> Vec<usize> {
        [self.batch].iter().filter(|batch| **batch != 1).chain(shape).copied().collect()
    }

    /// Launches the product, whose arguments have been declared.
    pub(super) fn run(
        &self,
        op: &mut Operation,
        a: &Buffer<f32>,
        b: &Weights,
        c: &Buffer<f32>,
    ) -> Result<()> {
        if c.is_empty() {
            return Ok(());
        }
        let [m, k, n] = self.shape;
        let steps = k.div_ceil(4);
        if m == 1 || steps > MOST_LOOP_ROUNDS {
            let count = self.batch * m * n.div_ceil(4);
            let jobs = Jobs { count, steps, passes: 1, steps_are_adjacent: self.b_is_transposed };
            let teams = Teams::new(op, &MATVEC_SIZES, jobs, &format!("a sum of {k} terms"))?;
            teams.run(&mut self.launch(op, teams.define(Variant::of(&MATVEC)), a, b, c)?)
        } else {
            let tiling = Tiling { columns: n, rows: m, stacked: 1, layers: self.batch };
            let grid = tiling.fit(op.sizes(&MATMUL_SIZES));
            grid.run(&mut self.launch(op, grid.define(Variant::of(&MATMUL)), a, b, c)?)
        }
    }

    fn launch(
        &self,
        op: &mut Operation,
        variant: Variant,
        a: &Buffer<f32>,
        b: &Weights,
        c: &Buffer<f32>,
    ) -> Result<Launch> {
        let [m, k, n] = self.shape;
        let [b_rows, b_columns] = self.b_matrix();
        let (row_stride, matrix_stride) = if self.b_is_interleaved {
            (self.batch * b_columns, b_columns)
        } else {
            (b_columns, b_rows * b_columns)
        };
        let variant = b
            .define(variant, b_columns)
            .flag("WEIGHTS_ARE_TRANSPOSED", self.b_is_transposed)
            .flag("INPUT_IS_ALIGNED", tensor::is_aligned(a, k));
        let mut launch = self.epilogue.launch(op, variant, b, c, n)?;
        launch.bind_tensor("Input", "input_offset", a)?;
        launch.set("rows", m).set("terms", k).set("columns", n);
        launch.set("weights_stride", row_stride).set("matrix_stride", matrix_stride);
        Ok(launch)
    }
}

/// The shape and options of [`Kernels::matvec`]. An array `[rows, columns]` goes wherever this does.
///
/// The output channels are the rows. In a batch, each product has its own matrix, bias and int8
/// scales.
#[derive(Clone, Debug)]
#[must_use]
pub struct Matvec {
    shape: [usize; 2],
    batch: usize,
    epilogue: Epilogue,
}

impl Matvec {
    /// The product of a matrix whose `shape` is `[rows, columns]` and a vector of `columns`.
    pub fn new(shape: [usize; 2]) -> Self {
        Self { shape, batch: 1, epilogue: Epilogue::NONE }
    }

    /// Makes `count` products, of matrices and vectors that follow one another in each buffer.
    pub fn batch(self, count: usize) -> Self {
        Self { batch: count, ..self }
    }

    epilogue_methods!();
}

options_from!(Matmul, [usize; 3]);
options_from!(Matvec, [usize; 2]);

impl Kernels {
    /// Multiplies row-major matrices: `c = activation(scale * a b + bias + residual)`.
    ///
    /// `product` is `[m, k, n]`, where `a` is `m` x `k`, `b` is `k` x `n` and `c` is `m` x `n`, or
    /// a [`Matmul`] with more options. A sum of no terms is 0.
    ///
    /// # Errors
    /// When a length does not match the shape, or `c` overlaps an input.
    pub fn matmul(
        &self,
        a: impl AsRef<Buffer<f32>>,
        b: impl Into<Weights>,
        c: impl AsRef<Buffer<f32>>,
        product: impl Into<Matmul>,
    ) -> Result<()> {
        let (a, b, c, product) = (a.as_ref(), b.into(), c.as_ref(), product.into());
        let [m, k, n] = product.shape;
        let (channels, c_shape) = (product.batched(&[n]), product.batched(&[m, n]));

        let mut op = self.begin("matmul")?;
        tensor::input(&mut op, "a", a, &product.batched(&[m, k]))?;
        b.declare(&mut op, "b", &product.b_shape(), &channels)?;
        tensor::output(&mut op, "c", c, &c_shape)?;
        product.epilogue.declare(&mut op, &channels, &c_shape)?;
        product.run(&mut op, a, &b, c)
    }

    /// Multiplies a row-major matrix by a vector:
    /// `output = activation(scale * matrix vector + bias + residual)`.
    ///
    /// `product` is the matrix's `[rows, columns]`, or a [`Matvec`] with more options.
    ///
    /// # Errors
    /// When a length does not match the shape, or `output` overlaps an input.
    pub fn matvec(
        &self,
        matrix: impl Into<Weights>,
        vector: impl AsRef<Buffer<f32>>,
        output: impl AsRef<Buffer<f32>>,
        product: impl Into<Matvec>,
    ) -> Result<()> {
        let (matrix, vector, output) = (matrix.into(), vector.as_ref(), output.as_ref());
        let Matvec { shape: [rows, columns], batch, epilogue } = product.into();
        let product = Matmul { batch, epilogue, ..Matmul::new([1, columns, rows]).transpose_b() };
        let channels = product.batched(&[rows]);

        let mut op = self.begin("matvec")?;
        matrix.declare(&mut op, "matrix", &product.batched(&[rows, columns]), &channels)?;
        tensor::input(&mut op, "vector", vector, &product.batched(&[columns]))?;
        tensor::output(&mut op, "output", output, &channels)?;
        product.epilogue.declare(&mut op, &channels, &channels)?;
        product.run(&mut op, vector, &matrix, output)
    }
}
