//! The shader and program commands whose lengths no hint can express.

use super::{get_programiv, may_change_state, outputs};
use crate::sys::gl::*;
use crate::wrap::convert::{c_string, count, or_refuse};
use std::ffi::CString;
use std::ptr::{null, null_mut};

/// Lends `call` a count and an array of C strings.
fn with_strings<T>(
    command: &'static str,
    strings: &[&str],
    call: impl FnOnce(GLsizei, *const *const GLchar) -> T,
) -> Option<T> {
    let owned: Option<Vec<CString>> = strings.iter().map(|text| c_string(text)).collect();
    let (owned, count) = or_refuse(command, owned.zip(count(strings.len(), 1)))?;
    let pointers: Vec<_> = owned.iter().map(|text| text.as_ptr()).collect();
    Some(call(count, pointers.as_ptr()))
}

/// Calls [`glShaderSource`]. When missing or skipped, it does nothing.
pub fn shader_source(shader: GLuint, strings: &[&str]) {
    if may_change_state("glShaderSource") {
        // SAFETY: there are `count` C strings, which null lengths stand for.
        with_strings("glShaderSource", strings, |count, strings| unsafe {
            glShaderSource(shader, count, strings, null())
        });
    }
}

/// Calls [`glCreateShaderProgramv`]. When missing or skipped, it returns 0.
pub fn create_shader_programv(shader_type: GLenum, strings: &[&str]) -> GLuint {
    const NAME: &str = "glCreateShaderProgramv";
    // SAFETY: there are `count` C strings.
    let create = |count, strings| unsafe { glCreateShaderProgramv(shader_type, count, strings) };
    may_change_state(NAME).then(|| with_strings(NAME, strings, create)).flatten().unwrap_or(0)
}

/// Stands for [`glReleaseShaderCompiler`], which is only a hint, and does not pass it on: Mesa frees
/// built-in functions that compiled shaders still use, and crashes when they are linked.
pub fn release_shader_compiler() {
    may_change_state("glReleaseShaderCompiler");
}

/// Calls [`glGetUniformIndices`]. When missing, every index is `GL_INVALID_INDEX`.
pub fn get_uniform_indices(program: GLuint, names: &[&str]) -> Vec<GLuint> {
    let mut indices = vec![GL_INVALID_INDEX; names.len()];
    // SAFETY: there are `count` C strings, and room for as many indices.
    with_strings("glGetUniformIndices", names, |count, names| unsafe {
        glGetUniformIndices(program, count, names, indices.as_mut_ptr())
    });
    indices
}

/// Calls [`glGetActiveUniformsiv`], and gives one value for each index. When missing, it gives
/// zeros.
pub fn get_active_uniformsiv(program: GLuint, indices: &[GLuint], pname: GLenum) -> Vec<GLint> {
    let mut values = vec![0; indices.len()];
    if let Some(count) = or_refuse("glGetActiveUniformsiv", count(indices.len(), 1)) {
        // SAFETY: there are `count` indices, and room for as many values.
        unsafe {
            glGetActiveUniformsiv(program, count, indices.as_ptr(), pname, values.as_mut_ptr())
        }
    }
    values
}

/// Calls [`glGetActiveUniform`], and gives the name, array size and type. When missing, it gives an
/// empty name and zeros.
pub fn get_active_uniform(program: GLuint, index: GLuint) -> (String, GLint, GLenum) {
    let (mut size, mut ty) = (0, 0);
    // SAFETY: the name has room for `capacity` bytes, and the other outputs are single values.
    let name = outputs::text(|capacity, name| unsafe {
        glGetActiveUniform(program, index, capacity, null_mut(), &mut size, &mut ty, name)
    });
    (name, size, ty)
}

/// Calls [`glGetActiveUniformBlockiv`], and gives the first `N` values. When missing, it gives
/// zeros. [`get_program_resourceiv`] reads a list of any length.
pub fn get_active_uniform_blockiv<const N: usize>(
    program: GLuint,
    block: GLuint,
    pname: GLenum,
) -> [GLint; N] {
    // SAFETY: each branch below lends room for as many values as `pname` implies.
    let query = |values| unsafe { glGetActiveUniformBlockiv(program, block, pname, values) };
    if pname != GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES {
        return outputs::named("glGetActiveUniformBlockiv", pname, query);
    }
    let [count] = get_active_uniform_blockiv(program, block, GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS);
    let indices = outputs::list(count, query);
    std::array::from_fn(|index| indices.get(index).copied().unwrap_or(0))
}

/// Calls [`glGetProgramResourceiv`], fills `params` with as many of the values as it has room for,
/// and gives their number. When missing or refused, it gives zeros. It works on any context.
pub fn get_program_resourceiv(
    program: GLuint,
    program_interface: GLenum,
    index: GLuint,
    props: &[GLenum],
    params: &mut [GLint],
) -> GLsizei {
    let query = |props: &[GLenum], len: GLsizei| {
        let mut written = 0;
        let prop_count = or_refuse("glGetProgramResourceiv", count(props.len(), 1))?;
        // SAFETY: there is room for the whole answer, which has `len` values.
        let mut values = outputs::list(len.max(1), |values| unsafe {
            let (interface, props) = (program_interface, props.as_ptr());
            glGetProgramResourceiv(
                program,
                interface,
                index,
                prop_count,
                props,
                len,
                &mut written,
                values,
            )
        });
        values.truncate(written.max(0) as usize);
        Some(values)
    };
    // Mesa writes a list whole, however little room it is told of, and then writes the next
    // property over it. So each list is asked for alone, with room for all of it.
    let values = props.chunk_by(|a, b| list_length_name(*a).or(list_length_name(*b)).is_none());
    let values = values.chain(props.is_empty().then_some(props)).map(|props| {
        let len = match props.first().copied().and_then(list_length_name) {
            Some(name) => *query(&[name], 1)?.first()?,
            None => count(props.len(), 1)?,
        };
        query(props, len).filter(|values| len == 0 || !values.is_empty())
    });
    let values = values.collect::<Option<Vec<_>>>().unwrap_or_default();
    params.fill(0);
    let filled = params.iter_mut().zip(values.into_iter().flatten());
    filled.map(|(param, value)| *param = value).count() as GLsizei
}

/// For a property of a resource whose value is a list, the property that gives its length.
fn list_length_name(property: GLenum) -> Option<GLenum> {
    // Desktop OpenGL's. A context made through `egl::bind_api` may have them.
    const COMPATIBLE_SUBROUTINES: GLenum = 0x8E4B;
    const NUM_COMPATIBLE_SUBROUTINES: GLenum = 0x8E4A;
    match property {
        GL_ACTIVE_VARIABLES => Some(GL_NUM_ACTIVE_VARIABLES),
        COMPATIBLE_SUBROUTINES => Some(NUM_COMPATIBLE_SUBROUTINES),
        _ => None,
    }
}

/// Calls [`glGetProgramBinary`], and gives the format and the bytes. When missing, or when the
/// driver has no binary, it returns `None`.
pub fn get_program_binary(program: GLuint) -> Option<(GLenum, Vec<u8>)> {
    let [capacity] = get_programiv(program, GL_PROGRAM_BINARY_LENGTH);
    let (mut len, mut format) = (0, 0);
    // SAFETY: there is room for `capacity` bytes, and the other outputs are single values.
    let mut binary = outputs::list(capacity, |bytes: *mut u8| unsafe {
        glGetProgramBinary(program, capacity, &mut len, &mut format, bytes.cast())
    });
    binary.truncate(len.max(0) as usize);
    (!binary.is_empty()).then_some((format, binary))
}

/// Calls [`glProgramBinary`]. When missing or skipped, it does nothing.
///
/// # Safety
/// Drivers parse, and may run, these bytes with few checks. They must come unchanged from
/// [`get_program_binary`].
pub unsafe fn program_binary(program: GLuint, format: GLenum, binary: &[u8]) {
    if may_change_state("glProgramBinary")
        && let Some(len) = or_refuse("glProgramBinary", count(binary.len(), 1))
    {
        // SAFETY: there are `len` bytes, and the caller vouches for them.
        unsafe { glProgramBinary(program, format, binary.as_ptr().cast(), len) }
    }
}
