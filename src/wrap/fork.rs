//! Notices a fork. The child has the driver's locks but not its threads, and would hang in it.

use super::active::{self, Active};
use crate::error::{Result, ensure};
use std::sync::atomic::{AtomicBool, Ordering};

static FORKED: AtomicBool = AtomicBool::new(false);

#[cfg_attr(not(unix), allow(dead_code))]
extern "C" fn in_child() {
    FORKED.store(true, Ordering::Relaxed);
    // With no context active, the next use of a live guard tries to activate one, which is refused.
    active::set(Active { guarded: active::get().guarded, ..Active::default() });
}

/// Starts to watch for forks. Call it before the driver starts.
pub(crate) fn watch() {
    #[cfg(unix)]
    {
        type Handler = Option<extern "C" fn()>;
        unsafe extern "C" {
            safe fn pthread_atfork(before: Handler, parent: Handler, child: Handler) -> i32;
        }
        static WATCHING: std::sync::Once = std::sync::Once::new();
        WATCHING.call_once(|| _ = pthread_atfork(None, None, Some(in_child)));
    }
}

pub(crate) fn happened() -> bool {
    FORKED.load(Ordering::Relaxed)
}

pub(crate) fn refuse_in_child() -> Result<()> {
    ensure!(
        !happened(),
        Context,
        "this process was forked after the GPU driver started, and the driver would hang in it; \
         fork first, or exec"
    );
    Ok(())
}
