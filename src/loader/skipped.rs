//! Keeps skipped calls visible: in the log, and to the thread that made them.

use crate::util::lock;
use std::{cell::Cell, fmt, sync::Mutex};

/// Why a call did not reach the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkipReason {
    /// The driver has no such symbol.
    Missing,
    /// A safe wrapper would have changed a `Device`'s context or a host app's, or none is current.
    ForeignContext,
    /// A safe wrapper would have switched contexts under a live guard.
    GuardAlive,
    /// The process was forked after the driver started.
    Forked,
    /// The arguments cannot be passed safely: a slice of the wrong length, a string with a NUL, a
    /// range whose end overflows, or a name, target or location whose use of memory is unknown.
    BadArgument,
}

/// A call that returned its default without reaching the driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// The command's C name.
    pub command: &'static str,
    /// Why it was skipped.
    pub reason: SkipReason,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self.reason {
            SkipReason::Missing => "the driver has no such symbol",
            SkipReason::ForeignContext => {
                "the active context was not made current by Context or egl::make_current"
            }
            SkipReason::GuardAlive => "a guard is alive on this thread",
            SkipReason::Forked => "the process was forked after the driver started",
            SkipReason::BadArgument => {
                "a length, range, string or name in its arguments is not valid"
            }
        };
        write!(f, "{} was skipped: {reason}", self.command)
    }
}

thread_local! {
    static LAST: Cell<Option<Skipped>> = const { Cell::new(None) };
    static MUTED: Cell<bool> = const { Cell::new(false) };
}

/// Records a skipped call for this thread, and logs the first of its kind.
#[cold]
pub(crate) fn skip(command: &'static str, reason: SkipReason) {
    static LOGGED: Mutex<Vec<Skipped>> = Mutex::new(Vec::new());
    let skipped = Skipped { command, reason };
    let first_time = !MUTED.get() && {
        let mut logged = lock(&LOGGED);
        !logged.contains(&skipped) && {
            logged.push(skipped);
            true
        }
    };
    if first_time {
        log::warn!("{skipped}");
    }
    // Set last, since the logger may have skipped calls of its own.
    LAST.set(Some(skipped));
}

/// Stops skipped calls from running the user's logger until the result drops. Code that holds a
/// lock or is inside a once-initialiser uses this, and reports its failures as errors.
pub(crate) fn mute_this_thread() -> impl Drop {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            MUTED.set(self.0);
        }
    }
    Restore(MUTED.replace(true))
}

/// Runs `calls`, and says which of them was last skipped.
pub(crate) fn watch_skips<T>(calls: impl FnOnce() -> T) -> (T, Option<Skipped>) {
    let earlier = LAST.take();
    let value = calls();
    let skipped = LAST.get();
    LAST.set(skipped.or(earlier));
    (value, skipped)
}

/// The call that this thread last skipped, if there was one since it last asked.
pub fn take_skipped() -> Option<Skipped> {
    LAST.take()
}
