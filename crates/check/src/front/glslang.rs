//! Calls glslang, the reference compiler.

use glslang_sys::*;
use std::ffi::{CStr, CString, c_char};
use std::ptr::null_mut;
use std::sync::Once;

/// Limits that no real device exceeds. A `Device` checks its own.
fn limits() -> glslang_resource_t {
    // SAFETY: the struct holds only integers and booleans, for which zero is valid.
    let none: glslang_resource_t = unsafe { std::mem::zeroed() };
    glslang_resource_t {
        max_compute_work_group_count_x: 65535,
        max_compute_work_group_count_y: 65535,
        max_compute_work_group_count_z: 65535,
        max_compute_work_group_size_x: 2048,
        max_compute_work_group_size_y: 2048,
        max_compute_work_group_size_z: 2048,
        max_compute_uniform_components: 16384,
        max_compute_texture_image_units: 256,
        max_compute_image_uniforms: 256,
        max_compute_atomic_counters: 4096,
        max_compute_atomic_counter_buffers: 256,
        max_combined_texture_image_units: 256,
        max_texture_image_units: 256,
        max_image_units: 256,
        max_combined_image_uniforms: 256,
        max_combined_shader_output_resources: 256,
        max_combined_atomic_counters: 4096,
        max_combined_atomic_counter_buffers: 256,
        max_atomic_counter_bindings: 256,
        max_atomic_counter_buffer_size: 16384,
        max_draw_buffers: 4,
        min_program_texel_offset: -8,
        max_program_texel_offset: 7,
        limits: glslang_limits_t::default(),
        ..none
    }
}

/// Describes a compute shader for OpenGL. The result points to both arguments.
fn input(text: &CStr, limits: &glslang_resource_t) -> glslang_input_t {
    glslang_input_t {
        language: glslang_source_t::GLSL,
        stage: glslang_stage_t::Compute,
        client: glslang_client_t::OpenGL,
        client_version: glslang_target_client_version_t::OpenGL450,
        target_language: glslang_target_language_t::SPIRV,
        target_language_version: glslang_target_language_version_t::SPIRV1_0,
        code: text.as_ptr(),
        default_version: 100,
        default_profile: glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages: glslang_messages_t::SPV_RULES | glslang_messages_t::DEBUG_INFO,
        resource: limits,
        callbacks: glsl_include_callbacks_t {
            include_system: None,
            include_local: None,
            free_include_result: None,
        },
        callbacks_ctx: null_mut(),
    }
}

/// Must come before anything else here. It builds the tables of built-in functions once, so that a
/// child process inherits them, and no thread holds glslang's lock when one is forked.
pub(super) fn start() {
    static START: Once = Once::new();
    START.call_once(|| {
        // SAFETY: it has no preconditions, and the process is never finalised.
        unsafe { glslang_initialize_process() };
        _ = to_spirv("#version 310 es\nvoid main() {}");
    });
}

/// Makes a shader object that lives, with all that it points to, while `action` runs.
fn with_shader<T>(
    text: &str,
    action: impl FnOnce(*mut glslang_shader_t, &glslang_input_t) -> Result<T, String>,
) -> Result<T, String> {
    let text = CString::new(text).map_err(|_| "ERROR: the text has a zero byte".to_owned())?;
    let limits = limits();
    let input = input(&text, &limits);
    let options =
        glslang_shader_options_t::AUTO_MAP_BINDINGS | glslang_shader_options_t::AUTO_MAP_LOCATIONS;
    // SAFETY: the input, its text and its limits stay where they are until the shader is deleted.
    unsafe {
        let shader = glslang_shader_create(&input);
        glslang_shader_set_options(shader, options.0);
        let result = action(shader, &input);
        glslang_shader_delete(shader);
        result
    }
}

/// # Safety
/// `text` must point to a C string.
unsafe fn copy(text: *const c_char) -> String {
    // SAFETY: as the caller promises.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// Expands macros and conditionals, or gives the log.
pub(super) fn preprocess(text: &str) -> Result<String, String> {
    // SAFETY: the shader is live, and it owns the strings that are copied.
    with_shader(text, |shader, input| unsafe {
        match glslang_shader_preprocess(shader, input) {
            0 => Err(copy(glslang_shader_get_info_log(shader))),
            _ => Ok(copy(glslang_shader_get_preprocessed_code(shader))),
        }
    })
}

/// Compiles preprocessed text, with lines and names and no optimisation, or gives the log.
pub(super) fn to_spirv(text: &str) -> Result<Vec<u32>, String> {
    // SAFETY: the shader is live, and it outlives the program. Each string and
    // the words are copied while their owner lives. Zero is valid for all of the options.
    with_shader(text, |shader, input| unsafe {
        glslang_shader_set_preprocessed_code(shader, input.code);
        if glslang_shader_parse(shader, input) == 0 {
            return Err(copy(glslang_shader_get_info_log(shader)));
        }
        let program = glslang_program_create();
        glslang_program_add_shader(program, shader);
        let result = if glslang_program_link(program, input.messages.0) == 0 {
            Err(copy(glslang_program_get_info_log(program)))
        } else {
            let mut options = glslang_spv_options_t {
                generate_debug_info: true,
                disable_optimizer: true,
                ..std::mem::zeroed()
            };
            glslang_program_SPIRV_generate_with_options(program, input.stage, &mut options);
            let mut words = vec![0; glslang_program_SPIRV_get_size(program)];
            glslang_program_SPIRV_get(program, words.as_mut_ptr());
            Ok(words)
        };
        glslang_program_delete(program);
        result
    })
}
