//! Code in the style of Arm Compute Library, line by line through the safe wrappers.

use crate::support::child;
use gles_compute::sys::{egl::*, gl::*};
use gles_compute::{egl, gl, loader};

/// What that library's GLES loader resolves.
const COMMANDS: &str = "eglGetProcAddress eglBindAPI eglChooseConfig eglCreateContext \
    eglDestroyContext eglGetDisplay eglInitialize eglMakeCurrent eglTerminate eglGetError \
    eglQueryString glAttachShader glCompileShader glCreateProgram glCreateShader glDeleteProgram \
    glDeleteShader glDetachShader glGetProgramInfoLog glGetProgramiv glGetShaderInfoLog \
    glGetShaderiv glLinkProgram glShaderSource glUseProgram glBindBuffer glBindBufferBase \
    glBufferData glDeleteBuffers glDispatchCompute glFlush glGenBuffers glGetProgramResourceIndex \
    glGetUniformLocation glMapBufferRange glMemoryBarrier glUniform1ui glUnmapBuffer glGetError \
    glGetString glGetActiveUniformBlockiv glUniformBlockBinding glGetUniformBlockIndex \
    glGenTextures glDeleteTextures glBindTexture glTexImage2D glGenFramebuffers \
    glDeleteFramebuffers glBindFramebuffer glFramebufferTexture2D";

const KERNEL: &str = "
    layout(local_size_x = 2) in;
    layout(std140) uniform shader_params { uint scale; uint unused[3]; };
    uniform uint offset;
    layout(std430, binding = 1) buffer Data { uint data[]; };
    void main() { uint i = gl_GlobalInvocationID.x; data[i] = data[i] * scale + offset; }";

fn build() -> GLuint {
    let shader = gl::create_shader(GL_COMPUTE_SHADER);
    gl::shader_source(shader, &["#version 310 es\n", "void main() { nonsense; }"]);
    gl::compile_shader(shader);
    assert_eq!(gl::get_shaderiv(shader, GL_COMPILE_STATUS), [0]);
    assert!(gl::get_shader_info_log(shader).contains("nonsense"));
    let program = gl::create_program();
    gl::attach_shader(program, shader);
    gl::link_program(program);
    assert_eq!(gl::get_programiv(program, GL_LINK_STATUS), [0]);
    assert_ne!(gl::get_program_info_log(program), "");

    gl::shader_source(shader, &["#version 310 es\n", KERNEL]);
    gl::compile_shader(shader);
    gl::link_program(program);
    assert_eq!(gl::get_programiv(program, GL_LINK_STATUS), [1]);
    gl::detach_shader(program, shader);
    gl::delete_shader(shader);
    assert!(!gl::is_shader(shader));
    program
}

fn dispatch(program: GLuint) {
    let mut buffers = [0; 2];
    gl::gen_buffers(&mut buffers);
    let block = gl::get_uniform_block_index(program, "shader_params");
    assert_eq!(gl::get_active_uniform_blockiv(program, block, GL_UNIFORM_BLOCK_DATA_SIZE), [64]);
    gl::uniform_block_binding(program, block, 3);
    gl::bind_buffer_base(GL_UNIFORM_BUFFER, 3, buffers[0]);
    gl::buffer_data(GL_UNIFORM_BUFFER, &[10u32; 16], GL_STATIC_DRAW);
    assert_eq!(gl::get_program_resource_index(program, GL_SHADER_STORAGE_BLOCK, "Data"), 0);
    gl::bind_buffer(GL_SHADER_STORAGE_BUFFER, buffers[1]);
    gl::buffer_data(GL_SHADER_STORAGE_BUFFER, &[1u32, 2, 3, 4], GL_STATIC_DRAW);
    gl::bind_buffer_base(GL_SHADER_STORAGE_BUFFER, 1, buffers[1]);
    gl::use_program(program);
    gl::uniform1ui(gl::get_uniform_location(program, "offset"), 5);
    gl::dispatch_compute(2, 1, 1);
    gl::flush();
    assert_eq!(crate::objects::read::<u32, 4>(GL_SHADER_STORAGE_BUFFER), [15, 25, 35, 45]);
    gl::use_program(0);
    gl::delete_program(program);
    gl::delete_buffers(&buffers);
    assert!(!gl::is_program(program) && !buffers.into_iter().any(gl::is_buffer));
}

fn framebuffer() {
    let (mut texture, mut framebuffer) = ([0], [0]);
    gl::gen_framebuffers(&mut framebuffer);
    gl::gen_textures(&mut texture);
    gl::bind_texture(GL_TEXTURE_2D, texture[0]);
    let colour = Some(&[1, 2, 3, 4][..]);
    gl::tex_image_2d(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, colour);
    gl::bind_framebuffer(GL_FRAMEBUFFER, framebuffer[0]);
    gl::framebuffer_texture_2d(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture[0], 0);
    let mut pixel = [0u8; 4];
    gl::read_pixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &mut pixel);
    assert_eq!(pixel, [1, 2, 3, 4]);
    gl::delete_textures(&texture);
    gl::delete_framebuffers(&framebuffer);
    assert!(!gl::is_texture(texture[0]) && !gl::is_framebuffer(framebuffer[0]));
}

#[test]
fn all_51_commands_work() {
    for driver in ["llvmpipe", "softpipe"] {
        // The variable gives the default display a platform that needs no window system.
        child(driver).env("GALLIUM_DRIVER", driver).env("EGL_PLATFORM", "surfaceless").run(|| {
            let display = egl::get_display().unwrap();
            assert!(egl::initialize(display).unwrap() >= (1, 4));
            assert!(
                egl::query_string(Some(display), EGL_CLIENT_APIS).unwrap().contains("OpenGL_ES")
            );
            let wish = [(EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT), (EGL_SURFACE_TYPE, 0)];
            let config = egl::choose_config(display, &wish)[0];
            assert!(egl::bind_api(EGL_OPENGL_ES_API));
            let context = egl::create_context(display, config, &[(EGL_CONTEXT_CLIENT_VERSION, 3)]);
            assert!(egl::make_current(display, None, None, context.as_ref()));
            assert_eq!(egl::get_error(), EGL_SUCCESS);
            assert!(!egl::get_proc_address("glDispatchCompute").is_null());
            assert!(gl::get_string(GL_VERSION).unwrap().starts_with("OpenGL ES 3."));

            gl::checked("the kernel", || dispatch(build())).unwrap();
            gl::checked("the framebuffer", framebuffer).unwrap();

            assert!(egl::destroy_context(display, context.unwrap()));
            assert!(egl::get_current_context().is_null());
            // SAFETY: nothing else in this process uses the display.
            assert!(unsafe { egl::terminate(display) });
            assert_eq!(egl::query_string(Some(display), EGL_VENDOR), None);

            let symbols = loader::report().symbols;
            assert_eq!(COMMANDS.split_whitespace().count(), 51);
            for name in COMMANDS.split_whitespace() {
                assert!(
                    symbols.iter().any(|one| one.name == name && one.route.is_some()),
                    "{name}"
                );
            }
        });
    }
}
