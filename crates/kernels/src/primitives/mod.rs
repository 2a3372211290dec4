//! Parallel primitives, one algorithm a folder.
//!
//! No work group ever waits for another, which hangs some GPUs. Where one group needs the results
//! of others, a launch ends and the next begins.

mod compact;
mod expression;
mod histogram;
mod map;
mod number;
mod reduce;
mod scan;
mod sort;
mod tiles;
mod top_k;

pub use expression::Expression;
pub use number::Number;
pub(crate) use {
    compact::COMPACT, histogram::HISTOGRAM, map::MAP, reduce::REDUCE, scan::SCAN, sort::SORT,
};

pub(crate) trait Fill {
    fn fill(&self, buffer: &gles_compute::Buffer<u32>, value: u32) -> gles_compute::Result<()>;
}
impl Fill for gles_compute::Gpu {
    fn fill(&self, buffer: &gles_compute::Buffer<u32>, value: u32) -> gles_compute::Result<()> {
        self.write(buffer, &vec![value; buffer.len()])
    }
}
