//! Every operation against a CPU reference, on the real driver. One program, so that it links once.

mod image;
mod includes;
mod neural;
mod primitives;
mod support;
mod tuning;
