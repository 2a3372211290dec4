//! Works out what one command must wait for, from the way that earlier commands used its
//! resources. Nothing here calls GL.

mod barriers;
mod indirect;
#[cfg(test)]
mod tests;

pub(super) use barriers::{Access, History, Time, Tracker, Usage};
pub(super) use indirect::{Dependency, IndirectDependencies, IndirectLaunch};
