//! Chooses and opens the driver's files.

use super::platform::{NAMES, is_privileged};
use crate::error::{Result, ensure};
use once_cell::sync::OnceCell;
use std::error::Error as _;
use std::ffi::{CStr, c_void};
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

/// A library that stays open for good: unloading a driver crashes its threads.
#[derive(Clone)]
pub(crate) struct Opened {
    pub path: PathBuf,
    library: &'static libloading::Library,
}

impl Opened {
    /// # Safety
    /// The file's initialisers run, so it must be part of a trusted driver.
    pub(crate) unsafe fn open(path: &Path) -> Result<Self, String> {
        // SAFETY: the caller trusts the file.
        match unsafe { libloading::Library::new(path.as_os_str()) } {
            Ok(library) => {
                Ok(Self { path: path.to_owned(), library: Box::leak(Box::new(library)) })
            }
            Err(error) => Err(format!("{}: {}", path.display(), error.source().unwrap_or(&error))),
        }
    }

    pub(crate) fn symbol(&self, name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: the symbol is read as a bare address, which any symbol is.
        NonNull::new(*unsafe { self.library.get::<*mut c_void>(name) }.ok()?)
    }
}

pub(crate) struct Libraries {
    pub egl: Option<Opened>,
    /// `None` leaves `eglGetProcAddress` as the only route to GL.
    pub gles: Option<Opened>,
    /// Why each file that was tried and passed over did not serve.
    pub failures: Vec<String>,
}

struct Overrides {
    egl: Option<PathBuf>,
    gles: Option<PathBuf>,
}

static OVERRIDES: OnceCell<Overrides> = OnceCell::new();

/// Names the driver's files, in place of the environment variables and the system's names.
///
/// Without `gles`, GLES comes from the same driver as `egl`: from that file, from the GLES library
/// beside it, or through its `eglGetProcAddress`.
///
/// # Errors
/// When the libraries have already been named or used.
///
/// # Safety
/// The files are loaded and called. They must implement EGL and OpenGL ES.
pub unsafe fn set_libraries(egl: &Path, gles: Option<&Path>) -> Result<()> {
    let overrides = Overrides { egl: Some(egl.to_owned()), gles: gles.map(Path::to_owned) };
    ensure!(
        OVERRIDES.set(overrides).is_ok(),
        Unsupported,
        "the libraries are already chosen; call set_libraries once, before any other use"
    );
    Ok(())
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty() && !is_privileged()).map(PathBuf::from)
}

fn first_with(symbol: &CStr, paths: &[PathBuf], failures: &mut Vec<String>) -> Option<Opened> {
    paths.iter().find_map(|path| {
        // SAFETY: the path is the system's driver, or one that the process's owner chose.
        match unsafe { Opened::open(path) } {
            Ok(opened) if opened.symbol(symbol).is_some() => return Some(opened),
            Ok(_) => {
                let symbol = symbol.to_string_lossy();
                failures.push(format!("{}: opens, but does not export {symbol}", path.display()));
            }
            Err(reason) => failures.push(reason),
        }
        None
    })
}

/// The GLES files that belong to `egl`. A vendor's file under its own name has no such siblings:
/// those beside it are the system's.
fn siblings(egl: &Path) -> Vec<PathBuf> {
    let has_folder = egl.parent().is_some_and(|folder| !folder.as_os_str().is_empty());
    let is_standard =
        NAMES.egl.iter().any(|name| name.starts_with("libEGL") && egl.ends_with(name));
    let names = if has_folder && is_standard { NAMES.gles } else { &[] };
    names.iter().map(|name| egl.with_file_name(name)).collect()
}

fn open() -> Libraries {
    let overrides = OVERRIDES.get_or_init(|| Overrides {
        egl: variable("GLES_COMPUTE_EGL"),
        gles: variable("GLES_COMPUTE_GLES"),
    });
    let system = |names: &[&str]| names.iter().map(PathBuf::from).collect();
    let mut failures = Vec::new();
    let paths = overrides.egl.clone().map_or_else(|| system(NAMES.egl), |path| vec![path]);
    let egl = first_with(c"eglGetProcAddress", &paths, &mut failures);
    let paths = match (&egl, &overrides.gles, &overrides.egl) {
        (None, ..) => Vec::new(),
        (_, Some(gles), _) => vec![gles.clone()],
        // A vendor's driver may have both APIs in one file.
        (Some(egl), ..) if egl.symbol(c"glGetString").is_some() => vec![egl.path.clone()],
        (_, _, Some(named)) => siblings(named),
        _ => system(NAMES.gles),
    };
    let gles = first_with(c"glGetString", &paths, &mut failures);
    // A file that was asked for by name must not be silently replaced by another.
    let egl = egl.filter(|_| gles.is_some() || overrides.gles.is_none());
    Libraries { egl, gles, failures }
}

pub(crate) fn libraries() -> &'static Libraries {
    static LIBRARIES: OnceCell<Libraries> = OnceCell::new();
    LIBRARIES.get_or_init(open)
}

/// Android's library of hardware buffers, or why it did not open.
pub(crate) fn native_window() -> Result<&'static Opened, &'static String> {
    static LIBRARY: OnceCell<Result<Opened, String>> = OnceCell::new();
    // SAFETY: this is the system's library.
    LIBRARY.get_or_init(|| unsafe { Opened::open(Path::new("libnativewindow.so")) }).as_ref()
}
