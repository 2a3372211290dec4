//! The parallel primitives.

mod arguments;
mod compact;
mod histogram;
mod large;
mod map;
mod reduce;
mod samples;
mod scan;
mod sort;
mod top_k;
