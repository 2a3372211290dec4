//! What a driver must have before it counts as able to compute.

use crate::error::{Result, ensure, error};
use crate::info::DeviceInfo;
use crate::loader::resolves;

/// Without these, a guard could not put back the host app's context.
const EGL_COMMANDS: &str = "eglBindAPI eglDestroyContext eglDestroySurface eglGetCurrentContext \
    eglGetCurrentDisplay eglGetCurrentSurface eglMakeCurrent eglQueryAPI";

/// The core commands of the compute layer, which may then assume that none of them is skipped.
const GL_COMMANDS: &str = "glActiveTexture glAttachShader glBindBuffer glBindBufferBase \
    glBindBufferRange glBindFramebuffer glBindImageTexture glBindSampler glBindTexture \
    glBufferData glBufferSubData glClear glClientWaitSync glColorMask glCompileShader \
    glCopyBufferSubData glCreateProgram glCreateShader glDeleteBuffers glDeleteFramebuffers \
    glDeleteProgram glDeleteSamplers glDeleteShader glDeleteSync glDeleteTextures glDetachShader \
    glDisable glDispatchCompute glDispatchComputeIndirect glEnable glFenceSync glFinish glFlush \
    glFramebufferTexture2D glGenBuffers glGenFramebuffers glGenSamplers glGenTextures \
    glGetBooleani_v glGetBufferParameteri64v glGetError glGetInteger64i_v glGetInteger64v \
    glGetIntegeri_v glGetIntegerv glGetProgramInfoLog glGetProgramInterfaceiv \
    glGetProgramResourceLocation glGetProgramResourceName glGetProgramResourceiv glGetProgramiv \
    glGetShaderInfoLog glGetShaderiv glGetTexLevelParameteriv glGetTexParameteriv glGetUniformiv \
    glIsBuffer glIsProgram glIsSync glIsTexture glLinkProgram glMapBufferRange glMemoryBarrier \
    glPixelStorei glSamplerParameterfv glSamplerParameteri glShaderSource glTexParameteri \
    glTexStorage2D glTexStorage3D glTexSubImage2D glTexSubImage3D glUniformBlockBinding \
    glUnmapBuffer glUseProgram glWaitSync glUniform1fv glUniform2fv glUniform3fv glUniform4fv \
    glUniform1iv glUniform2iv glUniform3iv glUniform4iv glUniform1uiv glUniform2uiv \
    glUniform3uiv glUniform4uiv glUniformMatrix2fv glUniformMatrix3fv glUniformMatrix4fv \
    glUniformMatrix2x3fv glUniformMatrix2x4fv glUniformMatrix3x2fv glUniformMatrix3x4fv \
    glUniformMatrix4x2fv glUniformMatrix4x3fv";

fn commands(names: &str) -> Result<()> {
    match names.split_ascii_whitespace().find(|name| !resolves(name)) {
        Some(name) => Err(error!(Unavailable, "the driver lacks the command {name}")),
        None => Ok(()),
    }
}

pub(super) fn library() -> Result<()> {
    let libraries = crate::loader::libraries();
    ensure!(
        libraries.egl.is_some(),
        Unavailable,
        "no usable EGL and GLES libraries:\n  {}",
        libraries.failures.join("\n  ")
    );
    commands(EGL_COMMANDS)
}

pub(super) fn compute(info: &DeviceInfo) -> Result<()> {
    ensure!(
        info.features.compute,
        Unavailable,
        "this driver is {}; compute needs {}3.1",
        info.version,
        if info.version.is_es_at_least(0, 0) { "" } else { "OpenGL ES " }
    );
    commands(GL_COMMANDS)?;
    match info.limits.first_required_zero() {
        Some(limit) => {
            Err(error!(Unavailable, "this driver reports 0 for {limit}, so it cannot compute"))
        }
        None => Ok(()),
    }
}
