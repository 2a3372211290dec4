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
