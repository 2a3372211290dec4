//! Compiles, links and reloads programs as the device would.

use super::queries as next;
use crate::api::*;
use crate::faults::Quirk;
use crate::inspect::{self, Class, limit};
use crate::state::{self, Kind, quirk, refuse};
use crate::{glsl, mesa};
pub use next::*;
use std::ffi::{CStr, CString};
use std::{ptr, slice};

pub unsafe fn glShaderSource(
    shader: GLuint,
    count: GLsizei,
    strings: *const *const GLchar,
    lengths: *const GLint,
) {
    let parts = (0..count as usize).map(|at| {
        let length = if lengths.is_null() { -1 } else { *lengths.add(at) };
        match usize::try_from(length) {
            Ok(length) => slice::from_raw_parts((*strings.add(at)).cast(), length),
            Err(_) => CStr::from_ptr(*strings.add(at)).to_bytes(),
        }
    });
    let text = String::from_utf8_lossy(&parts.collect::<Vec<_>>().concat()).into_owned();
    if quirk(Quirk::BarrierIgnoresSharedMemory) && glsl::has_bare_barrier(&text) {
        state::violation("a barrier leaves shared memory unordered");
    }
    let mut driver = state::lock();
    let rewritten = CString::new(glsl::for_mesa(&driver, &text)).unwrap_or_default();
    let object = driver.object(Kind::Shader, shader);
    driver.texts.insert(object, text.clone());
    driver.sources.push(text);
    drop(driver);
    next::glShaderSource(shader, 1, &rewritten.as_ptr(), ptr::null());
}

pub unsafe fn glAttachShader(program: GLuint, shader: GLuint) {
    let mut driver = state::lock();
    let (from, to) = (driver.object(Kind::Shader, shader), driver.object(Kind::Program, program));
    let text = driver.texts.get(&from).cloned().unwrap_or_default();
    driver.texts.insert(to, text);
    drop(driver);
    next::glAttachShader(program, shader);
}

/// The first limit that a linked kernel exceeds.
unsafe fn excess(program: GLuint) -> Option<String> {
    let mut size = [0; 3];
    mesa::glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, size.as_mut_ptr());
    // A program that is not a kernel has no size, and the error is not the caller's.
    if mesa::glGetError() != GL_NO_ERROR {
        return None;
    }
    let (size, resources) = (size.map(i64::from), inspect::resources(program));
    let slots = |class| resources.iter().filter(move |one| one.class == class).map(|one| one.slot);
    let count = |class| slots(class).count() as i64;
    let end = |class| slots(class).max().map_or(0, |last| i64::from(last) + 1);
    let samplers = resources.iter().filter(|one| matches!(one.class, Class::Sampler(_))).count();
    let (storage, images) = (count(Class::StorageBlock), count(Class::Image));
    let needs = [
        (size[0], GL_MAX_COMPUTE_WORK_GROUP_SIZE, 0),
        (size[1], GL_MAX_COMPUTE_WORK_GROUP_SIZE, 1),
        (size[2], GL_MAX_COMPUTE_WORK_GROUP_SIZE, 2),
        (size.iter().product(), GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS, 0),
        (storage, GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, 0),
        (images, GL_MAX_COMPUTE_IMAGE_UNIFORMS, 0),
        (storage + images, GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES, 0),
        (samplers as i64, GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS, 0),
        (count(Class::UniformBlock), GL_MAX_COMPUTE_UNIFORM_BLOCKS, 0),
        (count(Class::Counters), GL_MAX_COMPUTE_ATOMIC_COUNTER_BUFFERS, 0),
        (end(Class::StorageBlock), GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, 0),
        (end(Class::UniformBlock), GL_MAX_UNIFORM_BUFFER_BINDINGS, 0),
        (end(Class::Image), GL_MAX_IMAGE_UNITS, 0),
    ];
    let profile = &state::lock().profile;
    let (_, pname, _) =
        needs.into_iter().find(|&(need, pname, axis)| need > profile.limit(pname, axis))?;
    // As terse as a phone's linker: a helpful message has to come from the caller.
    Some(format!("L0005: resource limit {pname:#x} exceeded"))
}

unsafe fn judge_link(program: GLuint) {
    let mut linked = 0;
    mesa::glGetProgramiv(program, GL_LINK_STATUS, &mut linked);
    let failure = if linked == 0 { None } else { excess(program) };
    let mut driver = state::lock();
    let object = driver.object(Kind::Program, program);
    driver.link_failures.remove(&object);
    driver.link_failures.extend(failure.map(|why| (object, why)));
}

fn link_failure(program: GLuint) -> Option<String> {
    let mut driver = state::lock();
    let object = driver.object(Kind::Program, program);
    driver.link_failures.get(&object).cloned()
}

pub unsafe fn glLinkProgram(program: GLuint) {
    next::glLinkProgram(program);
    judge_link(program);
}

pub unsafe fn glUseProgram(program: GLuint) {
    match link_failure(program) {
        Some(why) => refuse(GL_INVALID_OPERATION, &why),
        None => next::glUseProgram(program),
    }
}

fn junk_length() -> Option<GLint> {
    state::lock().quirks.iter().find_map(|quirk| match quirk {
        Quirk::JunkLogLength(length) => Some(*length),
        _ => None,
    })
}

pub unsafe fn glGetShaderiv(shader: GLuint, pname: GLenum, out: *mut GLint) {
    match (pname, junk_length()) {
        (GL_INFO_LOG_LENGTH, Some(junk)) => *out = junk,
        _ => next::glGetShaderiv(shader, pname, out),
    }
}

pub unsafe fn glGetProgramiv(program: GLuint, pname: GLenum, out: *mut GLint) {
    match (pname, junk_length(), link_failure(program)) {
        (GL_INFO_LOG_LENGTH, Some(junk), _) => *out = junk,
        (GL_INFO_LOG_LENGTH, _, Some(why)) => *out = why.len() as GLint + 1,
        (GL_LINK_STATUS, _, Some(_)) => *out = 0,
        (GL_PROGRAM_BINARY_LENGTH, ..) if limit(GL_NUM_PROGRAM_BINARY_FORMATS) == 0 => *out = 0,
        _ => next::glGetProgramiv(program, pname, out),
    }
}

type GetLog = unsafe fn(GLuint, GLsizei, *mut GLsizei, *mut GLchar);

unsafe fn mesas_log(get: GetLog, name: GLuint) -> String {
    let (mut bytes, mut length) = (vec![0u8; 1 << 16], 0);
    get(name, bytes.len() as GLsizei, &mut length, bytes.as_mut_ptr().cast());
    String::from_utf8_lossy(&bytes[..length as usize]).into_owned()
}

unsafe fn write_log(log: &str, capacity: GLsizei, length: *mut GLsizei, out: *mut GLchar) {
    let written = log.len().min((capacity - 1).max(0) as usize);
    if capacity > 0 && !(log.is_empty() && junk_length().is_some()) {
        ptr::copy(log.as_ptr().cast(), out, written);
        *out.add(written) = 0;
    }
    if !length.is_null() {
        *length = junk_length().unwrap_or(written as GLsizei);
    }
}

pub unsafe fn glGetShaderInfoLog(
    name: GLuint,
    room: GLsizei,
    length: *mut GLsizei,
    out: *mut GLchar,
) {
    write_log(&mesas_log(next::glGetShaderInfoLog, name), room, length, out);
}

pub unsafe fn glGetProgramInfoLog(
    name: GLuint,
    room: GLsizei,
    length: *mut GLsizei,
    out: *mut GLchar,
) {
    let log = link_failure(name).unwrap_or_else(|| mesas_log(next::glGetProgramInfoLog, name));
    write_log(&log, room, length, out);
}

pub unsafe fn glProgramBinary(
    program: GLuint,
    format: GLenum,
    binary: *const c_void,
    size: GLsizei,
) {
    if limit(GL_NUM_PROGRAM_BINARY_FORMATS) == 0 {
        return refuse(GL_INVALID_ENUM, "the device has no binary format");
    }
    if quirk(Quirk::ReloadsBinariesWrongly) {
        let text = c"#version 310 es\nlayout(local_size_x = 1) in;\nvoid main() {}";
        let shader = mesa::glCreateShader(GL_COMPUTE_SHADER);
        mesa::glShaderSource(shader, 1, &text.as_ptr(), ptr::null());
        mesa::glCompileShader(shader);
        mesa::glAttachShader(program, shader);
        mesa::glLinkProgram(program);
        mesa::glDetachShader(program, shader);
        mesa::glDeleteShader(shader);
    } else {
        let size = if quirk(Quirk::RejectsBinaries) { 1 } else { size };
        next::glProgramBinary(program, format, binary, size);
    }
    judge_link(program);
}

pub unsafe fn glCreateProgram() -> GLuint {
    let program = next::glCreateProgram();
    // The name may have been used before.
    let mut driver = state::lock();
    let object = driver.object(Kind::Program, program);
    driver.texts.remove(&object);
    driver.link_failures.remove(&object);
    program
}

macro_rules! debug_groups {
    ($($command:ident)*) => {$(
        pub unsafe fn $command(source: GLenum, id: GLuint, length: GLsizei, text: *const GLchar) {
            if quirk(Quirk::DebugGroupsCrash) {
                state::violation("the driver would have crashed");
            }
            next::$command(source, id, length, text);
        }
    )*};
}

debug_groups!(glPushDebugGroup glPushDebugGroupKHR);
