//! A context with one object of each kind, made and bound, so that calls get past GL's first checks.

use crate::support::with_driver;
use gles_compute::sys::gl::*;
use gles_compute::{Context, CurrentGuard, gl};

pub const BUFFER_TARGETS: [GLenum; 6] = [
    GL_COPY_WRITE_BUFFER,
    GL_COPY_READ_BUFFER,
    GL_SHADER_STORAGE_BUFFER,
    GL_UNIFORM_BUFFER,
    GL_PIXEL_PACK_BUFFER,
    GL_PIXEL_UNPACK_BUFFER,
];

/// A uniform of each type, at the location of its place in this list times four.
pub const UNIFORM_TYPES: [&str; 21] = [
    "float", "vec2", "vec3", "vec4", "int", "ivec2", "ivec3", "ivec4", "uint", "uvec2", "uvec3",
    "uvec4", "mat2", "mat3", "mat4", "mat2x3", "mat2x4", "mat3x2", "mat3x4", "mat4x2", "mat4x3",
];

pub const EMPTY_KERNEL: &str = "#version 310 es\nlayout(local_size_x = 1) in; void main() {}";

/// A kernel with every kind of resource. The driver numbers some of them without being asked.
fn full_kernel() -> String {
    let (mut uniforms, mut uses) = (String::new(), String::new());
    for (at, ty) in UNIFORM_TYPES.iter().enumerate() {
        uniforms += &format!("layout(location = {}) uniform {ty} u{at}[2];\n", 4 * at);
        uses += &format!("o[{at}] = float(u{at}[0]) + float(u{at}[1]);\n");
    }
    format!(
        "#version 310 es
        layout(local_size_x = 1) in;
        {uniforms}
        layout(location = 90) uniform float unused;
        uniform float a[3], folded;
        uniform highp sampler2D picture;
        layout(r32f, binding = 0) uniform readonly highp image2D image;
        layout(binding = 0) uniform atomic_uint counter;
        layout(std140) uniform Six {{ float b, c, d, e, f, g[2]; }};
        layout(std430, binding = 0) buffer Out {{ float first, second, o[]; }};
        void main() {{
            {uses}
            first = a[2] + b + g[1] + float(atomicCounterIncrement(counter)) + 0.0 * folded;
            second = texelFetch(picture, ivec2(0), 0).r + imageLoad(image, ivec2(0)).r;
        }}"
    )
}

/// Every buffer has 256 bytes, and every texture is RGBA8, 8 texels on each side.
pub struct Scene {
    pub buffer: GLuint,
    /// Bound to `GL_TEXTURE_2D`, and attached to the framebuffer.
    pub texture: GLuint,
    pub array: GLuint,
    pub volume: GLuint,
    pub renderbuffer: GLuint,
    /// Bound for reading. Another, with the renderbuffer, is bound for drawing.
    pub framebuffer: GLuint,
    pub sampler: GLuint,
    pub query: GLuint,
    pub pipeline: GLuint,
    pub shader: GLuint,
    /// In use.
    pub program: GLuint,
    _current: CurrentGuard,
}

pub fn name(generate: fn(&mut [GLuint])) -> GLuint {
    let mut names = [0];
    generate(&mut names);
    names[0]
}

pub fn new_buffer(target: GLenum) -> GLuint {
    let buffer = name(gl::gen_buffers);
    gl::bind_buffer(target, buffer);
    gl::buffer_data(target, &[1u32; 64], GL_DYNAMIC_COPY);
    buffer
}

pub fn new_texture(target: GLenum) -> GLuint {
    let texture = name(gl::gen_textures);
    gl::bind_texture(target, texture);
    texture
}

pub fn new_framebuffer(target: GLenum) -> GLuint {
    let framebuffer = name(gl::gen_framebuffers);
    gl::bind_framebuffer(target, framebuffer);
    framebuffer
}

impl Scene {
    pub fn new() -> Self {
        let current = with_driver(Context::new()).make_current().unwrap();
        gl::checked("making the scene", || Self::fill(current)).unwrap()
    }

    fn fill(current: CurrentGuard) -> Self {
        let buffer = BUFFER_TARGETS[..4].iter().map(|target| new_buffer(*target)).min().unwrap();
        let [array, volume] = [GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D].map(|target| {
            let texture = new_texture(target);
            gl::tex_storage_3d(target, 2, GL_RGBA8, 8, 8, 8);
            texture
        });
        let texture = new_texture(GL_TEXTURE_2D);
        gl::tex_storage_2d(GL_TEXTURE_2D, 2, GL_RGBA8, 8, 8);
        let (read, draw, colour) = (GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
        let framebuffer = new_framebuffer(read);
        gl::framebuffer_texture_2d(read, colour, GL_TEXTURE_2D, texture, 0);
        let renderbuffer = name(gl::gen_renderbuffers);
        gl::bind_renderbuffer(GL_RENDERBUFFER, renderbuffer);
        gl::renderbuffer_storage(GL_RENDERBUFFER, GL_RGBA8, 8, 8);
        new_framebuffer(draw);
        gl::framebuffer_renderbuffer(draw, colour, GL_RENDERBUFFER, renderbuffer);

        let query = name(gl::gen_queries);
        gl::begin_query(GL_ANY_SAMPLES_PASSED, query);
        gl::end_query(GL_ANY_SAMPLES_PASSED);
        let (shader, program) = (gl::create_shader(GL_COMPUTE_SHADER), gl::create_program());
        gl::shader_source(shader, &[&full_kernel()]);
        gl::compile_shader(shader);
        gl::attach_shader(program, shader);
        gl::program_parameteri(program, GL_PROGRAM_SEPARABLE, 1);
        gl::link_program(program);
        assert_eq!(gl::get_programiv(program, GL_LINK_STATUS), [1]);
        gl::use_program(program);
        let (sampler, pipeline) = (name(gl::gen_samplers), name(gl::gen_program_pipelines));
        Self {
            buffer,
            texture,
            array,
            volume,
            renderbuffer,
            framebuffer,
            sampler,
            query,
            pipeline,
            shader,
            program,
            _current: current,
        }
    }
}

impl Drop for Scene {
    /// llvmpipe's threads write to freed memory if a context ends while one of its queries runs.
    fn drop(&mut self) {
        _ = [GL_ANY_SAMPLES_PASSED, GL_TIME_ELAPSED_EXT, GL_PRIMITIVES_GENERATED]
            .map(gl::end_query);
        gl::finish();
    }
}

/// Makes the driver act on the state that earlier calls have set.
pub fn use_the_state() {
    let (colour, format, ty) = (GL_COLOR_BUFFER_BIT, GL_RGBA, GL_UNSIGNED_BYTE);
    gl::clear(colour | GL_DEPTH_BUFFER_BIT);
    gl::blit_framebuffer(0, 0, 8, 8, 0, 0, 8, 8, colour, GL_NEAREST);
    gl::read_pixels(0, 0, 4, 4, format, ty, &mut [0u8; 64]);
    gl::tex_sub_image_2d(GL_TEXTURE_2D, 0, 0, 0, 4, 4, format, ty, &[0u8; 64]);
    gl::copy_tex_sub_image_2d(GL_TEXTURE_2D, 1, 0, 0, 0, 0, 2, 2);
    gl::generate_mipmap(GL_TEXTURE_2D);
    gl::finish();
}
