//! The ways to reach a display, and the order in which to try them.

use super::gbm;
use crate::egl::{self, DeviceHandle, Display};
use crate::error::{Result, error};
use crate::loader::mute_this_thread;
use crate::sys::egl::*;
use crate::util::lists;
use crate::wrap::fork;
use std::{fmt, path::PathBuf};

/// One way to reach a GPU. Several adapters may lead to the same GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adapter(Platform);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Platform {
    Device { handle: DeviceHandle, index: usize, file: Option<String>, is_software: bool },
    Surfaceless,
    Gbm(PathBuf),
    Default,
}

fn device(index: usize, handle: DeviceHandle) -> Adapter {
    let extensions = egl::query_device_string(handle, EGL_EXTENSIONS).unwrap_or_default();
    let file = lists(&extensions, "EGL_EXT_device_drm")
        .then(|| egl::query_device_string(handle, EGL_DRM_DEVICE_FILE_EXT))
        .flatten();
    let is_software = lists(&extensions, "EGL_MESA_device_software");
    Adapter(Platform::Device { handle, index, file, is_software })
}

/// Every adapter that the EGL library offers, in the order in which they are tried: hardware devices,
/// the surfaceless platform, GBM render nodes, the default display, and software devices.
pub fn adapters() -> Vec<Adapter> {
    let _muted = mute_this_thread();
    if fork::happened() || crate::loader::libraries().egl.is_none() {
        return Vec::new();
    }
    let (mut found, mut software) = (Vec::new(), Vec::new());
    for (index, handle) in egl::query_devices().into_iter().enumerate() {
        let adapter = device(index, handle);
        if adapter.is_software() { &mut software } else { &mut found }.push(adapter);
    }
    if egl::has_client_extension("EGL_MESA_platform_surfaceless") {
        found.push(Adapter(Platform::Surfaceless));
    }
    if ["EGL_KHR_platform_gbm", "EGL_MESA_platform_gbm"].into_iter().any(egl::has_client_extension)
    {
        found.extend(gbm::render_nodes().map(Adapter::gbm));
    }
    found.push(Adapter(Platform::Default));
    found.append(&mut software);
    found
}

impl Adapter {
    /// The GBM platform on a DRM node such as `/dev/dri/renderD128`.
    pub fn gbm(node: impl Into<PathBuf>) -> Self {
        Self(Platform::Gbm(node.into()))
    }

    /// Whether EGL lists this as a software device. Other adapters may lead to software too, which
    /// only a context's [`Identity`](crate::info::Identity) shows.
    pub fn is_software(&self) -> bool {
        matches!(self.0, Platform::Device { is_software: true, .. })
    }

    /// Initialises the display. It is never terminated, since other libraries get the same handle.
    pub(super) fn open(&self) -> Result<Display> {
        let display = match &self.0 {
            Platform::Device { handle, .. } => egl::get_device_display(*handle),
            Platform::Surfaceless => egl::get_surfaceless_display(),
            Platform::Gbm(node) => gbm::display(node)?,
            Platform::Default => egl::get_display(),
        };
        let display =
            display.ok_or_else(|| error!(Unavailable, "no display ({})", egl::last_error()))?;
        initialize(display)?;
        Ok(display)
    }
}

pub(super) fn initialize(display: Display) -> Result<()> {
    let failure = || error!(Unavailable, "eglInitialize failed with {}", egl::last_error());
    egl::initialize(display).map(drop).ok_or_else(failure)
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Platform::Device { index, is_software: true, .. } => {
                write!(f, "device {index} (software)")
            }
            Platform::Device { index, file: Some(file), .. } => {
                write!(f, "device {index} ({file})")
            }
            Platform::Device { index, .. } => write!(f, "device {index}"),
            Platform::Surfaceless => f.write_str("surfaceless display"),
            Platform::Gbm(node) => write!(f, "GBM display on {}", node.display()),
            Platform::Default => f.write_str("default display"),
        }
    }
}
