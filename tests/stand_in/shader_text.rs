//! Text for compilers that are stricter than Mesa's, and their logs.

use crate::harness::*;
use crate::support::assert_error;
use crate::workload::ADD;
use gles_compute::{ErrorKind, Source};
use stand_in::{Quirk, driver};

#[test]
fn the_version_goes_first_and_lines_keep_their_numbers() {
    on_stand_in(|| {
        let gpu = gpu_like("");
        let text = format!("\n  // A comment first.\n  #version 310 es\n{ADD}");
        gpu.kernel(&text).unwrap();
        let broken = Source::new(text.replace("+= amount", "+= nothing")).name("add.comp");
        assert_error(gpu.kernel(broken), ErrorKind::Compile, &["add.comp:10", "nothing"]);
    });
}

#[test]
fn marks_accents_and_file_names_never_reach_the_compiler() {
    on_stand_in(|| {
        let text = "\u{feff}#version 310 es\n// naïve × 2\n#include \"añadir.glsl\"\n/* fin ✓ */";
        let source = Source::new(text).name("größe.comp").include("añadir.glsl", ADD);
        assert_eq!(gpu_like("").kernel(source).unwrap().local_size(), [4, 1, 1]);
    });
}

#[test]
fn everything_is_highp_by_default_and_that_is_said_after_the_extensions() {
    const TEXT: &str = "
        #extension GL_OES_shader_image_atomic : require
        layout(local_size_x = 1) in;
        uniform sampler2D source;
        layout(r32f) uniform image2D target;
        void main() { imageAtomicExchange(target, ivec2(0), texture(source, vec2(0.0)).r); }";
    on_stand_in(|| {
        gpu_like("GL_EXTENSIONS=GL_OES_shader_image_atomic").kernel(TEXT).unwrap();
        // Mesa computes lowp in 32 bits, so only the text can show this.
        let given = driver().sources.pop().unwrap();
        for ty in ["float", "int", "sampler2D", "image2D"] {
            let place = given.find(&format!("precision highp {ty};"));
            assert!(place > given.rfind("#extension") && place < given.find("layout"), "{given}");
        }
    });
}

#[test]
fn the_compiler_is_asked_once_about_the_macro_of_a_listed_extension() {
    on_stand_in(|| {
        let gpu = gpu_like("GL_EXTENSIONS=GL_OES_shader_image_atomic");
        let testing = |name: &str| format!("#ifdef {name}\n#endif\n{ADD}");
        gpu.kernel(testing("GL_EXT_gpu_shader5")).unwrap();
        assert_eq!(count("glCompileShader"), 1);
        for expected in [3, 4] {
            gpu.kernel(testing("GL_OES_shader_image_atomic")).unwrap();
            assert_eq!(count("glCompileShader"), expected);
        }
    });
}

#[test]
fn junk_log_lengths_change_nothing() {
    on_stand_in(|| {
        let gpu = gpu_like("");
        for junk in [0, 1, -1, 7, i32::MIN, i32::MAX] {
            quirks(&[Quirk::JunkLogLength(junk)]);
            assert_eq!(gpu.kernel(ADD).unwrap().messages(), [""; 0], "{junk}");
            let broken = gpu.kernel(ADD.replace("+= amount", "+= nothing"));
            assert_error(broken, ErrorKind::Compile, &["nothing", "undeclared"]);
        }
    });
}
