//! The neural-network operations. Each call has an output of its own, so that every result is
//! compared.

use crate::Memory;
use gles_compute::types::{Element, F16};
use gles_compute::{Buffer, Result};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::neural::{
    Activation, Conv2d, LayerNorm, Matmul, Matvec, Pool, Softmax, Weights,
};

pub fn tour(ops: &Kernels, memory: &Memory) -> Result<()> {
    // The first is read and written by vectors, and the second by scalars.
    for (offset, width) in [(0, 12), (1, 7)] {
        let stop = Stop { ops, memory, offset, width };
        stop.products()?;
        stop.convolutions()?;
        stop.summaries()?;
        stop.moves()?;
    }
    Ok(())
}

struct Stop<'a> {
    ops: &'a Kernels,
    memory: &'a Memory<'a>,
    /// Where each slice starts in its buffer.
    offset: usize,
    /// The length of the innermost axes.
    width: usize,
}

impl Stop<'_> {
    fn slice_of<T: Element>(&self, len: usize, element: impl Fn(i8) -> T) -> Result<Buffer<T>> {
        let elements = (0..self.offset + len).map(|index| element((index * 37 % 251) as i8));
        Ok(self.memory.buffer(&elements.collect::<Vec<_>>())?.slice(self.offset..))
    }

    fn floats(&self, len: usize) -> Result<Buffer<f32>> {
        self.slice_of(len, |byte| f32::from(byte) / 100.0)
    }

    fn halves(&self, len: usize) -> Result<Buffer<F16>> {
        self.slice_of(len, |byte| F16::from_f32(f32::from(byte) / 100.0))
    }

    fn bytes(&self, len: usize, channels: usize) -> Result<Weights> {
        Ok(Weights::int8(self.slice_of(len, |byte| byte)?, self.floats(channels)?))
    }

    fn products(&self) -> Result<()> {
        let (ops, floats) = (self.ops, |len| self.floats(len));
        // Enough rows that a phone's default tile is not made smaller.
        let [m, k, n] = [261, self.width, self.width];
        let (a, product) = (floats(m * k)?, Matmul::new([m, k, n]));
        ops.matmul(&a, floats(k * n)?, floats(m * n)?, &product)?;
        let linear = product.clone().transpose_b().bias(floats(n)?).activation(Activation::Gelu);
        ops.matmul(&a, self.halves(k * n)?, floats(m * n)?, linear)?;
        let all = product.bias(floats(n)?).residual(&a).activation(Activation::GeluTanh);
        ops.matmul(&a, self.bytes(k * n, n)?, floats(m * n)?, all)?;
        // Whole quads of terms, with a number of columns that need not be.
        ops.matmul(floats(m * 8)?, self.halves(8 * 7)?, floats(m * 7)?, [m, 8, 7])?;

        // Sums that are long enough for a team, and one of no terms.
        let (rows, k) = (self.width, 41 * self.width);
        let batch = Matvec::new([rows, k]).batch(2).activation(Activation::Silu);
        ops.matvec(self.bytes(2 * rows * k, 2 * rows)?, floats(2 * k)?, floats(2 * rows)?, batch)?;
        let cached = Matmul::new([1, k, n]).batch(2).interleave_b();
        ops.matmul(floats(2 * k)?, floats(2 * k * n)?, floats(2 * n)?, cached)?;
        ops.matmul(floats(0)?, floats(0)?, floats(n)?, [1, 0, n])
    }

    fn convolutions(&self) -> Result<()> {
        let (ops, floats, channels) = (self.ops, |len| self.floats(len), self.width);
        let (shape, len) = ([2, 17, 5, channels], 2 * 17 * 5 * channels);
        let (input, taps) = (floats(len)?, 9 * channels);
        let same = Conv2d::new(shape, channels, [3, 3]).padding([1, 1]).bias(floats(channels)?);
        let block = same.clone().residual(&input).activation(Activation::Relu);
        ops.conv2d(&input, floats(taps * channels)?, floats(len)?, &block)?;
        ops.conv2d(&input, self.halves(taps * channels)?, floats(len)?, &block)?;
        let depthwise = same.groups(channels).activation(Activation::Relu6);
        ops.conv2d(&input, self.bytes(taps, channels)?, floats(len)?, depthwise)?;
        let pointwise = Conv2d::new(shape, channels, [1, 1]);
        ops.conv2d(&input, floats(channels * channels)?, floats(len)?, pointwise)?;

        let grouped = Conv2d::new([1, 17, 5, 2 * channels], 2 * channels, [2, 2])
            .groups(2)
            .stride([2, 1])
            .dilation([1, 2])
            .uneven_padding([0, 1], [1, 0]);
        let output = floats(grouped.output_shape()?.iter().product())?;
        ops.conv2d(&input, self.bytes(8 * channels * channels, 2 * channels)?, output, grouped)
    }

    fn summaries(&self) -> Result<()> {
        let (ops, floats) = (self.ops, |len| self.floats(len));
        let (shape, len) = ([1, 6, 9, self.width], 6 * 9 * self.width);
        let input = floats(len)?;
        let pool = Pool::new(shape, [3, 3]).stride([2, 2]).padding([1, 1]);
        ops.max_pool(&input, floats(3 * 5 * self.width)?, &pool)?;
        ops.average_pool(&input, floats(3 * 5 * self.width)?, pool.count_padding())?;
        ops.max_pool(&input, floats(self.width)?, Pool::global(shape))?;
        ops.average_pool(&input, floats(self.width)?, Pool::global(shape))?;

        // Short rows, and rows that a team shares.
        let (short, long) = ([6 * 9, self.width], [6, 9 * self.width]);
        ops.softmax(&input, floats(len)?, short)?;
        let masked = Softmax::new([3, long[1]]).batch(2).causal().mask(floats(long[1])?);
        ops.softmax(&input, floats(len)?, masked)?;
        ops.layer_norm(&input, floats(len)?, LayerNorm::new(short).rms())?;
        let norm = LayerNorm::new(long).gain(floats(long[1])?).bias(floats(long[1])?);
        ops.layer_norm(&input, floats(len)?, norm)
    }

    fn moves(&self) -> Result<()> {
        let (ops, floats, width) = (self.ops, |len| self.floats(len), self.width);
        let (shape, len) = ([3, width, width], 3 * width * width);
        let input = floats(len)?;
        ops.transpose(&input, floats(len)?, shape, [1, 0, 2])?;
        ops.transpose(&input, floats(len)?, shape, [2, 0, 1])?;

        let (rows, indices) = (3 * width, self.memory.buffer(&[2, 0, u32::MAX, 2, 20])?);
        ops.gather(&input, &indices, floats(5 * width)?, [rows, width])?;
        ops.embed(self.halves(len)?, &indices, floats(5 * width)?, [rows, width])?;
        ops.embed(self.bytes(len, rows)?, &indices, floats(5 * width)?, [rows, width])
    }
}
