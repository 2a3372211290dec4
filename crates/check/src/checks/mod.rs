//! The rules by which each kind of mistake is found. The machine asks them as it runs.
//!
//! Bounds need no rule of their own: a subscript is compared with its length where it is applied.

pub(crate) mod barrier;
pub(crate) mod fault;
pub(crate) mod hang;
pub(crate) mod marks;
pub(crate) mod precision;
pub(crate) mod race;
