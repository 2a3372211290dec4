//! Finds a display, makes a headless context, makes it current, and puts back what was there.

mod adapter;
mod availability;
mod builder;
mod create;
mod egl_state;
mod gbm;
mod guards;
mod handle;
mod required;
mod thread_lock;

pub use adapter::{Adapter, adapters};
pub use availability::{availability, driver_info, is_gles31_available};
pub use builder::ContextBuilder;
pub(crate) use guards::Guard;
pub(crate) use handle::Origin;
pub use handle::{Context, CurrentGuard, Granted};
