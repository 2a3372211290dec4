//! Asks which formats and modifiers the driver imports.

use crate::compute::backend::Backend;
use crate::compute::resource::native::egl::{display, require};
use crate::egl::last_error;
use crate::error::{Result, ensure};
use crate::sys::egl::*;
use std::fmt;

/// A format's four letters in `drm_fourcc.h`.
pub(super) type Fourcc = [u8; 4];

/// A format of dma-buf that the driver imports.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DmaBufFormat {
    /// Its code in `drm_fourcc.h`, such as `*b"NV12"`.
    pub fourcc: [u8; 4],
    /// The modifiers with which it can be a 2D image.
    pub modifiers: Vec<u64>,
    /// The modifiers with which it can only be an external image.
    pub external_modifiers: Vec<u64>,
}

impl fmt::Debug for DmaBufFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("DmaBufFormat");
        fields.field("fourcc", &String::from_utf8_lossy(&self.fourcc));
        fields.field("modifiers", &format_args!("{:x?}", self.modifiers));
        fields.field("external_modifiers", &format_args!("{:x?}", self.external_modifiers)).finish()
    }
}

pub(super) fn require_modifiers(backend: &Backend) -> Result<()> {
    let commands = ["eglQueryDmaBufFormatsEXT", "eglQueryDmaBufModifiersEXT"];
    require(backend, "EGL_EXT_image_dma_buf_import_modifiers", &commands)
}

/// Null for an empty list, since Mesa 25.0 writes to any other even when it has no room.
fn start_of<T>(list: &mut [T]) -> *mut T {
    if list.is_empty() { std::ptr::null_mut() } else { list.as_mut_ptr() }
}

/// Runs a query that takes the room in its outputs, and gives the count that it writes.
fn count(name: &str, room: usize, query: impl Fn(EGLint, &mut EGLint) -> u32) -> Result<usize> {
    let mut count = 0;
    ensure!(query(room as EGLint, &mut count) != 0, Driver, "{name} failed ({})", last_error());
    Ok(count.max(0) as usize)
}

/// The driver must have passed `require_modifiers`.
pub(super) fn fourccs(backend: &Backend) -> Result<Vec<Fourcc>> {
    let ask = |codes: &mut [EGLint]| {
        let (room, codes) = (codes.len(), start_of(codes));
        // SAFETY: `codes` has that much room.
        count("eglQueryDmaBufFormatsEXT", room, |room, count| unsafe {
            eglQueryDmaBufFormatsEXT(display(backend), room, codes, count)
        })
    };
    let mut codes = vec![0; ask(&mut [])?];
    let len = ask(&mut codes)?;
    Ok(codes.into_iter().take(len).map(EGLint::to_le_bytes).collect())
}

/// `fourcc` must be one of `fourccs`.
pub(super) fn with_modifiers(backend: &Backend, fourcc: Fourcc) -> Result<DmaBufFormat> {
    let code = EGLint::from_le_bytes(fourcc);
    let ask = |ids: &mut [u64], is_external: &mut [EGLBoolean]| {
        let (room, ids, is_external) = (ids.len(), start_of(ids), start_of(is_external));
        // SAFETY: both lists have that much room.
        count("eglQueryDmaBufModifiersEXT", room, |room, count| unsafe {
            eglQueryDmaBufModifiersEXT(display(backend), code, room, ids, is_external, count)
        })
    };
    let room = ask(&mut [], &mut [])?;
    let (mut ids, mut is_external) = (vec![0; room], vec![0; room]);
    let len = ask(&mut ids, &mut is_external)?;
    let those = |external: bool| {
        let pairs = ids.iter().zip(&is_external).take(len);
        pairs.filter(|(_, flag)| (**flag != 0) == external).map(|(id, _)| *id).collect()
    };
    Ok(DmaBufFormat { fourcc, modifiers: those(false), external_modifiers: those(true) })
}
