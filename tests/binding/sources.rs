//! Prepared text means to a real compiler what the user wrote.

use crate::context;
use crate::objects::{buffer, read, try_program};
use gles_compute::sys::gl::*;
use gles_compute::types::{Mat2x3, Mat3x2, Vec3, Vec4};
use gles_compute::{Source, gl, gpu_enum, gpu_struct};
use std::mem::offset_of;

const OUTPUT: &str = "layout(local_size_x = 1) in; layout(std430) buffer Out { int words[]; };";

fn build(source: Source) -> GLuint {
    let glsl = source.include("output", OUTPUT).to_glsl().unwrap();
    try_program(&glsl).unwrap_or_else(|log| panic!("{log}\n{glsl}"))
}

fn run<const N: usize>(source: Source) -> [i32; N] {
    let _current = context().make_current().unwrap();
    gl::use_program(build(source));
    gl::bind_buffer_base(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, &[0; N]));
    gl::dispatch_compute(1, 1, 1);
    read(GL_SHADER_STORAGE_BUFFER)
}

#[test]
fn the_driver_counts_the_users_lines_through_includes_and_skipped_branches() {
    let text = "/* Licence\n*/\n#version 310 es\n#include \"output\"\n\
                void main() { words[0] = __LINE__;\n\
                #if 0\n#include \"output\"\n#else\n\
                words[1] = __LINE__; /*\n*/ words[2] = __LINE__;\n\
                #endif\n#ifdef NEVER\n#include \"absent\"\n#endif\n\
                words[3] = \\\n0;\nwords[3] = __LINE__; }";
    assert_eq!(run(Source::new(text).define("A", 1)), [5, 9, 10, 17]);
}

#[test]
fn default_precisions_follow_extensions_on_either_branch() {
    let text = "#if FIRST\nuniform sampler3D volume;\n#else\n\
                #extension GL_OES_shader_image_atomic : enable\n#endif\n\
                layout(r32i) uniform iimage2D image; uniform usampler2DArray layers;\n\
                #include \"output\"\nvoid main() { words[0] = 1 + FIRST; }";
    for first in [0, 1] {
        assert_eq!(run(Source::new(text).define("FIRST", first)), [1 + first]);
    }
}

#[test]
fn an_external_sampler_is_highp_only_where_its_extension_is_on() {
    let text = "#if WANTED\n#extension GL_OES_EGL_image_external_essl3 : require\n#endif\n\
                #include \"output\"\nvoid main() { words[0] = __LINE__; }";
    for wanted in [0, 1] {
        let source = Source::new(text).define("WANTED", wanted);
        assert_eq!(run(source.clone()), [5]);
        // No query tells a sampler's precision, so spoil the type to see whether it is named.
        let glsl = source.include("output", OUTPUT).to_glsl().unwrap();
        let spoiled = glsl.replace("highp samplerExternalOES", "highp noSuchType");
        let _current = context().make_current().unwrap();
        assert_eq!(try_program(&spoiled).is_err(), wanted == 1);
    }
}

#[test]
fn defined_numbers_arrive_exactly() {
    let floats =
        [2.0, -0.1, 1e-30, 16_777_216.0, f32::MIN_POSITIVE, f32::MAX, f32::MIN, f32::INFINITY];
    for value in floats {
        let text = "#include \"output\"\n\
                    void main() { words[0] = floatBitsToInt(F); words[1] = 1-I; words[2] = int(U >> 1u); }";
        let source = Source::new(text).define("F", value).define("I", -5).define("U", u32::MAX);
        assert_eq!(run(source), [value.to_bits() as i32, 6, i32::MAX], "{value}");
    }
}

gpu_enum! {
    enum Kind { Spot = 7 }
}

gpu_struct! {
    struct Light { position: Vec3, kind: Kind }
    struct Scene { lights: [Light; 2], tall: Mat2x3, wide: Mat3x2, weights: [f32; 2], last: Vec4 }
}

#[test]
fn a_shared_struct_has_the_offsets_that_the_driver_reports() {
    let _current = context().make_current().unwrap();
    let text = "#include \"light\"\n#include \"scene\"\n#include \"kind\"\nlayout(local_size_x = 1) in;\n\
                layout(std430) buffer B { Scene s; Scene next; };\n\
                void main() { s = next; s.lights[0].kind = Kind_Spot; }";
    let source = Source::new(text).include("light", Light::glsl()).include("scene", Scene::glsl());
    let program = build(source.include("kind", Kind::glsl()));
    for (name, expected) in [
        ("s.lights[1].kind", size_of::<Light>() + offset_of!(Light, kind)),
        ("s.tall", offset_of!(Scene, tall)),
        ("s.wide", offset_of!(Scene, wide)),
        ("s.weights", offset_of!(Scene, weights)),
        ("s.last", offset_of!(Scene, last)),
        ("next.lights[0].position", size_of::<Scene>()),
    ] {
        let (index, mut offset) =
            (gl::get_program_resource_index(program, GL_BUFFER_VARIABLE, name), [0]);
        gl::get_program_resourceiv(program, GL_BUFFER_VARIABLE, index, &[GL_OFFSET], &mut offset);
        assert_eq!(offset, [expected as GLint], "{name}");
    }
}
