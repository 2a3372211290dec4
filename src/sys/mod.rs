//! Every command, type and constant of EGL 1.5, OpenGL ES 3.2 and their extensions, by its C name.
//!
//! A command is resolved on its first call. If the driver lacks it, the call returns the default
//! that its page names, and is recorded as [skipped](crate::loader::take_skipped).
//!
//! # Rules
//!
//! Beyond each command's specification, a caller must not:
//!
//! - switch the thread's context while a guard is alive, or while
//!   [`egl::make_current`](crate::egl::make_current) is in force, without switching back;
//! - change the state of a `Device`'s context outside [`Gpu::with_raw_gl`](crate::Gpu::with_raw_gl);
//! - destroy an object that a value of this crate owns;
//! - leave an extension's pixel-store state set where a safe wrapper transfers pixels.

macro_rules! generated {
    ($(#[$docs:meta])* $visibility:vis $module:ident, $file:literal) => {
        $(#[$docs])*
        #[allow(non_snake_case, non_camel_case_types, non_upper_case_globals)]
        #[allow(clippy::too_many_arguments, clippy::unnecessary_cast, clippy::single_match)]
        #[allow(clippy::manual_map)]
        $visibility mod $module {
            use crate::loader::Table;
            use core::ffi::{c_char, c_void};
            use core::{mem::transmute, ptr::NonNull};

            include!(concat!(env!("OUT_DIR"), $file));
        }
    };
}

generated! {
    /// EGL 1.5 and its extensions.
    pub egl, "/sys_egl.rs"
}

generated! {
    /// OpenGL ES 3.2 and its extensions.
    pub gl, "/sys_gl.rs"
}

#[cfg(unix)]
generated! {
    /// The part of Android's libnativewindow that `HardwareBuffer` needs.
    #[allow(unused_imports)]
    pub(crate) nativewindow, "/sys_nativewindow.rs"
}
