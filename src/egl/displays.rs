//! Finds, starts and describes displays.

use super::{Config, DeviceHandle, Display, attribute_list, driver_is_usable};
use crate::loader::resolves;
use crate::sys::egl::*;
use crate::util::lists;
use crate::wrap::{convert, fork};
use std::ffi::c_void;
use std::ptr::{null, null_mut};

/// Calls [`eglGetDisplay`] for `EGL_DEFAULT_DISPLAY`. Without a window system this display often
/// fails to start; see [`get_surfaceless_display`] and [`get_device_display`].
pub fn get_display() -> Option<Display> {
    // SAFETY: the default display is not a native handle.
    Display::new(unsafe { eglGetDisplay(EGL_DEFAULT_DISPLAY) })
}

pub(crate) fn has_client_extension(name: &str) -> bool {
    query_string(None, EGL_EXTENSIONS).is_some_and(|list| lists(&list, name))
}

/// # Safety
/// `native` is what `platform` takes, and stays valid for the life of the process.
pub(crate) unsafe fn get_platform_display(
    platform: EGLenum,
    native: *mut c_void,
) -> Option<Display> {
    // Most drivers are EGL 1.4, so the extension comes first.
    let by_extension =
        has_client_extension("EGL_EXT_platform_base") && resolves("eglGetPlatformDisplayEXT");
    // SAFETY: the caller vouches for the handle, and the attribute list may be null.
    Display::new(unsafe {
        match by_extension {
            true => eglGetPlatformDisplayEXT(platform, native, null()),
            // A stub may stand for a missing command, so ask for EGL 1.5. Only that version answers the
            // query without a display.
            false if query_string(None, EGL_VERSION).is_none() => null_mut(),
            false => eglGetPlatformDisplay(platform, native, null()),
        }
    })
}

/// The display of `EGL_MESA_platform_surfaceless`, where the library has that extension.
pub fn get_surfaceless_display() -> Option<Display> {
    if !has_client_extension("EGL_MESA_platform_surfaceless") {
        return None;
    }
    // SAFETY: this platform takes no native handle.
    unsafe { get_platform_display(EGL_PLATFORM_SURFACELESS_MESA, null_mut()) }
}

/// The display of one device, where the library has `EGL_EXT_platform_device`.
pub fn get_device_display(device: DeviceHandle) -> Option<Display> {
    let is_offered = has_client_extension("EGL_EXT_platform_device");
    // SAFETY: the handle came from eglQueryDevicesEXT, and devices are never freed.
    is_offered.then(|| unsafe { get_platform_display(EGL_PLATFORM_DEVICE_EXT, device.as_raw()) })?
}

/// Asks `query` for a count, and then for that many handles.
fn handles(
    query: impl Fn(*mut *mut c_void, EGLint, &mut EGLint) -> EGLBoolean,
) -> Vec<*mut c_void> {
    let (mut capacity, mut count) = (0, 0);
    if query(null_mut(), 0, &mut capacity) == EGL_FALSE || capacity <= 0 {
        return Vec::new();
    }
    let mut handles = vec![null_mut(); capacity as usize];
    let succeeded = query(handles.as_mut_ptr(), capacity, &mut count) != EGL_FALSE;
    handles.truncate(if succeeded { count.max(0) as usize } else { 0 });
    handles
}

/// Calls [`eglQueryDevicesEXT`]. Without that extension, the list is empty.
pub fn query_devices() -> Vec<DeviceHandle> {
    if !["EGL_EXT_device_enumeration", "EGL_EXT_device_base"].into_iter().any(has_client_extension)
    {
        return Vec::new();
    }
    // SAFETY: `handles` passes null, or room for `capacity` handles.
    let found = handles(|out, capacity, count| unsafe { eglQueryDevicesEXT(capacity, out, count) });
    found.into_iter().filter_map(DeviceHandle::new).collect()
}

/// Calls [`eglQueryDeviceStringEXT`]. When missing or refused, it returns `None`.
pub fn query_device_string(device: DeviceHandle, name: EGLint) -> Option<String> {
    // SAFETY: the handle is a device, and the driver returns null or a C string.
    unsafe { convert::driver_string(eglQueryDeviceStringEXT(device.as_raw(), name)) }
}

/// Calls [`eglInitialize`], and gives EGL's major and minor version. When missing or refused, it
/// returns `None`.
pub fn initialize(display: Display) -> Option<(EGLint, EGLint)> {
    fork::watch();
    let (mut major, mut minor) = (0, 0);
    let started = driver_is_usable("eglInitialize")
        // SAFETY: both outputs are single integers.
        && unsafe { eglInitialize(display.as_raw(), &mut major, &mut minor) } != EGL_FALSE;
    started.then_some((major, minor))
}

/// Calls [`eglTerminate`]. When missing, it returns `false`. A program need not call it at all.
///
/// # Safety
/// Every library in the process that asks for the same display gets the same handle, and this
/// destroys their contexts and mapped memory too. Nothing made from the display may be used again.
pub unsafe fn terminate(display: Display) -> bool {
    // SAFETY: the caller vouches that the display has no other user.
    driver_is_usable("eglTerminate") && unsafe { eglTerminate(display.as_raw()) } != EGL_FALSE
}

/// Calls [`eglQueryString`]; no display asks about the library itself. When missing or refused, it
/// returns `None`.
pub fn query_string(display: Option<Display>, name: EGLint) -> Option<String> {
    let display = display.map_or(EGL_NO_DISPLAY, |display| display.as_raw());
    // SAFETY: the driver returns null or a C string.
    unsafe { convert::driver_string(eglQueryString(display, name)) }
}

/// Calls [`eglChooseConfig`], and gives every match, best first. When missing or refused, the list
/// is empty. `EGL_MATCH_NATIVE_PIXMAP` is refused, since its value is a native handle.
pub fn choose_config(display: Display, attributes: &[(EGLint, EGLint)]) -> Vec<Config> {
    if attributes.iter().any(|&(name, _)| name == EGL_MATCH_NATIVE_PIXMAP) {
        convert::refuse("eglChooseConfig");
        return Vec::new();
    }
    let list = attribute_list(attributes);
    // SAFETY: the list is closed, and `handles` passes null or room for `capacity` handles.
    let found = handles(|out, capacity, count| unsafe {
        eglChooseConfig(display.as_raw(), list.as_ptr(), out, capacity, count)
    });
    found.into_iter().filter_map(Config::new).collect()
}
