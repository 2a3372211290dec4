//! Offers the displays that a test describes. A display's or device's handle is its adapter's number.

use super::waits as next;
use crate::api::*;
use crate::exports::{GBM_DEVICE, find};
use crate::faults::Lookup;
use crate::profile::Profile;
use crate::state::{self, Driver, egl_fails, violation};
pub use next::*;
use std::ffi::CStr;
use std::ptr::{null, null_mut};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    Device,
    SoftwareDevice,
    Surfaceless,
    /// Has no pbuffer configs.
    Gbm,
    Default,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AdapterFault {
    /// The display is null, with `EGL_SUCCESS`.
    NoDisplay,
    /// The display fails to initialise.
    DoesNotStart,
}

/// One way to a display.
#[derive(Clone, Debug)]
pub struct Adapter {
    pub platform: Platform,
    pub fault: Option<AdapterFault>,
    /// Profile lines for the GL strings that differ on this display.
    pub strings: &'static str,
}

impl Adapter {
    pub fn new(platform: Platform) -> Self {
        Self { platform, fault: None, strings: "" }
    }

    fn is_device(&self) -> bool {
        matches!(self.platform, Platform::Device | Platform::SoftwareDevice)
    }
}

impl Driver {
    pub(crate) fn profile_on(&self, display: usize) -> Profile {
        self.profile
            .clone()
            .with(self.adapters.get(display - 1).map_or("", |adapter| adapter.strings))
    }
}

pub fn adapter(handle: *mut c_void) -> Option<Adapter> {
    state::lock().adapters.get(handle.addr().checked_sub(1)?).cloned()
}

pub fn client_extensions(driver: &Driver) -> Vec<&'static str> {
    let mut names: Vec<&str> = Vec::new();
    for adapter in &driver.adapters {
        names.extend(match adapter.platform {
            Platform::Default => continue,
            Platform::Surfaceless => &["EGL_MESA_platform_surfaceless"][..],
            Platform::Gbm => &["EGL_KHR_platform_gbm"],
            _ => &["EGL_EXT_device_enumeration", "EGL_EXT_device_query", "EGL_EXT_platform_device"],
        });
        // EGL 1.5 has the command in its core.
        if !driver.profile.has("EGL_VERSION_1_5") {
            names.push("EGL_EXT_platform_base");
        }
    }
    names
}

pub unsafe fn eglGetProcAddress(name: *const c_char) -> *const c_void {
    find(&CStr::from_ptr(name).to_string_lossy(), Lookup::GetProcAddress)
}

fn display_where(is_wanted: impl Fn(usize, &Adapter) -> bool) -> EGLDisplay {
    let driver = state::lock();
    match (1..).zip(&driver.adapters).find(|(handle, adapter)| is_wanted(*handle, adapter)) {
        Some((_, adapter)) if adapter.fault == Some(AdapterFault::NoDisplay) => null_mut(),
        Some((handle, _)) => handle as EGLDisplay,
        None => egl_fails(EGL_BAD_PARAMETER, null_mut()),
    }
}

pub unsafe fn eglGetDisplay(_native: EGLNativeDisplayType) -> EGLDisplay {
    display_where(|_, adapter| adapter.platform == Platform::Default)
}

pub unsafe fn eglGetPlatformDisplay<T>(kind: EGLenum, native: *mut c_void, _: T) -> EGLDisplay {
    display_where(|handle, adapter| match kind {
        EGL_PLATFORM_DEVICE_EXT => adapter.is_device() && handle == native.addr(),
        EGL_PLATFORM_SURFACELESS_MESA => adapter.platform == Platform::Surfaceless,
        EGL_PLATFORM_GBM_KHR => {
            adapter.platform == Platform::Gbm && std::ptr::addr_eq(native, &GBM_DEVICE)
        }
        _ => false,
    })
}

pub use self::eglGetPlatformDisplay as eglGetPlatformDisplayEXT;

pub unsafe fn eglQueryDevicesEXT(
    room: EGLint,
    out: *mut EGLDeviceEXT,
    count: *mut EGLint,
) -> EGLBoolean {
    let driver = state::lock();
    let devices = (1usize..).zip(&driver.adapters).filter(|(_, adapter)| adapter.is_device());
    *count = 0;
    for (handle, _) in devices.take(if out.is_null() { usize::MAX } else { room as usize }) {
        if !out.is_null() {
            *out.add(*count as usize) = handle as EGLDeviceEXT;
        }
        *count += 1;
    }
    EGL_TRUE
}

pub unsafe fn eglQueryDeviceStringEXT(device: EGLDeviceEXT, name: EGLint) -> *const c_char {
    match (name, adapter(device).map(|adapter| adapter.platform)) {
        (EGL_EXTENSIONS, Some(Platform::SoftwareDevice)) => c"EGL_MESA_device_software".as_ptr(),
        (EGL_EXTENSIONS, Some(_)) => c"".as_ptr(),
        _ => egl_fails(EGL_BAD_PARAMETER, null()),
    }
}

pub unsafe fn eglInitialize(
    display: EGLDisplay,
    major: *mut EGLint,
    minor: *mut EGLint,
) -> EGLBoolean {
    match adapter(display) {
        None => return egl_fails(EGL_BAD_DISPLAY, EGL_FALSE),
        Some(Adapter { fault: Some(_), .. }) => return egl_fails(EGL_NOT_INITIALIZED, EGL_FALSE),
        Some(_) => {}
    }
    let started = next::eglInitialize(display, major, minor);
    if !minor.is_null() && !state::has("EGL_VERSION_1_5") {
        *minor = 4;
    }
    started
}

pub unsafe fn eglTerminate(_display: EGLDisplay) -> EGLBoolean {
    violation("every other library's contexts on this display would have died");
    EGL_TRUE
}

pub unsafe fn eglQueryString(display: EGLDisplay, name: EGLint) -> *const c_char {
    let driver = state::lock();
    let key = match (display.is_null(), name) {
        (true, EGL_EXTENSIONS) => {
            return match &client_extensions(&driver)[..] {
                [] => egl_fails(EGL_BAD_DISPLAY, null()),
                names => lasting(&names.join(" ")),
            };
        }
        (true, EGL_VERSION) if driver.profile.has("EGL_VERSION_1_5") => "EGL_VERSION",
        (true, _) => return egl_fails(EGL_BAD_DISPLAY, null()),
        (_, EGL_VENDOR) => "EGL_VENDOR",
        (_, EGL_VERSION) => "EGL_VERSION",
        (_, EGL_EXTENSIONS) => "EGL_EXTENSIONS",
        (_, EGL_CLIENT_APIS) => "EGL_CLIENT_APIS",
        _ => return egl_fails(EGL_BAD_PARAMETER, null()),
    };
    lasting(driver.profile.text(key))
}
