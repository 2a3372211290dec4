//! Reaches a GPU through a DRM render node, for drivers that offer no simpler headless display.

use crate::egl::Display;
use crate::error::{Result, error};
use std::path::{Path, PathBuf};

pub(super) fn render_nodes() -> impl Iterator<Item = PathBuf> {
    (128..136).map(|minor| PathBuf::from(format!("/dev/dri/renderD{minor}"))).filter(|n| n.exists())
}

#[cfg(unix)]
pub(super) fn display(node: &Path) -> Result<Option<Display>> {
    use crate::loader::{Opened, libraries};
    use crate::sys::egl::EGL_PLATFORM_GBM_KHR;
    use std::ffi::{c_int, c_void};
    use std::os::fd::{AsRawFd, IntoRawFd};
    use std::{fs::File, ptr::NonNull, sync::Mutex};

    // A display is never terminated, so each node's device and file are made once and kept.
    static OPENED: Mutex<Vec<(PathBuf, Option<Display>)>> = Mutex::new(Vec::new());
    let mut opened = crate::util::lock(&OPENED);
    if let Some((_, display)) = opened.iter().find(|(path, _)| path.as_os_str() == node.as_os_str())
    {
        return Ok(*display);
    }
    let file = File::options().read(true).write(true).open(node).map_err(|cause| {
        error!(Unavailable, "cannot open it: {cause}; is the user in the `render` group?")
    })?;
    // A Mali blob has its own GBM, which does not mix with Mesa's.
    let own = libraries().egl.as_ref().and_then(|egl| egl.symbol(c"gbm_create_device"));
    let entry = match own {
        Some(entry) => entry,
        // SAFETY: this is the system's driver.
        None => unsafe { Opened::open(Path::new("libgbm.so.1")) }
            .map_err(|reason| error!(Unavailable, "{reason}"))?
            .symbol(c"gbm_create_device")
            .ok_or_else(|| error!(Unavailable, "libgbm.so.1 lacks gbm_create_device"))?,
    };
    type CreateDevice = unsafe extern "C" fn(c_int) -> *mut c_void;
    // SAFETY: this is the signature of gbm_create_device, and the file is open.
    let device =
        unsafe { std::mem::transmute::<NonNull<c_void>, CreateDevice>(entry)(file.as_raw_fd()) };
    crate::error::ensure!(!device.is_null(), Unavailable, "gbm_create_device failed");
    let _kept_open = file.into_raw_fd();
    // SAFETY: the handle is a GBM device that is never destroyed.
    let display = unsafe { crate::egl::get_platform_display(EGL_PLATFORM_GBM_KHR, device) };
    opened.push((node.to_owned(), display));
    Ok(display)
}

#[cfg(not(unix))]
pub(super) fn display(_node: &Path) -> Result<Option<Display>> {
    Err(error!(Unavailable, "this system has no GBM"))
}
