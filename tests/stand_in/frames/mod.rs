//! Hardware buffers and native fences, which no driver here has, and other drivers' dma-bufs.

mod dma_bufs;
mod hardware_buffers;
mod native_fences;

use crate::harness::*;
use crate::support::assert_error;
use gles_compute::ErrorKind::*;
use stand_in::{Description, Effect, Fault, driver};
use std::ffi::c_void;

const PHONE: &str = "GL_EXTENSIONS=GL_OES_EGL_image GL_EXT_EGL_image_storage
    GL_EXTENSIONS+=GL_OES_EGL_image_external GL_OES_EGL_image_external_essl3
    GL_EXTENSIONS+=GL_EXT_buffer_storage GL_EXT_external_buffer
    EGL_EXTENSIONS+=EGL_KHR_image_base EGL_KHR_fence_sync EGL_KHR_wait_sync
    EGL_EXTENSIONS+=EGL_ANDROID_image_native_buffer EGL_ANDROID_get_native_client_buffer
    EGL_EXTENSIONS+=EGL_ANDROID_native_fence_sync
    EGL_EXTENSIONS+=EGL_EXT_image_dma_buf_import EGL_EXT_image_dma_buf_import_modifiers";

const ON_MESA: &str = "\nGL_VERSION=OpenGL ES 3.1 Mesa 25.0.7";

// From the NDK's hardware_buffer.h.
const RGBA: u32 = 0x01;
const BLOB: u32 = 0x21;
const SAMPLED: u64 = 1 << 8;
const FRAMEBUFFER: u64 = 1 << 9;
const DATA_BUFFER: u64 = 1 << 24;

/// `PHONE`, less one extension.
fn phone_without(extension: &str) -> String {
    let line = |line: &str| {
        let (key, names) = line.split_once('=').unwrap();
        let kept = Vec::from_iter(names.split(' ').filter(|name| *name != extension));
        format!("{key}={}\n", kept.join(" "))
    };
    PHONE.lines().map(line).collect()
}

/// Like `on_stand_in`, and the stand-in is also what the name `libnativewindow.so` finds.
fn on_android(body: impl FnOnce()) {
    let folder = stand_in::library().with_file_name("android");
    std::fs::create_dir_all(&folder).unwrap();
    // Another test may have made the link.
    _ = std::os::unix::fs::symlink(stand_in::library(), folder.join("libnativewindow.so"));
    stand_in_child("only").env("LD_LIBRARY_PATH", folder).run(|| {
        body();
        assert_clean("at the end");
    });
}

/// A producer's buffer, with the producer's one reference.
fn produce([width, height]: [u32; 2], format: u32, usage: u64, bytes: &[u8]) -> *mut c_void {
    let description = Description { width, height, layers: 1, format, usage, ..Default::default() };
    driver().new_hardware_buffer(description, bytes)
}

fn fail_once(command: &str, code: u32) {
    driver().faults = vec![Fault::once(command, 0, Effect::Error(code))];
}
