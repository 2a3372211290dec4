//! What the crate does on drivers that are not here, shown on the stand-in of `tools/stand-in`.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod devices;
mod harness;
mod kernels;
mod workload;

mod barriers;
mod caches;
mod calls;
mod contexts;
mod displays;
mod failures;
mod frames;
mod handover;
mod host;
mod images;
mod limits;
mod loading;
mod memory;
mod pending;
mod profiles;
mod shader_fixes;
mod shader_text;
mod strictness;
mod time;
mod workarounds;
