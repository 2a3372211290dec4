//! The preprocessor, against fixed cases and against glslang's on seeded random input.

use super::fuzz::each_seed;
use crate::source::lex::tokens;
use crate::source::preprocess::{Driver, preprocess};
use crate::source::{Expanded, Source};
use fastrand::Rng;
use std::process::Command;

fn preprocessed_lines(text: &str) -> Vec<String> {
    let text = Expanded::new(&Source::new(text)).unwrap();
    let driver = Driver { version: 310, has_extension_macro: &|_| false };
    let output = preprocess(&text.lines, &text.map, driver, &[]).ok().unwrap();
    output.lines.iter().map(|(_, line)| line.to_owned()).collect()
}

/// The output on one line, without the macros that are passed on because they paste tokens.
fn ours(text: &str) -> String {
    let mut lines = preprocessed_lines(text);
    lines.retain(|line| !line.contains("##") && !line.starts_with("#undef"));
    lines.join(" ")
}

#[test]
fn macros_follow_the_rules_of_cpp() {
    for (text, expected) in [
        ("#define A A + B\n#define B A\nA B", "A + A A + B"),
        ("#define F(x) x G\n#define G(x) F(x)\nF(1)(2)(3)", "1 2 G ( 3 )"),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define F(x) [x]\nF F\n(\n(a, b)\n) F()", "F [ ( a , b ) ] [ ]"),
        ("#define F(x) x\n#define A F(A)\nF(F(A))", "A"),
        (
            "#define P(a, b) a ## b\n#define Q(a, b) P(a, b)\n#define N 1\nP(x, N) Q(x, N) P(, y) P(z,) P(+, =)",
            "xN x1 y z +=",
        ),
        ("#define P(a, b, c) - a ## b ## c\nP(, , 1) P(x y, , z w)", "- 1 - x yz w"),
        ("#define M -1\n-M 1.0e-M 0xE+M", "- - 1 1.0e-M 0xE + - 1"),
        ("#define F(x) x\nF(\n#ifdef A\na\n#else\nb\n#endif\n)", "b"),
        ("#if 1 || 1 / 0\na\n#elif 1 / 0\n#endif\n#if 0 && NONE\n#else\nb\n#endif", "a b"),
        ("#if 0\n#bad\n#if (\n#endif\n#endif\nGL_ES __VERSION__ __LINE__ __FILE__", "1 310 6 0"),
        (
            "#define N 20\n#line N + 1 3\n__LINE__ __FILE__\n#line 7\n\n__LINE__ __FILE__",
            "21 3 8 3",
        ),
        ("if (a) GLC_PRINT(a, f(b, c),\nd); GLC_ASSERT(a);", "if ( a ) ; ;"),
        ("#define GLC_ASSERT(c) check(c)\nGLC_ASSERT(a)", "check ( a )"),
    ] {
        assert_eq!(ours(text), expected, "{text}");
    }
}

#[test]
fn mistakes_are_left_for_the_driver_to_refuse() {
    for (text, expected) in [
        ("#if NONE + 1\na\n#endif", "#if NONE + 1 #endif a"),
        ("#define A 1\n#define A 2\nA", "#define A 1 #define A 2 #undef A 2"),
        ("#define F(a, a)\n#undef GL_ES\n#error stop", "#define F(a, a) #undef GL_ES #error stop"),
        ("#define F(a) a\nF(1, 2)", "#error macro F takes 1 arguments, not 2"),
        ("#define F(a) a\nF(1", "#error the call of macro F is not closed"),
        ("#else\n#if 1", "#error else without if #error an if has no endif"),
        ("#define P(a) a##1\nP(x)", "#define P(a) a##1 #undef P x1"),
    ] {
        assert_eq!(preprocessed_lines(text).join(" "), expected, "{text}");
    }
}

/// Writes valid programs. Macro `Mn` has `n % 3` parameters, or no brackets if that is 0.
struct Generator<'a> {
    random: &'a mut Rng,
    text: String,
}

const MACROS: usize = 9;

impl Generator<'_> {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.random.usize(..choices.len())].to_owned()
    }

    fn condition(&mut self, depth: u8) -> String {
        match self.random.u8(..if depth == 0 { 3 } else { 8 }) {
            0 => self.pick(&["0", "1", "2", "7", "010", "0x1F", "GL_ES", "__VERSION__", "NUMBER"]),
            1 => format!("defined M{}", self.random.usize(..MACROS)),
            2 => format!("defined(M{})", self.random.usize(..MACROS)),
            3 => format!("{} {}", self.pick(&["!", "-", "~", "+"]), self.condition(depth - 1)),
            4 => format!(
                "({} {})",
                self.condition(depth - 1),
                self.pick(&["/ 3", "% 5", "<< 2", ">> 1", "* 3"])
            ),
            _ => {
                let operator =
                    self.pick(&["+", "-", "&", "|", "^", "&&", "||", "==", "!=", "<", ">="]);
                format!("{} {operator} {}", self.condition(depth - 1), self.condition(depth - 1))
            }
        }
    }

    /// Tokens that use only the macros below `limit`, and the first `parameters` of `p` and `q`.
    fn code(&mut self, limit: usize, parameters: usize, depth: u8) -> String {
        let item = |this: &mut Self| match this.random.u8(..6) {
            0 if parameters > 0 => this.pick(&["p", "q"][..parameters]),
            1 if depth > 0 => format!("({}, x)", this.code(limit, parameters, depth - 1)),
            2 | 3 if limit > 0 && depth > 0 => {
                let index = this.random.usize(..limit);
                let arguments = (0..index % 3).map(|_| this.code(limit, parameters, depth - 1));
                match Vec::from_iter(arguments).join(", ") {
                    list if !list.is_empty() => format!("M{index}({list})"),
                    _ => format!("M{index}"),
                }
            }
            4 if depth > 0 => this.pick(&["JOIN(a, b)", "JOIN(NUM, BER)", "JOIN(v, 2)", "NUMBER"]),
            _ => this.pick(&["a", "b1", "3", "1.5", "7u", "+", "-", "<<=", ";", "[", "&&", "."]),
        };
        Vec::from_iter((0..self.random.u8(1..4)).map(|_| item(self))).join(" ")
    }

    fn lines(&mut self, depth: u8) {
        for _ in 0..self.random.u8(2..8) {
            let index = self.random.usize(..MACROS);
            let line = match self.random.u8(..8) {
                0..3 => {
                    let (list, body) =
                        (["", "(p)", "(p, q)"][index % 3], self.code(index, index % 3, 2));
                    format!("#undef M{index}\n#define M{index}{list} {body}")
                }
                3 => format!("#undef M{index}"),
                4 if depth > 0 => self.conditional(index, depth - 1),
                // In an argument, glslang replaces a macro that names itself twice, against the rules.
                5 => self.code(MACROS, 0, 3) + " SELF ;",
                _ => self.code(MACROS, 0, 3) + " ;",
            };
            self.text += &(line + "\n");
        }
    }

    /// Writes all of a conditional but its last line, and gives that.
    fn conditional(&mut self, index: usize, depth: u8) -> String {
        let mut openings = vec![match self.random.u8(..4) {
            0 => format!("#ifdef M{index}"),
            1 => format!("#ifndef M{index}"),
            _ => format!("#if {}", self.condition(3)),
        }];
        openings.extend((0..self.random.u8(..3)).map(|_| format!("#elif {}", self.condition(3))));
        openings.extend(self.random.bool().then(|| "#else".to_owned()));
        for opening in openings {
            self.text += &(opening + "\n");
            self.lines(depth);
        }
        "#endif".to_owned()
    }
}

#[test]
#[ignore = "needs glslangValidator; `scripts/ci test` installs it and runs this"]
fn random_programs_come_out_as_from_glslang() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("random.comp");
    // Starting glslang is the main cost, so each seed gives it one long program.
    each_seed(8, |random| {
        let head = "#version 310 es\n#define NUMBER 2 + 3\n#define JOIN(a, b) a ## b\n#define SELF (SELF)\n";
        let mut generator = Generator { random, text: head.to_owned() };
        (0..100).for_each(|_| generator.lines(3));
        std::fs::write(&path, &generator.text).unwrap();
        let run = Command::new("glslangValidator").arg("-E").arg(&path).output();
        let run = run.expect("this test needs glslangValidator; install glslang-tools");
        let output = String::from_utf8(run.stdout).unwrap();
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        let code = output.lines().filter(|line| !line.trim_start().starts_with('#'));
        let expected = Vec::from_iter(code.flat_map(tokens)).join(" ");
        let found = ours(&generator.text);
        let same = found.bytes().zip(expected.bytes()).take_while(|(a, b)| a == b).count();
        let near = |text: &str| text[same.saturating_sub(80)..text.len().min(same + 80)].to_owned();
        assert_eq!(near(&found), near(&expected));
        assert!(expected.len() > 1000);
    });
}
