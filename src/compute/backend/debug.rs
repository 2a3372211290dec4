//! Carries the driver's debug messages to `log`, outside the driver's callback.

use crate::info::DeviceInfo;
use crate::loader::resolves;
use crate::sys::gl::*;
use crate::util::lock;
use log::Level;
use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::sync::Mutex;

static QUEUE: Mutex<Vec<(Level, String)>> = Mutex::new(Vec::new());
/// The most messages kept from one operation.
const MOST_MESSAGES: usize = 256;

unsafe extern "system" fn receive(
    _source: GLenum,
    _kind: GLenum,
    _id: GLuint,
    severity: GLenum,
    _length: GLsizei,
    message: *const GLchar,
    _user: *const c_void,
) {
    let level = match severity {
        GL_DEBUG_SEVERITY_HIGH => Level::Error,
        GL_DEBUG_SEVERITY_MEDIUM => Level::Warn,
        GL_DEBUG_SEVERITY_LOW => Level::Info,
        _ => Level::Debug,
    };
    let mut queue = lock(&QUEUE);
    if !message.is_null() && queue.len() < MOST_MESSAGES {
        // SAFETY: KHR_debug passes a C string.
        let message = unsafe { CStr::from_ptr(message) };
        queue.push((level, message.to_string_lossy().into_owned()));
    }
}

/// Queues a line of the crate's own, which says what the driver's messages before it were about.
pub(crate) fn add_message(message: String) {
    lock(&QUEUE).push((Level::Debug, message));
}

/// Asks the active context for all its messages, if it can give them.
pub(super) fn listen(info: &DeviceInfo) {
    macro_rules! through {
        ($callback:ident, $control:ident) => {
            if [stringify!($callback), stringify!($control)].into_iter().all(resolves) {
                // SAFETY: the callback is static and uses no user pointer, and the list is empty.
                unsafe {
                    $callback(Some(receive), std::ptr::null());
                    $control(
                        GL_DONT_CARE,
                        GL_DONT_CARE,
                        GL_DONT_CARE,
                        0,
                        std::ptr::null(),
                        GL_TRUE,
                    );
                    glEnable(GL_DEBUG_OUTPUT);
                    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
                }
            }
        };
    }
    if info.version.is_es_at_least(3, 2) {
        through!(glDebugMessageCallback, glDebugMessageControl);
    } else if info.features.debug_output {
        through!(glDebugMessageCallbackKHR, glDebugMessageControlKHR);
    }
}

/// Passes the queued messages on. This runs the user's logger, which may use a device, so no
/// device's state may be borrowed.
#[cold]
pub(crate) fn log_messages() {
    thread_local!(static IS_LOGGING: Cell<bool> = const { Cell::new(false) });
    struct Logging;
    impl Drop for Logging {
        fn drop(&mut self) {
            IS_LOGGING.set(false);
        }
    }
    // A logger that causes driver messages itself would recurse for ever, so those wait in the queue.
    if IS_LOGGING.replace(true) {
        return;
    }
    let _logging = Logging;
    let messages = std::mem::take(&mut *lock(&QUEUE));
    for (level, message) in messages {
        log::log!(target: "gles_compute::driver", level, "{}", message.trim_ascii_end());
    }
}
