#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

// From GLSL to a form that can be run.
mod code;
mod front;
mod lower;
mod program;
mod resource;
mod types;

// Running it, and what the run is checked for.
mod checks;
mod inputs;
mod machine;

// Putting what was found into words.
mod explain;
mod finding;
mod options;
mod outputs;
mod report;

// The two ways in: with plain buffers, and from a `Device`.
mod device;
mod launch;
mod texture;
mod value;

pub use device::Checker;
pub use finding::{Finding, Invocation, Kind, Level, Note};
pub use launch::Launch;
pub use options::Options;
pub use program::{CompileError, Program};
pub use report::{Difference, Print, Report};
pub use resource::{Resource, ResourceKind};
pub use texture::Texture;
pub use value::Value;
