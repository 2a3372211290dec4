//! What `Source::to_glsl` changes after reading a kernel through the preprocessor.

use crate::source::{glsl, lines, numbered, saved};
use gles_compute::Source;

/// The precision statements after those that every kernel gets.
fn added_precisions(text: &str) -> String {
    let out = glsl(text);
    let prelude = out.lines().find(|line| line.contains("precision highp float;")).unwrap();
    prelude.split_once("uimageCube;").unwrap().1.replace(" precision highp ", "")
}

#[test]
fn a_rarer_type_gets_a_default_precision_only_if_it_lacks_one() {
    for (text, added) in [
        ("uniform sampler2DShadow a, b; uniform isampler2DMS c;", "sampler2DShadow;isampler2DMS;"),
        ("float f(highp float a, samplerCubeShadow b);", "samplerCubeShadow;"),
        ("layout(r32f, binding = 0) readonly uniform imageBuffer a;", "imageBuffer;"),
        ("#define T(k) k##samplerBuffer\nuniform T(u) a;", "usamplerBuffer;"),
        ("uniform highp layout(r32f, binding = 0) imageCubeArray a;", ""),
        ("precision mediump sampler2DShadow; uniform sampler2DShadow a;", ""),
        ("int a;\n#ifdef A\nuniform samplerBuffer b;\n#endif", ""),
        ("float samplerCubeArray[2];", ""),
    ] {
        assert_eq!(added_precisions(text), added, "{text}");
    }
}

#[test]
fn a_macro_cannot_change_the_default_precisions() {
    for name in ["highp", "precision", "float", "int", "usampler3D", "image2D"] {
        let out = glsl(&format!("#define {name} other\n\n{name} a;"));
        assert!(!out.contains("#define") && out.contains("precision highp float;"), "{out}");
        assert_eq!(numbered(&out), [(3, "other a ;")]);
    }
}

#[test]
fn debugging_calls_vanish_and_lines_keep_their_numbers() {
    let text = "#define LOG GLC_PRINT\nGLC_ASSERT(a < f(b, c));\nif (a) LOG(a,\nb, c);\nb;";
    assert_eq!(numbered(&glsl(text)), [(2, ";"), (3, "if ( a )"), (4, ";"), (5, "b ;")]);
}

#[test]
fn a_source_that_defines_the_debugging_calls_keeps_them() {
    let defined = Source::new("GLC_ASSERT(a);").define("GLC_ASSERT(c)", "check(c)");
    assert!(defined.to_glsl().unwrap().ends_with("\nGLC_ASSERT(a);\n"));
    let functions = "void GLC_PRINT(int a) {}\nvoid main() { GLC_PRINT(1); }\n";
    assert!(glsl(functions).ends_with(functions));
}

#[test]
fn line_directives_renumber_the_rest_of_their_own_file() {
    let text = "a\n#line 700\nb\n#include \"x\"\n#if 0\n#line 1\n#endif\nc\n#line 9 \"é.glsl\"\nd\n#line 5\ne";
    let source = Source::new(text).include("x", "f\n#line 40 2\ng");
    let (out, map) = (source.to_glsl().unwrap(), source.map().unwrap());
    let code = numbered(&out).into_iter().filter(|(_, line)| !line.starts_with('#'));
    let places = code.map(|(number, _)| map.locate(number).unwrap());
    assert_eq!(
        Vec::from_iter(places.map(|line| format!("{} {line}", line.text))).join(", "),
        "a kernel:1, b kernel:700, f x:1, g x(2):40, c kernel:705, d é.glsl:9, e é.glsl:5"
    );
}

#[test]
fn a_comment_that_ends_in_a_two_byte_character_does_not_go_on() {
    // In Shift JIS, Big5 and GBK, each of these characters ends in the byte of a backslash.
    for character in [b"\x95\x5c", b"\xb3\x5c", b"\x81\x5c"] {
        for end in [&b"\n"[..], b"\r\n"] {
            let bytes = [b"a // ", &character[..], end, b"b // ", character, b"\\", end, b"c"];
            let out = saved(&bytes.concat()).unwrap().to_glsl().unwrap();
            assert_eq!(lines(&out), ["a", "b"]);
        }
    }
}
