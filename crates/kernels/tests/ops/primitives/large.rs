//! Inputs that take more groups than one dispatch may have.
