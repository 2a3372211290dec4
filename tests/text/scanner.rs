//! Property tests of the scanner, against a plain reading of the specification.

use crate::source::numbered;
use crate::support::fuzz;
use crate::support::shaders::{HEADERS, SHADER_WORDS, SHADERS};
use gles_compute::{ErrorKind, Result, Source};

fn prepare(text: &str) -> Result<String> {
    let include = |source: Source, (name, header)| source.include(name, header);
    HEADERS.into_iter().fold(Source::new(text), include).to_glsl()
}

/// GLSL ES 3.10, section 3.10: join lines, then turn comments into spaces. `None` if one is open.
fn without_comments(text: &str) -> Option<String> {
    let joined = text.replace("\\\n", "");
    let (mut rest, mut code) = (&*joined, String::new());
    while let Some(at) = ["//", "/*"].iter().filter_map(|opener| rest.find(opener)).min() {
        code = code + &rest[..at] + " ";
        let inside = &rest[at + 2..];
        rest = match rest[at..].starts_with("//") {
            true => inside.find('\n').map_or("", |end| &inside[end..]),
            false => inside.split_once("*/")?.1,
        };
    }
    Some(code + rest)
}

fn assert_portable(glsl: &str) {
    assert!(glsl.starts_with("#version 310 es\n") || glsl.starts_with("#version 320 es\n"));
    assert!(glsl.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')));
    assert!(["//", "/*", "\\\n"].iter().all(|mark| !glsl.contains(mark)), "{glsl}");
    for directive in glsl.lines().skip(1).filter_map(|line| line.strip_prefix('#')) {
        let mut words =
            directive.trim_start().split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        assert!(!matches!(words.next(), Some("include" | "version")), "{glsl}");
    }
}

/// For text with no directives: the same words, each line under the number where it starts.
fn assert_faithful(text: &str, glsl: &str) {
    let (mut lines, code) =
        (numbered(glsl), without_comments(text).expect("an open comment passed"));
    lines.retain(|(_, line)| !line.starts_with("#extension GL_OES_shader_image_atomic"));
    let found: Vec<_> = lines.iter().flat_map(|(_, line)| line.split_whitespace()).collect();
    assert_eq!(found, Vec::from_iter(code.split_whitespace()));
    for (number, line) in lines {
        assert!(text.split('\n').nth(number as usize - 1).unwrap().contains(&line[..1]), "{glsl}");
    }
}

#[test]
fn fuzz_scanner() {
    fuzz(SHADERS, SHADER_WORDS, |text| {
        let unix = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
        let outcome = |text: &str| prepare(text).map_err(|error| (error.kind(), error.to_string()));
        let prepared = outcome(text);
        assert_eq!(outcome(&format!("\u{feff}{}", unix.replace('\n', "\r\n"))), prepared);
        let Ok(glsl) = prepared.inspect_err(|error| assert_eq!(error.0, ErrorKind::Source)) else {
            return false;
        };
        assert_portable(&glsl);
        // The specification has no continuation with blanks after its backslash.
        // Nor does it end a comment at a backslash that may be half of a character.
        let has_half = unix.split("\\\n").any(|part| part.ends_with(|c: char| !c.is_ascii()));
        if ["#", "\\ ", "\\\t", "GLC_"].iter().all(|mark| !unix.contains(mark)) && !has_half {
            assert_faithful(&unix, &glsl);
        }
        true
    });
}
