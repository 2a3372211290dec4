//! Buffers as tensors: checking them against a shape, and binding them to be read by quads.

use crate::operation::Operation;
use gles_compute::types::{Element, Word};
use gles_compute::{Buffer, ErrorKind, Launch, Result};

/// The kernels index with `int`s, and this leaves room for a tile that hangs over the end.
pub(super) const MOST_ELEMENTS: usize = 1 << 30;

/// The most times that one invocation goes round all of its loops. A phone's watchdog ends a
/// kernel that runs for long, and llvmpipe silently leaves its loops after 65,535 rounds.
pub(super) const MOST_LOOP_ROUNDS: usize = 60_000;

/// Checks that a buffer has exactly the elements of `shape`.
pub(super) fn expect_shape<T: Element>(
    op: &Operation,
    name: &str,
    buffer: &Buffer<T>,
    shape: &[usize],
) -> Result<()> {
    let len = shape.iter().fold(1usize, |len, side| len.saturating_mul(*side));
    if shape.iter().chain([&len]).any(|count| *count > MOST_ELEMENTS) {
        let message =
            format!("`{name}` has the shape {shape:?}, over the limit of {MOST_ELEMENTS} elements");
        return Err(op.error(ErrorKind::Limit, message));
    }
    op.expect_len(name, buffer, len, format_args!("its shape is {shape:?}"))
}

/// Declares a tensor that the operation reads.
pub(super) fn input<T: Element>(
    op: &mut Operation,
    name: &'static str,
    buffer: &Buffer<T>,
    shape: &[usize],
) -> Result<()> {
    op.input(name, buffer)?;
    expect_shape(op, name, buffer, shape)
}

/// Declares the tensor that the operation writes.
pub(super) fn output<T: Element>(
    op: &mut Operation,
    name: &'static str,
    buffer: &Buffer<T>,
    shape: &[usize],
) -> Result<()> {
    op.output(name, buffer)?;
    expect_shape(op, name, buffer, shape)
}

/// The 32-bit words in one element, for the operations that move elements of any type.
pub(super) fn words_in<T: Element>(op: &Operation) -> Result<usize> {
    let bytes = size_of::<T>();
    if bytes.is_multiple_of(size_of::<u32>()) {
        return Ok(bytes / size_of::<u32>());
    }
    let message = format!("it moves 32-bit words, and an element here has {} bits", 8 * bytes);
    Err(op.error(ErrorKind::Unsupported, message))
}

/// Whether every row of `row_len` elements starts at a multiple of four, so that a kernel can load
/// its quads as vectors.
pub(super) fn is_aligned<T: Element>(buffer: &Buffer<T>, row_len: usize) -> bool {
    row_len.is_multiple_of(4) && buffer.raw_offset().is_multiple_of(4 * size_of::<T>())
}

/// Binds tensors to blocks that hold either vectors or scalars, as their alignment allows.
pub(super) trait BindTensor {
    /// Binds a slice at any offset, and sets the `int` uniform `offset` to where it starts.
    fn bind_tensor<T: Element>(
        &mut self,
        block: &str,
        offset: &str,
        tensor: &Buffer<T>,
    ) -> Result<&mut Self>;
}

impl BindTensor for Launch {
    fn bind_tensor<T: Element>(
        &mut self,
        block: &str,
        offset: &str,
        tensor: &Buffer<T>,
    ) -> Result<&mut Self> {
        let (widened, in_front) = tensor.aligned()?;
        match widened.cast::<Word>() {
            Ok(words) => self.bind(block, &words),
            // Narrow weights that end inside a word, which the core rounds up.
            Err(_) => self.bind(block, &widened),
        };
        Ok(self.set(offset, in_front))
    }
}
