//! Turns `glGetError` into errors.

use crate::error::{Error, Result, error};
use crate::loader::watch_skips;
use crate::sys::gl::*;

/// Clears the error flags, and gives the most serious. It stops after a few, since a lost context
/// may report errors for ever.
pub(crate) fn take_errors() -> Option<GLenum> {
    const MOST_FLAGS: usize = 16;
    let codes = std::iter::repeat_with(super::get_error).take(MOST_FLAGS);
    most_serious(codes.take_while(|code| *code != GL_NO_ERROR))
}

fn most_serious(codes: impl Iterator<Item = GLenum>) -> Option<GLenum> {
    codes.max_by_key(|&code| (code == GL_CONTEXT_LOST, code == GL_OUT_OF_MEMORY))
}

pub(crate) fn error_for(call: &str, code: GLenum) -> Error {
    let name = match code {
        GL_OUT_OF_MEMORY => return error!(OutOfMemory, "{call} failed with GL_OUT_OF_MEMORY"),
        GL_CONTEXT_LOST => return error!(DeviceLost, "{call} failed: the context was lost"),
        GL_INVALID_ENUM => "GL_INVALID_ENUM",
        GL_INVALID_VALUE => "GL_INVALID_VALUE",
        GL_INVALID_OPERATION => "GL_INVALID_OPERATION",
        GL_INVALID_FRAMEBUFFER_OPERATION => "GL_INVALID_FRAMEBUFFER_OPERATION",
        _ => return error!(Driver, "{call} failed with GL error {code:#x}"),
    };
    error!(Driver, "{call} failed with {name}")
}

/// Runs `calls`, and returns an error that names them as `name` if one is skipped or raises a GL
/// error. Errors raised earlier are discarded.
///
/// ```
/// # use gles_compute::{Context, gl};
/// # let _current = Context::new()?.make_current()?;
/// let error = gl::checked("glUseProgram", || gl::use_program(12345)).unwrap_err();
/// assert_eq!(error.to_string(), "glUseProgram failed with GL_INVALID_VALUE");
/// # Ok::<(), gles_compute::Error>(())
/// ```
pub fn checked<T>(name: &str, calls: impl FnOnce() -> T) -> Result<T> {
    take_errors();
    let (value, skipped) = watch_skips(calls);
    match (skipped, take_errors()) {
        (Some(skipped), _) => Err(error!(Skipped, "{name}: {skipped}")),
        (None, Some(code)) => Err(error_for(name, code)),
        (None, None) => Ok(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_other_flag_hides_a_lost_context_or_lack_of_memory() {
        let codes = [GL_CONTEXT_LOST, GL_OUT_OF_MEMORY, GL_INVALID_FRAMEBUFFER_OPERATION];
        for first in 0..codes.len() {
            assert_eq!(most_serious(codes[first..].iter().copied()), Some(codes[first]));
        }
    }
}
