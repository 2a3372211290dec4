//! Good lines give the model, and each bad line gives its file, line and reason.

use crate::{fuzz::fuzz, read};
use entries::codegen::model::{Api, Hint, Wrapper};
use entries::codegen::parse::List;
use entries::codegen::{emit_safe, emit_sys, generate};
use std::path::Path;

#[track_caller]
fn assert_bad(list: List, rows: &[(&str, &str)]) {
    for (line, reason) in rows {
        let error = read(list, &format!("\u{feff}# comment\r\n\r\n{line}\r\n")).expect_err(line);
        assert!(error.starts_with("gl.in:3: ") && error.contains(reason), "{line}: {error}");
    }
}

#[test]
fn a_command_line_gives_every_field() {
    let line = "glA(n: GLsizei, v: *const  GLfloat) -> GLenum | from B C | alias glD | default GL_NONE \
                | safe changes v=slice(n*4)";
    let command = read(List::Commands, line).unwrap().commands.remove(0);
    assert_eq!(
        (command.lookup_names(), command.providers.join(",")),
        ("glA glD".into(), "B,C".into())
    );
    assert_eq!(
        (command.returns.as_deref(), command.default.as_deref()),
        (Some("GLenum"), Some("GL_NONE"))
    );
    assert_eq!(command.wrapper, Some(Wrapper::Changes));
    assert_eq!(command.params[1].ty, "*const GLfloat");
    assert_eq!(command.params[1].hint, Some(Hint::Slice { count: "n".into(), group: 4 }));
    assert!(command.is_derived(&command.params[0]) && !command.is_derived(&command.params[1]));
}

#[test]
fn bad_types_and_constants_are_refused() {
    assert_bad(
        List::Types,
        &[
            ("GLa", "expected `name = type`"),
            ("GLa =", "a type is missing"),
            ("GLa = GLb", "unknown type `GLb`"),
            ("GLa = * u8", "unknown type `* u8`"),
            ("GL a = u8", "`GL a` is not a name"),
            ("GLa = fn(u8)", "expected `name: type`, found `u8`"),
        ],
    );
    assert_bad(
        List::Constants,
        &[
            ("GL_A: GLenum = 1", "expected `NAME: type = value | from PROVIDER`"),
            ("GL_A = 1 | from B", "expected `NAME: type"),
            ("GL_A: GLenum = 1 | from", "expected `NAME: type"),
            ("GL_A: GLwhat = 1 | from B", "unknown type `GLwhat`"),
            ("GL_A: GLenum = 0xG | from B", "`0xG` is not a number"),
            ("1_A: GLenum = 1 | from B", "`1_A` is not a name"),
        ],
    );
}

#[test]
fn bad_commands_are_refused() {
    assert_bad(
        List::Commands,
        &[
            ("glA | from B", "expected `name(parameters)`"),
            ("glA(a: GLint | from B", "has no `)`"),
            ("glA(GLint a) | from B", "expected `name: type`, found `GLint a`"),
            ("glA(a: GLint, a: GLint) | from B", "two parameters are named `a`"),
            ("glA(a: GLwhat) | from B", "unknown type `GLwhat`"),
            ("glA() GLint | from B", "expected `-> type`"),
            ("glA()", "no `from` field"),
            ("glA() | from B | from C", "`from` is given twice"),
            ("glA() | from B | alias gl-C", "`gl-C` is not a name"),
            ("glA() | from B | unsafe", "unknown field `unsafe`"),
            ("glA() | from B | default 1", "returns nothing has no default"),
            (
                "glA() -> GLint | from B | default GL_WHAT",
                "`GL_WHAT` is neither a number nor a constant",
            ),
            ("glA() -> GLint | from B | default +1", "`+1` is neither"),
        ],
    );
    let twice = read(List::Commands, "glA() | from B\nglA(a: GLint) | from B");
    assert_eq!(twice.unwrap_err(), "gl.in:2: `glA` is declared twice");
}

#[test]
fn hints_that_would_be_unsound_are_refused() {
    for (signature, safe, reason) in [
        ("()", "always", "`safe` starts with query, changes or manual"),
        ("(v: *mut GLint)", "query v", "expected `name=hint`, found `v`"),
        ("(v: *mut GLint)", "query w=one", "no parameter is named `w`"),
        ("(a: GLint)", "query check=span", "expected `check=function(parameters)`"),
        ("(a: GLint)", "query check=span(a,b)", "no number or array is named `b`"),
        ("(v: *mut GLint)", "query v=many", "unknown hint `many`"),
        ("(v: *mut GLint)", "query v=one v=null", "`v` has two hints"),
        ("(v: *mut GLint)", "query", "the pointer `v` needs a hint"),
        ("(v: GLint)", "query v=one", "`v` has a hint but is not a pointer"),
        ("(v: GLeglImageOES)", "changes", "`v` is a native handle"),
        ("(v: *mut GLint)", "query v=array(4)", "does not fit its type `*mut GLint`"),
        ("(v: *const GLint)", "query v=one", "does not fit its type"),
        ("(v: *const GLint)", "query v=str", "does not fit its type"),
        ("(v: *mut *mut c_void)", "query v=one", "does not fit its type"),
        ("(n: GLsizei, v: *const GLint)", "query v=bytes(n)", "does not fit its type"),
        ("(v: *const GLint)", "query v=array(0)", "`0` is not a positive number"),
        ("(n: GLsizei, v: *const GLint)", "query v=slice(n*0)", "`0` is not a positive number"),
        ("(v: *mut GLint)", "query v=state", "`state` needs a parameter named `pname`"),
        ("(v: *mut GLint)", "query v=out(n)", "`n` is not a length parameter"),
        ("(n: GLenum, v: *mut GLint)", "query v=out(n)", "`n` is not a length parameter"),
        (
            "(n: GLsizei, v: *mut GLint, w: *mut GLint)",
            "query v=out(n) w=out(n)",
            "share the length `n`",
        ),
        ("(v: *mut GLint, w: *mut GLint)", "query v=values w=one", "must be the only result"),
        ("(v: *mut GLint) -> GLint", "query v=values", "must be the only result"),
    ] {
        assert_bad(List::Commands, &[(&format!("glA{signature} | from B | safe {safe}"), reason)]);
    }
}

#[test]
fn a_rewrite_keeps_the_fields_of_a_loosely_spaced_line() {
    let text = "\u{feff}  glA () -> GLint|from B|default -1|safe query";
    let printed = entries::print::list(&read(List::Commands, text).unwrap(), List::Commands, text);
    assert!(
        printed.ends_with("\nglA() -> GLint | from B | default -1 | safe query\n"),
        "{printed}"
    );
}

#[test]
fn a_list_that_cannot_be_read_is_named() {
    let error = generate(Path::new("nonexistent")).unwrap_err().to_string();
    assert!(error.starts_with("nonexistent") && error.contains("egl-types.in: "), "{error}");
}

#[test]
fn fuzz_entries_lines() {
    let corpus = [
        "GLa = *const *mut c_void\nGLb = fn(a: GLa) -> GLint",
        "GL_A: GLenum = 0x8B | from B C\nGL_B: GLint = -1 | from B\nGL_C: GLeglImageOES = null | from B",
        "glA() -> GLint | from B | alias glC | default -1 | safe query\n# note",
        "glA(n: GLsizei, v: *const GLfloat, b: GLboolean) | from B | safe changes v=slice(n*4)",
        "glA(n: GLsizei, l: *mut GLsizei, t: *mut GLchar) | from B | safe query l=null t=text(n)",
        "glA(pname: GLenum, v: *mut GLint) | from B | safe query v=state",
    ];
    let words = [
        "|",
        ":",
        "=",
        ",",
        "(",
        ")",
        " ",
        "\n",
        "#",
        "*",
        "->",
        "a",
        "n",
        "+",
        "0x",
        "*mut ",
        "*const ",
        "GLint",
        "fn(",
        " | alias ",
        " | default 1",
        " | safe manual",
        " v=one",
        " v=out(n)",
        "x: GLint, ",
    ];
    fuzz(&corpus, &words, |text| {
        let accepted = List::ALL.into_iter().filter(|&list| match read(list, text) {
            Err(error) => {
                let (line, reason) =
                    error.strip_prefix("gl.in:").unwrap().split_once(": ").unwrap();
                assert!(
                    (1..=text.lines().count()).contains(&line.parse().unwrap())
                        && !reason.is_empty()
                );
                false
            }
            Ok(entries) => {
                let sys = emit_sys::module(Api::Gl, &entries);
                assert_eq!(sys.matches("pub unsafe fn ").count(), entries.commands.len());
                let safe = emit_safe::module(Api::Gl, &entries);
                let mut heads = safe.lines().filter(|line| line.starts_with("pub fn "));
                assert!(
                    heads.all(|head| !head.rsplit(") -> ").last().unwrap().contains('*')),
                    "{safe}"
                );
                if !matches!(list, List::Commands) {
                    return true;
                }
                let printed = entries::print::list(&entries, list, text);
                assert_eq!(read(list, &printed).unwrap().commands, entries.commands);
                true
            }
        });
        accepted.count() > 0
    });
}
