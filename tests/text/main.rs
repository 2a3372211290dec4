//! The parts that need no driver: driver strings, shared types and shader text.

#[path = "../support/mod.rs"]
mod support;

mod features;
mod identity;
mod includes;
mod limit_profiles;
mod macros;
mod numbers;
mod preprocessing;
mod profiles;
mod scanner;
mod source;
mod source_limits;
mod stable_text;
mod vectors;
