//! One file's way through `Source::to_glsl`: version, precision, encodings and defines.

use crate::support::assert_error;
use gles_compute::{DefineValue, ErrorKind, Result, Source};

pub fn glsl(text: &str) -> String {
    Source::new(text).to_glsl().unwrap()
}

/// The user's lines in `glsl`, with the numbers that a driver gives them.
pub fn numbered(glsl: &str) -> Vec<(u32, &str)> {
    let (mut lines, mut number) = (Vec::new(), 1);
    for line in glsl.lines().skip(1) {
        number += 1;
        if let Some(next) = line.strip_prefix("#line ") {
            number = next.parse::<u32>().unwrap() - 1;
        } else if !(line.is_empty()
            || line.contains("GLC_")
            || line.starts_with("precision highp float; "))
        {
            lines.push((number, line));
        }
    }
    lines
}

pub fn lines(glsl: &str) -> Vec<&str> {
    numbered(glsl).into_iter().map(|(_, line)| line).collect()
}

#[track_caller]
pub fn assert_refused(source: impl Into<Source>, parts: &[&str]) {
    assert_error(source.into().to_glsl(), ErrorKind::Source, parts);
}

pub fn saved(bytes: &[u8]) -> Result<Source> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Source::from_file(&file)
}

#[test]
fn the_version_is_at_byte_zero_and_lines_keep_their_numbers() {
    for (head, version) in [("", 310), ("#version 310 es", 310), (" # version  320\tes // x", 320)]
    {
        let out = glsl(&format!("/* Licence\n   text */\n\n{head}\nint a;\n\nint b;"));
        assert!(out.starts_with(&format!("#version {version} es\n")), "{out}");
        assert_eq!(numbered(&out), [(5, "int a;"), (7, "int b;")]);
    }
}

#[test]
fn another_version_is_refused_with_its_line() {
    for version in ["300 es", "430", "310", "310 es core", ""] {
        let parts =
            ["kernel:2: compute needs `#version 310 es`", &format!("\n    #version {version}")];
        assert_refused(format!("\n#version {version}"), &[parts[0], parts[1].trim_end()]);
    }
    let either = glsl("#ifdef GL_ES\n#version 310 es\n#else\n#version 430\n#endif");
    assert_eq!(
        lines(&either)[..3],
        ["#ifdef GL_ES", "#else", "#error compute needs version 310 es or 320 es"]
    );
}

#[test]
fn highp_follows_the_extensions_and_precedes_the_users_own_precision() {
    let out = glsl("#extension GL_EXT_a : enable\nprecision mediump float;");
    let at = |part| out.find(part).unwrap_or_else(|| panic!("{part} is not in: {out}"));
    for part in
        ["highp float;", "highp int;", "highp sampler2D;", "highp uimage2DArray;", "highp image3D;"]
    {
        assert!(at("#extension") < at(part) && at(part) < at("mediump"));
    }
}

#[test]
fn image_atomics_bring_their_extension() {
    let directive = "#version 310 es\n#extension GL_OES_shader_image_atomic : enable\n";
    assert!(glsl("void main() { imageAtomicCompSwap(a, b, c, d); }").starts_with(directive));
    for text in ["// imageAtomicAdd", "int my_imageAtomicAdd;", "#version 320 es\nimageAtomicAdd"] {
        assert!(!glsl(text).contains("#extension"), "{text}");
    }
}

#[test]
fn any_editors_file_gives_the_clean_kernel() {
    let text = "// caf@\n#version 310 es\n#define A \\\n 1\n/* @*/ int a; //@\nint b;\n";
    let clean = glsl(text);
    assert_eq!(numbered(&clean), [(3, "#define A  1"), (5, "int a;"), (6, "int b;")]);
    let mut files = ["\r\n", "\r"].map(|end| text.replace('\n', end).into_bytes()).to_vec();
    files.push(format!("\u{feff}{}", text.replace('@', "é日\u{2028}")).into_bytes());
    for byte in 0x80..=0xff {
        files.push(text.bytes().map(|old| if old == b'@' { byte } else { old }).collect());
    }
    for bytes in files {
        assert_eq!(saved(&bytes).unwrap().to_glsl().unwrap(), clean, "{bytes:?}");
    }
}

#[test]
fn a_file_that_is_utf16_or_absent_says_so() {
    for (mark, order) in [("\u{feff}", 0), ("\u{feff}", 1), ("", 0)] {
        let order = [u16::to_le_bytes, u16::to_be_bytes][order];
        let bytes: Vec<u8> = format!("{mark}int a;").encode_utf16().flat_map(order).collect();
        assert_error(saved(&bytes), ErrorKind::Source, &["UTF-16", "save it as UTF-8"]);
        assert_refused(&*String::from_utf8_lossy(&bytes), &["UTF-16"]);
    }
    assert_error(
        Source::from_file("/nonexistent.comp"),
        ErrorKind::Source,
        &["cannot read /nonexistent.comp"],
    );
}

#[test]
fn code_that_is_not_glsl_text_is_refused_with_its_line() {
    assert_refused(Source::new("\nint\u{a0}a;").name("blur"), &["blur:2: GLSL allows only ASCII"]);
    assert_refused("\n\nint a; /* open\n", &["kernel:3: this comment is never closed"]);
    // Without its comment, the backslash would join the next line to this one.
    assert_refused("#define A 1 \\ // why\nint a;", &["kernel:1: ", "backslash"]);
    assert_refused("a \\/*\n*/ b", &["kernel:1: ", "backslash"]);
}

#[test]
fn comments_and_continuations_follow_the_specification() {
    let rows: [(&str, &[(u32, &str)]); 9] = [
        ("a/**/b /*/ c */ d", &[(1, "a b   d")]),
        ("a // /*\nb /* // */ c", &[(1, "a"), (2, "b   c")]),
        ("a // goes on \\\nb\nc", &[(1, "a"), (3, "c")]),
        ("a // C:\\ \nb", &[(1, "a"), (2, "b")]),
        ("fl\\\noat a\\ \t\n;\nb", &[(1, "float a;"), (4, "b")]),
        ("a /\\\n* x *\\\n/ b", &[(1, "a"), (3, "b")]),
        ("a /\\ \n/ x\nb", &[(1, "a"), (3, "b")]),
        ("#define A 1 /*\n*/ + 2\nb", &[(1, "#define A 1   + 2"), (3, "b")]),
        ("#line 90 \"other.glsl\"\na", &[(2, "a")]),
    ];
    for (text, expected) in rows {
        assert_eq!(numbered(&glsl(text)), expected, "{text:?}");
    }
}

#[track_caller]
fn assert_literal(value: impl DefineValue, literal: &str) {
    let out = Source::new("").define("A", value).to_glsl().unwrap();
    assert_eq!(lines(&out), [format!("#define A {literal}").trim_end()]);
}

#[test]
fn defined_values_keep_their_types() {
    assert_literal(2.0, "2.0");
    assert_literal(-1e-10, "-1e-10");
    assert_literal(f32::MAX, "3.402823466e38");
    assert_literal(f32::MIN, "-3.402823466e38");
    assert_literal(f32::NEG_INFINITY, "uintBitsToFloat(0xff800000u)");
    assert_literal(-2, "-2");
    assert_literal(2u32, "2u");
    assert_literal(2usize, "2");
    assert_literal(1usize << 31, "2147483648u");
    assert_literal(true, "true");
    assert_literal("(a / *b)", "(a / *b)");
    assert_literal(String::new(), "");
}

#[test]
fn a_later_define_replaces_an_earlier_one_and_moves_no_line() {
    let out =
        Source::new("int a;").define("A", "\n").define("B", 2).define("A", 3).to_glsl().unwrap();
    assert_eq!(lines(&out), ["#define B 2", "#define A 3", "int a;"]);
    assert_eq!(numbered(&out)[2], (1, "int a;"));
}

#[test]
fn a_define_cannot_reach_past_its_line() {
    for value in ["1\nint b;", "1\rint b;", "1 \\", "1 /*", "1 // x", "\0", "1\u{2028}b", "\x0c"] {
        assert_refused(
            Source::new("").define("A", value),
            &["cannot define A: a value is one line"],
        );
    }
    let lists = ["A(", "A(x", "A (x)", "A(x,)", "A(x, x)", "A(1)", "A(x) y", "A(\n)", "A(x)(y)"];
    for name in ["", "1A", "A B", "A\nint b;", "A\\", "é", "GL_ES"].into_iter().chain(lists) {
        assert_refused(Source::new("").define(name, 1), &["cannot define", "a name is"]);
    }
}

#[test]
fn a_define_may_have_parameters_and_replaces_any_earlier_one_of_its_name() {
    let source = Source::new("").define("F", 1).define("F(a, b)", "a + b").define("G()", 2);
    assert_eq!(lines(&source.to_glsl().unwrap()), ["#define F(a, b) a + b", "#define G() 2"]);
}

#[test]
fn the_map_leads_from_each_number_to_its_file_and_line() {
    let source = Source::new("int a;\r\n#include \"x\"\r\n  int c;").include("x", "\nint b; // b");
    let (glsl, map) = (source.to_glsl().unwrap(), source.map().unwrap());
    let found = numbered(&glsl).into_iter().map(|(number, _)| map.locate(number).unwrap());
    let found = Vec::from_iter(found.map(|line| format!("{line} {}", line.text)));
    assert_eq!(found, ["kernel:1 int a;", "x:2 int b; // b", "kernel:3   int c;"]);
    assert_eq!([map.locate(0), map.locate(u32::MAX)], [None, None]);
}
