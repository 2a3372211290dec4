//! Text past the limits is refused, and below them the time is linear.

use crate::source::{assert_refused, lines};
use crate::support::{assert_error, child};
use gles_compute::{ErrorKind, Source};

const MIB: usize = 1 << 20;

/// Files 1 to `depth`, of which each includes the next `fan` times, and the last is `leaf`.
fn nested(depth: usize, fan: usize, leaf: &str) -> Source {
    let text = |next: usize| format!("#include \"{next}\"\n").repeat(fan);
    let inner = (1..depth)
        .fold(Source::new(text(1)), |source, at| source.include(at.to_string(), text(at + 1)));
    inner.include(depth.to_string(), leaf)
}

#[test]
fn includes_nest_32_deep_and_no_deeper() {
    assert_eq!(lines(&nested(32, 1, "leaf").to_glsl().unwrap()), ["leaf"]);
    for depth in [33, 10_000] {
        assert_refused(nested(depth, 1, ""), &["32:1: includes nest deeper than the limit of 32"]);
    }
}

#[test]
fn the_limit_is_16_mib_with_each_inclusion_counted() {
    let header = format!("//{}", "x".repeat(MIB - 2 - "#include \"1\"\n".len()));
    nested(1, 16, &header).to_glsl().unwrap();
    assert_refused(nested(1, 16, &(header + "x")), &["over the limit of 16 MiB"]);
    assert_refused(" ".repeat(16 * MIB + 1), &["kernel is over the limit of 16 MiB"]);

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 30).unwrap();
    assert_error(Source::from_file(&file), ErrorKind::Source, &["over the limit of 16 MiB"]);
}

#[test]
fn includes_that_double_at_each_level_are_refused() {
    child("in time").run(|| assert_refused(nested(32, 2, &" ".repeat(200)), &["16 MiB"]));
}

/// No clock is read. Linear work on each text takes about a second, and quadratic work would take
/// many times the minutes that a child is given.
#[test]
fn awkward_text_takes_linear_time() {
    let fill = |piece: &str| piece.repeat(MIB / piece.len());
    let texts: [(&str, &dyn Fn() -> String); 9] = [
        ("quotes", &|| format!("#{}{}", fill("a"), fill("\""))),
        ("continuations", &|| fill("a\\\n")),
        ("loose continuations", &|| fill("/\\ \n+")),
        ("blanks", &|| format!("\\{}a", fill(" "))),
        ("comments", &|| format!("#a{}", fill("/*\n*/"))),
        ("branches", &|| fill("#if A\n") + &fill("#else\na\n")),
        ("gaps", &|| fill("\n") + &fill("#if A\n#endif\n")),
        ("guarded includes", &|| fill("#include \"once\"\n")),
        ("faults", &|| "#if 0\n".to_owned() + &fill("é\n#include \"absent\"\n")),
    ];
    for (name, text) in texts {
        child(name).run(|| {
            let out =
                Source::new(text()).include("once", "#pragma once\n".to_owned() + &fill("\n"));
            assert!(out.to_glsl().unwrap().len() < 32 * MIB);
        });
    }
    child("defines").run(|| {
        let source =
            (0..400_000).fold(Source::new(""), |source, at| source.define(format!("A{at}"), 1));
        assert_eq!(source.to_glsl().unwrap().matches("#define A").count(), 400_000);
    });
}

#[test]
fn macros_that_multiply_or_nest_without_end_are_refused() {
    let levels = |line: &dyn Fn(usize) -> String| String::from_iter((0..60).map(line)) + "\n";
    let doubling = levels(&|at| format!("#define M{at} M{0} M{0}\n", at + 1));
    let pasting = levels(&|at| format!("#define M{at}(x) M{}(x ## x)\n", at + 1));
    let tokens = "kernel:62: macros expand past the limit of 1048576 tokens";
    assert_refused(doubling.clone() + "M0", &[tokens]);
    assert_refused(doubling + "#if M0\n#endif", &[tokens]);
    assert_refused(pasting + "M0(a)", &[tokens]);
    let nested = |depth| format!("#define F(x) x\n{}a{}", "F(".repeat(depth), ")".repeat(depth));
    Source::new(nested(128)).to_glsl().unwrap();
    assert_refused(nested(129), &["kernel:2: macro calls nest deeper than the limit of 128"]);
}

#[test]
fn deep_or_multiplying_expressions_neither_overflow_the_stack_nor_hang() {
    let constants = |uses: &str| {
        let line = |at: usize| {
            format!("const int c{} = {};", at + 1, uses.replace('@', &format!("c{at}")))
        };
        String::from_iter((0..5000).map(line)) + "uniform int a[c5000], b[c60];"
    };
    for text in [
        format!("#if {}\n#endif", "(".repeat(50_000)),
        format!("#if {}1\n#endif", "!".repeat(50_000)),
        format!("uniform int a[{}1];", "1 ? 1 : ".repeat(20_000)),
        format!("uniform int a[{0}1{1}];", "int[](".repeat(20_000), ")".repeat(20_000)),
        constants("@"),
        constants("@ + @"),
    ] {
        Source::new(text).to_glsl().unwrap();
    }
}
