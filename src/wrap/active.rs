//! Records which context is active on this thread, so that nobody has to ask EGL.

use std::cell::Cell;
use std::num::NonZeroU64;

/// Names one context of this crate. Unlike an EGL handle, it is never reused.
pub(crate) type ContextId = NonZeroU64;

/// What the safe wrappers need to know about this thread.
#[derive(Clone, Copy, Default)]
pub(crate) struct Active {
    /// The guarded context that is current.
    pub context: Option<ContextId>,
    /// Whether safe wrappers may change the current context's state.
    pub open_to_wrappers: bool,
    /// Whether any guard is alive.
    pub guarded: bool,
}

thread_local! {
    static ACTIVE: Cell<Active> =
        const { Cell::new(Active { context: None, open_to_wrappers: false, guarded: false }) };
}

#[inline]
pub(crate) fn get() -> Active {
    ACTIVE.with(Cell::get)
}

pub(crate) fn set(active: Active) {
    ACTIVE.set(active);
}
